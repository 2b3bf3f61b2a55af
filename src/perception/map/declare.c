/* Freeing cells on the caller's word: in a box, or round a robot. */
#define CW_DOUBLE
#include "base/fail.h"
#include "math/validate.h"
#include "perception/map/age.h"
#include "perception/map/placed_robot.h"

#include <stdlib.h>

/* Lets a face that is meant to lie on the grid do so despite rounding. In cells. */
static const double ON_GRID = 1e-9;

/* Half a cell's diagonal, rounded up. In cells. */
static const double HALF_DIAGONAL = 0.866026;

/* Bricks, with the cells to free as their `free` ones. */
typedef struct declaration {
    cw_brick *bricks;
    size_t count;
} declaration;

/* The cells of layer z of the brick at `at` that lie from `low` to `high`, inclusive. The brick
 * meets that range along x and y. */
static uint64_t cells_between(const int32_t at[3], int z, const int low[3], const int high[3])
{
    const int layer = at[2] * CW_BRICK + z;
    return layer >= low[2] && layer <= high[2] ? layer_bits(low, high, at[0], at[1]) : 0;
}

/* Lists the cells that lie wholly within a box, for the caller to free. */
static cw_status list_box(const cw_map *map, const double lower[3], const double upper[3],
                          const char *what, declaration *out, cw_error *error)
{
    *out = (declaration){NULL, 0};
    const double size = map->def.cell_size;
    double centres[2][3]; /* of the first and last cells */
    for (int k = 0; k < 3; k++) {
        centres[0][k] = (ceil(lower[k] / size - ON_GRID) + 0.5) * size;
        centres[1][k] = (floor(upper[k] / size + ON_GRID) - 0.5) * size;
        if (centres[0][k] > centres[1][k])
            return CW_OK;
    }
    int32_t first[3];
    int32_t bricks[3];
    CW_TRY(cw_map_window(map, centres[0], centres[1], what, first, bricks, error));
    int ends[2][3];
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 3; k++)
            ends[i][k] = (int)floor(centres[i][k] / size);

    const int count = bricks[0] * bricks[1] * bricks[2];
    out->bricks = malloc(count * sizeof *out->bricks);
    if (!out->bricks)
        return CW_OUT_OF_MEMORY(error, "declaring cells free");
    for (int i = 0; i < count; i++) {
        cw_brick *brick = &out->bricks[out->count++];
        brick_of_index(bricks, i, brick->at);
        for (int k = 0; k < 3; k++)
            brick->at[k] += first[k];
        for (int z = 0; z < CW_BRICK; z++)
            brick->free[z] = cells_between(brick->at, z, ends[0], ends[1]);
    }
    return CW_OK;
}

/* With the lock held. */
static cw_status apply(cw_map *map, const declaration *all, double time, cw_error *error)
{
    CW_TRY(cw_store_reserve(&map->store, all->count, error));
    for (size_t i = 0; i < all->count; i++) {
        cw_stored_brick *stored = cw_store_open(&map->store, all->bricks[i].at);
        for (int z = 0; z < CW_BRICK; z++) {
            const uint64_t empty = all->bricks[i].free[z] & ~cw_stored_brick_occupied(stored, z);
            const uint64_t cells = cw_age_unseen_since(map, stored, z, empty, time);
            stored->free[z] |= cells;
            cw_age_stamp(map, stored, z, cells, time);
        }
    }
    return CW_OK;
}

cw_status cw_map_declare_free_at(cw_map *map, const double lower[3], const double upper[3],
                                 double time, cw_error *error)
{
    if (!map || !lower || !upper)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or a corner of the box is NULL");
    for (int k = 0; k < 3; k++)
        if (!(lower[k] <= upper[k] && isfinite(lower[k]) && isfinite(upper[k])))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the free box goes from %g to %g along %c",
                           lower[k], upper[k], "xyz"[k]);
    CW_TRY(cw_age_require_time(map, time, "a free box", error));
    declaration all;
    CW_TRY(list_box(map, lower, upper, "the free box", &all, error));
    cw_lock(&map->lock);
    const cw_status status = apply(map, &all, time, error);
    cw_unlock(&map->lock);
    free(all.bricks);
    return status;
}

cw_status cw_map_declare_free(cw_map *map, const double lower[3], const double upper[3],
                              cw_error *error)
{
    return cw_map_declare_free_at(map, lower, upper, NAN, error);
}

static void cell_of_bit(const cw_brick *brick, int z, int bit, int cell[3])
{
    cell[0] = brick->at[0] * CW_BRICK + bit % CW_BRICK;
    cell[1] = brick->at[1] * CW_BRICK + bit / CW_BRICK;
    cell[2] = brick->at[2] * CW_BRICK + z;
}

