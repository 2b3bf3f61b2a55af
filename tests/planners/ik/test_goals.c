/* Planning to sets of states and poses. A hand on a dial of radius 1 starts at the angle 0, and a
 * post stands at 0.5. So the angle 1 can be reached only the long way, as 1 - 2 pi. */
#include "chain.h"

#include <clearway/roadmap.h>

#include <math.h>

static const double start[6];

static chain dial(double limit)
{
    chain arm = {0};
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0, 0), XYZ(0, 0, 1), limit);
    chain_add(&arm, CW_JOINT_FIXED, XYZ(1, 0, 0), XYZ(0, 0, 1), 0);
    return arm;
}

static cw_checker *dial_checker(double limit)
{
    const chain arm = dial(limit);
    return chain_checker(&arm, XYZ(cos(0.5), sin(0.5), 0), 0.05);
}

static cw_pose_goal on_dial(double angle)
{
    const chain arm = dial(7);
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = "b";
    chain_aim(&arm, &angle, &goal);
    return goal;
}

static cw_plan_request request_for(const cw_pose_goal *poses, size_t count)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal_poses = poses;
    request.goal_pose_count = count;
    request.time_limit = 120; /* so that a search without end fails */
    return request;
}

/* Destroys the plan. `end` gets the last state, if it is solved. */
static cw_plan_info finish(cw_plan *plan, size_t dof, double *end)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    if (info.outcome == CW_PLAN_SOLVED)
        memcpy(end, cw_plan_states(plan) + (info.state_count - 1) * dof, dof * sizeof *end);
    cw_plan_destroy(plan);
    return info;
}

static cw_plan_info plan_for(cw_checker *checker, const cw_plan_request *request, double *end)
{
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, request, &plan, &error));
    return finish(plan, cw_robot_dof(cw_checker_robot(checker)), end);
}

START_TEST(a_pose_is_reached_a_whole_turn_away)
{
    const cw_pose_goal goal = on_dial(1);
    cw_checker *checker = dial_checker(2 * M_PI);
    cw_plan_request request = request_for(&goal, 1);
    cw_roadmap *roadmap;
    cw_plan *plan;
    double end = 0;
    ASSERT_OK(cw_roadmap_create(checker, &(cw_roadmap_def)CW_ROADMAP_DEF_INIT, &roadmap, &error));
    ASSERT_OK(_i ? cw_roadmap_plan(roadmap, &request, &plan, &error)
                 : cw_plan_create(checker, &request, &plan, &error));
    const cw_plan_info info = finish(plan, 1, &end);
    ck_assert(info.outcome == CW_PLAN_SOLVED && info.goal_states == 2);
    ck_assert_double_eq_tol(end, 1 - 2 * M_PI, 1e-8);
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}
END_TEST

/* A puck slides on a table whose whole width is walled off beyond x = 0.1, and a post hides the
 * other goal. Planners without a limit on their samples would search for the nearer for ever. */
START_TEST(each_planner_passes_over_a_goal_that_has_no_path)
{
    static test_mesh walls;
    memset(&walls, 0, sizeof walls);
    mesh_add_triangle(&walls, XYZ(0.1, -9, -1), XYZ(0.1, 9, -1), XYZ(0.1, 0, 9));
    mesh_add_cube(&walls, XYZ(-0.4, 0, 0), 0.2);
    chain arm = {0};
    chain_add(&arm, CW_JOINT_PRISMATIC, start, XYZ(1, 0, 0), 1);
    chain_add(&arm, CW_JOINT_PRISMATIC, start, XYZ(0, 1, 0), 1);
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    cw_shape *shape = shape_of(mesh_def(&walls));
    ASSERT_OK(cw_world_add(cw_checker_world(checker), "walls", shape, NULL, &error));

    cw_pose_goal pose = CW_POSE_GOAL_INIT;
    pose.link = "b";
    pose.pose[0] = -0.9;
    cw_plan_request request = request_for(&pose, (size_t)_i % 2);
    request.goal = (const double[]){0.1, 0, 0.2, 0, -0.9, 0};
    request.goal_count = 3 - request.goal_pose_count;
    request.planner = cw_planner_built_in((size_t)_i / 2)->name;
    request.parameters = &(const cw_plan_parameter){"samples", 300};
    request.parameter_count = strstr(request.planner, "star") != NULL;
    double end[2] = {0};
    const cw_plan_info info = plan_for(checker, &request, end);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    ck_assert(info.goal == 2 && info.goal_states == 2 && info.state_count > 2);
    assert_at_pose(&arm, end, &pose);
    cw_shape_release(shape);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_failure_says_which_it_was)
{
    cw_checker *checker = dial_checker(2);
    const cw_pose_goal goals[] = {on_dial(2.5), on_dial(0.5), on_dial(1)};
    const cw_plan_outcome outcomes[] = {CW_PLAN_OUT_OF_REACH, CW_PLAN_GOAL_NOT_FREE,
                                        CW_PLAN_GAVE_UP};
    cw_plan_request request = request_for(goals, (size_t)_i + 1);
    request.parameters = &(const cw_plan_parameter){"samples", 100};
    request.parameter_count = 1;
    cw_plan *plan;
    cw_result obstruction = CW_RESULT_INIT;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_get_obstruction(plan, &obstruction);
    double end;
    const cw_plan_info info = finish(plan, 1, &end);
    ck_assert_int_eq(info.outcome, outcomes[_i]);
    ck_assert_uint_eq(info.goal_states, _i == 2);
    ck_assert_double_eq_tol(info.orientation_error, _i == 0 ? 0.499 : 0, 1e-6);
    ck_assert((obstruction.verdict == CW_VERDICT_BLOCKED) == (_i == 1));
    cw_checker_destroy(checker);
}
END_TEST

