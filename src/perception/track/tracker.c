#define CW_DOUBLE
#include <clearway/tracker.h>

#include "base/sized.h"
#include "math/pose.h"
#include "math/validate.h"
#include "perception/depth/arguments.h"
#include "perception/track/def.h"
#include "perception/track/drag.h"
#include "perception/track/fit.h"
#include "perception/track/icp.h"
#include "perception/track/keys.h"
#include "perception/track/pose_tag.h"

#include <stdlib.h>

enum {
    MIN_STAGES = 4,      /* a small image repeats its coarsest level, for the wider reach */
    FINE_ITERATIONS = 4, /* on the finest stage, which only polishes */
    ITERATIONS = 12,
    BACKGROUND_ITERATIONS = 4,
    SEARCHED_KEYS = 2,     /* for each frame while the camera is lost */
    MOST_EXTRAPOLATED = 10 /* frames, over which a camera may keep its speed */
};

/* A turn moves the image far more than a shift does, and the first matches are too poor to tell
 * them apart. So the first stage mostly turns. */
#define FIRST_SHIFT_DAMPING 1.0F

#define MIN_VALID_SHARE 0.05
#define MAX_LAST_STEP 2e-3 /* radians plus metres */

/* Overlap and agreement have a margin, from 1 down to their limits. Past the first share of it, a
 * frame needs a nearer key frame to fall back on. Past the second, or with conditioning within this
 * factor of its limit, the key frame is left while there is still room for the next motion. */
#define CLOSE_FIT 0.4
#define POOR_FIT (2.0 / 3)
#define POOR_CONDITIONING 2.0

/* A camera that has not lost its place is followed down to this share of min_conditioning, or a
 * short stretch of little shape would lose it for good. But it may have slid unnoticed there, so
 * the errors of such a weak frame, and of all that rest on it, have no bound. */
#define WEAK_CONDITIONING 0.25

/* A drag that crosses the image by more than this slope is suspect: a few small shapes can fix the
 * background's pose, though the audit does not count them. */
#define USUAL_DRAG 0.025

/* A drag of so many deviations, and this view distance more than a rolling shutter could shear the
 * two frames by, shows that something has moved. */
#define SURE_DRAG 3.0
#define GREAT_DRAG 0.015

/* View distances: within the first, a new key frame would see the same shapes. One within the
 * second is as good to fall back on as the frame before. */
#define SAME_VIEW 0.03
#define NEAR_VIEW 0.15
#define SHARED_VIEW 0.5 /* about half of the image is common */

/* A key frame that serves badly is next used only within this share of that distance. */
#define REACH_KEPT 0.9

/* Rooms repeat at right angles. A camera that may have turned half as far unseen has to recognise
 * its place: by a close fit, to a view that is more than a corner, as all corners look alike. */
#define LOOKALIKE_TURN (M_PI / 4)
#define MIN_RELIEF 0.05 /* as a share of the depth */

/* Places that look the same are taken to be this far apart, as desks in a row are, or a right
 * angle. The limits on motion are for one jolt. Over a loss, a camera strays from its course by
 * this share of them a frame: by default, 1.5 m and 100 degrees a second at 30 Hz. */
#define LOOKALIKE_SHIFT 0.8
#define SUSTAINED_SHARE (1.0 / 6)

struct cw_tracker {
    cw_tracker_def def; /* without its pointers */
    cw_icp *icp;
    cw_pyramids pyramids;
    cw_keys keys;
    int key;          /* to fall back on: the nearest to the last good frame, or its own */
    int searched;     /* the key frame that was last tried in a loss */
    pose last;        /* the last good frame, in the world */
    pose motion;      /* to that from the frame before, if that was good too */
    cw_matrix6 start; /* the covariance of the first frame's pose, in the world */
    double lost;      /* frames refused or skipped since then */
    double adrift;    /* weak and lost frames since the last whose errors had a bound */
    bool place_in_doubt;
};

/* The latest frame, against one key frame. */
typedef struct alignment {
    int key;   /* negative for a first frame */
    pose pose; /* in the key frame's camera */
    cw_icp_fit fit;
    cw_tracking tracking;
    cw_matrix6 covariance; /* of `pose` */
    double depth;
} alignment;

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
    case CW_TRACKING_AMBIGUOUS:
        return "could be another place, after a loss";
    default:
        return "failed";
    }
}

cw_status cw_tracker_def_check(const cw_tracker_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_tracker_def, def, error);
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
    CW_TRY(cw_pyramids_init(&tracker->pyramids, def->width, def->height, &def->intrinsics, &filter,
                            error));
    return def->off_centre ? CW_OK
                           : cw_intrinsics_check(&def->intrinsics, def->width, def->height, error);
}

