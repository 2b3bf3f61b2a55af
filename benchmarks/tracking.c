/* Tracks the recorded sequences in DATA_FOLDER/../depth, from frames in host memory. */
#include "bench.h"
#include "tracking_peer.h"

#include <clearway/map.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void fuse(cw_map *map, const sequence *frames, const cw_depth_image *image,
                 const double *pose, cw_backend backend)
{
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = image;
    frame.intrinsics = frames->def.intrinsics;
    frame.backend = backend;
    frame.threads = 1;
    for (int i = 0; i < POSE; i++)
        frame.pose[i] = pose[i];
    MUST(cw_map_fuse(map, &frame, &error));
}

/* As peer_track, but in wall time on the GPU. Carves `map` unless it is NULL. */
static double track(const sequence *frames, cw_backend backend, cw_map *map, cw_tracked_frame *all)
{
    double (*const now)(void) =
        backend == CW_BACKEND_CUDA ? bench_wall_seconds : bench_thread_seconds;
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.backend = backend;
    icp.threads = 1;
    cw_tracker_def def = frames->def;
    def.icp = &icp;
    cw_tracker *tracker = NULL;
    MUST(cw_tracker_create(&def, &tracker, &error));
    double start = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const cw_depth_image image = sequence_image(frames, i);
        cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
        MUST(cw_tracker_track(tracker, &image, NULL, &frame, &error));
        if (map && frame.tracking == CW_TRACKING_GOOD)
            fuse(map, frames, &image, frame.pose, backend);
        all[i] = frame;
        start = i == 0 ? now() : start;
    }
    const double seconds = now() - start;
    cw_tracker_destroy(tracker);
    return seconds;
}

static double print_row(const char *name, const sequence *frames, const double *poses,
                        double seconds)
{
    size_t tracked = 0;
    for (size_t i = 0; i < frames->count; i++)
        tracked += !isnan(poses[POSE * i]);
    printf("| %s | %zu of %zu | %.1f | %.3f |\n", name, tracked, frames->count,
           1e3 * sequence_error(frames, poses), 1e3 * seconds / (double)(frames->count - 1));
    return seconds;
}

static double print_frames(const char *name, const sequence *frames, const cw_tracked_frame *all,
                           double seconds)
{
    double *poses = bench_allocate(frames->count, sizeof(double[POSE]));
    for (size_t i = 0; i < frames->count * POSE; i++)
        poses[i] = all[i / POSE].pose[i % POSE];
    print_row(name, frames, poses, seconds);
    free(poses);
    return seconds;
}

static void measure_gpu(const sequence *frames, cw_tracked_frame *all)
{
    cw_error why;
    if (cw_backend_probe(CW_BACKEND_CUDA, &why) != CW_OK) {
        printf("| GPU: skipped (%s) | | | |\n", why.message);
        return;
    }
    print_frames("GPU", frames, all, track(frames, CW_BACKEND_CUDA, NULL, all));
    cw_map *map = NULL;
    MUST(cw_map_create(NULL, &map, &error));
    print_frames("GPU, with carving", frames, all, track(frames, CW_BACKEND_CUDA, map, all));
    cw_map_destroy(map);
}

static double refine(const sequence *frames, cw_tracked_frame *all)
{
    cw_icp_def icp = CW_ICP_DEF_INIT;
    icp.threads = 1;
    cw_tracker_def def = frames->def;
    def.icp = &icp;
    const double start = bench_thread_seconds();
    MUST(sequence_refine(frames, &def, all, &error));
    return bench_thread_seconds() - start;
}

static void measure_peer(const sequence *frames, double ours)
{
#ifdef WITH_OPENCV
    double *poses = bench_allocate(frames->count, sizeof(double[POSE]));
    const double theirs = print_row("OpenCV ICPOdometry", frames, poses, peer_track(frames, poses));
    printf("\nOn one thread, Clearway tracks %.1f times as fast.\n", theirs / ours);
    free(poses);
#else
    (void)frames, (void)ours;
    printf("\nOpenCV is skipped: its rgbd module (libopencv-contrib-dev) was not found.\n");
#endif
}

static void measure(const bench_options *options, const char *name)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/../depth/%s", options->data, name);
    sequence frames = {0};
    MUST(sequence_read(folder, options->count, &frames, &error));
    if (frames.count < 2)
        bench_fail("tracking needs at least two frames");
    cw_tracked_frame *all = bench_allocate(frames.count, sizeof *all);

    printf("\n| %s | Tracked | ATE, mm | ms a frame |\n|---|---|---|---|\n", name);
    measure_gpu(&frames, all);
    const double ours =
        print_frames("One CPU thread", &frames, all, track(&frames, CW_BACKEND_CPU, NULL, all));
    print_frames("Refining those, on one thread", &frames, all, refine(&frames, all));
    if (!options->alone)
        measure_peer(&frames, ours);
    free(all);
    sequence_free(&frames);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "Tracking a depth camera", "frames", 360);
    measure(&options, "tum_fr1_xyz");
    measure(&options, "tum_fr1_rpy_half");
    return 0;
}
