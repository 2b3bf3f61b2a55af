#define CW_DOUBLE
#include "planners/tool/line.h"

#include "planners/tool/projection.h"
#include "planners/tool/trace.h"
#include "planners/tool/turn.h"

#include "base/fail.h"
#include "planners/tool/tool_pose.h"

#include <clearway/ik.h>

#include <string.h>

/* A move to one goal, and how it went. */
typedef struct move {
    size_t goal; /* as in cw_plan_info */
    cw_constraint line;
    cw_trace trace;
    double share; /* of the line, that it gets along */
} move;

static const double least_distance = 1e-6, least_angle = 1e-5; /* that a descent can keep within */

cw_status cw_line_validate(const cw_robot *robot, const cw_plan_request *request, cw_error *error)
{
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_FAIL(
            error, CW_ERROR_ARGUMENT,
            "a straight move is for an arm: a rigid body's motions are straight already");
    if (!(request->line_distance >= least_distance && is_coordinate(request->line_distance) &&
          request->line_angle >= least_angle))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a straight move cannot keep within a distance of %g and an angle of %g: "
                       "they must be at least %g and %g",
                       request->line_distance, request->line_angle, least_distance, least_angle);
    if (request->goal && !request->line_link)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a straight move to a goal state needs the link that is to go straight");
    if (request->goal && cw_robot_find_link(robot, request->line_link) == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link named '%s'",
                       request->line_link);
    for (size_t i = 0; i < request->goal_pose_count; i++)
        if (request->goal_poses[i].with_next)
            return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                           "a straight move is to one pose, and not to several at once");
    return CW_OK;
}

static pose tool_pose(const cw_search *search, const cw_constraint *line, const double *state)
{
    const cw_robot *arm = search->space.robot;
    return tool_pose_at(arm, state, cw_robot_find_link(arm, line->link), line->tool);
}

/* A line from the start, which has yet to be given its end. */
static cw_constraint line_of(const cw_search *search, const char *link, const double tool[7])
{
    cw_constraint line = CW_CONSTRAINT_INIT;
    line.kind = CW_CONSTRAINT_LINE;
    line.link = link;
    line.distance = search->request->line_distance;
    line.angle = search->request->line_angle;
    if (tool)
        memcpy(line.tool, tool, sizeof line.tool);
    pose_store(line.from, tool_pose(search, &line, search->request->start));
    return line;
}

static int count_free_turns(const cw_pose_goal *goal)
{
    const double *angles = goal->orientation_tolerance;
    return (angles[0] >= M_PI) + (angles[1] >= M_PI) + (angles[2] >= M_PI);
}

/* Along and about the goal's free axes, the tool stays as it starts. */
static pose end_of_line(const cw_pose_goal *goal, pose start)
{
    const pose wanted = pose_from_doubles(goal->pose);
    const transform frame = transform_of(wanted.turn, wanted.position);
    double own[7];
    pose_store(own, (pose){unplace_point(&frame, start.position),
                           quat_multiply(quat_conjugate(wanted.turn), start.turn)});
    for (int k = 0; k < 3; k++) {
        if (isfinite(goal->position_tolerance[k]))
            own[k] = 0;
        if (goal->orientation_tolerance[k] < M_PI || count_free_turns(goal) == 2)
            own[3 + k] = 0;
    }
    if (!(vec_size(vec_from_doubles(own + 3)) > 1e-9))
        own[6] = 1;
    return pose_compose(wanted, pose_from_doubles(own));
}

static void stop_at(move *m, size_t segment, double time, cw_plan_outcome outcome)
{
    const double *shares = m->trace.shares.values + segment;
    const double share = shares[0] + time * (shares[1] - shares[0]);
    if (share > m->share && m->trace.outcome != CW_PLAN_SOLVED)
        return;
    m->share = share;
    m->trace.outcome = outcome;
}

static void stop_at_contact(cw_search *search, move *m, cw_result found)
{
    const double *from = cw_states_at(&m->trace.path, found.segment);
    cw_result first = CW_RESULT_INIT;
    double until = 0;
    if (search->status == CW_OK)
        search->status = cw_check_prefix(search->checker, from, from + search->space.dof, &until,
                                         &first, search->error);
    const bool is_contact = first.verdict != CW_VERDICT_FREE;
    stop_at(m, found.segment, is_contact ? until : 0, CW_PLAN_LINE_BLOCKED);
    first.segment = found.segment;
    m->trace.obstruction = is_contact ? first : found;
}

/* Finds the first contact or broken constraint, which comes before whatever ended the trace. */
static void prove_trace(cw_search *search, move *m)
{
    const cw_states *path = &m->trace.path;
    m->share = 0;
    if (search->status != CW_OK || !m->trace.shares.values || path->count < 2)
        return;
    m->share = m->trace.shares.values[path->count - 1];
    cw_result found;
    if (!cw_search_proves_path(search, path->values, path->count, &found))
        stop_at_contact(search, m, found);
    if (!search->projection)
        return;
    const cw_constraint_result kept =
        cw_constraints_prove_path(&search->projection->constraints, path->values, path->count);
    if (kept.verdict != CW_VERDICT_FREE)
        stop_at(m, kept.segment, kept.time, CW_PLAN_LINE_BREAKS_CONSTRAINT);
}

