/* The cubic of check_cert's vertex-against-face test.
 *
 * With g = gamma axis, G = g.g and W(s) = 1 + G s^2, the quaternion (1, s g) turns y into
 *
 *     [y + 2 s (g x y) + s^2 (2 g (g.y) - G y)] / W(s),
 *
 * an exact rotation whatever the axis's length. So p(s) = W(s) (n.x(s) - d) is a cubic.
 *
 * There are two stages. cubic_roots.h, in double, defines every result; it must be compiled without
 * fusing, so that it gives the same bits everywhere. cubic_screen.h, in float lanes, may round as
 * it likes: it only spares the other the pairs that it would certainly have found free.
 *
 * Below, u = 2^-24, and the size of a pair is, with 1-norms for all but n,
 *
 *     S = (|n| + FLOOR) (|v| + |position| + |displacement| + |dilate| + FLOOR) + |d|.
 *
 * Valid numbers are under 1e15, so S < 2^104 and no float overflows; G < 2^257, so no double does,
 * even squared. Flushing a subnormal costs at most 2^-126 times |n|, a length or 1, and 2^-62
 * |dilate| where it happens under the root of |n|. FLOOR makes each less than u S / 4. */
#ifndef CW_SWEEP_CUBIC_H
#define CW_SWEEP_CUBIC_H

#include "math/lanes.h"
#include "sweep/job.h"

#define CW_CERT_FLOOR 0x1p-36F
#define CW_CERT_LIMIT ((float)CW_MAX_COORDINATE)
#define CW_CERT_MAX_DEFECT 1e-3 /* admits any rotation and axis whose entries are good to 1e-4 */

/* The slack is (CW_CERT_SLACK + 2 defect) S. It covers the distance from n.x(s) - d to its value
 * for the sweep that the caller meant:
 * - Rounding a rotation's entries moves it by at most sqrt(3) u, and body faces use it twice.
 * - Rounding gamma and the axis moves g by 2u |g|, which turns the body by at most
 *   2 s (2u |g|) / W <= 2u. Rounding a length costs u of it. That is under 5.5u S in all.
 * - The nearest true rotation is within |R'R - I|, and normalising the axis turns the body by at
 *   most |a.a - 1|. The defect is their sum.
 * - The terms of the coefficient of s^j sum in size to at most 16 S times that of (1 + |g|s)^2
 *   (1 + s) <= 4 W, and pass through fewer than 64 roundings of double: under 2^-41 S W. */
#define CW_CERT_SLACK (8 * CW_FLOAT_ROUNDOFF)

CW_INLINE bool cw_cert_in_range(float number)
{
    return fabsf(number) < CW_CERT_LIMIT;
}

/* The 1-norm of three numbers `pitch` apart, or infinity if one is not valid. */
CW_INLINE double cw_cert_length(const float *at, size_t pitch)
{
    const float x = at[0], y = at[pitch], z = at[2 * pitch];
    if (!cw_cert_in_range(x) || !cw_cert_in_range(y) || !cw_cert_in_range(z))
        return INFINITY;
    return fabs((double)x) + fabs((double)y) + fabs((double)z);
}

CW_INLINE double cw_cert_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

