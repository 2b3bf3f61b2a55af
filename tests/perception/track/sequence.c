#include "perception/track/sequence.h"

#include <clearway/frames_file.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static cw_status read_frames(const cw_frames *files, size_t most, sequence *frames, cw_error *error)
{
    cw_frames_info info = CW_FRAMES_INFO_INIT;
    cw_frames_get_info(files, &info);
    const size_t pixels = (size_t)info.width * info.height;
    frames->count = info.count < most ? info.count : most;
    frames->def = (cw_tracker_def)CW_TRACKER_DEF_INIT;
    frames->def.width = info.width;
    frames->def.height = info.height;
    const double size = info.width / 640.0;
    frames->def.intrinsics =
        (cw_intrinsics){517.3 * size, 516.5 * size, 318.6 * size, 255.3 * size};
    frames->pixels = calloc(frames->count * pixels, sizeof *frames->pixels);
    frames->truth = calloc(frames->count, sizeof *frames->truth);
    frames->times = calloc(frames->count, sizeof *frames->times);
    if (!frames->pixels || !frames->times || !frames->truth)
        return cw_error_set(error, CW_ERROR_MEMORY, "out of memory");
    cw_status status = CW_OK;
    for (size_t i = 0; status == CW_OK && i < frames->count; i++) {
        cw_frame_info frame = CW_FRAME_INFO_INIT;
        cw_frames_get_frame(files, i, &frame);
        frames->times[i] = frame.time;
        for (int k = 0; k < 7; k++)
            frames->truth[i][k] = frame.pairing == CW_PAIRING_POSED ? frame.pose[k] : NAN;
        status = cw_frames_read(files, i, frames->pixels + i * pixels, error);
    }
    return status;
}

cw_status sequence_read(const char *folder, size_t most, sequence *frames, cw_error *error)
{
    char truth[PATH_MAX];
    (void)snprintf(truth, sizeof truth, "%s/groundtruth.txt", folder);
    cw_poses_def poses = CW_POSES_DEF_INIT;
    poses.file = truth;
    cw_frames *files = NULL;
    cw_status status = cw_frames_open(folder, &files, error);
    if (status == CW_OK)
        status = cw_frames_read_poses(files, &poses, error);
    if (status == CW_OK)
        status = read_frames(files, most, frames, error);
    cw_frames_destroy(files);
    return status;
}

void sequence_free(sequence *frames)
{
    free(frames->pixels);
    free(frames->times);
    free(frames->truth);
}

cw_depth_image sequence_image(const sequence *frames, size_t index)
{
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.width = frames->def.width;
    image.height = frames->def.height;
    image.pixels = frames->pixels + index * image.width * image.height;
    image.scale = 5000;
    return image;
}

cw_status sequence_refine(const sequence *frames, const cw_tracker_def *def,
                          cw_tracked_frame *tracked, cw_error *error)
{
    cw_refiner *refiner = NULL;
    cw_status status = cw_refiner_create(def, &refiner, error);
    for (size_t i = 0; status == CW_OK && i < frames->count; i++) {
        const cw_depth_image image = sequence_image(frames, i);
        status = cw_refiner_add(refiner, &image, frames->times[i], &tracked[i], error);
    }
    if (status == CW_OK)
        status = cw_refiner_solve(refiner, error);
    for (size_t i = 0; status == CW_OK && i < frames->count; i++)
        (void)cw_refiner_get_frame(refiner, i, &tracked[i]);
    cw_refiner_destroy(refiner);
    return status;
}

/* The most that a rotation R can make of the sum of b . R a, given s = sum of a b^T: the largest
 * eigenvalue of Horn's matrix (1987), by power iteration. None is larger in size than `bound`. */
static double best_correlation(double s[3][3], double bound)
{
    const double horn[4][4] = {
        {s[0][0] + s[1][1] + s[2][2], s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]},
        {s[1][2] - s[2][1], s[0][0] - s[1][1] - s[2][2], s[0][1] + s[1][0], s[2][0] + s[0][2]},
        {s[2][0] - s[0][2], s[0][1] + s[1][0], s[1][1] - s[0][0] - s[2][2], s[1][2] + s[2][1]},
        {s[0][1] - s[1][0], s[2][0] + s[0][2], s[1][2] + s[2][1], s[2][2] - s[0][0] - s[1][1]}};
    double q[4] = {0.83, 0.47, 0.29, 0.11}, length = 0;
    for (int round = 0; round < 20000; round++) {
        double next[4] = {0};
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                next[i] += (horn[i][j] + (i == j ? bound : 0)) * q[j];
        length = hypot(hypot(next[0], next[1]), hypot(next[2], next[3]));
        for (int i = 0; i < 4; i++)
            q[i] = next[i] / length;
    }
    return length - bound;
}

double sequence_error(const sequence *frames, const double *poses)
{
    double count = 0, squares = 0, found[3] = {0}, truth[3] = {0}, products[3][3] = {{0}};
    for (size_t k = 0; k < frames->count; k++) {
        const double *a = poses + 7 * k, *b = frames->truth[k];
        if (isnan(a[0] + b[0]))
            continue;
        count++;
        for (int i = 0; i < 3; i++) {
            found[i] += a[i];
            truth[i] += b[i];
            squares += a[i] * a[i] + b[i] * b[i];
            for (int j = 0; j < 3; j++)
                products[i][j] += a[i] * b[j];
        }
    }
    for (int i = 0; i < 3; i++) {
        squares -= (found[i] * found[i] + truth[i] * truth[i]) / count;
        for (int j = 0; j < 3; j++)
            products[i][j] -= found[i] * truth[j] / count;
    }
    return sqrt(fabs(squares - 2 * best_correlation(products, squares / 2)) / count);
}
