/* A greedy set cover. Each sphere inside the shape, grown by the overshoot, holds some samples of
 * the surface. Of those that hold the outermost sample left, the one that holds most is taken. */
#include "shape/cover/fit.h"

#include "shape/convex.h"
#include "shape/cover/voxels.h"
#include "shape/shape.h"

#include <stdlib.h>

enum {
    CANDIDATES = 24, /* that are compared for one leaf, at most */
    VOTERS = 160     /* the samples that compare them, about */
};

static const float cell_share = 0.8F; /* of the tolerance */

static float squared_to(const cw_sphere *sphere, vec point)
{
    const vec offset = vec_sub(point, vec_from_floats(sphere->centre));
    return vec_dot(offset, offset);
}

static bool holds(const cw_sphere *sphere, float growth, vec point)
{
    return squared_to(sphere, point) <= (sphere->radius + growth) * (sphere->radius + growth);
}

/* The first `left` samples are in no leaf yet. */
typedef struct fitting {
    cw_voxels *voxels;
    size_t left;
    float overshoot;
    uint32_t *near; /* room for the number of each medial sphere */
} fitting;

static vec outermost(const fitting *f)
{
    const vec *samples = f->voxels->surface, *best = samples;
    for (const vec *sample = samples; sample < samples + f->left; sample++)
        best = vec_dot(*sample, *sample) > vec_dot(*best, *best) ? sample : best;
    return *best;
}

static cw_sphere best_holder(const fitting *f, vec sample)
{
    const cw_voxels *v = f->voxels;
    size_t count = 0, most = 0;
    for (uint32_t i = 0; i < v->medial_count; i++) {
        f->near[count] = i;
        count += holds(&v->medial[i], f->overshoot, sample);
    }
    cw_sphere best = {{sample.x, sample.y, sample.z}, 0, 1};
    for (size_t i = 0; i < count; i += 1 + count / CANDIDATES) {
        const cw_sphere *candidate = &v->medial[f->near[i]];
        size_t held = 1;
        for (size_t k = 0; k < f->left; k += 1 + f->left / VOTERS)
            held += holds(candidate, f->overshoot, v->surface[k]);
        if (held > most || (held == most && candidate->radius > best.radius)) {
            most = held;
            best = *candidate;
        }
    }
    return best;
}

/* Sizes a leaf by the samples, which are finer than the grid, and sets aside those in it. */
static void take_leaf(fitting *f, cw_sphere *leaf, vec sample)
{
    vec *samples = f->voxels->surface;
    float inner = INFINITY;
    for (size_t k = 0; k < f->voxels->surface_count; k++)
        inner = real_min(inner, squared_to(leaf, samples[k]));
    const float outer = real_sqrt(inner) + f->overshoot;
    const float reach = real_max(outer * outer, squared_to(leaf, sample));
    float needed = 0;
    size_t kept = 0;
    for (size_t k = 0; k < f->left; k++) {
        const vec point = samples[k];
        if (squared_to(leaf, point) <= reach) {
            needed = real_max(needed, squared_to(leaf, point));
        } else {
            samples[k] = samples[kept];
            samples[kept++] = point;
        }
    }
    f->left = kept;
    leaf->radius = real_max(real_sqrt(needed), f->overshoot / 2);
}

static bool cover_samples(cw_leaves *leaves, cw_voxels *voxels)
{
    fitting f = {voxels, voxels->surface_count, voxels->size / cell_share,
                 malloc((voxels->medial_count + 1) * sizeof *f.near)};
    if (!f.near)
        return false;
    leaves->count = 0;
    while (f.left > 0) {
        if (leaves->count == CW_MOST_LEAVES) {
            leaves->count = 0;
            f.left = voxels->surface_count;
            f.overshoot *= 1.5F;
        }
        const vec sample = outermost(&f);
        cw_sphere *leaf = &leaves->spheres[leaves->count++];
        *leaf = best_holder(&f, sample);
        take_leaf(&f, leaf, sample);
    }
    leaves->overshoot = f.overshoot;
    free(f.near);
    return true;
}

/* Whether the shape is a few spheres, which are then their own cover. */
static bool copy_spheres(cw_leaves *leaves, const cw_shape *shape)
{
    *leaves = (cw_leaves){.count = shape->piece_count};
    for (uint32_t i = 0; i < shape->piece_count; i++) {
        const convex piece = convex_load(&shape->tree, i);
        if (i == CW_MOST_LEAVES || piece.kind != CW_PIECE_ROUND ||
            vec_size(vec_sub(piece.v[0], piece.v[1])) > 0)
            return false;
        leaves->spheres[i] =
            (cw_sphere){{piece.v[0].x, piece.v[0].y, piece.v[0].z}, piece.radius, 1};
    }
    return true;
}

bool cw_leaves_fit(cw_leaves *leaves, const cw_shape *shape, float tolerance)
{
    if (copy_spheres(leaves, shape))
        return true;
    cw_voxels voxels;
    const bool fitted =
        cw_voxels_make(&voxels, shape, cell_share * tolerance) && cover_samples(leaves, &voxels);
    cw_voxels_free(&voxels);
    return fitted;
}
