/* The viewer's page, and the JSON that its scripts draw. Call cli_json_start first, so that no
 * member can go missing for want of memory.
 *
 * Poses and points are doubles. Bulk geometry is floats, measured from a `centre` of its own. */
#ifndef CW_CLI_VIEW_VIEW_H
#define CW_CLI_VIEW_VIEW_H

#include "base/fail.h"
#include "cli/report.h"

#include <clearway/checker.h>

/* CW_ERROR_UNSUPPORTED if the command was built without three.js. */
cw_status view_probe(cw_error *error);

/* Writes the page round `data`, whole or not at all. */
cw_status view_write(const char *file, const json_t *data, cw_error *error);

/* Sets `objects` and `links`. Fails with CW_ERROR_LIMIT if a browser could not hold them. */
cw_status view_add_bodies(json_t *data, const cw_checker *checker, cw_error *error);

/* Fails with CW_ERROR_LIMIT if a page could not hold the frames of this path, which is in `file`.
 * It proves nothing, so it is quick. */
cw_status view_check_length(const cw_robot *robot, const double *states, size_t count,
                            const char *file, cw_error *error);

/* Sets `frames`, `segments` and `regions` for a path of `count` >= 1 valid states. */
cw_status view_add_frames(json_t *data, cw_checker *checker, const double *states, size_t count,
                          cw_error *error);

/* A state or a motion to measure. */
typedef struct view_query {
    const cw_checker *checker; /* gives the robot, the world and the tolerance */
    const double *from, *to;   /* the same for a state */
    uint64_t work_limit;       /* of each search, as in cw_checker_def */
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

json_t *view_numbers(const double *numbers, size_t count);

#endif
