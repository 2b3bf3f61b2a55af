/* Pairs of links of random trees, against the oracle. The loop's round is the number of the arm. */
#include "collide/pairs/box_bounds.h"
#include "oracle/arm.h"
#include "support/failing_heap.h"
#include "support/queries.h"
#include "support/random.h"

#include <clearway/link_pairs.h>

enum {
    ARMS = SEED_COUNT(96, 24),
    LINKS = 6, /* at most */
    WORK = 1 << 17
};

/* The first link and the last have shapes, and the others only lead to them. */
static const char *const names[LINKS] = {"a", "b", "c", "d", "e", "f"};
static cw_link_def links[LINKS];
static cw_part parts[2];
static test_mesh meshes[2];
static cw_arm_def def;
static uint64_t seed;
static size_t dof;
static const cw_link_def *leaders[LINKS];
static oracle_arm *oracle;

static cw_mesh_def mesh_source(void *context, size_t link, size_t part)
{
    (void)context, (void)part;
    return mesh_def(&meshes[link > 0]);
}

static void random_joint(cw_link_def *link)
{
    const uint64_t role = random_bits(&seed) % 8;
    const bool slides = role == 0;
    const double reach = slides ? 0.4 : random_between(&seed, 0.1, role == 2 ? 9 : 2);
    link->kind = slides ? CW_JOINT_PRISMATIC : role == 1 ? CW_JOINT_CONTINUOUS : CW_JOINT_REVOLUTE;
    random_unit(&seed, 3, link->axis);
    if (role > 5 && dof > 0 && leaders[dof - 1]->kind != CW_JOINT_CONTINUOUS) {
        link->mimics = leaders[dof - 1]->name;
        link->multiplier = random_between(&seed, -2, 2);
        link->offset = random_between(&seed, -1, 1);
        return;
    }
    link->lower = role == 1 ? -M_PI : -reach * random_between(&seed, 0, 1);
    link->upper = role == 1 ? M_PI : reach;
    leaders[dof++] = link;
}

/* The root carries two branches, of which one may be empty. */
static void define_arm(int number)
{
    seed = (uint64_t)number;
    const size_t count = 3 + random_bits(&seed) % (LINKS - 2), root = random_bits(&seed) % count;
    dof = 0;
    for (size_t i = 0; i < count; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i == root ? NULL : names[i < root ? i + 1 : i - 1];
        random_pose(&seed, 0.6, links[i].origin);
        if (i != root)
            random_joint(&links[i]);
    }
    for (int end = 0; end < 2; end++) {
        meshes[end] = (test_mesh){0};
        mesh_add_soup(&meshes[end], &seed, 2, 0.7, 1);
        mesh_transform(&meshes[end], number % 2 ? 0.3 : 0.01, XYZ(0.1, 0, 0));
        parts[end].shape = shape_of(mesh_def(&meshes[end]));
        random_pose(&seed, 0.4, parts[end].pose);
        links[end ? count - 1 : 0].parts = &parts[end];
        links[end ? count - 1 : 0].part_count = 1;
    }
    def = (cw_arm_def){sizeof def, links, count, NULL, 0};
    oracle = oracle_arm_create(&def, mesh_source, NULL);
    ck_assert_ptr_nonnull(oracle);
}

static void forget_arm(void)
{
    oracle_arm_destroy(oracle);
    cw_shape_release(parts[0].shape);
    cw_shape_release(parts[1].shape);
}

static double distance_at(const double *state)
{
    const oracle_arm_motion still = {state, state, 0};
    return oracle_arm_clearance(oracle, &still, NULL, 0, INFINITY, 1e-6).clearance.upper;
}

/* A distance that the two reach, and about the least: the best of many states, refined. */
static double least_distance(void)
{
    double best[LINKS] = {0}, least = INFINITY;
    for (int n = 0; n < 900; n++) {
        const double spread = n < 300 ? 1 : pow(0.99, n - 300) / 2;
        double state[LINKS] = {0};
        for (size_t k = 0; k < dof; k++) {
            const double lower = leaders[k]->lower, upper = leaders[k]->upper;
            const double value = best[k] + (upper - lower) * random_between(&seed, -spread, spread);
            state[k] = fmin(fmax(value, lower), upper);
        }
        const double distance = distance_at(state);
        if (distance < least)
            memcpy(best, state, sizeof best);
        least = fmin(least, distance);
    }
    return least;
}

/* `pair` points into what is returned. */
static cw_link_pairs *examine(double margin, cw_link_pair *pair)
{
    cw_robot *robot;
    cw_link_pairs *pairs;
    cw_link_pairs_def options = CW_LINK_PAIRS_DEF_INIT;
    options.margin = margin;
    options.work_limit = WORK;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_link_pairs_create(robot, &options, &pairs, &error));
    cw_robot_release(robot);
    *pair = (cw_link_pair)CW_LINK_PAIR_INIT;
    ck_assert(!cw_link_pairs_get(pairs, 1, pair) && cw_link_pairs_get(pairs, 0, pair));
    return pairs;
}

