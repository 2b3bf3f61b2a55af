/* Clouds: their boxes against the spheres in long double, and their verdicts against distances that
 * are worked out from the points. */
#include "shape/shape.h"
#include "support/failing_heap.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    POINTS = 5000
};

typedef enum layout {
    SHEET,
    FLOATS,
    VOLUME,
    WIRE,
    STRAY,     /* a sheet, with a few points very far off */
    REPEATS,   /* half of the points are at one place */
    DOUBLINGS, /* each scale has a few points, which makes for a deep tree */
    FAR,
    TINY,
    LAYOUTS
} layout;

static double points[POINTS][3], radii[POINTS];

static void scatter(layout kind, uint64_t seed)
{
    const double scale = kind == TINY ? 1e-25 : 1;
    for (int i = 0; i < POINTS; i++) {
        const double u = random_between(&seed, -1, 1), w = random_between(&seed, -1, 1);
        const double v = kind == WIRE ? 0.7 * u : random_between(&seed, -1, 1);
        const double at[3] = {u, v, kind == VOLUME ? w : 0.3 * u + (kind != WIRE) * 0.2 * fabs(v)};
        const double spread = kind == DOUBLINGS               ? ldexp(1, 40 - i % 250 * 4)
                              : kind == STRAY && i % 999 == 0 ? 1e9
                              : kind == REPEATS && i % 2 == 0 ? 0
                                                              : scale;
        for (int k = 0; k < 3; k++)
            points[i][k] = kind == FLOATS ? (float)at[k] : spread * at[k] + (kind == FAR) * 5e6;
        radii[i] = kind % 2 ? scale * random_between(&seed, 0, 0.02) : 0x1p-7 * scale;
        radii[i] = kind == FLOATS ? (float)radii[i] : radii[i];
    }
}

static cw_points_def def_of(size_t count)
{
    cw_points_def def = CW_POINTS_DEF_INIT;
    def.doubles = points[0];
    def.radii = radii;
    def.count = count;
    return def;
}

static cw_shape *cloud_of(cw_points_def def)
{
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_points(&def, &shape, &error));
    return shape;
}

static bool box_holds(const cw_tree *tree, const cw_box *box, uint32_t point)
{
    bool holds = true;
    for (int i = 0; i < 3; i++) {
        long double along = 0, squared = 0;
        for (int k = 0; k < 3; k++) {
            const long double axis = box->side[i].axis[k];
            along += axis * ((long double)points[point][k] - tree->centre[k] - box->centre[k]);
            squared += axis * axis;
        }
        holds &= fabsl(squared - 1) < 4 * CW_FLOAT_ROUNDOFF &&
                 fabsl(along) + radii[point] * sqrtl(squared) <= box->side[i].half;
    }
    return holds;
}

static bool corners_are_within_radius(const cw_tree *tree, const cw_box *box)
{
    bool within = true;
    for (int corner = 0; corner < 8; corner++) {
        double at[3] = {box->centre[0], box->centre[1], box->centre[2]};
        for (int i = 0; i < 9; i++)
            at[i % 3] += (corner >> i / 3 & 1 ? 1.0 : -1.0) * box->side[i / 3].half *
                         box->side[i / 3].axis[i % 3];
        within &= hypot(hypot(at[0], at[1]), at[2]) <= tree->radius;
    }
    return within;
}

/* `path` leads from the root to the box. Counts the leaves of each point. */
static void visit(const cw_tree *tree, const cw_box **path, int depth, int *leaves)
{
    const cw_box *box = path[depth];
    if (depth >= CW_TREE_DEPTH || !corners_are_within_radius(tree, box))
        ck_abort_msg("a box at depth %d is too deep or too far out", depth);
    for (uint32_t i = 0; i < box_count(box); i++) {
        path[depth + 1] = tree->boxes + box_first(box) + i;
        visit(tree, path, depth + 1, leaves);
    }
    for (int i = 0; box_count(box) == 0 && i <= depth; i++)
        if (!box_holds(tree, path[i], box_first(box)))
            ck_abort_msg("the box at depth %d misses point %u", i, box_first(box));
    if (box_count(box) == 0)
        leaves[box_first(box)]++;
}

START_TEST(every_box_holds_its_spheres)
{
    static const size_t counts[] = {1, 2, 8, 9, 64, 65, 600, POINTS};
    scatter(_i, _i);
    for (const size_t *count = counts; count < counts + COUNT(counts); count++) {
        cw_shape *shape = cloud_of(def_of(*count));
        const cw_box *path[CW_TREE_DEPTH + 1] = {shape->tree.boxes};
        int leaves[POINTS] = {0};
        visit(&shape->tree, path, 0, leaves);
        size_t once = 0;
        for (size_t i = 0; i < *count; i++)
            once += leaves[i] == 1;
        ck_assert_uint_eq(once, *count);
        cw_shape_release(shape);
    }
}
END_TEST

