#include "planners/core/push.h"

#include "planners/core/clearance.h"
#include "planners/tool/constrained.h"

#include <clearway/arm.h>
#include <clearway/ik.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POSE = 7,
    STEPS_A_PUSH = 4,
    PUSHES_A_SEGMENT = 8 /* of the path as it was given */
};

/* A step is given up if the state must move this many times as far as it opens the gap. */
static const double worst_leverage = 16;

typedef struct pusher {
    cw_search *search;
    cw_checker *roomy;
    double room;
    cw_states *path;
    double *state, *gradient; /* a state's worth each */
    double *poses[2];         /* of all links, at the state and beside it */
} pusher;

/* Turns a vector by a pose's quaternion, or back for a `sign` of -1. */
static void rotate(const double pose[POSE], double sign, double v[3])
{
    const double *q = pose + 3, w = sign * pose[6];
    double t[3];
    for (int k = 0; k < 3; k++)
        t[k] = 2 * (q[(k + 1) % 3] * v[(k + 2) % 3] - q[(k + 2) % 3] * v[(k + 1) % 3]);
    for (int k = 0; k < 3; k++)
        v[k] += w * t[k] + q[(k + 1) % 3] * t[(k + 2) % 3] - q[(k + 2) % 3] * t[(k + 1) % 3];
}

/* How far a link's point goes along the witness's line, from the first poses to the second. */
static double travel(const pusher *p, const cw_result *near, uint32_t link, const double point[3])
{
    if (link == CW_NO_INDEX)
        return 0;
    const double *before = p->poses[0] + (size_t)POSE * link;
    const double *after = p->poses[1] + (size_t)POSE * link;
    double arm[3] = {point[0] - before[0], point[1] - before[1], point[2] - before[2]};
    rotate(before, -1, arm);
    rotate(after, 1, arm);
    double along = 0;
    for (int k = 0; k < 3; k++)
        along += (after[k] + arm[k] - point[k]) * (near->robot_point[k] - near->other_point[k]);
    return along / near->distance;
}

/* Takes the shortest step, in the planners' metric, that opens a witness's gap by `gain`. */
static bool step_away(pusher *p, const cw_result *near, double gain)
{
    const cw_space *space = &p->search->space;
    if (near->verdict != CW_VERDICT_BLOCKED || !(near->distance > 0))
        return false;
    const double nudge = p->room / 16;
    double squared = 0;
    cw_robot_link_poses(space->robot, p->state, p->poses[0]);
    for (size_t i = 0; i < space->dof; i++) {
        const double value = p->state[i];
        p->state[i] += nudge / space->coordinates[i].lever;
        cw_robot_link_poses(space->robot, p->state, p->poses[1]);
        p->state[i] = value;
        p->gradient[i] = (travel(p, near, near->link, near->robot_point) -
                          travel(p, near, near->other_link, near->other_point)) /
                         nudge;
        squared += p->gradient[i] * p->gradient[i];
    }
    if (!(squared * worst_leverage * worst_leverage > 1))
        return false;
    for (size_t i = 0; i < space->dof; i++) {
        const cw_coordinate *joint = &space->coordinates[i];
        p->state[i] += gain * p->gradient[i] / squared / joint->lever;
        if (joint->kind == CW_COORDINATE_LIMITED)
            p->state[i] = fmin(fmax(p->state[i], joint->lower), joint->upper);
    }
    return true;
}

/* Puts the state between states `before` and `after` of the path, in place of any there, if it can
 * be joined to both. */
static bool join_between(pusher *p, size_t before, size_t after)
{
    cw_search *search = p->search;
    return cw_search_motion_is_free(search, cw_states_at(p->path, before), p->state) &&
           cw_search_motion_is_free(search, p->state, cw_states_at(p->path, after)) &&
           cw_search_allocated(
               search, cw_states_splice(p->path, before + 1, after - before - 1, p->state, 1));
}

/* NULL unless a witness is of a body and an object that it rests on. */
static const cw_rest *rest_of(const pusher *p, const cw_result *near)
{
    return near->verdict == CW_VERDICT_BLOCKED
               ? cw_robot_find_rest(p->search->space.robot, near->link,
                                    cw_checker_object_name(p->roomy, near->object))
               : NULL;
}

static double depth_of(const cw_rest *rest)
{
    return hypot(hypot(rest->offset[0], rest->offset[1]), rest->offset[2]);
}

/* How far a resting body must rise to be sure of room. */
static double rise_for_room(const pusher *p, const cw_rest *rest)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(p->search->checker, &info);
    return info.margin + depth_of(rest) + p->room;
}

/* Raises a link off its support without turning it, and returns whether it then has room. To push
 * just the corner that a witness names would tip another corner down. */
static bool raise_level(pusher *p, uint32_t link, const cw_rest *rest)
{
    cw_search *search = p->search;
    cw_pose_goal raised = CW_POSE_GOAL_INIT;
    raised.link = cw_robot_link_name(search->space.robot, link);
    cw_robot_jacobian(search->space.robot, p->state, link, NULL, raised.pose, NULL);
    const double multiple = (rise_for_room(p, rest) + p->room) / depth_of(rest);
    for (int k = 0; k < 3; k++)
        raised.pose[k] += multiple * rest->offset[k];
    bool met = false;
    const cw_status status = cw_ik_follow(search->space.robot, &raised, 1, p->state, &met, NULL);
    return cw_search_allocated(search, status != CW_ERROR_MEMORY) && met &&
           cw_constrained_project(search, p->state) &&
           cw_search_proves(search, p->roomy, p->state, NULL, NULL);
}

