#include "planners/core/bounds.h"

#include "base/fail.h"

#include <clearway/arm.h>

#include <math.h>
#include <string.h>

/* How far outside the world's box the robot's origin must go to pass in any attitude, doubled. */
static double room_to_pass(const cw_search *search)
{
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(search->checker, &checker);
    double radius = 0;
    for (size_t i = 0; i < search->space.dof; i++)
        if (search->space.coordinates[i].kind != CW_COORDINATE_POSITION)
            radius = fmax(radius, search->space.coordinates[i].lever);
    return 2 * (radius + checker.margin + checker.tolerance + checker.uncertainty);
}

/* How far a joint without limits may have to slide to go round the whole world. */
static double travel_to_pass(const cw_search *search)
{
    double lower[3] = {0, 0, 0}, upper[3] = {0, 0, 0};
    cw_world_get_bounds(cw_checker_world(search->checker), lower, upper);
    return hypot(hypot(upper[0] - lower[0], upper[1] - lower[1]), upper[2] - lower[2]) +
           room_to_pass(search);
}

/* Gives the position coordinates, and joints without limits, their bounds. */
static cw_status set_volume(cw_search *search, const double *least_end, const double *most_end,
                            cw_error *error)
{
    const cw_plan_request *request = search->request;
    double world_lower[3] = {INFINITY, INFINITY, INFINITY};
    double world_upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    const double *lower = request->volume_lower;
    const double *upper = request->volume_upper;
    double room = 0;
    if (!lower) {
        cw_world *world = cw_checker_world(search->checker);
        if (!cw_world_get_enclosure(world, world_lower, world_upper)) {
            cw_world_get_bounds(world, world_lower, world_upper);
            room = room_to_pass(search);
        }
        lower = world_lower;
        upper = world_upper;
    }
    for (size_t i = 0, axis = 0; i < search->space.dof && axis < 3; i++) {
        cw_coordinate *position = &search->space.coordinates[i];
        if (position->kind != CW_COORDINATE_POSITION)
            continue;
        if (request->volume_lower &&
            !(lower[axis] <= upper[axis] && isfinite(upper[axis] - lower[axis])))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the volume's %s runs from %g to %g",
                           position->name, lower[axis], upper[axis]);
        const double least = fmin(lower[axis], least_end[i]);
        const double most = fmax(upper[axis], most_end[i]);
        position->lower = fmax(least - room, -CW_MAX_COORDINATE);
        position->upper = fmin(most + room, CW_MAX_COORDINATE);
        axis++;
    }
    cw_space_bound_joints(&search->space, least_end, most_end, travel_to_pass(search));
    cw_space_measure(&search->space);
    return CW_OK;
}

static void widen(double *least, double *most, const double *state, size_t dof)
{
    for (size_t k = 0; k < dof; k++) {
        least[k] = fmin(least[k], state[k]);
        most[k] = fmax(most[k], state[k]);
    }
}

static cw_status set_bounds(cw_search *search)
{
    const cw_plan_request *request = search->request;
    cw_space_free(&search->space);
    CW_TRY(cw_space_init(&search->space, cw_checker_robot(search->checker), search->error));
    const size_t dof = search->space.dof;
    double least[CW_MAX_JOINTS], most[CW_MAX_JOINTS];
    memcpy(least, request->start, dof * sizeof *least);
    memcpy(most, request->start, dof * sizeof *most);
    for (size_t i = 0; i < cw_goal_state_count(request); i++)
        widen(least, most, request->goal + i * dof, dof);
    for (size_t i = 0; i < search->goals.rows.count; i++)
        widen(least, most, cw_search_goal_at(search, i), dof);
    return set_volume(search, least, most, search->error);
}

bool cw_search_set_bounds(cw_search *search)
{
    if (search->status == CW_OK)
        search->status = set_bounds(search);
    return search->status == CW_OK;
}
