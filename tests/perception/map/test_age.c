/* Free cells that expire. */
#include "mapping.h"

#include "support/random.h"

#include <stdlib.h>

static const double MAX_AGE = 2;
static const double EPOCH = 1.8e9; /* floats could not tell its seconds apart */

static cw_map *map_with_age(double max_age)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = 0.1;
    def.max_age = max_age;
    return map_of(&def);
}

static void fuse_at(cw_map *map, float depth, double time)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(depth, depths);
    cw_map_frame frame = frame_of(&image);
    frame.time = time;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
}

static cw_cell cell_in(const cw_shape *shape, const double point[3])
{
    cw_shape_contents all = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &all);
    for (const cw_brick *brick = all.bricks; brick < all.bricks + all.count; brick++) {
        int cell[3];
        bool inside = true;
        for (int k = 0; k < 3; k++) {
            cell[k] = (int)floor(point[k] / all.cell_size) - 8 * brick->at[k];
            inside &= cell[k] >= 0 && cell[k] < 8;
        }
        if (inside && brick->occupied[cell[2]] >> (8 * cell[1] + cell[0]) & 1)
            return CW_CELL_OCCUPIED;
        if (inside && brick->free[cell[2]] >> (8 * cell[1] + cell[0]) & 1)
            return CW_CELL_FREE;
    }
    return CW_CELL_UNKNOWN;
}

static cw_cell cell_at_time(cw_map *map, double z, double time)
{
    cw_shape *shape;
    ASSERT_OK(cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, time, &shape, &error));
    const cw_cell cell = cell_in(shape, POINT(0.05, 0.05, z));
    cw_shape_release(shape);
    return cell;
}

/* In a still room, the oracle is a map without an age that gets only the recent frames. A late
 * frame frees less than it does there, as it gives way to the readings of newer ones. */
START_TEST(a_cell_is_free_just_if_a_recent_frame_saw_through_it)
{
    enum {
        FRAMES = 10
    };
    static const test_solid room[] = {{SOLID_BOX, {-2.03, -2.03, -1.03}, {2.03, 2.03, 1.53}, 0},
                                      {SOLID_SPHERE, {1, 1, 0}, {0}, 0.3}};
    static float depths[PIXELS];
    uint64_t seed = _i;
    const bool in_order = _i % 2 == 0;
    const double now = EPOCH + 4 + random_between(&seed, 0, 0.5);
    cw_map *map = map_with_age(MAX_AGE), *recent = map_with_age(0), *whole = map_with_age(0);
    for (int i = 0; i < FRAMES; i++) {
        test_camera camera = camera_of_size(WIDTH, HEIGHT);
        const double angle = random_between(&seed, 0, 2 * M_PI);
        double pose[7];
        look_at(POINT(0, 0, 0), POINT(cos(angle), sin(angle), 0), pose);
        const cw_depth_image image = render_depth(&camera, pose, room, COUNT(room), depths);
        cw_map_frame frame = frame_of(&image);
        memcpy(frame.pose, pose, sizeof pose);
        frame.time = EPOCH + 0.4 * (in_order ? i : i * 3 % FRAMES);
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
        frame.backend = CW_BACKEND_SCALAR;
        ASSERT_OK(cw_map_fuse(whole, &frame, &error));
        if (now - frame.time <= MAX_AGE)
            ASSERT_OK(cw_map_fuse(recent, &frame, &error));
    }
    cw_shape *shape;
    ASSERT_OK(cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, now, &shape, &error));
    int wrong = 0, kept = 0, expired = 0;
    for (int i = 0; i < 20000; i++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = random_between(&seed, -2.1, 2.1);
        const cw_cell cell = cell_in(shape, point), ever = cw_map_cell_at(whole, point);
        const bool fresh = cw_map_cell_at(recent, point) == CW_CELL_FREE;
        wrong += cell == CW_CELL_FREE ? !fresh : in_order && fresh && ever == CW_CELL_FREE;
        wrong += (cell == CW_CELL_OCCUPIED) != (ever == CW_CELL_OCCUPIED);
        kept += cell == CW_CELL_FREE;
        expired += cell == CW_CELL_UNKNOWN && ever == CW_CELL_FREE;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert(kept > 100 && expired > 100);
    cw_shape_release(shape);
    cw_map_destroy(map);
    cw_map_destroy(recent);
    cw_map_destroy(whole);
}
END_TEST

