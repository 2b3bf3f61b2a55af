#include "cli/check/distances.h"

#include "cli/witness.h"

#include <clearway/distance.h>

typedef struct nearest_pair {
    cw_distance found;
    double gradient[CW_MAX_JOINTS];
} nearest_pair;

static bool has_answer(const cw_distance *found)
{
    return found->link != CW_NO_INDEX || found->reason != CW_REASON_NONE;
}

/* So that it is worded as a witness is. */
static cw_result as_result(const cw_distance *found)
{
    cw_result result = CW_RESULT_INIT;
    const bool proved = found->reason < CW_REASON_WORK_LIMIT;
    result.verdict = proved ? CW_VERDICT_BLOCKED : CW_VERDICT_UNDECIDED;
    result.reason = found->reason == CW_REASON_NONE ? CW_REASON_CONTACT : found->reason;
    result.distance = found->distance;
    for (int k = 0; k < 3; k++) {
        result.robot_point[k] = found->robot_point[k];
        result.other_point[k] = found->other_point[k];
    }
    result.link = found->link;
    result.other_link = found->other_link;
    result.object = found->object;
    result.robot_piece = found->robot_piece;
    result.other_piece = found->other_piece;
    return result;
}

static void print_pair(const cw_checker *checker, const cw_distance *found, size_t line)
{
    if (!has_answer(found))
        return;
    if (line > 0)
        printf("line %zu: ", line);
    else
        printf("the start: ");
    const cw_result result = as_result(found);
    if (found->reason != CW_REASON_NONE) {
        cli_witness_print(stdout, checker, &result, false);
        return;
    }
    const cw_robot *robot = cw_checker_robot(checker);
    if (cli_is_arm(robot))
        cli_print(stdout, "link '%s'", cw_robot_link_name(robot, found->link));
    else
        printf("the robot");
    if (found->other_link != CW_NO_INDEX)
        cli_print(stdout, " is %.4g from link '%s'\n", found->distance,
                  cw_robot_link_name(robot, found->other_link));
    else
        cli_print(stdout, " is %.4g from '%s'\n", found->distance,
                  cw_checker_object_name(checker, found->object));
}

static json_t *pair_json(const cw_checker *checker, const nearest_pair *pair)
{
    if (!has_answer(&pair->found))
        return json_null();
    const cw_result result = as_result(&pair->found);
    json_t *json = cli_witness_json(checker, &result);
    (void)json_object_del(json, "time");
    (void)json_object_del(json, "long_way");
    if (pair->found.reason == CW_REASON_NONE)
        cli_json_set(json, "reason", json_null());
    cli_json_set(json, "clearance", json_real(pair->found.clearance));
    cli_json_set(json, "normal", cli_json_numbers(pair->found.normal, 3));
    cli_json_set(json, "gradient",
                 cli_json_numbers(pair->gradient, cw_robot_dof(cw_checker_robot(checker))));
    return json;
}

static cw_status report_state(cw_checker *checker, const double *state, size_t line, json_t *list,
                              cw_error *error)
{
    nearest_pair world = {.found = CW_DISTANCE_INIT}, self = {.found = CW_DISTANCE_INIT};
    CW_TRY(cw_distance_to_world(checker, state, INFINITY, &world.found, world.gradient, error));
    CW_TRY(cw_distance_to_self(checker, state, INFINITY, &self.found, self.gradient, error));
    if (!list) {
        print_pair(checker, &world.found, line);
        print_pair(checker, &self.found, line);
        return CW_OK;
    }
    json_t *json = json_object();
    cli_json_set(json, "line", line ? json_integer((json_int_t)line) : NULL);
    cli_json_set(json, "world", pair_json(checker, &world));
    cli_json_set(json, "self", pair_json(checker, &self));
    (void)json_array_append_new(list, json);
    return CW_OK;
}

cw_status check_report_distances(const check_job *job, json_t *json, cw_error *error)
{
    const cw_trajectory *trajectory = job->motion.trajectory;
    cw_trajectory_def points = CW_TRAJECTORY_DEF_INIT;
    if (trajectory)
        cw_trajectory_get_def(trajectory, &points);
    json_t *list = json ? json_array() : NULL;
    if (json)
        cli_json_set(json, "distances", list);
    for (size_t i = 0; i < (trajectory ? points.point_count : cw_rows_count(job->rows)); i++) {
        double sampled[CW_MAX_JOINTS];
        if (trajectory)
            cw_trajectory_sample(trajectory, points.times[i], sampled, NULL, NULL);
        const double *state =
            trajectory ? sampled : cw_rows_values(job->rows) + i * cw_rows_width(job->rows);
        CW_TRY(
            report_state(job->setup.checker, state, cli_motion_line(&job->motion, i), list, error));
    }
    return CW_OK;
}
