/* The pairs of links that an SRDF lets touch. */
#ifndef CW_IO_URDF_SRDF_PAIRS_H
#define CW_IO_URDF_SRDF_PAIRS_H

#include "io/urdf/srdf_attributes.h"
#include "io/urdf/urdf.h"

/* Sets `may_touch`, `kept_apart` and `may_touch_objects`. */
cw_status cw_srdf_read_pairs(cw_urdf *urdf, const cw_document *srdf);

#endif
