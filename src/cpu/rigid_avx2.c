#define CW_AVX2
#include "cpu/quick_walk.h"
