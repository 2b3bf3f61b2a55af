/* A folder that holds the sample arm, and questions about the robot that was loaded last. */
#ifndef TESTS_IO_URDF_FIXTURE_H
#define TESTS_IO_URDF_FIXTURE_H

#include "io/path/folder.h"
#include "io/urdf/sample.h"

#include <clearway/urdf_file.h>

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define BALL "<sphere radius='1'/>"
#define ARM(form, type, rest)                                                                      \
    "<robot>\n<link name='a'/>\n" LINK("b", "0 0 0", form) JOINT("j", type, "a", "b", rest)
#define ARM_WITH(form) ARM(form, "continuous", "") "</robot>"
#define MESH(name) "<mesh filename='" name "'/>"

/* A tetrahedron of side 10, wound outward, with a cavity that holds (2, 2, 2). */
static const char hollow[] =
    "v 0 0 0\nv 10 0 0\nv 0 10 0\nv 0 0 10\nv 1 1 1\nv 7 1 1\nv 1 7 1\nv 1 1 7\n"
    "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\nf 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n";

static cw_urdf_def def;
static cw_robot *robot;

static inline void set_up(void)
{
    enter_folder();
    put_text("arm.urdf", sample_urdf);
    put_text("arm.srdf", sample_srdf);
    put_text("hollow.obj", hollow);
    ck_assert(unsetenv("ROS_PACKAGE_PATH") == 0 && unsetenv("AMENT_PREFIX_PATH") == 0);
    def = (cw_urdf_def)CW_URDF_DEF_INIT;
    def.urdf_file = "arm.urdf";
    robot = NULL;
}

static inline void tear_down(void)
{
    cw_robot_release(robot);
    leave_folder();
}

static inline void load(void)
{
    cw_robot_release(robot);
    ASSERT_OK(cw_urdf_load(&def, &robot, &error));
}

static inline void assert_joints(const char *expected)
{
    char names[100] = "", *end = names;
    cw_coordinate joint = CW_COORDINATE_INIT;
    for (size_t i = 0; cw_robot_get_coordinate(robot, i, &joint, NULL) == CW_OK; i++)
        end += sprintf(end, "%s%s", i ? " " : "", joint.name);
    ck_assert_str_eq(names, expected);
}

static inline void assert_link_at(const double *state, size_t link, double x, double y, double z)
{
    double poses[6][7];
    cw_robot_link_poses(robot, state, *poses);
    ck_assert_double_lt(hypot(hypot(poses[link][0] - x, poses[link][1] - y), poses[link][2] - z),
                        1e-12);
}

static inline bool may_touch(const char *a, const char *b)
{
    size_t count;
    for (const cw_allowed_pair *pair = cw_robot_allowed_pairs(robot, &count); count--; pair++)
        if ((strcmp(pair->first, a) == 0 && strcmp(pair->second, b) == 0) ||
            (strcmp(pair->first, b) == 0 && strcmp(pair->second, a) == 0))
            return true;
    return false;
}

/* The verdict of the zero state against a speck. */
static inline cw_verdict verdict_at(double x, double y, double z)
{
    const cw_primitive speck = {CW_PRIMITIVE_SPHERE, {1e-3, 0, 0}, {x, y, z, 0, 0, 0, 1}};
    cw_shape *shape;
    cw_world *world;
    cw_checker *checker;
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_shape_create_primitives(&speck, 1, &shape, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "speck", shape, NULL, &error));
    ASSERT_OK(cw_checker_create(robot, world, NULL, &checker, &error));
    ASSERT_OK(cw_check_state(checker, (const double[]){0}, &result, &error));
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(shape);
    return result.verdict;
}

static inline cw_link_def link_at(size_t index)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(robot, index, &link, &error));
    return link;
}

#endif
