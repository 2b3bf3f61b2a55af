/* clearway plan: finds a proven path and writes it. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/least_clearance.h"
#include "cli/motion_file.h"
#include "cli/plan/job.h"
#include "cli/plan/planners.h"
#include "cli/plan/roadmap.h"
#include "cli/proof.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const cli_option plan_options[] = {
    {"output", "FILE", "the path or trajectory to write; '-' is standard output", 'o'},
    CLI_PROOF_OPTION,
    {"start", "\"STATE\"", "where to start, or a path or trajectory that ends there", 0},
    {"goal", "\"STATE\"", "where to end (the problem's goal)", 0},
    CLI_GOAL_POSE_OPTIONS,
    {"request", "FILE", "an arm's start and goal, from a MoveIt request", 0},
    {"volume", "\"MIN MAX\"", "box for the origin, as \"x y z x y z\" or \"x y x y\"", 0},
    {"planner", "NAME", "a built-in planner, or a plugin's path (rrt-connect)", 0},
    {"param", "NAME=VALUE...", "set a parameter of the planner; may be repeated", 0},
    {"list-planners", NULL, "list the planners, or --planner, with parameters", 0},
    {"roadmap", "FILE", "plan on this roadmap, or a new one, and save it grown", 0},
    {"seed", "N", "the same seed gives the same path (1)", 0},
    {"time", "S", "give up after S seconds (10)", 0},
    {"no-simplify", NULL, "do not shorten the path", 0},
    {0}};

typedef struct progress_line {
    bool wanted;
    double shown_at; /* the time in the line that is on the terminal; 0 if there is none */
} progress_line;

static bool keep_going(void *context, const cw_plan_info *progress)
{
    const double seconds_between_lines = 0.5;
    progress_line *line = context;
    const double seconds = progress->plan_seconds + progress->simplify_seconds;
    if (line->wanted && seconds >= line->shown_at + seconds_between_lines) {
        (void)fprintf(stderr, "\r%s: %.1f s, %" PRIu64 " states\033[K",
                      progress->outcome == CW_PLAN_SOLVED ? "shortening" : "searching", seconds,
                      progress->nodes);
        line->shown_at = seconds;
    }
    return !cli_stopping_signal();
}

/* `option` has its dashes, for messages. */
static cw_status read_row(const cli_arguments *arguments, const char *option, cw_rows **row,
                          cw_error *error)
{
    const char *text = cli_value(arguments, option + 2);
    if (!text)
        return CW_OK;
    const bool state = strcmp(option, "--volume") != 0;
    CW_TRY((state ? cw_rows_parse_state : cw_rows_parse)(option, text, row, error));
    if (cw_rows_count(*row) != 1)
        return CLI_MISUSE(error, "%s must be one row of numbers", option);
    return CW_OK;
}

/* What is not a state may be a file. */
static cw_status read_start(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    const char *text = cli_value(arguments, "start"), *output = cli_value(arguments, "output");
    const cw_status status = read_row(arguments, "--start", &job->start, error);
    if (status == CW_OK || job->start)
        return status;
    if (access(text, F_OK) != 0)
        return strpbrk(text, " ,=")
                   ? status
                   : CLI_MISUSE(error, "--start: '%s' is neither a state nor a file", text);
    if (cli_same_file(text, output) || cli_same_file(text, job->proof_file))
        return CLI_MISUSE(error, "%s: an output would replace the file of --start", text);
    return cw_motion_file_open(text, &job->before, error);
}

static cw_status read_goal(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    const cw_status status = read_row(arguments, "--goal", &job->goal, error);
    if (status != CW_OK && strchr(cli_value(arguments, "goal"), ':'))
        return CLI_MISUSE(error, "--goal is a state: for the pose of a link, use --goal-pose");
    return status;
}

/* --threads sets a planner's parameter of that name. It comes first, so --param overrides it. */
static cw_status read_parameters(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    const cw_planner_def *planner = cw_planner_get_def(job->planner);
    const uint32_t threads = job->setup.checker_def.threads;
    size_t count = 0;
    for (size_t i = 0; i < planner->parameter_count && threads > 0 && count == 0; i++) {
        const cw_parameter_def *parameter = &planner->parameters[i];
        if (strcmp(parameter->name, "threads") == 0)
            job->parameters[count++] =
                (cw_plan_parameter){parameter->name, fmin(threads, parameter->most)};
    }
    const char *settings[CLI_MOST_REPEATS];
    const size_t given = cli_values(arguments, "param", settings);
    for (size_t i = 0; i < given; i++)
        CW_TRY(cli_read_parameter(planner, settings[i], &job->parameters[count++], error));
    job->request.parameters = job->parameters;
    job->request.parameter_count = count;
    return CW_OK;
}

