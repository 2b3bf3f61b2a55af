/* The rules of docs/reference/geometry.md, on scenes that can be checked by hand. */
#include "soup.h"

#include "support/runner.h"

#include <stdlib.h>
#include <string.h>

#define IN CW_SIDE_INSIDE
#define OUT CW_SIDE_OUTSIDE
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Cubes along the diagonal, and the side of the points (d, d, d) for d = 0.5, 1.5 and so on. */
static const struct {
    const char *name;
    struct {
        double lower, upper;
        int style;
    } cubes[4];
    const char *sides;
} scenes[] = {
    {"outward", {{1, 2, OUTWARD}}, ".#."},
    {"inward alone", {{1, 2, INWARD}}, ".#."},
    {"double-sided", {{1, 2, DOUBLE_SIDED}}, ".#."},
    {"flipped face", {{1, 2, FLIPPED_FACE}}, ".#."},
    {"lidless", {{1, 2, LIDLESS}}, "..."},
    {"repeated", {{1, 2, OUTWARD}, {1, 2, OUTWARD}}, ".#."},
    {"repeated, cut otherwise", {{1, 2, OUTWARD}, {1, 2, UNLIKE_DIAGONALS}}, ".#."},
    {"sharing a vertex", {{0, 1, OUTWARD}, {1, 2, INWARD}}, "##."},
    {"overlapping", {{0, 2, OUTWARD}, {1, 3, OUTWARD}}, "###."},
    {"outward in outward", {{0, 3, OUTWARD}, {1, 2, OUTWARD}}, "###."},
    {"cavity", {{0, 3, OUTWARD}, {1, 2, INWARD}}, "#.#."},
    {"cavity given first", {{1, 2, INWARD}, {0, 3, OUTWARD}}, "#.#."},
    {"thin walls", {{1 - 1e-12, 2 + 1e-12, OUTWARD}, {1, 2, INWARD}}, "..."},
    {"double-sided within", {{0, 3, OUTWARD}, {1, 2, INWARD | DOUBLE_SIDED}}, "###."},
    {"double-sided around", {{0, 3, DOUBLE_SIDED}, {1, 2, INWARD}}, "###."},
    {"flipped face within", {{0, 3, OUTWARD}, {1, 2, INWARD | FLIPPED_FACE}}, "###."},
    {"inward in inward", {{0, 3, INWARD}, {1, 2, INWARD}}, "###."},
    {"poking out", {{0, 3, OUTWARD}, {1, 4, INWARD}}, "####."},
    {"touching the wall", {{0, 3, OUTWARD}, {1, 3, INWARD}}, "###."},
    {"solid in a cavity", {{0, 5, OUTWARD}, {1, 4, INWARD}, {2, 3, OUTWARD}}, "#.#.#."},
    {"inward in a cavity", {{0, 5, OUTWARD}, {1, 4, INWARD}, {2, 3, INWARD}}, "#.#.#."},
    {"inward on a cavity's floor", {{0, 5, OUTWARD}, {1, 4, INWARD}, {1, 2, INWARD}}, "##..#."},
    {"overlapping cavities", {{0, 5, OUTWARD}, {1, 3, INWARD}, {2, 4, INWARD}}, "#...#."},
    {"solid across a cavity", {{0, 4, OUTWARD}, {1, 3, INWARD}, {2, 5, OUTWARD}}, "#.###."},
    {"hollow in a solid", {{0, 5, OUTWARD}, {1, 4, OUTWARD}, {2, 3, INWARD}}, "#####."},
    {"hollow in a cavity",
     {{0, 7, OUTWARD}, {1, 6, INWARD}, {2, 5, OUTWARD}, {3, 4, INWARD}},
     "#.#.#.#."},
};

