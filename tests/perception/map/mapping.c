#include "mapping.h"

#include <stdlib.h>

cw_map *map_of(const cw_map_def *def)
{
    cw_map *map;
    ASSERT_OK(cw_map_create(def, &map, &error));
    return map;
}

cw_map_frame frame_of(const cw_depth_image *image)
{
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = image;
    frame.intrinsics = camera_of_size(WIDTH, HEIGHT).intrinsics;
    frame.backend = test_backend();
    return frame;
}

cw_depth_image wall_at(float depth, float depths[PIXELS])
{
    for (int i = 0; i < PIXELS; i++)
        depths[i] = depth;
    return (cw_depth_image){sizeof(cw_depth_image), depths, WIDTH,         HEIGHT, 0,
                            CW_DEPTH_FLOAT,         0,      CW_MEMORY_HOST};
}

void fuse_wall(cw_map *map, float depth)
{
    static float depths[PIXELS];
    const cw_depth_image image = wall_at(depth, depths);
    const cw_map_frame frame = frame_of(&image);
    ASSERT_OK(cw_map_fuse(map, &frame, &error));
}

cw_map_info map_info(cw_map *map)
{
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    return info;
}

void assert_same_cells(cw_map *a, cw_map *b)
{
    cw_map_brick *bricks[2];
    size_t counts[2];
    ASSERT_OK(cw_map_get_bricks(a, &bricks[0], &counts[0], &error));
    ASSERT_OK(cw_map_get_bricks(b, &bricks[1], &counts[1], &error));
    ck_assert_uint_eq(counts[0], counts[1]);
    ck_assert(memcmp(bricks[0], bricks[1], counts[0] * sizeof(cw_map_brick)) == 0);
    free(bricks[0]);
    free(bricks[1]);
}

cw_checker *ball_in(cw_map *map, cw_unknown unknown, double radius, cw_world **world)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {radius}, {0, 0, 0, 0, 0, 0, 1}};
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    cw_robot *robot;
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &rigid.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&rigid, &robot, &error));
    ASSERT_OK(cw_map_snapshot(map, unknown, &shape, &error));
    ASSERT_OK(cw_world_create(world, &error));
    ASSERT_OK(cw_world_add(*world, "map", shape, NULL, &error));
    cw_checker *checker = checker_for(robot, *world, 0, 0);
    cw_shape_release(shape);
    cw_shape_release(rigid.shape);
    cw_robot_release(robot);
    cw_world_release(*world);
    return checker;
}
