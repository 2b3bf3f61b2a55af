#include "shape/solid/box_tree.h"

#include "base/array.h"
#include "math/real.h"
#include "shape/solid/lists.h"

/* Below this depth, ranges are halved by count, so recursion ends within 32 more levels. */
#define DEEPEST_SPATIAL_SPLIT 64

static const cw_solid_box empty_box = {{INFINITY, INFINITY, INFINITY},
                                       {-INFINITY, -INFINITY, -INFINITY}};

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double greatest(double a, double b)
{
    return a > b ? a : b;
}

cw_box_frame cw_box_frame_of(const cw_welded *mesh)
{
    cw_box_frame frame = {.padding = 0x1p-120}; /* covers rounding to a subnormal float */
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        double lower = INFINITY, upper = -INFINITY;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            lower = least(lower, mesh->vertices[v][i]);
            upper = greatest(upper, mesh->vertices[v][i]);
        }
        frame.origin[i] = (lower + upper) / 2;
        longest = greatest(longest, upper - lower);
    }
    /* Twice what is promised, which leaves room for the roundings in placing a box. */
    frame.padding += 2 * CW_BOX_PADDING * longest;
    return frame;
}

cw_solid_box cw_box_around(const cw_box_frame *frame, const double a[3], const double b[3],
                           const double c[3])
{
    cw_solid_box box;
    for (int i = 0; i < 3; i++) {
        const double lower = least(a[i], least(b[i], c[i])) - frame->origin[i] - frame->padding;
        const double upper =
            greatest(a[i], greatest(b[i], c[i])) - frame->origin[i] + frame->padding;
        /* Step outward by more than narrowing can step back. */
        box.lower[i] = (float)(lower - 2 * CW_FLOAT_ROUNDOFF * fabs(lower));
        box.upper[i] = (float)(upper + 2 * CW_FLOAT_ROUNDOFF * fabs(upper));
    }
    return box;
}

CW_INLINE void include_box(cw_solid_box *box, const cw_solid_box *other)
{
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        box->lower[i] = real_min(box->lower[i], other->lower[i]);
        box->upper[i] = real_max(box->upper[i], other->upper[i]);
    }
}

static float twice_centre(const cw_box_item *item, int axis)
{
    return item->box.lower[axis] + item->box.upper[axis];
}

/* Splits the items at the middle of their centres' widest range. Returns how many come first. */
static size_t split(cw_box_item *items, size_t count)
{
    cw_solid_box centres = empty_box;
    for (size_t i = 0; i < count; i++) {
        const float x = twice_centre(&items[i], 0), y = twice_centre(&items[i], 1),
                    z = twice_centre(&items[i], 2);
        include_box(&centres, &(cw_solid_box){{x, y, z}, {x, y, z}});
    }
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (centres.upper[i] - centres.lower[i] > centres.upper[axis] - centres.lower[axis])
            axis = i;

    const float middle = (centres.lower[axis] + centres.upper[axis]) / 2;
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_before = twice_centre(&items[i], axis) < middle;
        const cw_box_item item = items[i];
        items[i] = items[before];
        items[before] = item;
        before += is_before;
    }
    return before > 0 && before < count ? before : count / 2;
}

/* Appends the subtree over some items, of which there is at least one. */
static bool add_subtree(cw_box_forest *forest, cw_box_item *items, size_t count, size_t first,
                        size_t leaf_size, int depth)
{
    const size_t index = forest->count;
    cw_box_node *nodes = cw_room_for(forest->nodes, &forest->capacity, index + 1, sizeof *nodes);
    if (!nodes)
        return false;
    forest->nodes = nodes;
    forest->count++;

    cw_box_node node = {empty_box, (uint32_t)first, (uint32_t)count};
    if (count <= leaf_size) {
        for (size_t i = 0; i < count; i++)
            include_box(&node.box, &items[i].box);
    } else {
        const size_t before = depth < DEEPEST_SPATIAL_SPLIT ? split(items, count) : count / 2;
        if (!add_subtree(forest, items, before, first, leaf_size, depth + 1))
            return false;
        const size_t second = forest->count;
        if (!add_subtree(forest, items + before, count - before, first + before, leaf_size,
                         depth + 1))
            return false;
        node = (cw_box_node){forest->nodes[index + 1].box, (uint32_t)forest->count, 0};
        include_box(&node.box, &forest->nodes[second].box);
    }
    forest->nodes[index] = node;
    return true;
}

static bool add_tree(cw_box_forest *forest, cw_box_item *items, size_t count, uint32_t first,
                     size_t leaf_size, cw_box_tree *out)
{
    out->root = (uint32_t)forest->count;
    const bool ok = count == 0 || add_subtree(forest, items, count, first, leaf_size, 0);
    out->end = (uint32_t)forest->count;
    return ok;
}

bool cw_forest_add(cw_box_forest *forest, cw_box_item *items, size_t count, uint32_t first,
                   cw_box_tree *out)
{
    return add_tree(forest, items, count, first, CW_BOX_LEAF_SIZE, out);
}

bool cw_forest_add_by_id(cw_box_forest *forest, cw_box_item *items, size_t count, cw_box_tree *out)
{
    if (!add_tree(forest, items, count, 0, 1, out))
        return false;
    for (uint32_t i = out->root; i < out->end; i++)
        if (forest->nodes[i].count)
            forest->nodes[i].link = items[forest->nodes[i].link].id;
    return true;
}
