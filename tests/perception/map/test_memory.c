/* Every allocation of a map's life fails in turn. */
#include "base/fail.h"
#include "mapping.h"
#include "support/failing_heap.h"

#include <stdlib.h>

/* Writes the free volume that was left by a frame that failed. */
static cw_status use(cw_map *map, const cw_map_frame *frame, const cw_robot *robot, double *left)
{
    const cw_status fused = cw_map_fuse(map, frame, NULL);
    *left = fused == CW_OK ? 0 : map_info(map).free_volume;
    CW_TRY(fused);
    CW_TRY(cw_map_declare_free_at(map, POINT(-2, -2, -2), POINT(1, 1, 0), 1, NULL));
    CW_TRY(cw_map_declare_robot(map, robot, AT(0, 0, 0), 0.1, 1, NULL));
    cw_shape *shape;
    CW_TRY(cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, 1, &shape, NULL));
    cw_shape_release(shape);
    cw_map_point *points;
    size_t count;
    CW_TRY(cw_map_get_surface(map, &points, &count, NULL));
    free(points);
    cw_map_contents all = CW_MAP_CONTENTS_INIT;
    CW_TRY(cw_map_get_contents(map, &all, NULL));
    const cw_status status = cw_map_set_contents(map, &all, NULL);
    free(all.bricks);
    free(all.times);
    return status;
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(1, depths);
    cw_map_frame frame = frame_of(&image);
    frame.time = 0;
    cw_map_def def = CW_MAP_DEF_INIT;
    def.max_age = 5 * _i;
    static const double corners[] = {0, 0, 0, 0.1, 0, 0, 0, 0.1, 0};
    static const uint32_t face[] = {0, 1, 2};
    cw_robot *robot = robot_of((cw_mesh_def){sizeof(cw_mesh_def), corners, 3, face, 1, 0, false},
                               CW_MOTION_SLERP, NULL);
    heap_report report = {true, 0};
    for (long number = 0; report.failed; number++) {
        cw_map *map;
        double left = 0;
        failing_heap_start(number);
        cw_status status = cw_map_create(&def, &map, NULL);
        if (status == CW_OK)
            status = use(map, &frame, robot, &left);
        cw_map_destroy(map);
        report = failing_heap_stop();
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert(report.leaked == 0 && left == 0);
    }
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_allocation_is_reported_and_leaks_nothing, 0, 2);
}
