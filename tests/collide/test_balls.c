/* The cheap test of two boxes, which only a device runs, proves nothing that the full one does not.
 */
#include "collide/box_test.h"
#include "support/random.h"
#include "support/runner.h"

enum {
    TRIALS = 100000
};

static transform random_transform(uint64_t *seed, double reach)
{
    double turn[4];
    double direction[3];
    random_unit(seed, 4, turn);
    random_unit(seed, 3, direction);
    return transform_of(quat_from_doubles(turn), vec_scale(vec_from_doubles(direction),
                                                           (real)random_between(seed, 0, reach)));
}

/* Often flat or thin, since a ball is tightest round a needle. */
static cw_box random_box(uint64_t *seed)
{
    const transform at = random_transform(seed, 2);
    const vec axes[3] = {at.x, at.y, at.z};
    cw_box box = {0};
    vec_narrow(box.centre, at.origin);
    for (int i = 0; i < 3; i++) {
        vec_narrow(box.side[i].axis, axes[i]);
        box.side[i].half = (float)pow(random_between(seed, 0, 1), 1 + 2 * i);
    }
    return box;
}

static deviation random_deviation(uint64_t *seed)
{
    return (deviation){random_transform(seed, 0).x, (real)random_between(seed, 0, 0.2),
                       (real)random_between(seed, 0, 0.1)};
}

START_TEST(what_balls_prove_the_faces_prove_too)
{
    uint64_t seed = 1;
    int proved = 0;
    int overreached = 0;
    for (int n = 0; n < TRIALS; n++) {
        static cw_box boxes[2];
        boxes[0] = random_box(&seed);
        boxes[1] = random_box(&seed);
        const transform at[2] = {random_transform(&seed, 2), random_transform(&seed, 2)};
        const lane_transform ends[2] = {lane_transform_of(&at[0]), lane_transform_of(&at[n % 2])};
        const required_clearance g = {.distance = (real)random_between(&seed, 0, 0.2)};
        const deviations strays = {random_deviation(&seed), random_deviation(&seed)};
        moving_box v;
        moving_box_make(&v, &boxes[0], NULL, ends, &g, &strays.robot, &strays.other);
        const lane_box other = lane_box_load(&boxes[1]);
        const clipping clip = clip_boxes(&v, &other, 1);
        const bool by_balls = balls_prove(&v, box_radius(v.half), &other);
        proved += by_balls;
        overreached += by_balls && !clipping_proved(&clip);
    }
    ck_assert_int_eq(overreached, 0);
    ck_assert_int_gt(proved, TRIALS / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_balls_prove_the_faces_prove_too);
}
