#define CW_SIMD
#define CW_STRAIGHT
#include "collide/cpu/float_pass_body.h"
