/* The iteration of an alignment: from the sums of one pass to the pose and level of the next. */
#ifndef CW_PERCEPTION_TRACK_ICP_SOLVE_H
#define CW_PERCEPTION_TRACK_ICP_SOLVE_H

#include "math/vector.h"
#include "perception/track/icp_job.h"

/* Added to the diagonal, as a share of the total weight, so that a motion which nothing
 * constrains is left alone. It does not move the pose at which the steps end. */
#define CW_ICP_DAMPING 1e-4

typedef struct cw_icp_state {
    quat turn;
    vec shift;
    uint32_t stage, stage_steps, steps;
    bool auditing, done;
} cw_icp_state;

CW_INLINE cw_icp_state cw_icp_begin(const cw_icp_job *job)
{
    const cw_icp_state state = {quat_of(vec_from_floats(job->guess + 3), job->guess[6]),
                                vec_from_floats(job->guess),
                                job->stage_count - 1,
                                0,
                                0,
                                false,
                                false};
    return state;
}

/* Where the next pass writes its matches, if anywhere. */
CW_INLINE int32_t *cw_icp_matches(const cw_icp_job *job, const cw_icp_state *state)
{
    return state->stage == 0 && !state->auditing ? job->matches : NULL;
}

/* Solves for a turn and a shift, by elimination on the upper triangle. NaN without inliers. */
CW_INLINE void cw_icp_solve(const double *sums, double shift_damping, double *step)
{
    double a[6][7], inverse[6];
    const double weight = sums[CW_SUM_AT(3, 3)] + sums[CW_SUM_AT(4, 4)] +
                          sums[CW_SUM_AT(5, 5)]; /* as normals are of unit length */
    CW_UNROLL
    for (int i = 0; i < 6; i++) {
        const double damping = CW_ICP_DAMPING + (i < 3 ? 0 : shift_damping);
        CW_UNROLL
        for (int j = i; j < 7; j++)
            a[i][j] = sums[CW_SUM_AT(i, j)] + (i == j ? damping * weight : 0);
    }
    CW_UNROLL
    for (int k = 0; k < 6; k++) {
        inverse[k] = a[k][k] > 0 ? 1 / a[k][k] : NAN;
        CW_UNROLL
        for (int i = k + 1; i < 6; i++) {
            CW_UNROLL
            for (int j = i; j < 7; j++)
                a[i][j] -= a[k][i] * inverse[k] * a[k][j];
        }
    }
    CW_UNROLL
    for (int i = 5; i >= 0; i--) {
        double rest = a[i][6];
        CW_UNROLL
        for (int j = i + 1; j < 6; j++)
            rest -= a[i][j] * step[j];
        step[i] = rest * inverse[i];
    }
}

CW_INLINE void cw_icp_take_step(cw_icp_state *state, vec turn, vec shift)
{
    const quat small = quat_of(vec_scale(turn, 0.5F), 1);
    const transform step = transform_of(small, shift);
    const quat turned = quat_multiply(small, state->turn);
    state->turn = quat_scale(turned, 1 / real_sqrt(quat_dot(turned, turned)));
    state->shift = place_point(&step, state->shift);
    state->stage_steps++;
    state->steps++;
}

/* Takes in a pass. A level ends on a pass and not on a step, so that the sums in `outcome`, which
 * may be NULL, belong to its pose. After the finest level comes the audit of the coarsest. */
CW_INLINE void cw_icp_advance(const cw_icp_job *job, const double *sums, cw_icp_state *state,
                              cw_icp_outcome *outcome)
{
    if (state->auditing) {
        for (int i = 0; outcome && i < CW_SUMS; i++)
            outcome->audit[i] = sums[i];
        state->done = true;
        return;
    }
    const cw_icp_stage *stage = &job->stages[state->stage];
    double step[6];
    cw_icp_solve(sums, stage->shift_damping, step);
    const vec turn = vec_from_doubles(step), shift = vec_from_doubles(step + 3);
    const real size = vec_length(turn) + vec_length(shift);
    if (size > stage->converged_step && size < INFINITY && state->stage_steps < stage->iterations) {
        cw_icp_take_step(state, turn, shift);
        return;
    }
    state->stage_steps = 0;
    state->auditing = state->stage == 0;
    state->stage = state->auditing ? job->stage_count - 1 : state->stage - 1;
    if (!state->auditing || !outcome)
        return;
    for (int i = 0; i < CW_SUMS; i++)
        outcome->sums[i] = sums[i];
    vec_narrow(outcome->pose, state->shift);
    vec_narrow(outcome->pose + 3, state->turn.v);
    outcome->pose[6] = state->turn.w;
    outcome->step = size < INFINITY ? size : INFINITY;
    outcome->iterations = state->steps;
}

#endif
