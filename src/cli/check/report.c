/* What clearway check says. */
#include "cli/check/job.h"
#include "cli/hints.h"
#include "cli/witness.h"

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

static bool is_one_state(const check_job *job)
{
    return cli_motion_line(&job->motion, 1) == 0;
}

static void print_segment(const check_job *job, cw_verdict verdict, size_t segment)
{
    const size_t first = cli_motion_line(&job->motion, segment);
    const size_t last = cli_motion_line(&job->motion, segment + 1);
    printf("%s ", cw_verdict_name(verdict));
    if (is_one_state(job))
        cli_print(stdout, "at the one state (line %zu of %s)", first, job->file);
    else if (first == 0)
        cli_print(stdout, "in segment 0 (from the start to line %zu of %s)", last, job->file);
    else
        cli_print(stdout, "in segment %zu (lines %zu to %zu of %s)", segment, first, last,
                  job->file);
}

static void print_free(const check_job *job)
{
    if (is_one_state(job))
        printf("free: the one state is proved clear");
    else
        printf("free: %zu segment%s proved clear at every instant", job->count,
               job->count == 1 ? " is" : "s are");
    if (job->setup.checker_def.margin > 0)
        printf(", by more than %g", job->setup.checker_def.margin);
    cli_setup_print_self_margin(&job->setup, stdout);
    if (cli_arm_has_tracking(job->setup.info.robot))
        printf(", anywhere within the tracking errors");
    if (job->motion.trajectory && cli_is_arm(job->setup.info.robot))
        printf(", and within the known limits");
    printf("\n");
}

static void print_result(const check_job *job, const cw_result *result)
{
    print_segment(job, result->verdict, result->segment);
    printf(": ");
    if (check_movers_block(&job->movers, result))
        check_movers_print(&job->movers, job->setup.checker, result);
    else if (job->motion.trajectory)
        cli_witness_print_timed(stdout, job->setup.checker, result, job->motion.trajectory);
    else
        cli_witness_print(stdout, job->setup.checker, result, !is_one_state(job));
}

/* Whether a limit is broken, though the main result is a contact. */
static bool has_other_breach(const check_job *job)
{
    return cli_is_breach(&job->breach) && !cli_is_breach(&job->path_result);
}

/* A trajectory may have a point every millisecond, so its segments are counted and not listed. */
static void print_rest_of_trajectory(const check_job *job)
{
    if (has_other_breach(job)) {
        printf("also ");
        print_result(job, &job->breach);
    }
    if (job->count - job->tally[CW_VERDICT_FREE] > 1)
        printf("%zu of %zu segments are not free\n", job->count - job->tally[CW_VERDICT_FREE],
               job->count);
}

static void print_path(const check_job *job)
{
    if (overall_verdict(job) == CW_VERDICT_FREE) {
        print_free(job);
        return;
    }
    print_result(job, &job->path_result);
    if (job->motion.trajectory)
        print_rest_of_trajectory(job);
    for (size_t i = 0; job->rows && i < job->count; i++)
        if (i != job->path_result.segment && job->verdicts[i] != CW_VERDICT_FREE) {
            printf("also ");
            print_segment(job, (cw_verdict)job->verdicts[i], i);
            printf("\n");
        }
}

static json_t *result_json(const check_job *job, const cw_result *result)
{
    const size_t line = cli_motion_line(&job->motion, result->segment);
    json_t *json = check_movers_block(&job->movers, result)
                       ? check_movers_json(&job->movers, job->setup.checker, result)
                       : cli_witness_json(job->setup.checker, result);
    cli_json_set(json, "segment", json_integer((json_int_t)result->segment));
    cli_json_set(json, "line", line ? json_integer((json_int_t)line) : NULL);
    return json;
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
    cli_json_set(json, "witness", result_json(job, &job->path_result));
    if (cli_is_breach(&job->breach))
        cli_json_set(json, "breach", result_json(job, &job->breach));
}

/* A motion's witness may lie anywhere along it, so the first state gets a query of its own. */
static void advise_on_start(const check_job *job)
{
    cw_result result = CW_RESULT_INIT;
    double first[CW_MAX_JOINTS];
    if (job->motion.trajectory)
        cw_trajectory_sample(job->motion.trajectory, 0, first, NULL, NULL);
    (void)fflush(stdout);
    const double *start = job->rows ? cw_rows_values(job->rows) : first;
    if (cw_check_state(job->setup.checker, start, &result, NULL) == CW_OK)
        cli_suggest_for_start(&job->setup, &result, start);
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

void check_report(const check_job *job, json_t *json)
{
    if (json)
        report_json(job, json);
    else if (job->separate)
        print_motions(job);
    else
        print_path(job);
    if (!json)
        cli_setup_print_assumptions(&job->setup, job->separate ? stderr : stdout);
    if (job->rows)
        advise_on_long_step(job);
    if (job->verdicts[0] == CW_VERDICT_BLOCKED)
        advise_on_start(job);
}