/* A table may hold a path or a trajectory, but YAML only a trajectory. */
static cw_status read_timing(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    const char *output = cli_value(arguments, "output");
    job->timed = cli_value(arguments, "limits") || cli_value(arguments, "speed") ||
                 (output && cw_trajectory_file_has_extension(output) &&
                  strcasecmp(strrchr(output, '.'), ".csv") != 0);
    return job->timed ? cli_timing_read(&job->timing, arguments, error) : CW_OK;
}

static cw_status read_options(plan_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    CW_TRY(cli_refuse_more_operands(arguments, error));
    job->setup.scene_def.request_file = cli_value(arguments, "request");
    job->setup.scene_def.takes_constraints = true;
    CW_TRY(read_parameters(job, arguments, error));
    job->proof_file = cli_value(arguments, "proof");
    job->request.simplify = !cli_value(arguments, "no-simplify");
    CW_TRY(cli_whole_number(arguments, "seed", UINT64_MAX, &job->request.seed, error));
    CW_TRY(cli_amount(arguments, "time", false, &job->request.time_limit, error));
    CW_TRY(cli_amount(arguments, "clearance", true, &job->request.clearance, error));
    CW_TRY(read_timing(job, arguments, error));
    CW_TRY(read_start(job, arguments, error));
    CW_TRY(read_goal(job, arguments, error));
    CW_TRY(read_row(arguments, "--volume", &job->volume, error));

    if (!cli_value(arguments, "output"))
        return CLI_MISUSE(error, "the output is missing: give -o OUT.path");
    job->output = cli_stream_or_file(cli_value(arguments, "output"), "/dev/stdout");
    job->to_stdout = cli_is_stdout(job->output);
    if (job->to_stdout && cli_value(arguments, "json"))
        return CLI_MISUSE(error, "the path and --json cannot both go to standard output");
    return cw_output_try(job->output, error);
}

/* *state holds the scene's, if it has one, which the option overrides. */
static cw_status settle_end(const cw_robot *robot, const char *name, cw_rows *given,
                            const double **state, cw_error *error)
{
    if (given) {
        CW_TRY(cw_rows_to_states(given, robot, 1, error));
        *state = cw_rows_values(given);
    }
    if (!*state)
        return CLI_MISUSE(
            error, "the %s is missing: give --%s \"STATE\"%s%s", name, name,
            cli_is_arm(robot) && strcmp(name, "goal") == 0 ? ", --goal-pose \"LINK: POSE\"" : "",
            cli_is_arm(robot) ? " or --request FILE" : "");
    return CW_OK;
}

/* Of a request's alternatives, those outside the limits are left out, unless nothing else is left.
 */
static cw_status take_request_goals(plan_job *job, cw_error *error)
{
    const cw_scene_info *scene = &job->setup.info;
    const size_t dof = cw_robot_dof(scene->robot);
    job->goals_within_limits = calloc(scene->goal_count + 1, dof * sizeof(double));
    if (!job->goals_within_limits)
        return CW_OUT_OF_MEMORY(error, "reading the goals");
    size_t count = 0;
    for (size_t i = 0; i < scene->goal_count; i++)
        if (cw_check_limits(scene->robot, scene->goal + i * dof, NULL))
            memcpy(job->goals_within_limits + dof * count++, scene->goal + i * dof,
                   dof * sizeof(double));
    job->request.goal_poses = scene->goal_poses;
    job->request.goal_pose_count = scene->goal_pose_count;
    if (count > 0 || scene->goal_pose_count > 0) {
        job->request.goal = count > 0 ? job->goals_within_limits : NULL;
        job->request.goal_count = count;
    }
    return CW_OK;
}

/* Goals in options take the place of all the scene's. */
static cw_status settle_goals(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    const cw_scene_info *scene = &job->setup.info;
    CW_TRY(cli_goal_poses_read(&job->goal_poses, arguments, scene->robot, error));
    job->request.goal_poses = job->goal_poses.items;
    job->request.goal_pose_count = job->goal_poses.count;
    if (job->goal_poses.count > 0)
        return CW_OK;
    job->request.goal = scene->goal;
    if (!job->goal && (scene->goal_count > 1 || scene->goal_pose_count > 0))
        return take_request_goals(job, error);
    return settle_end(scene->robot, "goal", job->goal, &job->request.goal, error);
}

static cw_status settle_constraints(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    cli_constraints *given = &job->constraints;
    cw_plan_request *request = &job->request;
    CW_TRY(cli_constraints_read(given, arguments, &job->setup, error));
    request->constraints = given->items;
    request->constraint_count = given->count;
    request->linear = given->linear;
    request->line_link = given->line.link;
    request->line_distance = given->line.distance;
    request->line_angle = given->line.angle;
    if (given->linear && request->goal && !given->line.link)
        return CLI_MISUSE(error,
                          "--linear to a goal state needs --line-link LINK, which goes straight");
    if (!request->goal && given->line.link)
        return CLI_MISUSE(error, "--line-link is for a goal state: a goal pose names its own link");
    return CW_OK;
}

