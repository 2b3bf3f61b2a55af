#include "shape/cover/voxels.h"

#include "shape/convex.h"
#include "shape/shape.h"

#include <stdlib.h>

enum {
    MOST_CELLS = 50000,
    NEIGHBOURS = 13, /* that come before a cell */
    FACE_STEP = 3,   /* Borgefors's chamfer distance: 3, 4 and 5 for a face, an edge and a corner */
    DEEPEST = 30000
};

/* It has an empty cell all round the shape. */
typedef struct grid {
    vec corner;
    float size, cells_a_unit;
    int sides[3], strides[3], count;
    vec *samples;   /* in each cell of the surface, the point farthest from the shape's centre */
    bool *marked;   /* such a cell */
    uint8_t *seen;  /* how many of the six ways along the axes lead out without meeting one */
    int16_t *depth; /* below the outer surface; negative outside */
} grid;

static inline void mark(grid *g, vec point)
{
    const vec at = vec_scale(vec_sub(point, g->corner), g->cells_a_unit);
    const int cell = (int)at.x + (int)at.y * g->strides[1] + (int)at.z * g->strides[2];
    if (!g->marked[cell] || vec_dot(point, point) > vec_dot(g->samples[cell], g->samples[cell]))
        g->samples[cell] = point;
    g->marked[cell] = true;
}

/* Into how many steps a length must be cut for them to skip few cells. */
static int steps_along(const grid *g, float length)
{
    return 1 + (int)(1.2F * length * g->cells_a_unit);
}

static void mark_segment(grid *g, vec from, vec to)
{
    const vec way = vec_sub(to, from);
    const int steps = steps_along(g, vec_length(way));
    const vec step = vec_scale(way, 1 / (float)steps);
    for (int i = 0; i <= steps; i++)
        mark(g, vec_step(from, (float)i, step));
}

/* The surface that a segment sweeps, from the ends `a` to the ends `b`. */
static void mark_strip(grid *g, vec a0, vec a1, vec b0, vec b1)
{
    const vec way0 = vec_sub(b0, a0), way1 = vec_sub(b1, a1);
    const int steps = steps_along(g, real_sqrt(real_max(vec_dot(way0, way0), vec_dot(way1, way1))));
    for (int i = 0; i <= steps; i++) {
        const float share = (float)i / (float)steps;
        mark_segment(g, vec_step(a0, share, way0), vec_step(a1, share, way1));
    }
}

static void mark_triangle(grid *g, const vec *v)
{
    if (vec_size(vec_sub(v[1], v[0])) + vec_size(vec_sub(v[2], v[0])) < g->size)
        mark(g, v[0]);
    else
        mark_strip(g, v[0], v[0], v[1], v[2]);
}

/* A box or a cylinder, as a prism. */
static void mark_prism(grid *g, const convex *c)
{
    const bool round = c->kind == CW_PIECE_CYLINDER;
    const int sides = round ? 32 : 4;
    const vec bottom = vec_sub(c->v[3], c->v[2]), top = vec_add(c->v[3], c->v[2]);
    vec last = c->v[0];
    for (int i = 0; i <= sides; i++) {
        const float angle = (float)(2 * M_PI) * ((float)i + 0.5F) / (float)sides;
        const vec out = vec_scale(vec_step(vec_scale(c->v[0], cosf(angle)), sinf(angle), c->v[1]),
                                  round ? 1 : (float)M_SQRT2);
        if (i > 0) {
            mark_strip(g, vec_add(bottom, last), vec_add(bottom, out), vec_add(top, last),
                       vec_add(top, out));
            mark_strip(g, bottom, bottom, vec_add(bottom, last), vec_add(bottom, out));
            mark_strip(g, top, top, vec_add(top, last), vec_add(top, out));
        }
        last = out;
    }
}

static void mark_round(grid *g, const convex *c)
{
    const int rings = steps_along(g, (float)M_PI * c->radius);
    for (int i = 0; i <= rings; i++) {
        const float down = (float)M_PI * (float)i / (float)rings;
        const int points = steps_along(g, (float)(2 * M_PI) * c->radius * real_abs(sinf(down)));
        for (int k = 0; k < points; k++) {
            const float round = (float)(2 * M_PI) * (float)k / (float)points;
            const vec way = {sinf(down) * cosf(round), sinf(down) * sinf(round), cosf(down)};
            mark_segment(g, vec_step(c->v[0], c->radius, way), vec_step(c->v[1], c->radius, way));
        }
    }
}

static void mark_pieces(grid *g, const cw_shape *shape)
{
    for (uint32_t i = 0; i < shape->piece_count; i++) {
        const convex piece = convex_load(&shape->tree, i);
        if (piece.kind == CW_PIECE_TRIANGLE)
            mark_triangle(g, piece.v);
        else if (piece.kind == CW_PIECE_ROUND)
            mark_round(g, &piece);
        else
            mark_prism(g, &piece);
    }
}

