/* --cloud-joints: removes the robot from the clouds of a scene's world. */
#ifndef CW_CLI_CLOUDS_H
#define CW_CLI_CLOUDS_H

#include "cli/options.h"

#include <clearway/scene_file.h>

/* Without the option, it does nothing. */
cw_status cli_filter_clouds(const cli_arguments *arguments, const cw_scene_info *scene,
                            cw_error *error);

#endif
