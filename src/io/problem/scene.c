#include "base/sized.h"
#include "io/mesh/origin.h"
#include "io/moveit/moveit.h"
#include "io/problem/arm.h"
#include "io/problem/problem.h"

#include <clearway/cloud_file.h>
#include <clearway/map_file.h>
#include <clearway/mesh_file.h>
#include <clearway/moveit_file.h>
#include <clearway/octomap_file.h>
#include <clearway/scene_file.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cw_scene {
    cw_scene_info info;
    cw_problem problem; /* holds what `info` points to, with or without a problem file */
    cw_setting *settings;
    const cw_setting **by_index;
    size_t setting_count;
    double start[CW_MAX_JOINTS]; /* an arm's, as are the goals */
    cw_moveit_goals goals;
};

static bool names_an_arm(const cw_scene_def *def)
{
    return def->robot_file && cw_is_arm_file(def->robot_file);
}

static cw_status load_shape(const cw_scene_info *info, const char *path, cw_shape **shape,
                            cw_error *error)
{
    cw_mesh_file_def def = CW_MESH_FILE_DEF_INIT;
    def.y_up = info->y_up;
    def.surfaces = info->surfaces;
    return cw_mesh_file_load(path, &def, shape, error);
}

static cw_status load_robot(cw_scene_info *info, cw_motion motion, cw_error *error)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.motion = motion;
    memcpy(def.origin, info->origin, sizeof def.origin);
    CW_TRY(load_shape(info, info->robot_file, &def.shape, error));
    const cw_status status = cw_robot_create_rigid(&def, &info->robot, error);
    cw_shape_release(def.shape);
    return status;
}

static cw_status load_map(const char *path, cw_unknown unknown, const double *time,
                          cw_shape **shape, cw_error *error)
{
    cw_map *map;
    CW_TRY(cw_map_read(path, &map, error));
    cw_error cause;
    const cw_status status = cw_map_snapshot_at(map, unknown, time ? *time : NAN, shape, &cause);
    cw_map_destroy(map);
    if (status == CW_OK)
        return CW_OK;
    return CW_FAIL(error, status, "%s: %s%s", path, cause.message,
                   status == CW_ERROR_ARGUMENT ? ": see --map-time (map_time in C and Python)"
                                               : "");
}

static cw_status load_obstacle(cw_scene_info *info, const cw_scene_def *def, const char *path,
                               cw_shape **shape, cw_error *error)
{
    const cw_unknown unknown = def->unknown_free ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS;
    if (CW_HAS_EXTENSION(path, ".cwmap"))
        return load_map(path, unknown, def->map_time, shape, error);
    if (CW_HAS_EXTENSION(path, ".bt", ".ot"))
        return cw_octomap_file_load(path, unknown, shape, error);
    if (!cw_cloud_file_is_cloud(path))
        return load_shape(info, path, shape, error);
    CW_TRY(cw_cloud_file_load(path, def->point_radius, shape, error));
    cw_shape_info cloud = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(*shape, &cloud);
    info->point_radius = fmax(info->point_radius, cloud.point_radius);
    return CW_OK;
}

static const char *world_file_at(const cw_scene_info *info, const cw_scene_def *def, size_t index)
{
    return index == 0 ? info->world_file : def->more_world_files[index - 1];
}

/* NULL for a file that was named before. */
static const char *object_name(const cw_scene_info *info, const cw_scene_def *def, size_t index)
{
    const char *path = world_file_at(info, def, index), *name = basename(path);
    for (size_t i = 0; i <= def->more_world_count; i++) {
        const char *other = world_file_at(info, def, i);
        const bool same = strcmp(other, path) == 0;
        if (same && i < index)
            return NULL;
        if (!same && strcmp(basename(other), basename(path)) == 0)
            name = path;
    }
    return name;
}

static size_t world_file_count(const cw_scene_def *def)
{
    return def->world_file || def->problem_file ? 1 + def->more_world_count : 0;
}

static bool is_moveit_scene(const char *path)
{
    return CW_HAS_EXTENSION(path, ".yaml", ".yml", ".scene");
}

