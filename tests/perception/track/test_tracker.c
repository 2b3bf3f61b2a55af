#include "perception/track/scenes.h"
#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>

enum {
    WIDTH = 161, /* fills no row of lanes */
    HEIGHT = 121
};

typedef struct rig {
    test_camera camera;
    cw_tracker *tracker;
    test_solid solids[ROOM_SOLIDS];
    size_t count;
    float depths[WIDTH * HEIGHT];
} rig;

static cw_tracker *tracker_for(const test_camera *camera, cw_backend backend)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = backend;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.width = camera->width;
    def.height = camera->height;
    def.intrinsics = camera->intrinsics;
    def.icp = &icp;
    cw_tracker *tracker = NULL;
    ASSERT_OK(cw_tracker_create(&def, &tracker, &error));
    return tracker;
}

/* A noisy camera in a furnished room, whose first frame will be at `start`. */
static void set_up(rig *r, int seed, const double start[7])
{
    r->camera = camera_of_size(WIDTH, HEIGHT);
    r->camera.noise = 0.002;
    r->camera.noise_squared = 0.003;
    r->camera.holes = 0.02;
    r->tracker = tracker_for(&r->camera, test_backend());
    r->count = ROOM_SOLIDS;
    furnish_room((uint64_t)seed, r->solids);
    ASSERT_OK(cw_tracker_restart(r->tracker, start, &error));
}

static cw_tracked_frame see(rig *r, const double pose[7])
{
    const cw_depth_image image = render_depth(&r->camera, pose, r->solids, r->count, r->depths);
    cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
    ASSERT_OK(cw_tracker_track(r->tracker, &image, NULL, &frame, &error));
    ck_assert(frame.tracking == CW_TRACKING_GOOD || (isnan(frame.pose[0]) && !frame.key_frame));
    return frame;
}

static bool follow(rig *r, const double pose[7])
{
    const cw_tracked_frame frame = see(r, pose);
    ck_assert_str_eq(cw_tracking_name(frame.tracking), "tracked");
    assert_near(frame.pose, pose, 0.025, 0.01); /* the drift of twenty coarse key frames */
    return frame.key_frame;
}

START_TEST(fast_turns_with_reversals_are_followed)
{
    rig r;
    double pose[7], yaw = 90 * _i, pitch = -15;
    stand_at(0, 0, yaw, pitch, pose);
    set_up(&r, _i, pose);
    int keys = 0;
    for (int i = 0; i < 40; i++) {
        stand_at(0.2 * sin(0.2 * i), 0.01 * i, yaw, pitch, pose);
        keys += follow(&r, pose);
        yaw += i % 13 < 9 ? 5 : -5;
        pitch += i % 6 < 3 ? -3 : 3;
    }
    ck_assert(keys > 2 && keys < 30);
    cw_tracker_destroy(r.tracker);
}
END_TEST

START_TEST(a_jump_is_refused_or_followed_but_never_misplaced)
{
    rig r;
    uint64_t seed = (uint64_t)_i;
    double home[7], away[7];
    stand_at(0, 0, 50 * _i, -15, home);
    set_up(&r, _i, home);
    int refused = 0;
    for (int i = 0; i < 25; i++) {
        ASSERT_OK(cw_tracker_restart(r.tracker, home, &error));
        follow(&r, home);
        const double x = random_between(&seed, -0.7, 0.7), y = random_between(&seed, -0.7, 0.7);
        stand_at(x, y, 50 * _i + random_between(&seed, -7, 7) * i, -15, away);
        const cw_tracked_frame frame = see(&r, away);
        if (frame.tracking == CW_TRACKING_GOOD) {
            assert_near(frame.pose, away, 0.015, 0.007);
        } else {
            refused++;
            follow(&r, home);
        }
    }
    ck_assert_int_gt(refused, 12);
    cw_tracker_destroy(r.tracker);
}
END_TEST

static const test_solid shapeless[][2] = {
    /* A wall, near and far; a wall and the floor; a corridor; a pillar and a ball on the floor. */
    {{SOLID_PLANE, {2, 0, 0}, {-1, 0.2, 0}, 0}, {SOLID_PLANE, {9, 0, 0}, {-1, 0, 0}, 0}},
    {{SOLID_PLANE, {3, 0, 0}, {-1, 0.2, 0}, 0}, {SOLID_PLANE, {9, 0, 0}, {-1, 0, 0}, 0}},
    {{SOLID_PLANE, {3, 0, 0}, {-1, 0.2, 0}, 0}, {SOLID_PLANE, {0, 0, 0}, {0, 0, 1}, 0}},
    {{SOLID_BOX, {-90, -0.8, 0}, {90, 0.8, 2.2}, 0}, {SOLID_PLANE, {0, 0, -1}, {0, 0, 1}, 0}},
    {{SOLID_ROD, {2, 0, -1}, {2, 0, 9}, 0.5}, {SOLID_PLANE, {0, 0, 0}, {0, 0, 1}, 0}},
    {{SOLID_SPHERE, {2, 0, 0.6}, {0, 0, 0}, 0.6}, {SOLID_PLANE, {0, 0, 0}, {0, 0, 1}, 0}}};

