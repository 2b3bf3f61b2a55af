/* A pass over some rows of an image, compiled once for each instruction set. */
#ifndef CW_PERCEPTION_TRACK_BAND_H
#define CW_PERCEPTION_TRACK_BAND_H

#include "perception/track/icp_solve.h"

/* Writes the CW_SUMS sums of rows [begin, end). */
typedef void cw_icp_band_fn(const cw_icp_job *job, const cw_icp_state *state, uint32_t begin,
                            uint32_t end, double *sums);

cw_icp_band_fn cw_icp_band_scalar, cw_icp_band_simd;

#endif
