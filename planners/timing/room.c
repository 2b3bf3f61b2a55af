#include "planners/timing/room.h"

#include "base/fail.h"

#include <clearway/arm.h>
#include <clearway/trajectory.h>

#include <math.h>

enum {
    RUNGS = CW_CLEARANCE_LEVELS + 2 /* below the last is the caller's checker */
};

void cw_room_close(cw_room *room)
{
    cw_clearance_free(&room->wide);
    cw_clearance_free(&room->narrow);
    cw_constraints_free(&room->constraints);
}

static cw_checker *checker_on(cw_room *room, int rung)
{
    cw_checker *checker = room->checker;
    if (rung < RUNGS && room->status == CW_OK)
        room->status = cw_clearance_level(rung < CW_CLEARANCE_LEVELS ? &room->wide : &room->narrow,
                                          rung % CW_CLEARANCE_LEVELS, &checker, room->error);
    return checker;
}

/* Whether a witness is too near for a rung, so that a proof there need not be tried. What
 * rests may be as near as it likes. */
static bool rules_out(const cw_room *room, const cw_result *witness, int rung)
{
    const bool itself = witness->other_link != CW_NO_INDEX;
    const double top = itself ? room->wide.from_itself : room->wide.from_world;
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(cw_checker_robot(room->checker), witness->link, &link, NULL);
    return link.rest_count == 0 &&
           witness->distance <=
               (itself ? room->self_margin : room->margin) + (rung < RUNGS ? ldexp(top, -rung) : 0);
}

/* What a rung proves is free for the caller too, so most paths need no other proof. */
static void find_floor(cw_room *room, const double *states, size_t count, cw_result *result)
{
    for (;;) {
        cw_checker *checker = checker_on(room, room->floor);
        if (room->status == CW_OK)
            room->status = cw_check_path(checker, states, count, NULL, result, room->error);
        if (room->status != CW_OK || result->verdict == CW_VERDICT_FREE || room->floor == RUNGS)
            return;
        do
            room->floor++;
        while (room->floor < RUNGS &&
               (result->reason != CW_REASON_CONTACT || rules_out(room, result, room->floor)));
    }
}

static cw_status hold_to_constraints(cw_room *room, const cw_timing_request *request)
{
    CW_TRY(cw_constraints_init(&room->constraints, cw_checker_robot(room->checker),
                               request->constraints, request->constraint_count, request->states,
                               room->error));
    const cw_constraint_result found =
        cw_constraints_prove_path(&room->constraints, request->states, request->state_count);
    if (found.verdict == CW_VERDICT_FREE)
        return CW_OK;
    return CW_FAIL(room->error, CW_ERROR_ARGUMENT,
                   "the path %s the constraint on link '%s', in segment %zu",
                   found.verdict == CW_VERDICT_BLOCKED ? "breaks" : "is not proved to keep to",
                   request->constraints[found.constraint].link, found.segment);
}

cw_status cw_room_open(cw_room *room, cw_checker *checker, const cw_timing_request *request,
                       cw_result *result, cw_error *error)
{
    const double *states = request->states;
    const size_t count = request->state_count;
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    *room = (cw_room){
        .checker = checker, .margin = info.margin, .self_margin = info.self_margin, .error = error};
    const double *goal = states + (count - 1) * cw_robot_dof(cw_checker_robot(checker));
    room->status = cw_clearance_init(&room->wide, checker, request->clearance, states, goal, error);
    room->narrow.checker = checker;
    room->narrow.from_world = ldexp(room->wide.from_world, -CW_CLEARANCE_LEVELS);
    room->narrow.from_itself = ldexp(room->wide.from_itself, -CW_CLEARANCE_LEVELS);
    find_floor(room, states, count, result);
    if (room->status == CW_OK && result->verdict == CW_VERDICT_FREE)
        room->status = hold_to_constraints(room, request);
    return room->status;
}

static cw_result prove_segment(cw_room *room, int rung, const double *states, uint32_t degree)
{
    static const double times[] = {0, 1e12}; /* so slow that only the shape matters */
    cw_result result = CW_RESULT_INIT;
    cw_checker *checker = checker_on(room, rung);
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = 2;
    def.times = times;
    def.positions = states;
    def.degree = degree;
    cw_trajectory *trajectory = NULL;
    if (room->status == CW_OK)
        room->status =
            cw_trajectory_create(cw_checker_robot(checker), &def, &trajectory, room->error);
    if (room->status == CW_OK)
        room->status = cw_check_trajectory(checker, trajectory, NULL, &result, room->error);
    cw_trajectory_destroy(trajectory);
    return result;
}

/* Takes the segments that it proves off the front of the curve. */
static cw_result prove(cw_room *room, int rung, cw_curve *curve)
{
    const size_t stride = curve->degree * cw_robot_dof(cw_checker_robot(room->checker));
    for (;;) {
        const cw_result result = prove_segment(room, rung, curve->states, curve->degree);
        if (result.verdict != CW_VERDICT_FREE || curve->segments == 1)
            return result;
        curve->states += stride;
        curve->segments--;
    }
}

/* Whether a shortcut, of which this is the witness on the top rung, would bring a held object down
 * to its support, where some of the old stretch carries it clear. */
static bool drags(cw_room *room, const cw_result *found, cw_curve old)
{
    const cw_robot *robot = cw_checker_robot(room->checker);
    if (!cw_robot_find_rest(robot, found->link,
                            cw_checker_object_name(checker_on(room, 0), found->object)))
        return false;
    const size_t stride = old.degree * cw_robot_dof(robot);
    for (size_t i = 0; i < old.segments; i++)
        if (prove_segment(room, 0, old.states + i * stride, old.degree).verdict == CW_VERDICT_FREE)
            return true;
    return false;
}

bool cw_room_allows(cw_room *room, cw_curve curve, cw_curve old)
{
    const size_t stride = curve.degree * cw_robot_dof(cw_checker_robot(room->checker));
    for (size_t i = 0; i < curve.segments; i++)
        if (cw_constraints_prove_curve(&room->constraints, curve.states + i * stride, curve.degree)
                .verdict != CW_VERDICT_FREE)
            return false;
    for (int rung = 0;; rung++) {
        const cw_result found = prove(room, rung, &curve);
        if (found.verdict == CW_VERDICT_FREE)
            return true;
        if (rung == room->floor || found.reason != CW_REASON_CONTACT ||
            rules_out(room, &found, room->floor))
            return false;
        if (rung == 0 && curve.degree == 1 && drags(room, &found, old))
            return false;
        while (rules_out(room, &found, rung + 1))
            rung++;
        if (prove(room, rung, &old).verdict == CW_VERDICT_FREE)
            return false;
    }
}
