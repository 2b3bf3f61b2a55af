/* The public queries about distances. */
#include "collide/checker.h"

#include "base/parallel.h"
#include "base/sized.h"

#include <string.h>

static const cw_distance no_distance = CW_DISTANCE_INIT;

typedef struct searcher {
    cw_distance_query shared;
    cw_distance_search *search;
} searcher;

static void searcher_make(searcher *s, const cw_checker *checker)
{
    const bool arm = is_articulated(&checker->query.robot.frames);
    s->shared.query = cw_checker_whole_query(checker);
    s->shared.query.arm.hulls = checker->arm.hulls;
    s->shared.has_lanes =
        checker->float_pass != (arm ? cw_float_pass_scalar_arm : cw_float_pass_scalar_rigid);
    s->search = arm ? cw_distance_search_arm : cw_distance_search_rigid;
}

/* For a valid state, on a refreshed checker. */
static void find_nearest_pair(cw_checker *checker, const double *state, cw_against against,
                              double limit, cw_distance *nearest, double *gradient)
{
    searcher s;
    searcher_make(&s, checker);
    s.search(&s.shared, state, against, limit, &checker->distance_guesses[against], nearest,
             gradient, &checker->work);
}

double cw_checker_clearance_at(cw_checker *checker, const double *state, double limit)
{
    for (int against = 0; against < CW_AGAINST_KINDS && limit > 0; against++) {
        cw_distance nearest;
        find_nearest_pair(checker, state, (cw_against)against, limit, &nearest, NULL);
        limit = nearest.clearance;
    }
    return limit > 0 ? limit : 0;
}

cw_status cw_validate_limit(double limit, cw_error *error)
{
    if (!(limit >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the limit is %g; it must be a length", limit);
    return CW_OK;
}

static void clear_gradients(const cw_checker *checker, double *gradients, size_t count)
{
    if (checker && gradients)
        memset(gradients, 0, count * cw_robot_dof(checker->robot) * sizeof *gradients);
}

static cw_status answer(cw_checker *checker, const double *state, cw_against against, double limit,
                        cw_distance *nearest, double *gradient, cw_error *error)
{
    clear_gradients(checker, gradient, 1);
    if (nearest)
        nearest->clearance = 0;
    CW_REQUIRE_STRUCT(cw_distance, nearest, error);
    *nearest = no_distance;
    CW_TRY(cw_checker_refresh(checker, error));
    CW_TRY(cw_robot_validate_state(checker->robot, state, error));
    CW_TRY(cw_validate_limit(limit, error));
    cw_checker_count_on_cpu(checker, 1);
    find_nearest_pair(checker, state, against, limit, nearest, gradient);
    return CW_OK;
}

cw_status cw_distance_to_world(cw_checker *checker, const double *state, double limit,
                               cw_distance *nearest, double *gradient, cw_error *error)
{
    return answer(checker, state, CW_AGAINST_WORLD, limit, nearest, gradient, error);
}

cw_status cw_distance_to_self(cw_checker *checker, const double *state, double limit,
                              cw_distance *nearest, double *gradient, cw_error *error)
{
    return answer(checker, state, CW_AGAINST_SELF, limit, nearest, gradient, error);
}

typedef struct distance_job {
    searcher searcher;
    const cw_distance_batch *batch;
    atomic_uint_fast64_t tree_steps, leaf_steps;
} distance_job;

/* Each state is the guess for the next within a group. The groups are the same for any number of
 * threads, and so the answers are too. */
static void run_range(void *context, size_t begin, size_t end)
{
    distance_job *job = context;
    const searcher *s = &job->searcher;
    const cw_distance_batch *batch = job->batch;
    cw_distance *const results[] = {batch->world, batch->self};
    double *const gradients[] = {batch->world_gradients, batch->self_gradients};
    const size_t dof = s->shared.query.robot.frames.dof;
    cw_work work = {0, 0};
    for (int against = 0; against < CW_AGAINST_KINDS; against++) {
        cw_distance_guess guess = {.known = false};
        cw_distance unwanted;
        for (size_t i = begin; i < end && (results[against] || gradients[against]); i++) {
            guess.known &= i % CW_MOTIONS_A_THREAD != 0;
            s->search(&s->shared, batch->states + i * batch->stride, (cw_against)against,
                      batch->limit, &guess, results[against] ? results[against] + i : &unwanted,
                      gradients[against] ? gradients[against] + i * dof : NULL, &work);
        }
    }
    job->tree_steps += work.tree_steps;
    job->leaf_steps += work.leaf_steps;
}

static cw_status validate_states(const cw_checker *checker, const cw_distance_batch *batch,
                                 cw_error *error)
{
    CW_TRY(cw_batch_validate_layout(checker, batch->states, batch->count, batch->stride, error));
    cw_error cause;
    for (size_t i = 0; i < batch->count; i++)
        if (cw_robot_validate_state(checker->robot, batch->states + i * batch->stride, &cause) !=
            CW_OK)
            return CW_FAIL(error, cause.status, "state %zu: %s", i, cause.message);
    return CW_OK;
}

static cw_status run_batch(cw_checker *checker, cw_distance_batch *batch, cw_error *error)
{
    CW_TRY(cw_checker_refresh(checker, error));
    CW_TRY(cw_validate_limit(batch->limit, error));
    batch->stride = batch->stride ? batch->stride : cw_robot_dof(checker->robot);
    CW_TRY(validate_states(checker, batch, error));
    cw_checker_count_on_cpu(checker, batch->count);
    distance_job job = {.batch = batch};
    searcher_make(&job.searcher, checker);
    cw_parallel_for(batch->count, CW_MOTIONS_A_THREAD, checker->def.threads, run_range, &job);
    checker->work.tree_steps += job.tree_steps;
    checker->work.leaf_steps += job.leaf_steps;
    return CW_OK;
}

static void clear_batch(const cw_checker *checker, const cw_distance_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->world)
            batch->world[i] = no_distance;
        if (batch->self)
            batch->self[i] = no_distance;
    }
    clear_gradients(checker, batch->world_gradients, batch->count);
    clear_gradients(checker, batch->self_gradients, batch->count);
}

cw_status cw_distances(cw_checker *checker, const cw_distance_batch *batch, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_distance_batch, batch, error);
    CW_TRY(cw_require_size(&batch->distance_size, sizeof(cw_distance), "cw_distance", error));
    if (batch->count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a batch of %zu is past the limit of %d",
                       batch->count, CW_MAX_BATCH);
    cw_distance_batch ours = *batch;
    const cw_status status = run_batch(checker, &ours, error);
    if (status != CW_OK)
        clear_batch(checker, &ours);
    return status;
}
