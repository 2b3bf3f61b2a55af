/* The robots of the six rigid problems, against the figures published with them. */
#include "io/mesh/origin.h"
#include "support/runner.h"

#include <clearway/mesh_file.h>

static const struct {
    const char *path;
    size_t triangle_count;
    int axes; /* of the origin that the problem uses */
    float origin[3];
} robots[] = {
    {"data/rigid/rob.obj", 216, 3, {-102.61116F, -98.8499374F, 30.9279785F}},
    {"data/rigid/aws_ChairA_01_visual.DAE",
     2416,
     3,
     {-0.00482485536F, 0.281709611F, 0.000615056138F}},
    {"data/rigid/warehouse_robot.stl", 3754, 3, {-0.000200379465F, 0.000357074954F, 0.103098921F}},
    {"data/rigid/slot_robot.dae", 72 + 2 /* lines */, 3, {3.44587016F, 0.941932738F, -1.3907963F}},
    {"data/rigid/ring.obj", 1052, 3, {0.323782682F, -2.08028752e-07F, 2.27788696e-05F}},
    {"data/rigid/floorplan_robot.obj", 1883, 2, {-0.644566059F, -14.2478533F}},
};

START_TEST(triangles_and_origin_match_ompl_app)
{
    const char *path = shared_path(robots[_i].path);
    cw_mesh_file *file = NULL;
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    ASSERT_OK(cw_mesh_file_read(path, NULL, &file, &error));
    cw_mesh_file_get_mesh(file, &mesh);
    ck_assert_uint_eq(mesh.triangle_count, robots[_i].triangle_count);
    cw_mesh_file_destroy(file);

    double origin[3];
    ASSERT_OK(cw_mesh_file_ompl_origin(path, origin, &error));
    for (int k = 0; k < robots[_i].axes; k++)
        ck_assert_double_eq(origin[k], robots[_i].origin[k]);
}
END_TEST

void add_tests(TCase *tests)
{
    shared_path("data/rigid");
    tcase_add_loop_test(tests, triangles_and_origin_match_ompl_app, 0,
                        sizeof robots / sizeof *robots);
}
