#include "planners/core/clearance.h"

#include "base/fail.h"

#include <clearway/arm.h>
#include <clearway/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double default_share = 0.005; /* of the reach */

static bool ever_moves(const cw_link_def *links, size_t count, const cw_link_def *link)
{
    while (link && (link->kind == CW_JOINT_FIXED || link->held)) {
        const char *parent = link->parent;
        link = NULL;
        for (size_t i = 0; parent && i < count; i++)
            link = strcmp(links[i].name, parent) == 0 ? &links[i] : link;
    }
    return link != NULL;
}

/* Without its rest, such a pair would not be checked at all. */
static bool may_touch_support(const cw_robot *robot, const cw_link_def *link)
{
    size_t count;
    const cw_allowed_pair *pairs = cw_robot_allowed_pairs(robot, &count);
    for (size_t i = 0; i < 2 * count; i++) {
        const char *names[2] = {pairs[i / 2].first, pairs[i / 2].second}, *other = names[1 - i % 2];
        for (size_t k = 0; k < link->rest_count && strcmp(names[i % 2], link->name) == 0; k++)
            if (strcmp(other, "*") == 0 || strcmp(other, link->rests[k].support) == 0)
                return true;
    }
    return false;
}

/* Whether a link is a held object that rests on objects alone, by less than its padding. What is
 * clear by that padding is then clear when it is raised too. */
static bool can_lift_off(const cw_robot *robot, const cw_link_def *link)
{
    bool can = link->attached;
    for (size_t i = 0; i < link->rest_count; i++) {
        const double *offset = link->rests[i].offset;
        can &= cw_robot_find_link(robot, link->rests[i].support) == CW_NO_INDEX &&
               fabs(offset[0]) + fabs(offset[1]) + fabs(offset[2]) < link->margin + link->padding;
    }
    return can && !may_touch_support(robot, link);
}

static cw_status pad_robot(const cw_robot *robot, double from_world, double from_itself,
                           bool lifted, cw_robot **out, cw_error *error)
{
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.link_count = cw_robot_link_count(robot);
    def.allowed = cw_robot_allowed_pairs(robot, &def.allowed_count);
    cw_link_def *links = malloc(def.link_count * sizeof *links);
    if (!links)
        return CW_OUT_OF_MEMORY(error, "planning");
    for (size_t i = 0; i < def.link_count; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        (void)cw_robot_get_link(robot, i, &links[i], NULL);
    }
    for (cw_link_def *link = links; link < links + def.link_count; link++)
        if (ever_moves(links, def.link_count, link)) {
            link->margin += from_itself / 2;
            link->padding += fmax(from_world - from_itself / 2, 0);
            if (lifted && can_lift_off(robot, link))
                link->rest_count = 0;
        }
    def.links = links;
    const cw_status status = cw_robot_create_arm(&def, out, error);
    free(links);
    return status;
}

static cw_status make_checker(const cw_clearance *clearance, int level, cw_checker **out,
                              cw_error *error)
{
    const double from_world = ldexp(clearance->from_world, -level);
    const double from_itself = ldexp(clearance->from_itself, -level);
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(clearance->checker, &info);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = info.margin;
    def.self_margin = info.self_margin;
    def.tolerance = fmax(info.tolerance, from_world / 64);
    def.backend = info.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    def.threads = info.threads;
    cw_robot *robot;
    CW_TRY(pad_robot(cw_checker_robot(clearance->checker), from_world, from_itself,
                     level == 0 && clearance->lifts_off, &robot, error));
    const cw_status status =
        cw_checker_create(robot, cw_checker_world(clearance->checker), &def, out, error);
    cw_robot_release(robot);
    return status;
}

cw_status cw_clearance_level(cw_clearance *clearance, int level, cw_checker **out, cw_error *error)
{
    *out = clearance->checker;
    if (level >= CW_CLEARANCE_LEVELS || clearance->from_world == 0)
        return CW_OK;
    if (!clearance->levels[level])
        CW_TRY(make_checker(clearance, level, &clearance->levels[level], error));
    *out = clearance->levels[level];
    return CW_OK;
}

/* Whether the arm is too near itself in both states. The world is left out, or a witness against it
 * could hide one between links. */
static cw_status is_cramped(cw_clearance *clearance, const double *start, const double *goal,
                            bool *cramped, cw_error *error)
{
    cw_checker *roomy;
    cw_world *empty;
    CW_TRY(cw_clearance_level(clearance, 0, &roomy, error));
    CW_TRY(cw_world_create(&empty, error));
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(roomy, &info);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = info.margin;
    def.self_margin = info.self_margin;
    def.tolerance = info.tolerance;
    cw_checker *alone;
    cw_result result = CW_RESULT_INIT;
    cw_status status = cw_checker_create(cw_checker_robot(roomy), empty, &def, &alone, error);
    for (int end = 0; end < 2 && status == CW_OK && result.verdict != CW_VERDICT_FREE; end++)
        status = cw_check_state(alone, end ? goal : start, &result, error);
    *cramped = result.verdict != CW_VERDICT_FREE;
    cw_checker_destroy(alone);
    cw_world_release(empty);
    return status;
}

double cw_clearance_wanted(const cw_robot *robot, double wanted)
{
    return wanted < 0 ? default_share * cw_robot_reach(robot) : wanted;
}

cw_status cw_clearance_init(cw_clearance *clearance, cw_checker *checker, double wanted,
                            const double *start, const double *goal, cw_error *error)
{
    const cw_robot *robot = cw_checker_robot(checker);
    *clearance = (cw_clearance){.checker = checker, .lifts_off = true};
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS || wanted == 0)
        return CW_OK;
    clearance->from_world = cw_clearance_wanted(robot, wanted);
    for (int level = 0; level <= CW_CLEARANCE_LEVELS; level++) {
        bool cramped = false;
        clearance->from_itself =
            level < CW_CLEARANCE_LEVELS ? ldexp(clearance->from_world, -level) : 0;
        if (clearance->from_itself > 0)
            CW_TRY(is_cramped(clearance, start, goal, &cramped, error));
        if (!cramped)
            break;
        cw_clearance_free(clearance);
    }
    return CW_OK;
}

bool cw_holds_resting_object(const cw_robot *robot)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; i < cw_robot_link_count(robot); i++)
        if (cw_robot_get_link(robot, i, &link, NULL) == CW_OK && link.attached &&
            link.rest_count > 0)
            return true;
    return false;
}

void cw_clearance_free(cw_clearance *clearance)
{
    for (int level = 0; level < CW_CLEARANCE_LEVELS; level++) {
        cw_checker_destroy(clearance->levels[level]);
        clearance->levels[level] = NULL;
    }
}
