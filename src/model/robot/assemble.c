/* An arm as the kernels see it: fixed joints folded away, and every axis turned to be z. */
#define CW_DOUBLE
#include "base/fail.h"
#include "model/robot/rest.h"
#include "motion/build.h"

#include <stdlib.h>

/* Composing two poses costs at most 24u of a rotation and 8u of a length. A part is placed by one
 * for each link above it, two more for each joint, and two of its own. */
#define ROUNDOFFS_A_LINK 128

static cw_arm_part part_of(const cw_definition *b, const cw_part *part, uint32_t joint, pose link,
                           const cw_link_def *def)
{
    const cw_shape *shape = part->shape;
    const pose centre = {vec_from_doubles(shape->tree.centre), {{0, 0, 0}, 1}};
    const pose at = pose_compose(link, pose_compose(pose_from_doubles(part->pose), centre));
    return (cw_arm_part){.tree = shape->tree,
                         .attachment = cw_attachment_of(joint, at, shape->reach),
                         .radius = float_above(shape->reach),
                         .margin = def->margin,
                         .padding = def->padding,
                         .source = (uint32_t)(part - b->parts)};
}

/* `poses` gets each link's pose in the frame of its joint. Returns the sum of the lengths that were
 * composed, which their rounding is in proportion to. */
static double place_links(cw_robot *robot, uint32_t *joint_of, pose *poses)
{
    const cw_definition *b = &robot->definition;
    const vec base = vec_from_doubles(b->links[robot->order[0]].origin);
    vec_store(robot->body.frames.base, base);
    double lengths = 0;
    for (size_t n = 0; n < b->link_count; n++) {
        const size_t i = robot->order[n];
        const cw_link_node *node = &robot->nodes[i];
        const bool moves = node->coordinate != CW_NO_INDEX;
        cw_link_def link = b->links[i];
        if (node->parent == CW_NO_INDEX)
            vec_store(link.origin, vec_sub(vec_from_doubles(link.origin), base));
        pose at = link_pose(&link, moves ? 0 : node->offset);
        lengths += vec_length(vec_from_doubles(link.origin)) + vec_length(at.position);
        joint_of[i] = node->parent == CW_NO_INDEX ? CW_NO_INDEX : joint_of[node->parent];
        at = node->parent == CW_NO_INDEX ? at : pose_compose(poses[node->parent], at);
        if (moves) {
            const uint32_t leader = cw_robot_coordinate_link(robot, node->coordinate);
            const cw_drive drive = {node->coordinate, node->multiplier, node->offset,
                                    b->links[leader].tracking};
            at = cw_frames_add_joint(&robot->body.frames, &link, drive,
                                     &robot->coordinates[node->coordinate], joint_of[i], at);
            joint_of[i] = robot->body.frames.joint_count - 1;
        }
        poses[i] = at;
        for (const cw_part *part = link.parts; part < link.parts + link.part_count; part++) {
            ((cw_arm_part *)robot->arm.parts)[part - b->parts] =
                part_of(b, part, joint_of[i], at, &link);
            lengths += vec_length(vec_from_doubles(part->pose)) +
                       vec_length(vec_from_doubles(part->shape->tree.centre));
        }
    }
    return lengths;
}

/* Raising a link against its support is lowering a copy of the support for that link alone. */
static cw_status lower_supports(cw_robot *robot, const uint32_t *joint_of, const pose *poses,
                                cw_error *error)
{
    const cw_definition *b = &robot->definition;
    cw_arm_part *copy = (cw_arm_part *)robot->arm.parts + b->part_count;
    for (const cw_rest *rest = b->rests; rest < b->rests + b->rest_count; rest++) {
        const uint32_t support = cw_support_link(b, rest);
        if (support == CW_NO_INDEX)
            continue;
        const cw_link_def *link = &b->links[support];
        cw_link_def own = CW_LINK_DEF_INIT;
        double offset[3];
        CW_TRY(cw_rest_in_frame(rest, &robot->body.frames, joint_of[support], offset, &own.margin,
                                error));
        pose at = poses[support];
        at.position = vec_sub(at.position, vec_from_doubles(offset));
        for (size_t k = 0; k < link->part_count; k++, copy++) {
            *copy = part_of(b, &link->parts[k], joint_of[support], at, &own);
            copy->lowered = true;
        }
    }
    return CW_OK;
}

