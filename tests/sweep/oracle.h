/* One vertex against one face in exact rationals: the vertex is moved by quaternion products, the
 * cubic is interpolated from four moments, and its roots are counted by a Sturm sequence. */
#ifndef TESTS_SWEEP_ORACLE_H
#define TESTS_SWEEP_ORACLE_H

#include <clearway/cert.h>

typedef struct exact_pair {
    bool inside; /* strictly, at every instant */
    int roots;   /* distinct ones in [0, 1]; -1 if the vertex starts or ends on the face */
    double coefficients[4];
} exact_pair;

/* Judges n.x(s) - d - dilate |n| + shift. The one inexact step is |n|, taken to 256 bits. */
exact_pair exact_judge(const cw_sweep *sweep, bool body_face, const float vertex[3],
                       const float face[4], double shift);

#endif
