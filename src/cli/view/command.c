/* clearway view: writes a page that shows a scene, and a path or a trajectory. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/motion_file.h"
#include "cli/view/carry.h"
#include "cli/view/view.h"

#include <clearway/arm.h>

#include <string.h>

enum {
    POSE_SIZE = 7
};

static const cli_option view_options[] = {
    {"output", "FILE", "where the page goes; '-' is standard output", 'o'},
    {"trajectory", "FILE", "a camera's track to show, as 'clearway map' writes it", 0},
    CLI_START_OPTION,
    {"carry", "\"OBJECT: LINK FROM TO\"", "the link holds it between these times; add its supports",
     0},
    {0}};

typedef struct view_job {
    cli_setup setup;
    const char *output, *path_file, *track_file, *start, *carry_text;
    view_carry carry;
    cli_motion motion;
    cw_rows *track;
    json_t *data;
} view_job;

static cw_status read_arguments(view_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    job->path_file = cli_take_operand(arguments);
    CW_TRY(cli_refuse_more_operands(arguments, error));
    job->track_file = cli_value(arguments, "trajectory");
    job->start = cli_value(arguments, "start");
    if (job->start && !job->path_file)
        return CLI_MISUSE(error, "--start is for a trajectory, and none is given");
    job->carry_text = cli_value(arguments, "carry");
    if (job->carry_text && !job->path_file)
        return CLI_MISUSE(error, "--carry is for a trajectory, and none is given");
    job->output = cli_value(arguments, "output");
    if (!job->output)
        return CLI_MISUSE(error, "the page has nowhere to go: give -o OUT.html");
    if (cli_is_stdout(job->output) && cli_value(arguments, "json"))
        return CLI_MISUSE(error, "--json and '-o -' both need standard output");
    return cw_output_try(cli_stream_or_file(job->output, "/dev/stdout"), error);
}

/* It has every body that the page shows. */
static cw_checker *checker_of(const view_job *job)
{
    return job->carry.holding ? job->carry.holding : job->setup.checker;
}

static view_motion motion_of(const view_job *job)
{
    const cw_robot *robot = cw_checker_robot(checker_of(job));
    const cw_rows *rows = job->motion.rows;
    view_motion motion = rows ? view_path(robot, cw_rows_values(rows), cw_rows_count(rows))
                              : view_trajectory(robot, job->motion.trajectory);
    motion.carry = job->carry.holding ? &job->carry : NULL;
    return motion;
}

static cw_status load(view_job *job, cw_error *error)
{
    if (job->track_file)
        CW_TRY(cw_rows_read(job->track_file, &job->track, error));
    if (job->track)
        CW_TRY(cw_rows_to_poses(job->track, error));
    if (job->path_file)
        CW_TRY(cli_motion_open(&job->motion, &job->setup, job->path_file, error));
    else
        cli_setup_choose_motion(&job->setup, NULL, 1);
    CW_TRY(cli_setup_load(&job->setup, error));
    CW_TRY(cli_setup_protect(&job->setup, job->output, "output", error));
    if (cli_same_file(job->output, job->path_file) || cli_same_file(job->output, job->track_file))
        return CLI_MISUSE(error, "%s: the output would replace a file that it shows", job->output);
    if (!job->path_file)
        return CW_OK;
    CW_TRY(cli_motion_read(&job->motion, &job->setup, job->start, error));
    if (job->carry_text)
        CW_TRY(view_carry_open(&job->carry, job->carry_text, &job->setup, job->motion.trajectory,
                               error));
    const view_motion motion = motion_of(job);
    return view_check_length(&motion, job->path_file, error);
}

static void add_track(const view_job *job)
{
    if (!job->track)
        return;
    json_t *track = json_object_get(job->data, "track");
    const size_t width = cw_rows_width(job->track);
    const double *first = cw_rows_values(job->track) + width - POSE_SIZE;
    for (size_t i = 0; i < cw_rows_count(job->track); i++)
        (void)json_array_append_new(track, cli_json_numbers(first + i * width, POSE_SIZE));
}

/* Without a path, the robot stands at the scene's start, or else at its zero state. */
static cw_status add_scene(const view_job *job, cw_error *error)
{
    const cw_scene_info *info = &job->setup.info;
    double zero[CW_MAX_JOINTS] = {0};
    if (!cli_is_arm(info->robot))
        zero[POSE_SIZE - 1] = 1; /* qw, which a planar robot does not read */
    const char *still = info->start ? "the start" : "the zero state";
    const view_scene scene = {
        .name = info->name,
        .subject = job->path_file ? basename(job->path_file) : still,
        .checker = checker_of(job),
        .assumptions = job->setup.assumptions,
        .motion = job->path_file ? motion_of(job)
                                 : view_path(info->robot, info->start ? info->start : zero, 1)};
    return view_add_scene(job->data, &scene, error);
}

static cw_status view(view_job *job, cli_arguments *arguments, cli_report *report, cw_error *error)
{
    CW_TRY(view_probe(error));
    CW_TRY(read_arguments(job, arguments, error));
    CW_TRY(load(job, error));
    CW_TRY(add_scene(job, error));
    add_track(job);
    const char *verdict = json_string_value(json_object_get(job->data, "verdict"));

    cli_defer_signals();
    CW_TRY(view_write(cli_stream_or_file(job->output, "/dev/stdout"), job->data, error));
    if (report->json) {
        cli_setup_report(&job->setup, report->json);
        cli_json_set(report->json, "verdict", json_string(verdict));
    } else if (!cli_is_stdout(job->output)) {
        cli_print(stdout, "wrote %s, in which %s is %s\n", job->output,
                  json_string_value(json_object_get(job->data, "subject")), verdict);
    }
    if (!report->json)
        cli_setup_print_assumptions(&job->setup, cli_is_stdout(job->output) ? stderr : stdout);
    if (!job->path_file || strcmp(verdict, cw_verdict_name(CW_VERDICT_FREE)) == 0)
        report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    view_job job = {.data = cli_json_start()};
    const cw_status status = view(&job, arguments, report, error);
    json_decref(job.data);
    cw_rows_destroy(job.track);
    view_carry_close(&job.carry);
    cli_setup_close(&job.setup);
    cli_motion_close(&job.motion);
    return status;
}

const cli_command cli_view_command = {
    .name = "view",
    .summary = "write a web page that shows a scene and plays a motion",
    .description =
        "Usage: clearway view SCENE [PATH] -o OUT.html [OPTION...]\n\n"
        "Writes one HTML file that works offline. It plays the path, with its swept\n"
        "trail, its certificate faces and a plot of its clearance. A blocked path opens\n"
        "at the witness. PATH may be a trajectory, which plays in real time, with its\n"
        "joints' values and speeds plotted against their limits.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if the path is free or there is none; 1 if it is not free (the\n"
        "page is written all the same); 2 for bad input or a missing device.\n",
    .syntax = {{view_options, cli_scene_options, cli_checker_options}},
    .run = run};
