/* Bad arguments and limits give a status and a message, and never `free`. */
#include "support/queries.h"

#define ASSERT_STATUS(call, expected)                                                              \
    do {                                                                                           \
        cw_error error = {CW_OK, ""};                                                              \
        ck_assert_int_eq(call, expected);                                                          \
        ck_assert(error.status == (expected) && error.message[0]);                                 \
    } while (0)
#define ASSERT_REFUSED(call) ASSERT_STATUS(call, CW_ERROR_ARGUMENT)

/* Spoils one field of a copy of `good`, which `call` knows as `bad`. */
#define ASSERT_FIELD_REFUSED(good, field, value, call)                                             \
    do {                                                                                           \
        __typeof__(good) bad = (good);                                                             \
        bad.field = (value);                                                                       \
        ASSERT_REFUSED(call);                                                                      \
    } while (0)

static const double bad_poses[][7] = {{NAN, 0, 0, 0, 0, 0, 1},   {9, 0, -INFINITY, 0, 0, 0, 1},
                                      {9, 2e15, 0, 0, 0, 0, 1},  {9, 0, 0, 0, 0, 0, 0},
                                      {9, 0, 0, 0, NAN, 0, 1},   {9, 0, 0, 0, 0, 0, 1.011},
                                      {9, 0, 0, 0, 0, 0.989, 0}, {9, 0, 0, 1e300, 0, 0, 1}};

static cw_status mesh_status(cw_mesh_def def, cw_error *error)
{
    cw_shape *shape = (cw_shape *)&def;
    const cw_status status = cw_shape_create_mesh(&def, &shape, error);
    ck_assert_ptr_null(shape);
    return status;
}

START_TEST(bad_meshes_are_refused)
{
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 1);
    cw_mesh_def good = mesh_def(&mesh);
    cw_shape *shape;
    ASSERT_REFUSED(cw_shape_create_mesh(NULL, &shape, &error));
    ASSERT_REFUSED(cw_shape_create_mesh(&good, NULL, &error));
    ASSERT_FIELD_REFUSED(good, struct_size, 0, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, vertices, NULL, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, triangles, NULL, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, triangle_count, 0, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, vertex_count, 35, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, uncertainty, -1, mesh_status(bad, &error));
    ASSERT_FIELD_REFUSED(good, uncertainty, NAN, mesh_status(bad, &error));
    mesh.corners[11][2][2] = INFINITY;
    ASSERT_REFUSED(mesh_status(good, &error));
    mesh.corners[11][2][2] = NAN;
    ASSERT_REFUSED(mesh_status(good, &error));
    ck_assert_int_eq(mesh_status(good, NULL), CW_ERROR_ARGUMENT);
}
END_TEST

/* The arrays are far shorter than the counts, so these pass only if nothing is read first. */
START_TEST(meshes_past_the_limits_are_refused_unread)
{
    test_mesh mesh = {0};
    mesh_add_sheet(&mesh, 0, 1);
    cw_mesh_def defs[3] = {mesh_def(&mesh), mesh_def(&mesh), mesh_def(&mesh)};
    defs[0].triangle_count = CW_MAX_TRIANGLES + 1;
    defs[1].vertex_count = CW_MAX_VERTICES + 1;
    defs[2].triangle_count = SIZE_MAX / 3 + 1;
    for (int i = 0; i < COUNT(defs); i++)
        ASSERT_STATUS(mesh_status(defs[i], &error), CW_ERROR_LIMIT);
    mesh.corners[0][0][0] = 2 * CW_MAX_COORDINATE;
    ck_assert_int_ne(mesh_status(mesh_def(&mesh), NULL), CW_OK);
}
END_TEST

