/* Seeded scenes, against oracles that know nothing of patches, trees or slanted rays. */
#include "soup.h"

#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>
#include <string.h>

/* A placement of the scene: a shear, so that nothing lies along an axis, a scale and a shift. */
typedef struct placement {
    double shear, scale, shift;
} placement;

static const placement placements[] = {{0, 1, 0},   {0.37, 1, 0},      {0.37, 1e-6, 0},
                                       {0, 1, 5e6}, {0.37, 1e-3, 5e6}, {0.37, 1e13, 0}};

static void place(const placement *how, double point[3])
{
    for (int i = 0; i < 3; i++)
        point[i] += how->shear * point[(i + 1) % 3];
    for (int i = 0; i < 3; i++)
        point[i] = point[i] * how->scale + how->shift;
}

static cw_solid_set *placed_solids(soup *mesh, const placement *how)
{
    for (size_t t = 0; t < mesh->count; t++)
        for (int k = 0; k < 3; k++)
            place(how, mesh->corners[t][k]);
    return solids_of(mesh);
}

static void expect_side(const cw_solid_set *solids, const placement *how, const double point[3],
                        bool inside)
{
    double placed[3] = {point[0], point[1], point[2]};
    place(how, placed);
    const cw_side side = cw_solids_side(solids, placed, 0);
    if (side != (inside ? CW_SIDE_INSIDE : CW_SIDE_OUTSIDE))
        ck_abort_msg("side %d at %g %g %g", side, point[0], point[1], point[2]);
}

static bool holds(const block *box, const double point[3])
{
    for (int i = 0; i < 3; i++)
        if (point[i] < box->lower[i] || point[i] > box->upper[i])
            return false;
    return true;
}

START_TEST(hollow_boxes_are_a_union)
{
    enum {
        BOXES = 60
    };
    uint64_t seed = _i;
    soup mesh = {0};
    block outer[BOXES], inner[BOXES];
    for (int b = 0; b < BOXES; b++) {
        /* Boxes are all one size, so that none holds another's cavity. */
        for (int i = 0; i < 3; i++) {
            outer[b].lower[i] = random_between(&seed, 0, 8);
            outer[b].upper[i] = outer[b].lower[i] + 2;
            inner[b].lower[i] = outer[b].lower[i] + 0.05;
            inner[b].upper[i] = outer[b].upper[i] - 0.05;
        }
        add_box(&mesh, outer[b], OUTWARD);
        add_box(&mesh, inner[b], b % 2 ? INWARD : INWARD | FLIPPED_FACE);
    }
    cw_solid_set *solids = placed_solids(&mesh, &placements[_i]);
    for (int trial = 0; trial < 5000; trial++) {
        double point[3];
        for (int i = 0; i < 3; i++)
            point[i] = random_between(&seed, -1, 11);
        bool inside = false;
        for (int b = 0; b < BOXES; b++)
            inside |= holds(&outer[b], point) && !(b % 2 && holds(&inner[b], point));
        expect_side(solids, &placements[_i], point, inside);
    }
    free(solids);
}
END_TEST

enum {
    NODES = LATTICE * LATTICE * LATTICE,
    WORDS = 16,
    MOST = 64 * WORDS
};

/* A set of triangles, by their place in a soup. */
typedef struct bits {
    uint64_t words[WORDS];
} bits;

static void toggle(bits *set, size_t member)
{
    set->words[member / 64] ^= (uint64_t)1 << member % 64;
}

/* Subtracts rows of an echelon form. Returns the leading member of what is left, or -1. */
static int reduce(const bits rows[MOST], bits *set)
{
    for (int i = 0; i < MOST; i++) {
        if (!(set->words[i / 64] >> i % 64 & 1))
            continue;
        if (!(rows[i].words[i / 64] >> i % 64 & 1))
            return i;
        for (int w = 0; w < WORDS; w++)
            set->words[w] ^= rows[i].words[w];
    }
    return -1;
}

