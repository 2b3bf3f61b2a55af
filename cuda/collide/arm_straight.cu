#define CW_ARM
#define CW_STRAIGHT
#include "cuda/collide/float_pass.cuh"
