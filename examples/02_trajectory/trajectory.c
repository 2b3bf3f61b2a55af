/* From a URDF to a proved trajectory, which takes the hand round a screen to a pose. */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/timing.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_checker *make_checker(void)
{
    cw_scene_def files = CW_SCENE_DEF_INIT;
    files.robot_file = "examples/cell/arm.urdf";
    files.world_file = "examples/cell/cell.yaml";
    cw_scene *scene;
    require(cw_scene_load(&files, &scene, &error));
    cw_scene_info cell = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &cell);
    cw_robot *arm;
    require(cw_limits_file_load("examples/cell/joint_limits.yaml", cell.robot, &arm, &error));

    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.005;
    cw_checker *checker;
    require(cw_checker_create(arm, cell.world, &def, &checker, &error));
    cw_robot_release(arm); /* the checker keeps what it needs */
    cw_scene_destroy(scene);
    return checker;
}

int main(void)
{
    cw_checker *checker = make_checker();
    const double start[6] = {-1, 0, 0.5, 0, 0.5, 0};
    const double pose[7] = {0, 0.55, 0.48, 0, 0, 0.71, 0.71}; /* x y z qx qy qz qw */

    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = "hand";
    memcpy(goal.pose, pose, sizeof pose);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal_poses = &goal;
    request.goal_pose_count = 1;
    cw_plan *plan;
    require(cw_plan_create(checker, &request, &plan, &error));

    cw_timing_request timing = CW_TIMING_REQUEST_INIT;
    timing.plan = plan; /* one without a path is an error */
    cw_trajectory *trajectory;
    cw_result result = CW_RESULT_INIT;
    require(cw_time_path(checker, &timing, &trajectory, &result, &error));
    const bool proved = result.verdict == CW_VERDICT_FREE;
    if (proved) {
        require(cw_trajectory_file_write("reach.yaml", trajectory, &error));
        cw_trajectory_def points = CW_TRAJECTORY_DEF_INIT;
        cw_trajectory_get_def(trajectory, &points);
        printf("reach.yaml is proved, and lasts %.2f s\n", points.times[points.point_count - 1]);
    }

    cw_assumptions *assumptions;
    require(cw_checker_assumptions(checker, &assumptions, &error));
    printf("assumptions: %s\n", cw_assumptions_summary(assumptions));
    cw_assumptions_destroy(assumptions);
    cw_trajectory_destroy(trajectory);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    return !proved;
}
