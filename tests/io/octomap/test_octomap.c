/* OctoMap files and a MoveIt scene's octomap, against liboctomap's own search. */
#include "io/moveit/slider.h"
#include "io/octomap/peer.h"
#include "io/text.h"
#include "support/random.h"

#include <clearway/octomap_file.h>

#define BINARY "# Octomap OcTree binary file\n"
#define FULL "# Octomap OcTree file\n"

static void put_octomap(const char *header, const void *bytes, size_t size)
{
    FILE *stream = fopen("a.bt", "wb");
    ck_assert(stream && fputs(header, stream) >= 0 && fwrite(bytes, 1, size, stream) == size);
    ck_assert(fclose(stream) == 0);
}

static cw_checker *ball_in_octomap(double radius, cw_unknown unknown)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {radius}, CW_POSE_IDENTITY};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_shape *map;
    cw_robot *probe;
    ASSERT_OK(cw_octomap_file_load("a.bt", unknown, &map, &error));
    (void)cw_world_remove(world, "map", NULL);
    ASSERT_OK(cw_world_add(world, "map", map, NULL, &error));
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &def.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&def, &probe, &error));
    cw_checker *checker = checker_for(probe, world, 0, radius / 10);
    cw_shape_release(map);
    cw_shape_release(def.shape);
    cw_robot_release(probe);
    return checker;
}

static cw_cell cell_at(cw_checker *checker, const double point[3])
{
    const cw_result result = result_of(checker, TURNED(point[0], point[1], point[2], 0), NULL);
    if (result.verdict == CW_VERDICT_FREE)
        return CW_CELL_FREE;
    ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
    return result.reason == CW_REASON_OCCUPIED ? CW_CELL_OCCUPIED : CW_CELL_UNKNOWN;
}

/* The first block is pruned to nodes larger than a brick. */
static peer_tree *random_tree(uint64_t *seed, double resolution)
{
    static const float odds[] = {-2, -0.01F, 0, 3};
    peer_tree *tree = peer_create(resolution);
    peer_fill(tree, (int[]){-16, -16, -16}, (int[]){16, 0, 0}, -2);
    for (int i = 0; i < 24; i++) {
        int low[3], high[3];
        for (int k = 0; k < 3; k++) {
            low[k] = (int)floor(random_between(seed, k ? -8 : 0, 14));
            high[k] = low[k] + (int)random_between(seed, 1, 12);
        }
        peer_fill(tree, low, high, odds[i % COUNT(odds)]);
    }
    return tree;
}

/* Each point is a thousandth of a cell from three of its faces. */
START_TEST(every_cell_is_as_liboctomap_finds_it)
{
    uint64_t seed = _i;
    const double resolution = _i % 2 ? 0.05 : 0.013;
    const bool unknown_free = _i / PEER_FORMATS;
    peer_tree *tree = random_tree(&seed, resolution);
    peer_write(tree, _i % PEER_FORMATS, "a.bt");
    cw_checker *checker =
        ball_in_octomap(5e-4 * resolution, unknown_free ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS);
    int seen[3] = {0};
    for (int i = 0; i < 3000; i++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] =
                resolution * (floor(random_between(&seed, -18, 22)) + (i >> k & 1 ? 1e-3 : -1e-3));
        const cw_cell cell = peer_search(tree, point);
        seen[cell]++;
        ck_assert_int_eq(cell_at(checker, point),
                         cell == CW_CELL_UNKNOWN && unknown_free ? CW_CELL_FREE : cell);
    }
    ck_assert(seen[0] > 20 && seen[1] > 20 && seen[2] > 20);
    cw_checker_destroy(checker);
    peer_destroy(tree);
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused)
{
    peer_tree *tree = peer_create(0.1);
    peer_fill(tree, (int[]){-1, 0, 0}, (int[]){1, 1, 3}, -1);
    peer_write(tree, _i, "whole.bt");
    peer_destroy(tree);
    cw_file file;
    cw_shape *shape;
    ASSERT_OK(cw_file_read("whole.bt", &file, &error));
    for (size_t size = 0; size < file.size; size++) {
        put_octomap("", file.bytes, size);
        ASSERT_FAILS(cw_octomap_file_load("a.bt", CW_UNKNOWN_IS_FREE, &shape, &error),
                     CW_ERROR_FORMAT, "a.bt");
        ck_assert_ptr_null(shape);
    }
    cw_file_free(&file);
}
END_TEST

#define BYTES(text) text, sizeof(text) - 1
#define DOWN "\3\0\3\0\3\0\3\0\3\0"

