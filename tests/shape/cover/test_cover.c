/* Covers, against distances that are worked out from each shape's own description. */
#include "oracle/oracle.h"
#include "shape/cover/fit.h"
#include "shape/shape.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    POINTS = 500,
    BEADS = 300
};

/* Shares of the overshoot: by which a point may lie outside all leaves, and a leaf stand out.
 * Leaves are sized by samples, which may be about an overshoot apart. */
static const double most_missed = 1, most_standing_out = 2;

static const double places[][3] = {{0, 0, 0}, {3e6, -1e7, 17}};

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void centre_of(const cw_shape *shape, const cw_sphere *sphere, double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = shape->tree.centre[k] + sphere->centre[k];
}

/* Also fails unless each node holds its leaves. */
static const cw_cover *cover_of(cw_shape *shape, double tolerance)
{
    const cw_cover *cover = cw_shape_cover(shape, (float)tolerance);
    ck_assert_ptr_nonnull(cover);
    const cw_sphere *end = cover->nodes + cover->nodes->size;
    int leaves = 0;
    for (const cw_sphere *node = cover->nodes; node < end; node++) {
        ck_assert(node->size >= 1 && node + node->size <= end);
        leaves += node->size == 1;
        for (const cw_sphere *leaf = node; leaf < node + node->size; leaf++) {
            double a[3], b[3];
            centre_of(shape, node, a);
            centre_of(shape, leaf, b);
            ck_assert(leaf->size > 1 || distance(a, b) + leaf->radius <= 1.0001 * node->radius);
        }
    }
    ck_assert_int_le(leaves, CW_MOST_LEAVES);
    return cover;
}

static void assert_held(const cw_shape *shape, const cw_cover *cover, const double point[3])
{
    double least = INFINITY, centre[3];
    for (const cw_sphere *node = cover->nodes; node < cover->nodes + cover->nodes->size; node++) {
        centre_of(shape, node, centre);
        least = node->size == 1 ? fmin(least, distance(point, centre) - node->radius) : least;
    }
    ck_assert_double_le(least, most_missed * cover->overshoot + 1e-6);
}

/* Negative inside. */
static double distance_to_primitive(const cw_primitive *solid, const double point[3])
{
    const oracle_frame frame = oracle_frame_of_pose(solid->pose);
    double at[3] = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        double tip[3];
        oracle_frame_apply(&frame, XYZ(k == 0, k == 1, k == 2), tip);
        for (int i = 0; i < 3; i++)
            at[k] += (tip[i] - solid->pose[i]) * (point[i] - solid->pose[i]);
    }
    const double *size = solid->size, across = hypot(at[0], at[1]);
    double over[3] = {across - size[0], -INFINITY, fabs(at[2]) - size[1] / 2};
    if (solid->kind == CW_PRIMITIVE_SPHERE || solid->kind == CW_PRIMITIVE_CAPSULE)
        return hypot(across, fmax(over[2], 0)) - size[0];
    for (int k = 0; k < 3 && solid->kind == CW_PRIMITIVE_BOX; k++)
        over[k] = fabs(at[k]) - size[k] / 2;
    const double most = fmax(fmax(over[0], over[1]), over[2]);
    return most < 0 ? most : hypot(hypot(fmax(over[0], 0), fmax(over[1], 0)), fmax(over[2], 0));
}

/* Where a ray from the centre leaves it. */
static void point_on_primitive(const cw_primitive *solid, uint64_t *seed, double out[3])
{
    double way[3], inside = 0;
    random_unit(seed, 3, way);
    for (int halvings = -10; halvings < 24; halvings++) {
        const double reach = inside + ldexp(1, -halvings);
        for (int k = 0; k < 3; k++)
            out[k] = solid->pose[k] + reach * way[k];
        inside = distance_to_primitive(solid, out) <= 0 ? reach : inside;
    }
}

static const struct {
    cw_primitive solid;
    double most_overshoot; /* for a tolerance of 0.02 */
} solids[] = {{{CW_PRIMITIVE_BOX, {0.3, 0.2, 0.1}, {0}}, 0.021},
              {{CW_PRIMITIVE_CYLINDER, {0.08, 0.4}, {0}}, 0.021},
              {{CW_PRIMITIVE_CYLINDER, {0.15, 0.001}, {0}}, 0.021},
              {{CW_PRIMITIVE_CAPSULE, {0.06, 0.5}, {0}}, 0.021},
              {{CW_PRIMITIVE_SPHERE, {0.3}, {0}}, 0},
              {{CW_PRIMITIVE_BOX, {0, 0, 0}, {0}}, 0.021},
              {{CW_PRIMITIVE_BOX, {200, 100, 0.001}, {0}}, 20}};

START_TEST(a_primitive_is_held_closely)
{
    uint64_t seed = (uint64_t)_i;
    cw_primitive solid = solids[_i / 2].solid;
    random_pose(&seed, 0, solid.pose);
    memcpy(solid.pose, places[_i % 2], sizeof *places);
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&solid, 1, &shape, &error));
    const cw_cover *cover = cover_of(shape, 0.02);
    ck_assert_double_le(cover->overshoot, solids[_i / 2].most_overshoot);
    double point[3];
    for (int i = 0; i < POINTS; i++) {
        point_on_primitive(&solid, &seed, point);
        assert_held(shape, cover, point);
    }
    for (const cw_sphere *node = cover->nodes; node < cover->nodes + cover->nodes->size; node++) {
        centre_of(shape, node, point);
        if (node->size == 1)
            ck_assert_double_le(distance_to_primitive(&solid, point) + node->radius,
                                most_standing_out * cover->overshoot + 1e-6);
    }
    cw_shape_release(shape);
}
END_TEST

