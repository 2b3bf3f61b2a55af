/* clearway time: smooths and times a path, and writes the proven trajectory. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/constraints.h"
#include "cli/motion_file.h"
#include "cli/proof.h"
#include "cli/timing.h"
#include "cli/witness.h"

static const cli_option time_options[] = {
    {"output", "FILE", "the trajectory to write, as .yaml or .csv", 'o'},
    CLI_PROOF_OPTION,
    {"no-simplify", NULL, "follow the path, and only round its corners", 0},
    {0}};

typedef struct time_job {
    cli_setup setup;
    cli_motion input;
    cli_timing timing;
    cli_constraints constraints;
    const char *proof_file; /* NULL without --proof */
    const double *states;   /* the input's */
    size_t count;
    size_t left_out; /* of those, by shortcuts */
} time_job;

/* Of a trajectory, only the positions are taken. */
static cw_status read_states(time_job *job, cw_error *error)
{
    cli_motion *input = &job->input;
    if (cw_motion_file_is_path(input->file, job->setup.info.robot)) {
        CW_TRY(cli_motion_read(input, &job->setup, NULL, error));
        job->states = cw_rows_values(input->rows);
        job->count = cw_rows_count(input->rows);
        return CW_OK;
    }
    input->rows = NULL;
    CW_TRY(cw_motion_file_trajectory(input->file, job->setup.info.robot, NULL, &input->trajectory,
                                     error));
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(input->trajectory, &def);
    job->states = def.positions;
    job->count = def.point_count;
    return CW_OK;
}

/* Each is where two or more points in a row are the same, short of the ends. */
static size_t count_pauses(const time_job *job)
{
    const size_t dof = cw_robot_dof(job->setup.info.robot);
    size_t pauses = 0;
    bool has_moved = false, stands = false;
    for (size_t i = 1; job->input.trajectory && i < job->count; i++) {
        bool moves = false;
        for (size_t k = i * dof; k < (i + 1) * dof; k++)
            moves |= job->states[k] != job->states[k - dof];
        pauses += has_moved && stands && moves;
        has_moved |= moves;
        stands = !moves;
    }
    return pauses;
}

static cw_status read_constraints(time_job *job, const cli_arguments *arguments, cw_error *error)
{
    const cw_robot *arm = job->setup.info.robot;
    CW_TRY(cli_constraints_read(&job->constraints, arguments, &job->setup, error));
    CW_TRY(cli_constraints_add_line(&job->constraints, arm, job->states,
                                    job->states + (job->count - 1) * cw_robot_dof(arm), error));
    job->timing.request.constraints = job->constraints.items;
    job->timing.request.constraint_count = job->constraints.count;
    return CW_OK;
}

static cw_status load(time_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    const char *file = cli_take_operand(arguments);
    if (!file)
        return CLI_MISUSE(error, "nothing to time: give a scene, then PATH");
    CW_TRY(cli_refuse_more_operands(arguments, error));
    CW_TRY(cli_timing_read(&job->timing, arguments, error));
    const char *output = job->timing.output;
    if (cli_same_file(output, cli_stream_or_file(file, "/dev/stdin")))
        return CLI_MISUSE(error, "%s: the output would replace the path", output);
    CW_TRY(cw_output_try(output, error));

    CW_TRY(cli_motion_open(&job->input, &job->setup, file, error));
    CW_TRY(cli_setup_load(&job->setup, error));
    CW_TRY(cli_setup_protect(&job->setup, output, "output", error));
    job->proof_file = cli_value(arguments, "proof");
    CW_TRY(cli_proof_probe(&job->setup, job->proof_file, cli_stream_or_file(file, "/dev/stdin"),
                           error));
    CW_TRY(cli_proof_probe(&job->setup, job->proof_file, output, error));
    CW_TRY(cli_timing_prepare(&job->timing, &job->setup, error));
    CW_TRY(read_states(job, error));
    return read_constraints(job, arguments, error);
}

