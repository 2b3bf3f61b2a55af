/* Boxes, spheres, cylinders and capsules, against the oracle's distances to meshes that stand for
 * them: a round piece is a segment plus its radius, and a cylinder lies between two prisms. */
#include "oracle/oracle.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    KINDS = 4,
    FACETS = 96,
    MOTIONS = 8
};

/* The primitive is within [inner, outer] of its stand-in's surface, or inside it. */
typedef struct solid {
    cw_shape *shape;
    oracle_body *stand_in;
    double inner, outer;
} solid;

static void add_prism(test_mesh *mesh, double radius, double half)
{
    for (int i = 0; i < FACETS; i++) {
        const double a = 2 * M_PI * i / FACETS, b = 2 * M_PI * (i + 1) / FACETS;
        const double p[2] = {radius * cos(a), radius * sin(a)},
                     q[2] = {radius * cos(b), radius * sin(b)};
        for (int end = -1; end <= 1; end += 2) {
            const double z = end * half;
            mesh_add_triangle(mesh, XYZ(0, 0, z), XYZ(p[0], p[1], z), XYZ(q[0], q[1], z));
            mesh_add_triangle(mesh, XYZ(p[0], p[1], z), XYZ(q[0], q[1], z),
                              end < 0 ? XYZ(p[0], p[1], -z) : XYZ(q[0], q[1], -z));
        }
    }
}

static solid random_solid(uint64_t *seed, cw_primitive_kind kind)
{
    static const int sizes[KINDS] = {3, 1, 2, 2};
    static test_mesh mesh;
    cw_primitive primitive = {.kind = kind};
    for (int k = 0; k < sizes[kind]; k++)
        primitive.size[k] = pow(10, random_between(seed, -1.5, 0));
    random_pose(seed, 0.5, primitive.pose);
    const double *size = primitive.size;

    solid s = {0};
    mesh.count = 0;
    if (kind == CW_PRIMITIVE_BOX) {
        mesh_add_cube(&mesh, XYZ(0, 0, 0), 0.5);
        for (size_t i = 0; i < 9 * mesh.count; i++)
            mesh.corners[i / 9][i / 3 % 3][i % 3] *= size[i % 3];
    } else if (kind == CW_PRIMITIVE_CYLINDER) {
        add_prism(&mesh, size[0], size[1] / 2);
        s.outer = size[0] * (1 - cos(M_PI / FACETS));
    } else {
        mesh_add_segment(&mesh, XYZ(0, 0, -size[1] / 2), XYZ(0, 0, size[1] / 2));
        s.inner = s.outer = size[0];
    }
    const oracle_frame frame = oracle_frame_of_pose(primitive.pose);
    for (size_t i = 0; i < 3 * mesh.count; i++) {
        double *corner = mesh.corners[i / 3][i % 3];
        oracle_frame_apply(&frame, XYZ(corner[0], corner[1], corner[2]), corner);
    }
    const cw_mesh_def def = mesh_def(&mesh);
    s.stand_in = oracle_body_create(&def, NULL);
    ASSERT_OK(cw_shape_create_primitives(&primitive, 1, &s.shape, &error));
    return s;
}

static cw_checker *checker_between(cw_shape *moving, cw_shape *fixed, const double *pose,
                                   double margin)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.shape = moving;
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "obstacle", fixed, pose, &error));
    cw_checker *checker = checker_for(robot, world, margin, 1e-6);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

START_TEST(every_pair_of_kinds_is_sound_and_tight)
{
    uint64_t seed = (uint64_t)_i;
    const solid a = random_solid(&seed, _i % KINDS), b = random_solid(&seed, _i / KINDS % KINDS);
    double pose[7];
    random_pose(&seed, 0.2, pose);
    const oracle_frame frame = oracle_frame_of_pose(pose);
    for (int n = 0; n < MOTIONS; n++) {
        /* It starts well outside, so that it cannot get inside without meeting the surface. */
        double from[7], to[7];
        random_pose(&seed, 1, from);
        random_pose(&seed, 2, to);
        from[0] = 6;
        const oracle_rigid_track track = oracle_rigid_motion(CW_MOTION_SLERP, from, to);
        const oracle_bracket truth =
            oracle_clearance(a.stand_in, &track.track, b.stand_in, &frame, 10, 1e-6);
        const double most = fmax(truth.upper - a.inner - b.inner, 0) + 1e-12;
        const double least = truth.lower - a.outer - b.outer;

        cw_checker *checker = checker_between(a.shape, b.shape, pose, most);
        ASSERT_BLOCKED(checker, from, to);
        const cw_result witness = result_of(checker, from, to);
        const double *p = witness.robot_point, *q = witness.other_point;
        ck_assert_double_eq_tol(hypot(hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]),
                                witness.distance, 1e-9);
        const double clearance = clearance_of(checker, from, to, INFINITY);
        ck_assert(clearance <= most && clearance >= least - 1e-6);
        cw_checker_destroy(checker);
        if (least > 2e-6) {
            checker = checker_between(a.shape, b.shape, pose, least - 1.001e-6);
            ASSERT_FREE(checker, from, to);
            cw_checker_destroy(checker);
        }
    }
    cw_shape_release(a.shape);
    cw_shape_release(b.shape);
    oracle_body_destroy(a.stand_in);
    oracle_body_destroy(b.stand_in);
}
END_TEST

