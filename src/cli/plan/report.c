#include "cli/least_clearance.h"
#include "cli/plan/job.h"
#include "cli/witness.h"

typedef struct outcome_text {
    const char *key;     /* for JSON */
    const char *subject; /* what was not free, if anything */
} outcome_text;

static outcome_text text_of(cw_plan_outcome outcome)
{
    switch (outcome) {
    case CW_PLAN_SOLVED:
        return (outcome_text){"solved", NULL};
    case CW_PLAN_CANCELLED:
        return (outcome_text){"cancelled", NULL};
    case CW_PLAN_START_NOT_FREE:
        return (outcome_text){"start_not_free", "the start"};
    case CW_PLAN_GOAL_NOT_FREE:
        return (outcome_text){"goal_not_free", "the goal"};
    case CW_PLAN_NOT_PROVED:
        return (outcome_text){"not_proved", "the planner's path"};
    case CW_PLAN_GAVE_UP:
        return (outcome_text){"gave_up", NULL};
    case CW_PLAN_TIMED_OUT:
        break;
    }
    return (outcome_text){"timed_out", NULL};
}

static void print_solved(FILE *stream, const plan_job *job)
{
    (void)fputs("solved: ", stream);
    if (job->timed)
        cli_timing_print(&job->timing, &job->setup, stream);
    else
        cli_print(stream, "wrote a proven path of %zu states to %s", job->info.state_count,
                  job->output);
    if (!job->timed && cli_is_arm(job->setup.info.robot))
        cli_clearance_print(&job->setup, job->clearance, stream);
    cli_print(stream, " (found in %.3g s, shortened in %.3g s", job->info.plan_seconds,
              job->info.simplify_seconds);
    if (job->timed)
        cli_print(stream, ", timed in %.3g s", job->timing.seconds);
    (void)fputs(")\n", stream);
}

static void print_outcome(FILE *stream, const plan_job *job, const cw_result *obstruction)
{
    const cw_plan_info *info = &job->info;
    const char *subject = text_of(info->outcome).subject;
    if (subject) {
        cli_print(stream, "no plan: %s is %s: ", subject, cw_verdict_name(obstruction->verdict));
        cli_witness_print(stream, job->setup.checker, obstruction,
                          info->outcome == CW_PLAN_NOT_PROVED);
    } else if (info->outcome == CW_PLAN_SOLVED) {
        print_solved(stream, job);
    } else if (info->outcome == CW_PLAN_CANCELLED) {
        cli_print(stream, "no plan: interrupted after %.3g s\n", info->plan_seconds);
    } else if (info->outcome == CW_PLAN_GAVE_UP) {
        cli_print(stream, "no plan: %s gave up after %.3g s; there may still be one\n",
                  cw_planner_get_def(job->planner)->name, info->plan_seconds);
    } else {
        cli_print(stream,
                  "no plan: none found within the time limit of %g s; there may still be one, "
                  "so try a longer --time%s\n",
                  job->request.time_limit,
                  cli_is_arm(job->setup.info.robot) ? "" : " or a larger --volume");
    }
}

static json_t *figures_json(const cw_plan *plan)
{
    json_t *json = json_object();
    const char *name;
    double value = 0;
    for (size_t i = 0; plan && (name = cw_plan_figure(plan, i, &value)); i++)
        cli_json_set(json, name, json_real(value));
    return json;
}

static void report_json(json_t *json, const plan_job *job, const cw_result *obstruction)
{
    const cw_plan_info *info = &job->info;
    cli_setup_report(&job->setup, json);
    cli_json_set(json, "solved", json_boolean(info->outcome == CW_PLAN_SOLVED));
    cli_json_set(json, "outcome", json_string(text_of(info->outcome).key));
    cli_json_set(json, "plan_seconds", json_real(info->plan_seconds));
    cli_json_set(json, "simplify_seconds", json_real(info->simplify_seconds));
    cli_json_set(json, "states", json_integer((json_int_t)info->state_count));
    cli_json_set(json, "length", json_real(info->length));
    cli_json_set(json, "nodes", json_integer((json_int_t)info->nodes));
    cli_json_set(json, "checks", json_integer((json_int_t)info->checks));
    cli_json_set(json, "planner", cli_json_text(cw_planner_get_def(job->planner)->name));
    cli_json_set(json, "figures", figures_json(job->plan));
    if (info->outcome == CW_PLAN_SOLVED && job->timed)
        cli_timing_report(&job->timing, &job->setup, json);
    else if (info->outcome == CW_PLAN_SOLVED && cli_is_arm(job->setup.info.robot))
        cli_clearance_report(&job->setup, job->clearance, json);
    if (text_of(info->outcome).subject)
        cli_json_set(json, "witness", cli_witness_json(job->setup.checker, obstruction));
}

void plan_report(const plan_job *job, json_t *json)
{
    const bool solved = job->info.outcome == CW_PLAN_SOLVED;
    if (json)
        report_json(json, job, &job->obstruction);
    FILE *stream = solved && !job->to_stdout ? stdout : stderr;
    if (!solved || !json)
        print_outcome(stream, job, &job->obstruction);
    if (!json)
        cli_setup_print_assumptions(&job->setup, stream);
    if (job->info.outcome == CW_PLAN_START_NOT_FREE)
        cli_witness_suggest(job->setup.checker, &job->obstruction);
}
