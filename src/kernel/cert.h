/* The vertex-against-face test of check_cert.
 *
 * With g = gamma axis, G = g.g and W(s) = 1 + G s^2, the quaternion (1, s g) turns y into
 *
 *     [y + 2 s (g x y) + s^2 (2 g (g.y) - G y)] / W(s),
 *
 * an exact rotation whatever the axis's length. So p(s) = W(s) (n.x(s) - d) is a cubic.
 *
 * There are two stages. `settle`, in double, defines every result; it must be compiled without
 * fusing, so that it gives the same bits everywhere. `screen`, in float lanes, may round as it
 * likes: it only spares `settle` the pairs that it would certainly have found free.
 *
 * Below, u = 2^-24, and the size of a pair is, with 1-norms for all but n,
 *
 *     S = (|n| + FLOOR) (|v| + |position| + |displacement| + |dilate| + FLOOR) + |d|.
 *
 * Valid numbers are under 1e15, so S < 2^104 and no float overflows; G < 2^257, so no double does,
 * even squared. Flushing a subnormal costs at most 2^-126 times |n|, a length or 1, and 2^-62
 * |dilate| where it happens under the root of |n|. FLOOR makes each less than u S / 4. */
#ifndef CW_KERNEL_CERT_H
#define CW_KERNEL_CERT_H

#include "cert/job.h"
#include "kernel/lanes.h"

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

/* What `screen` adds to the slack, as a share of S; see cw_cert_planes_of. */
#define CW_CERT_SCREEN_ERROR (32 * CW_FLOAT_ROUNDOFF)

enum {
    CW_CERT_MAX_PIECES = 2,
    CW_CERT_RUN = 64 /* vertices that are screened together, and settled together if that fails */
};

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
    double across[3], bent[3];
    cw_cert_cross(n, motion->g, across);
    const double along = 2 * cw_cert_dot(n, motion->g);
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        bent[i] = along * motion->g[i] - motion->g_squared * n[i];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        plane[0][i] = cw_cert_dot(n, motion->column[i]);
        plane[1][i] = 2 * cw_cert_dot(across, motion->column[i]);
        plane[2][i] = cw_cert_dot(bent, motion->column[i]);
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

/* ---- Screening ---- */

/* On one piece of a sweep, Bernstein coefficient k of p is the sum over i of n[i] form[k][i].(v,
 * 1), less weight[k] d. Each is divided by that of (1 + |g|s)^2, which keeps its sign and, however
 * large gamma is, leaves a matrix of norm at most 1 + defect and a weight of at most 1. */
typedef struct __attribute__((aligned(16))) cw_cert_table {
    float form[4][3][4];
    float weight[4];
    float dilate, reach, slack;
    uint32_t pieces; /* of the whole sweep */
} cw_cert_table;

/* Past a quarter turn the coefficients overshoot the cubic, without limit as gamma grows. So such
 * a sweep is screened in two pieces, which meet at half the angle. */
CW_INLINE uint32_t cw_cert_piece_count(const cw_sweep *sweep)
{
    return fabsf(sweep->gamma) > 1 ? 2 : 1;
}

CW_INLINE void cw_cert_table_of(const cw_cert_job *job, uint32_t sweep, uint32_t piece,
                                cw_cert_table *table)
{
    const cw_cert_motion motion = cw_cert_motion_of(&job->sweeps[sweep], job->body_faces);
    table->pieces = cw_cert_piece_count(&job->sweeps[sweep]);
    const double joint = table->pieces == 1 ? 1 : 1 / (1 + sqrt(1 + motion.g_squared));
    const double from = piece == 0 ? 0 : joint, to = piece == 0 ? joint : 1;
    const double envelope[4] = {1, 2 * sqrt(motion.g_squared), motion.g_squared, 0};
    const double w[4] = {1, 0, motion.g_squared, 0};
    double scale[4], bernstein[4];
    cw_cert_bernstein(envelope, from, to, scale);
    cw_cert_bernstein(w, from, to, bernstein);
    CW_UNROLL
    for (int k = 0; k < 4; k++) {
        scale[k] = 1 / scale[k];
        table->weight[k] = (float)(bernstein[k] * scale[k]);
    }
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        double unit[3] = {0, 0, 0}, normal[3], plane[4][4];
        unit[i] = 1;
        cw_cert_normal(&motion, job->body_faces, unit, normal);
        cw_cert_power_planes(&motion, normal, plane);
        CW_UNROLL
        for (int j = 0; j < 4; j++) {
            const double cubic[4] = {plane[0][j], plane[1][j], plane[2][j], plane[3][j]};
            cw_cert_bernstein(cubic, from, to, bernstein);
            CW_UNROLL
            for (int k = 0; k < 4; k++)
                table->form[k][i][j] = (float)(bernstein[k] * scale[k]);
        }
    }
    table->dilate = (float)motion.dilate;
    table->reach = (float)motion.reach;
    /* Debug output comes from `settle`, so then the screen is made to prove nothing. */
    table->slack = job->debug ? INFINITY : (float)(motion.slack + CW_CERT_SCREEN_ERROR);
}

