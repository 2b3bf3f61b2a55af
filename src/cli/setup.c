#include "cli/setup.h"

#include "cli/attach.h"
#include "cli/clouds.h"
#include "cli/robots.h"

#include "cli/rest.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 4096
};

/* Choices are listed in the order of their enumerations. */
const cli_option cli_scene_options[] = {
    {"robot", "[NAME=]FILE",
     "a mesh or a URDF; for several URDFs, repeat it, each before its options", 0},
    {"world", "FILE...", "a mesh, cloud, .cwmap, .bt, MoveIt .yaml or .scene; repeatable", 0},
    {"unknown-free", NULL, "space that a map has not seen does not block", 0},
    {"point-radius", "R", "the radius of a cloud's points (from their spacing)", 0},
    {"cloud-joints", "\"STATE\"", "remove the robot from clouds, which were taken at this state",
     0},
    {"cloud-padding", "P", "with the points within P of it (0.02)", 0},
    {"map-time", "T", "the time at which a map with --max-age is taken", 0},
    {"motion", "slerp|rational|planar", "how it moves (slerp; planar for columns named x y yaw)",
     0},
    {"solids", NULL, "closed shells are solids (default with --robot)", 0},
    {"surfaces", NULL, "only triangles collide (default with a .cfg)", 0},
    CLI_ARM_OPTIONS,
    {"rest", "A:B[=OFFSET]...", "let link A rest on B, at most OFFSET deep (0.001)", 0},
    {"allow", "LINK:OTHER...", "let a link touch a link, an object or '*' (all objects)", 0},
    {"link-margin", "LINK=M...", "keep a link M clearer than --margin; may be repeated", 0},
    {"limits", "FILE", "an arm's limits, as MoveIt's joint_limits.yaml", 0},
    {"tracking", "E", "each joint may be E off; or one for each, or NAME=VALUE", 0},
    {0}};

const cli_option cli_checker_options[] = {
    {"margin", "M", "stay more than M from the world (0)", 0},
    {"self-margin", "M", "an arm stays more than M from itself (the margin)", 0},
    {"tolerance", "T", "up to M + T may count as blocked (robot radius / 10000)", 0},
    {"backend", "auto|cpu|cuda|scalar", "where proofs run (auto)", 0},
    {"threads", "N", "CPU threads for a batch (0: one per core)", 0},
    {"work-limit", "N", "steps before a motion is undecided (0: 2^24)", 0},
    {0}};

static cw_status read_scene_options(cli_setup *setup, cli_arguments *arguments, cw_error *error)
{
    cw_scene_def *def = &setup->scene_def;
    *def = (cw_scene_def)CW_SCENE_DEF_INIT;
    def->robot_file = cli_value(arguments, "robot");
    const size_t worlds = cli_values(arguments, "world", setup->world_files);
    if (worlds > 0) {
        def->world_file = setup->world_files[0];
        def->more_world_files = setup->world_files + 1;
        def->more_world_count = worlds - 1;
    }
    def->unknown_free = cli_value(arguments, "unknown-free");
    CW_TRY(cli_amount(arguments, "point-radius", false, &def->point_radius, error));
    const char *time = cli_value(arguments, "map-time");
    if (time)
        CW_TRY(cli_read_numbers("a time in seconds, for --map-time", time, 1, 1, &setup->map_time,
                                NULL, error));
    def->map_time = time ? &setup->map_time : NULL;
    if (def->world_file && !def->robot_file)
        return CLI_MISUSE(error, "--robot is missing: --world needs it");
    if (!def->robot_file)
        def->problem_file = cli_take_operand(arguments);
    if (!def->robot_file && !def->problem_file)
        return CLI_MISUSE(error, "the scene is missing: give PROBLEM.cfg, or --robot and --world");

    const bool solids = cli_value(arguments, "solids"), surfaces = cli_value(arguments, "surfaces");
    if (solids && surfaces)
        return CLI_MISUSE(error, "--solids and --surfaces exclude each other");
    if (solids || surfaces)
        def->solids = solids ? CW_SOLIDS_ON : CW_SOLIDS_OFF;

    int motion = CW_MOTION_SLERP;
    CW_TRY(cli_choice(arguments, "motion", &motion, error));
    def->motion = (cw_motion)motion;
    setup->motion_given = cli_value(arguments, "motion");
    return CW_OK;
}

