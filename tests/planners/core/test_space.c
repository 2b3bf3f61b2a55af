/* The metric, sampling and nearest neighbours, on spaces with every kind of coordinate. */
#include "planners/core/space.h"
#include "support/runner.h"

#include <clearway/plugin.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DOF = 12,
    STATES = 1500,
    NEIGHBOURS = 5
};

/* A letter a coordinate: Position, Quaternion, Circular, Limited. */
static const char *const layouts[] = {"PPPQQQQ", "PPC", "LCLLCLC", "QQQQCLQQQQP", "C"};
enum {
    LAYOUTS = sizeof layouts / sizeof *layouts
};

static cw_coordinate coordinates[MOST_DOF];

/* Positions lie far from the origin, where a float could not tell them apart. */
static cw_space space_of(const char *layout)
{
    cw_space space = {.dof = strlen(layout), .coordinates = coordinates};
    for (size_t i = 0; i < space.dof; i++) {
        cw_coordinate made = {.kind = CW_COORDINATE_QUATERNION, .lever = 2};
        if (layout[i] == 'P')
            made = (cw_coordinate){0, "", CW_COORDINATE_POSITION, 1e8, 1e8 + 4, 1};
        else if (layout[i] == 'C')
            made = (cw_coordinate){0, "", CW_COORDINATE_CIRCULAR, -M_PI, M_PI, 1.5};
        else if (layout[i] == 'L')
            made = (cw_coordinate){0, "", CW_COORDINATE_LIMITED, -3, 2.5, 1.0 / (1 + i)};
        coordinates[i] = made;
    }
    cw_space_measure(&space);
    return space;
}

/* A uniform state, with angles off by whole turns and quaternions not quite of unit length. */
static void draw_untidy(const cw_space *space, cw_random *random, double *state)
{
    cw_space_sample(space, random, state);
    const double stretch = cw_random_real(random, 0.995, 1.005);
    for (size_t i = 0; i < space->dof; i++) {
        if (coordinates[i].kind == CW_COORDINATE_CIRCULAR)
            state[i] += 2 * M_PI * (double)cw_random_index(random, 3);
        if (coordinates[i].kind == CW_COORDINATE_QUATERNION)
            state[i] *= stretch;
    }
}

/* The distance that nearest.h promises, by way of angles. */
static double promised_distance(const cw_space *space, const double *a, const double *b)
{
    double distance = 0;
    for (size_t i = 0; i < space->dof; i += cw_coordinate_width(&coordinates[i])) {
        double change = a[i] - b[i];
        if (coordinates[i].kind == CW_COORDINATE_CIRCULAR)
            change = atan2(sin(change), cos(change));
        if (coordinates[i].kind == CW_COORDINATE_QUATERNION) {
            double ab = 0, aa = 0, bb = 0;
            for (size_t k = i; k < i + 4; k++) {
                ab += a[k] * b[k];
                aa += a[k] * a[k];
                bb += b[k] * b[k];
            }
            change = 4 * sin(acos(fmin(1, fabs(ab) / sqrt(aa * bb))) / 2);
        }
        distance = hypot(distance, change * coordinates[i].lever);
    }
    return distance;
}

/* The rank of each answer is checked by counting the states that are clearly nearer. */
static void compare_with_brute_force(const cw_space *space, cw_nearest *nearest,
                                     double (*states)[MOST_DOF], size_t count, const double *query,
                                     double radius)
{
    const double slack = 1e-6 * space->extent;
    uint32_t numbers[NEIGHBOURS];
    float distances[NEIGHBOURS + 1];
    const size_t found = cw_nearest_find(nearest, query, radius, NEIGHBOURS, numbers, distances);
    distances[found] = found < NEIGHBOURS ? (float)radius : 0;
    size_t nearer[NEIGHBOURS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const double distance = promised_distance(space, query, states[i]);
        for (size_t k = 0; k <= found; k++)
            nearer[k] += distance < distances[k] - slack;
    }
    ck_assert_uint_le(nearer[found], found);
    for (size_t k = 0; k < found; k++) {
        ck_assert_uint_le(nearer[k], k);
        ck_assert_double_lt(distances[k], radius + slack);
        ck_assert_double_eq_tol(distances[k], promised_distance(space, query, states[numbers[k]]),
                                slack);
        ck_assert(k == 0 || numbers[k] != numbers[k - 1]);
    }
}

