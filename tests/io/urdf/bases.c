/* Planar, floating and virtual joints, base poses and cells, against quaternion algebra that shares
 * nothing with the library. */
#include "io/urdf/fixture.h"
#include "support/random.h"

#include <clearway/inspect.h>
#include <clearway/path_file.h>

#define TRIALS 50
#define ORIGIN "<origin xyz='1 2 3' rpy='1.5707963267948966 0 0'/>"
#define VIRTUAL(type)                                                                              \
    "<robot><virtual_joint name='v' type='" type "' parent_frame='map' child_link='a'/></robot>"

static const double origin[7] = {1, 2, 3, M_SQRT1_2, 0, 0, M_SQRT1_2};

/* Takes a point from the frame at `pose` to its parent. */
static void carry(const double pose[7], double p[3])
{
    const double *u = pose + 3, w = pose[6], along = u[0] * p[0] + u[1] * p[1] + u[2] * p[2];
    const double old[3] = {p[0], p[1], p[2]};
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        p[k] = pose[k] + (2 * w * w - 1) * old[k] + 2 * along * u[k] +
               2 * w * (u[i] * old[j] - u[j] * old[i]);
    }
}

/* A link must be where `count` poses put it, from the innermost outwards. */
static void assert_placed(const double *state, const char *link, const double *const *chain,
                          int count)
{
    double pose[7];
    cw_robot_jacobian(robot, state, cw_robot_find_link(robot, link), NULL, pose, NULL);
    for (int corner = 0; corner < 4; corner++) {
        double ours[3] = {corner == 0, corner == 1, corner == 2};
        double theirs[3] = {ours[0], ours[1], ours[2]};
        carry(pose, theirs);
        for (int i = 0; i < count; i++)
            carry(chain[i], ours);
        for (int k = 0; k < 3; k++)
            ck_assert_double_eq_tol(ours[k], theirs[k], 1e-12);
    }
}

static void random_pose(uint64_t *seed, double pose[7])
{
    for (int k = 0; k < 3; k++)
        pose[k] = random_between(seed, -5, 5);
    random_unit(seed, 4, pose + 3);
}

START_TEST(a_planar_joint_slides_and_turns_in_its_origins_frame)
{
    put_text("arm.urdf", ARM(BALL, "planar", ORIGIN) "</robot>");
    uint64_t seed = 1;
    double base[7], s[3];
    def.base = base;
    for (int trial = 0; trial < TRIALS; trial++) {
        random_pose(&seed, base);
        load();
        for (int k = 0; k < 3; k++)
            s[k] = random_between(&seed, -7, 7);
        const double joint[7] = {s[0], s[1], 0, 0, 0, sin(s[2] / 2), cos(s[2] / 2)};
        assert_placed(s, "b", (const double *[]){joint, origin, base}, 3);
    }
    assert_joints("j/x j/y j/theta");
}
END_TEST

/* The first two have a pitch of a quarter turn, where yaw and roll share an axis. */
START_TEST(a_floating_joint_is_held_at_any_quaternion)
{
    put_text("arm.urdf", ARM(BALL, "floating", ORIGIN) "</robot>");
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double p[7];
        random_pose(&seed, p);
        if (trial < 2)
            memcpy(p + 3, (double[]){0.5, trial ? 0.5 : -0.5, trial ? -0.5 : 0.5, 0.5},
                   4 * sizeof *p);
        const cw_held_joint held[] = {
            {"j/rot_x", p[3]}, {"j/rot_y", p[4]}, {"j/rot_z", p[5]}, {"j/rot_w", p[6]}};
        def.held = held;
        def.held_count = 4;
        load();
        assert_placed(p, "b", (const double *[]){p, origin}, 2);
        def.held_count = 3;
        cw_robot *other;
        ck_assert_int_eq(cw_urdf_load(&def, &other, NULL), CW_ERROR_ARGUMENT);
    }
    assert_joints("j/trans_x j/trans_y j/trans_z");
}
END_TEST

static void tilted_pose(uint64_t *seed, double pitch, double pose[7])
{
    random_pose(seed, pose);
    const double half = random_between(seed, -M_PI, M_PI), c = cos(pitch / 2), s = sin(pitch / 2);
    memcpy(pose + 3, (double[]){-sin(half) * s, cos(half) * s, sin(half) * c, cos(half) * c},
           4 * sizeof *pose);
}

static void slerp(const double a[7], const double b[7], double t, double out[7])
{
    const double dot = a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6];
    const double angle = acos(fabs(dot));
    for (int k = 0; k < 7; k++)
        out[k] = k < 3 ? a[k] + t * (b[k] - a[k])
                       : (sin((1 - t) * angle) * a[k] + copysign(1, dot) * sin(t * angle) * b[k]) /
                             sin(angle);
}

