#include "cli/robots.h"

#include "cli/attach.h"
#include "cli/files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* In place of a robot's number, for an option before the first of several. */
#define NO_ROBOT SIZE_MAX

static const char *option_at(const cli_arguments *arguments, size_t index)
{
    return arguments->options[arguments->repeated[index]]->name;
}

static bool is_option(const cli_arguments *arguments, size_t index, const char *name)
{
    return strcmp(option_at(arguments, index), name) == 0;
}

/* Reads FILE or NAME=FILE. A file's own name may hold a '='. */
static cw_status add_robot(cli_arm *arm, const cw_urdf_def *common, const char *text,
                           cw_error *error)
{
    if (arm->robot_count == CW_MAX_ROBOTS)
        return CLI_MISUSE(error, "--robot is given more than %d times", CW_MAX_ROBOTS);
    cli_robot *own = &arm->robot_options[arm->robot_count];
    cw_urdf_def *def = &arm->robots[arm->robot_count++];
    *def = *common;
    def->urdf_file = text;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || access(text, F_OK) == 0)
        return CW_OK;
    char *prefix;
    if (asprintf(&prefix, "%.*s%s", (int)(equals - text), text,
                 strchr("_/", equals[-1]) ? "" : "/") < 0)
        return CW_OUT_OF_MEMORY(error, "reading the options");
    def->prefix = own->prefix = prefix;
    def->urdf_file = equals + 1;
    return CW_OK;
}

/* The --robot that an option follows. A lone robot has all of them. */
static size_t robot_before(const cli_arm *arm, size_t index)
{
    size_t robots = 0;
    for (size_t i = 0; i < index; i++)
        robots += is_option(arm->arguments, i, "robot");
    return robots > 0 ? robots - 1 : arm->robot_count <= 1 ? 0 : NO_ROBOT;
}

/* The robot of the joint that an option names, by its prefix or else by the option's place. *name
 * gets the option's value without that prefix. */
static size_t robot_of_joint(const cli_arm *arm, size_t index, const char **name)
{
    const char *text = *name = arm->arguments->repeats[index];
    size_t robot = robot_before(arm, index);
    for (size_t i = 0; i < arm->robot_count; i++) {
        const char *prefix = arm->robots[i].prefix;
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an option has a value */
        if (prefix && strncmp(text, prefix, strlen(prefix)) == 0 && text + strlen(prefix) > *name) {
            robot = i;
            *name = text + strlen(prefix);
        }
    }
    return robot;
}

static cw_status refuse_place(const cli_arm *arm, size_t index, cw_error *error)
{
    return CLI_MISUSE(error, "there are several robots, so put --%s after the --robot it is for",
                      option_at(arm->arguments, index));
}

/* Gives the value of an option that a robot has once at most. */
static cw_status read_once(const cli_arm *arm, size_t robot, const char *option, const char **value,
                           cw_error *error)
{
    const cli_arguments *arguments = arm->arguments;
    *value = NULL;
    for (size_t i = 0; i < arguments->repeat_count; i++) {
        if (!is_option(arguments, i, option))
            continue;
        if (robot_before(arm, i) == NO_ROBOT)
            return refuse_place(arm, i, error);
        if (robot_before(arm, i) != robot)
            continue;
        if (*value && strcmp(*value, arguments->repeats[i]) != 0)
            return CLI_MISUSE(error, "--%s is given twice, with different values%s", option,
                              arm->robot_count > 1 ? ": put each after its own --robot" : "");
        *value = arguments->repeats[i];
    }
    return CW_OK;
}

static cw_status read_joints(cli_arm *arm, size_t robot, cw_error *error)
{
    cw_urdf_def *def = &arm->robots[robot];
    def->held = arm->held + arm->held_count;
    def->moved = arm->moved + arm->moved_count;
    for (size_t i = 0; i < arm->arguments->repeat_count; i++) {
        const bool holds = is_option(arm->arguments, i, "hold");
        if (!holds && !is_option(arm->arguments, i, "move"))
            continue;
        const char *name;
        const size_t owner = robot_of_joint(arm, i, &name);
        if (owner == NO_ROBOT)
            return refuse_place(arm, i, error);
        if (owner == robot && holds) {
            CW_TRY(cli_arm_hold(arm, "hold", name, error));
            def->held_count++;
        } else if (owner == robot) {
            arm->moved[arm->moved_count++] = name;
            def->moved_count++;
        }
    }
    return CW_OK;
}

