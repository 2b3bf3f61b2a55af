/* A point's Voronoi cell within its tangent plane. The cell's vertices are the centres of the holes
 * round the point, so a sphere that reaches them all covers the point's share of the surface. */
#ifndef CW_IO_CLOUD_VORONOI_H
#define CW_IO_CLOUD_VORONOI_H

#include "io/cloud/kd_tree.h"

enum {
    /* Each neighbour, and each edge of the hull, adds at most one to a square. */
    CW_CELL_VERTICES = 4 + 2 * CW_NEIGHBOURS + 1
};

typedef struct cw_voronoi_cell {
    /* The neighbours' variance across the plane, over their least within it; infinite for a line.
     */
    double thickness;
    /* Whether it ends nearer than the farthest neighbour. If not, the point is at the surface's
     * edge, and the cell is clipped to the neighbours' convex hull. */
    bool bounded;
    double vertices[CW_CELL_VERTICES][3]; /* from the point */
    uint32_t vertex_count;
} cw_voronoi_cell;

/* `near` holds the neighbours of the point at `index`: at least one. With `trim`, even a bounded
 * cell is clipped to their hull. */
void cw_voronoi_cell_of(const cw_kd_tree *tree, uint32_t index, const cw_neighbours *near,
                        bool trim, cw_voronoi_cell *cell);

#endif
