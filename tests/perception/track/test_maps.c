/* Maps from tracked poses, in rendered rooms whose solids are known. */
#include "perception/track/scenes.h"
#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>

enum {
    WIDTH = 160,
    HEIGHT = 120,
    FRAMES = 36,
    GAP_AT = 4
};

static const double cell = 0.05;

static struct {
    test_solid solids[ROOM_SOLIDS];
    size_t count;
    cw_tracker_def def;
    cw_icp_def icp;
    float depths[FRAMES][WIDTH * HEIGHT];
    cw_depth_image images[FRAMES];
    double truth[FRAMES][7];
    uint32_t dropped[FRAMES]; /* before each */
    cw_tracked_frame tracked[FRAMES];
} walk;

/* Where a camera is, or how that changes in a frame: x, y, and yaw and pitch in degrees. */
typedef struct stance {
    double at[4];
} stance;

static void pose_of(stance now, stance speed, double frames, double pose[7])
{
    for (int k = 0; k < 4; k++)
        now.at[k] += frames * speed.at[k];
    stand_at(now.at[0], now.at[1], now.at[2], now.at[3], pose);
}

static test_camera prepare(uint64_t seed, size_t furnished)
{
    furnish_room(seed, walk.solids);
    walk.count = furnished;
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    walk.icp = (cw_icp_def)CW_ICP_DEF_INIT;
    walk.icp.backend = test_backend();
    walk.def = (cw_tracker_def)CW_TRACKER_DEF_INIT;
    walk.def.width = WIDTH;
    walk.def.height = HEIGHT;
    walk.def.intrinsics = camera.intrinsics;
    walk.def.icp = &walk.icp;
    camera.noise = camera.noise_squared = 0.002;
    return camera;
}

/* The camera has a rolling shutter, and a focal length that is 3% off. It turns by up to 7 degrees
 * a frame, in a room of which `furnished` solids are there. With `mishaps`, frames are lost. */
static void record(uint64_t seed, size_t furnished, bool mishaps)
{
    test_camera camera = prepare(seed, furnished);
    camera.intrinsics.fx *= 1.03;
    camera.intrinsics.fy *= 1.03;

    stance now = {{0, 0, random_between(&seed, 40, 100), -15}}, speed = {{0}}, aim = speed;
    for (int i = 0; i < FRAMES; i++) {
        double top[7], bottom[7];
        pose_of(now, speed, 0, walk.truth[i]);
        pose_of(now, speed, -0.4, top);
        pose_of(now, speed, 0.4, bottom);
        const bool blind = mishaps && i > 5 && random_between(&seed, 0, 1) < 0.08;
        walk.images[i] = render_rolling(&camera, top, bottom, walk.solids, blind ? 0 : walk.count,
                                        walk.depths[i]);
        if (i % 10 == 0)
            aim = (stance){{random_between(&seed, -0.02, 0.02) - now.at[0] / 20,
                            random_between(&seed, -0.02, 0.02) - now.at[1] / 20,
                            random_between(&seed, -7, 7),
                            (random_between(&seed, -30, 0) - now.at[3]) / 10}};
        const uint32_t dropped = mishaps && random_between(&seed, 0, 1) < 0.06
                                     ? (uint32_t)random_between(&seed, 1, 12)
                                     : 0;
        walk.dropped[(i + 1) % FRAMES] = i + 1 < FRAMES ? dropped : 0;
        for (int k = 0; k < 4; k++) {
            const double next = speed.at[k] + (aim.at[k] - speed.at[k]) / 3;
            now.at[k] += (speed.at[k] + next) / 2 * (k == 2 ? 1 + dropped : 1);
            speed.at[k] = next;
        }
    }
}

/* Someone who stands 1.1 m before a swaying camera, and then moves aside at `pace` m a frame. */
static void record_a_person(uint64_t seed, double pace)
{
    test_camera camera = prepare(seed, ROOM_SOLIDS);
    test_solid scene[ROOM_SOLIDS + 3];
    memcpy(scene, walk.solids, sizeof walk.solids);
    for (int i = 0; i < FRAMES; i++) {
        const double x = pace * fmax(i - 3, 0), y = 1.1;
        scene[ROOM_SOLIDS] = (test_solid){SOLID_ROD, {x - 0.08, y, 0}, {x - 0.08, y, 1.3}, 0.15};
        scene[ROOM_SOLIDS + 1] = (test_solid){SOLID_ROD, {x + 0.1, y, 0}, {x + 0.1, y, 1.3}, 0.15};
        scene[ROOM_SOLIDS + 2] = (test_solid){SOLID_SPHERE, {x, y - 0.05, 0.95}, {0, 0, 0}, 0.2};
        stand_at(0.1 * sin(0.1 * i), 0, 90 + 5 * sin(0.13 * i), -15, walk.truth[i]);
        walk.images[i] =
            render_depth(&camera, walk.truth[i], scene, ROOM_SOLIDS + 3, walk.depths[i]);
        walk.dropped[i] = 0;
    }
}

