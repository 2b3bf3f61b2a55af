/* A module with workers of its own, as a program's plugin has if it links the static library. */
#include "base/parallel.h"

CW_API void run_in_module(size_t count, cw_range_fn *run, void *context)
{
    cw_parallel_for(count, 1, (uint32_t)count, run, context);
}
