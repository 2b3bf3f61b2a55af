#include "perception/track/scenes.h"
#include "support/runner.h"

#include <math.h>
#include <stdlib.h>

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    WIDTH = 331,
    HEIGHT = 250,
    PIXELS = WIDTH * HEIGHT,
    ROW = WIDTH + 3, /* of normals */
    SCALE = 5000
};

typedef struct frame {
    float points[PIXELS][4], normals[HEIGHT * ROW][4], depths[PIXELS];
    uint16_t units[PIXELS];
} frame;

/* Two frames of a room, in memory that both the test and the back end can use. */
typedef struct pair {
    _Alignas(16) frame current;
    _Alignas(16) frame previous;
    int32_t matches[PIXELS];
    cw_depth_image images[2];
    cw_organized_cloud clouds[2];
    cw_icp_level level;
    cw_icp_task task;
} pair;

static pair *two;
static void *stream;
static const double truth[7] = {0.02, -0.01, 0.015, 0.004, 0.012, -0.006, 0.999902};

/* By the vector form of a quaternion's rotation. */
static void move(const double pose[7], const float a[3], double share_of_shift, double moved[3])
{
    const double *q = pose + 3;
    const double along = q[0] * a[0] + q[1] * a[1] + q[2] * a[2];
    for (int i = 0, j = 1, k = 2; i < 3; i++, j = k, k = i - 1)
        moved[i] = (2 * q[3] * q[3] - 1) * a[i] + 2 * along * q[i] +
                   2 * q[3] * (q[j] * a[k] - q[k] * a[j]) + share_of_shift * pose[i];
}

static void render(test_camera *camera, const double pose[7], bool intruder, frame *f)
{
    const test_solid solids[] = {{SOLID_BOX, {-1, -1, -1}, {0.9, 0.7, 2}, 0},
                                 {SOLID_SPHERE, {0.3, 0.2, 1.2}, {0, 0, 0}, 0.25},
                                 {SOLID_BOX, {-0.9, -0.8, 1.93}, {0, 0.3, 2.1}, 0}};
    const cw_depth_image image = render_depth(camera, pose, solids, 2 + intruder, f->depths);
    for (int i = 0; i < PIXELS; i++) {
        f->units[i] = (uint16_t)lroundf(f->depths[i] * SCALE);
        f->depths[i] = (float)f->units[i] / SCALE;
    }
    ASSERT_OK(cw_depth_points(&image, &camera->intrinsics, NULL, f->points[0], 0, &error));
    ASSERT_OK(cw_depth_normals(&image, &camera->intrinsics, NULL, f->normals[0],
                               sizeof(float[ROW][4]), &error));
}

/* Form 0 is points, 1 is float depths and 2 is 16-bit depths. */
static cw_icp_view view_of(const frame *f, int side, int form)
{
    const cw_memory memory = test_backend() == CW_BACKEND_CUDA ? CW_MEMORY_DEVICE : CW_MEMORY_HOST;
    two->clouds[side] = (cw_organized_cloud){
        sizeof(cw_organized_cloud), f->points[0], WIDTH, HEIGHT, 16, 0, memory};
    two->images[side] = (cw_depth_image){sizeof(cw_depth_image), f->depths, WIDTH, HEIGHT, 0,
                                         CW_DEPTH_FLOAT,         1,         memory};
    if (form == 2) {
        two->images[side].pixels = f->units;
        two->images[side].format = CW_DEPTH_UINT16;
        two->images[side].scale = SCALE;
    }
    return (cw_icp_view){form ? &two->images[side] : NULL, form ? NULL : &two->clouds[side],
                         f->normals[0], sizeof(float[ROW][4])};
}

static void set_up(int form, bool intruder)
{
    static pair on_host;
    two = &on_host;
#ifdef CW_WITH_CUDA
    if (test_backend() == CW_BACKEND_CUDA) {
        ck_assert(!cudaMallocManaged((void **)&two, sizeof *two, cudaMemAttachGlobal));
        ck_assert(!cudaStreamCreateWithFlags((cudaStream_t *)&stream, cudaStreamNonBlocking));
    }
#endif
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    camera.holes = 0.02;
    two->task = (cw_icp_task)CW_ICP_TASK_INIT;
    render(&camera, two->task.guess, false, &two->previous);
    render(&camera, truth, intruder, &two->current);
    two->level =
        (cw_icp_level){view_of(&two->current, 0, form), view_of(&two->previous, 1, form), 0};
    two->task.intrinsics = camera.intrinsics;
    two->task.levels = &two->level;
    two->task.matches = two->matches;
    two->task.stream = stream;
}

