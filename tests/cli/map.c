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
#define FIXED "--fixed-pose '0 0 1 -0.5 0.5 -0.5 0.5' "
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
    {MAP ARM "there --camera hand", "exclude each other"},
    {TRACK ARM "there --camera wrist", "--camera: the robot has no link 'wrist'"},
    {TRACK ARM "there --camera 'hand@0 0 0 0 0 0 2'",
     "--camera: '0 0 0 0 0 0 2' needs a quaternion"},
    {MAP ARM "there --robot-clearance 0.05", "a cell's diagonal"},
    {TRACK "--add-to old.cwmap", "--add-to needs"},
    {MAP "--add-to old.cwmap", "not a Clearway map"},
    {"check --robot lift.urdf there --cloud-joints 1", "needs a point cloud"},
    {"check --robot lift.urdf there --cloud-padding 1", "needs --cloud-joints"},
    {MAP "--fixed-pose '0 0 0 0 0 0 1'", "--poses and --fixed-pose exclude each other"},
    {TRACK "--fixed-pose '0 0 1'", "attitude"},
    {TRACK "--fixed-pose '0 0 1 0 0 0 2'", "--fixed-pose: "},
    {"verify --robot lift.urdf frames/0.0.png there", "PATH first"},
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

START_TEST(an_arm_starts_in_its_map_on_the_users_word)
{
    put_text("rise.path", "1\n1.3\n");
    expect(MAP ARM "there", 0, "err", "give --robot-clearance");
    expect("check --robot lift.urdf --world old.cwmap there", 1, "out", "blocked");
    expect(MAP ARM "there --robot-clearance 0.1", 0, "out", "within 0.1 m of the arm");
    ck_assert_str_eq(text_in("err"), "");
    expect("check --robot lift.urdf --world old.cwmap there", 0, "out", "'old.cwmap' (within 0.1)");
    expect("check --robot lift.urdf --world old.cwmap rise.path", 1, "out", "blocked");
}
END_TEST

START_TEST(an_arm_is_removed_from_a_cloud)
{
    put_text("scan.pcd", "FIELDS x y z\nPOINTS 2\nDATA ascii\n1.8 0 1\n2 0 1.25\n");
    put_text("rise.path", "1\n1.1\n");
#define SCAN "check --robot lift.urdf --world scan.pcd --point-radius 0.01 "
    expect(SCAN "there", 1, "out", "blocked");
    ck_assert(strstr(text_in("err"), "remove it with --cloud-joints"));
    expect(SCAN "there --cloud-joints 1 --margin 0.05", 1, "err", "reach up to 0.06");
    expect(SCAN "there --cloud-joints height=1", 0, "out", "'scan.pcd' (within 0.02)");
    expect(SCAN "rise.path --cloud-joints 1", 1, "out", "blocked");
    expect(SCAN "there --cloud-joints 5", 1, "out", "blocked");
    expect(SCAN "there --cloud-joints 1 --cloud-padding 0.1", 2, "err", "every point");
}
END_TEST

START_TEST(joints_place_a_camera_as_its_poses_do)
{
    put_text("slide.urdf",
             "<robot name='slide'><link name='rail'/><link name='cart'><collision><geometry>"
             "<sphere radius='0.1'/></geometry></collision></link>"
             "<joint name='y' type='prismatic'><parent link='rail'/><child link='cart'/>"
             "<axis xyz='0 1 0'/><limit lower='0' upper='1'/></joint></robot>");
    put_text("slid", "0\n0.01\n0.02\n0.03\n0.04\n0.05\n");
    put_text("millimetres", "0\n10\n20\n30\n40\n50\n");
#define SLIDE TRACK "--robot slide.urdf --camera 'cart@0 0 1 -0.5 0.5 -0.5 0.5' --joints "
    expect(MAP "--json", 0, "out", "given poses");
    const double volume = reported("free_volume");
    expect(SLIDE "slid --json", 0, "out", "given poses");
    ck_assert(volume > 1 && reported("free_volume") == volume);
    expect(SLIDE "millimetres", 2, "err", "millimetres: line 2");
}
END_TEST

START_TEST(a_fixed_camera_has_one_pose)
{
    put_text("frames/depth.txt", "0.0 0.0.png\n1.0 0.0.png\n");
    put_text("one.txt", "0 0 1 -0.5 0.5 -0.5 0.5\n");
    put_text("both.txt", "0 0 1 -0.5 0.5 -0.5 0.5\n0 0 1 -0.5 0.5 -0.5 0.5\n");
    expect(TRACK "--poses one.txt", 2, "err", "give --fixed-pose");
    expect(TRACK "--poses both.txt --json" ARM "there", 0, "out", "given poses");
    const double volume = reported("free_volume");
    expect(TRACK FIXED "--json" ARM "there", 0, "out", "off by at most 0.01 m");
    ck_assert(volume > 1 && reported("free_volume") == volume);
    put_text("log.csv", "time,height\n0,1\n1,1\n");
    expect(TRACK FIXED ARM "log.csv", 2, "err", "for each frame, without times: log.csv");
}
END_TEST

