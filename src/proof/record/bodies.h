/* The bodies of a proof, and the order of their pieces. */
#ifndef CW_PROOF_RECORD_BODIES_H
#define CW_PROOF_RECORD_BODIES_H

#include "collide/checker.h"
#include "proof/record/bytes.h"

/* The order is that of the tree's leaves, depth first, so each box holds a range of it. */
typedef struct cw_ordered {
    uint32_t number; /* of the body, in the proof */
    uint32_t *held;  /* for each box, how many pieces */
} cw_ordered;

typedef struct cw_bodies {
    cw_ordered *parts;   /* heads the one array */
    cw_ordered *objects; /* as in the checker's snapshot */
    size_t count;
} cw_bodies;

/* Writes the orders for a refreshed checker. Start `bodies` as {0}, and clear it in any case. */
cw_status cw_bodies_write(cw_bodies *bodies, cw_checker *checker, cw_proof *proof, cw_error *error);

void cw_bodies_clear(cw_bodies *bodies);

#endif
