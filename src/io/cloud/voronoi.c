/* Lengths here are in units of the distance to the farthest neighbour. */
#define CW_DOUBLE
#include "io/cloud/voronoi.h"

#include "math/covariance.h"

#define LEAST_WIDTH 0.1 /* the middle variance over the greatest; less makes a line */
#define HULL_SLACK 1e-6 /* keeps the hull of a line from clipping a cell to nothing */

typedef struct polygon {
    double u[CW_CELL_VERTICES], v[CW_CELL_VERTICES];
    uint32_t count;
} polygon;

static double thickness_of(const covariance *m, vec normal, vec u, vec v)
{
    const vec mu = covariance_times(m, u);
    const double uu = vec_dot(u, mu), uv = vec_dot(v, mu), vv = vec_dot(v, covariance_times(m, v));
    const double mean = (uu + vv) / 2, spread = sqrt((uu - mean) * (uu - mean) + uv * uv);
    const double least = vec_dot(normal, covariance_times(m, normal)), middle = mean - spread;
    return middle > LEAST_WIDTH * (mean + spread) ? least / middle : INFINITY;
}

static void append(polygon *shape, double u, double v)
{
    if (shape->count == CW_CELL_VERTICES)
        return;
    shape->u[shape->count] = u;
    shape->v[shape->count++] = v;
}

/* Keeps the part where a u + b v <= c. */
static void clip(polygon *shape, double a, double b, double c)
{
    double beyond[CW_CELL_VERTICES], u[CW_CELL_VERTICES], v[CW_CELL_VERTICES];
    const uint32_t count = shape->count;
    bool cut = false;
    for (uint32_t i = 0; i < count; i++) {
        beyond[i] = a * shape->u[i] + b * shape->v[i] - c;
        cut |= beyond[i] > 0;
    }
    if (!cut)
        return;
    for (uint32_t i = 0; i < count; i++) {
        u[i] = shape->u[i];
        v[i] = shape->v[i];
    }
    shape->count = 0;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        if ((beyond[last] > 0) != (beyond[i] > 0)) {
            const double share = beyond[last] / (beyond[last] - beyond[i]);
            append(shape, u[last] + share * (u[i] - u[last]), v[last] + share * (v[i] - v[last]));
        }
        if (beyond[i] <= 0)
            append(shape, u[i], v[i]);
    }
}

/* Gift wrapping. Each edge's half-plane is widened to hold all the points, whatever the rounding.
 */
static void clip_to_hull(polygon *shape, const polygon *points)
{
    const double *u = points->u, *v = points->v;
    uint32_t first = 0;
    for (uint32_t i = 1; i < points->count; i++)
        first = u[i] * u[i] + v[i] * v[i] > u[first] * u[first] + v[first] * v[first] ? i : first;
    uint32_t from = first, edges = 0;
    do {
        uint32_t to = (from + 1) % points->count;
        for (uint32_t i = 0; i < points->count; i++)
            if ((u[to] - u[from]) * (v[i] - v[from]) < (v[to] - v[from]) * (u[i] - u[from]))
                to = i;
        const double a = v[to] - v[from], b = u[from] - u[to];
        double c = 0;
        for (uint32_t i = 0; i < points->count; i++)
            c = a * u[i] + b * v[i] > c ? a * u[i] + b * v[i] : c;
        clip(shape, a, b, c + HULL_SLACK * (fabs(a) + fabs(b)));
        from = to;
    } while (from != first && ++edges < points->count);
}

static void find_vertices(const vec *offsets, uint32_t count, vec u, vec v, double unit, bool trim,
                          cw_voronoi_cell *cell)
{
    polygon shape, points;
    shape.count = points.count = 0;
    for (int i = 0; i < 4; i++)
        append(&shape, i == 1 || i == 2 ? 1 : -1, i < 2 ? -1 : 1);
    append(&points, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        const double a = vec_dot(offsets[i], u), b = vec_dot(offsets[i], v);
        append(&points, a, b);
        clip(&shape, a, b, vec_dot(offsets[i], offsets[i]) / 2);
    }
    cell->bounded = true;
    for (uint32_t i = 0; i < shape.count; i++)
        cell->bounded &= shape.u[i] * shape.u[i] + shape.v[i] * shape.v[i] < 1;
    if (trim || !cell->bounded)
        clip_to_hull(&shape, &points);
    for (uint32_t i = 0; i < shape.count; i++)
        vec_store(cell->vertices[i],
                  vec_step(vec_scale(u, unit * shape.u[i]), unit * shape.v[i], v));
    cell->vertex_count = shape.count;
}

void cw_voronoi_cell_of(const cw_kd_tree *tree, uint32_t index, const cw_neighbours *near,
                        bool trim, cw_voronoi_cell *cell)
{
    cell->thickness = INFINITY;
    cell->bounded = false;
    cell->vertex_count = 0;
    const double unit = sqrt(near->squared[near->count - 1]);
    if (unit == 0)
        return;
    const vec point = vec_from_doubles(tree->points[index].at);
    vec offsets[CW_NEIGHBOURS];
    for (uint32_t i = 0; i < near->count; i++)
        offsets[i] =
            vec_scale(vec_sub(vec_from_doubles(tree->points[near->index[i]].at), point), 1 / unit);

    const covariance spread = covariance_of(offsets, near->count);
    const vec normal = covariance_normal(&spread);
    const vec across = vec_cross(normal, fabs(normal.x) < 0.5 ? vec_of(1, 0, 0) : vec_of(0, 1, 0));
    const vec u = vec_scale(across, 1 / vec_length(across)), v = vec_cross(normal, u);
    cell->thickness = thickness_of(&spread, normal, u, v);
    find_vertices(offsets, near->count, u, v, unit, trim, cell);
}
