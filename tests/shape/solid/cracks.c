/* Cracked meshes whose insides are known from how they were made. */
#include "soup.h"

#include "support/queries.h"
#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>
#include <string.h>

#define IN CW_SIDE_INSIDE
#define OUT CW_SIDE_OUTSIDE
#define TOLERANCE 1e-4

enum {
    TRIALS = 48
};

/* How a box is cracked. These may be combined. */
enum {
    T_JUNCTIONS = 1, /* each face is its own grid */
    LOOSE_FACES = 2,
    LOOSE_TRIANGLES = 4,
    LOOSE_CORNERS = 8, /* of a few triangles */
    CRACK_KINDS = 16
};

static void nudge(uint64_t *seed, double length, double (*points)[3], size_t count)
{
    double direction[3];
    random_unit(seed, 3, direction);
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            points[i][k] += length * direction[k];
}

static void add_face(soup *mesh, block box, int face, const int cuts[2], bool inward)
{
    const int z = face / 2, axes[2] = {(z + 1) % 3, (z + 2) % 3}, top = face % 2;
    for (int cell = 0; cell < cuts[0] * cuts[1]; cell++) {
        double quad[4][3];
        for (int k = 0; k < 4; k++) {
            const int at[2] = {cell % cuts[0] + (k == 1 || k == 2), cell / cuts[0] + (k >= 2)};
            for (int i = 0; i < 2; i++) {
                const double share = (double)at[i] / cuts[i];
                quad[k][axes[i]] = (1 - share) * box.lower[axes[i]] + share * box.upper[axes[i]];
            }
            quad[k][z] = top ? box.upper[z] : box.lower[z];
        }
        const bool forward = top != inward;
        for (int k = 1; k < 3; k++)
            add_triangle(mesh, quad[0], quad[k + !forward], quad[k + forward]);
    }
}

/* No point moves by more than 0.45 tolerances, so no crack is wider than 0.9. */
static void add_cracked_box(soup *mesh, uint64_t *seed, block box, int kind, bool inward)
{
    const int ways = !!(kind & LOOSE_FACES) + !!(kind & LOOSE_TRIANGLES) + !!(kind & LOOSE_CORNERS);
    const double scale = random_bits(seed) % 2 ? 1 : exp2(random_between(seed, -20, 0));
    const double length = 0.45 * TOLERANCE * scale / fmax(ways, 1);
    for (int face = 0; face < 6; face++) {
        int cuts[2] = {2, 2};
        for (int i = 0; i < 2 && kind & T_JUNCTIONS; i++)
            cuts[i] = 1 + (int)(random_bits(seed) % 5);
        const size_t first = mesh->count;
        add_face(mesh, box, face, cuts, inward);
        if (kind & LOOSE_FACES)
            nudge(seed, length, mesh->corners[first], 3 * (mesh->count - first));
        for (size_t t = first; t < mesh->count; t++) {
            if (kind & LOOSE_TRIANGLES)
                nudge(seed, length, mesh->corners[t], 3);
            if (kind & LOOSE_CORNERS && (t == first || random_bits(seed) % 8 == 0))
                nudge(seed, length, &mesh->corners[t][random_bits(seed) % 3], 1);
        }
    }
}

/* Turns a point about the origin, so that nothing lines up with an axis. */
static void tilt(double point[3], double angle)
{
    for (int k = 0; k < 3; k++) {
        const double x = point[k], y = point[(k + 1) % 3];
        point[k] = cos(angle) * x - sin(angle) * y;
        point[(k + 1) % 3] = sin(angle) * x + cos(angle) * y;
    }
}

static cw_solid_set *tilted_solids_of(soup *mesh, double angle)
{
    for (size_t i = 0; i < 3 * mesh->count; i++)
        tilt(mesh->corners[i / 3][i % 3], angle);
    return solids_of(mesh);
}

