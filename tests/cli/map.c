/* From rendered depth frames to a map, and on to checks and plans, through the program. */
#include "io/frames/images.h"
#include "program.h"
#include "support/render.h"

#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>

#define CAMERA " --intrinsics 260,260,159.5,119.5 --depth-scale 1000 "
#define TRACK "map frames" CAMERA "-o old.cwmap "
#define MAP TRACK "--poses poses.txt "
#define UNSCALED "map frames --intrinsics 260,260,159.5,119.5 -o old.cwmap --depth-scale "
#define ARM " --robot lift.urdf --joints "
#define WORLD " --robot dart.obj --world room.cwmap "

enum {
    WIDTH = 320,
    HEIGHT = 240,
    FRAMES = 6
};

static const double step = 0.01; /* of the camera along y, each frame */

static void put_frame(int index, const float *depths)
{
    static uint16_t millimetres[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        millimetres[i] = depths ? (uint16_t)lroundf(1000 * depths[i]) : 0;
    char name[32];
    (void)snprintf(name, sizeof name, "frames/%d.0.png", index);
    put_depth(name, WIDTH, HEIGHT, millimetres);
}

/* A camera near (0, 0, 1) looks along x, at a ball before the far wall of a room. */
static void set_up(void)
{
    enter_folder();
    ck_assert_int_eq(mkdir("frames", 0700), 0);
    const test_solid solids[] = {{SOLID_BOX, {-1, -1.1, 0.2}, {3, 1.1, 1.8}, 0},
                                 {SOLID_SPHERE, {2, 0, 1}, {0, 0, 0}, 0.2}};
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    camera.intrinsics = (cw_intrinsics){260, 260, 159.5, 119.5};
    FILE *poses = fopen("poses.txt", "w");
    ck_assert(poses);
    for (int i = 0; i < FRAMES; i++) {
        static float depths[WIDTH * HEIGHT];
        (void)render_depth(&camera, (double[]){0, step * i, 1, -0.5, 0.5, -0.5, 0.5}, solids, 2,
                           depths);
        put_frame(i, depths);
        (void)fprintf(poses, "%d 0 %g 1 -0.5 0.5 -0.5 0.5\n", i, step * i);
    }
    ck_assert_int_eq(fclose(poses), 0);
    put_text("old.cwmap", "old");
    put_text("dart.obj", "v 0.02 0 0\nv 0 0.02 0\nv 0 0 0.02\nf 1 2 3\n");

    /* The ball is this arm's hand, at a height of 1. */
    put_text(
        "lift.urdf",
        "<robot name='lift'><link name='base'/><link name='hand'><collision><geometry>"
        "<sphere radius='0.2'/></geometry></collision></link>"
        "<joint name='height' type='prismatic'><parent link='base'/><child link='hand'/>"
        "<origin xyz='2 0 0'/><axis xyz='0 0 1'/><limit lower='0' upper='9'/></joint></robot>");
    put_text("scan.pcd", "FIELDS x y z\nPOINTS 1\nDATA ascii\n0 0 0\n");
    put_text("there", "1\n");
    put_text("two", "1\n1\n");
}

static double reported(const char *key)
{
    json_t *json = json_load_file("out", 0, NULL);
    ck_assert_msg(json_is_number(json_object_get(json, key)), "no %s in %s", key, text_in("out"));
    const double value = json_number_value(json_object_get(json, key));
    json_decref(json);
    return value;
}

static const struct {
    const char *arguments;
    const char *words;
} mistakes[] = {
    {"map" CAMERA "-o old.cwmap", "folder of depth frames is missing"},
    {"map ." CAMERA "-o old.cwmap", "no frames"},
    {"map frames --depth-scale 1 -o old.cwmap", "--intrinsics"},
    {"map frames --intrinsics 1,2,3 --depth-scale 1 -o old.cwmap", "four numbers"},
    {"map frames --intrinsics 1,2,3,4 --depth-scale 0.001 -o old.cwmap", "try 1000"},
    {"map frames --intrinsics 520,520,319.5,239.5 --depth-scale 1000 -o old.cwmap",
     "frames: the intrinsics are for images of about 640 x 480"},
    {"map frames --intrinsics 130,130,79.5,59.5 --depth-scale 1000 -o old.cwmap", "160 x 120"},
    {UNSCALED "100 --poses poses.txt", "frames: at a depth scale of 100, most readings lie past"},
    {UNSCALED "1", "raise --depth-scale"},
    {UNSCALED "20000 --poses poses.txt", "lower --depth-scale"},
    {UNSCALED "11000 --poses poses.txt", "lower --depth-scale"},
    {"map frames" CAMERA "-o dart.obj", "dart.obj: the output would replace a mesh"},
    {"map frames" CAMERA "-o scan.pcd", "scan.pcd: the output would replace a point cloud"},
    {"map frames" CAMERA "-o frames/2.0.png", "would replace an input"},
    {MAP "--trajectory dart.obj", "would replace a mesh"},
    {MAP "--surface dart.obj", "would replace a mesh"},
    {MAP "--voxel 0", "--voxel"},
    {MAP "--time-offset 99", "outside the poses' times"},
    {MAP "--time-offset 0.5", "--max-gap"},
    {MAP "--free '1 1 1 0 0 0'", "--free: "},
    {MAP "--mask poses.txt", "poses.txt: cannot read it as a PNG"},
    {MAP "--trajectory poses.txt", "would replace an input"},
    {MAP "--trajectory new --surface ./new", "two outputs"},
    {MAP "--surface none/a.ply", "none/a.ply"},
    {MAP "--joints there", "--joints needs --robot"},
    {MAP "--hold height=1", "--hold needs --robot"},
    {MAP "--robot lift.urdf", "needs --joints"},
    {TRACK ARM "there", "--poses"},
    {MAP ARM "two", "two: there are 2 states for 6 frames"},
    {MAP ARM "poses.txt", "poses.txt: line 1"},
    {MAP ARM "there --trajectory there", "would replace an input"},
    {MAP ARM "there --surface dart.obj", "would replace an input"},
    {TRACK "--time-offset 1", "needs --poses"},
    {TRACK "--first-pose '0 0 0 0 0 0 0'", "--first-pose: "},
    {"plan --robot dart.obj --world old.cwmap -o a.path", "old.cwmap: "},
};

START_TEST(mistakes_are_named_and_lose_nothing)
{
    expect(mistakes[_i].arguments, 2, "err", mistakes[_i].words);
    ck_assert_str_eq(text_in("old.cwmap"), "old");
}
END_TEST

START_TEST(a_truncated_frame_loses_nothing)
{
    ck_assert_int_eq(truncate("frames/4.0.png", 200), 0);
    expect(MAP, 2, "err", "4.0.png: cannot read it as a PNG image: the file is truncated");
    ck_assert_str_eq(text_in("old.cwmap"), "old");
}
END_TEST

/* The mask is a pipe, so the program is at work, and waiting, when the signal comes. */
START_TEST(an_interruption_loses_nothing)
{
    ck_assert_int_eq(mkfifo("mask.png", 0600), 0);
    const pid_t child = start(MAP "--mask mask.png");
    FILE *held = fopen("mask.png", "w");
    ck_assert(held && kill(child, SIGINT) == 0);
    static const uint16_t black[WIDTH * HEIGHT];
    put_depth("mask.png", WIDTH, HEIGHT, black);
    ck_assert_int_eq(fclose(held), 0);
    ck_assert_int_eq(finish(child), -SIGINT);
    ck_assert_str_eq(text_in("old.cwmap"), "old");
}
END_TEST

START_TEST(a_map_is_a_world)
{
    expect("map frames" CAMERA "--poses poses.txt -o room.cwmap --surface skin.ply "
           "--free '-0.7 -0.2 0.8 -0.3 0.2 1.2'",
           0, "out", "6 of 6 frames used");
    ck_assert_str_eq(text_in("err"), "");
    put_text("ball.path", "1.82 0.01 1.01 0 0 0 1\n");
    put_text("shadow.path", "2.6 0 1 0 0 0 1\n");
    put_text("declared.path", "-0.5 0 1 0 0 0 1\n");
    put_text("sheet.obj", "v 2 -5 0\nv 2 5 0\nv 2 0 9\nf 1 2 3\n");
    put_text("near.path", "1 0 1 0 0 0 1\n1.5 0 1 0 0 0 1\n");
    put_text("side.path", "1.7 0.55 1 0 0 0 1\n2.3 0.65 1 0 0 0 1\n");
    expect("check" WORLD "near.path", 0, "out", "free");
    expect("check" WORLD "declared.path", 0, "out", "free");
    expect("check" WORLD "shadow.path", 1, "out", "unknown space");
    expect("check" WORLD "shadow.path --unknown-free", 0, "out", "free");
    expect("check" WORLD "ball.path --unknown-free --json", 1, "out", "\"reason\": \"occupied\"");
    expect("check" WORLD "side.path --world room.cwmap", 0, "out", "free");
    expect("check" WORLD "side.path --world sheet.obj", 1, "out", "touches 'sheet.obj'");
    expect("check --robot dart.obj --world skin.ply ball.path --json", 1, "out",
           "radius is guessed");
    expect("check --robot dart.obj --world skin.ply near.path --point-radius 0.1", 0, "out",
           "free");
    expect("check --robot dart.obj --world skin.ply near.path --point-radius 0.4", 1, "out",
           "skin");

    /* A search of the box round this distant mesh would never find the map's free space. */
    put_text("far.obj", "v -1e5 -1e5 -1e5\nv 1e5 -1e5 -1e5\nv 1e5 1e5 1e5\nf 1 2 3\n");
    expect("plan" WORLD "--world far.obj --param range=100 --time 3 --start '2.2 -0.6 1 0 0 0 1' "
           "--goal '2.2 0.6 1 0 0 0 1' -o round.path",
           0, "out", "round.path");
    expect("check" WORLD "round.path", 0, "out", "free");
}
END_TEST

START_TEST(frames_without_poses_add_nothing)
{
    put_text("first.txt", "0 0 0 1 -0.5 0.5 -0.5 0.5\n");
    put_text("late.txt", "10 0 0 1 -0.5 0.5 -0.5 0.5\n12.5 9 9 9 0 0 0 1\n");
    expect(TRACK "--poses first.txt --json", 0, "out", "\"frames_refused\": 5");
    const double of_one_frame = reported("free_volume");
    ck_assert_double_gt(of_one_frame, 1);
    expect(TRACK "--poses late.txt --time-offset 10", 0, "out", "2 refused: in a gap");
    expect(TRACK "--poses late.txt --time-offset 10 --json", 0, "out", "outside");
    ck_assert_double_eq(reported("free_volume"), of_one_frame);
}
END_TEST

START_TEST(frames_with_no_reading_in_range_free_nothing)
{
    static float far[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        far[i] = 9;
    for (int i = 1; i < FRAMES; i++)
        put_frame(i, NULL);
    expect(MAP "--json", 0, "out", "\"frames_refused\": 5");
    const double of_one_frame = reported("free_volume");
    put_frame(3, far);
    expect(MAP, 0, "out", "5 refused: no reading in range");
    expect(MAP "--json", 0, "out", "\"frames_used\": 1");
    ck_assert_double_eq(reported("free_volume"), of_one_frame);

    for (int i = 0; i < WIDTH * HEIGHT / 10; i++)
        far[i] = 3;
    put_frame(0, far);
    expect(MAP, 2, "err", "raise --depth-scale");
    put_frame(3, NULL);
    expect(MAP, 0, "out", "1 of 6 frames used");

    for (int i = 1; i < WIDTH * HEIGHT; i++)
        far[i] = 9; /* one stray pixel vouches for nothing */
    put_frame(0, far);
    expect(MAP, 2, "err", "raise --depth-scale");
    put_frame(0, NULL);
    expect(MAP, 2, "err", "no frame has a reading");
}
END_TEST

START_TEST(the_json_says_what_is_taken_on_trust)
{
    expect(MAP "--position-error 0.07 --json", 0, "out", "given poses are off by at most 0.07 m");
    expect(TRACK "--json", 0, "out", "tracked poses");
    expect("map frames --intrinsics 260,260,40,119.5 --off-centre --depth-scale 1000 --poses "
           "poses.txt -o old.cwmap --json",
           0, "out", "whatever their centre suggests");
    expect(TRACK "--mask frames/0.0.png --json", 1, "out", "\"assumptions\": [");
}
END_TEST

START_TEST(masked_pixels_free_nothing)
{
    expect(MAP "--mask frames/0.0.png --json", 0, "err", "no cell was seen to be free");
    ck_assert_double_eq(reported("free_volume"), 0);
}
END_TEST

static const struct {
    const char *arguments;
    bool masked;
} arms[] = {{ARM "there", true},
            {ARM "away", false},
            {ARM "leaves", false},
            {ARM "away --attach 'load=hand:sphere 0.2@0 0 -7'", true},
            {ARM "away --mask-padding 7", true},
            {ARM "there --mask-near 2.5", false}};

START_TEST(an_arm_is_masked_where_its_joints_put_it)
{
    put_text("away", "8\n");
    put_text("leaves", "height\n1\n1\n1\n1\n1\n8\n");
    put_text("ball.path", "1.82 0.01 1.01 0 0 0 1\n");
    char line[256];
    (void)snprintf(line, sizeof line, "map frames" CAMERA "--poses poses.txt -o room.cwmap%s",
                   arms[_i].arguments);
    expect(line, 0, "out", "6 of 6 frames used");
    expect("check" WORLD "ball.path --unknown-free", !arms[_i].masked, "out",
           arms[_i].masked ? "free" : "occupied");
    expect("check" WORLD "ball.path", 1, "out", "blocked");
}
END_TEST

START_TEST(tracking_resumes_after_a_refused_frame)
{
    put_frame(3, NULL);
    expect(TRACK "--first-pose '0 0 1 -0.5 0.5 -0.5 0.5' --trajectory way.txt", 0, "out",
           "5 of 6 frames used");
    ck_assert(strstr(text_in("out"), "frames/3.0.png"));
    char *at = (char *)text_in("way.txt");
    for (int i = 0; i < FRAMES; i += 1 + (i == 2)) {
        const double expected[] = {i, 0, step * i, 1, -0.5, 0.5, -0.5, 0.5};
        for (int k = 0; k < COUNT(expected); k++)
            ck_assert_double_eq_tol(strtod(at, &at), expected[k], step / 2);
    }
    ck_assert_str_eq(at, "\n");
}
END_TEST

START_TEST(no_map_comes_of_frames_that_cannot_be_tracked)
{
    expect(TRACK "--mask frames/0.0.png", 1, "out", "0 of 6 frames used");
    ck_assert_str_eq(text_in("old.cwmap"), "old");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, mistakes_are_named_and_lose_nothing, 0, COUNT(mistakes));
    tcase_add_test(tests, a_truncated_frame_loses_nothing);
    tcase_add_test(tests, an_interruption_loses_nothing);
    tcase_add_test(tests, a_map_is_a_world);
    tcase_add_test(tests, frames_without_poses_add_nothing);
    tcase_add_test(tests, frames_with_no_reading_in_range_free_nothing);
    tcase_add_test(tests, the_json_says_what_is_taken_on_trust);
    tcase_add_test(tests, masked_pixels_free_nothing);
    tcase_add_loop_test(tests, an_arm_is_masked_where_its_joints_put_it, 0, COUNT(arms));
    tcase_add_test(tests, tracking_resumes_after_a_refused_frame);
    tcase_add_test(tests, no_map_comes_of_frames_that_cannot_be_tracked);
}
