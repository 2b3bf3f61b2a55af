/* --attach "NAME=LINK:SHAPE@POSE": an object that a link carries. */
#ifndef CW_CLI_ATTACH_H
#define CW_CLI_ATTACH_H

#include <clearway/scene_file.h>

/* Makes the scene's arm with the object on it, which the caller releases. */
cw_status cli_attach(const cw_scene_info *scene, const char *text, cw_robot **out, cw_error *error);

#endif