/* The first goal is the nearer, and is 4 mm from a post. */
START_TEST(a_goal_with_room_is_preferred)
{
    const chain arm = dial(2);
    cw_checker *checker = chain_checker(&arm, XYZ(1, 0.15, 0), 0.05);
    const cw_pose_goal goals[] = {on_dial(0.075), on_dial(-1)};
    cw_plan_request request = request_for(goals, 2);
    request.clearance = _i ? 0.01 : 0;
    double end;
    const cw_plan_info info = plan_for(checker, &request, &end);
    ck_assert(info.outcome == CW_PLAN_SOLVED && info.goal == (size_t)_i);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_batch_gives_each_query_its_own_poses)
{
    const chain arm = chain_of_six(2 * M_PI);
    cw_checker *checker = chain_checker(&arm, XYZ(0.5, 0.4, 0.2), 0.15);
    cw_pose_goal goals[6];
    for (int i = 0; i < 6; i++) {
        goals[i] = (cw_pose_goal)CW_POSE_GOAL_INIT;
        goals[i].link = "f";
        chain_aim(&arm, (const double[]){1.2 + 0.2 * i, -0.5, 1, 0, 1, 0}, &goals[i]);
    }
    goals[2].pose[2] = 9;
    cw_plan_request request = request_for(goals, 2);
    request.start = (const double[18]){0};
    cw_plan *plans[3];
    ASSERT_OK(cw_plan_batch(checker, &request, 3, plans, &error));
    for (size_t i = 0; i < 3; i++, request.goal_poses += 2) {
        double end[6] = {0}, alone[6] = {0};
        const cw_plan_info info = finish(plans[i], 6, end);
        ck_assert(info.outcome == CW_PLAN_SOLVED && (i != 1 || info.goal == 1));
        assert_at_pose(&arm, end, &request.goal_poses[info.goal]);
        plan_for(checker, &request, alone);
        ck_assert_mem_eq(end, alone, sizeof end);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_bad_set_of_goals_is_refused)
{
    cw_checker *checker = dial_checker(2);
    cw_plan_request request = request_for(NULL, 0);
    cw_plan *plan;
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_ARGUMENT, "goal");
    request.goal = (const double[]){-1, 3};
    request.goal_count = 2;
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_ARGUMENT, "index 1");
    request = request_for(NULL, 1);
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_ARGUMENT, "pose goals");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    int planners = 0;
    while (cw_planner_built_in((size_t)planners))
        planners++;
    tcase_add_loop_test(tests, a_pose_is_reached_a_whole_turn_away, 0, 2);
    tcase_add_loop_test(tests, each_planner_passes_over_a_goal_that_has_no_path, 0, 2 * planners);
    tcase_add_loop_test(tests, a_failure_says_which_it_was, 0, 3);
    tcase_add_loop_test(tests, a_goal_with_room_is_preferred, 0, 2);
    tcase_add_test(tests, a_batch_gives_each_query_its_own_poses);
    tcase_add_test(tests, a_bad_set_of_goals_is_refused);
}
