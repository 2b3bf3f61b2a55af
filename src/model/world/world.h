#ifndef CW_MODEL_WORLD_WORLD_H
#define CW_MODEL_WORLD_WORLD_H

#include "base/lock.h"
#include "model/world/history.h"

#include <clearway/arm.h>

struct cw_world {
    cw_references references;
    pthread_mutex_t lock; /* guards all below; `current` may be compared without it */
    cw_index index;
    cw_index picked; /* the objects that a robot has taken, and that have not come back */
    cw_history history;
    _Atomic(cw_snapshot *) current; /* the history's latest; NULL from a change to the next query */
};

/* Whether a snapshot that the caller holds is still the world's. */
static inline bool cw_world_is_as(cw_world *world, const cw_snapshot *snapshot)
{
    return snapshot && atomic_load_explicit(&world->current, memory_order_acquire) == snapshot;
}

/* The world as it now is. The caller releases the snapshot. Fails with CW_ERROR_MEMORY, or with
 * CW_ERROR_ARGUMENT if the robot lacks a picked object, which it would then see nowhere. */
cw_status cw_world_snapshot(cw_world *world, const cw_robot *robot, cw_snapshot **out,
                            cw_error *error);

/* As cw_world_remove, and the object counts as picked until it is added or removed. */
cw_status cw_world_pick(cw_world *world, const char *name, cw_error *error);

#endif
