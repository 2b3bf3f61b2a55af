/* What a box of a tree holds, as a convex body. */
#ifndef CW_SHAPE_BOX_CONTENTS_H
#define CW_SHAPE_BOX_CONTENTS_H

#include "shape/convex.h"

/* A leaf's piece, or else the box itself. */
CW_INLINE convex box_contents(const cw_tree *tree, const cw_box *box)
{
    if (box_count(box) == 0)
        return convex_load(tree, box_first(box));
    convex c = {.radius = 0, .kind = CW_PIECE_BOX};
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        c.v[i] = vec_scale(vec_from_floats(box->side[i].axis), box->side[i].half);
    c.v[3] = vec_from_floats(box->centre);
    return c;
}

#endif