START_TEST(bad_robots_are_refused)
{
    test_mesh mesh = {0};
    mesh_add_sheet(&mesh, 0, 1);
    cw_rigid_def good = CW_RIGID_DEF_INIT;
    good.shape = shape_of(mesh_def(&mesh));
    cw_robot *robot = (cw_robot *)&good;
    ASSERT_REFUSED(cw_robot_create_rigid(NULL, &robot, &error));
    ck_assert_ptr_null(robot);
    ASSERT_REFUSED(cw_robot_create_rigid(&good, NULL, &error));
    ASSERT_FIELD_REFUSED(good, struct_size, 0, cw_robot_create_rigid(&bad, &robot, &error));
    ASSERT_FIELD_REFUSED(good, shape, NULL, cw_robot_create_rigid(&bad, &robot, &error));
    ASSERT_FIELD_REFUSED(good, motion, 99, cw_robot_create_rigid(&bad, &robot, &error));
    ASSERT_FIELD_REFUSED(good, origin[1], NAN, cw_robot_create_rigid(&bad, &robot, &error));

    ASSERT_OK(cw_robot_create_rigid(&good, &robot, &error));
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    ASSERT_OK(cw_robot_get_coordinate(robot, 6, &coordinate, &error));
    ck_assert_int_eq(coordinate.kind, CW_COORDINATE_QUATERNION);
    ASSERT_REFUSED(cw_robot_get_coordinate(robot, 7, &coordinate, &error));
    ASSERT_REFUSED(cw_robot_get_coordinate(robot, 0, NULL, &error));
    ASSERT_REFUSED(cw_robot_get_coordinate(robot, 0, &(cw_coordinate){0}, &error));
    ASSERT_REFUSED(cw_robot_validate_state(robot, NULL, &error));
    cw_robot_release(robot);
    cw_shape_release(good.shape);
}
END_TEST

START_TEST(a_refused_change_leaves_the_world_as_it_was)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker), *copy;
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 99);
    cw_shape *shape = shape_of(mesh_def(&mesh));
    ASSERT_REFUSED(cw_world_create(NULL, &error));
    ASSERT_REFUSED(cw_world_copy(NULL, &copy, &error));
    ASSERT_REFUSED(cw_world_copy(world, NULL, &error));
    ASSERT_REFUSED(cw_world_add(NULL, "new", shape, NULL, &error));
    ASSERT_REFUSED(cw_world_add(world, NULL, shape, NULL, &error));
    ASSERT_REFUSED(cw_world_add(world, "", shape, NULL, &error));
    ASSERT_REFUSED(cw_world_add(world, "new", NULL, NULL, &error));
    ASSERT_FAILS(cw_world_add(world, "obstacle", shape, NULL, &error), CW_ERROR_ARGUMENT,
                 "obstacle");
    for (int i = 0; i < COUNT(bad_poses); i++) {
        ASSERT_REFUSED(cw_world_add(world, "new", shape, bad_poses[i], &error));
        ASSERT_REFUSED(cw_world_move(world, "obstacle", bad_poses[i], &error));
    }
    ASSERT_FAILS(cw_world_move(world, "ghost", AT(0, 0, 0), &error), CW_ERROR_NOT_FOUND, "ghost");
    ASSERT_FAILS(cw_world_remove(world, "ghost", &error), CW_ERROR_NOT_FOUND, "ghost");
    ASSERT_REFUSED(cw_world_move(NULL, "obstacle", AT(0, 0, 0), &error));
    ASSERT_REFUSED(cw_world_move(world, NULL, AT(0, 0, 0), &error));
    ASSERT_REFUSED(cw_world_remove(NULL, "obstacle", &error));
    ASSERT_REFUSED(cw_world_remove(world, NULL, &error));
    ASSERT_BLOCKED(checker, AT(0, 0, 0), NULL);
    ASSERT_FREE(checker, AT(9, 0, 0), NULL);
    cw_shape_release(shape);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(bad_checkers_are_refused)
{
    cw_checker *owner = cube_and_sheet(CW_MOTION_SLERP, 0, 0), *out = owner;
    cw_robot *robot = cw_checker_robot(owner);
    cw_world *world = cw_checker_world(owner);
    cw_checker_def good = CW_CHECKER_DEF_INIT;
    good.backend = test_backend();
    ASSERT_REFUSED(cw_checker_create(NULL, world, &good, &out, &error));
    ck_assert_ptr_null(out);
    ASSERT_REFUSED(cw_checker_create(robot, NULL, &good, &out, &error));
    ASSERT_REFUSED(cw_checker_create(robot, world, &good, NULL, &error));
    ASSERT_FIELD_REFUSED(good, struct_size, 0, cw_checker_create(robot, world, &bad, &out, &error));
    ASSERT_FIELD_REFUSED(good, backend, 99, cw_checker_create(robot, world, &bad, &out, &error));
    const double lengths[] = {-1e-9, NAN, INFINITY};
    for (int i = 0; i < COUNT(lengths); i++) {
        cw_checker_def margin = good, tolerance = good;
        margin.margin = tolerance.tolerance = lengths[i];
        ASSERT_FAILS(cw_checker_create(robot, world, &margin, &out, &error), CW_ERROR_ARGUMENT,
                     "margin");
        ASSERT_FAILS(cw_checker_create(robot, world, &tolerance, &out, &error), CW_ERROR_ARGUMENT,
                     "tolerance");
    }
    ASSERT_FIELD_REFUSED(good, tolerance, 1e-17,
                         cw_checker_create(robot, world, &bad, &out, &error));
    cw_checker_destroy(owner);
    cw_checker_destroy(NULL);
    cw_world_release(NULL);
    cw_robot_release(NULL);
    cw_shape_release(NULL);
}
END_TEST

