/* Nearest neighbours: a k-d tree that grows a state at a time.
 *
 * The search is exact, to a float's precision, for the space's metric with one change: a rotation
 * by t counts as its quaternions' chord, 4 sin(t / 4), which is within 10% of t. Angles wrap, and
 * q and -q are one rotation. */
#ifndef CW_PLANNERS_NEAREST_H
#define CW_PLANNERS_NEAREST_H

#include "space.h"

typedef struct cw_nearest cw_nearest;

/* Borrows `space`. Returns NULL if memory runs out. */
cw_nearest *cw_nearest_create(const cw_space *space);

void cw_nearest_destroy(cw_nearest *nearest);

/* States are numbered from 0 as they are added. Returns false, and adds nothing, if memory runs
 * out. */
bool cw_nearest_add(cw_nearest *nearest, const double *state);

/* Writes the numbers of up to `most` states, the nearest first, that are less than `radius` from
 * `state`, and their distances. Returns how many. The radius may be INFINITY. */
size_t cw_nearest_find(cw_nearest *nearest, const double *state, double radius, size_t most,
                       uint32_t *numbers, float *distances);

#endif
