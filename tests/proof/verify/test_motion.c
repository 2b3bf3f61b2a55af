/* One leaf for a whole motion leaves everything to the verifier's own bound. Two points are kept
 * apart, and the library's kinematics, which the verifier does not use, say by how much. */
#include "proof/random_curve.h"
#include "proofs.h"
#include "support/random.h"

#include <clearway/arm.h>

#include <stdlib.h>

enum {
    LINKS = 5,
    SECONDS = 2,
    SAMPLES = 2000
};

static void rotate(const double q[4], const double x[3], double out[3])
{
    double t[3];
    for (int k = 0; k < 3; k++)
        t[k] = 2 * (q[(k + 1) % 3] * x[(k + 2) % 3] - q[(k + 2) % 3] * x[(k + 1) % 3]);
    for (int k = 0; k < 3; k++)
        out[k] =
            x[k] + q[3] * t[k] + q[(k + 1) % 3] * t[(k + 2) % 3] - q[(k + 2) % 3] * t[(k + 1) % 3];
}

/* The last link has a part, and with `both_ends` the first too. The third joint slides, and the
 * fourth mimics the first. */
static cw_robot *chain(uint64_t *seed, cw_mesh_def tip, bool both_ends)
{
    static const char *const names[LINKS] = {"a", "b", "c", "d", "e"};
    const cw_part part = {shape_of(tip), {0, 0, 0, 0, 0, 0, 1}};
    cw_link_def *links = calloc(LINKS, sizeof *links);
    ck_assert_ptr_nonnull(links);
    for (int i = 0; i < LINKS; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i ? names[i - 1] : NULL;
        links[i].kind = i == 2 ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE;
        links[i].lower = -(links[i].upper = 10);
        random_pose(seed, 0.3, links[i].origin);
        random_unit(seed, 3, links[i].axis);
    }
    links[3].mimics = "a";
    links[3].multiplier = -1.5;
    links[3].offset = 0.3;
    links[LINKS - 1].parts = &part;
    links[LINKS - 1].part_count = 1;
    links[0].parts = &part;
    links[0].part_count = both_ends;
    cw_robot *robot = NULL;
    ASSERT_OK(cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), links, LINKS, NULL, 0}, &robot,
                                  &error));
    cw_shape_release(part.shape);
    free(links);
    return robot;
}

/* The least of n . (tip - obstacle) over the samples. */
static double least_height(const verify_claim *claim, const cw_trajectory *trajectory,
                           const double tip[3], const double obstacle[3], int fixed,
                           const double n[3])
{
    const size_t dof = cw_robot_dof(claim->robot), last = cw_robot_link_count(claim->robot) - 1;
    double least = INFINITY;
    for (int i = 0; i <= SAMPLES; i++) {
        double state[7], poses[LINKS][7], x[3], turned[3], height = 0;
        const double time = (double)i / SAMPLES;
        if (trajectory)
            cw_trajectory_sample(trajectory, SECONDS * time, state, NULL, NULL);
        else
            cw_robot_interpolate(claim->robot, claim->states, claim->states + dof, time, state);
        cw_robot_link_poses(claim->robot, state, (double *)poses);
        rotate(poses[last] + 3, tip, x);
        rotate(poses[last] + 3, n, turned);
        for (int k = 0; k < 3; k++)
            height += (fixed ? n : turned)[k] * (x[k] + poses[last][k] - obstacle[k]);
        least = fmin(least, height);
    }
    return least;
}

/* Writes two states, and gives the last number's winding. */
static int64_t draw_motion(uint64_t *seed, cw_motion motion, size_t dof, double states[14])
{
    if (dof == 7) {
        random_pose(seed, 0.5, states);
        random_pose(seed, 0.5, states + 7);
        double dot = 0;
        for (int k = 3; k < 7; k++)
            dot += states[k] * states[7 + k];
        return dot < 0 ? -1 : 1;
    }
    for (size_t k = 0; k < 2 * dof; k++)
        states[k] =
            random_between(seed, -1, 1) * (motion == CW_MOTION_PLANAR && k % 3 == 2 ? 9 : 1);
    return motion == CW_MOTION_PLANAR ? llround((states[2] - states[5]) / (2 * M_PI)) : 0;
}

