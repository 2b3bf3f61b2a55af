/* Projective point-to-plane ICP at a pixel: its match, and what it adds to the sums. */
#ifndef CW_PERCEPTION_TRACK_ICP_PIXEL_H
#define CW_PERCEPTION_TRACK_ICP_PIXEL_H

#include "math/vector.h"
#include "perception/depth/reading.h"
#include "perception/track/icp_job.h"
#include "perception/track/icp_lanes.h"

#define CW_ICP_FARTHEST 1e4F  /* metres; keeps every sum finite */
#define CW_ICP_AGREEMENT 3.0F /* deviations of noise within which two surfaces agree */
#define CW_ICP_AUDIT_ROWS 2
#define CW_ICP_AUDIT_BORDER 4.0F /* pixels; filters are one-sided there, and flatten slopes */
/* Where noise passes this share of the depth, the normals that remain tend to face the camera,
 * whatever the surface. They would give an endless corridor an end. */
#define CW_ICP_AUDIT_NOISE 0.012F

typedef struct cw_icp_pixel {
    icp_vec point, normal;
    icp_mask valid;
} cw_icp_pixel;

/* Each mask lies within the one before it. */
typedef struct cw_icp_pairing {
    icp_mask valid, inside, landed, near, accepted;
    lanes column, row;             /* of the match */
    icp_vec source, source_normal; /* in the previous camera's frame */
    icp_vec gap, normal;           /* from the source to its match, and the normal there */
} cw_icp_pairing;

CW_INLINE icp_vec cw_icp_reproject_depth(const cw_icp_stage *stage, const cw_icp_maps *maps,
                                         lanes column, lanes row)
{
    int32_t at[CW_LANES];
    float units[CW_LANES];
    icp_offsets(at, maps->place_pitch, maps->form == CW_FORM_U16 ? 2 : 4, column, row);
    for (int i = 0; i < CW_LANES; i++)
        units[i] = maps->form == CW_FORM_U16
                       ? reading_of_uint16(*(const uint16_t *)(maps->places[0] + at[i]))
                       : *(const float *)(maps->places[0] + at[i]);
    const lanes z = lanes_load(units) * maps->metres;
    const icp_vec point = {z * (column - stage->cx) / stage->fx, z * (row - stage->cy) / stage->fy,
                           z};
    return point;
}

/* `in_a_row` says that the lanes' columns follow on from the first's, within the planes' border. */
CW_INLINE cw_icp_pixel cw_icp_read(const cw_icp_stage *stage, const cw_icp_maps *maps, lanes column,
                                   lanes row, bool in_a_row)
{
    cw_icp_pixel pixel;
    int32_t at[CW_LANES];
    if (maps->form == CW_FORM_PLANES) {
        icp_offsets(at, maps->place_pitch, 4, column, row);
        pixel.point = icp_fetch_planes(maps->places, at, in_a_row);
        pixel.normal = icp_fetch_planes(maps->normals, at, in_a_row);
    } else {
        icp_offsets(at, maps->normal_pitch, 16, column, row);
        pixel.normal = icp_fetch(maps->normals[0], at);
        if (maps->form == CW_FORM_POINTS) {
            icp_offsets(at, maps->place_pitch, 16, column, row);
            pixel.point = icp_fetch(maps->places[0], at);
        } else {
            pixel.point = cw_icp_reproject_depth(stage, maps, column, row);
        }
    }
    const icp_mask placed = icp_both(
        icp_below(lanes_of(0), pixel.point.z),
        icp_below(icp_dot(pixel.point, pixel.point), lanes_of(CW_ICP_FARTHEST * CW_ICP_FARTHEST)));
    const lanes interval = lanes_abs(icp_dot(pixel.normal, pixel.normal) - 1.0F);
    pixel.valid = icp_both(placed, icp_below(interval, lanes_of(0.1F)));
    return pixel;
}

CW_INLINE icp_vec cw_icp_move(const transform *pose, icp_vec a, vec origin)
{
    const icp_vec moved = {a.x * pose->x.x + a.y * pose->y.x + a.z * pose->z.x + origin.x,
                           a.x * pose->x.y + a.y * pose->y.y + a.z * pose->z.y + origin.y,
                           a.x * pose->x.z + a.y * pose->y.z + a.z * pose->z.z + origin.z};
    return moved;
}

