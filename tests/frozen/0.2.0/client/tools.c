/* Pose goals, straight moves, constraints, batches of plans, and the stored roadmap. */
#include "added.h"

static cw_pose_goal finger_at(double x, double y, double z)
{
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = "finger";
    memcpy(goal.pose, AT(x, y, z), sizeof goal.pose);
    for (int k = 0; k < 3; k++)
        goal.orientation_tolerance[k] = INFINITY;
    return goal;
}

static cw_plan_request request_from(const double *start)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.time_limit = 200;
    return request;
}

/* Destroys the plan. */
static cw_plan_info info_of(cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    cw_plan_destroy(plan);
    return info;
}

static cw_plan_info planned(cw_checker *checker, const cw_plan_request *request)
{
    cw_plan *plan;
    OK(cw_plan_create(checker, request, &plan, &error));
    return info_of(plan);
}

static void reach_a_pose(cw_checker *checker)
{
    const cw_pose_goal goals[] = {finger_at(0, 3, 0.2), finger_at(0, 1.05, 0.2)};
    cw_ik_request ik = CW_IK_REQUEST_INIT;
    ik.goals = &goals[1];
    ik.near = LEFT;
    ik.most_solutions = 1;
    double state[3];
    cw_ik_result found = CW_IK_RESULT_INIT;
    OK(cw_ik_solve(checker, &ik, state, NULL, &found, &error));
    EXPECT(found.count == 1);
    NEAR(state[0], acos(0), 1e-3);
    NEAR(state[2], 0.05, 1e-3);

    cw_plan_request request = request_from(RIGHT);
    request.goal_poses = goals;
    request.goal_pose_count = 1;
    EXPECT(planned(checker, &request).outcome == CW_PLAN_OUT_OF_REACH);
    request.goal_pose_count = 2;
    const cw_plan_info info = planned(checker, &request);
    EXPECT(info.outcome == CW_PLAN_SOLVED && info.goal == 1);
}

static void go_straight(cw_checker *checker)
{
    cw_plan_request request = request_from(LEFT);
    request.goal = LIST(1, 0, 0.08);
    request.linear = true;
    request.line_link = "finger";
    const cw_plan_info info = planned(checker, &request);
    EXPECT(info.outcome == CW_PLAN_SOLVED);
    NEAR(info.line_length, 0.08, 1e-9);

    cw_constraint upright = CW_CONSTRAINT_INIT;
    upright.link = "finger";
    const cw_robot *arm = cw_checker_robot(checker);
    cw_constraint_result kept = CW_CONSTRAINT_RESULT_INIT;
    OK(cw_check_path_constraints(arm, LIST(1, 0, 0, 2, 0, 0), 2, &upright, 1, &kept, &error));
    EXPECT(kept.verdict == CW_VERDICT_FREE);
    OK(cw_check_path_constraints(arm, LIST(1, 0, 0, 2, 0.1, 0), 2, &upright, 1, &kept, &error));
    EXPECT(kept.verdict == CW_VERDICT_BLOCKED);
}

static void plan_two(cw_checker *checker)
{
    cw_plan_request request = request_from(LIST(-1, 0, 0, -1, 0, 0));
    request.goal = LIST(1, 0, 0, 0, 0, 0);
    request.clearance = 0.02;
    cw_plan *plans[2];
    OK(cw_plan_batch(checker, &request, 2, plans, &error));
    EXPECT(info_of(plans[0]).outcome == CW_PLAN_SOLVED);
    NAMED(cw_plan_outcome_name(info_of(plans[1]).outcome), "goal_not_free");
}

/* With no new samples, a path can only use the stored nodes. */
static void open_roadmap(cw_checker *checker)
{
    cw_roadmap *roadmap;
    OK(cw_roadmap_load(checker, RELEASE "stored/arm.roadmap", &roadmap, &error));
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(roadmap, &info);
    EXPECT(info.nodes == 24 && info.edges >= 24);
    cw_plan_request request = request_from(RIGHT);
    request.goal = LEFT;
    request.parameters = &(cw_plan_parameter){"samples", 1};
    request.parameter_count = 1;
    cw_plan *plan;
    OK(cw_roadmap_plan(roadmap, &request, &plan, &error));
    EXPECT(info_of(plan).outcome == CW_PLAN_SOLVED);
    cw_roadmap_destroy(roadmap);
}

void use_tools(void)
{
    cw_checker *checker = timed_arm_and_post();
    reach_a_pose(checker);
    go_straight(checker);
    plan_two(checker);
    open_roadmap(checker);
    cw_checker_destroy(checker);
}
