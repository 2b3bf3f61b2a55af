/* Resting contact on the command line: --rest. */
#ifndef CW_CLI_REST_H
#define CW_CLI_REST_H

#include "cli/report.h"

#include <clearway/io.h>

/* Makes the robot that `text`, A:B or A:B=OFFSET, makes of the scene's. B may be one of `movers`.
 */
cw_status cli_rest(const cw_scene_info *scene, const char *const *movers, size_t mover_count,
                   const char *text, cw_robot **out, cw_error *error);

bool cli_has_rests(const cw_robot *robot);

/* The length of a rest's offset. */
double cli_rest_depth(const cw_rest *rest);

/* Warns of each offset that is lost in the tolerance. */
void cli_warn_of_rests(const cw_checker *checker);

json_t *cli_rests_json(const cw_robot *robot);

#endif
