/* Moving bases, base poses and cells, from the files to the verdict and its proof.
 * The crane's boom lies along x from 0.2 to 1, at a height of 0.5 and 0.04 thick. */
#include "cli/program.h"

#define BOX(xyz, size) "<origin xyz='" xyz "'/><geometry><box size='" size "'/></geometry>"
#define LINK(name, box) "<link name='" name "'><collision>" box "</collision></link>"
#define JOINT(name, type, parent, child, rest)                                                     \
    "<joint name='" name "' type='" type "'><parent link='" parent "'/><child link='" child        \
    "'/>" rest "</joint>"
#define CRANE(more)                                                                                \
    "<robot>" LINK("foot", BOX("0 0 0.2", "0.2 0.2 0.3"))                                          \
        LINK("boom", BOX("0.6 0 0.5", "0.8 0.04 0.04"))                                            \
            JOINT("slew", "revolute", "foot", "boom",                                              \
                  "<axis xyz='0 0 1'/><limit lower='-3' upper='3' velocity='1'/>") more "</robot>"
#define ON(type, rest) CRANE("<link name='world'/>" JOINT("j", type, "world", "foot", rest))
#define SRDF(type, more)                                                                           \
    "<robot><virtual_joint name='v' type='" type "' parent_frame='odom' child_link='foot'/>"       \
    "<group name='arm'><link name='foot'/><joint name='slew'/></group>"                            \
    "<group name='all'><joint name='v'/><group name='arm'/></group>" more "</robot>"
#define BALL(frame, xyz)                                                                           \
    "world: {collision_objects: [{id: ball, header: {frame_id: " frame "}, pose: {position: [" xyz \
    "]}, primitives: [{type: sphere, dimensions: [0.1]}]}]}\n"
#define AT(xyz, turn)                                                                              \
    "multi_dof_joint_state: {joint_names: [v], transforms: [{translation: [" xyz                   \
    "], rotation: [" turn "]}]}"
#define QUARTER "0, 0, 0.70710678, 0.70710678"
#define GOAL(name, value) "{joint_name: " name ", position: " value "}, "
#define REQUEST(group, start, goals)                                                               \
    "group_name: " group "\nstart_state: {" start                                                  \
    "}\ngoal_constraints: [{joint_constraints: [" goals "]}]"
#define SLEW "joint_state: {name: [slew], position: [0]}, "
#define RATES                                                                                      \
    ": {has_velocity_limits: true, max_velocity: 1, has_acceleration_limits: true, "               \
    "max_acceleration: 2}\n"
#define QUATERNION "# slew j/trans_x j/trans_y j/trans_z j/rot_x j/rot_y j/rot_z j/rot_w\n"

