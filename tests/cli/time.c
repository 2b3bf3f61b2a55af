/* `clearway time`, and `clearway plan --limits`. */
#include "cli/program.h"

#define SCENE " --robot " SCENES "/arm.urdf --world post.yaml "
#define LIMITS SCENE "--limits limits.yaml "
#define ENDS "--start '-1 0 0' --goal '1 0 0' "
#define NAMES "# waist shoulder elbow\n"
#define LIMIT(joint) "  " joint ": {has_acceleration_limits: true, max_acceleration: 4}\n"
#define REQUEST                                                                                    \
    "start_state: {joint_state: {name: [waist, shoulder, elbow], position: [1, 0, 0]}}\n"          \
    "goal_constraints: [{joint_constraints: [{joint_name: waist, position: 1.5}, "                 \
    "{joint_name: shoulder, position: 0}, {joint_name: elbow, position: 0}]}]\n"
#define GRAZE " --robot ball.urdf --world near.yaml --limits limits.yaml "
#define SLOW SCENE "--limits slow.yaml -o out.yaml "

static const char limits[] = "joint_limits:\n" LIMIT("waist") LIMIT("shoulder") LIMIT("elbow");
static const char over[] = NAMES "-1 0 0\n-0.5 1.2 0\n0.5 1.2 0\n1 0 0\n";

