/* An arm of two rods, taken out of rendered frames, clouds and maps. */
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

static double distance_to_rods(const double state[2], const double point[3])
{
    test_solid rods[2];
    place_rods(state, RADIUS, rods);
    double least = INFINITY;
    for (const test_solid *rod = rods; rod < rods + 2; rod++) {
        const double x = point[0] - rod->a[0], y = point[1] - rod->a[1];
        const double dx = rod->b[0] - rod->a[0], dy = rod->b[1] - rod->a[1];
        const double share = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
        least = fmin(least, hypot(hypot(x - share * dx, y - share * dy), point[2]) - RADIUS);
    }
    return least;
}

static void assert_assumed(cw_robot *robot, cw_shape *shape, const char *words)
{
    cw_world *world;
    cw_assumptions *all;
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "seen", shape, NULL, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    ASSERT_OK(cw_checker_assumptions(checker, &all, &error));
    ck_assert_msg(strstr(cw_assumptions_summary(all), words), "%s", cw_assumptions_summary(all));
    cw_assumptions_destroy(all);
    cw_checker_destroy(checker);
    cw_world_release(world);
}

START_TEST(a_cloud_loses_just_the_points_within_the_padding)
{
    enum {
        POINTS = 20000
    };
    static float points[POINTS][4];
    uint64_t seed = _i;
    const double state[] = {random_between(&seed, -1, 1), random_between(&seed, -2, 2)};
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < 3; k++)
            points[i][k] = i % 100 ? (float)random_between(&seed, -1, 1) * (k < 2 ? 1 : 0.1F) : NAN;
    cw_robot *robot = two_rods();
    const cw_filter_def def = {
        sizeof def, robot, state, {0.3, 0, 0, 0, 0, M_SQRT1_2, M_SQRT1_2}, 0.03};
    cw_points_def cloud = CW_POINTS_DEF_INIT;
    cloud.floats = *points;
    cloud.count = POINTS;
    cloud.stride = sizeof *points;
    cloud.radius = 0.005;
    cw_shape *whole, *rest;
    ASSERT_OK(cw_shape_create_points(&cloud, &whole, &error));
    ASSERT_OK(_i % 2 ? cw_robot_filter_cloud(&def, whole, &rest, &error)
                     : cw_robot_filter_points(&def, &cloud, &rest, &error));
    cw_shape_contents kept = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(rest, &kept);
    size_t count = 0, removed = 0, wrong = 0;
    for (int i = 0; i < POINTS; i++) {
        const float *p = points[i];
        if (isnan(p[0]))
            continue;
        if (distance_to_rods(state, POINT(0.3 - p[1], p[0], p[2])) <= def.padding)
            removed++;
        else if (count++ < kept.count)
            wrong += kept.primitives[count - 1].pose[0] != p[0] ||
                     kept.primitives[count - 1].size[0] != 0.005;
    }
    ck_assert(count == kept.count && wrong == 0 && removed > 100);
    assert_assumed(robot, rest, "clouds without the robot: 'seen' (within 0.03)");
    cw_shape_release(whole);
    cw_shape_release(rest);
    cw_robot_release(robot);
}
END_TEST

START_TEST(points_deep_inside_a_mesh_are_removed_unless_it_is_only_a_surface)
{
    static const double corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
    static const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    static const double points[] = {0.5, 0.5, 0.5, 0.5, 0.5, -0.019, 0.5, 0.5, -0.021};
    const cw_mesh_def mesh = {sizeof mesh, corners, 4, faces, 4, 0, _i};
    cw_robot *robot = robot_of(mesh, CW_MOTION_SLERP, NULL);
    cw_filter_def def = {sizeof def, robot, AT(0, 0, 0), CW_POSE_IDENTITY, 0.02};
    const cw_points_def cloud = {sizeof cloud, NULL, points, 3, 0, 0.001, NULL, false};
    cw_shape *rest;
    ASSERT_OK(cw_robot_filter_points(&def, &cloud, &rest, &error));
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(rest, &info);
    ck_assert_uint_eq(info.piece_count, 1 + _i);
    cw_shape_release(rest);
    def.padding = 1;
    ASSERT_FAILS(cw_robot_filter_points(&def, &cloud, &rest, &error), CW_ERROR_ARGUMENT,
                 "every point");
    def.padding = 0;
    ASSERT_FAILS(cw_robot_filter_points(&def, &cloud, &rest, &error), CW_ERROR_ARGUMENT, "padding");
    cw_robot_release(robot);
}
END_TEST

