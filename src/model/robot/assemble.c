/* An arm as the kernels see it: fixed joints folded away, and every axis turned to be z. */
#define CW_DOUBLE
#include "base/fail.h"
#include "model/robot/robot.h"
#include "motion/link_pose.h"

#include <stdlib.h>

/* Composing two poses costs at most 24u of a rotation and 8u of a length. A part is placed by one
 * for each link above it, two more for each joint, and two of its own. */
#define ROUNDOFFS_A_LINK 128

/* A limit this far out, a kilometre in a URDF, is a way of writing that there is none. */
#define NO_LIMIT 1e3

static float float_above(double length)
{
    return nextafterf((float)(length * (1 + 8 * CW_DOUBLE_ROUNDOFF)), INFINITY);
}

static cw_fixed_transform rest_of(pose p)
{
    const transform at = transform_of(p.turn, p.position);
    const vec rows[4] = {at.x, at.y, at.z, at.origin};
    cw_fixed_transform rest;
    for (int i = 0; i < 4; i++) {
        vec_store(rest.exact[i], rows[i]);
        vec_narrow(rest.narrow[i], rows[i]);
    }
    return rest;
}

/* A rotation that takes z to a unit `axis`. */
static quat z_towards(vec axis)
{
    if (axis.z >= 0)
        return quat_direction(quat_of(vec_of(-axis.y, axis.x, 0), 1 + axis.z));
    const quat from_below = quat_direction(quat_of(vec_of(axis.y, -axis.x, 0), 1 - axis.z));
    return quat_multiply(from_below, quat_of(vec_of(1, 0, 0), 0));
}

/* Makes the joint of a link that is at `at` in the frame of joint `parent`, and returns the link's
 * pose in the new joint's frame. */
static pose add_joint(cw_robot *robot, size_t index, uint32_t parent, pose at)
{
    const cw_link_def *link = &robot->definition.links[index];
    const cw_limb *limb = &robot->limbs[index];
    const pose upright = {{0, 0, 0}, z_towards(link_axis(link))};
    at = pose_compose(at, upright);
    ((cw_joint *)robot->arm.joints)[robot->arm.joint_count++] =
        (cw_joint){.rest = rest_of(at),
                   .parent = parent,
                   .length = float_above(vec_length(at.position)),
                   .across = float_above(hypot(at.position.x, at.position.y)),
                   .slides = link->kind == CW_JOINT_PRISMATIC,
                   .leads = !link->mimics,
                   .wraps = robot->coordinates[limb->coordinate].kind == CW_COORDINATE_CIRCULAR,
                   .coordinate = limb->coordinate,
                   .multiplier = limb->multiplier,
                   .offset = limb->offset};
    return (pose){{0, 0, 0}, quat_conjugate(upright.turn)};
}

static cw_arm_part part_of(const cw_part *part, uint32_t joint, pose link, const cw_link_def *def)
{
    const cw_shape *shape = part->shape;
    const pose centre = {vec_from_doubles(shape->tree.centre), {{0, 0, 0}, 1}};
    const pose at = pose_compose(link, pose_compose(pose_from_doubles(part->pose), centre));
    return (cw_arm_part){.tree = shape->tree,
                         .rest = rest_of(at),
                         .joint = joint,
                         .radius = float_above(shape->reach),
                         .reach = float_above(vec_length(at.position) + shape->reach),
                         .across = float_above(hypot(at.position.x, at.position.y) + shape->reach),
                         .margin = def->margin,
                         .padding = def->padding};
}

/* `poses` gets each link's pose in the frame of its joint. Returns the sum of the lengths that were
 * composed, which their rounding is in proportion to. */
static double place_links(cw_robot *robot, uint32_t *joint_of, pose *poses)
{
    const cw_definition *b = &robot->definition;
    const vec base = vec_from_doubles(b->links[robot->order[0]].origin);
    vec_store(robot->arm.base, base);
    double lengths = 0;
    for (size_t n = 0; n < b->link_count; n++) {
        const size_t i = robot->order[n];
        const cw_limb *limb = &robot->limbs[i];
        const bool moves = limb->coordinate != CW_NO_INDEX;
        cw_link_def link = b->links[i];
        if (limb->parent == CW_NO_INDEX)
            vec_store(link.origin, vec_sub(vec_from_doubles(link.origin), base));
        pose at = link_pose(&link, moves ? 0 : limb->offset);
        lengths += vec_length(vec_from_doubles(link.origin)) + vec_length(at.position);
        joint_of[i] = limb->parent == CW_NO_INDEX ? CW_NO_INDEX : joint_of[limb->parent];
        at = limb->parent == CW_NO_INDEX ? at : pose_compose(poses[limb->parent], at);
        if (moves) {
            at = add_joint(robot, i, joint_of[i], at);
            joint_of[i] = robot->arm.joint_count - 1;
        }
        poses[i] = at;
        for (const cw_part *part = link.parts; part < link.parts + link.part_count; part++) {
            ((cw_arm_part *)robot->arm.parts)[part - b->parts] =
                part_of(part, joint_of[i], at, &link);
            lengths += vec_length(vec_from_doubles(part->pose)) +
                       vec_length(vec_from_doubles(part->shape->tree.centre));
        }
    }
    return lengths;
}

