/* Default radii, on surfaces sampled as scanners sample them. A probe is a line through a surface,
 * and passes if it misses every sphere. */
#include "io/path/folder.h"
#include "support/random.h"

#include <clearway/cloud_file.h>
#include <clearway/inspect.h>

#include <float.h>
#include <stdlib.h>

enum {
    PROBES = 1500,
    SEEDS = 3
};

static FILE *stream;
static size_t written;
static uint64_t seed;
static double probe_radius;
static double axes[3][3], unit; /* each cloud is turned at random, and may be in millimetres */
static cw_shape *shape;
static cw_shape_contents spheres;
static size_t sphere_count;

/* The spheres, turned and scaled back to where the points were put, in order of x. */
typedef struct ball {
    double centre[3], radius;
} ball;
static ball *balls;
static double largest_radius;

static void begin_cloud(int variant)
{
    seed = variant;
    unit = variant % SEEDS == 2 ? 1000 : 1;
    double q[4] = {0, 0, 0, 1};
    if (variant % SEEDS > 0)
        random_unit(&seed, 4, q);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        axes[i][i] = 1 - 2 * (q[j] * q[j] + q[k] * q[k]);
        axes[i][j] = 2 * (q[i] * q[j] + q[k] * q[3]);
        axes[i][k] = 2 * (q[i] * q[k] - q[j] * q[3]);
    }
    written = 0;
    probe_radius = 0;
    stream = fopen("a.pcd", "w");
    ck_assert(stream && fprintf(stream, "POINTS %9d\nFIELDS x y z\nDATA ascii\n", 0) > 0);
}

static void put_point(double x, double y, double z)
{
    for (int k = 0; k < 3; k++)
        (void)fprintf(stream, "%.7g ", unit * (x * axes[0][k] + y * axes[1][k] + z * axes[2][k]));
    (void)fputc('\n', stream);
    written++;
}

static void end_cloud(void)
{
    ck_assert(fseek(stream, 0, SEEK_SET) == 0 && fprintf(stream, "POINTS %9zu", written) > 0);
    ck_assert(fclose(stream) == 0);
}

static int by_x(const void *a, const void *b)
{
    const double first = ((const ball *)a)->centre[0], second = ((const ball *)b)->centre[0];
    return (first > second) - (first < second);
}

static void turn_back(void)
{
    free(balls);
    balls = calloc(sphere_count, sizeof *balls);
    ck_assert_ptr_nonnull(balls);
    largest_radius = 0;
    for (size_t n = 0; n < sphere_count; n++) {
        for (int i = 0; i < 3; i++)
            for (int k = 0; k < 3; k++)
                balls[n].centre[i] += axes[i][k] * spheres.primitives[n].pose[k] / unit;
        balls[n].radius = spheres.primitives[n].size[0] / unit;
        largest_radius = fmax(largest_radius, balls[n].radius);
    }
    qsort(balls, sphere_count, sizeof *balls, by_x);
}

static void load_cloud(void)
{
    end_cloud();
    cw_shape_release(shape);
    ASSERT_OK(cw_cloud_file_load("a.pcd", 0, &shape, &error));
    spheres = (cw_shape_contents)CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &spheres);
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    sphere_count = info.piece_count;
    turn_back();
}

static void tear_down(void)
{
    cw_shape_release(shape);
    shape = NULL;
    free(balls);
    balls = NULL;
    leave_folder();
}

static double noise(double sigma)
{
    return sigma * sqrt(-2 * log(1 - random_between(&seed, 0, 1))) *
           cos(random_between(&seed, 0, 2 * M_PI));
}

/* In the plane z = 1, from (x, 0). */
static void put_grid(double x, int columns, int rows, double across, double up, double sigma)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            put_point(x + column * across + noise(sigma), row * up + noise(sigma),
                      1 + noise(sigma));
}

/* Whether a sphere is within `reach` of the segment that runs `half` either way along z from a
 * point. */
static bool is_met(double x, double y, double z, double half, double reach)
{
    const double window = 1.01 * (largest_radius + reach);
    size_t first = 0;
    for (size_t step = sphere_count; step > 0; step /= 2)
        while (first + step < sphere_count && balls[first + step].centre[0] < x - window)
            first += step;
    for (const ball *it = balls + first; it < balls + sphere_count && it->centre[0] <= x + window;
         it++) {
        const double dx = it->centre[0] - x, dy = it->centre[1] - y;
        const double beyond = fabs(it->centre[2] - z) - half, dz = beyond > 0 ? beyond : 0;
        if (sqrt(dx * dx + dy * dy + dz * dz) - it->radius <= reach)
            return true;
    }
    return false;
}

/* Over a rectangle of the plane z = 1, no probe passes, and no sphere stands out by `most`. */
static void expect_closed(double left, double right, double bottom, double top, double most)
{
    int passed = 0, swollen = 0;
    for (int i = 0; i < PROBES; i++) {
        const double x = random_between(&seed, left, right), y = random_between(&seed, bottom, top);
        passed += !is_met(x, y, 1, 0.5, probe_radius);
        swollen += is_met(x, y, 1 - most, 0, 0);
    }
    ck_assert_msg(passed == 0 && swollen == 0, "%d probes passed, %d met a swollen sphere", passed,
                  swollen);
}

