/* Maps of rendered scenes, against the solids themselves. */
#include "mapping.h"
#include "support/random.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif
#include <stdlib.h>

enum {
    SOLIDS = 9,
    SCENES = SEED_COUNT(12, 2)
};

typedef struct scene {
    uint64_t seed;
    cw_map_def def;
    double middle[3];
    test_solid solids[SOLIDS]; /* the first is the room */
    double pose[7];            /* the latest frame's true pose and depths */
    float truth[PIXELS], depths[PIXELS];
    cw_depth_image image;
} scene;

static void point_near(scene *s, double reach, double point[3])
{
    for (int k = 0; k < 3; k++)
        point[k] = s->middle[k] + random_between(&s->seed, -reach, reach);
}

/* Each margin in turn is made the large one, so that the others cannot cover for it. */
static scene *random_scene(int number)
{
    static scene s;
    s = (scene){.seed = 77 + number, .def = CW_MAP_DEF_INIT};
    s.def.cell_size = random_between(&s.seed, 0.04, 0.08);
    double *margins[] = {&s.def.depth_error, &s.def.depth_growth, &s.def.position_error,
                         &s.def.rotation_error, &s.def.pixel_error};
    if (number % 6 < COUNT(margins))
        *margins[number % 6] *= 8;
    point_near(&s, number % 2 ? 3e4 : 1, s.middle);
    for (int i = 1; i < SOLIDS; i++) {
        test_solid *solid = &s.solids[i];
        solid->kind = i == 1 ? SOLID_BOX : i == 2 ? SOLID_SPHERE : SOLID_ROD;
        solid->radius = i == 2 ? 0.2 : 2.8 / camera_of_size(WIDTH, HEIGHT).intrinsics.fx;
        point_near(&s, 0.5, solid->a);
        point_near(&s, 0.5, solid->b);
    }
    for (int k = 0; k < 3; k++) {
        s.solids[1].b[k] = s.solids[1].a[k] + random_between(&s.seed, 0.02, 0.3);
        s.solids[0].a[k] = s.middle[k] - 1.71;
        s.solids[0].b[k] = s.middle[k] + 1.73;
    }
    s.solids[0].kind = SOLID_BOX;
    return &s;
}

static void turn(const double q[4], const double v[3], double out[3])
{
    double t[3];
    for (int k = 0; k < 3; k++)
        t[k] = 2 * (q[(k + 1) % 3] * v[(k + 2) % 3] - q[(k + 2) % 3] * v[(k + 1) % 3]);
    for (int k = 0; k < 3; k++)
        out[k] =
            v[k] + q[3] * t[k] + q[(k + 1) % 3] * t[(k + 2) % 3] - q[(k + 2) % 3] * t[(k + 1) % 3];
}

/* Moves and turns a pose by all that the margins allow. */
static void spoil_pose(scene *s, double pose[7])
{
    double step[3];
    double other[4];
    random_unit(&s->seed, 3, step);
    random_unit(&s->seed, 4, other);
    double dot = 0;
    for (int k = 0; k < 4; k++)
        dot += other[k] * pose[3 + k];
    const double half = s->def.rotation_error / 2;
    for (int k = 0; k < 4; k++)
        pose[3 + k] = cos(half) * pose[3 + k] +
                      sin(half) * (other[k] - dot * pose[3 + k]) / sqrt(1 - dot * dot);
    for (int k = 0; k < 3; k++)
        pose[k] += step[k] * s->def.position_error;
}

/* A frame of the first `count` solids, with its errors at their limits. */
static cw_map_frame shoot(scene *s, size_t count)
{
    double eye[3];
    double target[3];
    random_unit(&s->seed, 3, eye);
    for (int k = 0; k < 3; k++)
        eye[k] = s->middle[k] + 1.6 * eye[k];
    point_near(s, 0.5, target);
    look_at(eye, target, s->pose);
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    s->image = render_depth(&camera, s->pose, s->solids, count, s->truth);
    s->image.pixels = s->depths;
    const uint64_t style = random_bits(&s->seed) % 3;
    for (int i = 0; i < PIXELS; i++) {
        const double z = s->truth[i];
        const double most = s->def.depth_error + s->def.depth_growth * z * z;
        const double share = style == 0 ? random_between(&s->seed, -0.7, 1) : style == 1 ? 1 : -0.7;
        s->depths[i] = random_bits(&s->seed) % 4000 ? (float)(z + share * most) : NAN;
    }
    cw_map_frame frame = frame_of(&s->image);
    *(style == 1 ? &frame.intrinsics.cx : &frame.intrinsics.cy) += s->def.pixel_error;
    memcpy(frame.pose, s->pose, sizeof frame.pose);
    spoil_pose(s, frame.pose);
    return frame;
}

