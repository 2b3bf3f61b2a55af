/* Rims: the edges along which some triangles of a mesh are open, and searches among them. */
#ifndef CW_SHAPE_SOLID_RIM_H
#define CW_SHAPE_SOLID_RIM_H

#include "shape/solid/box_tree.h"
#include "shape/solid/lists.h"

/* Two vertices, in the order in which a triangle runs along them. */
typedef struct cw_rim_edge {
    uint32_t from, to;
    bool shared; /* it has several triangles already, and may take more */
} cw_rim_edge;

/* Start it with its mesh and frame, and the rest zeroed. */
typedef struct cw_rim {
    const cw_welded *mesh;
    const cw_box_frame *frame;
    cw_rim_edge *edges;
    size_t count, capacity;
    cw_box_forest forest; /* one tree, from cw_rim_index */
    cw_box_tree tree;
    uint64_t steps; /* that searches have taken since then */
} cw_rim;

/* A search for the edges within `reach` of a point. The caller may lower `reach` as it goes. */
typedef struct cw_rim_search {
    double point[3];
    double reach;
    cw_box_tree rest;
    uint32_t edge;   /* the one last found, */
    double distance; /* how far it is, */
    double along;    /* and where on it the nearest point is, from 0 to 1 */
} cw_rim_search;

bool cw_rim_add(cw_rim *rim, cw_rim_edge edge);

/* Drops pairs of free edges that close each other, keeps one of each other edge, and builds their
 * tree. It reorders the edges. False if memory ran out. */
bool cw_rim_index(cw_rim *rim);

cw_rim_search cw_rim_search_begin(const cw_rim *rim, const double point[3], double reach);

/* Finds the next edge. False if there is none, or if the rim is spent. */
bool cw_rim_search_next(cw_rim *rim, cw_rim_search *search);

/* Whether searches have reached their work limit. A search takes under 100 steps as a rule. */
static inline bool cw_rim_is_spent(const cw_rim *rim)
{
    return rim->steps > 32000000 + 256 * (uint64_t)rim->count;
}

void cw_rim_free(cw_rim *rim);

#endif
