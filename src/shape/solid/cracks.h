/* The shells that close once cracks are stitched. A shape does not know the tolerance that it will
 * be checked with, so each shell records its widest stitch, and checkers choose by that. */
#ifndef CW_SHAPE_SOLID_CRACKS_H
#define CW_SHAPE_SOLID_CRACKS_H

#include "shape/solid/shells.h"
#include "shape/solid/stitch.h"

/* Adds stitched shells after those in `shells`, in which stitch i is the triangle numbered i after
 * the mesh's last. `cracks` is as for cw_open_shells_find, and is lowered to match.
 * Fails only with CW_ERROR_MEMORY: at a work limit, what is still open stays so. */
cw_status cw_cracks_close(const cw_welded *mesh, const cw_box_frame *frame, cw_shells *shells,
                          cw_stitches *stitches, double *cracks);

#endif
