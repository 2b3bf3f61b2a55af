#include "cli/program.h"
#include "io/urdf/sample.h"

#include <math.h>

#define BARE " --robot arm.urdf --world post.yaml "
#define SCENE BARE "--srdf arm.srdf --group arm --hold grip=0.1 "
#define ENDS "--start 'elbow=0 shoulder=-1' --goal 'shoulder=1 elbow=0' -o out.path "
#define NAMES "# elbow shoulder\n"
#define FLOOR "--world floor.obj "

/* States are `elbow shoulder`. A thin post stands within the forearm's reach, at (1.5, 0). */
static void set_up(void)
{
    enter_folder();
    put_text("arm.urdf", sample_urdf);
    put_text("arm.srdf", sample_srdf);
    put_text("post.yaml",
             "world: {collision_objects: [{id: post, primitives: [{type: cylinder, dimensions: [1, "
             "0.001]}], "
             "primitive_poses: [{position: [1.5, 0, 0], orientation: [0, 0, 0, 1]}]}]}\n");
    put_text("request.yaml",
             "start_state: {joint_state: {name: [shoulder, elbow], position: [-1, 0]}}\n"
             "goal_constraints: [{joint_constraints: [{joint_name: shoulder, position: 1}, "
             "{joint_name: elbow, position: 0}]}]\n");
    put_text("floor.obj", "v -9 -9 -0.2\nv 9 -9 -0.2\nv 0 9 -0.2\nf 1 2 3\n");
    put_text("through", NAMES "0 -1\n0 1\n");
    put_text("short", NAMES "0 -1\n0 -0.2\n");
    put_text("swapped", "shoulder,elbow\n0,-1\n");
    put_text("folded", NAMES "3.14159 2\n");
    put_text("beyond", "0 2 " NAMES "7 2\n0 3.5\n");
    put_text("unknown", "elbow knee shoulder\n0 0 0\n");
    put_text("missing", "elbow\n0\n");
    put_text("three", "# elbow shoulder grip\n0 1 0.1\n");
    put_text("unnamed", "0 -1\n");
    put_text(
        "drawn.urdf",
        "<robot>" LINK("base", "0 0 0",
                       "<sphere radius='0.1'/>") "<link name='vane'><visual><origin xyz='1.5 0 "
                                                 "0'/><geometry><sphere "
                                                 "radius='0.1'/></geometry></visual></"
                                                 "link>" JOINT("turn", "continuous", "base", "vane",
                                                               "<axis xyz='0 0 1'/>") "</"
                                                                                      "robot>");
    put_text("swing", "-1\n1\n");
    put_text("model.sdf", "<sdf/>");
    put_text("model.mjcf", "<mujoco/>");
    put_text("passive.srdf", "<robot><passive_joint name='grip'/></robot>");
    put_text("named", "elbow shoulder grip\n0 1 0.1\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {"check" SCENE "short", 0, "out", "free"},
    {"check" SCENE "through", 1, "out", "link 'fore'"},
    {"check" SCENE "through --json", 1, "out", "\"fore\""},
    {"check" SCENE "through --allow fore:post", 0, "out", "free"},
    {"check" SCENE "through --allow 'fore:*'", 0, "out", "free"},
    {"check" SCENE "through --allow upper:post", 1, "out", "'post'"},
    {"check" SCENE "short --link-margin fore=0.3", 1, "out", "link 'fore' comes within"},
    {"check" SCENE "short --link-margin upper=0.3", 0, "out", "free"},
    {"check" SCENE "short --attach 'cup=hand:sphere 0.05@-0.53 0.3 0'", 1, "out", "link 'cup'"},
    {"check" SCENE "short --attach 'cup=hand:box 0.1 0.1 0.1@0.2 0 0'", 0, "out", "free"},
    {"check" SCENE "short --attach 'tray=hand:floor.obj@0 0 0.2 0 0 0 1'", 1, "out", "'tray'"},
    {"check" SCENE "swapped --link-margin fore=0.4", 1, "out", "'post'"},
    {"check" SCENE "folded", 1, "err", "--allow '"},
    {"check" SCENE "folded", 1, "out", "link 'base'"},
    {"check" SCENE FLOOR "short", 1, "err", "--rest 'base:floor.obj'"},
    {"check" SCENE FLOOR "short --allow base:floor.obj", 0, "out", "free"},
    {"check" SCENE "beyond", 1, "out", "joint 'shoulder' is 0.5 outside its limits"},
    {"check" BARE "three", 0, "out", "exempt link pairs"},
    {"check" BARE "--srdf arm.srdf --group arm short", 0, "out", "'grip' at 0.02"},
    {"check" SCENE "short --attach 'cup=hand:cup.GLB'", 2, "err", "--gltf-up"},
    {"check" SCENE "short --gltf-up x", 2, "err", "y|z"},
    {"check --robot drawn.urdf --world post.yaml swing", 1, "out", "link 'vane'"},
    {"check --robot drawn.urdf --world post.yaml swing --ignore-visuals", 0, "out", "free"},
    {"check --robot model.sdf --world post.yaml swing", 2, "err", "convert it to a URDF"},
    {"check --robot model.mjcf --world post.yaml swing", 2, "err", "convert it to a URDF"},
    {"check" BARE "--srdf passive.srdf named", 2, "err", "'grip'"},
    {"check" BARE "--srdf passive.srdf named --move-passive", 0, "out", "free"},
    {"check" SCENE "unknown", 2, "err", "line 1: the header names a column 'knee'"},
    {"check" SCENE "unnamed", 2, "err", "'# elbow shoulder' (the URDF's order) or '# shoulder el"},
    {"plan" SCENE "--start '0 -1' --goal '0 1' -o out.path", 2, "err", "NAME=VALUE"},
    {"check" SCENE "missing", 2, "err", "lacks the joint 'shoulder'"},
    {"check" SCENE "three", 2, "err", "joint 'grip', but it is held at 0.1"},
    {"check" SCENE "short --allow fore:pots", 2, "err", "no link or object named 'pots'"},
    {"check" SCENE "short --allow post", 2, "err", "--allow 'post'"},
    {"check" SCENE "short --link-margin fore=-1", 2, "err", "margin"},
    {"check" SCENE "short --link-margin hand=1", 2, "err", "no shape"},
    {"check" SCENE "short --hold elbow", 2, "err", "--hold"},
    {"check" SCENE "short --attach cup", 2, "err", "NAME=LINK:SHAPE"},
    {"check" SCENE "short --attach 'cup=hand:box 1 1'", 2, "err", "three lengths"},
    {"check" SCENE "short --motion planar", 2, "err", "--motion"},
    {"check --robot floor.obj " FLOOR "--srdf arm.srdf three", 2, "err", "URDF"},
    {"check --robot floor.obj " FLOOR "--allow body:floor.obj three", 2, "err", "URDF"},
    {"plan" SCENE ENDS "--volume '0 0 1 1'", 2, "err", "not for an arm"},
    {"plan" SCENE "--request request.yaml -o arm.srdf", 2, "err", "would replace"},
    {"plan" SCENE "--request request.yaml -o request.yaml", 2, "err", "would replace"},
    {"plan" SCENE "--start 'elbow=3.14159 shoulder=2' --goal 'elbow=0 shoulder=1' -o out.path", 1,
     "err", "--allow '"}};

START_TEST(commands_answer_for_arms)
{
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

/* The sail stands at the hand, at x = 2. Its y is up, and only then does it reach the lamp. */
START_TEST(an_attached_gltf_is_turned_as_stated)
{
    put_text("sail.gltf", sample_gltf);
    put_text("lamp.obj", "v 1.9 -0.1 0.5\nv 2.3 -0.1 0.5\nv 2.1 0.2 0.5\nf 1 2 3\n");
    put_text("still", "# elbow shoulder grip\n0 0 0.1\n");
#define SAIL                                                                                       \
    "check --robot arm.urdf --world lamp.obj still --attach sail=hand:sail.gltf --allow "          \
    "sail:left --allow sail:fore "
    expect(SAIL "--gltf-up y", 1, "out", "lamp.obj");
    expect(SAIL "--gltf-up z", 0, "out", "free");
}
END_TEST

START_TEST(no_output_replaces_a_mesh_of_the_arm)
{
    static const char mesh[] = "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n";
    put_text("link.OBJ", mesh);
    ck_assert_int_eq(symlink("link.OBJ", "alias"), 0);
    put_text("arm.urdf", "<robot name='a'><link name='base'/>" LINK("tip", "0 0 0",
                                                                    "<mesh filename='link.OBJ'/>")
                             JOINT("turn", "continuous", "base", "tip", "") "</robot>");
    put_text("still", "0\n");
    expect("plan" BARE "--start 0 --goal 1 -o link.OBJ", 2, "err", "would replace a mesh");
    expect("plan" BARE "--start 0 --goal 1 -o alias", 2, "err", "would replace a mesh");
    expect("check" BARE "still --proof link.OBJ", 2, "err", "would replace a mesh");
    ck_assert_str_eq(text_in("link.OBJ"), mesh);
}
END_TEST

static const char *const plans[] = {"plan" SCENE "--request request.yaml -o out.path",
                                    "plan" SCENE ENDS "--planner rrt",
                                    "plan" SCENE ENDS "--roadmap arm.roadmap"};

START_TEST(a_plan_goes_round_the_post)
{
    expect(plans[_i], 0, "out", "solved");
    ck_assert(strncmp(text_in("out.path"), NAMES "0 -1\n", strlen(NAMES) + 5) == 0 &&
              strstr(text_in("out.path"), "\n0 1\n"));
    expect("check" SCENE "out.path", 0, "out", "free");
}
END_TEST

#define ENDLESS(axis) "<axis xyz='" axis "'/><limit lower='-1e16' upper='inf'/>"
#define FAR_ENDS "--start '1 0 20' --goal '2 0 21' "
static const char *const endless_plans[] = {FAR_ENDS, FAR_ENDS "--planner prm",
                                            "--start '1 0 0' --goal '2 0 1' --roadmap r.roadmap"};

/* A puck slides and spins round the post, and stays in its neighbourhood. */
START_TEST(joints_without_limits_are_planned)
{
    put_text("arm.urdf", "<robot><link name='a'/><link name='b'/><link name='c'/>" LINK(
                             "d", "0 0 0", "<sphere radius='0.1'/>") JOINT("x", "prismatic", "a",
                                                                           "b", ENDLESS("1 0 0"))
                             JOINT("y", "prismatic", "b", "c", ENDLESS("0 1 0"))
                                 JOINT("spin", "revolute", "c", "d", ENDLESS("0 0 1")) "</robot>");
    char arguments[200];
    (void)snprintf(arguments, sizeof arguments, "plan" BARE "-o out.path --time 5 %s",
                   endless_plans[_i]);
    expect(arguments, 0, "out", "solved");
    char *at = strchr(text_in("out.path"), '\n');
    while (at[1])
        ck_assert_double_lt(fabs(strtod(at, &at)), 30);
    expect("check" BARE "out.path", 0, "out", "free");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, commands_answer_for_arms, 0, COUNT(runs));
    tcase_add_test(tests, an_attached_gltf_is_turned_as_stated);
    tcase_add_loop_test(tests, joints_without_limits_are_planned, 0, COUNT(endless_plans));
    tcase_add_test(tests, no_output_replaces_a_mesh_of_the_arm);
    tcase_add_loop_test(tests, a_plan_goes_round_the_post, 0, COUNT(plans));
}
