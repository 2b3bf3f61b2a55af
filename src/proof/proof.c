#include "core/fail.h"
#include "proof/segment.h"
#include "robot/robot.h"

#include <stdlib.h>

enum {
    FORMAT_VERSION = 1
};

static cw_status write_path(cw_checker *checker, const double *states, size_t count,
                            cw_bodies *bodies, cw_proof *proof, cw_error *error)
{
    for (const char *letter = "CWPROOF\n"; *letter; letter++)
        cw_proof_put(proof, (uint8_t)*letter, 1);
    cw_proof_put(proof, FORMAT_VERSION, 4);
    CW_TRY(cw_bodies_write(bodies, checker, proof, error));

    const size_t segments = count > 1 ? count - 1 : 1;
    const size_t dof = checker->robot->dof;
    cw_proof_put(proof, segments, 4);
    for (size_t i = 0; i < segments; i++) {
        const double *from = states + i * dof;
        const cw_segment segment = {
            &checker->query, bodies, i, dof, from, count > 1 ? from + dof : from};
        CW_TRY(checker->query.robot.motion == CW_MOTION_JOINTS
                   ? cw_segment_record_arm(&segment, proof, error)
                   : cw_segment_record_rigid(&segment, proof, error));
    }
    return proof->out_of_memory ? CW_OUT_OF_MEMORY(error, "recording a proof") : CW_OK;
}

cw_status cw_proof_record(cw_checker *checker, const double *states, size_t count, cw_proof **out,
                          cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the proof is NULL");
    *out = NULL;
    cw_result result = CW_RESULT_INIT;
    CW_TRY(cw_check_path(checker, states, count, NULL, &result, error));
    if (result.verdict != CW_VERDICT_FREE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the path has no proof: segment %zu is %s",
                       result.segment, cw_verdict_name(result.verdict));

    cw_proof *proof = calloc(1, sizeof *proof);
    if (!proof)
        return CW_OUT_OF_MEMORY(error, "recording a proof");
    cw_bodies bodies = {0};
    const cw_status status = write_path(checker, states, count, &bodies, proof, error);
    cw_bodies_clear(&bodies);
    if (status == CW_OK)
        *out = proof;
    else
        cw_proof_destroy(proof);
    return status;
}
