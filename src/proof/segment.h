/* Recording one segment of a path. */
#ifndef CW_PROOF_SEGMENT_H
#define CW_PROOF_SEGMENT_H

#include "proof/bodies.h"

typedef struct cw_segment {
    const cw_query *query;
    const cw_bodies *bodies;
    size_t number;
    size_t dof;
    const double *from, *to;
} cw_segment;

/* Both append a segment that the engine has found free. */
cw_status cw_segment_record_rigid(const cw_segment *segment, cw_proof *proof, cw_error *error);
cw_status cw_segment_record_arm(const cw_segment *segment, cw_proof *proof, cw_error *error);

#endif
