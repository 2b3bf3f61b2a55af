/* Whether a rigid motion stays inside one or two convex regions. Floats only; u is their roundoff.
 *
 * The motion is cut into intervals, and each interval must be inside every face of one region. A
 * face is passed in either of two ways:
 * - The origin moves in a straight line, so if both its ends are below CW_ROW_ANY_TURN, the robot
 *   is inside however it turns. That needs no attitude, and decides most motions whole.
 * - check_cert2 proves the hull's corners inside on the rational sweep between the interval's end
 * poses, with the face moved inward by as far as the true motion strays from that sweep. */
#ifndef CW_COLLIDE_REGIONS_INSIDE_H
#define CW_COLLIDE_REGIONS_INSIDE_H

#include "collide/regions/job.h"
#include "motion/rigid_path.h"
#include "sweep/cubic_roots.h"
#include "sweep/cubic_screen.h"

/* A bit for each face, from `first` on, that a point is below the given row of. */
CW_INLINE uint32_t region_faces_holding(const cw_region *region, uint32_t first, int row, vec point)
{
    const lane_plane plane = {{lanes_load(region->face[0] + first),
                               lanes_load(region->face[1] + first),
                               lanes_load(region->face[2] + first)},
                              -lanes_load(region->face[row] + first)};
    return lanes_less(cert_coefficient(&plane, lane_vec_of(point)), lanes_of(0)) << first;
}

/* A bit for each face of a live region that the origin's line is not proved to clear. */
CW_INLINE uint32_t region_near_faces(const cw_region *region, vec start, vec finish)
{
    uint32_t cleared = 0;
    for (uint32_t f = 0; f < region->count; f += CW_LANES)
        cleared |= region_faces_holding(region, f, CW_ROW_ANY_TURN, start) &
                   region_faces_holding(region, f, CW_ROW_ANY_TURN, finish);
    return ~cleared & UINT32_MAX >> (CW_CERTIFICATE_FACES - region->count);
}

CW_INLINE bool is_any_lane(uint32_t faces, uint32_t first)
{
    return (faces >> first & ((1U << CW_LANES) - 1)) != 0;
}

/* Whether the hull seems to be outside a face at a knot. It only spares tests that would fail. */
CW_INLINE bool hull_sticks_out(const cw_hull *hull, const rigid_path *p, const cw_region *region,
                               int knot)
{
    if (region->count == 0)
        return true;
    const vec position = rigid_path_position(p, region->origin, knot);
    const uint32_t near = region_near_faces(region, position, position);
    if (near == 0)
        return false;
    const transform at = transform_of(rigid_path_attitude(p, knot), position);
    for (int v = 0; v < CW_HULL_CORNERS; v++) {
        const vec corner =
            place_point(&at, vec_of(hull->corner[0][v], hull->corner[1][v], hull->corner[2][v]));
        for (uint32_t f = 0; f < region->count; f += CW_LANES)
            if (is_any_lane(near & ~region_faces_holding(region, f, CW_ROW_OFFSET, corner), f))
                return true;
    }
    return false;
}

/* check_cert2, on the chosen faces. What its screen leaves of a turn in one piece is better cut
 * finer than solved for its roots; a wider one is a rational turn that is over between two knots.
 */
CW_OUTLINE bool region_holds_sweep(const cw_region *region, uint32_t faces, const cw_hull *hull,
                                   const cw_sweep *sweep)
{
    const cw_cert_rows corners = {(const float *)&hull->corner, CW_HULL_CORNERS, CW_HULL_CORNERS,
                                  0};
    const cw_cert_rows rows = {(const float *)&region->face, CW_CERTIFICATE_FACES, region->count,
                               0};
    const cw_cert_job job = {corners, rows, sweep, 1, false, NULL, NULL, NULL};
    uint32_t unproved = 0;
    for (uint32_t piece = 0; piece < cw_cert_piece_count(sweep); piece++) {
        cw_cert_table table;
        cw_cert_table_of(&job, 0, piece, &table);
        for (uint32_t f = 0; f < region->count; f += CW_LANES) {
            if (!is_any_lane(faces, f))
                continue;
            const cw_cert_planes planes =
                cw_cert_planes_of(&table, rows.data + f, rows.pitch, hull->span);
            lanes proved = lanes_of(-1);
            for (int v = 0; v < CW_HULL_CORNERS; v++)
                proved = cw_cert_screen(&planes, corners.data + v, corners.pitch, proved);
            unproved |= (~(lanes_signs(proved) & planes.valid) & ((1U << CW_LANES) - 1)) << f;
        }
    }
    for (unproved &= faces; unproved != 0; unproved &= unproved - 1)
        if (cw_cert_piece_count(sweep) == 1 ||
            cw_cert_solve(&job, 0, lowest_bit(unproved), 0, CW_HULL_CORNERS, CW_CERT_KEY_FREE) !=
                CW_CERT_KEY_FREE)
            return false;
    return true;
}

