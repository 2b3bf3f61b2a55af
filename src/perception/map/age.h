/* The times of a map's cells. A free cell keeps its bit when it expires, so readers ask here. In a
 * map without a max_age, nothing here has any effect. All but the first need the map's lock. */
#ifndef CW_PERCEPTION_MAP_AGE_H
#define CW_PERCEPTION_MAP_AGE_H

#include "perception/map/map.h"

/* `what` names the time in the message. Fails with CW_ERROR_ARGUMENT. */
cw_status cw_age_require_time(const cw_map *map, double time, const char *what, cw_error *error);

/* The cells of a layer that are free at `time`, or at the map's own if that is later. */
uint64_t cw_age_free_cells(const cw_map *map, const cw_stored_brick *brick, int z, double time);

/* Those of `cells` that have not been seen since `time`, so that evidence from then is news. */
uint64_t cw_age_unseen_since(const cw_map *map, const cw_stored_brick *brick, int z, uint64_t cells,
                             double time);

/* Works out a layer's `oldest` and `newest` anew. */
void cw_age_bound(cw_brick_times *times, const cw_stored_brick *brick, int z);

/* Notes that `cells` were seen at `time`. It must follow whatever sets their free bits. */
void cw_age_stamp(cw_map *map, const cw_stored_brick *brick, int z, uint64_t cells, double time);

/* Before a frame is merged: it does not see through cells that were seen later. */
void cw_age_drop_outdated(const cw_map *map, cw_brick_update *updates, size_t count, double time);

/* After it is merged. */
void cw_age_stamp_frame(cw_map *map, const cw_brick_update *updates, size_t count, double time);

#endif
