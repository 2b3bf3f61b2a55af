/* A radius for each point, from the holes round it.
 *
 * Where a point's neighbours surround it on a plane, its sphere reaches the vertices of its Voronoi
 * cell. But the neighbours of a point on a lidar's ring are all on that ring, and those of a point
 * in stacked scans are its own noisy copies. So the cloud is downsampled, level by level, until
 * such points too are surrounded. A wide patch of surrounded points is settled: coarser levels
 * leave it alone, which keeps the openings in a well sampled surface open. */
#define CW_DOUBLE
#include "base/parallel.h"
#include "io/cloud/cloud.h"
#include "io/cloud/downsample.h"
#include "io/cloud/voronoi.h"
#include "math/vector.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRAIN = 2048,
    MAX_LEVELS = 40,
    LEAST_POINTS = 4,   /* unsettled, for another level */
    ALIKE_ON_PLANE = 3, /* surrounded neighbours with holes of like size, to confirm a hole */
    ALIKE_ON_SURFACE = 10,
    RAIL_STEPS = 3, /* the nearest neighbours, along which a rail may run */
    QUANTILE_SAMPLES = 1001
};

#define OVERLAP 1.06        /* of a radius over its hole's; on a square grid, 0.75 of the spacing */
#define MOST_GROWTH 2.0     /* of a hole at an edge or a stray point, over those of the surface */
#define CONFIRMED_REACH 5.0 /* in its radii: past the second point along a line */
#define LEAST_BALANCE 0.25  /* of a cell's reach to one side, over that to the other */
#define WIRE_COSINE 0.9     /* a wire turns by less than this angle at a point */
#define WIRE_RATIO 1.5      /* and its two gaps there differ by less than this factor */
#define GOLDEN_SHARE 0.6180339887498949 /* its multiples fall in step with no regular pattern */

/* Of the angle, and the ratio of lengths, between two steps along a rail. */
#define SOLID_COSINE 0.985
#define SOLID_RATIO 3.0
#define DOTTED_COSINE 0.995
#define DOTTED_RATIO 1.15
#define RAIL_SPARE 1.1   /* a coarse level measures a gap at only a few places */
#define LONGEST_RUNG 6.0 /* in steps along a rail */
#define RAIL_REACH 2.5   /* in its radii: a gap counts this far, so for the ends of a rail too */

/* Of a cw_voronoi_cell. A right-angled edge has a quarter, and points scattered through a volume
 * over a half on average. */
#define SURFACE_THICKNESS 0.25
#define PLANE_THICKNESS 0.05

/* What a level shows of where a point lies. The stronger prevails: a noisy line looks like a
 * surface from close by, and a band of rings like a line from afar. */
typedef enum evidence {
    NO_EVIDENCE,
    IN_PATCH,
    ON_LINE,
    AMONG_LINES
} evidence;

typedef struct sample {
    uint32_t neighbours[CW_NEIGHBOURS];
    double nearest;   /* the distance to the first */
    double hole;      /* the radius of the largest hole beside it */
    double confirmed; /* the hole that its neighbours agree on, or 0 */
    double gap;       /* the radius that reaches halfway to a parallel line, or 0 */
    double radius;
    evidence place;
    uint8_t neighbour_count; /* 0 if it was settled at a finer level */
    bool bounded;            /* it has neighbours on every side */
    bool surrounded;         /* and they lie near a plane */
    bool planar;
    bool in_line;         /* it is midway between its two nearest neighbours */
    uint8_t line_ends[2]; /* which those are */
    bool settles;         /* itself and its neighbours, since all are surrounded */
    bool settled;
} sample;

/* From a point to its neighbours. */
typedef struct offsets {
    vec to[CW_NEIGHBOURS];
    double squared[CW_NEIGHBOURS];
    uint32_t count;
} offsets;

typedef struct level {
    cw_kd_tree tree;
    sample *samples;         /* for each point of the tree */
    const cw_kd_tree *cloud; /* the first level's */
    double side;             /* of the voxels that made it */
    double usual_spacing;    /* at the first level; 0 at the others */
    int depth;
} level;

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double hole_of(const sample *point)
{
    return point->hole;
}

static double nearest_of(const sample *point)
{
    return point->nearest;
}

