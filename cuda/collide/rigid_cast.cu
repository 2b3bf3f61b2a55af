#include "cuda/collide/refute.cuh"
