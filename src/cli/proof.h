/* The option --proof, of the commands that prove a path or a trajectory. */
#ifndef CW_CLI_PROOF_H
#define CW_CLI_PROOF_H

#include "cli/setup.h"

#include <clearway/proof.h>

#define CLI_PROOF_OPTION                                                                           \
    {                                                                                              \
        "proof", "FILE", "write a free motion's proof, for 'clearway verify'", 0                   \
    }

/* Refuses, before any work, a `file` that cannot be written or would replace the path or a file of
 * the loaded scene. `file` may be NULL, here and below, and then nothing is done. */
cw_status cli_proof_probe(const cli_setup *setup, const char *file, const char *path_file,
                          cw_error *error);

/* Records a proof, with progress on a terminal. A signal to stop gives CW_ERROR_CANCELLED. */
cw_status cli_proof_record(const cli_setup *setup, cw_proof_def def, cw_proof **out,
                           cw_error *error);

/* Records the proof of a free path, and writes it whole or not at all. */
cw_status cli_proof_write(const cli_setup *setup, const char *file, const double *states,
                          size_t count, json_t *json, cw_error *error);

cw_status cli_proof_write_trajectory(const cli_setup *setup, const char *file,
                                     const cw_trajectory *trajectory, json_t *json,
                                     cw_error *error);

#endif
