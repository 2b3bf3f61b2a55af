/* Trees show only that surfaces never meet. The verifier must see for itself what is inside what.
 */
#include "proofs.h"

#include <clearway/map.h>

static test_proof proof;
static const double at_rest[] = {0, 0, 0, 0, 0, 0, 1};

enum {
    PLAIN,
    INWARD,
    FLIPPED_FACE,
    DOUBLE_SIDED,
    FINNED,
    PARTITIONED,
    OPEN,
    BOX_KINDS
};

static void flip(double corners[3][3])
{
    for (int k = 0; k < 3; k++) {
        const double first = corners[0][k];
        corners[0][k] = corners[1][k];
        corners[1][k] = first;
    }
}

static void make_box(test_mesh *mesh, int kind)
{
    mesh_add_cube(mesh, XYZ(0, 0, 0), kind == INWARD ? -2 : 2);
    double(*c)[3] = mesh->corners[11];
    if (kind == DOUBLE_SIDED)
        mesh_add_cube(mesh, XYZ(0, 0, 0), -2);
    if (kind == FINNED)
        mesh_add_triangle(mesh, c[0], c[1], XYZ(5, 6, 7));
    if (kind == PARTITIONED)
        mesh_add_cube(mesh, XYZ(4, 0, 0), 2);
    if (kind == OPEN)
        mesh->count--;
    if (kind == FLIPPED_FACE)
        flip(c);
}

START_TEST(body_within_a_closed_box_is_rejected)
{
    const int kind = _i / 2, outer = _i % 2;
    test_mesh box = {0}, two = {0};
    make_box(&box, kind);
    mesh_add_cube(&two, XYZ(-9, 0, 0), 0.5);
    mesh_add_cube(&two, XYZ(0, 0, 0), 0.5);
    cw_mesh_def defs[2];
    defs[outer] = mesh_def(&box);
    defs[!outer] = mesh_def(&two);
    for (int solid = 0; solid < 2; solid++) {
        defs[outer].surfaces = !solid;
        const verify_claim claim = {
            robot_of(defs[0], CW_MOTION_SLERP, NULL), world_of(defs[1]), at_rest, 1, 0, 1e-4, NULL};
        if (!solid)
            record(&proof, &claim);
        ASSERT_OUTCOME(&claim, &proof, solid && kind != OPEN ? "containment" : "verified");
        release_claim(&claim);
    }
}
END_TEST

/* A small cube at rest among `walls` is always clear of their surfaces. */
static void assert_among_solids(const test_mesh *walls, const double centre[3],
                                const char *expected)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, centre, 0.25);
    cw_mesh_def def = mesh_def(walls);
    for (int solid = 0; solid < 2; solid++) {
        def.surfaces = !solid;
        const verify_claim claim = {robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL),
                                    world_of(def),
                                    at_rest,
                                    1,
                                    0,
                                    1e-4,
                                    NULL};
        if (!solid)
            record(&proof, &claim);
        ASSERT_OUTCOME(&claim, &proof, solid ? expected : "verified");
        release_claim(&claim);
    }
}

START_TEST(a_crack_opens_a_box_only_if_wider_than_the_tolerance)
{
    /* One corner, or a whole face, is off. */
    const double gap = _i % 2 ? 2.5e-4 : 0.9e-4;
    test_mesh box = {0};
    mesh_add_cube(&box, XYZ(0, 0, 0), 2);
    for (int corner = 0; corner < (_i < 2 ? 1 : 6); corner++)
        for (int k = 0; k < 3; k++)
            box.corners[10 + corner / 3][corner % 3][k] += gap / sqrt(3);
    assert_among_solids(&box, XYZ(0, 0, 0), _i % 2 ? "verified" : "containment");
    assert_among_solids(&box, XYZ(3, 0, 0), "verified");
}
END_TEST

