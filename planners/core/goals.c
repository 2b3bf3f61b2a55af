#include "planners/core/goals.h"

#include "planners/core/clearance.h"
#include "planners/core/search.h"
#include "planners/ik/solver.h"
#include "planners/prm/roadmap.h"
#include "planners/tool/projection.h"

#include <clearway/guess.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEW_POSTURES = 8,    /* that a stage seeks */
    FIRST_ATTEMPTS = 32, /* for them; each stage doubles that */
    MOST_DOUBLINGS = 10,
    KEPT_POSTURES = 24,    /* the latest; the remaining room is for copies whole turns away */
    TELLING_ATTEMPTS = 128 /* fewer, cut short by the clock, say nothing about the goal */
};

/* An arm's joints count alike, as they do in the time that a motion takes. */
static double distance_from_start(const cw_search *search, const double *state)
{
    const cw_space *space = &search->space;
    const double *start = search->request->start;
    if (cw_robot_motion(space->robot) != CW_MOTION_JOINTS)
        return cw_space_distance(space, start, state);
    double squared = 0;
    for (size_t k = 0; k < space->dof; k++) {
        const bool wraps = space->coordinates[k].kind == CW_COORDINATE_CIRCULAR;
        const double change =
            wraps ? remainder(state[k] - start[k], 2 * M_PI) : state[k] - start[k];
        squared += change * change;
    }
    return sqrt(squared);
}

/* It follows those that are no farther. */
static void add_goal(cw_search *search, const double *state, size_t index)
{
    cw_goals *goals = &search->goals;
    const size_t dof = search->space.dof;
    double row[CW_MAX_JOINTS + 2];
    memcpy(row, state, dof * sizeof *state);
    row[dof] = distance_from_start(search, state);
    row[dof + 1] = (double)index;
    size_t place = goals->rows.count;
    while (place > 0 && cw_goal_distance(goals, place - 1) > row[dof])
        place--;
    cw_search_allocated(search, cw_states_splice(&goals->rows, place, 0, row, 1));
}

/* Puts the solutions from the postures from `first` on in the place of earlier ones. */
static void take_solutions(cw_search *search, size_t first, size_t most)
{
    cw_goals *goals = &search->goals;
    const size_t dof = search->space.dof, own = cw_goal_state_count(search->request);
    for (size_t row = goals->rows.count; row-- > 0;)
        if (cw_goal_index(goals, row) >= own)
            cw_states_splice(&goals->rows, row, 1, NULL, 0);
    size_t count = 0, met[CW_GUESS_MOST_GOALS];
    double *states = calloc(most, dof * sizeof *states);
    if (cw_search_allocated(search, states))
        search->status = cw_ik_rank(goals->ik, first, most, states, met, &count, search->error);
    for (size_t i = 0; i < count; i++)
        add_goal(search, states + i * dof, own + met[i]);
    free(states);
}

void cw_goals_find_more(cw_search *search)
{
    cw_goals *goals = &search->goals;
    cw_ik_solver *ik = goals->ik;
    if (!ik)
        return;
    const size_t known = ik->count;
    const uint64_t checks = ik->checks;
    const unsigned doublings = goals->stage < MOST_DOUBLINGS ? goals->stage : MOST_DOUBLINGS;
    const uint64_t attempts = ik->attempts + ((uint64_t)FIRST_ATTEMPTS << doublings);
    const bool has_others = known == 0 && goals->rows.count > 0;
    while (cw_ik_wants_attempt(ik, known + NEW_POSTURES, attempts) &&
           !(has_others && ik->attempts >= attempts) && cw_search_goes_on(search))
        search->status = cw_ik_attempt(ik, search->error);
    if ((ik->count > known || goals->some_wait) && search->status == CW_OK) {
        const size_t old = ik->count > KEPT_POSTURES ? ik->count - KEPT_POSTURES : 0;
        take_solutions(search, old < known ? old : known,
                       goals->stage == 0 ? 2 * NEW_POSTURES : CW_GUESS_MOST_GOALS);
    }
    goals->some_wait = false;
    goals->stage++;
    goals->chosen = 0;
    search->info.checks += ik->checks - checks;
    search->info.goal_states = goals->rows.count;
}

