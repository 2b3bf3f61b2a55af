/* What holds for a subchain's two links over the whole range of its joints. */
#ifndef CW_COLLIDE_PAIRS_RANGE_H
#define CW_COLLIDE_PAIRS_RANGE_H

#include "collide/pairs/subchain.h"

/* These give CW_PAIR_UNDECIDED where they find neither answer. */

/* CW_PAIR_SOMETIMES, and a state in which they touch, if a few long motions show one. */
cw_status cw_range_sample(cw_subchain *chain, cw_pair_kind *kind, double *collision);

/* The same, or CW_PAIR_NEVER, within about `work_limit` steps. */
cw_status cw_range_prove_never(cw_subchain *chain, uint64_t work_limit, cw_pair_kind *kind,
                               double *collision);

/* CW_PAIR_SOMETIMES if they part in some state, or else CW_PAIR_ALWAYS. See cw_link_pair for
 * `proved`.
 */
cw_status cw_range_test_always(cw_subchain *chain, cw_pair_kind *kind, bool *proved);

#endif
