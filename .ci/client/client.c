/* Solves the problem file that it is given, which takes all three libraries. */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/planner.h>

int main(int argc, char **argv)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = argv[argc - 1];
    cw_scene *scene;
    if (cw_scene_load(&def, &scene, NULL) != CW_OK)
        return 2;
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);

    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = info.start;
    request.goal = info.goal;
    request.time_limit = 100;
    cw_checker *checker = NULL;
    cw_plan *plan = NULL;
    const bool solved = cw_checker_create(info.robot, info.world, NULL, &checker, NULL) == CW_OK &&
                        cw_plan_create(checker, &request, &plan, NULL) == CW_OK &&
                        cw_plan_states(plan);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_scene_destroy(scene);
    return !solved;
}
