/* The options that shape an arm, and what the commands say of one. */
#ifndef CW_CLI_ARM_H
#define CW_CLI_ARM_H

#include "cli/options.h"
#include "cli/report.h"

#include <clearway/io.h>

/* The options that decide an arm's shape and states. */
// clang-format off
#define CLI_URDF_OPTIONS                                                                           \
    {"srdf", "FILE", "an arm's groups, and its links that may touch", 0},                          \
    {"group", "NAME", "move only the joints of this group of the SRDF", 0},                        \
    {"hold", "JOINT=VALUE...", "keep a joint at a value; may be repeated", 0},                     \
    {"move", "JOINT...", "free a virtual joint, or any held one; may be repeated", 0},             \
    {"base", "POSE", "where the arm's root stands: \"x y z\" or \"x y z qx qy qz qw\"", 0},        \
    {"still", NULL, "hold every joint of this one of several robots", 0},                          \
    {"package-path", "DIR...", "where to seek package://; may be repeated", 0},                    \
    {"move-passive", NULL, "the SRDF's passive joints are in the state, not held", 0},             \
    {"ignore-visuals", NULL, "do not check links that have only a <visual>", 0},                   \
    {"gltf-up", "y|z", "the axis of an arm's glTF meshes that is their link's z", 0}
#define CLI_ARM_OPTIONS                                                                            \
    CLI_URDF_OPTIONS,                                                                              \
    {"attach", "\"NAME=LINK:SHAPE@POSE\"...",                                                      \
     "carry a mesh, or such as \"cup=hand:sphere 0.04@0 0 0.1\"", 0}
// clang-format on

/* What one --robot has besides its def. */
typedef struct cli_robot {
    char *prefix;
    double base[7];
    const char *limits_file;
} cli_robot;

/* Start it as {0}, and close it whatever has failed. */
typedef struct cli_arm {
    const cli_arguments *arguments;
    cw_urdf_def robots[CW_MAX_ROBOTS]; /* for cw_urdf_load_cell; the first may be a mesh */
    cli_robot robot_options[CW_MAX_ROBOTS];
    size_t robot_count;
    const char *limits_file;    /* the first */
    cw_limits_file_info limits; /* all 0 without such a file */
    char *package_path;
    cw_held_joint held[CLI_MOST_REPEATS];
    size_t held_count;
    const char *moved[CLI_MOST_REPEATS];
    size_t moved_count;
    const char *const
        *movers; /* borrowed: names that --allow and --rest take, besides the world's */
    size_t mover_count;
    cw_robot *robot; /* NULL until an option changes the scene's */
} cli_arm;

/* Fills the part of `def` that is for a URDF. `arguments` must outlive `arm`. */
cw_status cli_arm_read(cli_arm *arm, const cli_arguments *arguments, cw_scene_def *def,
                       cw_error *error);

/* Adds the held joint JOINT=VALUE, which came with `option`. */
cw_status cli_arm_hold(cli_arm *arm, const char *option, const char *text, cw_error *error);

/* Applies the start in `motion`, which may be NULL, and then --limits, --tracking, --attach,
 * --allow, --link-margin and --rest. Puts the robot that results in `scene`. */
cw_status cli_arm_equip(cli_arm *arm, cw_motion_file *motion, cw_scene_info *scene,
                        cw_error *error);

void cli_arm_close(cli_arm *arm);

bool cli_is_arm(const cw_robot *robot);

/* Its name is NULL if there is no such link. */
cw_link_def cli_arm_link(const cw_robot *robot, size_t index);

/* Whether a joint that is neither fixed nor held lies between a link and the world. */
bool cli_arm_link_moves(const cw_robot *robot, const char *name);

/* Whether two links belong to two robots of a cell. */
bool cli_arm_are_of_two_robots(const cw_robot *robot, size_t link, size_t other);

bool cli_arm_has_tracking(const cw_robot *robot);

/* Whether each joint of a state carries the next. */
bool cli_arm_is_chain(const cw_robot *robot);

/* The names of a state's values. */
json_t *cli_arm_joints_json(const cw_robot *robot);

#endif
