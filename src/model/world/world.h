#ifndef CW_MODEL_WORLD_WORLD_H
#define CW_MODEL_WORLD_WORLD_H

#include "base/lock.h"
#include "model/world/grasps.h"
#include "model/world/history.h"

struct cw_world {
    cw_references references;
    pthread_mutex_t lock; /* guards all below; `current` may be compared without it */
    cw_index index;
    size_t left_behind; /* how many of its entries are */
    cw_grasp *grasps;
    cw_history history;
    _Atomic(cw_snapshot *) current; /* the history's latest; NULL from a change to the next query */
};

/* Whether a snapshot that the caller holds is still the world's. */
static inline bool cw_world_is_as(cw_world *world, const cw_snapshot *snapshot)
{
    return snapshot && atomic_load_explicit(&world->current, memory_order_acquire) == snapshot;
}

/* The world as it now is. The caller releases the snapshot. Fails with CW_ERROR_MEMORY, or with
 * CW_ERROR_ARGUMENT if a part is left behind or the robot does not hold a picked object. */
cw_status cw_world_snapshot(cw_world *world, const cw_robot *robot, cw_snapshot **out,
                            cw_error *error);

/* Takes out the object that has become this link. It counts as picked until it is added or removed.
 */
cw_status cw_world_pick(cw_world *world, const cw_link_def *held, cw_error *error);

#endif
