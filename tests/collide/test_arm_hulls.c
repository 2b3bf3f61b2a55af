/* Hulls and tables against the oracle. The arms have two joints and convex meshes that pass close
 * to each other, or to obstacles of one piece, so those proofs are about as good as the truth. Each
 * margin is set at the true clearance, which plants a contact that a flaw in them would miss. */
#include "random_curves.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    ARMS = 24,
    MOTIONS = 40
};

/* Where the two meshes are: links 0 to 2 are a chain, or 1 and 2 both hang from 0. */
typedef enum layout {
    CHAIN,
    FORK,
    ONE_JOINT,
    AMONG_OBSTACLES,
    LAYOUTS
} layout;

/* A box, or an egg with more vertices than a hull keeps. */
static cw_shape *convex_shape(random_arm *arm, test_mesh *mesh)
{
    const bool egg = random_bits(&arm->seed) % 2;
    if (egg)
        mesh_add_blob(mesh, &arm->seed, 13, 1);
    else
        mesh_add_cube(mesh, XYZ(0, 0, 0), 0.7);
    const double sizes[3] = {0.6, random_between(&arm->seed, 0.2, 0.6), 0.3};
    for (double(*p)[3] = mesh->corners[0]; p < mesh->corners[mesh->count]; p++) {
        const double length = egg ? hypot(hypot((*p)[0], (*p)[1]), (*p)[2]) : 1;
        for (int k = 0; k < 3; k++)
            (*p)[k] *= sizes[k] / length;
    }
    cw_mesh_def def = mesh_def(mesh);
    def.surfaces = true;
    return shape_of(def);
}

static cw_mesh_def mesh_source(void *context, size_t link, size_t part)
{
    const random_arm *arm = context;
    return mesh_def(&arm->meshes[link][part]);
}

static void add_links(random_arm *arm, layout kind)
{
    static const char *const names[] = {"base", "first", "second", "far"};
    const size_t meshes[LAYOUTS][2] = {{0, 2}, {1, 2}, {1, 2}, {2, 2}};
    for (size_t i = 0; i < 4; i++) {
        cw_link_def *link = &arm->links[i];
        *link = (cw_link_def)CW_LINK_DEF_INIT;
        link->name = names[i];
        link->parent = i == 0 ? NULL : names[i == 2 && kind != FORK];
        link->kind = i == 1 || i == 2 ? CW_JOINT_REVOLUTE : CW_JOINT_FIXED;
        link->lower = -(link->upper = 100);
        random_unit(&arm->seed, 3, link->axis);
        random_pose(&arm->seed, 0.6, link->origin);
        link->parts = arm->parts[i];
        link->part_count = i == meshes[kind][0] || i == meshes[kind][1] || i == 3;
        if (link->part_count > 0)
            arm->parts[i]->shape = convex_shape(arm, arm->meshes[i]);
        random_pose(&arm->seed, 0.7, arm->parts[i]->pose);
    }
    /* A table shows distances up to a share of the arm's size, which this link makes large. */
    arm->links[3].origin[0] = kind == AMONG_OBSTACLES ? 0 : 12;
    for (size_t i = 0; i < 4; i++)
        arm->allowed[i] = (cw_allowed_pair){"far", i < 3 ? names[i] : "*"};
    arm->def = (cw_arm_def){sizeof arm->def, arm->links, 4, arm->allowed, 4};
}

/* The first is an exact box, and the others are single triangles. */
static void add_obstacles(random_arm *arm)
{
    static const char *const names[ARM_OBJECTS] = {"box", "one", "two"};
    for (; arm->object_count < ARM_OBJECTS; arm->object_count++) {
        const size_t i = arm->object_count;
        test_mesh *mesh = &arm->object_meshes[i];
        double pose[7];
        random_pose(&arm->seed, 1.5, pose);
        if (i == 0) {
            const cw_primitive box = {CW_PRIMITIVE_BOX, {0.1, 0.1, 0.1}, CW_POSE_IDENTITY};
            cw_shape *shape;
            mesh_add_cube(mesh, XYZ(0, 0, 0), 0.05);
            ASSERT_OK(cw_shape_create_primitives(&box, 1, &shape, &error));
            ASSERT_OK(cw_world_add(arm->world, names[i], shape, pose, &error));
            cw_shape_release(shape);
        } else {
            mesh_add_soup(mesh, &arm->seed, 1, 0.2, 1);
            add_object(arm->world, names[i], mesh_def(mesh), pose);
        }
        const cw_mesh_def def = mesh_def(mesh);
        arm->objects[i] =
            (oracle_object){names[i], oracle_body_create(&def, NULL), oracle_frame_of_pose(pose)};
    }
}

