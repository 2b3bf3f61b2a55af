/* The joints between the world and a link, and bounds on how the link moves with them. */
#ifndef CW_PLANNERS_TOOL_CHAIN_H
#define CW_PLANNERS_TOOL_CHAIN_H

#include <clearway/arm.h>

typedef struct cw_chain_joint {
    uint32_t coordinate;
    bool slides;
    double multiplier, offset; /* its value, from the coordinate's */
    double length; /* of the rigid offsets from it to the next joint outwards, or to the point */
} cw_chain_joint;

typedef struct cw_chain {
    size_t count;
    cw_chain_joint joints[CW_MAX_JOINTS]; /* from the link inwards */
    double length;                        /* of the rigid offsets before them all */
} cw_chain;

/* A Bezier curve of packed states, over the times from 0 to 1. */
typedef struct cw_joint_curve {
    const double *points;
    size_t dof;
    uint32_t degree;
} cw_joint_curve;

/* Upper bounds over an interval, whose length is the unit of time. */
typedef struct cw_link_rates {
    double acceleration; /* of the point */
    double turn_rate, turn_acceleration;
    double position_rounding, angle_rounding; /* in all of these, and in the poses at its ends */
} cw_link_rates;

/* For a point that is `offset` from the link's origin. */
void cw_chain_init(cw_chain *chain, const cw_robot *arm, uint32_t link, double offset);

void cw_joint_curve_at(const cw_joint_curve *curve, double time, double *state);

cw_link_rates cw_chain_rates_upper(const cw_chain *chain, const cw_joint_curve *curve, double begin,
                                   double end);

#endif
