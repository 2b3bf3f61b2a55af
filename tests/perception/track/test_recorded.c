#include "perception/track/sequence.h"
#include "support/runner.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_FRAMES = 360
};

static const char *folder;

static const struct {
    const char *name;
    size_t stride; /* one frame in so many is used */
    int most_refused;
    double live_error, refined_error, least_volume;
} runs[] = {{"tum_fr1_xyz", 5, 0, 0.016, 0.012, 0.7},
            {"tum_fr1_rpy_half", 2, 12, 0.045, 0.03, 0.3}};

static cw_tracked_frame tracked[MOST_FRAMES];

/* Returns how many frames were refused. */
static int track(const sequence *frames, size_t stride)
{
    cw_tracker *tracker = NULL;
    ASSERT_OK(cw_tracker_create(&frames->def, &tracker, &error));
    int refused = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const cw_depth_image image = sequence_image(frames, i);
        tracked[i] = (cw_tracked_frame)CW_TRACKED_FRAME_INIT;
        if (i % stride != 0)
            continue;
        ASSERT_OK(cw_tracker_track(tracker, &image, NULL, &tracked[i], &error));
        refused += tracked[i].tracking != CW_TRACKING_GOOD;
    }
    cw_tracker_destroy(tracker);
    return refused;
}

static double trajectory_error(const sequence *frames)
{
    double poses[MOST_FRAMES * 7];
    for (size_t i = 0; i < frames->count * 7; i++)
        poses[i] = tracked[i / 7].tracking == CW_TRACKING_GOOD ? tracked[i / 7].pose[i % 7] : NAN;
    return sequence_error(frames, poses);
}

static void assert_no_surface_is_free(const cw_map *map, const char *name)
{
    char path[PATH_MAX], line[128];
    (void)snprintf(path, sizeof path, "%s/%s/surface.txt", folder, name);
    FILE *file = fopen(path, "r");
    ck_assert(file);
    int count = 0, freed = 0;
    for (; fgets(line, sizeof line, file); count++) {
        char *at = line;
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = strtod(at, &at);
        freed += cw_map_cell_at(map, point) == CW_CELL_FREE;
    }
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_int_gt(count, 1000);
    ck_assert_int_eq(freed, 0);
}

/* Maps the frames by their poses alone, with no margins of its own. Returns the free volume. */
static double map_safely(const sequence *frames, const char *name, double cell_size, double range)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = cell_size;
    def.range = range;
    def.position_error = def.rotation_error = 0;
    cw_map *map = NULL;
    ASSERT_OK(cw_map_create(&def, &map, &error));
    for (size_t i = 0; i < frames->count; i++) {
        const cw_depth_image image = sequence_image(frames, i);
        cw_map_frame frame = CW_MAP_FRAME_INIT;
        frame.image = &image;
        frame.intrinsics = frames->def.intrinsics;
        frame.backend = test_backend();
        memcpy(frame.pose, tracked[i].pose, sizeof frame.pose);
        if (tracked[i].tracking == CW_TRACKING_GOOD)
            ASSERT_OK(cw_map_fuse(map, &frame, &error));
    }
    assert_no_surface_is_free(map, name);
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    cw_map_destroy(map);
    return info.free_volume;
}

START_TEST(a_hand_held_kinect_is_followed_and_frees_no_surface)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, runs[_i].name);
    sequence frames = {0};
    ASSERT_OK(sequence_read(path, MOST_FRAMES, &frames, &error));
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = test_backend();
    frames.def.icp = &icp;

    ck_assert_int_le(track(&frames, runs[_i].stride), runs[_i].most_refused);
    ck_assert_double_le(trajectory_error(&frames), runs[_i].live_error);
    ck_assert_double_gt(map_safely(&frames, runs[_i].name, 0.05, 4), runs[_i].least_volume);

    ASSERT_OK(sequence_refine(&frames, &frames.def, tracked, &error));
    ck_assert_double_le(trajectory_error(&frames), runs[_i].refined_error);
    ck_assert_double_gt(map_safely(&frames, runs[_i].name, 0.05, 4), runs[_i].least_volume);
    if (test_backend() != CW_BACKEND_SCALAR) /* which gives the same cells, slowly */
        map_safely(&frames, runs[_i].name, 0.02, 2);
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
    (void)shared_path("data/depth/tum_fr1_rpy_half");
    folder = shared_path("data/depth");
    tcase_add_loop_test(tests, a_hand_held_kinect_is_followed_and_frees_no_surface, 0, 2);
    tcase_add_test(tests, the_error_leaves_out_a_rigid_motion_and_nothing_else);
}