static cw_side side_at(const cw_solid_set *solids, double angle, const double at[3],
                       double tolerance)
{
    double point[3] = {at[0], at[1], at[2]};
    tilt(point, angle);
    return cw_solids_side(solids, point, tolerance);
}

START_TEST(a_box_with_narrow_cracks_is_solid)
{
    uint64_t seed = _i;
    for (int trial = 0; trial < TRIALS; trial++) {
        soup mesh = {0};
        const double angle = trial % 2 ? random_between(&seed, 0, 3) : 0;
        add_cracked_box(&mesh, &seed, (block){{-1, -2, -0.1}, {1, 2, 0.1}}, _i, trial % 3 == 0);
        cw_solid_set *solids = tilted_solids_of(&mesh, angle);
        for (int i = 0; i < 20; i++) {
            /* Points of the box's surface, moved two tolerances or more in or out. */
            double point[3] = {0};
            const double half[3] = {1, 2, 0.1}, depth = (i < 12 ? 2 : 500) * TOLERANCE;
            for (int k = 0; k < 3; k++)
                point[k] = (half[k] - depth) * random_between(&seed, -1, 1);
            point[i % 3] = copysign(half[i % 3] + (i % 2 ? depth : -depth), point[i % 3]);
            ck_assert_msg(side_at(solids, angle, point, TOLERANCE) == (i % 2 ? OUT : IN),
                          "trial %d, point %d", trial, i);
        }
        free(solids);
    }
}
END_TEST

START_TEST(a_gap_wider_than_the_tolerance_stays_open)
{
    uint64_t seed = _i;
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        soup mesh = {0};
        const double angle = random_between(&seed, 0, 3);
        const double gap = TOLERANCE * random_between(&seed, 2, 100);
        add_cracked_box(&mesh, &seed, cube(-1, 1), _i, false);
        /* The triangles of the lid come last. */
        for (size_t t = mesh.count - 1;
             fmin(fmin(mesh.corners[t][0][2], mesh.corners[t][1][2]), mesh.corners[t][2][2]) > 0.99;
             t--)
            for (int k = 0; k < 3; k++)
                mesh.corners[t][k][2] += gap;
        cw_solid_set *solids = tilted_solids_of(&mesh, angle);
        ck_assert_int_eq(side_at(solids, angle, POINT(0, 0, 0), gap - TOLERANCE), OUT);
        ck_assert_int_eq(side_at(solids, angle, POINT(0, 0, 0), gap + TOLERANCE), IN);
        free(solids);
    }
}
END_TEST

START_TEST(cracked_blocks_that_touch_are_each_solid)
{
    uint64_t seed = _i;
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        soup mesh = {0};
        const double angle = random_between(&seed, 0, 3);
        for (int i = 0; i < 3; i++) {
            const double x = i == 1, y = i == 2;
            add_cracked_box(&mesh, &seed, (block){{x, y, 0}, {x + 1, y + 1, 1}}, _i, false);
        }
        add_triangle(&mesh, POINT(0, 0, 1e-5), POINT(0.5, 0, 1e-5), POINT(0, -1, -1)); /* a fin */
        cw_solid_set *solids = tilted_solids_of(&mesh, angle);
        for (int i = 0; i < 4; i++)
            ck_assert_msg(side_at(solids, angle, POINT(0.5 + i % 2, 0.5 + (i >= 2), 0.5),
                                  TOLERANCE) == (i < 3 ? IN : OUT),
                          "trial %d, block %d", trial, i);
        free(solids);
    }
}
END_TEST

START_TEST(a_fin_on_one_side_of_a_crack_changes_nothing)
{
    soup mesh = {0};
    add_box(&mesh, cube(0, 1), OUTWARD);
    double moved[3][3];
    memcpy(moved, mesh.corners[_i], sizeof moved);
    mesh.corners[_i][1][_i % 3] += TOLERANCE / 2;
    add_triangle(&mesh, moved[0], moved[1], POINT(-1, -2, -3));
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0.5, 0.5, 0.5), TOLERANCE), IN);
    free(solids);
}
END_TEST

