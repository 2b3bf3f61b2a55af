/* A ball of radius 0.1 that slides along x and y at a height of 1. It is on the link `grip`, whose
 * joint also slides along y, and is held at an assumed 0. */
#ifndef TESTS_IO_MOVEIT_SLIDER_H
#define TESTS_IO_MOVEIT_SLIDER_H

#include "io/path/folder.h"
#include "support/queries.h"

#include <clearway/moveit_file.h>

#define OBJECTS(text) "world: {collision_objects: [" text "]}\n"
#define BALL_AT(x)                                                                                 \
    "pose: {position: [" #x ", 0, 1]}, primitives: [{type: sphere, dimensions: [0.5]}]"
#define BALL OBJECTS("{id: a, " BALL_AT(2) "}")

static cw_robot *robot;
static cw_world *world;

static void begin(void)
{
    static const char *const names[] = {"base", "x", "y", "grip"};
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.1}, {0, 0, 0, 0, 0, 0, 1}};
    cw_part part = {NULL, {0, 0, 0, 0, 0, 0, 1}};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    cw_link_def links[4];
    for (int i = 0; i < 4; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i ? names[i - 1] : NULL;
        links[i].kind = i ? CW_JOINT_PRISMATIC : CW_JOINT_FIXED;
        links[i].upper = 5;
        memcpy(links[i].axis, XYZ(i == 1, i != 1, 0), sizeof links[i].axis);
    }
    links[0].origin[2] = 1;
    links[3].held = links[3].value_assumed = true;
    links[3].parts = &part;
    links[3].part_count = 1;
    const cw_arm_def def = {sizeof def, links, 4, NULL, 0};
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    cw_shape_release(part.shape);
    enter_folder();
}

static void end(void)
{
    leave_folder();
    cw_robot_release(robot);
    cw_world_release(world);
}

/* Fails unless the ball can slide just so far along x; from 5 on, at least so far. */
static inline void assert_travel(cw_robot *arm, double travel)
{
    cw_checker *checker = checker_for(arm, world, 0, 1e-6);
    ASSERT_FREE(checker, XYZ(0, 0, 0), XYZ(travel - 1e-4, 0, 0));
    if (travel < 5)
        ASSERT_BLOCKED(checker, XYZ(0, 0, 0), XYZ(travel + 1e-4, 0, 0));
    cw_checker_destroy(checker);
}

static inline void allow(const char *first, const char *second)
{
    cw_robot *strict = robot;
    ASSERT_OK(cw_robot_allow(strict, &(cw_allowed_pair){first, second}, 1, &robot, &error));
    cw_robot_release(strict);
}

static inline void assert_nothing_loaded(const cw_robot *arm)
{
    ck_assert(!arm && !cw_world_get_bounds(world, (double[3]){0}, (double[3]){0}));
}

#define FORBID(a, b)                                                                               \
    "allowed_collision_matrix: {entry_names: [" a ", " b "], entry_values: [[0, 0], [0, 0]]}\n"

#endif
