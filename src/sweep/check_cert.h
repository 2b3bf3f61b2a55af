/* The test that every `free` of the engine rests on: check_cert for a sweep with gamma = 0.
 *
 * Over a stretch of time, each vertex is replaced by the chord between its two end positions, and
 * the face is pushed out by the most that the true path strays from that chord. The cubic of
 * check_cert is then a line, whose Bernstein coefficients lie between its two end values. So the
 * line can be cut exactly where it stops being a proof, with no subdivision. */
#ifndef CW_SWEEP_CHECK_CERT_H
#define CW_SWEEP_CHECK_CERT_H

#include "math/lanes.h"

/* The rounding error of a gap is at most this many roundoffs u times L, the segment's scale plus
 * the distance to keep. L bounds every vector that is formed, and a fused multiply-add only removes
 * a rounding. In units of u:
 *
 *   attitude  base and swing: narrowed, then turned by the object's narrowed quaternion   10 each
 *             weighted by a cosine and a sine, whose sum is at most 1.42                  15
 *             the angle (3), its sine and cosine (3), the blend (3)                        9
 *             the rotation is off by twice the quaternion's 24                            48
 *             forming the matrix, in the operator norm                                    16
 *                                                                                      => 64
 *   A gap     the rotation acts on a vertex or a box, and again on the face's normal     128
 *             start and shift: narrowed, moved and turned into the object's frame         28
 *             the origin at a time (10), inverting a transform (22)                       32
 *             narrowing a vertex (2), placing it (7), placing a normal (6)                15
 *             differences, dot products and sums of half sizes                            20
 *             a normal mixed from two axes scales those by 1.42, and is rounded           18
 *             a leaf's normal is of unit length only to 4u, which scales the margin        4
 *             (A leaf has no mixed normal. A solid piece's half axes and radius take its place.)
 *                                                                                     => 245
 *
 * Underflow, flushed or not, adds a few times the least normal number, which is nothing beside uL
 * at the scales that each number type is used for. */
#define CW_GAP_ROUNDOFFS 256

/* Covers the rounding of a deviation, and the error in length of a box's float axes. */
#define CW_UPPER ((real)(1 + 0x1p-16))

/* A share of a stretch, and a time computed from it, are off by at most 8u of the stretch's later
 * end. What is left to prove is widened by twice that. */
#define CW_TIME_SLOP (16 * CW_ROUNDOFF)

/* `here` and `there` are lower bounds on a gap at the two ends of a stretch, with the margin, the
 * deviation and the rounding error taken off. The least gap of a set of chords is concave in time,
 * so it lies above the line between them.
 *
 * Returns the share of the stretch, from `here`, on which that line is positive: 1 or more for all
 * of it, and 0 or less, or NaN, for none. It has no cancellation. */
CW_INLINE real chord_share(real here, real there)
{
    return here / real_max(CW_TINY, here - there);
}

/* The larger of `share` and chord_share, in each lane. NaN leaves `share` as it is. */
CW_INLINE lanes chord_extend(lanes share, lanes here, lanes there)
{
    return lanes_raise(share, lanes_ratio(here, lanes_max(lanes_of(CW_TINY), here - there)));
}

#endif
