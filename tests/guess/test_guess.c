/* Guesses may be wrong, but in plain cases they must be right, or they are of no use. */
#include "gantry.h"

#include "planners/crane.h"
#include "shape/map_shape.h"

#include <clearway/guess.h>

static const double left[2] = {-0.7, 0.01}, right[2] = {0.7, 0.01};

static cw_guess_request request_for(const double *start, const double *goal)
{
    cw_guess_request request = CW_GUESS_REQUEST_INIT;
    request.count = 1;
    request.starts = start;
    request.goals = goal;
    request.clearance = 0.02;
    request.on_device = test_backend() == CW_BACKEND_CUDA;
    return request;
}

static double contact_of(cw_checker *checker, const double *from, const double *to)
{
    double time;
    ASSERT_OK(cw_guess_contact(checker, from, to, &time, &error));
    return time;
}

/* Fails unless one of the rounds that keep the clearance gives a path that is free. */
static cw_guessed_path free_guess(cw_checker *checker, cw_guess_request request)
{
    const size_t row = cw_robot_dof(cw_checker_robot(checker)) * sizeof(double);
    for (;; request.round++) {
        ck_assert_uint_lt(request.round, 3);
        cw_guessed_path path;
        cw_result result = CW_RESULT_INIT;
        ASSERT_OK(cw_guess_paths(checker, &request, &path, &error));
        if (path.count > 0) {
            assert_same_bytes(path.states, request.starts, row);
            ASSERT_OK(cw_check_path(checker, path.states, path.count, NULL, &result, &error));
        }
        if (result.verdict == CW_VERDICT_FREE)
            return path;
        cw_guess_free(&path);
    }
}

static double length_of(const double *states, size_t count)
{
    double length = 0;
    for (const double *to = states + 2; to < states + 2 * count; to += 2)
        length += hypot(to[0] - to[-2], to[1] - to[-1]);
    return length;
}

enum {
    MESH = CW_PRIMITIVE_CAPSULE + 1,
    CLOUD,
    OCCUPIED,
    UNKNOWN,
    WORLD_KINDS
};

/* Free for |x|, |y| < 1.2 and |z| < 0.4, but for a column of side 0.4. */
static cw_shape *map_with_column(bool occupied)
{
    cw_brick bricks[72] = {0};
    for (int i = 0; i < COUNT(bricks); i++) {
        cw_brick *brick = &bricks[i];
        *brick = (cw_brick){.at = {i % 6 - 3, i / 6 % 6 - 3, i / 36 - 1}};
        for (int cell = 0; cell < 512; cell++) {
            const bool column = fabs(8 * brick->at[0] + cell % 8 + 0.5) < 4 &&
                                fabs(8 * brick->at[1] + (cell >> 3) % 8 + 0.5) < 4;
            brick->free[cell / 64] |= (uint64_t)!column << cell % 64;
            brick->occupied[cell / 64] |= (uint64_t)(column && occupied) << cell % 64;
        }
    }
    cw_shape *map;
    ASSERT_OK(cw_shape_of_bricks(bricks, COUNT(bricks), 0.05, false, &map, &error));
    return map;
}

/* About 0.4 across. */
static cw_shape *obstacle_of(int kind)
{
    static const cw_primitive solids[] = {{CW_PRIMITIVE_BOX, {0.4, 0.4, 0.4}, CW_POSE_IDENTITY},
                                          {CW_PRIMITIVE_SPHERE, {0.2}, CW_POSE_IDENTITY},
                                          {CW_PRIMITIVE_CYLINDER, {0.2, 1}, CW_POSE_IDENTITY},
                                          {CW_PRIMITIVE_CAPSULE, {0.2, 1}, CW_POSE_IDENTITY}};
    cw_shape *shape;
    if (kind < MESH) {
        ASSERT_OK(cw_shape_create_primitives(&solids[kind], 1, &shape, &error));
    } else if (kind == MESH) {
        test_mesh mesh = {0};
        mesh_add_blob(&mesh, &(uint64_t){1}, 10, 0.25);
        shape = shape_of(mesh_def(&mesh));
    } else if (kind == CLOUD) {
        cw_primitive points[400];
        for (int i = 0; i < COUNT(points); i++)
            points[i] = (cw_primitive){CW_PRIMITIVE_SPHERE,
                                       {0.01},
                                       {0.2 * cos(i), 0.2 * sin(i), 0.001 * i - 0.2, 0, 0, 0, 1}};
        ASSERT_OK(cw_shape_create_cloud(points, COUNT(points), false, &shape, &error));
    } else {
        shape = map_with_column(kind == OCCUPIED);
    }
    return shape;
}