/* Over evenly chosen points among the `count` unsettled ones. */
static double quantile(const level *at, uint32_t count, double (*value_of)(const sample *),
                       double share)
{
    double values[QUANTILE_SAMPLES];
    size_t taken = 0;
    const uint32_t stride = 1 + count / QUANTILE_SAMPLES;
    for (uint32_t i = 0, seen = 0; i < at->tree.count; i++)
        if (!at->samples[i].settled && seen++ % stride == 0)
            values[taken++] = value_of(&at->samples[i]);
    qsort(values, taken, sizeof *values, by_value);
    return taken ? values[(size_t)(share * (double)taken)] : 0;
}

static vec offset_to(const level *at, uint32_t from, uint32_t to)
{
    return vec_sub(vec_from_doubles(at->tree.points[to].at),
                   vec_from_doubles(at->tree.points[from].at));
}

/* From the place at `offset` from a point; or `least`, if that is more. */
static double distance_to_cloud(const level *at, uint32_t index, vec offset, double least)
{
    double place[3];
    vec_store(place, vec_add(vec_from_doubles(at->tree.points[index].at), offset));
    return cw_kd_tree_distance(at->cloud, place, least);
}

/* The radius of the hole at `offset` from a point, or `least` if that is more. Downsampling makes
 * holes of its own, so each is measured against the whole cloud. */
static double hole_at(const level *at, uint32_t index, vec offset, double least)
{
    const double length = vec_length(offset);
    if (length <= least || at->depth == 0)
        return length <= least ? least : length;
    return distance_to_cloud(at, index, offset, least);
}

/* Finds the nearest two neighbours, and whether the point is midway between them. A voxel's wall
 * may cut one cluster in two, so points within half a voxel of each other count as one. */
static bool is_in_line(const level *at, uint32_t index, const cw_neighbours *near, uint8_t ends[2])
{
    uint8_t first = 0;
    while (first < near->count && near->squared[first] < at->side * at->side / 4)
        first++;
    uint8_t second = first + 1;
    while (second < near->count &&
           vec_length(offset_to(at, near->index[first], near->index[second])) < at->side / 2)
        second++;
    if (second >= near->count ||
        near->squared[second] > WIRE_RATIO * WIRE_RATIO * near->squared[first])
        return false;
    ends[0] = first;
    ends[1] = second;
    return vec_dot(offset_to(at, index, near->index[first]),
                   offset_to(at, index, near->index[second])) <
           -WIRE_COSINE * sqrt(near->squared[first] * near->squared[second]);
}

/* Whether the cell reaches out to both sides, as a ring's does, and not one at an opening's rim. */
static bool is_centred(const cw_voronoi_cell *cell)
{
    vec farthest = {0};
    for (uint32_t i = 0; i < cell->vertex_count; i++) {
        const vec vertex = vec_from_doubles(cell->vertices[i]);
        farthest = vec_dot(vertex, vertex) > vec_dot(farthest, farthest) ? vertex : farthest;
    }
    for (uint32_t i = 0; i < cell->vertex_count; i++)
        if (vec_dot(vec_from_doubles(cell->vertices[i]), farthest) <
            -LEAST_BALANCE * vec_dot(farthest, farthest))
            return true;
    return false;
}

static void measure(const level *at, uint32_t index, const cw_neighbours *near)
{
    if (near->count == 0)
        return;
    cw_voronoi_cell cell;
    cw_voronoi_cell_of(&at->tree, index, near, at->depth > 0, &cell);
    sample *point = &at->samples[index];
    point->neighbour_count = (uint8_t)near->count;
    memcpy(point->neighbours, near->index, sizeof near->index);
    point->nearest = sqrt(near->squared[0]);
    point->bounded = cell.bounded && (at->depth == 0 || is_centred(&cell));
    point->surrounded = point->bounded && cell.thickness < SURFACE_THICKNESS;
    point->planar = cell.thickness < PLANE_THICKNESS;
    point->in_line = is_in_line(at, index, near, point->line_ends);
    for (uint32_t i = 0; i < cell.vertex_count; i++)
        point->hole = hole_at(at, index, vec_from_doubles(cell.vertices[i]), point->hole);
}