static const struct {
    int columns, rows, scans;
    double across, up, sigma, most;
} grids[] = {
    {40, 40, 1, 0.01, 0.01, 0, 0.008},     /* even */
    {3, 3, 1, 0.1, 0.1, 0, 0.1},           /* tiny */
    {40, 40, 1, 0.01, 0.01, 0.002, 0.035}, /* noisy */
    {60, 20, 1, 0.01, 0.03, 0, 0.02},      /* rings */
    {41, 4, 1, 0.0175, 0.175, 0, 0.12},    {100, 3, 1, 0.01, 0.2, 0.001, 0.2},
    {600, 6, 1, 0.001, 0.1, 0.003, 0.12},  {20, 20, 7, 0.03, 0.03, 0, 0.025}, /* repeated */
    {12, 12, 2, 0.03, 0.03, 0.0005, 0.08},                                    /* stacked */
    {12, 12, 5, 0.03, 0.03, 0.0005, 0.06}, {12, 12, 40, 0.03, 0.03, 0.0001, 0.06},
    {12, 12, 12, 0.03, 0.03, 0.003, 0.06}, {80, 6, 8, 0.01, 0.1, 0.001, 0.12}}; /* stacked rings */

START_TEST(rings_and_stacked_scans_are_closed)
{
    const int kind = _i / SEEDS;
    begin_cloud(_i);
    for (int scan = 0; scan < grids[kind].scans; scan++)
        put_grid(0, grids[kind].columns, grids[kind].rows, grids[kind].across, grids[kind].up,
                 grids[kind].sigma);
    load_cloud();
    const double edge = 2 * grids[kind].sigma;
    expect_closed(edge, (grids[kind].columns - 1) * grids[kind].across - edge, edge,
                  (grids[kind].rows - 1) * grids[kind].up - edge, grids[kind].most);
}
END_TEST

/* A lidar at the origin sees the wall ever more sparsely, with noise along its rays. */
START_TEST(a_spinning_lidars_wall_is_closed)
{
    const double degree = M_PI / 180, sigma = _i < SEEDS ? 0.001 : 0.005;
    begin_cloud(_i);
    for (int ring = -15; ring <= 15; ring += 2)
        for (int step = -100; step <= 375; step++) {
            const double turn = 0.2 * step * degree, range = 1 + noise(sigma) * cos(turn);
            put_point(range * tan(turn), range * tan(ring * degree) / cos(turn), range);
        }
    load_cloud();
    expect_closed(-0.3, 0.5, -0.25, 0.25, 0.07);
    expect_closed(0.5, 3, -0.28, 0.28, 0.2);
}
END_TEST

/* A depth camera at the origin looks along x, over a floor. Its depths come in steps that grow with
 * their square, and it stores missing returns as zeros. */
START_TEST(a_depth_cameras_floor_is_closed)
{
    const double focal = 130, disparity_at_1 = 350;
    begin_cloud(_i);
    for (int row = 25; row < 100; row++)
        for (int column = -60; column < 60; column++) {
            const double depth = disparity_at_1 / round(disparity_at_1 * row / focal + noise(0.3));
            const double kept = random_between(&seed, 0, 1) < 0.02 ? 0 : depth;
            put_point(kept, kept * column / focal, kept * row / focal);
        }
    load_cloud();
    probe_radius = 0.001;
    expect_closed(1.4, 2, -0.5, 0.5, 0.08);
    expect_closed(2, 4.8, -0.8, 0.8, 0.35);
}
END_TEST

START_TEST(random_samples_are_closed)
{
    begin_cloud(_i);
    for (int i = 0; i < 3000; i++)
        put_point(random_between(&seed, 0, 1), random_between(&seed, 0, 1), 1);
    load_cloud();
    probe_radius = 0.001; /* a twentieth of the mean spacing */
    expect_closed(0.04, 0.96, 0.04, 0.96, 0.1);
}
END_TEST

START_TEST(a_sparse_part_is_closed_and_swells_no_dense_one)
{
    begin_cloud(_i);
    put_grid(0, 81, 81, 0.005, 0.005, 0);
    if (_i < SEEDS)
        put_grid(0.5, 5, 5, 0.1, 0.1, 0);
    else
        put_grid(0.41, 60, 5, 0.01, 0.1, 0);
    load_cloud();
    expect_closed(0, 0.25, 0, 0.4, 0.005);
    expect_closed(0.25, 0.9, 0, 0.4, 0.15);
}
END_TEST

/* Two rings, nine points, and rings ever farther apart. */
START_TEST(a_scrap_beside_a_dense_surface_is_closed)
{
    static const double rings[] = {0, 0.01, 0.02, 0.03, 0.05, 0.08, 0.13, 0.22, 0.4, 0.9};
    const int kind = _i / SEEDS;
    begin_cloud(_i);
    put_grid(-2, 60, 60, 0.01, 0.01, 0);
    if (kind == 0)
        put_grid(0, 101, 2, 0.01, 0.1, 0.002);
    if (kind == 1)
        put_grid(0, 3, 3, 0.15, 0.15, 0);
    for (int i = 0; kind == 2 && i < 1010; i++)
        put_point(0.01 * (i % 101), rings[i / 101], 1 + noise(0.002));
    load_cloud();
    expect_closed(0.02, kind == 1 ? 0.28 : 0.98, 0.005, (double[]){0.095, 0.3, 0.9}[kind],
                  (double[]){0.15, 0.25, 0.7}[kind]);
}
END_TEST

