/* Collada and glTF: units, axes, nodes and what rounding loses. */
#include "io/path/folder.h"
#include "samples.h"
#include "support/random.h"

#include <sys/stat.h>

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
        ck_assert_double_lt(mesh.uncertainty, 7 * x * 1e-11);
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
                                                {"trifans", "1", "<p>0 1 2 3</p>"},
                                                {"tristrips", "1", "<p>0 1 3 2</p>"},
                                                {"tristrips", "2", "<p>0 1 2</p><p>0 2 3</p>"}};
    const char *const *it = primitives[_i];
    sample more = text_sample("", "</polylist>");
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

START_TEST(collada_positions_follow_their_accessor)
{
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "count='12'>0 0 -3 2 0 -3\n2 2 -3 0 2 -3",
            "count='17'>9 -3 9 0 0 -3 9 2 0 -3 9 2 2 -4 9 0 2");
    replace(&file, "stride='3'>", "stride='4' offset='1'><param name='Z'/><param/>");
    replace(&file, "<param name='Z' type='float'/>", "");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    assert_has_vertex(&mesh, 2, 0, -3);
    assert_has_vertex(&mesh, 0, 2, -4);
}
END_TEST

/* The first has the indices 0 1 2 0 2 3, and the second none. */
START_TEST(gltf_strips_and_fans_give_their_triangles)
{
    static const double areas[2][4] = {{2, -2, 0, -2}, {2, 2}};
    sample file = square_sample(SQUARE_GLTF);
    replace(&file, "\"indices\":1", _i ? "\"mode\":6" : "\"indices\":1,\"mode\":5");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_uint_eq(mesh.triangle_count, _i ? 2 : 4);
    for (size_t i = 0; i < mesh.triangle_count; i++)
        ck_assert_double_eq(area_from_above(&mesh, i), areas[_i][i]);
}
END_TEST

START_TEST(gltf_may_write_whole_numbers_as_decimals)
{
    sample file = square_sample(SQUARE_GLTF);
    replace(&file, "\"mesh\":0", "\"mesh\":0.0");
    replace(&file, "\"count\":6", "\"count\":0.6e1");
    replace(&file, "5126", "5126.0");
    ck_assert_uint_eq(mesh_of(&file, NULL).triangle_count, 2);
    replace(&file, "0.6e1", "6.5");
    assert_refused(&file, CW_ERROR_FORMAT, "'count'");
}
END_TEST

/* It is not sought in the working directory, and may be longer than the glTF says. */
START_TEST(a_gltf_buffer_may_lie_beside_its_file)
{
    const sample packed = square_sample(SQUARE_GLB);
    sample file = square_sample(SQUARE_GLTF);
    replace(&file, "data:", "the%20square+.bin\",\"name\":\"");
    enter_folder();
    ck_assert_int_eq(mkdir("in", 0700), 0);
    put_text("in/square.gltf", file.bytes);
    FILE *stream = fopen("the square+.bin", "wb");
    ck_assert(stream && fwrite(packed.bytes + packed.size - 60, 64, 1, stream) && !fclose(stream));
    cw_mesh_file *contents;
    ASSERT_FAILS(cw_mesh_file_read("in/square.gltf", NULL, &contents, &error), CW_ERROR_FILE,
                 "in/the square+.bin");
    ck_assert_int_eq(rename("the square+.bin", "in/the square+.bin"), 0);
    ASSERT_OK(cw_mesh_file_read("in/square.gltf", NULL, &contents, &error));
    leave_folder();
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    cw_mesh_file_get_mesh(contents, &mesh);
    ck_assert_double_eq(area_from_above(&mesh, 0) + area_from_above(&mesh, 1), 4);
    cw_mesh_file_destroy(contents);
}
END_TEST

START_TEST(damage_outside_the_geometry_does_no_harm)
{
    sample file = square_sample(_i ? SQUARE_GLTF : SQUARE_DAE);
    if (_i) {
        replace(
            &file, "{",
            "{\"images\":[{\"bufferView\":1,\"mimeType\":\"png\"}],\"textures\":[{\"source\":0}],"
            "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],");
        replace(&file, "\"indices\"", "\"material\":0,\"indices\"");
    } else {
        replace(&file, "<scale>", "<scale sid='p'>");
        replace(
            &file, "<scene>",
            "<library_animations><animation><source id='k'><float_array id='q' "
            "count='1'>0</float_array>"
            "<technique_common><accessor source='#q' count='9'><param type='float'/></accessor>"
            "</technique_common></source><sampler id='z'><input semantic='INPUT' source='#k'/>"
            "<input semantic='OUTPUT' source='#k'/></sampler><channel source='#z' target='n/p.X'/>"
            "</animation></library_animations><scene>");
    }
    ck_assert_uint_eq(mesh_of(&file, NULL).triangle_count, 2);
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
    tcase_add_loop_test(tests, every_collada_primitive_gives_its_triangles, 0, 5);
    tcase_add_test(tests, gltf_nodes_compose_in_doubles);
    tcase_add_test(tests, collada_positions_follow_their_accessor);
    tcase_add_loop_test(tests, gltf_strips_and_fans_give_their_triangles, 0, 2);
    tcase_add_test(tests, gltf_may_write_whole_numbers_as_decimals);
    tcase_add_test(tests, a_gltf_buffer_may_lie_beside_its_file);
    tcase_add_loop_test(tests, damage_outside_the_geometry_does_no_harm, 0, 2);
    tcase_add_test(tests, a_mirrored_face_keeps_its_outside);
}
