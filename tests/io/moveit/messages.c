/* Single scenes and requests, as YAML. */
#include "io/moveit/slider.h"

#define SHEET                                                                                      \
    "{vertices: [[0, -1, -1], [0, 1, -1], {x: 0, y: 0, z: 1}], triangles: [{vertex_indices: [0, "  \
    "1, 2]}]}"
#define QUARTER "orientation: {w: 0.7071067811865476, x: 0, y: 0, z: 0.7071067811865476}"
#define START                                                                                      \
    "start_state: {joint_state: {name: [y, base, wheel, grip, x], position: [2, 9, 9, 0, 1]}}\n"
#define GOAL                                                                                       \
    "goal_constraints: [{joint_constraints: [{joint_name: x, position: 3}, {position: -4e-1, "     \
    "joint_name: y}]}]\n"

static cw_status load(const char *text, cw_robot **arm, cw_error *error)
{
    put_text("scene.yaml", text);
    const cw_moveit_scene_def def = {sizeof def, "scene.yaml", robot, false, NULL, 0, false};
    return cw_moveit_load_scene(&def, world, arm, error);
}

/* How far the ball can slide along x, up to 5. */
static const struct {
    const char *text;
    double travel;
} scenes[] = {
    {BALL "---\n", 1.4},
    {OBJECTS("{id: a, primitives: [{type: 1, dimensions: [1, 2, 3]}], primitive_poses: [{position: "
             "[0, -2, 0]}], pose: {position: {x: 1, y: 0, z: 1}, " QUARTER "}}"),
     1.9},
    {OBJECTS("{id: a, primitives: [{type: cylinder, dimensions: [3, 0.2]}], primitive_poses: "
             "[{position: [2, 0, 0]}]}"),
     1.7},
    {OBJECTS("{id: a, " BALL_AT(
         4) ", meshes: [&m " SHEET
            ", *m], mesh_poses: [{position: [-1, 0, 0]}, {position: [-2, 0, 0]}]}"),
     1.9},
    {OBJECTS("{id: a, header: {frame_id: /base}, pose: {position: [2, 0, 0]}, meshes: [" SHEET
             "]}"),
     1.9},
    {OBJECTS("{id: a, header: {frame_id: cell}, " BALL_AT(
         2) "}") "fixed_frame_transforms: [{header: {frame_id: cell}, child_frame_id: world, "
                 "transform: {translation: [1, 0, 0]}}]",
     2.4},
    {BALL "link_padding: [{link_name: grip, padding: 0.25}, {link_name: gone, padding: "
          "0}]\nlink_scale: [{link_name: grip, scale: 1.0}]",
     1.15},
    {BALL "robot_state: {attached_collision_objects: [{link_name: x, touch_links: [grip, gone], "
          "object: {id: held, header: {frame_id: x}, pose: {}, primitives: [{type: 2, dimensions: "
          "[0.3]}]}}]}",
     1.2},
    {BALL "allowed_collision_matrix: {entry_names: [a, gone, grip], entry_values: [[0, 1, true], "
          "[1, 0, 1], {enabled: [True, 1, 0]}]}",
     5},
    {BALL "allowed_collision_matrix: {entry_names: [a, grip], entry_values: [[0, 1], [0, 0]]}",
     1.4},
    {BALL "allowed_collision_matrix: {default_entry_names: [a], default_entry_values: [true]}", 5},
    {BALL "allowed_collision_matrix: {default_entry_names: [a, grip], default_entry_values: [true, "
          "false]}",
     1.4},
    {BALL "allowed_collision_matrix: {entry_names: [a, grip], entry_values: [[0, 0], [0, 0]], "
          "default_entry_names: [a], default_entry_values: [true]}",
     1.4},

    /* Files as people and tools write them. */
    {"---\nscene:\n  " BALL "---\n", 1.4},
    {OBJECTS("{id: a, operation: !!binary \"AA==\\n\", pose: {position: {x: 2, z: 1}, "
             "orientation: {w: 1}}, primitives: [{type: 2, dimensions: [0.5, 0, 9]}]}"),
     1.4},
    {OBJECTS("{id: a, pose: {position: {x: 2, z: 1}, orientation: {x: 0}}, primitives: "
             "[{type: 2, dimensions: [0.5]}]}"),
     1.4},

    /* The cone's tip is at x = 2, then its base, and then the ball meets its side, whose normal is
     * (0.8, 0, 0.6), where the radius is 0.75. */
    {OBJECTS("{id: a, pose: {position: [3, 0, 1], orientation: [0, -0.7071067811865476, 0, "
             "0.7071067811865476]}, primitives: [{type: cone, dimensions: [2, 1.5]}]}"),
     1.9},
    {OBJECTS("{id: a, pose: {position: [3, 0, 1], orientation: [0, 0.7071067811865476, 0, "
             "0.7071067811865476]}, primitives: [{type: 4, dimensions: [2, 1.5]}]}"),
     1.9},
    {OBJECTS("{id: a, pose: {position: [3, 0, 1]}, primitives: [{type: 4, dimensions: [2, 1.5]}]}"),
     2.125},

    /* A plane has no end, and its d is read with both signs. */
    {OBJECTS("{id: a, planes: [{coef: [2, 0, 0, -6]}], plane_poses: [{}]}"), 2.9},
    {OBJECTS("{id: a, planes: [{coef: [2, 0, 0, 6]}], plane_poses: [{}]}"), 2.9},
    {OBJECTS("{id: a, planes: [{coef: [0, 1, 0, 0]}], pose: {position: [2, 1e6, 0], " QUARTER "}}"),
     1.9},

    /* The robot state places objects, and gives the held joint its value. */
    {BALL "robot_state: {joint_state: {name: [wheel, grip], position: [.nan, 0.36]}}", 1.52},
    {OBJECTS("{id: a, header: {frame_id: x}, pose: {position: [1, 0, 0]}, primitives: [{type: 2, "
             "dimensions: [0.5]}]}") "robot_state: {joint_state: {name: [x], position: [2]}}",
     2.4},
    {OBJECTS("{id: b, " BALL_AT(4) "}, {id: a, header: {frame_id: b}, pose: {position: [-1, 0, "
                                   "0]}, primitives: [{type: 2, dimensions: [0.5]}]}"),
     2.4},
    {BALL "robot_state: {joint_state: {name: [x], position: [3]}, attached_collision_objects: "
          "[{link_name: x, object: {id: held, " BALL_AT(3.7) "}}]}",
     0.3},

    /* Padding covers what the link holds, and is against the world alone. */
    {BALL
     "link_padding: [{link_name: x, padding: 0.4}]\nrobot_state: {attached_collision_objects: "
     "[{link_name: x, object: {id: held, header: {frame_id: x}, pose: {position: [0.3, 0, 0]}, "
     "primitives: [{type: 2, dimensions: [0.1]}]}}]}",
     0.7},
};

