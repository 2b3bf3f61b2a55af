/* Whatever the spheres say, a plan is free, and a passage is found. */
#include "collide/random_arm.h"
#include "guess/gantry.h"

#include <clearway/guess.h>
#include <clearway/planner.h>

#include <string.h>

/* The first alone searches on guesses. The others turn motions down, and shorten, on them. */
static const struct {
    const char *name;
    cw_plan_parameter parameter;
} planners[] = {{NULL, {NULL, 0}},
                {"rrt-connect", {"range", 0}},
                {"rrt", {NULL, 0}},
                {"lazy-prm", {"threads", 1}}};

static cw_plan *plan_with(cw_checker *checker, int trial, const double *start, const double *goal,
                          cw_plan_info *info)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planners[trial % COUNT(planners)].name;
    request.parameters = &planners[trial % COUNT(planners)].parameter;
    request.parameter_count = request.parameters->name != NULL;
    request.seed = (uint64_t)trial;
    request.time_limit = INFINITY;
    request.start = start;
    request.goal = goal;
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    *info = (cw_plan_info)CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, info);
    ck_assert_int_eq(info->outcome, CW_PLAN_SOLVED);
    return plan;
}

static void assert_solved(gantry *g, cw_checker *checker, int trial, const double *start,
                          const double *goal)
{
    cw_plan_info info;
    cw_plan *plan = plan_with(checker, trial, start, goal, &info);
    const double *states = cw_plan_states(plan);
    assert_same_bytes(states, start, 2 * sizeof *start);
    assert_same_bytes(states + 2 * (info.state_count - 1), goal, 2 * sizeof *goal);
    ck_assert_double_gt(gantry_clearance(g, states, info.state_count), 0);
    cw_plan_destroy(plan);
}

/* On the CPU, unshortened. */
static cw_guessed_path guess_of(cw_checker *checker, const double *start, const double *goal,
                                uint32_t round)
{
    const cw_guess_request request = {sizeof request, 1, start, goal, 1, .round = round};
    cw_guessed_path path;
    ASSERT_OK(cw_guess_paths(checker, &request, &path, &error));
    return path;
}

/* The tool is an upright wire, and the obstacle a level one. */
START_TEST(a_wire_that_the_spheres_jump_is_gone_round)
{
    const double start[2] = {-0.7, 0}, goal[2] = {0.83, 0};
    gantry *g = gantry_begin();
    mesh_add_segment(&g->tool, XYZ(0, 0, -0.01), XYZ(0, 0, 0.01));
    mesh_add_segment(&g->obstacle, XYZ(0.013, -2, 0), XYZ(0.013, 0.8, 0));
    cw_checker *checker = gantry_checker(g, NULL, 0);
    cw_guessed_path guessed = guess_of(checker, start, goal, 0);
    ck_assert_double_le(gantry_clearance(g, guessed.states, guessed.count), 0);
    cw_guess_free(&guessed);
    assert_solved(g, checker, _i, start, goal);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_gap_that_the_spheres_close_is_passed)
{
    const double start[2] = {-0.5, 0.3}, goal[2] = {0.5, 0.3};
    gantry *g = gantry_begin();
    mesh_add_cube(&g->tool, XYZ(0, 0, 0), 0.1);
    for (int side = -1; side <= 1; side += 2)
        mesh_add_box(&g->obstacle, XYZ(0, 1.104 * side, 0), XYZ(0.02, 1, 1));
    cw_checker *checker = gantry_checker(g, NULL, 0);
    ck_assert_uint_eq(guess_of(checker, start, goal, CW_GUESS_ROUNDS - 1).count, 0);
    assert_solved(g, checker, _i, start, goal);
    cw_checker_destroy(checker);
}
END_TEST

/* The spheres fill the cup's hollow. */
START_TEST(a_cup_is_put_over_a_peg)
{
    const double start[2] = {0.7, 0.3}, goal[2] = {0.05, 0};
    gantry *g = gantry_with_cup();
    cw_checker *checker = gantry_checker(g, NULL, 0);
    double time;
    ASSERT_FREE(checker, XY(-0.5, 0), goal);
    ASSERT_OK(cw_guess_contact(checker, XY(-0.5, 0), goal, &time, &error));
    ck_assert_double_ge(time, 0);
    assert_solved(g, checker, _i, start, goal);
    assert_solved(g, checker, _i, goal, start);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_seed_fixes_the_plan)
{
    cw_checker *checker = gantry_checker(gantry_and_block(), NULL, 0);
    cw_plan *plans[3];
    cw_plan_info infos[3];
    for (int i = 0; i < 3; i++)
        plans[i] =
            plan_with(checker, _i + i % 2 * COUNT(planners), XY(-0.7, 0), XY(0.7, 0), &infos[i]);
    ck_assert(infos[0].state_count == infos[2].state_count && infos[0].length != infos[1].length);
    assert_same_bytes(cw_plan_states(plans[0]), cw_plan_states(plans[2]),
                      infos[0].state_count * 2 * sizeof(double));
    for (int i = 0; i < 3; i++)
        cw_plan_destroy(plans[i]);
    cw_checker_destroy(checker);
}
END_TEST

/* Many random queries have no answer. */
static bool is_early(void *context, const cw_plan_info *progress)
{
    (void)context;
    return progress->nodes < 2000 && progress->checks < 2000;
}