START_TEST(a_t_junction_opens_no_box)
{
    test_mesh box = {0};
    mesh_add_cube(&box, XYZ(0, 0, 0), 2);
    double(*c)[3] = box.corners[11], middle[3];
    for (int k = 0; k < 3; k++)
        middle[k] = 0.7 * c[_i][k] + 0.3 * c[(_i + 1) % 3][k];
    mesh_add_triangle(&box, middle, c[(_i + 1) % 3], c[(_i + 2) % 3]);
    for (int k = 0; k < 3; k++)
        c[(_i + 1) % 3][k] = middle[k];
    assert_among_solids(&box, XYZ(0, 0, 0), "containment");
}
END_TEST

START_TEST(cracked_boxes_that_stand_apart_enclose_nothing)
{
    test_mesh boxes = {0};
    for (int side = 0; side < 6; side++) {
        double centre[3] = {0};
        centre[side / 2] = side % 2 ? 3 : -3;
        mesh_add_cube(&boxes, centre, 1);
        boxes.corners[boxes.count - 1][0][0] += 1e-6;
    }
    assert_among_solids(&boxes, XYZ(0, 0, 0), "verified");
    assert_among_solids(&boxes, XYZ(0, 3, 0), "containment");
}
END_TEST

/* Cubes, each as its centre's x and its half size, which is negative if it is wound inward. */
static const struct {
    double cubes[4][2], start;
    const char *outcome;
} hollows[] = {
    {{{0, 8}, {0, -4}}, 0, "verified"},
    {{{0, -4}, {0, 8}, {2, 1}}, -2, "verified"},            /* beside a solid in the cavity */
    {{{0, -4}, {0, 8}, {2, 1}}, 2, "containment"},          /* in that solid */
    {{{0, 8}, {0, -4}}, 6, "containment"},                  /* in the wall */
    {{{0, 8}, {6, -4}}, 4, "containment"},                  /* it pokes out */
    {{{0, 8}, {4, -4}}, 4, "containment"},                  /* it touches its host */
    {{{0, 8}, {0, 4}}, 0, "containment"},                   /* both outward */
    {{{0, -8}, {0, -4}}, 0, "containment"},                 /* both inward */
    {{{0, -8}, {0, 4}}, 0, "containment"},                  /* the wrong one inward */
    {{{0, 8}, {0, -4}, {0, 4}}, 0, "containment"},          /* double-sided */
    {{{0, 8}, {0, 4}, {0, -4}}, 0, "containment"},          /* the same, in the other order */
    {{{0, 8}, {0, -4}, {0, 6}}, 0, "containment"},          /* a second host */
    {{{0, 8}, {0, -4}, {0, -2}}, 0, "containment"},         /* inward in a cavity */
    {{{0, -2}, {0, 8}, {0, 4}, {0, -6}}, 0, "verified"},    /* a room in a room */
    {{{0, -2}, {0, 8}, {0, 4}, {0, -6}}, 5, "verified"},    /* between them */
    {{{0, -2}, {0, 8}, {0, 4}, {0, -6}}, 3, "containment"}, /* in the inner one's wall */
    {{{0, 8}, {0, 6}, {0, -4}, {0, -2}}, 0, "containment"}, /* two hosts, then two cavities */
    {{{0, 8}, {0, -6}, {0, 4}, {3, -2}}, 3, "containment"}, /* the inner room pokes out */
};

START_TEST(only_a_cavity_is_free)
{
    test_mesh walls = {0};
    for (int i = 0; i < 4 && hollows[_i].cubes[i][1] != 0; i++)
        mesh_add_cube(&walls, XYZ(hollows[_i].cubes[i][0], 0, 0), hollows[_i].cubes[i][1]);
    assert_among_solids(&walls, XYZ(hollows[_i].start, 0, 0), hollows[_i].outcome);
}
END_TEST

/* A hollow cube, with one triangle left out of each wall and a tube between the two holes, so that
 * it is one shell. No ray along an axis leaves the middle. */
