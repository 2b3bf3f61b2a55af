/* Resting contact, case by case. A cube of side 0.1 stands on a floor whose top is at z = 0. */
#include "shape/map_shape.h"
#include "support/queries.h"

#include <clearway/certificates.h>
#include <clearway/inspect.h>

#include <string.h>

typedef enum floor_kind {
    BOX,
    MESH,
    SHEET,
    CLOUD,
    MAP,
    FLOOR_KINDS
} floor_kind;

static cw_shape *box_of(double x, double y, double z, double height)
{
    const cw_primitive box = {CW_PRIMITIVE_BOX, {x, y, z}, {0, 0, height, 0, 0, 0, 1}};
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&box, 1, &shape, &error));
    return shape;
}

static cw_shape *cloud_floor(void)
{
    static cw_primitive balls[41 * 41];
    for (int i = 0; i < COUNT(balls); i++) {
        const int x = i % 41 - 20, y = i / 41 - 20;
        balls[i] =
            (cw_primitive){CW_PRIMITIVE_SPHERE, {0.02}, {0.02 * x, 0.02 * y, -0.02, 0, 0, 0, 1}};
    }
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_cloud(balls, COUNT(balls), false, &shape, &error));
    return shape;
}

/* Four bricks are free above z = 0, and all else is unknown. */
static cw_shape *map_floor(void)
{
    cw_brick bricks[4];
    for (int i = 0; i < COUNT(bricks); i++) {
        bricks[i] = (cw_brick){.at = {i % 2 - 1, i / 2 - 1, 0}};
        memset(bricks[i].free, 0xff, sizeof bricks[i].free);
    }
    cw_shape *shape;
    ASSERT_OK(cw_shape_of_bricks(bricks, COUNT(bricks), 0.05, false, &shape, &error));
    return shape;
}

static cw_shape *floor_of(floor_kind kind)
{
    static test_mesh mesh;
    mesh.count = 0;
    if (kind == SHEET)
        mesh_add_triangle(&mesh, XYZ(-3, -3, 0), XYZ(3, -3, 0), XYZ(0, 3, 0));
    else
        mesh_add_cube(&mesh, XYZ(0, 0, -1), 1);
    return kind == BOX     ? box_of(2, 2, 2, -1)
           : kind == CLOUD ? cloud_floor()
           : kind == MAP   ? map_floor()
                           : shape_of(mesh_def(&mesh));
}

static void add(cw_world *world, const char *name, cw_shape *shape, const double *pose)
{
    ASSERT_OK(cw_world_add(world, name, shape, pose, &error));
    cw_shape_release(shape);
}

/* Takes over the robot. */
static cw_robot *resting(cw_robot *robot, const char *link, const char *support,
                         const double *offset)
{
    cw_robot *made;
    ASSERT_OK(cw_robot_rest(robot, link, support, offset, &made, &error));
    cw_robot_release(robot);
    return made;
}

/* The cube's underside is at its state's z. */
static cw_robot *rigid_cube(void)
{
    const cw_rigid_def def = {sizeof def, box_of(0.1, 0.1, 0.1, 0.05), CW_MOTION_SLERP, {0, 0, 0}};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    cw_shape_release(def.shape);
    return robot;
}

/* The same cube, "body", on slides along x, y and z. A "tray" is at x = 5, and turns about z or x.
 */
static cw_robot *gantry(bool tray_tilts)
{
    static const char *const names[] = {"x", "y", "body", "tray"};
    const cw_part parts[2] = {{box_of(0.1, 0.1, 0.1, 0.05), CW_POSE_IDENTITY},
                              {box_of(1, 1, 0.5, -0.25), {5, 0, 0, 0, 0, 0, 1}}};
    cw_link_def links[4];
    for (int i = 0; i < 4; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i % 3 ? names[i - 1] : NULL;
        links[i].kind = i < 3 ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE;
        links[i].lower = -(links[i].upper = 9);
        for (int k = 0; k < 3; k++)
            links[i].axis[k] = k == (i < 3 ? i : tray_tilts ? 0 : 2);
        links[i].part_count = i >= 2;
        links[i].parts = &parts[i == 3];
    }
    const cw_allowed_pair pair = {"tray", "*"};
    const cw_arm_def def = {sizeof def, links, 4, &pair, 1};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_shape_release(parts[0].shape);
    cw_shape_release(parts[1].shape);
    return robot;
}

/* Takes over the robot. */
static cw_checker *on_floor(cw_robot *robot, floor_kind kind, double margin)
{
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    add(world, "floor", floor_of(kind), NULL);
    cw_checker *checker = checker_for(robot, world, margin, 1e-5);
    cw_world_release(world);
    cw_robot_release(robot);
    return checker;
}