/* Plans round a motion that is blocked between free ends. Returns whether it found a path. */
static bool plan_for_random_arm(int number)
{
    random_arm *arm = random_arm_create(number);
    cw_checker *checker = checker_for(arm->robot, arm->world, 0, arm->tolerance);
    const size_t dof = cw_robot_dof(arm->robot);
    double start[ARM_LINKS], goal[ARM_LINKS];
    bool posed = false;
    for (int tries = 0; tries < 40 && !posed; tries++) {
        random_arm_motion(arm, start, goal);
        posed = cw_check_limits(arm->robot, start, NULL) &&
                cw_check_limits(arm->robot, goal, NULL) &&
                result_of(checker, start, goal).verdict == CW_VERDICT_BLOCKED &&
                result_of(checker, start, NULL).verdict == CW_VERDICT_FREE &&
                result_of(checker, goal, NULL).verdict == CW_VERDICT_FREE;
    }
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal = goal;
    request.callback = is_early;
    request.clearance = number % 2 ? 0 : -1;
    cw_plan *plan = NULL;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    if (posed) {
        ASSERT_OK(cw_plan_batch(checker, &request, 1, &plan, &error));
        cw_plan_get_info(plan, &info);
        ck_assert_int_ne(info.outcome, CW_PLAN_NOT_PROVED);
    }
    for (size_t i = 1; i < info.state_count; i++) {
        const double *to = cw_plan_states(plan) + i * dof;
        const oracle_arm_motion motion = {to - dof, to, 1};
        const oracle_arm_bracket truth =
            oracle_arm_clearance(arm->oracle, &motion, arm->objects, arm->object_count,
                                 arm->tolerance / 100, arm->tolerance / 1000);
        ck_assert_msg(truth.clearance.lower > 0, "arm %d collides", number);
        ck_assert(cw_check_limits(arm->robot, to, NULL));
        ck_assert_uint_eq(cw_robot_long_step(arm->robot, to - dof, to), CW_NO_INDEX);
    }
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
    return info.outcome == CW_PLAN_SOLVED;
}

START_TEST(plans_for_random_arms_are_free)
{
    const int arms = SEED_COUNT(80, 32);
    int solved = 0;
    for (int i = 0; i < arms; i++)
        solved += plan_for_random_arm(i);
    ck_assert_int_ge(solved, arms / 16);
}
END_TEST

/* A ball must swing aside to rise past a plate, and farther than the joint's mimic can follow. The
 * joint itself is continuous, so no planner's bounds hold it back. */
START_TEST(no_plan_takes_a_mimic_past_its_limits)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.05}, {1, 0, 0, 0, 0, 0, 1}};
    const cw_primitive plate = {CW_PRIMITIVE_BOX, {1, 1, 0.1}, {1, 0, 0.5, 0, 0, 0, 1}};
    cw_part part = {.pose = CW_POSE_IDENTITY};
    cw_shape *obstacle = NULL;
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    ASSERT_OK(cw_shape_create_primitives(&plate, 1, &obstacle, &error));
    static const char *const names[] = {"base", "lift", "swing", "follower"};
    const cw_joint_kind kinds[] = {CW_JOINT_FIXED, CW_JOINT_PRISMATIC, CW_JOINT_CONTINUOUS,
                                   CW_JOINT_REVOLUTE};
    cw_link_def links[4];
    for (int i = 0; i < 4; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = links[i].joint = names[i];
        links[i].parent = i > 0 ? names[i - 1] : NULL;
        links[i].kind = kinds[i];
        memcpy(links[i].axis, XYZ(0, 0, 1), sizeof links[i].axis);
    }
    links[1].upper = 1;
    links[2].parts = &part;
    links[2].part_count = 1;
    links[3].mimics = "swing";
    links[3].multiplier = 1;
    links[3].lower = -(links[3].upper = 0.2);
    const cw_arm_def def = {sizeof def, links, 4, NULL, 0};
    cw_robot *robot = NULL;
    cw_world *world = NULL;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "plate", obstacle, NULL, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = _i % 2 ? "rrt" : NULL;
    request.seed = (uint64_t)_i;
    request.simplify = _i / 2 % 2;
    request.start = (const double[]){0, 0};
    request.goal = (const double[]){1, 0};
    cw_plan *plan;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_get_info(plan, &info);
    cw_result breach = CW_RESULT_INIT;
    cw_plan_get_obstruction(plan, &breach);
    ck_assert_int_eq(info.outcome, CW_PLAN_NOT_PROVED);
    ck_assert_int_eq(breach.reason, CW_REASON_JOINT_LIMIT);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
    cw_shape_release(obstacle);
    cw_shape_release(part.shape);
}
END_TEST

void add_tests(TCase *tests)
{
    const int trials = SEED_COUNT(2, 1) * COUNT(planners);
    tcase_add_loop_test(tests, a_wire_that_the_spheres_jump_is_gone_round, 0, trials);
    tcase_add_loop_test(tests, a_gap_that_the_spheres_close_is_passed, 0, COUNT(planners));
    tcase_add_loop_test(tests, a_cup_is_put_over_a_peg, 0, trials);
    tcase_add_loop_test(tests, a_seed_fixes_the_plan, 0, COUNT(planners));
    tcase_add_test(tests, plans_for_random_arms_are_free);
    tcase_add_loop_test(tests, no_plan_takes_a_mimic_past_its_limits, 0, 8);
}
