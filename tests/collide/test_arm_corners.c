/* Arms built to reach the limits of the proof: deviations that are attained, half turns and solids.
 */
#include "support/queries.h"
#include "support/random.h"

enum {
    MOST_JOINTS = 9,
    MOST_LINKS = MOST_JOINTS + 2
};

#define TOLERANCE 1e-7

typedef struct rig {
    cw_link_def links[MOST_LINKS];
    cw_part parts[MOST_LINKS];
    size_t count;
} rig;

/* A link at `x` along its parent's x axis. Joints turn about z and slide along y. */
static cw_link_def *add_link(rig *r, const cw_link_def *parent, cw_joint_kind kind, double x)
{
    static const char *const names[MOST_LINKS] = {"a", "b", "c", "d", "e", "f",
                                                  "g", "h", "i", "j", "k"};
    cw_link_def *link = &r->links[r->count];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    link->name = names[r->count++];
    link->parent = parent ? parent->name : NULL;
    link->kind = kind;
    link->origin[0] = x;
    memcpy(link->axis, kind == CW_JOINT_PRISMATIC ? XYZ(0, 1, 0) : XYZ(0, 0, 1), sizeof link->axis);
    return link;
}

/* Fixes a mesh to a link, or puts it in the world if there is none. */
static void mount(rig *r, const cw_link_def *link, cw_world *world, const test_mesh *mesh, double x)
{
    if (!link) {
        add_object(world, "obstacle", mesh_def(mesh), AT(x, 0, 0));
        return;
    }
    cw_part *part = &r->parts[r->count];
    *part = (cw_part){shape_of(mesh_def(mesh)), {0, 0, 0, 0, 0, 0, 1}};
    cw_link_def *holder = add_link(r, link, CW_JOINT_FIXED, x);
    holder->parts = part;
    holder->part_count = 1;
}

static cw_world *empty_world(void)
{
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    return world;
}

