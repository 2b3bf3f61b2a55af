#define CW_DOUBLE
#include "motion/build.h"
#include "motion/free_joint.h"
#include "motion/segment_make.h"

static void interpolate_joints(size_t dof, const cw_coordinate *coordinates, const double *from,
                               const double *to, double time, double *out)
{
    for (size_t i = 0; i < dof; i++)
        if (coordinates[i].kind == CW_COORDINATE_CIRCULAR)
            out[i] = short_way(0, from[i] + time * short_way(from[i], to[i]));
        else
            out[i] = from[i] + time * (to[i] - from[i]);
}

static void interpolate_rigid(cw_motion motion, const double *from, const double *to, double time,
                              double *out)
{
    cw_segment segment = {.rational = motion == CW_MOTION_RATIONAL};
    segment_set_turn(&segment, state_attitude(motion, from), state_attitude(motion, to), false);
    for (int k = 0; k < (motion == CW_MOTION_PLANAR ? 2 : 3); k++)
        out[k] = from[k] + time * (to[k] - from[k]);

    const free_joint turn = free_joint_of(&segment);
    double w;
    const lane_vec v = free_joint_attitude(&turn, time, &w);
    const quat attitude = quat_direction(quat_of(vec_in_lane(&v, 0), w));
    if (motion == CW_MOTION_PLANAR)
        out[2] = 2 * atan(attitude.v.z / attitude.w);
    else
        quat_store(out + 3, attitude);
}

void cw_frames_interpolate(const cw_frame_tree *frames, const cw_coordinate *coordinates,
                           const double *from, const double *to, double time, double *out)
{
    if (is_articulated(frames))
        interpolate_joints(frames->dof, coordinates, from, to, time, out);
    else
        interpolate_rigid(frames->kind, from, to, time, out);
}
