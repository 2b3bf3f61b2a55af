/* What a later message does to a scene: a diff, another scene, or a request. */
#include "io/moveit/slider.h"

#define DIFF "is_diff: true\n"
#define STATE_AT(x) "robot_state: {joint_state: {name: [x], position: [" #x "]}}\n"
#define ATTACH(x, text)                                                                            \
    "robot_state: {is_diff: true, joint_state: {name: [x], position: [" #x                         \
    "]}, attached_collision_objects: [" text "]}\n"
#define SPHERE "primitives: [{type: 2, dimensions: [0.5]}]"
#define POSED(x) "primitive_poses: [{position: [" #x ", 0, 1]}]"
#define FAR OBJECTS("{id: far, " BALL_AT(5) "}")
#define HOLDING                                                                                    \
    FAR "robot_state: {attached_collision_objects: [{link_name: x, object: {id: a, header: "       \
        "{frame_id: x}, pose: {position: [1, 0, 0]}, " SPHERE "}}]}\n"
#define ALLOW "allowed_collision_matrix: {entry_names: [a, grip], entry_values: [[0, 1], [1, 0]]}\n"

static cw_status load(const char *first, const char *second, cw_robot **arm, cw_error *error)
{
    put_text("first.yaml", first);
    put_text("second.yaml", second);
    const cw_moveit_scene_def def = {
        sizeof def, "first.yaml", robot, false, (const char *[]){"second.yaml"}, 1, false};
    return cw_moveit_load_scene(&def, world, arm, error);
}

/* How far the ball can slide along x, up to 5. */
static const struct {
    const char *first, *second;
    double travel;
} changes[] = {
    {BALL, DIFF, 1.4},
    {BALL, FAR, 1.4},
    {BALL, DIFF OBJECTS("{id: b, " BALL_AT(1) "}"), 0.4},
    {BALL, DIFF OBJECTS("{id: a, " BALL_AT(3) "}"), 2.4},
    {BALL, DIFF OBJECTS("{id: a, operation: \"\\x01\"}"), 5},
    {BALL, DIFF OBJECTS("{operation: remove}"), 5},
    {BALL, DIFF OBJECTS("{id: b, operation: 1}"), 1.4},
    {BALL, DIFF OBJECTS("{id: a, operation: 3, pose: {position: [3, 0, 1]}}"), 2.4},
    {BALL, DIFF OBJECTS("{id: a, operation: 3, " POSED(4) "}"), 3.4},
    {BALL "---\n" DIFF OBJECTS("{id: a, " BALL_AT(3) "}") "---\n", DIFF, 2.4},

    /* Each of two readings in turn comes first. */
    {BALL, DIFF OBJECTS("{id: a, operation: 2, " BALL_AT(1) "}"), 0.4},
    {BALL,
     DIFF OBJECTS("{id: a, operation: 2, " SPHERE ", primitive_poses: [{position: [-1, 0, 0]}]}"),
     0.4},
    {OBJECTS("{id: a, " SPHERE ", " POSED(2) "}"),
     DIFF OBJECTS("{id: a, operation: 3, pose: {position: [3, 0, 1]}}"), 2.4},
    {OBJECTS("{id: a, " SPHERE ", " POSED(2) "}"),
     DIFF OBJECTS("{id: a, operation: 3, pose: {position: [1, 0, 0]}}"), 2.4},

    /* The ball picks up `a` from 1 away, sets it down, or keeps it. */
    {OBJECTS("{id: a, " BALL_AT(2) "}, {id: far, " BALL_AT(5) "}"),
     DIFF ATTACH(1, "{link_name: x, object: {id: a}}") OBJECTS("{id: a, operation: 1}"), 3},
    {HOLDING, DIFF ATTACH(2, "{link_name: x, object: {id: a, operation: 1}}"), 2.4},
    {HOLDING, DIFF ATTACH(2, "{object: {operation: 1}}"), 2.4},
    {HOLDING, DIFF ATTACH(2, ""), 3},
    {HOLDING, DIFF OBJECTS("{operation: 1}, {id: b, " BALL_AT(4) "}"), 2},
    {HOLDING, DIFF STATE_AT(2) OBJECTS("{id: a, operation: 1}"), 4.4},
    {HOLDING,
     DIFF ATTACH(0,
                 "{link_name: x, object: {id: a, operation: 2, header: {frame_id: x}, pose: "
                 "{position: [1, 0, 0]}, " SPHERE ", primitive_poses: [{position: [1, 0, 0]}]}}"),
     2},

    {BALL ALLOW, DIFF OBJECTS("{id: a, " BALL_AT(3) "}"), 5},
    {BALL ALLOW, DIFF OBJECTS("{id: a, operation: 1}, {id: a, " BALL_AT(3) "}"), 2.4},
    {BALL ALLOW, DIFF FORBID("x", "y"), 1.4},
    {BALL, DIFF ALLOW, 5},
    {BALL, FAR ALLOW, 1.4},
    {BALL "link_padding: [{link_name: grip, padding: 0.3}]",
     DIFF "link_padding: [{link_name: grip, padding: 0.1}]", 1.3},
};

