/* Whether a point is inside a solid, and which probes lie near one.
 *
 * A ray from the point counts the triangles that it crosses. Each sign is taken only if it exceeds
 * its rounding error; otherwise the ray is given up for another. Below, u is CW_DOUBLE_ROUNDOFF.
 * Fusing a multiply with an add only removes a rounding, and CW_RAY_UNDERFLOW covers underflow. */
#ifndef CW_SHAPE_SOLID_INSIDE_H
#define CW_SHAPE_SOLID_INSIDE_H

#include "math/real.h"
#include "shape/solid/solid_set.h"

#include <stddef.h>

#define CW_RAY_ATTEMPTS 24
#define CW_RAY_UNDERFLOW 0x1p-960 /* more than 2^-1074 times any coordinate, many times over */
#define CW_CROSSING_UNSURE 2

typedef enum cw_side {
    CW_SIDE_UNSURE = 0, /* the point is within rounding of a surface */
    CW_SIDE_OUTSIDE,
    CW_SIDE_INSIDE
} cw_side;

/* A point, with what it takes to test it against shells. */
typedef struct cw_locator {
    const double *vertices;
    const uint32_t *triangles;
    const cw_box_node *nodes;
    double point[3];
    double local[3]; /* about the origin of the boxes */
    uint64_t steps;  /* nodes that rays have visited */
} cw_locator;

/* Its direction is `sense` times (slope[0], slope[1], 1), along the axes x, y and z. */
typedef struct cw_ray {
    int x, y, z; /* 0, 1 and 2 in cyclic order */
    double sense;
    double slope[2];
    double inverse[3]; /* of the direction, along the mesh's own axes */
} cw_ray;

CW_INLINE cw_ray cw_ray_for(int attempt)
{
    cw_ray ray;
    ray.z = attempt % 3;
    ray.x = (attempt + 1) % 3;
    ray.y = (attempt + 2) % 3;
    ray.sense = attempt & 1 ? -1 : 1;
    /* Slopes between 1/16 and 1 that follow no pattern which a model is likely to share. */
    ray.slope[0] = 0.0625 + (double)((uint32_t)(attempt + 1) * 0xc13fa9a9U) * 0x1p-33;
    ray.slope[1] = 0.0625 + (double)((uint32_t)(attempt + 1) * 0x91e10da5U) * 0x1p-33;
    ray.inverse[ray.x] = ray.sense / ray.slope[0];
    ray.inverse[ray.y] = ray.sense / ray.slope[1];
    ray.inverse[ray.z] = ray.sense;
    return ray;
}

/* Whether the box comes within `reach` of the point along each axis. NaN gives true. */
CW_INLINE bool cw_solid_box_near(const cw_solid_box *box, const double local[3], double reach)
{
    for (int i = 0; i < 3; i++)
        if (local[i] + reach < box->lower[i] || local[i] - reach > box->upper[i])
            return false;
    return true;
}

/* True if the ray meets the box's contents. It starts within the mesh's box, so the four roundings
 * in each distance move a face by a few u of that box's size, which is far less than the padding.
 */
CW_INLINE bool cw_ray_may_meet(const cw_ray *ray, const double local[3], const cw_solid_box *box)
{
    double enter = 0, leave = INFINITY;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const double a = (box->lower[i] - local[i]) * ray->inverse[i];
        const double b = (box->upper[i] - local[i]) * ray->inverse[i];
        const double first = a < b ? a : b, last = a > b ? a : b;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave;
}

/* The sign of `value`, or 0 if an error of `error_upper` could change it. */
CW_INLINE int cw_sure_sign(double value, double error_upper)
{
    return (value > error_upper + CW_RAY_UNDERFLOW) - (value < -error_upper - CW_RAY_UNDERFLOW);
}

/* The sure sign of the determinant of three rounded differences. Each of its six terms takes at
 * most 8 roundings: 3 in its factors, 2 products and 3 sums. */
CW_INLINE int cw_determinant_sign(const double a[3], const double b[3], const double c[3])
{
    double sum = 0, size = 0;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const double plus = b[(i + 1) % 3] * c[(i + 2) % 3];
        const double minus = b[(i + 2) % 3] * c[(i + 1) % 3];
        sum += a[i] * (plus - minus);
        size += fabs(a[i]) * (fabs(plus) + fabs(minus));
    }
    return cw_sure_sign(sum, 9 * CW_DOUBLE_ROUNDOFF * size);
}

