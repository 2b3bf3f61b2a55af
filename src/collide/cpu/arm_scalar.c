#define CW_ARM
#include "collide/cpu/float_pass_body.h"
