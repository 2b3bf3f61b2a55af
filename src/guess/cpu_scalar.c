#define KERNELS cw_guess_kernels_scalar
#include "guess/cpu.h"
