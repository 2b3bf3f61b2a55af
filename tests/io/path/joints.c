/* The columns of an arm's tables. */
#include "folder.h"

#include <clearway/arm.h>
#include <clearway/path_file.h>

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static cw_robot *arm;
static cw_rows *rows;

static void tear_down(void)
{
    cw_rows_destroy(rows);
    cw_robot_release(arm);
    rows = NULL;
    leave_folder();
}

/* Links "a", "b" and "c", of which the last slides. A digit of `parents` is a link's index. */
static void make_arm(const char *const joints[3], const char *parents)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.1, 0, 0}, CW_POSE_IDENTITY};
    cw_part part = {NULL, CW_POSE_IDENTITY};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    static const char *const names[] = {"a", "b", "c"};
    cw_link_def links[3] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 3; i++) {
        links[i].name = names[i];
        links[i].parent = parents[i] == '-' ? NULL : names[parents[i] - '0'];
        links[i].joint = joints[i];
        links[i].kind = i == 2 ? CW_JOINT_PRISMATIC : CW_JOINT_CONTINUOUS;
        links[i].parts = &part;
        links[i].part_count = 1;
    }
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.links = links;
    def.link_count = 3;
    ASSERT_OK(cw_robot_create_arm(&def, &arm, &error));
    cw_shape_release(part.shape);
}

static const char *const usual[] = {"pan", "tilt", "reach"};

static cw_status read_states(const char *text, cw_error *error)
{
    cw_rows_destroy(rows);
    const cw_status status = cw_rows_parse_state("a.path", text, &rows, error);
    return status == CW_OK ? cw_rows_to_states(rows, arm, 1, error) : status;
}

#define ROW "3.141592653589793 0 0.25\n"
#define SWAPPED "0 3.141592653589793 0.25\n"

static const char *const spellings[] = {
    ROW,
    "# tilt pan reach\n" SWAPPED,
    "# joint_names: ['tilt', 'pan', 'reach']\n" SWAPPED,
    "# joints = (tilt, pan, reach)\n" SWAPPED,
    "# made by hand\n# TILT Pan reach (as the driver has them)\n# pan only\n" SWAPPED,
    "# pan (deg), tilt (deg), reach (mm)\n180,0,250\n",
    "# converted to degrees\npan_deg tilt[rad] reach_cm\n180 0 25\n",
    ",tilt (deg),pan (deg),reach [m]\n0,0.0,180.0,0.25\n",
    "Cell 4;;\r\n;;\r\nReach;Pan (\xc2\xb0);Tilt (\xc2\xb0)\r\n0,25;180,0;0\r\n",
    "Step\tpan (deg)\ttilt (deg)\treach\n1\t180\t0\t0.25\n",
    "My first path\n3.141592653589793,0,0.25\n",
    "# Hold the tilt, and pan by 180 degrees\n# pan it slowly\n" ROW "# reach stays 5 mm clear\n",
    "# pan by 180\xc2\xb0 (20 deg a second), in radians\n" ROW,
    "# The tool keeps its x y position\n# along x only\n#3 0 0.25\n" ROW,
    "# Path 1\n# Approach the shelf\n# units: rad, m\nPath 1 b\n" ROW,
    "pan (deg)\ttilt (deg)\treach\n180,0\t0\t0,25\n",
    "pan (deg),tilt (deg),reach\n\"180,0\",0,\"0,25\"\n",
    "pan (\xb0);tilt (\xb0);reach\n180;0;0,25\n",
    "No.,pan (deg.),tilt (deg.),reach\n1,180,0,0.25\n",
    "id tilt pan reach\n7 " SWAPPED,
    "pan,tilt,reach\nrad,rad,m\n3.141592653589793,0,0.25\n",
    "reach;pan;tilt\n[mm];[deg];[deg]\n250;180;0\n",
    "# pan tilt reach\n# deg deg mm\n180 0 250\n",
    ",0,1,2\n0,3.141592653589793,0,0.25\n",
    "tilt=0 pan=3.141592653589793 reach=0.25",
    "pan (deg) = 180, tilt_deg=0, reach[mm]=250",
};

START_TEST(every_spelling_gives_the_same_state)
{
    make_arm(usual, "-01");
    ASSERT_OK(read_states(spellings[_i], &error));
    ASSERT_OK(cw_rows_to_states(rows, arm, 1, &error)); /* which converts nothing again */
    ck_assert(cw_rows_count(rows) == 1 && cw_rows_width(rows) == 3);
    const double expected[] = {M_PI, 0, 0.25};
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], expected[i]);
}
END_TEST

