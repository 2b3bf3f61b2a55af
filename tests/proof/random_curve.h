/* Seeded trajectories of one segment. */
#ifndef TESTS_PROOF_RANDOM_CURVE_H
#define TESTS_PROOF_RANDOM_CURVE_H

#include "support/queries.h"
#include "support/random.h"

#include <clearway/trajectory.h>

enum {
    CURVE_MOST_DOF = 32
};

/* Joins two packed states, and strays from their line by about `spread`. Degrees 3 and 5 are the
 * controller's curves, and the others from 2 up have control points. */
static inline cw_trajectory *random_curve(uint64_t *seed, cw_robot *robot, const double *ends,
                                          int degree, double seconds, double spread)
{
    const size_t dof = cw_robot_dof(robot), n = (size_t)degree;
    const cw_motion motion = cw_robot_motion(robot);
    const size_t curved = motion == CW_MOTION_JOINTS ? dof : motion == CW_MOTION_PLANAR ? 2 : 3;
    double rows[(CW_MAX_DEGREE + 1) * CURVE_MOST_DOF], rates[2][2 * CURVE_MOST_DOF] = {{0}};
    ck_assert_uint_le(dof, CURVE_MOST_DOF);
    for (size_t i = 0; i <= n; i++)
        memcpy(rows + i * dof, i < n ? ends : ends + dof, dof * sizeof *ends);
    for (size_t k = 0; k < curved; k++) {
        const double change = ends[dof + k] - ends[k];
        for (size_t i = 1; i < n; i++)
            rows[i * dof + k] +=
                change * (double)i / degree + random_between(seed, -spread, spread);
        for (size_t i = k; i < 2 * dof; i += dof) {
            rates[0][i] = (change + 3 * random_between(seed, -spread, spread)) / seconds;
            rates[1][i] = 10 * random_between(seed, -spread, spread) / (seconds * seconds);
        }
    }
    const double times[2] = {0, seconds};
    cw_trajectory_def def = {sizeof def, 2, times, rows, NULL, NULL, NULL, (uint32_t)degree};
    if (degree == 3 || degree == 5)
        def = (cw_trajectory_def){
            sizeof def, 2, times, ends, rates[0], degree == 5 ? rates[1] : NULL, NULL, 0};
    cw_trajectory *trajectory = NULL;
    ASSERT_OK(cw_trajectory_create(robot, &def, &trajectory, &error));
    return trajectory;
}

#endif
