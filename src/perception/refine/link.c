#include "perception/refine/link.h"

#include "perception/track/icp_pixel.h"

enum {
    ROW = 12, /* the unknowns, the residual, and padding for vector instructions */
    RESIDUAL = CW_LINK_UNKNOWNS,
    STRIDE = 2 /* pixels from one that is matched to the next in its row; a checkerboard */
};

/* In deviations squared: what even exact frames are taken to be off by. */
#define LEAST_VARIANCE 0.0025

typedef struct totals {
    float at[CW_LINK_UNKNOWNS][ROW];
    float valid, landed, agreeing;
    float products, pairs; /* of neighbours' residuals, in deviations */
} totals;

typedef struct matching {
    cw_icp_job job;
    cw_icp_stage stage;
    transform between;
    const cw_small_frame *source, *target;
} matching;

static vec vec_of_lanes(icp_vec a)
{
    return vec_of(a.x, a.y, a.z);
}

/* The mean of both normals makes the residual exact on a sphere, and not only on a plane. */
static void write_row(const matching *link, const cw_icp_pairing *pair, float *row)
{
    const vec point = vec_of_lanes(pair->source);
    const vec normal =
        vec_scale(vec_add(vec_of_lanes(pair->normal), vec_of_lanes(pair->source_normal)), 0.5F);
    cw_icp_gradient(pair->source, (icp_vec){normal.x, normal.y, normal.z}, row);
    const float heights = link->stage.fy / (float)link->stage.height;
    const vec own_normal = unplace_direction(&link->between, normal);
    vec there[CW_DISTORTIONS], here[CW_DISTORTIONS];
    cw_distortion_gradient(link->source, heights, unplace_point(&link->between, point), here);
    cw_distortion_gradient(link->target, heights, point, there);
    for (int i = 0; i < CW_DISTORTIONS; i++)
        row[6 + i] = vec_dot(own_normal, here[i]) - vec_dot(normal, there[i]);
    row[RESIDUAL] = vec_dot(normal, vec_of_lanes(pair->gap));
}

/* Returns the residual in deviations, with its robust weight, or NaN without a match. */
static float add_pixel(const matching *link, uint32_t u, uint32_t v, totals *sums)
{
    const cw_icp_pairing pair = cw_icp_pair_up(&link->job, &link->stage, &link->between, u, v);
    sums->valid += (float)pair.valid;
    sums->landed += (float)pair.landed;
    if (!pair.accepted)
        return NAN;
    float row[ROW] = {0};
    write_row(link, &pair, row);
    const float deviation =
        pair.source.z * pair.source.z * link->job.noise_growth + link->job.noise;
    const float excess = row[RESIDUAL] * link->stage.softness;
    const float weight = 1 / (deviation * deviation + excess * excess);
    sums->agreeing += (float)(fabsf(row[RESIDUAL]) <= deviation * CW_ICP_AGREEMENT);
    for (int i = 0; i < CW_LINK_UNKNOWNS; i++) {
        const float weighted = weight * row[i];
        for (int j = 0; j < ROW; j++)
            sums->at[i][j] += weighted * row[j];
    }
    return row[RESIDUAL] * sqrtf(weight);
}

/* Noise is independent from one pixel to another, and so cancels in the products of neighbours'
 * residuals. What remains is the error that does not average out. */
static totals add_pixels(const matching *link)
{
    totals sums = {{{0}}, 0, 0, 0, 0, 0};
    for (uint32_t v = 0; v < link->stage.height; v++) {
        float before = NAN;
        for (uint32_t u = v % STRIDE; u < link->stage.width; u += STRIDE) {
            const float residual = add_pixel(link, u, v, &sums);
            if (!isnan(residual * before)) {
                sums.products += residual * before;
                sums.pairs++;
            }
            before = residual;
        }
    }
    return sums;
}

void cw_link_sum(const cw_icp *icp, const cw_link_end *source, const cw_link_end *target,
                 const double between[7], uint32_t level, float least_depth, cw_link_sums *sums)
{
    matching link = {cw_icp_job_of(icp, between),
                     cw_icp_stage_between(icp, &source->view, &target->view, level),
                     transform_of(quat_from_doubles(between + 3), vec_from_doubles(between)),
                     source->frame, target->frame};
    link.job.least_depth = least_depth;
    const totals all = add_pixels(&link);
    *sums =
        (cw_link_sums){.valid = all.valid * STRIDE / (double)(link.stage.width * link.stage.height),
                       .agreement = all.landed > 0 ? all.agreeing / all.landed : 1};
    if (all.pairs == 0)
        return;
    /* The second term is the noise that is left in a twist, and in the first term. */
    const double variance = fmax(all.products / all.pairs, LEAST_VARIANCE) + 6 / all.pairs;
    for (int i = 0; i < CW_LINK_UNKNOWNS; i++)
        for (int j = 0; j <= RESIDUAL; j++)
            sums->at[i][j] = (j < i ? all.at[j][i] : all.at[i][j]) / (variance * all.valid);
}
