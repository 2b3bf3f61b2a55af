/* One reading of a proof, in one kind of interval. Each kind is sound by itself. */
#ifndef CW_PROOF_VERIFY_ATTEMPT_H
#define CW_PROOF_VERIFY_ATTEMPT_H

#include "proof/verify/verify.h"

typedef struct attempt {
    const verify_claim *claim;
    const cw_trajectory_def *timed; /* NULL for a path */
    bool short_way;
    const uint8_t *proof;
    size_t size;
} attempt;

/* How many rows of the claim's states lie from one point to the next. */
static inline size_t rows_a_segment(const cw_trajectory_def *timed)
{
    return timed && timed->degree > 1 ? timed->degree : 1;
}

/* If memory runs out, the result is not verified and has no step. */
void attempt_coarsely(const attempt *a, verify_result *result);
void attempt_finely(const attempt *a, verify_result *result);

#endif
