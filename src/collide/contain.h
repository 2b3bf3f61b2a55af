/* Whether one body starts inside a solid of the other. Surfaces that never meet cannot change
 * sides, so one moment and one point of each connected part tell. Doubles only. */
#ifndef CW_COLLIDE_CONTAIN_H
#define CW_COLLIDE_CONTAIN_H

#include "collide/pairing.h"
#include "shape/convex.h"
#include "shape/solid/inside.h"
#include "shape/tree.h"

/* Places a tree's shape, in its own numbers, in the scene's frame. */
typedef struct placed_tree {
    const cw_tree *tree;
    transform at; /* of the tree's centre */
} placed_tree;

CW_INLINE placed_tree place_tree(const cw_tree *tree, const cw_fixed_pose *pose)
{
    const placed_tree placed = {
        tree, transform_of(quat_from_doubles(pose->turn), vec_from_doubles(pose->position))};
    return placed;
}

CW_INLINE placed_tree place_object(const cw_object *object)
{
    return place_tree(&object->tree, &object->pose);
}

/* An object as a pair meets it. */
CW_INLINE placed_tree place_object_for(const cw_query *query, uint32_t pair, uint32_t object)
{
    return place_tree(&query->scene.objects[object].tree, pair_object_pose(query, pair, object));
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

/* The item of the next leaf that may reach into a ball, or CW_NO_INDEX. */
CW_INLINE uint32_t next_leaf_near(box_search *search, const cw_box *boxes, vec centre,
                                  double radius)
{
    for (const cw_box *box; (box = box_search_next(search, boxes));) {
        if (box_misses_ball(box, centre, radius))
            continue;
        if (box_count(box) == 0)
            return box_first(box);
        box_search_open(search, box);
    }
    return CW_NO_INDEX;
}

/* A point of one body that is inside another, or may be. */
typedef struct containment {
    cw_side side;
    cw_reason cell; /* if it is in a map */
    uint32_t piece;
    vec where; /* in the scene's frame */
} containment;

/* Tests a point of a piece, given in the scene's frame. Returns true if it is inside. */
CW_INLINE bool try_point(containment *found, const placed_tree *outer, vec where, uint32_t piece,
                         double tolerance)
{
    double point[3];
    point_in_shape(point, outer, where);
    cw_side side;
    if (outer->tree->cells) {
        found->cell = cells_at(outer->tree->cells, point);
        side = found->cell == CW_REASON_NONE ? CW_SIDE_OUTSIDE : CW_SIDE_INSIDE;
    } else {
        side = cw_solids_side(outer->tree->solids, point, tolerance);
    }
    found->side = side == CW_SIDE_OUTSIDE ? found->side : side;
    found->piece = piece;
    found->where = where;
    return side == CW_SIDE_INSIDE;
}

/* Looks for a connected part of `inner` inside `outer`, and returns true if it finds one. A mesh
 * has a probe for each; any other shape's pieces are taken one by one. */
CW_OUTLINE bool find_inside(containment *found, const placed_tree *inner, const placed_tree *outer,
                            double error, double tolerance)
{
    const cw_tree *tree = inner->tree;
    if (outer->tree->solid_count == 0 && !outer->tree->cells)
        return false;
    const double radius = outer->tree->cells ? INFINITY : outer->tree->radius + error;
    if (tree->solids) {
        double centre[3];
        point_in_shape(centre, inner, outer->at.origin);
        uint32_t cursor = 0;
        for (const cw_probe *probe;
             (probe = cw_solids_next_probe(tree->solids, centre, radius, &cursor));)
            if (try_point(found, outer,
                          place_point(&inner->at, vec_between(probe->point, tree->centre)),
                          probe->piece, tolerance))
                return true;
        return false;
    }
    const vec centre = unplace_point(&inner->at, outer->at.origin);
    box_search search;
    box_search_begin(&search);
    for (uint32_t i; (i = next_leaf_near(&search, tree->boxes, centre, radius)) != CW_NO_INDEX;) {
        const convex piece = convex_load(tree, i);
        if (try_point(found, outer, place_point(&inner->at, convex_middle(&piece)),
                      piece_source(tree, i), tolerance))
            return true;
    }
    return false;
}

/* A part of the robot, in the scene's frame. */
CW_OUTLINE placed_tree place_part(const cw_query *query, const cw_segment *segment, uint32_t part,
                                  double time)
{
    const free_joint base = free_joint_of(segment);
    const lane_transform at = attachment_transform(&query->robot.frames, segment, &base,
                                                   part_attachment(query, part), time);
    const placed_tree placed = {part_tree(query, part), transform_in_lane(&at, 0)};
    return placed;
}

/* Tests two bodies both ways. Returns true, with the witness's reason, points and pieces, if one is
 * inside the other. */
CW_INLINE bool contain_bodies(containment *found, const cw_query *query, const placed_tree *robot,
                              const placed_tree *other, double error, cw_result *result)
{
    const bool robot_inside = find_inside(found, robot, other, error, query->tolerance);
    if (!robot_inside && !find_inside(found, other, robot, error, query->tolerance))
        return false;

    const vec where = vec_add(found->where, vec_from_doubles(query->scene.origin));
    const cw_reason within = other->tree->cells ? found->cell : CW_REASON_ROBOT_INSIDE;
    result->reason = robot_inside ? within : CW_REASON_OBSTACLE_INSIDE;
    vec_store(result->robot_point, where);
    vec_store(result->other_point, where);
    result->robot_piece = robot_inside ? found->piece : CW_NO_INDEX;
    result->other_piece = robot_inside ? CW_NO_INDEX : found->piece;
    return true;
}

/* Returns the object, or OWN_PART, that a pair's part is in or holds; or else CW_NO_INDEX. Unless
 * the part is `near` something, only maps are tried. */
CW_INLINE uint32_t contain_pair(containment *found, const cw_query *query,
                                const cw_segment *segment, uint32_t pair, bool near,
                                cw_result *result)
{
    const cw_layout *scene = &query->scene;
    const cw_pair who = pair_at(query, pair);
    const bool own = who.other_part != CW_NO_INDEX;
    const bool solids =
        part_tree(query, who.part)->solid_count > 0 ||
        (own ? part_tree(query, who.other_part)->solid_count > 0 : scene->has_solids);
    if (!solids || (!near && (own || scene->map_count == 0)))
        return CW_NO_INDEX;

    const double error = segment->error + scene_motion_make(segment, query, 0).required.error;
    const placed_tree ours = place_part(query, segment, who.part, 0);
    if (own) {
        const placed_tree other = place_part(query, segment, who.other_part, 0);
        return contain_bodies(found, query, &ours, &other, error, result) ? OWN_PART : CW_NO_INDEX;
    }

    box_search search;
    box_search_begin(&search);
    for (uint32_t maps = 0;; maps++) {
        const bool is_map = maps < scene->map_count;
        const uint32_t object = is_map
                                    ? maps
                                    : next_leaf_near(&search, scene->boxes, ours.at.origin,
                                                     ours.tree->radius + query->most_lift + error);
        if (object == CW_NO_INDEX)
            return object;
        if (is_map != (object < scene->map_count) || pair_may_touch(query, pair, object))
            continue;
        const placed_tree other = place_object_for(query, pair, object);
        if (contain_bodies(found, query, &ours, &other, error, result))
            return object;
    }
}

CW_INLINE void name_bodies(cw_result *result, const cw_query *query, uint32_t pair, uint32_t object)
{
    result->link = pair_at(query, pair).link;
    result->other_link = pair_at(query, pair).other_link;
    result->object = object == OWN_PART ? CW_NO_INDEX : object;
}

/* Tests the start of a segment. The surfaces are known to be apart, by the segment's error, from
 * then until some time in each of the `clear` slices; a pair that the broad phase proved in one of
 * those is apart.
 */
CW_OUTLINE cw_side contain_start(const cw_query *query, const cw_segment *segment, uint32_t clear,
                                 cw_result *result)
{
    containment found = {CW_SIDE_OUTSIDE, CW_REASON_NONE, 0, {0, 0, 0}};
    for (uint32_t pair = 0; pair < pair_count(query); pair++) {
        const bool near = (pair_open_slices(segment, pair) & clear) == clear;
        const uint32_t object = contain_pair(&found, query, segment, pair, near, result);
        if (object != CW_NO_INDEX) {
            name_bodies(result, query, pair, object);
            return CW_SIDE_INSIDE;
        }
    }
    return found.side;
}

#endif
