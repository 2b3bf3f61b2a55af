#include "collide/pairs/subchain.h"

#include "base/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_RANGE 1e3 /* each way from the state at rest, in radians or in the arm's sizes */

enum {
    LEVELS_AN_OCTAVE = 4,
    STEPS_A_CHECK = 32,        /* what a check costs beside the steps that it counts */
    STEPS_WITH_EXTRA = 1 << 14 /* past these, a smaller box is the quicker way */
};

static size_t depth_of(const cw_robot *robot, uint32_t link)
{
    size_t depth = 0;
    for (; link != CW_NO_INDEX; link = robot->nodes[link].parent)
        depth++;
    return depth;
}

static uint32_t take_coordinate(cw_subchain *chain, uint32_t coordinate)
{
    if (coordinate == CW_NO_INDEX)
        return CW_NO_INDEX;
    uint32_t k = 0;
    while (k < chain->dof && chain->coordinates[k] != coordinate)
        k++;
    chain->coordinates[k] = coordinate;
    chain->dof += k == chain->dof;
    return k;
}

/* Every joint of the subchain moves by itself, and as it is written. */
static cw_status add_link(cw_subchain *chain, uint32_t index, uint32_t top)
{
    const cw_robot *robot = chain->setting->robot;
    const cw_link_def *whole = &robot->definition.links[index];
    const cw_link_node *node = &robot->nodes[index];
    cw_link_def *link = &chain->links[chain->link_count++];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    link->name = whole->name;
    if (index == top)
        return CW_OK;
    link->parent = whole->parent;
    memcpy(link->origin, whole->origin, sizeof link->origin);
    memcpy(link->axis, whole->axis, sizeof link->axis);
    link->kind = whole->kind == CW_JOINT_CONTINUOUS ? CW_JOINT_REVOLUTE : whole->kind;
    if (link->kind == CW_JOINT_FIXED)
        return CW_OK;
    if (chain->joint_count == CW_MAX_JOINTS)
        return CW_FAIL(chain->error, CW_ERROR_LIMIT, "over %d joints lie between two links",
                       CW_MAX_JOINTS);
    chain->joints[chain->joint_count++] = (cw_subchain_joint){
        (uint32_t)chain->link_count - 1, take_coordinate(chain, node->coordinate), node->multiplier,
        node->offset};
    return CW_OK;
}

/* `path` has room for both ends' ancestors. It gets the links from one end to the other, by way of
 * the `top` one that carries both, which is CW_NO_INDEX for the world. Returns their count. */
static size_t find_path(const cw_robot *robot, const uint32_t ends[2], uint32_t *path, size_t room,
                        uint32_t *top)
{
    uint32_t a = ends[0], b = ends[1];
    size_t front = 0, back = room;
    while (a != b)
        if (depth_of(robot, a) >= depth_of(robot, b)) {
            path[front++] = a;
            a = robot->nodes[a].parent;
        } else {
            path[--back] = b;
            b = robot->nodes[b].parent;
        }
    *top = a;
    if (a != CW_NO_INDEX)
        path[front++] = a;
    memmove(path + front, path + back, (room - back) * sizeof *path);
    return front + room - back;
}

/* Whether a whole turn of a coordinate brings the two links back to where they were. */
static bool is_periodic(const cw_subchain *chain, size_t k)
{
    for (const cw_subchain_joint *j = chain->joints; j < chain->joints + chain->joint_count; j++)
        if (j->coordinate == k && (chain->links[j->link].kind == CW_JOINT_PRISMATIC ||
                                   j->multiplier != round(j->multiplier)))
            return false;
    return true;
}

static void set_range(cw_subchain *chain, size_t k)
{
    const cw_robot *robot = chain->setting->robot;
    const cw_joint_limits *limits = &robot->body.frames.limits[chain->coordinates[k]];
    const double rest = chain->rest[k] = chain->setting->rest[chain->coordinates[k]];
    const double middle = fmin(fmax(rest, limits->lower), limits->upper);
    double lower = limits->lower, upper = limits->upper;
    if (upper - lower > 2 * M_PI && is_periodic(chain, k)) {
        lower = fmin(fmax(lower, middle - M_PI), upper - 2 * M_PI);
        upper = lower + 2 * M_PI;
    }
    const double longest = LONGEST_RANGE * fmax(1, robot->size);
    chain->lower[k] = fmax(lower, middle - longest);
    chain->upper[k] = fmin(upper, middle + longest);
    chain->whole_range &= chain->lower[k] == lower && chain->upper[k] == upper;
}

static cw_status add_links(cw_subchain *chain, const uint32_t ends[2], uint32_t *path, size_t room)
{
    const cw_robot *robot = chain->setting->robot;
    uint32_t top;
    const size_t count = find_path(robot, ends, path, room, &top);
    for (size_t i = 0; i < count; i++) {
        CW_TRY(add_link(chain, path[i], top));
        if (i + depth_of(robot, top) < depth_of(robot, ends[0]))
            chain->first_count = chain->joint_count;
    }
    chain->ends[1] = (uint32_t)count - 1;
    for (int end = 0; end < 2; end++) {
        chain->links[chain->ends[end]].parts = robot->definition.links[ends[end]].parts;
        chain->links[chain->ends[end]].part_count = robot->definition.links[ends[end]].part_count;
    }
    chain->whole_range = true;
    for (size_t k = 0; k < chain->dof; k++)
        set_range(chain, k);
    return CW_OK;
}

