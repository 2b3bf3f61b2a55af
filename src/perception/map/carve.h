/* What one depth frame shows of the cells in a window of bricks round its view.
 *
 * Every length here is at most the window's extent, and passes through a few dozen roundings of
 * floats; `slack` holds 256 of them. Compiled without fused operations, every back end gets the
 * same bits. NaN compares false, which here means no reading and nothing seen through. */
#ifndef CW_PERCEPTION_MAP_CARVE_H
#define CW_PERCEPTION_MAP_CARVE_H

#include "perception/depth/reading.h"
#include "shape/map_cells.h"

#include <float.h>

enum {
    CW_CARVE_TILE = 8 /* pixels along each side of a tile */
};

/* Bits as in a cw_brick. */
typedef struct cw_evidence {
    uint64_t through[CW_BRICK]; /* surely empty */
    uint64_t hit[CW_BRICK];     /* holds a reading */
    uint64_t doubt[CW_BRICK];   /* may hold the point that a reading stands for */
} cw_evidence;

typedef struct cw_brick_update {
    int32_t at[3];
    cw_evidence evidence;
} cw_brick_update;

typedef struct cw_view {
    const void *pixels;
    const uint8_t *mask;
    size_t pitch, mask_pitch;
    bool floats; /* otherwise 16-bit integers */
    float unit;  /* the depth of a pixel of value 1 */
    int width, height, tiles_wide, tiles_high;
    float fx, fy, cx, cy;

    float cell_size, range, depth_error, depth_growth, rotation_error;
    float pixel_reach; /* the pixel error, plus the half pixel to the nearest centre */
    float ray_spread;  /* how far that moves a ray, per unit of depth */
    float tip_spread;  /* how far an obstacle's tip may be from its body, per unit of depth */
    float slack;       /* the position error, plus rounding */
    float own_position, own_rotation, own_depth; /* further errors: see cw_map_frame */

    int32_t first[3], bricks[3]; /* the window */
    float eye[3];                /* the camera, in cells from the window's corner */
    float axis[3][3];            /* the camera's axes in the world */

    float *clear;             /* by pixel: the depth up to which its ray is surely empty */
    float *tile_clear;        /* the least of each tile */
    cw_brick_update *updates; /* by brick of the window; they start as zeros */
} cw_view;

static inline size_t cw_view_brick_count(const cw_view *view)
{
    return (size_t)view->bricks[0] * view->bricks[1] * view->bricks[2];
}

/* The size of the three working arrays. */
static inline size_t cw_view_bytes(const cw_view *view)
{
    return cw_view_brick_count(view) * sizeof(cw_brick_update) +
           ((size_t)view->width * view->height + (size_t)view->tiles_wide * view->tiles_high) *
               sizeof(float);
}

static inline void cw_view_lay_out(cw_view *view, void *memory)
{
    view->updates = (cw_brick_update *)memory;
    view->clear = (float *)(view->updates + cw_view_brick_count(view));
    view->tile_clear = view->clear + (size_t)view->width * view->height;
}

/* Inclusive ranges of pixels. */
typedef struct footprint {
    int low[2], high[2];
} footprint;

/* Cells of the window: the one hit, and the inclusive box of those in doubt. */
typedef struct reading_cells {
    int hit[3], low[3], high[3];
} reading_cells;

CW_INLINE float lesser(float a, float b)
{
    return a < b ? a : b;
}

CW_INLINE float greater(float a, float b)
{
    return a > b ? a : b;
}

CW_INLINE int index_within(int index, int low, int high)
{
    index = index < low ? low : index;
    return index > high ? high : index;
}

/* 0 if the pixel has no reading. */
CW_INLINE float reading_at(const cw_view *view, int u, int v)
{
    const char *row = (const char *)view->pixels + (size_t)v * view->pitch;
    const float value =
        view->floats ? ((const float *)row)[u] : reading_of_uint16(((const uint16_t *)row)[u]);
    const float z = view->unit * value;
    const bool masked = view->mask && view->mask[(size_t)v * view->mask_pitch + u];
    return z > 0 && z <= FLT_MAX && !masked ? z : 0;
}

/* The last term covers rounding in readings far beyond the window. */
CW_INLINE float reading_error(const cw_view *view, float z)
{
    return view->depth_error + z * (view->depth_growth * z + 0x1p-20F);
}

/* For a reading from 0 to the range, whose cells the window was made to hold. */
CW_INLINE reading_cells cells_of_reading(const cw_view *view, int u, int v, float z)
{
    const float per_cell = 1 / view->cell_size;
    const float x = ((float)u - view->cx) * (1 / view->fx);
    const float y = ((float)v - view->cy) * (1 / view->fy);
    const float along = reading_error(view, z);
    const float length = sqrtf(x * x + y * y + 1) + view->ray_spread;
    const float aside =
        view->slack + (z + along) * (view->ray_spread + view->rotation_error * length);
    reading_cells cells;
    CW_UNROLL
    for (int k = 0; k < 3; k++) {
        const float ray = x * view->axis[0][k] + y * view->axis[1][k] + view->axis[2][k];
        const float middle = view->eye[k] + z * ray * per_cell;
        const float half = (along * fabsf(ray) + aside) * per_cell;
        cells.hit[k] = (int)middle;
        cells.low[k] = (int)(middle - half);
        cells.high[k] = (int)(middle + half);
    }
    return cells;
}

