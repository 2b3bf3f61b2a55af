/* Pages in headless Chromium, which drive.js uses as a reader would. */
#include "scenes.h"

#include <clearway/io.h>

enum {
    BROWSER_SECONDS = 300 /* past the limit in scripts/browse */
};

static void run_shell(char *line)
{
    pid_t child;
    char *const argv[] = {"sh", "-c", line, BROWSE, DRIVER, NULL};
    ck_assert_int_eq(posix_spawn(&child, "/bin/sh", NULL, NULL, argv, environ), 0);
    ck_assert_msg(finish(child) == 0, "%s: %.2000s", line, text_in("console"));
}

/* What the driver saw. Its line must be the only one on the console, but for the graphics driver's
 * remarks on speed. */
static json_t *browse(const char *arguments, int status)
{
    expect(arguments, status, "out", "wrote page.html");
    run_shell("{ echo '<script>'; cat \"$1\"; echo '</script>'; } >>page.html;"
              "\"$0\" page.html --window-size=500,500 --dump-dom >/dev/null 2>log;"
              "grep CONSOLE log | grep -v 'GL Driver Message.*Performance' >console;"
              "test $(wc -l <console) = 1 || { tail -n 5 log >>console; false; }");
    return json_after("console", "\"seen ");
}

static void expect_words(const json_t *seen, const char *key, const char *words)
{
    const char *text = json_string_value(json_object_get(seen, key));
    ck_assert_msg(text && strstr(text, words), "%s is '%s', without '%s'", key, text, words);
}

static void expect_play(const json_t *seen)
{
    ck_assert_double_eq_tol(number_of(seen, "halfway"), 0.5, 0.01);
    ck_assert(json_is_true(json_object_get(seen, "played")));
}

START_TEST(a_blocked_arm_opens_at_its_witness_and_names_stay_text)
{
    put_boom_and_wall();
    put_text("<i>.path", "0\n2\n");
    json_t *seen = browse("view " BOOM "'<i>.path' -o page.html", 1);
    expect_words(seen, "verdict", "blocked");
    expect_words(seen, "title", "<i>.path");
    expect_words(seen, "summary", MARKUP);
    expect_words(seen, "summary", "<i>wall.obj");
    ck_assert_double_eq(number_of(seen, "injected"), 0);
    expect_words(seen, "shown", "world,swept trail,witness");
    ck_assert_double_gt(number_of(seen, "opensAt"), 0);
    ck_assert_double_ge(number_at(json_object_get(seen, "robot"), 4), 0.799);
    expect_play(seen);
    json_decref(seen);
}
END_TEST

START_TEST(a_free_verdict_stands_with_its_assumptions)
{
    put_boom_and_wall();
    put_limited_boom();
    put_text("<i>wall.obj", "v -3 0.2 0\nv 3 0.2 0\nv 0 0.2 4\nf 1 2 3\n");
    put_text("a\nb\033.path", "0\n0.4\n");
    json_t *seen =
        browse("view " BOOM "--allow 'boom:<i>wall.obj' 'a\nb\033.path' -o page.html", 0);
    expect_words(seen, "summary", "Proved clear at every instant, except");
    expect_words(seen, "assumptions", "Assumptions: exempt link-object pairs");
    expect_words(seen, "assumptions", "at any depth: 'boom' and '<i>wall.obj'");
    expect_words(seen, "title", "a\\nb\\u001b.path");
    ck_assert_double_eq(number_of(seen, "injected"), 0);
    json_decref(seen);
}
END_TEST

START_TEST(a_joint_past_its_limit_is_named)
{
    put_boom_and_wall();
    put_limited_boom();
    put_text("turn.path", "0\n-0.75\n");
    json_t *seen = browse("view " BOOM "turn.path -o page.html", 1);
    expect_words(seen, "summary", "turn");
    expect_words(seen, "summary", "is 0.25 rad outside its limits");
    json_decref(seen);
}
END_TEST

