/* The public calls: what each round asks of the kernels, and where they run. */
#include "base/backend.h"
#include "base/sized.h"
#include "collide/checker.h"
#include "guess/gpu.h"
#include "guess/states.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_NODES = 512,   /* of a tree in round 0. This and the work double with each round */
    FIRST_WORK = 200000, /* about a millisecond */
    /* A warp is far slower than a core, so a device makes more attempts, and none longer than so.
     */
    DEVICE_WORK = 4 * FIRST_WORK,
    DEVICE_NODES = 1024,
    DEVICE_ATTEMPTS = 1024, /* a launch has at least so many, and twice that from round 1 on */
    DEVICE_QUERIES = 16384, /* and at most so many queries */
    FEW_QUERIES = 8         /* whose paths the host would shorten sooner */
};

/* Shares of the arm's reach, in the planners' metric. Looking for a contact may well miss one. */
static const float first_spacing = 0.05F, contact_spacing = 0.15F;

static const float allowance_share = 0.002F; /* of the reach */
static const float cover_error = 0.05F;      /* of the clearance */

static const float first_growth = 0.02F, first_leeway = 0.1F;

/* A passage may be too narrow for the clearance. */
static const float clearance_shares[CW_GUESS_ROUNDS] = {1, 1, 1, 0.5F, 0.25F, 0};

typedef struct guesser {
    cw_checker *checker;
    const cw_guess_kernels *kernels; /* NULL for a robot that has no model */
    cw_guess_request request;
    cw_guess_job job;
    size_t dof;
    cw_guessed_path *paths;
    float *ends, *states, *floats; /* one allocation, which the first heads */
    cw_error *error;
} guesser;

