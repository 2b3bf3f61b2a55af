/* A mesh under a binary tree of oriented boxes. */
#ifndef TESTS_ORACLE_BODY_H
#define TESTS_ORACLE_BODY_H

#include "oracle/oracle.h"

/* The first child follows its parent. The second follows the first's 2 * count - 1 nodes. */
typedef struct body_node {
    oracle_frame frame; /* takes the box's coordinates, from its centre, to the body's */
    double half[3];
    double size;  /* half of the diagonal */
    double reach; /* of the farthest vertex from the body's origin */
    const oracle_triangle *triangles;
    size_t count;
} body_node;

struct oracle_body {
    oracle_triangle *triangles;
    body_node nodes[];
};

static inline const body_node *body_child(const body_node *node, int which)
{
    return which ? node + 2 * node[1].count : node + 1;
}

#endif
