#define CW_ARM
#include "cuda/collide/float_pass.cuh"
