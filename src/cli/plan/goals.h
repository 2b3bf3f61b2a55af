/* The goals of `clearway plan` that are poses. */
#ifndef CW_CLI_PLAN_GOALS_H
#define CW_CLI_PLAN_GOALS_H

#include "cli/options.h"

#include <clearway/pose_goal.h>
#include <clearway/robot.h>

// clang-format off
#define CLI_GOAL_POSE_OPTIONS                                                                      \
    {"goal-pose", "\"LINK: POSE\"...", "x y z qx qy qz qw, or x y z; repeat for alternatives", 0}, \
    {"tool", "\"POSE\"", "the frame on the link that is to get there", 0},                         \
    {"position-tolerance", "T", "a distance, or \"X Y Z\" along the goal's axes (1e-4)", 0},       \
    {"orientation-tolerance", "A", "about each axis, or \"X Y Z\"; 3.15 is free (1e-3)", 0}
// clang-format on

/* Start it as {0}, and close it whatever has failed. */
typedef struct cli_goal_poses {
    cw_pose_goal *items; /* their links' names are the robot's */
    size_t count;
} cli_goal_poses;

/* Reads --goal-pose and the options that go with it. Without them, there are no poses. */
cw_status cli_goal_poses_read(cli_goal_poses *poses, const cli_arguments *arguments,
                              const cw_robot *robot, cw_error *error);

/* The number, from 0, of the --goal-pose that gave one of the items. */
size_t cli_goal_poses_option(const cli_goal_poses *poses, size_t item);

void cli_goal_poses_close(cli_goal_poses *poses);

#endif