enum {
    CUBE,
    BLOB,
    OPEN_CUBE,
    SHEET,
    SOUP,
    SEGMENT,
    POINT,
    HUGE_SHEET,
    MESH_KINDS
};

static void make_mesh(test_mesh *mesh, int kind, uint64_t *seed)
{
    if (kind == CUBE || kind == OPEN_CUBE)
        mesh_add_cube(mesh, XYZ(0, 0, 0), 0.1);
    else if (kind == BLOB)
        mesh_add_blob(mesh, seed, 6, 0.15);
    else if (kind == SHEET || kind == HUGE_SHEET)
        mesh_add_sheet(mesh, 0, kind == SHEET ? 0.1 : 1e4);
    else if (kind == SOUP)
        mesh_add_soup(mesh, seed, 8, 0.2, 0.1);
    else
        mesh_add_segment(mesh, XYZ(0, 0, 0), kind == POINT ? XYZ(0, 0, 0) : XYZ(0.5, 0.2, 0.1));
    mesh->count -= kind == OPEN_CUBE ? 2 : 0;
}

static double distance_to_mesh(const test_mesh *mesh, const double point[3])
{
    double least = INFINITY;
    for (size_t i = 0; i < mesh->count; i++) {
        oracle_triangle dot, triangle;
        memcpy(triangle.corner, mesh->corners[i], sizeof triangle.corner);
        for (int k = 0; k < 3; k++)
            memcpy(dot.corner[k], point, sizeof *dot.corner);
        least = fmin(least, oracle_triangle_distance(&dot, &triangle, NULL));
    }
    return least;
}

START_TEST(a_mesh_is_held_closely)
{
    uint64_t seed = (uint64_t)_i;
    test_mesh mesh = {0};
    make_mesh(&mesh, _i / 2, &seed);
    mesh_transform(&mesh, 1, places[_i % 2]);
    cw_shape *shape = shape_of(mesh_def(&mesh));
    const cw_cover *cover = cover_of(shape, 0.02);
    ck_assert_double_le(cover->overshoot, _i / 2 == HUGE_SHEET ? 3000 : 0.021);
    double point[3];
    for (size_t i = 0; i < POINTS; i++) {
        double(*corners)[3] = mesh.corners[i % mesh.count];
        const double u = i % 7 ? random_between(&seed, 0, 1) : 1, v = random_between(&seed, 0, 1);
        for (int k = 0; k < 3; k++)
            point[k] = corners[0][k] + u * (corners[1][k] - corners[0][k]) +
                       u * v * (corners[2][k] - corners[1][k]);
        assert_held(shape, cover, point);
    }
    for (const cw_sphere *node = cover->nodes; node < cover->nodes + cover->nodes->size; node++) {
        centre_of(shape, node, point);
        const double side = _i / 2 <= OPEN_CUBE ? -1 : 1; /* the others have no inside */
        if (node->size == 1)
            ck_assert_double_le(node->radius + side * distance_to_mesh(&mesh, point),
                                most_standing_out * cover->overshoot);
    }
    cw_shape_release(shape);
}
END_TEST

START_TEST(spheres_are_their_own_cover_unless_they_are_too_many)
{
    static const size_t counts[] = {2, CW_MOST_LEAVES, CW_MOST_LEAVES + 1, BEADS};
    const size_t count = counts[_i];
    uint64_t seed = (uint64_t)_i;
    cw_primitive beads[BEADS];
    for (size_t i = 0; i < count; i++) {
        beads[i] = (cw_primitive){CW_PRIMITIVE_SPHERE, {random_between(&seed, 0, 0.02)}, {0}};
        random_pose(&seed, 0.3, beads[i].pose);
    }
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(beads, count, &shape, &error));
    const cw_cover *cover = cover_of(shape, 0.02);
    ck_assert((cover->overshoot == 0) == (count <= CW_MOST_LEAVES) && cover->overshoot < 0.11);
    for (size_t i = 0; i < count; i++) {
        double point[3];
        point_on_primitive(&beads[i], &seed, point);
        assert_held(shape, cover, point);
    }
    cw_shape_release(shape);
}
END_TEST

START_TEST(a_shape_keeps_a_cover_for_each_tolerance)
{
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 0.1);
    cw_shape *shape = shape_of(mesh_def(&mesh));
    const cw_cover *coarse = cover_of(shape, 0.08), *fine = cover_of(shape, 0.02);
    ck_assert_uint_lt(coarse->nodes->size, fine->nodes->size);
    ck_assert(cover_of(shape, 0.08) == coarse && cover_of(shape, 0.02) == fine);
    cw_shape_release(shape);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_primitive_is_held_closely, 0, 2 * COUNT(solids));
    tcase_add_loop_test(tests, a_mesh_is_held_closely, 0, 2 * MESH_KINDS);
    tcase_add_loop_test(tests, spheres_are_their_own_cover_unless_they_are_too_many, 0, 4);
    tcase_add_test(tests, a_shape_keeps_a_cover_for_each_tolerance);
}
