/* Distances in random scenes, against the oracle and against finite differences. */
#include "collide/random_arm.h"
#include "collide/random_scene.h"
#include "support/random.h"

#include <stdio.h>

enum {
    SCENES = SEED_COUNT(48, 16),
    STATES = 12,
    BATCH = 50,
    CLOUD = 3000
};

static cw_distance nearest_of(cw_checker *checker, bool self, const double *state, double limit,
                              double *gradient)
{
    cw_distance nearest = CW_DISTANCE_INIT;
    ASSERT_OK((self ? cw_distance_to_self : cw_distance_to_world)(checker, state, limit, &nearest,
                                                                  gradient, &error));
    return nearest;
}

static cw_result as_witness(const cw_distance *nearest)
{
    cw_result result = CW_RESULT_INIT;
    result.verdict = CW_VERDICT_BLOCKED;
    result.reason = nearest->reason ? nearest->reason : CW_REASON_CONTACT;
    result.distance = nearest->distance;
    memcpy(result.robot_point, nearest->robot_point, sizeof result.robot_point);
    memcpy(result.other_point, nearest->other_point, sizeof result.other_point);
    result.link = nearest->link;
    result.other_link = nearest->other_link;
    result.object = nearest->object;
    result.robot_piece = nearest->robot_piece;
    result.other_piece = nearest->other_piece;
    return result;
}

static void assert_brackets(double clearance, oracle_bracket truth, double limit, double tolerance)
{
    ck_assert_double_le(clearance, fmin(truth.upper, limit));
    ck_assert_double_ge(fmax(clearance, 0), fmin(truth.lower - tolerance / 4, limit));
}

/* The derivative lies between the slopes to each side, which differ only at a kink. */
static void assert_gradient_is_the_slope(cw_checker *checker, bool self, const double *state,
                                         const double *steps, double scale)
{
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    double gradient[ARM_LINKS], moved[ARM_LINKS];
    const cw_distance at = nearest_of(checker, self, state, INFINITY, gradient);
    for (size_t k = 0; k < dof; k++) {
        if (at.reason != CW_REASON_NONE || at.link == CW_NO_INDEX) {
            ck_assert_double_eq(gradient[k], 0);
            continue;
        }
        double change[2];
        for (int side = 0; side < 2; side++) {
            memcpy(moved, state, dof * sizeof *state);
            moved[k] += side ? steps[k] : -steps[k];
            change[side] =
                (nearest_of(checker, self, moved, INFINITY, NULL).distance - at.distance) *
                (side ? 1 : -1);
        }
        ck_assert_double_ge(gradient[k] * steps[k], fmin(change[0], change[1]) - 1e-9 * scale);
        ck_assert_double_le(gradient[k] * steps[k], fmax(change[0], change[1]) + 1e-9 * scale);
    }
}