/* A point of a solid, mostly on its surface. */
static void point_of(scene *s, const test_solid *solid, double point[3])
{
    double outward[3];
    random_unit(&s->seed, 3, outward);
    const double along = solid->kind == SOLID_ROD ? random_between(&s->seed, 0, 1) : 0;
    const uint64_t face = random_bits(&s->seed) % 7;
    for (uint64_t k = 0; k < 3; k++)
        if (solid->kind != SOLID_BOX)
            point[k] =
                solid->a[k] + along * (solid->b[k] - solid->a[k]) + solid->radius * outward[k];
        else if (face / 2 == k || (face == 6 && solid == s->solids))
            point[k] = face % 2 ? solid->a[k] : solid->b[k];
        else
            point[k] = random_between(&s->seed, solid->a[k], solid->b[k]);
}

static int free_points_of_solids(scene *s, cw_map *map)
{
    int wrong = 0;
    for (int i = 0; i < 4000 * SOLIDS; i++) {
        double point[3];
        point_of(s, &s->solids[i % SOLIDS], point);
        wrong += cw_map_cell_at(map, point) == CW_CELL_FREE;
    }
    return wrong;
}

START_TEST(no_cell_that_an_obstacle_touches_is_free)
{
    scene *s = random_scene(_i);
    cw_map *map = map_of(&s->def);
    for (int i = 0; i < 10; i++) {
        const cw_map_frame frame = shoot(s, SOLIDS);
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
        ck_assert_int_eq(free_points_of_solids(s, map), 0);
    }
    ck_assert_double_gt(map_info(map).free_volume, 2);
    cw_map_destroy(map);
}
END_TEST

START_TEST(no_measured_point_of_a_new_obstacle_stays_free)
{
    scene *s = random_scene(_i);
    cw_map *map = map_of(&s->def);
    ASSERT_OK(cw_map_declare_free(map, s->solids[0].a, s->solids[0].b, &error));
    const cw_map_frame frame = shoot(s, SOLIDS);
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    const cw_intrinsics camera = camera_of_size(WIDTH, HEIGHT).intrinsics;
    int wrong = 0;
    for (int v = 0; v < HEIGHT; v++)
        for (int u = 0; u < WIDTH; u++) {
            const double z = s->truth[v * WIDTH + u];
            double point[3];
            turn(s->pose + 3,
                 POINT(z * (u - camera.cx) / camera.fx, z * (v - camera.cy) / camera.fy, z), point);
            for (int k = 0; k < 3; k++)
                point[k] += s->pose[k];
            wrong += s->depths[v * WIDTH + u] <= s->def.range &&
                     cw_map_cell_at(map, point) == CW_CELL_FREE;
        }
    ck_assert_int_eq(wrong, 0);
    ck_assert_double_gt(map_info(map).free_volume, 20);
    cw_map_destroy(map);
}
END_TEST

/* A perfect camera needs no margins, but still has no rays between its pixels. The corners of a
 * box, and the ends of the thinnest rod allowed, reach just into their cells. */
START_TEST(corners_between_the_rays_are_not_free)
{
    const double poke = 1e-3;
    const double radius = 2.2 / camera_of_size(WIDTH, HEIGHT).intrinsics.fx;
    const double end = 0.3 + poke - radius;
    scene *s = random_scene(2 * _i);
    s->def = (cw_map_def){sizeof s->def, 0.05, 4, 0, 0, 0, 0, 0, 1, 0};
    const test_solid solids[] = {{SOLID_BOX, {-2, -2, -2}, {2, 2, 2}, 0},
                                 {SOLID_BOX,
                                  {-0.1 - poke, -0.1 - poke, -0.1 - poke},
                                  {0.1 + poke, 0.1 + poke, 0.1 + poke},
                                  0},
                                 {SOLID_ROD, {-end, 0.32, 0.02}, {end, 0.32, 0.02}, radius}};
    cw_map *map = map_of(&s->def);
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    for (int i = 0; i < 20; i++) {
        double eye[3];
        random_unit(&s->seed, 3, eye);
        cw_map_frame frame = frame_of(&s->image);
        look_at(POINT(1.7 * eye[0], 1.7 * eye[1], 1.7 * eye[2]), POINT(0, 0, 0), frame.pose);
        s->image = render_depth(&camera, frame.pose, solids, COUNT(solids), s->depths);
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
        int wrong = 0;
        for (int corner = 0; corner < 8; corner++) {
            double point[3];
            for (int k = 0; k < 3; k++)
                point[k] = corner >> k & 1 ? solids[1].a[k] : solids[1].b[k];
            wrong += cw_map_cell_at(map, point) == CW_CELL_FREE;
        }
        for (int side = -1; side <= 1; side += 2)
            wrong += cw_map_cell_at(map, POINT(side * (end + radius), 0.32, 0.02)) == CW_CELL_FREE;
        ck_assert_int_eq(wrong, 0);
    }
    ck_assert_double_gt(map_info(map).free_volume, 20);
    cw_map_destroy(map);
}
END_TEST

