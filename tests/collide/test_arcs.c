/* Turns of under a quarter that graze a wall, which the leaves prove on arcs.
 *
 * A point at a distance r from the body's origin has the height x = r cos(yaw) + shift t, which
 * peaks where r turn sin(yaw) = shift. The steeper the yaw is there, the more the arc's lag and sag
 * count, and the wall is set at the peak. */
#include "support/queries.h"
#include "support/random.h"

START_TEST(a_turn_that_just_reaches_a_wall_is_blocked_and_one_just_short_is_free)
{
    const cw_motion motion = _i % 2 ? CW_MOTION_PLANAR : CW_MOTION_SLERP;
    const double tolerance = 1e-5, margin = _i < 2 ? 0 : 0.25;
    uint64_t seed = (uint64_t)_i;
    test_mesh body = {0}, wall = {0};
    mesh_add_triangle(&body, XYZ(1, 0, 0), XYZ(-1, 0, 0), XYZ(0, 0, 0.1));
    mesh_add_sheet(&wall, margin, 5);
    cw_checker *checker = checker_of(mesh_def(&body), motion, mesh_def(&wall), margin, tolerance);
    for (int n = 0; n < 1500; n++) {
        const double turn = random_between(&seed, -1.57, 1.57), time = random_between(&seed, 0, 1);
        const double yaw = random_between(&seed, -1.3, 1.3), first = yaw - turn * time;
        const double shift = turn * sin(yaw);
        double peak = cos(yaw) + shift * time;
        /* Either end of the body may be higher still at an end of the motion. */
        if (fmax(fabs(cos(first)), fabs(cos(first + turn)) + shift) > peak)
            continue;
        for (int k = 0; k <= 1000; k++)
            peak = fmax(peak, fabs(cos(first + turn * k / 1000)) + shift * k / 1000);
        const double touching = 1e-12 - peak, clear = -peak - 1.1 * tolerance;
        ASSERT_BLOCKED(checker, FLAT(motion, touching, 0, first),
                       FLAT(motion, touching + shift, 0, first + turn));
        ASSERT_FREE(checker, FLAT(motion, clear, 0, first),
                    FLAT(motion, clear + shift, 0, first + turn));
    }
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(
        tests, a_turn_that_just_reaches_a_wall_is_blocked_and_one_just_short_is_free, 0, 4);
}