static cw_pair_kind kind_with(double margin)
{
    cw_link_pair pair;
    cw_link_pairs_destroy(examine(margin, &pair));
    return pair.kind;
}

static void assert_collision_is_real(const cw_link_pair *pair)
{
    double state[LINKS] = {0};
    ck_assert_uint_eq(pair->collision_count, dof);
    for (size_t k = 0; k < dof; k++)
        for (size_t i = 0; i < dof; i++)
            if (strcmp(pair->collision[i].joint, leaders[k]->name) == 0)
                state[k] = pair->collision[i].value;
    for (size_t k = 0; k < dof; k++)
        ck_assert(leaders[k]->kind == CW_JOINT_CONTINUOUS ||
                  (state[k] > leaders[k]->lower - 1e-4 && state[k] < leaders[k]->upper + 1e-4));
    ck_assert_double_lt(distance_at(state), 1e-3);
}

/* The margin is the oracle's own distance, so only a few states break it. */
START_TEST(never_is_not_proved_for_a_margin_that_some_state_breaks)
{
    define_arm(_i);
    const double least = least_distance();
    ck_assert_int_ne(kind_with(least), CW_PAIR_NEVER);
    if (dof > 1 && _i % 3 == 0) {
        ((cw_link_def *)leaders[0])->held = true;
        ck_assert_int_ne(kind_with(least), CW_PAIR_NEVER);
    }
    cw_link_pair pair;
    cw_link_pairs *pairs = examine(0, &pair);
    if (pair.kind == CW_PAIR_SOMETIMES)
        assert_collision_is_real(&pair);
    ck_assert(least < 0.15 || pair.kind != CW_PAIR_UNDECIDED);
    ck_assert_int_ne(pair.kind, CW_PAIR_ALWAYS);
    cw_link_pairs_destroy(pairs);
    forget_arm();
}
END_TEST

/* The farthest that a corner of one end moves between two states, as the other end sees it. */
static double travel_of(int end, const double *from, const double *to)
{
    const size_t ends[] = {0, def.link_count - 1};
    const oracle_arm_motion states[] = {{from, from, 0}, {to, to, 0}};
    const oracle_frame within = oracle_frame_of_pose(parts[end].pose);
    double farthest = 0;
    for (size_t corner = 0; corner < 3 * meshes[end].count; corner++) {
        double own[3], at[2][3];
        oracle_frame_apply(&within, meshes[end].corners[corner / 3][corner % 3], own);
        for (int i = 0; i < 2; i++) {
            const oracle_frame viewer = oracle_arm_frame(oracle, ends[1 - end], &states[i], 0);
            const oracle_frame body = oracle_arm_frame(oracle, ends[end], &states[i], 0);
            const oracle_frame seen = oracle_frame_seen_from(&viewer, &body);
            oracle_frame_apply(&seen, own, at[i]);
        }
        farthest = fmax(
            farthest, hypot(hypot(at[0][0] - at[1][0], at[0][1] - at[1][1]), at[0][2] - at[1][2]));
    }
    return farthest;
}

/* Tries the corners of a random box, and states within it. */
static void try_box(cw_subchain *chain)
{
    static cw_joint_box box;
    double from[LINKS], to[LINKS], travel[2] = {0, 0};
    for (size_t k = 0; k < dof; k++) {
        box.lower[k] = random_between(&seed, -3, 3);
        box.upper[k] = box.lower[k] + pow(10, random_between(&seed, -2, 0.9));
    }
    const double moved = cw_bound_by_sweep(chain, &box, from, to).moved_upper;
    const double gap = cw_bound_by_balls(chain, &box).gap_lower;
    for (int n = 0; n < 32; n++) {
        double state[LINKS] = {0}, swept[LINKS] = {0};
        for (size_t k = 0; k < dof; k++) {
            const double share = fmin(fmax(random_between(&seed, -1, 2), 0), 1);
            const double value = box.lower[k] + share * (box.upper[k] - box.lower[k]);
            state[chain->coordinates[k]] = value;
            swept[chain->coordinates[k]] = fmin(fmax(value, from[k]), to[k]);
        }
        for (int end = 0; end < 2; end++)
            travel[end] = fmax(travel[end], travel_of(end, swept, state));
        ck_assert(gap <= 0 || gap <= distance_at(state));
    }
    ck_assert(fmin(travel[0], travel[1]) <= moved + 1e-12);
}

