#include "cli/hints.h"
#include "cli/least_clearance.h"
#include "cli/plan/job.h"
#include "cli/witness.h"

#include <math.h>

/* What was not free, if anything. */
static const char *subject_of(cw_plan_outcome outcome)
{
    switch (outcome) {
    case CW_PLAN_START_NOT_FREE:
        return "the start";
    case CW_PLAN_GOAL_NOT_FREE:
        return "the goal";
    case CW_PLAN_NOT_PROVED:
        return "the planner's path";
    default:
        return NULL;
    }
}

static bool line_stops_short(const plan_job *job)
{
    return job->info.outcome >= CW_PLAN_LINE_BLOCKED ||
           (job->request.linear && job->info.outcome == CW_PLAN_OUT_OF_REACH);
}

static void report_constraints(const plan_job *job, FILE *stream, json_t *json)
{
    size_t count;
    const cw_constraint *constraints = cw_plan_constraints(job->plan, &count);
    cli_constraints_report(constraints, count, stream, json);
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
    report_constraints(job, stream, NULL);
    const cli_goal_poses *poses = &job->goal_poses;
    const size_t alternatives = cli_goal_poses_option(poses, poses->count);
    if (alternatives > 1)
        cli_print(stream, "it reaches --goal-pose %zu of %zu\n",
                  cli_goal_poses_option(poses, job->info.goal) + 1, alternatives);
}

static void print_out_of_reach(FILE *stream, const cw_plan_info *info)
{
    (void)fputs("the goal is out of reach: no state within the joint limits was found to "
                "meet its pose; the nearest misses by ",
                stream);
    if (info->position_error > 0)
        cli_print(stream, "%.3g m%s", info->position_error,
                  info->orientation_error > 0 ? " and " : "");
    if (info->orientation_error > 0 || info->position_error == 0)
        cli_print(stream, "%.3g rad", info->orientation_error);
    (void)fputs("\n", stream);
}

static void print_line_stop(FILE *stream, const plan_job *job, const cw_result *obstruction)
{
    const cw_plan_info *info = &job->info;
    if (info->outcome == CW_PLAN_LINE_OTHER_POSTURE) {
        (void)fputs("no plan: the straight move gets to the goal's pose, but in another posture: "
                    "give that pose as --goal-pose, or leave out --linear\n",
                    stream);
        return;
    }
    cli_print(stream, "no plan: the straight move stops %.1f%% of the way",
              floor(1000 * info->line_share) / 10);
    if (info->line_length >= job->request.line_distance)
        cli_print(stream, ", after %.3g of %.3g m", info->line_share * info->line_length,
                  info->line_length);
    (void)fputs(": ", stream);
    if (info->outcome == CW_PLAN_OUT_OF_REACH)
        print_out_of_reach(stream, info);
    else if (info->outcome == CW_PLAN_LINE_SINGULAR)
        (void)fputs("the arm is at a singularity, where its joints cannot follow the line\n",
                    stream);
    else if (info->outcome == CW_PLAN_LINE_BREAKS_CONSTRAINT)
        (void)fputs("it leaves the orientation that is to be kept\n", stream);
    else if (obstruction->reason == CW_REASON_JOINT_LIMIT)
        cli_print(stream, "joint '%s' is at its limit\n",
                  cli_arm_link(job->setup.info.robot, obstruction->link).joint);
    else
        cli_witness_print(stream, job->setup.checker, obstruction, false);
}

/* For a search that has ended without a path. */
static void print_goal_states(FILE *stream, const plan_job *job)
{
    const size_t count = job->info.goal_states;
    if (job->request.goal_pose_count > 0 && count > 0)
        cli_print(stream, "the goal can be met, by %zu free state%s, but no path to %s was found\n",
                  count, count == 1 ? "" : "s", count == 1 ? "it" : "them");
}