static const struct {
    const char *header, *bytes;
    size_t size;
    cw_status status;
    const char *word;
} faults[] = {
    {BINARY "id OcTree\nsize 18\nres 1\ndata\n", BYTES(DOWN DOWN DOWN "\3\0\1\0"), CW_ERROR_FORMAT,
     "deeper"},
    {BINARY "id OcTree\nsize 2\nres 1\ndata\n", BYTES("\3\0\0\0"), CW_ERROR_FORMAT, "no children"},
    {BINARY "id OcTree\nsize 2\nres 1\ndata\n", BYTES("\1\0\2\0"), CW_ERROR_FORMAT, "after"},
    {BINARY "id OcTree\nsize 3\nres 1\ndata\n", BYTES("\1\0"), CW_ERROR_FORMAT, "header says 3"},
    {BINARY "id OcTree\nsize 2\nres -1\ndata\n", BYTES("\1\0"), CW_ERROR_FORMAT, "resolution"},
    {BINARY "id OcTree\nsize 2\nres 1e99\ndata\n", BYTES("\1\0"), CW_ERROR_FORMAT, "cell size"},
    {BINARY "id OcTree\nsize 2\nres 0,1\ndata\n", BYTES("\1\0"), CW_ERROR_FORMAT, "line 4"},
    {BINARY "id OcTree\nsize 2\ndata\n", BYTES("\1\0"), CW_ERROR_FORMAT, "no 'res'"},
    {BINARY "res 1\nres 2\n", BYTES(""), CW_ERROR_FORMAT, "repeated"},
    {FULL "id OcTree\nsize 1\nres 1\ndata\n", BYTES("\0\0\xc0\x7f\0"), CW_ERROR_FORMAT,
     "not a number"},
    {FULL "id CountingOcTree\nsize 1\nres 1\ndata\n", BYTES("\0\0\0\0\0"), CW_ERROR_UNSUPPORTED,
     "CountingOcTree"},
    {BINARY "id OcTree\nsize 18\nres 1\ndata\n", BYTES("\7\0" DOWN DOWN "\3\0\3\0\3\0\3\0\2\0"),
     CW_ERROR_LIMIT, "coarser"}};

START_TEST(faults_are_named)
{
    cw_shape *shape;
    put_octomap(faults[_i].header, faults[_i].bytes, faults[_i].size);
    ASSERT_FAILS(cw_octomap_file_load("a.bt", CW_UNKNOWN_BLOCKS, &shape, &error), faults[_i].status,
                 faults[_i].word);
}
END_TEST

START_TEST(huge_nodes_take_little_memory)
{
    /* The lowest octant is free, and the next along x occupied. */
    put_octomap(BINARY "id OcTree\nsize 3\nres 0.01\ndata\n", BYTES("\x09\0"));
    cw_checker *checker = ball_in_octomap(1e-3, CW_UNKNOWN_BLOCKS);
    ck_assert_int_eq(cell_at(checker, XYZ(-327.67, -0.002, -0.002)), CW_CELL_FREE);
    ck_assert_int_eq(cell_at(checker, XYZ(-327.69, -0.002, -0.002)), CW_CELL_UNKNOWN);
    ck_assert_int_eq(cell_at(checker, XYZ(0.002, -100, -0.002)), CW_CELL_OCCUPIED);
    cw_checker_destroy(checker);

    /* One occupied cell in the lowest corner, and a free octant. */
    put_octomap(faults[COUNT(faults) - 1].header, faults[COUNT(faults) - 1].bytes,
                faults[COUNT(faults) - 1].size);
    checker = ball_in_octomap(1e-3, CW_UNKNOWN_IS_FREE);
    ck_assert_int_eq(cell_at(checker, XYZ(-32767.5, -32767.5, -32767.5)), CW_CELL_OCCUPIED);
    ck_assert_int_eq(cell_at(checker, XYZ(-32766.5, -32767.5, -32767.5)), CW_CELL_FREE);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_empty_tree_blocks_everything)
{
    put_octomap(BINARY "id OcTree\nsize 0\nres 0.1\ndata\n", BYTES(""));
    cw_checker *checker = ball_in_octomap(0.1, CW_UNKNOWN_BLOCKS);
    ck_assert_int_eq(cell_at(checker, XYZ(3, 4, 5)), CW_CELL_UNKNOWN);
    cw_checker_destroy(checker);
}
END_TEST

/* In the world, a corridor along x that is free up to 2, unknown up to 3, and then occupied. The
 * tree has it along y, and is turned back and raised by its frame and its origin. */