static double gap_to(int point, const double from[3], const double to[3])
{
    double along = 0, squared = 0, distance = 0;
    for (int k = 0; k < 3; k++) {
        along += (points[point][k] - from[k]) * (to[k] - from[k]);
        squared += (to[k] - from[k]) * (to[k] - from[k]);
    }
    const double share = squared > 0 ? fmin(fmax(along / squared, 0), 1) : 0;
    for (int k = 0; k < 3; k++)
        distance += pow(points[point][k] - from[k] - share * (to[k] - from[k]), 2);
    return sqrt(distance) - radii[point];
}

/* Takes over both shapes. */
static cw_checker *checker_of_shapes(cw_shape *moving, cw_shape *fixed)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.shape = moving;
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "fixed", fixed, NULL, &error));
    cw_checker *checker = checker_for(robot, world, 0, 1e-6);
    cw_shape_release(moving);
    cw_shape_release(fixed);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

/* A ball that is just too small, or just large enough, to touch the nearest sphere on its way. In
 * every other pair of rounds, it is the cloud that moves. */
START_TEST(a_passing_ball_meets_the_nearest_sphere)
{
    uint64_t seed = _i;
    scatter(_i, seed);
    for (int round = 0; round < 24; round++) {
        const bool touches = round % 2, cloud_moves = round / 2 % 2;
        double ends[2][7] = {CW_POSE_IDENTITY, CW_POSE_IDENTITY}, gap = INFINITY;
        for (int i = 0; i < 6; i++)
            ends[i / 3][i % 3] = random_between(&seed, -1, 1) + (i % 3 == 2) * 2.1;
        for (int i = 0; i < POINTS; i++)
            gap = fmin(gap, gap_to(i, ends[0], ends[1]));
        const cw_primitive ball = {
            CW_PRIMITIVE_SPHERE, {gap + (touches ? 1e-8 : -2e-6)}, CW_POSE_IDENTITY};
        cw_shape *shapes[2] = {NULL, cloud_of(def_of(POINTS))};
        ASSERT_OK(cw_shape_create_primitives(&ball, 1, shapes, &error));
        cw_checker *checker = checker_of_shapes(shapes[cloud_moves], shapes[!cloud_moves]);
        double states[2][7];
        for (int i = 0; i < 14; i++)
            states[i / 7][i % 7] = (cloud_moves && i % 7 < 3 ? -1 : 1) * ends[i / 7][i % 7];
        const cw_result result = result_of(checker, states[0], states[1]);
        ck_assert_int_eq(result.verdict, touches ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
        const uint32_t piece = cloud_moves ? result.robot_piece : result.other_piece;
        ck_assert(!touches || gap_to((int)piece, ends[0], ends[1]) < gap + 2e-6);
        cw_checker_destroy(checker);
    }
}
END_TEST

/* In every other round, it is the cloud that moves. */
START_TEST(a_distance_is_that_to_the_nearest_sphere)
{
    uint64_t seed = _i;
    scatter(_i / 2, seed);
    const bool cloud_moves = _i % 2;
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.01}, CW_POSE_IDENTITY};
    cw_shape *shapes[2] = {NULL, cloud_of(def_of(POINTS))};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, shapes, &error));
    cw_checker *checker = checker_of_shapes(shapes[cloud_moves], shapes[!cloud_moves]);
    for (int round = 0; round < 16; round++) {
        double centre[3], state[7] = CW_POSE_IDENTITY, gap = INFINITY, lower;
        for (int k = 0; k < 3; k++) {
            centre[k] = random_between(&seed, -1, 1) + (k == 2) * 2.1;
            state[k] = cloud_moves ? -centre[k] : centre[k];
        }
        for (int i = 0; i < POINTS; i++)
            gap = fmin(gap, gap_to(i, centre, centre));
        cw_distance d = CW_DISTANCE_INIT;
        ASSERT_OK(cw_distance_to_world(checker, state, INFINITY, &d, NULL, &error));
        ck_assert_double_eq_tol(d.distance, gap - 0.01, 1e-9);
        ck_assert(gap_to((int)(cloud_moves ? d.robot_piece : d.other_piece), centre, centre) ==
                  gap);
        ASSERT_OK(cw_check_clearance(checker, state, NULL, INFINITY, &lower, &error));
        ck_assert(lower < gap - 0.01 && lower > gap - 0.01 - 1e-6);
    }
    cw_checker_destroy(checker);
}
END_TEST

