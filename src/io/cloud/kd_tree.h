/* A k-d tree, for the nearest neighbours of a point. */
#ifndef CW_IO_CLOUD_KD_TREE_H
#define CW_IO_CLOUD_KD_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CW_NEIGHBOURS = 16
};

typedef struct cw_kd_point {
    double at[3];
    uint32_t id; /* the caller's */
} cw_kd_point;

typedef struct cw_kd_tree {
    cw_kd_point *points;
    uint32_t count;
    struct cw_kd_split *splits;
} cw_kd_tree;

/* Nearest first. */
typedef struct cw_neighbours {
    uint32_t count;
    uint32_t index[CW_NEIGHBOURS]; /* in the tree's points */
    double squared[CW_NEIGHBOURS]; /* distance */
} cw_neighbours;

/* Reorders the tree's points, which the caller has set. False if memory runs out. */
bool cw_kd_tree_build(cw_kd_tree *tree);

/* Frees the points too. */
void cw_kd_tree_free(cw_kd_tree *tree);

/* The other points nearest to the point at `index`. `found` starts as zeros or, which is faster,
 * as the result for a point nearby. */
void cw_kd_tree_neighbours(const cw_kd_tree *tree, uint32_t index, cw_neighbours *found);

/* The distance to the nearest point, or `least` if that is more. */
double cw_kd_tree_distance(const cw_kd_tree *tree, const double from[3], double least);

#endif
