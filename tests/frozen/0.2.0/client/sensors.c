/* Clouds, the robot in view, and the stored map. */
#include "added.h"

static void filter_a_cloud(const cw_robot *arm)
{
    cw_points_def points = CW_POINTS_DEF_INIT;
    points.floats = (const float[]){0.5F, 0, 0.2F, 0.5F, 1, 0.2F};
    points.count = 2;
    points.radius = 0.005;
    cw_filter_def filter = CW_FILTER_DEF_INIT;
    filter.robot = arm;
    filter.state = LIST(0, 0, 0);
    cw_shape *shapes[2];
    OK(cw_shape_create_points(&points, &shapes[0], &error));
    OK(cw_robot_filter_points(&filter, &points, &shapes[1], &error));
    for (size_t i = 0; i < 2; i++) {
        cw_shape_info info = CW_SHAPE_INFO_INIT;
        cw_shape_get_info(shapes[i], &info);
        EXPECT(info.piece_count == 2 - i);
        cw_shape_release(shapes[i]);
    }
    double camera[7];
    OK(cw_robot_camera_pose(arm, LIST(0, 0, 0), "finger", AT(0, 0, 0.1), camera, &error));
    NEAR(camera[0], 1, 1e-12);
    NEAR(camera[2], 0.3, 1e-12);
}

/* Of a block in the middle of the room, at a time of the map. */
static cw_reason reason_at(const cw_map *map, double time)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_robot *block;
    OK(cw_mesh_file_load("block.obj", NULL, &def.shape, &error));
    OK(cw_robot_create_rigid(&def, &block, &error));
    cw_shape *snapshot;
    cw_world *world;
    OK(cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, time, &snapshot, &error));
    OK(cw_world_create(&world, &error));
    OK(cw_world_add(world, "room", snapshot, NULL, &error));
    cw_checker *checker = checker_of(block, world);
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_state(checker, AT(1, 1, 1.25), &result, &error));
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(snapshot);
    cw_robot_release(block);
    cw_shape_release(def.shape);
    return result.reason;
}

static void open_map(void)
{
    cw_map *map;
    OK(cw_map_read(RELEASE "stored/room.cwmap", &map, &error));
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map_get_def(map, &def);
    EXPECT(def.cell_size == 0.25 && def.range == 3 && def.max_age == 2);
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    EXPECT(info.time == 1.1 && info.robot_clearance == 0.5);
    EXPECT(cw_map_cell_at(map, LIST(0.18, 1, 1.7)) == CW_CELL_OCCUPIED);
    EXPECT(reason_at(map, 3) == CW_REASON_NONE && reason_at(map, 3.2) == CW_REASON_UNKNOWN);
    OK(cw_map_declare_free_at(map, LIST(0.7, 0.7, 0.9), LIST(1.3, 1.3, 1.6), 3, &error));
    EXPECT(reason_at(map, 3.2) == CW_REASON_NONE);
    cw_map_destroy(map);
}

void use_sensors(void)
{
    cw_checker *checker = timed_arm_and_post();
    filter_a_cloud(cw_checker_robot(checker));
    cw_checker_destroy(checker);
    open_map();
}
