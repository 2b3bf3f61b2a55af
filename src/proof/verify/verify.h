/* Checks a proof against a scene and a motion, trusting neither the proof nor the engine.
 * docs/internals/proof.md gives the argument, and docs/reference/files.md the format. */
#ifndef CW_PROOF_VERIFY_VERIFY_H
#define CW_PROOF_VERIFY_VERIFY_H

#include <clearway/trajectory.h>
#include <clearway/world.h>

/* That the path of `count` >= 1 packed states stays more than `margin` clear. */
typedef struct verify_claim {
    const cw_robot *robot;
    cw_world *world; /* which nothing may change meanwhile */
    const double *states;
    size_t count;
    double margin;
    double tolerance;          /* a crack up to this wide does not open a solid */
    const double *self_margin; /* between an arm's links; NULL if that is `margin` */
} verify_claim;

typedef struct verify_result {
    bool verified;
    const char
        *step; /* that failed: format, limits, pieces, ways, pairs, separation or containment */
    char reason[512];
    size_t leaves; /* confirmed */
    uint32_t version;
    /* All that this proof of version 1 holds is right, but the scene's files are now read as more
     * links, pieces or pairs than it covers. `step` and `reason` name the first. */
    bool incomplete;
    size_t long_steps; /* segments that were confirmed the short way round, and not as written */
    size_t first_long_step;
} verify_result;

/* A bad proof is no failure: the result says why it is rejected. Fails with CW_ERROR_ARGUMENT (a
 * bad state or margin) or CW_ERROR_MEMORY. Threads may call it at once. */
cw_status verify_proof(const verify_claim *claim, const uint8_t *proof, size_t size,
                       verify_result *result, cw_error *error);

/* The same, but a continuous joint's step of over half a turn need be proved only the short way, as
 * in any proof of version 1. */
cw_status verify_short_way(const verify_claim *claim, const uint8_t *proof, size_t size,
                           verify_result *result, cw_error *error);

/* Like verify_proof, for a trajectory's curves and limits. The claim's states are not read. */
cw_status verify_trajectory(const verify_claim *claim, const cw_trajectory *trajectory,
                            const uint8_t *proof, size_t size, verify_result *result,
                            cw_error *error);

#endif
