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

#include <clearway/constraint.h>
#include <clearway/pose_goal.h>

CW_BEGIN_DECLS

#define CW_MAX_GOAL_STATES 65536 /* of one query */
#define CW_MAX_CONSTRAINTS 8

/* The answer to one request. It never changes, and may be read from any thread. */
typedef struct cw_plan cw_plan;

typedef enum cw_plan_outcome {
    CW_PLAN_TIMED_OUT = 0,  /* no path was found in time; there may still be one */
    CW_PLAN_SOLVED,         /* there is a path, and the checker has proved each motion free */
    CW_PLAN_CANCELLED,      /* the callback stopped the search before it found a path */
    CW_PLAN_START_NOT_FREE, /* blocked or undecided: see cw_plan_get_obstruction */
    CW_PLAN_GOAL_NOT_FREE,  /* nor is any alternative, or any solution that was found for a pose */
    CW_PLAN_NOT_PROVED,   /* the path failed its proof: a faulty planner, or a world that changed */
    CW_PLAN_GAVE_UP,      /* the planner stopped early with no path, as when its samples ran out */
    CW_PLAN_OUT_OF_REACH, /* no state within the joint limits was found to meet a goal pose */
    CW_PLAN_START_BREAKS_CONSTRAINT,
    CW_PLAN_GOAL_BREAKS_CONSTRAINT, /* as does every other that was found */
    /* A straight move stops short: see `line_share`. So does one to a pose that is out of reach. */
    CW_PLAN_LINE_BLOCKED,  /* by a contact or a joint limit: see cw_plan_get_obstruction */
    CW_PLAN_LINE_SINGULAR, /* the joints cannot follow the line, or would swing half a radian while
                              the tool moves by under 1% of the arm's reach and of a radian */
    CW_PLAN_LINE_BREAKS_CONSTRAINT,
    CW_PLAN_LINE_OTHER_POSTURE /* it gets to the pose of a goal state, but not to that state */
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
    /* The goal that the path reaches: an index among the request's goal states, or else their count
     * plus an index among its goal poses. */
    size_t goal;
    size_t goal_states; /* the free states that the search could end at */
    /* Out of reach: the distance and the angle by which the nearest attempt missed the
     * tolerances. */
    double position_error, orientation_error;
    /* A straight move: the length of its line, and the share of that which it got along. */
    double line_length, line_share;
} cw_plan_info;

#define CW_PLAN_INFO_INIT                                                                          \
    CW_SIZED(cw_plan_info, CW_PLAN_TIMED_OUT, 0, 0.0, 0.0, 0.0, 0, 0, 0, 0, 0.0, 0.0, 0.0, 0.0)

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
    const double *start; /* a state */
    const double *goal;  /* `goal_count` packed states; may be NULL if there are goal poses */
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
    /* The path may end at any goal state, or where it meets any goal pose. The default planner
     * heads for them all at once, and seeks more solutions for the poses while it has no path. */
    size_t goal_count;              /* default 1, which 0 also means */
    const cw_pose_goal *goal_poses; /* for an arm; see <clearway/ik.h> for how they are solved */
    size_t goal_pose_count;
    /* An arm keeps to these at every instant. They need the default planner, and none is a line. */
    const cw_constraint *constraints;
    size_t constraint_count; /* at most CW_MAX_CONSTRAINTS */
    /* In place of a search, an arm's tool goes straight to the first goal that it can, and keeps to
     * a CW_CONSTRAINT_LINE. Along and about a goal's free axes it stays as it starts; but for a
     * position alone it turns freely, if no move is found otherwise. */
    bool linear;
    const char *line_link; /* that goes straight to a goal state; a goal pose names its own */
    double line_distance;  /* default 0.001 */
    double line_angle;     /* default 0.01; INFINITY lets the tool turn freely */
} cw_plan_request;

#define CW_PLAN_REQUEST_INIT                                                                       \
    CW_SIZED(cw_plan_request, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 10.0, true, NULL, NULL,    \
             -1.0, 1, NULL, 0, NULL, 0, false, NULL, 0.001, 0.01)

/* Plans for the robot, world and margin of `checker`, which it uses on the calling thread. The
 * same request gives the same path, unless the time limit or the callback cuts the work short.
 * If the world changes meanwhile, the whole path was free in one version of it, at some moment
 * during the call.
 *
 * Finding no path is not a failure: see the plan's outcome. The caller destroys the plan.
 * Fails as cw_planner_open, cw_planner_validate_parameter and the checker's queries do, with
 * CW_ERROR_ARGUMENT (a bad state, pose, volume or time limit, or a malformed path from the
 * planner), CW_ERROR_NOT_FOUND (a link), CW_ERROR_LIMIT (too many goals or constraints),
 * CW_ERROR_UNSUPPORTED (another planner, with constraints or `linear`), or with the
 * planner's own status. */
CW_API cw_status cw_plan_create(cw_checker *checker, const cw_plan_request *request, cw_plan **out,
                                cw_error *error);

/* Plans `count` queries in one scene. The request has `count` packed starts, and for each query in
 * turn `goal_count` goal states and `goal_pose_count` goal poses.
 * Each of `plans` gets its own outcome, and the caller destroys them; after a failure all are NULL.
 * One bad state fails them all, and the message gives its index.
 *
 * On a CPU, the checker's threads share the queries, and each plan is the one that cw_plan_create
 * would give. A GPU searches, shortens and proves for an arm, with the default planner, no
 * parameters and one goal state, and leaves to the CPU what it cannot solve. CW_BACKEND_AUTO uses
 * one, if there is one, for 1,024 queries or more. The same batch gives the same paths on the same
 * back end.
 *
 * The time limit is for each query that the CPU takes. The callback is called on the calling thread
 * alone, and stops them all. */
CW_API cw_status cw_plan_batch(cw_checker *checker, const cw_plan_request *request, size_t count,
                               cw_plan **plans, cw_error *error);

/* A plan holds nothing of its checker, and may outlive it. */
CW_API void cw_plan_destroy(cw_plan *plan);

CW_API void cw_plan_get_info(const cw_plan *plan, cw_plan_info *info);

/* The path's packed states, or NULL unless solved. They live as long as the plan. These very
 * doubles were proved, in this order; the first and last rows are the request's, unchanged, but
 * that a continuous joint may end whole turns from the goal: it never steps by over half a turn.
 * For a goal pose, the last row is the solution that was reached. */
CW_API const double *cw_plan_states(const cw_plan *plan);

/* What the path is proved to keep to: the request's constraints, with what they left to the start
 * filled in, and then a straight move's line. They live as long as the plan. There are none unless
 * it is solved. */
CW_API const cw_constraint *cw_plan_constraints(const cw_plan *plan, size_t *count);

/* A word for an outcome, such as "solved" or "line_blocked". The string is static. */
CW_API const char *cw_plan_outcome_name(cw_plan_outcome outcome);

/* The name of one of the planner's own statistics, from 0, with its value; NULL past the last.
 * The name lives as long as the plan. There are none if the straight motion was free. */
CW_API const char *cw_plan_figure(const cw_plan *plan, size_t index, double *value);

/* The checker's result for the start, goal or path that was not free: for a pose, that of the pair
 * which blocked the most solutions. cw_checker_object_name can
 * name its object until the checker's next query. For other outcomes, it is CW_RESULT_INIT. */
CW_API void cw_plan_get_obstruction(const cw_plan *plan, cw_result *result);

CW_END_DECLS

#endif
