/* Adding, moving, removing and copying objects under a live checker. */
#include "support/queries.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static const char *blocker_of(cw_checker *checker, const double *from, const double *to)
{
    const cw_result result = result_of(checker, from, to);
    if (result.verdict != CW_VERDICT_BLOCKED)
        return cw_verdict_name(result.verdict);
    return cw_checker_object_name(checker, result.object);
}

static const char *blocker_along_x(cw_checker *checker)
{
    return blocker_of(checker, AT(-2, 0, 0), AT(2, 0, 0));
}

START_TEST(the_next_query_sees_each_change)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker);
    ck_assert_str_eq(blocker_along_x(checker), "obstacle");
    ASSERT_OK(cw_world_move(world, "obstacle", TURNED(0, 1, 0, M_PI / 2), &error));
    ck_assert_str_eq(blocker_along_x(checker), "free");
    ck_assert_str_eq(blocker_of(checker, AT(3, 1, 0), NULL), "obstacle");

    test_mesh crate = {0};
    mesh_add_cube(&crate, XYZ(0, 0, 9), 4);
    add_object(world, "crate", mesh_def(&crate), AT(0, 0, -9));
    const cw_result inside = result_of(checker, AT(0, 0, 0), NULL);
    ASSERT_OK(cw_world_remove(world, "crate", &error));
    ck_assert_str_eq(cw_checker_object_name(checker, inside.object), "crate");
    ck_assert_str_eq(blocker_along_x(checker), "free");

    add_object(world, "crate", mesh_def(&crate), AT(0, 0, -9));
    ck_assert_str_eq(blocker_along_x(checker), "crate");
    ck_assert_ptr_null(cw_checker_object_name(checker, CW_NO_INDEX));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(no_query_passes_while_a_part_is_left_behind)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0), *other;
    cw_world *world = cw_checker_world(checker), *copy;
    ASSERT_OK(cw_world_remove(world, "obstacle", &error));
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 1);
    const char *const names[] = {"a",     "pan",  "pan lid", "pan#10", "pan#3",
                                 "pan#b", "pan2", "pot",     "pot#2"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        add_object(world, names[i], mesh_def(&cube), AT(0, 9, 0));
    ASSERT_OK(cw_world_move(world, "pot#2", AT(0, 8, 0), &error));
    ASSERT_OK(cw_world_move(world, "pot", AT(0, 8, 0), &error));
    ck_assert_str_eq(blocker_along_x(checker), "free");

    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_world_move(world, "pan", AT(0, 5, 0), &error));
    ASSERT_FAILS(cw_check_state(checker, AT(0, 0, 0), &result, &error), CW_ERROR_ARGUMENT,
                 "'pan' was moved without its part 'pan#10'");
    ASSERT_OK(cw_world_move(world, "pan#10", AT(0, 0, 0), &error));
    ASSERT_OK(cw_world_copy(world, &copy, &error));
    ASSERT_FAILS(cw_checker_create(cw_checker_robot(checker), copy, NULL, &other, &error),
                 CW_ERROR_ARGUMENT, "'pan#3'");
    ASSERT_OK(cw_world_remove(world, "pan#3", &error));
    ck_assert_str_eq(blocker_along_x(checker), "pan#10");
    cw_world_release(copy);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_empty_world_blocks_nothing)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 1, 0);
    cw_world *world = cw_checker_world(checker);
    double lower[3], upper[3];
    ASSERT_OK(cw_world_move(world, "obstacle", TURNED(1, 2, 3, M_PI / 2), &error));
    ck_assert(cw_world_get_bounds(world, lower, upper));
    ck_assert(lower[0] <= -4 && lower[1] <= 2 && lower[2] <= -2 && lower[1] > 1.9);
    ck_assert(upper[0] >= 6 && upper[1] >= 2 && upper[2] >= 8 && upper[1] < 2.1);

    ASSERT_OK(cw_world_remove(world, "obstacle", &error));
    ck_assert(!cw_world_get_bounds(world, lower, upper));
    ck_assert_str_eq(blocker_along_x(checker), "free");
    ck_assert_double_eq(clearance_of(checker, AT(0, 0, 0), NULL, 7), 7);
    ck_assert(isinf(clearance_of(checker, AT(0, 0, 0), AT(1, 0, 0), INFINITY)));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_copy_goes_its_own_way)
{
    cw_checker *first = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *copy;
    ASSERT_OK(cw_world_copy(cw_checker_world(first), &copy, &error));
    cw_checker *second = checker_for(cw_checker_robot(first), copy, 0, 0);
    ASSERT_OK(cw_world_move(cw_checker_world(first), "obstacle", AT(9, 0, 0), &error));
    ck_assert_str_eq(blocker_along_x(second), "obstacle");
    ASSERT_OK(cw_world_move(copy, "obstacle", AT(1, 0, 0), &error));
    ck_assert_str_eq(blocker_along_x(first), "free");
    cw_checker_destroy(first);
    cw_world_release(copy);
    ck_assert_str_eq(blocker_along_x(second), "obstacle");
    cw_checker_destroy(second);
}
END_TEST

static const char *name_of(int number)
{
    static char name[32];
    (void)snprintf(name, sizeof name, "box %d", number);
    return name;
}

