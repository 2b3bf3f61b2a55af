#include "planners/core/space.h"

#include "base/fail.h"

#include <clearway/arm.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A limit this far out is a way of writing that there is none, and is useless to sample up to. */
#define NO_LIMIT 1e4

cw_status cw_space_init(cw_space *space, const cw_robot *robot, cw_error *error)
{
    *space = (cw_space){.robot = robot, .dof = cw_robot_dof(robot)};
    space->coordinates = calloc(space->dof, sizeof *space->coordinates);
    if (!space->coordinates)
        return CW_OUT_OF_MEMORY(error, "planning");
    for (size_t i = 0; i < space->dof; i++) {
        space->coordinates[i] = (cw_coordinate)CW_COORDINATE_INIT;
        CW_TRY(cw_robot_get_coordinate(robot, i, &space->coordinates[i], error));
    }
    return CW_OK;
}

static bool slides(const cw_robot *robot, const char *joint)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(robot, i, &link, NULL) == CW_OK; i++)
        if (link.kind == CW_JOINT_PRISMATIC && strcmp(link.joint, joint) == 0)
            return true;
    return false;
}

void cw_space_bound_joints(cw_space *space, const double *start, const double *goal, double travel)
{
    for (size_t i = 0; i < space->dof; i++) {
        cw_coordinate *joint = &space->coordinates[i];
        if (joint->kind != CW_COORDINATE_LIMITED)
            continue;
        const double home = fmin(fmax(0, joint->lower), joint->upper);
        const double from = start ? start[i] : home, to = goal ? goal[i] : home;
        const double room = slides(space->robot, joint->name) ? travel : 2 * M_PI;
        if (joint->lower <= -NO_LIMIT)
            joint->lower = fmax(joint->lower, fmin(from, to) - room);
        if (joint->upper >= NO_LIMIT)
            joint->upper = fmin(joint->upper, fmax(from, to) + room);
    }
}

static bool is_bounded(const cw_coordinate *coordinate)
{
    return coordinate->kind == CW_COORDINATE_POSITION || coordinate->kind == CW_COORDINATE_LIMITED;
}

void cw_space_measure(cw_space *space)
{
    space->extent = 0;
    for (size_t i = 0; i < space->dof; i += cw_coordinate_width(&space->coordinates[i])) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        const double span = is_bounded(coordinate) ? coordinate->upper - coordinate->lower : M_PI;
        space->extent = hypot(space->extent, span * coordinate->lever);
    }
}

void cw_space_free(cw_space *space)
{
    free(space->coordinates);
    space->coordinates = NULL;
}

size_t cw_space_dof(const cw_space *space)
{
    return space->dof;
}

double cw_space_extent(const cw_space *space)
{
    return space->extent;
}

const cw_coordinate *cw_space_coordinate(const cw_space *space, size_t index)
{
    return index < space->dof ? &space->coordinates[index] : NULL;
}

static double dot4(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* The angle between two rotations, whose quaternions need not be of unit length. */
static double turn_between(const double *a, const double *b)
{
    const double along = dot4(a, b) / dot4(a, a);
    double across[4];
    for (int i = 0; i < 4; i++)
        across[i] = b[i] - along * a[i];
    return 2 * atan(sqrt(dot4(across, across) / dot4(a, a)) / fabs(along));
}

double cw_space_distance(const cw_space *space, const double *a, const double *b)
{
    double squared = 0;
    for (size_t i = 0; i < space->dof; i += cw_coordinate_width(&space->coordinates[i])) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        double change = b[i] - a[i];
        if (coordinate->kind == CW_COORDINATE_QUATERNION)
            change = turn_between(a + i, b + i);
        else if (coordinate->kind == CW_COORDINATE_CIRCULAR)
            change = remainder(change, 2 * M_PI);
        change *= coordinate->lever;
        squared += change * change;
    }
    return sqrt(squared);
}

double cw_space_path_length(const cw_space *space, const cw_states *path)
{
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length += cw_space_distance(space, cw_states_at(path, i - 1), cw_states_at(path, i));
    return length;
}

static double within_bounds(const cw_coordinate *coordinate, double value)
{
    if (value < coordinate->lower)
        return coordinate->lower;
    return value > coordinate->upper ? coordinate->upper : value;
}

const cw_coordinate *cw_space_breach(const cw_space *space, const double *state)
{
    for (size_t i = 0; i < space->dof; i++) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        const double allowed = coordinate->kind == CW_COORDINATE_LIMITED ? CW_LIMIT_ROUNDING : 0;
        if (is_bounded(coordinate) &&
            !(fabs(within_bounds(coordinate, state[i]) - state[i]) <= allowed))
            return coordinate;
    }
    return NULL;
}

void cw_space_interpolate(const cw_space *space, const double *from, const double *to, double time,
                          double *out)
{
    cw_robot_interpolate(space->robot, from, to, time, out);
    for (size_t i = 0; i < space->dof; i++)
        if (is_bounded(&space->coordinates[i]))
            out[i] = within_bounds(&space->coordinates[i], out[i]);
}

/* Draws a point uniformly from the unit disc, other than its centre. Returns its squared length. */
static double sample_disc(cw_random *random, double *out)
{
    for (;;) {
        out[0] = cw_random_real(random, -1, 1);
        out[1] = cw_random_real(random, -1, 1);
        const double squared = out[0] * out[0] + out[1] * out[1];
        if (squared > 0 && squared < 1)
            return squared;
    }
}

/* Marsaglia's method: two points of a disc give a uniform point of the 3-sphere. */
static void sample_rotation(cw_random *random, double *out)
{
    const double first = sample_disc(random, out);
    const double scale = sqrt((1 - first) / sample_disc(random, out + 2));
    out[2] *= scale;
    out[3] *= scale;
}

void cw_space_sample(const cw_space *space, cw_random *random, double *out)
{
    for (size_t i = 0; i < space->dof; i += cw_coordinate_width(&space->coordinates[i])) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        if (coordinate->kind == CW_COORDINATE_QUATERNION)
            sample_rotation(random, out + i);
        else
            out[i] = within_bounds(coordinate,
                                   cw_random_real(random, coordinate->lower, coordinate->upper));
    }
}

void cw_space_hold_some(const cw_space *space, cw_random *random, const double *from, double *to)
{
    bool moves = false;
    for (size_t i = 0; i < space->dof;) {
        const size_t width = cw_coordinate_width(&space->coordinates[i]);
        const bool last_chance = !moves && i + width == space->dof;
        if (last_chance || cw_random_index(random, 2))
            moves = true;
        else
            memcpy(to + i, from + i, width * sizeof *to);
        i += width;
    }
}
