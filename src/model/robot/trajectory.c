/* Making trajectories, and reading them back. */
#define CW_DOUBLE
#include "model/robot/trajectory.h"

#include "base/sized.h"

#include <stdlib.h>
#include <string.h>

cw_status cw_spline_read(cw_spline *spline, const cw_trajectory_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_trajectory_def, def, error);
    if (def->point_count == 0 || !def->times || !def->positions)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory needs points, with times");
    if (def->point_count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a trajectory of %zu points is past the limit of %d",
                       def->point_count, CW_MAX_BATCH);
    if (def->degree > CW_MAX_DEGREE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory's degree is %u; the most is %d",
                       def->degree, CW_MAX_DEGREE);
    if (def->accelerations && !def->velocities)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the trajectory has accelerations but no velocities");
    if (def->velocities && def->degree > 1)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the trajectory has both control points and velocities");
    *spline = (cw_spline){def->times,
                          def->positions,
                          def->velocities,
                          def->accelerations,
                          def->derivatives,
                          (uint32_t)def->point_count,
                          def->degree ? def->degree : 1};
    return CW_OK;
}

static cw_status validate_point(const cw_robot *robot, const cw_spline *spline, uint32_t point,
                                cw_error *error)
{
    const size_t first = (size_t)point * spline->degree * robot->dof;
    const double time = spline->times[point];
    cw_error cause;
    if (cw_robot_validate_state(robot, spline->positions + first, &cause) != CW_OK)
        return CW_FAIL(error, cause.status, "point %u: %s", point, cause.message);
    if (!(time >= 0 && isfinite(time)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "point %u has the time %g; it must be 0 or more",
                       point, time);
    if (point > 0 && !(time > spline->times[point - 1]))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "times must rise, but point %u is at %.10g s, after one at %.10g s", point,
                       time, spline->times[point - 1]);
    const double *const rates[] = {spline->velocities, spline->accelerations};
    for (uint32_t d = 0; d < 2 && d < spline_derivatives(spline, point); d++)
        for (size_t i = 0; i < robot->dof; i++)
            if (!isfinite(rates[d][first + i]))
                return CW_FAIL(error, CW_ERROR_ARGUMENT, "point %u: the %s of '%s' is %g", point,
                               d ? "acceleration" : "velocity", robot->coordinates[i].name,
                               rates[d][first + i]);
    return CW_OK;
}

static cw_status validate(const cw_robot *robot, const cw_spline *spline, cw_error *error)
{
    for (uint32_t point = 0; point < spline->point_count; point++)
        CW_TRY(validate_point(robot, spline, point, error));
    for (uint32_t i = 0; i < spline_segments(spline); i++) {
        const cw_segment_def def = spline_segment(spline, robot->dof, i);
        const spline_fault fault = spline_segment_fault(&robot->body.frames, &def);
        const char *why = "a control point is too large, or not a number";
        if (fault == SPLINE_BAD_TIME)
            why = "too long a time passes";
        else if (fault == SPLINE_SPINS)
            why = "a rigid body's turning is given a velocity or an acceleration, but only its "
                  "position follows a curve";
        else if (fault == SPLINE_LONG_TURN)
            why = "the yaw steps by over half a turn: add a point between them, or unwind it";
        if (fault != SPLINE_SOUND)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "between points %u and %u, %s", i, i + 1, why);
    }
    return CW_OK;
}

/* Copies `count` items to `*room`, after `lead` that stay zero, and moves it on. */
static void *append(char **room, const void *items, size_t lead, size_t count, size_t size)
{
    if (!items)
        return NULL;
    char *start = *room;
    memcpy(start + lead * size, items, count * size);
    *room += (lead + count) * size;
    return start;
}

