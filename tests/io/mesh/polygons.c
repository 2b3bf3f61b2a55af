/* Faces of more than three corners. */
#include "samples.h"
#include "support/random.h"

enum {
    MOST_CORNERS = 64
};

typedef struct outline {
    int count;
    double points[MOST_CORNERS][3];
} outline;

/* Reads the face from corner `first`, going `step` (1 or -1) at a time, and checks that its
 * triangles' edges cancel down to the outline. */
static cw_mesh_def triangulated(const outline *face, int first, int step)
{
    const int n = face->count;
    sample file = text_sample("face.obj", "");
    for (int i = 0; i < n; i++)
        append_text(&file, "v %.17g %.17g %.17g\n", face->points[i][0], face->points[i][1],
                    face->points[i][2]);
    append_text(&file, "f");
    for (int i = 0; i < n; i++)
        append_text(&file, " %d", 1 + (first + n + i * step) % n);
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_int_eq(mesh.triangle_count, n - 2);

    int uses[MOST_CORNERS][MOST_CORNERS] = {{0}};
    for (int i = 0; i < 3 * (n - 2); i++)
        uses[mesh.triangles[i]][mesh.triangles[i - i % 3 + (i + 1) % 3]]++;
    for (int i = 0; i < n; i++)
        uses[i][(i + n + step) % n]--;
    bool cancels = true;
    for (int i = 0; i < n * n; i++)
        cancels = cancels && uses[i / n][i % n] == uses[i % n][i / n];
    ck_assert(cancels);
    return mesh;
}

/* Triangles that add up to the outline and all face its way cover it exactly. */
static void assert_covered_exactly(const outline *face, double least_area)
{
    for (int i = 0; i < 2 * face->count; i++) {
        const int step = i % 2 ? -1 : 1;
        const cw_mesh_def mesh = triangulated(face, i / 2, step);
        for (size_t k = 0; k < mesh.triangle_count; k++)
            ck_assert_double_ge(step * area_from_above(&mesh, k), least_area);
    }
}

START_TEST(stars_are_covered_exactly_flat_or_not)
{
    uint64_t seed = 3;
    for (int count = 4; count < 30; count++) {
        outline star = {.count = count};
        for (int i = 0; i < count; i++) {
            const double radius = random_between(&seed, 0.1, 1);
            star.points[i][0] = 4e6 + radius * cos(2 * M_PI * i / count);
            star.points[i][1] = radius * sin(2 * M_PI * i / count);
            star.points[i][2] = count % 2 * random_between(&seed, 0, 0.01);
        }
        assert_covered_exactly(&star, 0);
    }
}
END_TEST

START_TEST(a_comb_with_corners_in_line_has_no_slivers)
{
    const outline comb = {14,
                          {{0, 0},
                           {1, 0},
                           {3, 0},
                           {5, 0},
                           {5, 3},
                           {4, 3},
                           {4, 1},
                           {3, 1},
                           {3, 3},
                           {2, 3},
                           {2, 1},
                           {1, 1},
                           {1, 3},
                           {0, 3}}};
    assert_covered_exactly(&comb, 0.5);
}
END_TEST

START_TEST(a_bridged_hole_stays_open)
{
    const outline frame = {
        11,
        {{0, 0}, {3, 0}, {3, 3}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}};
    assert_covered_exactly(&frame, 0);
}
END_TEST

START_TEST(tangled_and_degenerate_outlines_keep_every_edge)
{
    uint64_t seed = 4;
    for (int round = 0; round < 300; round++) {
        outline tangle = {.count = 4 + round % 20};
        for (int i = 0; i < tangle.count; i++)
            for (int k = 0; k < round % 4; k++)
                tangle.points[i][k] = (double)(random_bits(&seed) % 4);
        triangulated(&tangle, 0, 1);
    }
}
END_TEST

START_TEST(both_sides_of_a_flat_face_are_cut_alike)
{
    const outline face = {6, {{0, 0}, {2, -1}, {4, 0}, {4, 2}, {2, 3}, {0, 2}}};
    uint64_t front = 0;
    for (int i = 0; i < 12; i++) {
        const cw_mesh_def mesh = triangulated(&face, i / 2, i % 2 ? -1 : 1);
        uint64_t cut = 0; /* a bit for each set of three corners */
        for (const uint32_t *t = mesh.triangles; t < mesh.triangles + 12; t += 3)
            cut |= UINT64_C(1) << (1 << t[0] | 1 << t[1] | 1 << t[2]);
        front = i == 0 ? cut : front;
        ck_assert_uint_eq(cut, front);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, stars_are_covered_exactly_flat_or_not);
    tcase_add_test(tests, a_comb_with_corners_in_line_has_no_slivers);
    tcase_add_test(tests, a_bridged_hole_stays_open);
    tcase_add_test(tests, tangled_and_degenerate_outlines_keep_every_edge);
    tcase_add_test(tests, both_sides_of_a_flat_face_are_cut_alike);
}
