/* Points and normals of a map's surface. They are for display: no proof rests on them. */
#include "base/fail.h"
#include "perception/map/map.h"
#include "shape/map_shape.h"

#include <cglm/cglm.h>

#include <stdlib.h>
#include <string.h>

enum {
    FIT_RADIUS = 3, /* in cells */
    FIT_ROUNDS = 8
};

/* A brick and the 26 round it, by z, y and x; NULL where there is none. */
typedef struct surroundings {
    const cw_brick *bricks[3][3][3];
} surroundings;

/* `cell` counts from the corner of the middle brick, and is within a brick of it. */
static cw_cell state_near(const surroundings *around, const int cell[3])
{
    const int x = cell[0] + CW_BRICK;
    const int y = cell[1] + CW_BRICK;
    const int z = cell[2] + CW_BRICK;
    const cw_brick *brick = around->bricks[z / CW_BRICK][y / CW_BRICK][x / CW_BRICK];
    const int bit = y % CW_BRICK * CW_BRICK + x % CW_BRICK;
    if (brick && brick->occupied[z % CW_BRICK] >> bit & 1)
        return CW_CELL_OCCUPIED;
    return brick && brick->free[z % CW_BRICK] >> bit & 1 ? CW_CELL_FREE : CW_CELL_UNKNOWN;
}

/* The covariance of the occupied cells near one, made invertible. */
static void covariance_near(const surroundings *around, const int cell[3], mat3 spread)
{
    const int side = 2 * FIT_RADIUS + 1;
    vec3 sum = {0, 0, 0};
    float count = 0;
    glm_mat3_identity(spread);
    for (int i = 0; i < side * side * side; i++) {
        const int step[3] = {i % side - FIT_RADIUS, i / side % side - FIT_RADIUS,
                             i / side / side - FIT_RADIUS};
        const int other[3] = {cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]};
        if (state_near(around, other) != CW_CELL_OCCUPIED)
            continue;
        count++;
        for (int j = 0; j < 3; j++) {
            sum[j] += (float)step[j];
            for (int k = 0; k < 3; k++)
                spread[j][k] += (float)(step[j] * step[k]);
        }
    }
    for (int j = 0; j < 3; j++)
        for (int k = 0; k < 3; k++)
            spread[j][k] -= sum[j] * sum[k] / count;
}

/* Whether the nearest free cell along `normal` is ahead (1) or behind (-1); 0 if there is none. */
static int free_side(const surroundings *around, const int cell[3], const vec3 normal)
{
    for (int distance = 1; distance <= CW_BRICK; distance++)
        for (int side = 1; side >= -1; side -= 2) {
            int other[3];
            for (int k = 0; k < 3; k++)
                other[k] = cell[k] + (int)lroundf((float)(side * distance) * normal[k]);
            if (state_near(around, other) == CW_CELL_FREE)
                return side;
        }
    return 0;
}

/* The direction of least spread, by inverse iteration. `inward` points to the bulk of free space.
 */
static void fit_normal(const surroundings *around, const int cell[3], vec3 inward, vec3 normal)
{
    mat3 spread;
    mat3 inverse;
    covariance_near(around, cell, spread);
    glm_mat3_inv(spread, inverse);
    int widest = 0;
    for (int k = 1; k < 3; k++)
        widest = inverse[k][k] > inverse[widest][widest] ? k : widest;
    glm_vec3_normalize_to(inverse[widest], normal);
    for (int i = 0; i < FIT_ROUNDS; i++) {
        vec3 next;
        glm_mat3_mulv(inverse, normal, next);
        glm_vec3_normalize_to(next, normal);
    }
    const int side = free_side(around, cell, normal);
    if (side < 0 || (side == 0 && glm_vec3_dot(normal, inward) < 0))
        glm_vec3_negate(normal);
}

/* Writes the mean of the free cells, roughly and in cells, and counts the occupied ones. */
static size_t survey(const cw_brick *bricks, size_t count, double middle[3])
{
    size_t occupied = 0;
    double weight = 0;
    for (const cw_brick *brick = bricks; brick < bricks + count; brick++)
        for (int z = 0; z < CW_BRICK; z++) {
            const int free_cells = __builtin_popcountll(brick->free[z]);
            occupied += __builtin_popcountll(brick->occupied[z]);
            weight += free_cells;
            for (int k = 0; k < 3; k++)
                middle[k] += free_cells * (brick->at[k] + 0.5) * CW_BRICK;
        }
    for (int k = 0; k < 3; k++)
        middle[k] /= fmax(weight, 1);
    return occupied;
}

static surroundings surroundings_of(const cw_brick *bricks, size_t count, const cw_brick *brick)
{
    surroundings around;
    for (int i = 0; i < 27; i++) {
        const int32_t at[3] = {brick->at[0] + i % 3 - 1, brick->at[1] + i / 3 % 3 - 1,
                               brick->at[2] + i / 9 - 1};
        around.bricks[i / 9][i / 3 % 3][i % 3] =
            bsearch(at, bricks, count, sizeof *bricks, cw_bricks_compare);
    }
    return around;
}

/* Returns the place after the last point written. */
static cw_map_point *list_points(const surroundings *around, const double middle[3], double size,
                                 cw_map_point *point)
{
    const cw_brick *brick = around->bricks[1][1][1];
    for (int z = 0; z < CW_BRICK; z++)
        for (uint64_t left = brick->occupied[z]; left; left &= left - 1, point++) {
            const int bit = __builtin_ctzll(left);
            const int cell[3] = {bit % CW_BRICK, bit / CW_BRICK, z};
            vec3 inward;
            for (int k = 0; k < 3; k++) {
                const double centre = brick->at[k] * CW_BRICK + cell[k] + 0.5;
                point->position[k] = centre * size;
                inward[k] = (float)(middle[k] - centre);
            }
            fit_normal(around, cell, inward, point->normal);
        }
    return point;
}

cw_status cw_map_get_surface(const cw_map *map, cw_map_point **points, size_t *count,
                             cw_error *error)
{
    if (points)
        *points = NULL;
    if (!map || !points || !count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the place for its points is NULL");
    *count = 0;
    cw_brick *bricks;
    size_t brick_count;
    CW_TRY(cw_map_copy_bits(map, &bricks, &brick_count, error));
    qsort(bricks, brick_count, sizeof *bricks, cw_bricks_compare);
    double middle[3] = {0, 0, 0};
    *points = calloc(survey(bricks, brick_count, middle) + 1, sizeof **points);
    for (size_t i = 0; *points && i < brick_count; i++) {
        const surroundings around = surroundings_of(bricks, brick_count, &bricks[i]);
        *count = list_points(&around, middle, map->def.cell_size, *points + *count) - *points;
    }
    free(bricks);
    return *points ? CW_OK : CW_OUT_OF_MEMORY(error, "listing a map's surface");
}