/* A copy with `lead` more points in front, whose numbers are zero. NULL if out of memory. */
static cw_trajectory *copy_of(cw_robot *robot, const cw_spline *from, uint32_t lead)
{
    cw_spline to = *from;
    to.point_count += lead;
    const size_t arrays = 1 + (from->velocities != NULL) + (from->accelerations != NULL);
    const size_t row = robot->dof * sizeof(double), rows = spline_rows(from);
    cw_trajectory *made = calloc(1, sizeof *made + to.point_count * (sizeof(double) + 1) +
                                        arrays * spline_rows(&to) * row);
    if (!made)
        return NULL;
    char *room = (char *)made->numbers;
    to.times = append(&room, from->times, lead, from->point_count, sizeof(double));
    to.positions = append(&room, from->positions, (size_t)lead * from->degree, rows, row);
    to.velocities = append(&room, from->velocities, lead, rows, row);
    to.accelerations = append(&room, from->accelerations, lead, rows, row);
    to.derivatives = append(&room, from->derivatives, lead, from->point_count, 1);
    cw_retain(&robot->references);
    made->robot = robot;
    made->spline = to;
    return made;
}

cw_status cw_trajectory_create(cw_robot *robot, const cw_trajectory_def *def, cw_trajectory **out,
                               cw_error *error)
{
    if (out)
        *out = NULL;
    if (!out || !robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the robot or the place for the trajectory is NULL");
    cw_spline spline;
    CW_TRY(cw_spline_read(&spline, def, error));
    CW_TRY(validate(robot, &spline, error));
    *out = copy_of(robot, &spline, 0);
    return *out ? CW_OK : CW_OUT_OF_MEMORY(error, "making a trajectory");
}

/* The value of `start` that the controller takes: an angle's is the one nearest to the first
 * point. */
static double start_value(const cw_robot *robot, const double *start, const double *first, size_t i)
{
    if (robot->coordinates[i].kind != CW_COORDINATE_CIRCULAR)
        return start[i];
    return start[i] + 2 * M_PI * round((first[i] - start[i]) / (2 * M_PI));
}

static cw_status require_no_jump(const cw_robot *robot, const double *start, const double *first,
                                 cw_error *error)
{
    double side = 0; /* a quaternion and its negative are the same attitude */
    for (size_t i = 0; i < robot->dof; i++)
        side += robot->coordinates[i].kind == CW_COORDINATE_QUATERNION ? start[i] * first[i] : 0;
    for (size_t i = 0; i < robot->dof; i++) {
        const bool flips = side < 0 && robot->coordinates[i].kind == CW_COORDINATE_QUATERNION;
        const double jump = fabs(first[i] - (flips ? -1 : 1) * start_value(robot, start, first, i));
        if (jump > CW_LIMIT_ROUNDING)
            return CW_FAIL(
                error, CW_ERROR_ARGUMENT,
                "the first point is at time 0, but '%s' starts %g away from it, so the "
                "controller would jump: delay every point, or plan again from that start",
                robot->coordinates[i].name, jump);
    }
    return CW_OK;
}

static cw_status require_one_way(const cw_robot *robot, const double *start, const double *first,
                                 cw_error *error)
{
    for (size_t i = 0; i < robot->dof; i++)
        if (robot->coordinates[i].kind == CW_COORDINATE_CIRCULAR &&
            fabs(first[i] - start_value(robot, start, first, i)) > M_PI - CW_LIMIT_ROUNDING)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "'%s' starts half a turn from the first point, so the controller may go "
                           "either way round: add a point between them",
                           robot->coordinates[i].name);
    return CW_OK;
}

cw_status cw_trajectory_from_start(const cw_trajectory *trajectory, const double *start,
                                   cw_trajectory **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!out || !trajectory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory or the place for another is NULL");
    cw_robot *robot = trajectory->robot;
    const cw_spline *spline = &trajectory->spline;
    const uint32_t lead = spline->times[0] > 0;
    CW_TRY(cw_robot_validate_state(robot, start, error));
    CW_TRY((lead ? require_one_way : require_no_jump)(robot, start, spline->positions, error));
    if (lead && spline->degree > 1)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "no controller's first segment is known for a trajectory of control points");
    cw_trajectory *made = copy_of(robot, spline, lead);
    if (!made)
        return CW_OUT_OF_MEMORY(error, "making a trajectory");
    double *positions = made->numbers + made->spline.point_count; /* after the times */
    for (size_t i = 0; lead && i < robot->dof; i++)
        positions[i] = start_value(robot, start, spline->positions, i);
    if (lead && spline->derivatives)
        *(uint8_t *)made->spline.derivatives = spline->derivatives[0];
    const cw_status status = validate(robot, &made->spline, error);
    if (status == CW_OK)
        *out = made;
    else
        cw_trajectory_destroy(made);
    return status;
}