static const char *either_outcome(const verify_claim *claim, const cw_trajectory *trajectory,
                                  const test_proof *proof)
{
    if (!trajectory)
        return outcome(claim, proof);
    verify_result result;
    ASSERT_OK(verify_trajectory(claim, trajectory, proof->bytes, proof->size, &result, &error));
    return result.verified ? "verified" : result.step;
}

START_TEST(one_plane_is_accepted_just_when_it_separates)
{
    static test_proof proof;
    static test_mesh tip, obstacle;
    const cw_motion motion = (cw_motion)(_i / 2);
    const int fixed = _i % 2;
    uint64_t seed = (uint64_t)_i;
    for (int tried = 0; tried < 28;) {
        double x[3], y[3], n[3], states[14] = {0};
        random_unit(&seed, 3, x);
        random_unit(&seed, 3, y);
        random_unit(&seed, 3, n);
        tip.count = obstacle.count = 0;
        mesh_add_segment(&tip, x, x);
        mesh_add_segment(&obstacle, y, y);
        verify_claim claim = {motion == CW_MOTION_JOINTS ? chain(&seed, mesh_def(&tip), false)
                                                         : robot_of(mesh_def(&tip), motion, NULL),
                              world_of(mesh_def(&obstacle)),
                              states,
                              2,
                              0,
                              0,
                              NULL};
        const size_t dof = cw_robot_dof(claim.robot);
        put_start(&proof, 1, 1, 1);
        const int degree = 1 + tried % CW_MAX_DEGREE;
        int64_t winding = draw_motion(&seed, motion, dof, states);
        if (degree > 1 && motion == CW_MOTION_PLANAR) { /* a trajectory's yaw takes short steps */
            states[5] += 2 * M_PI * (double)winding;
            winding = 0;
        }
        cw_trajectory *curve = degree == 1 ? NULL
                                           : random_curve(&seed, (cw_robot *)claim.robot, states,
                                                          degree, SECONDS, 0.5);
        put_way(&proof, dof, winding);
        put_leaf(&proof, fixed, n);
        const double least = least_height(&claim, curve, x, y, fixed, n);
        if (least > 0.01) {
            claim.margin = least + 1e-12;
            ck_assert_str_eq(either_outcome(&claim, curve, &proof), "separation");
            claim.margin = least - 1e-3;
            ck_assert_str_eq(either_outcome(&claim, curve, &proof), "verified");
            tried++;
        }
        cw_trajectory_destroy(curve);
        release_claim(&claim);
    }
}
END_TEST

/* Gives the distance from a point of the first link, or else of the world, to that of the last. `n`
 * gets the way from the second body to the first, in the frame of the one that is not the tip. */
static double gap_at(const cw_robot *robot, const double *state, const double x[3], bool own,
                     double n[3])
{
    double poses[LINKS][7], tip[3], other[3] = {x[0], x[1], x[2]}, way[3];
    cw_robot_link_poses(robot, state, (double *)poses);
    rotate(poses[LINKS - 1] + 3, x, tip);
    if (own)
        rotate(poses[0] + 3, x, other);
    for (int k = 0; k < 3; k++)
        n[k] = way[k] =
            (own ? -1 : 1) * (tip[k] + poses[LINKS - 1][k] - other[k] - own * poses[0][k]);
    if (own)
        rotate((const double[4]){-poses[0][3], -poses[0][4], -poses[0][5], poses[0][6]}, way, n);
    return hypot(hypot(n[0], n[1]), n[2]);
}