START_TEST(a_scene_stops_the_ball_where_it_should)
{
    cw_robot *arm;
    ASSERT_OK(load(scenes[_i].text, &arm, &error));
    assert_travel(arm, scenes[_i].travel);
    cw_robot_release(arm);
}
END_TEST

#define HOLDING(rest)                                                                              \
    "world: {}\nrobot_state: {attached_collision_objects: [{link_name: base, " rest                \
    "object: {id: held, header: {frame_id: base}, pose: {position: [2, 0, 0]}, primitives: "       \
    "[{type: 2, dimensions: "                                                                      \
    "[0.5]}]}}]}\n"

/* The robot lets `grip` touch `a`, which is at x = 2. */
static const struct {
    const char *text;
    cw_verdict verdict;
} rulings[] = {
    {BALL, CW_VERDICT_FREE},
    {BALL FORBID("a", "x"), CW_VERDICT_FREE},
    {BALL FORBID("a", "grip"), CW_VERDICT_BLOCKED},
    {BALL "allowed_collision_matrix: {default_entry_names: [a], default_entry_values: [false]}",
     CW_VERDICT_BLOCKED},
    {HOLDING("") FORBID("held", "grip"), CW_VERDICT_BLOCKED},
    {HOLDING("touch_links: [grip], ") FORBID("held", "grip"), CW_VERDICT_FREE},
};