START_TEST(contacts_and_paths_are_found_in_every_kind_of_world)
{
    cw_world *world;
    cw_shape *shape = obstacle_of(_i);
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "obstacle", shape, TURNED(0.02, 0, 0, 0.05), &error));
    cw_shape_release(shape);
    cw_checker *checker = gantry_checker(gantry_and_block(), world, 0);
    const double time = contact_of(checker, left, right);
    ck_assert_double_ge(time, 0);
    ASSERT_BLOCKED(checker, XY(-0.7 + 1.4 * time, 0.01), NULL);
    ck_assert_double_eq(contact_of(checker, XY(-0.7, 0.4), XY(0.7, 0.4)), -1);

    cw_guessed_path path = free_guess(checker, request_for(left, right));
    assert_same_bytes(path.states + 2 * (size_t)(path.count - 1), right, sizeof right);
    ck_assert_double_lt(length_of(path.states, path.count), 1.9);
    cw_guess_free(&path);

    ASSERT_OK(cw_world_remove(cw_checker_world(checker), "obstacle", &error));
    ck_assert_double_eq(contact_of(checker, left, right), -1);
    cw_checker_destroy(checker);
}
END_TEST

/* The checker's margin, the link's, its padding, and a joint's tracking error. */
START_TEST(what_a_proof_requires_is_kept)
{
    gantry *g = gantry_and_block();
    double margin = 0;
    *(double *[]){&margin, &g->links[1].margin, &g->links[1].padding, &g->links[1].tracking}[_i] =
        0.15;
    cw_checker *checker = gantry_checker(g, NULL, margin);
    ck_assert_double_ge(contact_of(checker, XY(-0.7, 0.39), XY(0.7, 0.39)), 0);
    ck_assert_double_eq(contact_of(checker, XY(-0.7, 0.47), XY(0.7, 0.47)), -1);
    cw_guessed_path path = free_guess(checker, request_for(left, right));
    g->links[1].margin = 0; /* which the oracle would take off */
    const double clearance = gantry_clearance(g, path.states, path.count);
    ck_assert_msg(clearance > (path.roomy ? 0.165 : 0.15) && clearance < 0.3, "%g", clearance);
    cw_guess_free(&path);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_allowed_object_is_passed_through)
{
    static const char *const names[] = {"obstacle", "*", "another"};
    gantry *g = gantry_and_block();
    g->allowed[g->def.allowed_count++] = (cw_allowed_pair){"tool", names[_i]};
    cw_checker *checker = gantry_checker(g, NULL, 0);
    cw_guessed_path path = free_guess(checker, request_for(left, right));
    ck_assert((contact_of(checker, left, right) < 0) == (_i < 2) && (path.count == 2) == (_i < 2));
    cw_guess_free(&path);
    cw_checker_destroy(checker);
}
END_TEST

/* A second branch of the arm carries the block, and mimics the slide along x backwards. So the two
 * meet at x = 0.2, where they would not if the block stood still. */
START_TEST(branches_and_mimics_keep_apart_unless_allowed)
{
    const bool allowed = _i;
    gantry *g = gantry_and_block();
    const cw_part parts[] = {{shape_of(mesh_def(&g->tool)), CW_POSE_IDENTITY},
                             {shape_of(mesh_def(&g->obstacle)), CW_POSE_IDENTITY}};
    cw_link_def links[] = {g->links[0], g->links[1], g->links[0]};
    links[1].parts = &parts[0];
    links[2].name = "block";
    links[2].parts = &parts[1];
    links[2].part_count = 1;
    links[2].mimics = "x";
    links[2].multiplier = -0.5;
    links[2].offset = 0.3;
    const cw_arm_def def = {sizeof def, links, 3, &(cw_allowed_pair){"tool", "block"}, allowed};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    ck_assert((contact_of(checker, XY(0.35, -0.7), XY(0.35, 0.7)) < 0) == allowed);
    ck_assert_double_eq(contact_of(checker, XY(0.45, -0.7), XY(0.45, 0.7)), -1);
    ck_assert_double_eq(contact_of(checker, XY(-0.05, -0.7), XY(-0.05, 0.7)), -1);
    cw_guessed_path path = free_guess(checker, request_for(left, right));
    ck_assert((path.count == 2) == allowed);
    cw_guess_free(&path);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
    cw_shape_release(parts[0].shape);
    cw_shape_release(parts[1].shape);
}
END_TEST