static void report_json(const time_job *job, json_t *json)
{
    const cw_result *result = &job->timing.result;
    cli_setup_report(&job->setup, json);
    cli_json_set(json, "verdict", json_string(cw_verdict_name(result->verdict)));
    if (job->timing.trajectory) {
        cli_timing_report(&job->timing, &job->setup, json);
        return;
    }
    json_t *witness = cli_witness_json(job->setup.checker, result);
    cli_json_set(witness, "segment", json_integer((json_int_t)result->segment));
    cli_json_set(witness, "line",
                 json_integer((json_int_t)cli_motion_line(&job->input, result->segment)));
    cli_json_set(json, "witness", witness);
}

static void print_obstruction(const time_job *job)
{
    const cw_result *result = &job->timing.result;
    cli_print(stderr, "no trajectory: the path is %s", cw_verdict_name(result->verdict));
    if (result->verdict == CW_VERDICT_BLOCKED && job->count > 1)
        cli_print(stderr, " in segment %zu (up to line %zu of %s)", result->segment,
                  cli_motion_line(&job->input, result->segment + 1), job->input.name);
    (void)fputs(": ", stderr);
    cli_witness_print(stderr, job->setup.checker, result, job->count > 1);
}

static cw_status time_path(time_job *job, cli_arguments *arguments, cli_report *report,
                           cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    job->timing.request.left_out = &job->left_out;
    CW_TRY(cli_timing_run(&job->timing, &job->setup, job->states, job->count, error));
    const bool timed = job->timing.trajectory;
    if (timed && job->left_out > 0)
        CW_TRY(cli_setup_note(
            &job->setup, error,
            "Shortcuts leave out %zu of the path's %zu waypoints: give --no-simplify to follow it.",
            job->left_out, job->count));
    const size_t pauses = timed ? count_pauses(job) : 0;
    if (pauses > 0)
        CW_TRY(cli_setup_note(&job->setup, error,
                              "The arm no longer stops at the input's pauses, of which there are "
                              "%zu: time each move by itself to keep them.",
                              pauses));
    if (timed)
        CW_TRY(cli_proof_write_trajectory(&job->setup, job->proof_file, job->timing.trajectory,
                                          report->json, error));
    if (!timed) {
        print_obstruction(job);
    } else if (!report->json) {
        printf("timed: ");
        cli_timing_print(&job->timing, &job->setup, stdout);
        printf(" (timed in %.3g s)\n", job->timing.seconds);
    }
    if (timed)
        cli_constraints_report(job->constraints.items, job->constraints.count, stdout,
                               report->json);
    if (report->json)
        report_json(job, report->json);
    else
        cli_setup_print_assumptions(&job->setup, timed ? stdout : stderr);
    report->exit_status = timed ? CLI_EXIT_YES : CLI_EXIT_NO;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    time_job job = {0};
    const cw_status status = time_path(&job, arguments, report, error);
    cli_timing_close(&job.timing);
    cli_motion_close(&job.input);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_time_command = {
    .name = "time",
    .summary = "turn an arm's path into a smooth trajectory, proved as written",
    .description =
        "Usage: clearway time SCENE PATH --limits joint_limits.yaml -o OUT.yaml [OPTION...]\n\n"
        "Smooths and times any planner's path for an arm, from rest to rest. Every instant\n"
        "of the curve that the controller will run is proved free and within the limits.\n"
        "Each joint needs a velocity and an acceleration limit. The trajectory takes\n"
        "shortcuts, so only the path's ends are sure to be visited, unless you give\n"
        "--no-simplify or the path returns to its start. If PATH is a trajectory, its\n"
        "points' positions are taken as the path. If the path is not free, an existing\n"
        "output is left as it is.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if it is written; 1 if the path is not free or is outside a joint\n"
        "limit; 2 for bad input or a missing device.\n",
    .syntax = {{time_options, cli_constraint_options, cli_timing_options, cli_scene_options,
                cli_checker_options}},
    .run = run};