/* Before a row of equal desks, the camera is one desk farther left after `dropped` frames, if it
 * `moves`. It then turns right, to where a pillar would be had it stayed. */
static void record_desks(uint32_t dropped, bool moves)
{
    const double pitch = 1.2;
    test_camera camera = prepare(0, 2);
    walk.solids[0] = (test_solid){SOLID_BOX, {-6, -2.5, 0}, {6, 2.5, 2.6}, 0};
    walk.solids[1] = (test_solid){SOLID_BOX, {0.8, 0.8, 0}, {1, 1, 1.2}, 0};
    for (int i = -3; i <= 4; i++) {
        const double x = pitch * i;
        walk.solids[walk.count++] =
            (test_solid){SOLID_BOX, {x - 0.4, 1.7, 0}, {x + 0.3, 2.5, 0.7}, 0};
        walk.solids[walk.count++] = (test_solid){SOLID_SPHERE, {x, 1.9, 0.95}, {0, 0, 0}, 0.25};
    }
    for (int i = 0; i < FRAMES; i++) {
        stand_at(moves && i >= GAP_AT ? -pitch : 0, 0, 90 - 1.5 * fmax(i - GAP_AT, 0), -15,
                 walk.truth[i]);
        walk.images[i] =
            render_depth(&camera, walk.truth[i], walk.solids, walk.count, walk.depths[i]);
        walk.dropped[i] = i == GAP_AT ? dropped : 0;
    }
}

static void track(void)
{
    cw_tracker *tracker = NULL;
    ASSERT_OK(cw_tracker_create(&walk.def, &tracker, &error));
    bool started = false;
    for (int i = 0; i < FRAMES; i++) {
        if (!started)
            ASSERT_OK(cw_tracker_restart(tracker, walk.truth[i], &error));
        walk.tracked[i] = (cw_tracked_frame)CW_TRACKED_FRAME_INIT;
        cw_tracker_skip(tracker, walk.dropped[i]);
        ASSERT_OK(cw_tracker_track(tracker, &walk.images[i], NULL, &walk.tracked[i], &error));
        started |= walk.tracked[i].tracking == CW_TRACKING_GOOD;
    }
    cw_tracker_destroy(tracker);
}

static void refine(void)
{
    cw_refiner *refiner = NULL;
    ASSERT_OK(cw_refiner_create(&walk.def, &refiner, &error));
    double time = 0;
    for (int i = 0; i < FRAMES; i++) {
        time += 1 + walk.dropped[i];
        ASSERT_OK(cw_refiner_add(refiner, &walk.images[i], time, &walk.tracked[i], &error));
    }
    ASSERT_OK(cw_refiner_solve(refiner, &error));
    for (size_t i = 0; i < FRAMES; i++)
        ck_assert(cw_refiner_get_frame(refiner, i, &walk.tracked[i]));
    ck_assert(!cw_refiner_get_frame(refiner, FRAMES, walk.tracked));
    cw_refiner_destroy(refiner);
}

/* For the cell from this corner on. The first solid is the room. */
static bool meets_a_solid(const double low[3])
{
    for (int k = 0; k < 3; k++)
        if (low[k] < walk.solids[0].a[k] - 1e-9 || low[k] + cell > walk.solids[0].b[k] + 1e-9)
            return true;
    for (const test_solid *solid = walk.solids + 1; solid < walk.solids + walk.count; solid++) {
        const double *upper = solid->kind == SOLID_BOX ? solid->b : solid->a;
        double squared = 0;
        for (int k = 0; k < 3; k++)
            squared += pow(fmax(0, fmax(solid->a[k] - low[k] - cell, low[k] - upper[k])), 2);
        if (squared <= solid->radius * solid->radius)
            return true;
    }
    return false;
}

