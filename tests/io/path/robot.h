/* A robot for tests that care only about the form of its states. */
#ifndef TESTS_IO_PATH_ROBOT_H
#define TESTS_IO_PATH_ROBOT_H

#include "support/runner.h"

static inline cw_robot *any_robot(cw_motion motion)
{
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    mesh.vertices = (const double[]){0, 0, 0, 1, 0, 0, 0, 1, 0};
    mesh.vertex_count = 3;
    mesh.triangles = (const uint32_t[]){0, 1, 2};
    mesh.triangle_count = 1;
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.motion = motion;
    ASSERT_OK(cw_shape_create_mesh(&mesh, &def.shape, &error));
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    cw_shape_release(def.shape);
    return robot;
}

#endif