static const struct {
    const char *text, *message;
} refusals[] = {
    {"# angles in degrees\n" ROW, "line 1: this line names the unit deg, but column 'pan'"},
    {"Joint angles [Deg];;\npan;tilt;reach\n1;2;3\n", "line 1: this line names the unit deg"},
    {ROW "1 2 3 # degrees\n", "line 2: this line names the unit deg"},
    {"# units: rad, mm\n" ROW, "column 'reach' has none"},
    {"# pan tilt reach (angles in degrees)\n" ROW, "column 'pan' has none"},
    {"# reach pan tilt (deg)\n" ROW, "column 'pan' has none"},
    {"pan,tilt,reach\ndeg,deg,deg\n1,2,3\n", "give a length"},
    {"pan,tilt,reach\nturns,turns,mm\n1,2,3\n", "line 2: the header names a column 'turns'"},
    {"# the joints 1-2 degrees\n" ROW, "names the unit deg"},
    {"# joint 1 and 2 deg\n" ROW, "names the unit deg"},
    {"# the last axis, axis 3 mm\n" ROW, "names the unit mm"},
    {"# UR10 degrees\n" ROW, "names the unit deg"},
    {"# useDegrees: true\n" ROW, "names the unit deg"},
    {"# les angles sont en degr\xc3\xa9s\n" ROW, "names the unit deg"},
    {"# todo est\xc3\xa1 en grados\n" ROW, "names the unit deg"},
    {"# unit: turns\n" ROW, "names the unit turns"},
    {"# units: rad, encoder counts\n" ROW, "column 'reach' has none"},
    {"# Elbow Shoulder Base\n" ROW, "names a column 'Elbow'"},
    {"# order: elbow, shoulder lift, wrist 1\n" ROW, "names a column 'elbow'"},
    {"# tiltAngle panAngle reachLength\n" ROW, "names a column 'tiltAngle'"},
    {"# tilt->pan\n" ROW, "not 'pan tilt reach'"},
    {"# joint order: wrist to the base\n" ROW, "not 'pan tilt reach'"},
    {"0,1,2\n1,0,0.25\n", "line 1: this row may be a state, or the columns' numbers"},
    {"pan,tilt,reach\n\"1,250\",0,0\n", "decimals or thousands"},
    {"0,5 1.0 2\n" ROW, "decimals with a point"},
    {"pan tilt reach\nrun 1 b\n" ROW, "line 2: the header names a column 'run'"},
    {"pan tilt reach\n0 0 0 0.5\n1 0 0 0.5\n", "names 3 columns, but line 2 has 4"},
    {"# pan_deg and so on\n" ROW, "names the unit deg"},
    {"pan (mm),tilt,reach\n1,2,3\n", "give (rad) or (deg)"},
    {"pan (ticks),tilt,reach\n1,2,3\n", "cannot be converted"},
    {"pan (deg/s),tilt,reach\n1,2,3\n", "names a column 'pan (deg/s)'"},
    {"# tilt pan raech\n" ROW, "names a column 'raech'"},
    {"# j2 j1 j3\n" ROW, "names a column 'j2'"},
    {"# joints: hip knee ankle\n" ROW, "names a column 'hip'"},
    {"# hip, knee, ankle\n" ROW, "names a column 'hip'"},
    {"# joint 3, joint 2, joint 1\n" ROW, "names a column 'joint 3'"},
    {"# joints in reverse order\n" ROW, "not 'pan tilt reach'"},
    {"# Alle Winkel in Grad\n" ROW, "names the unit grad"},
    {"# x y z\n" ROW, "names a column 'x'"},
    {"hip,knee\n1,2,3\n", "names a column 'hip'"},
    {"# first the tilt, then the pan and the reach\n" ROW, "not 'pan tilt reach'"},
    {"# names:\n# - tilt\n# - pan\n# - reach\n" ROW, "not 'pan tilt reach'"},
    {"# the first column is the tilt\n" ROW, "not 'pan tilt reach'"},
    {"# sorted alphabetically\n" ROW, "not 'pan tilt reach'"},
    {ROW "# tilt pan reach\n", "line 2: this line gives the columns another order"},
    {"time,pan,tilt,reach\n0,1,2,3\n", "column 'time' holds times"},
    {"pan=1 tilt=2", "lacks the joint 'reach'"},
    {"pan=1 pan=2 reach=3", "'pan' twice"},
    {"pan=1 tilt=2 3", "'3' has no name"},
    {"pan=1 2 tilt=2 reach=3", "names a column '2 tilt'"},
    {"pan=1 tilt= reach=3", "is not a number"},
};

