/* Flat batched cw_check_cert2 on the GPU: verdicts only, in device memory. Every sweep is distinct
 * and is confirmed to be free, so no pair is skipped. */
#include "bench.h"
#include "support/random.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SWEEPS = 1 << 20,
    MAX_COLUMNS = 512,
    REPEATS = 11
};

static void cuda(cudaError_t code)
{
    if (code != cudaSuccess)
        bench_fail(cudaGetErrorString(code));
}

static void *on_device(const void *from, size_t size)
{
    void *to = NULL;
    cuda(cudaMalloc(&to, size));
    cuda(cudaMemcpy(to, from, size, cudaMemcpyHostToDevice));
    return to;
}

/* Unit vectors in rows 0 to 2, and `d` in row 3: vertices on a sphere, or faces round it. */
static cw_window random_window(uint64_t *seed, float d)
{
    float rows[4][MAX_COLUMNS];
    for (int i = 0; i < MAX_COLUMNS; i++) {
        double column[4] = {0, 0, 0, d};
        random_unit(seed, 3, column);
        for (int row = 0; row < 4; row++)
            rows[row][i] = (float)column[row];
    }
    return (cw_window){on_device(rows, sizeof rows), 0, MAX_COLUMNS, MAX_COLUMNS};
}

/* Sweeps between random poses on the unit sphere, which turn by at most `turn`. */
static cw_sweep *random_sweeps(uint64_t *seed, double turn)
{
    static cw_sweep sweeps[SWEEPS];
    for (size_t i = 0; i < SWEEPS;) {
        double poses[2][7];
        for (int end = 0; end < 2; end++) {
            random_unit(seed, 3, poses[end]);
            random_unit(seed, 4, poses[end] + 3);
        }
        if (cw_sweep_between(poses[0], poses[1], &sweeps[i], NULL) == CW_OK)
            sweeps[i++].gamma = (float)tan(random_between(seed, 0, turn) / 2);
    }
    return on_device(sweeps, sizeof sweeps);
}

static double median_seconds(const cw_cert_batch *batch)
{
    cudaEvent_t start, stop;
    cuda(cudaEventCreate(&start));
    cuda(cudaEventCreate(&stop));
    double seconds[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        float milliseconds;
        cuda(cudaEventRecord(start, NULL));
        MUST(cw_check_cert2(batch, &error));
        cuda(cudaEventRecord(stop, NULL));
        cuda(cudaEventSynchronize(stop));
        cuda(cudaEventElapsedTime(&milliseconds, start, stop));
        seconds[i] = milliseconds / 1e3;
    }
    cuda(cudaEventDestroy(start));
    cuda(cudaEventDestroy(stop));
    return bench_median(seconds, REPEATS);
}

static void measure(size_t vertices, size_t faces, double degrees)
{
    static cw_cert_result results[SWEEPS];
    uint64_t seed = 1;
    cw_cert_batch batch = CW_CERT_BATCH_INIT;
    batch.vertices = random_window(&seed, 0);
    batch.vertices.count = vertices;
    batch.faces = random_window(&seed, 2.1F); /* no vertex gets past 2 */
    batch.faces.count = faces;
    batch.sweeps = random_sweeps(&seed, degrees * M_PI / 180);
    batch.sweep_count = SWEEPS;
    memset(results, 0, sizeof results);
    batch.results = on_device(results, sizeof results);
    batch.memory = CW_MEMORY_DEVICE;

    const double seconds = median_seconds(&batch);
    cuda(cudaMemcpy(results, batch.results, sizeof results, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < SWEEPS; i++)
        if (results[i].verdict != CW_VERDICT_FREE)
            bench_fail("a free sweep was not proved");
    printf("%8zu %6zu %13.0f %9.3f %10.3g\n", vertices, faces, degrees, seconds * 1e3,
           (double)(vertices * faces) * SWEEPS / seconds);
    cuda(cudaFree((void *)batch.vertices.data));
    cuda(cudaFree((void *)batch.faces.data));
    cuda(cudaFree((void *)batch.sweeps));
    cuda(cudaFree(batch.results));
}

int main(void)
{
    cw_error error;
    if (cw_backend_probe(CW_BACKEND_CUDA, &error) != CW_OK) {
        printf("skipped: %s\n", error.message);
        return EXIT_SUCCESS;
    }
    struct cudaDeviceProp device;
    cuda(cudaGetDeviceProperties(&device, 0));
    printf("cw_check_cert2, %d free sweeps, median of %d, on %s\n", SWEEPS, REPEATS, device.name);
    printf("vertices  faces  turn, at most        ms    pairs/s\n");
    measure(64, 32, 45);
    measure(64, 32, 90);
    measure(64, 32, 179);
    measure(8, 6, 90);
    measure(500, 100, 90);
    return EXIT_SUCCESS;
}
