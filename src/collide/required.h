/* The clearance that a proof must show, with its allowance for rounding. */
#ifndef CW_COLLIDE_REQUIRED_H
#define CW_COLLIDE_REQUIRED_H

#include "sweep/check_cert.h"

/* The rounding error of a gap is at most this many roundoffs u times L, the segment's scale plus
 * the required clearance. L bounds every vector that is formed, and so serves as the S of
 * check_cert.h. What is given to that test is itself off, in units of u, by:
 *
 *   attitude  base and swing: narrowed, then turned by the object's narrowed quaternion   10 each
 *             weighted by a cosine and a sine, whose sum is at most 1.42                  15
 *             the angle (3), its sine and cosine (3), the blend (3)                        9
 *             the rotation is off by twice the quaternion's 24                            48
 *             forming the matrix, in the operator norm                                    16
 *                                                                                      => 64
 *   a gap     the rotation acts on a vertex or a box, and again on the face's normal     128
 *             start and shift: narrowed, moved and turned into the object's frame         28
 *             the origin at a time (10), inverting a transform (22)                       32
 *             narrowing a vertex                                                           2
 *             a leaf's normal is of unit length only to 4u, which scales the margin        4
 *             a box's normal mixed from two axes scales the terms by 1.42, and is rounded 18
 *             (A leaf has no mixed normal. A solid piece's half axes and radius take its place.)
 *             a box is placed before it is tested, which regroups the sums                 3
 *             narrowing and adding the checker's margin and a support's lift               4
 *                                                                                     => 219 */
#define CW_GAP_ROUNDOFFS (224 + CW_CERT_ROUNDOFFS)

typedef struct required_clearance {
    real distance; /* margins, uncertainties and the segment's own error */
    real error;    /* bounds the rounding of a gap */
} required_clearance;

#endif
