#define CW_DOUBLE
#include <clearway/tracker.h>

#include "base/sized.h"
#include "math/pose.h"
#include "math/validate.h"
#include "perception/depth/arguments.h"
#include "perception/track/icp.h"
#include "perception/track/pyramids.h"

#include <stdlib.h>

enum {
    COARSEST_PIXELS = 3000, /* a level has at least these, unless it is the only one */
    MIN_STAGES = 4,         /* a small image repeats its coarsest level, for the wider reach */
    FINE_ITERATIONS = 4,    /* on the finest stage, which only polishes */
    ITERATIONS = 12
};

/* A turn moves the image far more than a shift does, and the first matches are too poor to tell
 * them apart. So the first stage mostly turns. */
#define FIRST_SHIFT_DAMPING 1.0F

#define MIN_VALID_SHARE 0.05
#define MAX_LAST_STEP 2e-3 /* radians plus metres */

/* A key frame is replaced while there is still room for the next frame's motion: when overlap or
 * agreement has used up this share of its way from 1 to the limit, or conditioning is within this
 * factor of its limit. */
#define KEY_MARGIN_USED 0.4
#define KEY_CONDITIONING 2.0

struct cw_tracker {
    cw_tracker_def def; /* without its pointers */
    cw_icp *icp;
    cw_pyramids pyramids;
    int live; /* the pyramid that the next frame fills; the other is the key frame's */
    bool has_key;
    pose key;  /* in the world */
    pose last; /* the last good frame, in the key frame's camera */
};

static const pose unmoved = {{0, 0, 0}, {{0, 0, 0}, 1}};

const char *cw_tracking_name(cw_tracking tracking)
{
    switch (tracking) {
    case CW_TRACKING_GOOD:
        return "tracked";
    case CW_TRACKING_NO_DEPTH:
        return "too little depth";
    case CW_TRACKING_MISMATCH:
        return "does not fit the key frame";
    case CW_TRACKING_UNCONSTRAINED:
        return "too little shape to fix the pose";
    case CW_TRACKING_UNSETTLED:
        return "did not converge";
    case CW_TRACKING_JUMP:
        return "moved too far";
    default:
        return "failed";
    }
}

static cw_status read_def(const cw_tracker_def *theirs, cw_tracker_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_tracker_def, theirs, error);
    *def = *theirs;
    CW_TRY(cw_validate_range(def->width, 1, CW_MAX_IMAGE_SIDE, "the tracker's width", error));
    CW_TRY(cw_validate_range(def->height, 1, CW_MAX_IMAGE_SIDE, "the tracker's height", error));
    CW_TRY(cw_validate_intrinsics(&def->intrinsics, error));
    CW_TRY(cw_validate_range(def->max_shift, 0, INFINITY, "max_shift", error));
    CW_TRY(cw_validate_range(def->max_turn, 0, INFINITY, "max_turn", error));
    CW_TRY(cw_validate_range(def->min_overlap, 0, 1, "min_overlap", error));
    CW_TRY(cw_validate_range(def->min_agreement, 0, 1, "min_agreement", error));
    return cw_validate_range(def->min_conditioning, 0, 1, "min_conditioning", error);
}

static cw_status prepare(cw_tracker *tracker, cw_error *error)
{
    cw_tracker_def *def = &tracker->def;
    CW_TRY(cw_icp_create(def->icp, &tracker->icp, error));
    cw_depth_options filter = CW_DEPTH_OPTIONS_INIT;
    if (def->filter) {
        CW_REQUIRE_STRUCT(cw_depth_options, def->filter, error);
        filter = *def->filter;
    }
    def->icp = NULL;
    def->filter = NULL;
    filter.backend = tracker->icp->def.backend;
    filter.threads = tracker->icp->def.threads;
    if (filter.backend == CW_BACKEND_AUTO && cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK)
        filter.backend = CW_BACKEND_CUDA;
    uint32_t levels = 1;
    while (levels < CW_ICP_MAX_LEVELS &&
           (def->width * def->height) >> 2 * levels >= COARSEST_PIXELS)
        levels++;
    CW_TRY(cw_pyramids_init(&tracker->pyramids, def->width, def->height, levels, &def->intrinsics,
                            &filter, error));
    return def->off_centre ? CW_OK
                           : cw_intrinsics_check(&def->intrinsics, def->width, def->height, error);
}

cw_status cw_tracker_create(const cw_tracker_def *def, cw_tracker **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the tracker is NULL");
    *out = NULL;
    cw_tracker_def ours = CW_TRACKER_DEF_INIT;
    CW_TRY(read_def(def, &ours, error));
    cw_tracker *tracker = malloc(sizeof *tracker);
    if (!tracker)
        return CW_OUT_OF_MEMORY(error, "making a tracker");
    *tracker = (cw_tracker){.def = ours, .key = unmoved, .last = unmoved};
    const cw_status status = prepare(tracker, error);
    if (status == CW_OK)
        *out = tracker;
    else
        cw_tracker_destroy(tracker);
    return status;
}

void cw_tracker_destroy(cw_tracker *tracker)
{
    if (!tracker)
        return;
    cw_icp_destroy(tracker->icp);
    cw_pyramids_free(&tracker->pyramids);
    free(tracker);
}

