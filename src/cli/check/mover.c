#include "cli/check/mover.h"

#include "cli/attach.h"
#include "cli/tracking.h"

#include <stdlib.h>
#include <string.h>

cw_status check_mover_parse(check_mover *mover, bool is_arm, const char *value, cw_error *error)
{
    char *text = strdup(value);
    *mover = (check_mover){.is_arm = is_arm, .value = value, .text = text, .body = text};
    if (!text)
        return CW_OUT_OF_MEMORY(error, "reading the options");
    char *colon = strrchr(text, ':');
    if (colon) {
        *colon = '\0';
        mover->track = colon + 1;
        char *at = strrchr(colon + 1, '@');
        if (at && !strchr(at, '/')) {
            *at = '\0';
            mover->pose = at + 1;
        }
    }
    char *equals = text + strcspn(text, "=/");
    if (*equals == '=') {
        *equals = '\0';
        mover->body = equals + 1;
    }
    mover->name = basename(text);
    if (!mover->track || !mover->track[0] || !mover->body[0] || !mover->name[0])
        return CLI_MISUSE(error, "it must be %s, with 'NAME=' before or '@POSE' after it if needed",
                          is_arm ? "URDF:TRAJECTORY" : "SHAPE:TRACK");
    return CW_OK;
}

const char *check_mover_setting(const check_mover *mover, const char *setting)
{
    const size_t length = strlen(mover->name);
    return mover->is_arm && strncmp(setting, mover->name, length) == 0 && setting[length] == ':'
               ? setting + length + 1
               : NULL;
}

static cw_status load_object(check_mover *mover, const cw_scene_info *scene,
                             const cw_motion_file *track, cw_error *error)
{
    const cw_rows *rows = cw_motion_file_rows(track);
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.motion = rows && cw_rows_are_planar(rows, 1) ? CW_MOTION_PLANAR : CW_MOTION_SLERP;
    CW_TRY(cli_read_shape(mover->body, scene, &def.shape, error));
    const cw_status status = cw_robot_create_rigid(&def, &mover->robot, error);
    cw_shape_release(def.shape);
    return status;
}

/* Adds the joints that --other-hold gives this arm to `arm`. */
static cw_status read_held(const check_mover *mover, cli_arm *arm, cw_error *error)
{
    const char *settings[CLI_MOST_REPEATS];
    const size_t count = cli_values(arm->arguments, "other-hold", settings);
    for (size_t i = 0; i < count; i++) {
        const char *own = check_mover_setting(mover, settings[i]);
        if (own)
            CW_TRY(cli_arm_hold(arm, "other-hold", own, error));
    }
    return CW_OK;
}

static cw_status load_urdf(check_mover *mover, const cli_setup *setup, cw_error *error)
{
    cli_arm options = {.arguments = setup->arm.arguments};
    cw_status status = read_held(mover, &options, error);
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = mover->body;
    def.package_path = setup->arm.package_path;
    def.held = options.held;
    def.held_count = options.held_count;
    def.surfaces = setup->info.surfaces;
    def.ignore_visuals = setup->scene_def.ignore_visuals;
    def.gltf_up = setup->scene_def.gltf_up;
    if (status == CW_OK)
        status = cw_urdf_load(&def, &mover->robot, error);
    cli_arm_close(&options);
    return status;
}

static void replace_robot(check_mover *mover, cw_robot *changed)
{
    if (!changed)
        return;
    cw_robot_release(mover->robot);
    mover->robot = changed;
}

static cw_status load_arm(check_mover *mover, const cli_setup *setup, cw_motion_file *track,
                          cw_error *error)
{
    cw_robot *changed;
    CW_TRY(load_urdf(mover, setup, error));
    CW_TRY(cw_motion_file_equip(track, mover->robot, &changed, error));
    replace_robot(mover, changed);
    const char *settings[CLI_MOST_REPEATS];
    const size_t count = cli_values(setup->arm.arguments, "other-tracking", settings);
    for (size_t i = 0; i < count; i++) {
        const char *own = check_mover_setting(mover, settings[i]);
        const cw_scene_info scene = {.struct_size = sizeof scene, .robot = mover->robot};
        if (!own)
            continue;
        CW_TRY(cli_tracking(&scene, own, &changed, error));
        replace_robot(mover, changed);
    }
    return CW_OK;
}

static cw_status load_files(check_mover *mover, const cli_setup *setup, cw_motion_file *track,
                            cw_error *error)
{
    CW_TRY(mover->is_arm ? load_arm(mover, setup, track, error)
                         : load_object(mover, &setup->info, track, error));
    if (cw_motion_file_is_path(track, mover->robot))
        return CLI_MISUSE(error, "%s has no times: give it a 'time' column", mover->track);
    return cw_motion_file_trajectory(track, mover->robot, NULL, &mover->trajectory, error);
}

cw_status check_mover_load(check_mover *mover, const cli_setup *setup, cw_mover *def,
                           cw_error *error)
{
    *def = (cw_mover)CW_MOVER_INIT;
    def->name = mover->name;
    if (mover->pose)
        CW_TRY(cli_read_pose(mover->pose, def->base, error));
    cw_motion_file *track;
    CW_TRY(cw_motion_file_open(mover->track, &track, error));
    const cw_status status = load_files(mover, setup, track, error);
    cw_motion_file_close(track);
    def->trajectory = mover->trajectory;
    return status;
}

void check_mover_close(check_mover *mover)
{
    cw_trajectory_destroy(mover->trajectory);
    cw_robot_release(mover->robot);
    free(mover->text);
}
