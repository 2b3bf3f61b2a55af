#define CW_DOUBLE
#include "perception/refine/bundle.h"

#include "base/fail.h"
#include "base/parallel.h"
#include "perception/refine/skyline.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINKS_PER_KEY = 8, /* to earlier ones */
    MAX_STEPS = 8,
    BACKGROUND_STEPS = 5,
    LINK_COLUMNS = 12 + CW_DISTORTIONS /* twists of the source and the target, and distortions */
};

/* What is known of each distortion before any frame is seen. Like the links' covariances, these are
 * bounds more than deviations. A shutter takes about a frame's interval at most; a focal length
 * that is off by a tenth would be noticed; and so would a wall that is bowed by a centimetre at a
 * metre. */
static const double expected[CW_DISTORTIONS] = {2, 0.1, 0.03};

/* Inverse variances that leave a pose where it is: one that nothing holds, and the first. */
#define LOOSE 1e-4
#define FIXED 1e18

/* Of a link that may have been dragged: its errors count tenfold or more, so others prevail. */
#define SUSPECT_WEIGHT 0.01

typedef struct key_link {
    size_t source, target;
    double weight;
    cw_link_sums sums;
} key_link;

typedef struct adjustment {
    cw_bundle *bundle;
    key_link *links;
    size_t link_count;
    double *degrees; /* by key frame: its links */
    int step;
    cw_skyline matrix;
    double *columns; /* six of the matrix's size; the first also holds each step */
} adjustment;

size_t cw_bundle_neighbours(const cw_bundle *bundle, const cw_node *node, size_t count,
                            double reach, size_t most, size_t *found)
{
    size_t taken = 0;
    for (double beyond = -1; taken < most; taken++) {
        double least = taken == 0 ? INFINITY : reach;
        found[taken] = count;
        for (size_t i = 0; i < count; i++) {
            const double distance =
                view_distance(node->pose, bundle->keys[i].node->pose, node->frame.depth);
            if (distance > beyond && distance < least) {
                least = distance;
                found[taken] = i;
            }
        }
        if (found[taken] == count)
            break;
        beyond = fmax(least, reach * (double)taken / (double)most);
    }
    return taken;
}

cw_link_end cw_bundle_view(const cw_bundle *bundle, const cw_node *node, void *memory)
{
    const cw_backend backend =
        bundle->icp->def.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    return (cw_link_end){&node->frame, cw_undistort(&node->frame, &bundle->camera,
                                                    bundle->distortion, backend, memory)};
}

void cw_bundle_compare(const cw_bundle *bundle, const cw_node *node, const cw_link_end *view,
                       const cw_bundle_key *key, int step, cw_link_sums *sums)
{
    double between[7];
    pose_store(between, pose_between(key->node->pose, node->pose));
    const uint32_t level = step < CW_WIDE_STEPS ? (uint32_t)(CW_WIDE_STEPS - step) : 0;
    cw_link_sum(bundle->icp, view, &key->end, between, level, 0, sums);
    if (step > CW_WIDE_STEPS && !(sums->agreement >= bundle->min_agreement))
        *sums = (cw_link_sums){{{0}}, 0, 0};
}

double cw_pose_step(pose *at, const double twist[6])
{
    const vec turn = vec_from_doubles(twist), shift = vec_from_doubles(twist + 3);
    const double size = vec_length(turn) + vec_length(shift);
    if (isfinite(size))
        *at = pose_compose(*at, (pose){shift, quat_direction(quat_of(vec_scale(turn, 0.5), 1))});
    return size;
}

static cw_matrix6 twist_matrix(const cw_link_sums *sums, double damping)
{
    const double weight = sums->at[3][3] + sums->at[4][4] + sums->at[5][5];
    cw_matrix6 matrix;
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            matrix.at[i][j] = sums->at[i][j] + (i == j ? damping * weight : 0);
    return matrix;
}

static pose damped_step(const cw_link_sums *sums)
{
    const cw_matrix6 matrix = twist_matrix(sums, CW_BACKGROUND_DAMPING);
    const cw_matrix6 inverse = cw_matrix6_inverse(&matrix, 1);
    double twist[6] = {0};
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            twist[i] += inverse.at[i][j] * sums->at[j][CW_LINK_UNKNOWNS];
    pose step = {{0, 0, 0}, {{0, 0, 0}, 1}};
    (void)cw_pose_step(&step, twist);
    return step;
}

