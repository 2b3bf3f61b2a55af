/* Collada and glTF: units, axes, nodes and what rounding loses. */
#include "samples.h"
#include "support/random.h"

static void assert_has_vertex(const cw_mesh_def *mesh, long double x, long double y, long double z)
{
    long double least = INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const double *p = mesh->vertices + 3 * i;
        least = fminl(least, hypotl(hypotl(p[0] - x, p[1] - y), p[2] - z));
    }
    ck_assert_ldouble_le(least, mesh->uncertainty);
}

START_TEST(collada_is_scaled_always_and_turned_on_request)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "meter='1'", "meter='0.0254'");
    cw_mesh_file_def def = CW_MESH_FILE_DEF_INIT;
    cw_mesh_def mesh = mesh_of(&file, &def);
    assert_has_vertex(&mesh, 0, 0.0508L, -0.0762L);
    def.y_up = true;
    mesh = mesh_of(&file, &def);
    assert_has_vertex(&mesh, 0, -0.0762L, -0.0508L);
    replace(&file, "Z_UP", "X_UP");
    mesh = mesh_of(&file, &def);
    assert_has_vertex(&mesh, -0.0508L, 0, -0.0762L);
}
END_TEST

START_TEST(collada_may_have_decimal_commas)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "0 0 -3", "0,25 0 -3");
    replace(&file, "<scale>1", "<scale>1,5");
    replace(&file, "meter='1'", "meter='1,0'");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    assert_has_vertex(&mesh, 0.375L, 0, -3);
}
END_TEST

START_TEST(offsets_that_cancel_lose_almost_nothing)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "<scale>1 1 1</scale>",
            "<translate>5000000.1 0 0</translate><rotate>0 0 2 90</rotate>"
            "<matrix>1 0 0 0 0 1 0 5000000 0 0 1 0 0 0 0 1</matrix>");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    assert_has_vertex(&mesh, 0.1L, 2, -3);
    ck_assert_double_lt(mesh.uncertainty, 1e-5);
}
END_TEST

START_TEST(uncertainty_covers_the_numbers_as_written)
{
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        const double x = random_between(&seed, 10, 1000) * pow(10, i % 7);
        const double turn = random_between(&seed, -720, 720);
        sample point = text_sample("", "");
        sample steps = text_sample("", "");
        append_text(&point, i % 2 ? "%.17e 0 0" : "%.17g 0 0", x);
        append_text(&steps, "<rotate>0 0 1 %.17g</rotate><scale>7 7 7</scale>", turn);
        sample file = square_sample(SQUARE_DAE);
        replace(&file, "0 0 -3", point.bytes);
        replace(&file, "<scale>1 1 1</scale>", steps.bytes);
        const cw_mesh_def mesh = mesh_of(&file, NULL);
        const long double angle = turn * acosl(-1) / 180;
        assert_has_vertex(&mesh, 7 * x * cosl(angle), 7 * x * sinl(angle), 0);
        ck_assert_double_lt(mesh.uncertainty, 7 * x * 1e-6);
    }
}
END_TEST

START_TEST(instances_are_placed_and_cameras_are_passed_over)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "</visual_scene>",
            "<node><translate>10 0 0</translate><instance_node url='#n'/>"
            "<node><lookat>0 0 9 0 0 0 0 1 0</lookat></node></node></visual_scene>");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_uint_eq(mesh.triangle_count, 4);
    assert_has_vertex(&mesh, 2, 2, -3);
    assert_has_vertex(&mesh, 12, 2, -3);
}
END_TEST

START_TEST(every_collada_primitive_gives_its_triangles)
{
    static const char *const primitives[][3] = {{"triangles", "2", "<p>0 1 2 0 2 3</p>"},
                                                {"polygons", "2", "<p>0 1 2</p><p>0 2 3</p>"},
                                                {"tristrips", "1", "<p>0 1 3 2</p>"},
                                                {"tristrips", "2", "<p>0 1 2</p><p>0 2 3</p>"}};
    const char *const *it = primitives[_i];
    sample more = text_sample("", "</polylist><lines count='1'><input semantic='VERTEX' "
                                  "source='#v' offset='0'/><p>0 2</p></lines>");
    append_text(&more, "<%s count='%s'><input semantic='VERTEX' source='#v' offset='0'/>%s</%s>",
                it[0], it[1], it[2], it[0]);
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "</polylist>", more.bytes);
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_uint_eq(mesh.triangle_count, 4);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq(area_from_above(&mesh, i), 2);
}
END_TEST

START_TEST(gltf_nodes_compose_in_doubles)
{
    sample file = square_sample(SQUARE_GLTF);
    replace(&file, "\"scene\":0,\"scenes\":[{\"nodes\":[0]", "\"scenes\":[{\"nodes\":[1,2]");
    replace(
        &file, "{\"mesh\":0}",
        "{\"mesh\":0,\"translation\":[0.1,0,0],\"rotation\":[0,0,0.7071,0.7071],\"scale\":[2,1,1]},"
        "{\"children\":[0],\"matrix\":[1,0,0,0,0,1,0,0,0,0,1,0,5000000,0,0,1]},{\"mesh\":0}");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_uint_eq(mesh.triangle_count, 4);
    assert_has_vertex(&mesh, 4999998.1L, 4, -3);
    assert_has_vertex(&mesh, 2, 2, -3);
    ck_assert_double_lt(mesh.uncertainty, 1e-5);
}
END_TEST

START_TEST(a_mirrored_face_keeps_its_outside)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "<scale>1", "<scale>-1");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    assert_has_vertex(&mesh, -2, 2, -3);
    ck_assert_double_eq(area_from_above(&mesh, 0) + area_from_above(&mesh, 1), 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, collada_is_scaled_always_and_turned_on_request);
    tcase_add_test(tests, collada_may_have_decimal_commas);
    tcase_add_test(tests, offsets_that_cancel_lose_almost_nothing);
    tcase_add_test(tests, uncertainty_covers_the_numbers_as_written);
    tcase_add_test(tests, instances_are_placed_and_cameras_are_passed_over);
    tcase_add_loop_test(tests, every_collada_primitive_gives_its_triangles, 0, 4);
    tcase_add_test(tests, gltf_nodes_compose_in_doubles);
    tcase_add_test(tests, a_mirrored_face_keeps_its_outside);
}