/* Travel without a limit is no part of the arm's size, or the default tolerance would be vast. */
static double slide_of(const cw_robot *robot, const cw_joint *joint)
{
    const cw_coordinate *driver = &robot->coordinates[joint->coordinate];
    const double lower = fabs(driver->lower) < NO_LIMIT ? driver->lower : 0;
    const double upper = fabs(driver->upper) < NO_LIMIT ? driver->upper : 0;
    return fmax(fabs(joint->multiplier * lower + joint->offset),
                fabs(joint->multiplier * upper + joint->offset));
}

/* Raises the robot's reach and size, and the coordinates' levers, to what one part makes them. */
static void measure_part(cw_robot *robot, const cw_arm_part *part)
{
    double levers[CW_MAX_JOINTS] = {0};
    double reach = part->reach; /* with every slide at 0 */
    double across = part->across;
    double slides = 0;
    for (uint32_t j = part->joint; j != CW_NO_INDEX; j = robot->arm.joints[j].parent) {
        const cw_joint *joint = &robot->arm.joints[j];
        double *lever = &levers[joint->coordinate];
        *lever += fabs(joint->multiplier) * (joint->slides ? 1 : across + slides);
        robot->coordinates[joint->coordinate].lever =
            fmax(robot->coordinates[joint->coordinate].lever, *lever);
        slides += joint->slides ? slide_of(robot, joint) : 0;
        robot->size = fmax(robot->size, reach + slides);
        across = reach + joint->across;
        reach += joint->length;
    }
    cw_body *body = &robot->body;
    /* Corners of boxes stand out past the part. */
    body->reach = fmax(body->reach, reach + part->tree.radius - part->radius);
    body->tree.uncertainty = fmax(body->tree.uncertainty, part->tree.uncertainty);
    body->tree.solid_count |= part->tree.solid_count;
    robot->arm.most_margin = fmax(robot->arm.most_margin, part->margin + part->padding);
}

static void list_coordinates(cw_robot *robot)
{
    for (size_t i = 0; i < robot->definition.link_count; i++) {
        const cw_link_def *link = &robot->definition.links[i];
        if (robot->limbs[i].coordinate == CW_NO_INDEX || link->mimics)
            continue;
        cw_coordinate c = {sizeof c,
                           link->joint,
                           CW_COORDINATE_LIMITED,
                           fmax(link->lower, -CW_MAX_COORDINATE),
                           fmin(link->upper, CW_MAX_COORDINATE),
                           0};
        if (link->kind == CW_JOINT_CONTINUOUS)
            c = (cw_coordinate){sizeof c, link->joint, CW_COORDINATE_CIRCULAR, -M_PI, M_PI, 0};
        robot->coordinates[robot->limbs[i].coordinate] = c;
    }
}

static void measure(cw_robot *robot, double lengths)
{
    cw_arm *arm = &robot->arm;
    cw_body *body = &robot->body;
    for (uint32_t i = 0; i < arm->part_count; i++)
        measure_part(robot, &arm->parts[i]);
    robot->size = robot->size > 0 ? robot->size : body->reach;
    /* A joint that moves no part still needs some weight in a planner's metric. */
    for (size_t i = 0; i < robot->dof; i++)
        robot->coordinates[i].lever = fmax(robot->coordinates[i].lever, 1e-3 * robot->size);

    /* A held angle is off by 4u of its size. */
    double roundoffs = ROUNDOFFS_A_LINK * (double)(robot->definition.link_count + 1);
    for (size_t i = 0; i < robot->definition.link_count; i++)
        roundoffs += 4 * fabs(robot->limbs[i].offset);
    arm->rounding = roundoffs * CW_DOUBLE_ROUNDOFF;
    body->motion = CW_MOTION_JOINTS;
    body->tree.radius = body->reach;
    body->tree.uncertainty += arm->rounding * (lengths + body->reach);
    arm->dof = (uint32_t)robot->dof;
    arm->has_broad_phase =
        arm->joint_count <= CW_BROAD_PHASE_JOINTS && arm->part_count <= CW_BROAD_PHASE_PARTS;
}

cw_status cw_arm_assemble(cw_robot *robot, uint32_t *joint_of, cw_error *error)
{
    const cw_definition *b = &robot->definition;
    size_t joints = 0;
    for (size_t i = 0; i < b->link_count; i++)
        joints += robot->limbs[i].coordinate != CW_NO_INDEX;
    if (joints == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the arm has no joint that moves");
    if (joints > CW_MAX_JOINTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu joints move; the limit is %d", joints,
                       CW_MAX_JOINTS);

    cw_arm *arm = &robot->arm;
    arm->joints = calloc(joints, sizeof *arm->joints);
    arm->parts = calloc(b->part_count, sizeof *arm->parts);
    arm->part_count = (uint32_t)b->part_count;
    robot->coordinates = calloc(robot->dof, sizeof *robot->coordinates);
    pose *poses = calloc(b->link_count, sizeof *poses);
    const bool allocated = arm->joints && arm->parts && robot->coordinates && poses;
    if (allocated) {
        list_coordinates(robot);
        measure(robot, place_links(robot, joint_of, poses));
    }
    free(poses);
    return allocated ? CW_OK : CW_OUT_OF_MEMORY(error, "making a robot");
}
