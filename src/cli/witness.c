#include "cli/witness.h"

#include "cli/arm.h"
#include "cli/rest.h"

#include <math.h>

/* A blocked result's words stand between the robot and the object. */
static const char *words_for(cw_reason reason)
{
    switch (reason) {
    case CW_REASON_CONTACT:
        return "touches";
    case CW_REASON_ROBOT_INSIDE:
        return "is inside a solid of";
    case CW_REASON_OBSTACLE_INSIDE:
        return "encloses part of";
    case CW_REASON_OCCUPIED:
        return "reaches an occupied cell of";
    case CW_REASON_UNKNOWN:
        return "reaches unknown space, not seen to be free, in";
    case CW_REASON_WORK_LIMIT:
        return "the work limit was reached before anything was proved; raise --work-limit or "
               "--tolerance";
    case CW_REASON_PRECISION_LIMIT:
        return "the precision limit was reached, as doubles cannot resolve the tolerance here; "
               "raise --tolerance or move nearer to the origin";
    case CW_REASON_BAD_STATE:
        return "a state is not valid";
    case CW_REASON_JOINT_LIMIT:
    case CW_REASON_VELOCITY_LIMIT:
    case CW_REASON_ACCELERATION_LIMIT:
    case CW_REASON_JERK_LIMIT:
    case CW_REASON_TRACKING:
    case CW_REASON_NONE:
        break;
    }
    return "nothing was proved";
}

/* As many decimals as the tolerance makes meaningful, however far away the point is. */
static void print_point(FILE *stream, const double point[3], double tolerance)
{
    const int decimals = (int)fmin(fmax(ceil(-log10(tolerance)), 0), 20);
    cli_print(stream, "(%.*f, %.*f, %.*f)", decimals, point[0], decimals, point[1], decimals,
              point[2]);
}

/* NULL for a rigid robot, and for CW_NO_INDEX. */
static const char *link_name(const cw_checker *checker, uint32_t index)
{
    const cw_robot *robot = cw_checker_robot(checker);
    return cli_is_arm(robot) ? cw_robot_link_name(robot, index) : NULL;
}

void cli_witness_print_contact(FILE *stream, const cw_checker *checker, const cw_result *result,
                               const char *other_link, const char *object)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    const double mere_rounding = 1e-6 * info.tolerance; /* chooses the wording, not the verdict */
    const char *link = link_name(checker, result->link);
    if (result->reason == CW_REASON_OBSTACLE_INSIDE)
        (void)fputs("a solid of ", stream);
    if (link)
        cli_print(stream, "link '%s' ", link);
    else
        (void)fputs("the robot ", stream);
    if (result->reason == CW_REASON_CONTACT && result->distance > mere_rounding)
        cli_print(stream, "comes within %.3g of", result->distance);
    else
        (void)fputs(words_for(result->reason), stream);
    if (other_link && object)
        cli_print(stream, " link '%s' of '%s' at ", other_link, object);
    else if (other_link)
        cli_print(stream, " link '%s' at ", other_link);
    else
        cli_print(stream, " '%s' at ", object ? object : "the world");
    print_point(stream,
                result->reason == CW_REASON_ROBOT_INSIDE ? result->robot_point
                                                         : result->other_point,
                info.tolerance);
    const bool itself = other_link && !object, contact = result->reason == CW_REASON_CONTACT;
    const bool two_robots = itself && cli_arm_are_of_two_robots(cw_checker_robot(checker),
                                                                result->link, result->other_link);
    const double margin =
        fmax(itself ? info.self_margin : 0, !itself || two_robots ? info.margin : 0);
    const cw_rest *rest =
        cw_robot_find_rest(cw_checker_robot(checker), result->link, itself ? other_link : object);
    if (rest)
        cli_print(stream, ", even when raised by its resting offset of %g", cli_rest_depth(rest));
    else if (contact && itself && !two_robots && margin > 0 && margin == info.margin &&
             result->distance > info.tolerance && result->distance <= margin + info.tolerance)
        (void)fputs("; the margin holds between links too, unless --self-margin gives another",
                    stream);
    if (contact && result->distance > (rest ? 0 : margin) + info.tolerance &&
        cli_arm_has_tracking(cw_checker_robot(checker)))
        (void)fputs(", which is within the tracking errors", stream);
    if (result->long_way)
        (void)fputs(", if this turn goes the other way round; add a state to choose a side",
                    stream);
    (void)fputc('\n', stream);
}