void cw_trajectory_destroy(cw_trajectory *trajectory)
{
    if (trajectory)
        cw_robot_release(trajectory->robot);
    free(trajectory);
}

cw_status cw_trajectory_require_robot(const cw_trajectory *trajectory, const cw_robot *robot,
                                      cw_error *error)
{
    if (!trajectory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory is NULL");
    const cw_robot *own = trajectory->robot;
    bool same = own->dof == robot->dof &&
                is_articulated(&own->body.frames) == is_articulated(&robot->body.frames);
    for (size_t i = 0; same && own != robot && i < robot->dof; i++)
        same = strcmp(own->coordinates[i].name, robot->coordinates[i].name) == 0;
    return same ? CW_OK
                : CW_FAIL(error, CW_ERROR_ARGUMENT,
                          "the trajectory was made for a robot with other coordinates");
}

void cw_trajectory_get_def(const cw_trajectory *trajectory, cw_trajectory_def *def)
{
    const cw_spline *s = &trajectory->spline;
    const cw_trajectory_def ours = {sizeof ours,   s->point_count,   s->times,       s->positions,
                                    s->velocities, s->accelerations, s->derivatives, s->degree};
    CW_FILL_STRUCT(def, ours);
}

cw_robot *cw_trajectory_robot(const cw_trajectory *trajectory)
{
    return trajectory->robot;
}

size_t cw_trajectory_segment_count(const cw_trajectory *trajectory)
{
    return spline_segments(&trajectory->spline);
}

uint32_t cw_trajectory_control_points(const cw_trajectory *trajectory, size_t segment,
                                      double *points)
{
    if (segment >= spline_segments(&trajectory->spline))
        return 0;
    const cw_robot *robot = trajectory->robot;
    const cw_segment_def def = spline_segment(&trajectory->spline, robot->dof, (uint32_t)segment);
    for (uint32_t k = 0; k <= def.degree; k++)
        cw_robot_interpolate(robot, def.from, def.to, (double)k / def.degree,
                             points + k * robot->dof);
    for (uint32_t i = 0; i < curved_coordinates(&robot->body.frames); i++) {
        double size;
        const bezier travel = coordinate_travel(&def, robot->dof, i, &size);
        for (uint32_t k = 1; k < def.degree; k++)
            points[k * robot->dof + i] = def.from[i] + travel.at[k];
    }
    return def.degree;
}

/* The last segment that starts no later than `time`, or else the first. */
static uint32_t segment_at(const cw_spline *spline, double time)
{
    uint32_t low = 0;
    for (uint32_t high = spline_segments(spline); high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(spline->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

void cw_trajectory_sample(const cw_trajectory *trajectory, double time, double *position,
                          double *velocity, double *acceleration)
{
    const cw_robot *robot = trajectory->robot;
    const cw_spline *spline = &trajectory->spline;
    const cw_segment_def def = spline_segment(spline, robot->dof, segment_at(spline, time));
    const double share = fmin(fmax((time - def.start) / def.duration, 0), 1);
    double *const rates[] = {velocity, acceleration};
    if (position)
        cw_robot_interpolate(robot, def.from, def.to, share, position);
    for (uint32_t i = 0; i < robot->dof; i++) {
        const bool curved = i < curved_coordinates(&robot->body.frames);
        double size;
        bezier b = curved ? coordinate_travel(&def, robot->dof, i, &size) : (bezier){0};
        if (position && curved && share < 1)
            position[i] = def.from[i] + bezier_value(&b, share);
        for (int d = 0; d < 2 && (velocity || acceleration); d++) {
            b = bezier_derivative(b, def.duration);
            if (rates[d])
                rates[d][i] = bezier_value(&b, share);
        }
    }
}
