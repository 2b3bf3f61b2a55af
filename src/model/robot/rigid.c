#define CW_DOUBLE
#include "math/validate.h"
#include "model/robot/rest.h"

#include "base/checksum.h"
#include "base/sized.h"
#include "motion/build.h"

#include <stdlib.h>

static cw_status read_def(cw_rigid_def *rigid, const cw_rigid_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_rigid_def, def, error);
    *rigid = *def;
    if (!rigid->shape)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot's shape is NULL");
    if (rigid->shape->tree.cells || rigid->shape->piece_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a map cannot be a robot");
    if ((unsigned)rigid->motion > CW_MOTION_PLANAR)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%d is no motion of a rigid robot",
                       (int)rigid->motion);
    return cw_validate_numbers(rigid->origin, 3, "the robot's origin", error);
}

static cw_status create(cw_rigid_def rigid, const cw_rest *rests, size_t rest_count, cw_robot **out,
                        cw_error *error)
{
    const double *origin = rigid.origin;
    const cw_part part = {rigid.shape, {-origin[0], -origin[1], -origin[2], 0, 0, 0, 1}};
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = "body";
    link.parts = &part;
    link.part_count = 1;
    link.rests = rests;
    link.rest_count = rest_count;
    CW_TRY(cw_validate_rests(&link, error));
    cw_landmarks landmarks;
    CW_TRY(cw_shape_find_landmarks(rigid.shape, &landmarks, error));
    cw_robot *robot;
    CW_TRY(cw_robot_begin(&link, 1, NULL, 0, &robot, error));
    cw_body *body = &robot->body;
    body->tree = rigid.shape->tree;
    body->landmarks = landmarks;
    body->frames = cw_frames_of_body(rigid.motion, vec_between(body->tree.centre, origin),
                                     cw_shape_reach(rigid.shape, origin));
    robot->dof = body->frames.dof;
    robot->coordinates = malloc(robot->dof * sizeof *robot->coordinates);
    if (!robot->coordinates) {
        cw_robot_release(robot);
        return CW_OUT_OF_MEMORY(error, "making a robot");
    }

    for (size_t i = 0; i < robot->dof; i++)
        robot->coordinates[i] = cw_body_coordinate(&body->frames, i);
    robot->size = fmin(body->frames.reach, rigid.shape->reach);
    robot->fingerprint = cw_rests_checksum(
        cw_checksum(cw_shape_fingerprint(rigid.shape) + rigid.motion, origin, sizeof rigid.origin),
        &link);
    *out = robot;
    return CW_OK;
}

cw_status cw_robot_create_rigid(const cw_rigid_def *def, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    CW_TRY(read_def(&rigid, def, error));
    return create(rigid, NULL, 0, out, error);
}

cw_status cw_rigid_with_link(const cw_robot *rigid, const cw_link_def *link, cw_robot **out,
                             cw_error *error)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.shape = link->parts->shape;
    def.motion = rigid->body.frames.kind;
    for (int k = 0; k < 3; k++)
        def.origin[k] = -link->parts->pose[k];
    return create(def, link->rests, link->rest_count, out, error);
}
