#define CW_DOUBLE
#include "shape/cloud.h"

#include "base/lock.h"
#include "base/sized.h"
#include "math/valid.h"
#include "shape/cloud_tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct cw_cloud_views {
    pthread_mutex_t lock;
    /* Address space, which takes no memory until it is written: asking for contents cannot fail. */
    cw_primitive *primitives;
    size_t bytes;
    bool has_primitives, has_fingerprint;
    uint64_t fingerprint;
};

/* Spheres in the caller's memory. */
typedef struct source {
    const char *centres, *radii;
    size_t centre_stride, radius_stride;
    size_t count;
    bool floats; /* the centres */
} source;

/* Of the spheres whose centres are finite. */
typedef struct survey {
    size_t count;
    double lower[3], upper[3];
    double least_radius, largest_radius;
    bool wide_centres, wide_radii; /* floats cannot hold them */
} survey;

/* Gives the radius. The numbers need not be aligned. */
static inline double read_sphere(const source *from, size_t index, double centre[3])
{
    const char *at = from->centres + index * from->centre_stride;
    for (size_t k = 0; k < 3; k++) {
        float narrow;
        if (from->floats) {
            memcpy(&narrow, at + k * sizeof narrow, sizeof narrow);
            centre[k] = narrow;
        } else {
            memcpy(&centre[k], at + k * sizeof(double), sizeof(double));
        }
    }
    double radius;
    memcpy(&radius, from->radii + index * from->radius_stride, sizeof radius);
    return radius;
}

static inline bool is_in_range(const double centre[3])
{
    return is_coordinate(centre[0]) && is_coordinate(centre[1]) && is_coordinate(centre[2]);
}

static cw_status survey_spheres(const source *from, survey *out, cw_error *error)
{
    survey s = {.lower = {INFINITY, INFINITY, INFINITY},
                .upper = {-INFINITY, -INFINITY, -INFINITY},
                .least_radius = INFINITY};
    for (size_t i = 0; i < from->count; i++) {
        double centre[3];
        const double radius = read_sphere(from, i, centre);
        if (!is_in_range(centre)) {
            if (isfinite(centre[0]) && isfinite(centre[1]) && isfinite(centre[2]))
                return CW_FAIL(error, CW_ERROR_ARGUMENT, "point %zu has a coordinate past %g", i,
                               CW_MAX_COORDINATE);
            continue;
        }
        if (!(radius >= 0 && is_coordinate(radius)))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "point %zu cannot have a radius of %g", i,
                           radius);
        s.count++;
        for (int k = 0; k < 3; k++) {
            s.lower[k] = real_min(s.lower[k], centre[k] - radius);
            s.upper[k] = real_max(s.upper[k], centre[k] + radius);
            s.wide_centres |= (float)centre[k] != centre[k];
        }
        s.least_radius = real_min(s.least_radius, radius);
        s.largest_radius = real_max(s.largest_radius, radius);
        s.wide_radii |= (float)radius != radius;
    }
    *out = s;
    if (s.count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the cloud has no points that are finite");
    if (s.count > CW_MAX_TRIANGLES)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu points are past the limit of %d", s.count,
                       CW_MAX_TRIANGLES);
    return CW_OK;
}

static inline void store_number(void *numbers, uint32_t bytes, size_t index, double value)
{
    if (bytes == sizeof(float))
        ((float *)numbers)[index] = (float)value;
    else if (bytes == sizeof(double))
        ((double *)numbers)[index] = value;
}

static cw_spheres *pack(const source *from, const survey *s)
{
    cw_spheres head = {.largest_radius = s->largest_radius,
                       .centre_bytes = s->wide_centres ? sizeof(double) : sizeof(float)};
    if (s->least_radius < s->largest_radius)
        head.radius_bytes = s->wide_radii ? sizeof(double) : sizeof(float);
    head.radii = sizeof head + (3 * s->count + 1) / 2 * 2 * head.centre_bytes;
    head.bytes = head.radii + s->count * head.radius_bytes;
    cw_spheres *spheres = malloc(head.bytes);
    if (!spheres)
        return NULL;
    *spheres = head;
    for (size_t i = 0, kept = 0; i < from->count; i++) {
        double centre[3];
        const double radius = read_sphere(from, i, centre);
        if (!is_in_range(centre))
            continue;
        for (size_t k = 0; k < 3; k++)
            store_number(spheres + 1, head.centre_bytes, 3 * kept + k, centre[k]);
        store_number((char *)spheres + head.radii, head.radius_bytes, kept++, radius);
    }
    return spheres;
}

