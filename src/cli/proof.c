#include "proof.h"

#include "core/output.h"

#include <clearway/proof.h>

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

cw_status cli_proof_write(const cli_setup *setup, const char *file, const double *states,
                          size_t count, json_t *json, cw_error *error)
{
    if (!file)
        return CW_OK;
    const double began = cw_clock();
    cw_proof *proof;
    CW_TRY(cw_proof_record(setup->checker, states, count, &proof, error));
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
