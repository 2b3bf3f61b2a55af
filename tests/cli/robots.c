/* Limits, exempt shapes and held objects, from the files to the verdict and its proof. */
#include "cli/program.h"

#define BOX(xyz, size)                                                                             \
    "<collision><origin xyz='" xyz "'/><geometry><box size='" size "'/></geometry></collision>"
#define LINK(name, shapes) "<link name='" name "'>" shapes "</link>"
#define JOINT(type, parent, child, rest)                                                           \
    "<joint name='" child "' type='" type "'><parent link='" parent "'/><child link='" child       \
    "'/><axis xyz='0 0 1'/>" rest "</joint>"
#define BOOM                                                                                       \
    LINK("boom", BOX("0.25 0 0", "0.6 0.04 0.04"))                                                 \
    JOINT("revolute", "base", "boom", "<limit lower='-3' upper='3'/>")
#define ARM(more) "<robot>" LINK("base", "") BOOM more "</robot>"
#define TIP(rest) ARM(LINK("tip", "") JOINT("revolute", "boom", "tip", rest))
#define HALF "<limit lower='-0.5' upper='0.5'/>"
#define GROUP " --robot tip.urdf --srdf a.srdf --group g "
#define HUB " --robot hub.urdf "
#define ROD " --attach 'rod=tool:box 0.02 0.02 0.6' "

static const char *const files[][2] = {
    {"near", "# boom\n0\n0.4\n"},
    {"far", "# boom\n0\n2\n"},
    {"hub.urdf", "<robot>" LINK("base", BOX("0 0 -0.07", "0.1 0.1 0.1")
                                            BOX("0 0.4 0", "0.05 0.05 0.5")) BOOM "</robot>"},
    {"tip.urdf", TIP(HALF)},
    {"mimic.urdf", TIP(HALF "<mimic joint='boom'/>")},
    {"wrong.urdf", TIP("<limit lower='3' upper='6'/><mimic joint='boom' multiplier='-1'/>")},
    {"soft.urdf", TIP(HALF "<safety_controller soft_lower_limit='-0.4' soft_upper_limit='0.4'/>")},
    {"camera.urdf",
     ARM(LINK("tool", "") JOINT("fixed", "boom", "tool", "<origin xyz='0.7 0 0'/>")
             LINK("camera", BOX("0.7 0 0.2", "0.1 0.1 0.1")) JOINT("fixed", "boom", "camera", ""))},
    {"a.srdf", "<robot><virtual_joint name='v' type='fixed' parent_frame='map' child_link='base'/>"
               "<group name='g'><joint name='boom'/></group></robot>"},
    {"bent.yaml", "world: {}\nrobot_state: {joint_state: {name: [tip], position: [1.5]}}"},
    {"rod.yaml",
     "world: {}\nrobot_state: {attached_collision_objects: [{link_name: tool, object: {id: rod, "
     "header: {frame_id: tool}, pose: {}, primitives: [{type: box, dimensions: [0.02, 0.02, "
     "0.6]}]}}]}"},
    {"strict.yaml", "world: {}\nallowed_collision_matrix: {entry_names: [base, boom], "
                    "entry_values: [[0, 0], [0, 0]]}"},
    {"map.yaml",
     "world: {collision_objects: [{id: a, header: {frame_id: map}, pose: {position: [0, 0.4, 0]}, "
     "primitives: [{type: sphere, dimensions: [0.1]}]}]}\n"
     "robot_state: {multi_dof_joint_state: {joint_names: [v], transforms: [{translation: [1e-17, "
     "0, 0]}]}}"},
    {"goal.yaml", "start_state: {joint_state: {name: [boom], position: [0]}}\n"
                  "goal_constraints: [{joint_constraints: [{joint_name: boom, position: 3.0005, "
                  "tolerance_below: 0.001}]}]"}};

static void set_up(void)
{
    enter_folder();
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        put_text(files[i][0], files[i][1]);
}

static const struct {
    const char *arguments;
    int status;
    const char *words;
} runs[] = {{"check" HUB "near", 0, "'base[1]' and 'boom[1]'"},
            {"check" HUB "far", 1, "link 'boom'"},
            {"check" HUB "--world strict.yaml near", 1, "link 'boom'"},
            {"check --robot tip.urdf --hold tip=1.5 near", 1, "'tip' is 1 outside"},
            {"check" GROUP "--world bent.yaml near", 1, "'tip' is 1 outside"},
            {"check --robot mimic.urdf near", 0, "free"},
            {"check --robot mimic.urdf far", 1, "'tip' is 1.5 outside"},
            {"check --robot wrong.urdf far", 0, "unchecked mimic limits: 'tip'"},
            {"check --robot soft.urdf --hold tip=0.45 far", 0, "unchecked soft limits: 'tip'"},
            {"check --robot camera.urdf --world rod.yaml near", 1, "link 'camera'"},
            {"check --robot camera.urdf" ROD "near", 1, "link 'camera'"},
            {"check" GROUP "--world map.yaml far", 1, "'a'"},
            {"plan" GROUP "--request goal.yaml -o out.path", 0, "solved"}};

START_TEST(verdicts_are_about_the_whole_robot)
{
    expect(runs[_i].arguments, runs[_i].status, "out", runs[_i].words);
}
END_TEST

START_TEST(the_verifier_has_the_same_rules)
{
    expect("check" HUB "near --proof p", 0, "out", "free");
    expect("verify" HUB "near p", 0, "out", "verified");
    expect("check" HUB "far --allow base:boom --proof p", 0, "out", "free");
    expect("verify" HUB "far p", 1, "out", "rejected");
    expect("check --robot tip.urdf --hold tip=0 far --proof p", 0, "out", "free");
    expect("verify --robot tip.urdf --hold tip=1.5 far p", 1, "out", "'limits'");
    expect("verify --robot mimic.urdf far p", 1, "out", "'limits'");
    expect("check --robot camera.urdf" ROD "--allow rod:camera near --proof p", 0, "out", "free");
    expect("verify --robot camera.urdf" ROD "--allow rod:camera near p", 0, "out", "verified");
    expect("verify --robot camera.urdf" ROD "near p", 1, "out", "rejected");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, verdicts_are_about_the_whole_robot, 0, COUNT(runs));
    tcase_add_test(tests, the_verifier_has_the_same_rules);
}
