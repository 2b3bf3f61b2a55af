/* Which of an arm's parts are held against which. */
#include "base/fail.h"
#include "model/robot/rest.h"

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

/* A rest on a link has pairs of its own. One on an object needs the link's pairs with the world. */
static cw_status mark_rests(const cw_definition *b, bool *allowed, cw_error *error)
{
    const size_t row = b->link_count + 1;
    for (size_t a = 0; a < b->link_count; a++)
        for (size_t i = 0; i < b->links[a].rest_count; i++) {
            const uint32_t support = cw_support_link(b, &b->links[a].rests[i]);
            if (support == CW_NO_INDEX)
                allowed[a * row + b->link_count] = false;
            else if (cw_find_rest(&b->links[support], b->links[a].name))
                return CW_FAIL(error, CW_ERROR_ARGUMENT, "'%s' and '%s' cannot rest on each other",
                               b->links[a].name, b->links[support].name);
            else
                allowed[a * row + support] = allowed[support * row + a] = true;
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

/* With no array yet, it only counts. */
static void add_pair(cw_arm *arm, cw_pair pair)
{
    if (arm->pairs)
        ((cw_pair *)arm->pairs)[arm->pair_count] = pair;
    arm->pair_count++;
}

/* The root of the cell's robot that a link belongs to; CW_NO_INDEX if it is in none. */
static uint32_t robot_of(const cw_robot *robot, uint32_t link)
{
    while (robot->nodes[link].parent != CW_NO_INDEX)
        link = robot->nodes[link].parent;
    return robot->definition.links[link].own_robot ? link : CW_NO_INDEX;
}

/* Adds a pair for each part of link `a`, against each of link `b` or against the world. */
static void add_pairs(cw_robot *robot, uint32_t a, uint32_t b, uint32_t common, const bool *allowed)
{
    const cw_definition *definition = &robot->definition;
    const cw_link_def *ours = &definition->links[a];
    const cw_link_def *other = b == CW_NO_INDEX ? NULL : &definition->links[b];
    const bool of_two_robots = other && robot_of(robot, a) != robot_of(robot, b);
    for (size_t i = 0; i < ours->part_count; i++)
        for (size_t k = 0; k < (other ? other->part_count : 1); k++) {
            const cw_pair pair = {(uint32_t)(ours->parts + i - definition->parts),
                                  other ? (uint32_t)(other->parts + k - definition->parts)
                                        : CW_NO_INDEX,
                                  common,
                                  a,
                                  b,
                                  of_two_robots};
            if (!other || !allowed[parts_entry(definition, pair.part, pair.other_part)])
                add_pair(&robot->arm, pair);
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

static bool can_collide(const cw_robot *robot, uint32_t a, uint32_t b)
{
    const cw_link_def *links = robot->definition.links;
    return robot_of(robot, a) != robot_of(robot, b) ||
           (links[a].geometry != CW_LINK_VISUAL && links[b].geometry != CW_LINK_VISUAL &&
            !are_one_body(robot, a, b));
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
            if (links[a].part_count == 0 || links[b].part_count == 0)
                continue;
            if ((joint_of[a] == joint_of[b]) == held && !allowed[a * (count + 1) + b] &&
                can_collide(robot, a, b))
                add_pairs(robot, a, b, common_joint(&robot->body.frames, joint_of[a], joint_of[b]),
                          allowed);
        }
}

/* The same for links that rest on links, whose lowered parts come in the order of the rests. */
static void add_resting_pairs(cw_robot *robot, const uint32_t *joint_of, bool held)
{
    const cw_definition *b = &robot->definition;
    uint32_t lowered = (uint32_t)b->part_count;
    for (uint32_t a = 0; a < b->link_count; a++)
        for (size_t i = 0; i < b->links[a].rest_count; i++) {
            const uint32_t support = cw_support_link(b, &b->links[a].rests[i]);
            if (support == CW_NO_INDEX)
                continue;
            const uint32_t first = (uint32_t)(b->links[a].parts - b->parts);
            const uint32_t common =
                common_joint(&robot->body.frames, joint_of[a], joint_of[support]);
            const size_t count =
                (joint_of[a] == joint_of[support]) == held ? b->links[a].part_count : 0;
            for (size_t k = 0; k < b->links[support].part_count; k++, lowered++)
                for (uint32_t part = first; part < first + count; part++)
                    add_pair(&robot->arm, (cw_pair){part, lowered, common, a, support, false});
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
    add_resting_pairs(robot, joint_of, true);
    arm->held_pair_count = arm->pair_count;
    add_own_pairs(robot, joint_of, allowed, false);
    add_resting_pairs(robot, joint_of, false);
    arm->own_pair_count = arm->pair_count;
    for (size_t n = 0; n < links; n++)
        if (!allowed[robot->order[n] * (links + 1) + links])
            add_pairs(robot, robot->order[n], CW_NO_INDEX, CW_NO_INDEX, allowed);
}

static cw_status make_pairs(cw_robot *robot, const uint32_t *joint_of, bool *allowed,
                            cw_error *error)
{
    CW_TRY(mark_allowed(&robot->definition, allowed, error));
    CW_TRY(mark_rests(&robot->definition, allowed, error));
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
