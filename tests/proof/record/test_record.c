/* What recording promises besides a proof that is accepted. */
#include "support/failing_heap.h"
#include "support/queries.h"

enum {
    /* The head, the orders of a cube and a sheet, and the count of segments. */
    BEFORE_SEGMENTS = 8 + 4 + 4 + (4 + 4 * 12) + (4 + 4 * 2) + 4
};

static const double ROUND[3][7] = {
    {-2, 0, 0, 0, 0, 0, 1}, {-1, 7, 0, 0, 0, 0.6, 0.8}, {2, 7, 0, 0, 0, 0, 1}};

static int32_t number_at(const cw_proof *proof, size_t offset)
{
    size_t size;
    int32_t number;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    ck_assert_uint_le(offset + sizeof number, size);
    memcpy(&number, bytes + offset, sizeof number);
    return number;
}

START_TEST(a_proof_has_its_version_and_a_segment_for_each_motion)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_proof *proof;
    size_t size;
    ASSERT_OK(cw_proof_record(checker, ROUND[0], (size_t)_i, &proof, &error));
    ck_assert_mem_eq(cw_proof_bytes(proof, &size), "CWPROOF\n", 8);
    ck_assert_int_eq(number_at(proof, 8), 2);
    ck_assert_int_eq(number_at(proof, BEFORE_SEGMENTS - 4), _i == 3 ? 2 : 1);
    cw_proof_destroy(proof);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_half_turn_has_two_ways_and_a_yaw_its_winding)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    const double yaws[] = {M_PI, 4 * M_PI + 1};
    cw_proof *proof;
    ASSERT_OK(
        cw_proof_record(checker, (const double[]){2, 0, 0, 2, 0, yaws[_i]}, 2, &proof, &error));
    ck_assert_int_eq(number_at(proof, BEFORE_SEGMENTS), _i == 0 ? 2 : 1);
    ck_assert_int_eq(number_at(proof, BEFORE_SEGMENTS + 4 + 2 * 8), _i == 0 ? 0 : -2);
    cw_proof_destroy(proof);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(only_a_valid_free_path_gets_a_proof)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    const double through[] = {3, 0, 0, 2, 0, 0, -2, 0, 0};
    cw_proof *proof;
    ASSERT_FAILS(cw_proof_record(checker, through, 3, &proof, &error), CW_ERROR_ARGUMENT,
                 "segment 1 is blocked");
    ck_assert_ptr_null(proof);
    ck_assert_int_eq(cw_proof_record(checker, XYZ(NAN, 0, 0), 1, &proof, NULL), CW_ERROR_ARGUMENT);
    ck_assert_int_eq(cw_proof_record(checker, through, 0, &proof, NULL), CW_ERROR_ARGUMENT);
    ck_assert_int_eq(cw_proof_record(checker, through, 2, NULL, NULL), CW_ERROR_ARGUMENT);
    ck_assert_int_eq(cw_proof_record(NULL, through, 2, &proof, NULL), CW_ERROR_ARGUMENT);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    heap_report report = {.failed = true};
    long number = 0;
    for (; report.failed; number++) {
        cw_proof *proof;
        failing_heap_start(number);
        const cw_status status = cw_proof_record(checker, ROUND[0], 3, &proof, NULL);
        cw_proof_destroy(proof);
        report = failing_heap_stop();
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert_int_eq(report.leaked, 0);
    }
    ck_assert_int_gt(number, 4);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_proof_has_its_version_and_a_segment_for_each_motion, 1, 4);
    tcase_add_loop_test(tests, a_half_turn_has_two_ways_and_a_yaw_its_winding, 0, 2);
    tcase_add_test(tests, only_a_valid_free_path_gets_a_proof);
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaks_nothing);
}
