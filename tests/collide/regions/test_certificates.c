/* Lasting certificates against the oracle. On CUDA, each test goes through device memory. */
#include "collide/random_scene.h"
#include "shape/map_shape.h"
#include "support/random.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#define NONE CW_NO_INDEX

static cw_certificates *set_for(cw_checker *checker)
{
    cw_certificates *set;
    ASSERT_OK(cw_certificates_create(checker, &set, &error));
    return set;
}

static void destroy(cw_certificates *set, cw_checker *checker)
{
    cw_certificates_destroy(set);
    cw_checker_destroy(checker);
}

static uint32_t grow(cw_certificates *set, const double *state, double extent)
{
    uint32_t certificate;
    ASSERT_OK(cw_certificates_grow(set, state, extent, &certificate, &error));
    return certificate;
}

typedef struct one_test {
    double from[7], to[7];
    uint32_t first, second;
    uint8_t verdict;
} one_test;

static void run_as_batch(cw_certificates *set, one_test *test, cw_memory memory)
{
    cw_certificates_batch batch = CW_CERTIFICATES_BATCH_INIT;
    batch.count = 1;
    batch.from = test->from;
    batch.to = test->to;
    batch.first = &test->first;
    batch.second = &test->second;
    batch.verdicts = &test->verdict;
    batch.memory = memory;
    ASSERT_OK(cw_certificates_test_batch(set, &batch, &error));
}

/* States have room for seven numbers. */
static bool holds(cw_certificates *set, uint32_t first, uint32_t second, const double *from,
                  const double *to)
{
    one_test test = {.first = first, .second = second, .verdict = CW_VERDICT_BLOCKED};
    memcpy(test.from, from, sizeof test.from);
    memcpy(test.to, to ? to : from, sizeof test.to);
#ifdef CW_WITH_CUDA
    if (test_backend() == CW_BACKEND_CUDA) {
        static one_test *device;
        if (!device)
            ck_assert_int_eq(cudaMalloc((void **)&device, sizeof test), cudaSuccess);
        ck_assert(!cudaMemcpy(device, &test, sizeof test, cudaMemcpyHostToDevice));
        run_as_batch(set, device, CW_MEMORY_DEVICE);
        ck_assert(!cudaMemcpy(&test, device, sizeof test, cudaMemcpyDeviceToHost));
        ck_assert_int_ne(test.verdict, CW_VERDICT_BLOCKED);
        return test.verdict == CW_VERDICT_FREE;
    }
#endif
    cw_verdict verdict;
    ASSERT_OK(cw_certificates_test(set, first, second, from, to, &verdict, &error));
    run_as_batch(set, &test, CW_MEMORY_HOST);
    ck_assert(verdict == test.verdict && verdict != CW_VERDICT_BLOCKED);
    return verdict == CW_VERDICT_FREE;
}

/* With the margin at the oracle's clearance nothing may be certified, and with less much is. */
START_TEST(a_certified_motion_is_never_within_the_margin)
{
    random_scene *scene = random_scene_create(_i);
    int certified = 0;
    for (int n = 0; n < 40; n++) {
        double from[7] = {0}, to[7] = {0};
        random_scene_motion(scene, from, to);
        const oracle_bracket truth = random_scene_truth(scene, from, to, 1);
        const bool clear = truth.lower > 0;
        for (int tight = 0; tight < 2; tight++) {
            cw_checker *checker = checker_for(scene->robot, scene->world,
                                              tight && clear ? truth.upper : 0, scene->tolerance);
            cw_certificates *set = set_for(checker);
            const uint32_t first = grow(set, from, 0), second = grow(set, to, 0);
            const bool held = holds(set, first, second, from, to);
            ck_assert_msg(!held || (!tight && clear), "UNSOUND: clearance <= %g", truth.upper);
            certified += held;
            destroy(set, checker);
        }
    }
    ck_assert_int_gt(certified, 0);
    random_scene_destroy(scene);
}
END_TEST

/* A rod is its own hull and a wall its own face, so only the dilation stands between a motion and
 * a false proof. Each is slid as near to the wall as is certified. Odd rounds are on a map. */
