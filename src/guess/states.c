#include "guess/states.h"

#include "base/fail.h"
#include "model/robot/robot.h"

#include <stdlib.h>
#include <string.h>

static const float longest_step = 3; /* of a continuous joint: well under half a turn */

static bool wraps(const cw_robot *robot, size_t k)
{
    return robot->coordinates[k].kind == CW_COORDINATE_CIRCULAR;
}

cw_status cw_guess_narrow(const cw_robot *robot, const double *states, size_t count,
                          const double *near, float *out, cw_error *error)
{
    for (const double *state = states; count-- > 0; state += robot->dof) {
        CW_TRY(cw_robot_validate_state(robot, state, error));
        for (size_t k = 0; k < robot->dof; k++)
            *out++ =
                (float)(near && wraps(robot, k) ? near[k] + remainder(state[k] - near[k], 2 * M_PI)
                                                : state[k]);
    }
    return CW_OK;
}

/* Into how many parts the step from a state to the next must be cut. */
static uint32_t parts_of(const cw_robot *robot, const float *from)
{
    float most = 0;
    for (size_t k = 0; k < robot->dof; k++)
        if (wraps(robot, k))
            most = fmaxf(most, fabsf(from[robot->dof + k] - from[k]));
    return 1 + (uint32_t)fminf(most / longest_step, CW_PATH_ROOM);
}

cw_status cw_guess_widen(const cw_robot *robot, const cw_guess_outcome *outcome,
                         const float *states, const double *start, const double *goal,
                         cw_guessed_path *out, cw_error *error)
{
    const size_t dof = robot->dof;
    *out = (cw_guessed_path){.goal = outcome->goal,
                             .nodes = outcome->nodes,
                             .samples = outcome->samples,
                             .roomy = outcome->roomy,
                             .shorten_seconds = outcome->shorten_seconds};
    if (outcome->count == 0)
        return CW_OK;
    const float *last = states + (outcome->count - 1) * dof;
    uint32_t count = 1;
    for (const float *from = states; from < last; from += dof)
        count += parts_of(robot, from);
    double *value = out->states = malloc(count * dof * sizeof *value);
    if (!value)
        return CW_OUT_OF_MEMORY(error, "guessing a path");
    out->count = count;
    for (const float *from = states; from < last; from += dof)
        for (uint32_t part = 0, parts = parts_of(robot, from); part < parts; part++)
            for (size_t k = 0; k < dof; k++) {
                const cw_joint_limits *limits = &robot->body.frames.limits[k];
                const double between = from[k] + (double)(from[dof + k] - from[k]) * part / parts;
                *value++ = fmin(fmax(between, limits->lower), limits->upper);
            }
    memcpy(out->states, start, dof * sizeof *start);
    memcpy(value, goal, dof * sizeof *goal);
    cw_robot_unwind(robot, out->states, count);
    return CW_OK;
}

void cw_guess_free(cw_guessed_path *path)
{
    if (!path)
        return;
    free(path->states);
    path->states = NULL;
    path->count = 0;
}
