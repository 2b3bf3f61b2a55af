#include "folder.h"
#include "robot.h"

#include <clearway/path_file.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static cw_status read_states(const char *text, cw_motion motion, size_t per_row, cw_rows **rows,
                             cw_error *error)
{
    put_text("a.path", text);
    cw_robot *robot = any_robot(motion);
    cw_status status = cw_rows_read("a.path", rows, error);
    if (status == CW_OK)
        status = cw_rows_to_states(*rows, robot, per_row, error);
    cw_robot_release(robot);
    return status;
}

static const char *const spellings[] = {
    "1.5 -2 3 0 0 0.6 0.8",
    "  +1.5\t-2.\t3e0   0 0 .6 8E-1 \r\n\r\n",
    "\xef\xbb\xbf# a comment\r1.5, -2, 3, 0, 0, 0.6, 0.8, # another\r,,,,,,\r",
    "#TODO tidy up\n#1 2 3 0 0 0 1\n1.5 -2 3 0 0 0.6 0.8\n",
    "1.5;-2;3;0;0;0.6;0.8\n",
    "1.5 -2 3 0 0 0.6 0.8;\n",
    "\"1.5\",\"-2\",\"3\",\"0\",\"0\",\"0.6\",\"0.8\"\n",
    "x,y,z,qx,qy,qz,qw\n1.5,-2,3,0,0,0.6,0.8\n",
    "X (m)\tY (m)\tZ (m)\tQW\tQX\tQY\tQZ\n1.5\t-2\t3\t0.8\t0\t0\t0.6\n",
    "q_w,q_x,q_y,q_z,tx,ty,tz\n0.8,0,0,0.6,1.5,-2,3\n",
    ("position.x,position.y,position.z,orientation.w,orientation.x,orientation.y,orientation.z\n"
     "1.5,-2,3,0.8,0,0,0.6\n"),
    "# x y z qw qx qy qz\n1.5 -2 3 0.8 0 0 0.6\n",
    "# columns: x, y, z, qw, qx, qy, qz\n# saved today\n1.5 -2 3 0.8 0 0 0.6\n",
    "# rows are x y z qx qy qz qw, scalar last\n1.5 -2 3 0 0 0.6 0.8\n",
    "# scalar first\nx y z qw qx qy qz\n1.5 -2 3 0.8 0 0 0.6\n",
};

START_TEST(every_spelling_gives_the_same_state)
{
    cw_rows *rows;
    ASSERT_OK(read_states(spellings[_i], CW_MOTION_SLERP, 1, &rows, &error));
    ck_assert_uint_eq(cw_rows_count(rows), 1);
    const double expected[] = {1.5, -2, 3, 0, 0, 0.6, 0.8};
    for (int i = 0; i < 7; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], expected[i]);
    cw_rows_destroy(rows);
}
END_TEST

