/* A guard's proofs, and the margins that they keep: the checker's, unless the arm was found nearer.
 *
 * No motion can be proved from a state within the tolerance of a margin. So a stop must end with
 * room to spare, and the arm can always leave from where it has stopped. A margin falls only when
 * the arm is at rest without that room, which no motion of its own brings about, or starts where
 * no joint can gain it.
 *
 * A margin that has fallen leaves a few tolerances in which the arm could come nearer. If each
 * change of the world gave those anew, noise in an object's pose would let the arm creep up to it.
 * So only the first fall after a reset lowers what a stop keeps. After any other, the arm may only
 * leave. */
#ifndef CW_GUARD_MARGINS_H
#define CW_GUARD_MARGINS_H

#include "collide/checker.h"
#include "guard/corridor.h"

enum {
    CW_FROM_WORLD,
    CW_FROM_SELF,
    CW_MARGINS
};

typedef struct cw_guard_prover {
    const cw_checker *checker;
    double margins[CW_MARGINS]; /* of every motion; negative for an arm that all but touches */
    double kept[CW_MARGINS];    /* by a stop's end, unless it is leaving; they never fall */
    bool has_begun;             /* so `kept` is settled */
    uint64_t work_limit;
    cw_work work;     /* of this tick */
    cw_result result; /* of the latest proof */
} cw_guard_prover;

void cw_margins_restore(cw_guard_prover *prover);

bool cw_margins_are_lowered(const cw_guard_prover *prover);

/* For an arm at rest. Returns whether it is proved clear there, with room to leave. */
bool cw_margins_fit(cw_guard_prover *prover, const double *state);

/* Raises lowered margins as far as the stop keeps them, from a tick on. */
void cw_margins_raise(cw_guard_prover *prover, const cw_stop *stop, double tick);

/* From a tick of the stop on. */
bool cw_prove_stop(cw_guard_prover *prover, const cw_stop *stop, double tick);

/* As cw_prove_new_stop, and faster, for a stop that has room all along its line. */
bool cw_prove_roomy_stop(cw_guard_prover *prover, const cw_stop *stop);

typedef enum cw_stop_proof {
    CW_STOP_REFUSED,
    CW_STOP_CRAMPED, /* it lacks room at its end, but is leaving */
    CW_STOP_ROOMY
} cw_stop_proof;

/* From the setpoint before its start. An arm's first steps from rest are too short to gain room. */
cw_stop_proof cw_prove_new_stop(cw_guard_prover *prover, const cw_stop *stop, bool may_be_cramped);

/* Gives a corridor that has been aimed the greatest length that the work allows. */
void cw_prove_corridor(cw_guard_prover *prover, cw_corridor *corridor);

#endif
