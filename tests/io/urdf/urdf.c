#include "io/urdf/fixture.h"
#include "support/failing_heap.h"

#include <sys/stat.h>

START_TEST(states_follow_the_order_of_joints)
{
    load();
    assert_joints("elbow shoulder grip");
    ck_assert_double_eq(link_at(2).upper, 3);
    const double state[] = {-M_PI / 2, M_PI / 2, 0.1};
    assert_link_at(state, 4, 1, 1.1, 0);
    assert_link_at(state, 5, 1, 0.89, 0);
}
END_TEST

/* Quarter turns about x, y and z in turn take (1, 2, 3) to (1, -3, 2), (2, -3, -1) and (3, 2, -1).
 */
START_TEST(rpy_turns_about_the_parents_axes)
{
    put_text(
        "arm.urdf",
        ARM(BALL, "prismatic",
            "<limit/><origin xyz='0 0 5' rpy='1.5707963267948966 1.5707963267948966 "
            "1.5707963267948966'/>") "<link name='c'/>" JOINT("k", "fixed", "b", "c",
                                                              "<origin xyz='1 2 3'/>") "</robot>");
    load();
    assert_link_at((const double[]){0}, 2, 3, 2, 4);
    assert_link_at((const double[]){1}, 2, 3, 2, 3); /* the axis defaults to x */
}
END_TEST

START_TEST(neighbours_touch_unless_an_srdf_decides)
{
    load();
    ck_assert(may_touch("base", "upper") && may_touch("fore", "left"));
    ck_assert(!may_touch("base", "fore") && !may_touch("left", "right"));
    def.srdf_file = "arm.srdf";
    load();
    ck_assert(may_touch("base", "upper") && may_touch("right", "base"));
    ck_assert(!may_touch("left", "right") && !may_touch("fore", "post") &&
              !may_touch("fore", "hand"));
    ck_assert(may_touch("right", "*") && !may_touch("left", "*"));
}
END_TEST

START_TEST(joints_outside_the_group_are_held)
{
    def.srdf_file = "arm.srdf";
    const char *const groups[][2] = {
        {"back", "elbow grip"}, {"both", "shoulder grip"}, {"arm", "elbow shoulder"}};
    for (int i = 0; i < COUNT(groups); i++) {
        def.group = groups[i][0];
        load();
        assert_joints(groups[i][1]);
    }
    assert_link_at((const double[]){0, 0}, 4, 2, 0.02, 0);
    ck_assert(link_at(4).value_assumed);
    cw_held_joint held = {"grip", 0.15};
    def.held = &held;
    def.held_count = 1;
    load();
    assert_link_at((const double[]){0, 0}, 5, 2, -0.16, 0);
    ck_assert(!link_at(4).value_assumed);
    cw_robot *none;
    held.name = "twin";
    ASSERT_FAILS(cw_urdf_load(&def, &none, &error), CW_ERROR_ARGUMENT, "mimics");
    held.name = "knee";
    ASSERT_FAILS(cw_urdf_load(&def, &none, &error), CW_ERROR_NOT_FOUND, "'knee'");
    def.group = "leg";
    ASSERT_FAILS(cw_urdf_load(&def, &none, &error), CW_ERROR_NOT_FOUND, "arm back hand both");
}
END_TEST

START_TEST(passive_joints_are_held)
{
    put_text("arm.srdf", "<robot><passive_joint name='grip'/><passive_joint name='twin'/>"
                         "<passive_joint name='caster'/></robot>");
    def.srdf_file = "arm.srdf";
    load();
    assert_joints("elbow shoulder");
    ck_assert(link_at(4).held && link_at(4).value_assumed && !link_at(5).held);
    def.move_passive = true;
    load();
    assert_joints("elbow shoulder grip");
}
END_TEST

