/* Which of an arm's parts are held against which. */
#include "base/fail.h"
#include "model/robot/robot.h"

#include <stdlib.h>
#include <string.h>

/* allowed[a * (links + 1) + b] is for two links; the last column stands for all objects. A table
 * for every two parts follows. */
static size_t parts_entry(const cw_definition *b, size_t part, size_t other)
{
    return b->link_count * (b->link_count + 1) + part * b->part_count + other;
}

static bool mark_parts(const cw_definition *b, const cw_allowed_pair *pair, bool *allowed)
{
    size_t part, other;
    if (cw_definition_find_part(b, pair->first, &part) == CW_NO_INDEX ||
        cw_definition_find_part(b, pair->second, &other) == CW_NO_INDEX)
        return false;
    allowed[parts_entry(b, part, other)] = allowed[parts_entry(b, other, part)] = true;
    return true;
}

static cw_status mark_allowed(const cw_definition *b, bool *allowed, cw_error *error)
{
    const size_t row = b->link_count + 1;
    for (const cw_allowed_pair *pair = b->allowed; pair < b->allowed + b->allowed_count; pair++) {
        const char *names[2] = {pair->first, pair->second};
        const uint32_t links[2] = {cw_definition_find(b, names[0]),
                                   cw_definition_find(b, names[1])};
        if (links[0] == CW_NO_INDEX && links[1] == CW_NO_INDEX && !mark_parts(b, pair, allowed))
            return CW_FAIL(error, CW_ERROR_NOT_FOUND, "'%s' may touch '%s', but neither is a link",
                           names[0], names[1]);
        for (int k = 0; k < 2; k++) {
            if (links[k] != CW_NO_INDEX && links[1 - k] != CW_NO_INDEX)
                allowed[links[k] * row + links[1 - k]] = true;
            else if (links[k] != CW_NO_INDEX && strcmp(names[1 - k], "*") == 0)
                allowed[links[k] * row + b->link_count] = true;
        }
    }
    return CW_OK;
}

/* Joints come after their parents, so the later of two is never above the other. */
static uint32_t common_joint(const cw_frame_tree *frames, uint32_t a, uint32_t b)
{
    while (a != b && a != CW_NO_INDEX && b != CW_NO_INDEX)
        if (a > b)
            a = frames->joints[a].parent;
        else
            b = frames->joints[b].parent;
    return a == b ? a : CW_NO_INDEX;
}

/* Adds a pair for each part of link `a`, against each of link `b` or against the world. With no
 * array yet, it only counts them. */
static void add_pairs(cw_robot *robot, uint32_t a, uint32_t b, uint32_t common, const bool *allowed)
{
    const cw_definition *definition = &robot->definition;
    const cw_link_def *ours = &definition->links[a];
    const cw_link_def *other = b == CW_NO_INDEX ? NULL : &definition->links[b];
    cw_pair *pairs = (cw_pair *)robot->arm.pairs;
    for (size_t i = 0; i < ours->part_count; i++)
        for (size_t k = 0; k < (other ? other->part_count : 1); k++) {
            const cw_pair pair = {(uint32_t)(ours->parts + i - definition->parts),
                                  other ? (uint32_t)(other->parts + k - definition->parts)
                                        : CW_NO_INDEX,
                                  common, a, b};
            if (other && allowed[parts_entry(definition, pair.part, pair.other_part)])
                continue;
            if (pairs)
                pairs[robot->arm.pair_count] = pair;
            robot->arm.pair_count++;
        }
}

/* The highest link that fixed joints alone join to this one; CW_NO_INDEX for the world. */
static uint32_t welded_to(const cw_robot *robot, uint32_t link)
{
    while (link != CW_NO_INDEX && robot->definition.links[link].kind == CW_JOINT_FIXED)
        link = robot->nodes[link].parent;
    return link;
}

static uint32_t holder_of(const cw_robot *robot, uint32_t link)
{
    return robot->definition.links[link].attached ? robot->nodes[link].parent : link;
}

/* A held object is one body with its holder alone. */
static bool are_one_body(const cw_robot *robot, uint32_t a, uint32_t b)
{
    const cw_link_def *links = robot->definition.links;
    return welded_to(robot, a) == welded_to(robot, b) &&
           (!(links[a].attached || links[b].attached) ||
            holder_of(robot, a) == holder_of(robot, b));
}

/* Adds the pairs of links that have only held joints between them, or else those that have one that
 * moves. */
static void add_own_pairs(cw_robot *robot, const uint32_t *joint_of, const bool *allowed, bool held)
{
    const cw_link_def *links = robot->definition.links;
    const size_t count = robot->definition.link_count;
    for (size_t n = 0; n < count; n++)
        for (size_t m = 0; m < n; m++) {
            const uint32_t a = robot->order[n];
            const uint32_t b = robot->order[m];
            if (links[a].part_count == 0 || links[a].geometry == CW_LINK_VISUAL ||
                links[b].part_count == 0 || links[b].geometry == CW_LINK_VISUAL)
                continue;
            if ((joint_of[a] == joint_of[b]) == held && !allowed[a * (count + 1) + b] &&
                !are_one_body(robot, a, b))
                add_pairs(robot, a, b, common_joint(&robot->body.frames, joint_of[a], joint_of[b]),
                          allowed);
        }
}

/* Traversals take the last pair first, and the far end of an arm is the likeliest to hit the world.
 */
static void list_pairs(cw_robot *robot, const uint32_t *joint_of, const bool *allowed)
{
    const size_t links = robot->definition.link_count;
    cw_arm *arm = &robot->arm;
    arm->pair_count = 0;
    add_own_pairs(robot, joint_of, allowed, true);
    arm->held_pair_count = arm->pair_count;
    add_own_pairs(robot, joint_of, allowed, false);
    arm->own_pair_count = arm->pair_count;
    for (size_t n = 0; n < links; n++)
        if (!allowed[robot->order[n] * (links + 1) + links])
            add_pairs(robot, robot->order[n], CW_NO_INDEX, CW_NO_INDEX, allowed);
}

static cw_status make_pairs(cw_robot *robot, const uint32_t *joint_of, bool *allowed,
                            cw_error *error)
{
    CW_TRY(mark_allowed(&robot->definition, allowed, error));
    list_pairs(robot, joint_of, allowed);
    robot->arm.pairs = calloc(robot->arm.pair_count + 1, sizeof(cw_pair));
    if (!robot->arm.pairs)
        return CW_OUT_OF_MEMORY(error, "making a robot");
    list_pairs(robot, joint_of, allowed);
    return CW_OK;
}

cw_status cw_arm_pair(cw_robot *robot, const uint32_t *joint_of, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    bool *allowed = calloc(parts_entry(b, b->part_count, 0), sizeof *allowed);
    const cw_status status = allowed ? make_pairs(robot, joint_of, allowed, error)
                                     : CW_OUT_OF_MEMORY(error, "making a robot");
    free(allowed);
    return status;
}
