/* Solids, degenerate triangles, and awkward sizes and places. */
#include "support/queries.h"

/* Nested cubes by half side, negative if wound inward, and whether their centre is solid. */
static const struct {
    double halves[3];
    bool surfaces, open, solid;
} nests[] = {{.halves = {4}, .solid = true},
             {.halves = {-4}, .solid = true},
             {.halves = {4}, .surfaces = true},
             {.halves = {4}, .open = true},
             {.halves = {4, 4}, .solid = true},      /* repeated */
             {.halves = {4, 3}, .solid = true},      /* a union */
             {.halves = {4, -3}},                    /* a cavity */
             {.halves = {4, -3, 3}, .solid = true},  /* double-sided, so no cavity */
             {.halves = {4, -3, 2}, .solid = true}}; /* a solid in a cavity */

/* Even rounds put the robot in the nest, and odd ones the obstacle. */
START_TEST(a_body_inside_a_solid_is_blocked)
{
    const bool robot_inside = _i % 2 == 0, solid = nests[_i / 2].solid;
    test_mesh small = {0}, nest = {0};
    mesh_add_sheet(&small, 0, 0.25);
    for (int i = 0; i < 3 && nests[_i / 2].halves[i] != 0; i++)
        mesh_add_cube(&nest, XYZ(0, 0, 0), nests[_i / 2].halves[i]);
    nest.count -= nests[_i / 2].open;
    cw_mesh_def defs[2] = {mesh_def(&nest), mesh_def(&small)};
    defs[0].surfaces = nests[_i / 2].surfaces;
    cw_checker *checker =
        checker_of(defs[robot_inside], CW_MOTION_SLERP, defs[!robot_inside], 0, 0);

    const cw_reason reason = robot_inside ? CW_REASON_ROBOT_INSIDE : CW_REASON_OBSTACLE_INSIDE;
    for (int moving = 0; moving < 2; moving++) {
        const double *from = AT(0, 0, 0), *to = moving ? TURNED(0.5, 0, 0.5, 1) : NULL;
        const cw_result result = result_of(checker, from, to);
        ck_assert_int_eq(result.verdict, solid ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
        ck_assert_int_eq(result.reason, solid ? reason : CW_REASON_NONE);
        ck_assert_int_eq(clearance_of(checker, from, to, INFINITY) == 0, solid);
    }
    ASSERT_FREE(checker, AT(9, 0, 0), AT(9, 9, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(any_loose_part_inside_a_solid_blocks)
{
    test_mesh parts = {0}, cube = {0};
    for (int i = 0; i < 20; i++)
        mesh_add_segment(&parts, XYZ(10 * i, 0, 0), XYZ(10 * i, 0.1, 0));
    mesh_add_cube(&cube, XYZ(0, 0, 0), 1);
    mesh_add_sheet(&cube, 1, 3); /* an open surface that touches the solid */
    const cw_mesh_def defs[2] = {mesh_def(&parts), mesh_def(&cube)};
    cw_checker *checker = checker_of(defs[_i], CW_MOTION_SLERP, defs[!_i], 0, 0);
    const double way = _i ? 10 : -10;
    for (int i = 0; i < 20; i++) {
        ASSERT_BLOCKED(checker, AT(way * i, 0, 0), NULL);
        ASSERT_FREE(checker, AT(way * (i + 0.5), 0, 0), NULL);
    }
    cw_checker_destroy(checker);
}
END_TEST

/* All lie in z = 0 and have their point of greatest x, and of least x, on the x axis. */
static const double flat_pieces[][3][3] = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}},
                                           {{-1, 0, 0}, {1, 0, 0}, {1, 0, 0}},
                                           {{-1, 0, 0}, {1, 0, 0}, {0, 0, 0}},
                                           {{-1, 0, 0}, {1, 0, 0}, {0, 1e-13, 0}},
                                           {{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}}};

START_TEST(degenerate_and_coplanar_triangles_still_collide)
{
    const int picks[2] = {_i / COUNT(flat_pieces), _i % COUNT(flat_pieces)};
    test_mesh meshes[2] = {{0}};
    for (int i = 0; i < 2; i++)
        mesh_add_triangle(&meshes[i], flat_pieces[picks[i]][0], flat_pieces[picks[i]][1],
                          flat_pieces[picks[i]][2]);
    cw_checker *checker =
        checker_of(mesh_def(&meshes[0]), CW_MOTION_SLERP, mesh_def(&meshes[1]), 0, 1e-5);
    const double touching = -(picks[0] > 0) - (picks[1] > 0);
    ASSERT_BLOCKED(checker, AT(-7, 0, 0), AT(9, 0, 0));
    ASSERT_BLOCKED(checker, AT(0, 0, -1), AT(0, 0, 2));
    ASSERT_BLOCKED(checker, AT(-7, 0, 0), AT(touching, 0, 0));
    ASSERT_FREE(checker, AT(-7, 0, 0), AT(touching - 1.1e-5, 0, 0));
    ASSERT_FREE(checker, AT(-7, 0, 1.1e-5), AT(9, 0, 1.1e-5));
    cw_checker_destroy(checker);
}
END_TEST

static const struct {
    double scale, offset, sheet_half;
} sizes[] = {{1, 0, 5},    {1e-6, 0, 5}, {1e-12, 0, 5},   {1e-30, 0, 5}, {1e6, 0, 5},
             {1e13, 0, 5}, {1, 5e6, 5},  {1e-3, -1e4, 5}, {1, 0, 1e7}};

START_TEST(the_default_tolerance_holds_at_any_size_and_place)
{
    const double k = sizes[_i].scale, far = sizes[_i].offset;
    test_mesh cube = {0}, sheet = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), k / 2);
    mesh_add_sheet(&sheet, 0, sizes[_i].sheet_half);
    mesh_transform(&sheet, k, XYZ(far, far, far));
    cw_checker *checker = checker_of(mesh_def(&cube), CW_MOTION_SLERP, mesh_def(&sheet), 0, 0);
    ck_assert_double_eq_tol(info_of(checker).tolerance / k, 1e-4 * sqrt(0.75), 1e-9);
    const double hit = far - k * (M_SQRT1_2 - 1e-7), clear = far - k * (M_SQRT1_2 + 1e-4);
    ASSERT_BLOCKED(checker, AT(hit, far, far), TURNED(hit, far + k, far, 1.4));
    ASSERT_FREE(checker, AT(clear, far, far), TURNED(clear, far + k, far, 1.4));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_robot_turns_about_its_origin)
{
    test_mesh cube = {0}, sheet = {0};
    mesh_add_cube(&cube, XYZ(1e5, 0, 0), 0.5);
    mesh_add_sheet(&sheet, 0, 5);
    cw_world *world = world_of(mesh_def(&sheet));
    cw_robot *shifted = robot_of(mesh_def(&cube), _i, XYZ(1e5, 0, 0));
    cw_robot *swung = robot_of(mesh_def(&cube), _i, NULL);

    cw_checker *checker = checker_for(shifted, world, 0, 0);
    ASSERT_BLOCKED(checker, FLAT(_i, -0.7, 0, 0), FLAT(_i, -0.7, 0, 1.5));
    ASSERT_FREE(checker, FLAT(_i, -0.71, 0, 0), FLAT(_i, -0.71, 0, 1.5));
    cw_checker_destroy(checker);

    /* On a lever of 1e5, the far corners reach 1e5 + 0.5 + 1.25e-6. */
    checker = checker_for(swung, world, 0, 0);
    ck_assert_double_eq_tol(info_of(checker).tolerance, 1e-4 * sqrt(0.75), 1e-9);
    ASSERT_BLOCKED(checker, FLAT(_i, -100000.5, 0, -1), FLAT(_i, -100000.5, 0, 0.7));
    ASSERT_FREE(checker, FLAT(_i, -100000.5001, 0, -1), FLAT(_i, -100000.5001, 0, 0.7));
    cw_checker_destroy(checker);
    cw_robot_release(shifted);
    cw_robot_release(swung);
    cw_world_release(world);
}
END_TEST

