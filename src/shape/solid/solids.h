/* Finding the solids of a mesh, and its probes. docs/reference/geometry.md gives the rules. */
#ifndef CW_SHAPE_SOLID_SOLIDS_H
#define CW_SHAPE_SOLID_SOLIDS_H

#include "shape/solid/solid_set.h"
#include "shape/solid/weld.h"

/* The caller frees *out with free(); it does not refer to `mesh`. With `surfaces` there are no
 * solids, only probes. Fails with CW_ERROR_MEMORY, or CW_ERROR_LIMIT if shells are too tangled. */
cw_status cw_solids_build(const cw_welded *mesh, bool surfaces, cw_solid_set **out,
                          cw_error *error);

/* The widest crack of the shells that are closed under this tolerance; 0 if `solids` is NULL. */
double cw_solids_widest_crack(const cw_solid_set *solids, double tolerance);

#endif
