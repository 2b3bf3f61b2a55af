/* An arm takes a cup from a table, carries it upright past a screen, and sets it on a shelf.
 * It writes motion.yaml, and has `clearway view` write motion.html. */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/timing.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CELL "examples/cell/"
static cw_error error;
static cw_scene_info cell = CW_SCENE_INFO_INIT;
static cw_trajectory *motion;                     /* all the moves so far */
static double state[6] = {-1, 0, 0.5, 0, 0.5, 0}; /* where they end */

static void require(bool succeeded, const char *why)
{
    if (!succeeded) {
        (void)fprintf(stderr, "%s\n", why);
        exit(1);
    }
}

#define TRY(call) require((call) == CW_OK, error.message)

/* Waits, and takes the hand to a pose. Returns when it arrives. */
static double move(cw_robot *arm, cw_plan_request request, double pause, const double pose[7])
{
    cw_checker *checker;
    TRY(cw_checker_create(arm, cell.world, NULL, &checker, &error));
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = "hand";
    memcpy(goal.pose, pose, sizeof goal.pose);
    request.start = state;
    request.goal_poses = &goal;
    request.goal_pose_count = 1;
    cw_plan *plan;
    TRY(cw_plan_create(checker, &request, &plan, &error));

    cw_timing_request timing = CW_TIMING_REQUEST_INIT;
    timing.plan = plan; /* with its line or its constraints; one without a path is an error */
    timing.after = motion;
    timing.pause = pause;
    cw_trajectory *longer;
    cw_result result = CW_RESULT_INIT;
    TRY(cw_time_path(checker, &timing, &longer, &result, &error));
    require(result.verdict == CW_VERDICT_FREE, "the trajectory was not proved");
    cw_trajectory_destroy(motion);
    motion = longer;
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_trajectory_def points = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(motion, &points);
    memcpy(state, points.positions + 6 * (points.point_count - 1), sizeof state);
    return points.times[points.point_count - 1];
}

int main(void)
{
    cw_scene_def files = CW_SCENE_DEF_INIT;
    files.robot_file = CELL "arm.urdf";
    files.world_file = CELL "cell.yaml";
    cw_scene *scene;
    TRY(cw_scene_load(&files, &scene, &error));
    cw_scene_get_info(scene, &cell);
    cw_robot *empty, *holding, *emptied;
    TRY(cw_limits_file_load(CELL "joint_limits.yaml", cell.robot, &empty, &error));

    cw_constraint cup_upright = CW_CONSTRAINT_INIT; /* to within 0.05 rad */
    cup_upright.link = "cup";
    cw_plan_request freely = CW_PLAN_REQUEST_INIT, straight = freely, upright = freely;
    straight.linear = true;
    upright.constraints = &cup_upright;
    upright.constraint_count = 1;

    move(empty, freely, 0, (double[]){0.45, 0, 0.25, 0, 0, 0, 1});
    const double grasped = move(empty, straight, 0, (double[]){0.55, 0, 0.25, 0, 0, 0, 1});
    cw_pick_def pick = CW_PICK_DEF_INIT;
    pick.object = "cup";
    pick.link = "hand";
    pick.supports = (const char *const[]){"table", "shelf"};
    pick.support_count = 2;
    TRY(cw_robot_pick(empty, cell.world, &pick, state, &holding, &error));
    move(holding, straight, 0.5, (double[]){0.55, 0, 0.33, 0, 0, 0, 1}); /* the jaws close; lift */
    move(holding, upright, 0, (double[]){0, 0.55, 0.48, 0, 0, 0.71, 0.71}); /* carry */
    const double placed = move(holding, straight, 0, (double[]){0, 0.55, 0.4, 0, 0, 0.71, 0.71});
    TRY(cw_robot_place(holding, cell.world, "cup", state, &emptied, &error));
    move(emptied, straight, 0.5, (double[]){0, 0.45, 0.4, 0, 0, 0.71, 0.71}); /* open; retreat */
    TRY(cw_trajectory_file_write("motion.yaml", motion, &error));

    char carry[99];
    (void)snprintf(carry, sizeof carry, "cup: hand %.9f %.9f table shelf", grasped, placed);
    execlp("clearway", "clearway", "view", "--robot", CELL "arm.urdf", "--world", CELL "cell.yaml",
           "--limits", CELL "joint_limits.yaml", "--carry", carry, "motion.yaml", "-o",
           "motion.html", (char *)NULL);
    require(false, "motion.yaml is written, but the clearway command is not on the PATH");
}
