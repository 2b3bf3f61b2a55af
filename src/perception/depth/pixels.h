/* The stages of a depth frame, for CW_LANES pixels of a row at a time. NaN means "none", and flows
 * from a pixel to its own results only. The planes' borders stand in for all tests of bounds. */
#ifndef CW_PERCEPTION_DEPTH_PIXELS_H
#define CW_PERCEPTION_DEPTH_PIXELS_H

#include "math/lanes.h"
#include "perception/depth/pixel_job.h"
#include "perception/depth/reading.h"

#include <float.h>

typedef struct pixel_vec {
    lanes x, y, z;
} pixel_vec;

CW_INLINE ptrdiff_t pixel_at(const cw_stage *stage, int32_t u, int32_t v)
{
    return (ptrdiff_t)v * stage->level.pitch + u;
}

/* The weight in depth is (1 - d^2 / (8 sigma^2))^4: a Gaussian to second order, which needs no
 * exponential and ends at exactly 0. A missing neighbour is clamped to that end. */
CW_INLINE void pixel_filter(const cw_stage *stage, int32_t u, int32_t v)
{
    const float *from = stage->source + pixel_at(stage, u, v);
    const lanes centre = lanes_load(from), one = lanes_of(1);
    const lanes per_reach = lanes_of(1 / stage->reach);
    lanes total = lanes_of(0), shift = lanes_of(0);
    for (ptrdiff_t row = 0; row < CW_FILTER_SIDE; row++) {
        const float *first = from + (row - CW_PLANE_ROWS) * stage->source_pitch - CW_PLANE_ROWS;
        lanes row_total = lanes_of(0), row_shift = lanes_of(0);
        CW_UNROLL
        for (int i = 0; i < CW_FILTER_SIDE; i++) {
            const lanes apart = (lanes_load(first + i) - centre) * per_reach;
            const lanes step = lanes_min(lanes_max(apart, -one), one);
            const lanes near = one - step * step, squared = near * near;
            const lanes weight = squared * squared * lanes_of(stage->weights[i]);
            row_total += weight;
            row_shift += weight * step;
        }
        total += row_total * lanes_of(stage->weights[row]);
        shift += row_shift * lanes_of(stage->weights[row]);
    }
    lanes_store(stage->level.point[2] + pixel_at(stage, u, v),
                centre + lanes_of(stage->reach) * shift / total);
}

CW_INLINE void pixel_halve(const cw_stage *stage, int32_t u, int32_t v)
{
    const float *from = stage->source + 2 * (v * stage->source_pitch + u);
    const lanes centre = lanes_load_evens(from), reach = lanes_of(stage->reach), zero = lanes_of(0);
    lanes count = zero, shift = zero;
    for (ptrdiff_t row = -2; row <= 2; row++) {
        CW_UNROLL
        for (int i = -2; i <= 2; i++) {
            const lanes step = lanes_load_evens(from + row * stage->source_pitch + i) - centre;
            count += lanes_where_less(lanes_abs(step), reach, lanes_of(1), zero);
            shift += lanes_where_less(lanes_abs(step), reach, step, zero);
        }
    }
    lanes_store(stage->level.point[2] + pixel_at(stage, u, v), centre + shift / count);
}

CW_INLINE void pixel_point(const cw_stage *stage, int32_t u, int32_t v)
{
    const cw_depth_level *level = &stage->level;
    const ptrdiff_t at = pixel_at(stage, u, v);
    const lanes z = lanes_load(level->point[2] + at),
                column = lanes_of((float)u) + lanes_counting();
    lanes_store(level->point[0] + at, z * (column - lanes_of(level->cx)) * lanes_of(1 / level->fx));
    lanes_store(level->point[1] + at, z * lanes_of(((float)v - level->cy) / level->fy));
}

CW_INLINE pixel_vec pixel_load_point(const cw_stage *stage, ptrdiff_t at)
{
    float *const *planes = stage->level.point;
    const pixel_vec point = {lanes_load(planes[0] + at), lanes_load(planes[1] + at),
                             lanes_load(planes[2] + at)};
    return point;
}

/* The point at `at` if it is on the centre's surface. Otherwise the centre, and `flag` is raised.
 */
CW_INLINE pixel_vec pixel_neighbour(const cw_stage *stage, ptrdiff_t at, pixel_vec centre,
                                    lanes *flag)
{
    const pixel_vec other = pixel_load_point(stage, at);
    const lanes apart = lanes_abs(other.z - centre.z), limit = centre.z * lanes_of(stage->jump);
    *flag = lanes_where_less(apart, limit, *flag, lanes_of(CW_NORMAL_EDGE));
    const pixel_vec usable = {lanes_where_less(apart, limit, other.x, centre.x),
                              lanes_where_less(apart, limit, other.y, centre.y),
                              lanes_where_less(apart, limit, other.z, centre.z)};
    return usable;
}

/* The difference across the centre: two-sided, one-sided or zero, as its neighbours allow. */
CW_INLINE pixel_vec pixel_tangent(const cw_stage *stage, ptrdiff_t at, ptrdiff_t step,
                                  pixel_vec centre, lanes *flag)
{
    const pixel_vec to = pixel_neighbour(stage, at + step, centre, flag);
    const pixel_vec from = pixel_neighbour(stage, at - step, centre, flag);
    const pixel_vec tangent = {to.x - from.x, to.y - from.y, to.z - from.z};
    *flag = lanes_where_less(centre.z * lanes_of(stage->edge), lanes_abs(tangent.z),
                             lanes_of(CW_NORMAL_EDGE), *flag);
    return tangent;
}

