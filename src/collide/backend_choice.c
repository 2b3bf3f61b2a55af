/* Where a batch runs. CW_BACKEND_AUTO goes by a model of both sides' times, and not by a clock, so
 * that a program makes the same choices in every run. */
#include "collide/checker.h"

#include "base/parallel.h"

/* Microseconds, as bench_choice measures them. */
#define STEP_TIME 0.2          /* of a traversal on the CPU */
#define MOTION_TIME 0.8        /* of a motion's other work there */
#define THREAD_TIME 3.0        /* to wake one and wait for it */
#define TRIP_TIME 60.0         /* to the device and back, with a few motions */
#define DEVICE_SPEEDUP 100.0   /* over one thread, for each further motion from host memory */
#define RESENDING_TIME 1000.0  /* for a world that has changed */
#define STARTING_TIME 300000.0 /* for the driver */

/* What a motion is taken to cost, until the checker has met some. */
#define USUAL_STEPS 16.0
#define USUAL_MOTIONS 8.0

/* How much sooner a device that is ready would answer. */
static double saving_by_device(const cw_checker *checker, size_t count)
{
    const double steps = (double)(checker->work.tree_steps + checker->work.leaf_steps);
    const double each =
        (steps + USUAL_STEPS * USUAL_MOTIONS) / ((double)checker->cpu_motions + USUAL_MOTIONS);
    const double alone = (double)count * (MOTION_TIME + each * STEP_TIME);
    if (alone <= TRIP_TIME)
        return 0;
    const uint32_t threads = cw_threads_for(count, CW_MOTIONS_A_THREAD, checker->def.threads);
    return alone / threads + (threads - 1) * THREAD_TIME - (TRIP_TIME + alone / DEVICE_SPEEDUP);
}

/* The device is made ready once going without has cost as much as that does. Whatever batches
 * follow, this loses at most that time again. */
bool cw_checker_wants_device(cw_checker *checker, const cw_batch *batch)
{
    if (checker->def.backend == CW_BACKEND_CUDA || batch->memory == CW_MEMORY_DEVICE)
        return true;
    if (checker->def.backend != CW_BACKEND_AUTO || checker->no_device || batch->count == 1)
        return false;
    const double saving = saving_by_device(checker, batch->count);
    if (saving <= 0)
        return false;
    checker->forgone += saving;
    if (checker->forgone <
        (checker->device_copy ? RESENDING_TIME * !checker->device_copy_current : STARTING_TIME))
        return false;
    checker->forgone = 0;
    checker->no_device = !checker->device_copy && cw_backend_probe(CW_BACKEND_CUDA, NULL) != CW_OK;
    return !checker->no_device;
}
