/* clearway verify: checks a proof file against a scene and a path or a trajectory. */
#include "cli/command.h"
#include "cli/motion_file.h"
#include "cli/proof.h"
#include "proof/verify/verify.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const cli_option verify_options[] = {CLI_START_OPTION, {0}};

typedef struct verify_job {
    cli_setup setup;
    cli_motion motion;
    uint8_t *proof;
    size_t size;
    verify_result result;
} verify_job;

static cw_status read_proof(verify_job *job, const char *name, cw_error *error)
{
    FILE *file = fopen(name, "rb");
    if (!file)
        return CW_FAIL(error, CW_ERROR_FILE, "cannot open %s: %s", name, strerror(errno));
    cw_status status = CW_OK;
    for (size_t room = 1 << 16; status == CW_OK && !feof(file); room *= 2) {
        uint8_t *larger = realloc(job->proof, room);
        if (!larger) {
            status = CW_OUT_OF_MEMORY(error, "reading the proof");
            break;
        }
        job->proof = larger;
        job->size += fread(larger + job->size, 1, room - job->size, file);
        if (ferror(file))
            status = CW_FAIL(error, CW_ERROR_FILE, "cannot read %s: %s", name, strerror(errno));
    }
    (void)fclose(file);
    return status;
}

static cw_status load(verify_job *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    const char *path = cli_take_operand(arguments), *proof = cli_take_operand(arguments);
    if (!path || !proof)
        return CLI_MISUSE(error, "nothing to verify: give a scene, then PATH and PROOF");
    CW_TRY(cli_refuse_more_operands(arguments, error));
    CW_TRY(read_proof(job, proof, error));
    const cw_status opened = cli_motion_open(&job->motion, &job->setup, path, error);
    if (opened != CW_OK && (job->size < 8 || memcmp(job->proof, "CWPROOF\n", 8) != 0))
        return CW_FAIL(error, opened, "%s is no proof: give PATH first, then PROOF (%s)", proof,
                       error->message);
    CW_TRY(opened);
    /* A proof of version 1 was recorded for one reading of unnamed columns, and fails for another.
     */
    if (job->motion.rows && job->size >= 12 && memcmp(job->proof, "CWPROOF\n\1\0\0\0", 12) == 0) {
        cw_rows_assume_order(job->motion.rows);
        cli_setup_choose_motion(&job->setup, job->motion.rows, 1);
    }
    CW_TRY(cli_setup_load(&job->setup, error));
    return cli_motion_read(&job->motion, &job->setup, cli_value(arguments, "start"), error);
}

/* A proof of version 1 may cover less than the same files are now read as. The engine then records
 * one that covers all, and the verifier trusts that no more than any other. If there is none, the
 * old one stays rejected. */
static cw_status complete(verify_job *job, const verify_claim *claim, cw_error *error)
{
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.states = claim->states;
    def.count = claim->count;
    def.short_way = true;
    cw_proof *proof;
    cw_status status = cli_proof_record(&job->setup, def, &proof, error);
    if (status != CW_OK)
        return status == CW_ERROR_ARGUMENT ? CW_OK : status;
    const verify_result old = job->result;
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    status = verify_short_way(claim, bytes, size, &job->result, error);
    cw_proof_destroy(proof);
    CW_TRY(status);
    return cli_setup_note(
        &job->setup, error,
        "The proof is of version 1, and covers less than the scene is now read as "
        "(%s), so the rest was proved anew and verified too.",
        old.reason);
}