static size_t count_positions(const cw_robot *robot)
{
    size_t count = 0;
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    for (size_t i = 0; i < cw_robot_dof(robot); i++)
        count += cw_robot_get_coordinate(robot, i, &coordinate, NULL) == CW_OK &&
                 coordinate.kind == CW_COORDINATE_POSITION;
    return count;
}

static cw_status settle_volume(plan_job *job, cw_error *error)
{
    const cw_scene_info *scene = &job->setup.info;
    if (job->volume && cli_is_arm(scene->robot))
        return CLI_MISUSE(error, "--volume is not for an arm, whose joint limits bound the search");
    if (job->volume) {
        const size_t axes = count_positions(scene->robot);
        if (cw_rows_width(job->volume) != 2 * axes)
            return CLI_MISUSE(error,
                              "--volume needs %zu numbers for this robot: the least corner, then "
                              "the greatest",
                              2 * axes);
        job->request.volume_lower = cw_rows_values(job->volume);
        job->request.volume_upper = cw_rows_values(job->volume) + axes;
    } else if (scene->has_volume) {
        job->request.volume_lower = scene->lower;
        job->request.volume_upper = scene->upper;
    }
    return CW_OK;
}

static cw_status load(plan_job *job, const cli_arguments *arguments, cw_error *error)
{
    cli_setup_choose_motion(&job->setup,
                            job->before ? cw_motion_file_rows(job->before) : job->start, 1);
    cli_setup_choose_motion(&job->setup, job->goal, 1);
    CW_TRY(cli_setup_load(&job->setup, error));
    CW_TRY(cli_setup_protect(&job->setup, job->output, "output", error));
    CW_TRY(cli_proof_probe(&job->setup, job->proof_file, job->output, error));
    if (job->timed)
        CW_TRY(cli_timing_prepare(&job->timing, &job->setup, error));
    const cw_scene_info *scene = &job->setup.info;
    if (job->request.clearance > 0 && !cli_is_arm(scene->robot))
        return CLI_MISUSE(error, "--clearance is for an arm: for a rigid body, use --margin");
    job->request.start = job->before ? job->end_of_before : scene->start;
    if (job->before)
        CW_TRY(cli_read_last_state(&job->setup, job->before, job->end_of_before, error));
    CW_TRY(settle_end(scene->robot, "start", job->start, &job->request.start, error));
    CW_TRY(settle_goals(job, arguments, error));
    CW_TRY(settle_constraints(job, arguments, error));
    CW_TRY(settle_volume(job, error));
    if (!job->roadmap_file)
        return CW_OK;
    return cli_roadmap_open(job->setup.checker, job->roadmap_file, &job->request,
                            count_positions(scene->robot), &job->roadmap, error);
}

/* The library calls an end outside the limits a bad request; to the command it is a verdict. */
static bool ends_are_within_limits(plan_job *job)
{
    const cw_robot *robot = job->setup.info.robot;
    if (!cw_check_limits(robot, job->request.start, &job->obstruction))
        job->info.outcome = CW_PLAN_START_NOT_FREE;
    else if (job->request.goal && !cw_check_limits(robot, job->request.goal, &job->obstruction))
        job->info.outcome = CW_PLAN_GOAL_NOT_FREE;
    return job->obstruction.reason == CW_REASON_NONE;
}

static cw_status search(plan_job *job, cw_error *error)
{
    if (!ends_are_within_limits(job))
        return CW_OK;
    cli_defer_signals();

    progress_line line = {.wanted = isatty(STDERR_FILENO)};
    cw_plan_request request = job->request;
    request.callback = keep_going;
    request.context = &line;
    const cw_status status = job->roadmap
                                 ? cw_roadmap_plan(job->roadmap, &request, &job->plan, error)
                                 : cw_plan_create(job->setup.checker, &request, &job->plan, error);
    if (line.shown_at > 0)
        (void)fputs("\r\033[K", stderr);
    CW_TRY(status);
    cw_plan_get_info(job->plan, &job->info);
    cw_plan_get_obstruction(job->plan, &job->obstruction);
    return CW_OK;
}