/* Matches the pixels from column x on. Lanes past the end of the row are not valid. */
CW_INLINE cw_icp_pairing cw_icp_pair_up(const cw_icp_job *job, const cw_icp_stage *stage,
                                        const transform *pose, uint32_t x, uint32_t y)
{
    const lanes zero = lanes_of(0);
    const lanes width = lanes_of((float)stage->width), height = lanes_of((float)stage->height);
    const lanes column = lanes_of((float)x) + lanes_counting();
    const icp_mask in_row = icp_below(column, width);
    const cw_icp_pixel from =
        cw_icp_read(stage, &stage->current, icp_keep(in_row, column), lanes_of((float)y), true);

    cw_icp_pairing pair;
    pair.valid = icp_both(icp_both(in_row, from.valid),
                          icp_at_most(lanes_of(job->least_depth), from.point.z));
    pair.source = cw_icp_move(pose, from.point, pose->origin);
    pair.source_normal = cw_icp_move(pose, from.normal, vec_of(0, 0, 0));

    /* The nearest pixel. A lane that has none reads pixel (0, 0), and is masked. */
    const lanes shrink = 1.0F / pair.source.z;
    const lanes u = lanes_floor(pair.source.x * shrink * stage->fx + (stage->cx + 0.5F));
    const lanes v = lanes_floor(pair.source.y * shrink * stage->fy + (stage->cy + 0.5F));
    const icp_mask in_frame = icp_both(icp_both(icp_at_most(zero, u), icp_below(u, width)),
                                       icp_both(icp_at_most(zero, v), icp_below(v, height)));
    pair.inside = icp_both(icp_both(pair.valid, icp_below(zero, pair.source.z)), in_frame);
    pair.column = icp_keep(pair.inside, u);
    pair.row = icp_keep(pair.inside, v);
    const cw_icp_pixel to = cw_icp_read(stage, &stage->previous, pair.column, pair.row, false);

    pair.gap.x = to.point.x - pair.source.x;
    pair.gap.y = to.point.y - pair.source.y;
    pair.gap.z = to.point.z - pair.source.z;
    pair.normal = to.normal;
    pair.landed = icp_both(pair.inside, to.valid);
    pair.near = icp_both(
        pair.landed, icp_at_most(icp_dot(pair.gap, pair.gap), lanes_of(stage->distance_squared)));
    pair.accepted = icp_both(
        pair.near, icp_at_most(lanes_of(job->cosine), icp_dot(pair.source_normal, to.normal)));
    return pair;
}

CW_INLINE void cw_icp_write_matches(const cw_icp_pairing *pair, uint32_t width, uint32_t count,
                                    int32_t *matches)
{
    int32_t found[CW_LANES];
    icp_offsets(found, (int32_t)width, 1, pair->column, pair->row);
    for (uint32_t lane = 0; lane < CW_LANES && lane < count; lane++) {
        /* The rejections count down from -1 in the order of the masks. */
        const uint32_t passed =
            (icp_bits(pair->valid) >> lane & 1) + (icp_bits(pair->inside) >> lane & 1) +
            (icp_bits(pair->landed) >> lane & 1) + (icp_bits(pair->near) >> lane & 1);
        matches[lane] = icp_bits(pair->accepted) >> lane & 1 ? found[lane]
                                                             : CW_MATCH_NO_SOURCE - (int32_t)passed;
    }
}

/* How a residual changes with a small turn and shift: (point x normal, normal). */
CW_INLINE void cw_icp_gradient(icp_vec point, icp_vec normal, lanes *row)
{
    row[0] = point.y * normal.z - point.z * normal.y;
    row[1] = point.z * normal.x - point.x * normal.z;
    row[2] = point.x * normal.y - point.y * normal.x;
    row[3] = normal.x;
    row[4] = normal.y;
    row[5] = normal.z;
}

CW_INLINE void cw_icp_add_equations(const lanes *row, lanes weight, lanes *sums)
{
    CW_UNROLL
    for (int i = 0; i < 6; i++) {
        const lanes weighted = weight * row[i];
        CW_UNROLL
        for (int j = i; j < 7; j++)
            sums[CW_SUM_AT(i, j)] += weighted * row[j];
    }
}

/* The gradient of the current frame a few rows from (x, y), then the distance of its plane from
 * the camera; all 0 unless that pixel is near `pair`. */
CW_INLINE void cw_icp_gradient_nearby(const cw_icp_stage *stage, const transform *pose,
                                      const cw_icp_pairing *pair, uint32_t x, uint32_t y,
                                      lanes *row)
{
    const lanes column = lanes_of((float)x) + lanes_counting();
    const cw_icp_pixel pixel = cw_icp_read(
        stage, &stage->current, icp_keep(icp_below(column, lanes_of((float)stage->width)), column),
        lanes_of((float)((y + CW_ICP_AUDIT_ROWS) % stage->height)), true);
    const icp_vec point = cw_icp_move(pose, pixel.point, pose->origin);
    const icp_vec normal = cw_icp_move(pose, pixel.normal, vec_of(0, 0, 0));
    const icp_mask usable = icp_both(
        pixel.valid, icp_below(lanes_abs(point.z - pair->source.z), pair->source.z * 0.25F));
    cw_icp_gradient(icp_keep_vec(usable, point), icp_keep_vec(usable, normal), row);
    row[6] = icp_keep(usable, icp_dot(point, normal));
}

