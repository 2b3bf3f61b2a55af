#include "scenery.h"

#include <clearway/io.h>

/* Each passes the post at (3, 0, 0), or goes through it. */
static const double paths[2][ROBOT_COUNT][3 * 7] = {
    {{3, -2, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0.6, 0.8, 3, 2, 0, 0, 0.6, 0, 0.8},
     {-0.2, 2, 0, 0, 2.1, 0.1, 0.2, 2, 0}},
    {{3, -2, 0, 0, 0, 0, 1, 3, 1.9, 0, 0, 0, 0.6, 0.8, 3, 2, 0, 0, 0.6, 0, 0.8},
     {-0.2, 2, 0, 0, 0, 0.1, 0.2, 2, 0}}};

static void add(cw_world *world, const char *name, cw_shape *shape, double x)
{
    REQUIRE(cw_world_add(world, name, shape, (const double[]){x, 0, 0, 0, 0, 0, 1}, NULL) == CW_OK);
    cw_shape_release(shape);
}

static void make(scenery *all)
{
    cw_robot *robots[ROBOT_COUNT];
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    cw_urdf_def arm = CW_URDF_DEF_INIT;
    arm.urdf_file = "urdf-arm.urdf";
    arm.srdf_file = "srdf-arm.srdf";
    REQUIRE(cw_mesh_file_load("obj-cube.obj", NULL, &rigid.shape, NULL) == CW_OK);
    REQUIRE(cw_robot_create_rigid(&rigid, &robots[RIGID], NULL) == CW_OK);
    REQUIRE(cw_urdf_load(&arm, &robots[ARM], NULL) == CW_OK);

    cw_map_def map = CW_MAP_DEF_INIT;
    map.cell_size = 1;
    cw_world *world;
    cw_shape *room;
    REQUIRE(cw_map_create(&map, &all->map, NULL) == CW_OK);
    REQUIRE(cw_map_declare_free(all->map, (const double[]){0, -4, -2}, (const double[]){8, 4, 2},
                                NULL) == CW_OK);
    REQUIRE(cw_map_snapshot(all->map, CW_UNKNOWN_BLOCKS, &room, NULL) == CW_OK);
    REQUIRE(cw_world_create(&world, NULL) == CW_OK);
    add(world, "room", room, -3);
    add(world, "post", rigid.shape, 3);

    for (int i = 0; i < ROBOT_COUNT; i++) {
        REQUIRE(cw_checker_create(robots[i], world, NULL, &all->checkers[i], NULL) == CW_OK);
        all->free_paths[i] = (verify_claim){robots[i], world, paths[0][i], 3, 0, 0, NULL};
        all->blocked_paths[i] = (verify_claim){robots[i], world, paths[1][i], 3, 0, 0, NULL};
    }
}

const scenery *the_scenery(void)
{
    static scenery all;
    if (!all.map)
        make(&all);
    return &all;
}
