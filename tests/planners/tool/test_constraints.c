/* Proofs of constraints, on random arms and curves. Each limit is set just below what the oracle's
 * samples show, where nothing may be proved, and then a little above, where all must be. */
#include "measure.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
    LINKS = 8,
    KINDS = 6
};

static const char *const names[LINKS] = {"a", "b", "c", "d", "e", "f", "g", "tip"};

/* The first two joints turn by themselves. Others may slide, mimic or be held. */
static cw_robot *random_arm(cw_random *random, size_t moving)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.01}, CW_POSE_IDENTITY};
    cw_part part = {NULL, CW_POSE_IDENTITY};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    cw_link_def links[LINKS];
    for (size_t i = 0; i < LINKS; i++) {
        cw_link_def *link = &links[i];
        *link = (cw_link_def)CW_LINK_DEF_INIT;
        link->name = names[i];
        link->parent = i > 0 ? names[i - 1] : NULL;
        link->parts = &part;
        link->part_count = i + 1 == LINKS;
        for (int k = 0; k < 3; k++) {
            link->origin[k] = cw_random_real(random, -0.3, 0.3);
            link->axis[k] = cw_random_real(random, -1, 1);
        }
        link->kind =
            i > 1 && cw_random_index(random, 3) == 0 ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE;
        link->lower = -50;
        link->upper = 50;
        link->held = i >= moving;
        link->mimics = i > 1 && cw_random_index(random, 4) == 0 ? names[i - 1] : NULL;
        link->multiplier = cw_random_real(random, -2, 2);
        link->offset = cw_random_real(random, -2, 2);
    }
    const cw_arm_def def = {sizeof def, links, LINKS, NULL, 0};
    cw_robot *arm;
    ASSERT_OK(cw_robot_create_arm(&def, &arm, &error));
    cw_shape_release(part.shape);
    return arm;
}

/* With limits that are `share` of what the link uses. Of three tolerances, only one is. */
static cw_constraint constraint_of(int kind, const straying *most, double share, int axis)
{
    static const cw_constraint_kind kinds[KINDS] = {
        CW_CONSTRAINT_AXIS,         CW_CONSTRAINT_ORIENTATION,     CW_CONSTRAINT_LINE,
        CW_CONSTRAINT_EULER_ANGLES, CW_CONSTRAINT_ROTATION_VECTOR, CW_CONSTRAINT_LINE};
    const double angles[KINDS] = {most->tilt, most->angle, INFINITY, 1, 1, most->angle};
    cw_constraint c = CW_CONSTRAINT_INIT;
    c.link = "tip";
    c.kind = kinds[kind];
    c.angle = share * angles[kind];
    c.distance = kind == 2 ? share * most->distance : 100;
    for (int k = 0; k < 3; k++)
        c.tolerances[k] = k == axis ? share * (kind == 3 ? most->euler : most->vector)[k] : 4;
    return c;
}

/* A curve ends where it began, so that only its inside can stray; but not that along a line. */
START_TEST(a_limit_is_proved_only_if_it_holds)
{
    cw_random random = {(uint64_t)_i};
    const int kind = _i % KINDS, axis = (int)cw_random_index(&random, 3);
    cw_robot *arm = random_arm(&random, 2 + cw_random_index(&random, LINKS - 1));
    const size_t dof = cw_robot_dof(arm);
    const size_t degree = kind == 2 ? 1 + cw_random_index(&random, 3) : 2 + (size_t)_i / KINDS % 6;
    const double size = exp(cw_random_real(&random, -5, -1));
    double points[(CW_MAX_DEGREE + 1) * LINKS] = {0};
    for (size_t i = 0; i < (degree + 1) * dof; i++)
        points[i] = i < dof ? cw_random_real(&random, -2, 2)
                            : points[i % dof] + cw_random_real(&random, -size, size);
    if (kind != 2)
        memcpy(points + degree * dof, points, dof * sizeof *points);
    const cw_trajectory_def def = {sizeof def, 2,    (const double[]){1, 3}, points, NULL,
                                   NULL,       NULL, (uint32_t)degree};
    cw_trajectory *curve;
    ASSERT_OK(cw_trajectory_create(arm, &def, &curve, &error));
    gauge g;
    gauge_open(&g, arm, "tip");
    const straying most = gauge_curves(&g, points, 1, degree, 100);
    for (int loose = 0; loose < 2; loose++) {
        cw_constraint c = constraint_of(kind, &most, loose ? 1.05 : 0.999, axis);
        cw_robot_jacobian(arm, points, LINKS - 1, NULL, c.from, NULL);
        cw_robot_jacobian(arm, points + degree * dof, LINKS - 1, NULL, c.to, NULL);
        cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
        ASSERT_OK(cw_check_trajectory_constraints(curve, &c, 1, &result, &error));
        ck_assert_int_eq(result.verdict == CW_VERDICT_FREE, loose);
        ck_assert(loose || (result.time > 1 && result.time < 3));
    }
    gauge_close(&g);
    cw_trajectory_destroy(curve);
    cw_robot_release(arm);
}
END_TEST

START_TEST(a_whole_turn_is_not_taken_for_standing_still)
{
    cw_random random = {1};
    cw_robot *arm = random_arm(&random, 2);
    const straying most = {.angle = 0.1, .tilt = 0.1, .euler = {0.1}, .vector = {0.1}};
    const double path[] = {0, 0, 0, 0, 4 * M_PI, 0};
    cw_constraint c = constraint_of(_i, &most, 1, 0);
    cw_robot_jacobian(arm, path, LINKS - 1, NULL, c.from, NULL);
    memcpy(c.to, c.from, sizeof c.to);
    c.distance = 0.01;
    cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
    ASSERT_OK(cw_check_path_constraints(arm, path, 3, &c, 1, &result, &error));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.segment == 1);
    ASSERT_OK(cw_check_path_constraints(arm, path, 2, &c, 1, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);
    cw_robot_release(arm);
}
END_TEST

START_TEST(bad_constraints_are_refused)
{
    cw_random random = {1};
    cw_robot *arm = random_arm(&random, 2);
    const double state[] = {0, 0};
    cw_constraint c = CW_CONSTRAINT_INIT;
    cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
#define REFUSED(status, word)                                                                      \
    ASSERT_FAILS(cw_check_path_constraints(arm, state, 1, &c, 1, &result, &error), status, word)
    REFUSED(CW_ERROR_ARGUMENT, "no link");
    c.link = "cup";
    REFUSED(CW_ERROR_NOT_FOUND, "'cup'");
    c.link = "tip";
    c.angle = NAN;
    REFUSED(CW_ERROR_ARGUMENT, "angle");
    c.direction[2] = 0;
    REFUSED(CW_ERROR_ARGUMENT, "axis");
    c.kind = CW_CONSTRAINT_EULER_ANGLES;
    REFUSED(CW_ERROR_ARGUMENT, "tolerance");
    c.orientation[0] = 2;
    REFUSED(CW_ERROR_ARGUMENT, "unit length");
    ck_assert_int_eq(result.verdict, CW_VERDICT_UNDECIDED);
    cw_robot_release(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_limit_is_proved_only_if_it_holds, 0, SEED_COUNT(600, 36));
    tcase_add_loop_test(tests, a_whole_turn_is_not_taken_for_standing_still, 0, KINDS);
    tcase_add_test(tests, bad_constraints_are_refused);
}
