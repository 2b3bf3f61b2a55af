#define CW_SIMD
#include "collide/cpu/float_pass_body.h"
