/* Over an interval of unit length, a curve strays from its chord by at most an eighth of its
 * greatest second derivative. So an error that is a vector stays in a ball if its two ends are that
 * far inside. Regions of three tolerances are no balls, and go by how far the link can turn. */
#define CW_DOUBLE
#include "planners/tool/region.h"
#include "planners/tool/tool_pose.h"
#include "planners/tool/turn.h"

static bool has_tolerances(const cw_constraint *def)
{
    return def->kind == CW_CONSTRAINT_EULER_ANGLES || def->kind == CW_CONSTRAINT_ROTATION_VECTOR;
}

static double least_tolerance(const cw_constraint *def)
{
    return fmin(fmin(def->tolerances[0], def->tolerances[1]), fmin(def->tolerances[2], M_PI));
}

/* These two are infinite for what no orientation can exceed. */
static double angle_limit(const cw_constraint *def, double reserve)
{
    return def->angle < M_PI ? (1 - reserve) * def->angle : INFINITY;
}

static double tolerance_limit(const cw_constraint *def, int k, double reserve)
{
    const double range = def->kind == CW_CONSTRAINT_EULER_ANGLES && k == 1 ? M_PI_2 : M_PI;
    return def->tolerances[k] < range ? def->tolerances[k] - reserve * least_tolerance(def)
                                      : INFINITY;
}

static pose line_pose(const cw_region *region, double along)
{
    const cw_constraint *def = &region->def;
    const quat turned = quat_of_turn(vec_scale(vec_from_doubles(region->turn), along));
    return (pose){vec_step(vec_from_doubles(def->from), along, vec_between(def->to, def->from)),
                  quat_multiply(turned, quat_from_doubles(def->from + 3))};
}

void cw_region_line_pose(const cw_region *region, double along, double out[7])
{
    pose_store(out, line_pose(region, along));
}

/* By least squares, in units of the tolerances. Any share would be sound. Turns are taken from the
 * middle, from where none on the line is near a half turn. */
static double nearest_share(const cw_region *region, pose tool)
{
    const cw_constraint *def = &region->def;
    const pose middle = line_pose(region, 0.5);
    const vec step = vec_between(def->to, def->from), turn = vec_from_doubles(region->turn);
    const double weight = pow(def->distance / angle_limit(def, 0), 2);
    const double along = vec_dot(step, vec_sub(tool.position, middle.position)) +
                         weight * vec_dot(turn, turn_between(middle.turn, tool.turn));
    const double whole = vec_dot(step, step) + weight * vec_dot(turn, turn);
    return whole > 0 ? fmin(fmax(0.5 + along / whole, 0), 1) : 0;
}

static void measure_angle(cw_standing *at, quat wanted, quat own)
{
    at->angle = vec_length(turn_between(wanted, own));
    quat_store(at->orientation, quat_scale(own, quat_dot(wanted, own) < 0 ? -1 : 1));
}

static void measure_angles(cw_standing *at, const cw_constraint *def, quat own)
{
    const quat turn = quat_multiply(quat_conjugate(quat_from_doubles(def->orientation)), own);
    const transform m = transform_of(turn, vec_of(0, 0, 0));
    vec_store(at->angles, def->kind == CW_CONSTRAINT_ROTATION_VECTOR
                              ? turn_of_quat(turn)
                              : vec_of(atan2(-m.z.y, m.z.z), atan2(m.z.x, hypot(m.z.y, m.z.z)),
                                       atan2(-m.y.x, m.x.x)));
}

static double slack_of(const cw_constraint *def, const cw_standing *at)
{
    double slack = 1;
    for (int k = 0; k < 3 && has_tolerances(def); k++)
        slack =
            fmin(slack, (tolerance_limit(def, k, 0) - fabs(at->angles[k])) / least_tolerance(def));
    if (!has_tolerances(def))
        slack = 1 - at->angle / angle_limit(def, 0);
    return def->kind == CW_CONSTRAINT_LINE ? fmin(slack, 1 - at->distance / def->distance) : slack;
}