START_TEST(cubes_follow_the_rules)
{
    soup mesh = {0};
    for (int i = 0; i < 4 && scenes[_i].cubes[i].upper > 0; i++)
        add_box(&mesh, cube(scenes[_i].cubes[i].lower, scenes[_i].cubes[i].upper),
                scenes[_i].cubes[i].style);
    cw_solid_set *solids = solids_of(&mesh);
    for (int i = 0; scenes[_i].sides[i]; i++)
        ck_assert_msg(cw_solids_side(solids, POINT(i + 0.5, i + 0.5, i + 0.5), 0) ==
                          (scenes[_i].sides[i] == '#' ? IN : OUT),
                      "%s, at %g", scenes[_i].name, i + 0.5);
    free(solids);
}
END_TEST

START_TEST(fins_and_degenerate_triangles_change_nothing)
{
    soup mesh = {0};
    add_box(&mesh, cube(0, 6), OUTWARD);
    add_box(&mesh, cube(2, 4), INWARD);
    add_triangle(&mesh, POINT(0, 0, 0), POINT(6, 0, 0), POINT(3, -2, -2));
    add_triangle(&mesh, POINT(2, 2, 2), POINT(4, 2, 2), POINT(3, 1, 1));
    add_triangle(&mesh, POINT(0, 0, 0), POINT(0, 6, 0), POINT(0, 6, 0));
    add_triangle(&mesh, POINT(0, 0, 0), POINT(0, 0, 3), POINT(0, 0, 6));
    add_triangle(&mesh, POINT(6, 6, 6), POINT(6, 6, 6), POINT(6, 6, 6));
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_uint_eq(solids->solid_count, 1);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1, 1, 1), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(3, 3, 3), 0), OUT);
    ck_assert_int_eq(cw_solids_side(solids, POINT(3, -1, -0.5), 0), OUT);
    free(solids);
}
END_TEST

START_TEST(open_shells_are_counted)
{
    soup mesh = {0};
    add_box(&mesh, cube(0, 1), OUTWARD);
    add_box(&mesh, cube(2, 3), LIDLESS);
    add_triangle(&mesh, POINT(0, 0, 0), POINT(1, 0, 0), POINT(0, -2, -2)); /* a fin */
    add_triangle(&mesh, POINT(5, 5, 5), POINT(6, 5, 5), POINT(6, 5, 5));   /* a segment */
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_uint_eq(solids->open_count, 2);
    free(solids);
}
END_TEST

START_TEST(a_collinear_triangle_closes_a_seam)
{
    /* A tetrahedron, with one face cut at the middle of an edge. */
    const double a[] = {0, 0, 0}, b[] = {4, 4, 0}, c[] = {0, 4, 0}, d[] = {0, 4, 4};
    const double middle[] = {2, 2, 0};
    soup mesh = {0};
    add_triangle(&mesh, a, c, middle);
    add_triangle(&mesh, middle, c, b);
    add_triangle(&mesh, a, middle, b);
    add_triangle(&mesh, a, b, d);
    add_triangle(&mesh, b, c, d);
    add_triangle(&mesh, c, a, d);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1, 3, 1), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(2, 2 + 1e-9, 1e-10), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(2, 2 - 1e-9, 0), 0), OUT);
    ck_assert_int_eq(cw_solids_side(solids, middle, 0), CW_SIDE_UNSURE);
    free(solids);
}
END_TEST

START_TEST(a_hollow_block_keeps_its_cavity_when_glued_to_another)
{
    soup mesh = {0};
    add_box(&mesh, cube(0, 3), _i ? UNLIKE_DIAGONALS : OUTWARD);
    add_box(&mesh, (block){{3, 0, 0}, {6, 3, 3}}, OUTWARD);
    add_box(&mesh, cube(1, 2), INWARD);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0.5, 1.5, 1.5), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1.5, 1.5, 1.5), 0), OUT);
    ck_assert_int_eq(cw_solids_side(solids, POINT(4.5, 1.5, 1.5), 0), IN);
    free(solids);
}
END_TEST

/* Two cones over a ring of points in the plane z = 0, which is outward if the ring turns left. */
static void add_spindle(soup *mesh, double (*ring)[3], int count, double height)
{
    for (int i = 0; i < count; i++) {
        add_triangle(mesh, ring[i], ring[(i + 1) % count], POINT(0, 0, height));
        add_triangle(mesh, ring[(i + 1) % count], ring[i], POINT(0, 0, -height));
    }
}