START_TEST(the_matrix_outranks_the_robot_but_not_touch_links)
{
    cw_robot *arm;
    allow("a", "grip");
    ASSERT_OK(load(rulings[_i].text, &arm, &error));
    cw_checker *checker = checker_for(arm, world, 0, 1e-6);
    ck_assert_int_eq(result_of(checker, XYZ(2, 0, 0), NULL).verdict, rulings[_i].verdict);
    cw_checker_destroy(checker);
    cw_robot_release(arm);
}
END_TEST

START_TEST(two_links_that_the_matrix_forbids_are_no_longer_allowed)
{
    cw_robot *arm;
    allow("base", "grip");
    allow("x", "grip");
    ASSERT_OK(load(BALL FORBID("grip", "base"), &arm, &error));
    size_t count;
    const cw_allowed_pair *pairs = cw_robot_allowed_pairs(arm, &count);
    ck_assert(count == 1 && strcmp(pairs->first, "x") == 0);
    cw_robot_release(arm);
}
END_TEST

#define TWO_BALLS OBJECTS("{id: a, " BALL_AT(2) "}, {id: b, " BALL_AT(4) "}")

/* The robot lets `grip` touch all objects. */
static const struct {
    const char *text;
    double travel;
} exceptions[] = {{TWO_BALLS, 5},
                  {TWO_BALLS FORBID("b", "grip"), 3.4},
                  {HOLDING(""), 5},
                  {HOLDING("") FORBID("held", "grip"), 1.4}};

START_TEST(the_matrix_takes_an_object_out_of_all_objects)
{
    cw_robot *arm;
    allow("grip", "*");
    ASSERT_OK(load(exceptions[_i].text, &arm, &error));
    assert_travel(arm, exceptions[_i].travel);
    cw_robot_release(arm);
}
END_TEST

START_TEST(a_floor_is_not_mirrored_through_the_base)
{
    cw_robot *arm, *bare = robot;
    cw_link_def foot = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(bare, 3, &foot, &error));
    foot.name = foot.joint = "foot";
    foot.parent = "base";
    foot.kind = CW_JOINT_FIXED;
    foot.origin[1] = 1;
    ASSERT_OK(cw_robot_attach(bare, &foot, NULL, 0, &robot, &error));
    cw_robot_release(bare);
    ASSERT_OK(load(OBJECTS("{id: a, planes: [{coef: [0, 0, 1, 1.05]}], pose: {}}"), &arm, &error));
    assert_travel(arm, 5);
    cw_robot_release(arm);
}
END_TEST

START_TEST(an_object_attached_later_has_the_padding_of_its_link)
{
    cw_robot *arm, *holding;
    ASSERT_OK(load(BALL "link_padding: [{link_name: grip, padding: 0.25}]", &arm, &error));
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = "held";
    link.parent = "grip";
    ASSERT_OK(cw_robot_attach(arm, &link, NULL, 0, &holding, &error));
    ASSERT_OK(cw_robot_get_link(holding, 4, &link, &error));
    ck_assert(link.padding == 0.25 && link.margin == 0);
    cw_robot_release(holding);
    cw_robot_release(arm);
}
END_TEST

typedef struct refusal {
    const char *text;
    cw_status status;
    const char *words;
} refusal;