cw_drag cw_bundle_drag(const cw_bundle *bundle, const cw_node *node, const cw_link_end *view,
                       const cw_bundle_key *key)
{
    const pose whole = pose_between(key->node->pose, node->pose);
    pose background = whole;
    cw_link_sums sums;
    double agreement = 1; /* of the background, at the whole view's pose */
    for (int step = 0; step < BACKGROUND_STEPS; step++) {
        double between[7];
        pose_store(between, background);
        cw_link_sum(bundle->icp, view, &key->end, between,
                    (uint32_t)(BACKGROUND_STEPS + 1 - step) / 2, node->frame.depth, &sums);
        if (step == 0 && (sums.valid < CW_LEAST_BACKGROUND || sums.agreement >= CW_FULL_AGREEMENT))
            break;
        agreement = step == 0 ? sums.agreement : agreement;
        background = pose_compose(damped_step(&sums), background);
    }
    const cw_matrix6 information = twist_matrix(&sums, 0);
    return cw_drag_of(whole, background, &information, agreement);
}

/* Each frame is the source of half its links, so that neither side's errors prevail. */
static void choose_links(adjustment *work)
{
    const cw_bundle *bundle = work->bundle;
    for (size_t i = 1; i < bundle->key_count; i++) {
        size_t found[LINKS_PER_KEY];
        const size_t count = cw_bundle_neighbours(bundle, bundle->keys[i].node, i, CW_LINK_REACH,
                                                  LINKS_PER_KEY, found);
        for (size_t k = 0; k < count; k++) {
            const size_t j = found[k];
            const bool forward = (i + k) % 2;
            work->links[work->link_count++] =
                (key_link){.source = forward ? i : j, .target = forward ? j : i, .weight = 1};
            work->degrees[i]++;
            work->degrees[j]++;
            for (size_t *first = work->matrix.first, row = 6 * i; row < 6 * i + 6; row++)
                first[row] = first[row] < 6 * j ? first[row] : 6 * j;
        }
    }
    for (size_t row = 6 * bundle->key_count; row < work->matrix.size; row++)
        work->matrix.first[row] = 0;
    for (size_t row = 0; row < 6; row++)
        work->matrix.first[row] = 0;
}

static void make_views(void *context, size_t begin, size_t end)
{
    cw_bundle *bundle = context;
    for (size_t i = begin; i < end; i++)
        bundle->keys[i].end = cw_bundle_view(bundle, bundle->keys[i].node,
                                             bundle->views + i * cw_view_size(&bundle->camera));
}

/* A suspect link's errors also grow until the drag is half a deviation. */
static double weight_of(cw_drag drag, const cw_link_sums *sums)
{
    const cw_matrix6 information = twist_matrix(sums, 0);
    const double size = 2 * cw_deviations(&information, drag.motion);
    return drag.suspect ? fmin(SUSPECT_WEIGHT, 1 / (size * size)) : 1;
}

static void sum_links(void *context, size_t begin, size_t end)
{
    const adjustment *work = context;
    const cw_bundle_key *keys = work->bundle->keys;
    for (key_link *link = work->links + begin; link < work->links + end; link++) {
        const cw_bundle_key *source = &keys[link->source], *target = &keys[link->target];
        cw_bundle_compare(work->bundle, source->node, &source->end, target, work->step,
                          &link->sums);
        if (work->bundle->seeks_drag && work->step == CW_WIDE_STEPS + 1)
            link->weight = weight_of(
                cw_bundle_drag(work->bundle, source->node, &source->end, target), &link->sums);
    }
}

/* What each of a link's columns does to the unknowns of its sums, and its place in the matrix. */
static void describe_columns(const cw_bundle *bundle, const key_link *link,
                             double effects[LINK_COLUMNS][CW_LINK_UNKNOWNS], size_t *places)
{
    const cw_matrix6 to_target = cw_adjoint(
        pose_between(bundle->keys[link->target].node->pose, bundle->keys[link->source].node->pose));
    for (size_t i = 0; i < 6; i++) {
        for (int k = 0; k < 6; k++)
            effects[i][k] = to_target.at[k][i];
        effects[6 + i][i] = -1;
        places[i] = 6 * link->source + i;
        places[6 + i] = 6 * link->target + i;
    }
    for (size_t i = 0; i < CW_DISTORTIONS; i++) {
        effects[12 + i][6 + i] = 1;
        places[12 + i] = 6 * bundle->key_count + i;
    }
}

/* A frame's errors are the same in all its links, so they share the weight of one. */
static void add_link(adjustment *work, const key_link *link)
{
    const double share =
        link->weight * 2 / (work->degrees[link->source] + work->degrees[link->target]);
    double effects[LINK_COLUMNS][CW_LINK_UNKNOWNS] = {{0}};
    size_t places[LINK_COLUMNS];
    describe_columns(work->bundle, link, effects, places);
    for (int i = 0; i < LINK_COLUMNS; i++) {
        double row[CW_LINK_UNKNOWNS + 1] = {0};
        for (int k = 0; k < CW_LINK_UNKNOWNS; k++)
            for (int m = 0; m <= CW_LINK_UNKNOWNS; m++)
                row[m] += share * effects[i][k] * link->sums.at[k][m];
        work->columns[places[i]] += row[CW_LINK_UNKNOWNS];
        for (int j = 0; j < LINK_COLUMNS; j++)
            for (int m = 0; places[j] <= places[i] && m < CW_LINK_UNKNOWNS; m++)
                *cw_skyline_at(&work->matrix, places[i], places[j]) += row[m] * effects[j][m];
    }
}