typedef struct freed {
    int all, wrongly;
} freed;

static freed count_free_cells(const cw_map *map)
{
    cw_map_brick *bricks;
    size_t count;
    ASSERT_OK(cw_map_get_bricks(map, &bricks, &count, &error));
    freed cells = {0, 0};
    for (const cw_map_brick *brick = bricks; brick < bricks + count; brick++)
        for (int i = 0; i < 512; i++) {
            const int x = i % 8, y = i / 8 % 8, z = i / 64;
            if (brick->cells[z][y][x] != CW_CELL_FREE)
                continue;
            cells.all++;
            cells.wrongly += meets_a_solid((const double[]){(8 * brick->at[0] + x) * cell,
                                                            (8 * brick->at[1] + y) * cell,
                                                            (8 * brick->at[2] + z) * cell});
        }
    free(bricks);
    return cells;
}

/* Hands the map nothing but each pose: as it is or, to lose its errors, through floats. */
static freed map_frames(bool through_floats)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.position_error = def.rotation_error = 0;
    def.pixel_error = 3; /* what the focal length does to the image's corners */
    cw_map *map = NULL;
    ASSERT_OK(cw_map_create(&def, &map, &error));
    for (int i = 0; i < FRAMES; i++) {
        cw_map_frame frame = CW_MAP_FRAME_INIT;
        frame.image = &walk.images[i];
        frame.intrinsics = walk.def.intrinsics;
        frame.backend = test_backend();
        for (int k = 0; k < 7; k++)
            frame.pose[k] =
                through_floats ? (float)walk.tracked[i].pose[k] : walk.tracked[i].pose[k];
        if (walk.tracked[i].tracking == CW_TRACKING_GOOD)
            ASSERT_OK(cw_map_fuse(map, &frame, &error));
    }
    const freed cells = count_free_cells(map);
    cw_map_destroy(map);
    return cells;
}

