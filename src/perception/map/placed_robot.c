#define CW_DOUBLE
#include "perception/map/placed_robot.h"

#include "base/fail.h"
#include "collide/contain.h"
#include "math/pose.h"
#include "math/validate.h"
#include "model/robot/robot.h"
#include "shape/gjk.h"

#include <clearway/mask.h>

#include <stdlib.h>

/* How closely a distance is found, as a share of the one that it is compared with. */
static const double ACCURACY = 1e-6;

static bool moves(const cw_robot *robot, uint32_t link)
{
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return true;
    while (link != CW_NO_INDEX && robot->nodes[link].coordinate == CW_NO_INDEX)
        link = robot->nodes[link].parent;
    return link != CW_NO_INDEX;
}

static void add_part(cw_placed_robot *placed, const cw_part *part, pose link)
{
    const cw_tree *tree = &part->shape->tree;
    const pose own = pose_compose(link, pose_from_doubles(part->pose));
    transform at = transform_of(own.turn, own.position);
    at.origin = place_point(&at, vec_from_doubles(tree->centre));
    placed->parts[placed->count++] = (cw_placed_part){tree, at};
    double centre[3];
    vec_store(centre, at.origin);
    for (int k = 0; k < 3; k++) {
        placed->lower[k] = fmin(placed->lower[k], centre[k] - part->shape->reach);
        placed->upper[k] = fmax(placed->upper[k], centre[k] + part->shape->reach);
    }
}

/* The caller frees the poses. */
static cw_status pose_links(const cw_robot *robot, const double *state, double **poses,
                            cw_error *error)
{
    CW_TRY(cw_robot_validate_state(robot, state, error));
    *poses = malloc(7 * robot->definition.link_count * sizeof **poses);
    if (!*poses)
        return CW_OUT_OF_MEMORY(error, "placing a robot");
    cw_robot_link_poses(robot, state, *poses);
    return CW_OK;
}

cw_status cw_place_robot(const cw_robot *robot, const double *state, cw_links links,
                         cw_placed_robot *out, cw_error *error)
{
    double *poses;
    CW_TRY(pose_links(robot, state, &poses, error));
    const cw_definition *all = &robot->definition;
    *out = (cw_placed_robot){malloc(all->part_count * sizeof *out->parts),
                             0,
                             {INFINITY, INFINITY, INFINITY},
                             {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; out->parts && i < all->link_count; i++)
        for (size_t k = 0; k < all->links[i].part_count; k++)
            if (links == CW_ALL_LINKS || moves(robot, i))
                add_part(out, &all->links[i].parts[k], pose_from_doubles(poses + 7 * (size_t)i));
    free(poses);
    return out->parts ? CW_OK : CW_OUT_OF_MEMORY(error, "placing a robot");
}

/* The point is relative to the tree's centre. */
static bool tree_is_near(const cw_tree *tree, vec point, double distance)
{
    if (box_misses_ball(tree->boxes, point, distance))
        return false;
    const convex dot = {{point, point, point, point}, 0, CW_PIECE_ROUND};
    const double noise = 64 * CW_DOUBLE_ROUNDOFF * (tree->radius + distance);
    box_search search;
    box_search_begin(&search);
    for (uint32_t i; (i = next_leaf_near(&search, tree->boxes, point, distance)) != CW_NO_INDEX;) {
        const convex piece = convex_load(tree, i);
        if (find_separation(&dot, &piece, distance, noise, ACCURACY * distance).distance <=
            distance)
            return true;
    }
    double own[3];
    vec_store(own, vec_add(point, vec_from_doubles(tree->centre)));
    return tree->solids && cw_solids_side(tree->solids, own, 0) == CW_SIDE_INSIDE;
}

bool cw_placed_robot_is_near(const cw_placed_robot *robot, vec point, double distance)
{
    double at[3];
    vec_store(at, point);
    for (int k = 0; k < 3; k++)
        if (!(at[k] >= robot->lower[k] - distance && at[k] <= robot->upper[k] + distance))
            return false;
    for (const cw_placed_part *part = robot->parts; part < robot->parts + robot->count; part++) {
        const vec apart = vec_sub(point, part->at.origin);
        const double reach = part->tree->radius + distance;
        if (vec_dot(apart, apart) <= reach * reach &&
            tree_is_near(part->tree, unplace_point(&part->at, point), distance))
            return true;
    }
    return false;
}

cw_status cw_robot_camera_pose(const cw_robot *robot, const double *state, const char *link,
                               const double offset[7], double camera[7], cw_error *error)
{
    static const double identity[7] = CW_POSE_IDENTITY;
    if (!robot || !link || !camera)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the robot, the link or the place for the pose is NULL");
    const size_t index = cw_robot_find_link(robot, link);
    if (index == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link '%s'", link);
    offset = offset ? offset : identity;
    CW_TRY(cw_validate_pose(offset, "the camera's offset", error));
    double *poses;
    CW_TRY(pose_links(robot, state, &poses, error));
    pose_store(camera,
               pose_compose(pose_from_doubles(poses + 7 * index), pose_from_doubles(offset)));
    free(poses);
    return CW_OK;
}
