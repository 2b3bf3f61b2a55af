#include "bench_problem.h"

#include <jansson.h>
#include <signal.h>

#define BENCH "bench b.cfg -o old.log "
#define QUICK "[benchmark]\nrun_count=1\ntime_limit=100\n"

static void set_up(void)
{
    enter_example_scene();
    put_text("old.log", "old");
}

static const struct {
    const char *settings;
    const char *arguments;
    int status;
    const char *file;
    const char *words;
} cases[] = {
    {"", BENCH, 0, "out", "rrt-connect: solved 10 of 10"},
    {QUICK, BENCH "--runs 2 --seed 7", 0, "err", "run 2 of 2: solved"},
    {QUICK, "bench b.cfg -o -", 0, "out", "1 runs per planner"},
    {QUICK "simplify=0", BENCH, 0, "old.log", "\nsolution length REAL"},
    {QUICK "output=a/b", "bench b.cfg", 0, "a/b/demo.log", "Experiment demo\n"},
    {QUICK "colour=red", BENCH, 0, "err", "'colour = red': there is no such"},
    {"objective=mechanical_work\n" QUICK, BENCH, 0, "err", "'objective = mechanical_work'"},
    {"sampler=gaussian\nthreshold=0.1\n" QUICK, BENCH "--json", 0, "out", "\"ignored\": []"},
    {"sampler=gaussian\n" QUICK "[planner]\nprm=", BENCH "--time 0.01", 0, "err", "bridge test"},
    {"sampler=bridge_test\n" QUICK "[planner]\nprm=", BENCH "--time 0.01", 0, "old.log",
     "narrow = 0.5\n"},
    {QUICK "[planner]\nprm=\n[problem]\nsampler=uniform", BENCH "--time 0.01", 0, "old.log",
     "narrow = 0\n"},
    {"sampler=best", BENCH, 2, "err", "uniform, bridge_test"},
    {"threshold=near", BENCH, 2, "err", "'threshold = near'"},
    {QUICK "[planers]\nrrt=", BENCH, 0, "err", "not in [problem]"},
    {QUICK "[planner]\nkpiece=\nrrtconnect=", BENCH, 0, "old.log", "'kpiece = ': Clearway has no"},
    {QUICK "[Planner]\nRRTConnect.odd=1", BENCH, 0, "err", "'odd'"},
    {QUICK "[planner]\nrrt-connect=\nproblem.x=1", BENCH, 0, "err", "'problem.x = 1'"},
    {QUICK "[planner]\nrrt=\nrrtstar=\nprm=\nprmstar=\nlazyprm=", BENCH "--time 0.01 --json", 0,
     "out", "\"ignored\": []"},
    {QUICK "mem_limit=0.01\n[planner]\nprmstar=", BENCH, 0, "err", "stopped by mem_limit"},
    {QUICK, BENCH "--time 1e-9", 0, "old.log", "; 4; 0; "},
    {QUICK, BENCH "--margin 5", 1, "err", "the start is blocked"},
    {QUICK, "bench b.cfg", 2, "err", "-o OUT.log"},
    {QUICK, "bench b.cfg -o hall.obj", 2, "err", "would replace"},
    {QUICK, "bench b.cfg -o no/a.log", 2, "err", "cannot write"},
    {QUICK, "bench b.cfg -o /dev/full", 2, "err", "cannot write"},
    {QUICK, "bench b.cfg -o - --json", 2, "err", "cannot both"},
    {QUICK, BENCH "--runs 0", 2, "err", "at least 1"},
    {"", "bench --robot pane.obj --world hall.obj", 2, "err", "give PROBLEM.cfg"},
    {"[planner]\nkpiece=", BENCH, 2, "err", "none of its planners"},
    {"[planner]\nrrtconnect.range=far", BENCH, 2, "err", "'rrtconnect.range = far'"},
    {"[benchmark]\nrun_count=1.5", BENCH, 2, "err", "whole number"},
    {"[benchmark]\ntime_limit=nan", BENCH, 2, "err", "positive"},
    {"[benchmark]\nsave_paths=some", BENCH, 2, "err", "none, all"},
};