cw_status cw_subchain_create(const cw_pair_setting *setting, const uint32_t ends[2],
                             cw_subchain **out, cw_error *error)
{
    cw_subchain *chain = *out = calloc(1, sizeof *chain);
    if (!chain)
        return CW_OUT_OF_MEMORY(error, "examining pairs of links");
    const size_t room = depth_of(setting->robot, ends[0]) + depth_of(setting->robot, ends[1]) + 1;
    uint32_t *path = calloc(room, sizeof *path);
    chain->setting = setting;
    chain->error = error;
    chain->links = calloc(room, sizeof *chain->links);
    chain->poses = calloc(room, sizeof *chain->poses);
    const cw_status status = path && chain->links && chain->poses
                                 ? add_links(chain, ends, path, room)
                                 : CW_OUT_OF_MEMORY(error, "examining pairs of links");
    free(path);
    return status;
}

static void release_arm(cw_subchain *chain)
{
    for (int level = 0; level < CW_MARGIN_LEVELS; level++) {
        cw_checker_destroy(chain->checkers[level]);
        chain->checkers[level] = NULL;
    }
    cw_robot_release(chain->arm);
    chain->arm = NULL;
}

void cw_subchain_destroy(cw_subchain *chain)
{
    if (!chain)
        return;
    release_arm(chain);
    free(chain->poses);
    free(chain->links);
    free(chain);
}

/* `names` has `stride` bytes for each part of the two ends. */
static cw_status create_arm(cw_subchain *chain, const bool *exempt, cw_allowed_pair *allowed,
                            char *names, size_t stride)
{
    const cw_link_def *a = &chain->links[chain->ends[0]], *b = &chain->links[chain->ends[1]];
    for (size_t i = 0; exempt && i < a->part_count + b->part_count; i++)
        (void)snprintf(names + i * stride, stride, "%s[%zu]", i < a->part_count ? a->name : b->name,
                       1 + (i < a->part_count ? i : i - a->part_count));
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.links = chain->links;
    def.link_count = chain->link_count;
    def.allowed = allowed;
    for (size_t i = 0; exempt && i < a->part_count; i++)
        for (size_t k = 0; k < b->part_count; k++)
            if (exempt[i * b->part_count + k])
                allowed[def.allowed_count++] =
                    (cw_allowed_pair){names + i * stride, names + (a->part_count + k) * stride};
    return cw_robot_create_arm(&def, &chain->arm, chain->error);
}

cw_status cw_subchain_begin(cw_subchain *chain, const bool *exempt)
{
    release_arm(chain);
    const cw_link_def *a = &chain->links[chain->ends[0]], *b = &chain->links[chain->ends[1]];
    const size_t stride = strlen(a->name) + strlen(b->name) + sizeof "[4294967295]";
    char *names = calloc(a->part_count + b->part_count + 1, stride);
    cw_allowed_pair *allowed = calloc(a->part_count * b->part_count + 1, sizeof *allowed);
    const cw_status status = names && allowed
                                 ? create_arm(chain, exempt, allowed, names, stride)
                                 : CW_OUT_OF_MEMORY(chain->error, "examining pairs of links");
    free(allowed);
    free(names);
    return status;
}

static double extra_of(const cw_subchain *chain, int level)
{
    return level == 0 ? 0 : chain->setting->tolerance * exp2((level - 1.0) / LEVELS_AN_OCTAVE);
}

/* The lowest level with that much, or CW_MARGIN_LEVELS. */
static int level_of(const cw_subchain *chain, double extra)
{
    const double guess = LEVELS_AN_OCTAVE * log2(extra / chain->setting->tolerance);
    int level = (int)fmax(0, fmin(guess, CW_MARGIN_LEVELS));
    while (level < CW_MARGIN_LEVELS && !(extra_of(chain, level) >= extra))
        level++;
    return level;
}

/* A wide margin needs no fine tolerance, and `free` holds under any. */
static cw_status create_checker(cw_subchain *chain, int level)
{
    const double extra = extra_of(chain, level);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = chain->setting->margin + extra;
    def.tolerance = fmax(chain->setting->tolerance, extra / 8);
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    def.work_limit = level > 0 ? STEPS_WITH_EXTRA : 0;
    return cw_checker_create(chain->arm, chain->setting->empty, &def, &chain->checkers[level],
                             chain->error);
}

static void joint_values(const cw_subchain *chain, const double *state, double *values)
{
    for (size_t j = 0; j < chain->joint_count; j++) {
        const cw_subchain_joint *joint = &chain->joints[j];
        const double own = joint->coordinate == CW_NO_INDEX ? 0 : state[joint->coordinate];
        values[j] = joint->multiplier * own + joint->offset;
    }
}

static uint64_t steps_of(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return info.tree_steps + info.leaf_steps;
}

cw_status cw_subchain_check(cw_subchain *chain, const double *from, const double *to, double extra,
                            cw_result *result)
{
    *result = (cw_result)CW_RESULT_INIT;
    chain->work += STEPS_A_CHECK;
    const int level = level_of(chain, extra);
    if (level == CW_MARGIN_LEVELS)
        return CW_OK;
    if (!chain->checkers[level])
        CW_TRY(create_checker(chain, level));
    cw_checker *checker = chain->checkers[level];
    double first[CW_MAX_JOINTS], last[CW_MAX_JOINTS];
    joint_values(chain, from, first);
    joint_values(chain, to, last);
    const uint64_t before = steps_of(checker);
    CW_TRY(cw_check_motion(checker, first, last, result, chain->error));
    chain->work += steps_of(checker) - before;
    return CW_OK;
}

void cw_subchain_place(cw_subchain *chain, const double *state)
{
    double values[CW_MAX_JOINTS];
    joint_values(chain, state, values);
    cw_robot_link_poses(chain->arm, values, *chain->poses);
}