/* Stored roadmaps and proofs rest on the fingerprint and on the order of the primitives. */
START_TEST(a_cloud_is_the_shape_that_its_primitives_make)
{
    enum {
        FEW = 1001
    };
    scatter(_i, _i);
    cw_shape *shapes[2] = {cloud_of(def_of(FEW)), NULL};
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shapes[0], &contents);
    ck_assert(contents.cloud && contents.kind == CW_SHAPE_PRIMITIVES && contents.count == FEW);
    int same = 0;
    for (int i = 0; i < 3 * FEW; i++)
        same += contents.primitives[i / 3].pose[i % 3] == points[i / 3][i % 3] &&
                contents.primitives[i / 3].size[0] == radii[i / 3];
    ck_assert_int_eq(same, 3L * FEW);
    ASSERT_OK(cw_shape_create_primitives(contents.primitives, FEW, shapes + 1, &error));
    ck_assert(shapes[0]->tree.spheres && !shapes[1]->tree.spheres);
    ck_assert_uint_eq(cw_shape_fingerprint(shapes[0]), cw_shape_fingerprint(shapes[1]));
    ck_assert(shapes[0]->reach == shapes[1]->reach);
    for (int k = 0; k < 3; k++)
        ck_assert(shapes[0]->lower[k] == shapes[1]->lower[k] &&
                  shapes[0]->upper[k] == shapes[1]->upper[k]);
    cw_shape_release(shapes[0]);
    cw_shape_release(shapes[1]);
}
END_TEST

START_TEST(a_drivers_points_skip_failed_readings_and_take_under_100_bytes)
{
    static float padded[POINTS][4];
    scatter(FLOATS, 1);
    for (int i = 0; i < 4 * POINTS; i++)
        padded[i / 4][i % 4] = i % 4 == 3 || i == 5 ? NAN : (float)points[i / 4][i % 4];
    cw_points_def def = CW_POINTS_DEF_INIT;
    def.floats = padded[0];
    def.stride = sizeof *padded;
    def.count = POINTS;
    def.radius = 0.01;
    cw_shape *shape = cloud_of(def);
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    ck_assert(info.piece_count == POINTS - 1 && info.point_radius == 0.01);
    ck_assert_uint_lt(info.bytes, 100L * POINTS);
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    ck_assert(contents.primitives[1].pose[2] == points[2][2]);
    cw_shape_release(shape);
}
END_TEST

START_TEST(bad_points_are_refused)
{
    static const char *const words[] = {"floats",    "stride",  "radius",
                                        "no points", "point 1", "point 2"};
    scatter(SHEET, 1);
    cw_points_def def = def_of(_i == 3 ? 0 : 3);
    def.doubles = _i == 0 ? NULL : def.doubles;
    def.stride = _i == 1 ? 3 : 0;
    def.radii = _i == 2 ? NULL : radii;
    radii[1] = _i == 4 ? NAN : 1;
    points[2][1] = _i == 5 ? 1e20 : 1;
    cw_shape *shape;
    ASSERT_FAILS(cw_shape_create_points(&def, &shape, &error), CW_ERROR_ARGUMENT, words[_i]);
    ck_assert_ptr_null(shape);
}
END_TEST

START_TEST(running_out_of_memory_leaks_nothing)
{
    scatter(SHEET, 1);
    const cw_points_def def = def_of(POINTS);
    heap_report report = {true, 0};
    for (long number = 0; report.failed; number++) {
        cw_shape *shape;
        failing_heap_start(number);
        const cw_status status = cw_shape_create_points(&def, &shape, NULL);
        cw_shape_release(shape);
        report = failing_heap_stop();
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert_int_eq(report.leaked, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_box_holds_its_spheres, 0, LAYOUTS);
    tcase_add_loop_test(tests, a_passing_ball_meets_the_nearest_sphere, 0, STRAY);
    tcase_add_loop_test(tests, a_distance_is_that_to_the_nearest_sphere, 0, 2 * STRAY);
    tcase_add_loop_test(tests, a_cloud_is_the_shape_that_its_primitives_make, 0, TINY);
    tcase_add_test(tests, a_drivers_points_skip_failed_readings_and_take_under_100_bytes);
    tcase_add_loop_test(tests, bad_points_are_refused, 0, 6);
    tcase_add_test(tests, running_out_of_memory_leaks_nothing);
}
