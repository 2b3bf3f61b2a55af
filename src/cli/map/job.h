/* What the parts of `clearway map` share. */
#ifndef CW_CLI_MAP_JOB_H
#define CW_CLI_MAP_JOB_H

#include "cli/map/mask.h"
#include "cli/setup.h"

#include <clearway/map_file.h>
#include <clearway/refiner.h>

enum {
    MAP_ROW_SIZE = 8, /* of a trajectory: a time and a pose */
    MAP_MOST_REASONS = 16
};

typedef struct map_refusal {
    const char *reason; /* static */
    size_t count;
    const char *first_file;
} map_refusal;

/* Frames, by the reason that they were set aside. */
typedef struct map_refusals {
    size_t frames;
    size_t reason_count;
    map_refusal reasons[MAP_MOST_REASONS];
} map_refusals;

/* Counts of pixels. */
typedef struct map_readings {
    uint64_t all;
    uint64_t near; /* too near to be likely */
    uint64_t far;  /* past the range */
} map_readings;

/* Start it as {0}. */
typedef struct map_job {
    const char *folder;
    const char *output;
    const char *trajectory_file; /* these three and poses.file may be NULL */
    const char *surface_file;
    const char *mask_file;
    const char *earlier_file; /* the map to go on from, or NULL */
    map_arm arm;
    cw_poses_def poses;
    cw_intrinsics camera;
    bool off_centre;
    bool no_lookalikes;
    double depth_scale;
    double first_pose[7];
    bool fixed; /* the camera stays at that pose */
    cw_map_def map_def;
    cw_backend backend;
    uint32_t threads;
    double free_boxes[CLI_MOST_REPEATS][6];
    size_t free_box_count;

    cw_frames *frames;
    cw_frames_info info;
    cw_tracker *tracker; /* NULL with given poses */
    cw_refiner *refiner; /* likewise */
    cw_map *map;
    uint16_t *depth;
    uint8_t *mask;
    map_readings readings; /* of the frames read so far */

    double (*trajectory)[MAP_ROW_SIZE]; /* a row for each frame used */
    size_t used;
    map_refusals refused;
    size_t past_range;                     /* of those, the frames whose readings all are */
    map_refusals untrusted;                /* of the frames used, those that freed nothing */
    double position_error, rotation_error; /* the largest of a trusted frame's own */
    double load_seconds;                   /* reading files */
    double track_seconds;
    double fuse_seconds;
} map_job;

extern const cli_option map_options[];

cw_status map_read_options(map_job *job, cli_arguments *arguments, cw_error *error);

/* Whether the frames' poses are given, by a file, an option or an arm's joints, and not tracked. */
static inline bool map_has_poses(const map_job *job)
{
    return job->poses.file || job->fixed || job->arm.camera;
}

/* A frame's time on the clock of the poses, which is the map's. */
static inline double map_time_of(const map_job *job, const cw_frame_info *frame)
{
    return frame->time + job->poses.time_offset;
}

/* Adds the readings in `job->depth` to `counts`. */
void map_count_readings(const map_job *job, map_readings *counts);

/* Fails if the recording's readings are missing, or show the depth scale to be wrong. */
cw_status map_check_readings(const map_job *job, cw_error *error);

/* Poses and fuses the open frames, until they end or a signal asks to stop. */
cw_status map_build(map_job *job, cw_error *error);

/* Prints the summary or, if `json` is not NULL, puts it there. */
void map_report(const map_job *job, json_t *json);

#endif