static void move_to_state(cw_search *search, const double *goal, move *m)
{
    m->line = line_of(search, search->request->line_link, NULL);
    pose_store(m->line.to, tool_pose(search, &m->line, goal));
    cw_trace_line(search, &m->line, goal, &m->trace);
    if (m->trace.outcome != CW_PLAN_SOLVED) { /* the line itself tells better what is wrong */
        cw_trace_line(search, &m->line, NULL, &m->trace);
        if (m->trace.outcome == CW_PLAN_SOLVED)
            m->trace.outcome = CW_PLAN_LINE_OTHER_POSTURE;
    }
    prove_trace(search, m);
}

/* The trace may end a little off the pose, if the joints cannot meet that exactly. */
static void hold_to_goal(cw_search *search, const cw_pose_goal *goal, move *m)
{
    const cw_robot *arm = search->space.robot;
    const cw_states *path = &m->trace.path;
    bool met = false;
    cw_constraint_result kept = CW_CONSTRAINT_RESULT_INIT;
    search->status =
        cw_ik_follow(arm, goal, 1, cw_states_at(path, path->count - 1), &met, search->error);
    if (search->status == CW_OK)
        search->status = cw_check_path_constraints(arm, path->values, path->count, &m->line, 1,
                                                   &kept, search->error);
    if (met && kept.verdict == CW_VERDICT_FREE)
        return;
    m->trace.path.count = --m->trace.shares.count;
    m->trace.outcome = CW_PLAN_LINE_SINGULAR;
}

static void move_to_pose(cw_search *search, const cw_pose_goal *goal, bool turns_freely, move *m)
{
    m->line = line_of(search, goal->link, goal->tool);
    pose_store(m->line.to, end_of_line(goal, pose_from_doubles(m->line.from)));
    if (turns_freely)
        m->line.angle = INFINITY;
    cw_trace_line(search, &m->line, NULL, &m->trace);
    if (m->trace.outcome == CW_PLAN_SOLVED)
        hold_to_goal(search, goal, m);
    prove_trace(search, m);
}

/* Keeps the better of two moves in `best`. Returns whether to try another. */
static bool keep_better(const cw_search *search, move *best, move *other)
{
    if (other->trace.outcome == CW_PLAN_SOLVED || other->share > best->share) {
        const move worse = *best;
        *best = *other;
        *other = worse;
    }
    if (best->trace.outcome == CW_PLAN_SOLVED)
        return false;
    if (search->cancelled || search->timed_out)
        best->trace.outcome = search->cancelled ? CW_PLAN_CANCELLED : CW_PLAN_TIMED_OUT;
    return search->status == CW_OK && !search->cancelled && !search->timed_out;
}

/* An arm with few joints cannot keep its orientation, so for a position alone it then need not. */
static void try_goals(cw_search *search, move *best, move *next)
{
    const cw_plan_request *request = search->request;
    const size_t states = cw_goal_state_count(request);
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < states + request->goal_pose_count; i++) {
        next->goal = i;
        if (i < states)
            move_to_state(search, request->goal + i * search->space.dof, next);
        else
            move_to_pose(search, &request->goal_poses[i - states], false, next);
        goes_on = keep_better(search, best, next);
    }
    for (size_t i = 0; goes_on && i < request->goal_pose_count; i++) {
        if (count_free_turns(&request->goal_poses[i]) < 3)
            continue;
        next->goal = states + i;
        move_to_pose(search, &request->goal_poses[i], true, next);
        goes_on = keep_better(search, best, next);
    }
}

/* An arm that stretches for what it cannot reach ends in a singularity too. */
static void explain_singularity(cw_search *search, size_t goal)
{
    const size_t states = cw_goal_state_count(search->request);
    if (goal < states || search->status != CW_OK)
        return;
    cw_ik_request request = CW_IK_REQUEST_INIT;
    request.goals = &search->request->goal_poses[goal - states];
    request.near = search->request->start;
    cw_ik_result result = CW_IK_RESULT_INIT;
    search->status =
        cw_ik_solve(search->checker, &request, search->scratch, NULL, &result, search->error);
    if (result.outcome != CW_IK_OUT_OF_REACH)
        return;
    search->info.outcome = CW_PLAN_OUT_OF_REACH;
    search->info.position_error = result.position_error;
    search->info.orientation_error = result.orientation_error;
}

bool cw_line_plan(cw_search *search, cw_constraint *line, cw_result *obstruction)
{
    move best = {.share = -1}, next = {0};
    try_goals(search, &best, &next);
    cw_plan_info *info = &search->info;
    info->outcome = best.trace.outcome;
    info->goal = best.goal;
    info->line_share = best.share;
    info->line_length = vec_length(vec_between(best.line.to, best.line.from));
    *line = best.line;
    if (info->outcome == CW_PLAN_LINE_BLOCKED)
        *obstruction = best.trace.obstruction;
    if (info->outcome == CW_PLAN_LINE_SINGULAR)
        explain_singularity(search, best.goal);
    const cw_states *path = &best.trace.path;
    const bool solved = info->outcome == CW_PLAN_SOLVED && search->status == CW_OK &&
                        cw_search_allocated(search, cw_states_splice(&search->path, 0, 0,
                                                                     path->values, path->count));
    cw_trace_free(&best.trace);
    cw_trace_free(&next.trace);
    return solved;
}
