/* An arm's deviations, against how far its points really stray from their chords. The arms are flat
 * and nearly stretched, so that each term of the bounds is all but attained by some of them. */
#define CW_ARM
#define CW_DOUBLE
#include "collide/checker.h"
#include "collide/pairing.h"
#include "collide/segment.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    LINKS = 4,
    SAMPLES = 16
};

/* Links 0 and 1 are one branch, and 2 and 3 another or its continuation. Each carries a point. */
static cw_checker *random_flat_arm(uint64_t *seed, double margin)
{
    static const char *const names[LINKS] = {"a", "b", "c", "d"};
    const cw_primitive point = {CW_PRIMITIVE_SPHERE, {0}, {0, 0, 0, 0, 0, 0, 1}};
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&point, 1, &shape, &error));
    cw_part parts[LINKS];
    cw_link_def links[LINKS];
    const bool forks = random_bits(seed) % 2;
    for (int i = 0; i < LINKS; i++) {
        parts[i] = (cw_part){shape, {pow(10, random_between(seed, -2, 0)), 0, 0, 0, 0, 0, 1}};
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i == 0 || (i == 2 && forks) ? NULL : names[i - 1];
        links[i].origin[0] =
            (random_bits(seed) % 4 ? 1 : -1) * pow(10, random_between(seed, -2, 0));
        links[i].kind = random_bits(seed) % 4 ? CW_JOINT_REVOLUTE : CW_JOINT_PRISMATIC;
        links[i].axis[0] = links[i].kind == CW_JOINT_PRISMATIC;
        links[i].axis[2] = links[i].kind == CW_JOINT_REVOLUTE;
        links[i].parts = &parts[i];
        links[i].part_count = 1;
    }
    const cw_arm_def def = {sizeof def, links, LINKS, NULL, 0};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "point", shape, NULL, &error));
    cw_checker *checker = checker_for(robot, world, margin, 0);
    cw_shape_release(shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static double stray(const vec path[SAMPLES + 1])
{
    double most = 0;
    for (int k = 0; k <= SAMPLES; k++) {
        const vec chord = vec_step(path[0], (double)k / SAMPLES, vec_sub(path[SAMPLES], path[0]));
        most = real_max(vec_length(vec_sub(path[k], chord)), most);
    }
    return most;
}

/* Raises `shares` to how much of each deviation a pair uses. The other's point is one that is the
 * margin from ours at some moment. */
static void measure(uint64_t *seed, const cw_query *query, const cw_segment *segment, uint32_t pair,
                    double shares[2])
{
    const scene_motion g = scene_motion_make(segment, query, query->margin);
    pairing p;
    pairing_make(&p, query, segment, &g, pair, pair < query->arm.own_pair_count ? OWN_PART : 0);
    const double span = random_between(seed, 0.05, 1);
    const transform then = pairing_at(&p, query, random_between(seed, 0, span));
    const vec near =
        place_point(&then, vec_of(random_bits(seed) % 2 ? query->margin : -query->margin, 0, 0));
    vec ours[SAMPLES + 1], theirs[SAMPLES + 1];
    for (int k = 0; k <= SAMPLES; k++) {
        const transform at = pairing_at(&p, query, span * k / SAMPLES);
        ours[k] = at.origin;
        theirs[k] = unplace_point(&at, near);
    }
    const deviations strays = pairing_deviations(&p, query, 0, span);
    shares[0] = fmax(shares[0], stray(ours) / (strays.robot.anywhere + 1e-12));
    shares[1] = fmax(shares[1], stray(theirs) / (strays.other.anywhere + 1e-12));
}

/* Bends the line between two rows of control points. A parabola's acceleration is constant, so it
 * attains its bound. */
static void bend(uint64_t *seed, uint32_t degree, double points[][LINKS])
{
    for (int i = 0; i < LINKS; i++) {
        const double size = random_bits(seed) % 3 ? pow(10, random_between(seed, -3, 0)) : 0;
        for (uint32_t k = 1; k < degree; k++)
            points[k][i] = points[0][i] + (points[degree][i] - points[0][i]) * k / degree +
                           random_between(seed, -size, size);
    }
}

/* Straight motions, parabolas, and then curves of every higher degree. */
START_TEST(no_point_strays_farther_than_its_deviation_and_some_nearly_as_far)
{
    uint64_t seed = 1;
    double shares[2] = {0, 0};
    for (int n = 0; n < 2000; n++) {
        cw_checker *checker = random_flat_arm(&seed, n % 2 ? 0 : 0.5);
        const uint32_t degree = _i < 2 ? 1 + _i : 3 + n % (CW_MAX_DEGREE - 2);
        double points[CW_MAX_DEGREE + 1][LINKS], *from = points[0], *to = points[degree];
        for (int i = 0; i < LINKS; i++) {
            from[i] = random_bits(&seed) % 2 ? random_between(&seed, -3, 3) : 0;
            to[i] = from[i] + (random_bits(&seed) % 3 ? random_between(&seed, -1, 1) : 0);
        }
        bend(&seed, degree, points);
        cw_line lines[LINKS];
        cw_bulge bulges[LINKS];
        cw_segment segment = {.curves = {lines, bulges}};
        cw_segment_def def = segment_between(from, to);
        def.degree = degree;
        query_segment(&segment, &checker->query, &def, 0);
        for (uint32_t pair = 0; pair < pair_count(&checker->query); pair++)
            measure(&seed, &checker->query, &segment, pair, shares);
        cw_checker_destroy(checker);
    }
    for (int i = 0; i < 2; i++)
        ck_assert_msg(shares[i] <= 1 && shares[i] > (_i < 2 ? 0.95 : 0.8),
                      "deviation %d is used %g times", i, shares[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_point_strays_farther_than_its_deviation_and_some_nearly_as_far, 0,
                        3);
}
