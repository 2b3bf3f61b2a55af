/* Where a robot is, at a state or between two. */
#define CW_DOUBLE
#include "model/robot/robot.h"
#include "motion/build.h"
#include "motion/state.h"

#include <string.h>

void cw_robot_interpolate(const cw_robot *robot, const double *from, const double *to, double time,
                          double *out)
{
    if (time <= 0 || time >= 1)
        memmove(out, time <= 0 ? from : to, robot->dof * sizeof *out);
    else
        cw_frames_interpolate(&robot->body.frames, robot->coordinates, from, to, time, out);
}

void cw_robot_link_poses(const cw_robot *robot, const double *state, double *poses)
{
    const cw_motion motion = robot->body.frames.kind;
    if (!is_articulated(&robot->body.frames)) {
        pose_store(poses, (pose){state_position(motion, state), state_attitude(motion, state)});
        return;
    }
    for (size_t n = 0; n < robot->definition.link_count; n++) {
        const size_t i = robot->order[n];
        const cw_link_node *node = &robot->nodes[i];
        const double own = node->coordinate == CW_NO_INDEX ? 0 : state[node->coordinate];
        pose p = link_pose(&robot->definition.links[i], node->multiplier * own + node->offset);
        if (node->parent != CW_NO_INDEX)
            p = pose_compose(pose_from_doubles(poses + 7 * (size_t)node->parent), p);
        pose_store(poses + 7 * i, p);
    }
}

static vec column_of(const double *rows, size_t dof)
{
    return vec_of(rows[0], rows[dof], rows[2 * dof]);
}

static void set_column(double *rows, size_t dof, vec column)
{
    rows[0] = column.x;
    rows[dof] = column.y;
    rows[2 * dof] = column.z;
}

/* Walks from the link to the root, so the columns are summed in the link's frame, and turned to the
 * world's at the end. */
void cw_robot_jacobian(const cw_robot *robot, const double *state, uint32_t link,
                       const double point[3], double pose_out[7], double *jacobian)
{
    const size_t dof = robot->dof;
    if (jacobian)
        memset(jacobian, 0, 6 * dof * sizeof *jacobian);
    if (!is_articulated(&robot->body.frames)) {
        if (pose_out)
            cw_robot_link_poses(robot, state, pose_out);
        return;
    }
    const vec offset = point ? vec_from_doubles(point) : vec_of(0, 0, 0);
    pose tip = {{0, 0, 0}, {{0, 0, 0}, 1}}; /* the link, in the frame of link i */
    for (uint32_t i = link; i != CW_NO_INDEX; i = robot->nodes[i].parent) {
        const cw_link_node *node = &robot->nodes[i];
        const cw_link_def *def = &robot->definition.links[i];
        const bool moves = node->coordinate != CW_NO_INDEX;
        if (moves && jacobian) {
            const transform at = transform_of(tip.turn, tip.position);
            const vec axis = vec_scale(link_axis(def), node->multiplier);
            const bool slides = def->kind == CW_JOINT_PRISMATIC;
            const vec velocity = slides ? axis : vec_cross(axis, place_point(&at, offset));
            double *linear = jacobian + node->coordinate, *angular = linear + 3 * dof;
            set_column(linear, dof,
                       vec_add(column_of(linear, dof), unplace_direction(&at, velocity)));
            if (!slides)
                set_column(angular, dof,
                           vec_add(column_of(angular, dof), unplace_direction(&at, axis)));
        }
        const double own = moves ? state[node->coordinate] : 0;
        const pose step = link_pose(def, node->multiplier * own + node->offset);
        const transform outer = transform_of(step.turn, step.position);
        tip = (pose){place_point(&outer, tip.position), quat_multiply(step.turn, tip.turn)};
    }
    tip.turn = quat_direction(tip.turn);
    if (pose_out)
        pose_store(pose_out, tip);
    const transform world = transform_of(tip.turn, tip.position);
    for (size_t k = 0; jacobian && k < dof; k++) {
        double *linear = jacobian + k, *angular = linear + 3 * dof;
        set_column(linear, dof, place_direction(&world, column_of(linear, dof)));
        set_column(angular, dof, place_direction(&world, column_of(angular, dof)));
    }
}
