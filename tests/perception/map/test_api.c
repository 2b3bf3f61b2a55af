/* Maps of walls that come and go, and worlds made of them. */
#include "mapping.h"

#include <clearway/tracker.h>
#include <pthread.h>
#include <stdlib.h>

#define ON_AXIS(z) ((const double[7]){0.01, 0.01, z, 0, 0, 0, 1})
#define ASSERT_CELL(map, z, state)                                                                 \
    ck_assert_int_eq(cw_map_cell_at(map, ON_AXIS(z)), CW_CELL_##state)

START_TEST(an_obstacle_arrives_and_leaves)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.clear_after = _i;
    cw_map *map = map_of(&def);
    fuse_wall(map, 3.02F);
    ASSERT_CELL(map, -0.5, UNKNOWN);
    ASSERT_CELL(map, 2.02, FREE);
    ASSERT_CELL(map, 2.97, UNKNOWN);
    ASSERT_CELL(map, 3.02, OCCUPIED);
    ASSERT_CELL(map, 3.5, UNKNOWN);
    fuse_wall(map, 2.02F);
    fuse_wall(map, 0);
    for (int i = 0; i < _i; i++) {
        ASSERT_CELL(map, 2.02, OCCUPIED);
        fuse_wall(map, 3.02F);
    }
    ASSERT_CELL(map, 2.02, FREE);
    cw_map_destroy(map);
}
END_TEST

START_TEST(far_readings_free_space_up_to_the_range)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(7, depths);
    const cw_map_frame frame = frame_of(&image);
    cw_map *map = map_of(NULL);
    ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "depth scale");
    ck_assert(map_info(map).free_volume == 0);
    depths[0] = 2;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ASSERT_CELL(map, 3.9, FREE);
    ASSERT_CELL(map, 4.01, UNKNOWN);
    ck_assert(map_info(map).occupied_volume < 1.5 * pow(0.05, 3));
    const size_t bytes = map_info(map).bytes;
    for (int i = 0; i < 10; i++)
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ck_assert_uint_eq(map_info(map).bytes, bytes);
    cw_map_destroy(map);
}
END_TEST

static const struct {
    double cx, cy;
    uint32_t width, height;
    bool fits;
} centres[] = {
    {318.6, 255.3, 640, 480, true},  {607.2, 185.2, 1241, 376, true}, {321, 335, 640, 576, true},
    {230, 245, 640, 480, true},      {390, 190, 640, 480, true},      {1, 1, 2, 2, true},
    {319.5, 239.5, 320, 240, false}, {159.3, 127.7, 640, 480, false}, {424, 240, 640, 480, false},
    {320, 240, 848, 480, false},     {640, 360, 848, 480, false},     {256, 212, 640, 480, false},
    {320, 240, 640, 360, false},     {239.5, 319.5, 640, 480, false}, {0.5, 0.5, 640, 480, false},
    {525, 525, 640, 480, false}};

START_TEST(a_principal_point_tells_the_image_size)
{
    const cw_intrinsics camera = {500, 500, centres[_i].cx, centres[_i].cy};
    ck_assert_int_eq(cw_intrinsics_check(&camera, centres[_i].width, centres[_i].height, NULL),
                     centres[_i].fits ? CW_OK : CW_ERROR_ARGUMENT);
}
END_TEST

START_TEST(intrinsics_for_another_size_are_refused)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(2, depths);
    cw_map_frame frame = frame_of(&image);
    frame.intrinsics = cw_intrinsics_at_level(&frame.intrinsics, 1);
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.intrinsics = frame.intrinsics;
    cw_map *map = map_of(NULL);
    cw_tracker *tracker;
    ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "intrinsics");
    ASSERT_FAILS(cw_tracker_create(&def, &tracker, &error), CW_ERROR_ARGUMENT, "intrinsics");
    frame.off_centre = def.off_centre = true;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ASSERT_OK(cw_tracker_create(&def, &tracker, &error));
    cw_tracker_destroy(tracker);
    cw_map_destroy(map);
}
END_TEST

START_TEST(a_declared_box_frees_only_whole_unknown_cells)
{
    cw_map *map = map_of(NULL);
    ASSERT_OK(cw_map_declare_free(map, POINT(-0.51, -0.15, -0.99), POINT(0.3, 0.19, 0.6), &error));
    ck_assert_double_eq_tol(map_info(map).free_volume, 0.8 * 0.3 * 1.55, 1e-9);
    ASSERT_CELL(map, -0.97, UNKNOWN);
    ASSERT_CELL(map, -0.93, FREE);
    fuse_wall(map, 0.52F);
    ASSERT_OK(cw_map_declare_free(map, POINT(-1, -1, -1), POINT(1, 1, 1), &error));
    ASSERT_CELL(map, 0.52, OCCUPIED);
    ASSERT_CELL(map, 0.57, FREE);
    cw_map_destroy(map);
}
END_TEST

static void refresh(cw_world *world, cw_map *map, cw_unknown unknown)
{
    cw_shape *shape;
    ASSERT_OK(cw_map_snapshot(map, unknown, &shape, &error));
    ASSERT_OK(cw_world_replace(world, "map", shape, &error));
    cw_shape_release(shape);
}