static cw_status read_base(cli_arm *arm, size_t robot, cw_error *error)
{
    const char *text;
    CW_TRY(read_once(arm, robot, "base", &text, error));
    if (!text)
        return CW_OK;
    double *pose = arm->robot_options[robot].base;
    pose[6] = 1;
    arm->robots[robot].base = pose;
    cw_error cause;
    const cw_status status = cli_read_pose(text, pose, &cause);
    return status == CW_OK ? CW_OK : CW_FAIL(error, status, "--base: %s", cause.message);
}

static cw_status read_robot(cli_arm *arm, size_t robot, cw_error *error)
{
    cw_urdf_def *def = &arm->robots[robot];
    const char *still, *files[CLI_MOST_REPEATS], **limits = &arm->robot_options[robot].limits_file;
    CW_TRY(read_once(arm, robot, "srdf", &def->srdf_file, error));
    CW_TRY(read_once(arm, robot, "group", &def->group, error));
    CW_TRY(read_once(arm, robot, "still", &still, error));
    def->still = still;
    if (cli_values(arm->arguments, "limits", files) == 1)
        *limits = files[0]; /* a lone file is for every robot */
    else
        CW_TRY(read_once(arm, robot, "limits", limits, error));
    CW_TRY(read_base(arm, robot, error));
    return read_joints(arm, robot, error);
}

cw_status cli_robots_read(cli_arm *arm, const cw_urdf_def *common, cw_error *error)
{
    arm->robots[0] = *common; /* without a --robot, the scene refuses what is only for a URDF */
    for (size_t i = 0; i < arm->arguments->repeat_count; i++)
        if (is_option(arm->arguments, i, "robot"))
            CW_TRY(add_robot(arm, common, arm->arguments->repeats[i], error));
    for (size_t i = 0; i == 0 || i < arm->robot_count; i++)
        CW_TRY(read_robot(arm, i, error));
    return CW_OK;
}

/* 0 is no factor. */
static double slower(double a, double b)
{
    return a == 0 || (b != 0 && b < a) ? b : a;
}

/* All robots share one clock, so the least scaling holds for all. */
static void join_limits(cw_limits_file_info *all, const cw_limits_file_info *own)
{
    all->velocity_scaling = slower(all->velocity_scaling, own->velocity_scaling);
    all->acceleration_scaling = slower(all->acceleration_scaling, own->acceleration_scaling);
    for (size_t i = 0; i < CW_MAX_JOINTS; i++)
        all->never_wraps[i] |= own->never_wraps[i];
}

cw_status cli_robots_limit(cli_arm *arm, const cw_robot *robot, cw_robot **out, cw_error *error)
{
    *out = NULL;
    arm->limits = (cw_limits_file_info)CW_LIMITS_FILE_INFO_INIT;
    for (size_t i = 0; i < arm->robot_count; i++) {
        const cli_robot *own = &arm->robot_options[i];
        if (!own->limits_file)
            continue;
        cw_limits_file_info info = CW_LIMITS_FILE_INFO_INIT;
        cw_robot *before = *out;
        const cw_status status = cw_limits_file_read_prefixed(
            own->limits_file, own->prefix, before ? before : robot, out, &info, error);
        cw_robot_release(before);
        CW_TRY(status);
        join_limits(&arm->limits, &info);
    }
    return CW_OK;
}

bool cli_robots_have_file(const cli_arm *arm, const char *file)
{
    for (size_t i = 0; i < arm->robot_count; i++)
        if (cli_same_file(file, arm->robots[i].urdf_file) ||
            cli_same_file(file, arm->robots[i].srdf_file) ||
            cli_same_file(file, arm->robot_options[i].limits_file))
            return true;
    return false;
}