/* One equation for each edge: a closed set has an even number of the triangles there. */
static void edge_equations(const soup *mesh, bits rows[MOST])
{
    static bits at_edge[NODES][NODES];
    memset(at_edge, 0, sizeof at_edge);
    memset(rows, 0, MOST * sizeof *rows);
    for (size_t t = 0; t < mesh->count; t++) {
        int nodes[3];
        for (int k = 0; k < 3; k++) {
            const double *p = mesh->corners[t][k];
            nodes[k] = (int)(p[0] + LATTICE * (p[1] + LATTICE * p[2]));
        }
        for (int k = 0; k < 3; k++) {
            toggle(&at_edge[nodes[k]][nodes[(k + 1) % 3]], t);
            toggle(&at_edge[nodes[(k + 1) % 3]][nodes[k]], t);
        }
    }
    for (int a = 0; a < NODES; a++) {
        for (int b = 0; b < a; b++) {
            const int leader = reduce(rows, &at_edge[a][b]);
            if (leader >= 0)
                rows[leader] = at_edge[a][b];
        }
    }
}

/* The triangles straight above a point. Those of a box are level or upright. */
static bits triangles_above(const soup *mesh, const double p[3])
{
    bits above = {{0}};
    for (size_t t = 0; t < mesh->count; t++) {
        int turns = 0;
        for (int k = 0; k < 3; k++) {
            const double *a = mesh->corners[t][k], *b = mesh->corners[t][(k + 1) % 3];
            const double turn = (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
            turns += (turn > 0) - (turn < 0);
        }
        if (abs(turns) == 3 && mesh->corners[t][0][2] > p[2])
            toggle(&above, t);
    }
    return above;
}

START_TEST(a_point_is_inside_if_any_closed_set_encloses_it)
{
    /* No closed set is crossed an odd number of times just when the edges' equations say so. */
    static bits rows[MOST];
    uint64_t seed = _i;
    int inside_count = 0, total = 0;
    for (int scene = 0; scene < 150; scene++) {
        soup mesh = lattice_tangle(&seed);
        edge_equations(&mesh, rows);
        double points[27][3];
        bool inside[27];
        for (int i = 0; i < 27; i++, total++) {
            const int cell[3] = {i % 3, i / 3 % 3, i / 9};
            for (int k = 0; k < 3; k++)
                points[i][k] = cell[k] + random_between(&seed, 0.1, 0.9);
            bits above = triangles_above(&mesh, points[i]);
            inside[i] = reduce(rows, &above) >= 0;
            inside_count += inside[i];
        }
        cw_solid_set *solids = placed_solids(&mesh, &placements[_i]);
        for (int i = 0; i < 27; i++)
            expect_side(solids, &placements[_i], points[i], inside[i]);
        free(solids);
    }
    ck_assert(inside_count > total / 5 && inside_count < total * 4 / 5);
}
END_TEST

START_TEST(glued_voxels_are_each_a_small_solid)
{
    enum {
        WIDE = 24,
        HIGH = 8
    };
    uint64_t seed = _i;
    soup mesh = {0};
    int heights[WIDE][WIDE];
    for (int x = 0; x < WIDE; x++) {
        for (int y = 0; y < WIDE; y++) {
            heights[x][y] = (int)(random_bits(&seed) % (HIGH + 1));
            for (int z = 0; z < heights[x][y]; z++)
                add_box(&mesh, (block){{x, y, z}, {x + 1, y + 1, z + 1}},
                        _i % 2 ? OUTWARD : UNLIKE_DIAGONALS);
        }
    }
    const size_t triangle_count = mesh.count;
    cw_solid_set *solids = placed_solids(&mesh, &placements[_i]);
    ck_assert_uint_lt(solids->bytes, 80 * triangle_count);
    for (int x = 0; x < WIDE; x++)
        for (int y = 0; y < WIDE; y++)
            for (int z = 0; z <= HIGH; z++)
                expect_side(solids, &placements[_i], POINT(x + 0.5, y + 0.5, z + 0.5),
                            z < heights[x][y]);
    free(solids);
}
END_TEST

static cw_solid_set *tetrahedron(const double o[3], const double a[3], const double b[3],
                                 const double c[3])
{
    soup mesh = {0};
    add_triangle(&mesh, a, b, c);
    add_triangle(&mesh, o, b, a);
    add_triangle(&mesh, o, c, b);
    add_triangle(&mesh, o, a, c);
    return solids_of(&mesh);
}

START_TEST(a_point_within_rounding_of_a_face_is_never_put_on_the_wrong_side)
{
    /* Whole numbers near 2^50, so that the slanted face x + y + z = size is known exactly. */
    uint64_t seed = 1;
    int sure = 0;
    for (int trial = 0; trial < 4000; trial++) {
        const double size = floor(random_between(&seed, 0x1p49, 1e15));
        const double o[] = {0, 0, 0}, a[] = {size, 0, 0}, b[] = {0, size, 0}, c[] = {0, 0, size};
        cw_solid_set *solids = tetrahedron(o, a, b, c);
        const double x = floor(random_between(&seed, 0.1, 0.4) * size);
        const double y = floor(random_between(&seed, 0.1, 0.4) * size);
        const int beyond = trial % 9 - 4;
        const cw_side side = cw_solids_side(solids, POINT(x, y, size - x - y + beyond), 0);
        ck_assert(side != CW_SIDE_INSIDE || beyond < 0);
        ck_assert(side != CW_SIDE_OUTSIDE || beyond > 0);
        sure += side != CW_SIDE_UNSURE;
        free(solids);
    }
    ck_assert_int_gt(sure, 3000);
}
END_TEST

START_TEST(a_ray_through_an_edge_is_given_up_for_another)
{
    const double o[] = {1, 1, 1}, a[] = {0, 1, 1}, b[] = {1, 0, 1}, c[] = {1, 1, 0};
    cw_solid_set *solids = tetrahedron(o, a, b, c);
    const cw_ray ray = cw_ray_for(0);
    uint64_t seed = 2;
    for (int trial = 0; trial < 2000; trial++) {
        /* Step back along the first ray from the edge that it leaves by. */
        const double along = random_between(&seed, 0.5, 0.9);
        const double back = along * random_between(&seed, 0.1, 0.99);
        double point[3];
        point[ray.x] = 1 - back * ray.slope[0];
        point[ray.y] = 1 - back * ray.slope[1];
        point[ray.z] = along - back;
        expect_side(solids, &placements[0], point, point[0] + point[1] + point[2] > 2);
    }
    free(solids);
}
END_TEST

START_TEST(each_part_has_one_probe_and_a_ball_finds_it)
{
    enum {
        PARTS = 500
    };
    const placement *how = &placements[_i];
    uint64_t seed = _i;
    soup mesh = {0};
    double points[PARTS][3];
    for (int p = 0; p < PARTS; p++) {
        double corners[5][3];
        for (int k = 0; k < 5; k++) {
            random_unit(&seed, 3, corners[k]);
            place(how, corners[k]);
        }
        /* A repeat, so that indices as given differ from those kept, and a part joined at a point.
         */
        add_triangle(&mesh, corners[0], corners[1], corners[2]);
        add_triangle(&mesh, corners[0], corners[1], corners[2]);
        add_triangle(&mesh, corners[3], corners[4], corners[2]);
        memcpy(points[p], corners[0], sizeof *points);
    }
    cw_solid_set *solids;
    ASSERT_OK(try_solids(&mesh, true, &solids, &error));
    for (int trial = 0; trial < 100; trial++) {
        const double *centre = points[trial];
        const double radius = how->scale * trial / 20;
        int seen[PARTS] = {0};
        uint32_t cursor = 0;
        for (const cw_probe *probe;
             (probe = cw_solids_next_probe(solids, centre, radius, &cursor));)
            seen[probe->piece / 3] += probe->point[0] == points[probe->piece / 3][0] ? 1 : 2;
        for (int p = 0; p < PARTS; p++) {
            const double *q = points[p];
            const double distance =
                hypot(q[0] - centre[0], hypot(q[1] - centre[1], q[2] - centre[2]));
            if (seen[p] != (distance <= radius))
                ck_abort_msg("part %d was seen %d times in trial %d", p, seen[p], trial);
        }
    }
    free(solids);
    free(mesh.corners);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = sizeof placements / sizeof *placements;
    tcase_add_loop_test(tests, hollow_boxes_are_a_union, 0, count);
    tcase_add_loop_test(tests, a_point_is_inside_if_any_closed_set_encloses_it, 0, count);
    tcase_add_loop_test(tests, glued_voxels_are_each_a_small_solid, 0, count);
    tcase_add_test(tests, a_point_within_rounding_of_a_face_is_never_put_on_the_wrong_side);
    tcase_add_test(tests, a_ray_through_an_edge_is_given_up_for_another);
    tcase_add_loop_test(tests, each_part_has_one_probe_and_a_ball_finds_it, 0, count);
}