START_TEST(proofs_allow_for_both_uncertainties)
{
    const double total = _i ? 0.03 : 2e-5, tolerance = 1e-4;
    test_mesh cube = {0}, sheet = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    mesh_add_sheet(&sheet, 0, 5);
    cw_mesh_def robot = mesh_def(&cube), obstacle = mesh_def(&sheet);
    robot.uncertainty = total / 4;
    obstacle.uncertainty = total - robot.uncertainty;
    cw_checker *checker = checker_of(robot, CW_MOTION_SLERP, obstacle, 0, tolerance);

    /* Only an uncertainty past a quarter of the tolerance may widen the band. */
    const double near = -0.5 - 0.999 * total, far = -0.5 - 1.01 * tolerance - _i * total;
    ck_assert_int_ne(result_of(checker, AT(near, 0, 0), AT(near, 1, 0)).verdict, CW_VERDICT_FREE);
    ASSERT_FREE(checker, AT(far, 0, 0), AT(far, 1, 0));
    ck_assert_double_le(clearance_of(checker, AT(-1, 0, 0), NULL, INFINITY), 0.5 - total);
    ck_assert_double_eq_tol(info_of(checker).uncertainty, total, 1e-9);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_shape_describes_itself)
{
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(1, 2, 3), 1);
    mesh_add_cube(&mesh, XYZ(1, 2, 3), 1);
    mesh_add_sheet(&mesh, -1, 0.5);
    cw_shape *shape = shape_of(mesh_def(&mesh));
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    ck_assert_uint_eq(info.piece_count, 14);
    ck_assert_uint_eq(info.solid_count, 1);
    ck_assert_uint_gt(info.bytes, 0);
    for (int k = 0; k < 3; k++) {
        ck_assert_double_eq(info.lower[k], k ? -0.5 : -1);
        ck_assert_double_eq(info.upper[k], k + 2);
    }
    cw_shape_release(shape);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_body_inside_a_solid_is_blocked, 0, 2 * COUNT(nests));
    tcase_add_loop_test(tests, any_loose_part_inside_a_solid_blocks, 0, 2);
    tcase_add_loop_test(tests, degenerate_and_coplanar_triangles_still_collide, 0,
                        COUNT(flat_pieces) * COUNT(flat_pieces));
    tcase_add_loop_test(tests, the_default_tolerance_holds_at_any_size_and_place, 0, COUNT(sizes));
    tcase_add_loop_test(tests, a_robot_turns_about_its_origin, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, proofs_allow_for_both_uncertainties, 0, 2);
    tcase_add_test(tests, a_shape_describes_itself);
}
