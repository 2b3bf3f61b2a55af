/* Matrices over twists, and the covariance of a pose. Doubles only.
 *
 * A twist is a small turn and then a shift, in some frame: it moves p by turn x p + shift. */
#ifndef CW_PERCEPTION_TRACK_COVARIANCE_H
#define CW_PERCEPTION_TRACK_COVARIANCE_H

#include "math/pose.h"

typedef struct cw_matrix6 {
    double at[6][6];
} cw_matrix6;

/* As the position_error, rotation_error and error_depth of a cw_map_frame. */
typedef struct cw_pose_error {
    double position, rotation, depth;
} cw_pose_error;

static inline cw_pose_error cw_unbounded_error(void)
{
    return (cw_pose_error){INFINITY, INFINITY, 0};
}

/* One that is not holds NaN, as does all that is computed from it. */
static inline bool cw_covariance_is_bounded(const cw_matrix6 *covariance)
{
    return isfinite(covariance->at[0][0]);
}

/* a + k b */
cw_matrix6 cw_matrix6_step(const cw_matrix6 *a, double k, const cw_matrix6 *b);

/* change * a * change transposed */
cw_matrix6 cw_matrix6_changed(const cw_matrix6 *change, const cw_matrix6 *a);

/* `scale` times the inverse of a symmetric matrix; all NaN unless it is positive definite. */
cw_matrix6 cw_matrix6_inverse(const cw_matrix6 *a, double scale);

/* Takes a twist in the frame that `at` places to the frame that it is placed in. */
cw_matrix6 cw_adjoint(pose at);

/* A covariance for the sum of two errors, however they are correlated: in a steady turn, a camera's
 * distortion errs the same way at every key frame. */
cw_matrix6 cw_covariance_sum(const cw_matrix6 *a, const cw_matrix6 *b);

/* The deviations, in their worst directions, of a camera whose pose has this covariance in the
 * world. They are infinite if it holds NaN. An alignment places the scene much better than the
 * camera, so they are taken at the depth where the error is least. There, the errors of shift and
 * turn are uncorrelated. */
cw_pose_error cw_covariance_errors(const cw_matrix6 *covariance, pose camera);

static inline pose pose_inverse(pose p)
{
    const transform at = transform_of(p.turn, p.position);
    return (pose){unplace_point(&at, vec_of(0, 0, 0)), quat_conjugate(p.turn)};
}

/* `to`, in the frame of `from`. */
static inline pose pose_between(pose from, pose to)
{
    return pose_compose(pose_inverse(from), to);
}

static inline double pose_angle(pose p)
{
    return 2 * atan2(vec_length(p.turn.v), fabs(p.turn.w));
}

/* For a small turn, its axis times its angle. */
static inline vec pose_turn(pose p)
{
    return vec_scale(p.turn.v, copysign(2, p.turn.w));
}

/* How fast things at `depth` cross the image, as a slope, for a motion in the camera's frame. */
static inline double image_speed(vec spin, vec velocity, double depth)
{
    const vec middle = vec_step(vec_cross(spin, vec_of(0, 0, 1)), 1 / depth, velocity);
    return hypot(vec_length(middle), spin.z / 2);
}

/* About the angle by which things at `depth` move in the image between two cameras. A roll moves
 * them less than another turn, as they lie within half a radian of the axis. */
static inline double view_distance(pose a, pose b, double depth)
{
    const pose step = pose_between(a, b);
    const vec half = step.turn.v;
    return 2 * vec_length(vec_of(half.x, half.y, half.z / 2)) + vec_length(step.position) / depth;
}

#endif
