/* Proofs that a new curve is free, and keeps the clearance of the stretch that it replaces. */
#ifndef CW_PLANNERS_TIMING_ROOM_H
#define CW_PLANNERS_TIMING_ROOM_H

#include "planners/core/clearance.h"
#include "planners/tool/constraints.h"

#include <clearway/timing.h>

/* Packed states: Bezier curves of one degree, end to end. Degree 1 is a path. */
typedef struct cw_curve {
    const double *states;
    size_t segments;
    uint32_t degree;
} cw_curve;

typedef struct cw_room {
    cw_checker *checker;        /* the caller's */
    double margin, self_margin; /* its own */
    /* The rungs of a ladder, each half as wide as the last: the planners' levels, and then finer
     * ones, for the paths of planners that keep no clearance. */
    cw_clearance wide, narrow;
    cw_constraints constraints;
    int floor;        /* the highest rung on which the whole path is free */
    cw_status status; /* the first failure; nothing is proved after it */
    cw_error *error;
} cw_room;

/* Gives `result` the verdict of cw_check_path on the path; only if that is `free` can the
 * room be used. It fails if a free path breaks a constraint. Close it even if this fails. */
cw_status cw_room_open(cw_room *room, cw_checker *checker, const cw_timing_request *request,
                       cw_result *result, cw_error *error);

void cw_room_close(cw_room *room);

/* Whether `curve` is proved within the position limits and the constraints, and on no lower a rung
 * than `old`. */
bool cw_room_allows(cw_room *room, cw_curve curve, cw_curve old);

#endif