START_TEST(a_doubtful_table_is_refused_with_its_cause)
{
    make_arm(usual, "-01");
    ASSERT_FAILS(read_states(refusals[_i].text, &error), CW_ERROR_FORMAT, refusals[_i].message);
}
END_TEST

static const char *const two_rows[] = {
    "   tilt  pan  reach\n0  1  0  2\n1  4  3  5\n",
    "\"tilt\" \"pan\" \"reach\"\n\"1\" 1 0 2\n\"2\" 4 3 5\n",
    "pan,tilt,reach\n0,1,2\n3,4,5\n",
    "0 1 2\n3 4 5\n",
    "0.0,1.0,2.0\n3,4,5\n",
};

START_TEST(counting_numbers_are_dropped_only_if_they_are_an_index)
{
    make_arm(usual, "-01");
    ASSERT_OK(read_states(two_rows[_i], &error));
    ck_assert(cw_rows_count(rows) == 2 && cw_rows_width(rows) == 3);
    for (int i = 0; i < 6; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], i);
}
END_TEST

START_TEST(case_counts_where_it_tells_joints_apart)
{
    make_arm((const char *[]){"hip", "HIP", "knee"}, "-01");
    ASSERT_OK(read_states("HIP hip Knee\n2 1 3", &error));
    const double expected[] = {1, 2, 3};
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(cw_rows_values(rows)[i], expected[i]);
    ASSERT_FAILS(read_states("Hip hip knee\n2 1 3", &error), CW_ERROR_FORMAT, "column 'Hip'");
}
END_TEST

static const struct {
    const char *joints[3], *parents, *root_first;
} trees[] = {
    {{"pan", "tilt", "reach"}, "1-1", "'# tilt pan reach'"},
    {{"left", "right", "finger"}, "--0", NULL},
    {{"finger", "right", "left"}, "2--", "'# left finger right'"},
    {{"wrist", "right", "left"}, "-00", NULL},
    {{"wrist", "finger1", "finger2"}, "-00", NULL},
};

START_TEST(unnamed_columns_need_joints_listed_root_first)
{
    make_arm(trees[_i].joints, trees[_i].parents);
    if (trees[_i].root_first) {
        ASSERT_FAILS(read_states("1 2 3", &error), CW_ERROR_FORMAT, trees[_i].root_first);
        cw_rows_assume_order(rows);
        ASSERT_OK(cw_rows_to_states(rows, arm, 1, &error));
    } else {
        ASSERT_OK(read_states("1 2 3", &error));
    }
    ck_assert(!cw_rows_were_named(rows));
}
END_TEST

static const char *const odd_names[][3] = {
    {"3", "2", "1"},
    {"time", "index", "deg"},
    {"a", "a_deg", "a (mm)"},
    {"left arm", "left%20arm", "#;,\t\"'"},
    {"ns:pan", "x=1", "two\nlines"},
    {"(a", "", "b)"},
    {"\xc2\xa0", "\xe8\x82\x98", "arm/mm"},
    {"hip", "HIP", "Hip"},
};

START_TEST(a_written_path_reads_back_whatever_the_names)
{
    make_arm(odd_names[_i], "1-1");
    const double states[] = {0.1 + 0.2, -0.0, 1e-300, 3, 2, 1};
    ASSERT_OK(cw_path_write("a.path", arm, states, 2, &error));
    ASSERT_OK(cw_rows_read("a.path", &rows, &error));
    ASSERT_OK(cw_rows_to_states(rows, arm, 1, &error));
    ck_assert(cw_rows_count(rows) == 2 && cw_rows_line(rows, 0) == 2 && cw_rows_were_named(rows));
    for (int i = 0; i < COUNT(states); i++)
        ck_assert(cw_rows_values(rows)[i] == states[i] &&
                  !signbit(cw_rows_values(rows)[i]) == !signbit(states[i]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, tear_down);
    tcase_add_loop_test(tests, every_spelling_gives_the_same_state, 0, COUNT(spellings));
    tcase_add_loop_test(tests, a_doubtful_table_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_loop_test(tests, counting_numbers_are_dropped_only_if_they_are_an_index, 0,
                        COUNT(two_rows));
    tcase_add_test(tests, case_counts_where_it_tells_joints_apart);
    tcase_add_loop_test(tests, unnamed_columns_need_joints_listed_root_first, 0, COUNT(trees));
    tcase_add_loop_test(tests, a_written_path_reads_back_whatever_the_names, 0, COUNT(odd_names));
}
