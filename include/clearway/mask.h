/* The robot in view: the pixels of a depth frame and the points of a cloud that show it, and the
 * pose of a camera that it carries. Lengths are in metres. Any thread may call these. */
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
    /* Optional: the frame itself, in host memory. Then only readings that may be of the padded
     * robot are masked, and those within two pixels of them that lie behind it, where edges blur.
     * So what stands before or beside the robot is still mapped. */
    const cw_depth_image *image;
    double depth_error, depth_growth; /* of its readings, as in cw_map_def */
} cw_mask_def;

#define CW_MASK_DEF_INIT                                                                           \
    CW_SIZED(cw_mask_def, 0, 0, {0, 0, 0, 0}, CW_POSE_IDENTITY, 0.02, 0.0, NULL, 0.02, 0.005)

/* Writes a byte a pixel, in host memory, in rows `pitch` bytes apart (0: packed). It is 255
 * wherever any part of the pixel looks at the padded robot at `state`, and may be so nearby;
 * elsewhere it is 0. The robot may be an arm or rigid. Fails with
 * CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY, and then writes nothing. */
CW_API cw_status cw_robot_mask(const cw_robot *robot, const double *state, const cw_mask_def *def,
                               uint8_t *mask, size_t pitch, cw_error *error);

/* Writes the pose in the world of a camera that is fixed to the link with this name. `offset` is
 * the camera's pose in the link's frame; NULL is the identity. Fails with CW_ERROR_ARGUMENT or
 * CW_ERROR_NOT_FOUND. */
CW_API cw_status cw_robot_camera_pose(const cw_robot *robot, const double *state, const char *link,
                                      const double offset[7], double camera[7], cw_error *error);

/* Where a robot stood in a cloud. */
typedef struct cw_filter_def {
    size_t struct_size;
    const cw_robot *robot; /* with what it holds */
    const double *state;   /* when the cloud was taken */
    double pose[7];        /* cloud to world, as the cloud will be added to it */
    double padding;        /* above 0: for errors of the points and of the state; default 0.02 */
} cw_filter_def;

#define CW_FILTER_DEF_INIT CW_SIZED(cw_filter_def, NULL, NULL, CW_POSE_IDENTITY, 0.02)

/* Like cw_shape_create_points, without the points that are inside the robot or within the padding
 * of it. No other is removed, and verdicts state the padding among their assumptions. */
CW_API cw_status cw_robot_filter_points(const cw_filter_def *def, const cw_points_def *points,
                                        cw_shape **out, cw_error *error);

/* The same for a cloud that is a shape already, as one from a file is. The radii stay. */
CW_API cw_status cw_robot_filter_cloud(const cw_filter_def *def, const cw_shape *cloud,
                                       cw_shape **out, cw_error *error);

CW_END_DECLS

#endif