/* Every query that takes these must fail, and overwrite a stale `free`. */
static void assert_queries_refused(cw_checker *checker, const double *from, const double *to)
{
    cw_result results[3] = {CW_RESULT_INIT, CW_RESULT_INIT, CW_RESULT_INIT};
    for (int i = 0; i < COUNT(results); i++)
        results[i].verdict = CW_VERDICT_FREE;
    double until = 1, lower = 1, path[2][7];
    uint8_t verdict = CW_VERDICT_FREE;
    if (from) {
        memcpy(path[0], from, sizeof path[0]);
        memcpy(path[1], to, sizeof path[1]);
    }
    ASSERT_REFUSED(cw_check_motion(checker, from, to, &results[0], &error));
    ASSERT_REFUSED(cw_check_prefix(checker, from, to, &until, &results[1], &error));
    ASSERT_REFUSED(cw_check_path(checker, from ? path[0] : NULL, 2, &verdict, &results[2], &error));
    ASSERT_REFUSED(cw_check_clearance(checker, from, to, 1, &lower, &error));
    for (int i = 0; i < COUNT(results); i++)
        ck_assert_int_eq(results[i].verdict, CW_VERDICT_UNDECIDED);
    ck_assert(until == 0 && lower == 0 && verdict == CW_VERDICT_UNDECIDED);
}

