/* The arm that `clearway map` masks out of its frames. */
#ifndef CW_CLI_MAP_MASK_H
#define CW_CLI_MAP_MASK_H

#include "cli/arm.h"

#include <clearway/mask.h>

/* Start it as {0}, and close it whatever has failed. Without --robot, the calls do nothing. */
typedef struct map_arm {
    cli_arm options;
    cw_scene_def files;
    const char *joints_file;
    cw_mask_def view;

    cw_robot *bare;        /* as in the URDF */
    const cw_robot *robot; /* with what it carries */
    cw_rows *joints;
    uint8_t *mask;
} map_arm;

extern const cli_option map_arm_options[];

/* `arguments` must outlive `arm`. */
cw_status map_arm_read(map_arm *arm, const cli_arguments *arguments, cw_error *error);

cw_status map_arm_load(map_arm *arm, const cw_frames_info *frames, cw_intrinsics camera,
                       cw_error *error);

/* Whether the arm may have been read from `file`. */
bool map_arm_reads(const map_arm *arm, const char *file);

/* Takes the reading from each pixel of frame `index` that may show the arm. */
cw_status map_arm_erase(map_arm *arm, size_t index, const double camera_pose[7], uint16_t *depth,
                        cw_error *error);

void map_arm_close(map_arm *arm);

#endif
