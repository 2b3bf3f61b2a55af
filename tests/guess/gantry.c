#include "gantry.h"

#include "oracle/arm.h"

void assert_same_bytes(const void *a, const void *b, size_t size)
{
    ck_assert(memcmp(a, b, size) == 0);
}

void mesh_add_box(test_mesh *mesh, const double centre[3], const double half[3])
{
    size_t triangle = mesh->count;
    for (mesh_add_cube(mesh, XYZ(0, 0, 0), 1); triangle < mesh->count; triangle++)
        for (int i = 0; i < 9; i++) {
            double *value = &mesh->corners[triangle][i / 3][i % 3];
            *value = centre[i % 3] + *value * half[i % 3];
        }
}

gantry *gantry_begin(void)
{
    static gantry g;
    g = (gantry){.links = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT},
                 .part = {NULL, CW_POSE_IDENTITY},
                 .def = {sizeof g.def, g.links, 2, g.allowed, 0}};
    for (int i = 0; i < 2; i++) {
        g.links[i].name = i ? "tool" : "x";
        g.links[i].kind = CW_JOINT_PRISMATIC;
        memcpy(g.links[i].axis, XYZ(i == 0, i == 1, 0), sizeof g.links[i].axis);
        g.links[i].lower = -(g.links[i].upper = 1);
    }
    g.links[1].parent = "x";
    g.links[1].parts = &g.part;
    g.links[1].part_count = 1;
    return &g;
}

gantry *gantry_and_block(void)
{
    gantry *g = gantry_begin();
    mesh_add_cube(&g->tool, XYZ(0, 0, 0), 0.1);
    mesh_add_cube(&g->obstacle, XYZ(0, 0, 0), 0.2);
    return g;
}

gantry *gantry_with_cup(void)
{
    gantry *g = gantry_begin();
    mesh_add_box(&g->tool, XYZ(-0.2, 0, 0), XYZ(0.01, 0.1, 0.1));
    for (int side = -1; side <= 1; side += 2) {
        mesh_add_box(&g->tool, XYZ(0, 0.1 * side, 0), XYZ(0.2, 0.01, 0.1));
        mesh_add_box(&g->tool, XYZ(0, 0, 0.1 * side), XYZ(0.2, 0.1, 0.01));
    }
    mesh_add_cube(&g->obstacle, XYZ(0, 0, 0), 0.02);
    return g;
}

cw_checker *gantry_checker(gantry *g, cw_world *world, double margin)
{
    cw_robot *robot;
    g->part.shape = shape_of(mesh_def(&g->tool));
    ASSERT_OK(cw_robot_create_arm(&g->def, &robot, &error));
    world = world ? world : world_of(mesh_def(&g->obstacle));
    cw_checker *checker = checker_for(robot, world, margin, 0);
    cw_shape_release(g->part.shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static cw_mesh_def mesh_of_part(void *g, size_t link, size_t index)
{
    (void)link, (void)index;
    return mesh_def(&((gantry *)g)->tool);
}

double gantry_clearance(gantry *g, const double *states, size_t count)
{
    ck_assert_uint_ge(count, 2);
    const cw_mesh_def mesh = mesh_def(&g->obstacle);
    oracle_body *body = oracle_body_create(&mesh, NULL);
    oracle_arm *arm = oracle_arm_create(&g->def, mesh_of_part, g);
    const oracle_object object = {"obstacle", body, oracle_frame_of_pose(NULL)};
    double least = 1;
    for (const double *to = states + 2; to < states + 2 * count; to += 2) {
        const oracle_arm_motion motion = {to - 2, to, 1};
        ck_assert(fabs(to[0]) <= 1 && fabs(to[1]) <= 1);
        least = fmin(least,
                     oracle_arm_clearance(arm, &motion, &object, 1, least, 1e-7).clearance.lower);
    }
    oracle_arm_destroy(arm);
    oracle_body_destroy(body);
    return least;
}