static cw_status note_long_steps(verify_job *job, const verify_claim *claim, cw_error *error)
{
    const size_t segment = job->result.first_long_step, dof = cw_robot_dof(claim->robot);
    const double *from = claim->states + segment * dof, *to = from + dof;
    const uint32_t index = cw_robot_long_step(claim->robot, from, to);
    cw_coordinate joint = CW_COORDINATE_INIT;
    if (cw_robot_get_coordinate(claim->robot, index, &joint, NULL) != CW_OK)
        return CW_OK; /* only a half turn, which is proved both ways */
    return cli_setup_note(
        &job->setup, error,
        "The proof is of version 1, and takes each step of over half a turn the short way "
        "round, not as written (%zu in all): in segment %zu, joint '%s' goes from %.10g to %.10g, "
        "not to %.10g.",
        job->result.long_steps, segment, joint.name, from[index],
        from[index] + remainder(to[index] - from[index], 2 * M_PI), to[index]);
}

static cw_status verify_path(verify_job *job, verify_claim claim, cw_error *error)
{
    claim.states = cw_rows_values(job->motion.rows);
    claim.count = cw_rows_count(job->motion.rows);
    CW_TRY(verify_proof(&claim, job->proof, job->size, &job->result, error));
    if (job->result.incomplete)
        CW_TRY(complete(job, &claim, error));
    if (job->result.verified && job->result.long_steps > 0)
        CW_TRY(note_long_steps(job, &claim, error));
    return CW_OK;
}

static void report_json(const verify_job *job, double seconds, json_t *json)
{
    const verify_result *result = &job->result;
    cli_setup_report(&job->setup, json);
    cli_json_set(json, "backend", json_string("cpu"));
    cli_json_set(json, "verified", json_boolean(result->verified));
    cli_json_set(json, "step", cli_json_text(result->step));
    cli_json_set(json, "reason", cli_json_text(result->step ? result->reason : NULL));
    cli_json_set(json, "leaves", json_integer((json_int_t)result->leaves));
    cli_json_set(json, "verify_seconds", json_real(seconds));
}

static void print_result(const verify_job *job)
{
    const verify_result *result = &job->result;
    if (result->verified) {
        printf("verified: the %s clear at every instant, by more than %g",
               job->motion.trajectory ? "trajectory is within its limits and" : "path is",
               job->setup.checker_def.margin);
        cli_setup_print_self_margin(&job->setup, stdout);
        printf(" (planes checked: %zu)\n", result->leaves);
    } else {
        cli_print(stdout, "rejected at the step '%s': %s\n", result->step, result->reason);
    }
    cli_setup_print_assumptions(&job->setup, stdout);
}

static cw_status verify(verify_job *job, cli_arguments *arguments, cli_report *report,
                        cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(job->setup.checker, &checker);
    const verify_claim claim = {.robot = job->setup.info.robot,
                                .world = job->setup.info.world,
                                .margin = job->setup.checker_def.margin,
                                .tolerance = checker.tolerance,
                                .self_margin = &checker.self_margin};
    const double began = cw_clock();
    CW_TRY(job->motion.rows ? verify_path(job, claim, error)
                            : verify_trajectory(&claim, job->motion.trajectory, job->proof,
                                                job->size, &job->result, error));
    if (report->json)
        report_json(job, cw_clock() - began, report->json);
    else
        print_result(job);
    if (job->result.verified)
        report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    verify_job job = {0};
    const cw_status status = verify(&job, arguments, report, error);
    free(job.proof);
    cli_setup_close(&job.setup);
    cli_motion_close(&job.motion);
    return status;
}

const cli_command cli_verify_command = {
    .name = "verify",
    .summary = "check a proof file, without trusting the engine",
    .description =
        "Usage: clearway verify SCENE PATH PROOF [OPTION...]\n\n"
        "Checks, in interval arithmetic, the PROOF that 'check' or 'plan' wrote with\n"
        "--proof. PATH may be a trajectory. Give the same scene, margins, --rest,\n"
        "--tolerance, --limits, --tracking and --start: the proof holds none of them. The\n"
        "back end, threads and work limit play no part.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if verified, 1 if the proof is rejected, 2 for bad input.\n",
    .syntax = {{verify_options, cli_scene_options, cli_checker_options}},
    .run = run};
