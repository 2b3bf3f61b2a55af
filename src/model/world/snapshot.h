/* A world at one moment, ready for the kernels. It is reference counted, and never changes while
 * anything but its world holds it. */
#ifndef CW_MODEL_WORLD_SNAPSHOT_H
#define CW_MODEL_WORLD_SNAPSHOT_H

#include "model/world/refit.h"
#include "shape/shape.h"

typedef enum cw_placing {
    CW_PLACING_AS_ADDED,
    CW_PLACING_LEFT_BEHIND, /* as added, though the object that it is a further part of has moved */
    CW_PLACING_MOVED
} cw_placing;

/* An object, as the user placed it. */
typedef struct cw_entry {
    char *name;
    cw_shape *shape;
    double pose[7];
    cw_placing placing;
} cw_entry;

typedef struct cw_snapshot {
    cw_references references;
    cw_layout scene;
    size_t box_count;
    cw_entry *entries;   /* in the order of the scene's objects */
    uint64_t build;      /* two of one world that share this differ in their poses alone */
    uint64_t move_count; /* since that build */
    cw_refit *refit;     /* NULL if it cannot take moves */
} cw_snapshot;

/* Copies an entry, with a name and a reference of its own. Returns false if out of memory. */
bool cw_entry_copy(cw_entry *copy, const cw_entry *entry);

void cw_entry_clear(cw_entry *entry);

/* A box round `count` >= 1 entries, in the world's frame. */
void cw_entries_bounds(const cw_entry *entries, size_t count, double lower[3], double upper[3]);

cw_status cw_snapshot_create(const cw_entry *entries, size_t count, cw_snapshot **out,
                             cw_error *error);

/* Of one that can take moves. NULL if out of memory. */
cw_snapshot *cw_snapshot_copy(const cw_snapshot *snapshot);

/* Gives an object of one that can take moves a new pose. Nothing else may be reading it. */
void cw_snapshot_move(cw_snapshot *snapshot, uint32_t object, const double to[7]);

/* The object of that name, or CW_NO_INDEX. */
uint32_t cw_snapshot_find(const cw_snapshot *snapshot, const char *name);

void cw_snapshot_release(cw_snapshot *snapshot);

#endif
