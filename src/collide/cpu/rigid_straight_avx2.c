#define CW_AVX2
#define CW_STRAIGHT
#include "collide/cpu/float_pass_body.h"
