/* Whether one body starts inside a solid of the other. Surfaces that never meet cannot change
 * sides, so one moment and one point of each connected part tell. Doubles only. */
#ifndef CW_KERNEL_CONTAIN_H
#define CW_KERNEL_CONTAIN_H

#include "kernel/boxes.h"
#include "kernel/inside.h"

/* Places a tree's shape, in its own numbers, in the scene's frame. */
typedef struct placed_tree {
    const cw_tree *tree;
    placement at; /* of the tree's centre */
} placed_tree;

CW_INLINE placed_tree place_object(const cw_object *object)
{
    const placed_tree placed = {&object->tree, placement_of(quat_from_doubles(object->turn),
                                                            vec_from_doubles(object->position))};
    return placed;
}

/* Takes a point from the scene's frame to the shape's own numbers. */
CW_INLINE void point_in_shape(double out[3], const placed_tree *shape, vec point)
{
    vec_store(out,
              vec_add(unplace_point(&shape->at, point), vec_from_doubles(shape->tree->centre)));
}

/* Finds a probe of `guest` inside `host`, and gives it with its place in the scene. */
CW_INLINE cw_side find_inside(const placed_tree *guest, const placed_tree *host, double error,
                              uint32_t *piece, vec *where)
{
    if (host->tree->solids->solid_count == 0)
        return CW_SIDE_OUTSIDE;
    double centre[3];
    point_in_shape(centre, guest, host->at.origin);
    cw_side worst = CW_SIDE_OUTSIDE;
    uint32_t cursor = 0;
    for (const cw_probe *probe;
         (probe = cw_solids_next_probe(guest->tree->solids, centre, host->tree->radius + error,
                                       &cursor));) {
        double point[3];
        *piece = probe->piece;
        *where = place_point(&guest->at, vec_between(probe->point, guest->tree->centre));
        point_in_shape(point, host, *where);
        const cw_side side = cw_solids_side(host->tree->solids, point);
        if (side == CW_SIDE_INSIDE)
            return side;
        worst = side == CW_SIDE_OUTSIDE ? worst : CW_SIDE_UNSURE;
    }
    return worst;
}

/* Tests the robot and one object both ways, and writes a witness if one is inside. */
CW_INLINE cw_side contain_object(const cw_scene *scene, uint32_t object, const placed_tree *robot,
                                 double error, cw_result *result)
{
    const placed_tree other = place_object(&scene->objects[object]);
    uint32_t piece = 0;
    vec where = vec_of(0, 0, 0);
    const cw_side ours = find_inside(robot, &other, error, &piece, &where);
    const bool robot_inside = ours == CW_SIDE_INSIDE;
    const cw_side theirs = robot_inside ? ours : find_inside(&other, robot, error, &piece, &where);
    if (theirs != CW_SIDE_INSIDE)
        return ours == CW_SIDE_OUTSIDE ? theirs : ours;

    where = vec_add(where, vec_from_doubles(scene->origin));
    result->reason = robot_inside ? CW_REASON_ROBOT_INSIDE : CW_REASON_OBSTACLE_INSIDE;
    result->time = result->distance = 0;
    vec_store(result->robot_point, where);
    vec_store(result->other_point, where);
    result->link = 0;
    result->object = object;
    result->robot_piece = robot_inside ? piece : CW_NO_INDEX;
    result->other_piece = robot_inside ? CW_NO_INDEX : piece;
    return CW_SIDE_INSIDE;
}

CW_INLINE bool box_misses_ball(const cw_box *box, vec centre, double radius)
{
    const vec apart = vec_sub(centre, vec_from_floats(box->centre));
    bool misses = false;
    for (int i = 0; i < 3; i++)
        misses |= fabs(vec_dot(apart, vec_from_floats(box->side[i].axis))) >
                  box->side[i].half + radius * CW_UPPER;
    return misses;
}

/* Tests the start of a course, at which the surfaces are known to be apart by its error. */
CW_OUTLINE cw_side contain_start(const cw_query *query, const cw_course *course, cw_result *result)
{
    const cw_scene *scene = &query->scene;
    const glide g = glide_make(course, query, 0);
    const placed_tree robot = {&query->robot.tree, glide_place(&g, &query->robot, 0)};
    const double error = course->error + g.error;

    /* For each level of the scene's tree, the children yet to visit, packed as in a box. */
    uint32_t pending[CW_TREE_DEPTH + 1];
    int depth = 0;
    pending[0] = 1;
    cw_side worst = CW_SIDE_OUTSIDE;
    while (depth >= 0) {
        const uint32_t left = pending[depth] & ((1U << CW_COUNT_BITS) - 1);
        if (left == 0) {
            depth--;
            continue;
        }
        const cw_box *box = scene->boxes + (pending[depth]-- >> CW_COUNT_BITS) + left - 1;
        if (box_misses_ball(box, robot.at.origin, robot.tree->radius + error))
            continue;
        if (box_count(box) > 0) {
            pending[++depth] = box->below;
            continue;
        }
        const cw_side side = contain_object(scene, box_first(box), &robot, error, result);
        if (side == CW_SIDE_INSIDE)
            return side;
        worst = side == CW_SIDE_OUTSIDE ? worst : CW_SIDE_UNSURE;
    }
    return worst;
}

#endif
