/* Kinect frames round a cabinet: freiburg3_cabinet of the TUM RGB-D benchmark (Sturm et al.). */
#include "mapping.h"

#include <clearway/frames_file.h>
#include <clearway/planner.h>

#include <stdio.h>

#define FOLDER "data/depth/tum_fr3_cabinet_keyframes"

static cw_map *map_of_cabinet(void)
{
    static uint16_t depths[480][640];
    cw_frames *frames;
    cw_poses_def poses = CW_POSES_DEF_INIT;
    poses.file = shared_path(FOLDER "/truth_cam_poses.txt");
    ASSERT_OK(cw_frames_open(shared_path(FOLDER), &frames, &error));
    ASSERT_OK(cw_frames_read_poses(frames, &poses, &error));
    cw_frames_info all = CW_FRAMES_INFO_INIT;
    cw_frames_get_info(frames, &all);
    ck_assert(all.width == 640 && all.height == 480);
    const cw_depth_image image = {sizeof image,    depths, 640,           480, 0,
                                  CW_DEPTH_UINT16, 5000,   CW_MEMORY_HOST};
    cw_map_frame frame = frame_of(&image);
    frame.intrinsics = (cw_intrinsics){535.4, 539.2, 320.1, 247.6};
    cw_map *map = map_of(NULL);
    cw_frame_info info = CW_FRAME_INFO_INIT;
    for (size_t i = 0; cw_frames_get_frame(frames, i, &info); i++) {
        memcpy(frame.pose, info.pose, sizeof frame.pose);
        ASSERT_OK(cw_frames_read(frames, i, *depths, &error));
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
    }
    cw_frames_destroy(frames);
    return map;
}

/* Tries points under 7 mm apart in the cabinet's box, shrunk by 5 cm. */
static int free_points_in_cabinet(cw_map *map)
{
    const double centre[3] = {-1.52988, 0.456476, 0.281575};
    const double yaw = 3.10232;
    const double half[3] = {0.396318 - 0.05, 0.222742 - 0.05, 0.272709 - 0.05};
    int count = 0;
    for (int i = 0; i < 101 * 101 * 101; i++) {
        const int step[3] = {i % 101 - 50, i / 101 % 101 - 50, i / 101 / 101 - 50};
        const double x = half[0] * step[0] / 50;
        const double y = half[1] * step[1] / 50;
        const double point[3] = {centre[0] + x * cos(yaw) - y * sin(yaw),
                                 centre[1] + x * sin(yaw) + y * cos(yaw),
                                 centre[2] + half[2] * step[2] / 50};
        count += cw_map_cell_at(map, point) == CW_CELL_FREE;
    }
    return count;
}

START_TEST(a_ball_goes_round_the_cabinet)
{
    cw_map *map = map_of_cabinet();
    printf("%.2f cubic metres free, %.2f occupied\n", map_info(map).free_volume,
           map_info(map).occupied_volume);
    (void)fflush(stdout);
    ck_assert_double_ge(map_info(map).free_volume, 4.5);
    ck_assert_int_eq(free_points_in_cabinet(map), 0);

    cw_world *world;
    cw_checker *checker = ball_in(map, CW_UNKNOWN_BLOCKS, 0.06, &world);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = (const double[7]){-2.28, 0.46, 0.5, 0, 0, 0, 1};
    request.goal = (const double[7]){-0.73, 0.31, 0.4, 0, 0, 0, 1};
    ASSERT_BLOCKED(checker, request.start, request.goal);
    cw_plan *plan;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_map_destroy(map);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)shared_path(FOLDER);
    tcase_add_test(tests, a_ball_goes_round_the_cabinet);
}
