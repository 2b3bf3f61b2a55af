/* Takes each frame from its file into the map. Without given poses, all frames are first tracked
 * and their poses refined together. */
#include "cli/map/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char no_reading[] = "no reading in range";
static const char place_in_doubt[] =
    "after a long loss, the place may only look the same; if none do, give --no-lookalikes";

/* Puts the name of the option or file that caused a failure before its message. */
static cw_status blame(const char *cause, cw_status status, cw_error *error)
{
    return status == CW_OK ? CW_OK : CW_FAIL(error, status, "%s: %s", cause, error->message);
}

static size_t pixel_count(const map_job *job)
{
    return (size_t)job->info.width * job->info.height;
}

static cw_status create_tracker(map_job *job, cw_error *error)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = job->backend;
    icp.threads = job->threads;
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.width = job->info.width;
    def.height = job->info.height;
    def.intrinsics = job->camera;
    def.off_centre = job->off_centre;
    def.no_lookalikes = job->no_lookalikes;
    def.icp = &icp;
    CW_TRY(cw_tracker_create(&def, &job->tracker, error));
    CW_TRY(cw_refiner_create(&def, &job->refiner, error));
    return blame("--first-pose", cw_tracker_restart(job->tracker, job->first_pose, error), error);
}

static cw_status read_mask(map_job *job, cw_error *error)
{
    CW_TRY(cw_frames_read_mask(job->frames, job->mask_file, job->mask, error));
    bool any = false;
    for (size_t i = 0; i < pixel_count(job); i++)
        any |= job->mask[i] != 0;
    if (!any)
        cli_say("warning: %s masks nothing, as it is all black; transparency is not read",
                job->mask_file);
    return CW_OK;
}

static cw_status prepare(map_job *job, cw_error *error)
{
    job->depth = calloc(pixel_count(job), sizeof *job->depth);
    job->mask = calloc(pixel_count(job), sizeof *job->mask);
    job->trajectory = calloc(job->info.count, sizeof *job->trajectory);
    if (!job->depth || !job->mask || !job->trajectory)
        return CW_OUT_OF_MEMORY(error, "making a map");
    if (job->mask_file)
        CW_TRY(read_mask(job, error));

    if (!job->map)
        CW_TRY(cw_map_create(&job->map_def, &job->map, error));
    cw_frame_info first = CW_FRAME_INFO_INIT;
    (void)cw_frames_get_frame(job->frames, 0, &first);
    for (size_t i = 0; i < job->free_box_count; i++) {
        const double *box = job->free_boxes[i];
        CW_TRY(
            blame("--free",
                  cw_map_declare_free_at(job->map, box, box + 3, map_time_of(job, &first), error),
                  error));
    }
    return map_has_poses(job) ? CW_OK : create_tracker(job, error);
}

static void note(map_refusals *list, const char *file, const char *reason)
{
    size_t i = 0;
    while (i < list->reason_count && strcmp(list->reasons[i].reason, reason) != 0)
        i++;
    if (i == list->reason_count)
        list->reasons[list->reason_count++] = (map_refusal){reason, 0, file};
    list->reasons[i].count++;
    list->frames++;
}

static const char *why_unposed(cw_pairing pairing)
{
    if (pairing == CW_PAIRING_OUTSIDE)
        return "outside the poses' times";
    return pairing == CW_PAIRING_GAP ? "in a gap between poses" : "no pose with its number";
}

/* Masked pixels lose their reading here, so that the tracker does not follow the robot either. */
static cw_status load_depth(map_job *job, size_t index, map_readings *readings, cw_error *error)
{
    const double began = cw_clock();
    CW_TRY(cw_frames_read(job->frames, index, job->depth, error));
    if (readings)
        map_count_readings(job, readings);
    for (size_t i = 0; job->mask_file && i < pixel_count(job); i++)
        job->depth[i] = job->mask[i] ? 0 : job->depth[i];
    job->load_seconds += cw_clock() - began;
    return CW_OK;
}

static cw_depth_image loaded_image(const map_job *job)
{
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = job->depth;
    image.width = job->info.width;
    image.height = job->info.height;
    image.scale = job->depth_scale;
    return image;
}

/* `posed` has only the pose and its errors filled in. `doubt` is why those are infinite, or NULL.
 */
static cw_status fuse(map_job *job, const cw_frame_info *frame, cw_map_frame posed,
                      const char *doubt, cw_error *error)
{
    const double began = cw_clock();
    map_readings unmasked = {0};
    map_count_readings(job, &unmasked);
    if (unmasked.all > 0 && unmasked.far == unmasked.all) {
        job->past_range++;
        note(&job->refused, frame->file, no_reading);
        return CW_OK;
    }
    const cw_depth_image image = loaded_image(job);
    cw_trust trust = CW_TRUST_NONE;
    posed.image = &image;
    posed.intrinsics = job->camera;
    posed.off_centre = job->off_centre;
    posed.backend = job->backend;
    posed.threads = job->threads;
    posed.trust = &trust;
    posed.time = map_time_of(job, frame);
    CW_TRY(blame(frame->file, cw_map_fuse(job->map, &posed, error), error));
    job->fuse_seconds += cw_clock() - began;
    if (trust == CW_TRUST_FULL) {
        job->position_error = fmax(job->position_error, posed.position_error);
        job->rotation_error = fmax(job->rotation_error, posed.rotation_error);
    } else {
        note(&job->untrusted, frame->file, doubt ? doubt : cw_trust_name(trust));
    }

    double *row = job->trajectory[job->used++];
    row[0] = frame->time;
    memcpy(row + 1, posed.pose, sizeof posed.pose);
    return CW_OK;
}

