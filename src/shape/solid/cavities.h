/* Telling cavities from solids. */
#ifndef CW_SHAPE_SOLID_CAVITIES_H
#define CW_SHAPE_SOLID_CAVITIES_H

#include "shape/solid/box_tree.h"
#include "shape/solid/shells.h"

/* Sets hosts[i] to the shell that shell i is a cavity of, or to the number of shells if it is a
 * solid. It does so for shells `first` up to `end`, and looks at no others.
 * `solids` needs only its vertices, triangles and shells, whose trees are in `nodes`.
 * Fails as cw_shells_find does; at the work limit, the shells not yet decided are solids. */
cw_status cw_cavities_find(const cw_solid_set *solids, const cw_box_node *nodes,
                           const cw_box_frame *frame, const cw_shells *found, size_t first,
                           size_t end, uint32_t *hosts);

#endif
