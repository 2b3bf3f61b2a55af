/* Proves edges between a planner's numbered nodes, by lasting certificates where it can and by the
 * checker otherwise. Failures are kept in the search, and every edge counts as one of its checks.
 *
 * A node's number only says which certificate to try, so a wrong or reused one costs time, never
 * soundness. Numbers should be small, and a node not yet added may go by the one that it will get.
 *
 * A planner that uses a prover offers the parameter `certificates`, with the values of
 * cw_certificate_use and the default CW_CERTIFICATES_WHERE_THEY_PAY. */
#ifndef CW_PLANNERS_CORE_PROVER_H
#define CW_PLANNERS_CORE_PROVER_H

#include "planners/core/search.h"

typedef enum cw_certificate_use {
    CW_CERTIFICATES_OFF = 0,
    CW_CERTIFICATES_WHERE_THEY_PAY = 1,
    CW_CERTIFICATES_ALWAYS = 2
} cw_certificate_use;

typedef struct cw_prover cw_prover;

/* Borrows `search`. Returns NULL, and fails the search, if memory runs out. */
cw_prover *cw_prover_create(cw_search *search, cw_certificate_use use);

void cw_prover_destroy(cw_prover *prover);

/* Proves the motion in this direction only, its ends included. */
bool cw_prover_edge_is_free(cw_prover *prover, uint32_t from_node, const double *from,
                            uint32_t to_node, const double *to);

/* Writes a cw_verdict for each edge i, from node ends[2 i] of `nodes` to node ends[2 i + 1]. They
 * are checked in batches, on the device if the checker picks it. */
void cw_prover_check_edges(cw_prover *prover, const cw_states *nodes, const uint32_t *ends,
                           size_t count, uint8_t *verdicts);

#endif
