#include "io/trajectory/points.h"

#include <stdlib.h>

#define LATEST_FIRST_TIME 86400.0 /* a day, in seconds */

cw_status cw_points_allocate(cw_points *points, size_t count, size_t dof, cw_error *error)
{
    cw_points_free(points);
    points->times = calloc(count, (1 + CW_ORDERS * dof) * sizeof *points->times);
    points->derivatives = calloc(count, sizeof *points->derivatives);
    points->lines = calloc(count, sizeof *points->lines);
    if (!points->times || !points->derivatives || !points->lines)
        return CW_OUT_OF_MEMORY(error, "reading a trajectory");
    points->count = count;
    points->dof = dof;
    for (size_t order = 0; order < CW_ORDERS; order++)
        points->values[order] = points->times + count * (1 + order * dof);
    return CW_OK;
}

void cw_points_free(cw_points *points)
{
    free(points->times);
    free(points->derivatives);
    free(points->lines);
    *points = (cw_points){0};
}

static bool is_untimed(const cw_points *points)
{
    for (size_t i = 0; i < points->count; i++)
        if (points->times[i] != 0)
            return false;
    return points->count > 1;
}

static cw_status check_point(const cw_points *points, size_t i, const cw_robot *robot,
                             cw_error *error)
{
    const double time = points->times[i];
    if (time < 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "the time is %.10g s, but must be 0 or more", time);
    if (i == 0 && time > LATEST_FIRST_TIME)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the first time is %.10g s, over a day, so it looks like a date: subtract "
                       "the moment of the start from every time",
                       time);
    if (i > 0 && time <= points->times[i - 1])
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "times must rise, but this point is at %.10g s, after one at %.10g s", time,
                       points->times[i - 1]);
    return cw_robot_validate_state(robot, points->values[0] + i * points->dof, error);
}

cw_status cw_points_to_trajectory(const cw_points *points, const char *path, cw_robot *robot,
                                  cw_trajectory **out, cw_error *error)
{
    if (is_untimed(points))
        return CW_FAIL_AT(&((cw_lines){.path = path, .number = points->lines[1]}), error,
                          CW_ERROR_FORMAT,
                          "every point's time is 0, so this is a path that has not been timed: "
                          "time it, or give its positions alone, as a table");
    uint8_t least = CW_ORDERS, most = 0;
    for (size_t i = 0; i < points->count; i++) {
        const cw_lines line = {.path = path, .number = points->lines[i]};
        CW_TRY(cw_moveit_locate(&line, check_point(points, i, robot, error), error));
        least = points->derivatives[i] < least ? points->derivatives[i] : least;
        most = points->derivatives[i] > most ? points->derivatives[i] : most;
    }
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = points->count;
    def.times = points->times;
    def.positions = points->values[0];
    def.velocities = most > 0 ? points->values[1] : NULL;
    def.accelerations = most > 1 ? points->values[2] : NULL;
    def.derivatives = least < most ? points->derivatives : NULL;
    return cw_moveit_locate(&(cw_lines){.path = path},
                            cw_trajectory_create(robot, &def, out, error), error);
}