cw_status cli_read_backend(const cli_arguments *arguments, cw_backend *backend, uint32_t *threads,
                           cw_error *error)
{
    int choice = CW_BACKEND_AUTO;
    uint64_t count = 0;
    CW_TRY(cli_choice(arguments, "backend", &choice, error));
    CW_TRY(cli_whole_number(arguments, "threads", MOST_THREADS, &count, error));
    *backend = (cw_backend)choice;
    *threads = (uint32_t)count;
    return CW_OK;
}

static cw_status read_checker_options(cw_checker_def *def, const cli_arguments *arguments,
                                      cw_error *error)
{
    *def = (cw_checker_def)CW_CHECKER_DEF_INIT;
    CW_TRY(cli_amount(arguments, "margin", true, &def->margin, error));
    CW_TRY(cli_amount(arguments, "self-margin", true, &def->self_margin, error));
    CW_TRY(cli_amount(arguments, "tolerance", false, &def->tolerance, error));
    CW_TRY(cli_read_backend(arguments, &def->backend, &def->threads, error));
    return cli_whole_number(arguments, "work-limit", UINT64_MAX, &def->work_limit, error);
}

cw_status cli_setup_read(cli_setup *setup, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(read_scene_options(setup, arguments, error));
    CW_TRY(cli_arm_read(&setup->arm, arguments, &setup->scene_def, error));
    return read_checker_options(&setup->checker_def, arguments, error);
}

static bool is_scene_file(const cli_setup *setup, const char *file)
{
    for (size_t i = 0; i < setup->scene_def.more_world_count; i++)
        if (cli_same_file(file, setup->scene_def.more_world_files[i]))
            return true;
    return cli_robots_have_file(&setup->arm, file) ||
           cli_same_file(file, setup->scene_def.request_file) ||
           cli_same_file(file, setup->scene_def.problem_file) ||
           cli_same_file(file, setup->info.robot_file) ||
           cli_same_file(file, setup->info.world_file);
}

cw_status cli_setup_protect(const cli_setup *setup, const char *file, const char *what,
                            cw_error *error)
{
    if (is_scene_file(setup, file))
        return CLI_MISUSE(error, "%s: the %s would replace a file of the scene", file, what);
    if (cli_is_mesh(file))
        return CLI_MISUSE(error, "%s: the %s would replace a mesh", file, what);
    return CW_OK;
}

static void warn_of_rounding(const cli_setup *setup)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    if (info.uncertainty > info.tolerance / 4)
        cli_say("warning: placing the meshes rounded them by up to %.3g, against a tolerance of "
                "%.3g. 'free' still holds, but a motion that clears by little may be called "
                "blocked",
                info.uncertainty, info.tolerance);
}

void cli_setup_choose_motion(cli_setup *setup, const cw_rows *rows, size_t per_row)
{
    if (rows && !setup->scene_def.problem_file && !setup->motion_given &&
        cw_rows_are_planar(rows, per_row))
        setup->scene_def.motion = CW_MOTION_PLANAR;
}