static const char *const files[][2] = {
    {"crane.urdf", CRANE("")},
    {"fixed.urdf", ON("fixed", "")},
    {"planar.urdf", ON("planar", "<axis xyz='0 0 1'/>")},
    {"wall.urdf", ON("planar", "<axis xyz='1 0 0'/>")},
    {"floating.urdf", ON("floating", "")},
    {"post.urdf",
     "<robot><link name='post'><visual>" BOX("0 0 0.5", "0.1 0.1 1") "</visual></link></robot>"},
    {"planar.srdf", SRDF("planar", "")},
    {"floating.srdf", SRDF("floating", "")},
    {"wheels.srdf",
     SRDF("planar",
          "<joint_property joint_name='v' property_name='motion_model' value='diff_drive'/>")},
    {"ball.yaml", BALL("world", "2, 0.6, 0.5")},
    {"behind.yaml", BALL("world", "-0.6, 0, 0.5")},
    {"there.yaml", BALL("odom", "2, 0.6, 0.5") "robot_state: {" AT("2, 0, 0", QUARTER) "}"},
    {"home.yaml", BALL("odom", "2, 0.6, 0.5") "robot_state: {" AT("0, 0, 0", "0, 0, 0, 1") "}"},
    {"own.yaml", BALL("foot", "0.6, 0, 0.5") "robot_state: {" AT("2, 0, 0", QUARTER) "}"},
    {"saved.yaml",
     BALL("foot", "0.6, 0, 0.5") "fixed_frame_transforms: [{header: {frame_id: foot}, "
                                 "child_frame_id: foot, transform: {rotation: [0, 0, 0, 1]}}]"},
    {"shown.yaml",
     "trajectory: [{joint_trajectory: {joint_names: [slew], points: [{positions: [0], "
     "time_from_start: {}}]}}]\ntrajectory_start: {" SLEW AT("0, 0, 0", "0, 0, 0, 1") "}"},
    {"lifted.yaml", "world: {}\nrobot_state: {" AT("0, 0, 1", "0, 0, 0, 1") "}"},
    {"plane.yaml", "world: {collision_objects: [{id: wall, planes: [{coef: [1, 0, 0, 0]}], "
                   "plane_poses: [{position: [3, 0, 0]}]}]}"},
    {"stay.yaml", REQUEST("arm", SLEW AT("2, 0, 0", QUARTER), GOAL("slew", "1"))},
    {"drive.yaml",
     REQUEST("all", SLEW AT("0, 0.6, 0", "0, 0, 0, 1"),
             GOAL("slew", "0") GOAL("v/x", "4") GOAL("v/y", "0.6") GOAL("v/theta", "0"))},
    {"fly.yaml", REQUEST("all", SLEW AT("0, 0, 0", "0, 0, 0, 1"),
                         GOAL("slew", "0") GOAL("v/trans_x", "2") GOAL("v/trans_y", "0")
                             GOAL("v/trans_z", "0") GOAL("v/rot_x", "0") GOAL("v/rot_y", "0")
                                 GOAL("v/rot_z", "0.7071") GOAL("v/rot_w", "0.7071"))},
    {"left.yaml", REQUEST("a/arm", "joint_state: {name: [a/slew, b/slew], position: [-1, 1]}",
                          GOAL("a/slew", "1"))},
    {"crane_limits.yaml", "joint_limits:\n  slew" RATES},
    {"slow_limits.yaml", "joint_limits: {slew: {max_position: 0.5}}"},
    {"cell_limits.yaml", "joint_limits:\n  a/slew" RATES "  b/slew" RATES},
    {"base_limits.yaml",
     "joint_limits:\n  slew" RATES "  v/x" RATES "  v/y" RATES "  v/theta" RATES},
    {"zero", "0\n"},
    {"pass", "# slew j/x j/y j/theta\n0 0 0 0\n0 4 0 0\n"},
    {"sweep", "# slew j/x j/y j/theta\n0 2 0 0\n0 2 0 3\n"},
    {"virtual", "# v/x v/y v/theta slew\n2 0 0 0\n2 0 3 0\n"},
    {"far", "# slew j/x j/y j/theta\n0 0 900 0\n0 6 900 0\n"},
    {"behind", QUATERNION "0 0 0 0 0 0 0.8660254 0.5\n0 0 0 0 0 0 -0.8660254 0.5\n"},
    {"upper",
     "SLEW,J/TRANS_X,J/TRANS_Y,J/TRANS_Z,J/ROT_W,J/ROT_X,J/ROT_Y,J/ROT_Z\n0,0,0,0,0,0,0,1\n"},
    {"half", QUATERNION "0 0 0 0 0 0 0 1\n0 0 0 0 0 0 1 0\n"},
    {"tilt", QUATERNION "0 0 0 0 0 0.6 0 0.8\n"},
    {"cross", "# a/slew b/slew\n-1 0\n1 0\n"},
    {"apart", "# b/slew a/slew\n1 -1\n1 1\n"},
    {"swing", "-1\n1\n"}};

static void set_up(void)
{
    enter_folder();
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        put_text(files[i][0], files[i][1]);
}

#define PLANAR " --robot crane.urdf --srdf planar.srdf "
#define FLOATING " --robot crane.urdf --srdf floating.srdf "
#define TURNED " --base '2 0 0 0 0 0.70710678 0.70710678' "
#define NEAR " --robot post.urdf --base '1.15 0 0' " /* 0.1 from the boom's path */
#define A " --robot a=crane.urdf "
#define B " --robot b=crane.urdf --base '1.7 0 0 0 0 1 0' "