START_TEST(a_continuous_joint_is_unwound)
{
    cw_checker *checker = crane_checker();
    cw_guess_request request = request_for(crane_start, crane_goal);
    request.seed = (uint64_t)_i;
    cw_guessed_path path = free_guess(checker, request);
    assert_crane_path(path.states, path.count);
    ck_assert_double_ge(contact_of(checker, XYZ(3, 0.3, 0), XYZ(-3, 0.3, 0)), 0);
    ck_assert_double_eq(contact_of(checker, XYZ(1, 0.3, 0), XYZ(2 - 2 * M_PI, 0.3, 0)), -1);
    cw_guess_free(&path);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(the_goal_that_can_be_reached_is_taken)
{
    gantry *g = gantry_and_block();
    mesh_add_box(&g->obstacle, XYZ(0, 0.7, 0), XYZ(2, 0.05, 1));
    cw_checker *checker = gantry_checker(g, NULL, 0);
    double goals[3][2] = {{-0.7, 0.95}, {0, 0.95}, {0.7, 0.95}};
    memcpy(goals[_i], right, sizeof right);
    cw_guess_request request = request_for(left, goals[0]);
    request.goal_count = 3;
    cw_guessed_path path = free_guess(checker, request);
    ck_assert_uint_eq(path.goal, _i);
    assert_same_bytes(path.states + 2 * (size_t)(path.count - 1), right, sizeof right);
    cw_guess_free(&path);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_seed_fixes_the_path)
{
    cw_checker *checker = gantry_checker(gantry_and_block(), NULL, 0);
    cw_guess_request request = request_for(left, right);
    request.shorten = _i;
    cw_guessed_path first = free_guess(checker, request), again = free_guess(checker, request);
    request.seed++;
    cw_guessed_path other = free_guess(checker, request);
    ck_assert_uint_eq(first.count, again.count);
    assert_same_bytes(first.states, again.states, first.count * sizeof left);
    ck_assert(length_of(first.states, first.count) != length_of(other.states, other.count));
    cw_guess_free(&first);
    cw_guess_free(&again);
    cw_guess_free(&other);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_detour_is_shortened_unless_it_has_too_many_states)
{
    const size_t count = (const size_t[]){4, 126, 127}[_i];
    gantry *g = gantry_and_block();
    cw_checker *checker = gantry_checker(g, NULL, 0);
    double detour[127][2];
    for (size_t i = 0; i < count; i++) {
        const double angle = M_PI * (double)i / (double)(count - 1);
        memcpy(detour[i], XY(-0.7 * cos(angle), sin(angle)), sizeof *detour);
    }
    const cw_guess_request request = request_for(NULL, NULL);
    cw_guessed_path path;
    ASSERT_OK(cw_guess_shorter(checker, &request, detour[0], count, &path, &error));
    ck_assert((path.count > 0) == (count <= 126));
    if (path.count > 0) {
        ck_assert_double_lt(length_of(path.states, path.count), 1.9);
        ck_assert_double_gt(gantry_clearance(g, path.states, path.count), 0);
    }
    cw_guess_free(&path);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(nothing_is_guessed_for_a_rigid_robot)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    const double ends[2][3] = {{-2, 0, 0}, {2, 0, 0}};
    const cw_guess_request request = request_for(ends[0], ends[1]);
    cw_guessed_path path, shorter;
    ASSERT_OK(cw_guess_prepare(cw_checker_robot(checker), &error));
    ASSERT_OK(cw_guess_paths(checker, &request, &path, &error));
    ASSERT_OK(cw_guess_shorter(checker, &request, ends[0], 2, &shorter, &error));
    ck_assert(!path.states && !shorter.states && contact_of(checker, ends[0], ends[1]) == -1);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, contacts_and_paths_are_found_in_every_kind_of_world, 0, WORLD_KINDS);
    tcase_add_loop_test(tests, what_a_proof_requires_is_kept, 0, 4);
    tcase_add_loop_test(tests, an_allowed_object_is_passed_through, 0, 3);
    tcase_add_loop_test(tests, branches_and_mimics_keep_apart_unless_allowed, 0, 2);
    tcase_add_loop_test(tests, a_continuous_joint_is_unwound, 0, 3);
    tcase_add_loop_test(tests, the_goal_that_can_be_reached_is_taken, 0, 3);
    tcase_add_loop_test(tests, a_seed_fixes_the_path, 0, 2);
    tcase_add_loop_test(tests, a_detour_is_shortened_unless_it_has_too_many_states, 0, 3);
    tcase_add_test(tests, nothing_is_guessed_for_a_rigid_robot);
}
