/* From an arm's names to numbers: parents, mimics and coordinates. */
#include "math/validate.h"
#include "model/robot/robot.h"

#include "base/fail.h"
#include "math/valid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool moves_by_itself(const cw_link_def *link)
{
    return link->kind != CW_JOINT_FIXED && !link->held && !link->mimics;
}

static cw_status validate_joint(const cw_link_def *link, cw_error *error)
{
    if ((unsigned)link->kind > CW_JOINT_PRISMATIC)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' is of no known kind", link->joint);
    if (link->kind == CW_JOINT_FIXED)
        return CW_OK;
    const double length = hypot(hypot(link->axis[0], link->axis[1]), link->axis[2]);
    if (!(length > 1e-100 && is_coordinate(length)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' has an axis of length %g", link->joint,
                       length);
    if (!is_coordinate(link->multiplier) || !is_coordinate(link->offset))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' needs a finite multiplier and offset",
                       link->joint);
    if (!(link->max_velocity >= 0 && link->max_acceleration >= 0 && link->max_jerk >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "joint '%s' needs velocity, acceleration and jerk limits of 0 or more",
                       link->joint);
    if (!(link->tracking >= 0 && is_coordinate(link->tracking)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' cannot have a tracking error of %g",
                       link->joint, link->tracking);
    if (moves_by_itself(link) && link->kind != CW_JOINT_CONTINUOUS &&
        !(link->lower <= link->upper && link->lower <= CW_MAX_COORDINATE &&
          link->upper >= -CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' cannot have the limits %g and %g",
                       link->joint, link->lower, link->upper);
    return CW_OK;
}

static cw_status validate_link(const cw_definition *b, const cw_link_def *link, cw_error *error)
{
    char what[256];
    (void)snprintf(what, sizeof what, "a pose of link '%s'", link->name);
    CW_TRY(cw_validate_pose(link->origin, what, error));
    for (size_t i = 0; i < link->part_count; i++) {
        CW_TRY(cw_validate_pose(link->parts[i].pose, what, error));
        if (link->parts[i].shape->tree.cells || link->parts[i].shape->piece_count == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "a map cannot be part of link '%s'",
                           link->name);
    }
    if (!(link->margin >= 0 && is_coordinate(link->margin)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' cannot have a margin of %g", link->name,
                       link->margin);
    if (!(link->padding >= 0 && is_coordinate(link->padding)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' cannot have a padding of %g",
                       link->name, link->padding);
    if ((unsigned)link->geometry > CW_LINK_VISUAL_LEFT_OUT)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' has no known kind of geometry",
                       link->name);
    for (const cw_link_def *other = b->links; other < link; other++) {
        if (strcmp(other->name, link->name) == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "two links are named '%s'", link->name);
        if (link->kind != CW_JOINT_FIXED && other->kind != CW_JOINT_FIXED &&
            strcmp(other->joint, link->joint) == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "two joints are named '%s'", link->joint);
    }
    return validate_joint(link, error);
}

static const cw_link_def *find_joint(const cw_definition *b, const char *name)
{
    const cw_link_def *found = NULL;
    for (const cw_link_def *link = b->links; link < b->links + b->link_count; link++)
        if (strcmp(link->joint, name) == 0 && (!found || link->kind != CW_JOINT_FIXED))
            found = link;
    return found;
}

/* Follows a joint to the one that drives it. Those that move by themselves are numbered already. */
static cw_status follow(cw_robot *robot, size_t index, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    cw_link_node *node = &robot->nodes[index];
    const cw_link_def *link = &b->links[index];
    for (size_t hops = 0; link->kind != CW_JOINT_FIXED && !moves_by_itself(link); hops++) {
        node->offset += node->multiplier * link->offset;
        node->multiplier *= link->multiplier;
        if (hops > CW_MAX_JOINTS || !is_coordinate(node->offset) ||
            !is_coordinate(node->multiplier))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' mimics without end",
                           b->links[index].joint);
        node->assumed = link->held && link->value_assumed;
        if (link->held)
            return CW_OK;
        const cw_link_def *leader = find_joint(b, link->mimics);
        if (!leader)
            return CW_FAIL(error, CW_ERROR_NOT_FOUND,
                           "joint '%s' mimics '%s', and there is no such joint", link->joint,
                           link->mimics);
        link = leader;
    }
    node->coordinate = robot->nodes[link - b->links].coordinate;

    /* A continuous joint's value stands for all that are whole turns from it. */
    const cw_link_def *own = &b->links[index];
    if (link->kind == CW_JOINT_CONTINUOUS &&
        (own->kind == CW_JOINT_PRISMATIC || node->multiplier != round(node->multiplier)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "joint '%s' mimics the continuous joint '%s', so it must turn by a whole "
                       "multiple of it; or make that one revolute",
                       own->joint, link->joint);
    return CW_OK;
}

/* Each link follows its parent; one that never can is in a loop. */
static cw_status put_in_order(cw_robot *robot, cw_error *error)
{
    const size_t count = robot->definition.link_count;
    size_t placed = 0;
    for (size_t next = 0; next <= placed; next++)
        for (uint32_t i = 0; i < count; i++)
            if (robot->nodes[i].parent == (next == 0 ? CW_NO_INDEX : robot->order[next - 1]))
                robot->order[placed++] = i;
    for (size_t i = 0; placed < count; i++) {
        uint32_t above = (uint32_t)i;
        for (size_t hops = 0; hops < count && above != CW_NO_INDEX; hops++)
            above = robot->nodes[above].parent;
        if (above != CW_NO_INDEX)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' is in a loop, but an arm is a tree",
                           robot->definition.links[above].name);
    }
    return CW_OK;
}

cw_status cw_arm_resolve(cw_robot *robot, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    robot->nodes = calloc(b->link_count, sizeof *robot->nodes);
    robot->order = calloc(b->link_count, sizeof *robot->order);
    if (!robot->nodes || !robot->order)
        return CW_OUT_OF_MEMORY(error, "making a robot");
    for (size_t i = 0; i < b->link_count; i++) {
        const cw_link_def *link = &b->links[i];
        CW_TRY(validate_link(b, link, error));
        const uint32_t parent = link->parent ? cw_definition_find(b, link->parent) : CW_NO_INDEX;
        if (link->parent && parent == CW_NO_INDEX)
            return CW_FAIL(error, CW_ERROR_NOT_FOUND,
                           "link '%s' has the parent '%s', and there is no such link", link->name,
                           link->parent);
        robot->nodes[i] = (cw_link_node){
            parent, moves_by_itself(link) ? (uint32_t)robot->dof++ : CW_NO_INDEX, 1, 0, false};
    }
    for (size_t i = 0; i < b->link_count; i++)
        CW_TRY(follow(robot, i, error));
    return put_in_order(robot, error);
}