cw_standing cw_region_locate(const cw_region *region, const cw_robot *arm, const double *state)
{
    const cw_constraint *def = &region->def;
    const pose tool = tool_pose_at(arm, state, region->link, def->tool);
    cw_standing at = {0};
    if (def->kind == CW_CONSTRAINT_AXIS) {
        const vec axis = quat_rotate(tool.turn, vec_from_doubles(def->axis));
        const vec direction = vec_from_doubles(def->direction);
        at.angle = atan2(vec_length(vec_cross(axis, direction)), vec_dot(axis, direction));
    } else if (def->kind == CW_CONSTRAINT_ORIENTATION) {
        measure_angle(&at, quat_from_doubles(def->orientation), tool.turn);
    } else if (def->kind == CW_CONSTRAINT_LINE) {
        at.along = nearest_share(region, tool);
        const pose wanted = line_pose(region, at.along);
        at.distance = vec_length(vec_sub(tool.position, wanted.position));
        measure_angle(&at, wanted.turn, tool.turn);
    } else {
        measure_angles(&at, def, tool.turn);
    }
    at.slack = slack_of(def, &at);
    return at;
}

/* A unit vector at an angle t from another is 2 sin(t / 2) from it, and has a second derivative of
 * at most |w'| + |w|^2. */
static bool axis_holds(double limit, const cw_standing ends[2], const cw_link_rates *rates)
{
    const double stray = (rates->turn_acceleration + rates->turn_rate * rates->turn_rate) / 8;
    return isinf(limit) ||
           2 * sin(fmax(ends[0].angle, ends[1].angle) / 2) + stray + rates->angle_rounding <
               2 * sin(limit / 2);
}

/* A quaternion is 2 sin(t / 4) from another, and has a second derivative of at most
 * |w'| / 2 + |w|^2 / 4. The one that it is compared with turns evenly by `turn` meanwhile. In under
 * a radian, the two ends are those of one continuous curve if their product is positive. */
static bool orientation_holds(double limit, double turn, const cw_standing ends[2],
                              const cw_link_rates *rates)
{
    const double rate = rates->turn_rate;
    const double product =
        quat_dot(quat_from_doubles(ends[0].orientation), quat_from_doubles(ends[1].orientation));
    const double stray = (rates->turn_acceleration / 2 + (rate * rate + turn * turn) / 4) / 8;
    return isinf(limit) ||
           (rate < 1 && product > 0 &&
            2 * sin(fmax(ends[0].angle, ends[1].angle) / 4) + stray + rates->angle_rounding <
                2 * sin(limit / 4));
}

/* The link is compared with a pose that goes evenly between the shares of the two ends. */
static bool line_holds(const cw_region *region, double reserve, const cw_standing ends[2],
                       const cw_link_rates *rates)
{
    const cw_constraint *def = &region->def;
    const double turn =
        (ends[1].along - ends[0].along) * vec_length(vec_from_doubles(region->turn));
    const double rounding =
        rates->position_rounding + rates->angle_rounding * (vec_size(vec_from_doubles(def->from)) +
                                                            vec_size(vec_from_doubles(def->to)));
    return fmax(ends[0].distance, ends[1].distance) + rates->acceleration / 8 + rounding <
               (1 - reserve) * def->distance &&
           orientation_holds(angle_limit(def, reserve), turn, ends, rates);
}

/* How far the link can turn and stay within its tolerances. A rotation vector changes at most
 * pi / 2 times as fast as the link turns. The second Euler angle changes no faster than that turn,
 * and the others 1 / cos of the second times as fast; so the turn is kept to half of the way to
 * where that cosine is 0. */
static double room_to_turn_lower(const cw_constraint *def, double reserve, const cw_standing *at)
{
    const double halfway = (M_PI_2 - fabs(at->angles[1])) / 2;
    double room = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double left = tolerance_limit(def, k, reserve) - fabs(at->angles[k]);
        if (def->kind == CW_CONSTRAINT_ROTATION_VECTOR)
            room = fmin(room, left / M_PI_2);
        else if (isfinite(left))
            room = fmin(room, k == 1 ? left : fmin(halfway, left * sin(halfway)));
    }
    return room;
}

bool cw_region_holds(const cw_region *region, double reserve, const cw_standing ends[2],
                     const cw_link_rates *rates)
{
    const cw_constraint *def = &region->def;
    if (def->kind == CW_CONSTRAINT_AXIS)
        return axis_holds(angle_limit(def, reserve), ends, rates);
    if (def->kind == CW_CONSTRAINT_ORIENTATION)
        return orientation_holds(angle_limit(def, reserve), 0, ends, rates);
    if (def->kind == CW_CONSTRAINT_LINE)
        return line_holds(region, reserve, ends, rates);
    const double first = room_to_turn_lower(def, reserve, &ends[0]) - rates->angle_rounding;
    const double second = room_to_turn_lower(def, reserve, &ends[1]) - rates->angle_rounding;
    return first > 0 && second > 0 && first + second > rates->turn_rate;
}