/* Whether the normal of a match can be taken to show the surface, and not the sensor. */
CW_INLINE icp_mask cw_icp_normal_is_reliable(const cw_icp_job *job, const cw_icp_stage *stage,
                                             const cw_icp_pairing *pair)
{
    const lanes across = lanes_min(pair->column, (float)(stage->width - 1) - pair->column);
    const lanes down = lanes_min(pair->row, (float)(stage->height - 1) - pair->row);
    return icp_both(icp_at_most(lanes_of(CW_ICP_AUDIT_BORDER), lanes_min(across, down)),
                    icp_below(pair->source.z * job->noise_growth, lanes_of(CW_ICP_AUDIT_NOISE)));
}

/* Noise tilts the normals of a bare wall, so that its equations seem to fix a slide along it. The
 * audit multiplies each gradient by that of a nearby pixel in the other frame. Their noises are
 * independent, even if both frames have the same, and so cancel in the sum. */
CW_INLINE void cw_icp_add_audit(const cw_icp_job *job, icp_vec source, icp_mask counted,
                                const lanes *row, lanes *other, lanes *sums)
{
    const icp_vec point = icp_keep_vec(counted, source);
    CW_UNROLL
    for (int i = 0; i < 7; i++)
        other[i] = icp_keep(counted, other[i]);
    CW_UNROLL
    for (int i = 0; i < 6; i++) {
        CW_UNROLL
        for (int j = i; j < 6; j++)
            sums[CW_SUM_AT(i, j)] += (row[i] * other[j] + row[j] * other[i]) * 0.5F;
    }
    if (job->audits_scale) {
        const lanes distance = point.x * row[3] + point.y * row[4] + point.z * row[5];
        CW_UNROLL
        for (int i = 0; i < 6; i++)
            sums[CW_SUM_AT(i, 6)] += (row[i] * other[6] + distance * other[i]) * 0.5F;
        sums[CW_SUM_SQUARES] += distance * other[6];
        return;
    }
    sums[CW_SUM_AT(0, 6)] += point.x;
    sums[CW_SUM_AT(1, 6)] += point.y;
    sums[CW_SUM_AT(2, 6)] += point.z;
    sums[CW_SUM_AT(3, 6)] += icp_dot(point, point);
    sums[CW_SUM_AT(4, 6)] += icp_keep(counted, lanes_of(1));
    sums[CW_SUM_AT(5, 6)] += icp_keep(counted, row[6] * row[6]);
}

/* Adds the pixels from column x of row y to `sums`. Writes their matches unless `matches`, which is
 * the whole image's, is NULL. */
CW_INLINE void cw_icp_add_pixels(const cw_icp_job *job, const cw_icp_stage *stage,
                                 const transform *pose, bool audit, uint32_t x, uint32_t y,
                                 int32_t *matches, lanes *sums)
{
    if (stage->even_rows && y % 2 != 0)
        return;
    const cw_icp_pairing pair = cw_icp_pair_up(job, stage, pose, x, y);
    if (matches)
        cw_icp_write_matches(&pair, stage->width, stage->width - x,
                             matches + (size_t)y * stage->width + x);

    const lanes one = lanes_of(1);
    sums[CW_SUM_VALID] += icp_keep(pair.valid, one);
    sums[CW_SUM_LANDED] += icp_keep(pair.landed, one);
    if (!icp_bits(pair.accepted))
        return;
    const icp_vec point = icp_keep_vec(pair.accepted, pair.source);
    lanes row[7];
    cw_icp_gradient(point, icp_keep_vec(pair.accepted, pair.normal), row);
    row[6] = icp_keep(pair.accepted, icp_dot(pair.normal, pair.gap));
    const lanes deviation = point.z * point.z * job->noise_growth + job->noise;
    const icp_mask agreeing =
        icp_both(pair.accepted, icp_at_most(lanes_abs(row[6]), deviation * CW_ICP_AGREEMENT));

    if (audit) {
        lanes other[7];
        cw_icp_gradient_nearby(stage, pose, &pair, x, y, other);
        cw_icp_add_audit(job, pair.source,
                         icp_both(agreeing, cw_icp_normal_is_reliable(job, stage, &pair)), row,
                         other, sums);
    } else {
        /* Cauchy's weight over the variance, scaled to be at most 1. */
        const lanes excess = row[6] * stage->softness;
        const lanes spread = deviation * deviation + excess * excess;
        const lanes weight = job->noise * job->noise / spread;
        cw_icp_add_equations(row, job->weighted ? weight : one, sums);
        sums[CW_SUM_SQUARES] += row[6] * row[6];
    }
    sums[CW_SUM_INLIERS] += icp_keep(pair.accepted, one);
    sums[CW_SUM_AGREEING] += icp_keep(agreeing, one);
}

#endif