static random_arm *close_arm(int number)
{
    random_arm *arm = calloc(1, sizeof *arm);
    ck_assert_ptr_nonnull(arm);
    arm->seed = (uint64_t)number;
    arm->scale = 1;
    arm->tolerance = 1e-4;
    add_links(arm, number % LAYOUTS);
    ASSERT_OK(cw_robot_create_arm(&arm->def, &arm->robot, &error));
    ASSERT_OK(cw_world_create(&arm->world, &error));
    arm->oracle = oracle_arm_create(&arm->def, mesh_source, arm);
    if (number % LAYOUTS == AMONG_OBSTACLES)
        add_obstacles(arm);
    return arm;
}

static double clearance_at(const random_arm *arm, const double *state)
{
    return random_arm_truth(arm, state, state, 0).upper;
}

/* Draws a state, of any number of turns, and returns its clearance. */
static double draw_state(random_arm *arm, double state[2])
{
    for (int k = 0; k < 2; k++)
        state[k] = random_between(&arm->seed, -8, 8);
    return clearance_at(arm, state);
}

/* Moves a state downhill along one joint, so that a motion through it is nearest in its midst. */
static double descend(const random_arm *arm, double state[2], int joint, double clearance)
{
    for (int halvings = 0; halvings < 7; halvings++)
        for (int sign = -1; sign <= 1; sign += 2) {
            double next[2] = {state[0], state[1]};
            next[joint] += ldexp(sign, -halvings);
            const double there = clearance_at(arm, next);
            if (there < clearance) {
                clearance = there;
                state[joint] = next[joint];
                break;
            }
        }
    return clearance;
}

START_TEST(a_motion_through_a_planted_contact_is_blocked)
{
    random_arm *arm = close_arm(_i);
    for (int n = 0; n < MOTIONS; n++) {
        double state[2], from[2], to[2];
        double margin = draw_state(arm, state);
        const int joint = n / 4 % 2;
        margin = n % 4 ? margin : descend(arm, state, joint, margin);
        const double length = pow(10, random_between(&arm->seed, n % 4 ? -3 : -1, 0.7));
        const double time = random_between(&arm->seed, 0, 1);
        for (int k = 0; k < 2; k++) {
            const double change = n % 4 || k == joint ? random_between(&arm->seed, -1, 1) : 0;
            from[k] = state[k] - time * length * change;
            to[k] = from[k] + length * change;
        }
        cw_checker *checker = checker_for(arm->robot, arm->world, margin + 1e-12, arm->tolerance);
        ASSERT_BLOCKED(checker, from, to);
        ASSERT_BLOCKED(checker, state, NULL);
        cw_checker_destroy(checker);
    }
    random_arm_destroy(arm);
}
END_TEST

START_TEST(a_contact_within_the_tracking_error_is_blocked)
{
    random_arm *arm = close_arm(ARMS + _i);
    for (int n = 0; n < MOTIONS; n++) {
        double state[2], errors[2];
        const double margin = draw_state(arm, state);
        for (int k = 0; k < 2; k++) {
            errors[k] = random_between(&arm->seed, 0, 0.4);
            state[k] += random_bits(&arm->seed) % 2 ? errors[k] : -errors[k];
        }
        cw_robot *loose;
        ASSERT_OK(cw_robot_with_tracking(arm->robot, errors, &loose, &error));
        cw_checker *checker = checker_for(loose, arm->world, margin + 1e-12, arm->tolerance);
        ASSERT_BLOCKED(checker, state, NULL);
        cw_checker_destroy(checker);
        cw_robot_release(loose);
    }
    random_arm_destroy(arm);
}
END_TEST

