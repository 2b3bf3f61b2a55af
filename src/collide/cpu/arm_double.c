#define CW_ARM
#define CW_DOUBLE
#include "collide/cpu/double_pass.h"
