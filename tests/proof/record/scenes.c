#include "scenes.h"

#include "shape/map_shape.h"
#include "support/random.h"

enum {
    MOST_PRIMITIVES = 40,
    BRICKS = 8 /* round the origin */
};

static const double SPREAD = 3; /* of the obstacles and the states */

/* With `balls`, a cloud. */
static cw_shape *random_primitives(uint64_t *seed, size_t count, double spread, bool balls)
{
    static const int sizes_used[] = {3, 1, 2, 2};
    cw_primitive primitives[MOST_PRIMITIVES] = {0};
    for (cw_primitive *p = primitives; p < primitives + count; p++) {
        p->kind = balls ? CW_PRIMITIVE_SPHERE : (cw_primitive_kind)(random_bits(seed) % 4);
        for (int k = 0; k < sizes_used[p->kind]; k++)
            p->size[k] = balls ? 0.02 : pow(10, random_between(seed, -1.5, -0.2));
        random_pose(seed, spread, p->pose);
    }
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(primitives, count, &shape, &error));
    return shape;
}

/* Mostly free, with a few occupied and unknown cells. */
static cw_shape *random_map(uint64_t *seed)
{
    cw_brick bricks[BRICKS];
    for (int i = 0; i < BRICKS; i++) {
        cw_brick *brick = &bricks[i];
        *brick = (cw_brick){.at = {-(i & 1), -(i >> 1 & 1), -(i >> 2)}};
        memset(brick->free, 0xff, sizeof brick->free);
        for (int n = 0; n < 4; n++) {
            const uint64_t z = random_bits(seed) % CW_BRICK;
            const uint64_t cells = (uint64_t)0x103 << random_bits(seed) % 64;
            brick->free[z] &= ~cells;
            brick->occupied[z] |= n % 2 ? cells : 0;
        }
    }
    cw_shape *shape;
    const bool unknown_is_free = random_bits(seed) % 2;
    ASSERT_OK(cw_shape_of_bricks(bricks, BRICKS, 0.7, unknown_is_free, &shape, &error));
    return shape;
}

static void place(any_scene *scene, const char *name, cw_shape *shape)
{
    double pose[7];
    random_pose(&scene->seed, 0.5, pose);
    ASSERT_OK(cw_world_add(scene->world, name, shape, pose, &error));
    cw_shape_release(shape);
}

static void make_primitive_scene(any_scene *scene, cw_motion motion)
{
    uint64_t *seed = &scene->seed;
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.shape = random_primitives(seed, 1 + random_bits(seed) % 4, 0.4, false);
    def.motion = motion;
    def.origin[0] = random_between(seed, -0.3, 0.3);
    ASSERT_OK(cw_robot_create_rigid(&def, &scene->robot, &error));
    cw_shape_release(def.shape);
    ASSERT_OK(cw_world_create(&scene->world, &error));
    place(scene, "cloud", random_primitives(seed, MOST_PRIMITIVES / 2, SPREAD, true));
    place(scene, "obstacles",
          scene->kind == SCENE_MAP ? random_map(seed)
                                   : random_primitives(seed, MOST_PRIMITIVES, SPREAD, false));
    scene->tolerance = pow(10, random_between(seed, -6, -3));
}

any_scene any_scene_create(int number)
{
    any_scene scene = {.kind = (scene_kind)(number % SCENE_KINDS), .seed = (uint64_t)number};
    const int within = number / SCENE_KINDS;
    if (scene.kind == SCENE_MESHES) {
        scene.meshes = random_scene_create(within);
        scene.robot = scene.meshes->robot;
        scene.world = scene.meshes->world;
        scene.tolerance = scene.meshes->tolerance;
    } else if (scene.kind == SCENE_ARM) {
        scene.arm = random_arm_create(within);
        scene.robot = scene.arm->robot;
        scene.world = scene.arm->world;
        scene.tolerance = scene.arm->tolerance;
    } else {
        make_primitive_scene(&scene, (cw_motion)(within % MOTION_KINDS));
    }
    return scene;
}

void any_scene_destroy(any_scene *scene)
{
    if (scene->meshes) {
        random_scene_destroy(scene->meshes);
    } else if (scene->arm) {
        random_arm_destroy(scene->arm);
    } else {
        cw_robot_release(scene->robot);
        cw_world_release(scene->world);
    }
}

/* Turns the robot, or each of its first few continuous joints, by half a circle. */
static void make_half_turn(const cw_robot *robot, const double *from, double *to)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    for (size_t i = 0; i < cw_robot_dof(robot) && i < 4; i++) {
        ASSERT_OK(cw_robot_get_coordinate(robot, i, &coordinate, &error));
        if (coordinate.kind == CW_COORDINATE_CIRCULAR)
            to[i] = from[i] + M_PI;
    }
    if (cw_robot_motion(robot) == CW_MOTION_SLERP)
        memcpy(to + 3, (const double[4]){from[4], -from[3], from[6], -from[5]}, 4 * sizeof *to);
}

void any_scene_motion(any_scene *scene, double *from, double *to)
{
    if (scene->meshes) {
        random_scene_motion(scene->meshes, from, to);
    } else if (scene->arm) {
        random_arm_motion(scene->arm, from, to);
    } else {
        random_pose(&scene->seed, SPREAD, from);
        random_pose(&scene->seed, pow(10, random_between(&scene->seed, -1, 0.5)), to);
        for (int k = 0; k < 3; k++)
            to[k] += from[k];
    }
    if (random_bits(&scene->seed) % 32 == 0)
        make_half_turn(scene->robot, from, to);
}