static void print_outcome(FILE *stream, const plan_job *job, const cw_result *obstruction)
{
    const cw_plan_info *info = &job->info;
    const char *subject = subject_of(info->outcome);
    if (subject) {
        cli_print(stream, "no plan: %s is %s: ", subject, cw_verdict_name(obstruction->verdict));
        if (info->outcome == CW_PLAN_GOAL_NOT_FREE && job->request.goal_pose_count > 0 &&
            obstruction->verdict == CW_VERDICT_BLOCKED)
            (void)fputs("every solution that was found for it collides; most often, ", stream);
        cli_witness_print(stream, job->setup.checker, obstruction,
                          info->outcome == CW_PLAN_NOT_PROVED);
    } else if (info->outcome == CW_PLAN_SOLVED) {
        print_solved(stream, job);
    } else if (line_stops_short(job)) {
        print_line_stop(stream, job, obstruction);
    } else if (info->outcome == CW_PLAN_START_BREAKS_CONSTRAINT ||
               info->outcome == CW_PLAN_GOAL_BREAKS_CONSTRAINT) {
        const bool at_start = info->outcome == CW_PLAN_START_BREAKS_CONSTRAINT;
        cli_print(stream, "no plan: the %s is outside the orientation that is to be kept%s\n",
                  at_start ? "start" : "goal",
                  at_start || job->request.goal ? "" : ", in every state that was found for it");
    } else if (info->outcome == CW_PLAN_OUT_OF_REACH) {
        (void)fputs("no plan: ", stream);
        print_out_of_reach(stream, info);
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

static void report_goals(json_t *json, const plan_job *job)
{
    const cw_plan_info *info = &job->info;
    cli_json_set(json, "goal_states", json_integer((json_int_t)info->goal_states));
    if (info->outcome == CW_PLAN_SOLVED && job->goal_poses.count > 0)
        cli_json_set(json, "goal_pose",
                     json_integer((json_int_t)cli_goal_poses_option(&job->goal_poses, info->goal)));
    if (info->outcome == CW_PLAN_OUT_OF_REACH) {
        cli_json_set(json, "position_error", json_real(info->position_error));
        cli_json_set(json, "orientation_error", json_real(info->orientation_error));
    }
}

static void report_json(json_t *json, const plan_job *job, const cw_result *obstruction)
{
    const cw_plan_info *info = &job->info;
    cli_setup_report(&job->setup, json);
    cli_json_set(json, "solved", json_boolean(info->outcome == CW_PLAN_SOLVED));
    cli_json_set(json, "outcome", json_string(cw_plan_outcome_name(info->outcome)));
    cli_json_set(json, "plan_seconds", json_real(info->plan_seconds));
    cli_json_set(json, "simplify_seconds", json_real(info->simplify_seconds));
    cli_json_set(json, "states", json_integer((json_int_t)info->state_count));
    cli_json_set(json, "length", json_real(info->length));
    cli_json_set(json, "nodes", json_integer((json_int_t)info->nodes));
    cli_json_set(json, "checks", json_integer((json_int_t)info->checks));
    cli_json_set(json, "planner", cli_json_text(cw_planner_get_def(job->planner)->name));
    cli_json_set(json, "figures", figures_json(job->plan));
    report_goals(json, job);
    if (info->outcome == CW_PLAN_SOLVED && job->timed)
        cli_timing_report(&job->timing, &job->setup, json);
    else if (info->outcome == CW_PLAN_SOLVED && cli_is_arm(job->setup.info.robot))
        cli_clearance_report(&job->setup, job->clearance, json);
    if (info->outcome == CW_PLAN_SOLVED)
        report_constraints(job, NULL, json);
    if (job->request.linear) {
        cli_json_set(json, "line_length", json_real(info->line_length));
        cli_json_set(json, "line_share", json_real(info->line_share));
    }
    if (subject_of(info->outcome) || info->outcome == CW_PLAN_LINE_BLOCKED)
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
    if (job->info.outcome == CW_PLAN_TIMED_OUT || job->info.outcome == CW_PLAN_GAVE_UP)
        print_goal_states(stream, job);
    if (!json)
        cli_setup_print_assumptions(&job->setup, stream);
    const bool one_goal = job->request.goal_count <= 1 && job->request.goal_pose_count == 0;
    if (job->info.outcome == CW_PLAN_START_NOT_FREE)
        cli_suggest_for_start(&job->setup, &job->obstruction, job->request.start);
    if (job->info.outcome == CW_PLAN_GOAL_NOT_FREE)
        cli_suggest(job->setup.checker, &job->obstruction, one_goal ? job->request.goal : NULL,
                    "goal");
}
