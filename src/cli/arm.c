#include "cli/arm.h"

#include "cli/attach.h"
#include "cli/tracking.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cli_is_arm(const cw_robot *robot)
{
    return cw_robot_motion(robot) == CW_MOTION_JOINTS;
}

cw_link_def cli_arm_link(const cw_robot *robot, size_t index)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(robot, index, &link, NULL);
    return link;
}

/* The link named by the first `length` bytes of `name`; its name is NULL if there is none. */
static cw_link_def link_named(const cw_robot *robot, const char *name, size_t length)
{
    for (size_t i = 0;; i++) {
        const cw_link_def link = cli_arm_link(robot, i);
        if (!link.name || (strlen(link.name) == length && strncmp(link.name, name, length) == 0))
            return link;
    }
}

bool cli_arm_link_moves(const cw_robot *robot, const char *name)
{
    while (name) {
        const cw_link_def link = link_named(robot, name, strlen(name));
        if (link.kind != CW_JOINT_FIXED && !link.held)
            return true;
        name = link.parent;
    }
    return false;
}

bool cli_arm_has_tracking(const cw_robot *robot)
{
    for (size_t i = 0; i < cw_robot_link_count(robot); i++)
        if (cli_arm_link(robot, i).tracking > 0)
            return true;
    return false;
}

bool cli_arm_is_chain(const cw_robot *robot)
{
    const char *last = NULL;
    for (size_t i = 0; i < cw_robot_link_count(robot); i++) {
        const cw_link_def link = cli_arm_link(robot, i);
        if (link.kind == CW_JOINT_FIXED || link.held || link.mimics)
            continue;
        const char *above = link.parent;
        while (last && above && strcmp(above, last) != 0)
            above = link_named(robot, above, strlen(above)).parent;
        if (last && !above)
            return false;
        last = link.name;
    }
    return true;
}

/* Reads NAME=NUMBER, giving the length of the name. */
static cw_status read_setting(const char *option, const char *text, size_t *length, double *value,
                              cw_error *error)
{
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    *value = equals ? strtod(equals + 1, &end) : NAN;
    if (!equals || end == equals + 1 || *end || !isfinite(*value))
        return CLI_MISUSE(error, "--%s must be a name, '=' and a number, not '%s'", option, text);
    *length = (size_t)(equals - text);
    return CW_OK;
}

static cw_status read_package_path(cli_arm *arm, cw_error *error)
{
    const char *folders[CLI_MOST_REPEATS];
    const size_t count = cli_values(arm->arguments, "package-path", folders);
    for (size_t i = 0; i < count; i++) {
        char *longer;
        if (asprintf(&longer, "%s:%s", i ? arm->package_path : "", folders[i]) < 0)
            return CW_OUT_OF_MEMORY(error, "reading the options");
        free(arm->package_path);
        arm->package_path = longer;
    }
    return CW_OK;
}

cw_status cli_arm_hold(cli_arm *arm, const char *option, const char *text, cw_error *error)
{
    cw_held_joint *held = &arm->held[arm->held_count++];
    size_t length;
    CW_TRY(read_setting(option, text, &length, &held->value, error));
    held->name = strndup(text, length);
    return held->name ? CW_OK : CW_OUT_OF_MEMORY(error, "reading the options");
}

cw_status cli_arm_read(cli_arm *arm, const cli_arguments *arguments, cw_scene_def *def,
                       cw_error *error)
{
    arm->arguments = arguments;
    arm->limits_file = cli_value(arguments, "limits");
    const char *settings[CLI_MOST_REPEATS];
    const size_t count = cli_values(arguments, "hold", settings);
    for (size_t i = 0; i < count; i++)
        CW_TRY(cli_arm_hold(arm, "hold", settings[i], error));
    CW_TRY(read_package_path(arm, error));
    int up = -1;
    CW_TRY(cli_choice(arguments, "gltf-up", &up, error));
    def->gltf_up = (cw_gltf_up)(CW_GLTF_UP_Y + up);
    def->ignore_visuals = cli_value(arguments, "ignore-visuals");
    def->move_passive = cli_value(arguments, "move-passive");
    def->srdf_file = cli_value(arguments, "srdf");
    def->group = cli_value(arguments, "group");
    def->package_path = arm->package_path;
    def->held = arm->held;
    def->held_count = arm->held_count;
    return CW_OK;
}

/* A name with a slip in it would otherwise wait for an object of that name. */
static cw_status require_object(cw_world *world, const char *name, cw_error *error)
{
    cw_world *copy;
    CW_TRY(cw_world_copy(world, &copy, error));
    const cw_status status = cw_world_remove(copy, name, error);
    cw_world_release(copy);
    return status == CW_ERROR_NOT_FOUND
               ? CLI_MISUSE(error, "there is no link or object named '%s'", name)
               : status;
}

