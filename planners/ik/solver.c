/* Attempts go in rounds, with one for each alternative. The first begin at or close to `near`, and
 * the rest anywhere. They aim at the poses themselves until that seems not to serve, and from then
 * on every other round makes use of the tolerances. */
#include "planners/ik/solver.h"

#include "base/array.h"
#include "planners/tool/projection.h"

#include "base/fail.h"

#include <math.h>
#include <string.h>

enum {
    CYCLE = 64,           /* rounds, after which attempts begin at `near` again */
    NEAR_ROUNDS = 6,      /* of each cycle, which begin ever farther from it */
    EXACT_ATTEMPTS = 512, /* before tolerances are used, if the pose itself can be reached */
    /* When to give up, if no state has met a goal, and if none of those was free. */
    REACH_ATTEMPTS = 1024,
    REACH_ROUNDS = 2 * CYCLE,
    FREE_ATTEMPTS = 8192,
    FREE_ROUNDS = 4 * CYCLE
};

static const double same_posture = 0.1; /* radians, in every joint */

static size_t count_joined(const cw_ik_target *first)
{
    size_t count = 1;
    while (first[count - 1].goal.with_next)
        count++;
    return count;
}

static cw_status prepare(cw_ik_solver *solver, const cw_pose_goal *goals, const double *near,
                         cw_error *error)
{
    const cw_robot *robot = cw_checker_robot(solver->checker);
    const size_t count = solver->target_count;
    CW_TRY(cw_ik_read_goals(robot, goals, count, NULL, error));
    solver->targets = calloc(count, sizeof *solver->targets);
    if (!solver->targets)
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    CW_TRY(cw_ik_read_goals(robot, goals, count, solver->targets, error));
    size_t most = 1;
    for (size_t i = 0; i < count; solver->alternatives++) {
        const size_t joined = count_joined(&solver->targets[i]);
        most = joined > most ? joined : most;
        i += joined;
    }
    cw_ik_joints_init(&solver->joints, robot, solver->targets, count, near);
    for (size_t k = 0; k < solver->joints.dof; k++)
        solver->near[k] = cw_ik_within_limits(&solver->joints.items[k], near[k]);
    if (!cw_ik_find_wraps(&solver->joints, solver->near) ||
        !cw_ik_descent_init(&solver->descent, &solver->joints, most))
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    return CW_OK;
}

cw_status cw_ik_solver_create(cw_checker *checker, const cw_pose_goal *goals, size_t count,
                              const double *near, uint64_t seed, cw_ik_solver **out,
                              cw_error *error)
{
    cw_ik_solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    solver->checker = checker;
    solver->target_count = count;
    solver->random.state = seed;
    solver->least_cost = INFINITY;
    const cw_status status = prepare(solver, goals, near, error);
    if (status == CW_OK)
        *out = solver;
    else
        cw_ik_solver_destroy(solver);
    return status;
}

void cw_ik_solver_destroy(cw_ik_solver *solver)
{
    if (!solver)
        return;
    cw_ik_descent_free(&solver->descent);
    free(solver->targets);
    free(solver->postures);
    free(solver);
}

void cw_ik_narrow_limits(cw_ik_solver *solver, const cw_coordinate *coordinates)
{
    for (size_t k = 0; k < solver->joints.dof; k++)
        if (coordinates[k].kind == CW_COORDINATE_LIMITED) {
            solver->joints.items[k].lower = coordinates[k].lower;
            solver->joints.items[k].upper = coordinates[k].upper;
        }
}

bool cw_ik_wants_attempt(const cw_ik_solver *solver, size_t postures, uint64_t attempts)
{
    const uint64_t made = solver->attempts, rounds = made / solver->alternatives;
    if (solver->count > 0)
        return rounds == 0 || (solver->count < postures && made < attempts);
    if (solver->most_blocked > 0)
        return made < attempts || made < FREE_ATTEMPTS || rounds < FREE_ROUNDS;
    return made < attempts || made < REACH_ATTEMPTS || rounds < REACH_ROUNDS;
}

/* Draws a state `share` of the way from `near` to one that is uniform in the moving joints. */
static void draw_state(cw_ik_solver *solver, double share, double *state)
{
    bool moves[CW_MAX_JOINTS] = {false};
    for (size_t i = 0; i < solver->descent.count; i++)
        cw_ik_mark_moving(&solver->joints, &solver->descent.targets[i], solver->near, moves);
    for (size_t k = 0; k < solver->joints.dof; k++) {
        const cw_ik_joint *joint = &solver->joints.items[k];
        const double near = solver->near[k];
        const double far = cw_random_real(&solver->random, fmax(joint->lower, near - joint->span),
                                          fmin(joint->upper, near + joint->span));
        state[k] = moves[k] ? cw_ik_within_limits(joint, near + share * (far - near)) : near;
    }
}

