/* clearway check: proves a path, a trajectory, or a batch of separate motions. */
#include "cli/command.h"
#include "cli/check/distances.h"
#include "cli/check/job.h"
#include "cli/proof.h"
#include "cli/witness.h"

#include <stdlib.h>

static const cli_option check_options[] = {
    {"motions", "FILE", "check separate motions, two states a row", 0},
    {"distances", NULL, "give the nearest pairs at each row or point", 0},
    CLI_START_OPTION,
    CLI_PROOF_OPTION,
    {0}};

static cw_status load_motions(check_job *job, cw_error *error)
{
    CW_TRY(cw_rows_read(cli_stream_or_file(job->file, "/dev/stdin"), &job->rows, error));
    cli_setup_choose_motion(&job->setup, job->rows, 2);
    CW_TRY(cli_setup_load(&job->setup, error));
    return cli_setup_read_states(&job->setup, job->rows, 2, error);
}

static cw_status load(check_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    CW_TRY(check_movers_read(&job->movers, &job->setup, arguments, error));
    job->separate = cli_value(arguments, "motions");
    job->file = job->separate ? cli_value(arguments, "motions") : cli_take_operand(arguments);
    if (!job->file)
        return CLI_MISUSE(error, "nothing to check: give a scene, then PATH or --motions FILE");
    CW_TRY(cli_refuse_more_operands(arguments, error));
    job->proof_file = cli_value(arguments, "proof");
    if (job->proof_file && job->separate)
        return CLI_MISUSE(error, "--proof is for a path, not for --motions");

    const char *start = cli_value(arguments, "start");
    if (start && job->separate)
        return CLI_MISUSE(error, "--start is for a trajectory, not for --motions");
    if (cli_value(arguments, "distances") && job->separate)
        return CLI_MISUSE(error, "--distances is for a path or a trajectory, not for --motions");
    if (job->separate)
        return load_motions(job, error);

    CW_TRY(cli_motion_load(&job->motion, &job->setup, job->file, start, error));
    job->rows = job->motion.rows;
    CW_TRY(check_movers_load(&job->movers, &job->setup, job->motion.trajectory, error));
    return cli_proof_probe(&job->setup, job->proof_file, job->file, error);
}

static cw_status prove_motions(check_job *job, cw_error *error)
{
    cw_batch batch = CW_BATCH_INIT;
    batch.count = job->count;
    batch.stride = cw_rows_width(job->rows);
    batch.from = cw_rows_values(job->rows);
    batch.to = batch.from + batch.stride / 2;
    batch.verdicts = job->verdicts;
    batch.results = job->motion_results;
    CW_TRY(cw_check_batch(job->setup.checker, &batch, error));
    const cw_robot *robot = job->setup.info.robot;
    for (size_t i = 0; cli_is_arm(robot) && i < 2 * job->count; i++) {
        cw_result *breach = batch.results ? &batch.results[i / 2] : NULL;
        if (cw_check_limits(robot, batch.from + i * cw_robot_dof(robot), breach))
            continue;
        job->verdicts[i / 2] = CW_VERDICT_BLOCKED;
        if (breach)
            breach->time = (double)(i % 2);
    }
    return CW_OK;
}

static cw_status prove_trajectory(check_job *job, cw_error *error)
{
    const cw_trajectory *trajectory = job->motion.trajectory;
    CW_TRY(cw_check_among_movers(job->setup.checker, trajectory, job->movers.defs,
                                 job->movers.count, job->verdicts, &job->path_result,
                                 &job->movers.met, error));
    if (job->path_result.verdict != CW_VERDICT_FREE)
        (void)cw_check_trajectory_limits(job->setup.info.robot, trajectory, &job->breach);
    cli_witness_blame(job->setup.info.robot, trajectory, &job->path_result);
    cli_witness_blame(job->setup.info.robot, trajectory, &job->breach);
    return CW_OK;
}

static cw_status prove_path(check_job *job, cw_error *error)
{
    return cw_check_path(job->setup.checker, cw_rows_values(job->rows), cw_rows_count(job->rows),
                         job->verdicts, &job->path_result, error);
}

static size_t count_verdicts(const check_job *job)
{
    if (job->motion.trajectory)
        return cw_trajectory_segment_count(job->motion.trajectory);
    const size_t rows = cw_rows_count(job->rows);
    return job->separate || rows == 1 ? rows : rows - 1;
}

static cw_status prove(check_job *job, bool as_text, cw_error *error)
{
    const bool explain_each = job->separate && as_text;
    job->count = count_verdicts(job);
    job->verdicts = calloc(job->count, sizeof *job->verdicts);
    job->motion_results = explain_each ? calloc(job->count, sizeof(cw_result)) : NULL;
    if (!job->verdicts || (explain_each && !job->motion_results))
        return CW_OUT_OF_MEMORY(error, "for the results");

    const double began = cw_clock();
    CW_TRY((job->separate ? prove_motions : job->rows ? prove_path : prove_trajectory)(job, error));
    job->seconds = cw_clock() - began;
    for (size_t i = 0; i < job->count; i++)
        job->tally[job->verdicts[i]]++;
    return CW_OK;
}

static cw_status check(check_job *job, cli_arguments *arguments, cli_report *report,
                       cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    CW_TRY(prove(job, !report->json, error));
    if (overall_verdict(job) == CW_VERDICT_FREE && job->proof_file)
        CW_TRY(job->rows ? cli_proof_write(&job->setup, job->proof_file, cw_rows_values(job->rows),
                                           cw_rows_count(job->rows), report->json, error)
                         : cli_proof_write_trajectory(&job->setup, job->proof_file,
                                                      job->motion.trajectory, report->json, error));
    else if (job->proof_file)
        cli_say("no proof is written, as the %s is not free", job->rows ? "path" : "trajectory");
    check_report(job, report->json);
    if (cli_value(arguments, "distances"))
        CW_TRY(check_report_distances(job, report->json, error));
    if (overall_verdict(job) == CW_VERDICT_FREE)
        report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    check_job job = {.path_result = CW_RESULT_INIT, .breach = CW_RESULT_INIT};
    const cw_status status = check(&job, arguments, report, error);
    free(job.motion_results);
    free(job.verdicts);
    if (job.separate)
        cw_rows_destroy(job.rows);
    check_movers_close(&job.movers);
    cli_motion_close(&job.motion);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .summary = "prove a path, a trajectory or separate motions free of collision",
    .description =
        "Usage: clearway check SCENE PATH [OPTION...]\n"
        "       clearway check SCENE TRAJECTORY [OPTION...]\n"
        "       clearway check SCENE --motions FILE [OPTION...]\n\n"
        "Proves that the robot is clear of the world at every instant of a path, or\n"
        "says when and where it is not. PATH has one state a row. With --motions, each\n"
        "row gets a line that starts with free, blocked or undecided. The file '-' is\n"
        "standard input.\n\n"
        "TRAJECTORY is a ROS JointTrajectory (.yaml), or a table with a 'time' column and\n"
        "optional JOINT_vel and JOINT_acc columns. It is proved on the controller's\n"
        "curves, and within the limits of position, velocity, acceleration and "
        "jerk.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if all is free, 1 if not, 2 for bad input or a missing device.\n",
    .syntax = {{check_options, check_mover_options, cli_scene_options, cli_checker_options}},
    .run = run};
