#include "shape/cover/cover.h"

#include "shape/cover/fit.h"
#include "shape/shape.h"

#include <stdlib.h>

enum {
    CHILDREN = 4,
    ENCLOSING_STEPS = 16
};

/* How far from a point the spheres reach, and which reaches farthest. */
static float reach_from(vec point, const cw_sphere *spheres, size_t count, size_t *farthest)
{
    float most = -1;
    for (size_t i = 0; i < count; i++) {
        const float reach =
            vec_length(vec_sub(vec_from_floats(spheres[i].centre), point)) + spheres[i].radius;
        *farthest = reach > most ? i : *farthest;
        most = real_max(reach, most);
    }
    return most;
}

/* Badoiu and Clarkson's method: ever smaller steps towards the farthest. */
void cw_spheres_enclose(const cw_sphere *spheres, size_t count, cw_sphere *out)
{
    vec centre = vec_from_floats(spheres->centre);
    out->radius = INFINITY;
    for (int step = 0; step < ENCLOSING_STEPS; step++) {
        size_t farthest = 0;
        const float reach = reach_from(centre, spheres, count, &farthest);
        if (step == 0 || reach < out->radius) {
            vec_narrow(out->centre, centre);
            out->radius = reach;
        }
        centre = vec_step(centre, 1 / (float)(step + 2),
                          vec_sub(vec_from_floats(spheres[farthest].centre), centre));
    }
}

/* Sorts leaves along the line between two that are far apart. */
static void sort_lengthwise(cw_sphere *leaves, size_t count)
{
    size_t first = 0, last = 0;
    reach_from(vec_from_floats(leaves->centre), leaves, count, &first);
    reach_from(vec_from_floats(leaves[first].centre), leaves, count, &last);
    const vec way =
        vec_sub(vec_from_floats(leaves[last].centre), vec_from_floats(leaves[first].centre));
    for (size_t i = 1; i < count; i++) {
        const cw_sphere leaf = leaves[i];
        const float along = vec_dot(vec_from_floats(leaf.centre), way);
        size_t place = i;
        for (; place > 0 && vec_dot(vec_from_floats(leaves[place - 1].centre), way) > along;
             place--)
            leaves[place] = leaves[place - 1];
        leaves[place] = leaf;
    }
}

/* Writes `trees` subtrees, a power of two, or one for each leaf if they are fewer. Returns where
 * they end. */
static cw_sphere *build(cw_sphere *leaves, size_t count, int trees, cw_sphere *out)
{
    if (count == 1) {
        *out = *leaves;
        return out + 1;
    }
    if (trees == 1) {
        cw_spheres_enclose(leaves, count, out);
        cw_sphere *end = build(leaves, count, CHILDREN, out + 1);
        out->size = (uint32_t)(end - out);
        return end;
    }
    sort_lengthwise(leaves, count);
    out = build(leaves, count / 2, trees / 2, out);
    return build(leaves + count / 2, count - count / 2, trees / 2, out);
}

typedef struct kept_cover {
    cw_memo memo;
    float tolerance;
    cw_cover cover;
    cw_sphere nodes[];
} kept_cover;

static kept_cover *make_cover(const cw_shape *shape, float tolerance)
{
    cw_leaves leaves;
    if (!cw_leaves_fit(&leaves, shape, tolerance))
        return NULL;
    kept_cover *kept = malloc(sizeof *kept + 2 * leaves.count * sizeof(cw_sphere));
    if (kept) {
        kept->tolerance = tolerance;
        kept->cover = (cw_cover){leaves.overshoot, kept->nodes};
        build(leaves.spheres, leaves.count, 1, kept->nodes);
    }
    return kept;
}

/* Two threads may each add the same cover, which does no harm. */
const cw_cover *cw_shape_cover(cw_shape *shape, float tolerance)
{
    for (const cw_memo *memo = atomic_load(&shape->memos[CW_MEMO_COVER]); memo; memo = memo->next)
        if (((const kept_cover *)memo)->tolerance == tolerance)
            return &((const kept_cover *)memo)->cover;
    kept_cover *kept = make_cover(shape, tolerance);
    if (!kept)
        return NULL;
    cw_shape_keep(shape, CW_MEMO_COVER, &kept->memo);
    return &kept->cover;
}