START_TEST(a_diff_changes_the_scene_before_it)
{
    cw_robot *arm;
    ASSERT_OK(load(changes[_i].first, changes[_i].second, &arm, &error));
    assert_travel(arm, changes[_i].travel);
    cw_robot_release(arm);
}
END_TEST

static const struct {
    const char *first, *second;
    cw_status status;
    const char *words;
} refusals[] = {
    {DIFF, BALL, CW_ERROR_FORMAT, "first.yaml: line 1: is_diff"},
    {BALL, BALL, CW_ERROR_FORMAT, "second.yaml: line 1: there is already"},
    {BALL, DIFF OBJECTS("{id: b, operation: 3}"), CW_ERROR_FORMAT, "no object 'b'"},
    {BALL, DIFF OBJECTS("{id: a, operation: 4}"), CW_ERROR_FORMAT, "operation"},
    {BALL, DIFF OBJECTS("{id: a, operation: 3, mesh_poses: [{}, {}]}"), CW_ERROR_FORMAT, "2 poses"},
    {BALL, DIFF OBJECTS("{id: y, " BALL_AT(3) "}"), CW_ERROR_FORMAT, "second.yaml: line 2"},
    {BALL, DIFF ATTACH(1, "{link_name: x, object: {id: b}}"), CW_ERROR_FORMAT, "no shapes"},
    {BALL, DIFF ATTACH(1, "{link_name: y, object: {id: a}}"), CW_ERROR_UNSUPPORTED, "joint 'y'"},
    {BALL, DIFF ATTACH(1, "{object: {id: a, operation: 1}}"), CW_ERROR_FORMAT, "not attached"},
    {HOLDING, DIFF STATE_AT(2), CW_ERROR_FORMAT, "leaves out the attached object 'a'"},
    {HOLDING, DIFF BALL, CW_ERROR_FORMAT, "is attached"},
    {HOLDING, DIFF "robot_state: {attached_collision_objects: [{object: {id: a, operation: 1}}]}",
     CW_ERROR_UNSUPPORTED, "is_diff"},
};

START_TEST(a_refused_diff_adds_nothing)
{
    cw_robot *arm;
    ASSERT_FAILS(load(refusals[_i].first, refusals[_i].second, &arm, &error), refusals[_i].status,
                 refusals[_i].words);
    assert_nothing_loaded(arm);
}
END_TEST

#define STATE "robot_state: {joint_state: {name: [x, y, grip], position: [0.5, 0.25, 1]}}\n"
#define GOAL(more)                                                                                 \
    "goal_constraints: [{joint_constraints: [{joint_name: x, position: 3}, {joint_name: y, "       \
    "position: 0}, " more "]}]\n"

static double ends[4];

