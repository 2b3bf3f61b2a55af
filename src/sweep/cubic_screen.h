/* The first stage of cw_check_cert: check_cert.h at degree 3, in float lanes. cubic.h explains the
 * terms. */
#ifndef CW_SWEEP_CUBIC_SCREEN_H
#define CW_SWEEP_CUBIC_SCREEN_H

#include "sweep/check_cert.h"
#include "sweep/cubic.h"

enum {
    CW_CERT_MAX_PIECES = 2,
    CW_CERT_RUN = 64 /* vertices that are screened together, and solved together if that fails */
};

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
    /* Debug output comes from cw_cert_solve, so then the screen is made to prove nothing. */
    table->slack =
        job->debug ? INFINITY : (float)(motion.slack + CW_CERT_ROUNDOFFS * CW_FLOAT_ROUNDOFF);
}

/* A face in each lane, as four planes in the body's frame. */
typedef struct cw_cert_planes {
    lane_plane plane[4];
    uint32_t valid; /* a bit for each lane that can hold no NaN, now or in cw_cert_screen */
} cw_cert_planes;

CW_INLINE lane_vec cw_cert_column(const cw_cert_table *table, int k, int j)
{
    return lane_vec_of(vec_of(table->form[k][0][j], table->form[k][1][j], table->form[k][2][j]));
}

/* Reads CW_LANES faces, for vertices whose cw_cert_length is at most `reach`.
 *
 * The S of cubic.h is the sum of the sizes that the terms' errors are shares of. Forming the offset
 * takes 7 roundings: 3 in |n|, 2 on joining d and 2 in the weight. So with flushing and the bound's
 * own rounding, the error is under 20u S. A coefficient with its sign bit set therefore puts
 * p + slack W under -12u S W on the whole piece, which is far past what cw_cert_solve needs. */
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

    const lane_vec normal = {n[0], n[1], n[2]};
    CW_UNROLL
    for (int k = 0; k < 4; k++) {
        const lane_transform control = {cw_cert_column(table, k, 0), cw_cert_column(table, k, 1),
                                        cw_cert_column(table, k, 2), cw_cert_column(table, k, 3)};
        out.plane[k] =
            cert_plane(&control, normal, lanes_fma(offset, lanes_of(-table->weight[k]), bound));
    }
    return out;
}

/* Clears the sign bit of `proved` in each lane whose face this vertex is not proved inside. */
CW_INLINE lanes cw_cert_screen(const cw_cert_planes *planes, const float *vertex, size_t pitch,
                               lanes proved)
{
    const lane_vec v = lane_vec_of(vec_of(vertex[0], vertex[pitch], vertex[2 * pitch]));
    CW_UNROLL
    for (int k = 0; k < 4; k++)
        proved = cert_join(proved, cert_coefficient(&planes->plane[k], v));
    return proved;
}

#endif
