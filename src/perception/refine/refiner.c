#define CW_DOUBLE
#include <clearway/refiner.h>

#include "base/array.h"
#include "base/sized.h"
#include "math/validate.h"
#include "perception/depth/arguments.h"
#include "perception/refine/solve.h"
#include "perception/track/def.h"
#include "perception/track/pose_tag.h"

#include <stdlib.h>

typedef struct record {
    cw_tracked_frame tracked;
    double time;
    bool unbounded; /* it came with infinite errors: it may be of another place than it fits */
    cw_small_frame small; /* without depths if it was refused */
} record;

struct cw_refiner {
    uint32_t width, height;
    cw_icp *icp;
    cw_bundle bundle; /* without key frames */
    bool started;     /* a good frame has been added */
    record *records;
    size_t count, capacity;
};

cw_status cw_refiner_create(const cw_tracker_def *def, cw_refiner **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the refiner is NULL");
    *out = NULL;
    CW_TRY(cw_tracker_def_check(def, error));
    cw_icp *icp;
    CW_TRY(cw_icp_create(def->icp, &icp, error));
    *out = malloc(sizeof **out);
    if (!*out) {
        cw_icp_destroy(icp);
        return CW_OUT_OF_MEMORY(error, "making a refiner");
    }
    const cw_bundle bundle = {.icp = icp,
                              .camera =
                                  cw_small_camera_of(def->width, def->height, def->intrinsics),
                              .min_agreement = def->min_agreement};
    **out = (cw_refiner){.width = def->width, .height = def->height, .icp = icp, .bundle = bundle};
    return CW_OK;
}

void cw_refiner_destroy(cw_refiner *refiner)
{
    if (!refiner)
        return;
    for (size_t i = 0; i < refiner->count; i++)
        free(refiner->records[i].small.depths);
    free(refiner->records);
    cw_icp_destroy(refiner->icp);
    free(refiner);
}

static cw_status make_room(cw_refiner *refiner, cw_error *error)
{
    record *records =
        cw_room_for(refiner->records, &refiner->capacity, refiner->count + 1, sizeof *records);
    if (!records)
        return CW_OUT_OF_MEMORY(error, "keeping a frame");
    refiner->records = records;
    return CW_OK;
}

static cw_status keep_image(const cw_refiner *refiner, const cw_depth_image *image,
                            cw_small_frame *small, cw_error *error)
{
    cw_depth_image ours = CW_DEPTH_IMAGE_INIT;
    CW_TRY(cw_depth_image_read(image, &ours, error));
    if (ours.width != refiner->width || ours.height != refiner->height)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the frame is %u x %u, but the refiner's size is %u x %u", ours.width,
                       ours.height, refiner->width, refiner->height);
    if (ours.memory != CW_MEMORY_HOST)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a refiner cannot use device memory");
    const cw_small_camera *camera = &refiner->bundle.camera;
    small->depths = malloc(sizeof(float) * camera->width * camera->height);
    if (!small->depths)
        return CW_OUT_OF_MEMORY(error, "keeping a frame");
    cw_small_frame_fill(small, camera, &ours);
    return CW_OK;
}

cw_status cw_refiner_add(cw_refiner *refiner, const cw_depth_image *image, double time,
                         const cw_tracked_frame *frame, cw_error *error)
{
    if (!refiner)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the refiner is NULL");
    CW_REQUIRE_STRUCT(cw_tracked_frame, frame, error);
    if (!isfinite(time))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a frame's time must be finite");
    CW_TRY(make_room(refiner, error));
    record added = {.tracked = *frame, .time = time, .unbounded = isinf(frame->position_error)};
    if (frame->tracking == CW_TRACKING_GOOD) {
        CW_TRY(cw_validate_pose(frame->pose, "the frame's pose", error));
        CW_TRY(keep_image(refiner, image, &added.small, error));
        if (!refiner->started)
            refiner->bundle.start = cw_tagged_covariance(frame->pose);
        refiner->started = true;
    }
    refiner->records[refiner->count++] = added;
    return CW_OK;
}

/* Writes a node for each good frame, or only for those with bounded errors. Returns how many. */
static size_t list_nodes(const cw_refiner *refiner, bool all, cw_node *nodes)
{
    size_t count = 0;
    for (size_t i = 0; i < refiner->count; i++) {
        const record *at = &refiner->records[i];
        if (at->small.depths && (all || !at->unbounded))
            nodes[count++] = (cw_node){.frame = at->small,
                                       .number = i,
                                       .follows = all && !at->unbounded,
                                       .time = at->time,
                                       .pose = pose_from_doubles(at->tracked.pose)};
    }
    return count;
}

/* Frames with unbounded errors are refined with all the others, but those are refined without them:
 * a place that only looks the same must neither move them nor vouch for them. */
static cw_status solve(cw_refiner *refiner, cw_node *bounded, cw_node *all, cw_error *error)
{
    const size_t bounded_count = list_nodes(refiner, false, bounded);
    const size_t count = list_nodes(refiner, true, all);
    if (bounded_count > 0)
        CW_TRY(cw_refine(refiner->bundle, bounded, bounded_count, error));
    if (count > bounded_count)
        CW_TRY(cw_refine(refiner->bundle, all, count, error));
    for (const cw_node *node = bounded; node < bounded + bounded_count; node++)
        cw_tracked_frame_place(&refiner->records[node->number].tracked, node->pose, node->error);
    for (const cw_node *node = all; node < all + count; node++) {
        record *at = &refiner->records[node->number];
        if (at->unbounded)
            cw_tracked_frame_place(&at->tracked, node->pose, cw_unbounded_error());
    }
    return CW_OK;
}

cw_status cw_refiner_solve(cw_refiner *refiner, cw_error *error)
{
    if (!refiner)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the refiner is NULL");
    cw_node *nodes = calloc(2 * refiner->count + 1, sizeof *nodes);
    if (!nodes)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    const cw_status status = solve(refiner, nodes, nodes + refiner->count, error);
    free(nodes);
    return status;
}

bool cw_refiner_get_frame(const cw_refiner *refiner, size_t index, cw_tracked_frame *frame)
{
    if (index >= refiner->count)
        return false;
    CW_FILL_STRUCT(frame, refiner->records[index].tracked);
    return true;
}