/* The curve swings out to the state and back within the first slice, and then the other way. */
START_TEST(a_contact_at_the_tip_of_a_curve_is_blocked)
{
    random_arm *arm = close_arm(2 * ARMS + _i);
    for (int n = 0; n < MOTIONS; n++) {
        double state[2], points[8][2];
        const double margin = draw_state(arm, state);
        const double t = 0.06, tip = 7 * t * pow(1 - t, 6) - 42 * t * t * pow(1 - t, 5);
        for (int k = 0; k < 2; k++) {
            const double swing = k == n % 2 ? random_between(&arm->seed, -4, 4) : 0;
            for (int i = 0; i < 8; i++)
                points[i][k] = state[k] + swing * ((i == 1) - 2 * (i == 2) - tip);
        }
        cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
        def.point_count = 2;
        def.degree = 7;
        def.times = (const double[]){0, 1};
        def.positions = points[0];
        uint8_t verdict;
        cw_checker *checker = checker_for(arm->robot, arm->world, margin + 1e-12, arm->tolerance);
        ck_assert_int_eq(trajectory_result(checker, &def, &verdict).verdict, CW_VERDICT_BLOCKED);
        cw_checker_destroy(checker);
    }
    random_arm_destroy(arm);
}
END_TEST

/* Shapes keep their tables, for every robot that is made of them. */
START_TEST(a_table_serves_no_arm_of_another_build)
{
    random_arm *arm = close_arm(LAYOUTS * _i + _i % 3);
    for (int change = 0; change < 4; change++) {
        for (int n = 0; n < MOTIONS / 4; n++) {
            double state[2];
            const double margin = draw_state(arm, state) + 1e-12;
            cw_checker *checker = checker_for(arm->robot, arm->world, margin, arm->tolerance);
            ASSERT_BLOCKED(checker, state, NULL);
            cw_checker_destroy(checker);
        }
        const size_t other = arm->links[0].part_count > 0 ? 0 : 1;
        if (change == 0) {
            random_pose(&arm->seed, 0.6, arm->links[2].origin);
        } else if (change == 1) {
            random_pose(&arm->seed, 0.7, arm->parts[other]->pose);
        } else {
            cw_shape_release(arm->parts[other]->shape);
            mesh_transform(arm->meshes[other], 1.2, XYZ(0, 0, 0));
            cw_mesh_def def = mesh_def(arm->meshes[other]);
            def.surfaces = true;
            arm->parts[other]->shape = shape_of(def);
        }
        cw_robot_release(arm->robot);
        oracle_arm_destroy(arm->oracle);
        ASSERT_OK(cw_robot_create_arm(&arm->def, &arm->robot, &error));
        arm->oracle = oracle_arm_create(&arm->def, mesh_source, arm);
    }
    random_arm_destroy(arm);
}
END_TEST

static cw_link_def link_of(const char *name, const char *parent, int axis, const cw_part *part)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = name;
    link.parent = parent;
    link.kind = parent ? CW_JOINT_REVOLUTE : CW_JOINT_FIXED;
    link.lower = -(link.upper = 100);
    for (int k = 0; k < 3; k++)
        link.axis[k] = k == axis;
    link.parts = part;
    link.part_count = part != NULL;
    return link;
}

/* A ball on a long lever swings past a flat face, and is nearest in the middle of a cell: by 0.0012
 * more than at its edges. Either the swinging joint carries the ball, or it carries the face. */
START_TEST(a_contact_between_the_edges_of_a_cell_is_blocked)
{
    const bool carried = _i % 2;
    const int cell = _i / 2 * 21;
    const double gap = 0.005, angle = (cell + 0.5) * 2 * M_PI / 64;
    const cw_primitive sphere = {CW_PRIMITIVE_SPHERE, {0.01}, CW_POSE_IDENTITY};
    static test_mesh cube;
    cube.count = 0;
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.2);
    cw_part ball = {.pose = {cos(angle), sin(angle), 0, 0, 0, 0, 1}};
    const cw_part block = {.shape = shape_of(mesh_def(&cube)),
                           .pose = {1.21 + gap, 0, 0, 0, 0, 0, 1}};
    ASSERT_OK(cw_shape_create_primitives(&sphere, 1, &ball.shape, &error));
    const cw_link_def links[] = {link_of("base", NULL, 2, carried ? NULL : &ball),
                                 link_of("swing", "base", 2, carried ? &ball : NULL),
                                 link_of("spin", carried ? "base" : "swing", 0, &block)};
    const cw_arm_def def = {sizeof def, links, 3, NULL, 0};
    cw_robot *robot = NULL;
    cw_world *world = NULL;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    const double state[2] = {carried ? -angle : angle, 0.3};
    for (int sign = -1; sign <= 1; sign += 2) {
        cw_checker *checker = checker_for(robot, world, gap + sign * 1e-5, 1e-6);
        ck_assert_int_eq(result_of(checker, state, NULL).verdict,
                         sign > 0 ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
        cw_checker_destroy(checker);
    }
    cw_world_release(world);
    cw_robot_release(robot);
    cw_shape_release(ball.shape);
    cw_shape_release(block.shape);
}
END_TEST

