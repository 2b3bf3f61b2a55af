#define CW_DOUBLE
#include "collide/pairs/sunk.h"

#include "math/pose.h"
#include "shape/convex.h"

enum {
    MOST_POINTS = 8 /* of a part */
};

/* For a solid that is the product of three intervals or discs, given how far a point is past each.
 */
static double depth_within(double a, double b, double c)
{
    const double outside = vec_length(vec_of(fmax(a, 0), fmax(b, 0), fmax(c, 0)));
    return outside > 0 ? -outside : -fmax(fmax(a, b), c);
}

/* The distance from the surface, which is negative outside. A sphere is a capsule of no length. */
static double depth_in_primitive(const cw_primitive *primitive, vec p)
{
    const double *size = primitive->size;
    if (primitive->kind == CW_PRIMITIVE_BOX)
        return depth_within(fabs(p.x) - size[0] / 2, fabs(p.y) - size[1] / 2,
                            fabs(p.z) - size[2] / 2);
    const double radial = hypot(p.x, p.y), axial = fabs(p.z) - size[1] / 2;
    return primitive->kind == CW_PRIMITIVE_CYLINDER
               ? depth_within(radial - size[0], axial, -INFINITY)
               : size[0] - hypot(radial, fmax(axial, 0));
}

static transform frame_of(pose at)
{
    return transform_of(at.turn, at.position);
}

/* A part, with its pose in the subchain's frame. */
typedef struct placed_part {
    const cw_shape *shape;
    pose at;
} placed_part;

static placed_part place_part(const cw_subchain *chain, uint32_t link, uint32_t index)
{
    const cw_part *part = &chain->arm->definition.parts[index];
    return (placed_part){part->shape, pose_compose(pose_from_doubles(chain->poses[link]),
                                                   pose_from_doubles(part->pose))};
}

/* The greatest depth in any of a part's primitives; -INFINITY if it has none. */
static double depth_in_part(cw_subchain *chain, placed_part part, vec point)
{
    const cw_shape_contents *contents = &part.shape->contents;
    double depth = -INFINITY;
    for (size_t i = 0; contents->primitives && i < contents->count; i++, chain->work++) {
        const cw_primitive *primitive = &contents->primitives[i];
        const transform frame = frame_of(pose_compose(part.at, pose_from_doubles(primitive->pose)));
        depth = fmax(depth, depth_in_primitive(primitive, unplace_point(&frame, point)));
    }
    return depth;
}

/* The inner part holds a ball about the middle of a piece, whose radius may be 0. */
static void try_point(cw_subchain *chain, placed_part inner, uint32_t index, placed_part outer,
                      cw_sunk_point *best)
{
    const cw_tree *tree = &inner.shape->tree;
    const convex piece = convex_load(tree, index);
    const transform own = frame_of(inner.at);
    const vec point =
        place_point(&own, vec_add(convex_middle(&piece), vec_from_doubles(tree->centre)));
    const double depth =
        fmax(depth_in_part(chain, inner, point), 0) + depth_in_part(chain, outer, point);
    if (depth > best->depth_lower) {
        best->depth_lower = depth;
        vec_store(best->point, point);
    }
}

static void try_points(cw_subchain *chain, placed_part inner, placed_part outer,
                       cw_sunk_point *best)
{
    const size_t count = outer.shape->contents.primitives ? inner.shape->piece_count : 0;
    chain->work++;
    for (size_t i = 0; i < count; i += (count + MOST_POINTS - 1) / MOST_POINTS)
        try_point(chain, inner, (uint32_t)i, outer, best);
}

cw_sunk_point cw_deepest_point(cw_subchain *chain, const double *state)
{
    const cw_arm *arm = &chain->arm->arm;
    cw_sunk_point best = {{0, 0, 0}, 0};
    cw_subchain_place(chain, state);
    for (const cw_pair *pair = arm->pairs; pair < arm->pairs + arm->own_pair_count; pair++) {
        const placed_part a = place_part(chain, pair->link, pair->part);
        const placed_part b = place_part(chain, pair->other_link, pair->other_part);
        try_points(chain, a, b, &best);
        try_points(chain, b, a, &best);
    }
    return best;
}
