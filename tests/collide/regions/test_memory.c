/* Certificates when memory runs out. */
#include "support/failing_heap.h"
#include "support/queries.h"

#include <clearway/certificates.h>

enum {
    REGIONS = 20 /* more than a set first makes room for */
};

typedef struct outcome {
    cw_status status; /* the first failure */
    bool unsound;     /* a failed call gave a certificate or a `free`, or a retired region did */
    int held;
} outcome;

static void note(outcome *all, cw_status status, bool gave_something)
{
    all->status = all->status ? all->status : status;
    all->unsound |= status != CW_OK && gave_something;
}

static bool holds(cw_certificates *set, uint32_t region, const double *state, outcome *all)
{
    cw_verdict verdict = CW_VERDICT_FREE;
    const cw_status status =
        cw_certificates_test(set, region, CW_NO_INDEX, state, NULL, &verdict, NULL);
    note(all, status, verdict == CW_VERDICT_FREE);
    return verdict == CW_VERDICT_FREE;
}

/* Goes on after a failure. The sheet is moved onto the regions, and back. */
static outcome use_certificates(cw_checker *checker)
{
    outcome all = {CW_OK, false, 0};
    cw_certificates *set = NULL;
    const cw_status created = cw_certificates_create(checker, &set, NULL);
    note(&all, created, set);
    if (!set)
        return all;
    uint32_t regions[REGIONS];
    for (int i = 0; i < REGIONS; i++) {
        const cw_status status =
            cw_certificates_grow(set, AT(-3, 0.1 * i, 0), 0, &regions[i], NULL);
        note(&all, status, regions[i] != CW_NO_INDEX);
        all.held += holds(set, regions[i], AT(-3, 0, 0), &all);
    }
    cw_world *world = cw_checker_world(checker);
    note(&all, cw_world_move(world, "obstacle", AT(-3, 0, 0), NULL), false);
    for (int i = 0; i < REGIONS; i++)
        all.unsound |= holds(set, regions[i], AT(-3, 0, 0), &all);
    note(&all, cw_world_move(world, "obstacle", NULL, NULL), false);
    (void)holds(set, CW_NO_INDEX, AT(-3, 0, 0), &all); /* so that the checker catches up */
    cw_certificates_destroy(set);
    return all;
}

START_TEST(any_allocation_may_fail)
{
    long number = 0;
    for (bool failed = true; failed; number++) {
        cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
        failing_heap_start(number);
        const outcome all = use_certificates(checker);
        const heap_report report = failing_heap_stop();
        failed = report.failed;
        ck_assert_int_eq(all.status, failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert(!all.unsound);
        ck_assert_int_ge(all.held, number == 0 ? 0 : REGIONS - failed);
        ck_assert_int_le(report.leaked, 0);
        cw_checker_destroy(checker);
    }
    ck_assert_int_gt(number, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_allocation_may_fail);
}
