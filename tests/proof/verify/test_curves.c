/* Proofs of trajectories, and of motions with tracking errors, against claims that they do not
 * cover. */
#include "proofs.h"

#include <clearway/arm.h>

static test_proof proof;

/* A cube of side 1 at radius 2 on one joint, and another at (0, 4, 0). */
static verify_claim boom(cw_link_def joint)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    const cw_part part = {shape_of(mesh_def(&cube)), {2, 0, 0, 0, 0, 0, 1}};
    joint.parts = &part;
    joint.part_count = 1;
    verify_claim claim = {0};
    cw_robot *robot = NULL;
    ASSERT_OK(
        cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), &joint, 1, NULL, 0}, &robot, &error));
    ASSERT_OK(cw_world_create(&claim.world, &error));
    ASSERT_OK(cw_world_add(claim.world, "crate", part.shape, AT(0, 4, 0), &error));
    cw_shape_release(part.shape);
    claim.robot = robot;
    return claim;
}

static cw_link_def hinge(void)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = "boom";
    link.kind = CW_JOINT_REVOLUTE;
    link.lower = -(link.upper = 3);
    return link;
}

/* Its points are a second apart. */
static cw_trajectory *timed(const verify_claim *claim, size_t count, const double *positions,
                            const double *velocities, const double *accelerations)
{
    static const double times[] = {0, 1, 2};
    const cw_trajectory_def def = {sizeof def, count,         times, positions,
                                   velocities, accelerations, NULL,  0};
    cw_trajectory *trajectory = NULL;
    ASSERT_OK(cw_trajectory_create((cw_robot *)claim->robot, &def, &trajectory, &error));
    return trajectory;
}

/* Destroys the trajectory. */
static void expect(const verify_claim *claim, cw_trajectory *trajectory, const char *step,
                   const char *words)
{
    verify_result result;
    ASSERT_OK(verify_trajectory(claim, trajectory, proof.bytes, proof.size, &result, &error));
    ck_assert_str_eq(result.verified ? "verified" : result.step, step);
    ck_assert_msg(strstr(result.reason, words), "'%s' lacks '%s'", result.reason, words);
    cw_trajectory_destroy(trajectory);
}

static void record_path(verify_claim *claim, const double *states, size_t count)
{
    claim->states = states;
    claim->count = count;
    record(&proof, claim);
    ASSERT_OUTCOME(claim, &proof, "verified");
}

/* The boom is more than 1.5 from the crate until it has turned by about 0.8. */
START_TEST(proof_of_a_path_covers_no_curve_that_strays)
{
    const double points[] = {0, 0.1}, rest[] = {0, 0};
    verify_claim claim = boom(hinge());
    claim.margin = 1.5;
    record_path(&claim, points, 2);
    expect(&claim, timed(&claim, 2, points, NULL, NULL), "verified", "");
    expect(&claim, timed(&claim, 2, points, rest, rest), "verified", "");
    expect(&claim, timed(&claim, 2, points, (double[]){6, -6}, NULL), "separation", "");
    expect(&claim, timed(&claim, 2, points, rest, (double[]){50, 50}), "separation", "");
    proof.bytes[8] = 1;
    expect(&claim, timed(&claim, 2, points, NULL, NULL), "format", "version 1");
    release_claim(&claim);
}
END_TEST

/* From rest to rest by 0.1 in a second, the quintic peaks at these. */
START_TEST(each_limit_holds_between_the_points)
{
    static const char *const names[] = {"velocity", "acceleration", "jerk"};
    const double points[] = {0, 0.1}, rest[] = {0, 0}, peaks[] = {0.1875, 1 / sqrt(3), 6};
    for (int over = 0; over < 2; over++) {
        cw_link_def link = hinge();
        double *limits[] = {&link.max_velocity, &link.max_acceleration, &link.max_jerk};
        *limits[_i] = peaks[_i] - (over ? 1.1e-5 : 0.9e-5) * fmax(peaks[_i], 1);
        verify_claim claim = boom(link);
        record_path(&claim, points, 2);
        expect(&claim, timed(&claim, 2, points, rest, rest), over ? "limits" : "verified",
               over ? names[_i] : "");
        release_claim(&claim);
    }
}
END_TEST

