/* What all kinds of robot share. */
#include "model/robot/robot.h"

#include "base/sized.h"
#include "math/validate.h"
#include "model/robot/rest.h"

#include <stdlib.h>
#include <string.h>

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static const char *keep_text(char **room, const char *text)
{
    const size_t size = text_size(text);
    *room += size;
    return text ? memcpy(*room - size, text, size) : NULL;
}

static void fill_definition(cw_definition *b, const cw_link_def *links,
                            const cw_allowed_pair *allowed)
{
    b->parts = (cw_part *)(b->links + b->link_count);
    b->rests = (cw_rest *)(b->parts + b->part_count + b->lowered_count);
    b->allowed = (cw_allowed_pair *)(b->rests + b->rest_count);
    char *room = (char *)(b->allowed + b->allowed_count);
    cw_part *part = b->parts;
    cw_rest *rest = b->rests;
    for (size_t i = 0; i < b->link_count; i++) {
        cw_link_def *link = &b->links[i];
        *link = links[i];
        link->name = keep_text(&room, link->name);
        link->parent = keep_text(&room, link->parent);
        link->joint = link->joint ? keep_text(&room, link->joint) : link->name;
        link->mimics = keep_text(&room, link->mimics);
        link->world_frame = keep_text(&room, link->world_frame);
        link->multi_dof_joint = keep_text(&room, link->multi_dof_joint);
        link->parts = part;
        for (size_t k = 0; k < link->part_count; k++, part++) {
            *part = links[i].parts[k];
            cw_retain(&part->shape->references);
        }
        link->rests = rest;
        for (size_t k = 0; k < link->rest_count; k++, rest++) {
            *rest = links[i].rests[k];
            rest->support = keep_text(&room, rest->support);
        }
    }
    for (rest = b->rests; rest < b->rests + b->rest_count; rest++) {
        const uint32_t support = cw_support_link(b, rest);
        for (size_t k = 0; support != CW_NO_INDEX && k < b->links[support].part_count; k++)
            *part++ = b->links[support].parts[k];
    }
    for (size_t i = 0; i < b->allowed_count; i++) {
        b->allowed[i].first = keep_text(&room, allowed[i].first);
        b->allowed[i].second = keep_text(&room, allowed[i].second);
    }
}

/* Counts the rests and their lowered parts, and returns the bytes that they take. */
static size_t count_rests(cw_definition *b, const cw_link_def *links)
{
    const cw_definition given = {.links = (cw_link_def *)links, .link_count = b->link_count};
    size_t bytes = 0;
    for (const cw_link_def *link = links; link < links + b->link_count; link++)
        for (size_t i = 0; i < link->rest_count; i++, b->rest_count++) {
            const uint32_t support = cw_support_link(&given, &link->rests[i]);
            b->lowered_count += support == CW_NO_INDEX ? 0 : links[support].part_count;
            bytes += sizeof(cw_rest) + text_size(link->rests[i].support);
        }
    return bytes + b->lowered_count * sizeof(cw_part);
}

cw_status cw_robot_begin(const cw_link_def *links, size_t link_count,
                         const cw_allowed_pair *allowed, size_t allowed_count, cw_robot **out,
                         cw_error *error)
{
    cw_definition b = {.link_count = link_count, .allowed_count = allowed_count};
    size_t bytes =
        link_count * sizeof *links + allowed_count * sizeof *allowed + count_rests(&b, links);
    for (const cw_link_def *link = links; link < links + link_count; link++) {
        b.part_count += link->part_count;
        bytes += link->part_count * sizeof(cw_part) + text_size(link->name) +
                 text_size(link->parent) + text_size(link->joint) + text_size(link->mimics) +
                 text_size(link->world_frame) + text_size(link->multi_dof_joint);
    }
    for (size_t i = 0; i < allowed_count; i++)
        bytes += text_size(allowed[i].first) + text_size(allowed[i].second);

    cw_robot *robot = calloc(1, sizeof *robot);
    b.links = malloc(bytes);
    if (!robot || !b.links) {
        free(robot);
        free(b.links);
        return CW_OUT_OF_MEMORY(error, "making a robot");
    }
    fill_definition(&b, links, allowed);
    atomic_init(&robot->references, 1);
    robot->definition = b;
    robot->most_lift = cw_most_lift(&b);
    *out = robot;
    return CW_OK;
}

