/* Proofs that a path or a trajectory is free, as bytes that `clearway verify` checks without
 * trusting the engine. docs/reference/files.md gives the format. */
#ifndef CLEARWAY_PROOF_H
#define CLEARWAY_PROOF_H

#include <clearway/trajectory.h>

CW_BEGIN_DECLS

/* A proof never changes, and may be shared between threads. */
typedef struct cw_proof cw_proof;

/* Checks the path of `count` >= 1 packed states, and records its proof at the checker's margin. The
 * recording runs on the calling thread, whatever the back end. It is a query of the checker, which
 * serves one thread at a time. The caller destroys the proof. Fails as cw_check_path does; with
 * CW_ERROR_ARGUMENT if the path is not free, or the world changes meanwhile; and with
 * CW_ERROR_LIMIT if a segment takes more than the checker's work limit to record, or passes within
 * rounding of the margin. */
CW_API cw_status cw_proof_record(cw_checker *checker, const double *states, size_t count,
                                 cw_proof **out, cw_error *error);

/* Called on the recording thread about every 20 ms, with the segment in hand, from 0, and the bytes
 * so far. Returning false stops the work. It must not use the checker. */
typedef bool (*cw_proof_callback)(void *context, size_t segment, size_t bytes);

typedef struct cw_proof_def {
    size_t struct_size;
    const double *states;
    size_t count;
    /* Proves a continuous joint's step of over half a turn only the short way, as a query on two
     * states does. `clearway verify` rejects such a proof of a path. */
    bool short_way;
    cw_proof_callback callback; /* optional */
    void *context;
    /* If not NULL, this is proved in place of `states`. It must also keep to its limits. */
    const cw_trajectory *trajectory;
} cw_proof_def;

#define CW_PROOF_DEF_INIT CW_SIZED(cw_proof_def, NULL, 0, false, NULL, NULL, NULL)

/* Like cw_proof_record. It also fails with CW_ERROR_CANCELLED. */
CW_API cw_status cw_proof_create(cw_checker *checker, const cw_proof_def *def, cw_proof **out,
                                 cw_error *error);

/* The contents of a proof file, which live as long as the proof. Their number goes to *size. */
CW_API const uint8_t *cw_proof_bytes(const cw_proof *proof, size_t *size);

CW_API void cw_proof_destroy(cw_proof *proof);

CW_END_DECLS

#endif
