/* Lower bounds on the distance between two trees of boxes, and the descent to their nearest pieces.
 * It only prunes: the pieces that it cannot rule out are measured by its caller, in double. */
#ifndef CW_COLLIDE_DISTANCE_DESCENT_H
#define CW_COLLIDE_DISTANCE_DESCENT_H

#include "collide/query.h"

typedef struct cw_tree_pair cw_tree_pair;
struct cw_tree_pair {
    const cw_tree *ours, *theirs;
    const struct cw_hull *our_hull, *their_hull; /* or NULL */
    double at[4][3];                             /* ours in their frame: three axes and an origin */
    double size;                                 /* bounds every length in either frame */
    double reach;                                /* pieces that are farther apart do not matter */
    /* May lower `reach`. Returns false to end the descent. */
    bool (*measure)(cw_tree_pair *pair, uint32_t our_piece, uint32_t their_piece);
};

/* Every bound allows for its own rounding. */
typedef struct cw_descent {
    /* From all of ours to each of `count` boxes in their frame. It does not read `theirs`. */
    void (*bound_boxes)(const cw_tree_pair *pair, const cw_box *boxes, uint32_t count,
                        double lower[CW_TREE_WIDTH]);
    /* Between the two convex hulls, with a root box in place of a missing one. May be NULL. */
    double (*bound_hulls)(const cw_tree_pair *pair);
    /* Has every two pieces measured that may be within reach. Returns false if it stopped because
     * the steps in `work` came to `work_limit`. */
    bool (*descend)(cw_tree_pair *pair, cw_work *work, uint64_t work_limit);
} cw_descent;

extern const cw_descent cw_descent_double, cw_descent_simd;

#endif
