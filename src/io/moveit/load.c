/* The public functions, which take MoveIt's files in their order. */
#include <clearway/moveit_file.h>

#include "base/sized.h"
#include "io/moveit/moveit.h"

#include <string.h>

typedef struct ends {
    double start[CW_MAX_JOINTS], goal[CW_MAX_JOINTS];
    cw_moveit_goals *goals; /* NULL if only the first is wanted */
} ends;

static cw_status read_def(const cw_moveit_scene_def *theirs, cw_moveit_scene_def *def,
                          const cw_world *world, cw_robot **arm, cw_error *error)
{
    if (arm)
        *arm = NULL;
    if (!world || !arm)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world or the place for the arm is NULL");
    CW_REQUIRE_STRUCT(cw_moveit_scene_def, theirs, error);
    *def = *theirs;
    for (size_t i = 0; i < def->more_count; i++)
        if (!def->more_files || !def->more_files[i])
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "more_files[%zu] is NULL", i);
    return CW_OK;
}

static cw_status apply_file(cw_moveit_scene *scene, const char *path)
{
    return CW_HAS_EXTENSION(path, ".scene") ? cw_moveit_apply_text(scene, path)
                                            : cw_moveit_apply_yaml(scene, path);
}

static cw_status apply_files(cw_moveit_scene *scene, const cw_moveit_scene_def *def)
{
    if (def->file)
        CW_TRY(apply_file(scene, def->file));
    for (size_t i = 0; i < def->more_count; i++)
        CW_TRY(apply_file(scene, def->more_files[i]));
    return CW_OK;
}

/* `request` may be NULL. */
static cw_status load_into(cw_moveit_scene *scene, const cw_moveit_scene_def *def,
                           const cw_yaml *request, cw_world *world, cw_robot **arm, ends *found)
{
    cw_moveit_scene_supersede(scene);
    scene->request = request;
    if (request)
        CW_TRY(cw_moveit_hold_start(scene, request));
    CW_TRY(apply_files(scene, def));
    if (request)
        CW_TRY(cw_moveit_apply_request(scene, request, found->start,
                                       found->goals ? NULL : found->goal));
    if (request && found->goals)
        CW_TRY(cw_moveit_read_goals(scene, request, found->goals));
    return cw_moveit_build(scene, world, arm);
}

static cw_status load(const cw_moveit_scene_def *def, const cw_yaml *request, cw_world *world,
                      cw_robot **arm, ends *found, cw_error *error)
{
    cw_moveit_scene scene;
    cw_status status = cw_moveit_scene_begin(&scene, def->robot, def->surfaces, error);
    scene.unknown_free = def->unknown_free;
    if (status == CW_OK)
        status = load_into(&scene, def, request, world, arm, found);
    cw_moveit_scene_end(&scene);
    return status;
}

cw_status cw_moveit_load_scene(const cw_moveit_scene_def *def, cw_world *world, cw_robot **arm,
                               cw_error *error)
{
    cw_moveit_scene_def ours = CW_MOVEIT_SCENE_DEF_INIT;
    CW_TRY(read_def(def, &ours, world, arm, error));
    if (!ours.file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the scene's file is NULL");
    return load(&ours, NULL, world, arm, NULL, error);
}

static cw_status open_request(const char *file, const cw_robot *arm, const double *start,
                              const double *goal, cw_yaml *yaml, cw_error *error)
{
    if (!start || !goal)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the start or the goal is NULL");
    if (!arm || cw_robot_motion(arm) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a MoveIt request needs a robot that is an arm");
    return cw_moveit_open_request(file, yaml, error);
}

static void write_ends(const ends *found, const cw_robot *arm, double *start, double *goal)
{
    memcpy(start, found->start, cw_robot_dof(arm) * sizeof *start);
    if (goal)
        memcpy(goal, found->goal, cw_robot_dof(arm) * sizeof *goal);
}

static cw_status read_scalings(const cw_yaml *request, double scaling[2])
{
    CW_TRY(
        cw_moveit_read_scaling(request, request->root, "max_velocity_scaling_factor", &scaling[0]));
    return cw_moveit_read_scaling(request, request->root, "max_acceleration_scaling_factor",
                                  &scaling[1]);
}

cw_status cw_moveit_load_scaled_problem(const cw_moveit_scene_def *def, const char *request_file,
                                        cw_world *world, cw_robot **arm, double *start,
                                        double *goal, cw_moveit_goals *goals, double scaling[2],
                                        cw_error *error)
{
    cw_moveit_scene_def ours = CW_MOVEIT_SCENE_DEF_INIT;
    cw_yaml request;
    ends found = {.goals = goals};
    CW_TRY(read_def(def, &ours, world, arm, error));
    CW_TRY(
        open_request(request_file, ours.robot, start, goals ? found.goal : goal, &request, error));
    cw_status status = read_scalings(&request, scaling);
    if (status == CW_OK)
        status = load(&ours, &request, world, arm, &found, error);
    cw_yaml_close(&request);
    if (status == CW_OK)
        write_ends(&found, *arm, start, goal);
    return status;
}

cw_status cw_moveit_load_problem(const cw_moveit_scene_def *def, const char *request_file,
                                 cw_world *world, cw_robot **arm, double *start, double *goal,
                                 cw_error *error)
{
    double unused[2];
    return cw_moveit_load_scaled_problem(def, request_file, world, arm, start, goal, NULL, unused,
                                         error);
}

cw_status cw_moveit_load_request(const char *file, const cw_robot *arm, double *start, double *goal,
                                 cw_error *error)
{
    cw_yaml request;
    cw_moveit_scene scene;
    ends found;
    CW_TRY(open_request(file, arm, start, goal, &request, error));
    cw_status status = cw_moveit_scene_begin(&scene, arm, false, error);
    if (status == CW_OK)
        status = cw_moveit_check_start(&scene, &request);
    if (status == CW_OK)
        status = cw_moveit_apply_request(&scene, &request, found.start, found.goal);
    cw_moveit_scene_end(&scene);
    cw_yaml_close(&request);
    if (status == CW_OK)
        write_ends(&found, arm, start, goal);
    return status;
}