START_TEST(a_scene_that_allows_sliding_is_refused)
{
    rig r;
    double pose[7];
    stand_at(0, 0, 0, -15, pose);
    set_up(&r, 0, pose);
    memcpy(r.solids, shapeless[_i], sizeof shapeless[_i]);
    r.count = 2;
    ck_assert_int_eq(see(&r, pose).tracking, CW_TRACKING_UNCONSTRAINED);

    /* Two balls make it trackable, and only for as long as they are there. */
    r.solids[2] = (test_solid){SOLID_SPHERE, {1.5, 0.5, 1.15}, {0, 0, 0}, 0.28};
    r.solids[3] = (test_solid){SOLID_SPHERE, {1.4, -0.5, 0.6}, {0, 0, 0}, 0.28};
    r.count = 4;
    follow(&r, pose);
    r.count = 2;
    ck_assert_int_eq(see(&r, pose).tracking, CW_TRACKING_UNCONSTRAINED);
    r.count = 4;
    follow(&r, pose);
    cw_tracker_destroy(r.tracker);
}
END_TEST

static void go_blind(rig *r, int frames)
{
    const size_t count = r->count;
    r->count = 0;
    for (int i = 0; i < frames; i++)
        ck_assert_int_eq(see(r, (const double[7])CW_POSE_IDENTITY).tracking, CW_TRACKING_NO_DEPTH);
    r->count = count;
}

START_TEST(going_back_sheds_the_error_and_a_lost_camera_finds_an_old_key_frame)
{
    rig r;
    double pose[7], farthest = 0;
    stand_at(0, 0, 0, -15, pose);
    set_up(&r, _i, pose);
    for (int i = 0; i <= 30; i++) {
        stand_at(0, 0, 6 * (15 - abs(i - 15)), -15, pose);
        farthest = fmax(farthest, see(&r, pose).rotation_error);
    }
    ck_assert_double_lt(see(&r, pose).rotation_error, farthest / 2);

    go_blind(&r, 5);
    stand_at(0.03, 0, 75, -15, pose);
    for (int i = 0; i < 10 && see(&r, pose).tracking != CW_TRACKING_GOOD;)
        i++;
    follow(&r, pose);
    cw_tracker_destroy(r.tracker);
}
END_TEST

START_TEST(after_a_loss_one_bare_corner_does_not_pass_for_another)
{
    rig r;
    double pose[7];
    stand_at(1.5, 1, 45, -25, pose);
    set_up(&r, 0, pose);
    r.count = 1;
    follow(&r, pose);
    if (_i)
        go_blind(&r, 4);
    else
        cw_tracker_skip(r.tracker, 4);
    stand_at(-1.5, 1, 135, -25, pose);
    ck_assert_int_eq(see(&r, pose).tracking, CW_TRACKING_AMBIGUOUS);
    cw_tracker_destroy(r.tracker);
}
END_TEST

/* The camera turns from a bare corner until one of its walls is almost out of view, and back. */
START_TEST(little_shape_is_followed_but_bounds_no_error)
{
    rig r;
    double pose[7], yaw = 45;
    stand_at(1, 0.5, yaw, -25, pose);
    set_up(&r, 0, pose);
    r.count = 1;
    cw_tracked_frame frame = see(&r, pose);
    while (isfinite(frame.position_error)) {
        stand_at(1, 0.5, yaw += yaw < 72 ? 3 : 0.25, -25, pose);
        frame = see(&r, pose);
    }
    ck_assert_int_eq(frame.tracking, CW_TRACKING_GOOD);
    ck_assert_double_lt(frame.fit.conditioning, 0.004);

    const bool lingers = _i;
    stand_at(1, 0.5, yaw + 0.25, -25, pose);
    for (int i = 0; lingers && i < 25; i++)
        frame = see(&r, pose);
    for (int i = 0; i < 4; i++) {
        stand_at(1, 0.5, yaw -= 3, -25, pose);
        frame = see(&r, pose);
    }
    assert_near(frame.pose, pose, 0.025, 0.01);
    ck_assert_int_eq(frame.place_in_doubt, lingers);
    ck_assert_int_eq(isfinite(frame.position_error), !lingers);
    cw_tracker_destroy(r.tracker);
}
END_TEST