static cw_status load_problem(const char *request, cw_robot **arm, cw_error *error)
{
    put_text("scene.yaml", BALL STATE);
    put_text("request.yaml", request);
    const cw_moveit_scene_def def = {sizeof def, "scene.yaml", robot, false, NULL, 0, false};
    return cw_moveit_load_problem(&def, "request.yaml", world, arm, ends, ends + 2, error);
}

static const struct {
    const char *text;
    double start_x, travel;
} requests[] = {
    {"start_state: {}\n" GOAL("{joint_name: grip, position: 1.000001}"), 0.5, 5},
    {"request: {start_state: {is_diff: true}, " GOAL("") "}", 0.5, 5},
    {"start_state: {is_diff: true, joint_state: {name: [x, grip], position: [0, 0.36]}}\n" GOAL(""),
     0, 1.52},
    {"start_state: {attached_collision_objects: [{link_name: x, object: {id: held, " BALL_AT(
         1) "}}]}\n" GOAL(""),
     0.5, 0.5},
};

START_TEST(a_request_starts_from_the_scene)
{
    cw_robot *arm;
    ASSERT_OK(load_problem(requests[_i].text, &arm, &error));
    ck_assert(ends[0] == requests[_i].start_x && ends[1] == 0.25 && ends[2] == 3 && ends[3] == 0);
    assert_travel(arm, requests[_i].travel);
    cw_robot_release(arm);
}
END_TEST

static double grip_after(const char *scene)
{
    put_text("scene.yaml", scene);
    const cw_moveit_scene_def def = {sizeof def, "scene.yaml", robot, false, NULL, 0, false};
    cw_robot *former = robot;
    ASSERT_OK(cw_moveit_load_scene(&def, world, &robot, &error));
    cw_robot_release(former);
    cw_link_def grip = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(robot, 3, &grip, &error));
    ck_assert(!grip.value_assumed);
    return grip.offset;
}

START_TEST(a_later_scene_replaces_the_held_value_of_an_earlier_one)
{
    ck_assert(grip_after(OBJECTS("") STATE) == 1);
    ck_assert(grip_after(OBJECTS("")) == 1);
    ck_assert(grip_after(OBJECTS("") "robot_state: {joint_state: {name: [grip], position: [2]}}") ==
              2);
}
END_TEST

START_TEST(no_scene_replaces_the_held_value_of_a_request)
{
    cw_robot *first = robot;
    ASSERT_OK(load_problem(requests[2].text, &robot, &error));
    cw_robot_release(first);
    ck_assert(grip_after(OBJECTS("") STATE) == 0.36);
}
END_TEST

START_TEST(a_goal_cannot_move_a_held_joint)
{
    cw_robot *arm;
    ASSERT_FAILS(
        load_problem("start_state: {}\n" GOAL("{joint_name: grip, position: 0}"), &arm, &error),
        CW_ERROR_UNSUPPORTED, "line 2: the goal moves joint 'grip'");
    assert_nothing_loaded(arm);
}
END_TEST

START_TEST(a_whole_start_borrows_no_joint_from_the_scene)
{
    cw_robot *arm;
    ASSERT_FAILS(
        load_problem("start_state: {joint_state: {name: [x, why], position: [0, 0]}}\n" GOAL(""),
                     &arm, &error),
        CW_ERROR_FORMAT, "lacks joint 'y'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, a_diff_changes_the_scene_before_it, 0, COUNT(changes));
    tcase_add_loop_test(tests, a_refused_diff_adds_nothing, 0, COUNT(refusals));
    tcase_add_loop_test(tests, a_request_starts_from_the_scene, 0, COUNT(requests));
    tcase_add_test(tests, a_later_scene_replaces_the_held_value_of_an_earlier_one);
    tcase_add_test(tests, no_scene_replaces_the_held_value_of_a_request);
    tcase_add_test(tests, a_goal_cannot_move_a_held_joint);
    tcase_add_test(tests, a_whole_start_borrows_no_joint_from_the_scene);
}
