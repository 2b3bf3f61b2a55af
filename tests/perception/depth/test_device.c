/* Depth calls and frames in device memory, on the caller's stream, against the CPU. */
#include "perception/depth/frame.h"
#include "support/render.h"
#include "support/runner.h"

#include <cuda_runtime_api.h>
#include <math.h>

enum {
    WIDTH = 161,
    HEIGHT = 119,
    LEVELS = 3,
    ROOM = 1 << 20
};

static test_camera camera;
static cw_depth_image host, device;
static cw_depth_options on_cpu = CW_DEPTH_OPTIONS_INIT, on_gpu = CW_DEPTH_OPTIONS_INIT;
static float depths[WIDTH * HEIGHT], wanted[ROOM], found[ROOM];
static void *pixels, *results;

static void set_up(void)
{
    const test_solid solids[] = {{SOLID_PLANE, {0, 0, 2}, {0.2, 0.3, -1}, 0},
                                 {SOLID_SPHERE, {0, 0, 1}, {0, 0, 0}, 0.3}};
    camera = camera_of_size(WIDTH, HEIGHT);
    camera.holes = 0.05;
    device = host = render_depth(&camera, (const double[]){0, 0, 0, 0, 0, 0, 1}, solids, 2, depths);
    host.pitch = WIDTH * sizeof(float);
    cudaStream_t stream;
    ck_assert(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    ck_assert(!cudaMallocPitch(&pixels, &device.pitch, host.pitch, HEIGHT));
    ck_assert(!cudaMalloc(&results, sizeof found));
    ck_assert(!cudaMemcpy2DAsync(pixels, device.pitch, depths, host.pitch, host.pitch, HEIGHT,
                                 cudaMemcpyDefault, stream));
    ck_assert(!cudaMemsetAsync(results, CW_PLANE_FILL, sizeof found, stream));
    memset(wanted, CW_PLANE_FILL, sizeof wanted);
    device.pixels = pixels;
    device.memory = CW_MEMORY_DEVICE;
    on_gpu.stream = stream;
}

static void tear_down(void)
{
    ck_assert(!cudaFree(pixels) && !cudaFree(results) && !cudaStreamDestroy(on_gpu.stream));
}

static void expect_the_same(void)
{
    ck_assert(!cudaMemcpyAsync(found, results, sizeof found, cudaMemcpyDefault, on_gpu.stream));
    ck_assert(!cudaStreamSynchronize(on_gpu.stream));
    for (size_t i = 0; i < ROOM; i++)
        if (isnan(wanted[i]) ? !isnan(found[i]) : !(fabsf(found[i] - wanted[i]) < 1e-4F))
            ck_abort_msg("float %zu is %g, not %g", i, found[i], wanted[i]);
}

START_TEST(normals_agree_with_and_without_scratch)
{
    cw_depth_options options = on_gpu;
    if (_i)
        ck_assert(!cudaMalloc(&options.scratch, cw_depth_scratch_bytes(WIDTH, HEIGHT)));
    ASSERT_OK(cw_depth_normals(&device, &camera.intrinsics, &options, results, 4096, &error));
    ASSERT_OK(cw_depth_normals(&host, &camera.intrinsics, NULL, wanted, 4096, &error));
    expect_the_same();
    ck_assert(!cudaFree(options.scratch));
    ASSERT_FAILS(cw_depth_filter(&device, &on_gpu, wanted, 0, &error), CW_ERROR_ARGUMENT, "output");
}
END_TEST

START_TEST(frames_agree)
{
    ck_assert_uint_le(cw_depth_frame_bytes(WIDTH, HEIGHT, LEVELS), sizeof found);
    cw_depth_options options = on_gpu;
    options.backend = CW_BACKEND_CUDA;
    on_cpu.backend = CW_BACKEND_SCALAR;
    cw_depth_frame frame = cw_depth_frame_at(results, WIDTH, HEIGHT, LEVELS, &camera.intrinsics);
    ASSERT_OK(cw_depth_frame_fill(&frame, &device, &options, &error));
    frame = cw_depth_frame_at(wanted, WIDTH, HEIGHT, LEVELS, &camera.intrinsics);
    ASSERT_OK(cw_depth_frame_fill(&frame, &host, &on_cpu, &error));
    expect_the_same();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, normals_agree_with_and_without_scratch, 0, 2);
    tcase_add_test(tests, frames_agree);
}
