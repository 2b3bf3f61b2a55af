#include "planners/timing/points.h"

#include "base/fail.h"

#include <math.h>
#include <string.h>

static const double longest_seconds = 1e6; /* doubles tell nanoseconds apart well past this */

cw_points cw_points_begin(size_t dof, double nanoseconds)
{
    const cw_states rows = {.dof = dof};
    return (cw_points){{.dof = 1}, rows, rows, rows, nanoseconds, 0, false};
}

double cw_points_tick(cw_points *p, double seconds)
{
    p->nanoseconds += round(seconds * 1e9);
    return p->nanoseconds / 1e9;
}

void cw_points_append(cw_points *p, double time, const double *position, const double *velocity,
                      const double *acceleration)
{
    p->out_of_memory = p->out_of_memory || !cw_states_append(&p->times, &time) ||
                       !cw_states_append(&p->positions, position) ||
                       !cw_states_append(&p->velocities, velocity) ||
                       !cw_states_append(&p->accelerations, acceleration);
}

static cw_status make_trajectory(const cw_points *p, cw_robot *robot, cw_trajectory **out,
                                 cw_error *error)
{
    if (p->out_of_memory || !p->times.values)
        return CW_OUT_OF_MEMORY(error, "timing a path");
    if (!(p->times.values[p->times.count - 1] <= longest_seconds))
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "the trajectory would last over %g s: check the limits and the speed",
                       longest_seconds);
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = p->times.count;
    def.times = p->times.values;
    def.positions = p->positions.values;
    def.velocities = p->velocities.values;
    def.accelerations = p->accelerations.values;
    return cw_trajectory_create(robot, &def, out, error);
}

cw_status cw_points_finish(cw_points *p, cw_robot *robot, cw_trajectory **out, cw_error *error)
{
    const cw_status status = make_trajectory(p, robot, out, error);
    cw_states_free(&p->times);
    cw_states_free(&p->positions);
    cw_states_free(&p->velocities);
    cw_states_free(&p->accelerations);
    return status;
}

static cw_trajectory_def def_of(const cw_trajectory *trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    return def;
}

static bool have_same_coordinates(const cw_robot *one, const cw_robot *other)
{
    cw_coordinate a = CW_COORDINATE_INIT, b = CW_COORDINATE_INIT;
    for (size_t i = 0; cw_robot_get_coordinate(one, i, &a, NULL) == CW_OK; i++)
        if (cw_robot_get_coordinate(other, i, &b, NULL) != CW_OK || strcmp(a.name, b.name) != 0)
            return false;
    return cw_robot_dof(one) == cw_robot_dof(other);
}

cw_status cw_points_time_after(const cw_trajectory *before, const cw_robot *robot,
                               const double *start, double pause, double *nanoseconds,
                               cw_error *error)
{
    const cw_trajectory_def def = def_of(before);
    const size_t dof = cw_robot_dof(robot), last = def.point_count - 1;
    const double end = round(def.times[last] * 1e9);
    if (!have_same_coordinates(cw_trajectory_robot(before), robot))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory before is for other joints");
    if (!def.accelerations || def.derivatives || end / 1e9 != def.times[last])
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the trajectory before must give accelerations at every point, and end at a "
                       "whole nanosecond");
    for (size_t i = 0, at = last * dof; i < dof; i++, at++)
        if (def.positions[at] != start[i] || def.velocities[at] != 0 || def.accelerations[at] != 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "the trajectory before does not end at rest where the path begins");
    *nanoseconds = end + round(pause * 1e9);
    return CW_OK;
}

/* Leaves out a first point that is there already. */
static void append_all(cw_points *p, const cw_trajectory *trajectory)
{
    const cw_trajectory_def def = def_of(trajectory);
    const size_t dof = p->positions.dof, count = p->times.count;
    for (size_t i = count > 0 && p->times.values[count - 1] == def.times[0]; i < def.point_count;
         i++)
        cw_points_append(p, def.times[i], def.positions + i * dof, def.velocities + i * dof,
                         def.accelerations + i * dof);
}

cw_status cw_points_join(const cw_trajectory *before, const cw_trajectory *next,
                         cw_trajectory **out, cw_error *error)
{
    cw_robot *robot = cw_trajectory_robot(next);
    cw_points p = cw_points_begin(cw_robot_dof(robot), 0);
    append_all(&p, before);
    append_all(&p, next);
    return cw_points_finish(&p, robot, out, error);
}