/* 1 if the ray passes through the triangle from back to front, -1 if from front to back, 0 if it
 * misses, or CW_CROSSING_UNSURE. */
CW_INLINE int cw_ray_crossing(const cw_ray *ray, const cw_locator *at, const uint32_t corners[3])
{
    /* Project along the ray, which becomes the point (0, 0). Each term of x and y takes at most 3
     * roundings, so both are off by less than 4 u size, and neither is greater than size. */
    double offset[3][3], x[3], y[3], size[3];
    int x_signs = 0, y_signs = 0;
    CW_UNROLL
    for (int k = 0; k < 3; k++) {
        const double *vertex = at->vertices + 3 * (size_t)corners[k];
        offset[k][0] = vertex[ray->x] - at->point[ray->x];
        offset[k][1] = vertex[ray->y] - at->point[ray->y];
        offset[k][2] = vertex[ray->z] - at->point[ray->z];
        x[k] = offset[k][0] - ray->slope[0] * offset[k][2];
        y[k] = offset[k][1] - ray->slope[1] * offset[k][2];
        size[k] = fabs(offset[k][0]) + fabs(offset[k][1]) + fabs(offset[k][2]);
        x_signs += cw_sure_sign(x[k], 4 * CW_DOUBLE_ROUNDOFF * size[k]);
        y_signs += cw_sure_sign(y[k], 4 * CW_DOUBLE_ROUNDOFF * size[k]);
    }
    /* All to one side. This also settles a triangle without area that is in line with the point. */
    if (x_signs * x_signs == 9 || y_signs * y_signs == 9)
        return 0;

    /* Which way each edge passes. Each of two products is off by 3 + 3 + 2 roundings. */
    int left = 0, right = 0;
    CW_UNROLL
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const int turn = cw_sure_sign(x[k] * y[next] - y[k] * x[next],
                                      17 * CW_DOUBLE_ROUNDOFF * size[k] * size[next]);
        left += turn > 0;
        right += turn < 0;
    }
    if (left && right)
        return 0;
    if (left + right < 3)
        return CW_CROSSING_UNSURE;

    /* The line passes through. It does so ahead if the ray leaves the side that the point is on. */
    const int crossing = (left > 0) == (ray->sense > 0) ? 1 : -1;
    const int behind = cw_determinant_sign(offset[0], offset[1], offset[2]);
    if (!behind)
        return CW_CROSSING_UNSURE;
    return behind == crossing ? crossing : 0;
}

/* Sums the crossings of one ray. False if any is unsure. */
CW_INLINE bool cw_ray_winding(const cw_ray *ray, cw_locator *at, cw_box_tree tree, int *winding)
{
    *winding = 0;
    for (uint32_t i = tree.root; i < tree.end; at->steps++) {
        const cw_box_node *node = &at->nodes[i];
        const bool met = cw_ray_may_meet(ray, at->local, &node->box);
        for (size_t k = 0; met && k < node->count; k++) {
            const int crossing = cw_ray_crossing(ray, at, at->triangles + 3 * (node->link + k));
            if (crossing == CW_CROSSING_UNSURE)
                return false;
            *winding += crossing;
        }
        i = met || node->count ? i + 1 : node->link;
    }
    return true;
}

/* The side of one shell that a point within the mesh's box is on, cavities aside. */
CW_OUTLINE cw_side cw_shell_side(cw_locator *at, const cw_shell *shell)
{
    for (int attempt = 0; attempt < CW_RAY_ATTEMPTS; attempt++) {
        const cw_ray ray = cw_ray_for(attempt);
        int winding;
        if (!cw_ray_winding(&ray, at, shell->triangles, &winding))
            continue;
        const bool inside = shell->fill == CW_FILL_ODD       ? winding % 2 != 0
                            : shell->fill == CW_FILL_NONZERO ? winding != 0
                                                             : winding < 0;
        return inside ? CW_SIDE_INSIDE : CW_SIDE_OUTSIDE;
    }
    return CW_SIDE_UNSURE;
}

/* The next leaf of `rest` whose box is near the point, or NULL. `rest` then begins just past it. */
CW_INLINE const cw_box_node *cw_next_leaf_near(const cw_box_node *nodes, cw_box_tree *rest,
                                               const double local[3], double reach)
{
    while (rest->root < rest->end) {
        const cw_box_node *node = &nodes[rest->root];
        const bool near = cw_solid_box_near(&node->box, local, reach);
        rest->root = near || node->count ? rest->root + 1 : node->link;
        if (near && node->count)
            return node;
    }
    return NULL;
}

