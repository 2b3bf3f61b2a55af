/* Seeded scenes of every kind of robot and world, with motions in them. */
#ifndef TESTS_PROOF_RECORD_SCENES_H
#define TESTS_PROOF_RECORD_SCENES_H

#include "collide/random_arm.h"
#include "collide/random_scene.h"

typedef enum scene_kind {
    SCENE_MESHES,
    SCENE_ARM,
    SCENE_PRIMITIVES, /* and a cloud of balls */
    SCENE_MAP,
    SCENE_KINDS
} scene_kind;

typedef struct any_scene {
    scene_kind kind;
    uint64_t seed;
    random_scene *meshes; /* NULL but for that kind, as is the next */
    random_arm *arm;
    cw_robot *robot;
    cw_world *world;
    double tolerance;
} any_scene;

/* The kind is `number` modulo SCENE_KINDS. */
any_scene any_scene_create(int number);

void any_scene_destroy(any_scene *scene);

/* Writes two states of at most ARM_LINKS values. Some motions are half turns. */
void any_scene_motion(any_scene *scene, double *from, double *to);

#endif