/* A face in each lane, as four planes in the body's frame. */
typedef struct cw_cert_planes {
    lanes plane[4][4];
    uint32_t valid; /* a bit for each lane that can hold no NaN, now or in cw_cert_screen */
} cw_cert_planes;

/* Reads CW_LANES faces, for vertices whose cw_cert_length is at most `reach`.
 *
 * Count the roundings on each term's way to the end of cw_cert_screen; fusing only removes some.
 * A term n[i] form[k][i][j] v[j] meets 1 + 3 + 4, and their sizes sum to sqrt(3) |n| |v| at most:
 * 14u. A term of the translation meets 1 + 3 + 2 + 3: 9u. `dilate` meets 3 in |n|, 2 on joining d,
 * 2 in the weight, then 2 + 3: 12u. Each is a share of its own part of S, so with flushing and the
 * bound's own rounding the error is under 20u S. A value with its sign bit set therefore puts
 * p + slack W under -12u S W on the whole piece, which is far past what `settle` needs. */
CW_INLINE cw_cert_planes cw_cert_planes_of(const cw_cert_table *table, const float *faces,
                                           size_t pitch, float reach)
{
    cw_cert_planes out;
    lanes n[4]; /* n[3] is d */
    out.valid = ~0U;
    CW_UNROLL
    for (size_t i = 0; i < 4; i++) {
        n[i] = lanes_load(faces + i * pitch);
        out.valid &= lanes_less(lanes_abs(n[i]), lanes_of(CW_CERT_LIMIT));
    }
    const lanes norm = lanes_sqrt(lanes_fma(n[0], n[0], lanes_fma(n[1], n[1], n[2] * n[2])));
    const lanes offset = lanes_fma(norm, lanes_of(table->dilate), n[3]);
    const lanes size =
        lanes_fma(norm + lanes_of(CW_CERT_FLOOR), lanes_of(reach + table->reach), lanes_abs(n[3]));
    const lanes bound = size * lanes_of(table->slack);
    out.valid &= lanes_less(bound, lanes_of(INFINITY));

    CW_UNROLL
    for (int k = 0; k < 4; k++) {
        CW_UNROLL
        for (int j = 0; j < 4; j++) {
            lanes sum = n[0] * lanes_of(table->form[k][0][j]);
            sum = lanes_fma(n[1], lanes_of(table->form[k][1][j]), sum);
            out.plane[k][j] = lanes_fma(n[2], lanes_of(table->form[k][2][j]), sum);
        }
        out.plane[k][3] = lanes_fma(offset, lanes_of(-table->weight[k]), out.plane[k][3]) + bound;
    }
    return out;
}

/* Clears the sign bit of `proved` in each lane whose face this vertex is not proved inside. */
CW_INLINE lanes cw_cert_screen(const cw_cert_planes *planes, const float *vertex, size_t pitch,
                               lanes proved)
{
    const lanes x = lanes_of(vertex[0]), y = lanes_of(vertex[pitch]);
    const lanes z = lanes_of(vertex[2 * pitch]);
    CW_UNROLL
    for (int k = 0; k < 4; k++) {
        const lanes *p = planes->plane[k];
        proved =
            lanes_and(proved, lanes_fma(p[0], x, lanes_fma(p[1], y, lanes_fma(p[2], z, p[3]))));
    }
    return proved;
}

/* ---- Settling ---- */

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
CW_OUTLINE cw_cert_key cw_cert_settle(const cw_cert_job *job, uint32_t sweep, uint32_t f,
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
