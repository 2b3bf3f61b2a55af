/* The depth stages against plain double-precision loops, geometry and each other. */
#include "perception/depth/frame.h"
#include "support/render.h"
#include "support/runner.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST = 420 * 340,
    GAP = 3
};

static const uint32_t sizes[][2] = {{1, 1},  {2, 2},   {1, 9},   {7, 1},
                                    {32, 8}, {33, 17}, {95, 70}, {401, 333}};
static const test_solid clutter[] = {{SOLID_PLANE, {0, 0, 0}, {0, 0, 1}, 0},
                                     {SOLID_BOX, {1, -0.6, 0}, {1.4, -0.1, 0.5}, 0},
                                     {SOLID_SPHERE, {1, 0.3, 0.3}, {0, 0, 0}, 0.25},
                                     {SOLID_ROD, {0.6, 0, 0}, {0.7, 0.1, 1}, 0.01}};

static test_camera camera;
static cw_depth_image image;
static cw_depth_options options;
static float depths[MOST], out[4 * MOST], other[4 * MOST];

static void shoot(const uint32_t size[2], size_t solid_count, double noise, double holes)
{
    double pose[7];
    look_at((const double[]){0, 0, 1}, (const double[]){1, 0, 0}, pose);
    camera = camera_of_size(size[0], size[1]);
    camera.intrinsics.fy *= 1.1;
    camera.noise = noise;
    camera.holes = holes;
    image = render_depth(&camera, pose, clutter, solid_count, depths);
    options = (cw_depth_options)CW_DEPTH_OPTIONS_INIT;
    options.backend = test_backend();
    options.threads = 3;
}

static double depth_at(int u, int v)
{
    const bool inside = u >= 0 && v >= 0 && u < (int)image.width && v < (int)image.height;
    return inside ? depths[v * (int)image.width + u] : 0;
}

/* Check records every assertion that passes, which is too slow for each pixel. */
static void expect_near(double value, double wanted, double tolerance)
{
    if (!(fabs(value - wanted) <= tolerance))
        ck_abort_msg("%.9g is not %.9g, at %u x %u", value, wanted, image.width, image.height);
}

static double filter_weight(int du, int dv, double step)
{
    return exp(-(du * du + dv * dv) / (2 * 4.5 * 4.5)) *
           pow(fmax(0, 1 - step * step / (8 * 0.04 * 0.04)), 4);
}

static double halving_weight(int du, int dv, double step)
{
    return abs(du) <= 2 && abs(dv) <= 2 && fabs(step) < 0.12F;
}

static double mean_about(int u, int v, double (*weight_of)(int, int, double))
{
    double sum = 0, total = 0;
    for (int i = 0; i < 49; i++) {
        const int du = i % 7 - 3, dv = i / 7 - 3;
        const double z = depth_at(u + du, v + dv);
        const double weight = z > 0 ? weight_of(du, dv, z - depth_at(u, v)) : 0;
        sum += weight * z;
        total += weight;
    }
    return depth_at(u, v) > 0 ? sum / total : 0;
}

START_TEST(filter_and_halving_are_weighted_means)
{
    shoot(sizes[_i], 4, 0.01, 0.1);
    const int width = (int)image.width, half = (width + 1) / 2;
    ASSERT_OK(cw_depth_filter(&image, &options, out, 0, &error));
    ASSERT_OK(cw_depth_halve(&image, &options, other, 0, &error));
    for (int v = 0; v < (int)image.height; v++) {
        for (int u = 0; u < width; u++) {
            const double tolerance = 1e-6 * depth_at(u, v);
            expect_near(out[v * width + u], mean_about(u, v, filter_weight), tolerance);
            if (u % 2 == 0 && v % 2 == 0)
                expect_near(other[v / 2 * half + u / 2], mean_about(u, v, halving_weight),
                            tolerance);
        }
    }
}
END_TEST

/* Adds `sign` times the neighbour, or the centre in its place; true if it had to. */
static bool add_neighbour(int u, int v, int du, int dv, double sign, double tangent[3])
{
    const bool lost = !(fabs(depth_at(u + du, v + dv) - depth_at(u, v)) < 0.03 * depth_at(u, v));
    u += lost ? 0 : du;
    v += lost ? 0 : dv;
    const cw_intrinsics *lens = &camera.intrinsics;
    const double z = sign * depth_at(u, v);
    tangent[0] += z * (u - lens->cx) / lens->fx;
    tangent[1] += z * (v - lens->cy) / lens->fy;
    tangent[2] += z;
    return lost;
}

