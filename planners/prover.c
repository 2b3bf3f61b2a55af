#include "prover.h"

#include <stdlib.h>
#include <string.h>

struct cw_prover {
    cw_search *search;
    cw_certificate_use use;
};

cw_prover *cw_prover_create(cw_search *search, cw_certificate_use use)
{
    cw_prover *prover = malloc(sizeof *prover);
    if (cw_search_allocated(search, prover != NULL) && prover)
        *prover = (cw_prover){search, use};
    return prover;
}

void cw_prover_destroy(cw_prover *prover)
{
    free(prover);
}

bool cw_prover_edge_is_free(cw_prover *prover, uint32_t from_node, const double *from,
                            uint32_t to_node, const double *to)
{
    (void)from_node;
    (void)to_node;
    return cw_search_motion_is_free(prover->search, from, to);
}

void cw_prover_check_edges(cw_prover *prover, const cw_states *nodes, const uint32_t *ends,
                           size_t count, uint8_t *verdicts)
{
    cw_search *search = prover->search;
    if (count == 0)
        return;
    memset(verdicts, CW_VERDICT_UNDECIDED, count);
    double *states = malloc(2 * count * nodes->dof * sizeof *states);
    if (cw_search_allocated(search, states != NULL) && states && search->status == CW_OK) {
        for (size_t i = 0; i < 2 * count; i++)
            memcpy(states + i * nodes->dof, cw_states_at(nodes, ends[i]),
                   nodes->dof * sizeof *states);
        cw_batch batch = CW_BATCH_INIT;
        batch.count = count;
        batch.from = states;
        batch.to = states + nodes->dof;
        batch.stride = 2 * nodes->dof;
        batch.verdicts = verdicts;
        search->info.checks += count;
        search->status = cw_check_batch(search->checker, &batch, search->error);
    }
    free(states);
}
