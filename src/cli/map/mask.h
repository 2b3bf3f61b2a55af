/* The arm that `clearway map` masks out of its frames, and that may carry the camera. */
#ifndef CW_CLI_MAP_MASK_H
#define CW_CLI_MAP_MASK_H

#include "cli/arm.h"

#include <clearway/map.h>
#include <clearway/mask.h>

/* Start it as {0}, and close it whatever has failed. Without --robot, the calls do nothing. */
typedef struct map_arm {
    cli_arm options;
    cw_scene_def files;
    const char *joints_file;
    cw_mask_def view;
    const char *camera; /* LINK@POSE, or NULL if the arm carries none */
    double clearance;   /* nothing unseen is so near to it at the last frame */

    cw_robot *bare;        /* as in the URDF */
    const cw_robot *robot; /* with what it carries */
    cw_rows *joints;
    uint8_t *mask;
    char *camera_link;
    double camera_offset[7];
} map_arm;

extern const cli_option map_arm_options[];

/* `arguments` must outlive `arm`. */
cw_status map_arm_read(map_arm *arm, const cli_arguments *arguments, cw_error *error);

cw_status map_arm_load(map_arm *arm, const cw_frames_info *frames, cw_intrinsics camera,
                       const cw_map_def *map, cw_error *error);

/* Whether the arm may have been read from `file`. */
bool map_arm_reads(const map_arm *arm, const char *file);

/* The state at frame `index`. */
const double *map_arm_state(const map_arm *arm, size_t index);

/* Gives frame `index` its pose, if the arm carries the camera. */
cw_status map_arm_pose_camera(const map_arm *arm, size_t index, cw_frame_info *frame,
                              cw_error *error);

/* Takes from `depth`, which holds the pixels of `image`, each reading that may be of the arm. */
cw_status map_arm_erase(map_arm *arm, size_t index, const double camera_pose[7],
                        const cw_depth_image *image, uint16_t *depth, cw_error *error);

/* Frees the space within the clearance of where the arm stood at frame `index`, at `time`. It warns
 * if that reaches what the arm is mounted on. */
cw_status map_arm_declare(const map_arm *arm, size_t index, cw_map *map, double time,
                          cw_error *error);

/* Says what keeps the arm from starting in the map, where it stood at frame `index`. */
void map_arm_advise(const map_arm *arm, size_t index, const cw_map *map, const char *file);

void map_arm_close(map_arm *arm);

#endif
