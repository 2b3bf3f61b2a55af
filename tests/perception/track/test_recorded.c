#include "perception/track/sequence.h"
#include "support/runner.h"

#include <math.h>

enum {
    FRAMES = 240
};

static const char *folder;

/* Tracks one frame in `stride`, and returns how many were refused. */
static int track(const sequence *frames, size_t stride, double *trajectory_error)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = test_backend();
    cw_tracker_def def = frames->def;
    def.icp = &icp;
    cw_tracker *tracker = NULL;
    ASSERT_OK(cw_tracker_create(&def, &tracker, &error));
    double poses[FRAMES * 7];
    for (int i = 0; i < FRAMES * 7; i++)
        poses[i] = NAN;
    int refused = 0;
    for (size_t i = 0; i < FRAMES; i += stride) {
        const cw_depth_image image = sequence_image(frames, i);
        cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
        ASSERT_OK(cw_tracker_track(tracker, &image, NULL, &frame, &error));
        memcpy(poses + 7 * i, frame.pose, sizeof frame.pose);
        refused += frame.tracking != CW_TRACKING_GOOD;
    }
    cw_tracker_destroy(tracker);
    *trajectory_error = sequence_error(frames, poses);
    return refused;
}

START_TEST(a_hand_held_kinect_is_followed_even_at_five_times_its_speed)
{
    sequence frames = {0};
    ASSERT_OK(sequence_read(folder, FRAMES, &frames, &error));
    ck_assert_uint_eq(frames.count, FRAMES);
    double metres = NAN;
    ck_assert_int_le(track(&frames, 1, &metres), 4);
    ck_assert_double_le(metres, 0.016);
    ck_assert_int_le(track(&frames, 5, &metres), 1);
    ck_assert_double_le(metres, 0.018);
    sequence_free(&frames);
}
END_TEST

START_TEST(the_error_leaves_out_a_rigid_motion_and_nothing_else)
{
    /* The poses are the truth, turned a quarter about z, shifted, and a tenth too large. */
    double truth[4][7] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const double poses[4][7] = {{5, 1.1, 0}, {5, -1.1, 0}, {5, 0, 1.1}, {5, 0, -1.1}};
    const sequence frames = {.count = 4, .truth = truth};
    ck_assert_double_eq_tol(sequence_error(&frames, (const double *)poses), 0.1, 1e-9);
}
END_TEST

void add_tests(TCase *tests)
{
    folder = shared_path("data/depth/tum_fr1_xyz");
    tcase_add_test(tests, a_hand_held_kinect_is_followed_even_at_five_times_its_speed);
    tcase_add_test(tests, the_error_leaves_out_a_rigid_motion_and_nothing_else);
}
