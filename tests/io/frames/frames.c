#include "images.h"

#include <clearway/frames_file.h>

#include <math.h>
#include <sys/stat.h>

static const uint16_t sample[18] = {0, 1, 255, 256, 5000, 65535};
static cw_frames *frames;

static void tear_down(void)
{
    cw_frames_destroy(frames);
    frames = NULL;
    leave_folder();
}

/* Opens a folder with this depth.txt, which may name "a b.png". */
static void open_list(const char *list)
{
    put_depth("a b.png", 3, 2, sample);
    put_text("depth.txt", list);
    ASSERT_OK(cw_frames_open(".", &frames, &error));
}

static cw_frame_info frame_at(size_t index)
{
    cw_frame_info info = CW_FRAME_INFO_INIT;
    ck_assert(cw_frames_get_frame(frames, index, &info));
    return info;
}

static cw_status give_poses(const char *text, double offset, cw_error *error)
{
    put_text("poses.txt", text);
    cw_poses_def def = CW_POSES_DEF_INIT;
    def.file = "poses.txt";
    def.time_offset = offset;
    return cw_frames_read_poses(frames, &def, error);
}

static const struct {
    const char *files[3];
    bool timed;
    double times[3];
} folders[] = {
    {{"./f2.png", "./f9.PNG", "./f10.png"}, false, {2, 9, 10}},
    {{"./1.25.png", "./1.5.png", "./10.0.png"}, true, {1.25, 1.5, 10}},
    {{"./1400000000250.png", "./1400000000500.png", "./1400000001000.png"},
     true,
     {1400000000.25, 1400000000.5, 1400000001}},
    {{"./2_u16.png", "./10_u16.png", "./last.png"}, false, {0, 1, 2}},
};

START_TEST(plain_folders_come_in_order_with_their_values)
{
    for (int i = 0; i < 3; i++)
        put_depth(folders[_i].files[i], 3, 2, sample);
    put_text("._f1.png", "hidden");
    ASSERT_OK(cw_frames_open(".", &frames, &error));
    cw_frames_info info = CW_FRAMES_INFO_INIT;
    cw_frames_get_info(frames, &info);
    ck_assert(info.count == 3 && info.width == 3 && info.height == 2);
    ck_assert(info.timed == folders[_i].timed);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_str_eq(frame_at(i).file, folders[_i].files[i]);
        ck_assert_double_eq(frame_at(i).time, folders[_i].times[i]);
    }
    uint16_t depth[6];
    ASSERT_OK(cw_frames_read(frames, 2, depth, &error));
    ck_assert_mem_eq(depth, sample, sizeof depth);
    ASSERT_FAILS(cw_frames_read(frames, 3, depth, &error), CW_ERROR_ARGUMENT, "no frame 3");
}
END_TEST

START_TEST(unfit_folders_are_named)
{
    ASSERT_FAILS(cw_frames_open("none", &frames, &error), CW_ERROR_FILE, "none: cannot read");
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FORMAT, "no frames");
    put_depth("0.png", 3, 2, sample);
    put_depth("1.png", 2, 3, sample);
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FORMAT, "1.png: the image's size");
    put_png("1.png", 3, 2, 8, PNG_COLOR_TYPE_GRAY, sample);
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FORMAT, "is 8-bit");
    put_png("1.png", 3, 2, 16, PNG_COLOR_TYPE_RGB, sample);
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FORMAT, "colour");
    put_text("depth.txt", "0 0.png\none 0.png\n");
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FORMAT, "line 2: 'one'");
    put_text("depth.txt", "0 0.png\n1 2.png\n");
    ASSERT_FAILS(cw_frames_open(".", &frames, &error), CW_ERROR_FILE, "2.png");
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    open_list("0 a b.png");
    struct stat about;
    ck_assert_int_eq(stat("a b.png", &about), 0);
    uint16_t depth[6];
    for (off_t size = about.st_size - 1; size >= 0; size--) {
        ck_assert_int_eq(truncate("a b.png", size), 0);
        ASSERT_FAILS(cw_frames_read(frames, 0, depth, &error), CW_ERROR_FORMAT, "truncated");
    }
}
END_TEST

START_TEST(a_mask_is_whatever_is_not_black)
{
    open_list("\xef\xbb\xbf"
              "time,file\r\n0,\"a b.png\"\r\n");
    const uint8_t colours[18] = {[5] = 1, [15] = 255};
    put_png("mask.png", 3, 2, 8, PNG_COLOR_TYPE_RGB, colours);
    uint8_t mask[6];
    ASSERT_OK(cw_frames_read_mask(frames, "mask.png", mask, &error));
    ck_assert_mem_eq(mask, "\0\1\0\0\0\1", sizeof mask);
    ASSERT_OK(cw_frames_read_mask(frames, "a b.png", mask, &error));
    ck_assert_mem_eq(mask, "\0\1\1\1\1\1", sizeof mask);
}
END_TEST

