/* Trajectory files and MoveIt's joint_limits.yaml. Part of libclearway_io.
 *
 * A trajectory is ROS's JointTrajectory as YAML or JSON, bare or inside a RobotTrajectory, a
 * DisplayTrajectory or a FollowJointTrajectory goal; or a table with a `time` column, and optional
 * JOINT_vel and JOINT_acc columns. These fail with CW_ERROR_ARGUMENT, CW_ERROR_FILE,
 * CW_ERROR_FORMAT, CW_ERROR_UNSUPPORTED, CW_ERROR_LIMIT or CW_ERROR_MEMORY, and messages name the
 * file and the line. Any thread may call them, but only one at a time may use a cw_motion_file. */
#ifndef CLEARWAY_TRAJECTORY_FILE_H
#define CLEARWAY_TRAJECTORY_FILE_H

#include <clearway/arm.h>
#include <clearway/path_file.h>
#include <clearway/trajectory.h>

CW_BEGIN_DECLS

/* Reads a trajectory, which the caller destroys. It begins at a DisplayTrajectory's
 * trajectory_start, if there is one. The robot cannot change here, so a start that holds objects,
 * or has a held joint at another value, is CW_ERROR_UNSUPPORTED: see cw_motion_file_equip. */
CW_API cw_status cw_trajectory_file_read(const char *file, cw_robot *robot, cw_trajectory **out,
                                         cw_error *error);

/* Whether a name ends in .yaml, .yml or .csv, as cw_trajectory_file_write needs. */
CW_API bool cw_trajectory_file_has_extension(const char *file);

/* Writes a ROS 2 JointTrajectory (.yaml or .yml) or a table (.csv), which reads back as the same
 * doubles. The file is replaced as by cw_path_write. What the format cannot hold is
 * CW_ERROR_ARGUMENT: control points; in a table, points that differ in what they give; and in YAML,
 * a time that is not `n / 1e9` for a whole number n. */
CW_API cw_status cw_trajectory_file_write(const char *file, const cw_trajectory *trajectory,
                                          cw_error *error);

/* Makes the arm with the position, velocity, acceleration and jerk limits of a joint_limits.yaml,
 * which the caller releases. A limit that the file does not speak of stays as it is. */
CW_API cw_status cw_limits_file_load(const char *file, const cw_robot *arm, cw_robot **out,
                                     cw_error *error);

/* What such a file says besides limits. */
typedef struct cw_limits_file_info {
    size_t struct_size;
    /* Its default scaling factors. Each is 0 unless it is above 0 and at most 1. */
    double velocity_scaling, acceleration_scaling;
    bool never_wraps[CW_MAX_JOINTS]; /* for each value of a state: `angle_wraparound: false` */
} cw_limits_file_info;

#define CW_LIMITS_FILE_INFO_INIT CW_SIZED(cw_limits_file_info, 0, 0, {false})

/* As cw_limits_file_load, and fills `info`. The file is read once, so it may be a pipe. */
CW_API cw_status cw_limits_file_read(const char *file, const cw_robot *arm, cw_robot **out,
                                     cw_limits_file_info *info, cw_error *error);

/* The same for one robot of a cell: only the joints with this prefix, which the file's names may
 * leave out. NULL is no prefix. */
CW_API cw_status cw_limits_file_read_prefixed(const char *file, const char *prefix,
                                              const cw_robot *arm, cw_robot **out,
                                              cw_limits_file_info *info, cw_error *error);

/* A file that holds a path or a trajectory, for a caller that takes either. It is read once, and
 * before the robot is known, so it may be a pipe. */
typedef struct cw_motion_file cw_motion_file;

/* The caller closes it. */
CW_API cw_status cw_motion_file_open(const char *file, cw_motion_file **out, cw_error *error);

CW_API void cw_motion_file_close(cw_motion_file *file);

/* A table's rows, which live until the file is closed. NULL for a ROS message. */
CW_API cw_rows *cw_motion_file_rows(const cw_motion_file *file);

/* Whether it is a table of this robot's states without times, for cw_rows_to_states. Of any other
 * file, cw_motion_file_trajectory gives the trajectory or says what is wrong. */
CW_API bool cw_motion_file_is_path(const cw_motion_file *file, const cw_robot *robot);

/* Makes the arm as a DisplayTrajectory's trajectory_start has it: holding its objects, and with its
 * value for each joint whose value was assumed. Use that in the robot's place, and release it.
 * *out is NULL if the file has no such start. */
CW_API cw_status cw_motion_file_equip(cw_motion_file *file, const cw_robot *robot, cw_robot **out,
                                      cw_error *error);

/* Makes the file's trajectory, which the caller destroys. `start` is a state, or NULL for the
 * file's own trajectory_start, if it has one. The trajectory begins there, as with
 * cw_trajectory_from_start, and joints that a message leaves out stay there. If the first point is
 * at time 0, each joint may start within its tracking error of it. */
CW_API cw_status cw_motion_file_trajectory(cw_motion_file *file, cw_robot *robot,
                                           const double *start, cw_trajectory **out,
                                           cw_error *error);

/* Whether that trajectory begins at a start that is at rest. If not, the robot is taken to be at
 * its first point.
 */
CW_API bool cw_motion_file_has_start(const cw_motion_file *file);

/* Whether this value of the start is a continuous joint's, over half a turn from the first point.
 * The trajectory then goes the short way, and holds only for a controller that does so too. */
CW_API bool cw_motion_file_wraps(const cw_motion_file *file, size_t coordinate);

/* Whether its header has a stamp. A controller then counts the times from that stamp, and not from
 * when it gets the message, so its first segment may be another. */
CW_API bool cw_motion_file_is_stamped(const cw_motion_file *file);

/* The line, from 1, of one of that trajectory's points, from 0. It is 0 for a start that was put
 * before the file's first point, and if there is no such point. */
CW_API size_t cw_motion_file_line(const cw_motion_file *file, size_t point);

CW_END_DECLS

#endif
