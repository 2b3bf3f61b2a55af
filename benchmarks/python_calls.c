/* The loops in C that python_calls.py compares with. It compiles and loads this file. */
#include <clearway/clearway.h>
#include <clearway/scene_file.h>

CW_API bool open_scene(const char *urdf, const char *world);
CW_API void repeat(int kind, int calls, const double *from, const double *to);

static cw_checker *checker;

bool open_scene(const char *urdf, const char *world)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = urdf;
    def.world_file = world;
    cw_scene *scene;
    if (cw_scene_load(&def, &scene, NULL) != CW_OK)
        return false;
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    const cw_status status = cw_checker_create(info.robot, info.world, NULL, &checker, NULL);
    cw_scene_destroy(scene);
    return status == CW_OK;
}

/* The kinds are a state, a motion and a distance. */
void repeat(int kind, int calls, const double *from, const double *to)
{
    cw_result result = CW_RESULT_INIT;
    cw_distance nearest = CW_DISTANCE_INIT;
    double gradient[CW_MAX_JOINTS];
    for (int i = 0; i < calls; i++)
        if (kind == 0)
            (void)cw_check_state(checker, from, &result, NULL);
        else if (kind == 1)
            (void)cw_check_motion(checker, from, to, &result, NULL);
        else
            (void)cw_distance_to_world(checker, from, INFINITY, &nearest, gradient, NULL);
}
