/* What a frame may do, given the errors of its own pose and what is mapped already. */
#include "mapping.h"

#include <math.h>

/* Fuses a wall, seen from the origin. */
static cw_trust see_wall(cw_map *map, float depth, double position, double rotation, double pivot)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(depth, depths);
    cw_trust trust = CW_TRUST_NONE;
    cw_map_frame frame = frame_of(&image);
    frame.position_error = position;
    frame.rotation_error = rotation;
    frame.error_depth = pivot;
    frame.trust = &trust;
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
    return trust;
}

static cw_cell cell_ahead(const cw_map *map, double depth)
{
    return cw_map_cell_at(map, POINT(0.01, 0.01, depth));
}

START_TEST(a_frames_errors_are_added_to_the_maps)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map *own = map_of(&def);
    def.position_error += 0.1;
    cw_map *wide = map_of(&def);
    ck_assert_int_eq(see_wall(own, 2.02F, 0.1, 0, 0), CW_TRUST_FULL);
    fuse_wall(wide, 2.02F);
    assert_same_cells(own, wide);
    cw_map_destroy(own);
    cw_map_destroy(wide);
}
END_TEST

START_TEST(a_turn_counts_from_the_error_depth)
{
    cw_map *map = map_of(NULL);
    see_wall(map, 2.02F, 0, 0.1, 0);
    ck_assert(cell_ahead(map, 1.67) == CW_CELL_FREE && cell_ahead(map, 1.87) == CW_CELL_UNKNOWN);
    see_wall(map, 2.02F, 0, 0.1, 2);
    ck_assert_int_eq(cell_ahead(map, 1.87), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

START_TEST(an_uncertain_frame_blocks_but_frees_and_clears_nothing)
{
    cw_map *map = map_of(NULL);
    ck_assert_int_eq(see_wall(map, 1.02F, 0, 0.16, 0), CW_TRUST_UNCERTAIN);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(see_wall(map, 3.02F, INFINITY, INFINITY, 1), CW_TRUST_UNCERTAIN);
    ck_assert_double_eq(map_info(map).free_volume, 0);
    ck_assert_int_eq(cell_ahead(map, 1.02), CW_CELL_OCCUPIED);

    /* Nor does what it left behind count against a better frame. */
    ck_assert_int_eq(see_wall(map, 3.02F, 0.01, 0, 0), CW_TRUST_FULL);
    ck_assert_int_eq(cell_ahead(map, 1.02), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

START_TEST(an_estimated_pose_cannot_see_through_a_wall)
{
    cw_map *map = map_of(NULL);
    fuse_wall(map, 2.02F);
    const double volume = map_info(map).free_volume;
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(see_wall(map, 2.52F, 0.01, 0, 0), CW_TRUST_CONFLICT);
    ck_assert_int_eq(cell_ahead(map, 2.02), CW_CELL_OCCUPIED);
    ck_assert_double_le(map_info(map).free_volume, volume);
    cw_map_destroy(map);
}
END_TEST

/* Fuses a wall 3.02 m away, with a board at 2.52 m that spans this share of the image each way. */
static void see_board(cw_map *map, double share)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(3.02F, depths);
    for (uint32_t v = 0; v < image.height; v++)
        for (uint32_t u = 0; u < image.width; u++)
            if (fmax(fabs((u + 0.5) / image.width - 0.5), fabs((v + 0.5) / image.height - 0.5)) <
                share / 2)
                depths[v * image.width + u] = 2.52F;
    const cw_map_frame frame = frame_of(&image);
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
}

static const struct {
    bool arrives;
    double share;
    cw_trust trust;
    cw_cell cell;
} boards[] = {{false, 0.1, CW_TRUST_FULL, CW_CELL_OCCUPIED},
              {false, 0.4, CW_TRUST_CONFLICT, CW_CELL_OCCUPIED},
              {true, 0.4, CW_TRUST_FULL, CW_CELL_FREE}};

START_TEST(an_estimated_pose_clears_only_what_arrived)
{
    cw_map *map = map_of(NULL);
    if (boards[_i].arrives)
        fuse_wall(map, 3.02F);
    see_board(map, boards[_i].share);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(see_wall(map, 3.02F, 0.01, 0, 0), boards[_i].trust);
    ck_assert_int_eq(cell_ahead(map, 2.52), boards[_i].cell);
    cw_map_destroy(map);
}
END_TEST

START_TEST(a_new_thing_blocks_wherever_the_frames_errors_could_put_it)
{
    cw_map *map = map_of(NULL);
    fuse_wall(map, 3.02F);
    see_wall(map, 3.02F, 0.3, 0, 0);
    ck_assert_int_eq(cell_ahead(map, 2.82), CW_CELL_FREE);
    see_wall(map, 2.02F, 0.3, 0, 0);
    ck_assert(cell_ahead(map, 1.72) == CW_CELL_UNKNOWN && cell_ahead(map, 2.32) == CW_CELL_UNKNOWN);
    ck_assert_int_eq(cell_ahead(map, 1.02), CW_CELL_FREE);
    cw_map_destroy(map);
}
END_TEST

/* The left half of the view is nearer than the map has it, and the right half farther. */
START_TEST(a_misplaced_camera_is_never_believed)
{
    static float depths[PIXELS];
    cw_map *map = map_of(NULL);
    fuse_wall(map, 2.02F);
    const cw_depth_image image = wall_at(2.32F, depths);
    for (uint32_t i = 0; i < PIXELS; i++)
        depths[i] = i % image.width < image.width / 2 ? 1.72F : depths[i];
    cw_trust trust = CW_TRUST_NONE;
    cw_map_frame frame = frame_of(&image);
    frame.trust = &trust;
    for (int i = 0; i < 5; i++) {
        ASSERT_OK(cw_map_fuse(map, &frame, &error));
        ck_assert_int_eq(trust, CW_TRUST_CONFLICT);
    }
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.51, 0.01, 2.02)), CW_CELL_OCCUPIED);
    cw_map_destroy(map);
}
END_TEST

START_TEST(bad_errors_are_named)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(2, depths);
    cw_map *map = map_of(NULL);
    cw_map_frame frame = frame_of(&image);
    frame.rotation_error = NAN;
    ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "rotation_error");
    frame.rotation_error = 0;
    frame.error_depth = -1;
    ASSERT_FAILS(cw_map_fuse(map, &frame, &error), CW_ERROR_ARGUMENT, "error_depth");
    cw_map_destroy(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_frames_errors_are_added_to_the_maps);
    tcase_add_test(tests, a_turn_counts_from_the_error_depth);
    tcase_add_test(tests, an_uncertain_frame_blocks_but_frees_and_clears_nothing);
    tcase_add_test(tests, an_estimated_pose_cannot_see_through_a_wall);
    tcase_add_loop_test(tests, an_estimated_pose_clears_only_what_arrived, 0, 3);
    tcase_add_test(tests, a_new_thing_blocks_wherever_the_frames_errors_could_put_it);
    tcase_add_test(tests, a_misplaced_camera_is_never_believed);
    tcase_add_test(tests, bad_errors_are_named);
}