START_TEST(refusals_and_errors_leave_no_trace)
{
    rig r;
    double pose[7];
    stand_at(0, 0, 0, -15, pose);
    set_up(&r, 1, pose);
    cw_tracker *undisturbed = tracker_for(&r.camera, test_backend());
    ASSERT_OK(cw_tracker_restart(undisturbed, pose, &error));
    const float nothing[] = {0, NAN, INFINITY, -1, 1e30F, 1e-30F};
    for (int i = 0; i < 6; i++) {
        stand_at(0.02 * i, 0, 4 * i, -15, pose);
        cw_depth_image image = render_depth(&r.camera, pose, r.solids, r.count, r.depths);
        cw_tracked_frame expected = CW_TRACKED_FRAME_INIT, frame = CW_TRACKED_FRAME_INIT;
        ASSERT_OK(cw_tracker_track(undisturbed, &image, NULL, &expected, &error));
        ASSERT_OK(cw_tracker_track(r.tracker, &image, NULL, &frame, &error));
        ck_assert_int_eq(frame.tracking, CW_TRACKING_GOOD);
        ck_assert_mem_eq(frame.pose, expected.pose, sizeof frame.pose);

        image.width--;
        ASSERT_FAILS(cw_tracker_track(r.tracker, &image, NULL, &frame, &error), CW_ERROR_ARGUMENT,
                     "160 x 121");
        ck_assert(frame.tracking == CW_TRACKING_FAILED && isnan(frame.pose[0]));
        image.width++;
        for (int k = 0; k < WIDTH * HEIGHT; k++)
            r.depths[k] = nothing[i];
        ASSERT_OK(cw_tracker_track(r.tracker, &image, NULL, &frame, &error));
        ck_assert_int_eq(frame.tracking, CW_TRACKING_NO_DEPTH);
    }
    cw_tracker_destroy(undisturbed);
    cw_tracker_destroy(r.tracker);
}
END_TEST

START_TEST(poses_agree_with_the_scalar_back_end)
{
    rig r;
    double pose[7];
    stand_at(0, 0, 0, -15, pose);
    set_up(&r, 2, pose);
    cw_tracker *scalar = tracker_for(&r.camera, CW_BACKEND_SCALAR);
    ASSERT_OK(cw_tracker_restart(scalar, pose, &error));
    for (int i = 0; i < 4; i++) {
        stand_at(0.02 * i, 0, 3 * i, -15, pose);
        const cw_depth_image image = render_depth(&r.camera, pose, r.solids, r.count, r.depths);
        cw_tracked_frame expected = CW_TRACKED_FRAME_INIT, frame = CW_TRACKED_FRAME_INIT;
        ASSERT_OK(cw_tracker_track(scalar, &image, NULL, &expected, &error));
        ASSERT_OK(cw_tracker_track(r.tracker, &image, NULL, &frame, &error));
        assert_near(frame.pose, expected.pose, 2e-4, 2e-4);
        ck_assert_double_eq_tol(frame.fit.conditioning, expected.fit.conditioning, 1e-3);
    }
    cw_tracker_destroy(scalar);
    cw_tracker_destroy(r.tracker);
}
END_TEST

START_TEST(bad_settings_are_named)
{
    cw_tracker *tracker = NULL;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    ASSERT_FAILS(cw_tracker_create(NULL, &tracker, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_tracker_create(&def, &tracker, &error), CW_ERROR_ARGUMENT, "width");
    def.width = def.height = CW_MAX_IMAGE_SIDE;
    ASSERT_FAILS(cw_tracker_create(&def, &tracker, &error), CW_ERROR_ARGUMENT, "fx");
    def.intrinsics = camera_of_size(WIDTH, HEIGHT).intrinsics;
    ASSERT_FAILS(cw_tracker_create(&def, &tracker, &error), CW_ERROR_LIMIT, "pixels");
    def.min_agreement = NAN;
    ASSERT_FAILS(cw_tracker_create(&def, &tracker, &error), CW_ERROR_ARGUMENT, "min_agreement");
    ck_assert_ptr_null(tracker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fast_turns_with_reversals_are_followed, 0, 4);
    tcase_add_loop_test(tests, a_jump_is_refused_or_followed_but_never_misplaced, 0, 4);
    tcase_add_loop_test(tests, a_scene_that_allows_sliding_is_refused, 0,
                        sizeof shapeless / sizeof *shapeless);
    tcase_add_loop_test(tests, going_back_sheds_the_error_and_a_lost_camera_finds_an_old_key_frame,
                        0, 2);
    tcase_add_loop_test(tests, after_a_loss_one_bare_corner_does_not_pass_for_another, 0, 2);
    tcase_add_loop_test(tests, little_shape_is_followed_but_bounds_no_error, 0, 2);
    tcase_add_test(tests, refusals_and_errors_leave_no_trace);
    tcase_add_test(tests, poses_agree_with_the_scalar_back_end);
    tcase_add_test(tests, bad_settings_are_named);
}