static bool is_mover(const cli_arm *arm, const char *name)
{
    for (size_t i = 0; i < arm->mover_count; i++)
        if (strcmp(arm->movers[i], name) == 0)
            return true;
    return false;
}

/* Names may hold colons themselves. */
static cw_status allow(const cli_arm *arm, const cw_scene_info *scene, const char *text,
                       cw_robot **out, cw_error *error)
{
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const cw_allowed_pair pair = {link_named(scene->robot, text, (size_t)(colon - text)).name,
                                      colon + 1};
        if (!pair.first)
            continue;
        if (strcmp(pair.second, "*") != 0 && !is_mover(arm, pair.second) &&
            !link_named(scene->robot, pair.second, strlen(pair.second)).name)
            CW_TRY(require_object(scene->world, pair.second, error));
        return cw_robot_allow(scene->robot, &pair, 1, out, error);
    }
    return CLI_MISUSE(error, "it must be one of the robot's links, ':', and a link or an object");
}

static cw_status set_margin(const cw_scene_info *scene, const char *text, cw_robot **out,
                            cw_error *error)
{
    size_t length;
    double margin;
    CW_TRY(read_setting("link-margin", text, &length, &margin, error));
    const cw_link_def link = link_named(scene->robot, text, length);
    if (!link.name)
        return CLI_MISUSE(error, "the robot has no link named '%.*s'", (int)length, text);
    if (link.part_count == 0)
        return CLI_MISUSE(error, "link '%s' has no shape to keep clear", link.name);
    return cw_robot_with_margin(scene->robot, link.name, margin, out, error);
}

static void replace_robot(cli_arm *arm, cw_scene_info *scene, cw_robot *changed)
{
    cw_robot_release(arm->robot);
    scene->robot = arm->robot = changed;
}

static cw_status apply_files(cli_arm *arm, cw_motion_file *motion, cw_scene_info *scene,
                             cw_error *error)
{
    cw_robot *changed = NULL;
    if (motion)
        CW_TRY(cw_motion_file_equip(motion, scene->robot, &changed, error));
    if (changed)
        replace_robot(arm, scene, changed);
    if (!arm->limits_file)
        return CW_OK;
    if (!cli_is_arm(scene->robot))
        return CLI_MISUSE(error, "--limits is only for a robot that is a URDF");
    arm->limits = (cw_limits_file_info)CW_LIMITS_FILE_INFO_INIT;
    CW_TRY(cw_limits_file_read(arm->limits_file, scene->robot, &changed, &arm->limits, error));
    replace_robot(arm, scene, changed);
    return CW_OK;
}

cw_status cli_arm_equip(cli_arm *arm, cw_motion_file *motion, cw_scene_info *scene, cw_error *error)
{
    static const struct {
        const char *option;
        cw_status (*apply)(const cw_scene_info *, const char *, cw_robot **, cw_error *);
    } changes[] = {{"tracking", cli_tracking},
                   {"attach", cli_attach},
                   {"allow", NULL},
                   {"link-margin", set_margin}};
    if (cli_value(arm->arguments, "tracking") && !cli_is_arm(scene->robot))
        return CLI_MISUSE(error,
                          "--tracking is for an arm's joints: for a rigid body, use --margin");
    CW_TRY(apply_files(arm, motion, scene, error));
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const char *option = changes[i].option, *values[CLI_MOST_REPEATS];
        values[0] = cli_value(arm->arguments, option); /* if it cannot be repeated */
        const size_t count = values[0] ? 1 : cli_values(arm->arguments, option, values);
        if (count > 0 && !cli_is_arm(scene->robot))
            return CLI_MISUSE(error, "--%s is only for a robot that is a URDF", option);
        for (size_t k = 0; k < count; k++) {
            cw_robot *changed;
            cw_error cause;
            const cw_status status = changes[i].apply
                                         ? changes[i].apply(scene, values[k], &changed, &cause)
                                         : allow(arm, scene, values[k], &changed, &cause);
            if (status != CW_OK)
                return CW_FAIL(error, status, "--%s '%s': %s", option, values[k], cause.message);
            replace_robot(arm, scene, changed);
        }
    }
    return CW_OK;
}

void cli_arm_close(cli_arm *arm)
{
    for (size_t i = 0; i < arm->held_count; i++)
        free((char *)arm->held[i].name);
    free(arm->package_path);
    cw_robot_release(arm->robot);
}

static cw_coordinate coordinate_of(const cw_robot *robot, size_t index)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    (void)cw_robot_get_coordinate(robot, index, &coordinate, NULL);
    return coordinate;
}

json_t *cli_arm_joints_json(const cw_robot *robot)
{
    json_t *names = json_array();
    for (size_t i = 0; i < cw_robot_dof(robot); i++)
        (void)json_array_append_new(names, cli_json_text(coordinate_of(robot, i).name));
    return names;
}
