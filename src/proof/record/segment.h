/* Recording one segment of a path or a trajectory. */
#ifndef CW_PROOF_RECORD_SEGMENT_H
#define CW_PROOF_RECORD_SEGMENT_H

#include "proof/record/bodies.h"

/* Keeps the caller told, and lets it stop the work. */
typedef struct cw_progress {
    const cw_proof_def *def;
    uint32_t nodes;
    double next_call; /* on cw_clock */
} cw_progress;

typedef struct cw_recording {
    const cw_query *query;
    const cw_bodies *bodies;
    size_t number;
    size_t dof;
    cw_segment_def def;
    bool long_step; /* so it is also proved as written */
    cw_progress *progress;
} cw_recording;

/* Counts a node. Fails with CW_ERROR_CANCELLED if the caller wants no more. */
cw_status cw_recording_note_node(const cw_recording *recording, const cw_proof *proof,
                                 cw_error *error);

/* Both append a segment that the engine has found free. */
cw_status cw_record_segment_rigid(const cw_recording *recording, cw_proof *proof, cw_error *error);
cw_status cw_record_segment_arm(const cw_recording *recording, cw_proof *proof, cw_error *error);

#endif
