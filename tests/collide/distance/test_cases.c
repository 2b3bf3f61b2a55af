/* Distances that can be worked out by hand, and the queries' failures. */
#include "support/failing_heap.h"
#include "support/queries.h"

enum {
    BEADS = 40
};

static cw_shape *ball_of(double radius)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {radius}, CW_POSE_IDENTITY};
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &shape, &error));
    return shape;
}

static cw_mesh_def cube_of(test_mesh *mesh, double half)
{
    mesh->count = 0;
    mesh_add_cube(mesh, XYZ(0, 0, 0), half);
    return mesh_def(mesh);
}

/* Two links, each a row of `beads` balls of radius 0.1 along z. The second is as `slider` says, and
 * slides along x from the first. The sheet x = 3 is the world. */
static cw_checker *slider_and_sheet(cw_link_def slider, size_t beads)
{
    cw_part parts[BEADS];
    cw_shape *ball = ball_of(0.1);
    for (size_t i = 0; i < beads; i++)
        parts[i] = (cw_part){ball, {0, 0, 0.01 * (double)i, 0, 0, 0, 1}};
    cw_link_def links[2] = {CW_LINK_DEF_INIT, slider};
    links[0].name = links[1].parent = "post";
    links[1].name = "slider";
    links[1].kind = CW_JOINT_PRISMATIC;
    memcpy(links[1].axis, XYZ(1, 0, 0), sizeof links[1].axis);
    links[1].upper = 9;
    links[0].parts = links[1].parts = parts;
    links[0].part_count = links[1].part_count = beads;
    cw_robot *robot;
    ASSERT_OK(
        cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), links, 2, NULL, 0}, &robot, &error));
    static test_mesh sheet;
    sheet.count = 0;
    mesh_add_sheet(&sheet, 3, 5);
    cw_world *world = world_of(mesh_def(&sheet));
    cw_checker *checker = checker_for(robot, world, 0.5, 1e-6);
    cw_shape_release(ball);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static cw_distance to_world(cw_checker *checker, const double *state, double limit)
{
    cw_distance nearest = CW_DISTANCE_INIT;
    ASSERT_OK(cw_distance_to_world(checker, state, limit, &nearest, NULL, &error));
    return nearest;
}

