/* Lines and points are triangles without area, in every format that has them. */
#include "io/path/folder.h"
#include "samples.h"

#include <clearway/io.h>

#define DAE_INPUT "<input semantic='VERTEX' source='#v' offset='0'/>"
#define PLY_FACE "face 1\nproperty list uchar int vertex_indices"

/* Each edits the square, whose corners are 0 to 3, and lists the corners of what it then holds. */
static const struct {
    int square;
    const char *edits[2][2];
    const char *triangles;
} cases[] = {
    {0, {{"s off", "l 1/1 3/1 -1"}}, "022 233 301 123 "},
    {0, {{"s off", "p 2 -1"}}, "111 333 301 123 "},
    {0, {{"f 1", "l 1"}}, "011 122 233 "},
    {3, {{"4 0 1 2 3", "2 1 3"}}, "133 "},
    {3, {{"4 0 1 2 3", "1 2"}}, "222 "},
    {3, {{"face 1", "edge 1"}}, "011 122 233 "},
    {3,
     {{"end_header", "element edge 1\nproperty int vertex2\nproperty uchar red\n"
                     "property int vertex1\nend_header"},
      {"4 0 1 2 3\n", "4 0 1 2 3\n3 255 1\n"}},
     "301 123 133 "},
    {SQUARE_DAE,
     {{"<polylist", "<lines count='2'>" DAE_INPUT "<p>0 2 1 3</p></lines><polylist"}},
     "022 133 301 123 "},
    {SQUARE_DAE,
     {{"<polylist",
       "<linestrips count='2'>" DAE_INPUT "<p>0 2 1</p><p>3 1</p></linestrips><polylist"}},
     "022 211 311 301 123 "},
    {SQUARE_DAE, {{"count='1'", "count='2'"}, {"<vcount>4", "<vcount>1 3"}}, "000 123 "},
    {SQUARE_GLTF, {{"\"indices\":1", "\"mode\":0"}}, "000 111 222 333 "},
    {SQUARE_GLTF, {{"\"indices\":1", "\"indices\":1,\"mode\":1"}}, "011 200 233 "},
    {SQUARE_GLTF, {{"\"indices\":1", "\"mode\":2"}}, "011 122 233 300 "},
    {SQUARE_GLTF, {{"\"indices\":1", "\"mode\":3"}}, "011 122 233 "},
};

START_TEST(lines_and_points_are_kept)
{
    sample file = square_sample(cases[_i].square);
    for (int k = 0; k < 2 && cases[_i].edits[k][0]; k++)
        replace(&file, cases[_i].edits[k][0], cases[_i].edits[k][1]);
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    sample found = text_sample("", "");
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++)
        append_text(&found, i % 3 == 2 ? "%u " : "%u", mesh.triangles[i]);
    ck_assert_str_eq(found.bytes, cases[_i].triangles);
}
END_TEST

START_TEST(a_ply_of_edges_is_a_mesh_unless_it_may_be_a_cloud)
{
    sample file = square_sample(3);
    replace(&file, PLY_FACE, "edge 2\nproperty int vertex1\nproperty int vertex2");
    replace(&file, "4 0 1 2 3", "0 1\n2 3");
    ck_assert_uint_eq(mesh_of(&file, NULL).triangle_count, 2);
    put_text("wires.ply", file.bytes);
    ck_assert(!cw_cloud_file_is_cloud("wires.ply"));
    replace(&file, "\n2 3", "\n1 3");
    assert_refused(&file, CW_ERROR_UNSUPPORTED, "vertex 2 is on no edge");
}
END_TEST

/* The verdict for a small triangle that slides along x, at y = z = 1. */
static cw_verdict slide(const char *world, double from_x, double to_x)
{
    put_text("robot.obj", "v 0 -.1 -.1\nv 0 .1 -.1\nv 0 0 .1\nf 1 2 3\n");
    put_text("world.obj", world);
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "robot.obj";
    def.world_file = "world.obj";
    cw_scene *scene;
    ASSERT_OK(cw_scene_load(&def, &scene, &error));
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(info.robot, info.world, NULL, &checker, &error));
    const double from[] = {from_x, 1, 1, 0, 0, 0, 1}, to[] = {to_x, 1, 1, 0, 0, 0, 1};
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_motion(checker, from, to, &result, &error));
    cw_checker_destroy(checker);
    cw_scene_destroy(scene);
    return result.verdict;
}

START_TEST(a_wire_and_a_point_block)
{
    static const char *const worlds[] = {"v 5 1 0\nv 5 1 9\nl 1 2\n", "v 5 1 1\np 1\n"};
    ck_assert_int_eq(slide(worlds[_i], 0, 4.9), CW_VERDICT_FREE);
    ck_assert_int_eq(slide(worlds[_i], 0, 9), CW_VERDICT_BLOCKED);
}
END_TEST

START_TEST(lines_on_a_solid_do_not_open_it)
{
    ck_assert_int_eq(slide("v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nv -1 -1 -1\n"
                           "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\nl 5 1 2 3\np 4\n",
                           1, 2),
                     CW_VERDICT_BLOCKED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, lines_and_points_are_kept, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, a_ply_of_edges_is_a_mesh_unless_it_may_be_a_cloud);
    tcase_add_loop_test(tests, a_wire_and_a_point_block, 0, 2);
    tcase_add_test(tests, lines_on_a_solid_do_not_open_it);
}
