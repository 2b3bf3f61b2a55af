/* Saving and loading roadmaps. Words are numbered as in docs/reference/files.md. */
#include "gate.h"

#include "base/checksum.h"
#include "support/failing_heap.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    VERSION = 1,
    NODES = 3,
    EDGES = 4,
    FIRST_NODE = 17
};

static const cw_motion motion = CW_MOTION_RATIONAL;
static char file[64];
static cw_checker *checker;
static cw_roadmap *roadmap;
static uint64_t words[1 << 16];
static size_t size;

static void save(void)
{
    ASSERT_OK(cw_roadmap_save(roadmap, file, &error));
    FILE *stream = fopen(file, "rb");
    ck_assert_ptr_nonnull(stream);
    size = fread(words, 1, sizeof words, stream);
    ck_assert(feof(stream) && fclose(stream) == 0);
}

static void set_up(void)
{
    (void)snprintf(file, sizeof file, "%s/roadmap-XXXXXX", scratch_folder());
    ck_assert_int_eq(close(mkstemp(file)), 0);
    checker = gate_checker(motion, GATE_MARGIN, 1);
    roadmap = gate_roadmap(checker, 40);
    save();
}

static void tear_down(void)
{
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
    ck_assert_int_eq(unlink(file), 0);
}

static cw_status load(cw_checker *with, cw_error *error)
{
    cw_roadmap_destroy(roadmap);
    return cw_roadmap_load(with, file, &roadmap, error);
}

static cw_status load_bytes(size_t count, cw_error *error)
{
    FILE *stream = fopen(file, "wb");
    ck_assert_ptr_nonnull(stream);
    ck_assert(fwrite(words, 1, count, stream) == count && fclose(stream) == 0);
    return load(checker, error);
}

static cw_status load_forgery(cw_error *error)
{
    words[size / 8 - 1] = htole64(cw_checksum(0, words, size - 8));
    return load_bytes(size, error);
}

START_TEST(a_loaded_roadmap_is_the_one_that_was_saved)
{
    const cw_plan_info before = assert_roadmap_passes(roadmap, motion, 0);
    save();
    const uint64_t checksum = words[size / 8 - 1];
    ASSERT_OK(load(checker, &error));
    save();
    ck_assert_uint_eq(words[size / 8 - 1], checksum);
    const cw_plan_info after = assert_roadmap_passes(roadmap, motion, 0);
    ck_assert(after.length == before.length && after.nodes == before.nodes);
    ASSERT_FAILS(cw_roadmap_save(roadmap, "/", &error), CW_ERROR_FILE, "cannot write");
}
END_TEST

START_TEST(another_robot_world_or_margin_is_named)
{
    cw_checker *slerp = gate_checker(CW_MOTION_SLERP, GATE_MARGIN, 1);
    cw_checker *wider = gate_checker(motion, 0.03, 1);
    ASSERT_FAILS(load(slerp, &error), CW_ERROR_ARGUMENT, "another robot");
    ASSERT_FAILS(load(wider, &error), CW_ERROR_ARGUMENT, "margin of 0.02, not 0.03");
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(0, 1e-9, 0), &error));
    ASSERT_FAILS(load(checker, &error), CW_ERROR_ARGUMENT, "another world");
    cw_checker_destroy(slerp);
    cw_checker_destroy(wider);
}
END_TEST

START_TEST(truncated_damaged_and_newer_files_are_refused)
{
    for (size_t at = 0; at < size; at += at < 200 ? 1 : 37) {
        ck_assert_int_eq(load_bytes(at, NULL), CW_ERROR_FORMAT);
        ((uint8_t *)words)[at] ^= 0x10;
        ck_assert_int_eq(load_bytes(size, NULL),
                         at / 8 == VERSION ? CW_ERROR_UNSUPPORTED : CW_ERROR_FORMAT);
        ck_assert_ptr_null(roadmap);
        ((uint8_t *)words)[at] ^= 0x10;
    }
    ASSERT_FAILS(load_bytes(size + 1, &error), CW_ERROR_FORMAT, "too long");
    ASSERT_FAILS(cw_roadmap_load(checker, "/", &roadmap, &error), CW_ERROR_FILE, "cannot read");
    words[size / 8 - 2] = htole64(40);
    ASSERT_FAILS(load_forgery(&error), CW_ERROR_FORMAT, "no node");
    words[FIRST_NODE] = UINT64_MAX;
    ASSERT_FAILS(load_forgery(&error), CW_ERROR_FORMAT, "not a state");
}
END_TEST

START_TEST(forged_edges_through_the_wall_are_not_used)
{
    const uint64_t nodes = le64toh(words[NODES]);
    size_t at = FIRST_NODE + 7 * nodes;
    for (uint64_t a = 0; a < nodes; a++)
        for (uint64_t b = 0; b < a; b++)
            words[at++] = htole64(a << 32 | b);
    words[EDGES] = htole64(nodes * (nodes - 1) / 2);
    size = 8 * (at + 1);
    ASSERT_OK(load_forgery(&error));
    assert_roadmap_passes(roadmap, motion, 0);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    const cw_plan_request request = gate_request(NULL);
    const cw_roadmap_growth growth = {sizeof growth, 10, 0.5, 4, 1};
    assert_roadmap_passes(roadmap, motion, 0);
    save();
    heap_report report = {.failed = true};
    for (long number = 0; report.failed; number++) {
        cw_roadmap *loaded = NULL;
        cw_plan *plan = NULL;
        failing_heap_start(number);
        cw_status status = cw_roadmap_load(checker, file, &loaded, NULL);
        status = status ? status : cw_roadmap_plan(loaded, &request, &plan, NULL);
        status = status ? status : cw_roadmap_grow(loaded, &growth, NULL);
        status = status ? status : cw_roadmap_save(loaded, "/dev/null", NULL);
        cw_plan_destroy(plan);
        cw_roadmap_destroy(loaded);
        report = failing_heap_stop();
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert_int_eq(report.leaked, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_loaded_roadmap_is_the_one_that_was_saved);
    tcase_add_test(tests, another_robot_world_or_margin_is_named);
    tcase_add_test(tests, truncated_damaged_and_newer_files_are_refused);
    tcase_add_test(tests, forged_edges_through_the_wall_are_not_used);
    tcase_add_test(tests, any_allocation_may_fail);
}
