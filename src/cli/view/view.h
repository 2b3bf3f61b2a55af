/* The viewer's page, and the JSON that its scripts draw. Call cli_json_start first, so that no
 * member can go missing for want of memory.
 *
 * Poses and points are doubles. Bulk geometry is floats, measured from a `centre` of its own. */
#ifndef CW_CLI_VIEW_VIEW_H
#define CW_CLI_VIEW_VIEW_H

#include "base/fail.h"
#include "cli/report.h"

#include <clearway/assumptions.h>
#include <clearway/trajectory.h>

/* CW_ERROR_UNSUPPORTED if the command was built without three.js. */
cw_status view_probe(cw_error *error);

/* Writes the page round `data`, whole or not at all. */
cw_status view_write(const char *file, const json_t *data, cw_error *error);

/* Sets `objects`, `links` and `held`. Fails with CW_ERROR_LIMIT if a browser could not hold them.
 */
cw_status view_add_bodies(json_t *data, const cw_checker *checker, cw_error *error);

/* What a page plays: a path of valid states, or a trajectory. */
typedef struct view_motion {
    const cw_robot *robot;
    const double *states;
    size_t count;                    /* of states or points, at least 1 */
    const cw_trajectory *trajectory; /* NULL for a path */
    double length;                   /* how far a path goes, roughly, or a trajectory's seconds */
    const struct view_carry *carry; /* NULL unless an object changes hands; `robot` then holds it */
} view_motion;

view_motion view_path(const cw_robot *robot, const double *states, size_t count);
view_motion view_trajectory(const cw_robot *robot, const cw_trajectory *trajectory);

/* How many steps a segment's frames take from end to end. */
size_t view_step_count(const view_motion *motion, size_t segment);

/* Leaves out the frames of witnesses. */
size_t view_frame_count(const view_motion *motion);

/* Fails with CW_ERROR_LIMIT if a page could not hold the frames of this motion, which is in `file`.
 * It proves nothing, so it is quick. */
cw_status view_check_length(const view_motion *motion, const char *file, cw_error *error);

/* One segment of a trajectory, as a trajectory of its own. The caller destroys it. */
cw_status view_cut_segment(const cw_trajectory *whole, size_t segment, cw_trajectory **out,
                           cw_error *error);

/* Sets `frames`, `segments` and `regions`; and `worst`, for a trajectory that is not free. */
cw_status view_add_frames(json_t *data, cw_checker *checker, const view_motion *motion,
                          cw_error *error);

/* How many of a state's first values the page plots. */
size_t view_plotted_count(const view_motion *motion);

/* Sets `joints`, which describes those values, and the `unit` of length if it is known. */
void view_add_joints(json_t *data, const view_motion *motion);

typedef struct view_scene {
    const char *name, *subject; /* of the scene and of the motion, for the title */
    cw_checker *checker;        /* has every body that the page shows */
    const cw_assumptions *assumptions;
    view_motion motion;
} view_scene;

/* Proves the motion, and sets every member that the page reads. The camera's `track` is empty. */
cw_status view_add_scene(json_t *data, const view_scene *scene, cw_error *error);

/* A state or a motion to measure. */
typedef struct view_query {
    const cw_checker *checker;  /* gives the robot, the world and the tolerance */
    const double *from, *to;    /* the same for a state */
    const cw_trajectory *curve; /* if not NULL, the motion between them */
    uint64_t work_limit;        /* of each search, as in cw_checker_def */
    uint64_t *spare_work; /* that all of a page's queries draw on, for searches that need more */
} view_query;

typedef struct view_clearance {
    double lower; /* a proved bound */
    bool coarse;  /* the truth may be more than the tolerance above it, even if it is 0 */
} view_clearance;

/* Bounds the least clearance, up to `limit`, in a few searches. */
cw_status view_measure(const view_query *query, double limit, view_clearance *clearance,
                       cw_error *error);

/* Sets `nearest` for a state whose clearance is known, if one search finds the points. */
cw_status view_add_nearest(json_t *frame, const view_query *query, double clearance,
                           cw_error *error);

#endif