static const struct {
    const char *arguments;
    int status;
    const char *words;
} runs[] = {
    {"check --robot planar.urdf --world ball.yaml pass", 0, "move sideways: 'j'"},
    {"check --robot planar.urdf --world ball.yaml sweep", 1, "'ball'"},
    {"check --robot planar.urdf --world ball.yaml --base '0 0.6 0' pass", 1, "'ball'"},
    {"check --robot planar.urdf --world plane.yaml far", 1, "'wall'"},
    {"check --robot planar.urdf --hold j=1 zero", 2, "such as 'j/x'"},
    {"check --robot wall.urdf zero", 2, "axis of the planar joint 'j'"},

    {"check --robot floating.urdf --world behind.yaml behind", 1, "'ball'"},
    {"check --robot floating.urdf --world ball.yaml behind", 0, "'j/pitch' at 0"},
    {"check --robot floating.urdf --world behind.yaml upper", 1, "'ball'"},
    {"check --robot floating.urdf half", 2, "half a circle"},
    {"check --robot floating.urdf tilt", 2, "'j/pitch' at 1.287"},
    {"check --robot floating.urdf --hold j/pitch=1.287002 tilt", 0, "free"},
    {"check --robot floating.urdf --move j/roll behind", 2, "do not follow a slerp"},
    {"plan --robot floating.urdf --move j/roll --start 'slew=0 j/trans_x=0 j/trans_y=0 j/trans_z=0 "
     "j/yaw=0 j/roll=0' --goal 'slew=0 j/trans_x=0 j/trans_y=0 j/trans_z=1 j/yaw=0 j/roll=1' -o "
     "out.path",
     0, "do not follow a slerp: 'j/roll'"},

    {"check" FLOATING "--world ball.yaml zero", 0, "held at the origin: 'v'"},
    {"check" FLOATING "--group arm --world ball.yaml zero", 0, "free"},
    {"check" FLOATING "--world there.yaml zero", 1, "'ball'"},
    {"check" FLOATING "--world own.yaml zero", 1, "'ball'"},
    {"check" FLOATING "--world home.yaml zero", 0, "free"},
    {"check" FLOATING TURNED "--world home.yaml zero", 1, "'ball'"},
    {"check" FLOATING TURNED "--world there.yaml zero", 1, "'ball'"},
    {"check" FLOATING "--base '1 0 0' --world there.yaml zero", 2, "make the two agree"},
    {"check" FLOATING "--world there.yaml shown.yaml", 2, "make the two agree"},
    {"check --robot crane.urdf --world there.yaml zero", 2, "give the SRDF"},
    {"check" PLANAR "--world lifted.yaml zero", 2, "lifts or tilts"},
    {"check" PLANAR "virtual", 2, "--move v"},
    {"check --robot crane.urdf --move v virtual", 2, "<virtual_joint>"},
    {"info --robot planar.urdf", 0, "prismatic   no limits"},
    {"check" PLANAR "--move v --world ball.yaml virtual", 1, "'ball'"},
    {"check" PLANAR "--group all --world ball.yaml virtual", 1, "'ball'"},
    {"check" PLANAR "--hold v/x=2 --hold v/theta=1.57 --world ball.yaml zero", 1, "'ball'"},
    {"check --robot crane.urdf --srdf wheels.srdf zero", 0, "free"},
    {"check --robot crane.urdf --srdf wheels.srdf --move v virtual", 2, "diff_drive"},
    {"plan" PLANAR "--world home.yaml --request stay.yaml -o out.path", 1, "'ball'"},
    {"plan" FLOATING "--world ball.yaml --request fly.yaml -o out.path", 1, "'ball'"},
    {"plan" FLOATING "--request fly.yaml -o out.path", 0, "solved"},

    {"check --robot fixed.urdf" TURNED "--world ball.yaml zero", 1, "'ball'"},
    {"check --robot crane.urdf --base '1 2' zero", 2, "--base"},
    {"check --robot crane.urdf --base 'x=1 y=2 yaw=3' zero", 2, "--base"},
    {"check --robot crane.urdf --base '0 0 0 0 0 0 2' zero", 2, "unit length"},
    {"check --robot a.obj --base '0 0 0' zero", 2, "only a URDF"},

    {"check" A B "cross", 1, "link 'a/boom'"},
    {"check" A B "apart", 0, "free"},
    {"check" A NEAR "--margin 0.09 --self-margin 0 swing", 0, "free"},
    {"check" A NEAR "--margin 0.11 --self-margin 0 swing", 1, "within 0.1 of link 'post'"},
    {"check" A NEAR "--margin 0.11 --self-margin 0 --backend scalar swing", 1,
     "within 0.1 of link 'post'"},
    {"check" A NEAR "--self-margin 0.11 swing", 1, "within 0.1 of link 'post'"},
    {"check" A "--robot post.urdf --base '0 2 0' --margin 0.3 --self-margin 0 swing", 0, "free"},
    {"check" A "--robot post.urdf --base '0 2 0' --margin 1.4 --self-margin 0 zero", 0, "free"},
    {"check" A "--robot post.urdf --base '0 2 0' --margin 1.9 --self-margin 0 zero", 1,
     "link 'post'"},
    {"check --robot crane.urdf --base '2 0 0' --world saved.yaml zero", 1, "'ball'"},
    {"check" A "--base '2 0 0' --world saved.yaml zero", 2, "write 'world' or 'a/foot'"},
    {"check" A "--world saved.yaml zero", 1, "'ball'"},
    {"check" A B "--allow a/boom:b/boom cross", 0, "free"},
    {"check" A B "--attach 'load=a/boom:sphere 0.1@1.6 0 0.3' apart", 1, "link 'load'"},
    {"check --hold b/slew=0" A B "swing", 1, "link 'a/boom'"},
    {"check" A B "--hold slew=1 swing", 0, "'b/slew' at 1"},
    {"check" A B "--still swing", 1, "link 'a/boom'"},
    {"check --robot a_=crane.urdf" B "--hold a_slew=2 swing", 0, "'a_slew' at 2"},
    {"check" A "--robot b=crane.urdf --base '0 0.1 0' --hold b/slew=2 zero", 1, "link 'a/foot'"},
    {"check" A "--robot post.urdf --base '0.8 0 0' swing", 1, "link 'post'"},
    {"check" A "--limits slow_limits.yaml" B "--limits crane_limits.yaml apart", 1,
     "'a/slew' is 0.5 outside"},
    {"check" A "--limits crane_limits.yaml" B "--limits slow_limits.yaml apart", 1,
     "'b/slew' is 0.5 outside"},
    {"time" A B "--limits crane_limits.yaml apart -o out.yaml", 0, ""},
    {"time" A B "--limits cell_limits.yaml apart -o out.yaml", 0, ""},
    {"plan" A "--srdf planar.srdf" B "--request left.yaml -o out.path", 0, "'b/slew' at 1"},
    {"check --robot crane.urdf --robot crane.urdf zero", 2, "its own prefix"},
    {"check --srdf planar.srdf" A B "apart", 2, "after the --robot"},
    {"check" A B "--base '0 0 0' apart", 2, "twice"},
    {"info" A "--srdf planar.srdf --move v" B, 0, "a/v/theta"},
    {"info --robot floating.urdf --base '1 0 0' --write-srdf out.srdf", 0, "j/trans_z"},
    {"info" A B "--write-srdf out.srdf", 2, "one URDF"},
    {"view" A B "apart -o out.html", 0, ""}};