static cw_icp_report run(double robust, uint32_t threads)
{
    cw_icp_def def = CW_ICP_DEF_INIT;
    def.backend = test_backend();
    def.robust = robust;
    def.widening = 1;
    def.threads = threads;
    cw_icp *icp = NULL;
    cw_icp_report report = CW_ICP_REPORT_INIT;
    ASSERT_OK(cw_icp_create(&def, &icp, &error));
    ASSERT_OK(cw_icp_start(icp, &two->task, &error));
    ASSERT_OK(cw_icp_finish(icp, &report, &error));
    cw_icp_destroy(icp);
    return report;
}

static const float *normal_at(const frame *f, int pixel)
{
    const float *normal = f->normals[pixel / WIDTH * ROW + pixel % WIDTH];
    return normal[0] != 0 || normal[1] != 0 || normal[2] != 0 ? normal : NULL;
}

static int expected_match(int pixel)
{
    double s[3], m[3], at[2];
    if (!normal_at(&two->current, pixel))
        return CW_MATCH_NO_SOURCE;
    move(two->task.guess, two->current.points[pixel], 1, s);
    move(two->task.guess, normal_at(&two->current, pixel), 0, m);
    if (!cw_intrinsics_project(&two->task.intrinsics, s, at) || fmin(at[0], at[1]) < -0.5 ||
        at[0] >= WIDTH - 0.5 || at[1] >= HEIGHT - 0.5)
        return CW_MATCH_OUTSIDE;
    const int target = (int)(lround(at[1]) * WIDTH + lround(at[0]));
    const float *d = two->previous.points[target], *n = normal_at(&two->previous, target);
    if (!n)
        return CW_MATCH_NO_TARGET;
    if (hypot(hypot(s[0] - d[0], s[1] - d[1]), s[2] - d[2]) > 0.1)
        return CW_MATCH_TOO_FAR;
    return m[0] * n[0] + m[1] * n[1] + m[2] * n[2] < cos(M_PI / 6) ? CW_MATCH_TOO_TURNED : target;
}

/* Adds a match's terms, and after them its squared residual. */
static void add_terms(int pixel, int target, double *sums)
{
    double s[3];
    move(two->task.guess, two->current.points[pixel], 1, s);
    const float *d = two->previous.points[target], *n = normal_at(&two->previous, target);
    const double r[7] = {s[1] * n[2] - s[2] * n[1],
                         s[2] * n[0] - s[0] * n[2],
                         s[0] * n[1] - s[1] * n[0],
                         n[0],
                         n[1],
                         n[2],
                         n[0] * (d[0] - s[0]) + n[1] * (d[1] - s[1]) + n[2] * (d[2] - s[2])};
    for (int i = 0; i < 7; i++)
        for (int j = i; j < 7; j++)
            *sums++ += r[i] * r[j];
}

START_TEST(matches_and_sums_are_those_of_a_plain_loop)
{
    set_up(_i % 3, false);
    memcpy(two->task.guess, (double[]){0.03, 0.01, -0.02, 0, 0.028, 0, sqrt(1 - 0.028 * 0.028)},
           sizeof truth);
    for (int i = 0; i < 2000; i++)
        two->previous.normals[100 * ROW + i][2] *= -1; /* some then face the other way */
    cw_icp_task *task = &two->task;
    const cw_intrinsics camera = task->intrinsics;
    if (_i == 3) { /* the same images, as level 2 of a camera four times as fine */
        task->intrinsics =
            (cw_intrinsics){4 * camera.fx, 4 * camera.fy, 4 * camera.cx, 4 * camera.cy};
        task->first_level = 2;
    }
    const cw_icp_report report = run(0, 0);
    task->intrinsics = camera;

    double sums[CW_ICP_TERMS + 1] = {0};
    uint32_t seen[6] = {0}, differing = 0;
    for (int i = 0; i < PIXELS; i++) {
        const int match = two->matches[i];
        differing += match != expected_match(i);
        seen[match < 0 ? -match : 0]++;
        if (match >= 0)
            add_terms(i, match, sums);
    }
    ck_assert_uint_lt(differing, PIXELS / 2000); /* floats round a few across a limit */
    for (int i = 0; i < 6; i++)
        ck_assert_uint_gt(seen[i], PIXELS / 1000);
    for (int i = 0; i < CW_ICP_TERMS; i++)
        ck_assert_double_eq_tol(report.sums[i], sums[i], 0.01 + 1e-4 * fabs(sums[i]));
    ck_assert_uint_eq(report.fit.inliers, seen[0]);
    ck_assert_uint_eq(report.fit.valid, PIXELS - seen[-CW_MATCH_NO_SOURCE]);
    ck_assert_double_eq_tol(report.fit.residual, sqrt(sums[CW_ICP_TERMS] / seen[0]), 1e-6);
    assert_near(report.pose, task->guess, 1e-7, 1e-6);
}
END_TEST

