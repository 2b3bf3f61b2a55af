#include "cli/arm.h"

#include "cli/attach.h"
#include "cli/names.h"
#include "cli/rest.h"
#include "cli/robots.h"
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

static cw_link_def link_named(const cw_robot *robot, const char *name)
{
    return cli_arm_link(robot, cw_robot_find_link(robot, name));
}

bool cli_arm_link_moves(const cw_robot *robot, const char *name)
{
    while (name) {
        const cw_link_def link = link_named(robot, name);
        if (link.kind != CW_JOINT_FIXED && !link.held)
            return true;
        name = link.parent;
    }
    return false;
}

/* The name of the root of a link's robot in a cell, or NULL. */
static const char *robot_of(const cw_robot *robot, size_t index)
{
    cw_link_def link = cli_arm_link(robot, index);
    while (link.parent)
        link = cli_arm_link(robot, cw_robot_find_link(robot, link.parent));
    return link.own_robot ? link.name : NULL;
}

bool cli_arm_are_of_two_robots(const cw_robot *robot, size_t link, size_t other)
{
    return robot_of(robot, link) != robot_of(robot, other);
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
            above = link_named(robot, above).parent;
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

/* The fields for one plain robot are the first one's. */
static void describe_robots(const cli_arm *arm, cw_scene_def *def)
{
    const cw_urdf_def *first = arm->robots;
    def->robot_file = first->urdf_file;
    def->srdf_file = first->srdf_file;
    def->group = first->group;
    def->package_path = first->package_path;
    def->held = first->held;
    def->held_count = first->held_count;
    def->ignore_visuals = first->ignore_visuals;
    def->move_passive = first->move_passive;
    def->gltf_up = first->gltf_up;
    if (arm->robot_count > 1 || first->prefix || first->base || first->moved_count ||
        first->still) {
        def->robots = first;
        def->robot_count = arm->robot_count > 0 ? arm->robot_count : 1;
    }
}

cw_status cli_arm_read(cli_arm *arm, const cli_arguments *arguments, cw_scene_def *def,
                       cw_error *error)
{
    arm->arguments = arguments;
    arm->limits_file = cli_value(arguments, "limits");
    CW_TRY(read_package_path(arm, error));
    int up = -1;
    CW_TRY(cli_choice(arguments, "gltf-up", &up, error));
    cw_urdf_def common = CW_URDF_DEF_INIT;
    common.gltf_up = (cw_gltf_up)(CW_GLTF_UP_Y + up);
    common.ignore_visuals = cli_value(arguments, "ignore-visuals");
    common.move_passive = cli_value(arguments, "move-passive");
    common.package_path = arm->package_path;
    CW_TRY(cli_robots_read(arm, &common, error));
    describe_robots(arm, def);
    return CW_OK;
}

/* Names may hold colons themselves. One with a slip in it is refused, or it would wait for an
 * object of that name. */
static cw_status allow(const cli_arm *arm, const cw_scene_info *scene, const char *text,
                       cw_robot **out, cw_error *error)
{
    const cli_names names = {scene->robot, scene->world, arm->movers, arm->mover_count};
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *other = colon + 1, *link = cli_find_name(&names, text, (size_t)(colon - text));
        if (!link || cw_robot_find_link(scene->robot, link) == CW_NO_INDEX)
            continue;
        const bool all = strcmp(other + strspn(other, " "), "*") == 0;
        const cw_allowed_pair pair = {link,
                                      all ? "*" : cli_find_name(&names, other, strlen(other))};
        return pair.second ? cw_robot_allow(scene->robot, &pair, 1, out, error)
                           : cli_refuse_name(&names, other, strlen(other), error);
    }
    return CLI_MISUSE(error, "it must be one of the robot's links, ':', and a link or an object");
}

static cw_status set_margin(const cw_scene_info *scene, const char *text, cw_robot **out,
                            cw_error *error)
{
    size_t length;
    double margin;
    CW_TRY(read_setting("link-margin", text, &length, &margin, error));
    const char *name;
    CW_TRY(cli_read_link(scene->robot, text, length, &name, error));
    const cw_link_def link = link_named(scene->robot, name);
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
    if (!cli_is_arm(scene->robot) || arm->robot_count == 0)
        return CLI_MISUSE(error, "--limits is only for a robot that is a URDF");
    CW_TRY(cli_robots_limit(arm, scene->robot, &changed, error));
    replace_robot(arm, scene, changed);
    return CW_OK;
}

static cw_status apply_rests(cli_arm *arm, cw_scene_info *scene, cw_error *error)
{
    const char *values[CLI_MOST_REPEATS];
    const size_t count = cli_values(arm->arguments, "rest", values);
    for (size_t i = 0; i < count; i++) {
        cw_robot *changed = NULL;
        cw_error cause;
        if (cli_rest(scene, arm->movers, arm->mover_count, values[i], &changed, &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "--rest '%s': %s", values[i], cause.message);
        replace_robot(arm, scene, changed);
    }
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
            cw_robot *changed = NULL;
            cw_error cause;
            const cw_status status = changes[i].apply
                                         ? changes[i].apply(scene, values[k], &changed, &cause)
                                         : allow(arm, scene, values[k], &changed, &cause);
            if (status != CW_OK)
                return CW_FAIL(error, status, "--%s '%s': %s", option, values[k], cause.message);
            replace_robot(arm, scene, changed);
        }
    }
    return apply_rests(arm, scene, error);
}

void cli_arm_close(cli_arm *arm)
{
    for (size_t i = 0; i < arm->held_count; i++)
        free((char *)arm->held[i].name);
    for (size_t i = 0; i < arm->robot_count; i++)
        free(arm->robot_options[i].prefix);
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
