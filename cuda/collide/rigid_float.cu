#include "cuda/collide/float_pass.cuh"
