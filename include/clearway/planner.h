/* Planning: a path from a start to a goal, with every motion proved. Link clearway_planners.
 *
 * Lengths of paths are in the planners' metric: the root of the summed squares of each
 * coordinate's change (a rotation's angle) times its lever. See cw_coordinate. */
#ifndef CLEARWAY_PLANNER_H
#define CLEARWAY_PLANNER_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

/* The answer to one request. It never changes, and may be read from any thread. */
typedef struct cw_plan cw_plan;

typedef enum cw_plan_outcome {
    CW_PLAN_TIMED_OUT = 0,  /* no path was found in time; there may still be one */
    CW_PLAN_SOLVED,         /* there is a path, and cw_check_path has called it free */
    CW_PLAN_CANCELLED,      /* the callback stopped the search before it found a path */
    CW_PLAN_START_NOT_FREE, /* blocked or undecided: see cw_plan_get_obstruction */
    CW_PLAN_GOAL_NOT_FREE,
    CW_PLAN_NOT_PROVED /* the path failed its last proof, as when the world changed meanwhile */
} cw_plan_outcome;

/* How a plan went or, in the callback, how it is going. */
typedef struct cw_plan_info {
    size_t struct_size;
    cw_plan_outcome outcome; /* in the callback, CW_PLAN_SOLVED once a path is in hand */
    size_t state_count;      /* rows of the path: at least 2 if solved, otherwise 0 */
    double length;           /* of the path; 0 if there is none */
    double plan_seconds;     /* by the wall clock, with the proofs of the ends and of the path */
    double simplify_seconds;
    uint64_t nodes;  /* states that the search kept */
    uint64_t checks; /* states and motions given to the checker */
} cw_plan_info;

#define CW_PLAN_INFO_INIT                                                                          \
    {                                                                                              \
        sizeof(cw_plan_info), CW_PLAN_TIMED_OUT, 0, 0.0, 0.0, 0.0, 0, 0                            \
    }

/* Called on the planning thread, at the start and then about every 20 ms. Returning false stops
 * the work; a path already found is still proved and returned. It must not use the checker. */
typedef bool (*cw_plan_callback)(void *context, const cw_plan_info *progress);

/* A setting of the chosen planner. "rrt-connect" has "range", its longest step. */
typedef struct cw_plan_parameter {
    const char *name;
    double value;
} cw_plan_parameter;

typedef struct cw_plan_request {
    size_t struct_size;
    const char *planner; /* NULL picks "rrt-connect" */
    const cw_plan_parameter *parameters;
    size_t parameter_count;
    const double *start; /* a state each */
    const double *goal;
    /* The box that the robot's origin stays in: a number for each of its position coordinates.
     * If both are NULL, it is the box round the world, start and goal, widened so that the robot
     * can pass outside. Either way it is grown to hold the start and the goal. */
    const double *volume_lower;
    const double *volume_upper;
    uint64_t seed;
    double time_limit; /* seconds, for searching and simplifying together; may be INFINITY */
    bool simplify;     /* shorten the path, by a fixed amount of work; default true */
    cw_plan_callback callback; /* optional */
    void *context;
} cw_plan_request;

#define CW_PLAN_REQUEST_INIT                                                                       \
    {                                                                                              \
        sizeof(cw_plan_request), NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 10.0, true, NULL, NULL  \
    }

/* Plans for the robot, world and margin of `checker`, which it uses on the calling thread. The
 * same request gives the same path, unless the time limit or the callback cuts the work short.
 *
 * Finding no path is not a failure: see the plan's outcome. The caller destroys the plan.
 * Fails with CW_ERROR_NOT_FOUND (no such planner or parameter), CW_ERROR_ARGUMENT (a bad state,
 * volume, time limit or parameter value), CW_ERROR_MEMORY, or as the checker's queries do. */
CW_API cw_status cw_plan_create(cw_checker *checker, const cw_plan_request *request, cw_plan **out,
                                cw_error *error);

CW_API void cw_plan_destroy(cw_plan *plan);

CW_API void cw_plan_get_info(const cw_plan *plan, cw_plan_info *info);

/* The path's packed states, or NULL unless solved. They live as long as the plan. These very
 * doubles were proved, in this order; the first and last rows are the request's, unchanged. */
CW_API const double *cw_plan_states(const cw_plan *plan);

/* The checker's result for the start, goal or path that was not free. cw_checker_object_name can
 * name its object until the checker's next query. For other outcomes, it is CW_RESULT_INIT. */
CW_API void cw_plan_get_obstruction(const cw_plan *plan, cw_result *result);

CW_END_DECLS

#endif
