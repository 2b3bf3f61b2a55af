/* Each step solves for a pose a little further on, from the state before. It halves until the
 * joints' straight motion to there is proved near the line, and grows again afterwards. */
#define CW_DOUBLE
#include "planners/tool/trace.h"

#include "planners/ik/descent.h"
#include "planners/tool/constraints.h"

#include "base/fail.h"
#include "math/vector.h"

#include <clearway/inspect.h>

#include <string.h>

static const double reserve = 0.75;        /* of the tolerances, left for timing */
static const double state_share = 1.0 / 8; /* of them, for joints that cannot meet a pose exactly */
static const double longest_step = 0.25;   /* of the line, as are the next two */
static const double shortest_step = 1e-7;
static const double look_ahead = 0.01;
static const double longest_swing = 0.1; /* radians, of any joint in a step */
static const double growth = 1.25;

/* A singularity: some joint turns this far while the tool travels this little. Travel is in radians
 * or in the arm's reach, whichever makes it more. */
static const double singular_swing = 0.5, singular_travel = 0.01;

typedef struct tracer {
    const double *goal;
    cw_trace *trace;
    cw_region line;
    cw_constraints on_line;
    cw_ik_target target;
    cw_ik_joints joints;
    cw_ik_descent descent;
    double travel; /* of the whole line */
} tracer;

static const double *last_state(const tracer *t)
{
    return cw_states_at(&t->trace->path, t->trace->path.count - 1);
}

static double share_reached(const tracer *t)
{
    return t->trace->shares.values[t->trace->shares.count - 1];
}

static double swing(const tracer *t, const double *from, const double *to)
{
    double most = 0;
    for (size_t k = 0; k < t->joints.dof; k++) {
        const double own = fabs(to[k] - from[k]) / t->joints.items[k].unit;
        most = own > most ? own : most;
    }
    return most;
}

static cw_status prepare(tracer *t, cw_search *search, const cw_constraint *line)
{
    const cw_robot *arm = search->space.robot;
    const double *start = search->request->start;
    CW_TRY(cw_region_init(&t->line, arm, line, start, search->error));
    t->on_line = (cw_constraints){arm, &t->line, 1, reserve};
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = line->link;
    memcpy(goal.pose, line->to, sizeof goal.pose);
    memcpy(goal.tool, line->tool, sizeof goal.tool);
    for (int k = 0; k < 3; k++) {
        goal.position_tolerance[k] = state_share * line->distance;
        goal.orientation_tolerance[k] =
            line->angle < M_PI ? state_share * line->angle / sqrt(3) : INFINITY;
    }
    CW_TRY(cw_ik_read_goals(arm, &goal, 1, &t->target, search->error));
    cw_ik_joints_init(&t->joints, arm, &t->target, 1, start);
    if (!cw_ik_descent_init(&t->descent, &t->joints, 1))
        return CW_OUT_OF_MEMORY(search->error, "planning");
    t->descent.targets = &t->target;
    t->descent.count = 1;
    t->travel = fmax(vec_length(vec_between(line->to, line->from)) / cw_robot_reach(arm),
                     vec_length(vec_from_doubles(t->line.turn)));
    if (t->goal) /* the joints may have far to go while the tool has not */
        t->travel = fmax(t->travel, swing(t, start, t->goal) / 10);
    return CW_OK;
}

static bool solve_at(tracer *t, double share, double *state)
{
    cw_region_line_pose(&t->line, share, t->target.goal.pose);
    return cw_ik_descend(&t->descent, 0, state) || cw_ik_is_met(&t->descent, state);
}

static bool step_to(tracer *t, double share, double *next)
{
    const double *from = last_state(t), reached = share_reached(t);
    const size_t dof = t->joints.dof;
    double ends[2 * CW_MAX_JOINTS];
    memcpy(ends, from, dof * sizeof *ends);
    memcpy(ends + dof, t->goal ? t->goal : from, dof * sizeof *ends);
    cw_robot_unwind(t->joints.robot, ends, 2);
    memcpy(next, ends + dof, dof * sizeof *next);
    if (!t->goal || share < 1) {
        for (size_t k = 0; k < dof; k++)
            next[k] = from[k] + (next[k] - from[k]) * (share - reached) / (1 - reached);
        if (!solve_at(t, share, next))
            return false;
    }
    return swing(t, from, next) <= longest_swing &&
           cw_constraints_allow_motion(&t->on_line, from, next);
}

/* Drops the states over which the joints have just swung too far, if they have. */
static bool drops_singular_stretch(const tracer *t)
{
    cw_trace *trace = t->trace;
    for (size_t i = trace->path.count - 1;
         i-- > 0 && (share_reached(t) - trace->shares.values[i]) * t->travel <= singular_travel;)
        if (swing(t, cw_states_at(&trace->path, i), last_state(t)) > singular_swing) {
            trace->path.count = trace->shares.count = i + 1;
            return true;
        }
    return false;
}

/* Whether a joint stands at a limit that going on would take it past. The limits are then lifted.
 */
static bool is_held_by_limit(tracer *t)
{
    double ahead[CW_MAX_JOINTS];
    bool at_limit = false;
    for (size_t k = 0; k < t->joints.dof; k++) {
        cw_ik_joint *joint = &t->joints.items[k];
        ahead[k] = last_state(t)[k];
        if (fmin(ahead[k] - joint->lower, joint->upper - ahead[k]) > CW_LIMIT_ROUNDING)
            continue;
        at_limit = true;
        joint->lower = -INFINITY;
        joint->upper = INFINITY;
    }
    (void)solve_at(t, fmin(share_reached(t) + look_ahead, 1), ahead);
    return at_limit && !cw_check_limits(t->joints.robot, ahead, &t->trace->obstruction);
}

static bool append(cw_search *search, cw_trace *trace, const double *state, double share)
{
    return cw_search_allocated(search, cw_states_append(&trace->path, state) &&
                                           cw_states_append(&trace->shares, &share));
}

static cw_plan_outcome follow(tracer *t, cw_search *search)
{
    double step = longest_step, next[CW_MAX_JOINTS];
    while (share_reached(t) < 1) {
        if (!cw_search_goes_on(search))
            return search->cancelled ? CW_PLAN_CANCELLED : CW_PLAN_TIMED_OUT;
        const double left = 1 - share_reached(t), steps = ceil(left / step);
        const double share = steps > 1 ? share_reached(t) + left / steps : 1;
        const bool stepped = step_to(t, share, next) && append(search, t->trace, next, share);
        step = stepped ? fmin(growth * step, longest_step) : left / steps / 2;
        if (stepped ? drops_singular_stretch(t) : step < shortest_step)
            return is_held_by_limit(t) ? CW_PLAN_LINE_BLOCKED : CW_PLAN_LINE_SINGULAR;
    }
    return CW_PLAN_SOLVED;
}

void cw_trace_line(cw_search *search, const cw_constraint *line, const double *goal,
                   cw_trace *trace)
{
    cw_trace_free(trace);
    *trace = (cw_trace){{.dof = search->space.dof}, {.dof = 1}, CW_PLAN_GAVE_UP, CW_RESULT_INIT};
    tracer t = {.goal = goal, .trace = trace};
    if (search->status == CW_OK)
        search->status = prepare(&t, search, line);
    if (search->status == CW_OK && append(search, trace, search->request->start, 0))
        trace->outcome = follow(&t, search);
    cw_ik_descent_free(&t.descent);
}

void cw_trace_free(cw_trace *trace)
{
    cw_states_free(&trace->path);
    cw_states_free(&trace->shares);
}
