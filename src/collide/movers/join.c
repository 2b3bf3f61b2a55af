#include "collide/movers/join.h"

#include "base/fail.h"
#include "model/robot/rest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Links are named by their numbers, since the two bodies may use the same names. */
typedef struct draft {
    cw_link_def *links;
    char (*names)[12];
    size_t count;
} draft;

/* Rounds the sum up. */
static double sum_upper(double a, double b)
{
    return a > 0 && b > 0 ? nextafter(a + b, INFINITY) : a + b;
}

static cw_link_def *add_link(draft *d, const cw_link_def *like, const char *parent)
{
    cw_link_def *link = &d->links[d->count];
    *link = *like;
    link->name = link->joint = d->names[d->count++];
    link->parent = parent;
    link->rest_count = 0;
    return link;
}

static void add_rigid(draft *d, const cw_timeline *line, bool long_way, const char *parent)
{
    const cw_turn turn = cw_timeline_turn(line, long_way);
    cw_link_def *first = &d->links[d->count];
    for (int k = 0; k < CW_RIGID_JOINTS; k++) {
        const cw_link_def plain = CW_LINK_DEF_INIT;
        cw_link_def *link = add_link(d, &plain, parent);
        link->kind = CW_JOINT_PRISMATIC;
        for (int i = 0; i < 3; i++)
            link->axis[i] = i == k;
        link->tracking = line->errors[k];
        parent = link->name;
    }
    cw_link_def *last = first + CW_RIGID_JOINTS - 1;
    last->kind = CW_JOINT_CONTINUOUS;
    last->parts = line->robot->definition.parts;
    last->part_count = 1;
    memcpy(first->origin, turn.start, 3 * sizeof(double));
    memcpy(last->origin + 3, turn.start + 3, 4 * sizeof(double));
    memcpy(last->axis, turn.axis, sizeof last->axis);
}

static void add_arm(draft *d, const cw_timeline *line, const char *base)
{
    const cw_robot *robot = line->robot;
    const size_t first = d->count;
    for (size_t i = 0; i < robot->definition.link_count; i++) {
        const cw_link_node *node = &robot->nodes[i];
        cw_link_def *link =
            add_link(d, &robot->definition.links[i],
                     node->parent == CW_NO_INDEX ? base : d->names[first + node->parent]);
        link->margin = sum_upper(link->margin, link->padding);
        link->padding = 0;
        link->multiplier = node->multiplier;
        link->offset = node->offset;
        link->held = node->coordinate == CW_NO_INDEX;
        if (link->held)
            link->mimics = NULL;
        else if (link->mimics)
            link->mimics = d->names[first + cw_robot_coordinate_link(robot, node->coordinate)];
        else
            link->tracking = sum_upper(link->tracking, line->errors[node->coordinate]);
    }
}

static void add_body(draft *d, const cw_timeline *line, bool long_way, const char *base)
{
    if (cw_timeline_is_rigid(line))
        add_rigid(d, line, long_way, base);
    else
        add_arm(d, line, base);
}

/* Whether the robot lets a link touch the object of that name. */
static bool may_touch(const cw_definition *robot, uint32_t link, const char *object)
{
    for (size_t i = 0; i < robot->allowed_count; i++) {
        const char *names[2] = {robot->allowed[i].first, robot->allowed[i].second};
        for (int k = 0; k < 2; k++)
            if ((strcmp(names[k], "*") == 0 || strcmp(names[k], object) == 0) &&
                cw_definition_find(robot, names[k]) == CW_NO_INDEX &&
                cw_definition_find(robot, names[1 - k]) == link)
                return true;
    }
    return false;
}

const cw_rest *cw_rest_on_mover(const cw_definition *robot, uint32_t link, const cw_mover *mover)
{
    const cw_rest *rest = cw_find_rest(&robot->links[link], mover->name);
    return rest && cw_support_link(robot, rest) == CW_NO_INDEX ? rest : NULL;
}

