/* A device answers as many queries as it can, and threads plan the rest one by one. */
#include "planners/core/batch.h"

#include "planners/core/goals.h"
#include "planners/core/guessed.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "base/sized.h"

#include <stdatomic.h>
#include <time.h>

enum {
    POLL_NANOSECONDS = 200000
};

typedef struct crew {
    const cw_queries *queries;
    cw_checker_def def; /* of each thread's checker */
    atomic_size_t next;
    atomic_uint busy; /* threads that may have a query in hand */
    atomic_bool caller_has_share, cancelled;
    atomic_flag failed; /* the thread that sets it writes the cause */
    cw_error cause;
    double began, next_report;
} crew;

/* The crew whose batch this thread has asked for. */
static _Thread_local const crew *own_crew;

static cw_plan_request request_of(const cw_queries *queries, size_t index)
{
    cw_plan_request request = queries->request;
    request.start += index * queries->dof;
    if (request.goal)
        request.goal += index * cw_goal_state_count(&request) * queries->dof;
    if (request.goal_poses)
        request.goal_poses += index * request.goal_pose_count;
    return request;
}

static bool goes_on(void *context, const cw_plan_info *progress)
{
    crew *c = context;
    const cw_plan_request *request = &c->queries->request;
    if (own_crew == c && request->callback && !c->cancelled && cw_clock() >= c->next_report) {
        if (!request->callback(request->context, progress))
            c->cancelled = true;
        c->next_report = cw_clock() + CW_REPORT_INTERVAL;
    }
    return !c->cancelled;
}

/* For when the calling thread has no query of its own to tell of. */
static void report_time(crew *c)
{
    cw_plan_info progress = CW_PLAN_INFO_INIT;
    progress.plan_seconds = cw_clock() - c->began;
    goes_on(c, &progress);
}

static void plan_open_queries(crew *c)
{
    const cw_queries *queries = c->queries;
    cw_checker *checker = NULL;
    cw_error error;
    cw_status status = CW_OK;
    for (size_t i; status == CW_OK && (i = c->next++) < queries->count;) {
        if (queries->plans[i])
            continue;
        cw_plan_request request = request_of(queries, i);
        request.callback = goes_on;
        request.context = c;
        if (!checker)
            status =
                cw_checker_create(cw_checker_robot(queries->checker),
                                  cw_checker_world(queries->checker), &c->def, &checker, &error);
        if (status == CW_OK)
            status =
                cw_plan_run(checker, queries->planner, NULL, &request, &queries->plans[i], &error);
    }
    cw_checker_destroy(checker);
    if (status != CW_OK && !atomic_flag_test_and_set(&c->failed)) {
        c->cause = error;
        c->next = queries->count;
        c->cancelled = true;
    }
}

/* There is a share for each thread. Only the caller's may use the callback, so the others leave it
 * a share, and it stays in that until they are done. */
static void take_share(void *context, size_t begin, size_t end)
{
    (void)begin, (void)end;
    crew *c = context;
    const bool is_caller = own_crew == c;
    if (is_caller)
        c->caller_has_share = true;
    c->busy++;
    plan_open_queries(c);
    c->busy--;
    while (c->queries->request.callback && (is_caller ? c->busy > 0 : !c->caller_has_share)) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        if (is_caller)
            report_time(c);
    }
}

static cw_status plan_on_threads(const cw_queries *queries, const cw_checker_info *info,
                                 bool cancelled, cw_error *error)
{
    crew c = {queries, CW_CHECKER_DEF_INIT, .cancelled = cancelled, .failed = ATOMIC_FLAG_INIT};
    c.def.margin = info->margin;
    c.def.self_margin = info->self_margin;
    c.def.tolerance = info->tolerance;
    c.def.backend = info->asked_backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    c.def.threads = 1;
    c.def.work_limit = info->work_limit;
    const crew *outer = own_crew;
    own_crew = &c;
    c.began = cw_clock();
    report_time(&c);
    const uint32_t threads = cw_threads_for(queries->count, 1, info->threads);
    cw_parallel_for(threads, 1, threads, take_share, &c);
    own_crew = outer;
    return c.cause.status == CW_OK ? CW_OK : CW_FAIL(error, c.cause.status, "%s", c.cause.message);
}

static bool wants_device(const cw_queries *queries, cw_backend backend)
{
    return cw_goal_state_count(&queries->request) == 1 && queries->request.goal_pose_count == 0 &&
           cw_guesses_serve(cw_checker_robot(queries->checker), queries->planner,
                            &queries->request) &&
           (backend == CW_BACKEND_CUDA ||
            (backend == CW_BACKEND_AUTO && queries->count >= CW_LEAST_FOR_DEVICE &&
             cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK));
}

static cw_status plan_all(const cw_queries *queries, cw_error *error)
{
    const cw_robot *robot = cw_checker_robot(queries->checker);
    if (!queries->request.start || (!queries->request.goal && !queries->request.goal_poses))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the starts or the goals are NULL");
    for (size_t i = 0; i < queries->count; i++) {
        cw_error cause;
        const cw_plan_request request = request_of(queries, i);
        if (cw_plan_validate(robot, queries->planner, &request, &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "query %zu: %s", i, cause.message);
    }
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(queries->checker, &info);
    bool cancelled = false;
    if (wants_device(queries, info.asked_backend))
        CW_TRY(cw_plan_on_device(queries, &cancelled, error));
    return plan_on_threads(queries, &info, cancelled, error);
}

cw_status cw_plan_batch(cw_checker *checker, const cw_plan_request *request, size_t count,
                        cw_plan **plans, cw_error *error)
{
    if (count == 0)
        return CW_OK;
    if (!plans)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the plans is NULL");
    if (count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu queries are too many", count);
    for (size_t i = 0; i < count; i++)
        plans[i] = NULL;
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
    CW_REQUIRE_STRUCT(cw_plan_request, request, error);
    cw_planner *planner = NULL;
    CW_TRY(cw_planner_open(request->planner, &planner, error));
    const cw_queries queries = {checker,
                                cw_planner_get_def(planner),
                                *request,
                                count,
                                cw_robot_dof(cw_checker_robot(checker)),
                                plans};
    const cw_status status = plan_all(&queries, error);
    cw_planner_close(planner);
    for (size_t i = 0; status != CW_OK && i < count; i++) {
        cw_plan_destroy(plans[i]);
        plans[i] = NULL;
    }
    return status;
}
