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

static cw_status pad_robot(const cw_robot *robot, double from_world, double from_itself,
                           cw_robot **out, cw_error *error)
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
        }
    def.links = links;
    const cw_status status = cw_robot_create_arm(&def, out, error);
    free(links);
    return status;
}

static cw_status make_checker(const cw_clearance *clearance, double from_world, double from_itself,
                              cw_checker **out, cw_error *error)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(clearance->checker, &info);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = info.margin;
    def.tolerance = fmax(info.tolerance, from_world / 64);
    def.backend = info.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    def.threads = info.threads;
    cw_robot *robot;
    CW_TRY(pad_robot(cw_checker_robot(clearance->checker), from_world, from_itself, &robot, error));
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
        CW_TRY(make_checker(clearance, ldexp(clearance->from_world, -level),
                            ldexp(clearance->from_itself, -level), &clearance->levels[level],
                            error));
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

cw_status cw_clearance_init(cw_clearance *clearance, cw_checker *checker, double wanted,
                            const double *start, const double *goal, cw_error *error)
{
    const cw_robot *robot = cw_checker_robot(checker);
    *clearance = (cw_clearance){.checker = checker};
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS || wanted == 0)
        return CW_OK;
    clearance->from_world = wanted < 0 ? default_share * cw_robot_reach(robot) : wanted;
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

void cw_clearance_free(cw_clearance *clearance)
{
    for (int level = 0; level < CW_CLEARANCE_LEVELS; level++) {
        cw_checker_destroy(clearance->levels[level]);
        clearance->levels[level] = NULL;
    }
}