static void expect_normal(int u, int v, const float found[4])
{
    double a[3] = {0}, b[3] = {0};
    const int lost = add_neighbour(u, v, 1, 0, 1, a) + add_neighbour(u, v, -1, 0, -1, a) +
                     add_neighbour(u, v, 0, -1, 1, b) + add_neighbour(u, v, 0, 1, -1, b);
    /* Right times up points at the camera. */
    const double n[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                        a[0] * b[1] - a[1] * b[0]};
    const double length = hypot(hypot(n[0], n[1]), n[2]), z = depth_at(u, v);
    for (int i = 0; i < 3; i++)
        expect_near(found[i], length > 0 ? n[i] / length : 0, 1e-4);
    const bool steep = fmax(fabs(a[2]), fabs(b[2])) > 0.04 * z;
    expect_near(found[3],
                z == 0          ? CW_NORMAL_NO_READING
                : lost || steep ? CW_NORMAL_EDGE
                                : CW_NORMAL_SMOOTH,
                0);
}

START_TEST(normals_follow_their_definition)
{
    shoot(sizes[_i], 4, 0.002, 0.1);
    ASSERT_OK(cw_depth_normals(&image, &camera.intrinsics, &options, out, 0, &error));
    const float *found = out;
    for (int v = 0; v < (int)image.height; v++)
        for (int u = 0; u < (int)image.width; u++, found += 4)
            expect_normal(u, v, found);
}
END_TEST

START_TEST(back_ends_and_clouds_agree)
{
    shoot(sizes[_i], 4, 0.002, 0.1);
    const size_t count = (size_t)image.width * image.height;
    ASSERT_OK(cw_depth_points(&image, &camera.intrinsics, &options, out, 0, &error));
    for (size_t i = 0; i < count; i++) /* packed to x y z */
        memmove(out + 3 * i, out + 4 * i, sizeof(float[3]));
    cw_organized_cloud cloud = CW_ORGANIZED_CLOUD_INIT;
    cloud.points = out;
    cloud.width = image.width;
    cloud.height = image.height;
    cloud.stride = sizeof(float[3]);
    ASSERT_OK(cw_cloud_normals(&cloud, &options, out, 0, &error));
    options.backend = CW_BACKEND_SCALAR;
    options.threads = 1;
    ASSERT_OK(cw_depth_normals(&image, &camera.intrinsics, &options, other, 0, &error));
    for (size_t i = 0; i < 4 * count; i++)
        expect_near(out[i], other[i], 1e-5);
}
END_TEST

START_TEST(normals_do_not_bridge_a_step_and_reach_the_border)
{
    shoot((const uint32_t[]){10, 3}, 0, 0, 0);
    for (int i = 0; i < 30; i++)
        depths[i] = i % 10 < 5 ? 1 : 1.1F;
    ASSERT_OK(cw_depth_normals(&image, &camera.intrinsics, &options, out, 0, &error));
    for (size_t i = 0; i < 30; i++) {
        expect_near(out[4 * i + 2], -1, 1e-6);
        expect_near(out[4 * i + 3], i / 10 != 1 || i % 5 == 0 || i % 5 == 4, 0);
    }
}
END_TEST

START_TEST(odd_values_are_no_reading_and_a_line_has_no_normal)
{
    const float odd[] = {0, -1, INFINITY, -INFINITY, NAN};
    float points[9][4] = {{0}};
    cw_organized_cloud cloud = {sizeof cloud, points[0], 3, 3, sizeof *points, 0, CW_MEMORY_HOST};
    shoot((const uint32_t[]){3, 3}, 0, 0, 0);
    for (int i = 0; i < 9; i++) {
        depths[i] = i == 4 ? odd[_i] : 0.01F;
        points[i][0] = points[i][1] = 0.1F * (float)i;
        points[i][2] = i == 0 ? odd[_i] : 1;
    }
    ASSERT_OK(cw_depth_filter(&image, &options, out, 0, &error));
    for (int i = 0; i < 9; i++)
        expect_near(out[i], i == 4 ? 0 : 0.01F, 0);
    ASSERT_OK(cw_cloud_normals(&cloud, &options, out, 0, &error));
    for (int i = 0; i < 36; i++)
        expect_near(out[i], i == 3 ? CW_NORMAL_NO_READING : i % 4 == 3 ? CW_NORMAL_EDGE : 0, 0);
}
END_TEST

START_TEST(pitched_16_bit_rows_give_the_same_depths)
{
    static uint16_t rows[MOST];
    shoot(sizes[_i], 4, 0.002, 0.1);
    const size_t width = image.width, pitch = width + GAP, count = pitch * image.height;
    for (size_t i = 0; i < count; i++) {
        float *z = &depths[i / pitch * width + i % pitch];
        rows[i] = i % pitch < width ? (uint16_t)fmin(*z * 5000, UINT16_MAX) : 1234;
        rows[i] = i % 11 == 5 ? UINT16_MAX : rows[i]; /* no reading */
        if (i % pitch < width)
            *z = rows[i] == UINT16_MAX ? 0 : (float)rows[i] / 5000;
        out[i] = -7;
    }
    ASSERT_OK(cw_depth_filter(&image, &options, other, 0, &error));
    image.pixels = rows;
    image.format = CW_DEPTH_UINT16;
    image.scale = 5000;
    image.pitch = pitch * sizeof *rows;
    options.scratch = calloc(1, cw_depth_scratch_bytes(image.width, image.height));
    ASSERT_OK(cw_depth_filter(&image, &options, out, pitch * sizeof *out, &error));
    free(options.scratch);
    for (size_t i = 0; i < count; i++)
        expect_near(out[i], i % pitch < width ? other[i / pitch * width + i % pitch] : -7, 0);
}
END_TEST

