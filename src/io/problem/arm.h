/* The robot of a scene, where that is one or more URDFs. */
#ifndef CW_IO_PROBLEM_ARM_H
#define CW_IO_PROBLEM_ARM_H

#include <clearway/scene_file.h>

/* Xacro, SDF and MJCF count, so that each is refused as what it is. */
bool cw_is_arm_file(const char *path);

/* Fails unless each of the def's `robots` names such a file. */
cw_status cw_scene_check_robots(const cw_scene_def *def, cw_error *error);

/* Sets the robot of `info`, whose `surfaces` is set already. */
cw_status cw_scene_load_arm(cw_scene_info *info, const cw_scene_def *def, cw_error *error);

#endif
