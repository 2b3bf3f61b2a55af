/* The option --proof. */
#include "cli/program.h"

#include <unistd.h>

#define PLAN "plan demo.cfg --backend cpu -o found.path"

START_TEST(plan_and_check_write_the_same_proof)
{
    expect(PLAN " --proof planned --json", 0, "out", "\"proof_bytes\"");
    expect("check demo.cfg found.path --backend cpu --proof checked", 0, "out", "free");
    struct stat planned, checked;
    ck_assert(stat("planned", &planned) == 0 && stat("checked", &checked) == 0);
    ck_assert_int_eq(planned.st_size, checked.st_size);
    ck_assert_mem_eq(text_in("checked"), "CWPROOF\n", 8);
}
END_TEST

START_TEST(a_blocked_path_leaves_the_file_as_it_was)
{
    put_text("kept", "old");
    expect("check demo.cfg straight.path --proof kept", 1, "err", "no proof is written");
    ck_assert_str_eq(text_in("kept"), "old");
}
END_TEST

START_TEST(a_proof_replaces_no_input_and_no_other_output)
{
    expect("check demo.cfg straight.path --proof ./straight.path", 2, "err", "replace the path");
    expect("check demo.cfg straight.path --proof hall.obj", 2, "err", "a file of the scene");
    expect("check demo.cfg straight.path --proof -", 2, "err", "standard output");
    expect("check demo.cfg --motions straight.path --proof p", 2, "err", "not for --motions");
    expect(PLAN " --proof missing/p", 2, "err", "missing/p");
    expect(PLAN " --proof ./found.path", 2, "err", "replace the path");
    ck_assert_int_ne(access("found.path", F_OK), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_example_scene, leave_folder);
    tcase_add_test(tests, plan_and_check_write_the_same_proof);
    tcase_add_test(tests, a_blocked_path_leaves_the_file_as_it_was);
    tcase_add_test(tests, a_proof_replaces_no_input_and_no_other_output);
}
