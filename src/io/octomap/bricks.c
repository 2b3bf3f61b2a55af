/* An octree's cells are those of a map: both grids have a corner at the origin. Its leaves come
 * depth first, so those that share a brick come together. */
#include "io/octomap/octree.h"

#include <clearway/inspect.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BRICK_LEVEL = 3,
    BRICK = 1 << BRICK_LEVEL,
    ORIGIN_KEY = 1 << (CW_OCTREE_DEPTH - 1),
    TOP_LEVEL = CW_OCTREE_DEPTH - 1 - BRICK_LEVEL, /* of cells whose bricks meet at the origin */
    FEW_BRICKS = 1 << 12,
    MAX_BRICKS = 1 << 22
};

typedef struct grid {
    cw_octree_leaf *leaves;
    size_t count;
    int level; /* of the leaves that are one cell */
} grid;

static int32_t brick_index(const grid *g, const cw_octree_leaf *leaf, int axis)
{
    const int shift = g->level + BRICK_LEVEL;
    return (leaf->key[axis] >> shift) - (ORIGIN_KEY >> shift);
}

static bool begins_a_brick(const grid *g, const cw_octree_leaf *leaf)
{
    bool begins = leaf == g->leaves;
    for (int k = 0; k < 3 && !begins; k++)
        begins = brick_index(g, leaf, k) != brick_index(g, leaf - 1, k);
    return begins;
}

/* Along each side; at least 1. */
static int32_t bricks_across(const grid *g, const cw_octree_leaf *leaf)
{
    return ((1 << (leaf->level - g->level)) + BRICK - 1) / BRICK;
}

static uint64_t count_bricks(const grid *g)
{
    uint64_t count = 0;
    for (const cw_octree_leaf *leaf = g->leaves; leaf < g->leaves + g->count; leaf++) {
        const uint64_t across = (uint64_t)bricks_across(g, leaf);
        count += begins_a_brick(g, leaf) ? across * across * across : 0;
    }
    return count;
}

/* Takes larger cells while that loses nothing, if there are many. Returns the count of bricks. */
static uint64_t choose_level(grid *g)
{
    int finest = TOP_LEVEL;
    for (size_t i = 0; i < g->count; i++)
        finest = g->leaves[i].level < finest ? g->leaves[i].level : finest;
    for (g->level = 0;; g->level++) {
        const uint64_t count = count_bricks(g);
        if (count <= FEW_BRICKS || g->level == finest)
            return count;
    }
}

static void drop_free_leaves(grid *g)
{
    size_t kept = 0;
    for (size_t i = 0; i < g->count; i++)
        if (g->leaves[i].occupied)
            g->leaves[kept++] = g->leaves[i];
    g->count = kept;
}

/* Marks the part of a leaf that is in one of its bricks. */
static void mark(const grid *g, const cw_octree_leaf *leaf, cw_brick *brick)
{
    const int level = leaf->level - g->level, side = level < BRICK_LEVEL ? 1 << level : BRICK;
    int low[3];
    for (int k = 0; k < 3; k++)
        low[k] = (leaf->key[k] >> g->level) % BRICK;
    uint64_t layer = 0;
    for (int y = low[1]; y < low[1] + side; y++)
        layer |= ((UINT64_C(1) << side) - 1) << (BRICK * y + low[0]);
    for (int z = low[2]; z < low[2] + side; z++)
        (leaf->occupied ? brick->occupied : brick->free)[z] |= layer;
}

static void fill_bricks(const grid *g, cw_brick *bricks)
{
    size_t used = 0;
    for (const cw_octree_leaf *leaf = g->leaves; leaf < g->leaves + g->count; leaf++) {
        used -= !begins_a_brick(g, leaf);
        const int32_t across = bricks_across(g, leaf);
        for (int32_t i = 0; i < across * across * across; i++) {
            cw_brick *brick = &bricks[used++];
            for (int32_t k = 0, rest = i; k < 3; k++, rest /= across)
                brick->at[k] = brick_index(g, leaf, k) + rest % across;
            mark(g, leaf, brick);
        }
    }
}

static cw_status make_shape(grid *g, double resolution, bool unknown_is_free, cw_shape **out,
                            cw_error *error)
{
    uint64_t count = choose_level(g);
    if (count > MAX_BRICKS && unknown_is_free) {
        drop_free_leaves(g);
        count = choose_level(g);
    }
    const double cell_size = ldexp(resolution, g->level);
    if (count > MAX_BRICKS)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "the octomap's known space fills %" PRIu64 " bricks of 512 cells of %g, and "
                       "the limit is %d: crop it, or make it coarser",
                       count, cell_size, MAX_BRICKS);
    cw_brick *bricks = calloc(count + 1, sizeof *bricks);
    if (!bricks)
        return CW_OUT_OF_MEMORY(error, "reading an octomap");
    fill_bricks(g, bricks);
    const cw_status status =
        cw_shape_create_cells(bricks, count, cell_size, unknown_is_free, out, error);
    free(bricks);
    return status;
}

cw_status cw_octree_to_shape(const cw_octree *tree, const int64_t *stated_nodes,
                             bool unknown_is_free, cw_shape **out, cw_error *error)
{
    if (!(tree->resolution > 0))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the octomap cannot have a resolution of %g",
                       tree->resolution);
    size_t nodes;
    CW_TRY(cw_octree_check(tree, &nodes, error));
    if (stated_nodes && *stated_nodes != (int64_t)nodes)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the octomap is truncated or damaged: it has %zu nodes, and its header says "
                       "%" PRId64,
                       nodes, *stated_nodes);
    grid g = {malloc((nodes + 1) * sizeof *g.leaves), 0, 0};
    const bool listed = g.leaves && (nodes == 0 || cw_octree_list_leaves(tree, g.leaves, &g.count));
    const cw_status status = listed ? make_shape(&g, tree->resolution, unknown_is_free, out, error)
                                    : CW_OUT_OF_MEMORY(error, "reading an octomap");
    free(g.leaves);
    return status;
}