static double worst_drift(void)
{
    double worst = 0;
    for (int i = 0; i < FRAMES; i++) {
        const double *a = walk.tracked[i].pose, *b = walk.truth[i];
        worst = fmax(worst, hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
    }
    return worst;
}

START_TEST(no_free_cell_holds_a_surface)
{
    const size_t furnished[] = {ROOM_SOLIDS, ROOM_SOLIDS / 3, 1};
    record((uint64_t)_i, furnished[_i % 3], true);
    track();
    const freed live = map_frames(false);
    refine();
    const freed refined = map_frames(false);
    ck_assert(live.all > 0 && refined.all > 0);
    ck_assert_int_eq(live.wrongly, 0);
    ck_assert_int_eq(refined.wrongly, 0);
}
END_TEST

START_TEST(errors_keep_a_map_safe_and_refining_cuts_the_drift)
{
    record(0, ROOM_SOLIDS, true);
    track();
    ck_assert_int_gt(map_frames(true).wrongly, 0);
    ck_assert_int_eq(map_frames(false).wrongly, 0);
    const double drift = worst_drift();
    refine();
    ck_assert_double_lt(worst_drift(), drift / 2);
    const freed refined = map_frames(false);
    ck_assert_int_eq(refined.wrongly, 0);
    ck_assert_double_gt(refined.all * pow(cell, 3), 2);
}
END_TEST

START_TEST(something_near_that_moves_drags_no_pose_unnoticed)
{
    record_a_person(3, _i == 0 ? 0.025 : 0.012);
    track();
    const freed live = map_frames(false);
    refine();
    const freed refined = map_frames(false);
    ck_assert(live.all > 0 && refined.all > 0);
    ck_assert_int_eq(live.wrongly, 0);
    ck_assert_int_eq(refined.wrongly, 0);
}
END_TEST

/* The poses are those of a tracker that has followed the person. */
START_TEST(a_refiner_doubts_dragged_poses)
{
    const double pace = 0.01;
    record_a_person(1, pace);
    for (int i = 0; i < FRAMES; i++) {
        walk.tracked[i] = (cw_tracked_frame)CW_TRACKED_FRAME_INIT;
        walk.tracked[i].tracking = CW_TRACKING_GOOD;
        memcpy(walk.tracked[i].pose, walk.truth[i], sizeof walk.truth[i]);
        walk.tracked[i].pose[0] -= pace * fmax(i - 3, 0);
    }
    refine();
    ck_assert_int_eq(map_frames(false).wrongly, 0);
}
END_TEST

static void assert_doubt_from(int first)
{
    for (int i = 0; i < FRAMES; i++) {
        ck_assert_int_eq(walk.tracked[i].tracking, CW_TRACKING_GOOD);
        ck_assert_int_eq(walk.tracked[i].place_in_doubt, i >= first);
        ck_assert_int_eq(isfinite(walk.tracked[i].position_error), i < first);
    }
}

START_TEST(a_place_recognised_after_a_long_gap_frees_nothing)
{
    record_desks(30, true);
    track();
    const freed live = map_frames(false);
    ck_assert_int_eq(live.wrongly, 0);
    assert_doubt_from(GAP_AT);
    refine();
    const freed refined = map_frames(false);
    ck_assert_int_eq(refined.wrongly, 0);
    assert_doubt_from(GAP_AT);
    ck_assert(live.all > 0 && refined.all > 0);

    walk.def.no_lookalikes = true; /* which is not so here */
    track();
    assert_doubt_from(FRAMES);
    ck_assert_int_gt(map_frames(false).wrongly, 0);
}
END_TEST

START_TEST(a_short_gap_is_bridged)
{
    record_desks(10, false);
    track();
    assert_doubt_from(FRAMES);
}
END_TEST

START_TEST(starting_from_a_tracked_pose_keeps_its_errors)
{
    record(0, ROOM_SOLIDS, false);
    track();
    const cw_tracked_frame start = walk.tracked[FRAMES / 2];
    ck_assert(start.tracking == CW_TRACKING_GOOD && start.rotation_error > 0.01);
    memcpy(walk.truth[0], start.pose, sizeof start.pose);
    track();
    ck_assert_double_ge(walk.tracked[1].rotation_error, start.rotation_error);
    refine();
    ck_assert_double_ge(walk.tracked[1].rotation_error, start.rotation_error);
    ck_assert_double_ge(walk.tracked[0].position_error, start.position_error);
}
END_TEST

START_TEST(a_refiner_names_bad_input_and_takes_an_empty_recording)
{
    cw_refiner *refiner = NULL;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    ASSERT_FAILS(cw_refiner_create(&def, &refiner, &error), CW_ERROR_ARGUMENT, "width");
    def.width = def.height = 2;
    def.intrinsics = camera_of_size(2, 2).intrinsics;
    ASSERT_OK(cw_refiner_create(&def, &refiner, &error));
    ASSERT_OK(cw_refiner_solve(refiner, &error));

    const uint16_t nothing[4] = {0};
    cw_depth_image image = {sizeof image, nothing, 2, 1, 0, CW_DEPTH_UINT16, 1000, CW_MEMORY_HOST};
    cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
    frame.tracking = CW_TRACKING_GOOD;
    ASSERT_FAILS(cw_refiner_add(refiner, &image, NAN, &frame, &error), CW_ERROR_ARGUMENT, "time");
    ASSERT_FAILS(cw_refiner_add(refiner, &image, 0, &frame, &error), CW_ERROR_ARGUMENT, "pose");
    frame.pose[6] = 1;
    ASSERT_FAILS(cw_refiner_add(refiner, &image, 0, &frame, &error), CW_ERROR_ARGUMENT, "2 x 1");

    /* The second frame has nothing to be placed by. */
    image.height = 2;
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cw_refiner_add(refiner, &image, 0, &frame, &error));
    ASSERT_OK(cw_refiner_solve(refiner, &error));
    ck_assert(cw_refiner_get_frame(refiner, 1, &frame) && isinf(frame.position_error));
    cw_refiner_destroy(refiner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_free_cell_holds_a_surface, 3, SEED_COUNT(6, 4));
    tcase_add_test(tests, errors_keep_a_map_safe_and_refining_cuts_the_drift);
    tcase_add_loop_test(tests, something_near_that_moves_drags_no_pose_unnoticed, 0, 2);
    tcase_add_test(tests, a_refiner_doubts_dragged_poses);
    tcase_add_test(tests, a_place_recognised_after_a_long_gap_frees_nothing);
    tcase_add_test(tests, a_short_gap_is_bridged);
    tcase_add_test(tests, starting_from_a_tracked_pose_keeps_its_errors);
    tcase_add_test(tests, a_refiner_names_bad_input_and_takes_an_empty_recording);
}