START_TEST(a_mirrored_mesh_keeps_its_cavity)
{
    put_text("arm.urdf", ARM_WITH("<mesh filename='hollow.obj' scale='-2 1 0.5'/>"));
    load();
    ck_assert_int_eq(verdict_at(-4, 2, 1), CW_VERDICT_FREE);
    ck_assert_int_eq(verdict_at(-1, 2, 1), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(verdict_at(1, 2, 1), CW_VERDICT_FREE);
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(link_at(1).parts->shape, &info);
    ck_assert_double_eq_tol(info.lower[0], -20, 1e-4);
    /* Two steps, each allowed 2^-44 of the farthest coordinate. */
    ck_assert_double_eq_tol(info.uncertainty, 2 * 0x1p-44 * 20, 1e-13);
}
END_TEST

#define COLLISION(xyz, form)                                                                       \
    "<collision><origin xyz='" xyz "'/><geometry>" form "</geometry></collision>"
static const char many_parts[] = "<robot><link name='a'/><link name='b'>" COLLISION("-5 0 0", BALL)
    COLLISION("0 0 0", MESH("hollow.obj")) COLLISION("0 0 20", MESH("hollow.obj"))
        COLLISION("0 20 0", "<mesh filename='hollow.obj' scale='2 2 2'/>")
            COLLISION("-9 0 0", "<cylinder radius='1' length='6'/>") "</link>" JOINT(
                "j", "continuous", "a", "b", "") "</robot>";

START_TEST(primitives_join_and_meshes_are_shared)
{
    put_text("arm.urdf", many_parts);
    load();
    const cw_link_def link = link_at(1);
    ck_assert_uint_eq(link.part_count, 4);
    ck_assert(link.parts[0].shape == link.parts[1].shape &&
              link.parts[0].shape != link.parts[2].shape);
    ck_assert_int_eq(verdict_at(-5, 0.9, 0), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(verdict_at(-9, 0, 2.9), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(verdict_at(-9, 0, 3.1), CW_VERDICT_FREE);
    ck_assert_int_eq(verdict_at(0.5, 0.5, 25), CW_VERDICT_BLOCKED);
}
END_TEST

START_TEST(packages_are_found_by_name_only)
{
    const char *const folders[] = {"ws", "ws/share", "ws/share/kit", "ws/share/kit/urdf", "copy"};
    for (int i = 0; i < COUNT(folders); i++)
        ck_assert_int_eq(mkdir(folders[i], 0700), 0);
    put_text("ws/share/kit/hollow.obj", hollow);
    put_text("copy/hollow.obj", hollow);
    const char *const files[] = {"ws/share/kit/urdf/arm.urdf", "copy/arm.urdf", "arm.urdf"};
    for (int i = 0; i < COUNT(files); i++)
        put_text(files[i], ARM_WITH(MESH("package://kit/hollow.obj")));
    put_text("copy/package.xml", "<package><name> kit </name></package>");
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), CW_ERROR_FILE, "package://kit/hollow.obj");
    for (int i = 0; i < 2; i++) {
        def.urdf_file = files[i];
        load();
    }
    def.urdf_file = "arm.urdf";
    def.package_path = "none::ws/share/kit/";
    load();
    def.package_path = NULL;
    ck_assert(setenv("AMENT_PREFIX_PATH", "ws", 1) == 0);
    load();
    ck_assert(unsetenv("AMENT_PREFIX_PATH") == 0 && setenv("ROS_PACKAGE_PATH", "ws/share", 1) == 0);
    load();
}
END_TEST

static const struct {
    const char *text;
    cw_status status;
    const char *words;
} mistakes[] = {
    {ARM(BALL, "spherical", "") "</robot>", CW_ERROR_UNSUPPORTED, "line 4: joint 'j' is spherical"},
    {ARM(BALL, "revolute", "") "</robot>", CW_ERROR_FORMAT, "j has no <limit>"},
    {ARM(BALL, "revolute", "<limit lower='1'/>") "</robot>", CW_ERROR_FORMAT, "limits"},
    {ARM(BALL, "revolute", "<limit upper='${pi}'/>") "</robot>", CW_ERROR_FORMAT, "xacro"},
    {ARM(BALL, "revolute", "<mimic joint='k'/>") "</robot>", CW_ERROR_FORMAT, "arm.urdf"},
    {ARM(BALL, "continuous", "<origin xyz='0,1 0 0'/>") "</robot>", CW_ERROR_FORMAT, "0,1"},
    {ARM(BALL, "continuous", "<origin rpy='0 0 0 1'/>") "</robot>", CW_ERROR_FORMAT, "3 finite"},
    {ARM(BALL, "continuous", "<origin/><origin/>") "</robot>", CW_ERROR_FORMAT, "more than one"},
    {ARM(BALL, "continuous", "") "<xacro:hand/></robot>", CW_ERROR_FORMAT, "<xacro:hand>"},
    {ARM(BALL, "continuous", "") "<link name='c'/></robot>", CW_ERROR_FORMAT, "one root"},
    {ARM(BALL, "continuous", "") "<link name='b'/></robot>", CW_ERROR_FORMAT, "two links"},
    {ARM(BALL, "continuous", "") JOINT("k", "fixed", "b", "a", "") "</robot>", CW_ERROR_FORMAT,
     "loop"},
    {ARM(BALL, "continuous", "") JOINT("k", "fixed", "b", "c", "") "</robot>", CW_ERROR_FORMAT,
     "'c'"},
    {ARM(BALL, "continuous", "") JOINT("k", "fixed", "a", "b", "") "</robot>", CW_ERROR_FORMAT,
     "two joints"},
    {ARM(BALL, "continuous", ""), CW_ERROR_FORMAT, "truncated"},
    {ARM_WITH("<cone/>"), CW_ERROR_UNSUPPORTED, "link 'b' has the geometry <cone>"},
    {ARM_WITH(BALL BALL), CW_ERROR_FORMAT, "exactly one"},
    {ARM_WITH("<sphere radius='nan'/>"), CW_ERROR_FORMAT, "nan"},
    {ARM_WITH("<cylinder radius='1'/>"), CW_ERROR_FORMAT, "'length'"},
    {ARM_WITH("<box size='1 -1 1'/>"), CW_ERROR_FORMAT, "negative"},
    {ARM_WITH(MESH("file://gone.stl")), CW_ERROR_FILE, "gone.stl"},
    {ARM_WITH(MESH("model://kit/a.stl")), CW_ERROR_UNSUPPORTED, "model://"},
    {ARM_WITH("<mesh filename='hollow.obj' scale='1 0 1'/>"), CW_ERROR_FORMAT, "scale"},
    {sample_srdf, CW_ERROR_FORMAT, "not a URDF"}};

START_TEST(mistakes_are_refused_by_name)
{
    put_text("arm.urdf", mistakes[_i].text);
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), mistakes[_i].status, mistakes[_i].words);
    ck_assert_ptr_null(robot);
}
END_TEST