static void measure_range(void *context, size_t begin, size_t end)
{
    const level *at = context;
    cw_neighbours near = {0};
    for (uint32_t i = (uint32_t)begin; i < end; i++)
        if (!at->samples[i].settled) {
            cw_kd_tree_neighbours(&at->tree, i, &near);
            measure(at, i, &near);
        }
}

static const sample *neighbour(const level *at, const sample *point, uint32_t which)
{
    return &at->samples[point->neighbours[which]];
}

static void list_offsets(const level *at, uint32_t index, offsets *out)
{
    const sample *point = &at->samples[index];
    out->count = point->neighbour_count;
    for (uint32_t i = 0; i < out->count; i++) {
        out->to[i] = offset_to(at, index, point->neighbours[i]);
        out->squared[i] = vec_dot(out->to[i], out->to[i]);
    }
}

/* Whether a point has a neighbour `step` away on either side. A `solid` line is cut unevenly into
 * voxels, but the points of a dotted one must be evenly spaced, or they may be there by chance. */
static bool is_on_rail(const offsets *near, vec step, bool solid)
{
    const double squared = vec_dot(step, step), cosine = solid ? SOLID_COSINE : DOTTED_COSINE;
    const double most = solid ? SOLID_RATIO * SOLID_RATIO : DOTTED_RATIO * DOTTED_RATIO;
    unsigned sides = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        const double along = vec_dot(near->to[i], step), own = near->squared[i];
        const unsigned in_step = (unsigned)(own < most * squared) &
                                 (unsigned)(squared < most * own) &
                                 (unsigned)(along * along > cosine * cosine * own * squared);
        sides |= in_step << (along > 0);
    }
    return sides == 3;
}

/* Whether the cloud has points all along a step to either side. */
static bool is_solid(const level *at, uint32_t index, vec step)
{
    const double near = vec_length(step) / 4;
    bool solid = true;
    for (int k = -2; k <= 2 && solid; k++)
        solid = distance_to_cloud(at, index, vec_scale(step, k / 3.0), 0.9 * near) < near;
    return solid;
}

/* The radius that closes the gap to the neighbours that lie beside a rail, on one like it. */
static double gap_beside_rail(const level *at, uint32_t index, const offsets *near, vec step)
{
    const bool solid = is_solid(at, index, step);
    if (!solid && !is_on_rail(near, step, false))
        return 0;
    const double length = vec_length(step);
    double radius = 0;
    for (uint32_t k = 0; k < near->count; k++) {
        const double along = vec_dot(near->to[k], step) / length;
        const double across = vec_length(vec_sub(near->to[k], vec_scale(step, along / length)));
        if (fabs(along) >= length || across <= length / 2 || across >= LONGEST_RUNG * length)
            continue;
        offsets beyond;
        list_offsets(at, at->samples[index].neighbours[k], &beyond);
        if (!is_on_rail(&beyond, step, solid))
            continue;
        const vec middle = vec_scale(near->to[k], 0.5);
        const double hole = distance_to_cloud(at, index, middle, across / 3);
        if (hole > across / 3)
            radius = distance_to_cloud(at, index, vec_add(middle, vec_scale(step, 0.5)),
                                       fmax(radius, hole));
    }
    return radius;
}

/* Two parallel lines with nothing between them may be rings on a narrow surface, where no point is
 * surrounded. Gives the radius that closes the widest such gap beside a point, or 0. */
static double gap_between_rails(const level *at, uint32_t index)
{
    offsets near;
    list_offsets(at, index, &near);
    double radius = 0;
    for (uint32_t i = 0; i < near.count && i < RAIL_STEPS; i++)
        if (is_on_rail(&near, near.to[i], true))
            radius = fmax(radius, gap_beside_rail(at, index, &near, near.to[i]));
    return at->depth > 0 ? RAIL_SPARE * radius : radius;
}

/* Scattered points may lie on a plane or a line by chance, as may scraps of a finer surface, so it
 * takes several that agree. */
