#define CW_DOUBLE
#include "exact.cuh"
