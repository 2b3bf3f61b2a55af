/* Running out of memory, and of steps. */
#include "soup.h"

#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>
#include <string.h>

/* The allocation that brings this to zero fails. */
static long countdown;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return --countdown == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return --countdown == 0 ? NULL : __real_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier)

START_TEST(every_failed_allocation_is_reported)
{
    uint64_t seed = _i;
    soup mesh = lattice_tangle(&seed);
    add_box(&mesh, cube(10, 13), OUTWARD);
    add_box(&mesh, cube(11, 12), INWARD);
    add_box(&mesh, cube(20, 21), OUTWARD);
    mesh.corners[mesh.count - 1][0][0] += 1e-6;
    for (long failing = 1;; failing++) {
        cw_solid_set *solids;
        cw_error error;
        countdown = failing;
        const cw_status status = try_solids(&mesh, false, &solids, &error);
        const bool failed = countdown <= 0;
        countdown = 0;
        ck_assert_int_eq(status, failed ? CW_ERROR_MEMORY : CW_OK);
        if (!failed) {
            ck_assert_int_gt(failing, 30);
            free(solids);
            break;
        }
        ck_assert_ptr_null(solids);
        ck_assert_ptr_nonnull(strstr(error.message, "out of memory"));
    }
    free(mesh.corners);
}
END_TEST

START_TEST(a_hopeless_tangle_is_refused_but_serves_as_surfaces)
{
    uint64_t seed = 3;
    double points[300][3];
    for (int i = 0; i < 300; i++)
        random_unit(&seed, 3, points[i]);
    soup mesh = {0};
    while (mesh.count < 80000) {
        const uint64_t bits = random_bits(&seed);
        add_triangle(&mesh, points[bits % 300], points[bits / 300 % 300],
                     points[bits / 90000 % 300]);
    }
    cw_solid_set *solids;
    ASSERT_FAILS(try_solids(&mesh, false, &solids, &error), CW_ERROR_LIMIT, "surfaces");
    ck_assert_ptr_null(solids);
    ASSERT_OK(try_solids(&mesh, true, &solids, &error));
    ck_assert_uint_eq(solids->solid_count, 0);
    free(solids);
    free(mesh.corners);
}
END_TEST

START_TEST(a_thousand_nested_shells_alternate)
{
    soup mesh = {0};
    for (int i = 1; i <= 1000; i++)
        add_box(&mesh, cube(-i, i), i % 2 ? INWARD : OUTWARD);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_uint_eq(solids->solid_count, 500);
    for (int i = 0; i <= 1000; i += 37)
        ck_assert_int_eq(cw_solids_side(solids, POINT(i + 0.5, 0, 0), 0),
                         i % 2 ? CW_SIDE_INSIDE : CW_SIDE_OUTSIDE);
    free(solids);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_failed_allocation_is_reported, 0, 6);
    tcase_add_test(tests, a_hopeless_tangle_is_refused_but_serves_as_surfaces);
    tcase_add_test(tests, a_thousand_nested_shells_alternate);
}