static void confirm(const level *at, uint32_t index)
{
    sample *point = &at->samples[index];
    const uint8_t *ends = point->line_ends;
    uint32_t surrounded = 0, alike = 0, finer = 0;
    for (uint32_t i = 0; point->surrounded && i < point->neighbour_count; i++) {
        const sample *other = neighbour(at, point, i);
        surrounded += other->surrounded;
        finer += other->neighbour_count == 0;
        alike += other->surrounded && MOST_GROWTH * other->hole >= point->hole;
    }
    if (alike >= (point->planar ? ALIKE_ON_PLANE : ALIKE_ON_SURFACE) && 2 * alike > finer)
        point->confirmed = point->hole;
    else if (point->in_line && neighbour(at, point, ends[0])->in_line &&
             neighbour(at, point, ends[1])->in_line)
        point->confirmed =
            hole_at(at, index, vec_scale(offset_to(at, index, point->neighbours[ends[1]]), 0.5), 0);
    point->settles = surrounded == CW_NEIGHBOURS;
    if (!point->settles)
        point->gap = gap_between_rails(at, index);
}

static void confirm_range(void *context, size_t begin, size_t end)
{
    const level *at = context;
    for (size_t i = begin; i < end; i++)
        if (at->samples[i].neighbour_count > 0)
            confirm(at, (uint32_t)i);
}

/* Returns how many are left unsettled. */
static uint32_t settle(const level *at)
{
    sample *const end = at->samples + at->tree.count;
    for (sample *point = at->samples; point < end; point++) {
        point->settled |= point->settles;
        for (uint32_t i = 0; point->settles && i < CW_NEIGHBOURS; i++)
            at->samples[point->neighbours[i]].settled = true;
    }
    uint32_t unsettled = 0;
    for (const sample *point = at->samples; point < end; point++)
        unsettled += !point->settled;
    return unsettled;
}

/* Whether the cloud runs on for a few voxels in two opposite directions from a point. */
static bool runs_through(const level *at, uint32_t index)
{
    const sample *point = &at->samples[index];
    vec directions[CW_NEIGHBOURS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < point->neighbour_count; i++) {
        const vec offset = offset_to(at, index, point->neighbours[i]);
        const double length = vec_length(offset);
        if (length <= at->side || length > 3 * at->side)
            continue;
        directions[count] = vec_scale(offset, 1 / length);
        for (uint32_t j = 0; j < count; j++)
            if (vec_dot(directions[j], directions[count]) < -WIRE_COSINE)
                return true;
        count++;
    }
    return false;
}

static evidence place_of(const level *at, uint32_t index)
{
    const sample *point = &at->samples[index];
    bool in_patch = point->bounded, among_lines = false;
    for (uint32_t i = 0; i < point->neighbour_count; i++) {
        const sample *other = neighbour(at, point, i);
        in_patch |= other->bounded;
        among_lines |= other->surrounded && other->planar && 2 * other->confirmed > at->side;
    }
    if (at->depth > 0 && among_lines)
        return AMONG_LINES;
    if (at->depth > 0 && !point->bounded && point->hole > at->side && runs_through(at, index))
        return ON_LINE;
    return in_patch ? IN_PATCH : NO_EVIDENCE;
}

/* A point may be at an edge, or astray, so the confirmed holes near it limit its radius. Beside a
 * finer part, whose spheres do not reach out, it must span the rest of its hole. */
static void set_radius(const level *at, uint32_t index)
{
    sample *point = &at->samples[index];
    double limit = point->confirmed, wanted = point->hole, gap = point->gap;
    for (uint32_t i = 0; i < point->neighbour_count; i++) {
        const sample *other = neighbour(at, point, i);
        if (other->gap > gap &&
            vec_length(offset_to(at, index, point->neighbours[i])) <= RAIL_REACH * other->gap)
            gap = other->gap;
        if (other->neighbour_count > 0 && other->confirmed <= limit)
            continue;
        const double distance = vec_length(offset_to(at, index, point->neighbours[i]));
        if (distance <= CONFIRMED_REACH * other->confirmed)
            limit = other->confirmed;
        if (other->neighbour_count == 0 && distance <= 2 * point->hole)
            wanted = fmax(wanted, 2 * point->hole - other->radius);
    }
    point->place = place_of(at, index);
    point->radius = OVERLAP * fmax(gap, fmin(wanted, fmax(MOST_GROWTH * limit, at->usual_spacing)));
}

static void set_radius_range(void *context, size_t begin, size_t end)
{
    const level *at = context;
    for (size_t i = begin; i < end; i++)
        if (at->samples[i].neighbour_count > 0)
            set_radius(at, (uint32_t)i);
}

static bool size_level(level *at);

