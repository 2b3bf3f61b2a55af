/* Recorded depth frames: folders of 16-bit PNGs, their poses, and trajectories. Part of
 * libclearway_io. Times are in seconds, and a pose takes the camera's frame to the world's.
 * Functions that take const frames may be called from several threads at once;
 * cw_frames_read_poses needs the frames to itself. */
#ifndef CLEARWAY_FRAMES_FILE_H
#define CLEARWAY_FRAMES_FILE_H

#include <clearway/base.h>

CW_BEGIN_DECLS

typedef struct cw_frames cw_frames;

typedef struct cw_frames_info {
    size_t struct_size;
    size_t count;   /* at least 1 */
    uint32_t width; /* of every frame, in pixels */
    uint32_t height;
    bool timed;            /* false: the frames are only numbered */
    const char *list_file; /* the folder's depth.txt, or NULL; it lives as long as the frames */
} cw_frames_info;

#define CW_FRAMES_INFO_INIT CW_SIZED(cw_frames_info, 0, 0, 0, false, NULL)

/* Opens a folder with a depth.txt of `time file` lines, as in the TUM RGB-D benchmark, or else a
 * folder of PNGs, which are taken in natural order. It checks that each is a 16-bit greyscale image
 * of one size. The caller destroys the frames.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT, CW_ERROR_LIMIT or CW_ERROR_MEMORY.
 */
CW_API cw_status cw_frames_open(const char *folder, cw_frames **out, cw_error *error);

CW_API void cw_frames_destroy(cw_frames *frames);

CW_API void cw_frames_get_info(const cw_frames *frames, cw_frames_info *info);

/* Writes frame `index`, from 0, as the file has it: width x height values, row after row from the
 * top, in the camera's own unit. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_frames_read(const cw_frames *frames, size_t index, uint16_t *depth,
                                cw_error *error);

/* Reads any PNG of the frames' size as width x height bytes: 0 where it is black, otherwise 1.
 * Transparency is ignored. Fails as cw_frames_read does. */
CW_API cw_status cw_frames_read_mask(const cw_frames *frames, const char *file, uint8_t *mask,
                                     cw_error *error);

typedef struct cw_poses_def {
    size_t struct_size;
    const char *file;   /* rows of `time x y z qx qy qz qw`, or the same without the time */
    double time_offset; /* added to a frame's time to give the time on the poses' clock */
    double longest_gap; /* between two poses that a frame's is interpolated from; default 0.15 */
} cw_poses_def;

#define CW_POSES_DEF_INIT CW_SIZED(cw_poses_def, NULL, 0.0, 0.15)

/* Gives the frames poses: interpolated if both have times, and never extrapolated; by number if the
 * first column holds the frames' numbers; otherwise row by row, when the counts must match.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT, CW_ERROR_LIMIT or CW_ERROR_MEMORY,
 * and then changes nothing. */
CW_API cw_status cw_frames_read_poses(cw_frames *frames, const cw_poses_def *def, cw_error *error);

typedef enum cw_pairing {
    CW_PAIRING_NONE = 0, /* no poses were read, or none has this frame's number */
    CW_PAIRING_POSED,
    CW_PAIRING_OUTSIDE, /* the frame is before the first pose or after the last */
    CW_PAIRING_GAP      /* the poses on either side are too far apart in time */
} cw_pairing;

typedef struct cw_frame_info {
    size_t struct_size;
    const char *file; /* it lives as long as the frames */
    double time;      /* without any offset; or the frame's number */
    cw_pairing pairing;
    double pose[7]; /* if CW_PAIRING_POSED; in the unit of the poses' file */
} cw_frame_info;

#define CW_FRAME_INFO_INIT                                                                         \
    CW_SIZED(cw_frame_info, NULL, 0.0, CW_PAIRING_NONE, {0, 0, 0, 0, 0, 0, 0})

/* Returns false, and writes nothing, past the last frame. */
CW_API bool cw_frames_get_frame(const cw_frames *frames, size_t index, cw_frame_info *info);

/* Writes `count` >= 1 rows of eight finite numbers, `time x y z qx qy qz qw`, in the TUM format.
 * The file is replaced as by cw_path_write, and the failures are the same. */
CW_API cw_status cw_trajectory_write(const char *file, const double *rows, size_t count,
                                     cw_error *error);

CW_END_DECLS

#endif