/* Raises the robot's reach and size, and the coordinates' levers, to what one part makes them. */
static void measure_part(cw_robot *robot, const cw_arm_part *part)
{
    cw_body *body = &robot->body;
    const double reach =
        cw_frames_measure(&body->frames, &part->attachment, robot->coordinates, &robot->size);
    /* Corners of boxes stand out past the part. */
    body->frames.reach = fmax(body->frames.reach, reach + part->tree.radius - part->radius);
    body->tree.uncertainty = fmax(body->tree.uncertainty, part->tree.uncertainty);
    body->tree.solid_count |= part->tree.solid_count;
    robot->arm.most_margin = fmax(robot->arm.most_margin, part->margin + part->padding);
}

static void list_coordinates(cw_robot *robot)
{
    for (size_t i = 0; i < robot->definition.link_count; i++) {
        const cw_link_def *link = &robot->definition.links[i];
        const uint32_t own = robot->nodes[i].coordinate;
        if (own == CW_NO_INDEX || link->mimics)
            continue;
        robot->coordinates[own] = cw_joint_coordinate(link);
        ((cw_joint_limits *)robot->body.frames.limits)[own] = cw_joint_limits_of(link, (uint32_t)i);
    }
}

static void measure(cw_robot *robot, double lengths)
{
    cw_arm *arm = &robot->arm;
    cw_body *body = &robot->body;
    for (uint32_t i = 0; i < arm->part_count; i++)
        measure_part(robot, &arm->parts[i]);
    robot->size = robot->size > 0 ? robot->size : body->frames.reach;
    /* A joint that moves no part still needs some weight in a planner's metric. */
    for (size_t i = 0; i < robot->dof; i++)
        robot->coordinates[i].lever = fmax(robot->coordinates[i].lever, 1e-3 * robot->size);

    /* A held angle is off by 4u of its size. */
    double roundoffs = ROUNDOFFS_A_LINK * (double)(robot->definition.link_count + 1);
    for (size_t i = 0; i < robot->definition.link_count; i++)
        roundoffs += 4 * fabs(robot->nodes[i].offset);
    body->frames.rounding = roundoffs * CW_DOUBLE_ROUNDOFF;
    body->frames.kind = CW_MOTION_JOINTS;
    body->tree.radius = body->frames.reach;
    body->tree.uncertainty += body->frames.rounding * (lengths + body->frames.reach);
    body->frames.dof = (uint32_t)robot->dof;
    arm->has_broad_phase = body->frames.joint_count <= CW_BROAD_PHASE_JOINTS &&
                           arm->part_count <= CW_BROAD_PHASE_PARTS;
}

static cw_status fill_arm(cw_robot *robot, uint32_t *joint_of, pose *poses, cw_error *error)
{
    list_coordinates(robot);
    const double lengths = place_links(robot, joint_of, poses);
    CW_TRY(lower_supports(robot, joint_of, poses, error));
    measure(robot, lengths + robot->most_lift);
    return CW_OK;
}

cw_status cw_arm_assemble(cw_robot *robot, uint32_t *joint_of, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    size_t joints = 0;
    for (size_t i = 0; i < b->link_count; i++)
        joints += robot->nodes[i].coordinate != CW_NO_INDEX;
    if (joints == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the arm has no joint that moves");
    if (joints > CW_MAX_JOINTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu joints move; the limit is %d", joints,
                       CW_MAX_JOINTS);

    cw_arm *arm = &robot->arm;
    robot->body.frames.joints = calloc(joints, sizeof *robot->body.frames.joints);
    robot->body.frames.limits = calloc(robot->dof, sizeof *robot->body.frames.limits);
    arm->part_count = (uint32_t)(b->part_count + b->lowered_count);
    arm->parts = calloc(arm->part_count, sizeof *arm->parts);
    robot->coordinates = calloc(robot->dof, sizeof *robot->coordinates);
    pose *poses = calloc(b->link_count, sizeof *poses);
    const bool allocated = robot->body.frames.joints && robot->body.frames.limits && arm->parts &&
                           robot->coordinates && poses;
    const cw_status status = allocated ? fill_arm(robot, joint_of, poses, error)
                                       : CW_OUT_OF_MEMORY(error, "making a robot");
    free(poses);
    return status;
}