START_TEST(unknown_space_blocks_unless_asked)
{
    cw_map *map = map_of(NULL);
    cw_world *world;
    cw_checker *checker = ball_in(map, CW_UNKNOWN_IS_FREE, 0.1, &world);
    ASSERT_FREE(checker, ON_AXIS(-1), ON_AXIS(5));
    refresh(world, map, CW_UNKNOWN_BLOCKS);
    ck_assert_int_eq(result_of(checker, ON_AXIS(1), ON_AXIS(2)).reason, CW_REASON_UNKNOWN);
    fuse_wall(map, 3.02F);
    ASSERT_BLOCKED(checker, ON_AXIS(1), ON_AXIS(2));
    refresh(world, map, CW_UNKNOWN_BLOCKS);
    ASSERT_FREE(checker, ON_AXIS(1), ON_AXIS(2));
    ASSERT_BLOCKED(checker, ON_AXIS(-1), ON_AXIS(2));
    refresh(world, map, CW_UNKNOWN_IS_FREE);
    ASSERT_FREE(checker, ON_AXIS(-1), ON_AXIS(2));
    ck_assert_int_eq(result_of(checker, ON_AXIS(1), ON_AXIS(5)).reason, CW_REASON_OCCUPIED);
    cw_checker_destroy(checker);
    cw_map_destroy(map);
}
END_TEST

static void *fuse_walls(void *map)
{
    for (int i = 0; i < 20; i++)
        fuse_wall(map, i % 2 ? 3.02F : 2.02F);
    return NULL;
}

START_TEST(snapshots_hold_whole_frames)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.clear_after = 1;
    cw_map *map = map_of(&def);
    cw_world *world;
    cw_checker *checker = ball_in(map, CW_UNKNOWN_BLOCKS, 0.1, &world);
    uint64_t whole[2];
    for (int i = 0; i < 4; i++) {
        fuse_wall(map, i % 2 ? 3.02F : 2.02F);
        refresh(world, map, CW_UNKNOWN_BLOCKS);
        whole[i % 2] = cw_world_fingerprint(world);
    }
    pthread_t fuser;
    ck_assert(pthread_create(&fuser, NULL, fuse_walls, map) == 0);
    for (int i = 0; i < 60; i++) {
        refresh(world, map, CW_UNKNOWN_BLOCKS);
        const uint64_t seen = cw_world_fingerprint(world);
        ck_assert(seen == whole[0] || seen == whole[1]);
    }
    pthread_join(fuser, NULL);
    cw_checker_destroy(checker);
    cw_map_destroy(map);
}
END_TEST

START_TEST(a_walls_normals_face_the_camera)
{
    cw_map *map = map_of(NULL);
    fuse_wall(map, 2.02F);
    cw_map_point *points;
    size_t count;
    ASSERT_OK(cw_map_get_surface(map, &points, &count, &error));
    ck_assert_uint_gt(count, 1000);
    ck_assert_double_eq_tol((double)count * pow(0.05, 3), map_info(map).occupied_volume, 1e-9);
    for (size_t i = 0; i < count; i++)
        ck_assert(fabs(points[i].position[2] - 2.025) < 1e-9 && points[i].normal[2] < -0.999);
    free(points);
    cw_map_destroy(map);
}
END_TEST

START_TEST(bad_input_is_named_and_changes_nothing)
{
    static float depths[PIXELS];
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map *map;
    def.position_error = NAN;
    ASSERT_FAILS(cw_map_create(&def, &map, &error), CW_ERROR_ARGUMENT, "position_error");
    map = map_of(NULL);
    const cw_depth_image image = wall_at(2, depths);
    cw_map_frame bad[7];
    for (int i = 0; i < COUNT(bad); i++)
        bad[i] = frame_of(i ? &image : NULL);
    bad[1].pose[6] = 0;
    bad[2].pose[0] = 1e9;
    bad[3].intrinsics.fx = 0.01;
    bad[4].intrinsics.fy = 1e200;
    bad[5].intrinsics.cx = 1e200;
    bad[6].mask = (const uint8_t *)depths;
    bad[6].mask_pitch = 1;
    ASSERT_FAILS(cw_map_fuse(map, &bad[0], &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_map_fuse(map, &bad[1], &error), CW_ERROR_ARGUMENT, "pose");
    ASSERT_FAILS(cw_map_fuse(map, &bad[2], &error), CW_ERROR_LIMIT, "origin");
    ASSERT_FAILS(cw_map_fuse(map, &bad[3], &error), CW_ERROR_LIMIT, "view");
    ASSERT_FAILS(cw_map_fuse(map, &bad[4], &error), CW_ERROR_ARGUMENT, "fy");
    ck_assert_int_ne(cw_map_fuse(map, &bad[5], NULL), CW_OK);
    ASSERT_FAILS(cw_map_fuse(map, &bad[6], &error), CW_ERROR_ARGUMENT, "pitch");
    ASSERT_FAILS(cw_map_declare_free(map, POINT(0, 1, 0), POINT(1, 0, 1), &error),
                 CW_ERROR_ARGUMENT, "along y");
    const cw_map_brick bricks[] = {{{0}, {{{CW_CELL_FREE}}}}, {{1}, {{{9}}}}};
    ASSERT_FAILS(cw_map_set_bricks(map, bricks, 2, &error), CW_ERROR_ARGUMENT, "brick 1");
    ck_assert(map_info(map).free_volume == 0 && map_info(map).occupied_volume == 0);
    cw_map_destroy(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_obstacle_arrives_and_leaves, 1, CW_MAP_MAX_CLEAR_AFTER + 1);
    tcase_add_test(tests, far_readings_free_space_up_to_the_range);
    tcase_add_loop_test(tests, a_principal_point_tells_the_image_size, 0, COUNT(centres));
    tcase_add_test(tests, intrinsics_for_another_size_are_refused);
    tcase_add_test(tests, a_declared_box_frees_only_whole_unknown_cells);
    tcase_add_test(tests, unknown_space_blocks_unless_asked);
    tcase_add_test(tests, snapshots_hold_whole_frames);
    tcase_add_test(tests, a_walls_normals_face_the_camera);
    tcase_add_test(tests, bad_input_is_named_and_changes_nothing);
}