/* The side of a shell less its cavities. A stitched shell counts only if its cracks are within the
 * tolerance; a stitched cavity is a solid as long as its host does not count. */
CW_INLINE cw_side cw_solid_side(cw_locator *at, const cw_shell *shells, const cw_shell *solid,
                                double tolerance)
{
    if (solid->crack > tolerance || solid->host_crack <= tolerance)
        return CW_SIDE_OUTSIDE;
    cw_side side = cw_shell_side(at, solid);
    cw_box_tree rest = solid->cavities;
    const cw_box_node *leaf;
    while (side != CW_SIDE_OUTSIDE && (leaf = cw_next_leaf_near(at->nodes, &rest, at->local, 0))) {
        if (shells[leaf->link].crack > tolerance)
            continue;
        const cw_side hollow = cw_shell_side(at, &shells[leaf->link]);
        if (hollow != CW_SIDE_OUTSIDE)
            side = hollow == CW_SIDE_INSIDE ? CW_SIDE_OUTSIDE : CW_SIDE_UNSURE;
    }
    return side;
}

/* Whether `point` is inside any solid, once cracks up to a finite `tolerance` wide are closed.
 * An answer other than CW_SIDE_UNSURE is exact. */
CW_INLINE cw_side cw_solids_side(const cw_solid_set *solids, const double point[3],
                                 double tolerance)
{
    cw_locator at;
    at.vertices = CW_SOLIDS_ARRAY(const double, solids, vertices);
    at.triangles = CW_SOLIDS_ARRAY(const uint32_t, solids, triangles);
    at.nodes = CW_SOLIDS_ARRAY(const cw_box_node, solids, nodes);
    at.steps = 0;
    for (int i = 0; i < 3; i++) {
        if (isnan(point[i]))
            return CW_SIDE_UNSURE;
        at.point[i] = point[i];
        at.local[i] = point[i] - solids->origin[i];
    }

    const cw_shell *shells = CW_SOLIDS_ARRAY(const cw_shell, solids, shells);
    cw_side side = CW_SIDE_OUTSIDE;
    cw_box_tree rest = solids->solid_tree;
    const cw_box_node *leaf;
    while (side != CW_SIDE_INSIDE && (leaf = cw_next_leaf_near(at.nodes, &rest, at.local, 0))) {
        const cw_side found = cw_solid_side(&at, shells, &shells[leaf->link], tolerance);
        side = found == CW_SIDE_OUTSIDE ? side : found;
    }
    return side;
}

/* Yields every probe within `radius` of `centre`, and perhaps some just beyond, then NULL.
 * Start *cursor at 0. A NaN rules out no probe. */
CW_INLINE const cw_probe *cw_solids_next_probe(const cw_solid_set *solids, const double centre[3],
                                               double radius, uint32_t *cursor)
{
    const cw_box_node *nodes = CW_SOLIDS_ARRAY(const cw_box_node, solids, nodes);
    const cw_probe *probes = CW_SOLIDS_ARRAY(const cw_probe, solids, probes);
    const double local[3] = {centre[0] - solids->origin[0], centre[1] - solids->origin[1],
                             centre[2] - solids->origin[2]};
    /* Roundings are a few u of the radius, covered here, or of the mesh, covered by the boxes. */
    const double reach = radius * (1 + CW_BOX_PADDING);

    /* The cursor counts CW_BOX_LEAF_SIZE for each node passed, and 1 for each probe of a leaf. */
    const cw_box_tree tree = solids->probe_tree;
    cw_box_tree rest = {tree.root + *cursor / CW_BOX_LEAF_SIZE, tree.end};
    uint32_t k = *cursor % CW_BOX_LEAF_SIZE;
    for (const cw_box_node *leaf; (leaf = cw_next_leaf_near(nodes, &rest, local, reach)); k = 0) {
        for (; k < leaf->count; k++) {
            const cw_probe *probe = &probes[leaf->link + k];
            double squared = 0;
            for (int i = 0; i < 3; i++)
                squared += (probe->point[i] - centre[i]) * (probe->point[i] - centre[i]);
            if (squared > reach * reach + CW_RAY_UNDERFLOW)
                continue;
            *cursor = (rest.root - 1 - tree.root) * CW_BOX_LEAF_SIZE + k + 1;
            return probe;
        }
    }
    return NULL;
}

#endif
