#define CW_DOUBLE
#include "planners/ik/target.h"

#include "base/sized.h"
#include "math/pose.h"

static const double least_tolerance = 1e-7; /* a hundred times what a descent converges to */

static cw_status validate_goal(const cw_robot *robot, const cw_pose_goal *goal, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_pose_goal, goal, error);
    if (!goal->link)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a pose goal's link is NULL");
    if (cw_robot_find_link(robot, goal->link) == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link named '%s'", goal->link);
    if (!is_pose(goal->pose) || !is_pose(goal->tool))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the %s for '%s' needs a position in range, and a quaternion of unit length",
                       is_pose(goal->pose) ? "tool" : "goal pose", goal->link);
    for (int k = 0; k < 3; k++)
        if (!(goal->position_tolerance[k] >= 0 && goal->orientation_tolerance[k] >= 0))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "the goal for '%s' has a tolerance that is negative or not a number",
                           goal->link);
    if ((unsigned)goal->region > CW_GOAL_CYLINDER || (unsigned)goal->angles > CW_GOAL_EULER_XYZ)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the goal for '%s' has an unknown region or kind of angles", goal->link);
    return CW_OK;
}

static cw_ik_target target_of(const cw_robot *robot, const cw_pose_goal *goal)
{
    cw_ik_target target = {*goal, cw_robot_find_link(robot, goal->link)};
    pose_store(target.goal.pose, pose_from_doubles(goal->pose));
    pose_store(target.goal.tool, pose_from_doubles(goal->tool));
    for (int k = 0; k < 3; k++) {
        const double angle = goal->orientation_tolerance[k];
        target.goal.position_tolerance[k] = fmax(goal->position_tolerance[k], least_tolerance);
        target.goal.orientation_tolerance[k] =
            angle >= M_PI ? INFINITY : fmax(angle, least_tolerance);
    }
    return target;
}

