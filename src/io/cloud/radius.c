/* On a square grid, the fourth nearest point is one spacing away, and spheres of 0.71 spacings
 * leave no hole. The spacing used is one that nine in ten of a sample of points stay within, so
 * that stray points do not swell the whole cloud. */
#include "io/cloud/cloud.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 200,
    NEIGHBOURS = 4
};

#define RADIUS_PER_SPACING 0.75
#define LONE_RADIUS 0.01                /* for too few points to have a spacing */
#define GOLDEN_SHARE 0.6180339887498949 /* its multiples fall in step with no image's rows */

/* Infinite if too few points lie elsewhere than `from`. */
static double spacing_at(const double *from, const double *points, size_t count)
{
    double nearest[NEIGHBOURS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (const double *to = points; to < points + 3 * count; to += 3) {
        const double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
        double squared = x * x + y * y + z * z;
        if (squared >= nearest[NEIGHBOURS - 1] || squared == 0)
            continue;
        for (int i = 0; i < NEIGHBOURS; i++) {
            const double larger = fmax(nearest[i], squared);
            nearest[i] = fmin(nearest[i], squared);
            squared = larger;
        }
    }
    return sqrt(nearest[NEIGHBOURS - 1]);
}

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double cw_cloud_radius(const double *points, size_t count)
{
    double spacings[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const size_t chosen = (size_t)(fmod(i * GOLDEN_SHARE, 1) * (double)count);
        spacings[i] = spacing_at(points + 3 * chosen, points, count);
    }
    qsort(spacings, SAMPLES, sizeof *spacings, by_value);
    const double spacing = spacings[SAMPLES * 9 / 10];
    return isfinite(spacing) ? RADIUS_PER_SPACING * spacing : LONE_RADIUS;
}
