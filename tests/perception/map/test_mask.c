/* An arm of two rods, masked out of rendered frames. */
#include "mapping.h"

#include "support/random.h"

static const double RADIUS = 0.04;

/* Two capsules, each 0.5 long, in the plane z = 0. They lie along x at the zero state. */
static cw_robot *two_rods(void)
{
    cw_primitive pieces[5];
    for (int i = 0; i < COUNT(pieces); i++)
        pieces[i] =
            (cw_primitive){CW_PRIMITIVE_CAPSULE, {RADIUS, 0.1}, {0, 0, 0.05 + 0.1 * i, 0, 0, 0, 1}};
    cw_part rod = {NULL, {0, 0, 0, 0, M_SQRT1_2, 0, M_SQRT1_2}};
    ASSERT_OK(cw_shape_create_primitives(pieces, COUNT(pieces), &rod.shape, &error));
    cw_link_def links[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        links[i].name = i ? "fore" : "upper";
        links[i].kind = CW_JOINT_CONTINUOUS;
        links[i].parts = &rod;
        links[i].part_count = 1;
    }
    links[1].parent = "upper";
    links[1].origin[0] = 0.5;
    const cw_allowed_pair elbow = {"upper", "fore"};
    const cw_arm_def def = {sizeof def, links, 2, &elbow, 1};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_shape_release(rod.shape);
    return robot;
}

static void place_rods(const double state[2], double radius, test_solid rods[2])
{
    const double x = 0.5 * cos(state[0]);
    const double y = 0.5 * sin(state[0]);
    const double angle = state[0] + state[1];
    rods[0] = (test_solid){SOLID_ROD, {0, 0, 0}, {x, y, 0}, radius};
    rods[1] =
        (test_solid){SOLID_ROD, {x, y, 0}, {x + 0.5 * cos(angle), y + 0.5 * sin(angle), 0}, radius};
}

static cw_mask_def view_from(const double eye[3], const double target[3])
{
    cw_mask_def view = CW_MASK_DEF_INIT;
    view.width = WIDTH;
    view.height = HEIGHT;
    view.intrinsics = camera_of_size(WIDTH, HEIGHT).intrinsics;
    look_at(eye, target, view.pose);
    return view;
}

/* The camera is so close that the arm often passes behind it. */
START_TEST(the_mask_covers_the_padded_arm_and_little_more)
{
    static float inner[PIXELS];
    static float outer[PIXELS];
    static uint8_t mask[HEIGHT][WIDTH + 5];
    cw_robot *robot = two_rods();
    uint64_t seed = 5;
    int seen = 0;
    for (int trial = 0; trial < 40; trial++) {
        const double state[] = {random_between(&seed, -1, 1), random_between(&seed, -2, 2)};
        cw_mask_def view =
            view_from(POINT(random_between(&seed, 0, 0.8), random_between(&seed, -0.3, 0.3), 0.2),
                      POINT(random_between(&seed, -1, 2), random_between(&seed, -1, 1), -0.3));
        view.padding = trial % 2 ? 0.03 : 0;
        memset(mask, 7, sizeof mask);
        ASSERT_OK(cw_robot_mask(robot, state, &view, mask[0], sizeof mask[0], &error));
        test_camera camera = camera_of_size(WIDTH, HEIGHT);
        test_solid rods[2];
        place_rods(state, 2 * (RADIUS + view.padding) + 0.02, rods);
        render_depth(&camera, view.pose, rods, 2, outer);
        camera.intrinsics.cx += random_between(&seed, -0.5, 0.5); /* any ray of the pixel */
        camera.intrinsics.cy += random_between(&seed, -0.5, 0.5);
        place_rods(state, RADIUS + view.padding, rods);
        render_depth(&camera, view.pose, rods, 2, inner);
        int wrong = 0;
        for (int i = 0; i < PIXELS; i++) {
            const uint8_t *row = mask[i / WIDTH];
            seen += inner[i] > 0;
            wrong += (row[i % WIDTH] ? outer[i] == 0 : inner[i] > 0) || row[WIDTH] != 7;
        }
        ck_assert_msg(wrong == 0, "trial %d has %d wrong pixels", trial, wrong);
    }
    ck_assert_int_gt(seen, PIXELS);
    cw_robot_release(robot);
}
END_TEST