START_TEST(a_cracked_room_keeps_its_cavity)
{
    uint64_t seed = _i;
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        soup mesh = {0};
        const bool inward = trial % 4 != 0;
        const double angle = random_between(&seed, 0, 3);
        add_cracked_box(&mesh, &seed, cube(-2, 2), _i, false);
        add_cracked_box(&mesh, &seed, cube(-1, 1), _i, inward);
        cw_solid_set *solids = tilted_solids_of(&mesh, angle);
        ck_assert_msg(side_at(solids, angle, POINT(0, 0, 0), TOLERANCE) == (inward ? OUT : IN),
                      "trial %d", trial);
        ck_assert_int_eq(side_at(solids, angle, POINT(1.5, 0, 0), TOLERANCE), IN);
        free(solids);
    }
}
END_TEST

/* The cracks of a room's outer and inner shells, and the sides of its wall and its middle. */
static const struct {
    double outer, inner;
    cw_side wall, middle;
} rooms[] = {{1e-5, 1e-6, IN, OUT},  {1e-3, 1e-5, OUT, IN}, {1e-5, 1e-3, IN, IN},
             {1e-3, 1e-3, OUT, OUT}, {0, 1e-5, IN, IN},     {1e-5, 0, IN, IN}};

START_TEST(a_cavity_needs_both_shells_closed_and_spares_exact_solids)
{
    soup mesh = {0};
    add_box(&mesh, cube(-2, 2), OUTWARD);
    mesh.corners[11][0][2] += rooms[_i].outer;
    add_box(&mesh, cube(-1, 1), INWARD);
    mesh.corners[23][0][2] += rooms[_i].inner;
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(1.5, 0, 0), TOLERANCE), rooms[_i].wall);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0, 0, 0), TOLERANCE), rooms[_i].middle);
    free(solids);
}
END_TEST

static void on_circle(double out[3], int step, int steps, double radius, double z)
{
    const double angle = 2 * M_PI * (step % steps) / steps;
    memcpy(out, POINT(radius * cos(angle), radius * sin(angle), z), sizeof(double[3]));
}

START_TEST(a_drum_whose_faces_are_divided_unlike_is_solid)
{
    /* Each face strays from the circle by under half a tolerance. */
    uint64_t seed = _i;
    const double radius = exp2(random_between(&seed, -8, 0));
    const int least = (int)ceil(M_PI * sqrt(radius / TOLERANCE));
    soup mesh = {0};
    for (int face = 0; face < 3; face++) {
        const int steps = least + (int)(random_bits(&seed) % (3 * (uint64_t)least));
        for (int i = 0; i < steps; i++) {
            double quad[4][3];
            for (int k = 0; k < 4; k++)
                on_circle(quad[k], i + (k == 1 || k == 2), steps, radius, k >= 2);
            add_triangle(&mesh, quad[face == 1 ? 2 : 1], quad[face == 1 ? 3 : 0],
                         face == 2 ? quad[3] : POINT(0, 0, face));
            if (face == 2)
                add_triangle(&mesh, quad[1], quad[2], quad[3]);
        }
    }
    cw_solid_set *solids = solids_of(&mesh);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0, 0, 0.5), TOLERANCE), IN);
    ck_assert_int_eq(cw_solids_side(solids, POINT(0, 0, 0.5), TOLERANCE / 1000), OUT);
    free(solids);
}
END_TEST

START_TEST(stitching_loses_no_exact_solid)
{
    uint64_t seed = _i;
    soup mesh = lattice_tangle(&seed);
    for (int i = 0; i < 10; i++)
        nudge(&seed, TOLERANCE / 4, mesh.corners[random_bits(&seed) % mesh.count], 1);
    cw_solid_set *solids = solids_of(&mesh);
    for (int i = 0; i < 100; i++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = random_between(&seed, 0, LATTICE - 1);
        if (cw_solids_side(solids, point, 0) == IN)
            ck_assert_int_eq(cw_solids_side(solids, point, TOLERANCE), IN);
    }
    free(solids);
}
END_TEST

