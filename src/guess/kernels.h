/* All that an attempt needs, which the CPU and the GPU share. */
#ifndef CW_GUESS_KERNELS_H
#define CW_GUESS_KERNELS_H

#include "guess/connect.h"
#include "guess/shorten.h"

CW_INLINE void attempt_begin(attempt *a, const cw_query *query, const cw_guess_job *job)
{
    a->job = job;
    a->coordinates = job->model.coordinates;
    a->dof = query->robot.frames.dof;
    a->narrows[0] = a->narrows[1] = false;
    a->count = 0;
    a->spacing = job->spacing;
    a->probe.allowance = 0;
    a->probe.query = query;
    a->probe.model = &job->model;
    a->probe.spares = NULL;
    a->probe.most_spare = 0;
    a->probe.measured_end = -1;
    a->probe.work = 0;
}

CW_INLINE void attempt_set_ends(attempt *a, const float *ends, uint64_t seed, float *floats)
{
    a->ends = ends;
    a->random.state = seed;
    a->floats = floats;
    a->probe.spares = (cw_spare *)attempt_take(a, 3 * (size_t)a->job->model.pair_count);
    a->path = attempt_take(a, (size_t)CW_PATH_ROOM * a->dof);
    a->trial = attempt_take(a, (size_t)(CW_PATH_ROOM + 2) * a->dof);
    set_spares(a);
}

/* Takes a closer look at the path, for the clearance itself. This ends the attempt. */
CW_INLINE bool keeps_clearance(attempt *a)
{
    a->spacing /= 3;
    a->probe.allowance = a->job->allowance;
    for (uint32_t i = 1; i < a->count; i++)
        if (!looks_clear(a, state_at(a, a->path, i - 1), state_at(a, a->path, i)))
            return false;
    return true;
}

#endif