static cw_status fuse_given(map_job *job, size_t index, const cw_frame_info *frame, cw_error *error)
{
    if (frame->pairing != CW_PAIRING_POSED) {
        note(&job->refused, frame->file, why_unposed(frame->pairing));
        return CW_OK;
    }
    const uint64_t before = job->readings.all;
    CW_TRY(load_depth(job, index, &job->readings, error));
    if (job->readings.all == before) {
        note(&job->refused, frame->file, no_reading);
        return CW_OK;
    }
    const cw_depth_image image = loaded_image(job);
    CW_TRY(blame(frame->file,
                 map_arm_erase(&job->arm, index, frame->pose, &image, job->depth, error), error));
    cw_map_frame posed = CW_MAP_FRAME_INIT;
    memcpy(posed.pose, frame->pose, sizeof posed.pose);
    return fuse(job, frame, posed, NULL, error);
}

static double interval_before(const map_job *job, size_t index)
{
    cw_frame_info a = CW_FRAME_INFO_INIT, b = CW_FRAME_INFO_INIT;
    if (!cw_frames_get_frame(job->frames, index - 1, &a) ||
        !cw_frames_get_frame(job->frames, index, &b))
        return NAN;
    return fabs(b.time - a.time);
}

/* Judged by the mean of the intervals around, but for those that are gaps too. */
static uint32_t frames_missing_before(const map_job *job, size_t index)
{
    const size_t around = 4;
    const double gap = interval_before(job, index);
    double sum = 0, count = 0;
    for (size_t i = index > around ? index - around : 1; i <= index + around; i++) {
        const double interval = interval_before(job, i);
        sum += interval < gap / 2 ? interval : 0;
        count += interval < gap / 2;
    }
    return sum > 0 && count >= 2 ? (uint32_t)fmin(round(gap * count / sum) - 1, UINT32_MAX) : 0;
}

static cw_status track(map_job *job, size_t index, const cw_frame_info *frame, cw_error *error)
{
    CW_TRY(load_depth(job, index, &job->readings, error));
    const double began = cw_clock();
    const cw_depth_image image = loaded_image(job);
    cw_tracker_skip(job->tracker, frames_missing_before(job, index));
    cw_tracked_frame tracked = CW_TRACKED_FRAME_INIT;
    CW_TRY(
        blame(frame->file, cw_tracker_track(job->tracker, &image, NULL, &tracked, error), error));
    CW_TRY(cw_refiner_add(job->refiner, &image, frame->time, &tracked, error));
    if (index + 1 == job->info.count)
        CW_TRY(cw_refiner_solve(job->refiner, error));
    job->track_seconds += cw_clock() - began;
    return CW_OK;
}

static cw_status fuse_tracked(map_job *job, size_t index, const cw_frame_info *frame,
                              cw_error *error)
{
    cw_tracked_frame tracked = CW_TRACKED_FRAME_INIT;
    (void)cw_refiner_get_frame(job->refiner, index, &tracked);
    if (tracked.tracking != CW_TRACKING_GOOD) {
        note(&job->refused, frame->file, cw_tracking_name(tracked.tracking));
        return CW_OK;
    }
    CW_TRY(load_depth(job, index, NULL, error));
    cw_map_frame posed = CW_MAP_FRAME_INIT;
    memcpy(posed.pose, tracked.pose, sizeof posed.pose); /* so a trajectory keeps the errors too */
    posed.position_error = tracked.position_error;
    posed.rotation_error = tracked.rotation_error;
    posed.error_depth = tracked.error_depth;
    return fuse(job, frame, posed, tracked.place_in_doubt ? place_in_doubt : NULL, error);
}

static void show_progress(const map_job *job, const char *doing, size_t done)
{
    static const char bar[] = "##############################";
    const size_t width = sizeof bar - 1;
    (void)fprintf(stderr, "\r[%-*.*s] %s %zu/%zu frames\033[K", (int)width,
                  (int)(width * done / job->info.count), bar, doing, done, job->info.count);
}

typedef cw_status frame_fn(map_job *job, size_t index, const cw_frame_info *frame, cw_error *error);

static cw_status for_each_frame(map_job *job, const char *doing, frame_fn *take, cw_error *error)
{
    const double seconds_between_bars = 0.1;
    const bool terminal = isatty(STDERR_FILENO);
    double shown_at = 0;
    cw_status status = CW_OK;
    for (size_t i = 0; status == CW_OK && i < job->info.count && !cli_stopping_signal(); i++) {
        if (terminal && cw_clock() >= shown_at + seconds_between_bars) {
            show_progress(job, doing, i);
            shown_at = cw_clock();
        }
        cw_frame_info frame = CW_FRAME_INFO_INIT;
        (void)cw_frames_get_frame(job->frames, i, &frame);
        if (job->fixed) {
            frame.pairing = CW_PAIRING_POSED;
            memcpy(frame.pose, job->first_pose, sizeof frame.pose);
        }
        status = map_arm_pose_camera(&job->arm, i, &frame, error);
        if (status == CW_OK)
            status = take(job, i, &frame, error);
    }
    if (terminal)
        (void)fputs("\r\033[K", stderr);
    return status;
}

cw_status map_build(map_job *job, cw_error *error)
{
    CW_TRY(prepare(job, error));
    if (job->tracker)
        CW_TRY(for_each_frame(job, "tracking", track, error));
    return for_each_frame(job, "mapping", job->tracker ? fuse_tracked : fuse_given, error);
}
