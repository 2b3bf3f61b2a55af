#include "cli/map/mask.h"

#include "cli/files.h"

#include <clearway/checker.h>

#include <stdlib.h>
#include <string.h>

const cli_option map_arm_options[] = {
    {"robot", "FILE", "the URDF of an arm to mask out; its root is at the origin", 0},
    {"joints", "FILE", "the arm's state: a row for each frame, or one for all", 0},
    {"mask-padding", "P", "widen the arm by P, for errors of its state and pose (0.02)", 0},
    {"mask-near", "D", "parts of the arm less than D deep hide nothing (0)", 0},
    CLI_ARM_OPTIONS,
    {0}};

cw_status map_arm_read(map_arm *arm, const cli_arguments *arguments, cw_error *error)
{
    arm->files = (cw_scene_def)CW_SCENE_DEF_INIT;
    arm->files.robot_file = cli_value(arguments, "robot");
    if (!arm->files.robot_file) {
        const char *values[CLI_MOST_REPEATS];
        for (const cli_option *option = map_arm_options; option->name; option++)
            if (cli_value(arguments, option->name) || cli_values(arguments, option->name, values))
                return CLI_MISUSE(error, "--%s needs --robot", option->name);
        return CW_OK;
    }
    arm->joints_file = cli_value(arguments, "joints");
    if (!arm->joints_file || !cli_value(arguments, "poses"))
        return CLI_MISUSE(error, "--robot needs --joints and --poses, to place it in each frame");
    arm->view = (cw_mask_def)CW_MASK_DEF_INIT;
    CW_TRY(cli_amount(arguments, "mask-padding", true, &arm->view.padding, error));
    CW_TRY(cli_amount(arguments, "mask-near", true, &arm->view.least_depth, error));
    return cli_arm_read(&arm->options, arguments, &arm->files, error);
}

static cw_status load_robot(map_arm *arm, cw_error *error)
{
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = arm->files.robot_file;
    def.srdf_file = arm->files.srdf_file;
    def.group = arm->files.group;
    def.package_path = arm->files.package_path;
    def.held = arm->files.held;
    def.held_count = arm->files.held_count;
    def.ignore_visuals = arm->files.ignore_visuals;
    def.move_passive = arm->files.move_passive;
    def.gltf_up = arm->files.gltf_up;
    CW_TRY(cw_urdf_load(&def, &arm->bare, error));
    cw_scene_info scene = CW_SCENE_INFO_INIT;
    scene.robot = arm->bare;
    scene.gltf_up = def.gltf_up;
    CW_TRY(cli_arm_equip(&arm->options, NULL, &scene, error));
    arm->robot = scene.robot;
    for (size_t i = 0; i < cw_robot_link_count(arm->robot); i++) {
        const cw_link_def link = cli_arm_link(arm->robot, i);
        if (link.value_assumed)
            cli_say("joint '%s' has no value, and is masked at %g; --hold sets another", link.joint,
                    link.offset);
    }
    return CW_OK;
}

/* A mask in the wrong place only loses readings, so this is no error. */
static void warn_of_limits(const map_arm *arm)
{
    cw_result breach = CW_RESULT_INIT;
    const size_t rows = cw_rows_count(arm->joints), width = cw_rows_width(arm->joints);
    size_t row = 0;
    while (row < rows &&
           cw_check_limits(arm->robot, cw_rows_values(arm->joints) + row * width, &breach))
        row++;
    if (row < rows)
        cli_say("warning: %s: line %zu: joint '%s' is %.6g outside its limits", arm->joints_file,
                cw_rows_line(arm->joints, row), cli_arm_link(arm->robot, breach.link).joint,
                breach.distance);
}

cw_status map_arm_load(map_arm *arm, const cw_frames_info *frames, cw_intrinsics camera,
                       cw_error *error)
{
    if (!arm->files.robot_file)
        return CW_OK;
    CW_TRY(load_robot(arm, error));
    CW_TRY(cw_rows_read(arm->joints_file, &arm->joints, error));
    CW_TRY(cw_rows_to_states(arm->joints, arm->robot, 1, error));
    const size_t rows = cw_rows_count(arm->joints);
    if (rows != 1 && rows != frames->count)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: there are %zu states for %zu frames: give one for each, or one for all",
                       arm->joints_file, rows, frames->count);
    warn_of_limits(arm);
    arm->view.width = frames->width;
    arm->view.height = frames->height;
    arm->view.intrinsics = camera;
    arm->mask = calloc(frames->width, frames->height);
    return arm->mask ? CW_OK : CW_OUT_OF_MEMORY(error, "making a map");
}

bool map_arm_reads(const map_arm *arm, const char *file)
{
    return cli_same_file(file, arm->files.robot_file) ||
           cli_same_file(file, arm->files.srdf_file) || cli_same_file(file, arm->joints_file) ||
           (arm->robot && cli_is_mesh(file));
}

cw_status map_arm_erase(map_arm *arm, size_t index, const double camera_pose[7], uint16_t *depth,
                        cw_error *error)
{
    if (!arm->robot)
        return CW_OK;
    const size_t row = cw_rows_count(arm->joints) > 1 ? index : 0;
    const double *state = cw_rows_values(arm->joints) + row * cw_rows_width(arm->joints);
    memcpy(arm->view.pose, camera_pose, sizeof arm->view.pose);
    CW_TRY(cw_robot_mask(arm->robot, state, &arm->view, arm->mask, 0, error));
    for (size_t i = 0; i < (size_t)arm->view.width * arm->view.height; i++)
        depth[i] = arm->mask[i] ? 0 : depth[i];
    return CW_OK;
}

void map_arm_close(map_arm *arm)
{
    free(arm->mask);
    cw_rows_destroy(arm->joints);
    cli_arm_close(&arm->options);
    cw_robot_release(arm->bare);
}
