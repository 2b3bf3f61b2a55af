/* Shapes of a map's cells, against distances worked out cell by cell. */
#include "shape/map_shape.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    BRICKS = 27, /* from -1 to 1 along each axis */
    LOW = -CW_BRICK,
    HIGH = 2 * CW_BRICK
};

static const double CELL = 0.05;

static void random_bricks(uint64_t *seed, cw_brick bricks[BRICKS])
{
    for (int i = 0; i < BRICKS; i++) {
        cw_brick *brick = &bricks[BRICKS - 1 - i];
        *brick = (cw_brick){.at = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}};
        const uint64_t style = i == 0 ? 2 : random_bits(seed) % 6;
        for (int z = 0; z < CW_BRICK && style > 0; z++) {
            uint64_t rare[2] = {~0ULL, ~0ULL};
            for (uint64_t k = 0; k < 4 * style; k++)
                rare[k % 2] &= random_bits(seed);
            brick->free[z] = ~rare[0];
            brick->occupied[z] = rare[1];
        }
    }
}

static cw_reason cell_is(const cw_brick bricks[BRICKS], const int cell[3])
{
    int index = 0, in[3];
    for (int k = 2; k >= 0; k--) {
        if (cell[k] < LOW || cell[k] >= HIGH)
            return CW_REASON_UNKNOWN;
        index = 3 * index + (cell[k] - LOW) / CW_BRICK;
        in[k] = (cell[k] - LOW) % CW_BRICK;
    }
    const cw_brick *brick = &bricks[BRICKS - 1 - index];
    if (brick->occupied[in[2]] >> (8 * in[1] + in[0]) & 1)
        return CW_REASON_OCCUPIED;
    return brick->free[in[2]] >> (8 * in[1] + in[0]) & 1 ? CW_REASON_NONE : CW_REASON_UNKNOWN;
}

/* From a point within four cells of the bricks to the nearest cell of a kind. */
static double distance_to(const cw_brick bricks[BRICKS], const double point[3], cw_reason kind)
{
    const int side = HIGH - LOW + 8;
    double least = INFINITY;
    for (int i = 0; i < side * side * side; i++) {
        const int cell[3] = {LOW - 4 + i % side, LOW - 4 + i / side % side,
                             LOW - 4 + i / side / side};
        if (cell_is(bricks, cell) != kind)
            continue;
        double squared = 0;
        for (int k = 0; k < 3; k++) {
            const double outside = fabs(point[k] - (cell[k] + 0.5) * CELL) - CELL / 2;
            squared += outside > 0 ? outside * outside : 0;
        }
        least = squared < least ? squared : least;
    }
    return sqrt(least);
}

static cw_checker *ball_among(const cw_brick *bricks, size_t count, bool unknown_is_free,
                              double radius)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {radius}, {0, 0, 0, 0, 0, 0, 1}};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_shape *map;
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &def.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    ASSERT_OK(cw_shape_of_bricks(bricks, count, CELL, unknown_is_free, &map, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "map", map, NULL, &error));
    ASSERT_OK(cw_world_add(world, "far ball", def.shape, AT(9, 9, 9), &error));
    cw_checker *checker = checker_for(robot, world, 0, 1e-7);
    cw_shape_release(def.shape);
    cw_shape_release(map);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

START_TEST(clearance_is_the_distance_to_the_nearest_cell_that_blocks)
{
    uint64_t seed = (uint64_t)_i;
    const bool unknown_is_free = _i % 2;
    const double radius = 0.004;
    cw_brick bricks[BRICKS];
    random_bricks(&seed, bricks);
    cw_checker *checker = ball_among(bricks, BRICKS, unknown_is_free, radius);
    int clear = 0;
    for (int n = 0; n < 150; n++) {
        double state[7] = {0, 0, 0, 0, 0, 0, 1};
        for (int k = 0; k < 3; k++)
            state[k] = CELL * random_between(&seed, LOW - 2, HIGH + 2);
        const double occupied = distance_to(bricks, state, CW_REASON_OCCUPIED) - radius;
        const double unknown =
            unknown_is_free ? INFINITY : distance_to(bricks, state, CW_REASON_UNKNOWN) - radius;
        const double truth = fmax(fmin(occupied, unknown), 0);
        const double lower = clearance_of(checker, state, NULL, 9);
        ck_assert_msg(lower <= truth && lower >= truth - 1e-7, "%g, not %g", lower, truth);
        const cw_result result = result_of(checker, state, NULL);
        ck_assert_int_eq(result.verdict, truth > 0 ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
        if (truth == 0)
            ck_assert((result.reason == CW_REASON_OCCUPIED && occupied <= 1e-7) ||
                      (result.reason == CW_REASON_UNKNOWN && unknown <= 1e-7));
        clear += truth > 0;
    }
    ck_assert_int_gt(clear, 20);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(all_space_outside_the_free_cells_blocks)
{
    cw_brick brick = {.at = {0, 0, 0}};
    memset(brick.free, 0xff, sizeof brick.free);
    cw_checker *checker = ball_among(&brick, 1, false, 0.1);
    ASSERT_FREE(checker, AT(0.101, 0.101, 0.101), AT(0.299, 0.299, 0.299));
    ck_assert_int_eq(result_of(checker, AT(0.2, 0.2, 0.2), AT(0.2, 0.3, 0.2)).reason,
                     CW_REASON_UNKNOWN);
    ck_assert_int_eq(result_of(checker, AT(-50, 0, 0), AT(-1e9, 0, 0)).reason, CW_REASON_UNKNOWN);
    double lower[3], upper[3];
    ck_assert(cw_world_get_enclosure(cw_checker_world(checker), lower, upper));
    ck_assert(lower[1] == 0 && upper[1] == 0.4);

    cw_shape *unseen;
    ASSERT_OK(cw_shape_of_bricks(NULL, 0, CELL, false, &unseen, &error));
    ASSERT_OK(cw_world_replace(cw_checker_world(checker), "map", unseen, &error));
    ASSERT_BLOCKED(checker, AT(0.2, 0.2, 0.2), NULL);
    ASSERT_BLOCKED(checker, AT(3, 3, 3), NULL);
    cw_shape_release(unseen);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, clearance_is_the_distance_to_the_nearest_cell_that_blocks, 0, 8);
    tcase_add_test(tests, all_space_outside_the_free_cells_blocks);
}