START_TEST(a_declared_robot_frees_its_own_cells_and_none_past_the_clearance)
{
    uint64_t seed = _i;
    const double state[] = {random_between(&seed, -3, 3), random_between(&seed, -2, 2)};
    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = random_between(&seed, 0.02, 0.06);
    const double diagonal = sqrt(3) * def.cell_size;
    const double clearance = diagonal + random_between(&seed, 0.001, 0.05);
    cw_robot *robot = two_rods();
    cw_map *map = map_of(&def);
    ASSERT_OK(cw_map_declare_robot(map, robot, state, clearance, NAN, &error));
    int wrong = 0, freed = 0;
    for (int i = 0; i < 100000; i++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = random_between(&seed, -1.3, 1.3) * (k < 2 ? 1 : 0.2);
        const bool is_free = cw_map_cell_at(map, point) == CW_CELL_FREE;
        const double distance = distance_to_rods(state, point);
        wrong += is_free ? distance > clearance : distance < clearance - diagonal - 1e-6;
        freed += is_free;
    }
    ck_assert(wrong == 0 && freed > 500);
    cw_shape *shape;
    ASSERT_OK(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &shape, &error));
    assert_assumed(robot, shape, "space round the robot taken as free: 'seen' (within 0.");
    cw_shape_release(shape);
    cw_map_destroy(map);
    cw_robot_release(robot);
}
END_TEST

/* One ball lies beside the arm, within its clearance, and one hangs between it and the camera. */
START_TEST(an_arm_moves_off_in_a_map_that_keeps_what_was_seen_beside_and_before_it)
{
    static float depths[PIXELS];
    static uint8_t mask[PIXELS];
    const double state[] = {0, 0};
    cw_robot *robot = two_rods();
    cw_map *map = map_of(NULL);
    test_solid solids[5] = {{SOLID_BOX, {-2, -3, -1}, {3, 3, 3}, 0},
                            {SOLID_SPHERE, {0.62, -0.22, 0}, {0}, 0.03},
                            {SOLID_SPHERE, {0.52, 0.01, 1}, {0}, 0.02}};
    place_rods(state, RADIUS, solids + 3);
    cw_mask_def view = view_from(POINT(0.5, 0.01, 2.2), POINT(0.5, 0, 0));
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    const cw_depth_image image = render_depth(&camera, view.pose, solids, COUNT(solids), depths);
    view.image = &image;
    cw_map_frame frame = frame_of(&image);
    memcpy(frame.pose, view.pose, sizeof frame.pose);
    frame.mask = mask;
    ASSERT_OK(cw_robot_mask(robot, state, &view, mask, 0, &error));
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.52, 0.01, 1.02)), CW_CELL_OCCUPIED);
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.72, -0.02, 0.03)), CW_CELL_UNKNOWN);

    ASSERT_OK(cw_map_declare_robot(map, robot, state, 0.25, NAN, &error));
    ck_assert_int_ne(cw_map_cell_at(map, POINT(0.62, -0.22, -0.02)),
                     CW_CELL_FREE); /* its far side */
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.72, -0.02, -0.32)),
                     CW_CELL_UNKNOWN); /* the shadow */
    cw_world *world;
    cw_checker *ball = ball_in(map, CW_UNKNOWN_BLOCKS, 0.01, &world);
    cw_checker *checker = checker_for(robot, world, 0, 0);
    ck_assert_int_eq(result_of(checker, state, POINT(0.6, 0, 0)).verdict, CW_VERDICT_FREE);
    ASSERT_BLOCKED(checker, state, POINT(-0.6, 0, 0));
    cw_checker_destroy(checker);
    cw_checker_destroy(ball);
    cw_map_destroy(map);
    cw_robot_release(robot);
}
END_TEST

START_TEST(a_camera_follows_its_link)
{
    cw_robot *robot = two_rods();
    const double state[] = {M_PI / 2, -M_PI / 2},
                 offset[] = {0.5, 0, 0.1, M_SQRT1_2, 0, 0, M_SQRT1_2};
    const double expected[] = {0.5, 0.5, 0.1, M_SQRT1_2, 0, 0, M_SQRT1_2};
    double pose[7];
    ASSERT_OK(cw_robot_camera_pose(robot, state, "fore", offset, pose, &error));
    for (int k = 0; k < 7; k++)
        ck_assert_double_eq_tol(pose[k], expected[k], 1e-12);
    ASSERT_OK(cw_robot_camera_pose(robot, state, "upper", offset, pose, &error));
    for (int k = 0; k < 7; k++)
        ck_assert_double_eq_tol(pose[k], ((double[]){0, 0.5, 0.1, 0.5, 0.5, 0.5, 0.5})[k], 1e-12);
    ASSERT_FAILS(cw_robot_camera_pose(robot, state, "hand", NULL, pose, &error), CW_ERROR_NOT_FOUND,
                 "'hand'");
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_mask_covers_the_padded_arm_and_little_more);
    tcase_add_test(tests, a_beam_from_behind_the_camera_reaches_the_border);
    tcase_add_loop_test(tests, only_a_masked_arm_can_move_in_its_map, 0, 2);
    tcase_add_test(tests, a_camera_inside_the_arm_sees_past_its_least_depth);
    tcase_add_loop_test(tests, a_cloud_loses_just_the_points_within_the_padding, 0, 4);
    tcase_add_loop_test(tests, points_deep_inside_a_mesh_are_removed_unless_it_is_only_a_surface, 0,
                        2);
    tcase_add_loop_test(tests, a_declared_robot_frees_its_own_cells_and_none_past_the_clearance, 0,
                        4);
    tcase_add_test(tests, an_arm_moves_off_in_a_map_that_keeps_what_was_seen_beside_and_before_it);
    tcase_add_test(tests, a_camera_follows_its_link);
}