static void assemble(adjustment *work)
{
    const size_t twists = 6 * work->bundle->key_count;
    memset(work->matrix.entries, 0, work->matrix.entry_count * sizeof(double));
    for (size_t i = 0; i < twists; i++) {
        *cw_skyline_at(&work->matrix, i, i) = i < 6 ? FIXED : LOOSE;
        work->columns[i] = 0;
    }
    for (size_t i = 0; i < CW_DISTORTIONS; i++) {
        const double weight = 1 / (expected[i] * expected[i]);
        *cw_skyline_at(&work->matrix, twists + i, twists + i) = weight;
        work->columns[twists + i] = -weight * work->bundle->distortion[i];
    }
    for (size_t i = 0; i < work->link_count; i++)
        add_link(work, &work->links[i]);
}

/* One step of Gauss and Newton. Returns the largest twist. */
static double take_step(adjustment *work)
{
    cw_bundle *bundle = work->bundle;
    cw_parallel_for(work->link_count, LINKS_PER_KEY, bundle->icp->def.threads, sum_links, work);
    assemble(work);
    cw_skyline_factor(&work->matrix);
    cw_skyline_solve(&work->matrix, work->columns);
    double largest = 0;
    for (size_t i = 1; i < bundle->key_count; i++)
        largest = fmax(largest, cw_pose_step(&bundle->keys[i].node->pose, work->columns + 6 * i));
    const double *change = work->columns + 6 * bundle->key_count;
    for (int i = 0; i < CW_DISTORTIONS; i++)
        bundle->distortion[i] += isfinite(change[i]) ? change[i] : 0;
    return largest;
}

/* The key frame's block of the inverse matrix, which allows for all that the others leave open. */
static cw_matrix6 covariance_of(const adjustment *work, size_t key)
{
    const size_t size = work->matrix.size, from = 6 * key;
    memset(work->columns, 0, 6 * size * sizeof(double));
    cw_matrix6 covariance;
    for (size_t i = 0; i < 6; i++) {
        double *column = work->columns + i * size;
        column[from + i] = 1;
        cw_skyline_forward(&work->matrix, from, column);
        for (size_t j = 0; j <= i; j++) {
            double sum = 0;
            for (size_t k = from; k < size; k++)
                sum += column[k] * work->columns[j * size + k];
            covariance.at[i][j] = covariance.at[j][i] = sum;
        }
    }
    const cw_matrix6 to_camera = cw_adjoint(pose_inverse(work->bundle->keys[key].node->pose));
    const cw_matrix6 start = cw_matrix6_changed(&to_camera, &work->bundle->start);
    return cw_covariance_sum(&covariance, &start);
}

static double deviation_of(const adjustment *work, size_t unknown)
{
    memset(work->columns, 0, work->matrix.size * sizeof(double));
    work->columns[unknown] = 1;
    cw_skyline_solve(&work->matrix, work->columns);
    return sqrt(work->columns[unknown]);
}

static cw_status adjust(adjustment *work, cw_error *error)
{
    cw_bundle *bundle = work->bundle;
    const size_t count = bundle->key_count, size = 6 * count + CW_DISTORTIONS;
    work->links = calloc(count * LINKS_PER_KEY, sizeof *work->links);
    work->degrees = calloc(count, sizeof *work->degrees);
    work->columns = calloc(6 * size, sizeof *work->columns);
    if (!work->links || !work->degrees || !work->columns)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    CW_TRY(cw_skyline_init(&work->matrix, size, error));
    choose_links(work);
    CW_TRY(cw_skyline_allocate(&work->matrix, error));

    cw_parallel_for(count, LINKS_PER_KEY, bundle->icp->def.threads, make_views, bundle);
    for (bool settled = false; !settled && work->step < MAX_STEPS; work->step++) {
        settled = take_step(work) < CW_SETTLED_STEP && work->step > CW_WIDE_STEPS;
        cw_parallel_for(count, LINKS_PER_KEY, bundle->icp->def.threads, make_views, bundle);
    }
    for (size_t i = 0; i < count; i++)
        bundle->keys[i].covariance = covariance_of(work, i);
    bundle->shutter_deviation = deviation_of(work, 6 * count + CW_DISTORTION_SHUTTER);
    return CW_OK;
}

cw_status cw_bundle_adjust(cw_bundle *bundle, cw_error *error)
{
    adjustment work = {.bundle = bundle};
    const cw_status status = adjust(&work, error);
    cw_skyline_free(&work.matrix);
    free(work.links);
    free(work.degrees);
    free(work.columns);
    return status;
}