cw_status cw_tracker_restart(cw_tracker *tracker, const double start[7], cw_error *error)
{
    if (!tracker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the tracker is NULL");
    CW_TRY(cw_validate_pose(start, "the tracker's pose", error));
    tracker->has_key = false;
    tracker->key = pose_from_doubles(start);
    tracker->last = unmoved;
    return CW_OK;
}

static cw_icp_maps maps_of(const cw_depth_level *level)
{
    cw_icp_maps maps = {.form = CW_FORM_PLANES,
                        .place_pitch = level->pitch * (int32_t)sizeof(float)};
    for (int axis = 0; axis < 3; axis++) {
        maps.places[axis] = (const char *)level->point[axis];
        maps.normals[axis] = (const char *)level->normal[axis];
    }
    return maps;
}

/* Starts from the last good pose: carrying its speed forward would double the error at a reversal.
 * A first frame is fitted to itself, to learn whether anything could be tracked against it. */
static cw_status align(cw_tracker *tracker, void *stream, cw_icp_report *report, cw_error *error)
{
    const cw_depth_frame *live = &tracker->pyramids.frames[tracker->live];
    const cw_depth_frame *key = tracker->has_key ? &tracker->pyramids.frames[!tracker->live] : live;
    double guess[7];
    pose_store(guess, tracker->last);
    cw_icp_job job = cw_icp_job_of(tracker->icp, guess);
    job.stage_count = live->level_count > MIN_STAGES ? live->level_count : MIN_STAGES;
    for (uint32_t i = 0; i < job.stage_count; i++) {
        cw_icp_stage *stage = &job.stages[i];
        const uint32_t level = i < live->level_count ? i : live->level_count - 1;
        *stage = cw_icp_stage_of(tracker->icp,
                                 cw_intrinsics_at_level(&tracker->def.intrinsics, level), i);
        stage->current = maps_of(&live->levels[level]);
        stage->previous = maps_of(&key->levels[level]);
        stage->width = (uint32_t)live->levels[level].width;
        stage->height = (uint32_t)live->levels[level].height;
        stage->iterations = i == 0 ? FINE_ITERATIONS : ITERATIONS;
        stage->even_rows = i == 0; /* after the filter, the odd ones say little more */
        stage->shift_damping = i == job.stage_count - 1 ? FIRST_SHIFT_DAMPING : 0;
    }
    CW_TRY(cw_icp_start_job(tracker->icp, &job, tracker->pyramids.memory, stream, error));
    return cw_icp_finish(tracker->icp, report, error);
}

/* NaN passes no test. */
static cw_tracking judge(const cw_tracker *tracker, const cw_icp_fit *fit, pose found)
{
    const cw_tracker_def *def = &tracker->def;
    if (fit->valid < MIN_VALID_SHARE * def->width * def->height / 2)
        return CW_TRACKING_NO_DEPTH;
    if (!(fit->overlap >= def->min_overlap && fit->agreement >= def->min_agreement))
        return CW_TRACKING_MISMATCH;
    if (!(fit->conditioning >= def->min_conditioning))
        return CW_TRACKING_UNCONSTRAINED;
    if (!(fit->step <= MAX_LAST_STEP))
        return CW_TRACKING_UNSETTLED;
    const double shift = vec_length(vec_sub(found.position, tracker->last.position));
    const quat turn = quat_multiply(quat_conjugate(tracker->last.turn), found.turn);
    const double angle = 2 * atan2(vec_length(turn.v), fabs(turn.w));
    return shift <= def->max_shift && angle <= def->max_turn ? CW_TRACKING_GOOD : CW_TRACKING_JUMP;
}

static bool needs_new_key_frame(const cw_tracker_def *def, const cw_icp_fit *fit)
{
    return 1 - fit->overlap > KEY_MARGIN_USED * (1 - def->min_overlap) ||
           1 - fit->agreement > KEY_MARGIN_USED * (1 - def->min_agreement) ||
           fit->conditioning < KEY_CONDITIONING * def->min_conditioning;
}

static void accept(cw_tracker *tracker, pose found, cw_tracked_frame *frame)
{
    pose_store(frame->pose, pose_compose(tracker->key, found));
    tracker->last = found;
    frame->key_frame = !tracker->has_key || needs_new_key_frame(&tracker->def, &frame->fit);
    if (!frame->key_frame)
        return;
    tracker->has_key = true;
    tracker->live = !tracker->live;
    tracker->key = pose_from_doubles(frame->pose);
    tracker->last = unmoved;
}

cw_status cw_tracker_track(cw_tracker *tracker, const cw_depth_image *image, void *stream,
                           cw_tracked_frame *frame, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_tracked_frame, frame, error);
    cw_tracked_frame ours = {.struct_size = sizeof ours,
                             .pose = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
    *frame = ours;
    if (!tracker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the tracker is NULL");

    cw_icp_report report = CW_ICP_REPORT_INIT;
    CW_TRY(cw_pyramids_fill(&tracker->pyramids, tracker->live, image, stream, error));
    CW_TRY(align(tracker, stream, &report, error));
    const pose found = pose_from_doubles(report.pose);
    ours.fit = report.fit;
    ours.tracking = judge(tracker, &report.fit, found);
    if (ours.tracking == CW_TRACKING_GOOD)
        accept(tracker, found, &ours);
    *frame = ours;
    return CW_OK;
}
