/* Two scans that PCL wrote. */
#include "support/runner.h"

#include <clearway/cloud_file.h>
#include <clearway/inspect.h>
#include <math.h>

static const struct {
    const char *file;
    size_t points;
    double nearest, farthest;
} scans[] = {{"data/depth/pcl/milk_cartoon_all_small_clorox.pcd", 241407, 0.50, 2.06},
             {"data/depth/pcl/table_scene_mug_stereo_textured.pcd", 209280, 0.69, 2.59}};

START_TEST(every_valid_point_is_loaded_where_it_is_written)
{
    cw_shape *shape;
    ASSERT_OK(cw_cloud_file_load(shared_path(scans[_i].file), 0, &shape, &error));
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    ck_assert_uint_eq(info.piece_count, scans[_i].points);
    double nearest = INFINITY, farthest = 0;
    size_t small = 0;
    for (size_t i = 0; i < info.piece_count; i++) {
        nearest = fmin(nearest, contents.primitives[i].pose[2]);
        farthest = fmax(farthest, contents.primitives[i].pose[2]);
        small += contents.primitives[i].size[0] < 0.01;
        if (contents.primitives[i].size[0] > 0.1)
            ck_abort_msg("point %zu has a radius of %g", i, contents.primitives[i].size[0]);
    }
    cw_shape_release(shape);
    ck_assert_uint_gt(small, info.piece_count * 98 / 100);
    ck_assert_double_eq_tol(nearest, scans[_i].nearest, 0.005);
    ck_assert_double_eq_tol(farthest, scans[_i].farthest, 0.005);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)shared_path("");
    tcase_add_loop_test(tests, every_valid_point_is_loaded_where_it_is_written, 0, 2);
}