static cw_shape *shape_of_one(cw_primitive primitive)
{
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&primitive, 1, &shape, &error));
    return shape;
}

START_TEST(a_cylinder_is_round_and_has_flat_ends)
{
    cw_shape *can =
        shape_of_one((cw_primitive){CW_PRIMITIVE_CYLINDER, {1, 2}, {0, 0, 0, 0, 0, 0, 1}});
    cw_checker *checker = checker_between(can, can, NULL, 0);
    ASSERT_FREE(checker, AT(-5, 0, 2.00001), TURNED(5, 0, 2.00001, 3));
    ASSERT_BLOCKED(checker, AT(-5, 0, 2), TURNED(5, 0, 2, 3));
    ASSERT_FREE(checker, AT(-5, 2.00001, 0.3), TURNED(7, 2.00001, 0, 3));
    ASSERT_BLOCKED(checker, AT(-5, 2, 0.3), TURNED(7, 2, 0, 3));
    ck_assert_double_eq_tol(clearance_of(checker, AT(3, 4, 6), NULL, 99), 5, 1e-6);
    cw_checker_destroy(checker);
    cw_shape_release(can);
}
END_TEST

START_TEST(primitives_and_meshes_contain_each_other)
{
    const cw_primitive beads[2] = {{CW_PRIMITIVE_SPHERE, {0.1}, {9, 0, 0, 0, 0, 0, 1}},
                                   {CW_PRIMITIVE_BOX, {0.1, 0.1, 0}, {0, 0, 0, 0, 0, 0, 1}}};
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 1);
    cw_shape *small, *middling = shape_of(mesh_def(&cube));
    cw_shape *large = shape_of_one((cw_primitive){CW_PRIMITIVE_SPHERE, {5}, {0, 0, 0, 0, 0, 0, 1}});
    ASSERT_OK(cw_shape_create_primitives(beads, 2, &small, &error));
    const struct {
        cw_shape *robot, *obstacle;
        cw_reason reason;
    } cases[] = {{small, middling, CW_REASON_ROBOT_INSIDE},
                 {middling, small, CW_REASON_OBSTACLE_INSIDE},
                 {middling, large, CW_REASON_CONTACT},
                 {large, middling, CW_REASON_CONTACT}};
    for (int i = 0; i < COUNT(cases); i++) {
        cw_checker *checker = checker_between(cases[i].robot, cases[i].obstacle, NULL, 0);
        const cw_result result = result_of(checker, AT(0, 0, 0), NULL);
        ck_assert_int_eq(result.reason, cases[i].reason);
        if (i < 2)
            ck_assert_uint_eq(i ? result.other_piece : result.robot_piece, 1);
        ASSERT_FREE(checker, AT(0, 7, 0), NULL);
        cw_checker_destroy(checker);
    }
    cw_shape_release(small);
    cw_shape_release(middling);
    cw_shape_release(large);
}
END_TEST

START_TEST(bad_primitives_are_refused)
{
    const cw_primitive bad[] = {{CW_PRIMITIVE_BOX, {1, -1, 1}, {0, 0, 0, 0, 0, 0, 1}},
                                {CW_PRIMITIVE_SPHERE, {NAN}, {0, 0, 0, 0, 0, 0, 1}},
                                {CW_PRIMITIVE_SPHERE, {1, 2}, {0, 0, 0, 0, 0, 0, 1}},
                                {CW_PRIMITIVE_CAPSULE, {1, 2}, {0}},
                                {(cw_primitive_kind)9, {0}, {0, 0, 0, 0, 0, 0, 1}}};
    cw_shape *shape;
    for (int i = 0; i < COUNT(bad); i++)
        ASSERT_FAILS(cw_shape_create_primitives(&bad[i], 1, &shape, &error), CW_ERROR_ARGUMENT,
                     "primitive 0");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_pair_of_kinds_is_sound_and_tight, 0, 2 * KINDS * KINDS);
    tcase_add_test(tests, a_cylinder_is_round_and_has_flat_ends);
    tcase_add_test(tests, primitives_and_meshes_contain_each_other);
    tcase_add_test(tests, bad_primitives_are_refused);
}