CW_INLINE void cw_cert_cross(const double a[3], const double b[3], double out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

/* A sweep, widened. Body faces move with the start position, so for them it is left at 0. */
typedef struct cw_cert_motion {
    double column[3][3]; /* of the rotation */
    double g[3], g_squared;
    double position[3], displacement[3], dilate;
    double reach; /* the sweep's lengths in S */
    double slack; /* as a share of S; infinite if the sweep is not valid */
} cw_cert_motion;

/* How far the rotation and the axis are from true; infinite for a reflection. */
CW_INLINE double cw_cert_defect(const cw_cert_motion *motion, const cw_sweep *sweep)
{
    double squares = 0, third[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const double along = cw_cert_dot(motion->column[i], motion->column[i]) - 1;
        const double across = cw_cert_dot(motion->column[i], motion->column[(i + 1) % 3]);
        squares += along * along + 2 * across * across;
    }
    cw_cert_cross(motion->column[0], motion->column[1], third);
    if (!(cw_cert_dot(third, motion->column[2]) > 0))
        return INFINITY;
    const double axis[3] = {sweep->axis[0], sweep->axis[1], sweep->axis[2]};
    return sqrt(squares) + (sweep->gamma != 0 ? fabs(cw_cert_dot(axis, axis) - 1) : 0);
}

CW_INLINE cw_cert_motion cw_cert_motion_of(const cw_sweep *sweep, bool body_faces)
{
    cw_cert_motion motion;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        CW_UNROLL
        for (int j = 0; j < 3; j++)
            motion.column[j][i] = sweep->rotation[i][j];
        motion.g[i] = (double)sweep->gamma * sweep->axis[i];
        motion.position[i] = body_faces ? 0 : sweep->position[i];
        motion.displacement[i] = sweep->displacement[i];
    }
    motion.g_squared = cw_cert_dot(motion.g, motion.g);
    motion.dilate = sweep->dilate;

    const double start = cw_cert_length(sweep->position, 1);
    const double travel = cw_cert_length(sweep->displacement, 1);
    const double defect = cw_cert_defect(&motion, sweep);
    const bool valid = defect <= CW_CERT_MAX_DEFECT && cw_cert_in_range(sweep->dilate) &&
                       start + travel + motion.g_squared < INFINITY;
    motion.reach = (body_faces ? 0 : start) + travel + fabs(motion.dilate) + CW_CERT_FLOOR;
    motion.slack = valid ? CW_CERT_SLACK + 2 * defect : INFINITY;
    return motion;
}

/* A face's normal in the world's frame. */
CW_INLINE void cw_cert_normal(const cw_cert_motion *motion, bool body_faces, const double given[3],
                              double normal[3])
{
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const double row[3] = {motion->column[0][i], motion->column[1][i], motion->column[2][i]};
        normal[i] = body_faces ? cw_cert_dot(row, given) : given[i];
    }
}

/* The coefficient of s^j in p(s) + d W(s) is plane[j].(v, 1), for the world normal n. */
CW_INLINE void cw_cert_power_planes(const cw_cert_motion *motion, const double n[3],
                                    double plane[4][4])
{
    double across[3], second_order[3];
    cw_cert_cross(n, motion->g, across);
    const double along = 2 * cw_cert_dot(n, motion->g);
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        second_order[i] = along * motion->g[i] - motion->g_squared * n[i];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        plane[0][i] = cw_cert_dot(n, motion->column[i]);
        plane[1][i] = 2 * cw_cert_dot(across, motion->column[i]);
        plane[2][i] = cw_cert_dot(second_order, motion->column[i]);
        plane[3][i] = 0;
    }
    plane[0][3] = cw_cert_dot(n, motion->position);
    plane[1][3] = cw_cert_dot(n, motion->displacement);
    plane[2][3] = motion->g_squared * plane[0][3];
    plane[3][3] = motion->g_squared * plane[1][3];
}

/* On [a, b], a cubic is a weighted mean of its four Bernstein coefficients there. */
CW_INLINE void cw_cert_bernstein(const double c[4], double a, double b, double out[4])
{
    const double third = (b - a) * (1.0 / 3);
    out[0] = c[0] + a * (c[1] + a * (c[2] + a * c[3]));
    out[1] = c[0] + (a + third) * c[1] + a * ((a + 2 * third) * c[2] + a * b * c[3]);
    out[2] = c[0] + (a + 2 * third) * c[1] + b * ((a + third) * c[2] + a * b * c[3]);
    out[3] = c[0] + b * (c[1] + b * (c[2] + b * c[3]));
}

#endif