/* Ends the line of a position breach. */
static void hint_at_degrees(FILE *stream, const cw_link_def *link, double excess)
{
    const double far = 1; /* radians */
    if (link->kind == CW_JOINT_REVOLUTE && !link->held && !link->mimics && excess > far)
        cli_print(stream, "; if the angles are in degrees, name them as in '%s (deg)'",
                  link->joint);
    (void)fputc('\n', stream);
}

void cli_witness_print(FILE *stream, const cw_checker *checker, const cw_result *result,
                       bool moving)
{
    if (result->verdict != CW_VERDICT_BLOCKED) {
        cli_print(stream, "%s\n", words_for(result->reason));
        return;
    }
    if (moving)
        cli_print(stream, "at t = %.6g, ", result->time);
    if (result->reason == CW_REASON_JOINT_LIMIT) {
        const cw_link_def link = cli_arm_link(cw_checker_robot(checker), result->link);
        cli_print(stream, "joint '%s' is %.6g outside its limits of %.10g and %.10g", link.joint,
                  result->distance, link.lower, link.upper);
        hint_at_degrees(stream, &link, result->distance);
        return;
    }
    cli_witness_print_contact(stream, checker, result, link_name(checker, result->other_link),
                              cw_checker_object_name(checker, result->object));
}

bool cli_is_breach(const cw_result *result)
{
    return result->reason >= CW_REASON_JOINT_LIMIT && result->reason <= CW_REASON_JERK_LIMIT;
}

static double rate_limit(const cw_link_def *link, cw_reason reason)
{
    return reason == CW_REASON_VELOCITY_LIMIT       ? link->max_velocity
           : reason == CW_REASON_ACCELERATION_LIMIT ? link->max_acceleration
                                                    : link->max_jerk;
}

static void print_rate_breach(FILE *stream, const cw_link_def *link, const cw_result *result)
{
    static const char *const names[] = {"velocity", "acceleration", "jerk"};
    static const char *const powers[] = {"", "^2", "^3"};
    const size_t rate = result->reason - CW_REASON_VELOCITY_LIMIT;
    const char *unit = link->kind == CW_JOINT_PRISMATIC ? "m" : "rad";
    const double limit = rate_limit(link, result->reason);
    if (isfinite(result->distance)) {
        cli_print(stream, "joint '%s' reaches %.6g %s/s%s, over its %s limit of %.10g\n",
                  link->joint, limit + result->distance, unit, powers[rate], names[rate], limit);
        return;
    }
    const bool jerk = result->reason == CW_REASON_JERK_LIMIT;
    const char *what = link->max_acceleration > 0 ? names[jerk] : "velocity or acceleration";
    cli_print(stream,
              "the %s of joint '%s' steps, which breaks its %s limit of %.10g %s/s%s: give the "
              "points %s, or set 'has_%s_limits: false' if the controller smooths such steps\n",
              what, link->joint, names[rate], limit, unit, powers[rate],
              jerk ? "velocities and accelerations" : "velocities", names[rate]);
}

void cli_witness_blame(const cw_robot *arm, const cw_trajectory *trajectory, cw_result *result)
{
    if (result->reason != CW_REASON_JOINT_LIMIT)
        return;
    cw_result found = CW_RESULT_INIT;
    double state[CW_MAX_JOINTS];
    cw_trajectory_sample(trajectory, result->time, state, NULL, NULL);
    if (!cw_check_limits(arm, state, &found) && found.link != result->link) {
        result->link = found.link;
        result->distance = found.distance;
    }
}

