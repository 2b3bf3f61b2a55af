/* The [problem] section of an OMPL.app .cfg file. */
#ifndef CW_IO_PROBLEM_PROBLEM_H
#define CW_IO_PROBLEM_PROBLEM_H

#include "io/problem/settings.h"

#include <limits.h>

typedef struct cw_problem {
    char name[NAME_MAX + 1]; /* cut short if need be; empty if there is none */
    char robot_file[PATH_MAX];
    char world_file[PATH_MAX];
    bool planar;
    double start[7]; /* x y yaw if planar, otherwise a pose */
    double goal[7];
    bool has_volume; /* false if it is missing, incomplete or empty */
    double lower[3];
    double upper[3];
} cw_problem;

/* `settings` are those of the file `path`. Also finds the two mesh files, but does not read them.
 */
cw_status cw_problem_read(const cw_setting *settings, const char *path, cw_problem *problem,
                          cw_error *error);

#endif