START_TEST(an_overshoot_of_a_position_limit_is_rejected)
{
    const double points[] = {-2.9, -2.9};
    verify_claim claim = boom(hinge());
    record_path(&claim, points, 2);
    expect(&claim, timed(&claim, 2, points, (double[]){-0.4, 0.4}, NULL), "verified", "");
    expect(&claim, timed(&claim, 2, points, (double[]){-0.401, 0.401}, NULL), "limits", "outside");
    release_claim(&claim);
}
END_TEST

START_TEST(a_step_breaks_a_limit_on_any_higher_derivative)
{
    const double corner[] = {0, 0.1, 0.1}, line[] = {0, 0.1, 0.2}, rest[] = {0, 0, 0};
    cw_link_def link = hinge();
    *(_i ? &link.max_jerk : &link.max_acceleration) = 100;
    verify_claim claim = boom(link);
    record_path(&claim, line, 3);
    expect(&claim, timed(&claim, 3, line, NULL, NULL), "verified", "");
    expect(&claim, timed(&claim, 3, corner, NULL, NULL), "limits", "velocity of joint 'boom' step");
    expect(&claim, timed(&claim, 3, corner, rest, NULL), _i ? "limits" : "verified", "");
    expect(&claim, timed(&claim, 3, corner, rest, rest), "verified", "");
    release_claim(&claim);
}
END_TEST

/* The turn leaves a gap of 0.95, at a lever of 2.87. The slide leaves one of 1. */
START_TEST(tracking_errors_add_to_the_clearance)
{
    const double points[] = {1, 2};
    cw_link_def link = hinge();
    if (_i) {
        link.kind = CW_JOINT_PRISMATIC;
        memcpy(link.axis, XYZ(0, 1, 0), sizeof link.axis);
        link.origin[0] = -2;
    }
    link.tracking = _i ? 0.9 : 0.3;
    verify_claim claim = boom(link);
    record_path(&claim, points, 2);
    expect(&claim, timed(&claim, 2, points, NULL, NULL), "verified", "");
    release_claim(&claim);

    link.tracking = _i ? 1.01 : 0.4;
    claim = boom(link);
    claim.states = points;
    claim.count = 2;
    ASSERT_OUTCOME(&claim, &proof, "separation");
    expect(&claim, timed(&claim, 2, points, NULL, NULL), "separation", "");
    release_claim(&claim);
}
END_TEST

/* Intervals of doubles cannot resolve so small a gap. */
START_TEST(what_doubles_leave_open_is_settled_more_finely)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    verify_claim claim = {robot_of(mesh_def(&cube), CW_MOTION_PLANAR, NULL),
                          world_of(mesh_def(&cube)),
                          (const double[]){0, 2, 0, 1, 2, 0},
                          2,
                          1 - 2e-15,
                          0,
                          NULL};
    put_start(&proof, 12, 12, 1);
    put_way(&proof, 3, 0);
    put_leaf(&proof, 1, XYZ(0, 1, 0));
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.margin = 1;
    ASSERT_OUTCOME(&claim, &proof, "separation");
    release_claim(&claim);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, proof_of_a_path_covers_no_curve_that_strays);
    tcase_add_loop_test(tests, each_limit_holds_between_the_points, 0, 3);
    tcase_add_test(tests, an_overshoot_of_a_position_limit_is_rejected);
    tcase_add_loop_test(tests, a_step_breaks_a_limit_on_any_higher_derivative, 0, 2);
    tcase_add_loop_test(tests, tracking_errors_add_to_the_clearance, 0, 2);
    tcase_add_test(tests, what_doubles_leave_open_is_settled_more_finely);
}
