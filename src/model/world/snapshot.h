/* A world at one moment, ready for the kernels. It never changes, and is reference counted. */
#ifndef CW_MODEL_WORLD_SNAPSHOT_H
#define CW_MODEL_WORLD_SNAPSHOT_H

#include "model/world/layout.h"
#include "shape/shape.h"

/* An object, as the user placed it. */
typedef struct cw_entry {
    char *name;
    cw_shape *shape;
    double pose[7];
} cw_entry;

typedef struct cw_snapshot {
    cw_references references;
    cw_layout scene;
    size_t box_count;
    cw_entry *entries; /* in the order of the scene's objects */
} cw_snapshot;

/* Copies an entry, with a name and a reference of its own. Returns false if out of memory. */
bool cw_entry_copy(cw_entry *copy, const cw_entry *entry);

void cw_entry_clear(cw_entry *entry);

/* A box round `count` >= 1 entries, in the world's frame. */
void cw_entries_bounds(const cw_entry *entries, size_t count, double lower[3], double upper[3]);

cw_status cw_snapshot_create(const cw_entry *entries, size_t count, cw_snapshot **out,
                             cw_error *error);

void cw_snapshot_release(cw_snapshot *snapshot);

#endif
