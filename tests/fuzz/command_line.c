#include "command_line.h"

#include "cli/attach.h"
#include "cli/bench/bench.h"
#include "cli/constraints.h"
#include "cli/map/job.h"
#include "cli/plan/goals.h"
#include "cli/plan/planners.h"
#include "cli/view/carry.h"
#include "io/text.h"
#include "scenery.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

enum {
    MOST_ARGUMENTS = 2 * CLI_MOST_REPEATS
};

/* A string to free. It has no slashes, so that it names no file outside the seeds' folder. */
static char *text_of(const char *file)
{
    cw_file whole;
    REQUIRE(cw_file_read(file, &whole, NULL) == CW_OK);
    char *text = strndup(whole.bytes, whole.size);
    REQUIRE(text);
    cw_file_free(&whole);
    for (char *slash = text; (slash = strchr(slash, '/'));)
        *slash = '_';
    return text;
}

static cw_scene_info arm_scene(void)
{
    const verify_claim *claim = &the_scenery()->free_paths[ARM];
    cw_scene_info scene = CW_SCENE_INFO_INIT;
    scene.robot = (cw_robot *)claim->robot;
    scene.world = (cw_world *)claim->world;
    return scene;
}

static cw_status read_map_arguments(cli_arguments *arguments, cw_error *error)
{
    map_job job = {0};
    const cw_status status = map_read_options(&job, arguments, error);
    REQUIRE(status != CW_OK || (isfinite(job.depth_scale) && job.camera.fx > 0 &&
                                isfinite(job.camera.cx) && job.map_def.cell_size > 0));
    map_arm_close(&job.arm);
    cw_map_destroy(job.map);
    return status;
}

static cw_status read_carry(cli_setup *setup, const char *text, cw_error *error)
{
    static const double times[] = {0, 1, 2}, states[] = {0, 0, 0, 0, 0, 0, 1, 0, 0};
    const cw_trajectory_def def = {sizeof def, 3, times, states, NULL, NULL, NULL, 0};
    cw_trajectory *trajectory;
    CW_TRY(cw_checker_create(setup->info.robot, setup->info.world, NULL, &setup->checker, error));
    REQUIRE(cw_trajectory_create(setup->info.robot, &def, &trajectory, NULL) == CW_OK);
    view_carry carry = {0};
    setup->checker_def.backend = CW_BACKEND_CPU;
    const cw_status status = view_carry_open(&carry, text, setup, trajectory, error);
    REQUIRE(status != CW_OK || carry.first <= carry.last);
    view_carry_close(&carry);
    cw_trajectory_destroy(trajectory);
    return status;
}

static cw_status read_tool_arguments(cli_setup *setup, const cli_arguments *arguments,
                                     cw_error *error)
{
    cli_constraints constraints;
    cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
    setup->info = arm_scene();
    CW_TRY(cli_constraints_read(&constraints, arguments, setup, error));
    CW_TRY(cw_check_path_constraints(setup->info.robot, (const double[]){0, 0, 0, 1, 1, 0}, 2,
                                     constraints.items, constraints.count, &result, error));
    const char *carry = cli_value(arguments, "carry");
    return carry ? read_carry(setup, carry, error) : CW_OK;
}

static cw_status read_plan_arguments(cli_setup *setup, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(setup, arguments, error));
    CW_TRY(cli_refuse_more_operands(arguments, error));
    REQUIRE(setup->checker_def.margin >= 0 && isfinite(setup->checker_def.tolerance));
    const char *settings[CLI_MOST_REPEATS];
    for (size_t i = cli_values(arguments, "param", settings); i-- > 0;) {
        cw_plan_parameter parameter;
        CW_TRY(cli_read_parameter(cw_planner_built_in(0), settings[i], &parameter, error));
        REQUIRE(!isnan(parameter.value));
    }
    cw_scene_info scene = arm_scene();
    cli_goal_poses poses = {0};
    const cw_status status = cli_goal_poses_read(&poses, arguments, scene.robot, error);
    REQUIRE(status != CW_OK || poses.count == 0 || !poses.items[poses.count - 1].with_next);
    cli_goal_poses_close(&poses);
    CW_TRY(status);
    CW_TRY(read_tool_arguments(setup, arguments, error));
    return cli_arm_equip(&setup->arm, NULL, &scene, error);
}

cw_status read_arguments(const char *file, cw_error *error)
{
    static const cli_option parameters[] = {{"param", "NAME=VALUE...", "", 0},
                                            {"goal", "STATE", "", 0},
                                            {"carry", "TEXT", "", 0},
                                            CLI_GOAL_POSE_OPTIONS,
                                            {0}};
    static const cli_syntax map = {{map_options, map_arm_options}};
    static const cli_syntax plan = {
        {cli_scene_options, cli_checker_options, cli_constraint_options, parameters}};
    char *text = text_of(file), *rest = text, *words[MOST_ARGUMENTS + 1] = {strsep(&rest, "\n")};
    int count = 1;
    while (rest && *rest && count < MOST_ARGUMENTS)
        words[count++] = strsep(&rest, "\n");

    const bool maps = strcmp(text, "map") == 0;
    cli_arguments arguments;
    cli_setup setup = {0};
    optind = 0; /* getopt starts afresh */
    cw_status status = cli_parse(maps ? &map : &plan, count, words, &arguments, error);
    if (status == CW_OK)
        status = maps ? read_map_arguments(&arguments, error)
                      : read_plan_arguments(&setup, &arguments, error);
    cli_setup_close(&setup);
    free(text);
    return status;
}

cw_status read_attachment(const char *file, cw_error *error)
{
    char *text = text_of(file);
    const size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    const cw_scene_info scene = arm_scene();
    cw_robot *laden;
    const cw_status status = cli_attach(&scene, text, &laden, error);
    free(text);
    CW_TRY(status);
    REQUIRE(cw_robot_link_count(laden) == cw_robot_link_count(scene.robot) + 1);
    cw_robot_release(laden);
    return CW_OK;
}

cw_status read_bench_settings(const char *file, cw_error *error)
{
    bench job = {.setup.scene_def = CW_SCENE_DEF_INIT, .run_count = 1};
    job.setup.scene_def.problem_file = file;
    CW_TRY(cw_scene_load(&job.setup.scene_def, &job.setup.scene, error));
    job.ignored = json_array();
    const cw_status status = bench_configure(&job, error);
    REQUIRE(status != CW_OK ||
            (job.instance_count > 0 && job.run_count >= 1 && job.run_count <= BENCH_MOST_RUNS));
    for (size_t i = 0; i < job.instance_count; i++) {
        const bench_instance *each = &job.instances[i];
        REQUIRE(each->label[0]);
        for (size_t k = 0; k < each->planner->parameter_count; k++)
            REQUIRE(cw_planner_validate_parameter(each->planner, &each->parameters[k], NULL) ==
                    CW_OK);
        free(each->parameters);
    }
    free(job.instances);
    json_decref(job.ignored);
    cli_setup_close(&job.setup);
    return status;
}
