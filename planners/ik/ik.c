/* The public calls of inverse kinematics. */
#include "planners/ik/solver.h"

#include "base/sized.h"

static cw_status validate_state(const cw_robot *robot, const double *state, cw_error *error)
{
    cw_error cause;
    if (!state)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the state to begin from is NULL");
    if (cw_robot_validate_state(robot, state, &cause) != CW_OK)
        return CW_FAIL(error, cause.status, "the state to begin from is not valid: %s",
                       cause.message);
    return CW_OK;
}

static cw_status solve(cw_ik_solver *solver, const cw_ik_request *request, double *states,
                       size_t *goals_met, cw_ik_result *result, cw_error *error)
{
    while (cw_ik_wants_attempt(solver, request->most_solutions, request->attempts))
        CW_TRY(cw_ik_attempt(solver, error));
    size_t count = 0;
    CW_TRY(cw_ik_rank(solver, 0, request->most_solutions, states, goals_met, &count, error));
    CW_TRY(cw_ik_explain(solver, result, error));
    result->count = count;
    return CW_OK;
}

cw_status cw_ik_solve(cw_checker *checker, const cw_ik_request *request, double *states,
                      size_t *goals_met, cw_ik_result *result, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_ik_result, result, error);
    *result = (cw_ik_result)CW_IK_RESULT_INIT;
    CW_REQUIRE_STRUCT(cw_ik_request, request, error);
    if (!checker || !states)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker or the place for the states is NULL");
    if (request->most_solutions < 1 || request->most_solutions > CW_IK_MOST_SOLUTIONS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "most_solutions is %zu; it runs from 1 to %d",
                       request->most_solutions, CW_IK_MOST_SOLUTIONS);
    CW_TRY(validate_state(cw_checker_robot(checker), request->near, error));
    cw_ik_solver *solver = NULL;
    CW_TRY(cw_ik_solver_create(checker, request->goals, request->goal_count, request->near,
                               request->seed, &solver, error));
    const cw_status status = solve(solver, request, states, goals_met, result, error);
    cw_ik_solver_destroy(solver);
    return status;
}

cw_status cw_ik_follow(const cw_robot *robot, const cw_pose_goal *goals, size_t count,
                       double *state, bool *met, cw_error *error)
{
    if (!robot || !met)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot or the place for the answer is NULL");
    *met = false;
    if (count > CW_MAX_JOINED_GOALS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "over %d pose goals must be met together",
                       CW_MAX_JOINED_GOALS);
    cw_ik_target targets[CW_MAX_JOINED_GOALS];
    CW_TRY(cw_ik_read_goals(robot, goals, count, targets, error));
    CW_TRY(validate_state(robot, state, error));
    cw_ik_joints joints;
    cw_ik_joints_init(&joints, robot, targets, count, state);
    cw_ik_descent descent;
    if (!cw_ik_descent_init(&descent, &joints, count))
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    descent.targets = targets;
    descent.count = count;
    for (size_t k = 0; k < joints.dof; k++)
        state[k] = cw_ik_within_limits(&joints.items[k], state[k]);
    if (!cw_ik_descend(&descent, 0, state))
        cw_ik_descend(&descent, CW_IK_MOST_SLACK, state);
    *met = cw_ik_is_met(&descent, state) && cw_check_limits(robot, state, NULL);
    cw_ik_descent_free(&descent);
    return CW_OK;
}
