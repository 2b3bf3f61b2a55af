/* A world from depth frames. A camera faces a wall with a crate before it, and a ball may fly only
 * through the space that has been seen to be free. Lengths are in metres. */
#include <clearway/clearway.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 320,
    HEIGHT = 240
};

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

/* In place of a camera's driver: the crate is 1.52 m away, and the wall 3.02 m. */
static void grab(uint16_t millimetres[HEIGHT][WIDTH])
{
    for (int v = 0; v < HEIGHT; v++)
        for (int u = 0; u < WIDTH; u++)
            millimetres[v][u] = abs(u - WIDTH / 2) < 40 && abs(v - HEIGHT / 2) < 40 ? 1520 : 3020;
}

static void fuse_frame(cw_map *map)
{
    static uint16_t millimetres[HEIGHT][WIDTH];
    grab(millimetres);
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = millimetres;
    image.width = WIDTH;
    image.height = HEIGHT;
    image.scale = 1000; /* pixel values per metre */

    /* Set frame.pose to where the camera is. Here it stays at the origin, and looks along z. */
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = &image;
    frame.intrinsics = (cw_intrinsics){.fx = 260, .fy = 260, .cx = 159.5, .cy = 119.5};
    require(cw_map_fuse(map, &frame, &error));
}

static cw_robot *make_ball(void)
{
    const cw_primitive sphere = {CW_PRIMITIVE_SPHERE, {0.05}, CW_POSE_IDENTITY};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_robot *ball;
    require(cw_shape_create_primitives(&sphere, 1, &def.shape, &error));
    require(cw_robot_create_rigid(&def, &ball, &error));
    cw_shape_release(def.shape);
    return ball;
}

static void fly(cw_checker *checker, const char *where, double x, double z)
{
    const double from[7] = {0, 0, 0.7, 0, 0, 0, 1}, to[7] = {x, 0, z, 0, 0, 0, 1};
    cw_result result = CW_RESULT_INIT;
    require(cw_check_motion(checker, from, to, &result, &error));
    printf("%s: %s", where, cw_verdict_name(result.verdict));
    if (result.verdict != CW_VERDICT_FREE)
        printf(", %s", cw_reason_name(result.reason));
    putchar('\n');
}

int main(void)
{
    /* A world holds a snapshot of the map, in which all is unknown at first. */
    cw_map *map;
    cw_shape *snapshot;
    cw_world *world;
    require(cw_map_create(NULL, &map, &error));
    require(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &snapshot, &error));
    require(cw_world_create(&world, &error));
    require(cw_world_add(world, "map", snapshot, NULL, &error));
    cw_shape_release(snapshot);

    cw_robot *ball = make_ball();
    cw_checker *checker;
    require(cw_checker_create(ball, world, NULL, &checker, &error));
    fly(checker, "before any frame", 0, 1);

    /* Do this for each frame. Other threads may go on checking meanwhile. */
    fuse_frame(map);
    require(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &snapshot, &error));
    require(cw_world_replace(world, "map", snapshot, &error));
    cw_shape_release(snapshot);

    fly(checker, "past the crate", 0.9, 2.2);
    fly(checker, "into the crate", 0, 2);
    fly(checker, "out of view", 1, 0.7);

    cw_checker_destroy(checker);
    cw_robot_release(ball);
    cw_world_release(world);
    cw_map_destroy(map);
    return 0;
}