/* Keeps the cells whose centres are within `distance` of the robot. Returns false if none is. */
static bool keep_near(cw_brick *brick, const cw_placed_robot *robot, double size, double distance)
{
    const vec middle = vec_scale(vec_of(brick->at[0] + 0.5, brick->at[1] + 0.5, brick->at[2] + 0.5),
                                 CW_BRICK * size);
    if (!cw_placed_robot_is_near(robot, middle, distance + HALF_DIAGONAL * CW_BRICK * size))
        return false;
    uint64_t any = 0;
    for (int z = 0; z < CW_BRICK; z++) {
        for (uint64_t left = brick->free[z]; left; left &= left - 1) {
            int cell[3];
            cell_of_bit(brick, z, __builtin_ctzll(left), cell);
            const vec centre = vec_scale(vec_of(cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5), size);
            if (!cw_placed_robot_is_near(robot, centre, distance))
                brick->free[z] &= ~(left & -left);
        }
        any |= brick->free[z];
    }
    return any != 0;
}

/* A cell whose centre is within the clearance, less half its diagonal, lies wholly within it. */
static cw_status list_robot(const cw_map *map, const cw_placed_robot *robot, double clearance,
                            declaration *out, cw_error *error)
{
    const double size = map->def.cell_size;
    const double distance = clearance - HALF_DIAGONAL * size;
    *out = (declaration){NULL, 0};
    if (distance <= 0 || robot->count == 0)
        return CW_OK;
    double lower[3];
    double upper[3];
    for (int k = 0; k < 3; k++) {
        lower[k] = robot->lower[k] - clearance;
        upper[k] = robot->upper[k] + clearance;
    }
    CW_TRY(list_box(map, lower, upper, "the space round the robot", out, error));
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++)
        if (keep_near(&out->bricks[i], robot, size, distance))
            out->bricks[kept++] = out->bricks[i];
    out->count = kept;
    return CW_OK;
}

static int brick_index(int cell)
{
    return (cell < 0 ? cell - (CW_BRICK - 1) : cell) / CW_BRICK;
}

static bool is_near_occupied(const cw_store *store, const int cell[3], int reach)
{
    const int low[3] = {cell[0] - reach, cell[1] - reach, cell[2] - reach};
    const int high[3] = {cell[0] + reach, cell[1] + reach, cell[2] + reach};
    int32_t at[3];
    for (at[2] = brick_index(low[2]); at[2] <= brick_index(high[2]); at[2]++)
        for (at[1] = brick_index(low[1]); at[1] <= brick_index(high[1]); at[1]++)
            for (at[0] = brick_index(low[0]); at[0] <= brick_index(high[0]); at[0]++) {
                const cw_stored_brick *brick = cw_store_find(store, at);
                for (int z = 0; brick && z < CW_BRICK; z++)
                    if (cw_stored_brick_occupied(brick, z) & cells_between(at, z, low, high))
                        return true;
            }
    return false;
}

/* A measured surface may truly lie in the cells round its reading's, and its solid goes on behind
 * it. What was seen outweighs the caller's word. With the lock held. */
static void spare_surfaces(const cw_map *map, const declaration *all, double clearance)
{
    const cw_map_def *def = &map->def;
    const double margin = fmin(def->depth_error + def->position_error, clearance);
    const int reach = (int)fmax(ceil(margin / def->cell_size), 1);
    for (size_t i = 0; i < all->count; i++)
        for (int z = 0; z < CW_BRICK; z++)
            for (uint64_t left = all->bricks[i].free[z]; left; left &= left - 1) {
                int cell[3];
                cell_of_bit(&all->bricks[i], z, __builtin_ctzll(left), cell);
                if (is_near_occupied(&map->store, cell, reach))
                    all->bricks[i].free[z] &= ~(left & -left);
            }
}

cw_status cw_map_declare_robot(cw_map *map, const cw_robot *robot, const double *state,
                               double clearance, double time, cw_error *error)
{
    if (!map)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map is NULL");
    CW_TRY(cw_validate_range(clearance, 0, CW_MAX_COORDINATE, "the robot's clearance", error));
    CW_TRY(cw_age_require_time(map, time, "the robot's state", error));
    cw_placed_robot placed;
    CW_TRY(cw_place_robot(robot, state, CW_MOVING_LINKS, &placed, error));
    declaration all;
    cw_status status = list_robot(map, &placed, clearance, &all, error);
    free(placed.parts);
    CW_TRY(status);

    cw_lock(&map->lock);
    spare_surfaces(map, &all, clearance);
    status = apply(map, &all, time, error);
    if (status == CW_OK && all.count > 0)
        map->robot_clearance = fmax(map->robot_clearance, clearance);
    cw_unlock(&map->lock);
    free(all.bricks);
    return status;
}