/* Takes over the rig's shapes and the world. */
static cw_checker *checker_of_rig(const rig *r, cw_world *world)
{
    const cw_arm_def def = {sizeof def, r->links, r->count, NULL, 0};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_checker *checker = checker_for(robot, world, 0, TOLERANCE);
    for (size_t i = 0; i < r->count; i++)
        cw_shape_release(r->parts[i].shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

/* Joints that lead from a wall to a point. All rise, and pass 0 at the same moment. The chain is
 * then straight, the point is at its farthest, and the accelerations all pull it back. */
typedef struct whip {
    size_t joints;
    size_t root; /* this many joints lie between the wall and the world */
    cw_joint_kind kinds[MOST_JOINTS];
    double lengths[MOST_JOINTS]; /* after each joint */
    double from[MOST_JOINTS], to[MOST_JOINTS];
    double wall_size;
} whip;

static whip random_whip(uint64_t seed)
{
    whip w = {.joints = 1 + random_bits(&seed) % 5};
    w.root = random_bits(&seed) % (w.joints + 1);
    w.wall_size = pow(10, random_between(&seed, -3, 1));
    const double moment = random_between(&seed, 0.05, 0.95);
    const double swing = pow(10, random_between(&seed, -1, 0.4)) / (double)w.joints;
    const bool compact = random_bits(&seed) % 3 == 0; /* turning slides alone then curve the path */
    for (size_t j = 0; j < w.joints; j++) {
        w.kinds[j] = j > 0 && random_bits(&seed) % 3 == 0 ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE;
        w.lengths[j] = random_between(&seed, 0.1, 1) * (compact ? 0.01 : 1);
        const double change = swing * random_between(&seed, 0.3, 1);
        /* The joints before the root are listed from there back to the wall. */
        const size_t place = j < w.root ? w.root - 1 - j : j;
        w.from[place] = -moment * change;
        w.to[place] = (1 - moment) * change;
    }
    return w;
}

/* The wall stands `gap` beyond the point's farthest reach. */
static cw_checker *whip_and_wall(const whip *w, double gap)
{
    rig r = {.count = 0};
    cw_link_def *wall_end = NULL, *point_end = NULL;
    for (size_t j = w->root; j-- > 0;) {
        wall_end = add_link(&r, wall_end, w->kinds[j], -w->lengths[j]);
        wall_end->axis[1] *= -1;
        wall_end->axis[2] *= -1;
    }
    for (size_t j = w->root; j < w->joints; j++)
        point_end = add_link(&r, point_end, w->kinds[j], point_end ? w->lengths[j - 1] : 0);
    double reach = 0;
    for (size_t j = 0; j < w->joints; j++)
        reach += w->lengths[j];

    test_mesh wall = {0}, point = {0};
    mesh_add_sheet(&wall, 0, w->wall_size);
    mesh_add_segment(&point, XYZ(-1e-4, 0, 0), XYZ(0, 0, 0));
    cw_world *world = empty_world();
    mount(&r, wall_end, world, &wall, reach + gap);
    mount(&r, point_end, world, &point, point_end ? w->lengths[w->joints - 1] : 0);
    return checker_of_rig(&r, world);
}

START_TEST(a_tip_that_only_grazes_a_wall_is_blocked)
{
    for (uint64_t n = 0; n < 50; n++) {
        const whip w = random_whip(50 * (uint64_t)_i + n);
        cw_checker *touching = whip_and_wall(&w, -1e-14);
        cw_checker *clear = whip_and_wall(&w, 1.01 * TOLERANCE);
        ASSERT_BLOCKED(touching, w.from, w.to);
        ASSERT_BLOCKED(touching, w.to, w.from);
        ASSERT_FREE(clear, w.from, w.to);
        ck_assert_double_eq(clearance_of(touching, w.from, w.to, INFINITY), 0);
        cw_checker_destroy(touching);
        cw_checker_destroy(clear);
    }
}
END_TEST

/* Continuous joints in a row, each link half as long as the one before, with a small cube at the
 * tip and another in the world. */
static cw_checker *spinner(int joints, const double obstacle[3])
{
    rig r = {.count = 0};
    const cw_link_def *link = NULL;
    for (int j = 0; j < joints; j++)
        link = add_link(&r, link, CW_JOINT_CONTINUOUS, j ? ldexp(1, -j) : 0);
    test_mesh tip = {0}, cube = {0};
    mesh_add_cube(&tip, XYZ(0, 0, 0), 1e-3);
    mesh_add_cube(&cube, obstacle, 1e-3);
    cw_world *world = world_of(mesh_def(&cube));
    mount(&r, link, world, &tip, ldexp(1, -joints));
    return checker_of_rig(&r, world);
}

/* The bits of the loop's round say which joints must go backward to meet the obstacle. */
START_TEST(every_way_round_several_half_turns_is_proved)
{
    const double from[3] = {0, 0, 0}, to[3] = {M_PI, -M_PI, M_PI};
    double tip[3] = {0, 0, 0}, angle = 0;
    for (int j = 0; j < 3; j++) {
        angle += (_i >> j & 1 ? -0.4 : 0.4) * M_PI;
        tip[0] += ldexp(cos(angle), -j - 1);
        tip[1] += ldexp(sin(angle), -j - 1);
    }
    cw_checker *checker = spinner(3, tip);
    double until;
    cw_result result = CW_RESULT_INIT;
    ASSERT_BLOCKED(checker, from, to);
    ASSERT_OK(cw_check_prefix(checker, from, to, &until, &result, &error));
    ck_assert_double_eq_tol(until, 0.395, 0.005);
    ck_assert_double_eq(clearance_of(checker, from, to, 1), 0);
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(0, 0, 0.003), &error));
    ASSERT_FREE(checker, from, to);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(too_many_half_turns_prove_nothing)
{
    double from[MOST_JOINTS] = {0}, to[MOST_JOINTS];
    for (int j = 0; j < MOST_JOINTS; j++)
        to[j] = M_PI;
    cw_checker *checker = spinner(MOST_JOINTS, XYZ(0, 0, 1));
    ck_assert_int_eq(result_of(checker, from, to).verdict, CW_VERDICT_UNDECIDED);
    ck_assert_double_eq(clearance_of(checker, from, to, 1), 0);
    cw_checker_destroy(checker);
}
END_TEST

/* A small cube slides within a large one. The round picks which is in the world, if either is, and
 * which comes first. */
START_TEST(a_body_inside_a_solid_is_blocked_unless_in_a_cavity)
{
    for (int hollow = 0; hollow < 2; hollow++) {
        test_mesh cubes[2] = {{0}};
        mesh_add_cube(&cubes[0], XYZ(0, 0, 0), 0.01);
        mesh_add_cube(&cubes[1], XYZ(0, 0, 0), 1);
        if (hollow)
            mesh_add_cube(&cubes[1], XYZ(0, 0, 0), -0.9);
        rig r = {.count = 0};
        cw_world *world = empty_world();
        const cw_link_def *base = add_link(&r, NULL, CW_JOINT_FIXED, 7);
        mount(&r, _i / 2 ? base : NULL, world, &cubes[_i % 2], _i / 2 ? 3 : 10);
        mount(&r, add_link(&r, base, CW_JOINT_PRISMATIC, 1), world, &cubes[1 - _i % 2], 2);
        cw_checker *checker = checker_of_rig(&r, world);

        const double from = -0.5, to = 0.5, outside[2] = {2, 3};
        const cw_result result = result_of(checker, &from, &to);
        ck_assert_int_eq(result.verdict, hollow ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
        ck_assert(hollow ||
                  result.reason == (_i % 2 ? CW_REASON_ROBOT_INSIDE : CW_REASON_OBSTACLE_INSIDE));
        ck_assert_double_eq_tol(clearance_of(checker, &from, &to, 1), hollow * 0.39, TOLERANCE);
        double until;
        cw_result first = CW_RESULT_INIT;
        ASSERT_OK(cw_check_prefix(checker, &from, &outside[1], &until, &first, &error));
        ck_assert_int_eq(until > 0, hollow);
        ASSERT_FREE(checker, &outside[0], &outside[1]);
        cw_checker_destroy(checker);
    }
}
END_TEST

/* A turn later such a mimic is elsewhere, so a motion would not end at its last state. */
START_TEST(a_mimic_that_jumps_when_its_leader_wraps_is_refused)
{
    rig r = {.count = 0};
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 1);
    const cw_link_def *leader = add_link(&r, NULL, CW_JOINT_CONTINUOUS, 0);
    cw_link_def *mimic = add_link(&r, NULL, _i ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE, 0);
    mimic->mimics = leader->name;
    mimic->multiplier = _i ? 1 : 0.5;
    mount(&r, mimic, NULL, &cube, 1);
    const cw_arm_def def = {sizeof def, r.links, r.count, NULL, 0};
    cw_robot *robot;
    ASSERT_FAILS(cw_robot_create_arm(&def, &robot, &error), CW_ERROR_ARGUMENT, "continuous");
    cw_shape_release(r.parts[2].shape);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mimic_that_jumps_when_its_leader_wraps_is_refused, 0, 2);
    tcase_add_loop_test(tests, a_tip_that_only_grazes_a_wall_is_blocked, 0, 12);
    tcase_add_loop_test(tests, every_way_round_several_half_turns_is_proved, 0, 8);
    tcase_add_test(tests, too_many_half_turns_prove_nothing);
    tcase_add_loop_test(tests, a_body_inside_a_solid_is_blocked_unless_in_a_cavity, 0, 4);
}
