#define CW_ARM
#define CW_SIMD
#include "collide/cpu/float_pass_body.h"
