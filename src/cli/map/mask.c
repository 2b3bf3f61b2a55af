#define CW_DOUBLE
#include "cli/map/mask.h"

#include "cli/attach.h"
#include "cli/files.h"
#include "cli/robots.h"
#include "math/pose.h"

#include <clearway/checker.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

const cli_option map_arm_options[] = {
    {"robot", "[NAME=]FILE", "the URDF of an arm to mask out; may be repeated", 0},
    {"joints", "FILE", "the arm's state: a row for each frame, or one for all", 0},
    {"mask-padding", "P", "widen the arm by P, for errors of its state and pose (0.02)", 0},
    {"mask-near", "D", "parts of the arm less than D deep hide nothing (0)", 0},
    {"camera", "LINK[@POSE]", "the link that carries the camera, in place of --poses", 0},
    {"robot-clearance", "D", "nothing unseen is within D of the arm where it ends: free that", 0},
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
    arm->camera = cli_value(arguments, "camera");
    if (!arm->joints_file)
        return CLI_MISUSE(error, "--robot needs --joints, to place it in each frame");
    CW_TRY(cli_amount(arguments, "robot-clearance", false, &arm->clearance, error));
    arm->view = (cw_mask_def)CW_MASK_DEF_INIT;
    CW_TRY(cli_amount(arguments, "mask-padding", true, &arm->view.padding, error));
    CW_TRY(cli_amount(arguments, "mask-near", true, &arm->view.least_depth, error));
    return cli_arm_read(&arm->options, arguments, &arm->files, error);
}

static cw_status load_robot(map_arm *arm, cw_error *error)
{
    CW_TRY(cw_urdf_load_cell(arm->options.robots, arm->options.robot_count, &arm->bare, error));
    cw_scene_info scene = CW_SCENE_INFO_INIT;
    scene.robot = arm->bare;
    scene.gltf_up = arm->files.gltf_up;
    CW_TRY(cli_arm_equip(&arm->options, NULL, &scene, error));
    arm->robot = scene.robot;
    for (size_t i = 0; i < cw_robot_link_count(arm->robot); i++) {
        const cw_link_def link = cli_arm_link(arm->robot, i);
        if (link.held && link.value_assumed)
            cli_say("joint '%s' has no value, and is masked at %g; --hold sets another", link.joint,
                    link.offset);
    }
    return CW_OK;
}

static cw_status find_camera(map_arm *arm, cw_error *error)
{
    const char *at = strrchr(arm->camera, '@');
    arm->camera_link = strndup(arm->camera, at ? (size_t)(at - arm->camera) : strlen(arm->camera));
    if (!arm->camera_link)
        return CW_OUT_OF_MEMORY(error, "making a map");
    arm->camera_offset[6] = 1;
    if (at)
        CW_TRY(cli_read_pose(at + 1, arm->camera_offset, error));
    const uint32_t index = cw_robot_find_link(arm->robot, arm->camera_link);
    for (cw_link_def link = cli_arm_link(arm->robot, index); link.name;
         link = cli_arm_link(arm->robot, link.parent ? cw_robot_find_link(arm->robot, link.parent)
                                                     : CW_NO_INDEX))
        if (link.held && link.value_assumed)
            return CLI_MISUSE(error, "joint '%s' carries the camera, but has no value: give --hold",
                              link.joint);
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    return map_arm_pose_camera(arm, 0, &frame, error);
}