START_TEST(an_arms_nearest_pairs_are_the_oracles)
{
    random_arm *arm = random_arm_create(_i);
    cw_checker *checker = checker_for(arm->robot, arm->world, 1e3 * arm->scale, arm->tolerance);
    for (int n = 0; n < STATES; n++) {
        double state[ARM_LINKS], unused[ARM_LINKS];
        random_arm_motion(arm, state, unused);
        const double limit = n % 3 ? INFINITY : arm->scale / 2;
        const cw_distance found[2] = {nearest_of(checker, false, state, limit, NULL),
                                      nearest_of(checker, true, state, limit, NULL)};
        const oracle_arm_bracket own =
            oracle_arm_clearance(arm->oracle, &(oracle_arm_motion){state, state, 0}, NULL, 0,
                                 INFINITY, arm->tolerance / 25);
        assert_brackets(found[1].clearance, own.clearance, limit, arm->tolerance);
        assert_brackets(fmin(found[0].clearance, found[1].clearance),
                        random_arm_truth(arm, state, state, 0), limit, arm->tolerance);
        for (int self = 0; self < 2; self++) {
            const cw_distance *d = &found[self];
            if (d->link == CW_NO_INDEX) {
                ck_assert(d->clearance == limit && d->distance == limit);
                continue;
            }
            const cw_result witness = as_witness(d);
            assert_arm_witness_is_real(arm, checker, state, state, &witness);
            ck_assert_int_eq(d->object == CW_NO_INDEX, self);
            const double kept =
                arm->links[d->link].margin + (self ? arm->links[d->other_link].margin : 0);
            if (d->reason == CW_REASON_NONE)
                ck_assert_double_eq_tol(d->clearance, d->distance - kept, arm->tolerance / 4);
        }
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}
END_TEST

START_TEST(an_arms_gradient_is_the_slope_of_the_distance)
{
    random_arm *arm = random_arm_create(SCENES + _i);
    cw_checker *checker = checker_for(arm->robot, arm->world, 0, arm->tolerance);
    double state[ARM_LINKS], steps[ARM_LINKS];
    for (int n = 0; n < 4; n++) {
        random_arm_motion(arm, state, steps);
        for (size_t k = 0; k < cw_robot_dof(arm->robot); k++) {
            const cw_link_def *link = &arm->links[cw_robot_coordinate_link(arm->robot, k)];
            steps[k] = 1e-6 * (link->kind == CW_JOINT_PRISMATIC ? arm->scale : 1);
        }
        assert_gradient_is_the_slope(checker, n % 2, state, steps, arm->scale);
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}
END_TEST

START_TEST(a_rigid_bodys_nearest_pair_is_the_oracles)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker =
        checker_for(scene->robot, scene->world, 1e3 * scene->scale, scene->tolerance);
    for (int n = 0; n < STATES; n++) {
        double state[7], unused[7];
        random_scene_motion(scene, state, unused);
        const cw_distance found = nearest_of(checker, false, state, INFINITY, NULL);
        assert_brackets(found.clearance, random_scene_truth(scene, state, state, 0), INFINITY,
                        scene->tolerance);
        const cw_result witness = as_witness(&found);
        assert_witness_is_real(scene, checker, state, state, &witness);
        ck_assert_uint_eq(nearest_of(checker, true, state, INFINITY, NULL).link, CW_NO_INDEX);

        const double size = scene->scale + 1e-6 * hypot(hypot(state[0], state[1]), state[2]);
        const double along = 1e-6 * size, up = scene->motion == CW_MOTION_PLANAR ? 1e-6 : along;
        assert_gradient_is_the_slope(checker, false, state,
                                     (const double[]){along, along, up, 1e-6, 1e-6, 1e-6, 1e-6},
                                     size);
    }
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(a_batch_answers_as_single_queries_do_on_any_number_of_threads)
{
    random_arm *arm = random_arm_create(_i);
    const size_t dof = cw_robot_dof(arm->robot);
    static double states[BATCH][ARM_LINKS], gradients[2][2][BATCH * ARM_LINKS];
    static cw_distance found[2][2][BATCH];
    for (int i = 0; i < BATCH; i += 2)
        random_arm_motion(arm, states[i], states[i + 1]);
    cw_checker *checker = NULL;
    for (int run = 0; run < 2; run++) {
        cw_checker_def def = CW_CHECKER_DEF_INIT;
        def.threads = run ? 3 : 1;
        cw_checker_destroy(checker);
        ASSERT_OK(cw_checker_create(arm->robot, arm->world, &def, &checker, &error));
        const cw_distance_batch batch = {sizeof batch,       BATCH,         states[0],
                                         ARM_LINKS,          INFINITY,      found[run][0],
                                         gradients[run][0],  found[run][1], gradients[run][1],
                                         sizeof(cw_distance)};
        ASSERT_OK(cw_distances(checker, &batch, &error));
    }
    for (int self = 0; self < 2; self++) {
        ck_assert_mem_eq(gradients[0][self], gradients[1][self], BATCH * dof * sizeof(double));
        for (size_t i = 0; i < BATCH; i++) {
            double gradient[ARM_LINKS];
            const cw_distance one = nearest_of(checker, self, states[i], INFINITY, gradient);
            const cw_distance *many = &found[1][self][i];
            ck_assert(many->clearance == found[0][self][i].clearance);
            ck_assert_int_eq(one.reason, many->reason);
            if (one.reason != CW_REASON_NONE || one.link == CW_NO_INDEX)
                continue;
            ck_assert_double_eq_tol(one.clearance, many->clearance, 1e-9 * arm->scale);
            if (one.robot_piece == many->robot_piece && one.other_piece == many->other_piece)
                ck_assert_mem_eq(gradient, gradients[1][self] + i * dof, dof * sizeof *gradient);
        }
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}
END_TEST

/* From a point to a solid, in closed form. */
static double distance_to_primitive(const cw_primitive *solid, const double point[3])
{
    const oracle_frame frame = oracle_frame_of_pose(solid->pose);
    const oracle_frame dot = oracle_frame_of_pose(AT(point[0], point[1], point[2]));
    const oracle_frame seen = oracle_frame_seen_from(&frame, &dot);
    const double *p = seen.position, *size = solid->size;
    if (solid->kind == CW_PRIMITIVE_BOX)
        return hypot(hypot(fmax(fabs(p[0]) - size[0] / 2, 0), fmax(fabs(p[1]) - size[1] / 2, 0)),
                     fmax(fabs(p[2]) - size[2] / 2, 0));
    const double across = hypot(p[0], p[1]), past = fmax(fabs(p[2]) - size[1] / 2, 0);
    return solid->kind == CW_PRIMITIVE_CYLINDER ? hypot(fmax(across - size[0], 0), past)
                                                : fmax(hypot(across, past) - size[0], 0);
}

static void random_primitives(uint64_t *seed, cw_primitive *all, size_t count, bool spheres,
                              double spread, double size)
{
    static const int sizes[] = {3, 1, 2, 2};
    for (cw_primitive *p = all; p < all + count; p++) {
        *p = (cw_primitive){.kind = spheres ? CW_PRIMITIVE_SPHERE : random_bits(seed) % 4};
        for (int k = 0; k < sizes[p->kind]; k++)
            p->size[k] = size * pow(10, random_between(seed, -1.5, 0));
        random_pose(seed, spread, p->pose);
    }
}

/* In odd rounds, each point of the cloud is an object of its own. */
START_TEST(primitives_are_as_far_from_a_cloud_as_from_its_nearest_point)
{
    uint64_t seed = (uint64_t)_i;
    static cw_primitive solids[12], cloud[CLOUD];
    const size_t solid_count = _i % 4 < 2 ? 1 : COUNT(solids);
    random_primitives(&seed, solids, solid_count, false, 0.1, 0.2);
    random_primitives(&seed, cloud, CLOUD, true, 3, 0.02);
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_shape_create_primitives(solids, solid_count, &def.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    for (size_t i = 0, each = _i % 2 ? 1 : CLOUD; i < CLOUD; i += each) {
        char name[16];
        cw_shape *shape;
        (void)snprintf(name, sizeof name, "%d", (int)i);
        ASSERT_OK(cw_shape_create_cloud(cloud + i, each, false, &shape, &error));
        ASSERT_OK(cw_world_add(world, name, shape, NULL, &error));
        cw_shape_release(shape);
    }
    cw_checker *checker = checker_for(robot, world, 0, 1e-6);
    for (int n = 0; n < STATES; n++) {
        double state[7], truth = INFINITY;
        random_pose(&seed, 4, state);
        const oracle_frame body = oracle_frame_of_pose(state);
        for (const cw_primitive *ball = cloud; ball < cloud + CLOUD; ball++) {
            const oracle_frame centre = oracle_frame_of_pose(ball->pose);
            const oracle_frame seen = oracle_frame_seen_from(&body, &centre);
            for (size_t i = 0; i < solid_count; i++)
                truth =
                    fmin(truth, distance_to_primitive(&solids[i], seen.position) - ball->size[0]);
        }
        const cw_distance found = nearest_of(checker, false, state, INFINITY, NULL);
        ck_assert_int_eq(found.reason, truth > 0 ? CW_REASON_NONE : CW_REASON_CONTACT);
        ck_assert_double_le(found.clearance, fmax(truth, 0));
        ck_assert_double_eq_tol(found.clearance, fmax(truth, 0), 1e-8);
        ck_assert_double_eq_tol(found.distance, fmax(truth, 0), 1e-8);
    }
    cw_checker_destroy(checker);
    cw_shape_release(def.shape);
    cw_robot_release(robot);
    cw_world_release(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_arms_nearest_pairs_are_the_oracles, 0, SCENES);
    tcase_add_loop_test(tests, an_arms_gradient_is_the_slope_of_the_distance, 0, SCENES);
    tcase_add_loop_test(tests, a_rigid_bodys_nearest_pair_is_the_oracles, 0, SCENES);
    tcase_add_loop_test(tests, a_batch_answers_as_single_queries_do_on_any_number_of_threads, 0, 8);
    tcase_add_loop_test(tests, primitives_are_as_far_from_a_cloud_as_from_its_nearest_point, 0,
                        SEED_COUNT(16, 4));
}