START_TEST(a_shell_that_overlaps_itself_is_solid_there)
{
    /* The middle of a five-pointed star is enclosed twice. */
    double star[5][3];
    for (int i = 0; i < 5; i++)
        for (int k = 0; k < 3; k++)
            star[i][k] = POINT(cos(0.8 * M_PI * i), sin(0.8 * M_PI * i), 0)[k];
    soup mesh = {0};
    add_spindle(&mesh, star, 5, 1);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0, 0, 0), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0.7, 0, 0), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(-0.7, 0, 0), 0), OUT);
    free(solids);
}
END_TEST

START_TEST(an_inward_shell_across_a_notch_is_solid)
{
    /* Every vertex of the bar is inside the dart, but its middle is not. */
    double dart[4][3] = {{0, -10, 0}, {10, 10, 0}, {0, 1, 0}, {-10, 10, 0}};
    soup mesh = {0};
    add_spindle(&mesh, dart, 4, 10);
    const double y = _i ? 3 : -1;
    add_box(&mesh, (block){{-4, y, -0.1}, {4, y + 0.2, 0.1}}, INWARD);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(3.9, y + 0.1, 0), 0), _i ? IN : OUT);
    free(solids);
}
END_TEST

START_TEST(points_on_a_surface_and_nan_are_unsure)
{
    soup mesh = {0};
    add_box(&mesh, cube(0, 1), OUTWARD);
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0, 0, 0), 0), CW_SIDE_UNSURE);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1, 0.3, 0.6), 0), CW_SIDE_UNSURE);
    ck_assert_int_eq(cw_solids_side(solids, POINT(9, NAN, 0.5), 0), CW_SIDE_UNSURE);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1 - 0x1p-53, 0.3, 0.6), 0), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1 + 0x1p-52, 0.3, 0.6), 0), OUT);
    ck_assert_int_eq(cw_solids_side(solids, POINT(INFINITY, 0.3, 0.6), 0), OUT);
    free(solids);
}
END_TEST

START_TEST(welding_keeps_the_first_of_each_vertex_and_triangle)
{
    const double vertices[] = {9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0, 0, -0.0, 0, 0, 1};
    const uint32_t triangles[] = {1, 2, 3, 2, 3, 4, 1, 2, 5, 5, 2, 4, 1, 4, 2};
    const cw_mesh_def def = {sizeof def, vertices, 6, triangles, 5, 0, false};
    cw_welded mesh;
    ASSERT_OK(cw_weld(&def, &mesh, &error));
    ck_assert_uint_eq(mesh.vertex_count, 4);
    ck_assert_uint_eq(mesh.triangle_count, 3);
    const uint32_t kept[3][3] = {{0, 1, 2}, {0, 1, 3}, {0, 0, 1}}, source[] = {0, 2, 4};
    ck_assert(memcmp(mesh.triangles, kept, sizeof kept) == 0);
    ck_assert(memcmp(mesh.source, source, sizeof source) == 0);
    ck_assert(!mesh.double_sided[0] && mesh.double_sided[1]);
    cw_welded_free(&mesh);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cubes_follow_the_rules, 0, COUNT(scenes));
    tcase_add_test(tests, fins_and_degenerate_triangles_change_nothing);
    tcase_add_test(tests, open_shells_are_counted);
    tcase_add_test(tests, a_collinear_triangle_closes_a_seam);
    tcase_add_loop_test(tests, a_hollow_block_keeps_its_cavity_when_glued_to_another, 0, 2);
    tcase_add_test(tests, a_shell_that_overlaps_itself_is_solid_there);
    tcase_add_loop_test(tests, an_inward_shell_across_a_notch_is_solid, 0, 2);
    tcase_add_test(tests, points_on_a_surface_and_nan_are_unsure);
    tcase_add_test(tests, welding_keeps_the_first_of_each_vertex_and_triangle);
}
