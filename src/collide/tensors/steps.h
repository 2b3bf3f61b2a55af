/* From tensors to steps, and from steps to rows, on any back end. Doubles only. */
#ifndef CW_COLLIDE_TENSORS_STEPS_H
#define CW_COLLIDE_TENSORS_STEPS_H

#include "collide/tensors/job.h"
#include "motion/state.h"

CW_INLINE void read_state(double *state, const cw_strided *tensor, size_t row, size_t step,
                          uint32_t dof)
{
    int64_t at = (int64_t)row * tensor->row + (int64_t)step * tensor->step;
    for (uint32_t i = 0; i < dof; i++, at += tensor->joint)
        state[i] = tensor->type == CW_FLOAT32 ? (double)((const float *)tensor->data)[at]
                                              : ((const double *)tensor->data)[at];
}

/* A bad state is past no limit. */
CW_INLINE bool is_past_limit(const cw_frame_tree *frames, const double *state)
{
    bool past = frames->held_excess > CW_LIMIT_ROUNDING;
    for (uint32_t i = 0; frames->limits && i < frames->dof; i++)
        past |= frames->limits[i].lower - state[i] > CW_LIMIT_ROUNDING ||
                state[i] - frames->limits[i].upper > CW_LIMIT_ROUNDING;
    return past && state_is_valid(frames->kind, frames->dof, state);
}

CW_INLINE cw_step_kind step_kind_of(const cw_tensor_job *job, const double *from, const double *to)
{
    const cw_frame_tree *frames = &job->frames;
    if (is_past_limit(frames, from) || is_past_limit(frames, to))
        return CW_STEP_PAST_LIMIT;
    for (uint32_t j = 0; job->arrays.long_pairs && j < frames->joint_count; j++) {
        const cw_joint *joint = &frames->joints[j];
        if (joint->wraps && fabs(to[joint->coordinate] - from[joint->coordinate]) > M_PI)
            return CW_STEP_LONG;
    }
    return CW_STEP_PLAIN;
}

/* Steps are counted on from one of the job's rows to the next. */
CW_INLINE void gather_step(const cw_tensor_job *job, size_t index)
{
    const cw_step_arrays *arrays = &job->arrays;
    const uint32_t dof = job->frames.dof;
    const size_t row = job->first + index / job->batch.steps, step = index % job->batch.steps;
    double *from = arrays->pairs + index * 2 * dof, *to = from + dof;
    if (step == 0 && job->batch.current)
        for (uint32_t i = 0; i < dof; i++)
            from[i] = job->current[i];
    else
        read_state(from, step == 0 ? &job->starts : &job->states, row, step - (step > 0), dof);
    read_state(to, &job->states, row, step, dof);

    const cw_step_kind kind = step_kind_of(job, from, to);
    arrays->kinds[index] = (uint8_t)kind;
    if (kind == CW_STEP_PAST_LIMIT)
        from[0] = NAN;
    for (uint32_t i = 0; arrays->long_pairs && i < 2 * dof; i++)
        arrays->long_pairs[index * 2 * dof + i] = kind == CW_STEP_LONG ? from[i] : NAN;
    if (index == 0) {
        arrays->times[0] = 0;
        arrays->times[1] = 1;
    }
}

CW_INLINE uint8_t worse_verdict(uint8_t a, uint8_t b)
{
    return a == CW_VERDICT_FREE || b == CW_VERDICT_BLOCKED ? b : a;
}

CW_INLINE uint8_t step_verdict(const cw_step_arrays *arrays, size_t index)
{
    if (arrays->kinds[index] == CW_STEP_PAST_LIMIT)
        return CW_VERDICT_BLOCKED;
    return arrays->kinds[index] == CW_STEP_LONG
               ? worse_verdict(arrays->verdicts[index], arrays->long_verdicts[index])
               : arrays->verdicts[index];
}

CW_INLINE void write_share(void *shares, cw_number_type type, size_t row, double share)
{
    const float nearest = (float)share;
    if (type == CW_FLOAT32)
        ((float *)shares)[row] = nearest > share ? nextafterf(nearest, 0) : nearest;
    else
        ((double *)shares)[row] = share;
}

/* `index` counts the job's rows. */
CW_INLINE void conclude_row(const cw_tensor_job *job, size_t index)
{
    const cw_tensor_batch *batch = &job->batch;
    const cw_step_arrays *arrays = &job->arrays;
    const size_t row = job->first + index, first = index * batch->steps;
    uint8_t verdict = CW_VERDICT_FREE;
    int32_t free_steps = 0;
    for (size_t step = 0; step < batch->steps; step++) {
        verdict = worse_verdict(verdict, step_verdict(arrays, first + step));
        free_steps += verdict == CW_VERDICT_FREE;
    }
    batch->verdicts[row] = verdict;
    if (batch->free_steps)
        batch->free_steps[row] = free_steps;
    if (!arrays->free_until)
        return;
    double share = 1;
    if (verdict != CW_VERDICT_FREE) {
        const size_t next = first + (size_t)free_steps;
        share = arrays->kinds[next] == CW_STEP_PLAIN ? arrays->free_until[next] : 0;
    }
    write_share(batch->free_until, batch->states.type, row, share);
}

#endif
