/* From an OctoMap tree, as files and ROS messages hold it, to a shape. No message here names a
 * file: the caller adds that. */
#ifndef CW_IO_OCTOMAP_OCTREE_H
#define CW_IO_OCTOMAP_OCTREE_H

#include "io/text.h"

#include <clearway/shape.h>

enum {
    CW_OCTREE_DEPTH = 16 /* levels below the root */
};

typedef enum cw_octree_encoding {
    CW_OCTREE_BINARY, /* free or occupied, as in .bt */
    CW_OCTREE_FULL,   /* log odds, as in .ot */
    CW_OCTREE_FULL_WITH_COLOUR
} cw_octree_encoding;

typedef struct cw_octree {
    cw_span bytes; /* its nodes; none if all is unknown */
    cw_octree_encoding encoding;
    double resolution;
} cw_octree;

/* A cube of 2^level cells a side. */
typedef struct cw_octree_leaf {
    uint16_t key[3]; /* of its lowest cell; the cell whose lowest corner is the origin has 2^15 */
    uint8_t level;
    bool occupied;
} cw_octree_leaf;

/* stream.c */

/* `id` is the name of the tree's class. */
cw_status cw_octree_encoding_of(cw_span id, bool binary, cw_octree_encoding *out, cw_error *error);

/* Fails unless the bytes are one whole tree. Counts its nodes. */
cw_status cw_octree_check(const cw_octree *tree, size_t *node_count, cw_error *error);

/* leaves.cpp */

/* Lists the leaves of a tree that has nodes and was checked, depth first, into room for all its
 * nodes. False if memory runs out. */
bool cw_octree_list_leaves(const cw_octree *tree, cw_octree_leaf *leaves, size_t *count);

/* bricks.c */

/* Checks the tree too. `stated_nodes` is what a header says, or NULL. */
cw_status cw_octree_to_shape(const cw_octree *tree, const int64_t *stated_nodes,
                             bool unknown_is_free, cw_shape **out, cw_error *error);

#endif