static const refusal bad_scenes[] = {
    {"", CW_ERROR_FORMAT, "scene.yaml"},
    {"name: a\nworld: {collision_object: []}", CW_ERROR_FORMAT, "line 2: unknown key"},
    {"world: {collision_objects: [", CW_ERROR_FORMAT, "line"},
    {BALL BALL, CW_ERROR_FORMAT, "twice"},
    {BALL "---\n" BALL, CW_ERROR_FORMAT, "second document"},
    {OBJECTS("{id: a, " BALL_AT(2) "}, {id: a, " BALL_AT(3) "}"), CW_ERROR_FORMAT, "'a'"},
    {OBJECTS("{id: grip, " BALL_AT(2) "}"), CW_ERROR_FORMAT, "'grip'"},
    {OBJECTS("{id: a, " BALL_AT(nan) "}"), CW_ERROR_FORMAT, "nan"},
    {OBJECTS("{id: a, primitives: [{type: 2, dimensions: [1]}]}"), CW_ERROR_FORMAT,
     "primitive_poses"},
    {OBJECTS("{id: a, pose: {}, primitives: [{type: 5, dimensions: [1, 1]}]}"),
     CW_ERROR_UNSUPPORTED, "'5'"},
    {OBJECTS("{id: a, pose: {}, primitives: [{type: 4, dimensions: [1]}]}"), CW_ERROR_FORMAT,
     "2 dimensions"},
    {OBJECTS("{id: a, pose: {}, primitives: [{type: 4, dimensions: [1, -1]}]}"), CW_ERROR_FORMAT,
     "-1"},
    {OBJECTS("{id: a, pose: {orientation: {z: 1}}}"), CW_ERROR_FORMAT, "leaves out w"},
    {OBJECTS("{id: a, pose: {position: {X: 1}}}"), CW_ERROR_FORMAT, "unknown key 'X'"},
    {OBJECTS("{id: a, pose: {position: {x: }}}"), CW_ERROR_FORMAT, "missing"},
    {OBJECTS("{id: a, " BALL_AT(2) "}, '...'"), CW_ERROR_FORMAT, "--full-length"},
    {BALL "is_diff: true", CW_ERROR_FORMAT, "line 2: is_diff"},
    {BALL "robot_state: {is_diff: True}", CW_ERROR_FORMAT, "line 2: is_diff"},
    {BALL "is_diff: maybe", CW_ERROR_FORMAT, "true or false"},
    {BALL "robot_state: {joint_state: {name: [grip], positions: [1]}}", CW_ERROR_FORMAT,
     "'positions'"},
    {BALL "robot_state: {attached_collision_objects: [{link_name: x, object: {id: held, " BALL_AT(
         1) "}}]}",
     CW_ERROR_UNSUPPORTED, "lacks joint 'x'"},
    {BALL "robot_state: {attached_collision_objects: [{link_name: base, object: {id: held, pose: "
          "{}, planes: [{coef: [1, 0, 0, 0]}]}}]}",
     CW_ERROR_UNSUPPORTED, "plane"},
    {OBJECTS("{id: a, header: {frame_id: shelf}, " BALL_AT(2) "}"), CW_ERROR_UNSUPPORTED,
     "'shelf'"},
    {OBJECTS("{id: a, pose: {}, meshes: [{vertices: [[0, 0, 0]], triangles: [[0, 0, 1]]}]}"),
     CW_ERROR_FORMAT, "line 1"},
    {OBJECTS("{id: a, pose: {}, planes: [{coef: [0, 0, 0, 1]}]}"), CW_ERROR_FORMAT, "normal"},
    {OBJECTS("{id: a, operation: 1}"), CW_ERROR_UNSUPPORTED, "operation"},
    {OBJECTS("{id: a, header: {frame_id: y}, " BALL_AT(2) "}"), CW_ERROR_UNSUPPORTED, "'y'"},
    {"world: {octomap: {octomap: {data: [1]}}}", CW_ERROR_FORMAT, "octomap has no 'id'"},
    {BALL "link_scale: [{link_name: grip, scale: 1.1}]", CW_ERROR_UNSUPPORTED, "link_scale"},
    {BALL "link_padding: [{link_name: gone, padding: 0.1}]", CW_ERROR_FORMAT, "gone"},
    {BALL "allowed_collision_matrix: {entry_names: [a], entry_values: [[]]}", CW_ERROR_FORMAT,
     "matrix"},
    {BALL "robot_state: {multi_dof_joint_state: {joint_names: [v], transforms: [{translation: [1, "
          "0, 0]}]}}",
     CW_ERROR_UNSUPPORTED, "'v'"},
    {"world: {<<: {collision_objects: []}}", CW_ERROR_UNSUPPORTED, "merge"},
    {"world: &w [*w]", CW_ERROR_LIMIT, "aliases"},
    {"world: [&a [1,1,1,1,1,1], &b [*a,*a,*a,*a,*a,*a], &c [*b,*b,*b,*b,*b,*b], &d "
     "[*c,*c,*c,*c,*c,*c], [*d,*d,*d,*d,*d,*d]]",
     CW_ERROR_LIMIT, "aliases"},
};