/* If `near` is of a resting body, raises the state and joins it. If that fails, the state stays. */
static bool raise_between(pusher *p, const cw_result *near, size_t before, size_t after)
{
    const cw_rest *rest = rest_of(p, near);
    if (!rest)
        return false;
    double low[CW_MAX_JOINTS];
    memcpy(low, p->state, p->path->dof * sizeof *low);
    if (raise_level(p, near->link, rest) && join_between(p, before, after))
        return true;
    memcpy(p->state, low, p->path->dof * sizeof *low);
    return false;
}

/* Pushes the state, of which `near` is a witness, until it has room, and then joins it. */
static bool push_between(pusher *p, cw_result near, size_t before, size_t after)
{
    cw_search *search = p->search;
    if (raise_between(p, &near, before, after))
        return true;
    bool clear = false;
    for (int step = 0; step < STEPS_A_PUSH && !clear; step++) {
        if (!step_away(p, &near, step == 0 ? p->room : p->room / 2) ||
            !cw_constrained_project(search, p->state))
            return false;
        clear = cw_search_proves(search, p->roomy, p->state, NULL, &near);
    }
    return clear && join_between(p, before, after);
}

/* If a held object is too near its support at an end of the path, adds a state beside that end in
 * which it is lifted along its offset. Bodies that touch have no line of their own to part along.
 */
static void lift_at_end(pusher *p, bool at_start)
{
    cw_search *search = p->search;
    const size_t last = p->path->count - 1;
    cw_result near;
    memcpy(p->state, cw_states_at(p->path, at_start ? 0 : last), p->path->dof * sizeof *p->state);
    if (cw_search_proves(search, p->roomy, p->state, NULL, &near))
        return;
    const cw_rest *rest = rest_of(p, &near);
    const size_t before = at_start ? 0 : last - 1;
    if (!rest || raise_between(p, &near, before, before + 1))
        return;
    near.distance = depth_of(rest);
    for (int k = 0; k < 3; k++)
        near.other_point[k] = near.robot_point[k] - rest->offset[k];
    if (step_away(p, &near, rise_for_room(p, rest)))
        push_between(p, near, before, before + 1);
}

/* Cuts a segment that has room at only one end where it gains that room, so that the rest can keep
 * it. */
static bool cut_near_end(pusher *p, size_t segment, bool near_start)
{
    cw_search *search = p->search;
    const double *from = cw_states_at(p->path, segment), *to = cw_states_at(p->path, segment + 1);
    const double first = 4 * p->room / cw_space_distance(&search->space, from, to);
    for (int doubling = 0; ldexp(first, doubling) < 0.75; doubling++) {
        const double share = ldexp(first, doubling);
        cw_space_interpolate(&search->space, from, to, near_start ? share : 1 - share, p->state);
        if (cw_search_proves(search, p->roomy, p->state, NULL, NULL))
            return cw_search_motion_is_free(search, from, p->state) &&
                   cw_search_motion_is_free(search, p->state, to) &&
                   cw_search_allocated(search,
                                       cw_states_splice(p->path, segment + 1, 0, p->state, 1));
    }
    return false;
}

/* Returns whether it has added a state to the segment. */
static bool push_segment(pusher *p, size_t segment)
{
    cw_search *search = p->search;
    const double *from = cw_states_at(p->path, segment), *to = cw_states_at(p->path, segment + 1);
    cw_result near;
    if (cw_search_proves(search, p->roomy, from, to, &near))
        return false;
    const bool near_start = !cw_search_proves(search, p->roomy, from, NULL, NULL);
    const bool near_end = !cw_search_proves(search, p->roomy, to, NULL, NULL);
    if (near_start != near_end)
        return cut_near_end(p, segment, near_start);
    /* Between two ends that are both near, the middle is where room is likeliest. */
    if (near_start && cw_space_distance(&search->space, from, to) < 16 * p->room)
        return false;
    cw_space_interpolate(&search->space, from, to, near_start ? 0.5 : near.time, p->state);
    if (near_start && cw_search_proves(search, p->roomy, p->state, NULL, &near))
        return cut_near_end(p, segment, true);
    return push_between(p, near, segment, segment + 1);
}

void cw_push_clear(cw_search *search, cw_checker *roomy, double room, cw_states *path)
{
    const size_t dof = path->dof, poses = POSE * cw_robot_link_count(search->space.robot);
    double *numbers = calloc(2 * (dof + poses), sizeof *numbers);
    if (!cw_search_allocated(search, numbers != NULL) || !numbers) {
        free(numbers);
        return;
    }
    pusher p = {search,
                roomy,
                room,
                path,
                numbers,
                numbers + dof,
                {numbers + 2 * dof, numbers + 2 * dof + poses}};
    for (int end = 0; end < 2 && path->count > 1 && cw_holds_resting_object(search->space.robot);
         end++)
        lift_at_end(&p, end == 0);
    for (size_t i = 1; i + 1 < path->count && cw_search_goes_on(search); i++) {
        cw_result near;
        memcpy(p.state, cw_states_at(path, i), dof * sizeof *p.state);
        if (!cw_search_proves(search, roomy, p.state, NULL, &near))
            push_between(&p, near, i - 1, i + 1);
    }
    /* Segments are counted from the end, which added states leave as it is. */
    for (size_t after = path->count - 1; after > 0; after--) {
        size_t segment = path->count - 1 - after;
        for (int pushes = 0; segment + after < path->count && pushes < PUSHES_A_SEGMENT &&
                             cw_search_goes_on(search);)
            if (push_segment(&p, segment))
                pushes++;
            else
                segment++;
    }
    free(numbers);
}