static void look_along(grid *g, int axis)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3, stride = g->strides[axis];
    for (int line = 0; line < g->sides[u] * g->sides[v]; line++) {
        const int first = line % g->sides[u] * g->strides[u] + line / g->sides[u] * g->strides[v];
        const int last = first + (g->sides[axis] - 1) * stride;
        for (int cell = first; cell <= last && !g->marked[cell]; cell += stride)
            g->seen[cell]++;
        for (int cell = last; cell >= first && !g->marked[cell]; cell -= stride)
            g->seen[cell]++;
    }
}

/* A cell that is seen one way at most is inside, so a hole in a mesh does no harm. */
static bool is_outside(const grid *g, int cell)
{
    return g->seen[cell] > 1;
}

static void find_outer_surface(grid *g)
{
    for (int axis = 0; axis < 3; axis++)
        look_along(g, axis);
    for (int cell = 0; cell < g->count; cell++) {
        bool outer = false;
        for (int axis = 0; axis < 3 && g->marked[cell]; axis++)
            outer |=
                is_outside(g, cell - g->strides[axis]) || is_outside(g, cell + g->strides[axis]);
        g->depth[cell] = (int16_t)(is_outside(g, cell) ? -1 : outer ? 0 : DEEPEST);
    }
}

typedef struct neighbour {
    int offset, step;
} neighbour;

static void list_neighbours(const grid *g, neighbour *neighbours)
{
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        neighbours[i] = (neighbour){x + y * g->strides[1] + z * g->strides[2],
                                    FACE_STEP - 1 + abs(x) + abs(y) + abs(z)};
    }
}

static void sweep_depths(grid *g, const neighbour *neighbours, int way)
{
    for (int i = 0, cell = way > 0 ? 0 : g->count - 1; i < g->count; i++, cell += way) {
        int depth = g->depth[cell];
        for (int k = 0; k < NEIGHBOURS && depth > 0; k++) {
            const int through = g->depth[cell + way * neighbours[k].offset] + neighbours[k].step;
            depth = through < depth ? through : depth;
        }
        g->depth[cell] = (int16_t)depth;
    }
}

static bool is_medial(const grid *g, const neighbour *neighbours, int cell)
{
    for (int k = NEIGHBOURS; k-- > 0;) {
        const int held = g->depth[cell] + neighbours[k].step;
        if (g->depth[cell + neighbours[k].offset] >= held ||
            g->depth[cell - neighbours[k].offset] >= held)
            return false;
    }
    return true;
}

static void list_cells(const grid *g, const neighbour *neighbours, cw_voxels *voxels)
{
    for (int cell = 0; cell < g->count; cell++) {
        if (g->depth[cell] == 0)
            voxels->surface[voxels->surface_count++] = g->samples[cell];
        if (g->depth[cell] < 0 || !is_medial(g, neighbours, cell))
            continue;
        const int x = cell % g->sides[0], y = cell / g->strides[1] % g->sides[1];
        const int z = cell / g->strides[2];
        const vec middle =
            vec_step(g->corner, g->size, vec_of((float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F));
        cw_sphere *sphere = &voxels->medial[voxels->medial_count++];
        *sphere = (cw_sphere){.radius = g->size * (float)g->depth[cell] / FACE_STEP, .size = 1};
        vec_narrow(sphere->centre, g->depth[cell] == 0 ? g->samples[cell] : middle);
    }
}

static void lay_out(grid *g, const cw_shape *shape, float size)
{
    const vec span = vec_between(shape->upper, shape->lower);
    g->size = size;
    while ((span.x / g->size + 4) * (span.y / g->size + 4) * (span.z / g->size + 4) > MOST_CELLS)
        g->size *= 1.1F;
    g->cells_a_unit = 1 / g->size;
    g->corner =
        vec_step(vec_between(shape->lower, shape->tree.centre), -1.5F * g->size, vec_of(1, 1, 1));
    float spans[3];
    vec_narrow(spans, span);
    g->count = 1;
    for (int k = 0; k < 3; k++) {
        g->sides[k] = 4 + (int)(spans[k] / g->size);
        g->strides[k] = g->count;
        g->count *= g->sides[k];
    }
}

bool cw_voxels_make(cw_voxels *voxels, const cw_shape *shape, float size)
{
    grid g;
    lay_out(&g, shape, size);
    const size_t count = (size_t)g.count;
    *voxels = (cw_voxels){.size = g.size,
                          .surface = malloc(count * sizeof(vec)),
                          .medial = malloc(count * sizeof(cw_sphere))};
    g.samples = malloc(count * sizeof *g.samples);
    g.marked = calloc(count, sizeof *g.marked);
    g.seen = calloc(count, sizeof *g.seen);
    g.depth = calloc(count, sizeof *g.depth);
    const bool allocated =
        voxels->surface && voxels->medial && g.samples && g.marked && g.seen && g.depth;
    if (allocated) {
        neighbour neighbours[NEIGHBOURS];
        list_neighbours(&g, neighbours);
        mark_pieces(&g, shape);
        find_outer_surface(&g);
        sweep_depths(&g, neighbours, 1);
        sweep_depths(&g, neighbours, -1);
        list_cells(&g, neighbours, voxels);
    }
    free(g.samples);
    free(g.marked);
    free(g.seen);
    free(g.depth);
    return allocated;
}

void cw_voxels_free(cw_voxels *voxels)
{
    free(voxels->surface);
    free(voxels->medial);
}
