#include "cli/proof.h"

#include "base/output.h"

#include <unistd.h>

cw_status cli_proof_probe(const cli_setup *setup, const char *file, const char *path_file,
                          cw_error *error)
{
    if (!file)
        return CW_OK;
    if (cli_is_stdout(file))
        return CLI_MISUSE(error, "the proof cannot go to standard output, which has the result");
    if (cli_same_place(file, path_file))
        return CLI_MISUSE(error, "%s: the proof would replace the path", file);
    CW_TRY(cli_setup_protect(setup, file, "proof", error));
    return cw_output_try(file, error);
}

static cw_status write_bytes(FILE *stream, const void *proof, cw_error *error)
{
    (void)error;
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    (void)fwrite(bytes, 1, size, stream);
    return CW_OK;
}

typedef struct progress_line {
    size_t segments;
    double next_time; /* on cw_clock */
    bool wanted, shown;
} progress_line;

static const double seconds_between_lines = 0.5;

/* A signal that ended a search still leaves time for a quick proof of what was found. */
static bool keep_going(void *context, size_t segment, size_t bytes)
{
    progress_line *line = context;
    if (cw_clock() < line->next_time)
        return true;
    line->next_time = cw_clock() + seconds_between_lines;
    if (line->wanted)
        (void)fprintf(stderr, "\rrecording the proof: segment %zu of %zu, %.1f MB\033[K",
                      segment + 1, line->segments, (double)bytes / 1e6);
    line->shown |= line->wanted;
    return !cli_stopping_signal();
}

cw_status cli_proof_record(const cli_setup *setup, cw_proof_def def, cw_proof **out,
                           cw_error *error)
{
    progress_line line = {.segments = def.trajectory ? cw_trajectory_segment_count(def.trajectory)
                                                     : def.count - (def.count > 1),
                          .next_time = cw_clock() + seconds_between_lines,
                          .wanted = isatty(STDERR_FILENO)};
    def.callback = keep_going;
    def.context = &line;
    const cw_status status = cw_proof_create(setup->checker, &def, out, error);
    if (line.shown)
        (void)fputs("\r\033[K", stderr);
    return status;
}

static cw_status record_and_write(const cli_setup *setup, const char *file, cw_proof_def def,
                                  json_t *json, cw_error *error)
{
    if (!file)
        return CW_OK;
    const double began = cw_clock();
    cw_proof *proof;
    CW_TRY(cli_proof_record(setup, def, &proof, error));
    if (json) {
        size_t size;
        (void)cw_proof_bytes(proof, &size);
        cli_json_set(json, "proof_seconds", json_real(cw_clock() - began));
        cli_json_set(json, "proof_bytes", json_integer((json_int_t)size));
    }
    cli_defer_signals();
    const cw_status status = cw_output_write(file, write_bytes, proof, error);
    cw_proof_destroy(proof);
    return status;
}

cw_status cli_proof_write(const cli_setup *setup, const char *file, const double *states,
                          size_t count, json_t *json, cw_error *error)
{
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.states = states;
    def.count = count;
    return record_and_write(setup, file, def, json, error);
}

cw_status cli_proof_write_trajectory(const cli_setup *setup, const char *file,
                                     const cw_trajectory *trajectory, json_t *json, cw_error *error)
{
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.trajectory = trajectory;
    return record_and_write(setup, file, def, json, error);
}