START_TEST(between_two_quaternions_a_floating_joint_follows_their_slerp)
{
    put_text("arm.urdf", ARM(BALL, "floating", ORIGIN) "</robot>");
    const cw_held_joint pitch = {"j/pitch", 0.7};
    def.held = &pitch;
    def.held_count = 1;
    load();
    assert_joints("j/trans_x j/trans_y j/trans_z j/yaw");
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        double ends[2][7], between[7], state[4];
        char text[600] = "j/trans_x j/trans_y j/trans_z j/rot_x j/rot_y j/rot_z j/rot_w";
        for (int i = 0; i < 14; i++) {
            if (i % 7 == 0)
                tilted_pose(&seed, pitch.value, ends[i / 7]);
            (void)sprintf(text + strlen(text), "%c%.17g", i % 7 ? ' ' : '\n', ends[i / 7][i % 7]);
        }
        cw_rows *rows;
        ASSERT_OK(cw_rows_parse("the path", text, &rows, &error));
        ASSERT_OK(cw_rows_to_states(rows, robot, 1, &error));
        const double *from = cw_rows_values(rows), *to = from + 4;
        const double t = random_between(&seed, 0, 1);
        ck_assert_uint_eq(cw_robot_long_step(robot, from, to), CW_NO_INDEX);
        cw_robot_interpolate(robot, from, to, t, state);
        slerp(ends[0], ends[1], t, between);
        assert_placed(state, "b", (const double *[]){between, origin}, 2);
        cw_rows_destroy(rows);
    }
}
END_TEST

START_TEST(a_virtual_joint_changes_nothing_until_it_moves)
{
    put_text("arm.urdf", ARM_WITH(BALL));
    load();
    const uint64_t bare = cw_robot_fingerprint(robot);
    put_text("arm.srdf", VIRTUAL("floating"));
    def.srdf_file = "arm.srdf";
    load();
    ck_assert_uint_eq(cw_robot_fingerprint(robot), bare);
    ck_assert(link_at(0).value_assumed);

    put_text("arm.srdf", VIRTUAL("planar"));
    def.moved = (const char *[]){"v"};
    def.moved_count = 1;
    load();
    assert_joints("v/x v/y v/theta j");
    ck_assert_str_eq(link_at(0).name, "a");
    const double joint[7] = {4, 5, 0, 0, 0, sin(0.5), cos(0.5)};
    assert_placed((double[]){4, 5, 1, 0}, "a", (const double *[]){joint}, 1);
}
END_TEST

START_TEST(links_that_overlap_across_a_floating_joint_are_checked)
{
    put_text("arm.urdf", "<robot>" LINK("a", "0 0 0", BALL) LINK("b", "0 0 0", BALL)
                             JOINT("j", "floating", "a", "b", "") "</robot>");
    load();
    ck_assert(!may_touch("a", "b"));
}
END_TEST

START_TEST(each_robot_of_a_cell_stands_at_its_base)
{
    put_text("arm.urdf", ARM(BALL, "continuous", ORIGIN) "</robot>");
    uint64_t seed = 4;
    double bases[2][7];
    cw_urdf_def defs[2] = {def, def};
    for (int i = 0; i < 2; i++) {
        random_pose(&seed, bases[i]);
        defs[i].base = bases[i];
    }
    ck_assert_int_eq(cw_urdf_load_cell(defs, 2, &robot, NULL), CW_ERROR_ARGUMENT);
    defs[1].prefix = "right_";
    ASSERT_OK(cw_urdf_load_cell(defs, 2, &robot, &error));
    assert_joints("j right_j");
    const double state[] = {0.4, -2};
    for (int i = 0; i < 2; i++) {
        const double joint[7] = {0, 0, 0, sin(state[i] / 2), 0, 0, cos(state[i] / 2)};
        assert_placed(state, i ? "right_b" : "b", (const double *[]){joint, origin, bases[i]}, 3);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_planar_joint_slides_and_turns_in_its_origins_frame);
    tcase_add_test(tests, a_floating_joint_is_held_at_any_quaternion);
    tcase_add_test(tests, between_two_quaternions_a_floating_joint_follows_their_slerp);
    tcase_add_test(tests, a_virtual_joint_changes_nothing_until_it_moves);
    tcase_add_test(tests, links_that_overlap_across_a_floating_joint_are_checked);
    tcase_add_test(tests, each_robot_of_a_cell_stands_at_its_base);
}