static void set_up(void)
{
    enter_example_scene();
    put_text("post.yaml",
             "world: {collision_objects: [{id: post, primitives: [{type: cylinder, dimensions: [1, "
             "0.02]}], primitive_poses: [{position: [0.6, 0, 0], orientation: [0, 0, 0, 1]}]}]}\n");
    put_text("limits.yaml", limits);
    put_text("few.yaml", "joint_limits:\n" LIMIT("waist"));
    put_text("over.csv", over);
    put_text("through", NAMES "-1 0 0\n1 0 0\n");
    put_text("beyond", NAMES "1 0 0\n2.6 0 0\n");
    put_text("timed.csv", "time,waist,shoulder,elbow\n0,1,0,0\n9,1.5,0,0\n");
    put_text("pause.csv", "time,waist,shoulder,elbow\n0,1,0,0\n1,1,0,0\n2,1.2,0,0\n3,1.2,0,0\n"
                          "9,1.5,0,0\n");
    put_text("round", NAMES "1 0 0\n2 0 0\n1 0 0\n");
    put_text("detour", NAMES "1 0 0\n2 0 0\n1.5 0 0\n");
    put_text("slow.yaml", "default_velocity_scaling_factor: 0.1\njoint_limits:\n" LIMIT("waist")
                              LIMIT("shoulder") LIMIT("elbow"));
    put_text("crawl.yaml", REQUEST "max_velocity_scaling_factor: 0.05\n");
    put_text("gentle.yaml", REQUEST "max_acceleration_scaling_factor: 0.01\n");
    put_text("full.yaml", REQUEST "max_velocity_scaling_factor: 1\n");
    put_text("unset.yaml", REQUEST "max_velocity_scaling_factor: 0\n");
    put_text("one", NAMES "1 0 0\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {"time" LIMITS "over.csv -o out.yaml", 0, "out", "least clearance"},
    {"time" LIMITS "over.csv -o out.yaml", 0, "out", "No jerk limit"},
    {"time" LIMITS "over.csv -o out.yaml --json", 0, "out", "\"duration\""},
    {"time" LIMITS "timed.csv -o out.yaml", 0, "out", "lasts 0.7"},
    {"time" LIMITS "pause.csv -o out.yaml", 0, "out", "pauses, of which there are 1:"},
    {"check" LIMITS "timed.csv --start over.csv", 2, "err", "only `plan` takes a file"},
    {"time" SLOW "timed.csv", 0, "out", "lasts 2.5"},
    {"time" SLOW "timed.csv", 0, "out", "default_velocity_scaling_factor of slow.yaml"},
    {"time" SLOW "timed.csv --speed 1", 0, "out", "lasts 0.7"},
    {"plan" SLOW "--request crawl.yaml", 0, "out", "lasts 5.0"},
    {"plan" SLOW "--request crawl.yaml", 0, "out", "max_velocity_scaling_factor of crawl.yaml"},
    {"plan" SLOW "--request crawl.yaml --speed 1", 0, "out", "lasts 0.7"},
    {"plan" SLOW "--request full.yaml", 0, "out", "lasts 0.7"},
    {"plan" SLOW "--request unset.yaml", 0, "out", "lasts 2.5"},
    {"plan" LIMITS "--request gentle.yaml -o out.yaml", 0, "out", "lasts 7."},
    {"time" LIMITS "round -o out.yaml", 0, "out", "lasts 1.7"},
    {"time" LIMITS "detour -o out.yaml", 0, "out",
     "1 of the path's 3 waypoints: give --no-simplify"},
    {"time" LIMITS "over.csv -o out.yaml --tracking 0.001", 0, "out", "net of tracking errors"},
    {"time" LIMITS "one -o out.csv", 0, "out", "lasts 0.000 s"},
    {"time" LIMITS "through -o out.yaml", 1, "err", "blocked in segment 0"},
    {"time" LIMITS "through -o out.yaml --json", 1, "out", "\"post\""},
    {"time" LIMITS "beyond -o out.yaml", 1, "err", "outside its limits"},
    {"time" SCENE "over.csv -o out.yaml", 2, "err", "no acceleration limit"},
    {"time" SCENE "over.csv -o out.yaml --limits few.yaml", 2, "err", "few.yaml: joint 'shoulder'"},
    {"time" LIMITS "over.csv -o out.path", 2, "err", "OUT.yaml or OUT.csv"},
    {"time" LIMITS "over.csv", 2, "err", "the output is missing"},
    {"time" LIMITS "-o out.yaml", 2, "err", "nothing to time"},
    {"time" LIMITS "over.csv -o out.yaml --speed 2", 2, "err", "at most 1"},
    {"time" LIMITS "over.csv -o over.csv", 2, "err", "would replace the path"},
    {"time" LIMITS "- -o over.csv <over.csv", 2, "err", "would replace the path"},
    {"time" LIMITS "over.csv -o limits.yaml", 2, "err", "would replace"},
    {"time" LIMITS "over.csv -o out.yaml --proof over.csv", 2, "err", "would replace"},
    {"time" LIMITS "over.csv -o new.yaml --proof new.yaml", 2, "err", "would replace"},
    {"time demo.cfg straight.path -o out.yaml", 2, "err", "only an arm"},
    {"plan" SCENE ENDS "-o out.path", 0, "out", "least clearance"},
    {"plan" SCENE ENDS "-o out.csv --json", 0, "out", "\"clearance\""},
    {"plan" SCENE ENDS "-o out.yaml", 2, "err", "give --limits"},
    {"plan" LIMITS ENDS "-o out.path", 2, "err", "OUT.yaml or OUT.csv"},
    {"plan" LIMITS ENDS "-o limits.yaml", 2, "err", "would replace"},
    {"plan" LIMITS ENDS "-o post.yaml", 2, "err", "would replace"},
    {"plan" SCENE "--start '2.6 0 0' --goal '1 0 0' -o out.path", 1, "err", "the start is blocked"},
    {"plan" SCENE "--start '1 0 0' --goal '1 2 0' -o out.path --json", 1, "out", "goal_not_free"}};

START_TEST(each_run_says_what_it_should)
{
    set_up();
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
    ck_assert_str_eq(text_in("over.csv"), over);
    ck_assert_str_eq(text_in("limits.yaml"), limits);
}
END_TEST

static const char *const writers[][2] = {
    {"time" LIMITS "over.csv", "out.yaml"},
    {"time" LIMITS "over.csv --no-simplify --speed 0.3", "out.csv"},
    {"plan" LIMITS ENDS, "out.yaml"},
    {"plan" LIMITS ENDS "--clearance 0", "out.csv"}};

START_TEST(what_is_written_passes_and_is_verified)
{
    char line[900];
    const char *file = writers[_i][1];
    set_up();
    (void)snprintf(line, sizeof line, "%s -o %s --proof out.proof", writers[_i][0], file);
    expect(line, 0, "out", "proven trajectory");
    (void)snprintf(line, sizeof line, "check" LIMITS "%s", file);
    expect(line, 0, "out", "free");
    (void)snprintf(line, sizeof line, "verify" LIMITS "%s out.proof", file);
    expect(line, 0, "out", "verified");
}
END_TEST

/* The ball clears the post by less than the tolerance, so either verdict may come of the path. */
START_TEST(a_graze_is_checked_with_the_tolerance_that_is_named)
{
    char line[300];
    set_up();
    put_text("ball.urdf",
             "<robot name='ball'><link name='base'/><link name='boom'><collision>"
             "<origin xyz='1 0 0'/><geometry><sphere radius='0.05'/></geometry></collision></link>"
             "<joint name='waist' type='revolute'><parent link='base'/><child link='boom'/>"
             "<axis xyz='0 0 1'/><limit lower='-2' upper='2' velocity='3'/></joint></robot>");
    put_text("near.yaml",
             "world: {collision_objects: [{id: post, pose: {position: [1.10004, 0, 0], "
             "orientation: {w: 1}}, primitives: [{type: sphere, dimensions: [0.05]}]}]}\n");
    (void)snprintf(line, sizeof line, "-1\n%g\n", 0.7 + 0.1 * _i);
    put_text("graze", line);
    const int status = finish(start("time" GRAZE "graze -o out.yaml"));
    ck_assert_int_le(status, 1);
    if (status != 0)
        return;
    const char *advice = strstr(text_in("out"), "--tolerance");
    (void)snprintf(line, sizeof line, "check" GRAZE "out.yaml %.*s",
                   advice ? (int)strcspn(advice, "\n") - 1 : 0, advice ? advice : "");
    expect(line, 0, "out", "free");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_run_says_what_it_should, 0, COUNT(runs));
    tcase_add_loop_test(tests, what_is_written_passes_and_is_verified, 0, COUNT(writers));
    tcase_add_loop_test(tests, a_graze_is_checked_with_the_tolerance_that_is_named, 0, 8);
}
