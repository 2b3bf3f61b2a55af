/* Key frames are adjusted together, and each other frame is then aligned to several of them. That
 * is done twice, since a shutter's effect follows the speeds, which the first round measures. */
#define CW_DOUBLE
#include "perception/refine/solve.h"

#include "base/fail.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEYS_PER_FRAME = 3,
    MAX_STEPS = 6,
    SHARES = 32 /* of the frames, each with room for a view */
};

#define KEY_SPACING 0.1 /* a view distance: a tenth of the image */

/* Over a gap this many times as long as that on a frame's other side, frames were lost. */
#define LONG_GAP 2.5

typedef struct refinement {
    cw_bundle bundle;
    cw_node *nodes;
    size_t count;
    pose *earlier; /* by key frame: its pose before the adjustment */
} refinement;

/* A frame is a key frame unless an earlier one is close, so their number follows the space covered.
 */
static void choose_keys(refinement *work)
{
    cw_bundle *bundle = &work->bundle;
    for (cw_node *node = work->nodes; node < work->nodes + work->count; node++) {
        if (cw_bundle_neighbours(bundle, node, bundle->key_count, 0, 1, &node->key) > 0 &&
            view_distance(node->pose, bundle->keys[node->key].node->pose, node->frame.depth) <
                KEY_SPACING)
            continue;
        node->key = bundle->key_count++;
        bundle->keys[node->key].node = node;
    }
}

static int compare_numbers(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static cw_status median_interval(const refinement *work, double *interval, cw_error *error)
{
    double *gaps = calloc(work->count, sizeof *gaps);
    if (!gaps)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    for (size_t i = 1; i < work->count; i++)
        gaps[i] = fabs(work->nodes[i].time - work->nodes[i - 1].time);
    qsort(gaps, work->count, sizeof *gaps, compare_numbers);
    *interval = gaps[work->count / 2];
    free(gaps);
    return CW_OK;
}

static void measure_speed(refinement *work, size_t index, double interval)
{
    cw_node *node = &work->nodes[index];
    const cw_node *before = index > 0 ? node - 1 : node;
    const cw_node *after = index + 1 < work->count ? node + 1 : node;
    const double back = fabs(node->time - before->time), ahead = fabs(after->time - node->time);
    before = ahead > 0 && back > LONG_GAP * ahead ? node : before;
    after = back > 0 && ahead > LONG_GAP * back ? node : after;
    const double rate = interval / (after->time - before->time);
    if (!isfinite(rate))
        return;
    const pose from = pose_between(node->pose, before->pose),
               to = pose_between(node->pose, after->pose);
    vec_narrow(node->frame.spin, vec_scale(pose_turn(pose_between(from, to)), rate));
    vec_narrow(node->frame.velocity, vec_scale(vec_sub(to.position, from.position), rate));
}

/* One step towards the key frames. Returns its size, and writes the covariance that they leave. */
static double step_frame(const cw_bundle *bundle, cw_node *node, const cw_link_end *view,
                         const size_t *keys, size_t count, int step, cw_matrix6 *covariance)
{
    cw_matrix6 matrix = {{{0}}};
    double side[6] = {0}, twist[6] = {0};
    for (size_t k = 0; k < count; k++) {
        const cw_bundle_key *key = &bundle->keys[keys[k]];
        cw_link_sums sums;
        cw_bundle_compare(bundle, node, view, key, step, &sums);
        const cw_matrix6 to_key = cw_adjoint(pose_between(key->node->pose, node->pose));
        cw_matrix6 own, back;
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 6; j++) {
                own.at[i][j] = sums.at[i][j];
                back.at[i][j] = to_key.at[j][i];
                side[i] += to_key.at[j][i] * sums.at[j][CW_LINK_UNKNOWNS] / (double)count;
            }
        own = cw_matrix6_changed(&back, &own);
        matrix = cw_matrix6_step(&matrix, 1 / (double)count, &own);
    }
    *covariance = cw_matrix6_inverse(&matrix, 1);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            twist[i] += covariance->at[i][j] * side[j];
    return cw_pose_step(&node->pose, twist);
}

