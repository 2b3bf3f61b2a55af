#define CW_SIMD
#define KERNELS cw_guess_kernels_simd
#include "guess/cpu.h"
