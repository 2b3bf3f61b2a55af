/* The latest motions that the host has itself seen proved, so that a path of them needs no second
 * proof. A planner cannot add to them but by asking the host. */
#ifndef CW_PLANNERS_CORE_PROOFS_H
#define CW_PLANNERS_CORE_PROOFS_H

#include "planners/core/states.h"

#include <clearway/checker.h>

/* Starts as zeros, but for ends.dof. */
typedef struct cw_proofs {
    cw_states ends;         /* two for each motion; the oldest are overwritten */
    size_t added;           /* motions */
    uint64_t world_version; /* of the checker, at the first */
} cw_proofs;

/* Notes a motion that the checker's latest query proved. False if memory runs out. */
bool cw_proofs_add(cw_proofs *proofs, const cw_checker *checker, const double *from,
                   const double *to);

/* Whether each motion of a path is among them, bit for bit and in its direction, and the world has
 * not changed since the first was proved. A motion's proof says nothing of joint limits, so each
 * state after the start is held to those too. */
bool cw_proofs_cover(const cw_proofs *proofs, cw_checker *checker, const cw_states *path);

#endif