cw_status cw_tracker_create(const cw_tracker_def *def, cw_tracker **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the tracker is NULL");
    *out = NULL;
    CW_TRY(cw_tracker_def_check(def, error));
    cw_tracker *tracker = malloc(sizeof *tracker);
    if (!tracker)
        return CW_OUT_OF_MEMORY(error, "making a tracker");
    *tracker = (cw_tracker){.def = *def, .last = unmoved, .motion = unmoved};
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
    tracker->keys.count = tracker->keys.spare = 0;
    tracker->last = pose_from_doubles(start);
    tracker->start = cw_tagged_covariance(start);
    tracker->motion = unmoved;
    tracker->lost = tracker->adrift = 0;
    tracker->place_in_doubt = false;
    return CW_OK;
}

void cw_tracker_skip(cw_tracker *tracker, uint32_t frames)
{
    if (tracker)
        tracker->lost += frames;
}

static cw_icp_job job_for(const cw_tracker *tracker, int key, pose guess)
{
    const cw_depth_frame *live = &tracker->pyramids.frames[tracker->keys.spare];
    const cw_depth_frame *other =
        key < 0 ? live : &tracker->pyramids.frames[tracker->keys.at[key].pyramid];
    const uint32_t levels = live->level_count - live->first_level;
    double numbers[7];
    pose_store(numbers, guess);
    cw_icp_job job = cw_icp_job_of(tracker->icp, numbers);
    job.stage_count = levels > MIN_STAGES ? levels : MIN_STAGES;
    for (uint32_t i = 0; i < job.stage_count; i++) {
        cw_icp_stage *stage = &job.stages[i];
        const uint32_t level = live->first_level + (i < levels ? i : levels - 1);
        *stage = cw_icp_stage_between(tracker->icp, &live->levels[level], &other->levels[level], i);
        stage->iterations = i == 0 ? FINE_ITERATIONS : ITERATIONS;
        stage->even_rows = i == 0; /* after the filter, the odd ones say little more */
        stage->shift_damping = i == job.stage_count - 1 ? FIRST_SHIFT_DAMPING : 0;
    }
    return job;
}

static cw_status run(cw_tracker *tracker, const cw_icp_job *job, void *stream,
                     cw_icp_report *report, cw_error *error)
{
    *report = (cw_icp_report)CW_ICP_REPORT_INIT;
    CW_TRY(cw_icp_start_job(tracker->icp, job, tracker->pyramids.memory, stream, error));
    return cw_icp_finish(tracker->icp, report, error);
}

/* NaN passes no test. `moved` is from the guess. */
static cw_tracking judge(const cw_tracker *tracker, const cw_icp_stage *finest,
                         const cw_icp_fit *fit, double least_conditioning, pose moved)
{
    const cw_tracker_def *def = &tracker->def;
    if (fit->valid < MIN_VALID_SHARE * finest->width * finest->height / 2)
        return CW_TRACKING_NO_DEPTH;
    if (!(fit->overlap >= def->min_overlap && fit->agreement >= def->min_agreement))
        return CW_TRACKING_MISMATCH;
    if (!(fit->conditioning >= least_conditioning))
        return CW_TRACKING_UNCONSTRAINED;
    if (!(fit->step <= MAX_LAST_STEP))
        return CW_TRACKING_UNSETTLED;
    return vec_length(moved.position) <= def->max_shift && pose_angle(moved) <= def->max_turn
               ? CW_TRACKING_GOOD
               : CW_TRACKING_JUMP;
}

static bool is_within(double value, double limit, double share_of_margin)
{
    return 1 - value <= share_of_margin * (1 - limit);
}

static bool fits_within(const cw_tracker_def *def, const cw_icp_fit *fit, double share)
{
    return is_within(fit->overlap, def->min_overlap, share) &&
           is_within(fit->agreement, def->min_agreement, share);
}

static bool has_lost_its_place(const cw_tracker *tracker)
{
    return tracker->keys.count > 0 && tracker->lost > 0 &&
           (tracker->lost + 1) * tracker->def.max_turn > LOOKALIKE_TURN;
}

