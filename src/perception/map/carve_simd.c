#include "perception/map/carve_loops.h"

void cw_carve_bands_simd(void *view, size_t begin, size_t end)
{
    carve_bands(view, begin, end);
}

void cw_carve_bricks_simd(void *view, size_t begin, size_t end)
{
    carve_bricks(view, begin, end);
}