START_TEST(only_a_masked_arm_can_move_in_its_map)
{
    static float depths[PIXELS];
    static uint8_t mask[PIXELS];
    const bool masked = _i;
    const double state[] = {0, 0};
    cw_robot *robot = two_rods();
    cw_map *map = map_of(NULL);
    ASSERT_OK(cw_map_declare_free(map, POINT(-0.2, -0.2, -0.2), POINT(1.2, 0.2, 0.2), &error));
    test_solid solids[4] = {{SOLID_BOX, {-2, -3, -1}, {3, 1.8, 3}, 0},
                            {SOLID_SPHERE, {0.6, -0.6, 0}, {0}, 0.1}};
    place_rods(state, RADIUS, solids + 2);
    const cw_mask_def view = view_from(POINT(0.5, -0.6, 2.2), POINT(0.5, 0, 0));
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    const cw_depth_image image = render_depth(&camera, view.pose, solids, 4, depths);
    cw_map_frame frame = frame_of(&image);
    memcpy(frame.pose, view.pose, sizeof frame.pose);
    ASSERT_OK(cw_robot_mask(robot, state, &view, mask, 0, &error));
    frame.mask = masked ? mask : NULL;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.72, -0.02, 0.03)),
                     masked ? CW_CELL_FREE : CW_CELL_OCCUPIED);

    cw_world *world;
    cw_checker *ball = ball_in(map, CW_UNKNOWN_BLOCKS, 0.01, &world);
    cw_checker *checker = checker_for(robot, world, 0, 0);
    ck_assert_int_eq(result_of(checker, state, POINT(0.6, 0, 0)).verdict,
                     masked ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
    ASSERT_BLOCKED(checker, state, POINT(-1, 0, 0));
    cw_checker_destroy(checker);
    cw_checker_destroy(ball);
    cw_map_destroy(map);
    cw_robot_release(robot);
}
END_TEST

START_TEST(a_camera_inside_the_arm_sees_past_its_least_depth)
{
    static uint8_t mask[PIXELS];
    cw_robot *robot = two_rods();
    cw_mask_def view = view_from(POINT(0.98, 0, 0), POINT(2, 0, 0));
    ASSERT_OK(cw_robot_mask(robot, POINT(0, 0, 0), &view, mask, 0, &error));
    ck_assert_ptr_null(memchr(mask, 0, PIXELS));
    view.least_depth = 0.15;
    ASSERT_OK(cw_robot_mask(robot, POINT(0, 0, 0), &view, mask, 0, &error));
    ck_assert_ptr_null(memchr(mask, UINT8_MAX, PIXELS));

    ASSERT_FAILS(cw_robot_mask(robot, POINT(0, NAN, 0), &view, mask, 0, &error), CW_ERROR_ARGUMENT,
                 "state");
    ASSERT_FAILS(cw_robot_mask(robot, POINT(0, 0, 0), &view, mask, 3, &error), CW_ERROR_ARGUMENT,
                 "mask");
    ASSERT_FAILS(cw_robot_mask(robot, POINT(0, 0, 0), &view, NULL, 0, &error), CW_ERROR_ARGUMENT,
                 "mask");
    view.padding = NAN;
    ASSERT_FAILS(cw_robot_mask(robot, POINT(0, 0, 0), &view, mask, 0, &error), CW_ERROR_ARGUMENT,
                 "padding");
    cw_robot_release(robot);
}
END_TEST

/* Its far corners all lie near the middle of the image, and its near ones behind the camera. */
START_TEST(a_beam_from_behind_the_camera_reaches_the_border)
{
    static uint8_t mask[HEIGHT][WIDTH];
    const cw_primitive beam = {CW_PRIMITIVE_BOX, {0.1, 0.1, 6}, {0, 0, 0, 0, 0, 0, 1}};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_robot *robot;
    ASSERT_OK(cw_shape_create_primitives(&beam, 1, &def.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    cw_mask_def view = view_from(POINT(0, 0, 0), POINT(1, 0, 0));
    memcpy(view.pose, AT(0, 0, 0), sizeof view.pose);
    ASSERT_OK(cw_robot_mask(robot, AT(0.3, 0, 0), &view, mask[0], 0, &error));
    ck_assert(mask[HEIGHT / 2][WIDTH - 1] && !mask[HEIGHT / 2][WIDTH / 2] && !mask[HEIGHT / 2][0]);
    cw_shape_release(def.shape);
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_mask_covers_the_padded_arm_and_little_more);
    tcase_add_test(tests, a_beam_from_behind_the_camera_reaches_the_border);
    tcase_add_loop_test(tests, only_a_masked_arm_can_move_in_its_map, 0, 2);
    tcase_add_test(tests, a_camera_inside_the_arm_sees_past_its_least_depth);
}