START_TEST(the_motion_is_found_with_any_number_of_threads)
{
    set_up(_i, false);
    two->level.iterations = 30;
    const cw_icp_report one = run(2, 1), three = run(2, 3);
    assert_near(one.pose, truth, 3e-4, 3e-4);
    ck_assert(one.fit.iterations < 30 && one.fit.agreement > 0.95 && one.fit.conditioning > 0.01);
    ck_assert_mem_eq(one.pose, three.pose, sizeof one.pose);
    ck_assert_mem_eq(one.sums, three.sums, sizeof one.sums);
}
END_TEST

START_TEST(the_greatest_16_bit_value_is_no_reading)
{
    set_up(2, false);
    for (int i = 0; i < PIXELS; i++)
        two->current.units[i] = UINT16_MAX - _i;
    ck_assert_int_eq(run(0, 0).fit.valid > 0, _i);
}
END_TEST

START_TEST(robust_weights_discount_an_intruder)
{
    set_up(0, true);
    two->level.iterations = 30;
    memcpy(two->task.guess, truth, sizeof truth);
    const double plain = fabs(run(0, 0).pose[2] - truth[2]);
    ck_assert_double_gt(plain, 0.005);
    ck_assert_double_lt(fabs(run(2, 0).pose[2] - truth[2]), plain / 4);
}
END_TEST

START_TEST(reprojection_undoes_projection)
{
    const cw_intrinsics camera = cw_intrinsics_at_level(&(cw_intrinsics){400, 800, 320, 240}, 2);
    double pixel[2], point[3];
    ck_assert(!cw_intrinsics_project(&camera, (double[]){1, 1, 0}, pixel));
    ck_assert(cw_intrinsics_project(&camera, (double[]){1, -0.5, 2}, pixel));
    ck_assert(pixel[0] == 130 && pixel[1] == 10);
    cw_intrinsics_reproject(&camera, pixel, 2, point);
    ck_assert(point[0] == 1 && point[1] == -0.5 && point[2] == 2);
}
END_TEST

START_TEST(a_bad_task_is_named_and_has_no_report)
{
    set_up(0, false);
    cw_icp *icp = NULL;
    cw_icp_def def = CW_ICP_DEF_INIT;
    def.angle = NAN;
    ASSERT_FAILS(cw_icp_create(&def, &icp, &error), CW_ERROR_ARGUMENT, "angle");
    ASSERT_OK(cw_icp_create(NULL, &icp, &error));
    cw_icp_report report = CW_ICP_REPORT_INIT;
    ASSERT_OK(cw_icp_start(icp, &two->task, &error));
    ASSERT_OK(cw_icp_finish(icp, &report, &error));
    two->clouds[1].height--;
    ASSERT_FAILS(cw_icp_start(icp, &two->task, &error), CW_ERROR_ARGUMENT, "differ in size");
    ASSERT_FAILS(cw_icp_finish(icp, &report, &error), CW_ERROR_ARGUMENT, "no ICP task");
    two->level.current.normal_pitch = 16;
    ASSERT_FAILS(cw_icp_start(icp, &two->task, &error), CW_ERROR_ARGUMENT, "pitch");
    two->level.current.points = NULL;
    ASSERT_FAILS(cw_icp_start(icp, &two->task, &error), CW_ERROR_ARGUMENT, "either");
    two->task.first_level = UINT32_MAX;
    ASSERT_FAILS(cw_icp_start(icp, &two->task, &error), CW_ERROR_LIMIT, "levels");
    two->task.guess[0] = NAN;
    ASSERT_FAILS(cw_icp_start(icp, &two->task, &error), CW_ERROR_ARGUMENT, "guess");
    cw_icp_destroy(icp);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, matches_and_sums_are_those_of_a_plain_loop, 0, 4);
    tcase_add_loop_test(tests, the_motion_is_found_with_any_number_of_threads, 0, 3);
    tcase_add_loop_test(tests, the_greatest_16_bit_value_is_no_reading, 0, 2);
    tcase_add_test(tests, robust_weights_discount_an_intruder);
    tcase_add_test(tests, reprojection_undoes_projection);
    tcase_add_test(tests, a_bad_task_is_named_and_has_no_report);
}
