/* A patch is a small piece of surface, so all its boxes share one frame, that of its plane, and
 * each sphere is measured once. The boxes of larger groups are fitted round those below them. */
#define CW_DOUBLE
#include "shape/cloud_tree.h"

#include "math/covariance.h"
#include "shape/box_axes.h"
#include "shape/box_enclose.h"
#include "shape/cloud_order.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PATCH_SAMPLES = 16,
    SMALL_GROUP = 2048, /* spheres; such groups are many, so they get less care */
    SMALL_SAMPLES = 18,
    LARGE_SAMPLES = 192,
    HUGE_PAGE = 1 << 21
};

#define THIN_VARIANCE 0.1 /* across a line of points, over that along it */

typedef struct builder {
    const cw_spheres *spheres;
    const double *centre;
    const uint32_t *next_size;
    cw_box *boxes;
    uint32_t used;
    double radius;
} builder;

typedef struct patch {
    vec4 spheres[CW_PATCH]; /* from the tree's centre, and then the radius */
    const uint32_t *indices;
    mat3 frame;
    mat4 rows; /* of the frame */
} patch;

typedef struct extent {
    vec4 low, high;
} extent;

static const extent EMPTY = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
                             {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void grow(extent *e, vec4 low, vec4 high)
{
    glm_vec4_minv(e->low, low, e->low);
    glm_vec4_maxv(e->high, high, e->high);
}

static void load_centre(const builder *b, uint32_t sphere, float out[3])
{
    double centre[3];
    spheres_centre(b->spheres, sphere, centre);
    for (int k = 0; k < 3; k++)
        out[k] = (float)(centre[k] - b->centre[k]);
}

static cw_box *add_children(builder *b, cw_box *box, uint32_t count)
{
    box->below = b->used << CW_COUNT_BITS | count;
    b->used += count;
    return b->boxes + box_first(box);
}

static covariance spread_of(const patch *p, uint32_t count)
{
    vec offsets[PATCH_SAMPLES];
    uint32_t taken = 0;
    double size = FLT_MIN;
    for (uint32_t i = 1; i < count; i += 1 + count / PATCH_SAMPLES) {
        offsets[taken] = vec_sub(vec_from_floats(p->spheres[i]), vec_from_floats(p->spheres[0]));
        size = real_max(size, vec_size(offsets[taken++]));
    }
    for (uint32_t i = 0; i < taken; i++)
        offsets[i] = vec_scale(offsets[i], 1 / size);
    return covariance_of(offsets, taken);
}

static vec unit(vec a)
{
    return vec_scale(a, 1 / vec_length(a));
}

/* A patch was cut out along the shape's axes, so one of those gives its edges, unless it is a line.
 * The axes are orthonormal in double, and are rounded once. */
static void fit_frame(patch *p, uint32_t count)
{
    const covariance spread = spread_of(p, count);
    const vec normal = unit(covariance_normal(&spread));
    const double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    const vec edge = x <= y && x <= z ? vec_of(1, 0, 0) : vec_of(0, y <= z, y > z);
    const vec u = unit(vec_cross(normal, edge)), v = vec_cross(normal, u);
    const vec spread_u = covariance_times(&spread, u);
    const double uu = vec_dot(u, spread_u), uv = vec_dot(v, spread_u);
    const double vv = vec_dot(v, covariance_times(&spread, v));
    vec first = uu > vv ? u : v;
    if (uu + vv > FLT_EPSILON && uu * vv - uv * uv < THIN_VARIANCE * (uu + vv) * (uu + vv))
        first = unit(vec_step(vec_scale(first, real_max(uu, vv)), uv, uu > vv ? v : u));
    vec_narrow(p->frame[0], first);
    vec_narrow(p->frame[1], vec_cross(normal, first));
    vec_narrow(p->frame[2], normal);
    glm_mat4_identity(p->rows);
    glm_mat4_ins3(p->frame, p->rows);
    glm_mat4_transpose(p->rows);
}

/* The centre was rounded once and needs no projecting, so the usual padding is more than enough. */
static void make_leaf(cw_box *box, patch *p, uint32_t i, extent *all)
{
    const float *sphere = p->spheres[i];
    const float radius = sphere[3] * CW_RADIUS_UPPER;
    const float size = fabsf(sphere[0]) + fabsf(sphere[1]) + fabsf(sphere[2]) + 2 * radius;
    const float half = radius + ((float)CW_TREE_PADDING * size + (float)CW_LEAST_TREE_PADDING);
    for (int k = 0; k < 3; k++) {
        box->centre[k] = sphere[k];
        memcpy(box->side[k].axis, p->frame[k], sizeof(vec3));
        box->side[k].half = half;
    }
    box->below = p->indices[i] << CW_COUNT_BITS;

    vec4 along, low, high;
    glm_mat4_mulv(p->rows, p->spheres[i], along);
    glm_vec4_subs(along, radius, low);
    glm_vec4_adds(along, radius, high);
    grow(all, low, high);
}

static uint32_t children_in_patch(uint32_t count)
{
    return count > CW_TREE_WIDTH ? (count + CW_TREE_WIDTH - 1) / CW_TREE_WIDTH : count;
}

/* Makes the box of `count` >= 2 spheres of a patch, and those below it. */
static extent build_in_patch(builder *b, cw_box *box, patch *p, uint32_t first, uint32_t count)
{
    const uint32_t children = children_in_patch(count);
    cw_box *child = add_children(b, box, children);
    extent all = EMPTY;
    for (uint32_t i = 0; i < count && children == count; i++)
        make_leaf(child + i, p, first + i, &all);
    for (uint32_t i = 0; i < children && children < count; i++) {
        const uint32_t size = (count + i) / children;
        extent part = build_in_patch(b, child + i, p, first, size);
        grow(&all, part.low, part.high);
        first += size;
    }
    b->radius = real_max(b->radius, cw_box_enclose(box, p->frame, all.low, all.high));
    return all;
}

static void build_patch(builder *b, cw_box *box, const uint32_t *indices, uint32_t count)
{
    patch p = {.indices = indices};
    for (uint32_t i = 0; i < count; i++) {
        load_centre(b, indices[i], p.spheres[i]);
        p.spheres[i][3] = (float)spheres_radius(b->spheres, indices[i]);
    }
    fit_frame(&p, count);
    if (count > 1) {
        build_in_patch(b, box, &p, 0, count);
        return;
    }
    extent all = EMPTY;
    make_leaf(box, &p, 0, &all);
    b->radius = real_max(b->radius, cw_box_enclose(box, p.frame, all.low, all.high));
}

/* Measures the boxes that are `levels` below this one, in double, along three axes. */
static void measure(const builder *b, const cw_box *box, const transform *axes, int levels,
                    extent *all)
{
    if (levels > 0 && box_count(box) > 0) {
        for (uint32_t i = 0; i < box_count(box); i++)
            measure(b, b->boxes + box_first(box) + i, axes, levels - 1, all);
        return;
    }
    const vec middle = unplace_direction(axes, vec_from_floats(box->centre));
    vec half = {0};
    for (int i = 0; i < 3; i++) {
        const vec side = unplace_direction(axes, vec_from_floats(box->side[i].axis));
        half = vec_step(half, box->side[i].half, vec_of(fabs(side.x), fabs(side.y), fabs(side.z)));
    }
    vec4 low = {0}, high = {0};
    vec_narrow(low, vec_sub(middle, half));
    vec_narrow(high, vec_add(middle, half));
    grow(all, low, high);
}

static void enclose_group(builder *b, cw_box *box, const uint32_t *indices, uint32_t count)
{
    const bool small = count <= SMALL_GROUP;
    const uint32_t samples = small ? SMALL_SAMPLES : LARGE_SAMPLES;
    vec3 points[LARGE_SAMPLES];
    for (uint64_t i = 0; i < samples; i++)
        load_centre(b, indices[i * (count - 1) / (samples - 1)], points[i]);
    mat3 frame;
    for (int k = 0; k < 3; k++)
        glm_vec3_copy(b->boxes[box_first(box)].side[k].axis, frame[k]);
    cw_frame_fit(frame, points, samples);
    const transform axes = {vec_from_floats(frame[0]), vec_from_floats(frame[1]),
                            vec_from_floats(frame[2]), vec_of(0, 0, 0)};
    extent all = EMPTY;
    measure(b, box, &axes, small ? 2 : 3, &all);
    b->radius = real_max(b->radius, cw_box_enclose(box, frame, all.low, all.high));
}

static void build(builder *b, cw_box *box, const uint32_t *indices, uint32_t count)
{
    if (count <= CW_PATCH) {
        build_patch(b, box, indices, count);
        return;
    }
    const uint32_t *sizes = b->next_size;
    uint32_t children = 0;
    for (uint32_t held = 0; held < count; children++)
        held += *b->next_size++;
    cw_box *child = add_children(b, box, children);
    for (uint32_t i = 0, first = 0; i < children; first += sizes[i++])
        build(b, child + i, indices + first, sizes[i]);
    enclose_group(b, box, indices, count);
}

static size_t count_boxes(const cw_cloud_order *order)
{
    size_t count = order->group_count + CW_TREE_WIDTH - 1;
    for (const uint32_t *size = order->sizes; size < order->sizes + order->group_count; size++)
        if (*size > 1 && *size <= CW_PATCH)
            count += *size + (*size > CW_TREE_WIDTH ? children_in_patch(*size) : 0);
    return count;
}

/* Applies to the whole pages within the memory. A refusal only costs time. */
static void advise(char *memory, size_t bytes, size_t page, int advice)
{
    const size_t skipped = -(uintptr_t)memory % page;
    if (bytes >= skipped + page)
        (void)madvise(memory + skipped, (bytes - skipped) / page * page, advice);
}

/* Gives NULL if memory runs out. The boxes are aligned here because glibc seldom reuses the space
 * of a large aligned_alloc, so a stream of clouds would take several times the memory of one. */
static cw_box *allocate_boxes(cw_shape *shape, size_t count)
{
    const size_t bytes = (count + 1) * sizeof(cw_box);
    free(shape->kept);
    char *memory = shape->kept = malloc(bytes);
    if (!memory)
        return NULL;
    /* Faulting in small pages one by one would take as long as filling them. */
    advise(memory, bytes, HUGE_PAGE, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
    advise(memory, bytes, (size_t)getpagesize(), MADV_POPULATE_WRITE);
#endif
    return (cw_box *)(memory + -(uintptr_t)memory % sizeof(cw_box));
}

/* `boxes` has room for `room`, which is nearly always enough. */
static bool build_in_order(cw_shape *shape, const cw_cloud_order *order, cw_box *boxes, size_t room)
{
    const size_t count = count_boxes(order);
    boxes = count <= room ? boxes : allocate_boxes(shape, count);
    if (!boxes)
        return false;
    builder b = {shape->tree.spheres, shape->tree.centre, order->sizes + 1, boxes, 1, 0};
    build(&b, boxes, order->spheres, order->sizes[0]);
    memset(boxes + b.used, 0, (CW_TREE_WIDTH - 1) * sizeof(cw_box));
    /* A leaf is within its parent but for its padding, which is under 4 CW_TREE_PADDING a side. */
    cw_shape_take_boxes(shape, &(cw_boxes){boxes, count, b.radius * (1 + 8 * CW_TREE_PADDING)});
    return true;
}

/* The sort works in the memory that the boxes then take. */
bool cw_cloud_tree_build(cw_shape *shape)
{
    const size_t count = shape->piece_count, room = count + count / 5 + CW_PATCH;
    cw_box *boxes = allocate_boxes(shape, room);
    cw_cloud_order order = {0};
    const bool built = boxes &&
                       cw_cloud_order_make(shape->tree.spheres, (uint32_t)count, shape->lower,
                                           shape->upper, boxes, &order) &&
                       build_in_order(shape, &order, boxes, room);
    free(order.spheres);
    free(order.sizes);
    return built;
}
