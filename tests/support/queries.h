/* Short ways to make a checker on the back end under test, and to ask it things.
 * Each fails the test if a call does. The caller releases what they return. */
#ifndef TESTS_SUPPORT_QUERIES_H
#define TESTS_SUPPORT_QUERIES_H

#include "support/meshes.h"
#include "support/runner.h"

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Every cw_motion is below this, for loop tests. */
#define MOTION_KINDS 3

cw_shape *shape_of(cw_mesh_def def);

/* `origin` may be NULL. */
cw_robot *robot_of(cw_mesh_def def, cw_motion motion, const double *origin);

void add_object(cw_world *world, const char *name, cw_mesh_def def, const double *pose);

/* A world of one object, "obstacle". */
cw_world *world_of(cw_mesh_def def);

cw_checker *checker_for(cw_robot *robot, cw_world *world, double margin, double tolerance);

/* The checker holds the only references to its robot and its world. */
cw_checker *checker_of(cw_mesh_def robot, cw_motion motion, cw_mesh_def obstacle, double margin,
                       double tolerance);

/* A cube of side 1 about its origin, and the sheet |y|, |z| <= 5 at x = 0. */
cw_checker *cube_and_sheet(cw_motion motion, double margin, double tolerance);

/* Checks the state `from` if `to` is NULL. */
cw_result result_of(cw_checker *checker, const double *from, const double *to);

double clearance_of(cw_checker *checker, const double *from, const double *to, double limit);

cw_checker_info info_of(const cw_checker *checker);

/* The state at (x, y, 0), turned about z, for any kind of motion. */
#define FLAT(motion, x, y, yaw)                                                                    \
    ((motion) == CW_MOTION_PLANAR ? (const double[7]){x, y, yaw} : TURNED(x, y, 0, yaw))

#define ASSERT_FREE(checker, from, to)                                                             \
    ck_assert_int_eq(result_of(checker, from, to).verdict, CW_VERDICT_FREE)
#define ASSERT_BLOCKED(checker, from, to)                                                          \
    ck_assert_int_eq(result_of(checker, from, to).verdict, CW_VERDICT_BLOCKED)

#endif
