/* The stage of check_cert that defines its results, in double. cubic.h explains the terms. */
#ifndef CW_SWEEP_CUBIC_ROOTS_H
#define CW_SWEEP_CUBIC_ROOTS_H

#include "sweep/cubic.h"

/* A pair that is not free, as a number whose least value over a sweep is the one to report. */
typedef unsigned long long cw_cert_key;
#define CW_CERT_KEY_FREE (~0ULL)
#define CW_CERT_KEY_UNDECIDED (1ULL << 62)

CW_INLINE cw_cert_key cw_cert_key_blocked(uint32_t face, uint32_t vertex)
{
    return (cw_cert_key)face << 31 | vertex;
}

CW_INLINE cw_cert_result cw_cert_result_of(const cw_cert_job *job, cw_cert_key key)
{
    cw_cert_result result = {CW_VERDICT_FREE, CW_NO_INDEX, CW_NO_INDEX};
    if (key != CW_CERT_KEY_FREE) {
        result.verdict = key & CW_CERT_KEY_UNDECIDED ? CW_VERDICT_UNDECIDED : CW_VERDICT_BLOCKED;
        result.vertex = job->vertices.first + (uint32_t)(key & CW_CERT_MAX_COUNT);
        result.face = job->faces.first + (uint32_t)(key >> 31 & CW_CERT_MAX_COUNT);
    }
    return result;
}

CW_INLINE double cw_cert_value(const double c[4], double s)
{
    return c[0] + s * (c[1] + s * (c[2] + s * c[3]));
}

/* Merges the cubic's critical points in (0, 1) into the sorted `knots`, which begin with 0.
 * The discriminant's rounding is that of changing c[1] by a few ulps, and the form of the roots
 * has no cancellation. So each knot is within a few ulps of a critical point of a cubic within a
 * few ulps of this one, and no extreme value is missed by more than 2^-41 S W. If the discriminant
 * underflows, the cubic is within 2^-499 of one that has no extreme. */
CW_INLINE int cw_cert_add_knots(const double c[4], double *knots, int count)
{
    const double discriminant = c[2] * c[2] - 3 * c[3] * c[1];
    if (!(discriminant >= 0))
        return count;
    const double q = -(c[2] + copysign(sqrt(discriminant), c[2]));
    const double roots[2] = {c[3] != 0 ? q / (3 * c[3]) : 0, q != 0 ? c[1] / q : 0};
    for (int r = 0; r < 2; r++) {
        if (!(roots[r] > 0 && roots[r] < 1))
            continue;
        int at = count++;
        for (; at > 1 && knots[at - 1] > roots[r]; at--)
            knots[at] = knots[at - 1];
        knots[at] = roots[r];
    }
    return count;
}

/* Judges the cubic `c`. The truth lies between `lower` and `upper`, and both are monotone from one
 * knot to the next, so the knots show every visit to either side of the face. */
CW_INLINE cw_verdict cw_cert_judge(const double c[4], double slack, double g_squared,
                                   uint8_t *crossings)
{
    *crossings = CW_CERT_UNRESOLVED;
    if (!(slack < INFINITY))
        return CW_VERDICT_UNDECIDED;
    const double upper[4] = {c[0] + slack, c[1], c[2] + slack * g_squared, c[3]};
    const double lower[4] = {c[0] - slack, c[1], c[2] - slack * g_squared, c[3]};
    double b[4];
    cw_cert_bernstein(upper, 0, 1, b);
    if (b[0] < 0 && b[1] < 0 && b[2] < 0 && b[3] < 0) {
        *crossings = 0;
        return CW_VERDICT_FREE;
    }

    double knots[6] = {0, 1, 0, 0, 0, 0};
    const int count = cw_cert_add_knots(lower, knots, cw_cert_add_knots(upper, knots, 2));
    bool left = false, resolved = true, was_outside = lower[0] > 0;
    uint8_t changes = 0;
    for (int i = 0; i < count; i++) {
        const bool outside = cw_cert_value(lower, knots[i]) > 0;
        resolved = resolved && (outside || cw_cert_value(upper, knots[i]) < 0);
        left = left || outside;
        changes += outside != was_outside;
        was_outside = outside;
    }
    if (resolved)
        *crossings = changes;
    if (left)
        return CW_VERDICT_BLOCKED;
    return resolved ? CW_VERDICT_FREE : CW_VERDICT_UNDECIDED;
}

