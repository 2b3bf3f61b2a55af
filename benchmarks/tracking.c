/* Tracks the recorded sequence in DATA_FOLDER/../depth/tum_fr1_xyz, from frames in host memory. */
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
static double track(const sequence *frames, cw_backend backend, cw_map *map, double *poses)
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
        for (int k = 0; k < POSE; k++)
            poses[POSE * i + k] = frame.pose[k];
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

static void measure_gpu(const sequence *frames, double *poses)
{
    cw_error why;
    if (cw_backend_probe(CW_BACKEND_CUDA, &why) != CW_OK) {
        printf("| GPU: skipped (%s) | | | |\n", why.message);
        return;
    }
    print_row("GPU", frames, poses, track(frames, CW_BACKEND_CUDA, NULL, poses));
    cw_map *map = NULL;
    MUST(cw_map_create(NULL, &map, &error));
    print_row("GPU, with carving", frames, poses, track(frames, CW_BACKEND_CUDA, map, poses));
    cw_map_destroy(map);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "Tracking a depth camera", "frames", 240);
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/../depth/tum_fr1_xyz", options.data);
    sequence frames = {0};
    MUST(sequence_read(folder, options.count, &frames, &error));
    if (frames.count < 2)
        bench_fail("tracking needs at least two frames");
    double *poses = bench_allocate(frames.count, sizeof(double[POSE]));

    printf("\n| Tracker | Tracked | ATE, mm | ms a frame |\n|---|---|---|---|\n");
    measure_gpu(&frames, poses);
    const double ours =
        print_row("One CPU thread", &frames, poses, track(&frames, CW_BACKEND_CPU, NULL, poses));
#ifdef WITH_OPENCV
    if (!options.alone) {
        const double theirs =
            print_row("OpenCV ICPOdometry", &frames, poses, peer_track(&frames, poses));
        printf("\nOn one thread, Clearway is %.1f times as fast.\n", theirs / ours);
    }
#else
    (void)ours;
    printf("\nOpenCV is skipped: its rgbd module (libopencv-contrib-dev) was not found.\n");
#endif
    free(poses);
    sequence_free(&frames);
    return 0;
}