/* Returns the name of a link that stands lower than the world by the rest's offset. */
static const char *add_lowering(draft *d, const cw_rest *rest)
{
    cw_link_def lowering = CW_LINK_DEF_INIT;
    for (int k = 0; k < 3; k++)
        lowering.origin[k] = -rest->offset[k];
    return add_link(d, &lowering, NULL)->name;
}

/* Pairs each part of one of our links with each of theirs, which come after all of ours. */
static void pair_link(cw_arm *arm, const cw_definition *ours, uint32_t link,
                      const cw_definition *theirs)
{
    const cw_link_def *own = &ours->links[link];
    for (size_t i = 0; i < own->part_count; i++) {
        const uint32_t part = (uint32_t)(own->parts + i - ours->parts);
        uint32_t other_part = (uint32_t)ours->part_count;
        for (uint32_t other = 0; other < theirs->link_count; other++)
            for (size_t k = 0; k < theirs->links[other].part_count; k++)
                ((cw_pair *)arm->pairs)[arm->pair_count++] =
                    (cw_pair){part, other_part++, CW_NO_INDEX, link, other, false};
    }
}

static cw_status replace_pairs(cw_arm *arm, const cw_definition *ours, const cw_mover *mover,
                               uint32_t resting, cw_error *error)
{
    const cw_definition *theirs = &mover->trajectory->robot->definition;
    cw_pair *pairs = calloc(ours->part_count * theirs->part_count + 1, sizeof *pairs);
    if (!pairs)
        return CW_OUT_OF_MEMORY(error, "joining a mover to the robot");
    free((void *)arm->pairs);
    arm->pairs = pairs;
    arm->pair_count = arm->held_pair_count = 0;
    for (uint32_t link = 0; link < ours->link_count; link++)
        if (resting == CW_NO_INDEX
                ? !cw_rest_on_mover(ours, link, mover) && !may_touch(ours, link, mover->name)
                : link == resting)
            pair_link(arm, ours, link, theirs);
    for (size_t i = ours->part_count; resting != CW_NO_INDEX && i < arm->part_count; i++) {
        ((cw_arm_part *)arm->parts)[i].lowered = true;
        ((cw_arm_part *)arm->parts)[i].margin = 0;
    }
    arm->own_pair_count = arm->pair_count;
    return CW_OK;
}

cw_status cw_join(const cw_timeline lines[2], const bool long_way[2], const cw_mover *mover,
                  uint32_t resting, cw_robot **out, cw_error *error)
{
    const size_t most = lines[0].robot->definition.link_count +
                        lines[1].robot->definition.link_count + 2 * (size_t)CW_RIGID_JOINTS + 1;
    draft d = {.links = malloc(most * (sizeof *d.links + sizeof *d.names))};
    if (!d.links)
        return CW_OUT_OF_MEMORY(error, "joining a mover to the robot");
    d.names = (void *)(d.links + most);
    for (size_t i = 0; i < most; i++)
        (void)snprintf(d.names[i], sizeof *d.names, "%u", (unsigned)i);

    cw_link_def base = CW_LINK_DEF_INIT;
    memcpy(base.origin, mover->base, sizeof base.origin);
    add_body(&d, &lines[0], long_way[0], NULL);
    const cw_definition *ours = &lines[0].robot->definition;
    const char *ground =
        resting == CW_NO_INDEX ? NULL : add_lowering(&d, cw_rest_on_mover(ours, resting, mover));
    add_body(&d, &lines[1], long_way[1], add_link(&d, &base, ground)->name);
    const cw_arm_def def = {sizeof def, d.links, d.count, NULL, 0};
    cw_status status = cw_robot_create_arm(&def, out, error);
    free(d.links);
    if (status == CW_OK)
        status = replace_pairs(&(*out)->arm, ours, mover, resting, error);
    if (status != CW_OK)
        cw_robot_release(*out);
    else if (resting != CW_NO_INDEX)
        (*out)->most_lift = lines[0].robot->most_lift;
    return status;
}
