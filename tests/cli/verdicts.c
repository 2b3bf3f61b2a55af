/* What the command says beside a verdict, and files of version 1 whose scenes are now read as more.
 */
#include "cli/program.h"

#define OLD STORED "/version-1/"
#define TURRET " --robot " OLD "turret.urdf --world " OLD "yard.obj "
#define HELD TURRET "--hold reach=0 "

static void set_up(void)
{
    enter_folder();
    put_text("short", "0\n-2\n");
    put_text("motions", "0 0 -2 0\n0 0 -2 0.3\n0 0 2 0\n");
    put_text("odd.yaml", "world: {collision_objects: [{id: \"a\\nfree\\e[2J\", primitives: [{type: "
                         "box, dimensions: [9, 9, 9]}], primitive_poses: [{position: [0, 0, 0], "
                         "orientation: [0, 0, 0, 1]}]}]}\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {"check" HELD "short", 0, "out", "held joints: 'reach' at 0"},
    {"check" HELD "short --allow boom:yard.obj", 0, "out", "pairs: 'boom' and 'yard.obj'"},
    {"check" HELD "short --surfaces --json", 0, "out",
     "so a body wholly inside is free: 'yard.obj'"},
    {"check --robot " OLD "turret.urdf --hold reach=0 " OLD "long.path", 0, "out", "free"},
    {"check" HELD "missing --json", 2, "out", "\"assumptions\": []"},
    {"plan" HELD "--start 0 --goal 1 -o -", 0, "err", "assumptions: "},
    {"check" HELD OLD "long.path", 1, "out", "the other way round"},
    {"check" HELD OLD "long.path", 1, "err", "For the short way, write -2.283185307"},
    {"check" TURRET "--motions motions", 1, "out",
     "free\nblocked on line 2: at t = 1, joint 'reach' is 0.1 outside its limits of -0.5 and "
     "0.2\n"},
    {"check" HELD "--world odd.yaml short", 1, "out", "'a\\x0afree\\x1b[2J'"},
    {"check" HELD "\"$(printf 'no\\nfile')\"", 2, "err", "no\\x0afile"},
    {"verify" HELD OLD "long.path " OLD "long.proof", 0, "out", "from 0 to -2.283185307, not to 4"},
    {"verify" HELD OLD "long.path " OLD "long.proof --json", 0, "out", "was proved anew"},
    {"verify --robot " OLD "hub.urdf --world " OLD "yard.obj " OLD "hub.path " OLD
     "hub.proof --json",
     0, "out", "as one"},
    /* The old proof holds for all that it covers, but the jaw is inside the boom. */
    {"verify" TURRET "--hold reach=-0.3 " OLD "long.path " OLD "long.proof", 1, "out", "rejected"},
    {"verify" HELD OLD "long.path " OLD "long.proof --margin 0.5", 1, "out", "'separation'"}};

START_TEST(commands_say_what_they_leave_out)
{
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

static void copy_old_roadmap(void)
{
    char bytes[1 << 14];
    FILE *from = fopen(OLD "turret.roadmap", "rb"), *to = fopen("kept.roadmap", "wb");
    ck_assert(from && to);
    const size_t size = fread(bytes, 1, sizeof bytes, from);
    ck_assert(feof(from) && fwrite(bytes, 1, size, to) == size);
    ck_assert(fclose(from) == 0 && fclose(to) == 0);
}

START_TEST(a_roadmap_opens_for_other_pairs_and_shapes)
{
#define QUERY "--start '1 0' --goal '2 0' --roadmap kept.roadmap -o out.path"
    copy_old_roadmap();
    expect("plan" TURRET QUERY, 0, "out", "solved");
    expect("check" TURRET "out.path", 0, "out", "free");
    expect("plan" TURRET QUERY " --attach 'cup=jaw:sphere 0.01@0.1 0 0'", 0, "out", "solved");
    expect("plan" TURRET QUERY " --world odd.yaml", 2, "err", "another world");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, commands_say_what_they_leave_out, 0, COUNT(runs));
    tcase_add_test(tests, a_roadmap_opens_for_other_pairs_and_shapes);
}
