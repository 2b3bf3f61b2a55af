/* Limits from a URDF and from joint_limits.yaml. */
#include "io/trajectory/turret.h"

#define PAN(entry) "joint_limits: {pan: {" entry "}}"

static cw_link_def joint_of(const cw_robot *arm, size_t coordinate)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(arm, cw_robot_coordinate_link(arm, coordinate), &link, &error));
    return link;
}

START_TEST(a_urdf_gives_velocity_limits)
{
    cw_robot *arm = load_turret(NULL);
    ck_assert(joint_of(arm, 0).max_velocity == 3 && joint_of(arm, 1).max_velocity == 4 &&
              joint_of(arm, 2).max_velocity == 0);
    cw_robot_release(arm);
}
END_TEST

static const struct {
    const char *text;
    double velocity, acceleration, jerk, upper; /* of pan */
} accepted[] = {
    {PAN("has_velocity_limits: true, max_velocity: 5, has_jerk_limits: true, max_jerk: 7"), 5, 0, 7,
     2},
    {PAN("has_velocity_limits: false, max_velocity: 0"), 0, 0, 0, 2},
    {PAN("has_velocity_limits: true, has_acceleration_limits: false, max_acceleration: 1"), 3, 0, 0,
     2},
    {PAN("max_acceleration: 6, has_deceleration_limits: true, max_deceleration: -4"), 3, 4, 0, 2},
    {PAN("max_velocity: 5, max_acceleration: 6"), 3, 6, 0, 2},
    {PAN("max_velocity: 1, max_position: 1.5, max_effort: 9"), 1, 0, 0, 1.5},
    {"default_velocity_scaling_factor: 0.1\n" PAN(""), 3, 0, 0, 2},
    {"/**: {ros__parameters: {robot_description_planning: {" PAN("max_jerk: 8") "}}}", 3, 0, 8, 2},
    {"joint_limits: {pan: {max_jerk: 8}, roll: {}, grip: {}, twin: {}, wheel: {}}", 3, 0, 8, 2}};

START_TEST(a_file_changes_what_it_speaks_of)
{
    cw_robot *arm = load_turret(NULL), *limited;
    put_text("limits.yaml", accepted[_i].text);
    ASSERT_OK(cw_limits_file_load("limits.yaml", arm, &limited, &error));
    const cw_link_def pan = joint_of(limited, 0);
    ck_assert_double_eq(pan.max_velocity, accepted[_i].velocity);
    ck_assert_double_eq(pan.max_acceleration, accepted[_i].acceleration);
    ck_assert_double_eq(pan.max_jerk, accepted[_i].jerk);
    ck_assert(pan.lower == -2 && pan.upper == accepted[_i].upper);
    ck_assert_double_eq(joint_of(limited, 1).max_velocity, 4);
    cw_robot_release(limited);
    cw_robot_release(arm);
}
END_TEST

static const struct {
    const char *text, *words;
} refused[] = {{PAN("max_velocty: 1"), "unknown key 'max_velocty'"},
               {PAN("has_jerk_limits: true"), "there is no max_jerk"},
               {PAN("has_jerk_limits: true, max_jerk: 0"), "above 0"},
               {PAN("has_jerk_limits: maybe"), "true or false"},
               {PAN("min_position: 3"), "cannot have the limits"},
               {"joint_limits: {grip: {max_position: 9}}", "widen them in the URDF"},
               {"joint_limits: {pann: {max_velocity: 1}}", "no joint named 'pann'"},
               {"joint_limit: {pan: {max_velocity: 1}}", "expected 'joint_limits'"},
               {PAN("") "\nroll: {max_velocity: 1}", "unknown key 'roll'"}};

START_TEST(a_slip_is_refused)
{
    cw_robot *arm = load_turret(NULL), *limited;
    cw_error error;
    put_text("limits.yaml", refused[_i].text);
    ck_assert_int_ne(cw_limits_file_load("limits.yaml", arm, &limited, &error), CW_OK);
    ck_assert_msg(!limited && strstr(error.message, "limits.yaml: line ") &&
                      strstr(error.message, refused[_i].words),
                  "%s", error.message);
    cw_robot_release(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, a_urdf_gives_velocity_limits);
    tcase_add_loop_test(tests, a_file_changes_what_it_speaks_of, 0,
                        sizeof accepted / sizeof *accepted);
    tcase_add_loop_test(tests, a_slip_is_refused, 0, sizeof refused / sizeof *refused);
}
