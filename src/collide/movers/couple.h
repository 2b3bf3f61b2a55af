/* The robot and one mover, hung in one tree of frames as an arm with two roots. Its only pairs are
 * those between the two, so a proof that it is clear of itself is one that they stay apart. */
#ifndef CW_COLLIDE_MOVERS_COUPLE_H
#define CW_COLLIDE_MOVERS_COUPLE_H

#include "collide/checker.h"
#include "collide/movers/timeline.h"

#include <clearway/movers.h>

typedef struct cw_couple {
    cw_checker *owner; /* of the robot; it counts the work */
    const cw_mover *mover;
    uint32_t resting;     /* as in cw_join */
    cw_timeline lines[2]; /* the robot's and the mover's */
    cw_checker *checker;  /* of the arm that stands for both */
    uint64_t made_for[2]; /* the segment and the way round of each rigid body in that arm */
} cw_couple;

void cw_couple_begin(cw_couple *couple, cw_checker *owner, const cw_trajectory *trajectory,
                     const cw_mover *mover, uint32_t resting);

void cw_couple_end(cw_couple *couple);

/* Proves the two apart between two times, as cw_timeline_cut takes them, every way round. */
cw_status cw_couple_check(cw_couple *couple, const double times[2], cw_result *result,
                          cw_error *error);

#endif
