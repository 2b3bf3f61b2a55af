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
    "# posX posY posZ rotW rotX rotY rotZ\n1.5 -2 3 0.8 0 0 0.6\n",
    "# Goes round the column, and then under the arch\n1.5 -2 3 0 0 0.6 0.8\n",
    "# scalar first\nx y z qw qx qy qz\n1.5 -2 3 0.8 0 0 0.6\n",
    "# p_x p_y p_z q_w q_x q_y q_z (world frame)\n1.5 -2 3 0.8 0 0 0.6\n",
    "1.5 -2 3 0.8 0 0 0.6 # x y z qw qx qy qz\n",
    "1.5 -2 3 0 0 0.6 0.8\n# x y z qx qy qz qw\n",
    "1,5;-2;3;0;0;0,6;8,0E-1\n",
    "Run 2 of 5;;;;;;\nDate;2024-05-01;;;;;\n;;;;;;\nX;Y;Z;QW;QX;QY;QZ\n1,5;-2;3;0,8;0;0;0,6\n",
    "A path for the drone\n1.5 -2 3 0 0 0.6 0.8\n",
    ",x,y,z,qx,qy,qz,qw\n7,1.5,-2,3,0,0,0.6,0.8\n",
    "\tx\ty\tz\tqx\tqy\tqz\tqw\n7\t1.5\t-2\t3\t0\t0\t0.6\t0.8\n",
    "# Slide along y, then x, 5 mm clear; turn by 74 degrees\n1.5 -2 3 0 0 0.6 0.8 # in the end\n",
    "# Six degrees of freedom, in metres, in order to test\n1.5 -2 3 0 0 0.6 0.8\n",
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
    {"x y yaw\n", CW_MOTION_PLANAR, 1, "line 1: 'x y yaw' is not a row of numbers"},
    {"0 0 0\n\n1 1\n", CW_MOTION_PLANAR, 1, "a.path: line 3: this row has 2 numbers"},
    {"0 0 0\n1 1 1 1\n", CW_MOTION_PLANAR, 1, "line 2: this row has 4 numbers"},
    {"0 0 0\n", CW_MOTION_SLERP, 1, "line 1: this row has 3 numbers, but needs 7"},
    {"0 0 0\n", CW_MOTION_PLANAR, 2, "needs 6"},
    {"0 nan 0\n", CW_MOTION_PLANAR, 1, "line 1: 'nan' is not a finite"},
    {"0 1e999 0\n", CW_MOTION_PLANAR, 1, "'1e999' is not a finite"},
    {"0 O 0\n1 1 1\n", CW_MOTION_PLANAR, 1, "line 1: 'O' is not a number"},
    {"0,0,0\n#DIV/0!,1,#N/A\n2,2,2\n", CW_MOTION_PLANAR, 1, "line 2: '#DIV/0!"},
    {"0,,0\n", CW_MOTION_PLANAR, 1, "a number is missing"},
    {"1,250;2;0\n1;2.5;0\n", CW_MOTION_PLANAR, 1, "line 1 has a decimal comma, but line 2"},
    {"1.250,5;2;0\n", CW_MOTION_PLANAR, 1, "'1.250,5' is not a number"},
    {"1;2;0\n1,2,0;;\n", CW_MOTION_PLANAR, 1, "line 2: '1,2,0' is not a number"},
    {"O O 1\n1 1 1\n", CW_MOTION_PLANAR, 1, "line 1: the header names a column 'O'"},
    {"1,5 2\n", CW_MOTION_PLANAR, 1, "decimals with a point"},
    {"0 0 0 0 0 0 1\n0 0 0 0 0 0 0\n", CW_MOTION_SLERP, 1, "a.path: line 2"},
    {"0 0 0 0 0 0 1 0 0 0 0 0 0 2\n", CW_MOTION_SLERP, 2, "a.path: line 1"},
    {"0 0 0\nx y yaw\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 2: 'x' is not a number"},
    {"0 0 0\n", CW_MOTION_SLERP, 1, "may be 'x y z' or 'x y yaw'"},
    {"0 0 0 1 1 1\n", CW_MOTION_SLERP, 2, "may be 'x y z' or 'x y yaw'"},
    {"# x y z\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 1: the header names a column 'z'"},
    {"# waypoints as x y z\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 1: this comment"},
    {"# t x y\n0 0 0\n", CW_MOTION_PLANAR, 1, "column 't' holds times"},
    {"0 0 0\n# y x yaw\n1 2 3\n", CW_MOTION_PLANAR, 1, "line 2: this line gives the columns"},
    {"# y x yaw\nx y yaw\n1 2 3\n", CW_MOTION_PLANAR, 1, "line 2: this line gives the columns"},
    {"x y z qx\n0 0 0 1\n", CW_MOTION_SLERP, 1, "lacks the column 'qy'"},
    {"x,y,z\n0,0,0,0\n", CW_MOTION_SLERP, 1, "names 3 columns, but line 2 has 4"},
    {",x,y,z\n0.5,0,0,0\n", CW_MOTION_SLERP, 1, "line 2: column 1 has no name"},
    {"x [mm],y [mm],z [mm]\n0,0,0\n", CW_MOTION_SLERP, 1, "meshes' unit is unknown"},
    {"# lengths in mm\nx y z\n0 0 0\n", CW_MOTION_SLERP, 1, "meshes' unit is unknown"},
    {"# x y z r p y t\n0 0 0 0 0 0 1\n", CW_MOTION_SLERP, 1, "names a column 'r'"},
    {"# p_AB_x p_AB_y p_AB_z q_AB_w q_AB_x q_AB_y q_AB_z\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1,
     "names a column 'p_AB_x'"},
    {"0 0 0 1 0 0 0\n# the quaternions are scalar-first\n", CW_MOTION_SLERP, 1, "line 2: this"},
    {"# position, then quaternion as w x y z\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes"},
    {"x y z\n0 0 0\n", CW_MOTION_PLANAR, 1, "line 1: the header names a column 'z'"},
    {"x y yaw (mm)\n0 0 90\n", CW_MOTION_PLANAR, 1, "give (rad) or (deg)"},
    {"x y yaw (turns)\n0 0 1\n", CW_MOTION_PLANAR, 1, "names a column 'yaw (turns)'"},
    {"x x yaw\n0 0 0\n", CW_MOTION_PLANAR, 1, "'x' twice"},
    {"x y z q0 q1 q2 q3\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "'q0'"},
    {"# x y z q0 q1 q2 q3\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "'q0'"},
    {"# rotations are q0 to q3\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# x y z qw\xc2\xa0qx\xc2\xa0qy qz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# qw\xef\xbc\x8cqx and so on\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# angles in \xc2\xb0\n0 0 90\n", CW_MOTION_PLANAR, 1, "for degrees"},
    {"# position, then wxyz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# rows are x y z qw qx qy qz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# px py pz ow ox oy oz\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "names a column 'ow'"},
    {"# x y z qr qi qj qk\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "names a column 'qr'"},
    {"# quatWXYZ\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# scalarFirst: true\n0 0 0 1 0 0 0\n", CW_MOTION_SLERP, 1, "qw comes first"},
    {"# units: in\n0 0 0 0 0 0 1\n", CW_MOTION_SLERP, 1, "names the unit in"},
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

static const char *const quarter_turns[] = {
    "x y yaw (deg)\n1 2 90\n", "x,y,yaw\xc2\xb0\n1,2,90\n", "# x y yaw_deg\n1 2 90\n",
    "# Heading[\xc2\xb0] x y\n90 1 2\n", "My path\nx y theta/rev\n1 2 0.25\n"};

START_TEST(a_named_yaw_makes_the_rows_planar_and_is_converted)
{
    cw_rows *rows;
    ASSERT_OK(cw_rows_parse("text", quarter_turns[_i], &rows, &error));
    ck_assert(cw_rows_are_planar(rows, 1));
    cw_rows_destroy(rows);
    ASSERT_OK(read_states(quarter_turns[_i], CW_MOTION_PLANAR, 1, &rows, &error));
    const double expected[] = {1, 2, M_PI / 2};
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], expected[i]);
    cw_rows_destroy(rows);
}
END_TEST

START_TEST(x_y_z_is_a_path_without_rotation)
{
    cw_rows *rows;
    ASSERT_OK(read_states("# z0 y0 x0 x1 y1 z1\n3 2 1 4 5 6\n", CW_MOTION_SLERP, 2, &rows, &error));
    const double expected[] = {1, 2, 3, 0, 0, 0, 1, 4, 5, 6, 0, 0, 0, 1};
    ck_assert_uint_eq(cw_rows_width(rows), 14);
    for (int i = 0; i < 14; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], expected[i]);
    cw_rows_destroy(rows);
}
END_TEST

START_TEST(three_unnamed_columns_are_planar_only_if_assumed)
{
    cw_rows *rows;
    ASSERT_OK(
        cw_rows_parse("text", _i ? "# x y z\n1 2 3" : "# watch the yaw\n1 2 3", &rows, &error));
    ck_assert(!cw_rows_are_planar(rows, 1));
    cw_rows_assume_order(rows);
    ck_assert(cw_rows_are_planar(rows, 1) == !_i);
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
    tcase_add_loop_test(tests, a_named_yaw_makes_the_rows_planar_and_is_converted, 0,
                        COUNT(quarter_turns));
    tcase_add_test(tests, x_y_z_is_a_path_without_rotation);
    tcase_add_loop_test(tests, three_unnamed_columns_are_planar_only_if_assumed, 0, 2);
    tcase_add_test(tests, a_missing_file_is_named);
}
