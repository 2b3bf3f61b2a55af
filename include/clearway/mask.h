/* Masks: the pixels of a depth frame that may show the robot, for cw_map_frame. Lengths are in
 * metres. */
#ifndef CLEARWAY_MASK_H
#define CLEARWAY_MASK_H

#include <clearway/depth.h>
#include <clearway/robot.h>

CW_BEGIN_DECLS

typedef struct cw_mask_def {
    size_t struct_size;
    uint32_t width, height;
    cw_intrinsics intrinsics;
    double pose[7]; /* camera to world; the camera's x is right, y down and z forward */
    double padding; /* widens the robot, for errors of its state and of the pose; default 0.02 */
    double least_depth; /* what is nearer hides nothing, such as the camera's own housing */
} cw_mask_def;

#define CW_MASK_DEF_INIT CW_SIZED(cw_mask_def, 0, 0, {0, 0, 0, 0}, CW_POSE_IDENTITY, 0.02, 0.0)

/* Writes a byte a pixel, in host memory, in rows `pitch` bytes apart (0: packed). It is 255
 * wherever any part of the pixel looks at the padded robot at `state`, and may be so nearby;
 * elsewhere it is 0. The robot may be an arm or rigid. Any thread may call it. Fails with
 * CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY, and then writes nothing. */
CW_API cw_status cw_robot_mask(const cw_robot *robot, const double *state, const cw_mask_def *def,
                               uint8_t *mask, size_t pitch, cw_error *error);

CW_END_DECLS

#endif