START_TEST(it_may_touch_slide_lift_off_and_be_set_down_but_not_sink)
{
    cw_robot *robot = _i % 2 ? gantry(false) : rigid_cube();
    cw_checker *checker = on_floor(resting(robot, "body", "floor", NULL), _i / 2, 0.02);
    ASSERT_FREE(checker, AT(0, 0, 0), NULL);
    ASSERT_FREE(checker, AT(-0.2, 0, 0), AT(0.2, 0.1, 0));
    ASSERT_FREE(checker, AT(0, 0, 0), AT(0.1, 0, 0.2));
    ASSERT_FREE(checker, AT(0.1, 0, 0.2), AT(0, 0, -0.00098));
    ASSERT_BLOCKED(checker, AT(0.1, 0, 0.2), AT(0, 0, -0.001));
    const cw_result pressed = result_of(checker, AT(0, 0, -0.00101), NULL);
    ck_assert_int_eq(pressed.verdict, CW_VERDICT_BLOCKED);
    ck_assert_double_eq_tol(pressed.robot_point[2], -0.001, _i / 2 == MAP ? 0.06 : 1e-4);
    if (_i / 2 != SHEET && _i / 2 != CLOUD)
        ASSERT_BLOCKED(checker, AT(0, 0, -0.5), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(other_objects_keep_their_margin_and_make_the_clearance)
{
    cw_checker *checker =
        on_floor(resting(_i ? gantry(false) : rigid_cube(), "body", "floor", NULL), BOX, 0.02);
    add(cw_checker_world(checker), "wall", box_of(0.1, 1, 1, 0), AT(0.4, 0, 0));
    ASSERT_FREE(checker, AT(0, 0, 0), AT(0.279, 0, 0));
    ASSERT_BLOCKED(checker, AT(0, 0, 0), AT(0.281, 0, 0));
    ck_assert_double_eq_tol(clearance_of(checker, AT(0, 0, 0), AT(0.1, 0, 0), 1), 0.2, 2e-5);
    ck_assert_double_eq(clearance_of(checker, AT(0, 0, 0), AT(0, 0, -0.002), 1), 0);
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "floor", AT(0, 0, 0.1), &error));
    ASSERT_FREE(checker, AT(0, 0, 0.1), NULL);
    ASSERT_BLOCKED(checker, AT(0, 0, 0.098), NULL);
    cw_checker_destroy(checker);
}
END_TEST

