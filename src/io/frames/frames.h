/* What the readers of folders and of poses share. */
#ifndef CW_IO_FRAMES_FRAMES_H
#define CW_IO_FRAMES_FRAMES_H

#include <clearway/frames_file.h>

typedef struct cw_frame {
    char *file;
    double time;
    cw_pairing pairing;
    double pose[7];
} cw_frame;

struct cw_frames {
    cw_frame *each;
    size_t count;
    size_t capacity;
    uint32_t size[2];
    bool timed;
    char *list_file;
};

/* Finds the files of `folder`, at least one, and their times. Destroy `frames` if it fails. */
cw_status cw_frames_list(cw_frames *frames, const char *folder, cw_error *error);

/* Stamps count from 1970 in seconds or in milli-, micro- or nanoseconds. From 1973 to 5138, a
 * stamp's size tells which. */
static inline double cw_stamp_seconds(double stamp)
{
    if (stamp >= 1e17)
        return stamp / 1e9;
    if (stamp >= 1e14)
        return stamp / 1e6;
    return stamp >= 1e11 ? stamp / 1e3 : stamp;
}

#endif
