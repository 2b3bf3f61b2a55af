/* The solids and probes of a mesh, in one block without pointers that any device can read. */
#ifndef CW_SHAPE_SOLID_SOLID_SET_H
#define CW_SHAPE_SOLID_SOLID_SET_H

#include <stdint.h>

#define CW_BOX_LEAF_SIZE 8 /* the most items in a leaf */

/* A box about the block's origin. It holds its contents with room to spare: at least
 * CW_BOX_PADDING times the longest side of the mesh's own box. */
typedef struct cw_solid_box {
    float lower[3], upper[3];
} cw_solid_box;

#define CW_BOX_PADDING 0x1p-40

/* Nodes lie in depth-first order, so a traversal needs no stack. */
typedef struct cw_box_node {
    cw_solid_box box;
    uint32_t link;  /* of a leaf, its first item; otherwise the first node past its subtree */
    uint32_t count; /* of a leaf, its items; otherwise 0 */
} cw_box_node;

/* A range of nodes, which may be empty. */
typedef struct cw_box_tree {
    uint32_t root, end;
} cw_box_tree;

/* The winding numbers that count as inside a shell. */
typedef enum cw_fill {
    CW_FILL_ODD,     /* it has no consistent orientation */
    CW_FILL_NONZERO, /* it has one, so where it overlaps itself is inside too */
    CW_FILL_NEGATIVE /* it is a cavity */
} cw_fill;

typedef struct cw_shell {
    cw_box_tree triangles;
    cw_box_tree cavities; /* one shell to a leaf */
    cw_fill fill;
    double crack;      /* the widest that was stitched: under a smaller tolerance it is open */
    double host_crack; /* that of the shell it is a cavity of, or INFINITY if it is none */
} cw_shell;

/* One vertex of a connected part of the mesh. If the part meets no surface of a solid, it is inside
 * the solid exactly when its probe is. */
typedef struct cw_probe {
    double point[3];
    uint32_t piece; /* a triangle at that vertex, by its index as given */
} cw_probe;

typedef struct cw_solid_set {
    uint64_t bytes;          /* of the whole block */
    uint32_t solid_count;    /* that exact welding finds */
    uint32_t stitched_count; /* of further shells, closed by stitching cracks */
    uint32_t open_count;     /* of shells that exact welding leaves open */
    cw_box_tree solid_tree;  /* one shell to a leaf */
    cw_box_tree probe_tree;
    double origin[3];
    /* Where each array begins, in bytes from the start of the block. */
    uint64_t vertices;    /* double[3] */
    uint64_t open_cracks; /* double: the tolerance that closes each open shell, or INFINITY */
    uint64_t probes;      /* cw_probe */
    uint64_t shells;      /* cw_shell */
    uint64_t triangles;   /* uint32_t[3] */
    uint64_t nodes;       /* cw_box_node */
} cw_solid_set;

#define CW_SOLIDS_ARRAY(type, solids, name) ((type *)((const char *)(solids) + (solids)->name))

#endif