START_TEST(a_bad_state_is_refused_by_every_query)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_result result = CW_RESULT_INIT;
    ASSERT_REFUSED(cw_robot_validate_state(cw_checker_robot(checker), bad_poses[_i], &error));
    ASSERT_REFUSED(cw_check_state(checker, bad_poses[_i], &result, &error));
    assert_queries_refused(checker, bad_poses[_i], AT(9, 0, 0));
    assert_queries_refused(checker, AT(9, 0, 0), bad_poses[_i]);
    ASSERT_FREE(checker, AT(9, 0, 0), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(missing_arguments_are_refused)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    const double *state = AT(9, 0, 0);
    cw_result result = CW_RESULT_INIT, unsized = {0};
    double lower;
    assert_queries_refused(NULL, state, state);
    assert_queries_refused(checker, NULL, state);
    ASSERT_REFUSED(cw_check_state(checker, state, NULL, &error));
    ASSERT_REFUSED(cw_check_state(checker, state, &unsized, &error));
    ASSERT_REFUSED(cw_check_motion(checker, state, NULL, &result, &error));
    ASSERT_REFUSED(cw_check_prefix(checker, state, state, NULL, &result, &error));
    ASSERT_REFUSED(cw_check_path(checker, state, 0, NULL, &result, &error));
    ASSERT_REFUSED(cw_check_clearance(checker, state, NULL, 1, NULL, &error));
    ASSERT_REFUSED(cw_check_clearance(checker, state, NULL, -1, &lower, &error));
    ASSERT_REFUSED(cw_check_clearance(checker, state, NULL, NAN, &lower, &error));

    uint8_t verdict;
    cw_batch good = CW_BATCH_INIT;
    good.count = 1;
    good.from = state;
    good.verdicts = &verdict;
    good.results = &result;
    ASSERT_OK(cw_check_batch(checker, &good, &error));
    ASSERT_REFUSED(cw_check_batch(NULL, &good, &error));
    ASSERT_REFUSED(cw_check_batch(checker, NULL, &error));
    ASSERT_FIELD_REFUSED(good, struct_size, 0, cw_check_batch(checker, &bad, &error));
    for (int change = -8; change <= 8; change += 16) {
        cw_batch sized[] = {good, good};
        sized[0].struct_size += change;
        sized[1].result_size += change;
        for (int i = 0; i < COUNT(sized); i++) {
            cw_error cause;
            ck_assert_int_eq(cw_check_batch(checker, &sized[i], &cause), CW_ERROR_ARGUMENT);
            ck_assert_ptr_nonnull(strstr(cause.message, "rebuild"));
        }
        cw_checker_info info = {.struct_size = sizeof info + change, .leaf_steps = UINT64_MAX};
        cw_checker_get_info(checker, &info);
        ck_assert_uint_eq(info.leaf_steps, UINT64_MAX);
    }
    ASSERT_FIELD_REFUSED(good, from, NULL, cw_check_batch(checker, &bad, &error));
    ASSERT_FIELD_REFUSED(good, verdicts, NULL, cw_check_batch(checker, &bad, &error));
    ASSERT_FIELD_REFUSED(good, stride, 6, cw_check_batch(checker, &bad, &error));
    ASSERT_FIELD_REFUSED(good, result_size, 0, cw_check_batch(checker, &bad, &error));
    ASSERT_FIELD_REFUSED(good, memory, 99, cw_check_batch(checker, &bad, &error));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_world_that_outgrows_the_tolerance_fails_queries_until_it_shrinks)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 1e-6);
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(1e14, 0, 0), &error));
    assert_queries_refused(checker, AT(1e14, 0, 0), AT(1e14, 1, 0));
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(3, 0, 0), &error));
    ASSERT_FREE(checker, AT(0, 0, 0), NULL);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_motion_too_long_for_doubles_is_not_free)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 1e-6);
    cw_result result = CW_RESULT_INIT;
    (void)cw_check_motion(checker, AT(-9e14, 0, 0), TURNED(7e14, 0, 0, 1), &result, NULL);
    ck_assert_int_ne(result.verdict, CW_VERDICT_FREE);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_spent_work_limit_gives_undecided)
{
    uint64_t seed = 1;
    test_mesh blob = {0}, shell = {0};
    mesh_add_blob(&blob, &seed, 17, 1);
    mesh_add_blob(&shell, &seed, 17, 2.6);
    cw_mesh_def cage = mesh_def(&shell);
    cage.surfaces = true;
    cw_checker *patient = checker_of(mesh_def(&blob), CW_MOTION_SLERP, cage, 0, 0), *hasty;
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = test_backend();
    def.work_limit = 3;
    ASSERT_OK(cw_checker_create(cw_checker_robot(patient), cw_checker_world(patient), &def, &hasty,
                                &error));
    const double *from = AT(0, 0, 0), *to = TURNED(0, 0, 0, 3);
    ASSERT_FREE(patient, from, to);
    cw_result result = result_of(hasty, from, to);
    ck_assert(result.verdict == CW_VERDICT_UNDECIDED && result.reason == CW_REASON_WORK_LIMIT);
    double until;
    ASSERT_OK(cw_check_prefix(hasty, from, to, &until, &result, &error));
    ck_assert(result.verdict == CW_VERDICT_UNDECIDED && until < 1);
    ck_assert_double_le(clearance_of(hasty, from, to, INFINITY),
                        clearance_of(patient, from, to, INFINITY) + info_of(patient).tolerance);
    ASSERT_FREE(hasty, AT(99, 0, 0), NULL);
    cw_checker_destroy(patient);
    cw_checker_destroy(hasty);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bad_meshes_are_refused);
    tcase_add_test(tests, meshes_past_the_limits_are_refused_unread);
    tcase_add_test(tests, bad_robots_are_refused);
    tcase_add_test(tests, a_refused_change_leaves_the_world_as_it_was);
    tcase_add_test(tests, bad_checkers_are_refused);
    tcase_add_loop_test(tests, a_bad_state_is_refused_by_every_query, 0, COUNT(bad_poses));
    tcase_add_test(tests, missing_arguments_are_refused);
    tcase_add_test(tests, a_world_that_outgrows_the_tolerance_fails_queries_until_it_shrinks);
    tcase_add_test(tests, a_motion_too_long_for_doubles_is_not_free);
    tcase_add_test(tests, a_spent_work_limit_gives_undecided);
}
