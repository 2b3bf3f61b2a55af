/* What is taken for a URDF's XML, and what is refused. */
#include "io/urdf/fixture.h"

#define SAMPLE ARM_WITH(BALL)
#define WITH(more) ARM(BALL, "continuous", "") more "</robot>"

static const char *const accepted[] = {
    "\n  <?xml version='1.0'?>" SAMPLE,
    "\xef\xbb\xbf" SAMPLE,
    "<!DOCTYPE robot>" SAMPLE,
    WITH("<!-- ---- an &entity; or <!ENTITY in a comment ---- -->"),
    WITH("<material name='R&D, caf\xe9, a<b, &amp;c; &#65;'/>"),
    WITH("<gazebo><![CDATA[&raw;]]></gazebo>"),
    SAMPLE "<gazebo/>"};

START_TEST(what_urdfdom_reads_is_read)
{
    put_text("arm.urdf", accepted[_i]);
    load();
    ck_assert_int_eq(verdict_at(0.5, 0, 0), CW_VERDICT_BLOCKED);
}
END_TEST

START_TEST(a_nul_may_end_the_file)
{
    FILE *file = fopen("arm.urdf", "wb");
    ck_assert(file && fwrite(SAMPLE, sizeof SAMPLE, 1, file) == 1 && fclose(file) == 0);
    load();
}
END_TEST

START_TEST(standard_entities_are_decoded)
{
    put_text("arm.urdf", "<robot><link name='a'/>" LINK("b&amp;&#99;", "0 0 0", BALL)
                             JOINT("j", "continuous", "a", "b&amp;c", "") "</robot>");
    load();
    ck_assert_str_eq(link_at(1).name, "b&c");
}
END_TEST

static const struct {
    const char *text;
    cw_status status;
    const char *words;
} refused[] = {
    {"<!DOCTYPE robot [\n<!ENTITY a 'b'>]>" SAMPLE, CW_ERROR_FORMAT, "declares an entity"},
    {WITH("\n&tool;"), CW_ERROR_FORMAT, "line 6: the entity &tool;"},
    {WITH("<material name='&lt;&red;'/>"), CW_ERROR_FORMAT, "line 5: the entity &red;"},
    {WITH("<link name='c'>"), CW_ERROR_FORMAT, "line 5: truncated or malformed"},
    {"<!-- nothing -->", CW_ERROR_FORMAT, "no element"},
    {"<mujoco><worldbody/></mujoco>", CW_ERROR_UNSUPPORTED, "MJCF"},
    {"<sdf version='1.9'><model/></sdf>", CW_ERROR_UNSUPPORTED, "SDF"},
    {"<root><xacro:macro name='m'/></root>", CW_ERROR_FORMAT, "run 'xacro"}};

START_TEST(other_xml_is_refused_by_name)
{
    put_text("arm.urdf", refused[_i].text);
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), refused[_i].status, refused[_i].words);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, what_urdfdom_reads_is_read, 0, COUNT(accepted));
    tcase_add_test(tests, a_nul_may_end_the_file);
    tcase_add_test(tests, standard_entities_are_decoded);
    tcase_add_loop_test(tests, other_xml_is_refused_by_name, 0, COUNT(refused));
}