CW_OUTLINE bool region_holds_interval(const cw_region *region, const cw_hull *hull,
                                      const rigid_path *p, int begin, int end, uint64_t *sweeps)
{
    if (region->count == 0)
        return false;
    const vec start = rigid_path_position(p, region->origin, begin),
              finish = rigid_path_position(p, region->origin, end);
    const uint32_t near = region_near_faces(region, start, finish);
    if (near == 0)
        return true;
    if (rigid_path_is_abrupt(p) || hull_sticks_out(hull, p, region, begin) ||
        hull_sticks_out(hull, p, region, end))
        return false;
    const cw_sweep sweep = rigid_path_sweep(p, begin, end, start, finish, hull->reach, hull->span);
    ++*sweeps;
    return region_holds_sweep(region, near, hull, &sweep);
}

/* Covers the motion with intervals, in `first` and then in `second`, halving them where they fail.
 */
CW_INLINE bool hull_is_covered(const cw_hull *hull, const rigid_path *p, const cw_region *first,
                               const cw_region *second, uint64_t *sweeps)
{
    int step = rigid_path_longest_step(p);
    for (int knot = 0; knot < PATH_STEPS;) {
        if (region_holds_interval(first, hull, p, knot, knot + step, sweeps)) {
            knot += step;
        } else if (second != first &&
                   region_holds_interval(second, hull, p, knot, knot + step, sweeps)) {
            first = second;
            knot += step;
        } else if (step == 1 || (hull_sticks_out(hull, p, first, knot + step / 2) &&
                                 hull_sticks_out(hull, p, second, knot + step / 2))) {
            return false;
        } else {
            step /= 2;
        }
    }
    return true;
}

CW_INLINE bool region_holds_any_turn(const cw_region *region, const rigid_path *p)
{
    return region->count > 0 &&
           region_near_faces(region, rigid_path_position(p, region->origin, 0),
                             rigid_path_position(p, region->origin, PATH_STEPS)) == 0;
}

CW_OUTLINE bool regions_hold_turning(const cw_region *first, const cw_region *second,
                                     const cw_hull *hull, rigid_path p, uint64_t *sweeps)
{
    if (!rigid_path_set_turn(&p))
        return false;
    for (int knot = 0; knot <= PATH_STEPS; knot += PATH_STEPS)
        if (hull_sticks_out(hull, &p, first, knot) &&
            (second == first || hull_sticks_out(hull, &p, second, knot)))
            return false;
    return hull_is_covered(hull, &p, first, second, sweeps) &&
           (!rigid_path_other_way(&p) || hull_is_covered(hull, &p, first, second, sweeps));
}

/* For valid states. A number that is out of range stands for no region. Adds to `sweeps`. */
CW_INLINE bool regions_hold(const cw_regions *regions, uint32_t first, uint32_t second,
                            const double *from, const double *to, uint64_t *sweeps)
{
    first = first < regions->count ? first : second;
    second = second < regions->count ? second : first;
    if (first >= regions->count)
        return false;
    const cw_region *a = regions->items + first, *b = regions->items + second;
    const rigid_path p = rigid_path_between(regions->hull.motion, from, to);
    return region_holds_any_turn(a, &p) || (a != b && region_holds_any_turn(b, &p)) ||
           regions_hold_turning(a, b, &regions->hull, p, sweeps);
}

#endif