START_TEST(a_turning_rod_is_certified_close_to_a_wall_but_never_through_its_margin)
{
    const cw_motion motion = _i % MOTION_KINDS;
    const double wall = _i % 2 ? 5e6 : 0, margin = 0.125;
    static test_mesh rod, sheet;
    rod.count = sheet.count = 0;
    mesh_add_segment(&rod, XYZ(0.1, 0, 0), XYZ(1, 0, 0));
    mesh_add_sheet(&sheet, wall, 50);
    const cw_mesh_def rod_def = mesh_def(&rod), sheet_def = mesh_def(&sheet);
    oracle_body *moving = oracle_body_create(&rod_def, NULL);
    oracle_body *fixed = oracle_body_create(&sheet_def, NULL);
    const oracle_frame still = oracle_frame_of_pose(NULL);
    cw_checker *checker = checker_of(rod_def, motion, sheet_def, margin, 1e-4);
    cw_certificates *set = set_for(checker);
    const uint32_t region = grow(set, FLAT(motion, wall - 3, 0, 0), 10);
    uint64_t seed = (uint64_t)_i;
    for (int n = 0; n < 100; n++) {
        double from[7], to[7], out = -4, in = 2;
        random_pose(&seed, 1, from);
        random_pose(&seed, 1, to);
        if (motion == CW_MOTION_PLANAR)
            to[2] = (from[2] *= 3) + random_between(&seed, -3, 3);
        const double shift = to[0] - from[0];
        for (int round = 0; round <= 18; round++) {
            const double x = round < 18 ? (out + in) / 2 : out;
            from[0] = wall + x;
            to[0] = wall + x + shift;
            *(holds(set, region, NONE, from, to) ? &out : &in) = x;
        }
        const oracle_rigid_track rigid = oracle_rigid_motion(motion, from, to);
        const oracle_bracket truth = oracle_clearance(moving, &rigid.track, fixed, &still, 9, 1e-6);
        ck_assert_double_gt(truth.upper, margin);
        ck_assert_double_lt(truth.lower, margin + 0.1);
    }
    oracle_body_destroy(moving);
    oracle_body_destroy(fixed);
    destroy(set, checker);
}
END_TEST

START_TEST(a_half_turn_is_certified_only_if_both_ways_round_are)
{
    test_mesh rod = {0}, sheet = {0};
    mesh_add_segment(&rod, XYZ(0, 0, 0), XYZ(1, 0, 0));
    mesh_add_sheet(&sheet, 0, 5);
    cw_checker *checker = checker_of(mesh_def(&rod), _i, mesh_def(&sheet), 0, 0);
    cw_certificates *set = set_for(checker);
    const uint32_t region = grow(set, FLAT(_i, -3, 0, 0), 0);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double *start = FLAT(_i, -0.5, 0, sign * M_PI_2);
        ck_assert(!holds(set, region, NONE, start, FLAT(_i, -0.5, 0, -sign * M_PI_2)));
        ck_assert(!holds(set, region, NONE, start, FLAT(_i, -0.5, 0, 3 * sign * M_PI_2)));
        ck_assert(holds(set, region, NONE, start, FLAT(_i, -0.5, 0, 2.9 * sign * M_PI_2)));
    }
    ck_assert(holds(set, region, NONE, FLAT(_i, -1.1, 0, 0), FLAT(_i, -1.1, 0, M_PI)));
    destroy(set, checker);
}
END_TEST

START_TEST(a_motion_passes_from_one_region_to_the_next_only_where_they_overlap)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 0);
    cw_certificates *set = set_for(checker);
    const double *from = FLAT(_i, -9, 0, 0), *to = FLAT(_i, -9, 4, 0.3);
    const uint32_t first = grow(set, from, 3), second = grow(set, to, 3);
    ck_assert(!holds(set, first, NONE, from, to) && !holds(set, NONE, second, from, to));
    ck_assert(holds(set, first, second, from, to));
    const double *beyond = FLAT(_i, 9, 0, 0);
    ck_assert(!holds(set, grow(set, from, 0), grow(set, beyond, 0), from, beyond));
    ck_assert(!holds(set, NONE, NONE, from, NULL));
    ck_assert_uint_eq(grow(set, FLAT(_i, 0, 0, 0), 0), NONE);
    destroy(set, checker);
}
END_TEST

