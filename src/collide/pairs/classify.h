/* Finds the kind of one pair of links. */
#ifndef CW_COLLIDE_PAIRS_CLASSIFY_H
#define CW_COLLIDE_PAIRS_CLASSIFY_H

#include "collide/pairs/subchain.h"

/* `checked` has a flag for every two parts of the robot, which is false if they may touch. It fills
 * in all of `pair` but the names. The caller frees its two arrays, whatever has failed. */
cw_status cw_pair_classify(cw_subchain *chain, const bool *checked, cw_link_pair *pair);

/* Goes on with a pair that is CW_PAIR_UNDECIDED and does not touch. */
cw_status cw_pair_prove_never(cw_subchain *chain, uint64_t work_limit, cw_link_pair *pair);

#endif
