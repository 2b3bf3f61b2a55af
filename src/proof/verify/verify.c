/* Tries a proof in intervals of doubles, and only if that fails in MPFI's. */
#include "proof/verify/attempt.h"
#include "proof/verify/real.h"

#include "base/fail.h"

#include <math.h>

static bool is_margin(double length)
{
    return length >= 0 && isfinite(length);
}

static cw_status verify(attempt a, verify_result *result, cw_error *error)
{
    const verify_claim *claim = a.claim;
    *result = (verify_result){0};
    if (claim->count == 0 || !is_margin(claim->margin) ||
        (claim->self_margin && !is_margin(*claim->self_margin)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a claim needs a state, and margins of 0 or more");
    const size_t stride = cw_robot_dof(claim->robot) * rows_a_segment(a.timed);
    for (size_t i = 0; i < claim->count; i++)
        CW_TRY(cw_robot_validate_state(claim->robot, claim->states + i * stride, error));
    real_begin();
    attempt_coarsely(&a, result);
    if (!result->verified && !result->incomplete)
        attempt_finely(&a, result);
    real_end();
    return result->verified || result->step ? CW_OK : CW_OUT_OF_MEMORY(error, "verifying a proof");
}

cw_status verify_proof(const verify_claim *claim, const uint8_t *proof, size_t size,
                       verify_result *result, cw_error *error)
{
    return verify((attempt){claim, NULL, false, proof, size}, result, error);
}

cw_status verify_short_way(const verify_claim *claim, const uint8_t *proof, size_t size,
                           verify_result *result, cw_error *error)
{
    return verify((attempt){claim, NULL, true, proof, size}, result, error);
}

cw_status verify_trajectory(const verify_claim *claim, const cw_trajectory *trajectory,
                            const uint8_t *proof, size_t size, verify_result *result,
                            cw_error *error)
{
    *result = (verify_result){0};
    const cw_robot *own = cw_trajectory_robot(trajectory);
    if (cw_robot_dof(own) != cw_robot_dof(claim->robot) ||
        cw_robot_motion(own) != cw_robot_motion(claim->robot))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory is of another robot");
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    verify_claim points = *claim;
    points.states = def.positions;
    points.count = def.point_count;
    return verify((attempt){&points, &def, false, proof, size}, result, error);
}
