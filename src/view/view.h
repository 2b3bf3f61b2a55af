/* The viewer's page, and the JSON that its scripts draw. Call cli_json_start first, so that no
 * member can go missing for want of memory.
 *
 * Poses and points are doubles. Bulk geometry is floats, measured from a `centre` of its own. */
#ifndef CW_VIEW_VIEW_H
#define CW_VIEW_VIEW_H

#include "cli/report.h"
#include "core/fail.h"

#include <clearway/checker.h>

/* CW_ERROR_UNSUPPORTED if the command was built without three.js. */
cw_status view_probe(cw_error *error);

/* Writes the page round `data`, whole or not at all. */
cw_status view_write(const char *file, const json_t *data, cw_error *error);

/* Sets `objects` and `links`. Fails with CW_ERROR_LIMIT if a browser could not hold them. */
cw_status view_add_bodies(json_t *data, const cw_checker *checker, cw_error *error);

/* Sets `frames`, `segments` and `regions` for a path of `count` >= 1 valid states. */
cw_status view_add_frames(json_t *data, cw_checker *checker, const double *states, size_t count,
                          cw_error *error);

json_t *view_numbers(const double *numbers, size_t count);

#endif
