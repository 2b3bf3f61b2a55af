/* The translation queries of Wang, Ferguson, Schneider, Jiang, Attene and Panozzo (2021), whose
 * clearances are known exactly. Many miss by less than a rounding error. */
#include "oracle/oracle.h"
#include "support/queries.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    QUERIES = 500
};

static const char *const table = "data/ccd/translations.csv";

typedef struct query {
    char source[128];
    double clearance; /* to nine digits; 0 for a hit */
    test_mesh moving, fixed;
    double to[7];
} query;

/* Columns: source, kind, hit, clearance, four points, and the displacement. */
static void read_query(FILE *file, query *q)
{
    char kind[3], numbers[1024], *cursor = numbers;
    ck_assert_int_eq(fscanf(file, " %127[^,],%2s,%*c%1023s", q->source, kind, numbers), 3);
    double values[16];
    for (int i = 0; i < COUNT(values); i++) {
        ck_assert_int_eq(*cursor, ',');
        values[i] = strtod(cursor + 1, &cursor);
    }
    const double *p = values + 1, *d = values + 13;
    const bool edges = strcmp(kind, "ee") == 0;
    q->clearance = values[0];
    q->moving.count = q->fixed.count = 0;
    mesh_add_segment(&q->moving, p, edges ? p + 3 : p);
    mesh_add_triangle(&q->fixed, edges ? p + 6 : p + 3, p + 6, p + 9);
    memcpy(q->to, AT(d[0], d[1], d[2]), sizeof q->to);
}

static void for_each_query(void (*visit)(const query *, double), double tolerance)
{
    FILE *file = fopen(shared_path(table), "r");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(fscanf(file, "%*s"), 0);
    for (int i = 0; i < QUERIES; i++) {
        query q;
        read_query(file, &q);
        visit(&q, tolerance);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void ask_engine(const query *q, double tolerance)
{
    cw_checker *checker =
        checker_of(mesh_def(&q->moving), CW_MOTION_SLERP, mesh_def(&q->fixed), 0, tolerance);
    const cw_verdict verdict = result_of(checker, AT(0, 0, 0), q->to).verdict;
    if (q->clearance == 0)
        ck_assert_msg(verdict == CW_VERDICT_BLOCKED, "%s: a hit is %s", q->source,
                      cw_verdict_name(verdict));
    else if (q->clearance * (1 - 1e-8) > info_of(checker).tolerance)
        ck_assert_msg(verdict == CW_VERDICT_FREE, "%s: a miss by %g is %s", q->source, q->clearance,
                      cw_verdict_name(verdict));
    cw_checker_destroy(checker);
}

static void ask_oracle(const query *q, double precision)
{
    const cw_mesh_def moving = mesh_def(&q->moving), fixed = mesh_def(&q->fixed);
    oracle_body *a = oracle_body_create(&moving, NULL), *b = oracle_body_create(&fixed, NULL);
    const oracle_rigid_track rigid = oracle_rigid_motion(CW_MOTION_SLERP, AT(0, 0, 0), q->to);
    const oracle_bracket found =
        oracle_clearance(a, &rigid.track, b, &rigid.first, INFINITY, precision);
    ck_assert_msg(found.lower <= q->clearance * (1 + 1e-8) &&
                      found.upper >= q->clearance * (1 - 1e-8) &&
                      found.upper - found.lower < 2 * precision,
                  "%s: %g is not in [%g, %g]", q->source, q->clearance, found.lower, found.upper);
    oracle_body_destroy(a);
    oracle_body_destroy(b);
}

static const double tolerances[] = {0, 1e-5, 1e-9};

START_TEST(hits_are_blocked_and_clear_misses_are_free)
{
    for_each_query(ask_engine, tolerances[_i]);
}
END_TEST

START_TEST(the_oracle_brackets_the_exact_clearances)
{
    for_each_query(ask_oracle, 1e-9);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)shared_path(table);
    tcase_add_loop_test(tests, hits_are_blocked_and_clear_misses_are_free, 0, COUNT(tolerances));
    tcase_add_test(tests, the_oracle_brackets_the_exact_clearances);
}