START_TEST(each_of_many_objects_answers_to_its_name)
{
    enum {
        SIDE = 40
    };
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_world *world = cw_checker_world(checker);
    test_mesh box = {0};
    mesh_add_cube(&box, XYZ(0, 0, 0), 1.5);
    cw_shape *shape = shape_of(mesh_def(&box));
    double poses[SIDE * SIDE][7];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE, column = i % SIDE;
        memcpy(poses[i], TURNED(10 + 6 * row, 6 * column, 0, i), sizeof poses[i]);
        ASSERT_OK(cw_world_add(world, name_of(i), shape, poses[i], &error));
    }
    cw_shape_release(shape);
    for (int i = 0; i < SIDE * SIDE; i += 3)
        ASSERT_OK(cw_world_remove(world, name_of(i), &error));

    for (int i = 0; i < SIDE * SIDE; i++) {
        const double x = poses[i][0], y = poses[i][1], *through = AT(x, y, -9);
        const char *found = blocker_of(checker, AT(x, y, i % 2 ? 9 : 0), i % 2 ? through : NULL);
        ck_assert_str_eq(found, i % 3 ? name_of(i) : "free");
    }
    ASSERT_FREE(checker, AT(5, 3, 0), AT(300, 3, 0));
    cw_checker_destroy(checker);
}
END_TEST

typedef struct editor {
    cw_world *world;
    cw_shape *shape;
    atomic_bool stop;
    atomic_int rounds;
    atomic_int failures;
} editor;

/* One sheet or the other is always across the x axis, and nothing ever reaches y = 20. */
static void *swap_sheets(void *argument)
{
    editor *e = argument;
    while (!e->stop) {
        e->failures += cw_world_add(e->world, "spare", e->shape, AT(1, 0, 0), NULL) != CW_OK;
        e->failures += cw_world_move(e->world, "obstacle", AT(0, -20, 0), NULL) != CW_OK;
        e->failures += cw_world_move(e->world, "obstacle", AT(-1, 0, 0), NULL) != CW_OK;
        e->failures += cw_world_remove(e->world, "spare", NULL) != CW_OK;
        e->rounds++;
    }
    return NULL;
}

START_TEST(a_query_sees_one_whole_world_while_another_thread_edits)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    test_mesh sheet = {0};
    mesh_add_sheet(&sheet, 0, 5);
    editor e = {.world = cw_checker_world(checker), .shape = shape_of(mesh_def(&sheet))};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, swap_sheets, &e), 0);
    for (int n = 0; n < 300 || e.rounds < 300; n++) {
        const char *name = blocker_along_x(checker);
        ck_assert(name && (strcmp(name, "obstacle") == 0 || strcmp(name, "spare") == 0));
        ASSERT_FREE(checker, AT(-2, 20, 0), AT(2, 20, 0));
    }
    e.stop = true;
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(e.failures, 0);
    cw_shape_release(e.shape);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(fingerprints_follow_geometry_and_not_names)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 1);
    cw_world *first = world_of(mesh_def(&cube)), *second = NULL;
    ASSERT_OK(cw_world_create(&second, &error));
    add_object(second, "another name", mesh_def(&cube), NULL);
    ck_assert_uint_eq(cw_world_fingerprint(first), cw_world_fingerprint(second));
    ASSERT_OK(cw_world_move(second, "another name", AT(1e-9, 0, 0), &error));
    ck_assert_uint_ne(cw_world_fingerprint(first), cw_world_fingerprint(second));

    cw_robot *robots[4] = {robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL),
                           robot_of(mesh_def(&cube), CW_MOTION_RATIONAL, NULL),
                           robot_of(mesh_def(&cube), CW_MOTION_SLERP, XYZ(0, 1, 0))};
    cube.corners[3][1][2] += 1e-9;
    robots[3] = robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL);
    for (int i = 1; i < 4; i++)
        ck_assert_uint_ne(cw_robot_fingerprint(robots[0]), cw_robot_fingerprint(robots[i]));
    for (int i = 0; i < 4; i++)
        cw_robot_release(robots[i]);
    cw_world_release(first);
    cw_world_release(second);
}
END_TEST

START_TEST(objects_and_their_triangles_read_back_as_given)
{
    uint64_t seed = 3;
    static test_mesh mesh, back;
    mesh_add_soup(&mesh, &seed, 40, 1, 1);
    mesh_add_triangle(&mesh, mesh.corners[7][2], mesh.corners[7][1], mesh.corners[7][0]);
    mesh_add_cube(&mesh, XYZ(5, 5, 5), 1);
    cw_world *world = world_of(mesh_def(&mesh));
    add_object(world, "another", mesh_def(&mesh), AT(1, 2, 3));

    cw_object_info object = CW_OBJECT_INFO_INIT;
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    ck_assert(!cw_world_get_object(world, 2, &object) && cw_world_get_object(world, 0, &object));
    ck_assert(strcmp(object.name, "another") == 0 && object.pose[2] == 3);
    cw_shape_get_contents(object.shape, &contents);
    ck_assert(contents.kind == CW_SHAPE_MESH && contents.count == mesh.count);
    cw_shape_get_triangles(object.shape, back.corners[0][0]);
    ck_assert_mem_eq(back.corners, mesh.corners, sizeof mesh.corners);
    cw_world_release(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_next_query_sees_each_change);
    tcase_add_test(tests, no_query_passes_while_a_part_is_left_behind);
    tcase_add_test(tests, an_empty_world_blocks_nothing);
    tcase_add_test(tests, fingerprints_follow_geometry_and_not_names);
    tcase_add_test(tests, objects_and_their_triangles_read_back_as_given);
    tcase_add_test(tests, a_copy_goes_its_own_way);
    tcase_add_test(tests, each_of_many_objects_answers_to_its_name);
    tcase_add_test(tests, a_query_sees_one_whole_world_while_another_thread_edits);
}
