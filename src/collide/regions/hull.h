/* All that growing and retiring know of a robot. Doubles only. */
#ifndef CW_COLLIDE_REGIONS_HULL_H
#define CW_COLLIDE_REGIONS_HULL_H

#include "collide/regions/job.h"
#include "model/robot/parts.h"
#include "motion/state.h"

/* The corners of the robot's outermost box. */
static inline cw_hull hull_of(const cw_body *robot)
{
    cw_hull hull = {.reach = nextafterf((float)robot->frames.reach, INFINITY),
                    .motion = robot->frames.kind};
    const cw_box *box = robot->tree.boxes;
    double span = hull.reach;
    for (int v = 0; v < CW_HULL_CORNERS; v++) {
        vec p = vec_add(vec_from_doubles(robot->frames.offset), vec_from_floats(box->centre));
        for (int k = 0; k < 3; k++)
            p = vec_step(p, (v >> k & 1 ? 1.0 : -1.0) * box->side[k].half,
                         vec_from_floats(box->side[k].axis));
        hull.corner[0][v] = (float)p.x;
        hull.corner[1][v] = (float)p.y;
        hull.corner[2][v] = (float)p.z;
        /* With fmax here, GCC 12.2's vectoriser fails for aarch64. */
        const double sum = fabs(p.x) + fabs(p.y) + fabs(p.z);
        span = sum > span ? sum : span;
    }
    hull.span = (float)(span * (1 + 4 * CW_FLOAT_ROUNDOFF));
    return hull;
}

static inline vec hull_corner(const cw_hull *hull, int v)
{
    return vec_of(hull->corner[0][v], hull->corner[1][v], hull->corner[2][v]);
}

/* Writes the world's point at the middle of the hull at a state, and the corners from there. */
static inline void hull_place(const cw_hull *hull, const double *state, double middle[3],
                              vec corners[CW_HULL_CORNERS])
{
    transform at = transform_of(state_attitude(hull->motion, state), vec_of(0, 0, 0));
    const vec position = state_position(hull->motion, state);
    const vec diagonal = vec_add(hull_corner(hull, 0), hull_corner(hull, CW_HULL_CORNERS - 1));
    vec_store(middle, vec_step(position, 0.5, place_direction(&at, diagonal)));
    at.origin = vec_sub(position, vec_from_doubles(middle));
    for (int v = 0; v < CW_HULL_CORNERS; v++)
        corners[v] = place_point(&at, hull_corner(hull, v));
}

/* How far the robot reaches from its origin along a unit `direction` in any attitude that it can
 * take, to within a float's rounding of the span. */
static inline double hull_extent_any_turn(const cw_hull *hull, vec direction)
{
    if (!turns_about_z_only(hull->motion))
        return hull->reach;
    const double level = sqrt(direction.x * direction.x + direction.y * direction.y);
    double extent = -INFINITY;
    for (int v = 0; v < CW_HULL_CORNERS; v++) {
        const vec p = hull_corner(hull, v);
        extent = fmax(extent, level * sqrt(p.x * p.x + p.y * p.y) + direction.z * p.z);
    }
    return fmin(extent, hull->reach);
}

#endif
