/* The file of `plan --roadmap`. */
#ifndef CW_CLI_PLAN_ROADMAP_H
#define CW_CLI_PLAN_ROADMAP_H

#include <clearway/roadmap.h>

/* Loads the roadmap, or starts one if there is no such file. The request's volume, if it has one,
 * has `axes` numbers a corner. The caller destroys *out, even after a failure. */
cw_status cli_roadmap_open(cw_checker *checker, const char *file, const cw_plan_request *request,
                           size_t axes, cw_roadmap **out, cw_error *error);

/* Fails if writing the path to `output` would then replace the roadmap. */
cw_status cli_roadmap_save(const cw_roadmap *roadmap, const char *file, const char *output,
                           cw_error *error);

#endif