/* The region is the cube of half side 2 about (-20, 0, 0), and the oracle measures to it. */
START_TEST(an_object_retires_the_certificates_that_it_touches_and_no_others)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker);
    cw_certificates *set = set_for(checker);
    const uint32_t aloof = grow(set, AT(20, 0, 0), 1.5);
    test_mesh cube = {0}, shard = {0};
    mesh_add_cube(&cube, XYZ(-20, 0, 0), 2);
    mesh_add_triangle(&shard, XYZ(-6, 0, 0), XYZ(6, 1, 0), XYZ(0, 3, 0));
    const cw_mesh_def cube_def = mesh_def(&cube), shard_def = mesh_def(&shard);
    oracle_body *region = oracle_body_create(&cube_def, NULL);
    oracle_body *object = oracle_body_create(&shard_def, NULL);
    const oracle_frame still = oracle_frame_of_pose(NULL);
    add_object(world, "shard", shard_def, AT(0, 90, 0));
    uint64_t seed = 1;
    for (int n = 0; n < 400; n++) {
        ASSERT_OK(cw_world_move(world, "shard", AT(0, 90, 0), &error));
        const uint32_t near = grow(set, AT(-20, 0, 0), 1.5);
        ck_assert(holds(set, near, NONE, AT(-20, 0, 0), NULL));
        double pose[7];
        random_pose(&seed, 4, pose);
        pose[0] -= 20;
        ASSERT_OK(cw_world_move(world, "shard", pose, &error));
        const oracle_frame frame = oracle_frame_of_pose(pose);
        const double distance = oracle_distance(object, &frame, region, &still);
        const bool lives = holds(set, near, NONE, AT(-20, 0, 0), NULL);
        ck_assert_msg(lives ? distance > 0 : distance < 1e-3, "%d at %g", lives, distance);
    }
    ASSERT_OK(cw_world_remove(world, "obstacle", &error));
    ck_assert(holds(set, aloof, NONE, AT(20, 0, 0), AT(21, 0, 0)));
    oracle_body_destroy(region);
    oracle_body_destroy(object);
    destroy(set, checker);
}
END_TEST

START_TEST(a_solid_retires_a_region_that_it_swallows_and_a_surface_does_not)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_certificates *set = set_for(checker);
    const uint32_t region = grow(set, AT(-20, 0, 0), 1);
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(-20, 0, 0), 9);
    cw_mesh_def def = mesh_def(&cube);
    def.surfaces = true;
    add_object(cw_checker_world(checker), "shell", def, NULL);
    ck_assert(holds(set, region, NONE, AT(-20, 0, 0), NULL));
    add_object(cw_checker_world(checker), "block", mesh_def(&cube), NULL);
    ck_assert(!holds(set, region, NONE, AT(-20, 0, 0), NULL));
    ck_assert_uint_eq(grow(set, AT(-20, 0, 0), 1), NONE);

    float rows[4][CW_CERTIFICATE_FACES];
    cw_window faces;
    ASSERT_FAILS(cw_certificates_get_faces(set, region, NULL, rows, &faces, &error),
                 CW_ERROR_NOT_FOUND, "retired");
    cw_certificates_info info = CW_CERTIFICATES_INFO_INIT;
    cw_certificates_get_info(set, &info);
    ck_assert(info.count == 1 && info.retired == 1);
    destroy(set, checker);
}
END_TEST

/* A cube of free cells, from the origin to (8, 8, 8). All else is unknown. */
static void add_room(cw_world *world, const char *name, const double *pose)
{
    cw_brick brick = {.at = {0, 0, 0}};
    memset(brick.free, 0xff, sizeof brick.free);
    cw_shape *room;
    ASSERT_OK(cw_shape_of_bricks(&brick, 1, 1, false, &room, &error));
    ASSERT_OK(cw_world_add(world, name, room, pose, &error));
    cw_shape_release(room);
}

START_TEST(a_map_retires_the_regions_outside_its_free_cells_however_far_off)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker);
    cw_certificates *set = set_for(checker);
    const uint32_t inside = grow(set, AT(4, 4, 4), 1), outside = grow(set, AT(-90, 0, 0), 1);
    ck_assert(holds(set, outside, NONE, AT(-90, 0, 0), NULL));
    add_room(world, "room", NULL);
    ck_assert(!holds(set, outside, NONE, AT(-90, 0, 0), NULL));
    ck_assert(holds(set, inside, NONE, AT(4, 4, 4), NULL));
    ASSERT_OK(cw_world_move(world, "room", AT(0, 90, 0), &error));
    ck_assert(!holds(set, inside, NONE, AT(4, 4, 4), NULL));
    destroy(set, checker);
}
END_TEST

START_TEST(objects_that_stay_are_not_looked_at_again_whatever_their_names)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker);
    test_mesh tent = {0};
    mesh_add_cube(&tent, XYZ(4, 4, 4), 3);
    cw_mesh_def def = mesh_def(&tent);
    def.surfaces = true;
    add_object(world, "awning", def, NULL);
    add_room(world, "room", NULL);
    cw_certificates *set = set_for(checker);
    const uint32_t region = grow(set, AT(4, 4, 4), 0);
    cw_certificates_info before = CW_CERTIFICATES_INFO_INIT, after = before;
    cw_certificates_get_info(set, &before);
    ASSERT_OK(cw_world_remove(world, "obstacle", &error));
    ck_assert(holds(set, region, NONE, AT(4, 4, 4), NULL));
    cw_certificates_get_info(set, &after);
    ck_assert_uint_eq(after.growth_steps, before.growth_steps);
    destroy(set, checker);
}
END_TEST