static cw_status apply_moveit_files(cw_scene *scene, const cw_scene_def *def,
                                    const char *const *files, size_t count, cw_error *error)
{
    cw_scene_info *info = &scene->info;
    cw_moveit_scene_def moveit = CW_MOVEIT_SCENE_DEF_INIT;
    moveit.file = files[0];
    moveit.more_files = files + 1;
    moveit.more_count = count > 0 ? count - 1 : 0;
    moveit.robot = info->robot;
    moveit.surfaces = info->surfaces;
    moveit.unknown_free = def->unknown_free;
    cw_robot *arm = NULL;
    if (def->request_file) {
        double scaling[2] = {0};
        scene->goals.takes_constraints = def->takes_constraints;
        CW_TRY(cw_moveit_load_scaled_problem(&moveit, def->request_file, info->world, &arm,
                                             scene->start, NULL, &scene->goals, scaling, error));
        info->velocity_scaling = scaling[0];
        info->acceleration_scaling = scaling[1];
        info->start = scene->start;
        info->goal = scene->goals.states;
        info->goal_count = scene->goals.state_count;
        info->goal_poses = scene->goals.poses;
        info->goal_pose_count = scene->goals.pose_count;
        info->constraints = scene->goals.constraints;
        info->constraint_count = scene->goals.constraint_count;
    } else if (count > 0) {
        CW_TRY(cw_moveit_load_scene(&moveit, info->world, &arm, error));
    }
    if (arm) {
        cw_robot_release(info->robot);
        info->robot = arm;
    }
    return CW_OK;
}

/* The scenes and the request are read together, since each may change what another says. */
static cw_status load_moveit_files(cw_scene *scene, const cw_scene_def *def, cw_error *error)
{
    const size_t most = world_file_count(def);
    const char **files = (const char **)calloc(most > 0 ? most : 1, sizeof *files);
    if (!files)
        return CW_OUT_OF_MEMORY(error, "loading a scene");
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        const char *path = world_file_at(&scene->info, def, i);
        if (is_moveit_scene(path) && (count == 0 || strcmp(files[count - 1], path) != 0))
            files[count++] = path;
    }
    const cw_status status = apply_moveit_files(scene, def, files, count, error);
    free((void *)files);
    return status;
}

static cw_status load_world(cw_scene *scene, const cw_scene_def *def, cw_error *error)
{
    cw_scene_info *info = &scene->info;
    CW_TRY(cw_world_create(&info->world, error));
    for (size_t i = 0; i < world_file_count(def); i++) {
        const char *name = object_name(info, def, i), *path = world_file_at(info, def, i);
        if (!name || is_moveit_scene(path))
            continue;
        cw_shape *shape;
        CW_TRY(load_obstacle(info, def, path, &shape, error));
        const cw_status status = cw_world_add(info->world, name, shape, NULL, error);
        cw_shape_release(shape);
        CW_TRY(status);
    }
    return load_moveit_files(scene, def, error);
}

/* As in OMPL.app: the given box, or else the world's, grown to hold the start and the goal. */
static void settle_volume(cw_scene_info *info, cw_problem *problem)
{
    if (!problem->has_volume &&
        !cw_world_get_enclosure(info->world, problem->lower, problem->upper))
        (void)cw_world_get_bounds(info->world, problem->lower, problem->upper);
    for (int i = 0; i < (problem->planar ? 2 : 3); i++) {
        info->lower[i] = fmin(problem->lower[i], fmin(problem->start[i], problem->goal[i]));
        info->upper[i] = fmax(problem->upper[i], fmax(problem->start[i], problem->goal[i]));
    }
    info->has_volume = true;
}

static cw_status load_settings(cw_scene *scene, const char *path, cw_error *error)
{
    CW_TRY(cw_settings_read(path, &scene->settings, error));
    size_t count = 0;
    for (const cw_setting *at = scene->settings; at; at = at->next)
        count++;
    scene->by_index = calloc(count + 1, sizeof(const cw_setting *));
    if (!scene->by_index)
        return CW_OUT_OF_MEMORY(error, "reading a problem file");
    for (const cw_setting *at = scene->settings; at; at = at->next)
        scene->by_index[scene->setting_count++] = at;
    return CW_OK;
}

static cw_status load_problem(cw_scene *scene, const cw_scene_def *def, cw_error *error)
{
    cw_scene_info *info = &scene->info;
    cw_problem *problem = &scene->problem;
    CW_TRY(load_settings(scene, def->problem_file, error));
    CW_TRY(cw_problem_read(scene->settings, def->problem_file, problem, error));
    if (def->motion == (problem->planar ? CW_MOTION_RATIONAL : CW_MOTION_PLANAR))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s: the problem is %s, so its motion cannot be %s", def->problem_file,
                       problem->planar ? "2D" : "3D", problem->planar ? "rational" : "planar");
    info->start = problem->start;
    info->goal = problem->goal;
    info->goal_count = 1;
    info->y_up = true;
    info->surfaces = def->solids != CW_SOLIDS_ON;

    CW_TRY(cw_mesh_file_ompl_origin(info->robot_file, info->origin, error));
    if (problem->planar)
        info->origin[2] = 0;
    CW_TRY(load_robot(info, problem->planar ? CW_MOTION_PLANAR : def->motion, error));
    CW_TRY(load_world(scene, def, error));
    settle_volume(info, problem);
    return CW_OK;
}

