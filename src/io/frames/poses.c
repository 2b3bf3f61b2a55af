/* Pairing frames with the rows of a pose file. */
#include "base/sized.h"
#include "io/frames/frames.h"
#include "io/path/rows.h"
#include "math/pose_bits.h"

#include <math.h>

enum {
    POSE_SIZE = 7
};

/* Seconds within which two stamps are one instant, written with more or fewer decimals. */
static const double same_instant = 1e-4;

typedef struct pose_table {
    const char *file;
    const cw_robot *camera;
    const cw_rows *rows;
    size_t count;
    size_t width;
} pose_table;

static const double *pose_at(const pose_table *poses, size_t row)
{
    return cw_rows_values(poses->rows) + (row + 1) * poses->width - POSE_SIZE;
}

static double time_at(const pose_table *poses, size_t row)
{
    return cw_stamp_seconds(cw_rows_values(poses->rows)[row * poses->width]);
}

static cw_lines place_of(const pose_table *poses, size_t row)
{
    return (cw_lines){.path = poses->file, .number = cw_rows_line(poses->rows, row)};
}

/* The pose at `share` of the way from one row to another. */
static void give_pose(cw_frame *frame, const pose_table *poses, size_t from, size_t to,
                      double share)
{
    cw_robot_interpolate(poses->camera, pose_at(poses, from), pose_at(poses, to), share,
                         frame->pose);
    frame->pairing = CW_PAIRING_POSED;
}

/* The first row that is not before `time`, or the count. */
static size_t row_from(const pose_table *poses, double time)
{
    size_t low = 0, high = poses->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (time_at(poses, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Gives the frame the pose of that very instant, if there is one. */
static bool pair_exactly(cw_frame *frame, const pose_table *poses, double time)
{
    const size_t row = row_from(poses, time - same_instant);
    if (row == poses->count || time_at(poses, row) > time + same_instant)
        return false;
    give_pose(frame, poses, row, row, 0);
    return true;
}

static void interpolate(cw_frame *frame, const pose_table *poses, const cw_poses_def *def)
{
    const double time = frame->time + def->time_offset;
    if (pair_exactly(frame, poses, time))
        return;
    const size_t next = row_from(poses, time);
    if (next == 0 || next == poses->count) {
        frame->pairing = CW_PAIRING_OUTSIDE;
        return;
    }
    const double before = time_at(poses, next - 1), gap = time_at(poses, next) - before;
    /* Interpolating would lose a tracked pose's errors, and the tracker refused what lies between.
     */
    if (gap > def->longest_gap + same_instant || pose_is_tagged(pose_at(poses, next - 1)) ||
        pose_is_tagged(pose_at(poses, next)))
        frame->pairing = CW_PAIRING_GAP;
    else
        give_pose(frame, poses, next - 1, next, (time - before) / gap);
}

static cw_status pair_by_time(cw_frames *frames, const pose_table *poses, const cw_poses_def *def,
                              cw_error *error)
{
    for (size_t row = 1; row < poses->count; row++) {
        const cw_lines place = place_of(poses, row);
        if (time_at(poses, row) < time_at(poses, row - 1))
            return CW_FAIL_AT(&place, error, CW_ERROR_FORMAT,
                              "the time goes backwards here: poses must be in the order of time");
    }
    for (size_t i = 0; i < frames->count; i++)
        interpolate(&frames->each[i], poses, def);
    return CW_OK;
}

/* Whether the first column rises through numbers of frames alone, as in a trajectory that was
 * written for them. */
static bool holds_frame_numbers(const cw_frames *frames, const pose_table *poses)
{
    size_t row = 0;
    for (size_t i = 0; i < frames->count && row < poses->count; i++)
        row += frames->each[i].time == time_at(poses, row) &&
               (row == 0 || time_at(poses, row - 1) < time_at(poses, row));
    return row == poses->count;
}

static cw_status pair(cw_frames *frames, const pose_table *poses, const cw_poses_def *def,
                      cw_error *error)
{
    const bool stamped = poses->width > POSE_SIZE;
    if (stamped && frames->timed)
        return pair_by_time(frames, poses, def, error);
    const char *untimed = stamped ? "frames" : "poses";
    if (def->time_offset != 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s: a time offset cannot apply, since the %s have no times", poses->file,
                       untimed);
    const bool by_number = stamped && holds_frame_numbers(frames, poses);
    if (!by_number && poses->count != frames->count)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: there are %zu poses for %zu frames. The %s have no times, so they are "
                       "paired line by line, and the counts must match%s",
                       poses->file, poses->count, frames->count, untimed,
                       poses->count == 1 ? ". If the camera does not move, give --fixed-pose" : "");
    for (size_t i = 0; i < frames->count; i++) {
        cw_frame *frame = &frames->each[i];
        if (!by_number)
            give_pose(frame, poses, i, i, 0);
        else if (!pair_exactly(frame, poses, frame->time))
            frame->pairing = CW_PAIRING_NONE;
    }
    return CW_OK;
}

static cw_status pair_rows(cw_frames *frames, cw_rows *rows, const cw_poses_def *def,
                           cw_error *error)
{
    CW_TRY(cw_rows_to_poses(rows, error));
    cw_robot *camera;
    CW_TRY(cw_camera_create(&camera, error));
    const pose_table poses = {def->file, camera, rows, cw_rows_count(rows), cw_rows_width(rows)};
    const cw_status status = pair(frames, &poses, def, error);
    cw_robot_release(camera);
    return status;
}

cw_status cw_frames_read_poses(cw_frames *frames, const cw_poses_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_poses_def, def, error);
    cw_poses_def ours = *def;
    if (!frames || !isfinite(ours.time_offset) || !(ours.longest_gap >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "poses need frames, a finite time offset and a gap that is not negative");
    cw_rows *rows;
    CW_TRY(cw_rows_read(ours.file, &rows, error));
    const cw_status status = pair_rows(frames, rows, &ours, error);
    cw_rows_destroy(rows);
    return status;
}
