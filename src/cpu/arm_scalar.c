#define CW_ARM
#include "cpu/quick_walk.h"
