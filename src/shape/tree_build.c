#include "shape/tree_build.h"

#include "base/fail.h"
#include "math/real.h"
#include "shape/box_axes.h"
#include "shape/box_enclose.h"
#include "shape/tree_split.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_POINTS = 192,
    /* From here down, splits are even, and eight to the tenth is more items than a tree can have.
     */
    FREE_DEPTH = CW_TREE_DEPTH - 11
};

typedef struct builder {
    const cw_tree_items *items;
    cw_extent *extents;
    cw_box *boxes;
    uint32_t used;
    double radius;
} builder;

static const float *corner_of(const builder *b, uint32_t item, uint32_t corner)
{
    return b->items->points[(size_t)item * b->items->corners + corner];
}

static size_t sample_item(const builder *b, uint32_t item, vec3 *to)
{
    memcpy(to, corner_of(b, item, 0), b->items->corners * sizeof *to);
    return b->items->corners;
}

/* Takes all items if they fit; else the outermost along the parent's axes, and an even spread. */
static size_t sample(const builder *b, const cw_extent *extents, uint32_t count, vec3 *points)
{
    uint32_t room = SAMPLE_POINTS / b->items->corners;
    size_t taken = 0;
    for (int k = 0; k < 3 && count > room; k++, room -= 2) {
        const cw_extent *lowest = extents;
        const cw_extent *highest = extents;
        for (const cw_extent *e = extents; e < extents + count; e++) {
            lowest = e->low[k] < lowest->low[k] ? e : lowest;
            highest = e->high[k] > highest->high[k] ? e : highest;
        }
        taken += sample_item(b, lowest->item, points + taken);
        taken += sample_item(b, highest->item, points + taken);
    }
    room = count < room ? count : room;
    for (uint64_t i = 0; i < room; i++)
        taken += sample_item(b, extents[i * count / room].item, points + taken);
    return taken;
}

/* Measures every item along the frame's axes, and all of them together. */
static void project(const builder *b, cw_extent *extents, uint32_t count, mat3 frame, vec4 low,
                    vec4 high)
{
    mat4 rows = GLM_MAT4_IDENTITY_INIT;
    glm_mat4_ins3(frame, rows);
    glm_mat4_transpose(rows);
    glm_vec4_fill(low, FLT_MAX);
    glm_vec4_fill(high, -FLT_MAX);
    for (cw_extent *e = extents; e < extents + count; e++) {
        vec4 least = {FLT_MAX, FLT_MAX, FLT_MAX, 0};
        vec4 most = {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0};
        for (uint32_t i = 0; i < b->items->corners; i++) {
            const float *p = corner_of(b, e->item, i);
            vec4 along;
            glm_mat4_mulv(rows, (vec4){p[0], p[1], p[2], 0}, along);
            glm_vec4_minv(least, along, least);
            glm_vec4_maxv(most, along, most);
        }
        if (b->items->radii) {
            glm_vec4_subs(least, b->items->radii[e->item] * CW_RADIUS_UPPER, least);
            glm_vec4_adds(most, b->items->radii[e->item] * CW_RADIUS_UPPER, most);
        }
        glm_vec3_copy(least, e->low);
        glm_vec3_copy(most, e->high);
        glm_vec4_minv(low, least, low);
        glm_vec4_maxv(high, most, high);
    }
}

static void build(builder *b, cw_box *box, cw_extent *extents, uint32_t count, mat3 outer,
                  int depth)
{
    vec3 points[SAMPLE_POINTS];
    mat3 frame;
    glm_mat3_copy(outer, frame);
    cw_frame_fit(frame, points, sample(b, extents, count, points));
    vec4 low;
    vec4 high;
    project(b, extents, count, frame, low, high);
    b->radius = fmax(b->radius, cw_box_enclose(box, frame, low, high));
    if (count == 1) {
        box->below = extents->item << CW_COUNT_BITS;
        return;
    }

    uint32_t sizes[CW_TREE_WIDTH];
    const uint32_t children = cw_split(extents, count, depth >= FREE_DEPTH, sizes);
    const uint32_t first = b->used;
    b->used += children;
    box->below = first << CW_COUNT_BITS | children;
    for (uint32_t i = 0; i < children; extents += sizes[i++])
        build(b, b->boxes + first + i, extents, sizes[i], frame, depth + 1);
}

cw_status cw_boxes_build(const cw_tree_items *items, cw_boxes *out, cw_error *error)
{
    builder b = {.items = items, .used = 1};
    b.extents = calloc(items->count, sizeof *b.extents);
    b.boxes = malloc(2 * (size_t)items->count * sizeof *b.boxes);
    out->boxes = NULL;
    if (b.extents && b.boxes) {
        for (uint32_t i = 0; i < items->count; i++)
            b.extents[i].item = i;
        build(&b, b.boxes, b.extents, items->count, GLM_MAT3_IDENTITY, 0);
        out->count = b.used + CW_TREE_WIDTH - 1;
        out->radius = b.radius;
        out->boxes = aligned_alloc(sizeof(cw_box), out->count * sizeof(cw_box));
    }
    if (out->boxes) {
        memcpy(out->boxes, b.boxes, b.used * sizeof(cw_box));
        memset(out->boxes + b.used, 0, (CW_TREE_WIDTH - 1) * sizeof(cw_box));
    }
    free(b.extents);
    free(b.boxes);
    return out->boxes ? CW_OK : CW_OUT_OF_MEMORY(error, "building a tree");
}
