#include "cli/timing.h"

#include "cli/least_clearance.h"
#include "cli/motion_file.h"

#include <math.h>

const cli_option cli_timing_options[] = {
    {"speed", "SHARE", "share of full speed (MoveIt's scaling factors, or 1)", 0},
    {"clearance", "C", "room that an arm keeps where it can (0.5% of its reach)", 0},
    {0}};

cw_status cli_timing_read(cli_timing *timing, const cli_arguments *arguments, cw_error *error)
{
    timing->request = (cw_timing_request)CW_TIMING_REQUEST_INIT;
    timing->result = (cw_result)CW_RESULT_INIT;
    timing->request.shorten = !cli_value(arguments, "no-simplify");
    CW_TRY(cli_amount(arguments, "clearance", true, &timing->request.clearance, error));
    CW_TRY(cli_amount(arguments, "speed", false, &timing->request.speed, error));
    timing->speed_given = cli_value(arguments, "speed");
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

/* `asked` is the request's factor and `usual` that of the limits file; 0 stands for none. */
static cw_status scale(cli_setup *setup, const char *rate, double asked, double usual,
                       double *share, cw_error *error)
{
    *share = asked > 0 ? asked : usual > 0 ? usual : 1;
    if (*share == 1)
        return CW_OK;
    return cli_setup_note(
        setup, error,
        "The %s limits are scaled by %g, the %s_%s_scaling_factor of %s: --speed overrides it.",
        rate, *share, asked > 0 ? "max" : "default", rate,
        asked > 0 ? setup->scene_def.request_file : setup->arm.limits_file);
}

static cw_status take_scaling_factors(cw_timing_request *request, cli_setup *setup, cw_error *error)
{
    const cw_limits_file_info *limits = &setup->arm.limits;
    CW_TRY(scale(setup, "velocity", setup->info.velocity_scaling, limits->velocity_scaling,
                 &request->speed, error));
    return scale(setup, "acceleration", setup->info.acceleration_scaling,
                 limits->acceleration_scaling, &request->acceleration, error);
}

cw_status cli_timing_prepare(cli_timing *timing, cli_setup *setup, cw_error *error)
{
    cw_error cause;
    if (!cli_is_arm(setup->info.robot))
        return CLI_MISUSE(error, "only an arm has the limits that a trajectory is timed by, and "
                                 "this robot is not a URDF");
    if (!timing->speed_given)
        CW_TRY(take_scaling_factors(&timing->request, setup, error));
    if (cw_timing_validate_robot(setup->info.robot, &cause) == CW_OK)
        return cli_note_unknown_limits(setup, error);
    if (setup->arm.limits_file)
        return CLI_MISUSE(error, "%s: %s", setup->arm.limits_file, cause.message);
    return CLI_MISUSE(error, "%s: give --limits joint_limits.yaml", cause.message);
}

static bool passes(cw_checker *checker, const cw_trajectory *trajectory)
{
    cw_result result = CW_RESULT_INIT;
    return cw_check_trajectory(checker, trajectory, NULL, &result, NULL) == CW_OK &&
           result.verdict == CW_VERDICT_FREE;
}

/* A path that grazes may have been timed at a finer tolerance, which `check` then needs too. */
static cw_status note_finer_tolerance(const cli_timing *timing, cli_setup *setup, cw_error *error)
{
    if (passes(setup->checker, timing->trajectory))
        return CW_OK;
    const int attempts = 6;
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    cw_checker_def def = setup->checker_def;
    for (int i = 1; i <= attempts; i++) {
        cw_checker *fine;
        def.tolerance = pow(10, ceil(log10(info.tolerance)) - i);
        if (cw_checker_create(setup->info.robot, setup->info.world, &def, &fine, NULL) != CW_OK)
            break;
        const bool enough = passes(fine, timing->trajectory);
        cw_checker_destroy(fine);
        if (enough)
            return cli_setup_note(setup, error,
                                  "The trajectory is clear by less than the tolerance: to check "
                                  "it, give --tolerance %g.",
                                  def.tolerance);
    }
    return cli_setup_note(setup, error,
                          "The trajectory is clear by less than the tolerance: to check it, give a "
                          "finer --tolerance.");
}

cw_status cli_timing_run(cli_timing *timing, cli_setup *setup, const double *states, size_t count,
                         cw_error *error)
{
    timing->request.states = states;
    timing->request.state_count = count;
    const double began = cw_clock();
    CW_TRY(cw_time_path(setup->checker, &timing->request, &timing->trajectory, &timing->result,
                        error));
    timing->seconds = cw_clock() - began;
    if (!timing->trajectory)
        return CW_OK;
    CW_TRY(note_finer_tolerance(timing, setup, error));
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