START_TEST(neighbours_agree_with_brute_force_as_the_tree_grows)
{
    static double states[STATES][MOST_DOF];
    const cw_space space = space_of(layouts[_i]);
    cw_random random = {(uint64_t)_i};
    cw_nearest *nearest = cw_nearest_create(&space);
    for (size_t count = 0; count < STATES; count++) {
        double query[MOST_DOF];
        draw_untidy(&space, &random, query);
        if (count % 3 == 0)
            compare_with_brute_force(&space, nearest, states, count, query,
                                     count % 2 ? INFINITY : space.extent / 5);

        /* Uniform states, then ones that share coordinates, then repeats. */
        draw_untidy(&space, &random, states[count]);
        if (count >= 1300)
            memcpy(states[count], states[count - 1], sizeof *states);
        else if (count >= 900)
            cw_space_hold_some(&space, &random, states[count - 1], states[count]);
        ck_assert(cw_nearest_add(nearest, states[count]));
    }
    compare_with_brute_force(&space, nearest, states, STATES, states[STATES - 1], INFINITY);
    cw_nearest_destroy(nearest);
}
END_TEST

START_TEST(a_turn_counts_as_its_angle_times_the_lever)
{
    const cw_space rigid = space_of("PPPQQQQ");
    const double still[] = {0, 0, 0, 0, 0, 0, 1.005};
    const double turned[] = {3, 0, 0, 0, -sin(1), 0, -cos(1)};
    const double half_turn[] = {0, 0, 0, 1, 0, 0, 0};
    ck_assert_double_eq_tol(cw_space_distance(&rigid, still, turned), 5, 1e-12);
    ck_assert_double_eq_tol(cw_space_distance(&rigid, still, half_turn), 2 * M_PI, 1e-12);

    const cw_space joints = space_of("LC");
    const double a[] = {-3, 3};
    const double b[] = {2, -3};
    ck_assert_double_eq_tol(cw_space_distance(&joints, a, b), hypot(5, 1.5 * (2 * M_PI - 6)),
                            1e-12);
}
END_TEST

START_TEST(holding_keeps_rotations_whole_and_leaves_something_to_move)
{
    const cw_space space = space_of("LQQQQC");
    const double from[6] = {0};
    cw_random random = {7};
    unsigned seen = 0;
    for (int trial = 0; trial < 200; trial++) {
        double to[] = {1, 2, 2, 2, 2, 4};
        cw_space_hold_some(&space, &random, from, to);
        ck_assert(to[1] == to[2] && to[1] == to[3] && to[1] == to[4]);
        seen |= 1U << (int)(to[0] + to[1] + to[5]);
    }
    ck_assert_uint_eq(seen, 0xfe); /* every subset of the three but the empty one */
}
END_TEST

START_TEST(rotations_are_drawn_uniformly)
{
    /* A share (t - sin t) / pi of all rotations is within an angle t of any given one. */
    const cw_space space = space_of("QQQQ");
    const double given[] = {0.5, -0.1, 0.7, 0.5};
    cw_random random = {3};
    int within = 0;
    for (int i = 0; i < 40000; i++) {
        double q[4];
        cw_space_sample(&space, &random, q);
        within += cw_space_distance(&space, given, q) < 2 * coordinates[0].lever;
    }
    ck_assert_double_eq_tol(within / 40000.0, (2 - sin(2)) / M_PI, 0.01);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, neighbours_agree_with_brute_force_as_the_tree_grows, 0, LAYOUTS);
    tcase_add_test(tests, a_turn_counts_as_its_angle_times_the_lever);
    tcase_add_test(tests, holding_keeps_rotations_whole_and_leaves_something_to_move);
    tcase_add_test(tests, rotations_are_drawn_uniformly);
}
