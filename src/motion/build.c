#define CW_DOUBLE
#include "motion/build.h"

/* A limit this far out, a kilometre in a URDF, is a way of writing that there is none. */
#define NO_LIMIT 1e3

cw_frame_tree cw_frames_of_body(cw_motion kind, vec offset, double reach)
{
    return (cw_frame_tree){.kind = kind,
                           .dof = kind == CW_MOTION_PLANAR ? 3 : 7,
                           .reach = reach,
                           .offset = {offset.x, offset.y, offset.z}};
}

cw_coordinate cw_body_coordinate(const cw_frame_tree *frames, size_t index)
{
    static const char *const names[] = {"x", "y", "z", "qx", "qy", "qz", "qw"};
    const size_t size = sizeof(cw_coordinate);
    if (frames->kind == CW_MOTION_PLANAR && index == 2)
        return (cw_coordinate){size, "yaw", CW_COORDINATE_CIRCULAR, -M_PI, M_PI, frames->reach};
    if (index >= 3)
        return (cw_coordinate){size, names[index], CW_COORDINATE_QUATERNION, -1, 1, frames->reach};
    return (cw_coordinate){size, names[index], CW_COORDINATE_POSITION, -INFINITY, INFINITY, 1};
}

cw_coordinate cw_joint_coordinate(const cw_link_def *link)
{
    const size_t size = sizeof(cw_coordinate);
    if (link->kind == CW_JOINT_CONTINUOUS)
        return (cw_coordinate){size, link->joint, CW_COORDINATE_CIRCULAR, -M_PI, M_PI, 0};
    return (cw_coordinate){size,
                           link->joint,
                           CW_COORDINATE_LIMITED,
                           fmax(link->lower, -CW_MAX_COORDINATE),
                           fmin(link->upper, CW_MAX_COORDINATE),
                           0};
}

cw_joint_limits cw_joint_limits_of(const cw_link_def *link, uint32_t number)
{
    const bool endless = link->kind == CW_JOINT_CONTINUOUS;
    cw_joint_limits limits = {.lower = endless ? -INFINITY : link->lower,
                              .upper = endless ? INFINITY : link->upper,
                              .rates = {link->max_velocity, link->max_acceleration, link->max_jerk},
                              .link = number};
    for (int d = 0; d < CW_LIMITED_DERIVATIVES; d++)
        limits.rates[d] = limits.rates[d] > 0 ? limits.rates[d] : INFINITY;
    return limits;
}

static cw_fixed_transform fixed_transform_of(pose p)
{
    const transform at = transform_of(p.turn, p.position);
    const vec rows[4] = {at.x, at.y, at.z, at.origin};
    cw_fixed_transform fixed;
    for (int i = 0; i < 4; i++) {
        vec_store(fixed.exact[i], rows[i]);
        vec_narrow(fixed.narrow[i], rows[i]);
    }
    return fixed;
}

/* A rotation that takes z to a unit `axis`. */
static quat z_towards(vec axis)
{
    if (axis.z >= 0)
        return quat_direction(quat_of(vec_of(-axis.y, axis.x, 0), 1 + axis.z));
    const quat from_below = quat_direction(quat_of(vec_of(axis.y, -axis.x, 0), 1 - axis.z));
    return quat_multiply(from_below, quat_of(vec_of(1, 0, 0), 0));
}

pose cw_frames_add_joint(cw_frame_tree *frames, const cw_link_def *link, cw_drive drive,
                         const cw_coordinate *driver, uint32_t parent, pose at)
{
    const pose upright = {{0, 0, 0}, z_towards(link_axis(link))};
    const double tracking = fabs(drive.multiplier) * drive.tracking;
    frames->has_tracking |= tracking > 0;
    at = pose_compose(at, upright);
    ((cw_joint *)frames->joints)[frames->joint_count++] =
        (cw_joint){.origin = fixed_transform_of(at),
                   .parent = parent,
                   .length = float_above(vec_length(at.position)),
                   .across = float_above(hypot(at.position.x, at.position.y)),
                   .tracking = tracking > 0 ? float_above(tracking) : 0,
                   .slides = link->kind == CW_JOINT_PRISMATIC,
                   .leads = !link->mimics,
                   .wraps = driver->kind == CW_COORDINATE_CIRCULAR,
                   .coordinate = drive.coordinate,
                   .multiplier = drive.multiplier,
                   .offset = drive.offset};
    return (pose){{0, 0, 0}, quat_conjugate(upright.turn)};
}

cw_attachment cw_attachment_of(uint32_t joint, pose at, double radius)
{
    return (cw_attachment){.origin = fixed_transform_of(at),
                           .joint = joint,
                           .reach = float_above(vec_length(at.position) + radius),
                           .across = float_above(hypot(at.position.x, at.position.y) + radius)};
}

/* Travel without a limit is no part of the arm's size, or the default tolerance would be vast. */
static double slide_of(const cw_joint *joint, const cw_coordinate *driver)
{
    const double lower = fabs(driver->lower) < NO_LIMIT ? driver->lower : 0;
    const double upper = fabs(driver->upper) < NO_LIMIT ? driver->upper : 0;
    return fmax(fabs(joint->multiplier * lower + joint->offset),
                fabs(joint->multiplier * upper + joint->offset));
}

double cw_frames_measure(const cw_frame_tree *frames, const cw_attachment *attached,
                         cw_coordinate *coordinates, double *size)
{
    double levers[CW_MAX_JOINTS] = {0};
    double reach = attached->reach, across = attached->across, slides = 0;
    for (uint32_t j = attached->joint; j != CW_NO_INDEX; j = frames->joints[j].parent) {
        const cw_joint *joint = &frames->joints[j];
        cw_coordinate *driver = &coordinates[joint->coordinate];
        double *lever = &levers[joint->coordinate];
        *lever += fabs(joint->multiplier) * (joint->slides ? 1 : across + slides);
        driver->lever = fmax(driver->lever, *lever);
        slides += joint->slides ? slide_of(joint, driver) : 0;
        *size = fmax(*size, reach + slides);
        across = reach + joint->across;
        reach += joint->length;
    }
    return reach;
}
