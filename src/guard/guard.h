#ifndef CW_GUARD_GUARD_H
#define CW_GUARD_GUARD_H

#include "guard/margins.h"

#include <clearway/guard.h>

#include <stdatomic.h>

#define CW_GUARD_CHECKERS 3
#define CW_OFFER_IS_NEW 4U

struct cw_guard {
    cw_checker *checker; /* checkers[taken] */
    /* With manual_refresh they are a triple buffer, so a tick can take the latest world even while
     * the next is being prepared. Otherwise there is only the first. */
    cw_checker *checkers[CW_GUARD_CHECKERS];
    unsigned taken, spare;
    atomic_uint offered;        /* an index too, and CW_OFFER_IS_NEW until a tick takes it */
    const cw_checker *latest;   /* the last to be offered */
    pthread_mutex_t spare_lock; /* guards that and `spare` */
    atomic_bool refresh_failed; /* the last one did */
    bool manual_refresh;

    cw_tick_limits limits;
    double tracking[CW_MAX_JOINTS];
    cw_guard_prover prover;
    cw_setpoint last, command;
    cw_stop stops[2];
    cw_stop *stop, *trial; /* one of those each */
    double tick;           /* of `stop`, at which `last` is */
    bool stop_is_proved;   /* in the checker's world */
    bool unhindered;       /* the latest steps had room, so the next is likely to */
    bool cramped;          /* see cw_stop_proof */
    bool margins_fit;      /* its end has room to leave, in that world */

    /* An arm at rest loses nothing by a late answer, so a tick may then do the work of several. The
     * arm takes no other step from rest until as many have passed. */
    uint64_t work_limit, work_limit_at_rest, work_owed;
    unsigned shortage;    /* rises when a step is refused for work, and falls when one is proved */
    cw_corridor corridor; /* proved in the checker's world, with the margins as they are */
};

#endif
