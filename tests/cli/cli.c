/* Runs the program as a user would, from a shell, on the example scene. */
#include "program.h"

#include <jansson.h>
#include <signal.h>

#define MESHES " --robot pane.obj --world hall.obj "
/* The volume is too thin to go round the wires, and the margin too wide to pass between them. */
#define HOPELESS "plan demo.cfg --margin 0.26 --volume '-2 -0.1 1.1 2 0.1 1.3' -o old.path "

static void set_up(void)
{
    enter_example_scene();
    put_text("old.path", "old");
    /* Edge-on, 0.243 from the wires on either side. */
    put_text("edge.path", "-2 0 1.2 0 0 0.70710678 0.70710678\n2 0 1.2 0 0 0.70710678 0.70710678");
    put_text("buried.path", "0 0 0 0 0 0 1");
    put_text("flat.path", "-5 0 0\n-4 0 1\n");
    put_text("named.path", "# x y yaw\n-5 0 0\n-4 0 1\n");
    put_text("level.path", "# x y z\n-2 0 1.2\n2 0 1.2\n");
    put_text("flat.txt", "-5 0 0 -4 0 1\n");
    put_text("two.txt", "-2 0 1 0 0 0 1 -1 0 1 0 0 0 1\n\n-2 0 1 0 0 0 1 2 0 1 0 0 0 1\n");
    put_text("cave.obj", "v -9 -9 -9\nv 40 -9 -9\nv -9 40 -9\nv -9 -9 40\n"
                         "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file;
    const char *words;
} cases[] = {
    {"--help", 0, "out", "  plan "},
    {"--version", 0, "out", "clearway 0."},
    {"check --help", 0, "out", "--motions FILE"},
    {"plan -h", 0, "out", "-o, --output"},
    {"", 2, "err", "a command must come first"},
    {"prove", 2, "err", "no command 'prove'"},
    {"check demo.cfg edge.path", 0, "out", "free: 1 segment is"},
    {"check demo.cfg edge.path --margin 0.24 --motion rational", 0, "out", "more than 0.24"},
    {"check demo.cfg edge.path --margin 0.25", 1, "out", "comes within 0.2"},
    {"check demo.cfg straight.path", 1, "out",
     "blocked in segment 0 (lines 2 to 3 of straight.path): at t = 0.50"},
    {"check demo.cfg - <straight.path", 1, "out", "touches 'hall.obj' at (0.0"},
    {"check demo.cfg edge.path --work-limit 1", 1, "out", "work limit"},
    {"check" MESHES "flat.path --motion planar", 0, "out", "free"},
    {"check" MESHES "named.path", 0, "out", "free"},
    {"check" MESHES "flat.path", 2, "err", "'x y z' or 'x y yaw'"},
    {"check" MESHES "--motions flat.txt", 2, "err", "'x y z' or 'x y yaw'"},
    {"check" MESHES "--motions flat.txt --motion planar", 0, "out", "free"},
    {"check" MESHES "level.path --motion planar", 2, "err", "names a column 'z'"},
    {"check demo.cfg level.path", 1, "out", "at t = 0.50"},
    {"check" MESHES "flat.path --motion slerp", 2, "err", "flat.path: line 1"},
    {"check --robot pane.obj --world cave.obj buried.path", 1, "out", "inside a solid"},
    {"check --robot pane.obj --world cave.obj buried.path --surfaces", 0, "out", "one state"},
    {"check demo.cfg --motions two.txt", 1, "out", "free\nblocked on line 3: at t = 0.50"},
    {"check demo.cfg", 2, "err", "nothing to check"},
    {"check demo.cfg edge.path straight.path", 2, "err", "'straight.path' is one argument too"},
    {"check --robot pane.obj edge.path", 2, "err", "world file is missing"},
    {"check demo.cfg edge.path --tolerance 0", 2, "err", "--tolerance must be a positive"},
    {"check demo.cfg edge.path --margin -1", 2, "err", "--margin must be"},
    {"check demo.cfg edge.path --margin 5cm", 2, "err", "'5cm'"},
    {"check demo.cfg edge.path --margin 1 --margin 0", 2, "err", "twice"},
    {"check demo.cfg edge.path --margin", 2, "err", "needs a value"},
    {"check demo.cfg edge.path --threads -1", 2, "err", "whole number"},
    {"check demo.cfg edge.path --backend cp", 2, "err", "auto|cpu|cuda"},
    {"check demo.cfg edge.path --motion planar", 2, "err", "the problem is 3D"},
    {"check demo.cfg edge.path --solids --surfaces", 2, "err", "exclude"},
    {"check demo.cfg edge.path --seed 1", 2, "err", "no option '--seed'"},
    {"check demo.cfg edge.path >/dev/full", 2, "err", "cannot write to standard output"},
    {"plan demo.cfg", 2, "err", "-o OUT.path"},
    {HOPELESS "--time 0.05", 1, "err", "time limit of 0.05 s"},
    {"plan demo.cfg -o old.path --start '0 0 0 0 0 0 1'", 1, "err", "the start is blocked"},
    {"plan demo.cfg -o old.path --goal 0,0,0,0,0,0,1", 1, "err", "the goal is blocked"},
    {"plan demo.cfg -o old.path --goal '1 2 3'", 2, "err", "needs 7"},
    {"plan demo.cfg -o old.path --volume '0 0 1 1'", 2, "err", "needs 6"},
    {"plan demo.cfg -o old.path --planner none", 2, "err", "none"},
    {"plan --list-planners", 0, "out", "\n  goal_bias=0.05 "},
    {"plan --list-planners --json", 0, "out", "{\"name\": \"rrt-star\""},
    {"plan --list-planners --planner '" PLUGINS "/walk.so'", 0, "out", "steps=20"},
    {"plan demo.cfg -o old.path --planner '" PLUGINS "/faulty.so'", 1, "err", "path is blocked"},
    {"plan demo.cfg -o old.path --planner ./hall.obj", 2, "err", "cannot load the plugin"},
    {HOPELESS "--param range=1 --param samples=9", 1, "err", "rrt-connect gave up"},
    {HOPELESS "--param samples=9 --json", 1, "out", "\"figures\": {\"samples\": 9.0}"},
    {HOPELESS "--param rang=1", 2, "err", "no parameter named 'rang'"},
    {HOPELESS "--param range", 2, "err", "NAME=NUMBER"},
    {HOPELESS "--param range=1m", 2, "err", "NAME=NUMBER"},
    {HOPELESS "--param samples=1.5", 2, "err", "whole number"},
    {"plan" MESHES "-o old.path --start 'x=-5 y=0 yaw=0'", 2, "err", "the goal is missing"},
    {"plan" MESHES "-o old.path --start '-5 0 0' --goal '5 0 0'", 2, "err", "--motion planar"},
    {"plan absent.cfg -o absent/a.path", 2, "err", "absent/a.path: cannot write"},
    {"plan demo.cfg -o hall.obj", 2, "err", "would replace"},
    {"plan demo.cfg -o - --json", 2, "err", "cannot both"},
};

START_TEST(the_program_answers_as_documented)
{
    expect(cases[_i].arguments, cases[_i].status, cases[_i].file, cases[_i].words);
    ck_assert_str_eq(text_in("old.path"), "old");
}
END_TEST

START_TEST(a_plan_is_free_and_repeatable)
{
    expect("plan demo.cfg --seed 3 --time 200 -o old.path", 0, "out", "solved");
    expect("check demo.cfg old.path --solids", 0, "out", "free");
    char *first = strdup(text_in("old.path"));
    expect("plan demo.cfg --seed 3 --time 200 -o /dev/stdout", 0, "err", "solved");
    ck_assert_str_eq(text_in("out"), first);
    free(first);
}
END_TEST

static off_t size_of(const char *file)
{
    struct stat about;
    ck_assert_int_eq(stat(file, &about), 0);
    return about.st_size;
}

START_TEST(a_roadmap_is_kept_grown_and_used_again)
{
#define KEPT "plan demo.cfg --roadmap hall.roadmap -o new.path "
    expect(KEPT "--param samples=1", 1, "err", "prm gave up");
    const off_t bare = size_of("hall.roadmap");
    expect(KEPT "--threads 2000", 0, "out", "solved");
    const off_t grown = size_of("hall.roadmap");
    ck_assert_int_gt(grown, bare);
    expect(KEPT "--param samples=1 --planner lazy-prm --seed 7", 0, "out", "solved");
    expect("check demo.cfg new.path", 0, "out", "free");

    expect(KEPT "--margin 0.01", 2, "err", "made for a margin of 0");
    expect(KEPT "--planner rrt", 2, "err", "cannot use a roadmap");
    expect(KEPT "--volume '-2 -0.1 1.1 2 0.1 1.3'", 2, "err", "leaves the volume");
    expect("plan demo.cfg --roadmap hall.roadmap -o ./hall.roadmap", 2, "err", "would replace");
    ck_assert_int_eq(size_of("hall.roadmap"), grown);
    expect("plan demo.cfg --roadmap old.path -o new.path", 2, "err", "not a roadmap file");
    ck_assert_str_eq(text_in("old.path"), "old");
    expect("plan" MESHES "--motion planar --start '-4 0 0' --goal '4 0 0' "
           "--roadmap flat.roadmap -o new.path",
           2, "err", "needs --volume");
#undef KEPT
}
END_TEST

START_TEST(a_planar_robot_goes_round_the_world_by_default)
{
    expect("plan" MESHES "--start 'x=-4 y=0 yaw=0' --goal 'yaw=1, x=4, y=0' --time 200 -o a.path",
           0, "a.path", "\n4 0 1\n");
    expect("check" MESHES "a.path --motion planar", 0, "out", "free");
}
END_TEST

/* Fails unless standard output is one JSON object with these keys, in jansson's notation. */
#define EXPECT_JSON(arguments, status, ...)                                                        \
    do {                                                                                           \
        expect(arguments, status, "out", "{");                                                     \
        json_decref(json);                                                                         \
        json = json_load_file("out", 0, NULL);                                                     \
        ck_assert_msg(json_unpack(json, __VA_ARGS__) == 0, "%s", text_in("out"));                  \
    } while (0)

START_TEST(json_has_the_promised_keys)
{
    json_t *json = NULL;
    const char *backend, *first, *second;
    double seconds;
    int solved;
    EXPECT_JSON("check demo.cfg --motions two.txt --json --backend scalar", 1,
                "{s:s, s:[ss!], s:f, s:f}", "backend", &backend, "verdicts", &first, &second,
                "check_seconds", &seconds, "load_seconds", &seconds);
    ck_assert_str_eq(backend, "scalar");
    ck_assert_str_eq(first, "free");
    ck_assert_str_eq(second, "blocked");

    EXPECT_JSON("check demo.cfg straight.path --json", 1, "{s:s, s:{s:s}}", "backend", &backend,
                "witness", "object", &first);
    ck_assert_str_ne(backend, "auto");
    ck_assert_str_eq(first, "hall.obj");

    EXPECT_JSON("plan demo.cfg --time 200 -o a.path --json", 0, "{s:s, s:b, s:f, s:f}", "backend",
                &backend, "solved", &solved, "plan_seconds", &seconds, "simplify_seconds",
                &seconds);
    ck_assert(solved);

    EXPECT_JSON("check --wrong\xff --json", 2, "{s:s, s:s, s:[]!}", "backend", &backend, "error",
                &first, "assumptions");
    ck_assert_ptr_nonnull(strstr(first, "--wrong?"));
    json_decref(json);
}
END_TEST

static bool catches_interrupts(pid_t process)
{
    char file[64];
    (void)snprintf(file, sizeof file, "/proc/%d/status", (int)process);
    const char *status = text_in(file);
    ck_assert_msg(!strstr(status, "zombie"), "it ended early: %s", text_in("err"));
    const unsigned long long caught = strtoull(strstr(status, "SigCgt:") + 7, NULL, 16);
    return strstr(status, "clearway") && (caught >> (SIGINT - 1) & 1);
}

START_TEST(ctrl_c_stops_planning_and_keeps_the_output)
{
    const pid_t child = start(HOPELESS "--time 200");
    while (!catches_interrupts(child))
        usleep(10000);
    ck_assert_int_eq(kill(child, SIGINT), 0);
    ck_assert_int_eq(finish(child), -SIGINT);
    ck_assert_ptr_nonnull(strstr(text_in("err"), "interrupted"));
    ck_assert_str_eq(text_in("old.path"), "old");
}
END_TEST

START_TEST(a_namesake_and_coarse_rounding_are_told)
{
    ck_assert_int_eq(mkdir("in", 0700), 0);
    put_text("in/demo.cfg", text_in("demo.cfg"));
    put_text("in/hall.obj", text_in("cave.obj"));
    expect("check in/demo.cfg edge.path", 2, "err", "in the working directory hides 'in/hall.obj'");

    put_text("far.dae", "<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh>"
                        "<source id='s'><float_array id='a' count='9'>"
                        "100000.1 0 0 100000.1 1 0 100000.1 0 1</float_array><technique_common>"
                        "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
                        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor>"
                        "</technique_common></source><vertices id='v'>"
                        "<input semantic='POSITION' source='#s'/></vertices><triangles count='1'>"
                        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles>"
                        "</mesh></geometry></library_geometries><library_visual_scenes>"
                        "<visual_scene id='w'><node><translate>1e11 0 0</translate>"
                        "<translate>-1e11 0 0</translate><instance_geometry url='#g'/></node>"
                        "</visual_scene></library_visual_scenes>"
                        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>");
    expect("check --robot pane.obj --world far.dae edge.path", 0, "err", "rounded them by up to");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, the_program_answers_as_documented, 0, COUNT(cases));
    tcase_add_test(tests, a_plan_is_free_and_repeatable);
    tcase_add_test(tests, a_roadmap_is_kept_grown_and_used_again);
    tcase_add_test(tests, a_planar_robot_goes_round_the_world_by_default);
    tcase_add_test(tests, json_has_the_promised_keys);
    tcase_add_test(tests, ctrl_c_stops_planning_and_keeps_the_output);
    tcase_add_test(tests, a_namesake_and_coarse_rounding_are_told);
}