/* Refuses a good alignment unless it shows where the camera is. */
static cw_status recognise(cw_tracker *tracker, void *stream, alignment *found, cw_error *error)
{
    cw_icp_job job = job_for(tracker, found->key, found->pose);
    job.stages[0] = job.stages[job.stage_count - 2];
    job.stages[0].iterations = 0;
    job.stage_count = 1;
    job.audits_scale = true;
    cw_icp_report report;
    CW_TRY(run(tracker, &job, stream, &report, error));
    if (!(is_within(found->fit.agreement, tracker->def.min_agreement, CLOSE_FIT) &&
          fits_within(&tracker->def, &found->fit, POOR_FIT) &&
          cw_icp_relief_of(&tracker->icp->outcome) >= MIN_RELIEF * found->depth))
        found->tracking = CW_TRACKING_AMBIGUOUS;
    return CW_OK;
}

/* How far things at `depth` have crossed the image since the last good frame. */
static double speed_of(const cw_tracker *tracker, pose camera, double depth)
{
    const pose moved = pose_between(tracker->last, camera);
    return image_speed(pose_turn(moved), moved.position, depth);
}

/* Aligns the background alone, on the two coarsest stages: see drag.h. A frame that was surely
 * dragged is refused, so that the key frames stay true for when the thing has gone. */
static cw_status allow_for_drag(cw_tracker *tracker, void *stream, alignment *found,
                                cw_error *error)
{
    cw_icp_job job = job_for(tracker, found->key, found->pose);
    for (uint32_t i = 0; i < 2; i++) {
        job.stages[i] = job.stages[job.stage_count - 2 + i];
        job.stages[i].iterations = BACKGROUND_ITERATIONS;
        job.stages[i].shift_damping = (float)CW_BACKGROUND_DAMPING;
    }
    job.stage_count = 2;
    job.least_depth = (float)found->depth;
    cw_icp_report report;
    CW_TRY(run(tracker, &job, stream, &report, error));
    if (report.fit.valid < CW_LEAST_BACKGROUND * job.stages[0].width * job.stages[0].height)
        return CW_OK;
    const cw_matrix6 information = cw_icp_information_of(&tracker->icp->outcome);
    cw_drag drag =
        cw_drag_of(found->pose, pose_from_doubles(report.pose), &information, found->fit.agreement);
    const cw_key *key = &tracker->keys.at[found->key];
    const double shear =
        key->speed +
        speed_of(tracker, pose_compose(key->pose, found->pose), found->depth) / (tracker->lost + 1);
    if (drag.deviations > SURE_DRAG && report.fit.agreement >= tracker->def.min_agreement &&
        view_distance(unmoved, drag.motion, found->depth) > GREAT_DRAG + shear)
        found->tracking = CW_TRACKING_MISMATCH;
    drag.suspect |=
        image_speed(pose_turn(drag.motion), drag.motion.position, found->depth) > USUAL_DRAG;
    found->covariance = cw_drag_widen(&drag, &found->covariance);
    return CW_OK;
}

static bool is_weak(const cw_tracker *tracker, const alignment *found)
{
    return found->fit.conditioning < tracker->def.min_conditioning;
}

/* Whether the errors of its pose in the world have a bound. */
static bool is_bounded(const cw_tracker *tracker, const alignment *found)
{
    return cw_covariance_is_bounded(&found->covariance) &&
           cw_covariance_is_bounded(&tracker->keys.at[found->key].covariance);
}

/* `start` is in the world. A first frame is fitted to itself, to learn whether anything could be
 * tracked against it. */
static cw_status align(cw_tracker *tracker, int key, pose start, void *stream, alignment *found,
                       cw_error *error)
{
    const pose guess = key < 0 ? unmoved : pose_between(tracker->keys.at[key].pose, start);
    const cw_icp_job job = job_for(tracker, key, guess);
    cw_icp_report report;
    CW_TRY(run(tracker, &job, stream, &report, error));
    *found = (alignment){.key = key,
                         .pose = pose_from_doubles(report.pose),
                         .fit = report.fit,
                         .covariance = cw_icp_covariance_of(&tracker->icp->outcome),
                         .depth = cw_icp_depth_of(&tracker->icp->outcome)};
    const bool may_be_weak = key >= 0 && !has_lost_its_place(tracker) &&
                             is_within(report.fit.agreement, tracker->def.min_agreement, CLOSE_FIT);
    found->tracking = judge(tracker, job.stages, &report.fit,
                            tracker->def.min_conditioning * (may_be_weak ? WEAK_CONDITIONING : 1),
                            pose_between(guess, found->pose));
    if (is_weak(tracker, found))
        found->covariance = cw_matrix6_step(&found->covariance, NAN, &found->covariance);
    if (found->tracking == CW_TRACKING_GOOD && key >= 0 && found->fit.agreement < CW_FULL_AGREEMENT)
        CW_TRY(allow_for_drag(tracker, stream, found, error));
    if (found->tracking == CW_TRACKING_GOOD && has_lost_its_place(tracker))
        return recognise(tracker, stream, found, error);
    return CW_OK;
}