/* The second round has more pairs than can wait at once. */
START_TEST(margins_padding_and_tracking_come_off_the_clearance_alone)
{
    cw_link_def slider = CW_LINK_DEF_INIT;
    slider.margin = 0.01;
    slider.padding = 0.02;
    slider.tracking = 0.04;
    cw_checker *checker = slider_and_sheet(slider, _i ? BEADS : 1);
    cw_distance d = CW_DISTANCE_INIT;
    double gradient;
    ASSERT_OK(cw_distance_to_world(checker, &(double){2}, INFINITY, &d, &gradient, &error));
    ck_assert_double_eq_tol(d.distance, 0.9, 1e-12);
    ck_assert(d.clearance < 0.83 && d.clearance > 0.8299);
    ck_assert_double_eq_tol(d.robot_point[0], 2.1, 1e-12);
    ck_assert_double_eq_tol(d.other_point[0], 3, 1e-12);
    ck_assert_double_eq_tol(d.normal[0], -1, 1e-12);
    ck_assert_double_eq_tol(gradient, -1, 1e-12);
    ck_assert_str_eq(cw_checker_object_name(checker, d.object), "obstacle");

    ASSERT_OK(cw_distance_to_self(checker, &(double){2}, INFINITY, &d, &gradient, &error));
    ck_assert_double_eq_tol(d.distance, 1.8, 1e-12);
    ck_assert(d.clearance < 1.75 && d.clearance > 1.7499);
    ck_assert_double_eq_tol(gradient, 1, 1e-12);
    ck_assert(d.link == 1 && d.other_link == 0 && d.object == CW_NO_INDEX);

    ASSERT_OK(cw_distance_to_world(checker, &(double){2.89}, 0, &d, &gradient, &error));
    ck_assert(d.reason == CW_REASON_NONE && d.clearance < -0.06 && d.clearance > -0.0601);
    ck_assert_double_eq_tol(gradient, -1, 1e-12);
    ck_assert_int_eq(to_world(checker, &(double){2.95}, 0).reason, CW_REASON_CONTACT);
    d = to_world(checker, &(double){2}, 0.8);
    ck_assert(d.link == CW_NO_INDEX && d.clearance == 0.8 && d.reason == CW_REASON_NONE);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_body_inside_a_solid_has_no_clearance)
{
    static test_mesh small, large;
    const cw_mesh_def cubes[2] = {cube_of(&small, 0.1), cube_of(&large, 1)};
    cw_checker *checker = checker_of(cubes[_i], CW_MOTION_SLERP, cubes[1 - _i], 0, 0);
    ck_assert_double_eq_tol(to_world(checker, AT(2, 0, 0), 9).clearance, 0.9, 1e-9);
    for (int n = 0; n < 2; n++) {
        const cw_distance d = to_world(checker, AT(0.2, 0, 0), n ? 0 : INFINITY);
        ck_assert_int_eq(d.reason, _i ? CW_REASON_OBSTACLE_INSIDE : CW_REASON_ROBOT_INSIDE);
        ck_assert(d.clearance <= 0 && d.distance == 0 && d.link == 0);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_needle_through_a_closed_crack_is_in_contact)
{
    static test_mesh cube, needle;
    cube_of(&cube, 1);
    for (size_t i = 0; i < cube.count; i++) {
        double(*corner)[3] = cube.corners[i];
        const bool lid = corner[0][2] > 0 && corner[1][2] > 0 && corner[2][2] > 0;
        for (int k = 0; k < 3 && lid; k++)
            corner[k][2] += 0.004;
    }
    mesh_add_segment(&needle, XYZ(_i ? 1 : -1, 0, 0), XYZ(_i ? -1 : 1, 0, 0));
    cw_checker *checker = checker_of(mesh_def(&needle), CW_MOTION_SLERP, mesh_def(&cube), 0, 0.01);
    ASSERT_BLOCKED(checker, AT(1, 0, 1.002), NULL);
    ck_assert_double_le(to_world(checker, AT(1, 0, 1.002), 9).clearance, 0);
    cw_checker_destroy(checker);
}
END_TEST

/* The sheet is a support, and the post is one in the second round. */
START_TEST(a_resting_pair_counts_only_if_it_is_blocked)
{
    cw_checker *plain = slider_and_sheet((cw_link_def)CW_LINK_DEF_INIT, 1);
    const double way = _i ? -1 : 1, meets = _i ? 0.2 : 2.9;
    cw_robot *robot;
    ASSERT_OK(cw_robot_rest(cw_checker_robot(plain), "slider", _i ? "post" : "obstacle",
                            XYZ(-0.01 * way, 0, 0), &robot, &error));
    cw_checker *checker = checker_for(robot, cw_checker_world(plain), 0, 1e-6);
    for (int n = 0; n < 4; n++) {
        const double state = meets + way * (n % 2 ? 0.011 : 0.009);
        cw_distance d = CW_DISTANCE_INIT;
        ASSERT_OK((_i ? cw_distance_to_self : cw_distance_to_world)(checker, &state, 1, &d, NULL,
                                                                    &error));
        ck_assert_int_eq(d.reason, n % 2 ? CW_REASON_CONTACT : CW_REASON_NONE);
        ck_assert(n % 2 ? d.clearance <= 0 : d.clearance == 1);
    }
    cw_checker_destroy(checker);
    cw_checker_destroy(plain);
    cw_robot_release(robot);
}
END_TEST

START_TEST(the_last_answer_does_not_outlive_its_object)
{
    cw_checker *checker = slider_and_sheet((cw_link_def)CW_LINK_DEF_INIT, 1);
    cw_world *world = cw_checker_world(checker);
    const double state = 1;
    ck_assert_double_eq_tol(to_world(checker, &state, 9).distance, 1.9, 1e-12);
    ASSERT_OK(cw_world_move(world, "obstacle", AT(1, 0, 0), &error));
    ck_assert_double_eq_tol(to_world(checker, &state, 9).distance, 2.9, 1e-12);
    ASSERT_OK(cw_world_remove(world, "obstacle", &error));
    ck_assert(isinf(to_world(checker, &state, INFINITY).clearance));
    cw_checker_destroy(checker);
}
END_TEST

/* In the second round one triangle stands out, by less than the tolerance. */
START_TEST(parallel_faces_are_not_measured_triangle_by_triangle)
{
    static test_mesh grid, sheet;
    for (int i = 0; i < 24 * 24; i++) {
        const double y = 0.1 * (i % 24), z = 0.1 * floor(i / 24.0), x = i == 300 ? 1e-4 * _i : 0;
        mesh_add_triangle(&grid, XYZ(x, y, z), XYZ(0, y + 0.1, z), XYZ(0, y, z + 0.1));
    }
    mesh_add_sheet(&sheet, 1, 3);
    cw_checker *checker = checker_of(mesh_def(&grid), CW_MOTION_SLERP, mesh_def(&sheet), 0, 1e-3);
    const cw_distance d = to_world(checker, AT(0, 0, 0), INFINITY);
    ck_assert(d.clearance <= 1 - 1e-4 * _i && d.clearance > 1 - 1e-3);
    ck_assert_uint_lt(info_of(checker).leaf_steps, grid.count / 2);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(the_work_limit_leaves_nothing_proved)
{
    static test_mesh mesh;
    const cw_mesh_def cube = cube_of(&mesh, 1);
    cw_checker *full = checker_of(cube, CW_MOTION_SLERP, cube, 0, 0);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.work_limit = 4;
    cw_checker *checker;
    ASSERT_OK(
        cw_checker_create(cw_checker_robot(full), cw_checker_world(full), &def, &checker, &error));
    const cw_distance d = to_world(checker, AT(3, 0, 0), 9);
    ck_assert(d.reason == CW_REASON_WORK_LIMIT && d.clearance <= 0);
    cw_checker_destroy(checker);
    cw_checker_destroy(full);
}
END_TEST

START_TEST(a_query_allocates_nothing)
{
    cw_checker *checker = slider_and_sheet((cw_link_def)CW_LINK_DEF_INIT, BEADS);
    cw_distance d = CW_DISTANCE_INIT;
    double gradient;
    failing_heap_start(0);
    const cw_status world = cw_distance_to_world(checker, &(double){1}, 9, &d, &gradient, NULL);
    const cw_status self = cw_distance_to_self(checker, &(double){1}, 9, &d, &gradient, NULL);
    ck_assert(!failing_heap_stop().failed && world == CW_OK && self == CW_OK);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_failure_names_its_cause_and_leaves_no_clearance)
{
    cw_checker *checker = slider_and_sheet((cw_link_def)CW_LINK_DEF_INIT, 1);
    double states[] = {1, 2}, gradients[] = {1, 1};
    cw_distance d[2] = {to_world(checker, states, 9)};
    ASSERT_FAILS(cw_distance_to_world(checker, states, NAN, d, gradients, &error),
                 CW_ERROR_ARGUMENT, "limit");
    ck_assert(d[0].clearance == 0 && gradients[0] == 0);
    ASSERT_FAILS(cw_distance_to_self(NULL, states, 1, d, NULL, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_distance_to_self(checker, NULL, 1, d, NULL, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_distance_to_self(checker, states, 1, NULL, NULL, &error), CW_ERROR_ARGUMENT,
                 "NULL");

    cw_distance_batch batch = CW_DISTANCE_BATCH_INIT;
    ASSERT_OK(cw_distances(checker, &batch, &error));
    batch.count = 2;
    batch.world = d;
    batch.self_gradients = gradients;
    ASSERT_FAILS(cw_distances(checker, &batch, &error), CW_ERROR_ARGUMENT, "states");
    batch.states = states;
    ASSERT_OK(cw_distances(checker, &batch, &error));
    ck_assert(d[1].clearance > 0.89 && gradients[1] > 0.99);
    states[1] = NAN;
    ASSERT_FAILS(cw_distances(checker, &batch, &error), CW_ERROR_ARGUMENT, "state 1");
    ck_assert(d[0].clearance == 0 && d[1].clearance == 0 && gradients[1] == 0);
    batch.distance_size--;
    ASSERT_FAILS(cw_distances(checker, &batch, &error), CW_ERROR_ARGUMENT, "rebuild");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, margins_padding_and_tracking_come_off_the_clearance_alone, 0, 2);
    tcase_add_loop_test(tests, a_body_inside_a_solid_has_no_clearance, 0, 2);
    tcase_add_loop_test(tests, a_needle_through_a_closed_crack_is_in_contact, 0, 2);
    tcase_add_loop_test(tests, a_resting_pair_counts_only_if_it_is_blocked, 0, 2);
    tcase_add_test(tests, the_last_answer_does_not_outlive_its_object);
    tcase_add_loop_test(tests, parallel_faces_are_not_measured_triangle_by_triangle, 0, 2);
    tcase_add_test(tests, the_work_limit_leaves_nothing_proved);
    tcase_add_test(tests, a_query_allocates_nothing);
    tcase_add_test(tests, a_failure_names_its_cause_and_leaves_no_clearance);
}
