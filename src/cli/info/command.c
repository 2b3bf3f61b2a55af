/* clearway info: an arm's joints, links and pairs of links, and an SRDF for those. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/info/job.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

static const cli_option info_options[] = {
    {"robot", "[NAME=]FILE", "a URDF; may be repeated", 0},
    {"write-srdf", "FILE", "write the pairs that need no check; what it holds is kept", 0},
    {"state", "\"STATE\"", "list the pairs that touch here (each joint nearest to 0)", 0},
    CLI_URDF_OPTIONS,
    {"surfaces", NULL, "only triangles collide", 0},
    {"margin", "M", "pairs that never meet must keep M apart (0)", 0},
    {"work-limit", "N", "steps for all proofs that pairs never meet (0: 2^24)", 0},
    {"threads", "N", "CPU threads (0: one per core)", 0},
    {0}};

static cw_status read_state(info_job *job, const char *text, cw_error *error)
{
    const cw_robot *robot = job->setup->info.robot;
    for (size_t i = 0; i < cw_robot_dof(robot); i++) {
        cw_coordinate joint = CW_COORDINATE_INIT;
        CW_TRY(cw_robot_get_coordinate(robot, i, &joint, error));
        job->state[i] = fmin(fmax(0, joint.lower), joint.upper);
    }
    if (!text)
        return CW_OK;
    cw_rows *rows;
    CW_TRY(cw_rows_parse_state("--state", text, &rows, error));
    cw_status status = cw_rows_to_states(rows, robot, 1, error);
    if (status == CW_OK && cw_rows_count(rows) > 1)
        status = CLI_MISUSE(error, "--state must be one state");
    if (status == CW_OK)
        memcpy(job->state, cw_rows_values(rows), cw_robot_dof(robot) * sizeof *job->state);
    cw_rows_destroy(rows);
    return status;
}

/* The value that the options give a link's joint, which may be held. */
static double value_of(const cw_robot *robot, const double *state, const char *link)
{
    const uint32_t index = cw_robot_find_link(robot, link);
    for (size_t i = 0; i < cw_robot_dof(robot); i++)
        if (cw_robot_coordinate_link(robot, i) == index)
            return state[i];
    return cli_arm_link(robot, index).offset;
}

/* For two loadings of one URDF, which may hold other joints. */
static void convert_state(const cw_robot *from, const double *state, const cw_robot *to,
                          double *out)
{
    for (size_t i = 0; i < cw_robot_dof(to); i++)
        out[i] = value_of(from, state, cw_robot_link_name(to, cw_robot_coordinate_link(to, i)));
}

/* The URDF alone, with every joint moving. */
static cw_urdf_def bare_def(const cli_setup *setup, size_t robot)
{
    cw_urdf_def def = setup->arm.robots[robot];
    def.srdf_file = def.group = NULL;
    def.held_count = def.moved_count = 0;
    def.still = false;
    def.surfaces = setup->scene_def.solids == CW_SOLIDS_OFF;
    return def;
}

static cw_status find_pairs(const info_job *job, cw_link_pairs_def def, const double *state,
                            cw_link_pairs **out, cw_error *error)
{
    double converted[CW_MAX_JOINTS];
    convert_state(job->setup->info.robot, state, job->bare, converted);
    def.state = converted;
    return cw_link_pairs_create(job->bare, &def, out, error);
}

/* An SRDF's pairs would pass for those that meet at their joint. */
static cw_status load_bare(info_job *job, cw_error *error)
{
    const cli_arm *arm = &job->setup->arm;
    cw_urdf_def urdfs[CW_MAX_ROBOTS];
    bool has_srdf = false;
    for (size_t i = 0; i < arm->robot_count; i++) {
        urdfs[i] = bare_def(job->setup, i);
        has_srdf |= arm->robots[i].srdf_file != NULL;
    }
    if (has_srdf)
        return cw_urdf_load_cell(urdfs, arm->robot_count, &job->bare, error);
    return cw_robot_allow(job->setup->info.robot, NULL, 0, &job->bare, error);
}

static cw_status find_best_state(info_job *job, cw_link_pairs_def def, cw_error *error)
{
    cw_result result = CW_RESULT_INIT;
    memcpy(job->best_state, job->state, sizeof job->state);
    CW_TRY(cw_find_free_state(job->setup->checker, job->best_state, &result, error));
    job->is_free = result.verdict == CW_VERDICT_FREE;
    def.prove_never = false;
    return job->is_free ? CW_OK : find_pairs(job, def, job->best_state, &job->best_pairs, error);
}