/* Raises the radii by what the next level finds. */
static bool size_coarser(const level *at, uint32_t unsettled)
{
    level next = {.cloud = at->cloud, .depth = at->depth + 1};
    next.side = 2 * fmax(at->side, quantile(at, unsettled, nearest_of, 0.25));
    const uint32_t count = at->tree.count;
    uint32_t *into = malloc(count * sizeof *into);
    bool done = into && cw_downsample(at->tree.points, count, next.side,
                                      fmod(next.depth * GOLDEN_SHARE, 1), &next.tree, into);
    next.samples = done ? calloc(next.tree.count, sizeof *next.samples) : NULL;
    for (uint32_t i = 0; next.samples && i < count; i++) {
        sample *merged = &next.samples[into[i]];
        merged->settled |= at->samples[i].settled;
        if (at->samples[i].settled && at->samples[i].radius > merged->radius)
            merged->radius = at->samples[i].radius;
    }
    done = next.samples && size_level(&next);
    for (uint32_t i = 0; done && i < count; i++) {
        const sample *merged = &next.samples[into[i]];
        if (merged->neighbour_count > 0)
            at->samples[i].radius = fmax(at->samples[i].radius, merged->radius);
        if (merged->place > at->samples[i].place)
            at->samples[i].place = merged->place;
    }
    free(into);
    free(next.samples);
    cw_kd_tree_free(&next.tree);
    return done;
}

/* False if memory runs out. */
static bool size_level(level *at)
{
    const uint32_t count = at->tree.count;
    cw_parallel_for(count, GRAIN, 0, measure_range, at);
    at->usual_spacing = at->depth == 0 ? M_SQRT2 * quantile(at, count, hole_of, 0.5) : 0;
    cw_parallel_for(count, GRAIN, 0, confirm_range, at);
    cw_parallel_for(count, GRAIN, 0, set_radius_range, at);
    const uint32_t unsettled = settle(at);
    return unsettled < LEAST_POINTS || at->depth == MAX_LEVELS || size_coarser(at, unsettled);
}

static cw_status require_surface(const level *first, cw_error *error)
{
    const uint32_t count = first->tree.count;
    uint32_t on_surface = 0;
    double widest = 0, least_radius = INFINITY;
    for (const sample *point = first->samples; point < first->samples + count; point++) {
        on_surface += point->place == IN_PATCH || point->place == AMONG_LINES;
        least_radius = fmin(least_radius, point->radius);
        widest = fmax(widest, point->nearest);
    }
    if (2 * on_surface >= count && least_radius > 0)
        return CW_OK;
    if (widest == 0)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the points are all at one place, so they have no spacing: give a point "
                       "radius (--point-radius), such as 0.01 for 1 cm in metres");
    const double spacing = quantile(first, count, nearest_of, 0.9);
    return CW_FAIL(error, CW_ERROR_FORMAT,
                   "%u of the %u distinct points lie in lines or alone, so the gaps in their "
                   "surface are unknown: give a point radius (--point-radius); %.3g joins points "
                   "along a line, and 0.75 of the distance between two lines joins those",
                   count - on_surface, count, 0.75 * spacing);
}

/* The first level is the cloud without its repeats. */
static bool make_first_level(const double *points, uint32_t count, level *first, uint32_t *into)
{
    cw_kd_point *copies = calloc(count, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        memcpy(copies[i].at, points + 3 * i, sizeof copies[i].at);
    const bool merged = copies && cw_downsample(copies, count, 0, 0, &first->tree, into);
    free(copies);
    first->cloud = &first->tree;
    first->samples = merged ? calloc(first->tree.count, sizeof *first->samples) : NULL;
    return first->samples;
}

cw_status cw_cloud_radii(const double *points, size_t count, double *radii, cw_error *error)
{
    level first = {0};
    uint32_t *into = malloc(count * sizeof *into);
    const bool sized =
        into && make_first_level(points, (uint32_t)count, &first, into) && size_level(&first);
    for (size_t i = 0; sized && i < count; i++)
        radii[i] = fmin(first.samples[into[i]].radius, CW_MAX_COORDINATE);
    const cw_status status =
        sized ? require_surface(&first, error) : CW_OUT_OF_MEMORY(error, "sizing a cloud's points");
    free(into);
    free(first.samples);
    cw_kd_tree_free(&first.tree);
    return status;
}
