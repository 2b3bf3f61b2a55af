/* --attach "NAME=LINK:SHAPE@POSE": an object that a link carries. */
#ifndef CW_CLI_ATTACH_H
#define CW_CLI_ATTACH_H

#include <clearway/scene_file.h>

/* Makes the scene's arm with the object on it, which the caller releases. */
cw_status cli_attach(const cw_scene_info *scene, const char *text, cw_robot **out, cw_error *error);

/* Reads a SHAPE: a mesh file, as the scene's are read, or such as "sphere 0.04". */
cw_status cli_read_shape(const char *text, const cw_scene_info *scene, cw_shape **shape,
                         cw_error *error);

/* Reads a POSE. If it is only a position, the quaternion stays as it is, and must be valid. */
cw_status cli_read_pose(const char *text, double pose[7], cw_error *error);

/* The same. `given` gets 3 or 7. */
cw_status cli_read_counted_pose(const char *text, double pose[7], size_t *given, cw_error *error);

/* Reads one row of `count` numbers, or of `fewer`, which messages call `what`. Brackets count as
 * blanks. `given` gets how many, unless it is NULL. */
cw_status cli_read_numbers(const char *what, const char *text, size_t fewer, size_t count,
                           double *values, size_t *given, cw_error *error);

#endif
