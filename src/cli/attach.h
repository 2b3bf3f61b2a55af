/* --attach "NAME=LINK:SHAPE@POSE": an object that a link carries. */
#ifndef CW_CLI_ATTACH_H
#define CW_CLI_ATTACH_H

#include <clearway/scene_file.h>

#include <limits.h>

/* The others point into `name`, which is the option's value, cut apart. */
typedef struct cli_attachment {
    char name[2 * PATH_MAX];
    const char *link, *shape;
    const char *pose; /* NULL if there is none */
} cli_attachment;

bool cli_attachment_split(const char *text, cli_attachment *parts);

/* Makes the scene's arm with the object on it, which the caller releases. */
cw_status cli_attach(const cw_scene_info *scene, const char *text, cw_robot **out, cw_error *error);

#endif