CW_INLINE void pixel_normal(const cw_stage *stage, int32_t u, int32_t v)
{
    const cw_depth_level *level = &stage->level;
    const ptrdiff_t at = pixel_at(stage, u, v);
    const lanes zero = lanes_of(0), none = lanes_of(NAN), most = lanes_of(FLT_MAX);
    const pixel_vec p = pixel_load_point(stage, at);
    lanes flag = lanes_of(CW_NORMAL_SMOOTH);
    const pixel_vec a = pixel_tangent(stage, at, 1, p, &flag);
    const pixel_vec b = pixel_tangent(stage, at, level->pitch, p, &flag);
    const pixel_vec n = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};

    /* Tangents at a sine below 2^-12 leave a cross product that is largely rounding. */
    const lanes squared = n.x * n.x + n.y * n.y + n.z * n.z;
    const lanes lengths = (a.x * a.x + a.y * a.y + a.z * a.z) * (b.x * b.x + b.y * b.y + b.z * b.z);
    const lanes least = lengths * lanes_of(0x1p-24F) + lanes_of(CW_TINY);
    const lanes inverse = lanes_where_less(least, squared, lanes_inverse_root(squared), none);
    const lanes scale = lanes_flip(inverse, -(n.x * p.x + n.y * p.y + n.z * p.z));
    lanes_store(level->normal[0] + at, n.x * scale);
    lanes_store(level->normal[1] + at, n.y * scale);
    lanes_store(level->normal[2] + at, n.z * scale);
    flag = lanes_where_less(inverse, most, flag, lanes_of(CW_NORMAL_EDGE));
    lanes_store(level->flag + at,
                lanes_where_less(zero, p.z, flag, lanes_of(CW_NORMAL_NO_READING)));
}

/* The rest meet the caller's rows, which have no border, so they take one pixel at a time. */

CW_INLINE char *pixel_row(const cw_stage *stage, int32_t v)
{
    return stage->rows + (size_t)v * stage->row_pitch;
}

CW_INLINE float pixel_reading(float z)
{
    return ((z > 0) & (z <= FLT_MAX)) ? z : NAN;
}

CW_INLINE float pixel_or_zero(float value)
{
    return isnan(value) ? 0 : value;
}

CW_INLINE void pixel_read_uint16(const cw_stage *stage, int32_t u, int32_t v)
{
    const float value = reading_of_uint16(((const uint16_t *)pixel_row(stage, v))[u]);
    stage->level.point[2][pixel_at(stage, u, v)] = pixel_reading(value / stage->scale);
}

CW_INLINE void pixel_read_float(const cw_stage *stage, int32_t u, int32_t v)
{
    const float value = ((const float *)pixel_row(stage, v))[u];
    stage->level.point[2][pixel_at(stage, u, v)] = pixel_reading(value / stage->scale);
}

CW_INLINE void pixel_read_point(const cw_stage *stage, int32_t u, int32_t v)
{
    const float *from = (const float *)(pixel_row(stage, v) + (size_t)u * stage->stride);
    const ptrdiff_t at = pixel_at(stage, u, v);
    const float x = from[0], y = from[1], z = from[2];
    stage->level.point[0][at] = x;
    stage->level.point[1][at] = y;
    stage->level.point[2][at] = isfinite(x) && isfinite(y) ? pixel_reading(z) : NAN;
}

CW_INLINE void pixel_write_depth(const cw_stage *stage, int32_t u, int32_t v)
{
    ((float *)pixel_row(stage, v))[u] = pixel_or_zero(stage->level.point[2][pixel_at(stage, u, v)]);
}

CW_INLINE void pixel_write_point(const cw_stage *stage, int32_t u, int32_t v)
{
    float *to = (float *)pixel_row(stage, v) + 4 * (ptrdiff_t)u;
    for (int i = 0; i < 3; i++)
        to[i] = stage->level.point[i][pixel_at(stage, u, v)];
    to[3] = 1;
}

CW_INLINE void pixel_write_normal(const cw_stage *stage, int32_t u, int32_t v)
{
    float *to = (float *)pixel_row(stage, v) + 4 * (ptrdiff_t)u;
    for (int i = 0; i < 3; i++)
        to[i] = pixel_or_zero(stage->level.normal[i][pixel_at(stage, u, v)]);
    to[3] = stage->level.flag[pixel_at(stage, u, v)];
}

/* X(kind, function, the pixels that one call takes) for each stage. */
#define CW_EACH_STAGE(X)                                                                           \
    X(CW_STAGE_READ_UINT16, pixel_read_uint16, 1)                                                  \
    X(CW_STAGE_READ_FLOAT, pixel_read_float, 1)                                                    \
    X(CW_STAGE_READ_POINTS, pixel_read_point, 1)                                                   \
    X(CW_STAGE_FILTER, pixel_filter, CW_LANES)                                                     \
    X(CW_STAGE_HALVE, pixel_halve, CW_LANES)                                                       \
    X(CW_STAGE_POINTS, pixel_point, CW_LANES)                                                      \
    X(CW_STAGE_NORMALS, pixel_normal, CW_LANES)                                                    \
    X(CW_STAGE_WRITE_DEPTHS, pixel_write_depth, 1)                                                 \
    X(CW_STAGE_WRITE_POINTS, pixel_write_point, 1)                                                 \
    X(CW_STAGE_WRITE_NORMALS, pixel_write_normal, 1)

#endif
