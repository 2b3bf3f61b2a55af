/* clearway view: writes a page that shows a scene, and a path or a trajectory. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/motion_file.h"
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
    {0}};

typedef struct view_job {
    cli_setup setup;
    const char *output, *path_file, *track_file, *start;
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
    job->output = cli_value(arguments, "output");
    if (!job->output)
        return CLI_MISUSE(error, "the page has nowhere to go: give -o OUT.html");
    if (cli_is_stdout(job->output) && cli_value(arguments, "json"))
        return CLI_MISUSE(error, "--json and '-o -' both need standard output");
    return cw_output_try(cli_stream_or_file(job->output, "/dev/stdout"), error);
}

static view_motion motion_of(const view_job *job)
{
    const cw_robot *robot = job->setup.info.robot;
    const cw_rows *rows = job->motion.rows;
    return rows ? view_path(robot, cw_rows_values(rows), cw_rows_count(rows))
                : view_trajectory(robot, job->motion.trajectory);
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
    const view_motion motion = motion_of(job);
    return view_check_length(&motion, job->path_file, error);
}

static void add_track(const view_job *job)
{
    json_t *track = json_array();
    cli_json_set(job->data, "track", track);
    if (!job->track)
        return;
    const size_t width = cw_rows_width(job->track);
    const double *first = cw_rows_values(job->track) + width - POSE_SIZE;
    for (size_t i = 0; i < cw_rows_count(job->track); i++)
        (void)json_array_append_new(track, view_numbers(first + i * width, POSE_SIZE));
}

/* Without a path, the robot stands at the scene's start, or else at its zero state. */
static cw_status add_frames(const view_job *job, cw_error *error)
{
    const cw_scene_info *scene = &job->setup.info;
    double zero[CW_MAX_JOINTS] = {0};
    if (!cli_is_arm(scene->robot))
        zero[POSE_SIZE - 1] = 1; /* qw, which a planar robot does not read */
    const char *still = scene->start ? "the start" : "the zero state";
    const view_motion motion = job->path_file
                                   ? motion_of(job)
                                   : view_path(scene->robot, scene->start ? scene->start : zero, 1);
    cli_json_set(job->data, "subject",
                 cli_json_text(job->path_file ? basename(job->path_file) : still));
    cli_json_set(job->data, "timed", json_boolean(motion.trajectory));
    view_add_joints(job->data, &motion);
    return view_add_frames(job->data, job->setup.checker, &motion, error);
}

/* No file says which way is up. Rooms are lower than they are wide; the page can overrule this. */
static const char *guess_up(const cw_scene_info *scene)
{
    double lower[3], upper[3];
    if (cli_is_arm(scene->robot) || cw_robot_motion(scene->robot) == CW_MOTION_PLANAR ||
        !cw_world_get_bounds(scene->world, lower, upper))
        return "z";
    return upper[1] - lower[1] < upper[2] - lower[2] ? "y" : "z";
}

static const char *overall_verdict(const json_t *segments)
{
    const char *overall = cw_verdict_name(CW_VERDICT_FREE);
    for (size_t i = 0; i < json_array_size(segments); i++) {
        const json_t *segment = json_array_get(segments, i);
        if (json_object_get(segment, "hit"))
            return cw_verdict_name(CW_VERDICT_BLOCKED);
        if (json_object_get(segment, "witness"))
            overall = cw_verdict_name(CW_VERDICT_UNDECIDED);
    }
    return overall;
}

static void add_assumptions(json_t *data, const cw_assumptions *assumptions)
{
    json_t *sentences = json_array();
    const char *sentence;
    for (size_t i = 0; (sentence = cw_assumptions_sentence(assumptions, i)); i++)
        (void)json_array_append_new(sentences, cli_json_text(sentence));
    cli_json_set(data, "assumptions", sentences);
    cli_json_set(data, "assumptionsSummary", cli_json_text(cw_assumptions_summary(assumptions)));
}

static cw_status view(view_job *job, cli_arguments *arguments, cli_report *report, cw_error *error)
{
    CW_TRY(view_probe(error));
    CW_TRY(read_arguments(job, arguments, error));
    CW_TRY(load(job, error));
    add_track(job);
    CW_TRY(view_add_bodies(job->data, job->setup.checker, error));
    CW_TRY(add_frames(job, error));
    const char *verdict = overall_verdict(json_object_get(job->data, "segments"));
    cli_json_set(job->data, "verdict", json_string(verdict));
    cli_json_set(job->data, "name", cli_json_text(job->setup.info.name));
    cli_json_set(job->data, "up", json_string(guess_up(&job->setup.info)));
    cli_json_set(job->data, "margin", json_real(job->setup.checker_def.margin));
    add_assumptions(job->data, job->setup.assumptions);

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
