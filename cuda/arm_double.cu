#define CW_ARM
#define CW_DOUBLE
#include "exact.cuh"