/* One face under one sweep. */
typedef struct cw_cert_face {
    double world[4];    /* as cw_cert_debug.face */
    double plane[4][4]; /* the coefficient of s^j in p is plane[j].(v, 1) */
    double g_squared;
    double slack[2]; /* a pair's is slack[0] + slack[1] |v|; not finite if a number is not valid */
} cw_cert_face;

CW_INLINE cw_cert_face cw_cert_face_of(const cw_sweep *sweep, bool body_faces, const float *at,
                                       size_t pitch)
{
    const cw_cert_motion motion = cw_cert_motion_of(sweep, body_faces);
    const double given[3] = {at[0], at[pitch], at[2 * pitch]}, d = at[3 * pitch];
    const double norm = sqrt(cw_cert_dot(given, given)), offset = d + motion.dilate * norm;
    const double start[3] = {sweep->position[0], sweep->position[1], sweep->position[2]};
    const bool valid = cw_cert_length(at, pitch) < INFINITY && cw_cert_in_range(at[3 * pitch]);

    cw_cert_face face;
    cw_cert_normal(&motion, body_faces, given, face.world);
    face.world[3] = body_faces ? offset + cw_cert_dot(face.world, start) : offset;
    cw_cert_power_planes(&motion, face.world, face.plane);
    face.plane[0][3] -= offset;
    face.plane[2][3] -= offset * motion.g_squared;
    face.g_squared = motion.g_squared;
    face.slack[1] = motion.slack * (norm + CW_CERT_FLOOR);
    face.slack[0] = valid ? face.slack[1] * motion.reach + motion.slack * fabs(d) : INFINITY;
    return face;
}

/* Whether no pair from this one on can change what the job writes. */
CW_INLINE bool cw_cert_is_done(const cw_cert_job *job, cw_cert_key least, uint32_t face,
                               uint32_t vertex)
{
    return !job->crossings && !job->debug && least < cw_cert_key_blocked(face, vertex);
}

/* Judges vertices [begin, end) against a face, and writes their outputs. Returns the least of
 * their keys and `least`. */
CW_OUTLINE cw_cert_key cw_cert_solve(const cw_cert_job *job, uint32_t sweep, uint32_t f,
                                     uint32_t begin, uint32_t end, cw_cert_key least)
{
    if (cw_cert_is_done(job, least, f, begin))
        return least;
    const cw_cert_face face = cw_cert_face_of(&job->sweeps[sweep], job->body_faces,
                                              job->faces.data + f, job->faces.pitch);
    const size_t row = ((size_t)sweep * job->faces.count + f) * job->vertices.count;
    const size_t pitch = job->vertices.pitch;
    for (uint32_t v = begin; v < end && !cw_cert_is_done(job, least, f, v); v++) {
        const float *at = job->vertices.data + v;
        const double vertex[3] = {at[0], at[pitch], at[2 * pitch]};
        double c[4];
        CW_UNROLL
        for (int j = 0; j < 4; j++)
            c[j] = cw_cert_dot(face.plane[j], vertex) + face.plane[j][3];
        const double slack = face.slack[0] + face.slack[1] * cw_cert_length(at, pitch);
        uint8_t crossings;
        const cw_verdict verdict = cw_cert_judge(c, slack, face.g_squared, &crossings);

        const cw_cert_key key =
            cw_cert_key_blocked(f, v) | (verdict == CW_VERDICT_BLOCKED ? 0 : CW_CERT_KEY_UNDECIDED);
        if (verdict != CW_VERDICT_FREE && key < least)
            least = key;
        if (job->crossings)
            job->crossings[row + v] = crossings;
        for (int j = 0; job->debug && j < 4; j++) {
            job->debug[row + v].face[j] = face.world[j];
            job->debug[row + v].coefficients[j] = c[j];
        }
    }
    return least;
}

#endif
