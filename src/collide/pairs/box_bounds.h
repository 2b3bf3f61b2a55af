/* How far a subchain's two links can move against each other within a box of its states. Each
 * bound also names the coordinate along which halving the box would help it most. */
#ifndef CW_COLLIDE_PAIRS_BOX_BOUNDS_H
#define CW_COLLIDE_PAIRS_BOX_BOUNDS_H

#include "collide/pairs/subchain.h"

typedef struct cw_joint_box {
    double lower[CW_MAX_JOINTS], upper[CW_MAX_JOINTS];
} cw_joint_box;

void cw_box_centre(const cw_subchain *chain, const cw_joint_box *box, double *centre);

typedef struct cw_sweep_bound {
    double moved_upper;
    uint32_t split;
} cw_sweep_bound;

/* Picks a motion across the box. If that is free with `moved_upper` as a margin, so is the box. */
cw_sweep_bound cw_bound_by_sweep(cw_subchain *chain, const cw_joint_box *box, double *from,
                                 double *to);

typedef struct cw_ball_bound {
    double gap_lower;  /* between the links, throughout the box */
    double centre_gap; /* what that would be if the box were only its centre */
    uint32_t split;
} cw_ball_bound;

cw_ball_bound cw_bound_by_balls(cw_subchain *chain, const cw_joint_box *box);

/* For a point of either link, given where it is at the box's centre. */
double cw_point_moved_upper(cw_subchain *chain, const cw_joint_box *box, const double point[3],
                            uint32_t *split);

/* Bounds nothing: moves a state within the ranges, so as to bring the links' middles together. */
void cw_subchain_approach(cw_subchain *chain, double *state);

#endif
