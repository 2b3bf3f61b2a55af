/* client OUTPUT_FOLDER PLUGIN */
#include "client.h"

cw_error error;
const char *plugin_file;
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
    def.threads = 2;
    cw_checker *checker;
    OK(cw_checker_create(robot, world, &def, &checker, &error));
    return checker;
}

static cw_checker *checker_of_files(const cw_scene_def *def)
{
    cw_scene *scene;
    OK(cw_scene_load(def, &scene, &error));
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    cw_checker *checker = checker_of(info.robot, info.world);
    cw_scene_destroy(scene);
    return checker;
}

cw_checker *block_in(const char *world_file)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "block.obj";
    def.world_file = world_file;
    return checker_of_files(&def);
}

cw_checker *arm_and_post(void)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "arm.urdf";
    def.srdf_file = "arm.srdf";
    def.group = "reach";
    def.world_file = "post.yaml";
    return checker_of_files(&def);
}

cw_result check(cw_checker *checker, const double *from, const double *to)
{
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_motion(checker, from, to, &result, &error));
    return result;
}

static void use_base(void)
{
    char version[64];
    (void)snprintf(version, sizeof version, "%d.%d.%d", CW_VERSION_MAJOR, CW_VERSION_MINOR,
                   CW_VERSION_PATCH);
    NAMED(cw_version(), version);
    NAMED(cw_verdict_name(CW_VERDICT_UNDECIDED), "undecided");
    NAMED(cw_verdict_name(CW_VERDICT_FREE), "free");
    NAMED(cw_verdict_name(CW_VERDICT_BLOCKED), "blocked");
    const char *const backends[] = {"auto", "cpu", "cuda", "scalar"};
    for (int i = 0; i < 4; i++)
        NAMED(cw_backend_name((cw_backend)i), backends[i]);
    const char *const reasons[] = {"none",     "contact", "robot_inside", "obstacle_inside",
                                   "occupied", "unknown", "work_limit",   "precision_limit",
                                   "bad_state"};
    for (int i = 0; i < 9; i++)
        NAMED(cw_reason_name((cw_reason)i), reasons[i]);
    OK(cw_backend_probe(CW_BACKEND_CPU, &error));
    OK(cw_backend_probe(CW_BACKEND_SCALAR, NULL));
    cw_error own;
    EXPECT(cw_error_set(&own, CW_ERROR_LIMIT, "%d too many", 3) == CW_ERROR_LIMIT);
    EXPECT(own.status == CW_ERROR_LIMIT && is_named(own.message, "3 too many"));
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    output_folder = argv[1];
    plugin_file = argv[2];
    use_base();
    use_bodies();
    use_arms();
    use_certificates();
    use_cameras();
    use_files();
    use_planners();
    use_stored_files();
    return 0;
}
