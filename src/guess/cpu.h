/* Defines the cw_guess_kernels that the including file names as KERNELS. */
#include "base/clock.h"
#include "guess/kernels.h"

static void run_attempt(const cw_query *query, const cw_guess_job *job, const float *ends,
                        float *floats, cw_guess_outcome *outcome, float *states)
{
    attempt a;
    attempt_begin(&a, query, job);
    attempt_set_ends(&a, ends, job->seed, floats);
    a.count = outcome->count;
    copy_states(&a, a.path, states, a.count);
    if (a.count == 0)
        connect_ends(&a, outcome, &job->most_work);
    if (job->shorten && a.count > 2) {
        const double began = cw_clock();
        shorten_path(&a);
        outcome->shorten_seconds = cw_clock() - began;
    }
    outcome->roomy = job->shorten && keeps_clearance(&a);
    outcome->count = a.count;
    copy_states(&a, states, a.path, a.count);
}

static float find_contact(const cw_query *query, const cw_guess_job *job, const float *from,
                          const float *to)
{
    attempt a;
    attempt_begin(&a, query, job);
    return time_too_near(&a, from, to);
}

const cw_guess_kernels KERNELS = {run_attempt, find_contact};
