/* Which links may touch without an SRDF. A boom, 0.5 long and 0.04 thick, runs along x from its
 * joint. The top of the bench is at z = 0. */
#include "io/urdf/fixture.h"

#define BENCH LINK("bench", "0 0 -0.05", "<box size='2 2 0.1'/>")
#define BOOM LINK("boom", "0.25 0 0", "<box size='0.5 0.04 0.04'/>")
#define MOVING(type, parent, z, axis, lower)                                                       \
    JOINT("j", type, parent, "boom",                                                               \
          "<origin xyz='0 0 " z "'/><axis xyz='" axis "'/><limit lower='" lower "' upper='1'/>")
#define ON_BENCH(type, z, axis, lower) BENCH BOOM MOVING(type, "bench", z, axis, lower)
#define FRAME(name) "<link name='" name "'/>"
#define BOLT(parent, child) JOINT(child "_bolt", "fixed", parent, child, "")
#define BOX(xyz, size)                                                                             \
    "<collision><origin xyz='" xyz "'/><geometry><box size='" size "'/></geometry></collision>"
#define BENCH_WITH_POST(xyz)                                                                       \
    "<link name='bench'>" BOX("0 0 -0.05", "2 2 0.1") BOX(xyz, "0.04 0.04 0.2") "</link>"

static const struct {
    const char *links;
    bool exempt;
} cells[] = {
    /* Turning on the bench: sunk into it, with a hairline gap, and clear of it. */
    {ON_BENCH("revolute", "0.015", "0 0 1", "-1"), true},
    {ON_BENCH("revolute", "0.02001", "0 0 1", "-1"), true},
    {ON_BENCH("revolute", "0.022", "0 0 1", "-1"), true},
    {ON_BENCH("revolute", "0.03", "0 0 1", "-1"), false},
    /* Tilting: sunk in at the joint; and apart, with limits that only let it go down. */
    {ON_BENCH("revolute", "0.015", "0 1 0", "-1"), true},
    {ON_BENCH("revolute", "0.0202", "0 1 0", "0"), false},
    /* Lying on the bench, with limits that let it go through, and that do not. */
    {ON_BENCH("revolute", "0.02", "0 1 0", "-1"), false},
    {ON_BENCH("revolute", "0.02", "0 -1 0", "0"), true},
    {ON_BENCH("prismatic", "0.02", "0 0 1", "-1"), false},
    {ON_BENCH("prismatic", "0.02", "0 0 1", "0"), true},
    /* Sliding along the bench, and pressing into it. */
    {ON_BENCH("prismatic", "0.0202", "0 1 0", "0"), true},
    {BENCH BOOM JOINT("j", "prismatic", "bench", "boom",
                      "<origin xyz='0 0 0.0202'/><axis xyz='0 0 -1'/><limit upper='0.03'/>"),
     false},
    /* A post that it swings into, and one that it lies on, far from the joint. */
    {BENCH_WITH_POST("0.3 0.2 0") BOOM MOVING("revolute", "bench", "0.022", "0 0 1", "-1"), false},
    {BENCH_WITH_POST("0.4 0 0") BOOM MOVING("revolute", "bench", "0.119", "0 1 0", "-1"), false},
    /* Through a fixed sibling, a fixed frame and a moving frame. */
    {FRAME("root") BENCH BOOM BOLT("root", "bench")
         MOVING("revolute", "root", "0.015", "0 0 1", "-1"),
     true},
    {FRAME("mount") BENCH BOOM BOLT("bench", "mount")
         MOVING("revolute", "mount", "0.2", "0 1 0", "-1"),
     false},
    {FRAME("ring") BENCH BOOM JOINT("k", "continuous", "bench", "ring", "<axis xyz='0 0 1'/>")
         MOVING("revolute", "ring", "0", "0 1 0", "-1"),
     true},
    /* The boom meets a stand, which does not let it through the bench that the stand is bolted to.
     */
    {LINK("stand", "0 0 0.1", "<box size='0.1 0.1 0.2'/>") BENCH BOOM BOLT("bench", "stand")
         MOVING("revolute", "stand", "0.2", "0 1 0", "-1"),
     false}};

START_TEST(only_links_that_meet_at_their_joint_may_touch)
{
    char text[2000];
    (void)snprintf(text, sizeof text,
                   "<robot>%s" FRAME("dial")
                       JOINT("d", "continuous", "bench", "dial", "") "</robot>",
                   cells[_i].links);
    put_text("arm.urdf", text);
    load();
    ck_assert_int_eq(may_touch("bench", "boom"), cells[_i].exempt);

    /* Neither an SRDF without pairs nor holding the joint changes that. */
    put_text("arm.srdf", "<robot/>");
    def.srdf_file = "arm.srdf";
    def.held = &(cw_held_joint){"j", 0.7};
    def.held_count = 1;
    load();
    ck_assert_int_eq(may_touch("bench", "boom"), cells[_i].exempt);
}
END_TEST

/* A post within the limits, and two that lie past them. */
static const char *const posts[] = {
    BENCH_WITH_POST("0.3 0.2 0") BOOM MOVING("revolute", "bench", "0.015", "0 0 1", "-1"),
    BENCH_WITH_POST("-0.3 0.2 0") BOOM MOVING("revolute", "bench", "0.015", "0 0 1", "-1"),
    BENCH_WITH_POST("0.3 -0.5 0") BOOM MOVING("prismatic", "bench", "0.015", "0 1 0", "0")};

START_TEST(only_the_shapes_that_meet_may_touch)
{
    char text[2000];
    (void)snprintf(text, sizeof text, "<robot>%s</robot>", posts[_i]);
    put_text("arm.urdf", text);
    load();
    ck_assert(may_touch("bench[1]", "boom[1]"));
    ck_assert(!may_touch("bench[2]", "boom[1]") && !may_touch("bench", "boom"));
}
END_TEST

START_TEST(an_srdf_may_have_neighbours_checked)
{
    put_text("arm.srdf", "<robot><enable_collisions link1='base' link2='upper'/></robot>");
    def.srdf_file = "arm.srdf";
    load();
    ck_assert(!may_touch("base", "upper") && may_touch("upper", "fore"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, only_links_that_meet_at_their_joint_may_touch, 0, COUNT(cells));
    tcase_add_loop_test(tests, only_the_shapes_that_meet_may_touch, 0, COUNT(posts));
    tcase_add_test(tests, an_srdf_may_have_neighbours_checked);
}