/* The options that shape the proofs are not the checker's. */
static cw_status read_options(info_job *job, cli_arguments *arguments, cw_link_pairs_def *def,
                              cw_error *error)
{
    CW_TRY(cli_setup_read(job->setup, arguments, error));
    cw_checker_def *checker = &job->setup->checker_def;
    def->prove_never = job->output;
    def->margin = checker->margin;
    def->work_limit = checker->work_limit;
    def->threads = checker->threads;
    *checker = (cw_checker_def)CW_CHECKER_DEF_INIT;
    checker->backend = CW_BACKEND_CPU;
    return CW_OK;
}

static cw_status load(info_job *job, cli_arguments *arguments, cw_link_pairs_def *def,
                      cw_error *error)
{
    const char *file = cli_value(arguments, "robot");
    if (!file)
        return CLI_MISUSE(error, "the robot is missing: give --robot URDF");
    CW_TRY(cli_refuse_more_operands(arguments, error));
    if (cli_is_mesh(file))
        return CLI_MISUSE(error, "%s: this is a mesh, and info is for a URDF", file);
    job->output = cli_value(arguments, "write-srdf");
    if (job->output && cli_is_stdout(job->output))
        return CLI_MISUSE(error, "--write-srdf needs a file, as standard output has the report");
    if (job->output)
        CW_TRY(cw_output_try(job->output, error));
    CW_TRY(read_options(job, arguments, def, error));
    if (job->output && (job->setup->arm.robot_count > 1 || job->setup->arm.robots->prefix))
        return CLI_MISUSE(error,
                          "an SRDF is for one URDF: give --write-srdf one --robot, without a name");
    CW_TRY(cli_setup_load(job->setup, error));
    if (job->output && !cli_same_file(job->output, job->setup->scene_def.srdf_file))
        CW_TRY(cli_setup_protect(job->setup, job->output, "SRDF", error));
    return read_state(job, cli_value(arguments, "state"), error);
}

/* Loads the robot as later commands will, with the SRDF that was written. A file that was there
 * before may hold joints or add some, so the state goes by their names. */
static cw_status reload(info_job *job, cli_arguments *arguments, cw_error *error)
{
    cw_link_pairs_def unused;
    double state[CW_MAX_JOINTS];
    memcpy(state, job->state, sizeof state);
    job->setup = &job->written;
    CW_TRY(read_options(job, arguments, &unused, error));
    job->written.scene_def.srdf_file = job->written.arm.robots->srdf_file = job->output;
    CW_TRY(cli_setup_load(&job->written, error));
    convert_state(job->given.info.robot, state, job->written.info.robot, job->state);
    return CW_OK;
}

static cw_status write_srdf(info_job *job, cli_arguments *arguments, cw_error *error)
{
    cw_urdf_def urdf = bare_def(job->setup, 0);
    urdf.srdf_file = job->setup->scene_def.srdf_file;
    CW_TRY(cw_srdf_write(job->output, &urdf, job->pairs, error));
    struct stat file;
    return stat(job->output, &file) == 0 && S_ISREG(file.st_mode) ? reload(job, arguments, error)
                                                                  : CW_OK;
}

static cw_status inform(info_job *job, cli_arguments *arguments, cli_report *report,
                        cw_error *error)
{
    cw_link_pairs_def def = CW_LINK_PAIRS_DEF_INIT;
    CW_TRY(load(job, arguments, &def, error));
    CW_TRY(load_bare(job, error));
    CW_TRY(find_pairs(job, def, job->state, &job->pairs, error));
    if (job->output)
        CW_TRY(write_srdf(job, arguments, error));
    CW_TRY(find_best_state(job, def, error));

    json_t *json = report->json ? json_incref(report->json) : cli_json_start();
    info_describe(job, json);
    if (!report->json) {
        info_print(json);
        cli_setup_print_assumptions(job->setup, stdout);
    }
    json_decref(json);
    report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    info_job job = {0};
    job.setup = &job.given;
    const cw_status status = inform(&job, arguments, report, error);
    cw_link_pairs_destroy(job.pairs);
    cw_link_pairs_destroy(job.best_pairs);
    cw_robot_release(job.bare);
    cli_setup_close(&job.written);
    cli_setup_close(&job.given);
    return status;
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "list an arm's joints, links and touching pairs, and write an SRDF",
    .description =
        "Usage: clearway info --robot URDF [--write-srdf OUT.srdf] [OPTION...]\n\n"
        "Lists an arm's joints in the order of a state's columns, its links, its open\n"
        "meshes, every pair of links that touches, and a free state.\n\n"
        "--write-srdf disables the pairs that meet at their joint, or that are proved\n"
        "always to touch or never to meet within the joint limits. Other pairs that touch\n"
        "here are left for you to decide. All that --srdf holds is kept.\n\n"
        "Exit status: 0 if the robot is listed, whatever touches; 2 for bad input.\n",
    .syntax = {{info_options}},
    .run = run};
