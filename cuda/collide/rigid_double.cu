#define CW_DOUBLE
#include "cuda/collide/double_pass.cuh"
