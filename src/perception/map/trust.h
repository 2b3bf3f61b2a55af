/* Whether a frame may free cells, and what the errors of its own pose do to the map. Doubles only.
 */
#ifndef CW_PERCEPTION_MAP_TRUST_H
#define CW_PERCEPTION_MAP_TRUST_H

#include "perception/map/store.h"
#include "perception/track/covariance.h"

#include <clearway/map.h>

typedef struct cw_frame_trust {
    cw_trust verdict;
    cw_pose_error error; /* on top of the map's margins */
} cw_frame_trust;

/* Judges a frame by the errors of its pose, which is valid. Fails with CW_ERROR_ARGUMENT. */
cw_status cw_trust_of_pose(const cw_map_frame *frame, const cw_map_def *def, cw_frame_trust *trust,
                           cw_error *error);

/* As cw_store_merge, as far as the frame is trusted. That ends if its evidence contradicts the
 * cells. It may change the updates. */
cw_status cw_trust_merge(cw_frame_trust *trust, const cw_view *view, cw_store *store,
                         cw_brick_update *updates, size_t count, uint32_t clear_after,
                         cw_error *error);

#endif
