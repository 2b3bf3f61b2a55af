/* Each --robot, and the options that belong to it. */
#ifndef CW_CLI_ROBOTS_H
#define CW_CLI_ROBOTS_H

#include "cli/arm.h"

/* Fills in the arm's robots. Each starts from `common`. */
cw_status cli_robots_read(cli_arm *arm, const cw_urdf_def *common, cw_error *error);

/* Makes the arm with each robot's --limits. There must be at least one such file. */
cw_status cli_robots_limit(cli_arm *arm, const cw_robot *robot, cw_robot **out, cw_error *error);

/* Whether `file` is a robot's URDF, SRDF or limits. */
bool cli_robots_have_file(const cli_arm *arm, const char *file);

#endif