/* One joint at a time has an error, so that no other's lever can make up for too short a one. */
START_TEST(no_gap_is_verified_that_a_tracking_error_closes)
{
    static test_proof proof;
    static test_mesh tip;
    const bool own = _i;
    uint64_t seed = (uint64_t)_i;
    for (int tried = 0; tried < 200; tried++) {
        double x[3], n[3], state[4], errors[4] = {0}, unused[3];
        random_unit(&seed, 3, x);
        random_unit(&seed, 4, state);
        tip.count = 0;
        mesh_add_segment(&tip, x, x);
        errors[tried % 4] = 0.01;
        cw_robot *exact = chain(&seed, mesh_def(&tip), own), *robot = NULL;
        ASSERT_OK(cw_robot_with_tracking(exact, errors, &robot, &error));
        verify_claim claim = {robot, world_of(mesh_def(&tip)), state, 1, 0, 0, NULL};
        if (own)
            ASSERT_OK(cw_world_remove(claim.world, "obstacle", &error));
        const double gap = gap_at(robot, state, x, own, n);
        put_start(&proof, 1, 1, 1);
        put_way(&proof, 4, 0);
        put_leaf(&proof, !own, n);
        claim.margin = gap;
        for (int sign = -1; sign <= 1; sign += 2) {
            double off[4] = {state[0], state[1], state[2], state[3]};
            off[tried % 4] += sign * errors[tried % 4];
            claim.margin = fmin(claim.margin, gap_at(robot, off, x, own, unused) + 1e-12);
        }
        ASSERT_OUTCOME(&claim, &proof, "separation");
        claim.margin = fmax(gap - 0.2, 0);
        if (claim.margin > 0)
            ASSERT_OUTCOME(&claim, &proof, "verified");
        cw_robot_release(exact);
        release_claim(&claim);
    }
}
END_TEST

/* A point spins four times about z, which tilts meanwhile. Its height, 1 + sin(0.3 t) sin(8 pi t),
 * is 1 at every eighth of the time, and falls to 0.72 in between. */
START_TEST(spin_about_a_tilting_axis_is_bounded)
{
    static test_proof proof;
    test_mesh tip = {0}, obstacle = {0};
    mesh_add_segment(&tip, XYZ(1, 0, 0), XYZ(1, 0, 0));
    mesh_add_segment(&obstacle, XYZ(0, 0, -1), XYZ(0, 0, -1));
    const cw_part part = {shape_of(mesh_def(&tip)), {0, 0, 0, 0, 0, 0, 1}};
    const cw_link_def links[2] = {{sizeof(cw_link_def), "tilt", .origin[6] = 1,
                                   .kind = CW_JOINT_REVOLUTE, .axis[0] = 1, .upper = 1},
                                  {sizeof(cw_link_def), "spin", "tilt", .origin[6] = 1,
                                   .parts = &part, .part_count = 1, .kind = CW_JOINT_REVOLUTE,
                                   .axis[2] = 1, .upper = 30}};
    cw_robot *robot = NULL;
    ASSERT_OK(
        cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), links, 2, NULL, 0}, &robot, &error));
    verify_claim claim = {
        robot, world_of(mesh_def(&obstacle)), (const double[]){0, 0, 0.3, 8 * M_PI}, 2, 0.7, 0,
        NULL};
    put_start(&proof, 1, 1, 1);
    put_way(&proof, 2, 0);
    put_leaf(&proof, 1, XYZ(0, 0, 1));
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.margin = 0.9;
    ASSERT_OUTCOME(&claim, &proof, "separation");
    cw_shape_release(part.shape);
    release_claim(&claim);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_gap_is_verified_that_a_tracking_error_closes, 0, 2);
    tcase_add_test(tests, spin_about_a_tilting_axis_is_bounded);
    tcase_add_loop_test(tests, one_plane_is_accepted_just_when_it_separates, 0,
                        2 * (CW_MOTION_JOINTS + 1));
}
