/* Open shells: connected sets of triangles that are in no closed shell after exact welding. */
#ifndef CW_SHAPE_SOLID_OPEN_H
#define CW_SHAPE_SOLID_OPEN_H

#include "shape/solid/lists.h"
#include "shape/solid/weld.h"

/* `cracks` gives, for each triangle, the least width of crack that must be closed to put it in a
 * shell: 0 if it is in one already, and INFINITY if none will do. Returns the greatest such width
 * of each open shell, and sets *count to their number. NULL if memory ran out. */
double *cw_open_shells_find(cw_scratch *scratch, const cw_welded *mesh, const double *cracks,
                            uint32_t *count);

#endif