/* False for a joint that is no part of the state. */
static bool print_position_breach(FILE *stream, const cw_robot *arm, const cw_result *result,
                                  const cw_trajectory *trajectory)
{
    const cw_link_def link = cli_arm_link(arm, result->link);
    double state[CW_MAX_JOINTS];
    cw_trajectory_sample(trajectory, result->time, state, NULL, NULL);
    for (size_t i = 0; i < cw_robot_dof(arm); i++)
        if (cw_robot_coordinate_link(arm, i) == result->link) {
            cli_print(stream,
                      "joint '%s' reaches %.6g, outside its position limits of %.10g and %.10g",
                      link.joint, state[i], link.lower, link.upper);
            hint_at_degrees(stream, &link, result->distance);
            return true;
        }
    return false;
}

void cli_witness_print_timed(FILE *stream, const cw_checker *checker, const cw_result *result,
                             const cw_trajectory *trajectory)
{
    const cw_robot *robot = cw_checker_robot(checker);
    if (result->verdict == CW_VERDICT_BLOCKED)
        cli_print(stream, "at %.6g s, ", result->time);
    if (cli_is_breach(result) && result->reason != CW_REASON_JOINT_LIMIT) {
        const cw_link_def link = cli_arm_link(robot, result->link);
        print_rate_breach(stream, &link, result);
    } else if (!cli_is_breach(result) ||
               !print_position_breach(stream, robot, result, trajectory)) {
        cli_witness_print(stream, checker, result, false);
    }
}

void cli_explain_long_step(const cw_robot *robot, const double *from, const double *to, size_t line)
{
    const uint32_t index = cw_robot_long_step(robot, from, to);
    cw_coordinate joint = CW_COORDINATE_INIT;
    if (index != CW_NO_INDEX && cw_robot_get_coordinate(robot, index, &joint, NULL) == CW_OK)
        cli_say(
            "line %zu: joint '%s' steps from %.10g to %.10g, over half a turn, so both ways round "
            "must be free. For the short way, write %.10g there and shift the later rows alike; "
            "for the way as written, add rows less than half a turn apart",
            line, joint.name, from[index], to[index],
            from[index] + remainder(to[index] - from[index], 2 * M_PI));
}

static json_t *point_json(const double point[3])
{
    return json_pack("[fff]", point[0], point[1], point[2]);
}

static json_t *index_json(uint32_t index)
{
    return index == CW_NO_INDEX ? json_null() : json_integer(index);
}

json_t *cli_witness_json(const cw_checker *checker, const cw_result *result)
{
    json_t *json = json_object();
    cli_json_set(json, "reason", json_string(cw_reason_name(result->reason)));
    if (result->verdict != CW_VERDICT_BLOCKED)
        return json;
    cli_json_set(json, "time", json_real(result->time));
    if (cli_is_arm(cw_checker_robot(checker))) {
        cli_json_set(json, "link", cli_json_text(link_name(checker, result->link)));
        cli_json_set(json, "other_link", cli_json_text(link_name(checker, result->other_link)));
    }
    if (cli_is_breach(result)) {
        const cw_link_def link = cli_arm_link(cw_checker_robot(checker), result->link);
        cli_json_set(json, "joint", cli_json_text(link.joint));
        if (result->reason != CW_REASON_JOINT_LIMIT)
            cli_json_set(json, "limit", json_real(rate_limit(&link, result->reason)));
    }
    cli_json_set(json, "object", cli_json_text(cw_checker_object_name(checker, result->object)));
    cli_json_set(json, "distance", json_real(result->distance));
    cli_json_set(json, "robot_point", point_json(result->robot_point));
    cli_json_set(json, "other_point", point_json(result->other_point));
    cli_json_set(json, "robot_piece", index_json(result->robot_piece));
    cli_json_set(json, "other_piece", index_json(result->other_piece));
    cli_json_set(json, "long_way", json_boolean(result->long_way));
    return json;
}
