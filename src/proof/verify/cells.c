/* Maps: that the proof's boxes wall in the free space, and that a point lies in it. */
#include "proof/verify/run.h"

static int compare_bricks(const void *key, const void *element)
{
    const int32_t *at = key, *other = ((const cw_brick *)element)->at;
    for (int k = 2; k >= 0; k--)
        if (at[k] != other[k])
            return at[k] < other[k] ? -1 : 1;
    return 0;
}

static bool has_bit(const uint64_t words[8], const int32_t cell[3])
{
    return words[cell[2] & 7] >> (8 * (cell[1] & 7) + (cell[0] & 7)) & 1;
}

/* `brick` is a guess at the cell's, or NULL. */
static bool is_free(const body *map, const cw_brick *brick, const int32_t cell[3])
{
    const int32_t at[3] = {cell[0] >> 3, cell[1] >> 3, cell[2] >> 3};
    if (map->contents.count > 0 && (!brick || compare_bricks(at, brick) != 0))
        brick =
            bsearch(at, map->contents.bricks, map->contents.count, sizeof *brick, compare_bricks);
    return brick && has_bit(brick->free, cell) && !has_bit(brick->occupied, cell);
}

/* The nodes' boxes only guide the search; integers decide. */
static bool is_covered(const body *map, range node, const int32_t cell[3])
{
    const box *bounds = box_of(map, node);
    const bool piece = node.end - node.begin == 1;
    for (int k = 0; k < 3; k++) {
        const double centre = (cell[k] + 0.5) * map->contents.cell_size;
        if (piece
                ? cell[k] < map->cells[node.begin][0][k] || cell[k] >= map->cells[node.begin][1][k]
                : centre < bounds->low[k] || centre > bounds->high[k])
            return false;
    }
    return piece || is_covered(map, half_of(node, 0), cell) ||
           is_covered(map, half_of(node, 1), cell);
}

static void confirm_covered(run *r, const body *map, const int32_t cell[3])
{
    if (map->count == 0 || !is_covered(map, (range){0, map->count}, cell))
        reject(r, "pieces", "no box covers cell (%d, %d, %d) of '%s', which is not free", cell[0],
               cell[1], cell[2], map->name);
}

void confirm_cells_covered(run *r, const body *map)
{
    for (size_t i = 0; i < 512 * map->contents.count; i++) {
        const cw_brick *brick = &map->contents.bricks[i / 512];
        int32_t cell[3];
        for (int k = 0; k < 3; k++)
            cell[k] = 8 * brick->at[k] + (int32_t)(i >> 3 * k & 7);
        if (map->contents.unknown_is_free && has_bit(brick->occupied, cell))
            confirm_covered(r, map, cell);
        if (map->contents.unknown_is_free || !is_free(map, brick, cell))
            continue;
        for (int side = 0; side < 6; side++) {
            int32_t beside[3] = {cell[0], cell[1], cell[2]};
            beside[side / 2] += side % 2 ? 1 : -1;
            if (!is_free(map, brick, beside))
                confirm_covered(r, map, beside);
        }
    }
}

bool is_in_free_cell(const body *map, vector point)
{
    for (int corner = 0; corner < 8; corner++) {
        int32_t cell[3];
        for (int k = 0; k < 3; k++) {
            const real x = over(point.at[k], exact(map->contents.cell_size));
            const double low = floor(lower(x)), high = floor(upper(x));
            if (!(high - low <= 1 && fabs(low) < INT32_MAX))
                return false;
            cell[k] = (int32_t)(corner >> k & 1 ? high : low);
        }
        if (!is_free(map, NULL, cell))
            return false;
    }
    return true;
}