/* Not through the API, where a bound that is a little too small would seldom show. */
START_TEST(no_state_of_a_box_breaks_its_bounds)
{
    define_arm(_i);
    cw_robot *robot;
    cw_subchain *chain;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    const cw_pair_setting setting = {robot, (const double[LINKS]){0}, NULL, 0, 1e-4};
    const uint32_t ends[] = {0, (uint32_t)def.link_count - 1};
    ck_assert_int_eq(cw_subchain_create(&setting, ends, &chain, NULL), CW_OK);
    ck_assert_int_eq(cw_subchain_begin(chain, NULL), CW_OK);
    for (int n = 0; n < 16; n++)
        try_box(chain);
    cw_subchain_destroy(chain);
    cw_robot_release(robot);
    forget_arm();
}
END_TEST

/* A ball on a boom 1 long, which turns from 0 to 3, and a row of balls on its circle. Those are so
 * near each other that it always touches one, except where `gap` is left out. */
static cw_robot *boom_in_a_track(double gap)
{
    enum {
        BALLS = 32
    };
    cw_primitive balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        const double angle = 0.1 * i + (i > 20 ? gap : 0);
        balls[i] = (cw_primitive){
            CW_PRIMITIVE_SPHERE, {0.04, 0, 0}, {cos(angle), sin(angle), 0, 0, 0, 0, 1}};
    }
    cw_part shapes[2] = {{NULL, CW_POSE_IDENTITY}, {NULL, CW_POSE_IDENTITY}};
    cw_link_def two[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(cw_shape_create_primitives(balls, i ? 1 : BALLS, &shapes[i].shape, &error));
        two[i].name = names[i];
        two[i].parts = &shapes[i];
        two[i].part_count = 1;
    }
    two[1].parent = names[0];
    two[1].kind = CW_JOINT_REVOLUTE;
    two[1].upper = 3;
    const cw_arm_def arm = {sizeof arm, two, 2, NULL, 0};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&arm, &robot, &error));
    cw_shape_release(shapes[0].shape);
    cw_shape_release(shapes[1].shape);
    return robot;
}

/* With the gap, the two are 1 mm apart at best, and free for a thousandth of the range. */
START_TEST(a_narrow_free_range_is_not_taken_for_always)
{
    cw_robot *robot = boom_in_a_track(_i ? 0.062 : 0);
    cw_link_pairs *pairs;
    cw_link_pair pair = CW_LINK_PAIR_INIT;
    ASSERT_OK(cw_link_pairs_create(robot, NULL, &pairs, &error));
    ck_assert(cw_link_pairs_get(pairs, 0, &pair));
    ck_assert_int_eq(pair.kind, _i ? CW_PAIR_SOMETIMES : CW_PAIR_ALWAYS);
    ck_assert(pair.proved == !_i && pair.touches == _i);
    cw_link_pairs_destroy(pairs);
    cw_robot_release(robot);
}
END_TEST

START_TEST(a_free_state_is_found_if_there_is_one)
{
    cw_robot *robot = boom_in_a_track(_i ? 0.2 : 0);
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_result result = CW_RESULT_INIT;
    double angle = 7;
    ASSERT_OK(cw_find_free_state(checker, &angle, &result, &error));
    ck_assert_int_eq(result.verdict, _i ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
    ck_assert(_i ? angle > 2.08 && angle < 2.22 : angle == 3);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
}
END_TEST

START_TEST(a_failed_allocation_leaks_nothing)
{
    define_arm(1);
    const cw_allowed_pair allowed = {names[0], names[def.link_count - 1]};
    def.allowed = &allowed;
    def.allowed_count = (size_t)_i;
    cw_link_pairs_def options = CW_LINK_PAIRS_DEF_INIT;
    options.threads = 1;
    options.work_limit = 1 << 10;
    cw_robot *robot;
    cw_link_pairs *pairs;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_link_pairs_create(robot, &options, &pairs, &error)); /* shapes keep what it fits */
    cw_link_pairs_destroy(pairs);
    heap_report heap = {true, 0};
    for (long n = 0; heap.failed; n++) {
        failing_heap_start(n);
        const cw_status status = cw_link_pairs_create(robot, &options, &pairs, NULL);
        cw_link_pairs_destroy(pairs);
        heap = failing_heap_stop();
        ck_assert_int_eq(status, heap.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert_int_eq(heap.leaked, 0);
    }
    options.margin = -1;
    ASSERT_FAILS(cw_link_pairs_create(robot, &options, &pairs, &error), CW_ERROR_ARGUMENT,
                 "margin");
    cw_robot_release(robot);
    forget_arm();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, never_is_not_proved_for_a_margin_that_some_state_breaks, 0, ARMS);
    tcase_add_loop_test(tests, no_state_of_a_box_breaks_its_bounds, 0, ARMS);
    tcase_add_loop_test(tests, a_narrow_free_range_is_not_taken_for_always, 0, 2);
    tcase_add_loop_test(tests, a_free_state_is_found_if_there_is_one, 0, 2);
    tcase_add_loop_test(tests, a_failed_allocation_leaks_nothing, 0, 2);
}
