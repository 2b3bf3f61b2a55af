#include "cli/plan/goals.h"

#include "cli/arm.h"
#include "cli/attach.h"
#include "cli/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads one number for all three axes, or one for each. */
static cw_status read_tolerance(const cli_arguments *arguments, const char *name, const char *unit,
                                double values[3], size_t *count, cw_error *error)
{
    const char *text = cli_value(arguments, name);
    *count = 0;
    if (!text)
        return CW_OK;
    if (cli_read_numbers(name, text, 1, 3, values, count, NULL) != CW_OK)
        return CLI_MISUSE(error, "--%s must be one number or three, in %s, not '%s'", name, unit,
                          text);
    for (size_t k = 0; k < 3; k++) {
        values[k] = values[k % *count];
        if (values[k] < 0)
            return CLI_MISUSE(error, "--%s cannot be negative", name);
    }
    return CW_OK;
}

/* `count` gets 3 for a position alone, or 7. */
static cw_status read_pose(const char *option, const char *text, double pose[7], size_t *count,
                           cw_error *error)
{
    cw_error cause;
    const cw_status status = cli_read_counted_pose(text, pose, count, &cause);
    return status == CW_OK ? CW_OK : CW_FAIL(error, status, "%s: %s", option, cause.message);
}

static cw_status read_common(const cli_arguments *arguments, cw_pose_goal *goal, cw_error *error)
{
    size_t count;
    CW_TRY(read_tolerance(arguments, "position-tolerance", "metres", goal->position_tolerance,
                          &count, error));
    goal->region = count == 3 ? CW_GOAL_BOX : CW_GOAL_ELLIPSOID;
    CW_TRY(read_tolerance(arguments, "orientation-tolerance", "radians",
                          goal->orientation_tolerance, &count, error));
    const char *tool = cli_value(arguments, "tool");
    return tool ? read_pose("--tool", tool, goal->tool, &count, error) : CW_OK;
}

/* `text` is "LINK: POSE". A link's name may hold colons too. */
static cw_status read_goal(const cw_robot *robot, const char *text, cw_pose_goal *goal,
                           cw_error *error)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return CLI_MISUSE(
            error, "--goal-pose '%s' names no link: write \"LINK: x y z qx qy qz qw\"", text);
    cw_error cause;
    if (cli_read_link(robot, text, (size_t)(colon - text), &goal->link, &cause) != CW_OK)
        return CLI_MISUSE(error, "--goal-pose: %s", cause.message);
    if (!cli_arm_link_moves(robot, goal->link))
        return CLI_MISUSE(error, "--goal-pose: no joint that is free to move carries '%s'",
                          goal->link);
    size_t count;
    CW_TRY(read_pose("--goal-pose", colon + 1, goal->pose, &count, error));
    for (int k = 0; k < 3 && count == 3; k++)
        goal->orientation_tolerance[k] = INFINITY;
    return CW_OK;
}

/* `text` has one goal, or several with '&' between them, and is cut apart. */
static cw_status read_joined(cli_goal_poses *poses, const cw_robot *robot, char *text,
                             const cw_pose_goal *common, cw_error *error)
{
    while (text) {
        cw_pose_goal goal = *common;
        CW_TRY(read_goal(robot, strsep(&text, "&"), &goal, error));
        goal.with_next = text != NULL;
        cw_pose_goal *items = reallocarray(poses->items, poses->count + 1, sizeof goal);
        if (!items)
            return CW_OUT_OF_MEMORY(error, "reading the goals");
        poses->items = items;
        items[poses->count++] = goal;
    }
    return CW_OK;
}

static cw_status refuse_idle_options(const cli_goal_poses *poses, const cli_arguments *arguments,
                                     cw_error *error)
{
    static const char *const names[] = {"tool", "position-tolerance", "orientation-tolerance"};
    for (size_t i = 0; i < sizeof names / sizeof *names && poses->count == 0; i++)
        if (cli_value(arguments, names[i]))
            return CLI_MISUSE(error, "--%s needs --goal-pose", names[i]);
    bool oriented = false;
    for (size_t i = 0; i < poses->count; i++)
        oriented |= isfinite(poses->items[i].orientation_tolerance[0]);
    if (!oriented && cli_value(arguments, "orientation-tolerance"))
        return CLI_MISUSE(error, "--orientation-tolerance needs a --goal-pose with a quaternion");
    return CW_OK;
}

cw_status cli_goal_poses_read(cli_goal_poses *poses, const cli_arguments *arguments,
                              const cw_robot *robot, cw_error *error)
{
    const char *texts[CLI_MOST_REPEATS];
    const size_t count = cli_values(arguments, "goal-pose", texts);
    if (count > 0 && !cli_is_arm(robot))
        return CLI_MISUSE(error, "--goal-pose is for an arm: give a rigid body's pose as --goal");
    if (count > 0 && cli_value(arguments, "goal"))
        return CLI_MISUSE(error, "give --goal or --goal-pose, not both");
    cw_pose_goal common = CW_POSE_GOAL_INIT;
    CW_TRY(read_common(arguments, &common, error));
    for (size_t i = 0; i < count; i++) {
        char *text = strdup(texts[i]);
        if (!text)
            return CW_OUT_OF_MEMORY(error, "reading the goals");
        const cw_status status = read_joined(poses, robot, text, &common, error);
        free(text);
        CW_TRY(status);
    }
    return refuse_idle_options(poses, arguments, error);
}

size_t cli_goal_poses_option(const cli_goal_poses *poses, size_t item)
{
    size_t option = 0;
    for (size_t i = 0; i < item; i++)
        option += !poses->items[i].with_next;
    return option;
}

void cli_goal_poses_close(cli_goal_poses *poses)
{
    free(poses->items);
}
