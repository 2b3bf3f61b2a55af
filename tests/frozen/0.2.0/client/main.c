/* client OUTPUT_FOLDER */
#include "added.h"

cw_error error;
static const char *output_folder;

void fail(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: %s\nThe latest error was: %s\n", file, line, what, error.message);
    abort();
}

bool is_named(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

const char *output(const char *name)
{
    static char path[4096];
    EXPECT(snprintf(path, sizeof path, "%s/%s", output_folder, name) < (int)sizeof path);
    return path;
}

cw_checker *checker_of(cw_robot *robot, cw_world *world)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.01;
    def.self_margin = 0.001;
    def.threads = 2;
    cw_checker *checker;
    OK(cw_checker_create(robot, world, &def, &checker, &error));
    return checker;
}

cw_checker *timed_arm_and_post(void)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "arm.urdf";
    def.srdf_file = "arm.srdf";
    def.world_file = "post.yaml";
    cw_scene *scene;
    OK(cw_scene_load(&def, &scene, &error));
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    cw_robot *arm;
    OK(cw_limits_file_load(RELEASE "limits.yaml", info.robot, &arm, &error));
    cw_checker *checker = checker_of(arm, info.world);
    cw_robot_release(arm);
    cw_scene_destroy(scene);
    return checker;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    output_folder = argv[1];
    use_trajectories();
    use_tools();
    use_robots();
    use_sensors();
    return 0;
}