static cw_status load_bodies(cw_scene *scene, const cw_scene_def *def, cw_error *error)
{
    const char *world_file = def->world_file ? def->world_file : "";
    if (snprintf(scene->problem.robot_file, PATH_MAX, "%s", def->robot_file) >= PATH_MAX ||
        snprintf(scene->problem.world_file, PATH_MAX, "%s", world_file) >= PATH_MAX)
        return CW_FAIL(error, CW_ERROR_FILE, "the robot's or the world's file name is too long");
    cw_scene_info *info = &scene->info;
    info->surfaces = def->solids == CW_SOLIDS_OFF;
    CW_TRY(names_an_arm(def) ? cw_scene_load_arm(info, def, error)
                             : load_robot(info, def->motion, error));
    return load_world(scene, def, error);
}

static cw_status read_def(const cw_scene_def *theirs, cw_scene_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_scene_def, theirs, error);
    *def = *theirs;
    CW_TRY(cw_scene_check_robots(def, error));
    if (def->robot_count > 0)
        def->robot_file = def->robots->urdf_file;
    const bool arm = names_an_arm(def);
    const bool needs_world = !arm || def->more_world_count > 0;
    if (def->problem_file ? def->robot_file || def->world_file : !def->robot_file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a scene is either a problem file, or a robot file and a world file");
    if (def->robot_file && needs_world && !def->world_file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s: the world file is missing, and only an arm may go without one",
                       def->robot_file);
    if (!arm && (def->srdf_file || def->group || def->package_path || def->held_count > 0 ||
                 def->request_file))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "an SRDF, a group, a package path, held joints and a request are only for a "
                       "robot that is a URDF");
    if ((unsigned)def->solids > CW_SOLIDS_OFF ||
        (unsigned)def->motion > (arm ? CW_MOTION_JOINTS : CW_MOTION_PLANAR))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "cw_scene_def has an unknown solids or motion");
    for (size_t i = 0; i < def->more_world_count; i++)
        if (!def->more_world_files || !def->more_world_files[i])
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "more_world_files[%zu] is NULL", i);
    return CW_OK;
}

cw_status cw_scene_load(const cw_scene_def *def, cw_scene **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the scene is NULL");
    *out = NULL;
    cw_scene_def ours = CW_SCENE_DEF_INIT;
    CW_TRY(read_def(def, &ours, error));
    cw_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return CW_OUT_OF_MEMORY(error, "loading a scene");
    cw_problem *problem = &scene->problem;
    scene->info = (cw_scene_info){.struct_size = sizeof scene->info,
                                  .name = problem->name,
                                  .robot_file = problem->robot_file,
                                  .world_file = problem->world_file};

    const cw_status status =
        ours.problem_file ? load_problem(scene, &ours, error) : load_bodies(scene, &ours, error);
    if (status != CW_OK) {
        cw_scene_destroy(scene);
        return status;
    }
    const char *body_file = ours.world_file ? ours.world_file : ours.robot_file;
    if (!problem->name[0])
        (void)snprintf(problem->name, sizeof problem->name, "%s",
                       basename(ours.problem_file ? ours.problem_file : body_file));
    *out = scene;
    return CW_OK;
}

void cw_scene_destroy(cw_scene *scene)
{
    if (!scene)
        return;
    cw_robot_release(scene->info.robot);
    cw_world_release(scene->info.world);
    cw_settings_free(scene->settings);
    cw_moveit_goals_free(&scene->goals);
    free(scene->by_index);
    free(scene);
}

void cw_scene_get_info(const cw_scene *scene, cw_scene_info *info)
{
    CW_FILL_STRUCT(info, scene->info);
}

bool cw_scene_get_setting(const cw_scene *scene, size_t index, cw_scene_setting *setting)
{
    if (index >= scene->setting_count)
        return false;
    const cw_setting *found = scene->by_index[index];
    const cw_scene_setting ours = {sizeof ours, found->section, found->key, found->value,
                                   found->place.number};
    CW_FILL_STRUCT(setting, ours);
    return true;
}
