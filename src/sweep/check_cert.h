/* check_cert: the test that every `free` rests on, and its rounding bound.
 *
 * A face (n, d) holds the points x with n.x < d. A body moves on a rational Bezier curve of
 * transforms, whose control point k takes a vertex v to M_k v + t_k and has the weight w_k. The
 * vertex's height above the face, times the curve's positive denominator, is then a polynomial in
 * time, with the Bernstein coefficients
 *
 *     n.(M_k v + t_k) - w_k d  =  (M_k' n).v + (n.t_k - w_k d).
 *
 * At every time the polynomial is a weighted mean of these. So the vertex stays inside the face if
 * each is negative by more than its rounding.
 *
 * Callers bring the control points, and move the face by as far as their own curve may be from the
 * true motion. They are of three degrees:
 *
 *   1  the chord between two poses: the traversal, the broad phase and the proof recorder
 *   2  a turn through three poses: the traversal's leaves, for a rigid body
 *   3  a turn with a shift: cw_check_cert and lasting certificates
 *
 * Every comparison is written so that NaN proves nothing. */
#ifndef CW_SWEEP_CHECK_CERT_H
#define CW_SWEEP_CHECK_CERT_H

#include "math/lane_vector.h"

/* Let S bound both |n| (|v| + |t_k|) and |d|, and let u be the unit roundoff. The rounding error of
 * a coefficient is at most this many times u S.
 *
 * Count the roundings on each term's way through cert_plane and cert_coefficient, with one for
 * narrowing the control point. Fusing a multiply with an add only removes some. A term
 * n[i] M[i][j] v[j] meets 1 + 3 + 4, and the sizes of those terms sum to at most sqrt(3) |n| |v|,
 * which makes 14u. A term of the translation meets 1 + 4 + 3. The offset meets 3 + 3, which leaves
 * 12 for the caller to form it. Underflow, flushed or not, adds a few times the least normal
 * number, and callers keep u S far above that. */
#define CW_CERT_ROUNDOFFS 32

/* A face as a body sees it from one control point. */
typedef struct lane_plane {
    lane_vec normal;
    lanes offset;
} lane_plane;

/* a.b + c. It asks for fused operations, since some callers are compiled not to fuse. */
CW_INLINE lanes cert_dot(lane_vec a, lane_vec b, lanes c)
{
    return lanes_fma(a.x, b.x, lanes_fma(a.y, b.y, lanes_fma(a.z, b.z, c)));
}

/* `offset` is -w d, plus the rounding bound and whatever else the face is moved in by. */
CW_INLINE lane_plane cert_plane(const lane_transform *control, lane_vec normal, lanes offset)
{
    const lanes zero = lanes_of(0);
    const lane_plane plane = {{cert_dot(control->x, normal, zero),
                               cert_dot(control->y, normal, zero),
                               cert_dot(control->z, normal, zero)},
                              cert_dot(control->origin, normal, offset)};
    return plane;
}

CW_INLINE lanes cert_coefficient(const lane_plane *plane, lane_vec vertex)
{
    return cert_dot(plane->normal, vertex, plane->offset);
}

/* The largest coefficient of a box's eight corners is that of its centre, plus this for an `extent`
 * of 0. The box has these half sizes, and its axes have these cosines with the normal. */
CW_INLINE lanes cert_add_box(lanes extent, const lanes half[3], lanes c0, lanes c1, lanes c2)
{
    return extent + lanes_abs(c0) * half[0] + lanes_abs(c1) * half[1] + lanes_abs(c2) * half[2];
}

/* Any degree. `proved` starts as -1, and keeps its sign bit while every coefficient is negative.
 * That of a NaN may be either, so the caller must rule those out. */
CW_INLINE lanes cert_join(lanes proved, lanes coefficient)
{
    return lanes_and(proved, coefficient);
}

/* Degree 1. `here` and `there` are the gaps at the two ends of an interval: minus the largest
 * coefficient of a set of vertices. The least gap of a set of chords is concave in time, so it lies
 * above the line between them, which can be cut exactly where it stops being a proof.
 *
 * Returns the share of the interval, from `here`, on which that line is positive: 1 or more for all
 * of it, and 0 or less, or NaN, for none. It has no cancellation. */
CW_INLINE real cert_share(real here, real there)
{
    return here / real_max(CW_TINY, here - there);
}

/* The larger of `share` and cert_share, in each lane. NaN leaves `share` as it is. */
CW_INLINE lanes cert_extend(lanes share, lanes here, lanes there)
{
    return lanes_raise(share, lanes_ratio(here, lanes_max(lanes_of(CW_TINY), here - there)));
}

/* A share of an interval, and a time computed from it, are off by at most 8u of the interval's
 * later end. What is left to prove is widened by twice that. */
#define CW_TIME_SLOP (16 * CW_ROUNDOFF)

/* Degree 1, for the better of two opposite faces and the whole interval: how far both ends of a
 * chord are on one side of the plane between the faces, given their offsets from it. */
CW_INLINE lanes cert_least_offset(lanes first, lanes last)
{
    return lanes_min(lanes_abs(first), lanes_flip(last, first));
}

/* Degree 2, for a circular arc of up to a quarter turn, with a shift that is linear in time. The
 * arguments are the coefficients of degree 1 at the start, the middle and the end, and the cosine
 * of half the turn, which is the middle control point's weight. That point's coefficient follows
 * from the three. A quadratic with negative ends is negative throughout unless that coefficient
 * reaches their geometric mean.
 *
 * The three errors weigh at most twice as much in the polynomial as in a coefficient, and its
 * denominator is at least 0.85. So the face must be moved by this many times a coefficient's. */
#define CW_CERT_ARC_ERRORS 4

CW_INLINE bool cert_arc_holds(real first, real middle, real last, real weight)
{
    const real control = (1 + weight) * middle - (first + last) * (real)0.5;
    return first < 0 && last < 0 && (control < 0 || control * control < first * last);
}

#endif
