/* Geometry and poses never vanish for a slip of the pen, yet other tools' extensions load. */
#include "io/urdf/fixture.h"

#define GEOMETRY "<geometry>" BALL "</geometry>"
#define POSE "<origin xyz='0 0 1'/>"
#define IN_ROBOT(more) ARM(BALL, "continuous", "") more "</robot>"
#define IN_JOINT(more) ARM(BALL, "revolute", more) "</robot>"
#define IN_LINK(more)                                                                              \
    "<robot><link name='a'/><link name='b'><collision>" GEOMETRY "</collision>" more               \
    "</link>" JOINT("j", "continuous", "a", "b", "") "</robot>"
#define IN_COLLISION(more) IN_LINK("<collision>" GEOMETRY more "</collision>")

static const char *const slips[][2] = {
    {IN_LINK("<Collision>" GEOMETRY "</Collision>"), "line 1: <Collision> holds geometry"},
    {IN_LINK("<colision><geomtry>" BALL "</geomtry></colision>"), "<colision>"},
    {IN_LINK(GEOMETRY), "<geometry> holds geometry"},
    {IN_LINK(POSE), "<origin> holds a pose"},
    {IN_LINK("<inertial><collision>" GEOMETRY "</collision></inertial>"), "<inertial>"},
    {IN_LINK("<visual><collision>" GEOMETRY "</collision></visual>"), "in <visual>"},
    {IN_COLLISION("<orgin xyz='0 0 1'/>"), "<orgin> holds a pose"},
    {IN_COLLISION("<orgin x='1' y='0' z='0'/>"), "<orgin> holds a pose"},
    {IN_COLLISION("<orign xyz='${a} 0 0'/>"), "<orign> holds a pose"},
    {IN_LINK("<contact><collision>" GEOMETRY "</collision></contact>"), "<contact> holds geometry"},
    {IN_COLLISION("<pose>0 0 1 0 0 0</pose>"), "<pose>"},
    {IN_COLLISION("<origin xzy='0 0 1'/>"), "'xzy'"},
    {IN_COLLISION("<origin>0 0 1</origin>"), "as text"},
    {IN_COLLISION("<geometri>" BALL "</geometri>"), "<geometri>"},
    {IN_LINK("<collision xyz='0 0 1'>" GEOMETRY "</collision>"), "'xyz'"},
    {ARM_WITH("<mesh filename='hollow.obj' scael='2 2 2'/>"), "'scael'"},
    {ARM_WITH("<mesh filename='hollow.obj'><scale>2 2 2</scale></mesh>"), "<scale>"},
    {ARM_WITH("<sphere radius='1' scale='2'/>"), "'scale'"},
    {IN_JOINT("<limit/><axes xyz='0 0 1'/>"), "line 4: <axes>"},
    {IN_JOINT("<limit/><axis XYZ='0 0 1'/>"), "'XYZ'"},
    {IN_JOINT("<limit/><mimmic joint='k'/>"), "<mimmic>"},
    {IN_JOINT("<limit lowr='1' upper='2'/>"), "'lowr'"},
    {IN_ROBOT("<lnik name='c'><collision>" GEOMETRY "</collision></lnik>"), "<lnik>"},
    {IN_ROBOT("<jiont><parent link='b'/><child link='c'/></jiont>"), "<jiont> holds a joint"},
    {IN_ROBOT("") LINK("c", "0 0 0", BALL), "after </robot>"}};

START_TEST(a_slip_is_refused_by_name)
{
    put_text("arm.urdf", slips[_i][0]);
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), CW_ERROR_FORMAT, slips[_i][1]);
}
END_TEST

static const char *const extended[] = {
    IN_ROBOT("<gazebo reference='b'><collision>" GEOMETRY "</collision></gazebo>"),
    IN_ROBOT("<frame name='tool' link='b' xyz='0 0 1'/><sensor>" POSE "</sensor>"),
    IN_LINK("<self_collision_checking>" POSE GEOMETRY "</self_collision_checking>"),
    IN_LINK("<inertial>" POSE
            "<mass value='1'/></inertial><origin xyz='0 0 0'/><gravity>0</gravity>"),
    IN_LINK("<visual><orgin xyz='0 0 1'/></visual>"),
    IN_COLLISION("<drake:proximity_properties>" POSE "</drake:proximity_properties>"),
    IN_COLLISION("<material><color rgba='1 0 0 1'/></material><verbose value='0'/>"),
    ARM_WITH("<drake:capsule radius='1' length='1'/>"),
    IN_JOINT("<limit lower='0' upper='1' current='3'/><dynamics damping='1' K='7'/>")};

START_TEST(extensions_load)
{
    put_text("arm.urdf", extended[_i]);
    load();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_slip_is_refused_by_name, 0, COUNT(slips));
    tcase_add_loop_test(tests, extensions_load, 0, COUNT(extended));
}
