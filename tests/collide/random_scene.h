/* Seeded scenes of soups and solids, made once for the engine and once for the oracle. */
#ifndef TESTS_COLLIDE_RANDOM_SCENE_H
#define TESTS_COLLIDE_RANDOM_SCENE_H

#include "oracle/oracle.h"
#include "support/queries.h"

enum {
    SCENE_OBJECTS = 3
};

typedef struct scene_part {
    test_mesh mesh;
    bool solid;
    double origin[3];   /* of the robot; zeros for an object */
    oracle_frame frame; /* of an object */
    oracle_body *body;
} scene_part;

typedef struct random_scene {
    uint64_t seed;
    cw_motion motion;
    double scale;     /* about the robot's radius */
    double centre[3]; /* of all the action */
    double tolerance;
    scene_part moving;
    scene_part objects[SCENE_OBJECTS]; /* named "0", "1" and so on */
    cw_robot *robot;
    cw_world *world;
} random_scene;

/* The kind of motion is `number` modulo MOTION_KINDS. */
random_scene *random_scene_create(int number);

void random_scene_destroy(random_scene *scene);

/* Writes two states: far apart, close together, or differing in position or rotation alone. */
void random_scene_motion(random_scene *scene, double *from, double *to);

/* The least clearance over [0, until], solids included, to within a twentieth of the tolerance. */
oracle_bracket random_scene_truth(const random_scene *scene, const double *from, const double *to,
                                  double until);

/* The same along any track. */
oracle_bracket random_scene_track_truth(const random_scene *scene, const oracle_rigid_track *rigid);

/* Fails the test unless the oracle confirms the witness of a blocked result. */
void assert_witness_is_real(const random_scene *scene, const cw_checker *checker,
                            const double *from, const double *to, const cw_result *result);

#endif