START_TEST(bench_answers_as_documented)
{
    put_problem(cases[_i].settings);
    expect(cases[_i].arguments, cases[_i].status, cases[_i].file, cases[_i].words);
    if (cases[_i].status != 0)
        ck_assert_str_eq(text_in("old.log"), "old");
}
END_TEST

START_TEST(settings_go_to_the_latest_instance)
{
    put_problem(QUICK "[planner]\nrrtconnect.range=0.5\nrrtconnect=\nest=\nrrtconnect.range=0.75\n"
                      "rrtconnect.name=long\nrrtconnect=");
    expect(BENCH "--json", 0, "old.log", "3 planners\nrrt-connect\n");
    const char *rest = text_in("old.log");
    const char *const in_order[] = {"range = 0.5\n", "\nlong\n", "range = 0.75\n",
                                    "\nrrt-connect-3\n", "range = 0\n"};
    for (int i = 0; i < COUNT(in_order); i++) {
        rest = strstr(rest, in_order[i]);
        ck_assert_msg(rest, "'%s' is missing or early", in_order[i]);
    }
    json_t *json = json_load_file("out", 0, NULL);
    const char *backend, *name, *ignored;
    int solved;
    ck_assert_int_eq(json_unpack(json, "{s:s, s:[{}, {s:s, s:i}, {}!], s:[s!]}", "backend",
                                 &backend, "planners", "name", &name, "solved", &solved, "ignored",
                                 &ignored),
                     0);
    ck_assert_str_eq(name, "long");
    ck_assert_int_eq(solved, 1);
    ck_assert_ptr_nonnull(strstr(ignored, "'est = '"));
    json_decref(json);
}
END_TEST

START_TEST(saved_paths_are_those_of_their_seeds)
{
    put_problem(QUICK "save_paths=all\n[planner]\nrrtconnect.name=../a b");
    expect(BENCH "--runs 2 --seed 4", 0, "out", "solved 2 of 2");
    char *second = strdup(text_in("old_1_.._a_b_2.path"));
    expect("plan b.cfg --seed 5 --time 100 -o -", 0, "out", second);
    free(second);
    put_problem(QUICK "save_paths=shortest");
    expect(BENCH "--runs 3", 0, "out", "solved 3 of 3");
    expect("check b.cfg old_1_rrt-connect_shortest.path", 0, "out", "free");
}
END_TEST

START_TEST(a_path_that_cannot_be_saved_loses_no_run)
{
    put_problem(QUICK "save_paths=all");
    ck_assert_int_eq(mkdir("old_1_rrt-connect_2.path", 0700), 0);
    expect(BENCH "--runs 5", 2, "old.log", "\n2 runs\n");
}
END_TEST

START_TEST(ctrl_c_keeps_the_finished_runs)
{
    put_problem(QUICK);
    put_text("err", "");
    const pid_t child = start(BENCH "--runs 100000");
    while (!strstr(text_in("err"), "run 2 of"))
        usleep(1000);
    ck_assert_int_eq(kill(child, SIGINT), 0);
    ck_assert_int_eq(finish(child), -SIGINT);
    const char *runs = strstr(text_in("old.log"), "simplification time REAL\n");
    ck_assert_ptr_nonnull(runs);
    ck_assert_int_ge(strtol(strchr(runs, '\n'), NULL, 10), 2);
    ck_assert_ptr_null(strstr(runs, "; 4; 0; "));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, bench_answers_as_documented, 0, COUNT(cases));
    tcase_add_test(tests, settings_go_to_the_latest_instance);
    tcase_add_test(tests, saved_paths_are_those_of_their_seeds);
    tcase_add_test(tests, a_path_that_cannot_be_saved_loses_no_run);
    tcase_add_test(tests, ctrl_c_keeps_the_finished_runs);
}
