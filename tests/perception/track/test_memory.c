/* Every allocation of the depth calls, of ICP and of a tracker's and a refiner's life fails in
 * turn. */
#include "base/fail.h"
#include "scenes.h"
#include "support/failing_heap.h"
#include "support/runner.h"

enum {
    WIDTH = 160,
    HEIGHT = 120
};

static test_camera camera;
static cw_depth_image image;
static float depths[WIDTH * HEIGHT], points[4 * WIDTH * HEIGHT], normals[4 * WIDTH * HEIGHT];

static cw_status use_depth_calls(cw_error *error)
{
    CW_TRY(cw_depth_filter(&image, NULL, points, 0, error));
    CW_TRY(cw_depth_halve(&image, NULL, points, 0, error));
    CW_TRY(cw_depth_normals(&image, &camera.intrinsics, NULL, normals, 0, error));
    CW_TRY(cw_depth_points(&image, &camera.intrinsics, NULL, points, 0, error));
    cw_organized_cloud cloud = CW_ORGANIZED_CLOUD_INIT;
    cloud.points = points;
    cloud.width = WIDTH;
    cloud.height = HEIGHT;
    return cw_cloud_normals(&cloud, NULL, normals, 0, error);
}

static cw_status use_icp(cw_error *error)
{
    const cw_icp_view view = {.depth = &image, .normals = normals};
    const cw_icp_level level = {view, view, 2};
    cw_icp_task task = CW_ICP_TASK_INIT;
    task.intrinsics = camera.intrinsics;
    task.levels = &level;
    cw_icp_report report = CW_ICP_REPORT_INIT;
    cw_icp *icp;
    cw_status status = cw_icp_create(NULL, &icp, error);
    if (status == CW_OK)
        status = cw_icp_start(icp, &task, error);
    if (status == CW_OK)
        status = cw_icp_finish(icp, &report, error);
    cw_icp_destroy(icp);
    return status;
}

static cw_status use_tracker(cw_error *error)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = CW_BACKEND_CPU;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.intrinsics = camera.intrinsics;
    def.icp = &icp;
    cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
    cw_tracker *tracker;
    cw_status status = cw_tracker_create(&def, &tracker, error);
    for (int i = 0; i < 2 && status == CW_OK; i++)
        status = cw_tracker_track(tracker, &image, NULL, &frame, error);
    cw_tracker_destroy(tracker);
    return status;
}

static cw_status use_refiner(cw_error *error)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.threads = 1;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.intrinsics = camera.intrinsics;
    def.icp = &icp;
    cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
    frame.tracking = CW_TRACKING_GOOD;
    frame.pose[6] = 1;
    cw_refiner *refiner;
    cw_status status = cw_refiner_create(&def, &refiner, error);
    for (int i = 0; i < 2 && status == CW_OK; i++)
        status = cw_refiner_add(refiner, &image, i, &frame, error);
    if (status == CW_OK)
        status = cw_refiner_solve(refiner, error);
    cw_refiner_destroy(refiner);
    return status;
}

static cw_status (*const uses[])(cw_error *) = {use_depth_calls, use_icp, use_tracker, use_refiner};

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    test_solid room[ROOM_SOLIDS];
    double pose[7];
    furnish_room(1, room);
    stand_at(0, 0, 40, -15, pose);
    camera = camera_of_size(WIDTH, HEIGHT);
    image = render_depth(&camera, pose, room, ROOM_SOLIDS, depths);
    ASSERT_OK(cw_depth_normals(&image, &camera.intrinsics, NULL, normals, 0, &error));

    long number = 0;
    for (heap_report report = {true, 0}; report.failed; number++) {
        cw_error error = {CW_OK, ""};
        failing_heap_start(number);
        const cw_status status = uses[_i](&error);
        report = failing_heap_stop();
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert(!report.failed || strstr(error.message, "out of memory"));
        ck_assert_int_eq(report.leaked, 0);
    }
    ck_assert_int_gt(number, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_allocation_is_reported_and_leaks_nothing, 0,
                        sizeof uses / sizeof *uses);
}
