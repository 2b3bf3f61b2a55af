#include "cli/timing.h"

#include "cli/least_clearance.h"
#include "cli/motion_file.h"

const cli_option cli_timing_options[] = {
    {"speed", "SHARE", "run a trajectory at this share of full speed, up to 1 (1)", 0},
    {"clearance", "C", "room that an arm keeps where it can (0.5% of its reach)", 0},
    {0}};

cw_status cli_timing_read(cli_timing *timing, const cli_arguments *arguments, cw_error *error)
{
    timing->request = (cw_timing_request)CW_TIMING_REQUEST_INIT;
    timing->result = (cw_result)CW_RESULT_INIT;
    timing->request.shorten = !cli_value(arguments, "no-simplify");
    CW_TRY(cli_amount(arguments, "clearance", true, &timing->request.clearance, error));
    CW_TRY(cli_amount(arguments, "speed", false, &timing->request.speed, error));
    if (timing->request.speed > 1)
        return CLI_MISUSE(error, "--speed is a share of full speed, so it must be at most 1");
    timing->output = cli_value(arguments, "output");
    if (!timing->output)
        return CLI_MISUSE(error, "the output is missing: give -o OUT.yaml or -o OUT.csv");
    if (!cw_trajectory_file_has_extension(timing->output))
        return CLI_MISUSE(error,
                          "%s: a trajectory has times, so the output must be named OUT.yaml or "
                          "OUT.csv",
                          timing->output);
    return CW_OK;
}

cw_status cli_timing_prepare(cli_setup *setup, cw_error *error)
{
    cw_error cause;
    if (!cli_is_arm(setup->info.robot))
        return CLI_MISUSE(error, "only an arm has the limits that a trajectory is timed by, and "
                                 "this robot is not a URDF");
    if (cw_timing_validate_robot(setup->info.robot, &cause) == CW_OK)
        return cli_note_unknown_limits(setup, error);
    if (setup->arm.limits_file)
        return CLI_MISUSE(error, "%s: %s", setup->arm.limits_file, cause.message);
    return CLI_MISUSE(error, "%s: give --limits joint_limits.yaml", cause.message);
}

cw_status cli_timing_run(cli_timing *timing, const cli_setup *setup, const double *states,
                         size_t count, cw_error *error)
{
    timing->request.states = states;
    timing->request.state_count = count;
    const double began = cw_clock();
    CW_TRY(cw_time_path(setup->checker, &timing->request, &timing->trajectory, &timing->result,
                        error));
    timing->seconds = cw_clock() - began;
    if (!timing->trajectory)
        return CW_OK;
    CW_TRY(cw_check_trajectory_clearance(setup->checker, timing->trajectory,
                                         cli_clearance_limit(setup), &timing->clearance, error));
    cli_defer_signals();
    return cw_trajectory_file_write(timing->output, timing->trajectory, error);
}

static cw_trajectory_def points_of(const cli_timing *timing)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(timing->trajectory, &def);
    return def;
}

void cli_timing_print(const cli_timing *timing, const cli_setup *setup, FILE *stream)
{
    const cw_trajectory_def def = points_of(timing);
    cli_print(stream, "wrote a proven trajectory of %zu point%s to %s; it lasts %.3f s",
              def.point_count, def.point_count == 1 ? "" : "s", timing->output,
              def.times[def.point_count - 1]);
    cli_clearance_print(setup, timing->clearance, stream);
}

void cli_timing_report(const cli_timing *timing, const cli_setup *setup, json_t *json)
{
    const cw_trajectory_def def = points_of(timing);
    cli_json_set(json, "timing_seconds", json_real(timing->seconds));
    cli_json_set(json, "duration", json_real(def.times[def.point_count - 1]));
    cli_json_set(json, "points", json_integer((json_int_t)def.point_count));
    cli_clearance_report(setup, timing->clearance, json);
}

void cli_timing_close(cli_timing *timing)
{
    cw_trajectory_destroy(timing->trajectory);
}
