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

#define SLIDER "--robot slider.urdf --world wall.obj "

/* A ball of radius 0.1 slides towards a wall at x = 1. Its curve turns back at x = 0.5. */
START_TEST(a_trajectory_is_verified_only_as_it_was_proved)
{
    put_text("slider.urdf",
             "<robot name='slider'><link name='base'/><link name='ball'><collision><geometry>"
             "<sphere radius='0.1'/></geometry></collision></link>"
             "<joint name='x' type='prismatic'><parent link='base'/><child link='ball'/>"
             "<limit lower='-2' upper='2' effort='1' velocity='5'/></joint></robot>");
    put_text("wall.obj", "v 1 -1 -1\nv 1 1 -1\nv 1 0 1\nf 1 2 3\n");
    put_text("near.csv", "time,x,x_vel\n0,0,2\n1,0,-2\n");
    put_text("late.csv", "time,x,x_vel\n1,0,2\n2,0,-2\n");
    put_text("far.csv", "time,x,x_vel\n0,0,4\n1,0,-4\n");
    put_text("fast.csv", "time,x,x_vel\n0,0,8\n0.25,0,-8\n");
    expect("check " SLIDER "near.csv --tracking 0.3 --proof p", 0, "out", "free");
    expect("verify " SLIDER "near.csv p --tracking 0.3", 0, "out", "verified: the trajectory");
    expect("verify " SLIDER "near.csv p --tracking 0.41", 1, "out", "separation");
    expect("verify " SLIDER "far.csv p", 1, "out", "separation");
    expect("verify " SLIDER "fast.csv p", 1, "out", "velocity");
    expect("verify " SLIDER "late.csv p --start 0", 1, "out", "2 segments");
    expect("check " SLIDER "late.csv --start 0 --proof p", 0, "out", "free");
    expect("verify " SLIDER "late.csv p --start 0", 0, "out", "verified");
    expect("check " SLIDER "fast.csv --proof q", 1, "err", "no proof is written");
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
    tcase_add_test(tests, a_trajectory_is_verified_only_as_it_was_proved);
    tcase_add_test(tests, a_blocked_path_leaves_the_file_as_it_was);
    tcase_add_test(tests, a_proof_replaces_no_input_and_no_other_output);
}