/* One shape serves checkers on both sides of its crack's width. */
START_TEST(the_checkers_tolerance_decides)
{
    static test_mesh crate, small;
    crate.count = small.count = 0;
    mesh_add_cube(&crate, XYZ(0, 0, 0), 1);
    mesh_add_cube(&small, XYZ(0, 0, 0), 0.1);
    crate.corners[11][0][2] += 1e-3;
    cw_robot *robot = robot_of(mesh_def(_i ? &crate : &small), CW_MOTION_SLERP, NULL);
    cw_world *world = world_of(mesh_def(_i ? &small : &crate));
    cw_shape *shape = shape_of(mesh_def(&crate));
    for (int closed = 0; closed < 2; closed++) {
        const double tolerance = closed ? 1.1e-3 : 0.9e-3;
        cw_checker *checker = checker_for(robot, world, 0, tolerance);
        ck_assert_int_eq(result_of(checker, AT(0, 0, 0), AT(0.3, 0, 0)).verdict,
                         closed ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
        ck_assert_uint_eq(cw_shape_open_shell_count(shape, tolerance), !closed);
        cw_checker_destroy(checker);
    }
    cw_shape_release(shape);
    cw_robot_release(robot);
    cw_world_release(world);
}
END_TEST

START_TEST(a_speck_slips_only_through_a_gap_wider_than_the_tolerance)
{
    static const double gaps[] = {0.01, 0.5, 0.99, 2.1};
    const double gap = gaps[_i] * TOLERANCE, z = 1 + gap / 2;
    static test_mesh crate, speck;
    crate.count = speck.count = 0;
    mesh_add_cube(&crate, XYZ(0, 0, 0), 1);
    mesh_add_cube(&speck, XYZ(0, 0, 0), TOLERANCE / 1000);
    for (size_t t = 0; t < crate.count; t++) {
        double(*c)[3] = crate.corners[t];
        if (c[0][2] + c[1][2] + c[2][2] == 3)
            c[0][2] = c[1][2] = c[2][2] = 1 + gap;
    }
    cw_checker *checker =
        checker_of(mesh_def(&speck), CW_MOTION_SLERP, mesh_def(&crate), 0, TOLERANCE);
    ck_assert_int_eq(result_of(checker, AT(2, 0, z), AT(0, 0, z)).verdict,
                     gap < TOLERANCE ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
    const double above = 1 + gap + 1.01 * TOLERANCE;
    ASSERT_FREE(checker, AT(2, 0, above), AT(0, 0, above));
    ck_assert(info_of(checker).margin == 0);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_box_with_narrow_cracks_is_solid, 1, CRACK_KINDS);
    tcase_add_loop_test(tests, a_gap_wider_than_the_tolerance_stays_open, 0, CRACK_KINDS);
    tcase_add_loop_test(tests, cracked_blocks_that_touch_are_each_solid, 1, CRACK_KINDS);
    tcase_add_loop_test(tests, a_fin_on_one_side_of_a_crack_changes_nothing, 0, 12);
    tcase_add_loop_test(tests, a_cracked_room_keeps_its_cavity, 2, CRACK_KINDS);
    tcase_add_loop_test(tests, a_cavity_needs_both_shells_closed_and_spares_exact_solids, 0,
                        COUNT(rooms));
    tcase_add_loop_test(tests, a_drum_whose_faces_are_divided_unlike_is_solid, 0, 30);
    tcase_add_loop_test(tests, stitching_loses_no_exact_solid, 0, 8);
    tcase_add_loop_test(tests, a_speck_slips_only_through_a_gap_wider_than_the_tolerance, 0, 4);
    tcase_add_loop_test(tests, the_checkers_tolerance_decides, 0, 2);
}