static cw_status validate_request(const cw_guess_request *request, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_guess_request, request, error);
    if (request->round >= CW_GUESS_ROUNDS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no round %u of guessing",
                       request->round);
    if (request->goal_count < 1 || request->goal_count > CW_GUESS_MOST_GOALS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a query has %zu goals; it takes from 1 to %d",
                       request->goal_count, CW_GUESS_MOST_GOALS);
    if (request->miss_count > (request->misses ? CW_GUESS_MOST_MISSES : 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the misses are NULL, or more than %d",
                       CW_GUESS_MOST_MISSES);
    if (!(request->clearance >= 0 && request->clearance <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the clearance cannot be %g", request->clearance);
    return CW_OK;
}

static cw_status guesser_begin(guesser *g, cw_checker *checker, const cw_guess_request *request,
                               cw_error *error)
{
    const cw_guess_model *model;
    CW_TRY(validate_request(request, error));
    CW_TRY(cw_checker_refresh(checker, error));
    CW_TRY(cw_guess_model_of(checker, &model, error));
    *g = (guesser){checker, .request = *request, .dof = checker->robot->dof, .error = error};
    if (!model)
        return CW_OK;
    g->kernels = &cw_guess_kernels_scalar;
#ifdef CW_WITH_SIMD
    if (checker->def.backend != CW_BACKEND_SCALAR && cw_has_simd())
        g->kernels = &cw_guess_kernels_simd;
#endif
    const uint32_t round = request->round;
    const float clearance = clearance_shares[round] * (float)request->clearance;
    const float allowance = clearance_shares[round] * allowance_share * model->reach;
    g->job = (cw_guess_job){.model = *model,
                            .goal_count = (uint32_t)request->goal_count,
                            .most_nodes = FIRST_NODES << round,
                            .most_work = (uint64_t)FIRST_WORK << round,
                            .seed = request->seed * CW_GUESS_ROUNDS + round,
                            .clearance = clearance * (1 + cover_error) + allowance,
                            .allowance = allowance,
                            .leeway = first_leeway +
                                      (1 - first_leeway) * (float)round / (CW_GUESS_ROUNDS - 1),
                            .spacing = first_spacing * model->reach / (1 + (float)round / 3),
                            .growth = first_growth * (float)(1 + round),
                            .shorten = request->shorten};
    for (const cw_result *miss = request->misses; g->job.miss_count < request->miss_count; miss++) {
        g->job.misses[g->job.miss_count][0] = miss->link;
        g->job.misses[g->job.miss_count++][1] = miss->other_link;
    }
    return CW_OK;
}

/* Makes room for the ends of `count` queries, and for one attempt. */
static cw_status make_room(guesser *g, size_t count)
{
    const size_t ends = count * (1 + g->job.goal_count) * g->dof, states = CW_PATH_ROOM * g->dof;
    g->ends = malloc((ends + states + cw_guess_floats(&g->job, g->dof)) * sizeof(float));
    if (!g->ends)
        return CW_OUT_OF_MEMORY(g->error, "guessing a path");
    g->states = g->ends + ends;
    g->floats = g->states + states;
    return CW_OK;
}

static const double *start_of(const guesser *g, size_t query)
{
    return g->request.starts + query * g->dof;
}

static const double *goal_of(const guesser *g, size_t query, size_t goal)
{
    return g->request.goals + (query * g->job.goal_count + goal) * g->dof;
}

static float *ends_of(const guesser *g, size_t query)
{
    return g->ends + query * (1 + g->job.goal_count) * g->dof;
}

static cw_status narrow_ends(const guesser *g, size_t query, cw_error *error)
{
    const cw_robot *robot = g->checker->robot;
    CW_TRY(cw_guess_narrow(robot, start_of(g, query), 1, NULL, ends_of(g, query), error));
    return cw_guess_narrow(robot, goal_of(g, query, 0), g->job.goal_count, start_of(g, query),
                           ends_of(g, query) + g->dof, error);
}

static cw_status take_path(void *context, size_t query, const cw_guess_outcome *outcome,
                           const float *states)
{
    const guesser *g = context;
    return cw_guess_widen(g->checker->robot, outcome, states, start_of(g, query),
                          goal_of(g, query, outcome->goal), &g->paths[query], g->error);
}

/* Goes on from the path in `states`, if the outcome has one. */
static cw_status attempt_on_cpu(guesser *g, size_t query, cw_guess_outcome outcome)
{
    g->kernels->attempt(&g->checker->query, &g->job, ends_of(g, query), g->floats, &outcome,
                        g->states);
    return take_path(g, query, &outcome, g->states);
}

#ifdef CW_WITH_CUDA
static cw_status shorten_on_cpu(void *context, size_t query, const cw_guess_outcome *outcome,
                                const float *states)
{
    guesser *g = context;
    memcpy(g->states, states, outcome->count * g->dof * sizeof *states);
    return attempt_on_cpu(g, query, *outcome);
}

static cw_status attempt_on_device(guesser *g)
{
    cw_checker *checker = g->checker;
    cw_gpu *gpu;
    cw_query query = checker->query;
    CW_TRY(cw_device_copy_prepare(&checker->device_copy, checker->robot, checker->snapshot, &query,
                                  &gpu, g->error));
    checker->device_copy_current = true;
    const bool few = g->request.count <= FEW_QUERIES;
    cw_guess_job job = g->job;
    job.shorten &= !few;
    job.most_work = job.most_work < DEVICE_WORK ? job.most_work : DEVICE_WORK;
    job.most_nodes = job.most_nodes < DEVICE_NODES ? job.most_nodes : DEVICE_NODES;
    const size_t attempts = g->request.round > 0 ? 2 * DEVICE_ATTEMPTS : DEVICE_ATTEMPTS;
    for (guesser rest = *g; rest.request.count > 0;) {
        const size_t count =
            rest.request.count < DEVICE_QUERIES ? rest.request.count : DEVICE_QUERIES;
        CW_TRY(cw_gpu_guess(gpu, &query, &job, rest.ends, count,
                            (uint32_t)((attempts + count - 1) / count),
                            few ? shorten_on_cpu : take_path, &rest, g->error));
        rest.request.count -= count;
        rest.request.starts = start_of(&rest, count);
        rest.request.goals = goal_of(&rest, count, 0);
        rest.ends = ends_of(&rest, count);
        rest.paths += count;
    }
    return CW_OK;
}
#endif

static cw_status guess_paths(guesser *g)
{
    CW_TRY(make_room(g, g->request.count));
    for (size_t i = 0; i < g->request.count; i++) {
        cw_error cause;
        if (narrow_ends(g, i, &cause) != CW_OK)
            return CW_FAIL(g->error, cause.status, "query %zu: %s", i, cause.message);
    }
    if (g->request.on_device && !g->checker->device_copy)
        CW_TRY(cw_backend_probe(CW_BACKEND_CUDA, g->error));
#ifdef CW_WITH_CUDA
    if (g->request.on_device &&
        g->checker->query.robot.frames.joint_count <= CW_GUESS_DEVICE_JOINTS)
        return attempt_on_device(g);
#endif
    for (size_t i = 0; i < g->request.count; i++)
        CW_TRY(attempt_on_cpu(g, i, (cw_guess_outcome){0}));
    return CW_OK;
}

cw_status cw_guess_paths(cw_checker *checker, const cw_guess_request *request,
                         cw_guessed_path *paths, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_guess_request, request, error);
    if (request->count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu queries are too many", request->count);
    if (request->count == 0)
        return CW_OK;
    if (paths)
        memset(paths, 0, request->count * sizeof *paths);
    if (!paths || !request->starts || !request->goals)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the starts, the goals or the paths are NULL");
    guesser g;
    CW_TRY(guesser_begin(&g, checker, request, error));
    g.paths = paths;
    const cw_status status = g.kernels ? guess_paths(&g) : CW_OK;
    free(g.ends);
    for (size_t i = 0; status != CW_OK && i < request->count; i++)
        cw_guess_free(&paths[i]);
    return status;
}

static cw_status guess_shorter(guesser *g, const double *states, size_t count)
{
    g->request.starts = states;
    g->request.goals = states + (count - 1) * g->dof;
    g->job.goal_count = 1;
    g->job.shorten = true;
    CW_TRY(make_room(g, 1));
    CW_TRY(cw_guess_narrow(g->checker->robot, states, count, NULL, g->states, g->error));
    memcpy(g->ends, g->states, g->dof * sizeof(float));
    memcpy(g->ends + g->dof, g->states + (count - 1) * g->dof, g->dof * sizeof(float));
    return attempt_on_cpu(g, 0, (cw_guess_outcome){.count = (uint32_t)count});
}

cw_status cw_guess_shorter(cw_checker *checker, const cw_guess_request *request,
                           const double *states, size_t count, cw_guessed_path *path,
                           cw_error *error)
{
    if (path)
        *path = (cw_guessed_path){0};
    if (!path || !states || count < 2)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a path of at least two states is needed");
    guesser g;
    CW_TRY(guesser_begin(&g, checker, request, error));
    g.paths = path;
    const cw_status status =
        g.kernels && count <= CW_PATH_ROOM - 2 ? guess_shorter(&g, states, count) : CW_OK;
    free(g.ends);
    return status;
}

cw_status cw_guess_contact(cw_checker *checker, const double *from, const double *to, double *time,
                           cw_error *error)
{
    if (!time)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the time is NULL");
    *time = -1;
    const cw_guess_request request = CW_GUESS_REQUEST_INIT;
    guesser g;
    CW_TRY(guesser_begin(&g, checker, &request, error));
    if (!g.kernels)
        return CW_OK;
    float ends[2][CW_GUESS_JOINTS];
    CW_TRY(cw_guess_narrow(checker->robot, from, 1, NULL, ends[0], error));
    CW_TRY(cw_guess_narrow(checker->robot, to, 1, from, ends[1], error));
    g.job.spacing = contact_spacing * g.job.model.reach;
    *time = g.kernels->contact(&checker->query, &g.job, ends[0], ends[1]);
    return CW_OK;
}
