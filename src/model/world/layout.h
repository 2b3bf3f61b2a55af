/* A world as the kernels read it, on any back end. */
#ifndef CW_MODEL_WORLD_LAYOUT_H
#define CW_MODEL_WORLD_LAYOUT_H

#include "motion/frame_tree.h"
#include "shape/tree.h"

/* A shape placed in the scene's frame, which is the world's moved to `cw_layout.origin`. */
typedef struct cw_object {
    cw_tree tree;
    cw_fixed_pose pose; /* of the tree's centre */
} cw_object;

/* A world at one moment. */
typedef struct cw_layout {
    const cw_object *objects;
    const cw_box *boxes; /* a tree whose items are the objects */
    uint32_t object_count;
    uint32_t map_count; /* the first objects: those with cells, which fill all space outside them */
    bool has_solids;
    double origin[3];
    double radius;      /* bounds every box, and each object's position plus its radius */
    double magnitude;   /* bounds the lengths that went into placing an object */
    double uncertainty; /* the largest of any object */
} cw_layout;

#endif