static const struct {
    const char *text;
    cw_motion motion;
    size_t per_row;
    const char *message;
} refusals[] = {
    {"# nothing\n\n", CW_MOTION_SLERP, 1, "a.path: there are no numbers"},
    {"x y yaw\n", CW_MOTION_PLANAR, 1, "a.path: there are no numbers"},
    {"0 0 0\n\n1 1\n", CW_MOTION_PLANAR, 1, "a.path: line 3: this row has 2 numbers"},
    {"0 0 0\n1 1 1 1\n", CW_MOTION_PLANAR, 1, "line 2: this row has 4 numbers"},
    {"0 0 0\n", CW_MOTION_SLERP, 1, "line 1: this row has 3 numbers, but needs 7"},
    {"0 0 0\n", CW_MOTION_PLANAR, 2, "needs 6"},
    {"0 nan 0\n", CW_MOTION_PLANAR, 1, "line 1: 'nan' is not a finite"},
    {"0 1e999 0\n", CW_MOTION_PLANAR, 1, "'1e999' is not a finite"},
    {"0 O 0\n1 1 1\n", CW_MOTION_PLANAR, 1, "line 1: 'O' is not a number"},
    {"0,0,0\n#DIV/0!,1,#N/A\n2,2,2\n", CW_MOTION_PLANAR, 1, "line 2: '#DIV/0!"},
    {"0,,0\n", CW_MOTION_PLANAR, 1, "a number is missing"},
    {"1,5;2;0\n", CW_MOTION_PLANAR, 1, "decimals with a point"},
    {"1,5 2\n", CW_MOTION_PLANAR, 1, "decimals with a point"},
    {"0 0 0 0 0 0 1\n0 0 0 0 0 0 0\n", CW_MOTION_SLERP, 1, "a.path: line 2"},
    {"0 0 0 0 0 0 1 0 0 0 0 0 0 2\n", CW_MOTION_SLERP, 2, "a.path: line 1"},
    {"My path\nx y yaw\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 2: a second row of words"},
    {"x y z\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 1: the header names a column 'z'"},
    {"x y yaw (deg)\n0 0 90\n", CW_MOTION_PLANAR, 1, "radians"},
    {"x,y,yaw\xc2\xb0\n0,0,90\n", CW_MOTION_PLANAR, 1, "radians"},
    {"# x y yaw_deg\n0 0 90\n", CW_MOTION_PLANAR, 1, "line 1: this comment"},
    {"x x yaw\n0 0 0\n", CW_MOTION_PLANAR, 1, "'x' twice"},
    {"x y z q0 q1 q2 q3\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "'q0'"},
    {"# x y z q0 q1 q2 q3\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# x y z qw\xc2\xa0qx\xc2\xa0qy qz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# qw\xef\xbc\x8cqx and so on\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# x y yaw (\xc2\xb0)\n0 0 90\n", CW_MOTION_PLANAR, 1, "in degrees"},
    {"# position, then wxyz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# rows are x y z qw qx qy qz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"x1 y1 yaw1 x0 y0 yaw0\n0 0 0 1 1 1\n", CW_MOTION_PLANAR, 2, "'x0' is out of place"},
    {"x0 y1 yaw0 x1 y0 yaw1\n0 0 0 1 1 1\n", CW_MOTION_PLANAR, 2, "'y1' is out of place"},
};

START_TEST(a_doubtful_file_is_refused_with_its_cause)
{
    cw_rows *rows;
    ASSERT_FAILS(
        read_states(refusals[_i].text, refusals[_i].motion, refusals[_i].per_row, &rows, &error),
        CW_ERROR_FORMAT, refusals[_i].message);
    cw_rows_destroy(rows);
}
END_TEST

START_TEST(motions_are_ordered_once_and_keep_their_lines)
{
    cw_rows *rows;
    ASSERT_OK(read_states("from_theta,from_x,from_y,to_y,to_x,to_theta\n\n3,1,2,5,4,6\n"
                          "# pause\n9,7,8,11,10,12",
                          CW_MOTION_PLANAR, 2, &rows, &error));
    cw_robot *robot = any_robot(CW_MOTION_PLANAR);
    ASSERT_OK(cw_rows_to_states(rows, robot, 2, &error));
    for (int i = 0; i < 12; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], i + 1);
    ck_assert_uint_eq(cw_rows_line(rows, 0), 3);
    ck_assert_uint_eq(cw_rows_line(rows, 1), 5);
    ck_assert_uint_eq(cw_rows_line(rows, 2), 0);
    cw_robot_release(robot);
    cw_rows_destroy(rows);
}
END_TEST

START_TEST(a_missing_file_is_named)
{
    cw_rows *rows;
    ASSERT_FAILS(cw_rows_read("absent.path", &rows, &error), CW_ERROR_FILE, "absent.path");
    ck_assert_ptr_null(rows);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, every_spelling_gives_the_same_state, 0, COUNT(spellings));
    tcase_add_loop_test(tests, a_doubtful_file_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, motions_are_ordered_once_and_keep_their_lines);
    tcase_add_test(tests, a_missing_file_is_named);
}