START_TEST(a_trajectory_plays_its_curve_in_real_time)
{
    put_boom_and_wall();
    put_limited_boom();
    put_text("turn.csv", "time,turn,turn_vel\n0,0,0.1\n8,0.1,-0.1\n");
    put_text("tool.obj", "v 1 0 0\nv 1.1 0 0\nv 1 0 0.1\nf 1 2 3\n");
    json_t *seen = browse("view " BOOM "turn.csv --attach tool=boom:tool.obj -o page.html", 0);
    expect_words(seen, "summary", "Proved within the limits and clear at every instant");
    expect_words(seen, "joints", "turn 0.000 radspeed 0.100 rad/s");
    expect_words(seen, "later", "t = 5.000 s: clearance 0.45 m");
    ck_assert_double_eq(number_of(seen, "halfway"), 5.0 / 8);
    ck_assert_double_eq(number_of(seen, "colours"), 2);
    ck_assert(json_is_true(json_object_get(seen, "played")));
    json_decref(seen);
}
END_TEST

START_TEST(a_trajectory_opens_at_its_breach)
{
    put_boom_and_wall();
    put_limited_boom();
    put_text("turn.csv", "time,turn,turn_vel\n0,0,0\n1,0,0\n1.5,0.4,0\n");
    json_t *seen = browse("view " BOOM "turn.csv -o page.html", 1);
    expect_words(seen, "summary", "In segment 1, at t = 1.2500 s");
    expect_words(seen, "summary", "is 0.2 rad/s past its velocity limit");
    expect_words(seen, "past", "speed 1.200 rad/s");
    ck_assert_double_eq_tol(number_of(seen, "opensAt"), 1250, 1.5);
    ck_assert_double_eq(number_of(seen, "colours"), 1);
    json_decref(seen);
}
END_TEST

/* A brick of 0.4 m, free but for its occupied floor, 50 km from the origin. */
static void put_far_map(void)
{
    cw_map_brick brick = {.at = {125000, 0, 0}};
    memset(brick.cells, CW_CELL_FREE, sizeof brick.cells);
    memset(brick.cells[0], CW_CELL_OCCUPIED, sizeof brick.cells[0]);
    cw_map *map;
    ASSERT_OK(cw_map_create(NULL, &map, &error));
    ASSERT_OK(cw_map_set_bricks(map, &brick, 1, &error));
    ASSERT_OK(cw_map_write(map, "far.cwmap", &error));
    cw_map_destroy(map);
}

START_TEST(a_far_map_shows_every_layer)
{
    put_far_map();
    put_text("tile.obj", "v 0 0 0\nv 0.03 0 0\nv 0 0.03 0.03\nf 1 2 3\n");
    put_text("far.path", "50000.1 0.2 0.2 0 0 0 1\n50000.3 0.2 0.2 0 0 0 1\n");
    put_text("track.txt", "0 50000.1 0.1 0.3 0 0 0 1\n1 50000.3 0.1 0.3 0 0 0 1\n");
    json_t *seen = browse(
        "view --robot tile.obj --world far.cwmap far.path --trajectory track.txt -o page.html", 0);
    expect_words(seen, "verdict", "free");
    expect_words(seen, "shown",
                 "occupied,free,edge of the unknown,camera's track,swept trail,certificate faces");
    const double corners[] = {50000.1, 0.2, 0.2, 50000.13, 0.23, 0.23};
    for (int i = 0; i < COUNT(corners); i++)
        ck_assert_double_eq_tol(number_at(json_object_get(seen, "robot"), (size_t)i), corners[i],
                                1e-6);
    expect_play(seen);
    json_decref(seen);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!HAS_VIEWER)
        skip_program("three.js was not found");
    if (!HAS_CHROMIUM)
        skip_program("Chromium was not found");
    tcase_set_timeout(tests, BROWSER_SECONDS);
    tcase_add_checked_fixture(tests, enter_example_scene, leave_folder);
    tcase_add_test(tests, a_blocked_arm_opens_at_its_witness_and_names_stay_text);
    tcase_add_test(tests, a_free_verdict_stands_with_its_assumptions);
    tcase_add_test(tests, a_joint_past_its_limit_is_named);
    tcase_add_test(tests, a_trajectory_plays_its_curve_in_real_time);
    tcase_add_test(tests, a_trajectory_opens_at_its_breach);
    tcase_add_test(tests, a_far_map_shows_every_layer);
}
