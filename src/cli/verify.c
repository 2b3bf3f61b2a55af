/* clearway verify: checks a proof file against a scene and a path. */
#include "verify/verify.h"
#include "command.h"
#include "setup.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct verify_job {
    cli_setup setup;
    cw_rows *rows;
    uint8_t *proof;
    size_t size;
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
    CW_TRY(cw_rows_read(cli_stream_or_file(path, "/dev/stdin"), &job->rows, error));
    cli_setup_choose_motion(&job->setup, job->rows, 1);
    CW_TRY(cli_setup_load(&job->setup, 0, error));
    return cw_rows_to_states(job->rows, job->setup.info.robot, 1, error);
}

static cw_status verify(verify_job *job, cli_arguments *arguments, cli_report *report,
                        cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    const verify_claim claim = {job->setup.info.robot, job->setup.info.world,
                                cw_rows_values(job->rows), cw_rows_count(job->rows),
                                job->setup.checker_def.margin};
    verify_result result;
    const double began = cw_clock();
    CW_TRY(verify_proof(&claim, job->proof, job->size, &result, error));
    if (report->json) {
        cli_setup_report(&job->setup, report->json);
        cli_json_set(report->json, "backend", json_string("cpu"));
        cli_json_set(report->json, "verified", json_boolean(result.verified));
        cli_json_set(report->json, "step", cli_json_text(result.step));
        cli_json_set(report->json, "reason", cli_json_text(result.step ? result.reason : NULL));
        cli_json_set(report->json, "leaves", json_integer((json_int_t)result.leaves));
        cli_json_set(report->json, "verify_seconds", json_real(cw_clock() - began));
    } else if (result.verified) {
        printf(
            "verified: the path is clear at every instant, by more than %g (planes checked: %zu)\n",
            claim.margin, result.leaves);
    } else {
        printf("rejected at the step '%s': %s\n", result.step, result.reason);
    }
    if (result.verified)
        report->exit_status = CLI_EXIT_YES;
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    verify_job job = {0};
    const cw_status status = verify(&job, arguments, report, error);
    free(job.proof);
    cw_rows_destroy(job.rows);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_verify_command = {
    .name = "verify",
    .summary = "check a proof file, without trusting the engine",
    .description =
        "Usage: clearway verify SCENE PATH PROOF [OPTION...]\n\n"
        "Checks, in interval arithmetic, the PROOF that 'check' or 'plan' wrote with\n"
        "--proof. Give the same scene and --margin: the proof holds neither. The\n"
        "tolerance, back end, threads and work limit play no part.\n\n" CLI_SCENE_HELP "\n"
        "Exit status: 0 if verified, 1 if the proof is rejected, 2 for bad input.\n",
    .syntax = {{cli_scene_options, cli_checker_options}},
    .run = run};
