/* How deep a ball within one of a subchain's links reaches into a primitive of the other. */
#ifndef CW_COLLIDE_PAIRS_SUNK_H
#define CW_COLLIDE_PAIRS_SUNK_H

#include "collide/pairs/subchain.h"

typedef struct cw_sunk_point {
    double point[3];    /* the ball's centre */
    double depth_lower; /* but for rounding; not above 0 if none was found */
} cw_sunk_point;

/* Tries a few balls in each part, against the parts that it is checked against. */
cw_sunk_point cw_deepest_point(cw_subchain *chain, const double *state);

#endif
