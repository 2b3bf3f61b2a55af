/* How the triangles of a mesh meet along their edges.
 *
 * Corner 3 t + k stands for the edge of triangle t that leaves its vertex k. Side 2 t is triangle t
 * as wound, and side 2 t + 1 is it reversed. Sets of triangles are passed as lists of sides. */
#ifndef CW_SHAPE_SOLID_SURFACE_H
#define CW_SHAPE_SOLID_SURFACE_H

#include "shape/solid/lists.h"
#include "shape/solid/weld.h"

/* How the triangles last tallied use an edge. */
typedef struct cw_edge_use {
    uint32_t count;
    uint32_t corners; /* their exclusive or, which gives the last one, or one of two by the other */
    int32_t balance;  /* uses in one direction, less those in the other */
} cw_edge_use;

typedef struct cw_surface {
    const cw_welded *mesh;
    uint32_t *edges; /* by corner, for triangles with three distinct vertices */
    uint32_t edge_count;
    cw_edge_use *uses; /* by edge */
    uint32_t *sheets;  /* disjoint sets of sides, from cw_surface_link */
    uint32_t *open;    /* the triangles still to be accounted for */
    size_t open_count;
} cw_surface;

/* Numbers the edges. Every triangle with three distinct vertices starts open. The others use their
 * one edge twice, so they neither close a shell nor leave it unclosed. */
bool cw_surface_create(cw_scratch *scratch, const cw_welded *mesh, cw_surface *out);

/* The vertex `steps` after that of a corner. */
static inline uint32_t cw_corner_vertex(const cw_welded *mesh, uint32_t corner, uint32_t steps)
{
    return mesh->triangles[corner / 3][(corner + steps) % 3];
}

/* Whether the corner's edge runs to the vertex with the lower index. */
static inline bool cw_corner_descends(const cw_welded *mesh, uint32_t corner)
{
    return cw_corner_vertex(mesh, corner, 0) > cw_corner_vertex(mesh, corner, 1);
}

/* Sets `uses` for the edges of these sides. */
void cw_surface_tally(cw_surface *surface, const uint32_t *sides, size_t count);

/* Drops open triangles that are in no closed set, because an edge is theirs alone, until there are
 * no such edges. It leaves the rest tallied. */
bool cw_surface_peel(cw_surface *surface);

/* Joins the sides of tallied triangles that continue one another across an edge used twice.
 * cw_set_of(sheets, 2 t) is then a side of the first triangle of t's patch, and its low bit tells
 * whether t must be reversed to agree with that triangle, if the patch can be oriented. */
void cw_surface_link(cw_surface *surface, const uint32_t *sides, size_t count);

/* Six times the signed volume of the cones from `apex` to these sides. If `error_upper` is not
 * NULL, it is set to a bound on the rounding error. */
double cw_sides_volume(const cw_welded *mesh, const uint32_t *sides, size_t count,
                       const double apex[3], double *error_upper);

#endif