/* Most bits are set already, and looking is much cheaper than an atomic write. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic operation writes it */
CW_INLINE void set_bits(uint64_t *word, uint64_t bits)
{
#ifdef __CUDACC__
    if (bits & ~__ldcg((const unsigned long long *)word))
        atomicOr((unsigned long long *)word, bits);
#else
    if (bits & ~__atomic_load_n(word, __ATOMIC_RELAXED))
        __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

/* The bits of a layer from (low[0], low[1]) to (high[0], high[1]) in the brick at (x, y). */
CW_INLINE uint64_t layer_bits(const int low[3], const int high[3], int x, int y)
{
    const int last = CW_BRICK - 1;
    const uint64_t row = (2U << index_within(high[0] - x * CW_BRICK, 0, last)) -
                         (1U << index_within(low[0] - x * CW_BRICK, 0, last));
    const uint64_t all = ~(uint64_t)0;
    return row * 0x0101010101010101U &
           all << CW_BRICK * index_within(low[1] - y * CW_BRICK, 0, last) &
           all >> CW_BRICK * (last - index_within(high[1] - y * CW_BRICK, 0, last));
}

CW_INLINE cw_evidence *evidence_at(const cw_view *view, int x, int y, int z)
{
    return &view->updates[(z * view->bricks[1] + y) * view->bricks[0] + x].evidence;
}

CW_INLINE void mark_hit(const cw_view *view, const int cell[3])
{
    cw_evidence *brick =
        evidence_at(view, cell[0] / CW_BRICK, cell[1] / CW_BRICK, cell[2] / CW_BRICK);
    set_bits(&brick->hit[cell[2] % CW_BRICK],
             (uint64_t)1 << (cell[1] % CW_BRICK * CW_BRICK + cell[0] % CW_BRICK));
}

CW_INLINE void mark_doubt(const cw_view *view, const int low[3], const int high[3])
{
    for (int y = low[1] / CW_BRICK; y <= high[1] / CW_BRICK; y++)
        for (int x = low[0] / CW_BRICK; x <= high[0] / CW_BRICK; x++) {
            const uint64_t bits = layer_bits(low, high, x, y);
            for (int z = low[2]; z <= high[2]; z++)
                set_bits(&evidence_at(view, x, y, z / CW_BRICK)->doubt[z % CW_BRICK], bits);
        }
}

/* The least clear depth among the pixels of `area` in tile (x, y). */
CW_INLINE float least_in_tile(const cw_view *view, const footprint *area, int x, int y)
{
    const int left = index_within(x * CW_CARVE_TILE, area->low[0], area->high[0]);
    const int right = index_within((x + 1) * CW_CARVE_TILE - 1, area->low[0], area->high[0]);
    const int top = index_within(y * CW_CARVE_TILE, area->low[1], area->high[1]);
    const int bottom = index_within((y + 1) * CW_CARVE_TILE - 1, area->low[1], area->high[1]);
    float least = FLT_MAX;
    for (int v = top; v <= bottom; v++) {
        CW_UNROLL
        for (int i = 0; i < CW_CARVE_TILE; i++)
            least = lesser(least, view->clear[v * view->width + index_within(left + i, 0, right)]);
    }
    return least;
}

CW_INLINE void summarise_tile(const cw_view *view, int x, int y)
{
    const footprint image = {{0, 0}, {view->width - 1, view->height - 1}};
    view->tile_clear[y * view->tiles_wide + x] = least_in_tile(view, &image, x, y);
}

CW_INLINE int tile_of(int pixel)
{
    return (int)((unsigned)pixel / CW_CARVE_TILE);
}

/* Whether every pixel of `area` is clear to beyond `depth`. */
CW_INLINE bool is_clear_beyond(const cw_view *view, const footprint *area, float depth)
{
    for (int y = tile_of(area->low[1]); y <= tile_of(area->high[1]); y++)
        for (int x = tile_of(area->low[0]); x <= tile_of(area->high[0]); x++)
            if (!(view->tile_clear[y * view->tiles_wide + x] > depth) &&
                !(least_in_tile(view, area, x, y) > depth))
                return false;
    return true;
}

/* A point of the window, given in cells, in the camera's frame. */
CW_INLINE void to_camera(const cw_view *view, float x, float y, float z, float point[3])
{
    CW_UNROLL
    for (int k = 0; k < 3; k++)
        point[k] = ((x - view->eye[0]) * view->axis[k][0] + (y - view->eye[1]) * view->axis[k][1] +
                    (z - view->eye[2]) * view->axis[k][2]) *
                   view->cell_size;
}

/* The pixels that a cell could cover, with each point of it moved by up to `stray` along each of
 * the camera's axes. If that body is in front of the camera, its corners bound its image, as it is
 * convex. The result is cut off one pixel outside the image. */
CW_INLINE footprint footprint_of(const cw_view *view, const float centre[3], float stray)
{
    float low[2] = {FLT_MAX, FLT_MAX};
    float high[2] = {-FLT_MAX, -FLT_MAX};
    CW_UNROLL
    for (int i = 0; i < 8; i++) {
        float p[3];
        CW_UNROLL
        for (int k = 0; k < 3; k++)
            p[k] = centre[k] + view->cell_size / 2 *
                                   ((i & 1 ? view->axis[k][0] : -view->axis[k][0]) +
                                    (i & 2 ? view->axis[k][1] : -view->axis[k][1]) +
                                    (i & 4 ? view->axis[k][2] : -view->axis[k][2]));
        const float near = 1 / (p[2] - stray);
        const float far = 1 / (p[2] + stray);
        CW_UNROLL
        for (int k = 0; k < 2; k++) {
            low[k] = lesser(low[k], lesser((p[k] - stray) * near, (p[k] - stray) * far));
            high[k] = greater(high[k], greater((p[k] + stray) * near, (p[k] + stray) * far));
        }
    }
    const float focal[2] = {view->fx, view->fy};
    const float middle[2] = {view->cx, view->cy};
    const float size[2] = {(float)view->width, (float)view->height};
    footprint area;
    CW_UNROLL
    for (int k = 0; k < 2; k++) {
        const float first = low[k] * focal[k] + middle[k] - view->pixel_reach;
        const float last = high[k] * focal[k] + middle[k] + view->pixel_reach;
        area.low[k] = (int)(lesser(greater(first, -2), size[k]) + 2) - 1;
        area.high[k] = (int)greater(lesser(last, size[k]), -1);
    }
    return area;
}

/* How far the frame's own errors may move a point of the cell with this centre. */
CW_INLINE float own_error(const cw_view *view, const float centre[3])
{
    const float beyond = centre[2] - view->own_depth;
    const float lever = sqrtf(centre[0] * centre[0] + centre[1] * centre[1] + beyond * beyond);
    const float shifted = view->own_position;
    const float turned = view->own_rotation * (lever + 0.87F * view->cell_size);
    const float apart = sqrtf(shifted * shifted + turned * turned);
    return view->own_depth > 0 ? apart : shifted + turned;
}

/* Writes the footprint of cell (x, y, z) of the window, and returns the depth to which that must be
 * clear; or 0 if some of the cell may be out of view. It has no branches, so it vectorises. */
CW_INLINE float project_cell(const cw_view *view, int x, int y, int z, footprint *area)
{
    float c[3];
    to_camera(view, (float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F, c);
    const float distance = sqrtf(c[0] * c[0] + c[1] * c[1] + c[2] * c[2]) + view->cell_size;
    const float *forward = view->axis[2];
    const float deep =
        view->cell_size / 2 * (fabsf(forward[0]) + fabsf(forward[1]) + fabsf(forward[2]));
    const float misplaced = view->slack + view->rotation_error * distance + own_error(view, c);
    const float farthest = c[2] + deep + misplaced;
    const float stray = misplaced + view->tip_spread * fabsf(farthest);
    const float half = stray + deep;
    const float depth = c[2] + half;
    *area = footprint_of(view, c, stray);
    const int in_view = (c[2] - half > view->slack) & (farthest <= view->range) &
                        (area->low[0] >= 0) & (area->low[0] <= area->high[0]) &
                        (area->high[0] < view->width) & (area->low[1] >= 0) &
                        (area->low[1] <= area->high[1]) & (area->high[1] < view->height);
    return in_view ? depth : 0;
}

/* True means that a projected cell is empty, if the errors are within the margins. One pixel is
 * tried first, as that rules out most cells. */
CW_INLINE bool is_seen_through(const cw_view *view, const footprint *area, float depth)
{
    return depth > 0 && view->clear[area->high[1] * view->width + area->low[0]] > depth &&
           is_clear_beyond(view, area, depth);
}

/* The place in the window of the brick with this index. */
CW_INLINE void brick_of_index(const int32_t bricks[3], int index, int at[3])
{
    at[0] = index % bricks[0];
    at[1] = index / bricks[0] % bricks[1];
    at[2] = index / bricks[0] / bricks[1];
}

/* False if the brick is out of view, so that none of its cells can be seen through. */
CW_INLINE bool may_be_in_view(const cw_view *view, const int at[3])
{
    float c[3];
    to_camera(view, ((float)at[0] + 0.5F) * CW_BRICK, ((float)at[1] + 0.5F) * CW_BRICK,
              ((float)at[2] + 0.5F) * CW_BRICK, c);
    const float radius = 0.87F * CW_BRICK * view->cell_size;
    const float wide = greater(view->cx, (float)view->width - view->cx) / view->fx;
    const float high = greater(view->cy, (float)view->height - view->cy) / view->fy;
    const float depth = c[2] + radius;
    return c[2] - radius < view->range && fabsf(c[0]) - radius < wide * depth &&
           fabsf(c[1]) - radius < high * depth;
}

#endif