START_TEST(faces_serve_check_cert_in_both_frames)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_RATIONAL, 0.25, 0);
    cw_certificates *set = set_for(checker);
    const double *from = TURNED(-3, 1, 0, 0.7);
    const uint32_t region = grow(set, from, 0);
    const float point[3] = {0, 0, 0};
    float rows[4][CW_CERTIFICATE_FACES];
    cw_sweep sweep;
    cw_cert_result result;
    cw_cert_batch batch = CW_CERT_BATCH_INIT;
    batch.vertices = (cw_window){point, 0, 1, 1};
    batch.sweeps = &sweep;
    batch.results = &result;
    ASSERT_OK(cw_certificates_get_faces(set, region, _i ? from : NULL, rows, &batch.faces, &error));
    for (int near = 0; near < 2; near++) {
        ASSERT_OK(cw_sweep_between(from, AT(near ? -0.2499 : -0.251, 2, 0), &sweep, &error));
        ASSERT_OK((_i ? cw_check_cert : cw_check_cert2)(&batch, &error));
        ck_assert_int_eq(result.verdict, near ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
    }
    destroy(set, checker);
}
END_TEST

START_TEST(bad_input_is_named_and_proves_nothing)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_certificates *set = set_for(checker);
    uint32_t numbers[2] = {grow(set, AT(-3, 0, 0), 0), 0};
    cw_verdict verdict = CW_VERDICT_FREE;
    ASSERT_FAILS(cw_certificates_test(set, 0, 7, AT(-3, 0, 0), NULL, &verdict, &error),
                 CW_ERROR_ARGUMENT, "no certificate 7");
    ck_assert_int_eq(verdict, CW_VERDICT_UNDECIDED);

    const double states[2][7] = {{-3, 0, 0, 0, 0, 0, 1}, {-3, 0, 0, NAN, 0, 0, 1}};
    uint8_t verdicts[2] = {CW_VERDICT_FREE, CW_VERDICT_FREE};
    cw_certificates_batch batch = CW_CERTIFICATES_BATCH_INIT;
    batch.count = 2;
    batch.from = states[0];
    batch.first = numbers;
    batch.verdicts = verdicts;
    ASSERT_FAILS(cw_certificates_test_batch(set, &batch, &error), CW_ERROR_ARGUMENT, "motion 1");
    ck_assert(verdicts[0] == CW_VERDICT_UNDECIDED && verdicts[1] == CW_VERDICT_UNDECIDED);
    batch.memory = CW_MEMORY_DEVICE;
    ASSERT_FAILS(cw_certificates_test_batch(set, &batch, &error), CW_ERROR_ARGUMENT, "device");
    if (test_backend() == CW_BACKEND_CUDA)
        ck_assert(!holds(set, 0, NONE, states[1], NULL) && !holds(set, 0, 7, states[0], NULL));
    ASSERT_FAILS(cw_certificates_grow(set, states[0], NAN, numbers, &error), CW_ERROR_ARGUMENT,
                 "extent");
    ck_assert_uint_eq(numbers[0], NONE);
    destroy(set, checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_certified_motion_is_never_within_the_margin, 0, 18);
    tcase_add_loop_test(tests,
                        a_turning_rod_is_certified_close_to_a_wall_but_never_through_its_margin, 0,
                        2 * MOTION_KINDS);
    tcase_add_loop_test(tests, a_half_turn_is_certified_only_if_both_ways_round_are, 0,
                        MOTION_KINDS);
    tcase_add_loop_test(tests, a_motion_passes_from_one_region_to_the_next_only_where_they_overlap,
                        0, MOTION_KINDS);
    tcase_add_test(tests, an_object_retires_the_certificates_that_it_touches_and_no_others);
    tcase_add_test(tests, a_solid_retires_a_region_that_it_swallows_and_a_surface_does_not);
    tcase_add_test(tests, a_map_retires_the_regions_outside_its_free_cells_however_far_off);
    tcase_add_test(tests, objects_that_stay_are_not_looked_at_again_whatever_their_names);
    tcase_add_loop_test(tests, faces_serve_check_cert_in_both_frames, 0, 2);
    tcase_add_test(tests, bad_input_is_named_and_proves_nothing);
}
