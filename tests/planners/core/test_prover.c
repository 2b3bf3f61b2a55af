/* The prover, on edges of a cube of side 1 about the sheet at x = 0. */
#include "planners/core/prover.h"
#include "support/queries.h"

enum {
    NODES = 300,
    EDGES = 6000
};

static cw_search search;
static cw_prover *prover;
static cw_checker *judge;
static cw_states nodes;
static uint32_t ends[EDGES][2];

/* Nodes lie from x = -width to `width`, and an edge joins any two. */
static void set_up(cw_motion motion, cw_certificate_use use, double width)
{
    search = (cw_search){.checker = cube_and_sheet(motion, 0, 0)};
    cw_robot *robot = cw_checker_robot(search.checker);
    judge = checker_for(robot, cw_checker_world(search.checker), 0, 0);
    ASSERT_OK(cw_space_init(&search.space, robot, &error));
    for (int k = 0; search.space.coordinates[k].kind == CW_COORDINATE_POSITION; k++) {
        search.space.coordinates[k].lower = k ? -3 : -width;
        search.space.coordinates[k].upper = k ? 3 : width;
    }
    prover = cw_prover_create(&search, use);
    ck_assert_ptr_nonnull(prover);
    nodes = (cw_states){.dof = search.space.dof};
    for (int i = 0; i < NODES; i++) {
        double state[7];
        cw_search_sample(&search, state);
        ck_assert(cw_states_append(&nodes, state));
    }
    for (int i = 0; i < 2 * EDGES; i++)
        ends[i / 2][i % 2] = (uint32_t)cw_random_index(&search.random, NODES);
}

static void tear_down(void)
{
    ck_assert_int_eq(search.status, CW_OK);
    cw_prover_destroy(prover);
    cw_states_free(&nodes);
    cw_states_free(&search.proofs.ends);
    cw_space_free(&search.space);
    cw_checker_destroy(search.checker);
    cw_checker_destroy(judge);
}

typedef enum asking {
    ONE_BY_ONE,
    MISNUMBERED,
    IN_A_BATCH,
    ASKINGS
} asking;

/* Fails unless the prover agrees with a checker. Returns the share of the free edges that it proved
 * without its own. */
static double prove_all(asking how)
{
    static uint8_t verdicts[EDGES];
    const uint64_t traversed_before = info_of(search.checker).motions, checks = search.info.checks;
    if (how == IN_A_BATCH)
        cw_prover_check_edges(prover, &nodes, ends[0], EDGES, verdicts);
    int free_edges = 0;
    for (int i = 0; i < EDGES; i++) {
        const double *from = cw_states_at(&nodes, ends[i][0]),
                     *to = cw_states_at(&nodes, ends[i][1]);
        const uint32_t *numbers = ends[how == MISNUMBERED ? EDGES - 1 - i : i];
        const bool is_free = how == IN_A_BATCH
                                 ? verdicts[i] == CW_VERDICT_FREE
                                 : cw_prover_edge_is_free(prover, numbers[0], from, numbers[1], to);
        ck_assert_int_eq(is_free, result_of(judge, from, to).verdict == CW_VERDICT_FREE);
        free_edges += is_free;
    }
    ck_assert_int_gt(free_edges, 0);
    ck_assert_uint_eq(search.info.checks - checks, EDGES);
    return (double)(EDGES - (info_of(search.checker).motions - traversed_before)) / free_edges;
}

START_TEST(verdicts_are_the_checkers_before_and_after_a_change)
{
    const asking how = (asking)(_i % ASKINGS);
    set_up((cw_motion)(_i / ASKINGS), CW_CERTIFICATES_ALWAYS, 4);
    prove_all(how);
    ck_assert_double_gt(prove_all(how), how == MISNUMBERED ? 0 : 0.5);
    ASSERT_OK(cw_world_move(cw_checker_world(judge), "obstacle", AT(2, 0, 0), &error));
    prove_all(how);
    tear_down();
}
END_TEST

START_TEST(certificates_can_be_turned_off)
{
    set_up(CW_MOTION_SLERP, CW_CERTIFICATES_OFF, 4);
    ck_assert_double_eq(prove_all((asking)_i), 0);
    tear_down();
}
END_TEST

START_TEST(a_failure_is_kept_and_frees_nothing)
{
    set_up(CW_MOTION_SLERP, CW_CERTIFICATES_ALWAYS, 4);
    prove_all(ONE_BY_ONE);
    ck_assert(cw_prover_edge_is_free(prover, 0, AT(3, 0, 0), 1, AT(3, 1, 0)));
    ck_assert(!cw_prover_edge_is_free(prover, 0, AT(3, 0, 0), 1, AT(3, NAN, 0)));
    ck_assert(!cw_prover_edge_is_free(prover, 0, AT(3, 0, 0), 1, AT(3, 1, 0)));
    static uint8_t verdicts[EDGES];
    memset(verdicts, CW_VERDICT_FREE, sizeof verdicts);
    cw_prover_check_edges(prover, &nodes, ends[0], EDGES, verdicts);
    ck_assert_ptr_null(memchr(verdicts, CW_VERDICT_FREE, sizeof verdicts));
    ck_assert_int_eq(search.status, CW_ERROR_ARGUMENT);
    search.status = CW_OK;
    tear_down();
}
END_TEST

START_TEST(the_host_trusts_only_its_own_proofs_in_this_world)
{
    set_up(CW_MOTION_RATIONAL, CW_CERTIFICATES_OFF, 4);
    double rows[4][7] = {{2, 0, 0, 0, 0, 0, 1},
                         {3, 0, 0, 0, 0, 0, 1},
                         {2, 0, 0, 0, 0, 0, 1},
                         {-2, 0, 0, 0, 0, 0, 1}};
    cw_states path = {.dof = 7, .count = 2, .values = rows[0]};
    ck_assert(!cw_proofs_cover(&search.proofs, search.checker, &path));
    ck_assert(cw_search_motion_is_free(&search, rows[0], rows[1]));
    ck_assert(cw_proofs_cover(&search.proofs, search.checker, &path));
    path.count = 3; /* there and back */
    ck_assert(!cw_proofs_cover(&search.proofs, search.checker, &path));
    ck_assert(cw_search_motion_is_free(&search, rows[1], rows[2]));
    ck_assert(!cw_search_motion_is_free(&search, rows[2], rows[3]));
    path.count = 4;
    ck_assert(!cw_proofs_cover(&search.proofs, search.checker, &path));
    path.count = 3;
    ck_assert(cw_proofs_cover(&search.proofs, search.checker, &path));
    ASSERT_OK(cw_world_move(cw_checker_world(judge), "obstacle", AT(2, 0, 0), &error));
    ck_assert(!cw_proofs_cover(&search.proofs, search.checker, &path));
    tear_down();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, verdicts_are_the_checkers_before_and_after_a_change, 0,
                        MOTION_KINDS * ASKINGS);
    tcase_add_loop_test(tests, certificates_can_be_turned_off, 0, ASKINGS);
    tcase_add_test(tests, the_host_trusts_only_its_own_proofs_in_this_world);
    tcase_add_test(tests, a_failure_is_kept_and_frees_nothing);
}
