/* Seeded trajectories for random arms and rigid bodies, and ways to ask about them. */
#ifndef TESTS_COLLIDE_RANDOM_CURVES_H
#define TESTS_COLLIDE_RANDOM_CURVES_H

#include "random_arm.h"
#include "random_scene.h"

enum {
    CURVE_POINTS = 4, /* at most */
    CURVE_NUMBERS = (1 + (CURVE_POINTS - 1) * CW_MAX_DEGREE) * ARM_LINKS
};

/* How a trajectory is given. The forms from 1 to CW_MAX_DEGREE are control points of that degree.
 */
enum {
    FORM_MIXED = 0, /* each point has its own number of derivatives */
    FORM_CUBIC = CW_MAX_DEGREE + 1,
    FORM_QUINTIC,
    FORMS
};

/* `def` points into it, so it must not be copied. */
typedef struct test_trajectory {
    cw_trajectory_def def;
    double times[CURVE_POINTS];
    double positions[CURVE_NUMBERS], velocities[CURVE_NUMBERS], accelerations[CURVE_NUMBERS];
    uint8_t derivatives[CURVE_POINTS];
} test_trajectory;

/* A random arm with its position limits out of the way, or a random rigid body. */
typedef struct curve_scene {
    random_arm *arm; /* one of these two is NULL */
    random_scene *rigid;
    cw_robot *robot;
    cw_world *world;
    uint64_t *seed;
    size_t dof, curved; /* the first `curved` coordinates follow curves */
    double scale, tolerance;
} curve_scene;

/* Even numbers are arms. */
curve_scene curve_scene_create(int number);

void curve_scene_destroy(curve_scene *scene);

/* Gives a trajectory its form and random times. Its other numbers are 0. */
void trajectory_begin(test_trajectory *t, uint64_t *seed, int form, size_t points);

void random_trajectory(const curve_scene *scene, int form, size_t points, test_trajectory *t);

/* The least clearance on a segment, with its time from 0 to 1. */
oracle_bracket segment_truth(const curve_scene *scene, const cw_trajectory_def *def,
                             size_t segment);

/* An upper bound on it at one such time of the first segment. */
double segment_clearance_at(const curve_scene *scene, const cw_trajectory_def *def, double time);

/* Fails the test unless the oracle confirms the witness of a blocked result. */
void assert_curve_witness_is_real(const curve_scene *scene, const cw_checker *checker,
                                  const cw_trajectory_def *def, const cw_result *result);

cw_trajectory *trajectory_of(cw_robot *robot, const cw_trajectory_def *def);

/* A device's, if that is the back end under test. */
cw_memory test_memory(void);

/* Checks `count` trajectories, whose arrays are on the host, from that memory or from a copy on the
 * device. `results` may be NULL. */
void check_trajectories_in(cw_memory memory, cw_checker *checker, const cw_trajectory_def *def,
                           size_t count, uint8_t *verdicts, cw_result *results);

/* Checks one trajectory, and writes each segment's verdict. In large batches, the result is that of
 * the first segment that is not free. */
cw_result trajectory_result(cw_checker *checker, const cw_trajectory_def *def, uint8_t *verdicts);

#endif