static bool has_room(cw_search *search, cw_checker *roomy, size_t row)
{
    return cw_goal_index(&search->goals, row) < cw_goal_state_count(search->request) ||
           cw_search_proves(search, roomy, cw_search_goal_at(search, row), NULL, NULL);
}

/* If some solutions have room, the others wait for the next stage. Returns whether any has. */
static bool keep_roomy(cw_search *search, cw_checker *roomy)
{
    cw_states *rows = &search->goals.rows;
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++)
        if (has_room(search, roomy, row))
            memmove(cw_states_at(rows, kept++), cw_states_at(rows, row),
                    rows->dof * sizeof(double));
    if (kept == 0)
        return false;
    search->goals.some_wait = kept < rows->count;
    rows->count = kept;
    return true;
}

/* A solution that keeps the clearance from the world is worth a second stage. */
static void prefer_room(cw_search *search)
{
    cw_clearance clearance = {
        .checker = search->checker,
        .from_world = cw_clearance_wanted(search->space.robot, search->request->clearance)};
    cw_checker *roomy = NULL;
    search->status = cw_clearance_level(&clearance, 0, &roomy, search->error);
    if (!keep_roomy(search, roomy)) {
        cw_goals_find_more(search);
        keep_roomy(search, roomy);
    }
    cw_clearance_free(&clearance);
}

static void explain_poses(cw_search *search, cw_result *obstruction)
{
    const cw_ik_solver *ik = search->goals.ik;
    if (search->cancelled ||
        (search->timed_out && ik->attempts < TELLING_ATTEMPTS * ik->alternatives)) {
        search->info.outcome = search->cancelled ? CW_PLAN_CANCELLED : CW_PLAN_TIMED_OUT;
        *obstruction = (cw_result)CW_RESULT_INIT;
        return;
    }
    cw_ik_result result;
    search->status = cw_ik_explain(search->goals.ik, &result, search->error);
    if (result.outcome == CW_IK_NOT_FREE) {
        *obstruction = result.obstruction;
    } else if (!search->request->goal) {
        search->info.outcome = CW_PLAN_OUT_OF_REACH;
        search->info.position_error = result.position_error;
        search->info.orientation_error = result.orientation_error;
    }
}

static bool keeps_to_constraints(cw_search *search, const double *state)
{
    if (!search->projection || cw_constraints_slack(&search->projection->constraints, state) > 0)
        return true;
    search->projection->refused_goal = true;
    return false;
}

bool cw_goals_find(cw_search *search, cw_result *obstruction)
{
    const cw_plan_request *request = search->request;
    cw_goals *goals = &search->goals;
    const size_t dof = search->space.dof;
    cw_result blocked = CW_RESULT_INIT;
    goals->rows.dof = dof + 2;
    for (size_t i = 0; i < cw_goal_state_count(request); i++)
        if (keeps_to_constraints(search, request->goal + i * dof) &&
            cw_search_proves_path(search, request->goal + i * dof, 1, &blocked))
            add_goal(search, request->goal + i * dof, i);
    if (request->goal_pose_count > 0 && search->status == CW_OK)
        search->status =
            cw_ik_solver_create(search->checker, request->goal_poses, request->goal_pose_count,
                                request->start, request->seed, &goals->ik, search->error);
    if (goals->ik)
        goals->ik->projection = search->projection;
    if (goals->ik && search->roadmap)
        cw_ik_narrow_limits(goals->ik, search->roadmap->space.coordinates);
    cw_goals_find_more(search);
    if (goals->ik && goals->rows.count > 0 && request->clearance != 0 && search->status == CW_OK)
        prefer_room(search);
    search->info.goal_states = goals->rows.count;
    if (search->status != CW_OK || goals->rows.count > 0)
        return search->status == CW_OK;
    search->info.outcome = CW_PLAN_GOAL_NOT_FREE;
    *obstruction = blocked;
    if (goals->ik)
        explain_poses(search, obstruction);
    if (search->projection && search->projection->refused_goal && !search->cancelled &&
        obstruction->reason == CW_REASON_NONE)
        search->info.outcome = CW_PLAN_GOAL_BREAKS_CONSTRAINT;
    return false;
}

void cw_goals_free(cw_goals *goals)
{
    cw_states_free(&goals->rows);
    cw_ik_solver_destroy(goals->ik);
}