static void expect_floor(const cw_depth_level *level)
{
    for (int v = -CW_PLANE_ROWS; v < level->height + CW_PLANE_ROWS; v++) {
        for (int u = -CW_PLANE_COLUMNS; u < level->width + CW_PLANE_COLUMNS; u++) {
            const int at = v * level->pitch + u;
            if (u < 0 || v < 0 || u >= level->width || v >= level->height) {
                expect_near(isnan(level->point[2][at]) && isnan(level->normal[0][at]), true, 0);
            } else if (v >= 5 && v < level->height - 5) {
                /* The camera is 1 above the floor, and looks down at 45 degrees. */
                expect_near(level->point[1][at] + level->point[2][at], sqrt(2), 2e-3);
                expect_near(level->normal[1][at] + level->normal[2][at], -sqrt(2), 1e-4);
            }
        }
    }
}

START_TEST(every_level_of_a_reused_frame_shows_the_floor)
{
    const size_t bytes = cw_depth_frame_bytes(401, 333, 3);
    void *memory = malloc(bytes);
    ck_assert_ptr_nonnull(memory);
    memset(memory, CW_PLANE_FILL, bytes);
    cw_depth_frame frame;
    for (int pass = 0; pass < 2; pass++) {
        shoot((const uint32_t[]){401, 333}, pass ? 1 : 4, 0, 0);
        image.pitch = image.width * sizeof(float);
        frame = cw_depth_frame_at(memory, 401, 333, 3, &camera.intrinsics);
        ASSERT_OK(cw_depth_frame_fill(&frame, &image, &options, &error));
    }
    for (int i = 0; i < 3; i++)
        expect_floor(&frame.levels[i]);
    free(memory);
}
END_TEST

#define REFUSED(change, status, word)                                                              \
    do {                                                                                           \
        shoot(sizes[4], 0, 0, 0);                                                                  \
        change;                                                                                    \
        ASSERT_FAILS(cw_depth_normals(&image, &camera.intrinsics, &options, out, 0, &error),       \
                     status, word);                                                                \
    } while (0)

START_TEST(bad_arguments_are_named)
{
    REFUSED(image.pixels = NULL, CW_ERROR_ARGUMENT, "NULL");
    REFUSED(image.height = 0, CW_ERROR_ARGUMENT, "empty");
    REFUSED(image.width = CW_MAX_IMAGE_SIDE + 1, CW_ERROR_LIMIT, "limit");
    REFUSED(image.pitch = 32, CW_ERROR_ARGUMENT, "pitch");
    REFUSED(image.pitch = 130, CW_ERROR_ARGUMENT, "aligned");
    REFUSED((image.format = CW_DEPTH_UINT16, image.scale = 0), CW_ERROR_ARGUMENT, "scale");
    REFUSED(image.memory = CW_MEMORY_DEVICE, CW_ERROR_ARGUMENT, "device memory");
    REFUSED(camera.intrinsics.fy = 0, CW_ERROR_ARGUMENT, "fy");
    REFUSED(camera.intrinsics.cx = NAN, CW_ERROR_ARGUMENT, "principal");
    REFUSED(options.sigma_depth = NAN, CW_ERROR_ARGUMENT, "sigma_depth");
    ASSERT_FAILS(cw_depth_filter(&image, NULL, NULL, 0, &error), CW_ERROR_ARGUMENT, "output");
    ASSERT_FAILS(cw_cloud_normals(NULL, NULL, out, 0, &error), CW_ERROR_ARGUMENT, "NULL");
}
END_TEST

void add_tests(TCase *tests)
{
    const int size_count = sizeof sizes / sizeof *sizes;
    tcase_add_loop_test(tests, filter_and_halving_are_weighted_means, 0, size_count);
    tcase_add_loop_test(tests, normals_follow_their_definition, 0, size_count);
    tcase_add_loop_test(tests, back_ends_and_clouds_agree, 0, size_count);
    tcase_add_loop_test(tests, pitched_16_bit_rows_give_the_same_depths, 0, size_count);
    tcase_add_test(tests, normals_do_not_bridge_a_step_and_reach_the_border);
    tcase_add_loop_test(tests, odd_values_are_no_reading_and_a_line_has_no_normal, 0, 5);
    tcase_add_test(tests, bad_arguments_are_named);
    if (test_backend() != CW_BACKEND_CUDA) /* test_device.c has the frame in device memory */
        tcase_add_test(tests, every_level_of_a_reused_frame_shows_the_floor);
}
