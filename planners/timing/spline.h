/* Timing a path that samples a smooth curve, such as a straight move of a tool. Blends would bring
 * the acceleration to zero at each of its states. */
#ifndef CW_PLANNERS_TIMING_SPLINE_H
#define CW_PLANNERS_TIMING_SPLINE_H

#include "planners/timing/points.h"
#include "planners/timing/rates.h"

/* Adds the points of one smooth run from rest to rest, within the limits, along a cubic spline
 * through a path. That has two states or more, and no two in a row are the same. */
void cw_spline_add_points(const cw_rates *rates, const cw_states *path, cw_points *points);

#endif
