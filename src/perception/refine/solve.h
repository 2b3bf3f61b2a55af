/* Refining the poses of a recording's good frames. Doubles only. */
#ifndef CW_PERCEPTION_REFINE_SOLVE_H
#define CW_PERCEPTION_REFINE_SOLVE_H

#include "perception/refine/bundle.h"

/* Moves the nodes, of which there is at least one, and sets their errors. `bundle` has no key
 * frames. Fails with CW_ERROR_MEMORY. */
cw_status cw_refine(cw_bundle bundle, cw_node *nodes, size_t count, cw_error *error);

#endif