static bool could_have_reached(const cw_tracker *tracker, pose camera)
{
    const pose moved = pose_between(tracker->last, camera);
    return vec_length(moved.position) <= (tracker->lost + 1) * tracker->def.max_shift &&
           pose_angle(moved) <= (tracker->lost + 1) * tracker->def.max_turn;
}

/* Only a success changes `found`. */
static cw_status try_from(cw_tracker *tracker, int key, pose start, void *stream, alignment *found,
                          cw_error *error)
{
    alignment other;
    CW_TRY(align(tracker, key, start, stream, &other, error));
    if (other.tracking == CW_TRACKING_GOOD &&
        could_have_reached(tracker, pose_compose(tracker->keys.at[key].pose, other.pose)))
        *found = other;
    return CW_OK;
}

/* Where the camera would be had it kept its speed, for as long as it may. */
static pose extrapolated(const cw_tracker *tracker)
{
    pose ahead = tracker->last;
    for (int i = 0; i <= (int)fmin(tracker->lost, MOST_EXTRAPOLATED); i++)
        ahead = pose_compose(ahead, tracker->motion);
    return ahead;
}

/* Whether, while lost or adrift, the camera could have reached a place that only looks like
 * `camera`. Limits below the defaults refuse more frames, but do not slow a camera down. */
static bool could_be_elsewhere(const cw_tracker *tracker, pose camera)
{
    const cw_tracker_def *def = &tracker->def, usual = CW_TRACKER_DEF_INIT;
    const double unseen = tracker->lost + tracker->adrift;
    if (def->no_lookalikes || unseen == 0)
        return false;
    const double jolts = (unseen + 1) * SUSTAINED_SHARE;
    const pose off = pose_between(extrapolated(tracker), camera);
    return vec_length(off.position) + jolts * fmax(def->max_shift, usual.max_shift) >=
               LOOKALIKE_SHIFT ||
           pose_angle(off) + jolts * fmax(def->max_turn, usual.max_turn) >= 2 * LOOKALIKE_TURN;
}

/* Tries where the camera would be had it kept its speed, and then the next few key frames, each
 * from its own pose. */
static cw_status search(cw_tracker *tracker, void *stream, alignment *found, cw_error *error)
{
    const cw_keys *keys = &tracker->keys;
    if (tracker->lost <= MOST_EXTRAPOLATED) {
        const pose ahead = extrapolated(tracker);
        const int nearest = cw_keys_nearest(keys, ahead, INFINITY, false, -1);
        CW_TRY(
            try_from(tracker, nearest < 0 ? tracker->key : nearest, ahead, stream, found, error));
    }
    for (int i = 0; i < SEARCHED_KEYS && i < keys->count && has_lost_its_place(tracker) &&
                    found->tracking != CW_TRACKING_GOOD;
         i++) {
        const int key = tracker->searched = (tracker->searched + 1) % keys->count;
        CW_TRY(try_from(tracker, key, keys->at[key].pose, stream, found, error));
    }
    return CW_OK;
}

static void shorten_reach(cw_key *key, pose camera)
{
    key->reach = fmin(key->reach, REACH_KEPT * cw_key_distance(key, camera));
}

/* Starts from the last good pose: carrying its speed forward would double the error at a reversal.
 * Going back to the surest key frame in reach sheds the drift of all that came after it. */
static cw_status locate(cw_tracker *tracker, void *stream, alignment *found, cw_error *error)
{
    cw_keys *keys = &tracker->keys;
    if (keys->count == 0)
        return align(tracker, -1, tracker->last, stream, found, error);
    const int best = cw_keys_best(keys, tracker->last, tracker->key);
    CW_TRY(align(tracker, best, tracker->last, stream, found, error));
    if (found->tracking == CW_TRACKING_GOOD || found->tracking == CW_TRACKING_NO_DEPTH)
        return CW_OK;
    if (best != tracker->key)
        CW_TRY(align(tracker, tracker->key, tracker->last, stream, found, error));
    if (found->tracking == CW_TRACKING_GOOD)
        shorten_reach(&keys->at[best], tracker->last);
    else if (tracker->lost > 0)
        return search(tracker, stream, found, error);
    return CW_OK;
}

/* A key frame may show too little shape to align to, or have errors without a bound. The nearest
 * other one may then do better. */
