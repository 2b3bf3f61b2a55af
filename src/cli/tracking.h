/* --tracking: how far an arm's joints may be from where they are told to be. */
#ifndef CW_CLI_TRACKING_H
#define CW_CLI_TRACKING_H

#include <clearway/scene_file.h>

/* Makes the scene's arm with these errors, which the caller releases. `text` is one number, one for
 * each joint, or NAME=VALUE for each joint. */
cw_status cli_tracking(const cw_scene_info *scene, const char *text, cw_robot **out,
                       cw_error *error);

#endif
