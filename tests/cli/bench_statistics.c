/* OMPL's own script loads our logs, and its database holds what was run. */
#include "bench_problem.h"

static int shell(const char *line)
{
    return system(line); /* NOLINT(cert-env33-c): the lines are constants */
}

START_TEST(ompl_loads_the_log)
{
    put_text("flat.cfg", "[problem]\nname=two words\nrobot=pane.obj\nworld=hall.obj\n"
                         "start.x=-9\nstart.y=0\nstart.theta=3\ngoal.x=-12\ngoal.y=4\n"
                         "goal.theta=-3\n[benchmark]\nrun_count=1\nsimplify=0\n");
    expect("bench flat.cfg -o flat.log", 0, "out", "solved 1 of 1");
    put_problem("[benchmark]\nrun_count=2\ntime_limit=100\n[planner]\nest\xff=|>>>\nrrtconnect=\n"
                "rrtconnect=\nrrtconnect.name=odd; \xff");
    expect("bench b.cfg -o solved.log", 0, "out", "solved 2 of 2");
    expect("bench b.cfg -o late.log --time 1e-9", 0, "out", "solved 0 of 2");

    const int status = shell(
        "exec >out 2>err; ompl_benchmark_statistics flat.log solved.log late.log -d runs.db &&"
        "python3 -c \"import sqlite3; print(list(sqlite3.connect('runs.db').execute('''"
        "select e.name, description, count(*), sum(solved), round(avg(solution_length), 4), "
        "count(simplified_solution_length) from runs join experiments e on e.id = experimentid "
        "join enums on value = status group by e.id order by e.id''')))\"");
    ck_assert_msg(status == 0, "%s", text_in("err"));
    /* The flat path is straight: 5 along, and half of a turn of 2 pi - 6. */
    ck_assert_msg(strstr(text_in("out"), "[('two_words', 'Exact solution', 1, 1, 5.1416, 0), "
                                         "('demo', 'Exact solution', 4, 4, None, 4), "
                                         "('demo', 'Timeout', 4, 0, None, 0)]"),
                  "%s", text_in("out"));
}
END_TEST

void add_tests(TCase *tests)
{
    if (shell("command -v ompl_benchmark_statistics >/dev/null") != 0)
        skip_program("there is no ompl_benchmark_statistics (Debian's ompl-demos has it)");
    tcase_add_checked_fixture(tests, enter_example_scene, leave_folder);
    tcase_add_test(tests, ompl_loads_the_log);
}