static bool is_known(const cw_ik_solver *solver, const double *state)
{
    for (size_t i = 0; i < solver->count; i++) {
        const double *posture = cw_ik_posture(solver, i);
        size_t k = 0;
        for (; k < solver->joints.dof; k++) {
            const cw_ik_joint *joint = &solver->joints.items[k];
            const double change = state[k] - posture[k];
            if (fabs(joint->wraps ? remainder(change, 2 * M_PI) : change) >
                same_posture * (joint->slides ? solver->joints.length : 1))
                break;
        }
        if (k == solver->joints.dof)
            return true;
    }
    return false;
}

static void note_miss(cw_ik_solver *solver)
{
    const cw_ik_equations *equations = &solver->descent.equations;
    if (cw_ik_cost(equations) >= solver->least_cost)
        return;
    solver->least_cost = cw_ik_cost(equations);
    solver->position_error = sqrt(equations->position);
    solver->orientation_error = sqrt(equations->orientation);
}

static void note_blocked(cw_ik_solver *solver, const double *state, const cw_result *result)
{
    for (cw_ik_tally *tally = solver->tallies; tally < solver->tallies + CW_IK_TALLIES; tally++) {
        if (tally->count == 0)
            *tally = (cw_ik_tally){result->link, result->other_link, result->object, 0};
        if (tally->link != result->link || tally->other_link != result->other_link ||
            tally->object != result->object)
            continue;
        if (++tally->count > solver->most_blocked) {
            solver->most_blocked = tally->count;
            memcpy(solver->blocked, state, solver->joints.dof * sizeof *state);
        }
        return;
    }
}

cw_status cw_ik_is_free(cw_ik_solver *solver, const double *state, bool *is_free, cw_error *error)
{
    cw_result result = CW_RESULT_INIT;
    *is_free = false;
    if (!cw_check_limits(solver->joints.robot, state, NULL))
        return CW_OK;
    solver->checks++;
    CW_TRY(cw_check_state(solver->checker, state, &result, error));
    *is_free = result.verdict == CW_VERDICT_FREE;
    if (!*is_free)
        note_blocked(solver, state, &result);
    return CW_OK;
}

/* Keeps a state that meets a goal, if it is new and free. */
static cw_status offer(cw_ik_solver *solver, const double *state, size_t goal, cw_error *error)
{
    const size_t dof = solver->joints.dof;
    bool is_free = false;
    if (!is_known(solver, state))
        CW_TRY(cw_ik_is_free(solver, state, &is_free, error));
    if (!is_free)
        return CW_OK;
    double *postures = cw_room_for(solver->postures, &solver->capacity, solver->count + 1,
                                   (dof + 1) * sizeof *postures);
    if (!postures)
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    solver->postures = postures;
    double *posture = postures + solver->count++ * (dof + 1);
    memcpy(posture, state, dof * sizeof *state);
    posture[dof] = (double)goal;
    return CW_OK;
}

/* Half of the loose attempts take all the slack, and the others end deeper inside. */
static double draw_slack(cw_ik_solver *solver, uint64_t round)
{
    const bool reached = solver->count > 0 || solver->most_blocked > 0;
    if (round < CYCLE || round % 2 == 1 || (reached && solver->attempts < EXACT_ATTEMPTS))
        return 0;
    return CW_IK_MOST_SLACK * fmin(1, cw_random_real(&solver->random, 0, 2));
}

cw_status cw_ik_attempt(cw_ik_solver *solver, cw_error *error)
{
    cw_ik_descent *descent = &solver->descent;
    const size_t goal = solver->next_target;
    const uint64_t round = solver->attempts++ / solver->alternatives;
    descent->targets = &solver->targets[goal];
    descent->count = count_joined(descent->targets);
    solver->next_target = (goal + descent->count) % solver->target_count;

    double state[CW_MAX_JOINTS];
    draw_state(solver, fmin(1, (double)(round % CYCLE) / NEAR_ROUNDS), state);
    const double slack = draw_slack(solver, round);
    const bool converged = cw_ik_descend(descent, slack, state);
    for (size_t k = 0; k < solver->joints.dof; k++)
        state[k] = cw_ik_nearest_turn(&solver->joints.items[k], state[k], solver->near[k]);
    if (!cw_ik_is_met(descent, state)) {
        note_miss(solver);
        return CW_OK;
    }
    const bool serves =
        (converged || slack > 0) &&
        (!solver->projection ||
         cw_projection_adjust_goal(solver->projection, descent->targets, descent->count, state));
    return serves ? offer(solver, state, goal, error) : CW_OK;
}

cw_status cw_ik_explain(cw_ik_solver *solver, cw_ik_result *result, cw_error *error)
{
    *result = (cw_ik_result)CW_IK_RESULT_INIT;
    result->attempts = solver->attempts;
    if (solver->count > 0) {
        result->outcome = CW_IK_SOLVED;
    } else if (solver->most_blocked > 0) {
        result->outcome = CW_IK_NOT_FREE;
        return cw_check_state(solver->checker, solver->blocked, &result->obstruction, error);
    } else {
        result->position_error = solver->position_error;
        result->orientation_error = solver->orientation_error;
    }
    return CW_OK;
}