/* The arm is out of view, and its hand begins 0.2 from the plane that its base is mounted on. */
START_TEST(freeing_what_the_base_stands_on_is_pointed_out)
{
    put_text("post.urdf",
             "<robot name='post'><link name='base'><collision><geometry><sphere radius='0.05'/>"
             "</geometry></collision></link><link name='hand'><collision><geometry>"
             "<sphere radius='0.1'/></geometry></collision></link>"
             "<joint name='height' type='prismatic'><parent link='base'/><child link='hand'/>"
             "<axis xyz='0 0 1'/><limit lower='0' upper='1'/></joint></robot>");
    put_text("low", "0.3\n");
    put_text("frames/depth.txt", "0.0 0.0.png\n");
#define POST "--robot post.urdf --base '-2 0 0 0.5 0.5 0.5 0.5' "
    expect(TRACK FIXED POST "--joints low", 0, "err", "--robot-clearance");
    expect("check " POST "--world old.cwmap --allow base:old.cwmap low", 1, "err",
           "--robot-clearance");
    expect(TRACK FIXED POST "--joints low --robot-clearance 0.19", 0, "out", "taken as free");
    ck_assert(!strstr(text_in("err"), "below"));
    expect(TRACK FIXED POST "--joints low --robot-clearance 0.35", 0, "err",
           "below the arm's base");
}
END_TEST

START_TEST(a_second_camera_adds_to_a_map)
{
    put_text("turned.txt", "0 0 0 1 -0.5 -0.5 0.5 0.5\n");
    put_text("both.path", "1 0 1 0 0 0 1 1.1 0 1 0 0 0 1\n-1 0 1 0 0 0 1 -1.1 0 1 0 0 0 1\n");
    expect(MAP "--voxel 0.1", 0, "out", "6 of 6");
    expect("check --robot dart.obj --world old.cwmap --motions both.path", 1, "out", "blocked");
    expect(TRACK "--poses turned.txt --add-to old.cwmap --voxel 0.2", 2, "err", "--voxel 0.1");
    expect(TRACK "--poses turned.txt --add-to old.cwmap", 0, "out", "cells of 0.1 m");
    expect("check --robot dart.obj --world old.cwmap --motions both.path", 0, "out", "free");
}
END_TEST

START_TEST(a_map_with_an_age_needs_a_time)
{
    put_text("near.path", "1 0 1 0 0 0 1\n");
    put_text("frames/depth.txt", "4.0 4.0.png\n5.0 5.0.png\n");
    expect(MAP "--max-age 2", 0, "out", "latest frame is at 5 s");
#define NEAR "check --robot dart.obj --world old.cwmap near.path "
    expect(NEAR, 2, "err", "needs a time");
    ck_assert(strstr(text_in("err"), "--map-time"));
    expect(NEAR "--map-time 6.5", 0, "out", "up to 2 s before 6.5 s");
    expect(NEAR "--map-time 7.5", 1, "out", "blocked");
    ck_assert(strstr(text_in("err"), "expired by --map-time 7.5"));
    expect(TRACK FIXED "--max-age 2 --time-offset 10", 0, "out", "latest frame is at 15 s");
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

/* The refused frame must not get a pose from its neighbours. */
START_TEST(a_trajectory_maps_as_the_tracked_run_did)
{
    put_frame(3, NULL);
    expect(TRACK "--trajectory way.txt --json", 0, "out", "\"frames_used\": 5");
    const double tracked = reported("free_volume");
    ck_assert_int_eq(unlink("frames/3.0.png") | link("frames/2.0.png", "frames/3.0.png"), 0);
    expect(TRACK "--poses way.txt --max-gap 9 --position-error 0 --rotation-error 0 --json", 0,
           "out", "\"frames_used\": 5");
    ck_assert_double_le(reported("free_volume"), tracked);
    ck_assert_double_ge(reported("free_volume"), 0.9 * tracked);
}
END_TEST

START_TEST(a_frame_that_contradicts_the_map_is_counted)
{
    put_text("slip.txt", "0 0 0 1 -0.5 0.5 -0.5 0.5\n1 0.4 0.4 1.4 -0.5 0.5 -0.5 0.5\n");
    expect(TRACK "--poses slip.txt", 0, "out", "1 not trusted to free space: contradicts the map");
    expect(TRACK "--poses slip.txt --json", 0, "out", "\"frames_untrusted\": 1");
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
    tcase_add_test(tests, an_arm_starts_in_its_map_on_the_users_word);
    tcase_add_test(tests, an_arm_is_removed_from_a_cloud);
    tcase_add_test(tests, joints_place_a_camera_as_its_poses_do);
    tcase_add_test(tests, a_fixed_camera_has_one_pose);
    tcase_add_test(tests, freeing_what_the_base_stands_on_is_pointed_out);
    tcase_add_test(tests, a_second_camera_adds_to_a_map);
    tcase_add_test(tests, a_map_with_an_age_needs_a_time);
    tcase_add_test(tests, tracking_resumes_after_a_refused_frame);
    tcase_add_test(tests, a_trajectory_maps_as_the_tracked_run_did);
    tcase_add_test(tests, a_frame_that_contradicts_the_map_is_counted);
    tcase_add_test(tests, no_map_comes_of_frames_that_cannot_be_tracked);
}