START_TEST(failed_allocations_leak_nothing)
{
    def.srdf_file = _i ? "arm.srdf" : NULL;
    def.group = _i ? "both" : NULL;
    put_text("arm.urdf", _i ? sample_urdf : many_parts);
    heap_report heap = {.failed = true};
    for (long number = 0; heap.failed; number++) {
        cw_robot *made;
        failing_heap_start(number);
        const cw_status status = cw_urdf_load(&def, &made, NULL);
        cw_robot_release(made);
        heap = failing_heap_stop();
        ck_assert_int_eq(heap.leaked, 0);
        ck_assert(status == CW_OK || (heap.failed && status == CW_ERROR_MEMORY));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, states_follow_the_order_of_joints);
    tcase_add_test(tests, rpy_turns_about_the_parents_axes);
    tcase_add_test(tests, neighbours_touch_unless_an_srdf_decides);
    tcase_add_test(tests, joints_outside_the_group_are_held);
    tcase_add_test(tests, passive_joints_are_held);
    tcase_add_test(tests, a_mirrored_mesh_keeps_its_cavity);
    tcase_add_test(tests, primitives_join_and_meshes_are_shared);
    tcase_add_test(tests, packages_are_found_by_name_only);
    tcase_add_loop_test(tests, mistakes_are_refused_by_name, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, failed_allocations_leak_nothing, 0, 2);
}
