/* `clearway time`, and `clearway plan --limits`. */
#include "cli/program.h"

#define SCENE " --robot " SCENES "/arm.urdf --world post.yaml "
#define LIMITS SCENE "--limits limits.yaml "
#define ENDS "--start '-1 0 0' --goal '1 0 0' "
#define NAMES "# waist shoulder elbow\n"
#define LIMIT(joint) "  " joint ": {has_acceleration_limits: true, max_acceleration: 4}\n"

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

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_run_says_what_it_should, 0, COUNT(runs));
    tcase_add_loop_test(tests, what_is_written_passes_and_is_verified, 0, COUNT(writers));
}
