#define CW_DOUBLE
#include "perception/track/drag.h"

/* Each of two alignments may be off by a deviation, which gives about this between them. */
#define USUAL_DEVIATIONS 1.5

/* Edges and occlusions seldom leave less. A nearly bare background shows a drag only by this. */
#define USUAL_AGREEMENT 0.85

/* The background's few steps may stop short. */
#define SAFETY 2.0

static void store_twist(double twist[6], pose motion)
{
    vec_store(twist, pose_turn(motion));
    vec_store(twist + 3, motion.position);
}

double cw_deviations(const cw_matrix6 *information, pose motion)
{
    double twist[6], square = 0;
    store_twist(twist, motion);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            square += twist[i] * information->at[i][j] * twist[j];
    return sqrt(fmax(square, 0));
}

cw_drag cw_drag_of(pose whole, pose background, const cw_matrix6 *information, double agreement)
{
    const pose motion = pose_compose(background, pose_inverse(whole));
    const double deviations = cw_deviations(information, motion);
    return (cw_drag){motion, deviations,
                     deviations > USUAL_DEVIATIONS || agreement < USUAL_AGREEMENT};
}

cw_matrix6 cw_drag_widen(const cw_drag *drag, const cw_matrix6 *covariance)
{
    cw_matrix6 sum = *covariance;
    double twist[6];
    store_twist(twist, drag->motion);
    for (int i = 0; drag->suspect && i < 6; i++)
        for (int j = 0; j < 6; j++)
            sum.at[i][j] += SAFETY * SAFETY * twist[i] * twist[j];
    return sum;
}