START_TEST(a_refused_scene_is_named_and_adds_nothing)
{
    cw_robot *arm;
    ASSERT_FAILS(load(bad_scenes[_i].text, &arm, &error), bad_scenes[_i].status,
                 bad_scenes[_i].words);
    assert_nothing_loaded(arm);
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    static char text[1000000];
    cw_robot *arm;
    memset(text, '[', sizeof text - 1);
    ASSERT_FAILS(load(text, &arm, &error), CW_ERROR_LIMIT, "nested");
}
END_TEST

static const refusal bad_requests[] = {
    {START, CW_ERROR_FORMAT, "goal_constraints"},
    {GOAL "start_state: {joint_state: {name: [x], position: [1]}}", CW_ERROR_FORMAT,
     "lacks joint 'y'"},
    {GOAL "start_state: {joint_state: {name: [x, x], position: [1, 1]}}", CW_ERROR_FORMAT, "twice"},
    {GOAL "start_state: {joint_state: {name: [x, y], position: [1]}}", CW_ERROR_FORMAT, "2 names"},
    {START "goal_constraints: [{joint_constraints: [{joint_name: z, position: 1}]}]",
     CW_ERROR_FORMAT, "'z'"},
    {GOAL "start_state: {joint_state: {name: [grip], position: [1]}}", CW_ERROR_UNSUPPORTED,
     "'grip'"},
    {GOAL "start_state: {attached_collision_objects: [{}]}", CW_ERROR_UNSUPPORTED, "attached"},
    {START "goal_constraints: [{position_constraints: [{}]}]", CW_ERROR_UNSUPPORTED,
     "position_constraints"},
    {START GOAL "path_constraints: {joint_constraints: [{}]}", CW_ERROR_UNSUPPORTED,
     "path_constraints"},
};

START_TEST(requests_go_by_joint_name)
{
    double ends[4] = {0};
    for (const refusal *bad = bad_requests; bad < bad_requests + COUNT(bad_requests); bad++) {
        put_text("request.yaml", bad->text);
        ASSERT_FAILS(cw_moveit_load_request("request.yaml", robot, ends, ends + 2, &error),
                     bad->status, bad->words);
        ck_assert(ends[0] == 0 && ends[2] == 0);
    }
    put_text("request.yaml", START GOAL);
    ASSERT_OK(cw_moveit_load_request("request.yaml", robot, ends, ends + 2, &error));
    ck_assert(ends[0] == 1 && ends[1] == 2 && ends[2] == 3 && ends[3] == -0.4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, a_scene_stops_the_ball_where_it_should, 0, COUNT(scenes));
    tcase_add_loop_test(tests, a_refused_scene_is_named_and_adds_nothing, 0, COUNT(bad_scenes));
    tcase_add_loop_test(tests, the_matrix_outranks_the_robot_but_not_touch_links, 0,
                        COUNT(rulings));
    tcase_add_test(tests, two_links_that_the_matrix_forbids_are_no_longer_allowed);
    tcase_add_loop_test(tests, the_matrix_takes_an_object_out_of_all_objects, 0, COUNT(exceptions));
    tcase_add_test(tests, a_floor_is_not_mirrored_through_the_base);
    tcase_add_test(tests, an_object_attached_later_has_the_padding_of_its_link);
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, requests_go_by_joint_name);
}
