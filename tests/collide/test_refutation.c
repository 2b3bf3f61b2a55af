/* The search for a witness that comes before a rigid body's proof. The loop's round is the number
 * of the scene. */
#include "base/backend.h"
#include "random_scene.h"
#include "support/random.h"

enum {
    SCENES = 12,
    MOTIONS = 40,
    KINDS = 4 /* of primitive */
};

/* Whether this back end casts chords, and counts the steps that it takes otherwise. */
static bool counts_steps(void)
{
    return test_backend() == CW_BACKEND_CPU && cw_has_simd();
}

/* Checks a motion, and adds 1 to `*cast` if no traversal was needed. */
static cw_result result_counting(cw_checker *checker, const double *from, const double *to,
                                 int *cast)
{
    const cw_checker_info before = info_of(checker);
    const cw_result result = result_of(checker, from, to);
    const cw_checker_info after = info_of(checker);
    *cast += after.tree_steps + after.leaf_steps == before.tree_steps + before.leaf_steps;
    return result;
}

START_TEST(witnesses_are_real_and_owe_nothing_to_earlier_queries)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker = checker_for(scene->robot, scene->world, 0, scene->tolerance);
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7];
        random_scene_motion(scene, from, to);
        const cw_result result = result_of(checker, from, to);
        if (result.verdict == CW_VERDICT_FREE)
            continue;
        ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
        assert_witness_is_real(scene, checker, from, to, &result);
        if (test_backend() == CW_BACKEND_CUDA) /* whose threads race for the witness */
            continue;
        cw_checker *fresh = checker_for(scene->robot, scene->world, 0, scene->tolerance);
        ck_assert_double_eq(result_of(fresh, from, to).time, result.time);
        cw_checker_destroy(fresh);
    }
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

static cw_robot *blob_robot(uint64_t *seed, cw_motion motion)
{
    static test_mesh mesh;
    mesh.count = 0;
    mesh_add_blob(&mesh, seed, 8, 0.3);
    return robot_of(mesh_def(&mesh), motion, NULL);
}

/* From one side of the plane x = 0 to the other, turning on the way. */
static void motion_across(uint64_t *seed, cw_motion motion, double *from, double *to)
{
    random_pose(seed, 0.3, from);
    random_pose(seed, 0.3, to);
    from[0] = -4;
    to[0] = 4;
    if (motion == CW_MOTION_PLANAR)
        to[2] += 2;
}

/* The wall is turned, and its object's frame is far from it. A prefix must stop at the first wall,
 * whichever the cast would find. */
START_TEST(a_wall_is_found_without_a_traversal)
{
    static test_mesh wall;
    uint64_t seed = 7;
    wall.count = 0;
    mesh_add_sheet(&wall, 10, 5);
    cw_robot *robot = blob_robot(&seed, _i);
    cw_world *world = world_of(mesh_def(&wall));
    add_object(world, "first", mesh_def(&wall), TURNED(9, 0, 0, M_PI));
    add_object(world, "second", mesh_def(&wall), TURNED(1 - 10 * cos(0.2), -10 * sin(0.2), 0, 0.2));
    cw_checker *checker = checker_for(robot, world, 0, 1e-6);
    int cast = 0;
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7], until = NAN;
        motion_across(&seed, _i, from, to);
        cw_result result = result_counting(checker, from, to, &cast);
        ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
        ck_assert_double_eq_tol(fabs(result.other_point[0]), 1, 0.2);
        ASSERT_OK(cw_check_prefix(checker, from, to, &until, &result, &error));
        ck_assert_double_eq_tol(result.other_point[0], -1, 1e-6);
    }
    ck_assert(!counts_steps() || cast >= MOTIONS * 3 / 4);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
}
END_TEST

START_TEST(so_is_a_primitive)
{
    uint64_t seed = 11;
    cw_robot *robot = blob_robot(&seed, CW_MOTION_SLERP);
    cw_primitive primitive = {.kind = _i, .size = {1.5}};
    primitive.size[1] = _i == CW_PRIMITIVE_SPHERE ? 0 : 2;
    primitive.size[2] = _i == CW_PRIMITIVE_BOX ? 2.5 : 0;
    random_pose(&seed, 0.1, primitive.pose);
    cw_shape *shape = NULL;
    cw_world *world = NULL;
    ASSERT_OK(cw_shape_create_primitives(&primitive, 1, &shape, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "solid", shape, TURNED(0, 0, 0, 1), &error));
    cw_checker *checker = checker_for(robot, world, 0, 1e-6);
    int cast = 0;
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7];
        motion_across(&seed, CW_MOTION_SLERP, from, to);
        ck_assert_int_eq(result_counting(checker, from, to, &cast).verdict, CW_VERDICT_BLOCKED);
        from[1] = to[1] = 3.5;
        ASSERT_FREE(checker, from, to);
    }
    ck_assert(!counts_steps() || cast >= MOTIONS * 3 / 4);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(shape);
    cw_robot_release(robot);
}
END_TEST

/* The line of the motion meets the slab, but only before its start or after its end. It is exactly
 * square to the slab's longest side, and the units run from metres to micrometres. */
START_TEST(a_contact_beyond_the_ends_is_no_witness)
{
    const double unit = pow(10, _i);
    static test_mesh cube;
    cube.count = 0;
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.2 * unit);
    cw_robot *robot = robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL);
    const cw_primitive slab = {CW_PRIMITIVE_BOX, {8 * unit, unit, 0.5 * unit}, CW_POSE_IDENTITY};
    cw_shape *shape = NULL;
    cw_world *world = NULL;
    ASSERT_OK(cw_shape_create_primitives(&slab, 1, &shape, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "slab", shape, NULL, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    for (int x = -3; x <= 3; x++) {
        const double near[7] = {x * unit, 0.8 * unit, 0, 0, 0, 0, 1};
        const double far[7] = {x * unit, 3 * unit, 0, 0, 0, 0, 1};
        const double beyond[7] = {x * unit, -3 * unit, 0, 0, 0, 0, 1};
        ASSERT_FREE(checker, near, far);
        ASSERT_FREE(checker, far, near);
        int cast = 0;
        ck_assert_int_eq(result_counting(checker, far, beyond, &cast).verdict, CW_VERDICT_BLOCKED);
        ck_assert(!counts_steps() || cast);
    }
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(shape);
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, witnesses_are_real_and_owe_nothing_to_earlier_queries, 0, SCENES);
    tcase_add_loop_test(tests, a_wall_is_found_without_a_traversal, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, so_is_a_primitive, 0, KINDS);
    tcase_add_loop_test(tests, a_contact_beyond_the_ends_is_no_witness, 0, 7);
}