/* A mask in the wrong place frees nothing false, but a camera in the wrong place does. */
static cw_status check_limits(const map_arm *arm, cw_error *error)
{
    const double most_overshoot = 0.05; /* of a real joint, in radians or metres */
    bool warned = false;
    for (size_t row = 0; row < cw_rows_count(arm->joints); row++) {
        cw_result breach = CW_RESULT_INIT;
        if (cw_check_limits(arm->robot, map_arm_state(arm, row), &breach))
            continue;
        cw_error cause;
        cw_error_set(&cause, CW_ERROR_FORMAT, "%s: line %zu: joint '%s' is %.6g outside its limits",
                     arm->joints_file, cw_rows_line(arm->joints, row),
                     cli_arm_link(arm->robot, breach.link).joint, breach.distance);
        if (arm->camera && breach.distance > most_overshoot)
            return CW_FAIL(error, CW_ERROR_FORMAT, "%s, so it cannot place the camera",
                           cause.message);
        if (!warned)
            cli_say("warning: %s", cause.message);
        warned = true;
    }
    return CW_OK;
}

cw_status map_arm_load(map_arm *arm, const cw_frames_info *frames, cw_intrinsics camera,
                       const cw_map_def *map, cw_error *error)
{
    if (!arm->files.robot_file)
        return CW_OK;
    CW_TRY(load_robot(arm, error));
    CW_TRY(cw_rows_read(arm->joints_file, &arm->joints, error));
    if (cw_rows_to_states(arm->joints, arm->robot, 1, error) != CW_OK)
        return CW_FAIL(error, error->status,
                       "--joints takes a state for each frame, without times: %s", error->message);
    const size_t rows = cw_rows_count(arm->joints);
    if (rows != 1 && rows != frames->count)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: there are %zu states for %zu frames: give one for each, or one for all",
                       arm->joints_file, rows, frames->count);
    CW_TRY(check_limits(arm, error));
    if (arm->camera && find_camera(arm, error) != CW_OK)
        return CW_FAIL(error, error->status, "--camera: %s", error->message);
    const double diagonal = sqrt(3) * map->cell_size;
    if (arm->clearance > 0 && arm->clearance <= diagonal)
        return CLI_MISUSE(
            error,
            "--robot-clearance must be over %.3g, a cell's diagonal, to free the cells "
            "that the arm is in: raise it, or lower --voxel",
            diagonal);
    arm->view.depth_error = map->depth_error;
    arm->view.depth_growth = map->depth_growth;
    arm->view.width = frames->width;
    arm->view.height = frames->height;
    arm->view.intrinsics = camera;
    arm->mask = calloc(frames->width, frames->height);
    return arm->mask ? CW_OK : CW_OUT_OF_MEMORY(error, "making a map");
}

bool map_arm_reads(const map_arm *arm, const char *file)
{
    return cli_robots_have_file(&arm->options, file) || cli_same_file(file, arm->joints_file) ||
           (arm->robot && cli_is_mesh(file));
}

const double *map_arm_state(const map_arm *arm, size_t index)
{
    const size_t row = cw_rows_count(arm->joints) > 1 ? index : 0;
    return cw_rows_values(arm->joints) + row * cw_rows_width(arm->joints);
}

cw_status map_arm_pose_camera(const map_arm *arm, size_t index, cw_frame_info *frame,
                              cw_error *error)
{
    if (!arm->camera)
        return CW_OK;
    frame->pairing = CW_PAIRING_POSED;
    return cw_robot_camera_pose(arm->robot, map_arm_state(arm, index), arm->camera_link,
                                arm->camera_offset, frame->pose, error);
}

cw_status map_arm_erase(map_arm *arm, size_t index, const double camera_pose[7],
                        const cw_depth_image *image, uint16_t *depth, cw_error *error)
{
    if (!arm->robot)
        return CW_OK;
    cw_mask_def view = arm->view;
    view.image = image;
    memcpy(view.pose, camera_pose, sizeof view.pose);
    CW_TRY(cw_robot_mask(arm->robot, map_arm_state(arm, index), &view, arm->mask, 0, error));
    for (size_t i = 0; i < (size_t)arm->view.width * arm->view.height; i++)
        depth[i] = arm->mask[i] ? 0 : depth[i];
    return CW_OK;
}

/* Whether a link is a base, which by custom is mounted on its own plane z = 0. */
static bool is_base(const cw_robot *robot, size_t index)
{
    const cw_link_def link = cli_arm_link(robot, index);
    return link.part_count > 0 && !link.attached && !cli_arm_link_moves(robot, link.name);
}

