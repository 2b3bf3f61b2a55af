/* A seeded tree of links among a few objects, known to both the engine and the oracle. */
#ifndef TESTS_COLLIDE_RANDOM_ARM_H
#define TESTS_COLLIDE_RANDOM_ARM_H

#include "oracle/arm.h"
#include "support/queries.h"

enum {
    ARM_LINKS = 48, /* at most */
    ARM_PARTS = 2,  /* of a link, at most */
    ARM_OBJECTS = 3
};

typedef struct random_arm {
    uint64_t seed;
    double scale, tolerance;
    char names[ARM_LINKS][8];
    cw_link_def links[ARM_LINKS];
    cw_part parts[ARM_LINKS][ARM_PARTS];
    test_mesh meshes[ARM_LINKS][ARM_PARTS];
    cw_allowed_pair allowed[ARM_LINKS * ARM_LINKS];
    cw_arm_def def;
    test_mesh object_meshes[ARM_OBJECTS];
    oracle_object objects[ARM_OBJECTS];
    size_t object_count;
    oracle_arm *oracle;
    cw_robot *robot;
    cw_world *world;
} random_arm;

/* By its number, a scene tests the arm against the world, against itself, or both; some are far
 * from the origin, and some have too many joints for the broad phase. No mesh is a solid. */
random_arm *random_arm_create(int number);

void random_arm_destroy(random_arm *arm);

/* An oracle_mesh_source, whose context is the arm. */
cw_mesh_def random_arm_mesh(void *arm, size_t link, size_t part);

/* Writes two states, of at most ARM_LINKS values. */
void random_arm_motion(random_arm *arm, double *from, double *to);

/* The least clearance from time 0 to `until`. */
oracle_bracket random_arm_truth(const random_arm *arm, const double *from, const double *to,
                                double until);

void assert_arm_witness_is_real(const random_arm *arm, const cw_checker *checker,
                                const double *from, const double *to, const cw_result *result);

#endif