/* Returns the covariance, in the frame's own camera. */
static cw_matrix6 align_frame(const refinement *work, cw_node *node, void *memory)
{
    const cw_bundle *bundle = &work->bundle;
    const cw_bundle_key *key = &bundle->keys[node->key];
    if (key->node == node)
        return key->covariance;
    node->pose = pose_compose(key->node->pose, pose_between(work->earlier[node->key], node->pose));
    if (node->follows)
        return key->covariance;
    const cw_link_end view = cw_bundle_view(bundle, node, memory);
    size_t keys[KEYS_PER_FRAME];
    const size_t count = cw_bundle_neighbours(bundle, node, bundle->key_count, CW_LINK_REACH / 2,
                                              KEYS_PER_FRAME, keys);
    cw_matrix6 own;
    for (int step = CW_WIDE_STEPS - 1; step < MAX_STEPS; step++)
        if (step_frame(bundle, node, &view, keys, count, step, &own) < 5 * CW_SETTLED_STEP &&
            step > CW_WIDE_STEPS)
            break;
    const cw_matrix6 from_key = cw_adjoint(pose_between(node->pose, key->node->pose));
    const cw_drag drag =
        bundle->seeks_drag ? cw_bundle_drag(bundle, node, &view, key) : (cw_drag){0};
    const cw_matrix6 widened = cw_drag_widen(&drag, &key->covariance);
    const cw_matrix6 inherited = cw_matrix6_changed(&from_key, &widened);
    return cw_matrix6_step(&own, 1, &inherited);
}

/* A map takes the frame as it was measured. Its distortion moves a point by at most this share of
 * its distance from the optical axis, and so acts like a turn about any point on that axis. A
 * shutter that the motion does not reveal, as a steady one does not, may take a whole interval. */
static double distortion_of(const cw_bundle *bundle, const cw_small_frame *frame)
{
    const double heights = bundle->camera.intrinsics.fy / bundle->camera.height;
    const double speed =
        image_speed(vec_from_floats(frame->spin), vec_from_floats(frame->velocity), frame->depth);
    const double found = fabs(bundle->distortion[CW_DISTORTION_SHUTTER]);
    const double shutter = fmax(found, fmin(hypot(found, bundle->shutter_deviation), 1));
    return hypot(bundle->distortion[CW_DISTORTION_FOCAL], shutter * heights * speed);
}

static void align_frames(void *context, size_t begin, size_t end)
{
    const refinement *work = context;
    const cw_bundle *bundle = &work->bundle;
    void *memory = bundle->views + (bundle->key_count + begin) * cw_view_size(&bundle->camera);
    for (size_t i = begin * work->count / SHARES; i < end * work->count / SHARES; i++) {
        cw_node *node = &work->nodes[i];
        const cw_matrix6 covariance = align_frame(work, node, memory);
        node->error = cw_covariance_errors(&covariance, (pose){{0, 0, 0}, {{0, 0, 0}, 1}});
        node->error.rotation = hypot(node->error.rotation, distortion_of(bundle, &node->frame));
    }
}

static cw_status refine_once(refinement *work, cw_error *error)
{
    for (const cw_node *node = work->nodes; node < work->nodes + work->count; node++)
        if (work->bundle.keys[node->key].node == node)
            work->earlier[node->key] = node->pose;
    CW_TRY(cw_bundle_adjust(&work->bundle, error));
    cw_parallel_for(SHARES, 1, work->bundle.icp->def.threads, align_frames, work);
    return CW_OK;
}

static cw_status refine(refinement *work, cw_error *error)
{
    cw_bundle *bundle = &work->bundle;
    bundle->keys = calloc(work->count, sizeof *bundle->keys);
    work->earlier = calloc(work->count, sizeof *work->earlier);
    if (!bundle->keys || !work->earlier)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    choose_keys(work);
    const size_t bytes = (bundle->key_count + SHARES) * cw_view_size(&bundle->camera);
    bundle->views = malloc(bytes);
    if (!bundle->views)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    memset(bundle->views, CW_PLANE_FILL, bytes);

    double interval = 0;
    CW_TRY(median_interval(work, &interval, error));
    CW_TRY(refine_once(work, error));
    for (size_t i = 0; i < work->count; i++)
        measure_speed(work, i, interval);
    bundle->seeks_drag = true;
    return refine_once(work, error);
}

cw_status cw_refine(cw_bundle bundle, cw_node *nodes, size_t count, cw_error *error)
{
    refinement work = {bundle, nodes, count, NULL};
    const cw_status status = refine(&work, error);
    free(work.bundle.keys);
    free(work.bundle.views);
    free(work.earlier);
    return status;
}