/* Counts the free ones of a grid of points just under that plane, out to the clearance. */
static size_t count_free_under(const map_arm *arm, const double base[7], const cw_map *map)
{
    const int steps = 16;
    const double depth = 0.001, step = arm->clearance / steps;
    size_t count = 0;
    for (int i = -steps; i <= steps; i++)
        for (int j = -steps; j <= steps; j++) {
            double point[7] = {step * i, step * j, -depth, 0, 0, 0, 1};
            pose_store(point, pose_compose(pose_from_doubles(base), pose_from_doubles(point)));
            count += cw_map_cell_at(map, point) == CW_CELL_FREE;
        }
    return count;
}

static size_t count_free_under_bases(const map_arm *arm, const double *state, const cw_map *map)
{
    size_t count = 0;
    for (uint32_t i = 0; i < cw_robot_link_count(arm->robot); i++) {
        double base[7];
        if (is_base(arm->robot, i)) {
            cw_robot_jacobian(arm->robot, state, i, NULL, base, NULL);
            count += count_free_under(arm, base, map);
        }
    }
    return count;
}

cw_status map_arm_declare(const map_arm *arm, size_t index, cw_map *map, double time,
                          cw_error *error)
{
    if (arm->clearance == 0)
        return CW_OK;
    const double *state = map_arm_state(arm, index);
    const size_t before = count_free_under_bases(arm, state, map);
    CW_TRY(cw_map_declare_robot(map, arm->robot, state, arm->clearance, time, error));
    if (count_free_under_bases(arm, state, map) > before)
        cli_say("warning: --robot-clearance %g frees unseen space below the arm's base: if a table "
                "or a floor is there, lower it, or give that as another --world",
                arm->clearance);
    return CW_OK;
}

/* Checks the state against the map alone, as it is at its own time. */
static cw_status check_state(const map_arm *arm, const double *state, const cw_map *map,
                             cw_result *result, cw_error *error)
{
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    cw_shape *shape = NULL;
    cw_world *world = NULL;
    cw_checker *checker = NULL;
    cw_status status = cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, info.time, &shape, error);
    if (status == CW_OK)
        status = cw_world_create(&world, error);
    if (status == CW_OK)
        status = cw_world_add(world, "map", shape, NULL, error);
    if (status == CW_OK)
        status = cw_checker_create((cw_robot *)arm->robot, world, &def, &checker, error);
    if (status == CW_OK)
        status = cw_check_state(checker, state, result, error);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(shape);
    return status;
}

void map_arm_advise(const map_arm *arm, size_t index, const cw_map *map, const char *file)
{
    cw_result result = CW_RESULT_INIT;
    if (!arm->robot || check_state(arm, map_arm_state(arm, index), map, &result, NULL) != CW_OK ||
        (result.reason != CW_REASON_UNKNOWN && result.reason != CW_REASON_OCCUPIED))
        return;
    const char *link = cw_robot_link_name(arm->robot, result.link);
    if (!cli_arm_link_moves(arm->robot, link))
        cli_say("'%s' does not move, and stands in cells that are not free: check and plan with "
                "--allow %s:%s",
                link, link, basename(file));
    if (result.reason == CW_REASON_UNKNOWN && arm->clearance == 0)
        cli_say("the arm stands in unseen space, so it cannot start in this map: if nothing else "
                "is within D of it, give --robot-clearance D");
    else if (cli_arm_link_moves(arm->robot, link))
        cli_say(
            "the arm cannot start in this map, as '%s' is in or beside cells with readings: see "
            "--voxel and --mask-padding",
            link);
}

void map_arm_close(map_arm *arm)
{
    free(arm->camera_link);
    free(arm->mask);
    cw_rows_destroy(arm->joints);
    cli_arm_close(&arm->options);
    cw_robot_release(arm->bare);
}