static cw_cloud_views *make_views(size_t count)
{
    cw_cloud_views *views = malloc(sizeof *views);
    if (!views)
        return NULL;
    *views =
        (cw_cloud_views){.lock = PTHREAD_MUTEX_INITIALIZER, .bytes = count * sizeof(cw_primitive)};
    views->primitives =
        mmap(NULL, views->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (views->primitives != MAP_FAILED)
        return views;
    free(views);
    return NULL;
}

void cw_cloud_views_destroy(cw_cloud_views *views)
{
    if (!views)
        return;
    (void)munmap(views->primitives, views->bytes);
    pthread_mutex_destroy(&views->lock);
    free(views);
}

/* False if memory runs out. */
static bool fill(cw_shape *shape, const source *from, const survey *s)
{
    shape->piece_count = shape->contents.count = s->count;
    shape->contents.kind = CW_SHAPE_PRIMITIVES;
    for (int k = 0; k < 3; k++) {
        shape->lower[k] = s->lower[k];
        shape->upper[k] = s->upper[k];
        shape->tree.centre[k] = (s->lower[k] + s->upper[k]) / 2;
    }
    shape->tree.uncertainty = CW_PRIMITIVE_ROUNDING * s->largest_radius;
    shape->tree.spheres = pack(from, s);
    shape->views = make_views(s->count);
    return shape->tree.spheres && shape->views && cw_cloud_tree_build(shape);
}

static cw_status create(const source *from, cw_shape **out, cw_error *error)
{
    survey s;
    CW_TRY(survey_spheres(from, &s, error));
    cw_shape *shape;
    CW_TRY(cw_shape_begin(0, &shape, error));
    const bool built = fill(shape, from, &s);
    return cw_shape_end(shape, built ? CW_OK : CW_OUT_OF_MEMORY(error, "making a cloud"), out);
}

static bool is_zero(double value)
{
    return value == 0 && !signbit(value);
}

bool cw_are_plain_spheres(const cw_primitive *primitives, size_t count)
{
    for (const cw_primitive *p = primitives; p < primitives + count; p++)
        if (p->kind != CW_PRIMITIVE_SPHERE || signbit(p->size[0]) || !is_coordinate(p->size[0]) ||
            !is_zero(p->size[1]) || !is_zero(p->size[2]) || !is_in_range(p->pose) ||
            !is_zero(p->pose[3]) || !is_zero(p->pose[4]) || !is_zero(p->pose[5]) || p->pose[6] != 1)
            return false;
    return true;
}

cw_status cw_cloud_of_primitives(const cw_primitive *spheres, size_t count, cw_shape **out,
                                 cw_error *error)
{
    const source from = {(const char *)spheres->pose,
                         (const char *)spheres->size,
                         sizeof *spheres,
                         sizeof *spheres,
                         count,
                         false};
    return create(&from, out, error);
}

static cw_status read_points(const cw_points_def *def, source *from, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_points_def, def, error);
    if (!def->floats == !def->doubles)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "give the points either as floats or as doubles");
    const size_t packed = 3 * (def->floats ? sizeof(float) : sizeof(double));
    if (def->stride > 0 && def->stride < packed)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the stride is in bytes, and %zu is less than a point's %zu", def->stride,
                       packed);
    if (def->radii ? def->radius != 0 : !(def->radius > 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "give the points either one radius above 0, or radii");
    *from = (source){def->floats ? (const char *)def->floats : (const char *)def->doubles,
                     (const char *)(def->radii ? def->radii : &def->radius),
                     def->stride > 0 ? def->stride : packed,
                     def->radii ? sizeof *def->radii : 0,
                     def->count,
                     def->floats != NULL};
    return CW_OK;
}

cw_status cw_points_copy(const cw_points_def *def, double **centres, cw_error *error)
{
    source from;
    CW_TRY(read_points(def, &from, error));
    *centres = calloc(from.count ? from.count : 1, 3 * sizeof **centres);
    if (!*centres)
        return CW_OUT_OF_MEMORY(error, "making a cloud");
    for (size_t i = 0; i < from.count; i++)
        (void)read_sphere(&from, i, *centres + 3 * i);
    return CW_OK;
}

cw_status cw_shape_create_points(const cw_points_def *def, cw_shape **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    source from;
    CW_TRY(read_points(def, &from, error));
    CW_TRY(create(&from, out, error));
    (*out)->point_radius = (*out)->tree.spheres->largest_radius;
    (*out)->contents.cloud = true;
    (*out)->contents.radius_guessed = def->radius_guessed;
    return CW_OK;
}

static cw_primitive primitive_at(const cw_shape *shape, size_t index)
{
    cw_primitive sphere = {
        CW_PRIMITIVE_SPHERE, {spheres_radius(shape->tree.spheres, index), 0, 0}, CW_POSE_IDENTITY};
    spheres_centre(shape->tree.spheres, index, sphere.pose);
    return sphere;
}

const cw_primitive *cw_cloud_primitives(const cw_shape *shape)
{
    cw_cloud_views *views = shape->views;
    cw_lock(&views->lock);
    for (size_t i = 0; !views->has_primitives && i < shape->piece_count; i++)
        views->primitives[i] = primitive_at(shape, i);
    views->has_primitives = true;
    cw_unlock(&views->lock);
    return views->primitives;
}

uint64_t cw_cloud_fingerprint(const cw_shape *shape)
{
    cw_cloud_views *views = shape->views;
    cw_lock(&views->lock);
    for (size_t i = 0; !views->has_fingerprint && i < shape->piece_count; i++) {
        const cw_primitive sphere = primitive_at(shape, i);
        views->fingerprint = cw_fingerprint_primitive(views->fingerprint, &sphere);
    }
    views->has_fingerprint = true;
    cw_unlock(&views->lock);
    return views->fingerprint;
}

size_t cw_cloud_views_bytes(cw_cloud_views *views)
{
    cw_lock(&views->lock);
    const size_t bytes = sizeof *views + (views->has_primitives ? views->bytes : 0);
    cw_unlock(&views->lock);
    return bytes;
}