START_TEST(a_window_stays_open)
{
    begin_cloud(_i);
    for (int row = 0; row < 60; row++)
        for (int column = 0; column < 60; column++)
            if (abs(row - 30) > 5 || abs(column - 30) > 5)
                put_point(0.01 * column + noise(0.0005), 0.01 * row + noise(0.0005), 1);
    load_cloud();
    ck_assert(!is_met(0.3, 0.3, 1, 0.5, 0.03));
}
END_TEST

START_TEST(missing_returns_and_stray_points_stay_small)
{
    begin_cloud(_i);
    put_grid(0, 60, 60, 0.01, 0.01, 0);
    for (int i = 0; i < 5000; i++)
        put_point(0, 0, i % 2 ? 0 : NAN);
    for (int i = 0; i < 30; i++)
        put_point(random_between(&seed, -2, 2), random_between(&seed, -2, 2),
                  random_between(&seed, 1.2, 4));
    load_cloud();
    expect_closed(0, 0.59, 0, 0.59, 0.008);
    ck_assert(is_met(0, 0, 0, 0, -DBL_MIN));
    for (size_t i = 0; i < sphere_count; i++)
        ck_assert_double_lt(spheres.primitives[i].size[0], 0.02 * unit);
}
END_TEST

START_TEST(a_wire_is_joined_along_its_length)
{
    begin_cloud(_i);
    put_grid(0, 40, 40, 0.005, 0.005, 0);
    put_grid(1, 20, 1, 0.05, 0, 0.001);
    load_cloud();
    expect_closed(1, 1.95, 0, 0, 0.06);
}
END_TEST

START_TEST(a_pole_is_closed_between_rings)
{
    begin_cloud(_i);
    put_grid(1, 40, 40, 0.005, 0.005, 0);
    for (int ring = 0; ring < 8; ring++)
        for (int step = -4; step <= 4; step++)
            put_point(0.02 * sin(0.3 * step), 0.15 * ring, 1.02 - 0.02 * cos(0.3 * step));
    load_cloud();
    expect_closed(-0.015, 0.015, 0, 1.05, 0.2);
}
END_TEST

START_TEST(a_cloud_without_a_surface_asks_for_a_radius)
{
    const int columns[] = {1, 2, 100, 100}, rows[] = {1, 1, 1, 2};
    begin_cloud(0);
    put_grid(0, columns[_i], rows[_i], 0.02, 0.3, 0);
    end_cloud();
    ASSERT_FAILS(cw_cloud_file_load("a.pcd", 0, &shape, &error), CW_ERROR_FORMAT, "a.pcd: ");
    ASSERT_FAILS(cw_cloud_file_load("a.pcd", 0, &shape, &error), CW_ERROR_FORMAT,
                 _i ? "(--point-radius); 0.015 " : "(--point-radius), such as");
    ASSERT_OK(cw_cloud_file_load("a.pcd", 0.015, &shape, &error));
}
END_TEST

START_TEST(two_noisy_rings_are_no_surface)
{
    begin_cloud(_i);
    put_grid(0, 200, 2, 0.005, 0.3, 0.01);
    end_cloud();
    ASSERT_FAILS(cw_cloud_file_load("a.pcd", 0, &shape, &error), CW_ERROR_FORMAT, "point radius");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, tear_down);
    tcase_add_loop_test(tests, rings_and_stacked_scans_are_closed, 0,
                        SEEDS * (sizeof grids / sizeof *grids));
    tcase_add_loop_test(tests, a_spinning_lidars_wall_is_closed, 0, 2 * SEEDS);
    tcase_add_loop_test(tests, a_depth_cameras_floor_is_closed, 0, SEEDS);
    tcase_add_loop_test(tests, random_samples_are_closed, 0, SEEDS);
    tcase_add_loop_test(tests, a_sparse_part_is_closed_and_swells_no_dense_one, 0, 2 * SEEDS);
    tcase_add_loop_test(tests, a_scrap_beside_a_dense_surface_is_closed, 0, 3 * SEEDS);
    tcase_add_loop_test(tests, a_window_stays_open, 0, SEEDS);
    tcase_add_loop_test(tests, missing_returns_and_stray_points_stay_small, 0, SEEDS);
    tcase_add_loop_test(tests, a_wire_is_joined_along_its_length, 0, SEEDS);
    tcase_add_loop_test(tests, a_pole_is_closed_between_rings, 0, SEEDS);
    tcase_add_loop_test(tests, two_noisy_rings_are_no_surface, 0, 4 * SEEDS);
    tcase_add_loop_test(tests, a_cloud_without_a_surface_asks_for_a_radius, 0, 4);
}