/* Eggs and discs, round or flat or as thin as needles, of many sizes and far from their own
 * origins, turn before a wall. The margin is the distance of the nearest vertex. */
START_TEST(a_hull_holds_every_vertex)
{
    const double squeezes[][3] = {{1, 1, 1}, {1, 1, 0}, {1, 1, 1e-6}, {1, 1e-5, 1e-5}, {1, 0.1, 0}};
    uint64_t seed = (uint64_t)_i;
    const double size = pow(1000, _i % 3 - 1), away = _i % 2 * 1e5 * size;
    static test_mesh mesh;
    mesh.count = 0;
    mesh_add_blob(&mesh, &seed, 13, 1);
    for (double(*p)[3] = mesh.corners[0]; p < mesh.corners[mesh.count]; p++) {
        const double length = _i % 4 ? hypot(hypot((*p)[0], (*p)[1]), (*p)[2]) : 2;
        for (int k = 0; k < 3; k++)
            (*p)[k] = away + (*p)[k] / length * size * squeezes[_i % COUNT(squeezes)][k];
    }
    cw_mesh_def surface = mesh_def(&mesh);
    surface.surfaces = true;
    const cw_part part = {.shape = shape_of(surface), .pose = {-away, -away, -away, 0, 0, 0, 1}};
    const cw_link_def links[] = {link_of("base", NULL, 2, NULL), link_of("yaw", "base", 2, NULL),
                                 link_of("pitch", "yaw", 1, &part)};
    const cw_arm_def def = {sizeof def, links, 3, NULL, 0};
    const cw_primitive box = {
        CW_PRIMITIVE_BOX, {size, 4 * size, 4 * size}, {2 * size, 0, 0, 0, 0, 0, 1}};
    cw_robot *robot = NULL;
    cw_shape *wall = NULL;
    cw_world *world = NULL;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_shape_create_primitives(&box, 1, &wall, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "wall", wall, NULL, &error));
    for (int n = 0; n < MOTIONS; n++) {
        const double q[2] = {random_between(&seed, -4, 4), random_between(&seed, -4, 4)};
        double margin = INFINITY;
        for (double(*p)[3] = mesh.corners[0]; p < mesh.corners[mesh.count]; p++) {
            const double out = cos(q[1]) * ((*p)[0] - away) + sin(q[1]) * ((*p)[2] - away);
            margin = fmin(margin, 1.5 * size - cos(q[0]) * out + sin(q[0]) * ((*p)[1] - away));
        }
        cw_checker *checker = checker_for(robot, world, margin + 1e-9 * size, 0);
        ASSERT_BLOCKED(checker, q, NULL);
        cw_checker_destroy(checker);
    }
    cw_world_release(world);
    cw_shape_release(wall);
    cw_robot_release(robot);
    cw_shape_release(part.shape);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_motion_through_a_planted_contact_is_blocked, 0, ARMS);
    tcase_add_loop_test(tests, a_contact_within_the_tracking_error_is_blocked, 0, ARMS / 3);
    tcase_add_loop_test(tests, a_contact_at_the_tip_of_a_curve_is_blocked, 0, ARMS / 2);
    tcase_add_loop_test(tests, a_table_serves_no_arm_of_another_build, 0, ARMS / 4);
    tcase_add_loop_test(tests, a_contact_between_the_edges_of_a_cell_is_blocked, 0, 6);
    tcase_add_loop_test(tests, a_hull_holds_every_vertex, 0, 15);
}
