/* Proofs that a new curve is free, and keeps the clearance of the stretch that it replaces. */
#ifndef CW_PLANNERS_TIMING_ROOM_H
#define CW_PLANNERS_TIMING_ROOM_H

#include "planners/core/clearance.h"

/* Packed states: Bezier curves of one degree, end to end. Degree 1 is a path. */
typedef struct cw_curve {
    const double *states;
    size_t segments;
    uint32_t degree;
} cw_curve;

typedef struct cw_room {
    cw_checker *checker; /* the caller's */
    double margin;       /* its margin */
    /* The rungs of a ladder, each half as wide as the last: the planners' levels, and then finer
     * ones, for the paths of planners that keep no clearance. */
    cw_clearance wide, narrow;
    cw_status status; /* the first failure; nothing is proved after it */
    cw_error *error;
} cw_room;

/* For a path between two free states. Close it even if its status is a failure. */
void cw_room_open(cw_room *room, cw_checker *checker, const double *start, const double *goal,
                  cw_error *error);

void cw_room_close(cw_room *room);

/* Whether `curve` is proved within the position limits, and on no lower a rung than `old`. */
bool cw_room_allows(cw_room *room, cw_curve curve, cw_curve old);

#endif