cw_status cw_ik_read_goals(const cw_robot *robot, const cw_pose_goal *goals, size_t count,
                           cw_ik_target *targets, cw_error *error)
{
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a pose goal is for an arm: a rigid robot's state is its pose already");
    if (!goals || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the pose goals are NULL, or there are none");
    if (count > CW_MAX_POSE_GOALS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu pose goals are too many", count);
    for (size_t i = 0, joined = 1; i < count; joined = goals[i++].with_next ? joined + 1 : 1) {
        CW_TRY(validate_goal(robot, &goals[i], error));
        if (joined > CW_MAX_JOINED_GOALS)
            return CW_FAIL(error, CW_ERROR_LIMIT, "over %d pose goals must be met together",
                           CW_MAX_JOINED_GOALS);
        if (targets)
            targets[i] = target_of(robot, &goals[i]);
    }
    if (goals[count - 1].with_next)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the last pose goal has `with_next` set");
    return CW_OK;
}

/* Three coordinates of the tool in the goal's frame. */
typedef struct offsets {
    double values[3];
    vec rates[3]; /* each changes by this, dotted with the velocity in the goal's frame */
} offsets;

static offsets along_axes(vec value)
{
    return (offsets){{value.x, value.y, value.z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

/* With r the vector and t its length, r' = w - r x w / 2 + c r x (r x w) for an angular velocity w,
 * where c = (1 - (t / 2) cot(t / 2)) / t^2, which tends to 1 / 12. */
static offsets rotation_vector(quat turn)
{
    if (turn.w < 0)
        turn = quat_scale(turn, -1);
    const double sine = vec_length(turn.v), angle = 2 * atan2(sine, turn.w);
    const vec r = vec_scale(turn.v, sine > 0 ? angle / sine : 0);
    const double c = angle > 1e-4 ? (1 - angle / 2 * turn.w / sine) / (angle * angle) : 1.0 / 12;
    offsets out = along_axes(r);
    for (int k = 0; k < 3; k++) {
        const vec across = vec_cross(r, out.rates[k]);
        out.rates[k] = vec_step(vec_step(out.rates[k], 0.5, across), c, vec_cross(r, across));
    }
    return out;
}

/* For Rx(a) Ry(b) Rz(c), the angular velocity is a' x + b' Rx y + c' Rx Ry z. */
static offsets euler_angles(quat turn)
{
    const transform m = transform_of(turn, vec_of(0, 0, 0));
    const double a = atan2(-m.z.y, m.z.z), cos_b = hypot(m.z.y, m.z.z), sin_b = m.z.x;
    const vec new_y = vec_of(0, cos(a), sin(a));
    const vec c_rate = vec_scale(vec_of(0, -new_y.z, new_y.y), 1 / fmax(cos_b, 1e-3));
    return (offsets){{a, atan2(sin_b, cos_b), atan2(vec_dot(new_y, m.x), vec_dot(new_y, m.y))},
                     {vec_step(vec_of(1, 0, 0), -sin_b, c_rate), new_y, c_rate}};
}

/* Takes off each value the part that is allowed, and returns a bit for each that is still bound.
 * The first `round` of them share an ellipse, towards whose centre they are drawn. */
static unsigned keep_excess(double values[3], const double tolerances[3], int round, double slack)
{
    double squared = 0;
    for (int k = 0; k < round; k++)
        squared += values[k] * values[k] / (tolerances[k] * tolerances[k]);
    unsigned bound = 0;
    for (int k = 0; k < 3; k++) {
        const double used = k < round ? sqrt(squared) : fabs(values[k]) / tolerances[k];
        if (isinf(tolerances[k]) || (slack > 0 && used <= slack))
            continue;
        values[k] *= slack > 0 ? 1 - slack / used : 1;
        bound |= 1U << k;
    }
    return bound;
}

/* `rows` are three of the Jacobian. Returns the sum of the squared errors. */
static double add_rows(const offsets *at, unsigned bound, const transform *frame,
                       const double *rows, size_t dof, double weight, cw_ik_equations *equations)
{
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        if (!(bound >> k & 1))
            continue;
        const vec rate = vec_scale(place_direction(frame, at->rates[k]), weight);
        double *slopes = equations->slopes + equations->count * dof;
        for (size_t j = 0; j < dof; j++)
            slopes[j] = vec_dot(rate, vec_of(rows[j], rows[dof + j], rows[2 * dof + j]));
        equations->errors[equations->count++] = weight * at->values[k];
        squared += at->values[k] * at->values[k];
    }
    return squared;
}

void cw_ik_add_equations(const cw_robot *robot, const cw_ik_target *target, const double *state,
                         double slack, cw_ik_equations *equations)
{
    static const int round_axes[] = {[CW_GOAL_ELLIPSOID] = 3, [CW_GOAL_CYLINDER] = 2};
    const cw_pose_goal *goal = &target->goal;
    const size_t dof = cw_robot_dof(robot);
    double link[7], jacobian[6 * CW_MAX_JOINTS];
    cw_robot_jacobian(robot, state, target->link, goal->tool, link, jacobian);
    const pose tool = pose_compose(pose_from_doubles(link), pose_from_doubles(goal->tool));
    const quat wanted = quat_from_doubles(goal->pose + 3);
    const transform frame = transform_of(wanted, vec_from_doubles(goal->pose));

    offsets at = along_axes(unplace_point(&frame, tool.position));
    unsigned bound =
        keep_excess(at.values, goal->position_tolerance, round_axes[goal->region], slack);
    equations->position +=
        add_rows(&at, bound, &frame, jacobian, dof, 1 / equations->length, equations);

    /* Euler angles have singularities, so they are used only where the two kinds differ. */
    const double *angles = goal->orientation_tolerance;
    const bool is_exact = slack == 0 && isfinite(angles[0] + angles[1] + angles[2]);
    const quat turn = quat_multiply(quat_conjugate(wanted), tool.turn);
    at =
        goal->angles == CW_GOAL_EULER_XYZ && !is_exact ? euler_angles(turn) : rotation_vector(turn);
    bound = keep_excess(at.values, angles, 0, slack);
    equations->orientation += add_rows(&at, bound, &frame, jacobian + 3 * dof, dof, 1, equations);
}