cw_status cli_setup_load(cli_setup *setup, cw_error *error)
{
    const double began = cw_clock();
    cw_scene_def *def = &setup->scene_def;
    if (setup->checker_def.backend == CW_BACKEND_CUDA)
        CW_TRY(cw_backend_probe(CW_BACKEND_CUDA, error)); /* before a long load */

    CW_TRY(cw_scene_load(def, &setup->scene, error));
    setup->info = (cw_scene_info)CW_SCENE_INFO_INIT;
    cw_scene_get_info(setup->scene, &setup->info);
    if (setup->motion_given && cw_robot_motion(setup->info.robot) != def->motion)
        return CLI_MISUSE(error, "--motion does not suit the robot of '%s'", setup->info.name);
    CW_TRY(cli_arm_equip(&setup->arm, setup->motion_file, &setup->info, error));
    CW_TRY(cli_filter_clouds(setup->arm.arguments, &setup->info, error));
    CW_TRY(cw_checker_create(setup->info.robot, setup->info.world, &setup->checker_def,
                             &setup->checker, error));
    setup->load_seconds = cw_clock() - began;
    warn_of_rounding(setup);
    cli_warn_of_rests(setup->checker);
    return cw_checker_assumptions(setup->checker, &setup->assumptions, error);
}

cw_status cli_setup_note(cli_setup *setup, cw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool noted = setup->note_count < CLI_MOST_NOTES &&
                       vasprintf(&setup->notes[setup->note_count], format, arguments) >= 0;
    va_end(arguments);
    setup->note_count += noted;
    return noted ? CW_OK : CW_OUT_OF_MEMORY(error, "listing assumptions");
}

cw_status cli_setup_read_states(cli_setup *setup, cw_rows *rows, size_t per_row, cw_error *error)
{
    CW_TRY(cw_rows_to_states(rows, setup->info.robot, per_row, error));
    if (cw_rows_were_named(rows) || !cli_is_arm(setup->info.robot) ||
        cli_arm_is_chain(setup->info.robot))
        return CW_OK;
    json_t *joints = cli_arm_joints_json(setup->info.robot);
    char *names = json_dumps(joints, 0);
    json_decref(joints);
    const cw_status status = cli_setup_note(
        setup, error, "The columns have no names, and are taken in the URDF's order: %s.",
        names ? names : "");
    free(names);
    return status;
}

void cli_setup_report(const cli_setup *setup, json_t *json)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    cli_json_set(json, "backend", json_string(cw_backend_name(info.backend)));
    cli_json_set(json, "margin", json_real(info.margin));
    if (cli_is_arm(setup->info.robot))
        cli_json_set(json, "self_margin", json_real(info.self_margin));
    cli_json_set(json, "tolerance", json_real(info.tolerance));
    cli_json_set(json, "uncertainty", json_real(info.uncertainty));
    if (setup->info.point_radius > 0)
        cli_json_set(json, "point_radius", json_real(setup->info.point_radius));
    if (cli_is_arm(setup->info.robot))
        cli_json_set(json, "joints", cli_arm_joints_json(setup->info.robot));
    cli_json_set(json, "load_seconds", json_real(setup->load_seconds));
    json_t *sentences = json_array();
    const char *sentence;
    for (size_t i = 0; (sentence = cw_assumptions_sentence(setup->assumptions, i)); i++)
        (void)json_array_append_new(sentences, cli_json_text(sentence));
    for (size_t i = 0; i < setup->note_count; i++)
        (void)json_array_append_new(sentences, cli_json_text(setup->notes[i]));
    cli_json_set(json, "assumptions", sentences);
}

void cli_setup_print_self_margin(const cli_setup *setup, FILE *stream)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    if (cli_is_arm(setup->info.robot) && info.self_margin != info.margin)
        cli_print(stream, ", and of itself by more than %g", info.self_margin);
}

void cli_setup_print_assumptions(const cli_setup *setup, FILE *stream)
{
    const char *summary = cw_assumptions_summary(setup->assumptions);
    if (summary[0])
        cli_print(stream, "assumptions: %s\n", summary);
    for (size_t i = 0; i < setup->note_count; i++)
        cli_print(stream, "%s\n", setup->notes[i]);
}

void cli_setup_close(cli_setup *setup)
{
    for (size_t i = 0; i < setup->note_count; i++)
        free(setup->notes[i]);
    cw_assumptions_destroy(setup->assumptions);
    cw_checker_destroy(setup->checker);
    cli_arm_close(&setup->arm);
    cw_scene_destroy(setup->scene);
}