START_TEST(poses_are_interpolated_and_never_extrapolated)
{
    open_list("1.99 a b.png\n2.025 a b.png\n2.5 a b.png\n3.0 a b.png\n3.01 a b.png\n");
    /* The second quaternion is a turn of 2 atan(3/4) about z, with its signs flipped. */
    ASSERT_OK(give_poses("1 0 0 0 0 0 0 1\n1.1 4 0 0 0 0 -0.6 -0.8\n2 9 0 0 0 0 0 1", -1, &error));
    const cw_pairing expected[] = {CW_PAIRING_OUTSIDE, CW_PAIRING_POSED, CW_PAIRING_GAP,
                                   CW_PAIRING_POSED, CW_PAIRING_OUTSIDE};
    for (size_t i = 0; i < 5; i++)
        ck_assert_int_eq(frame_at(i).pairing, expected[i]);
    const cw_frame_info between = frame_at(1);
    ck_assert_double_eq_tol(between.pose[0], 1, 1e-12);
    ck_assert_double_eq_tol(between.pose[5] / between.pose[6], tan(atan(0.75) / 4), 1e-12);
    ASSERT_FAILS(give_poses("2 0 0 0 0 0 0 1\n1 0 0 0 0 0 0 1", 0, &error), CW_ERROR_FORMAT,
                 "line 2: the time goes backwards");
    ASSERT_FAILS(give_poses("2 0 0 0 0 0 0 0", 0, &error), CW_ERROR_FORMAT, "line 1");
    ASSERT_FAILS(give_poses("2 0 0", 0, &error), CW_ERROR_FORMAT, "3 numbers");
    ASSERT_FAILS(give_poses("#timestamp, p_WS_x [m], p_WS_y [m], p_WS_z [m], q_WS_w [], q_WS_x [], "
                            "q_WS_y [], q_WS_z []\n2,0,0,0,1,0,0,0",
                            0, &error),
                 CW_ERROR_FORMAT, "line 1: the header names a column 'p_WS_x [m]'");
    ASSERT_FAILS(give_poses("# ts px py pz ow ox oy oz\n2 0 0 0 1 0 0 0", 0, &error),
                 CW_ERROR_FORMAT, "line 1: the header names a column");
    ASSERT_FAILS(give_poses("2 0 0 0 0 0 0 1\n# positions in mm", 0, &error), CW_ERROR_FORMAT,
                 "line 2: this line names the unit mm");
    ck_assert_double_eq(frame_at(3).pose[0], 9);
}
END_TEST

static const char *const same_poses[] = {
    "7.5 1 0 0 0 0 0 1\n9.5 2 0 0 0 0 0 1",
    "1 0 0 0 0 0 1\n2 0 0 0 0 0 1",
    "1 1 0 0 0 0 0 1\n2 2 0 0 0 0 0 1",
    "# timestamp tx ty tz qw qx qy qz\n0 1 0 0 1 0 0 0\n0 2 0 0 1 0 0 0",
    "t;qw;qx;qy;qz;x;y;z\n0;1;0;0;0;1;0;0\n1;1;0;0;0;2;0;0",
    "# x y z qw qx qy qz\n0 1 0 0 1 0 0 0\n1 2 0 0 1 0 0 0",
    "frame,x [mm],y [mm],z [mm],qw [],qx [],qy [],qz []\n0,1000,0,0,1,0,0,0\n1,2000,0,0,1,0,0,0",
    "Poses\n,x,y,z,qw,qx,qy,qz,time (ms)\n0,1,0,0,1,0,0,0,0\n1,2,0,0,1,0,0,0,1000",
};

START_TEST(numbered_frames_are_paired_by_line)
{
    open_list("0 a b.png\n1 a b.png\n");
    ASSERT_OK(give_poses(same_poses[_i], 0, &error));
    for (size_t i = 0; i < 2; i++) {
        const cw_frame_info frame = frame_at(i);
        ck_assert(frame.pairing == CW_PAIRING_POSED && frame.pose[0] == (double)i + 1);
        ck_assert(frame.pose[6] == 1);
    }
    ASSERT_FAILS(give_poses("7.5 1 0 0 0 0 0 1", 0, &error), CW_ERROR_FORMAT, "1 poses for 2");
    ASSERT_FAILS(give_poses(same_poses[_i], 0.1, &error), CW_ERROR_ARGUMENT, "time offset");
}
END_TEST

START_TEST(a_trajectory_reads_back_as_poses)
{
    open_list("0 a b.png\n1 a b.png\n");
    const double row[8] = {1, 0.1, 2, 3, 0, 0, 0.6, 0.8};
    ASSERT_OK(cw_trajectory_write("out.txt", row, 1, &error));
    ASSERT_FAILS(cw_trajectory_write("out.txt", (double[8]){NAN}, 1, &error), CW_ERROR_ARGUMENT,
                 "finite");
    ck_assert_str_eq(text_in("out.txt"), "1 0.1 2 3 0 0 0.6 0.8\n");
    ASSERT_OK(give_poses(text_in("out.txt"), 0, &error));
    ck_assert_int_eq(frame_at(0).pairing, CW_PAIRING_NONE);
    ck_assert_double_eq(frame_at(1).pose[0], 0.1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, tear_down);
    tcase_add_loop_test(tests, plain_folders_come_in_order_with_their_values, 0,
                        sizeof folders / sizeof *folders);
    tcase_add_test(tests, unfit_folders_are_named);
    tcase_add_test(tests, every_truncation_is_refused);
    tcase_add_test(tests, a_mask_is_whatever_is_not_black);
    tcase_add_test(tests, poses_are_interpolated_and_never_extrapolated);
    tcase_add_loop_test(tests, numbered_frames_are_paired_by_line, 0,
                        sizeof same_poses / sizeof *same_poses);
    tcase_add_test(tests, a_trajectory_reads_back_as_poses);
}
