#define CW_DOUBLE
#include "robot/robot.h"

#include "core/checksum.h"
#include "core/sized.h"
#include "kernel/course.h"
#include "kernel/glide.h"

#include <stdlib.h>

cw_status cw_robot_create_rigid(const cw_rigid_def *def, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    CW_TRY(
        cw_sized_read(&rigid, def, CW_SIZE_THROUGH(cw_rigid_def, origin), "cw_rigid_def", error));
    if (!rigid.shape)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot's shape is NULL");
    if (rigid.shape->tree.cells || rigid.shape->piece_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a map cannot be a robot");
    if ((unsigned)rigid.motion > CW_MOTION_PLANAR)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%d is no motion of a rigid robot",
                       (int)rigid.motion);
    CW_TRY(cw_validate_pose(CW_MOTION_PLANAR, rigid.origin, "the robot's origin", error));

    cw_robot *robot = calloc(1, sizeof *robot);
    if (!robot)
        return CW_OUT_OF_MEMORY(error, "making a robot");
    atomic_init(&robot->references, 1);
    cw_retain(&rigid.shape->references);
    robot->shape = rigid.shape;
    cw_body *body = &robot->body;
    body->tree = rigid.shape->tree;
    body->motion = rigid.motion;
    body->reach = cw_shape_reach(rigid.shape, rigid.origin);
    vec_store(body->offset, vec_between(body->tree.centre, rigid.origin));
    robot->size = fmin(body->reach, cw_shape_reach(rigid.shape, body->tree.centre));
    robot->fingerprint =
        cw_checksum(rigid.shape->fingerprint + rigid.motion, rigid.origin, sizeof rigid.origin);
    *out = robot;
    return CW_OK;
}

void cw_robot_release(cw_robot *robot)
{
    if (!robot || !cw_drop(&robot->references))
        return;
    cw_shape_release(robot->shape);
    free(robot);
}

size_t cw_robot_dof(const cw_robot *robot)
{
    return robot->body.motion == CW_MOTION_PLANAR ? 3 : 7;
}

uint64_t cw_robot_fingerprint(const cw_robot *robot)
{
    return robot->fingerprint;
}

cw_motion cw_robot_motion(const cw_robot *robot)
{
    return robot->body.motion;
}

cw_status cw_robot_get_coordinate(const cw_robot *robot, size_t index, cw_coordinate *coordinate,
                                  cw_error *error)
{
    static const char *const names[] = {"x", "y", "z", "qx", "qy", "qz", "qw"};
    if (!robot || !coordinate)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot or the coordinate is NULL");
    if (index >= cw_robot_dof(robot))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "coordinate %zu is out of range: a state has %zu",
                       index, cw_robot_dof(robot));
    const double reach = robot->body.reach;
    cw_coordinate ours = {sizeof ours, names[index], CW_COORDINATE_POSITION,
                          -INFINITY,   INFINITY,     1};
    if (robot->body.motion == CW_MOTION_PLANAR && index == 2)
        ours = (cw_coordinate){sizeof ours, "yaw", CW_COORDINATE_CIRCULAR, -M_PI, M_PI, reach};
    else if (index >= 3)
        ours = (cw_coordinate){sizeof ours, names[index], CW_COORDINATE_QUATERNION, -1, 1, reach};
    cw_sized_write(coordinate, &ours);
    return CW_OK;
}

cw_status cw_validate_pose(cw_motion motion, const double *pose, const char *what, cw_error *error)
{
    if (!pose)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is NULL", what);
    if (is_state(motion, pose))
        return CW_OK;
    for (int i = 0; i < (motion == CW_MOTION_PLANAR ? 3 : 7); i++)
        if (!is_coordinate(pose[i]))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "%s holds %g; each number must be finite and within %g", what, pose[i],
                           CW_MAX_COORDINATE);
    const quat q = quat_from_doubles(pose + 3);
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "%s has a quaternion of length %g; it must be within 1%% of 1", what,
                   sqrt(quat_dot(q, q)));
}

cw_status cw_robot_validate_state(const cw_robot *robot, const double *state, cw_error *error)
{
    if (!robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is NULL");
    return cw_validate_pose(robot->body.motion, state, "the state", error);
}

void cw_robot_interpolate(const cw_robot *robot, const double *from, const double *to, double time,
                          double *out)
{
    if (time <= 0 || time >= 1) {
        memmove(out, time <= 0 ? from : to, cw_robot_dof(robot) * sizeof *out);
        return;
    }
    const cw_motion motion = robot->body.motion;
    cw_course course = {.rational = motion == CW_MOTION_RATIONAL};
    course_set_turn(&course, state_attitude(motion, from), state_attitude(motion, to), false);
    for (int k = 0; k < (motion == CW_MOTION_PLANAR ? 2 : 3); k++)
        out[k] = from[k] + time * (to[k] - from[k]);

    const glide turn = {.base = quat_from_doubles(course.base),
                        .swing = quat_from_doubles(course.swing),
                        .rate = course.rate,
                        .rational = course.rational};
    const quat attitude = quat_direction(glide_attitude(&turn, time));
    if (motion == CW_MOTION_PLANAR)
        out[2] = 2 * atan(attitude.v.z / attitude.w);
    else
        quat_store(out + 3, attitude);
}
