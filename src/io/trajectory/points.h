/* The points of a trajectory as a file gives them, and the readers that fill them in. */
#ifndef CW_IO_TRAJECTORY_POINTS_H
#define CW_IO_TRAJECTORY_POINTS_H

#include "io/moveit/document.h"
#include "io/path/names.h"

#include <clearway/trajectory_file.h>

/* Start it as {0}, and free it whatever has failed. */
typedef struct cw_points {
    size_t count, dof;
    double *times;
    double *values[CW_ORDERS]; /* positions, velocities and accelerations; zero until given */
    uint8_t *derivatives;
    size_t *lines;
    bool stamped; /* the times count from a stamp that is not 0 */
} cw_points;

/* points.c */

cw_status cw_points_allocate(cw_points *points, size_t count, size_t dof, cw_error *error);

void cw_points_free(cw_points *points);

/* Failures name `path`. */
cw_status cw_points_to_trajectory(const cw_points *points, const char *path, cw_robot *robot,
                                  cw_trajectory **out, cw_error *error);

/* table.c */

bool cw_table_is_path(const cw_rows *rows, const cw_robot *robot);

cw_status cw_table_read(const cw_rows *rows, const cw_robot *robot, cw_points *points,
                        cw_error *error);

/* message.c */

/* Joints that the message leaves out stay at `start`, which is NaN where it is not known. */
cw_status cw_message_read(const cw_yaml *yaml, const cw_robot *robot, const double *start,
                          cw_points *points);

/* start.c: a DisplayTrajectory's trajectory_start. */

/* NULL if there is none. */
cw_node cw_start_of(const cw_yaml *yaml);

/* Writes the values that it gives for a state, and fails if the arm holds a joint elsewhere. */
cw_status cw_start_read(const cw_yaml *yaml, const cw_robot *arm, double *state);

/* Fails if it gives a joint a velocity. */
cw_status cw_start_require_rest(const cw_yaml *yaml);

cw_status cw_start_equip(const cw_yaml *yaml, const cw_robot *arm, cw_robot **out);

#endif
