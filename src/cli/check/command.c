/* clearway check: proves a path, or a batch of separate motions. */
#include "cli/command.h"
#include "cli/proof.h"
#include "cli/setup.h"
#include "cli/witness.h"

#include <stdlib.h>

static const cli_option check_options[] = {
    {"motions", "FILE", "check separate motions, two states a row", 0}, CLI_PROOF_OPTION, {0}};

typedef struct check_job {
    cli_setup setup;
    const char *file;
    const char *proof_file; /* NULL without --proof */
    bool separate;          /* the rows are motions, not the states of a path */
    cw_rows *rows;

    size_t count; /* of verdicts */
    uint8_t *verdicts;
    size_t tally[CW_VERDICT_BLOCKED + 1];
    cw_result path_result;
    cw_result *motion_results; /* only if they are to be printed */
    double seconds;
} check_job;

static cw_status load(check_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    job->separate = cli_value(arguments, "motions");
    job->file = job->separate ? cli_value(arguments, "motions") : cli_take_operand(arguments);
    if (!job->file)
        return CLI_MISUSE(error, "nothing to check: give a scene, then PATH or --motions FILE");
    CW_TRY(cli_refuse_more_operands(arguments, error));
    job->proof_file = cli_value(arguments, "proof");
    if (job->proof_file && job->separate)
        return CLI_MISUSE(error, "--proof is for a path, not for --motions");

    const size_t per_row = job->separate ? 2 : 1;
    CW_TRY(cw_rows_read(cli_stream_or_file(job->file, "/dev/stdin"), &job->rows, error));
    cli_setup_choose_motion(&job->setup, job->rows, per_row);
    CW_TRY(cli_setup_load(&job->setup, error));
    CW_TRY(cli_setup_read_states(&job->setup, job->rows, per_row, error));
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

static cw_status prove(check_job *job, bool as_text, cw_error *error)
{
    const size_t rows = cw_rows_count(job->rows);
    const bool explain_each = job->separate && as_text;
    job->count = job->separate || rows == 1 ? rows : rows - 1;
    job->verdicts = calloc(job->count, sizeof *job->verdicts);
    job->motion_results = explain_each ? calloc(job->count, sizeof(cw_result)) : NULL;
    if (!job->verdicts || (explain_each && !job->motion_results))
        return CW_OUT_OF_MEMORY(error, "for the results");

    const double began = cw_clock();
    CW_TRY(job->separate ? prove_motions(job, error)
                         : cw_check_path(job->setup.checker, cw_rows_values(job->rows), rows,
                                         job->verdicts, &job->path_result, error));
    job->seconds = cw_clock() - began;
    for (size_t i = 0; i < job->count; i++)
        job->tally[job->verdicts[i]]++;
    return CW_OK;
}

static cw_verdict overall_verdict(const check_job *job)
{
    if (job->tally[CW_VERDICT_BLOCKED] > 0)
        return CW_VERDICT_BLOCKED;
    return job->tally[CW_VERDICT_FREE] == job->count ? CW_VERDICT_FREE : CW_VERDICT_UNDECIDED;
}

static void print_motions(const check_job *job)
{
    for (size_t i = 0; i < job->count && !ferror(stdout); i++) {
        printf("%s", cw_verdict_name((cw_verdict)job->verdicts[i]));
        if (job->verdicts[i] == CW_VERDICT_FREE) {
            printf("\n");
        } else {
            printf(" on line %zu: ", cw_rows_line(job->rows, i));
            cli_witness_print(stdout, job->setup.checker, &job->motion_results[i], true);
        }
    }
    (void)fflush(stdout); /* so that the summary comes last on a terminal */
    cli_say("%zu free, %zu blocked, %zu undecided, in %.3g s", job->tally[CW_VERDICT_FREE],
            job->tally[CW_VERDICT_BLOCKED], job->tally[CW_VERDICT_UNDECIDED], job->seconds);
}

static void print_segment(const check_job *job, cw_verdict verdict, size_t segment)
{
    cli_print(stdout, "%s in segment %zu (lines %zu to %zu of %s)", cw_verdict_name(verdict),
              segment, cw_rows_line(job->rows, segment), cw_rows_line(job->rows, segment + 1),
              job->file);
}

static void print_free_path(const check_job *job)
{
    if (cw_rows_count(job->rows) == 1)
        printf("free: the one state is proved clear");
    else
        printf("free: %zu segment%s proved clear at every instant", job->count,
               job->count == 1 ? " is" : "s are");
    if (job->setup.checker_def.margin > 0)
        printf(", by more than %g", job->setup.checker_def.margin);
    printf("\n");
}

static void print_path(const check_job *job)
{
    const cw_result *result = &job->path_result;
    if (overall_verdict(job) == CW_VERDICT_FREE) {
        print_free_path(job);
        return;
    }
    const bool moving = cw_rows_count(job->rows) > 1;
    if (moving)
        print_segment(job, result->verdict, result->segment);
    else
        cli_print(stdout, "%s at the one state (line %zu of %s)", cw_verdict_name(result->verdict),
                  cw_rows_line(job->rows, 0), job->file);
    printf(": ");
    cli_witness_print(stdout, job->setup.checker, result, moving);
    for (size_t i = 0; i < job->count; i++)
        if (i != result->segment && job->verdicts[i] != CW_VERDICT_FREE) {
            printf("also ");
            print_segment(job, (cw_verdict)job->verdicts[i], i);
            printf("\n");
        }
}

static void report_json(const check_job *job, json_t *json)
{
    cli_setup_report(&job->setup, json);
    cli_json_set(json, "check_seconds", json_real(job->seconds));
    cli_json_set(json, "verdict", json_string(cw_verdict_name(overall_verdict(job))));
    json_t *verdicts = json_array();
    for (size_t i = 0; i < job->count; i++)
        (void)json_array_append_new(verdicts,
                                    json_string(cw_verdict_name((cw_verdict)job->verdicts[i])));
    cli_json_set(json, "verdicts", verdicts);
    if (job->separate || overall_verdict(job) == CW_VERDICT_FREE)
        return;
    const size_t segment = job->path_result.segment;
    json_t *witness = cli_witness_json(job->setup.checker, &job->path_result);
    cli_json_set(witness, "segment", json_integer((json_int_t)segment));
    cli_json_set(witness, "line", json_integer((json_int_t)cw_rows_line(job->rows, segment)));
    cli_json_set(json, "witness", witness);
}

/* A motion's witness may lie anywhere along it, so the first state gets a query of its own. */
static void advise_on_start(const check_job *job)
{
    cw_result result = CW_RESULT_INIT;
    (void)fflush(stdout);
    if (cw_check_state(job->setup.checker, cw_rows_values(job->rows), &result, NULL) == CW_OK)
        cli_witness_suggest(job->setup.checker, &result);
}

static void advise_on_long_step(const check_job *job)
{
    const size_t segment = job->path_result.segment, dof = cw_rows_width(job->rows);
    const double *from = cw_rows_values(job->rows) + segment * dof;
    (void)fflush(stdout);
    if (!job->separate && cw_rows_count(job->rows) > 1 && job->verdicts[segment] != CW_VERDICT_FREE)
        cli_explain_long_step(job->setup.info.robot, from, from + dof,
                              cw_rows_line(job->rows, segment + 1));
}

static cw_status check(check_job *job, cli_arguments *arguments, cli_report *report,
                       cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    CW_TRY(prove(job, !report->json, error));
    if (overall_verdict(job) == CW_VERDICT_FREE)
        CW_TRY(cli_proof_write(&job->setup, job->proof_file, cw_rows_values(job->rows),
                               cw_rows_count(job->rows), report->json, error));
    else if (job->proof_file)
        cli_say("no proof is written, as the path is not free");
    if (report->json)
        report_json(job, report->json);
    else if (job->separate)
        print_motions(job);
    else
        print_path(job);
    if (!report->json)
        cli_setup_print_assumptions(&job->setup, job->separate ? stderr : stdout);
    advise_on_long_step(job);
    if (job->verdicts[0] == CW_VERDICT_BLOCKED && cli_is_arm(job->setup.info.robot))
        advise_on_start(job);
    if (overall_verdict(job) == CW_VERDICT_FREE)
        report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    check_job job = {.path_result = CW_RESULT_INIT};
    const cw_status status = check(&job, arguments, report, error);
    free(job.motion_results);
    free(job.verdicts);
    cw_rows_destroy(job.rows);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .summary = "prove a path, or many separate motions, free of collision",
    .description =
        "Usage: clearway check SCENE PATH [OPTION...]\n"
        "       clearway check SCENE --motions FILE [OPTION...]\n\n"
        "Proves that the robot is clear of the world at every instant of a path, or\n"
        "says when and where it is not. PATH has one state a row. With --motions, each\n"
        "row gets a line that starts with free, blocked or undecided. The file '-' is\n"
        "standard input.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if all is free, 1 if not, 2 for bad input or a missing device.\n",
    .syntax = {{check_options, cli_scene_options, cli_checker_options}},
    .run = run};
