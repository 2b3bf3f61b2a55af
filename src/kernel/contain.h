/* Whether one body starts inside a solid of the other. Surfaces that never meet cannot change
 * sides, so one moment and one point of each connected part tell. Doubles only. */
#ifndef CW_KERNEL_CONTAIN_H
#define CW_KERNEL_CONTAIN_H

#include "kernel/boxes.h"
#include "kernel/convex.h"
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

CW_INLINE bool box_misses_ball(const cw_box *box, vec centre, double radius)
{
    const vec apart = vec_sub(centre, vec_from_floats(box->centre));
    bool misses = false;
    for (int i = 0; i < 3; i++)
        misses |= fabs(vec_dot(apart, vec_from_floats(box->side[i].axis))) >
                  box->side[i].half + radius * CW_UPPER;
    return misses;
}

/* Goes through the leaves of a tree that may reach into a ball. */
typedef struct leaf_search {
    uint32_t
        pending[CW_TREE_DEPTH + 1]; /* each level's children yet to visit, packed as in a box */
    int depth;
} leaf_search;

CW_INLINE void leaf_search_begin(leaf_search *search)
{
    search->pending[0] = 1;
    search->depth = 0;
}

/* The next leaf's item, or CW_NO_INDEX. */
CW_INLINE uint32_t leaf_search_next(leaf_search *search, const cw_box *boxes, vec centre,
                                    double radius)
{
    while (search->depth >= 0) {
        uint32_t *level = &search->pending[search->depth];
        const uint32_t left = *level & ((1U << CW_COUNT_BITS) - 1);
        if (left == 0) {
            search->depth--;
            continue;
        }
        const cw_box *box = boxes + ((*level)-- >> CW_COUNT_BITS) + left - 1;
        if (box_misses_ball(box, centre, radius))
            continue;
        if (box_count(box) == 0)
            return box_first(box);
        search->pending[++search->depth] = box->below;
    }
    return CW_NO_INDEX;
}

/* A point of one body that is inside another, or may be. */
typedef struct intrusion {
    cw_side side;
    cw_reason cell; /* if it is in a map */
    uint32_t piece;
    vec where; /* in the scene's frame */
} intrusion;

/* Tests a point of a piece, given in the scene's frame. Returns true if it is inside. */
CW_INLINE bool try_point(intrusion *found, const placed_tree *host, vec where, uint32_t piece)
{
    double point[3];
    point_in_shape(point, host, where);
    cw_side side;
    if (host->tree->cells) {
        found->cell = cells_at(host->tree->cells, point);
        side = found->cell == CW_REASON_NONE ? CW_SIDE_OUTSIDE : CW_SIDE_INSIDE;
    } else {
        side = cw_solids_side(host->tree->solids, point);
    }
    found->side = side == CW_SIDE_OUTSIDE ? found->side : side;
    found->piece = piece;
    found->where = where;
    return side == CW_SIDE_INSIDE;
}

/* Looks for a connected part of `guest` inside `host`, and returns true if it finds one. A mesh has
 * a probe for each; any other shape's pieces are taken one by one. */
CW_OUTLINE bool find_inside(intrusion *found, const placed_tree *guest, const placed_tree *host,
                            double error)
{
    const cw_tree *tree = guest->tree;
    if (host->tree->solid_count == 0 && !host->tree->cells)
        return false;
    const double radius = host->tree->cells ? INFINITY : host->tree->radius + error;
    if (tree->solids) {
        double centre[3];
        point_in_shape(centre, guest, host->at.origin);
        uint32_t cursor = 0;
        for (const cw_probe *probe;
             (probe = cw_solids_next_probe(tree->solids, centre, radius, &cursor));)
            if (try_point(found, host,
                          place_point(&guest->at, vec_between(probe->point, tree->centre)),
                          probe->piece))
                return true;
        return false;
    }
    const vec centre = unplace_point(&guest->at, host->at.origin);
    leaf_search search;
    leaf_search_begin(&search);
    for (uint32_t i; (i = leaf_search_next(&search, tree->boxes, centre, radius)) != CW_NO_INDEX;) {
        const convex piece = convex_load(tree, i);
        if (try_point(found, host, place_point(&guest->at, convex_middle(&piece)),
                      tree->pieces[i].source))
            return true;
    }
    return false;
}

/* Tests the robot and one object both ways. Returns true, with a witness, if one is inside. */
CW_INLINE bool contain_object(intrusion *found, const cw_scene *scene, uint32_t object,
                              const placed_tree *robot, double error, cw_result *result)
{
    const placed_tree other = place_object(&scene->objects[object]);
    const bool robot_inside = find_inside(found, robot, &other, error);
    if (!robot_inside && !find_inside(found, &other, robot, error))
        return false;

    const vec where = vec_add(found->where, vec_from_doubles(scene->origin));
    const cw_reason within = other.tree->cells ? found->cell : CW_REASON_ROBOT_INSIDE;
    result->reason = robot_inside ? within : CW_REASON_OBSTACLE_INSIDE;
    vec_store(result->robot_point, where);
    vec_store(result->other_point, where);
    result->link = 0;
    result->object = object;
    result->robot_piece = robot_inside ? found->piece : CW_NO_INDEX;
    result->other_piece = robot_inside ? CW_NO_INDEX : found->piece;
    return true;
}

/* Tests the start of a course, at which the surfaces are known to be apart by its error. */
CW_OUTLINE cw_side contain_start(const cw_query *query, const cw_course *course, cw_result *result)
{
    const cw_scene *scene = &query->scene;
    const glide g = glide_make(course, query, 0);
    const placed_tree robot = {&query->robot.tree, glide_place(&g, &query->robot, 0)};
    const double error = course->error + g.error;

    intrusion found = {CW_SIDE_OUTSIDE, CW_REASON_NONE, 0, {0, 0, 0}};
    for (uint32_t i = 0; i < scene->map_count; i++)
        if (contain_object(&found, scene, i, &robot, error, result))
            return CW_SIDE_INSIDE;
    leaf_search search;
    leaf_search_begin(&search);
    for (uint32_t i; (i = leaf_search_next(&search, scene->boxes, robot.at.origin,
                                           robot.tree->radius + error)) != CW_NO_INDEX;)
        if (i >= scene->map_count && contain_object(&found, scene, i, &robot, error, result))
            return CW_SIDE_INSIDE;
    return found.side;
}

#endif