START_TEST(the_greatest_integer_is_no_reading)
{
    static uint16_t depths[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        depths[i] = UINT16_MAX - _i;
    depths[0] = 1000; /* a frame needs a reading in range */
    const cw_depth_image image = {sizeof image,    depths, WIDTH,         HEIGHT, 0,
                                  CW_DEPTH_UINT16, 1000,   CW_MEMORY_HOST};
    const cw_map_frame frame = frame_of(&image);
    cw_map *map = map_of(NULL);
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0, 0, 2)), _i ? CW_CELL_FREE : CW_CELL_UNKNOWN);
    cw_map_destroy(map);
}
END_TEST

/* On CUDA, with the image and the mask in device memory, on a stream of our own. */
static void fuse_in_place(cw_map *map, cw_map_frame frame, size_t mask_bytes)
{
#ifdef CW_WITH_CUDA
    if (test_backend() == CW_BACKEND_CUDA) {
        cw_depth_image image = *frame.image;
        const size_t bytes = image.pitch * image.height;
        char *memory;
        cudaStream_t stream;
        image.memory = CW_MEMORY_DEVICE;
        frame.image = &image;
        ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "device memory");
        ck_assert(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) &&
                  !cudaMalloc((void **)&memory, bytes + mask_bytes) &&
                  !cudaMemcpyAsync(memory, image.pixels, bytes, cudaMemcpyHostToDevice, stream) &&
                  !cudaMemcpyAsync(memory + bytes, frame.mask, mask_bytes, cudaMemcpyHostToDevice,
                                   stream));
        image.pixels = memory;
        frame.mask = (const uint8_t *)memory + bytes;
        frame.stream = stream;
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
        ck_assert(!cudaFree(memory) && !cudaStreamDestroy(stream));
        return;
    }
#endif
    (void)mask_bytes;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
}

START_TEST(back_ends_formats_and_pitches_agree)
{
    static uint16_t padded[HEIGHT][WIDTH + 5];
    static uint8_t mask[HEIGHT][WIDTH + 3];
    scene *s = random_scene(_i);
    cw_map *maps[3] = {map_of(&s->def), map_of(&s->def), map_of(&s->def)};
    for (int i = 0; i < 5; i++) {
        cw_map_frame frame = shoot(s, SOLIDS - i);
        for (int v = 0; v < HEIGHT; v++)
            for (int u = 0; u < WIDTH; u++) {
                float *depth = &s->depths[v * WIDTH + u];
                padded[v][u] = (uint16_t)fmaxf(*depth * 1000, 0);
                mask[v][u] = u / 16 == i && v > 70;
                *depth = mask[v][u] ? 0 : padded[v][u];
            }
        s->image.scale = 1000;
        const cw_depth_image image = {sizeof image,   padded,          WIDTH, HEIGHT,
                                      sizeof *padded, CW_DEPTH_UINT16, 1000,  CW_MEMORY_HOST};
        cw_map_frame other = frame;
        other.image = &image;
        other.mask = *mask;
        other.mask_pitch = sizeof *mask;
        other.threads = 3;
        frame.backend = CW_BACKEND_SCALAR;
        frame.threads = 1;
        ASSERT_OK(cw_map_fuse(maps[0], &frame, &error));
        ASSERT_OK(cw_map_fuse(maps[1], &other, &error));
        fuse_in_place(maps[2], other, sizeof mask);
    }
    ck_assert_double_gt(map_info(maps[0]).free_volume, 1);
    assert_same_cells(maps[0], maps[1]);
    assert_same_cells(maps[0], maps[2]);
    for (int i = 0; i < 3; i++)
        cw_map_destroy(maps[i]);
}
END_TEST

START_TEST(one_pixel_keeps_its_whole_ray_from_being_free)
{
    static float depths[PIXELS];
    const float unread[] = {0, -1, NAN, INFINITY, 0.3F, 1e30F};
    const cw_depth_image image = wall_at(3, depths);
    const cw_map_frame frame = frame_of(&image);
    const int u = 60 + 9 * _i;
    const int v = 41 + 11 * _i;
    depths[v * WIDTH + u] = unread[_i];
    cw_map *map = map_of(NULL);
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    const double x = (u - frame.intrinsics.cx) / frame.intrinsics.fx;
    const double y = (v - frame.intrinsics.cy) / frame.intrinsics.fy;
    for (int cm = 30; cm < 300; cm++) {
        const double z = cm / 100.0;
        ck_assert_int_ne(cw_map_cell_at(map, POINT(x * z, y * z, z)), CW_CELL_FREE);
    }
    ck_assert_int_eq(cw_map_cell_at(map, POINT(x * 2 + 0.15, y * 2, 2)), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_cell_that_an_obstacle_touches_is_free, 0, SCENES);
    tcase_add_loop_test(tests, no_measured_point_of_a_new_obstacle_stays_free, 0, SCENES);
    tcase_add_loop_test(tests, corners_between_the_rays_are_not_free, 0, SEED_COUNT(4, 1));
    tcase_add_loop_test(tests, the_greatest_integer_is_no_reading, 0, 2);
    tcase_add_loop_test(tests, back_ends_formats_and_pitches_agree, 0, SEED_COUNT(6, 2));
    tcase_add_loop_test(tests, one_pixel_keeps_its_whole_ray_from_being_free, 0, 6);
}
