/* Planning: a path from a start to a goal, with every motion proved. Link clearway_planners.
 *
 * Lengths of paths are in the planners' metric: the root of the summed squares of each
 * coordinate's change (a rotation's angle) times its lever, and so in the meshes' unit. See
 * cw_coordinate.
 *
 * Any thread may call anything here, so long as a checker serves one at a time. A function that
 * returns no status cannot fail. */
#ifndef CLEARWAY_PLANNER_H
#define CLEARWAY_PLANNER_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

/* The answer to one request. It never changes, and may be read from any thread. */
typedef struct cw_plan cw_plan;

typedef enum cw_plan_outcome {
    CW_PLAN_TIMED_OUT = 0,  /* no path was found in time; there may still be one */
    CW_PLAN_SOLVED,         /* there is a path, and the checker has proved each motion free */
    CW_PLAN_CANCELLED,      /* the callback stopped the search before it found a path */
    CW_PLAN_START_NOT_FREE, /* blocked or undecided: see cw_plan_get_obstruction */
    CW_PLAN_GOAL_NOT_FREE,
    CW_PLAN_NOT_PROVED, /* the path failed its proof: a faulty planner, or a world that changed */
    CW_PLAN_GAVE_UP     /* the planner stopped early with no path, as when its samples ran out */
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

#define CW_PLAN_INFO_INIT CW_SIZED(cw_plan_info, CW_PLAN_TIMED_OUT, 0, 0.0, 0.0, 0.0, 0, 0)

/* Called on the planning thread, at the start and then about every 20 ms. Returning false stops
 * the work; a path already found is still proved and returned. It must not use the checker. */
typedef bool (*cw_plan_callback)(void *context, const cw_plan_info *progress);

/* A setting of the chosen planner: see its cw_planner_def. Of two with one name, the last holds.
 * An element of arrays, which will never grow. */
typedef struct cw_plan_parameter {
    const char *name;
    double value;
} cw_plan_parameter;

/* Changes with each release that needs plugins to be rebuilt. */
#define CW_PLUGIN_VERSION 2U

typedef struct cw_parameter_def {
    const char *name; /* of lower-case letters, digits and '_' */
    const char *help; /* one short line */
    double default_value;
    double least; /* allowed values are finite, and lie from `least` to `most` */
    double most;
    bool whole; /* only whole numbers are allowed */
} cw_parameter_def;

/* One run of a planner: see <clearway/plugin.h>. */
typedef struct cw_search cw_search;

/* What a planner is, whether built in or a plugin. */
typedef struct cw_planner_def {
    uint32_t version; /* CW_PLUGIN_VERSION; first in every version */
    const char *name;
    const char *help; /* one short line */
    const cw_parameter_def *parameters;
    size_t parameter_count;
    /* Answers through cw_search_set_path, or not at all. Several threads may be in it at once. */
    void (*solve)(cw_search *search);
} cw_planner_def;

/* An open planner. It never changes, and may be read from any thread. */
typedef struct cw_planner cw_planner;

/* The built-in planners, from 0, which is the default; NULL past the last. They are static. */
CW_API const cw_planner_def *cw_planner_built_in(size_t index);

/* Opens a planner, to read its definition. `name` is that of a built-in, NULL for "rrt-connect",
 * or, if it has a slash, the path of a plugin, whose code is then run: take no such name from a
 * source that you do not trust. The caller closes the planner.
 * Fails with CW_ERROR_NOT_FOUND (no such built-in), CW_ERROR_FILE (cannot be loaded),
 * CW_ERROR_FORMAT (not a plugin), CW_ERROR_UNSUPPORTED (another version), CW_ERROR_ARGUMENT or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_planner_open(const char *name, cw_planner **out, cw_error *error);

/* Plans that were made with it live on. */
CW_API void cw_planner_close(cw_planner *planner);

/* It lives until the planner is closed. */
CW_API const cw_planner_def *cw_planner_get_def(const cw_planner *planner);

/* CW_OK if a request for the planner may hold the parameter. Fails with CW_ERROR_NOT_FOUND (no such
 * parameter) or CW_ERROR_ARGUMENT (a value not allowed). */
CW_API cw_status cw_planner_validate_parameter(const cw_planner_def *planner,
                                               const cw_plan_parameter *parameter, cw_error *error);

typedef struct cw_plan_request {
    size_t struct_size;
    const char *planner; /* as for cw_planner_open */
    const cw_plan_parameter *parameters;
    size_t parameter_count;
    const double *start; /* a state each */
    const double *goal;
    /* The box that the robot's origin stays in: a number for each of its position coordinates.
     * If both are NULL, it is the box of a map's observed free space (cw_world_get_enclosure), or
     * else the box round the world, start and goal, widened so that the robot can pass outside.
     * In each case it is grown to hold the start and the goal. An arm takes no notice of it. */
    const double *volume_lower;
    const double *volume_upper;
    uint64_t seed;             /* default 1 */
    double time_limit;         /* seconds for searching and simplifying, or INFINITY; default 10 */
    bool simplify;             /* shorten the path, by a fixed amount of work; default true */
    cw_plan_callback callback; /* optional */
    void *context;             /* for the callback */
    /* A length that simplifying keeps an arm clear by, beyond the margin, wherever there is room.
     * A negative one, the default, is 0.5% of the arm's reach. */
    double clearance;
} cw_plan_request;

#define CW_PLAN_REQUEST_INIT                                                                       \
    CW_SIZED(cw_plan_request, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 10.0, true, NULL, NULL,    \
             -1.0)

/* Plans for the robot, world and margin of `checker`, which it uses on the calling thread. The
 * same request gives the same path, unless the time limit or the callback cuts the work short.
 * If the world changes meanwhile, the whole path was free in one version of it, at some moment
 * during the call.
 *
 * Finding no path is not a failure: see the plan's outcome. The caller destroys the plan.
 * Fails as cw_planner_open, cw_planner_validate_parameter and the checker's queries do, with
 * CW_ERROR_ARGUMENT (a bad state, volume or time limit, or a malformed path from the planner), or
 * with the planner's own status. */
CW_API cw_status cw_plan_create(cw_checker *checker, const cw_plan_request *request, cw_plan **out,
                                cw_error *error);

/* A plan holds nothing of its checker, and may outlive it. */
CW_API void cw_plan_destroy(cw_plan *plan);

CW_API void cw_plan_get_info(const cw_plan *plan, cw_plan_info *info);

/* The path's packed states, or NULL unless solved. They live as long as the plan. These very
 * doubles were proved, in this order; the first and last rows are the request's, unchanged, but
 * that a continuous joint may end whole turns from the goal: it never steps by over half a turn. */
CW_API const double *cw_plan_states(const cw_plan *plan);

/* The name of one of the planner's own statistics, from 0, with its value; NULL past the last.
 * The name lives as long as the plan. There are none if the straight motion was free. */
CW_API const char *cw_plan_figure(const cw_plan *plan, size_t index, double *value);

/* The checker's result for the start, goal or path that was not free. cw_checker_object_name can
 * name its object until the checker's next query. For other outcomes, it is CW_RESULT_INIT. */
CW_API void cw_plan_get_obstruction(const cw_plan *plan, cw_result *result);

CW_END_DECLS

#endif