static void put_scene(peer_format format, const char *more)
{
    peer_tree *tree = peer_create(0.25);
    peer_fill(tree, (int[]){-1, -4, -1}, (int[]){1, 6, 1}, -1);
    peer_fill(tree, (int[]){-1, 10, -1}, (int[]){1, 11, 1}, 1);
    peer_write(tree, format, "a.bt");
    peer_destroy(tree);
    cw_file file;
    ASSERT_OK(cw_file_read("a.bt", &file, &error));
    FILE *stream = fopen("scene.yaml", "w");
    ck_assert_ptr_nonnull(stream);
    (void)fprintf(stream,
                  "world: {octomap: {header: {frame_id: base}, origin: {position: [0.5, 0, 0], "
                  "orientation: [0, 0, -0.7071067811865476, 0.7071067811865476]}, octomap: "
                  "{binary: %s, id: %sOcTree, resolution: 0.25, data: [",
                  format == PEER_BINARY ? "true" : "false", format == PEER_COLOUR ? "Color" : "");
    for (const char *at = strstr(file.bytes, "\ndata\n") + 6; at < file.bytes + file.size; at++)
        (void)fprintf(stream, "%d, ", (int8_t)*at);
    ck_assert(fprintf(stream, "]}}}\n%s", more) > 0 && fclose(stream) == 0);
    cw_file_free(&file);
}

static cw_status load_scene(bool unknown_free, cw_robot **arm, cw_error *error)
{
    cw_moveit_scene_def def = CW_MOVEIT_SCENE_DEF_INIT;
    def.file = "scene.yaml";
    def.robot = robot;
    def.unknown_free = unknown_free;
    return cw_moveit_load_scene(&def, world, arm, error);
}

#define DIFF "---\nis_diff: true\n"

static const struct {
    const char *more;
    bool unknown_free;
    double travel;
} scenes[] = {
    {"", false, 1.9},
    {"", true, 2.9},
    {"allowed_collision_matrix: {entry_names: [grip, <octomap>], entry_values: [[0, 1], [1, 0]]}",
     false, 5},
    {DIFF BALL, false, 1.4},
    {DIFF OBJECTS("{id: '', operation: 1}"), false, 1.9},
    {DIFF "world: {octomap: {octomap: {id: '', resolution: 0, data: []}}}", false, 1.9},
    {DIFF "world: {octomap: {octomap: {id: cleared}}}", false, 5},
    {DIFF "world: {octomap: {origin: {position: [4, 9, 9]}, octomap: {id: OcTree, binary: true, "
          "resolution: 1, data: [1, 0]}}}",
     false, 3.9}};

START_TEST(a_scenes_octomap_lies_at_its_origin)
{
    cw_robot *arm;
    put_scene(_i % PEER_FORMATS, scenes[_i].more);
    ASSERT_OK(load_scene(scenes[_i].unknown_free, &arm, &error));
    assert_travel(arm, scenes[_i].travel);
    cw_robot_release(arm);
}
END_TEST

static const struct {
    const char *more, *word;
} scene_faults[] = {
    {DIFF OBJECTS("{id: <octomap>, operation: 1}"), "reserves"},
    {DIFF "world: {octomap: {octomap: {id: OcTree, resolution: 1, data: [256]}}}", "not a byte"},
    {DIFF "world: {octomap: {octomap: {id: OcTree, resolution: 1, data: [1, 0]}}}", "truncated"},
    {DIFF "world: {octomap: {octomap: {id: OcTree, header: {frame_id: base}}}}", "own header"}};

START_TEST(a_scenes_faults_are_named)
{
    cw_robot *arm;
    put_scene(PEER_BINARY, scene_faults[_i].more);
    ASSERT_FAILS(load_scene(false, &arm, &error), CW_ERROR_FORMAT, scene_faults[_i].word);
    assert_nothing_loaded(arm);
}
END_TEST

START_TEST(a_scenes_octomap_that_has_seen_nothing_blocks)
{
    cw_robot *arm;
    put_text("scene.yaml", "world: {octomap: {octomap: {id: OcTree, resolution: 0.1, data: []}}}");
    ASSERT_OK(load_scene(false, &arm, &error));
    cw_checker *checker = checker_for(arm, world, 0, 1e-6);
    ck_assert_int_eq(result_of(checker, XYZ(0, 0, 0), NULL).reason, CW_REASON_UNKNOWN);
    cw_checker_destroy(checker);
    cw_robot_release(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, every_cell_is_as_liboctomap_finds_it, 0, 2 * PEER_FORMATS);
    tcase_add_loop_test(tests, a_file_cut_anywhere_is_refused, 0, PEER_FORMATS);
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT(faults));
    tcase_add_test(tests, huge_nodes_take_little_memory);
    tcase_add_test(tests, an_empty_tree_blocks_everything);
    tcase_add_loop_test(tests, a_scenes_octomap_lies_at_its_origin, 0, COUNT(scenes));
    tcase_add_loop_test(tests, a_scenes_faults_are_named, 0, COUNT(scene_faults));
    tcase_add_test(tests, a_scenes_octomap_that_has_seen_nothing_blocks);
}
