/* Farthest-point sampling of the pieces' corners. */
#include "shape/landmarks.h"

#include "base/fail.h"
#include "shape/convex.h"
#include "shape/shape.h"

#include <stdlib.h>

/* A landmark is this share of the shape's reach in from its corner, or at the middle of its piece.
 * The piece then meets an obstacle for a while before and after the landmark does. */
#define INSET 0.03F

enum {
    MOST_CORNERS = 8 /* of a piece */
};

typedef struct candidate {
    vec point;
    uint32_t piece;
    float squared; /* its distance from the nearest landmark so far */
} candidate;

static int corner_count(const cw_tree *tree, uint32_t piece)
{
    if (tree->spheres)
        return 1;
    return piece_kind(tree, piece) <= CW_PIECE_ROUND ? 3 : MOST_CORNERS;
}

static vec corner_of(const convex *c, int corner)
{
    if (convex_is_hull(c))
        return c->v[corner];
    vec point = c->v[3];
    for (int i = 0; i < 3; i++) {
        const real share = c->kind == CW_PIECE_CYLINDER && i < 2 ? (real)M_SQRT1_2 : 1;
        point = vec_step(point, corner >> i & 1 ? share : -share, c->v[i]);
    }
    return point;
}

static void list_candidates(const cw_shape *shape, candidate *next)
{
    for (uint32_t piece = 0; piece < shape->piece_count; piece++) {
        const convex c = convex_load(&shape->tree, piece);
        for (int i = 0; i < corner_count(&shape->tree, piece); i++, next++) {
            const vec corner = corner_of(&c, i);
            const vec inward = vec_sub(convex_middle(&c), corner);
            const real share = real_min(INSET * (real)shape->reach / vec_length(inward), 1);
            *next = (candidate){vec_step(corner, share, inward), piece, INFINITY};
        }
    }
}

/* Lowers each candidate's distance to that from `point`, and returns the farthest. */
static const candidate *farthest_from(vec point, candidate *all, size_t count)
{
    const candidate *farthest = all;
    for (candidate *c = all; c < all + count; c++) {
        const vec away = vec_sub(c->point, point);
        c->squared = real_min(vec_dot(away, away), c->squared);
        farthest = c->squared > farthest->squared ? c : farthest;
    }
    return farthest;
}

cw_status cw_shape_find_landmarks(const cw_shape *shape, cw_landmarks *out, cw_error *error)
{
    size_t count = 0;
    for (uint32_t i = 0; i < shape->piece_count; i++)
        count += corner_count(&shape->tree, i);
    candidate *all = calloc(count ? count : 1, sizeof *all);
    if (!all)
        return CW_OUT_OF_MEMORY(error, "making a robot");
    list_candidates(shape, all);
    vec latest = vec_of(0, 0, 0);
    for (int i = 0; i < CW_LANDMARKS; i++) {
        const candidate *next = farthest_from(latest, all, count);
        latest = next->point;
        out->coordinates[0][i] = latest.x;
        out->coordinates[1][i] = latest.y;
        out->coordinates[2][i] = latest.z;
        out->pieces[i] = next->piece;
    }
    free(all);
    return CW_OK;
}