static cw_status list(const plan_job *job, const cli_arguments *arguments, cli_report *report,
                      cw_error *error)
{
    if (*arguments->operands)
        return CLI_MISUSE(error, "--list-planners takes no scene; name a plugin with --planner");
    if (report->json)
        cli_json_set(report->json, "backend", json_string("auto"));
    cli_list_planners(job->request.planner ? cw_planner_get_def(job->planner) : NULL, report->json);
    report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

/* Two names for one new file can be told only once it exists. */
static cw_status write_proof(const plan_job *job, cli_report *report, cw_error *error)
{
    CW_TRY(cli_proof_probe(&job->setup, job->proof_file, job->output, error));
    if (job->proof_file && job->roadmap && cli_same_file(job->proof_file, job->roadmap_file))
        return CLI_MISUSE(error, "%s: the proof would replace the roadmap", job->proof_file);
    if (job->timed)
        return cli_proof_write_trajectory(&job->setup, job->proof_file, job->timing.trajectory,
                                          report->json, error);
    return cli_proof_write(&job->setup, job->proof_file, cw_plan_states(job->plan),
                           job->info.state_count, report->json, error);
}

static cw_status write_motion(plan_job *job, cw_error *error)
{
    const double *states = cw_plan_states(job->plan);
    const size_t count = job->info.state_count;
    if (job->timed) {
        job->timing.request.plan = job->plan;
        CW_TRY(cli_timing_run(&job->timing, &job->setup, states, count, error));
        job->obstruction = job->timing.result;
        job->info.outcome = job->timing.trajectory ? CW_PLAN_SOLVED : CW_PLAN_NOT_PROVED;
        return CW_OK;
    }
    if (cli_is_arm(job->setup.info.robot))
        CW_TRY(cli_clearance_of_path(&job->setup, states, count, &job->clearance, error));
    return cw_path_write(job->output, job->setup.info.robot, states, count, error);
}

static cw_status plan(plan_job *job, cli_arguments *arguments, cli_report *report, cw_error *error)
{
    job->request.planner = cli_value(arguments, "planner");
    job->roadmap_file = cli_value(arguments, "roadmap");
    if (job->roadmap_file && !job->request.planner)
        job->request.planner = "prm";
    CW_TRY(cw_planner_open(job->request.planner, &job->planner, error));
    if (cli_value(arguments, "list-planners"))
        return list(job, arguments, report, error);
    CW_TRY(read_options(job, arguments, error));
    CW_TRY(load(job, arguments, error));
    CW_TRY(search(job, error));
    if (job->roadmap)
        CW_TRY(cli_roadmap_save(job->roadmap, job->roadmap_file, job->output, error));
    if (job->info.outcome == CW_PLAN_SOLVED)
        CW_TRY(write_motion(job, error));
    if (job->info.outcome == CW_PLAN_SOLVED) {
        CW_TRY(write_proof(job, report, error));
        report->exit_status = CLI_EXIT_YES;
    } else if (job->info.outcome == CW_PLAN_CANCELLED) {
        report->exit_status = CLI_EXIT_SIGNAL + cli_stopping_signal();
    }
    plan_report(job, report->json);
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    plan_job job = {
        .request = CW_PLAN_REQUEST_INIT, .info = CW_PLAN_INFO_INIT, .obstruction = CW_RESULT_INIT};
    const cw_status status = plan(&job, arguments, report, error);
    cli_timing_close(&job.timing);
    cw_plan_destroy(job.plan);
    cw_roadmap_destroy(job.roadmap);
    cw_planner_close(job.planner);
    free(job.goals_within_limits);
    cli_goal_poses_close(&job.goal_poses);
    cw_rows_destroy(job.volume);
    cw_rows_destroy(job.goal);
    cw_rows_destroy(job.start);
    cw_motion_file_close(job.before);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_plan_command = {
    .name = "plan",
    .summary = "find a path whose every instant is proved free",
    .description =
        "Usage: clearway plan SCENE -o OUT.path [OPTION...]\n"
        "       clearway plan SCENE --limits joint_limits.yaml -o OUT.yaml [OPTION...]\n"
        "       clearway plan SCENE --goal-pose \"LINK: x y z qx qy qz qw\" -o OUT.path ...\n"
        "       clearway plan --list-planners [--planner NAME]\n\n"
        "Finds a path from the start to the goal, shortens it, proves it and writes it,\n"
        "one state a row. Without a path, an existing OUT.path is left as it is. The\n"
        "robot's origin stays in the problem's volume, or else in the box of a map's\n"
        "free space, or else in the box round the world, start and goal, widened so that\n"
        "the robot can go round. An arm stays within its joint limits. With --limits, its\n"
        "path is also smoothed and timed, as by 'clearway time'.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if solved; 1 if the start or goal is not free or is outside a\n"
        "joint limit, a pose is out of reach, a straight move stops short, or time ran\n"
        "out; 2 for bad input or a missing device.\n",
    .syntax = {{plan_options, cli_constraint_options, cli_timing_options, cli_scene_options,
                cli_checker_options}},
    .run = run};
