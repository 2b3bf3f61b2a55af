#define CW_AVX2
#include "collide/cpu/float_pass_body.h"