void cw_robot_release(cw_robot *robot)
{
    if (!robot || !cw_drop(&robot->references))
        return;
    for (size_t i = 0; i < robot->definition.part_count; i++)
        cw_shape_release(robot->definition.parts[i].shape);
    free(robot->definition.links);
    free((void *)robot->body.frames.joints);
    free((void *)robot->body.frames.limits);
    free((void *)robot->arm.parts);
    free((void *)robot->arm.pairs);
    free(robot->nodes);
    free(robot->order);
    free(robot->coordinates);
    free(robot);
}

uint32_t cw_definition_find(const cw_definition *definition, const char *name)
{
    for (uint32_t i = 0; i < definition->link_count; i++)
        if (strcmp(definition->links[i].name, name) == 0)
            return i;
    return CW_NO_INDEX;
}

uint32_t cw_definition_find_part(const cw_definition *definition, const char *name, size_t *part)
{
    const char *bracket = strrchr(name, '[');
    char *end = NULL;
    const size_t number = bracket ? strtoul(bracket + 1, &end, 10) : 0;
    for (uint32_t i = 0; number > 0 && strcmp(end, "]") == 0 && i < definition->link_count; i++) {
        const cw_link_def *link = &definition->links[i];
        const size_t length = (size_t)(bracket - name);
        if (strncmp(link->name, name, length) == 0 && !link->name[length] &&
            number <= link->part_count) {
            *part = (size_t)(link->parts - definition->parts) + number - 1;
            return i;
        }
    }
    return CW_NO_INDEX;
}

size_t cw_robot_dof(const cw_robot *robot)
{
    return robot->dof;
}

double cw_robot_reach(const cw_robot *robot)
{
    return robot->size;
}

uint64_t cw_robot_fingerprint(const cw_robot *robot)
{
    return robot->fingerprint;
}

cw_motion cw_robot_motion(const cw_robot *robot)
{
    return robot->body.frames.kind;
}

uint32_t cw_robot_coordinate_link(const cw_robot *robot, size_t coordinate)
{
    const cw_joint_limits *limits = robot->body.frames.limits;
    return limits && coordinate < robot->dof ? limits[coordinate].link : CW_NO_INDEX;
}

size_t cw_robot_link_count(const cw_robot *robot)
{
    return robot->definition.link_count;
}

const char *cw_robot_link_name(const cw_robot *robot, size_t index)
{
    return index < robot->definition.link_count ? robot->definition.links[index].name : NULL;
}

uint32_t cw_robot_find_link(const cw_robot *robot, const char *name)
{
    return name ? cw_definition_find(&robot->definition, name) : CW_NO_INDEX;
}

const cw_allowed_pair *cw_robot_allowed_pairs(const cw_robot *robot, size_t *count)
{
    *count = robot->definition.allowed_count;
    return robot->definition.allowed;
}

cw_status cw_robot_get_link(const cw_robot *robot, size_t index, cw_link_def *link, cw_error *error)
{
    if (!robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is NULL");
    CW_REQUIRE_STRUCT(cw_link_def, link, error);
    if (index >= robot->definition.link_count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link %zu is out of range: the robot has %zu",
                       index, robot->definition.link_count);
    *link = robot->definition.links[index];
    return CW_OK;
}

cw_status cw_robot_get_coordinate(const cw_robot *robot, size_t index, cw_coordinate *coordinate,
                                  cw_error *error)
{
    if (!robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is NULL");
    CW_REQUIRE_STRUCT(cw_coordinate, coordinate, error);
    if (index >= robot->dof)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "coordinate %zu is out of range: a state has %zu",
                       index, robot->dof);
    *coordinate = robot->coordinates[index];
    return CW_OK;
}

cw_status cw_robot_validate_state(const cw_robot *robot, const double *state, cw_error *error)
{
    if (!robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is NULL");
    if (!state_is_pose(robot->body.frames.kind))
        return cw_validate_numbers(state, robot->dof, "the state", error);
    return cw_validate_pose(state, "the state", error);
}