static cw_status try_another_key(cw_tracker *tracker, void *stream, alignment *found,
                                 cw_error *error)
{
    const cw_keys *keys = &tracker->keys;
    const bool good = found->tracking == CW_TRACKING_GOOD;
    if (found->key < 0 ||
        (good ? is_bounded(tracker, found) : found->tracking != CW_TRACKING_UNCONSTRAINED))
        return CW_OK;
    const pose camera = good ? pose_compose(keys->at[found->key].pose, found->pose) : tracker->last;
    const int key = cw_keys_nearest(keys, camera, SHARED_VIEW, true, found->key);
    if (key < 0)
        return CW_OK;
    alignment other = *found;
    CW_TRY(try_from(tracker, key, camera, stream, &other, error));
    if (!good || is_bounded(tracker, &other))
        *found = other;
    return CW_OK;
}

/* `camera` is where a good alignment to a key frame puts it. */
static void review_doubt(cw_tracker *tracker, const alignment *found, pose camera)
{
    const bool bounded = is_bounded(tracker, found);
    if (bounded || tracker->lost > 0)
        tracker->place_in_doubt |= could_be_elsewhere(tracker, camera);
    tracker->adrift = bounded ? 0 : tracker->adrift + tracker->lost + is_weak(tracker, found);
}

/* Picks the key frame to fall back on from the last good frame, or -1 if it has to be that frame.
 */
static int review_keys(cw_tracker *tracker, const alignment *found)
{
    const cw_tracker_def *def = &tracker->def;
    cw_key *key = &tracker->keys.at[found->key];
    const double distance = cw_key_distance(key, tracker->last);
    const bool loose =
        found->fit.conditioning < POOR_CONDITIONING * def->min_conditioning && distance > SAME_VIEW;
    if (loose || !fits_within(def, &found->fit, POOR_FIT))
        shorten_reach(key, tracker->last);
    else if (fits_within(def, &found->fit, CLOSE_FIT))
        return found->key;
    return cw_keys_nearest(&tracker->keys, tracker->last,
                           fmin(distance / 2, loose ? SAME_VIEW : NEAR_VIEW),
                           is_bounded(tracker, found), -1);
}

static void accept(cw_tracker *tracker, const alignment *found, cw_tracked_frame *frame)
{
    cw_matrix6 covariance = tracker->start;
    pose moved = unmoved;
    tracker->key = -1;
    if (found->key >= 0) {
        const cw_key *key = &tracker->keys.at[found->key];
        const cw_matrix6 to_world = cw_adjoint(key->pose);
        const cw_matrix6 own = cw_matrix6_changed(&to_world, &found->covariance);
        covariance = cw_covariance_sum(&key->covariance, &own);
        const pose camera = pose_compose(key->pose, found->pose);
        review_doubt(tracker, found, camera);
        moved = pose_between(tracker->last, camera);
        tracker->last = camera;
        tracker->key = review_keys(tracker, found);
    }
    tracker->motion = tracker->lost == 0 ? moved : unmoved;
    tracker->lost = 0;
    const double speed = image_speed(pose_turn(moved), moved.position, found->depth);
    frame->key_frame = tracker->key < 0;
    if (frame->key_frame)
        tracker->key = cw_keys_add(&tracker->keys, tracker->last, &covariance, found->depth, speed);
    /* A rolling shutter shears a frame by up to its motion since the one before, and half of a
     * shear looks like a turn, which leaves no residual. */
    cw_pose_error bounds = cw_covariance_errors(&covariance, tracker->last);
    bounds.rotation = hypot(bounds.rotation, speed / 2);
    frame->place_in_doubt = tracker->place_in_doubt;
    cw_tracked_frame_place(frame, tracker->last,
                           frame->place_in_doubt ? cw_unbounded_error() : bounds);
}

cw_status cw_tracker_track(cw_tracker *tracker, const cw_depth_image *image, void *stream,
                           cw_tracked_frame *frame, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_tracked_frame, frame, error);
    *frame = cw_tracked_frame_without_pose(CW_TRACKING_FAILED);
    if (!tracker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the tracker is NULL");

    alignment found;
    CW_TRY(cw_pyramids_fill(&tracker->pyramids, tracker->keys.spare, image, stream, error));
    CW_TRY(locate(tracker, stream, &found, error));
    CW_TRY(try_another_key(tracker, stream, &found, error));
    frame->fit = found.fit;
    frame->tracking = found.tracking;
    if (found.tracking == CW_TRACKING_GOOD)
        accept(tracker, &found, frame);
    else
        tracker->lost++;
    return CW_OK;
}