START_TEST(freedom_ends_when_no_frames_come_and_returns_with_one)
{
    cw_map *map = map_with_age(MAX_AGE);
    fuse_at(map, 2.05F, EPOCH);
    ck_assert_int_eq(cell_at_time(map, 1.05, EPOCH + MAX_AGE), CW_CELL_FREE);
    ck_assert_int_eq(cell_at_time(map, 1.05, EPOCH + MAX_AGE + 1e-3), CW_CELL_UNKNOWN);
    ck_assert_int_eq(cell_at_time(map, 2.05, EPOCH + 1e6), CW_CELL_OCCUPIED);
    fuse_at(map, 0, EPOCH + 3); /* it has no readings, but time passes */
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.05, 0.05, 1.05)), CW_CELL_UNKNOWN);
    ck_assert_int_eq(cell_at_time(map, 1.05, EPOCH + 1.5), CW_CELL_UNKNOWN);
    ck_assert_double_eq(map_info(map).free_volume, 0);
    fuse_at(map, 2.05F, EPOCH + 4);
    ck_assert_int_eq(cell_at_time(map, 1.05, EPOCH + 5), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

START_TEST(late_frames_do_not_clear_what_has_arrived_since)
{
    cw_map *map = map_with_age(MAX_AGE);
    fuse_at(map, 1.59F, 10);
    for (int i = 0; i < 5; i++)
        fuse_at(map, 3.05F, 9);
    ck_assert_int_eq(cell_at_time(map, 1.55, 10), CW_CELL_OCCUPIED);
    ck_assert_int_eq(cell_at_time(map, 1.65, 10), CW_CELL_UNKNOWN); /* in another brick */
    for (int i = 0; i < 3; i++)
        fuse_at(map, 3.05F, 11);
    ck_assert_int_eq(cell_at_time(map, 1.55, 11), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

START_TEST(a_declared_box_expires_too)
{
    cw_map *map = map_with_age(MAX_AGE);
    ASSERT_OK(cw_map_declare_free_at(map, POINT(0, 0, 0), POINT(1, 1, 1), 5, &error));
    ck_assert_int_eq(cell_at_time(map, 0.55, 7), CW_CELL_FREE);
    ck_assert_int_eq(cell_at_time(map, 0.55, 7.1), CW_CELL_UNKNOWN);
    cw_map_destroy(map);
}
END_TEST

START_TEST(a_missing_time_or_another_clock_is_refused)
{
    static float depths[PIXELS];
    cw_map *map = map_with_age(MAX_AGE);
    fuse_at(map, 2, EPOCH);
    const cw_depth_image image = wall_at(2, depths);
    const cw_map_frame frame = frame_of(&image);
    cw_shape *shape;
    ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "needs a time");
    ASSERT_FAILS(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &shape, &error), CW_ERROR_ARGUMENT,
                 "needs a time");
    ASSERT_FAILS(cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, 5000, &shape, &error),
                 CW_ERROR_ARGUMENT, "clock");
    ASSERT_FAILS(cw_map_declare_free(map, POINT(0, 0, 0), POINT(1, 1, 1), &error),
                 CW_ERROR_ARGUMENT, "needs a time");
    const cw_map_brick brick = {{0, 0, 0}, {{{CW_CELL_FREE}}}};
    ASSERT_FAILS(cw_map_set_bricks(map, &brick, 1, &error), CW_ERROR_ARGUMENT, "times");
    cw_map_destroy(map);
    cw_map_def def = CW_MAP_DEF_INIT;
    def.max_age = -1;
    ASSERT_FAILS(cw_map_create(&def, &map, &error), CW_ERROR_ARGUMENT, "max_age");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_cell_is_free_just_if_a_recent_frame_saw_through_it, 0, 4);
    tcase_add_test(tests, freedom_ends_when_no_frames_come_and_returns_with_one);
    tcase_add_test(tests, late_frames_do_not_clear_what_has_arrived_since);
    tcase_add_test(tests, a_declared_box_expires_too);
    tcase_add_test(tests, a_missing_time_or_another_clock_is_refused);
}
