/* A region while it is grown or held against an object: in doubles, about its own origin. */
#ifndef CW_COLLIDE_REGIONS_POLYTOPE_H
#define CW_COLLIDE_REGIONS_POLYTOPE_H

#include "collide/query.h"
#include "collide/regions/job.h"
#include "shape/gjk.h"

/* A gap between a face and a piece is off by the placing of the object (CW_SEGMENT_ROUNDOFFS), and
 * by two rotations, a sum over the faces and a few dot products, which are fewer than as many. */
#define POLYTOPE_ROUNDOFFS 512

typedef struct polytope {
    vec normal[CW_CERTIFICATE_FACES]; /* of unit length */
    double offset[CW_CERTIFICATE_FACES];
    uint32_t count;
    vec scene_origin;
    double required; /* how far behind a face an obstacle must be, rounding included */
    double noise;    /* the rounding's part of that */
} polytope;

/* Readies a polytope, whose points are within `bound` of `origin`, for the query's world. */
static inline void polytope_enter(polytope *p, const cw_query *query, const double origin[3],
                                  double bound)
{
    const cw_layout *scene = &query->scene;
    const double clear =
        query->margin + query->most_lift + query->robot.tree.uncertainty + scene->uncertainty;
    p->scene_origin = vec_between(scene->origin, origin);
    p->noise = POLYTOPE_ROUNDOFFS * CW_ROUNDOFF *
               (vec_length(p->scene_origin) + scene->radius + scene->magnitude + bound + clear);
    p->required = clear + p->noise + CW_TINY;
}

/* Places an object's tree, or the scene's own if it is NULL. */
static inline transform polytope_place(const polytope *p, const cw_object *object)
{
    if (!object)
        return transform_of(quat_of(vec_of(0, 0, 0), 1), p->scene_origin);
    return transform_of(quat_from_doubles(object->pose.turn),
                        vec_add(vec_from_doubles(object->pose.position), p->scene_origin));
}

/* Whether all that a box holds is far enough behind one face. */
static inline bool polytope_drops_box(const polytope *p, const cw_box *box, const transform *at)
{
    const vec centre = place_point(at, vec_from_floats(box->centre));
    vec arm[3];
    for (int k = 0; k < 3; k++)
        arm[k] =
            vec_scale(place_direction(at, vec_from_floats(box->side[k].axis)), box->side[k].half);
    for (uint32_t f = p->count; f-- > 0;) {
        const vec n = p->normal[f];
        const double width =
            fabs(vec_dot(n, arm[0])) + fabs(vec_dot(n, arm[1])) + fabs(vec_dot(n, arm[2]));
        if (vec_dot(n, centre) - width - p->required >= p->offset[f])
            return true;
    }
    return false;
}

/* The largest offset at which a face with this unit normal has the piece far enough behind it. */
static inline double polytope_offset_for(const polytope *p, const convex *piece, vec normal)
{
    return -convex_extent(piece, vec_scale(normal, -1)) - p->required;
}

static inline convex convex_of_points(vec a, vec b, vec c)
{
    return (convex){.v = {a, b, c}};
}

/* The point of a piece that is nearest to `point`, as `on_second`. */
static inline separation polytope_project(const polytope *p, const convex *piece, vec point)
{
    const convex dot = convex_of_points(point, point, point);
    return find_separation(&dot, piece, 0, p->noise, 0);
}

static inline vec region_normal(const cw_region *region, uint32_t face)
{
    return vec_of(region->face[0][face], region->face[1][face], region->face[2][face]);
}

/* A float that is no more than `value`, even after one rounding of a double. */
static inline float float_below(double value)
{
    return nextafterf((float)value, -INFINITY);
}

#endif