START_TEST(verdicts_are_about_the_robots_where_they_stand)
{
    const bool fails =
        runs[_i].status == 2 || (runs[_i].status == 1 && runs[_i].arguments[0] == 'p');
    expect(runs[_i].arguments, runs[_i].status, fails ? "err" : "out", runs[_i].words);
}
END_TEST

#define DRIVE PLANAR "--group all --world ball.yaml "

START_TEST(a_base_drives_round_an_obstacle_with_a_proof)
{
    expect("plan" PLANAR "--world ball.yaml --request drive.yaml -o p.path --proof p", 0, "out",
           "solved");
    ck_assert_ptr_nonnull(strstr(text_in("p.path"), "v/x v/y v/theta slew"));
    expect("verify" DRIVE "p.path p", 0, "out", "verified");
    expect("time" DRIVE "--limits base_limits.yaml p.path -o t.yaml --proof q", 0, "out", "");
    expect("verify" DRIVE "--limits base_limits.yaml t.yaml q", 0, "out", "verified");
    expect("view" DRIVE "t.yaml -o t.html", 0, "out", "");
}
END_TEST

START_TEST(the_verifier_holds_robots_apart)
{
    expect("check" A B "apart --proof p", 0, "out", "free");
    expect("verify" A B "apart p", 0, "out", "verified");
    expect("check" A "--robot post.urdf --base '0 0.1 0' --allow a/foot:post swing --proof p", 0,
           "out", "free");
    expect("verify" A "--robot post.urdf --base '0 0.1 0' --allow a/foot:post swing p", 0, "out",
           "verified");
    expect("verify" A "--robot post.urdf --base '0 0.1 0' swing p", 1, "out", "rejected");
    expect("check" A NEAR "--margin 0.09 --self-margin 0 swing --proof p", 0, "out", "free");
    expect("verify" A NEAR "--margin 0.09 --self-margin 0 swing p", 0, "out", "verified");
    expect("verify" A NEAR "--margin 0.11 --self-margin 0 swing p", 1, "out", "rejected");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, verdicts_are_about_the_robots_where_they_stand, 0, COUNT(runs));
    tcase_add_test(tests, a_base_drives_round_an_obstacle_with_a_proof);
    tcase_add_test(tests, the_verifier_holds_robots_apart);
}
