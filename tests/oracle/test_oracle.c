/* The oracle itself, against answers worked by hand and against brute force. */
#include "oracle/oracle.h"
#include "support/meshes.h"
#include "support/random.h"
#include "support/runner.h"

static oracle_body *body_of(const test_mesh *mesh)
{
    const cw_mesh_def def = mesh_def(mesh);
    return oracle_body_create(&def, NULL);
}

static const struct {
    oracle_triangle other;
    double distance;
} neighbours[] = {{{{{1, 1, 2}, {1, 1, 5}, {2, 1, 5}}}, 2},        /* a corner over the face */
                  {{{{1, 1, -1}, {1, 1, 1}, {2, 1, 1}}}, 0},       /* piercing */
                  {{{{1, 1, -1}, {1, 1, 1}, {1, 1, 1}}}, 0},       /* a piercing segment */
                  {{{{2, -3, -1}, {2, -3, 1}, {2, -9, 0}}}, 3},    /* edge to edge */
                  {{{{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}}, 0},        /* inside, in the plane */
                  {{{{1, -1, 0}, {3, -1, 0}, {2, -1, 0}}}, 1},     /* parallel to an edge */
                  {{{{-3, -4, 0}, {-3, -4, 0}, {-3, -4, 0}}}, 5},  /* a point off a corner */
                  {{{{-9, -9, 7}, {30, -9, 7}, {-9, 30, 7}}}, 7}}; /* a larger face overhead */

START_TEST(triangle_distances_are_those_worked_by_hand)
{
    const oracle_triangle base = {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};
    const oracle_triangle *other = &neighbours[_i].other;
    const double expected = neighbours[_i].distance;
    ck_assert_double_eq_tol(oracle_triangle_distance(&base, other, NULL), expected, 1e-15);
    ck_assert_double_eq_tol(oracle_triangle_distance(other, &base, NULL), expected, 1e-15);
}
END_TEST

/* Two points that far apart, and a slab that thick between the triangles, settle the distance. */
START_TEST(each_distance_is_the_width_of_an_empty_slab)
{
    uint64_t seed = 1;
    test_mesh mesh = {0};
    mesh_add_soup(&mesh, &seed, 300, 0.5, 2);
    double worst = 0;
    for (size_t i = 0; i < mesh.count * mesh.count; i++) {
        oracle_triangle a, b;
        memcpy(&a, mesh.corners[i / mesh.count], sizeof a);
        memcpy(&b, mesh.corners[i % mesh.count], sizeof b);
        double n[3], width = INFINITY;
        const double distance = oracle_triangle_distance(&a, &b, n);
        for (int pair = 0; pair < 9; pair++) {
            const double *p = a.corner[pair / 3], *q = b.corner[pair % 3];
            width = fmin(width, n[0] * (q[0] - p[0]) + n[1] * (q[1] - p[1]) + n[2] * (q[2] - p[2]));
        }
        worst = fmax(worst, distance - fmax(width, 0));
    }
    ck_assert_double_lt(worst, 1e-7);
}
END_TEST

START_TEST(a_quarter_turn_has_the_stated_angle_at_half_time)
{
    const double from[] = {0, 0, 2 * M_PI}, to[] = {2, 0, M_PI / 2};
    const oracle_rigid_track rigid =
        _i == CW_MOTION_PLANAR
            ? oracle_rigid_motion(CW_MOTION_PLANAR, from, to)
            : oracle_rigid_motion((cw_motion)_i, TURNED(0, 0, 0, from[2]), TURNED(2, 0, 0, to[2]));
    const oracle_frame frame = rigid.track.frame_at(&rigid.track, 0.5);
    double tip[3];
    oracle_frame_apply(&frame, XYZ(1, 0, 0), tip);
    ck_assert_double_eq_tol(tip[0], 1 + (_i == CW_MOTION_RATIONAL ? 0.6 : M_SQRT1_2), 1e-14);
    ck_assert_double_eq_tol(tip[1], _i == CW_MOTION_RATIONAL ? 0.8 : M_SQRT1_2, 1e-14);
}
END_TEST

START_TEST(brackets_hold_against_dense_sampling)
{
    uint64_t seed = (uint64_t)_i;
    test_mesh robot = {0}, world = {0};
    mesh_add_soup(&robot, &seed, 5, 0.5, 0.6);
    mesh_add_soup(&world, &seed, 9, 1.5, 1);
    oracle_body *moving = body_of(&robot), *fixed = body_of(&world);
    double poses[3][7];
    for (int i = 0; i < 3; i++)
        random_pose(&seed, 2, poses[i]);
    const oracle_rigid_track rigid = oracle_rigid_motion((cw_motion)(_i % 3), poses[0], poses[1]);
    const oracle_frame place = oracle_frame_of_pose(poses[2]);
    const oracle_bracket found =
        oracle_clearance(moving, &rigid.track, fixed, &place, INFINITY, 1e-7);

    double least = INFINITY;
    for (int step = 0; step <= 500; step++) {
        const oracle_frame frame = rigid.track.frame_at(&rigid.track, step / 500.0);
        least = fmin(least, oracle_distance(moving, &frame, fixed, &place));
    }
    const oracle_frame nearest = rigid.track.frame_at(&rigid.track, found.time);
    ck_assert_double_le(found.lower, least);
    ck_assert_double_le(found.upper - found.lower, 1.01e-7);
    ck_assert_double_eq_tol(oracle_distance(moving, &nearest, fixed, &place), found.upper, 1e-12);
    oracle_body_destroy(moving);
    oracle_body_destroy(fixed);
}
END_TEST

START_TEST(a_blob_contains_its_centre_and_a_hollow_cube_does_not)
{
    uint64_t seed = 1;
    test_mesh blob = {0}, hollow = {0};
    mesh_add_blob(&blob, &seed, 5, 1);
    mesh_add_cube(&hollow, XYZ(0, 0, 0), 2);
    mesh_add_cube(&hollow, XYZ(0, 0, 0), -1);
    oracle_body *a = body_of(&blob), *b = body_of(&hollow);
    ck_assert(oracle_body_contains(a, XYZ(0, 0, 0)) && !oracle_body_contains(a, XYZ(1.5, 0, 0)));
    ck_assert(!oracle_body_contains(b, XYZ(0, 0, 0)) && oracle_body_contains(b, XYZ(1.5, 0, 0)));
    oracle_body_destroy(a);
    oracle_body_destroy(b);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, triangle_distances_are_those_worked_by_hand, 0,
                        sizeof neighbours / sizeof *neighbours);
    tcase_add_test(tests, each_distance_is_the_width_of_an_empty_slab);
    tcase_add_loop_test(tests, a_quarter_turn_has_the_stated_angle_at_half_time, 0, 3);
    tcase_add_loop_test(tests, brackets_hold_against_dense_sampling, 0, 60);
    tcase_add_test(tests, a_blob_contains_its_centre_and_a_hollow_cube_does_not);
}
