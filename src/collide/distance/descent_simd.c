#define CW_SIMD
#include "collide/distance/descent_body.h"

static convex_body whole_body(const cw_tree *tree, const cw_hull *hull)
{
    const convex_body body = {hull, box_contents(tree, tree->boxes)};
    return body;
}

static double bound_hulls(const cw_tree_pair *pair)
{
    const transform at = pair_transform(pair);
    const convex_body ours = whole_body(pair->ours, pair->our_hull);
    const convex_body theirs = whole_body(pair->theirs, pair->their_hull);
    const real radii = body_radius(&ours) + body_radius(&theirs);
    const core_gap found = find_core_gap(&ours, &at, &theirs, direction_or_any(at.origin),
                                         radii + pair_error(pair), 0.9F);
    return found.gap - radii - pair_error(pair);
}

const cw_descent cw_descent_simd = {bound_boxes, bound_hulls, descend};
