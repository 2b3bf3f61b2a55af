/* Takes each frame from its file, through tracking or its given pose, into the map. */
#include "cli/map/job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char no_reading[] = "no reading in range";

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
    def.icp = &icp;
    CW_TRY(cw_tracker_create(&def, &job->tracker, error));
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
    job->refusals = calloc(job->info.count, sizeof *job->refusals);
    if (!job->depth || !job->mask || !job->trajectory || !job->refusals)
        return CW_OUT_OF_MEMORY(error, "making a map");
    if (job->mask_file)
        CW_TRY(read_mask(job, error));

    CW_TRY(cw_map_create(&job->map_def, &job->map, error));
    for (size_t i = 0; i < job->free_box_count; i++) {
        const double *box = job->free_boxes[i];
        CW_TRY(blame("--free", cw_map_declare_free(job->map, box, box + 3, error), error));
    }
    return job->poses.file ? CW_OK : create_tracker(job, error);
}

static void refuse(map_job *job, const char *file, const char *reason)
{
    size_t i = 0;
    while (i < job->reason_count && strcmp(job->refusals[i].reason, reason) != 0)
        i++;
    if (i == job->reason_count)
        job->refusals[job->reason_count++] = (map_refusal){reason, 0, file};
    job->refusals[i].count++;
    job->refused++;
}

static const char *why_unposed(cw_pairing pairing)
{
    if (pairing == CW_PAIRING_OUTSIDE)
        return "outside the poses' times";
    return pairing == CW_PAIRING_GAP ? "in a gap between poses" : "no pose with its number";
}

/* Masked pixels lose their reading here, so that the tracker does not follow the robot either. */
static cw_status load_depth(map_job *job, size_t index, bool *blank, cw_error *error)
{
    const double began = cw_clock();
    CW_TRY(cw_frames_read(job->frames, index, job->depth, error));
    const uint64_t before = job->readings.all;
    map_count_readings(job, &job->readings);
    *blank = job->readings.all == before;
    for (size_t i = 0; job->mask_file && i < pixel_count(job); i++)
        job->depth[i] = job->mask[i] ? 0 : job->depth[i];
    job->load_seconds += cw_clock() - began;
    return CW_OK;
}

static cw_status fuse(map_job *job, const cw_depth_image *image, const cw_frame_info *frame,
                      const double pose[7], cw_error *error)
{
    const double began = cw_clock();
    map_readings unmasked = {0};
    map_count_readings(job, &unmasked);
    if (unmasked.all > 0 && unmasked.far == unmasked.all) {
        job->past_range++;
        refuse(job, frame->file, no_reading);
        return CW_OK;
    }
    cw_map_frame posed = CW_MAP_FRAME_INIT;
    posed.image = image;
    posed.intrinsics = job->camera;
    posed.off_centre = job->off_centre;
    posed.backend = job->backend;
    posed.threads = job->threads;
    memcpy(posed.pose, pose, sizeof posed.pose);
    CW_TRY(blame(frame->file, cw_map_fuse(job->map, &posed, error), error));
    job->fuse_seconds += cw_clock() - began;

    double *row = job->trajectory[job->used++];
    row[0] = frame->time;
    memcpy(row + 1, pose, sizeof posed.pose);
    return CW_OK;
}

static cw_status take_frame(map_job *job, size_t index, cw_error *error)
{
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    (void)cw_frames_get_frame(job->frames, index, &frame);
    if (!job->tracker && frame.pairing != CW_PAIRING_POSED) {
        refuse(job, frame.file, why_unposed(frame.pairing));
        return CW_OK;
    }
    bool blank;
    CW_TRY(load_depth(job, index, &blank, error));
    if (blank && !job->tracker) {
        refuse(job, frame.file, no_reading);
        return CW_OK;
    }
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = job->depth;
    image.width = job->info.width;
    image.height = job->info.height;
    image.scale = job->depth_scale;
    if (!job->tracker) {
        CW_TRY(blame(frame.file, map_arm_erase(&job->arm, index, frame.pose, job->depth, error),
                     error));
        return fuse(job, &image, &frame, frame.pose, error);
    }

    const double began = cw_clock();
    cw_tracked_frame tracked = CW_TRACKED_FRAME_INIT;
    CW_TRY(blame(frame.file, cw_tracker_track(job->tracker, &image, NULL, &tracked, error), error));
    job->track_seconds += cw_clock() - began;
    if (tracked.tracking == CW_TRACKING_GOOD)
        return fuse(job, &image, &frame, tracked.pose, error);
    refuse(job, frame.file, cw_tracking_name(tracked.tracking));
    return CW_OK;
}

static void show_progress(const map_job *job)
{
    static const char bar[] = "##############################";
    const size_t done = job->used + job->refused, width = sizeof bar - 1;
    (void)fprintf(stderr, "\r[%-*.*s] %zu/%zu frames, %zu refused\033[K", (int)width,
                  (int)(width * done / job->info.count), bar, done, job->info.count, job->refused);
}

cw_status map_build(map_job *job, cw_error *error)
{
    const double seconds_between_bars = 0.1;
    const bool terminal = isatty(STDERR_FILENO);
    double shown_at = 0;
    cw_status status = prepare(job, error);
    for (size_t i = 0; status == CW_OK && i < job->info.count && !cli_stopping_signal(); i++) {
        if (terminal && cw_clock() >= shown_at + seconds_between_bars) {
            show_progress(job);
            shown_at = cw_clock();
        }
        status = take_frame(job, i, error);
    }
    if (terminal)
        (void)fputs("\r\033[K", stderr);
    return status;
}