static void make_bottle(test_mesh *mesh)
{
    double inner[3][3], outer[3][3];
    mesh_add_cube(mesh, XYZ(0, 0, 0), 8);
    memcpy(outer, mesh->corners[--mesh->count], sizeof outer);
    const size_t wall = mesh->count;
    for (size_t t = 0; t <= wall; t++) {
        for (int i = 0; i < 9; i++)
            inner[i / 3][i % 3] = (t < wall ? mesh->corners[t] : outer)[i / 3][i % 3] / 2;
        if (t < wall)
            mesh_add_triangle(mesh, inner[1], inner[0], inner[2]);
    }
    for (int i = 0, next = 1; i < 3; i++, next = (i + 1) % 3) {
        mesh_add_triangle(mesh, outer[i], outer[next], inner[next]);
        mesh_add_triangle(mesh, outer[i], inner[next], inner[i]);
    }
}

START_TEST(flipped_faces_change_nothing)
{
    test_mesh bottle = {0};
    make_bottle(&bottle);
    for (size_t t = 0; t < bottle.count; t++)
        if (t % (size_t)(2 + _i / 2) == 0)
            flip(bottle.corners[t]);
    const bool in_wall = _i % 2;
    assert_among_solids(&bottle, XYZ(in_wall ? -6 : 1, 0.5, -2),
                        in_wall ? "containment" : "verified");
}
END_TEST

static cw_shape *room(double half, cw_unknown unknown)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = 0.25;
    cw_map *map = NULL;
    cw_shape *shape = NULL;
    ASSERT_OK(cw_map_create(&def, &map, &error));
    ASSERT_OK(cw_map_declare_free(map, XYZ(-half, -half, -half), XYZ(half, half, half), &error));
    ASSERT_OK(cw_map_snapshot(map, unknown, &shape, &error));
    cw_map_destroy(map);
    return shape;
}

static verify_claim cube_in(cw_shape *map)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.25);
    verify_claim claim = {
        robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL), NULL, at_rest, 1, 0, 1e-4, NULL};
    ASSERT_OK(cw_world_create(&claim.world, &error));
    ASSERT_OK(cw_world_add(claim.world, "map", map, NULL, &error));
    cw_shape_release(map);
    return claim;
}

START_TEST(boxes_must_wall_in_the_free_cells)
{
    const verify_claim large = cube_in(room(2, CW_UNKNOWN_BLOCKS)),
                       small = cube_in(room(1, CW_UNKNOWN_BLOCKS));
    record(&proof, &large);
    ASSERT_OUTCOME(&large, &proof, "verified");
    ASSERT_OUTCOME(&small, &proof, "pieces");
    release_claim(&large);
    release_claim(&small);
}
END_TEST

/* One box covers the room and its walls, and the cube is far from it, in unknown space. */
START_TEST(start_must_be_in_a_free_cell)
{
    verify_claim claim = cube_in(room(1, _i ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS));
    claim.states = AT(9, 0, 0);
    put_start(&proof, 12, 1, 1);
    proof.size -= 12; /* back to the map's one piece */
    for (int k = 0; k < 6; k++)
        put(&proof, (uint64_t)(k < 3 ? -8 : 8), 4);
    put(&proof, 1, 4);
    put(&proof, 1, 4);
    put_way(&proof, 7, 1);
    put_leaf(&proof, 1, XYZ(1, 0, 0));
    ASSERT_OUTCOME(&claim, &proof, _i ? "verified" : "containment");
    release_claim(&claim);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, body_within_a_closed_box_is_rejected, 0, 2 * BOX_KINDS);
    tcase_add_loop_test(tests, a_crack_opens_a_box_only_if_wider_than_the_tolerance, 0, 4);
    tcase_add_loop_test(tests, a_t_junction_opens_no_box, 0, 3);
    tcase_add_test(tests, cracked_boxes_that_stand_apart_enclose_nothing);
    tcase_add_loop_test(tests, only_a_cavity_is_free, 0, sizeof hollows / sizeof *hollows);
    tcase_add_loop_test(tests, flipped_faces_change_nothing, 0, 8);
    tcase_add_test(tests, boxes_must_wall_in_the_free_cells);
    tcase_add_loop_test(tests, start_must_be_in_a_free_cell, 0, 2);
}
