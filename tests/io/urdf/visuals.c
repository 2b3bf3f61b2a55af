/* Links that are only drawn, and glTF meshes. */
#include "io/urdf/fixture.h"

#define VISUAL(form) "<visual><origin xyz='5 0 0'/><geometry>" form "</geometry></visual>"
#define DRAWN(inside)                                                                              \
    "<robot>" LINK("a", "0 0 0", BALL) "<link name='b'>" inside                                    \
                                       "</link>" JOINT("j", "continuous", "a", "b", "") "</robot>"

static void keep_warning(void *kept, const char *message)
{
    ck_assert_str_eq(kept, "");
    (void)snprintf(kept, sizeof(cw_error), "%s", message);
}

START_TEST(a_link_that_is_only_drawn_meets_the_world)
{
    char warning[sizeof(cw_error)] = "";
    def.warn = keep_warning;
    def.warn_context = warning;
    put_text("arm.urdf", DRAWN("<visual/>" VISUAL(BALL)));
    load();
    ck_assert_int_eq(link_at(1).geometry, CW_LINK_VISUAL);
    ck_assert_int_eq(verdict_at(5.5, 0, 0), CW_VERDICT_BLOCKED);
    ck_assert(strstr(warning, "checked against the world alone"));
    warning[0] = '\0';
    def.ignore_visuals = true;
    load();
    ck_assert_int_eq(link_at(1).geometry, CW_LINK_VISUAL_LEFT_OUT);
    ck_assert_int_eq(verdict_at(5.5, 0, 0), CW_VERDICT_FREE);
    ck_assert_str_eq(
        warning,
        "arm.urdf: line 2: link 'b' has a <visual> but no <collision>, so it is not checked");
}
END_TEST

START_TEST(a_visual_mesh_is_opened_only_if_it_is_needed)
{
    put_text("arm.urdf", DRAWN(VISUAL(MESH("gone.dae"))));
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), CW_ERROR_FILE, "--ignore-visuals");
    def.ignore_visuals = true;
    load();
    def.ignore_visuals = false;
    put_text("arm.urdf", DRAWN(VISUAL(MESH("gone.dae")) "<collision><geometry>" BALL
                                                        "</geometry></collision>"));
    load();
    ck_assert_int_eq(link_at(1).geometry, CW_LINK_COLLISION);
}
END_TEST

/* The mesh is stretched along z, and then turned a quarter about z. */
START_TEST(a_gltf_mesh_needs_its_up_axis)
{
    put_text("sail.gltf", sample_gltf);
    put_text(
        "arm.urdf",
        "<robot><link name='a'/><link name='b'><collision><origin rpy='0 0 1.5707963'/>"
        "<geometry><mesh filename='sail.gltf' scale='1 1 3'/></geometry></collision></link>" JOINT(
            "j", "continuous", "a", "b", "") "</robot>");
    ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), CW_ERROR_ARGUMENT, "--gltf-up");
    def.gltf_up = CW_GLTF_UP_Y;
    load();
    ck_assert_int_eq(verdict_at(0, 0.1, 2.5), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(verdict_at(-0.8, 0.1, 0), CW_VERDICT_FREE);
    def.gltf_up = CW_GLTF_UP_Z;
    load();
    ck_assert_int_eq(verdict_at(0, 0.1, 2.5), CW_VERDICT_FREE);
    ck_assert_int_eq(verdict_at(-0.8, 0.1, 0), CW_VERDICT_BLOCKED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_link_that_is_only_drawn_meets_the_world);
    tcase_add_test(tests, a_visual_mesh_is_opened_only_if_it_is_needed);
    tcase_add_test(tests, a_gltf_mesh_needs_its_up_axis);
}
