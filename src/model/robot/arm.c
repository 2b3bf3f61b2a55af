/* Making an arm from its definition. */
#include "base/checksum.h"
#include "base/sized.h"
#include "model/robot/rest.h"

#include <stdlib.h>
#include <string.h>

cw_status cw_link_read(cw_link_def *link, const cw_link_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_link_def, def, error);
    *link = *def;
    if (!link->name || !link->name[0])
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a link needs a name");
    if (link->part_count > CW_MAX_PARTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "link '%s' has more than %d parts", link->name,
                       CW_MAX_PARTS);
    for (size_t i = 0; i < link->part_count; i++)
        if (!link->parts || !link->parts[i].shape)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "part %zu of link '%s' has no shape", i,
                           link->name);
    return cw_validate_rests(link, error);
}

static uint64_t add_text(uint64_t sum, const char *text)
{
    return text ? cw_checksum(sum, text, strlen(text)) : sum;
}

static uint64_t fingerprint_of(const cw_definition *b)
{
    uint64_t sum = CW_MOTION_JOINTS;
    for (const cw_link_def *link = b->links; link < b->links + b->link_count; link++) {
        const double numbers[] = {link->margin,  link->kind,  link->axis[0], link->axis[1],
                                  link->axis[2], link->lower, link->upper,   link->multiplier,
                                  link->offset,  link->held};
        sum = add_text(add_text(add_text(add_text(sum, link->name), link->parent), link->joint),
                       link->mimics);
        sum = cw_checksum(cw_checksum(sum, numbers, sizeof numbers), link->origin,
                          sizeof link->origin);
        /* Stored roadmaps hold fingerprints, so these count only where they are in use. */
        if (link->padding != 0 || link->geometry == CW_LINK_VISUAL)
            sum = cw_checksum(sum + link->geometry, &link->padding, sizeof link->padding);
        sum += link->attached + 2U * link->own_robot;
        if (link->tracking != 0)
            sum = cw_checksum(sum, &link->tracking, sizeof link->tracking);
        sum = cw_rests_checksum(sum, link);
        for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++)
            sum =
                cw_checksum(sum + cw_shape_fingerprint(part->shape), part->pose, sizeof part->pose);
    }
    for (size_t i = 0; i < b->allowed_count; i++)
        sum = add_text(add_text(sum, b->allowed[i].first), b->allowed[i].second);
    return sum;
}

static cw_status build(cw_robot *robot, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    if (b->part_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "no link of the arm has a shape");
    if (b->part_count + b->lowered_count > CW_MAX_PARTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the arm has %zu parts; the limit is %d",
                       b->part_count + b->lowered_count, CW_MAX_PARTS);
    uint32_t joint_of[CW_MAX_LINKS];
    CW_TRY(cw_arm_resolve(robot, error));
    CW_TRY(cw_arm_assemble(robot, joint_of, error));
    CW_TRY(cw_arm_narrow_limits(robot, error));
    robot->fingerprint = fingerprint_of(b);
    return cw_arm_pair(robot, joint_of, error);
}

static cw_status read_def(cw_arm_def *arm, const cw_arm_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_arm_def, def, error);
    *arm = *def;
    if (arm->link_count > CW_MAX_LINKS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the arm has %zu links; the limit is %d",
                       arm->link_count, CW_MAX_LINKS);
    if (!arm->links || arm->link_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the arm has no links");
    for (size_t i = 0; i < arm->allowed_count; i++)
        if (!arm->allowed || !arm->allowed[i].first || !arm->allowed[i].second)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "allowed pair %zu lacks a name", i);
    return CW_OK;
}

cw_status cw_robot_create_arm(const cw_arm_def *def, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    cw_arm_def arm = CW_ARM_DEF_INIT;
    CW_TRY(read_def(&arm, def, error));
    cw_link_def *links = malloc(arm.link_count * sizeof *links);
    cw_status status = links ? CW_OK : CW_OUT_OF_MEMORY(error, "making a robot");
    for (size_t i = 0; i < arm.link_count && status == CW_OK; i++)
        status = cw_link_read(&links[i], &arm.links[i], error);

    cw_robot *robot = NULL;
    if (status == CW_OK)
        status =
            cw_robot_begin(links, arm.link_count, arm.allowed, arm.allowed_count, &robot, error);
    free(links);
    if (status == CW_OK)
        status = build(robot, error);
    if (status == CW_OK)
        *out = robot;
    else
        cw_robot_release(robot);
    return status;
}
