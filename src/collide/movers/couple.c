#include "collide/movers/couple.h"

#include "base/fail.h"
#include "collide/movers/join.h"

#include <string.h>

void cw_couple_begin(cw_couple *couple, cw_checker *owner, const cw_trajectory *trajectory,
                     const cw_mover *mover, uint32_t resting)
{
    couple->owner = owner;
    couple->mover = mover;
    couple->resting = resting;
    couple->checker = NULL;
    cw_timeline_begin(&couple->lines[0], owner->robot, trajectory);
    cw_timeline_begin(&couple->lines[1], mover->trajectory->robot, mover->trajectory);
}

void cw_couple_end(cw_couple *couple)
{
    cw_checker_destroy(couple->checker);
    couple->checker = NULL;
}

static cw_status make_checker(cw_couple *couple, const bool long_way[2], cw_error *error)
{
    cw_checker_def def = couple->owner->def;
    def.self_margin = CW_SAME_MARGIN; /* the mover stands for the world */
    def.tolerance = couple->owner->query.tolerance;
    def.backend = def.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    cw_robot *both;
    cw_world *empty = NULL;
    CW_TRY(cw_join(couple->lines, long_way, couple->mover, couple->resting, &both, error));
    cw_status status = cw_world_create(&empty, error);
    if (status == CW_OK)
        status = cw_checker_create(both, empty, &def, &couple->checker, error);
    cw_world_release(empty);
    cw_robot_release(both);
    return status;
}

/* A rigid body's axis is part of the arm, which so lasts for only one of its segments. */
static cw_status update_checker(cw_couple *couple, const bool long_way[2], cw_error *error)
{
    uint64_t wanted[2] = {0, 0};
    for (int k = 0; k < 2; k++)
        if (cw_timeline_is_rigid(&couple->lines[k]))
            wanted[k] = 2 * (uint64_t)couple->lines[k].segment.number + long_way[k];
    if (couple->checker && memcmp(wanted, couple->made_for, sizeof wanted) == 0)
        return CW_OK;
    cw_couple_end(couple);
    memcpy(couple->made_for, wanted, sizeof wanted);
    return make_checker(couple, long_way, error);
}

/* Asks about the curves alone, so no limit of either body plays a part. */
static void answer(cw_couple *couple, const bool long_way[2], const double times[2],
                   cw_result *result)
{
    const cw_timeline *ours = &couple->lines[0], *theirs = &couple->lines[1];
    const size_t dof = ours->curve_count + theirs->curve_count;
    const uint32_t degree = ours->segment.degree > theirs->segment.degree ? ours->segment.degree
                                                                          : theirs->segment.degree;
    double points[(CW_MAX_DEGREE + 1) * CW_MAX_JOINTS];
    cw_timeline_cut(ours, long_way[0], times, degree, points, dof);
    cw_timeline_cut(theirs, long_way[1], times, degree, points + ours->curve_count, dof);
    cw_segment_def def = segment_between(points, points + degree * dof);
    def.as_written = true;
    def.degree = degree;

    /* An empty scene may be centred anywhere, and numbers are smallest about the robot. */
    cw_query query = couple->checker->query;
    memcpy(query.scene.origin, query.robot.frames.base, sizeof query.scene.origin);
    couple->checker->cpu->answer(&query, couple->checker->float_pass, &def, CW_GOAL_ANY, result,
                                 &couple->owner->work);
    couple->owner->motions++;
    couple->owner->cpu_motions++;
    result->segment = ours->segment.number;
    result->time = fmin(times[0] + result->time * (times[1] - times[0]), times[1]);
    result->long_way = result->verdict == CW_VERDICT_BLOCKED && (long_way[0] || long_way[1]);
}

cw_status cw_couple_check(cw_couple *couple, const double times[2], cw_result *result,
                          cw_error *error)
{
    const uint32_t ours = cw_timeline_ways(&couple->lines[0]);
    const uint32_t ways = ours * cw_timeline_ways(&couple->lines[1]);
    *result = CW_NO_RESULT;
    for (uint32_t way = 0; way < ways && result->verdict != CW_VERDICT_BLOCKED; way++) {
        const bool long_way[2] = {way % ours != 0, way / ours != 0};
        cw_result found;
        CW_TRY(update_checker(couple, long_way, error));
        answer(couple, long_way, times, &found);
        if (way == 0 || found.verdict != CW_VERDICT_FREE)
            *result = found;
    }
    return CW_OK;
}