/* As it stands, the body is clear of every box round the support. */
START_TEST(the_raised_body_is_blocked_under_its_support_and_inside_it)
{
    cw_robot *robot = resting(_i ? gantry(false) : rigid_cube(), "body", "floor", XYZ(0, 0, 1));
    cw_checker *checker = on_floor(robot, MESH, 0);
    add(cw_checker_world(checker), "far", box_of(1, 1, 1, 0), AT(0, 9, 0));
    ASSERT_FREE(checker, AT(0, 0, -3.11), NULL);
    ASSERT_BLOCKED(checker, AT(0, 0, -3.09), NULL);
    ck_assert_int_eq(result_of(checker, AT(0, 0, -2.9), NULL).reason, CW_REASON_ROBOT_INSIDE);
    ASSERT_FREE(checker, AT(0, 0, -0.9), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_certificate_keeps_the_raised_body_clear)
{
    cw_checker *checker = on_floor(resting(rigid_cube(), "body", "floor", XYZ(0, 0, 0.5)), BOX, 0);
    cw_certificates *set;
    uint32_t region;
    cw_verdict verdict;
    ASSERT_OK(cw_certificates_create(checker, &set, &error));
    ASSERT_OK(cw_certificates_grow(set, AT(0, 0, -4), 5, &region, &error));
    ASSERT_OK(cw_certificates_test(set, region, CW_NO_INDEX, AT(0, 0, -4), AT(0, 0, -2.7), &verdict,
                                   &error));
    ck_assert_int_eq(verdict, CW_VERDICT_FREE);
    ASSERT_OK(cw_certificates_test(set, region, CW_NO_INDEX, AT(0, 0, -4), AT(0, 0, -2.5), &verdict,
                                   &error));
    ck_assert_int_eq(verdict, CW_VERDICT_UNDECIDED);
    cw_certificates_destroy(set);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_link_rests_on_a_level_link_until_that_is_detached)
{
    cw_robot *robot = resting(gantry(false), "body", "tray", NULL), *alone;
    ASSERT_OK(cw_robot_detach(robot, "tray", &alone, &error));
    cw_link_def body = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(alone, 2, &body, &error));
    ck_assert_uint_eq(body.rest_count, 0);
    cw_robot_release(alone);
    ASSERT_FAILS(cw_robot_rest(robot, "tray", "body", NULL, &alone, &error), CW_ERROR_ARGUMENT,
                 "each other");

    cw_checker *checker = on_floor(robot, BOX, 0.02);
    const double start[] = {5, 0, 0, 0};
    ASSERT_FREE(checker, start, ((const double[]){5.2, 0, -0.00098, 0.5}));
    const cw_result pressed = result_of(checker, start, (const double[]){5, 0, -0.001, 0.01});
    ck_assert(pressed.verdict == CW_VERDICT_BLOCKED && pressed.link == 2 &&
              pressed.other_link == 3);
    ASSERT_BLOCKED(checker, ((const double[]){5, 0, -0.3, 0}), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(tracking_errors_count_against_the_offset)
{
    cw_robot *robot = resting(gantry(false), "body", "floor", NULL), *tracked;
    ASSERT_OK(cw_robot_with_tracking(robot, (const double[]){0, 0, 0.0004, 0}, &tracked, &error));
    cw_robot_release(robot);
    cw_checker *checker = on_floor(tracked, BOX, 0);
    ASSERT_FREE(checker, AT(0, 0, -0.0005), NULL);
    ASSERT_BLOCKED(checker, AT(0, 0, -0.0006), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_rest_is_replaced_and_changes_the_fingerprint)
{
    cw_robot *robot = _i ? gantry(false) : rigid_cube();
    const uint64_t plain = cw_robot_fingerprint(robot);
    robot = resting(robot, "body", "floor", NULL);
    const uint64_t usual = cw_robot_fingerprint(robot);
    robot = resting(robot, "body", "floor", XYZ(0, 0, 0.002));
    ck_assert(plain != usual && usual != cw_robot_fingerprint(robot));
    robot = resting(robot, "body", "floor", NULL);
    ck_assert(usual == cw_robot_fingerprint(robot));
    cw_robot_release(robot);
}
END_TEST

START_TEST(bad_rests_and_margins_are_refused)
{
    cw_robot *robot = gantry(true), *out = robot;
    ASSERT_FAILS(cw_robot_rest(robot, "body", "tray", NULL, &out, &error), CW_ERROR_UNSUPPORTED,
                 "tilt");
    ck_assert_ptr_null(out);
    ASSERT_FAILS(cw_robot_rest(robot, "cup", "floor", NULL, &out, &error), CW_ERROR_NOT_FOUND,
                 "'cup'");
    ASSERT_FAILS(cw_robot_rest(robot, "body", NULL, NULL, &out, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_robot_rest(robot, "body", "*", NULL, &out, &error), CW_ERROR_ARGUMENT,
                 "the one");
    ASSERT_FAILS(cw_robot_rest(robot, "body", "body", NULL, &out, &error), CW_ERROR_ARGUMENT,
                 "itself");
    ASSERT_FAILS(cw_robot_rest(robot, "body", "floor", XYZ(0, 0, 0), &out, &error),
                 CW_ERROR_ARGUMENT, "offset");
    ASSERT_FAILS(cw_robot_rest(robot, "body", "floor", XYZ(0, NAN, 1), &out, &error),
                 CW_ERROR_ARGUMENT, "offset");

    cw_checker *checker = on_floor(robot, BOX, 0.25), *other;
    ck_assert_double_eq(info_of(checker).self_margin, 0.25);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    cw_checker_get_def(checker, &def);
    ck_assert(def.margin == 0.25 && def.self_margin == CW_SAME_MARGIN);
    def.self_margin = -0.5;
    ASSERT_FAILS(cw_checker_create(cw_checker_robot(checker), cw_checker_world(checker), &def,
                                   &other, &error),
                 CW_ERROR_ARGUMENT, "self-margin");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_may_touch_slide_lift_off_and_be_set_down_but_not_sink, 0,
                        2 * FLOOR_KINDS);
    tcase_add_loop_test(tests, other_objects_keep_their_margin_and_make_the_clearance, 0, 2);
    tcase_add_loop_test(tests, the_raised_body_is_blocked_under_its_support_and_inside_it, 0, 2);
    tcase_add_test(tests, a_certificate_keeps_the_raised_body_clear);
    tcase_add_test(tests, a_link_rests_on_a_level_link_until_that_is_detached);
    tcase_add_test(tests, tracking_errors_count_against_the_offset);
    tcase_add_loop_test(tests, a_rest_is_replaced_and_changes_the_fingerprint, 0, 2);
    tcase_add_test(tests, bad_rests_and_margins_are_refused);
}
