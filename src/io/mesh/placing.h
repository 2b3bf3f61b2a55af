/* Meshes that a file places: at the nodes of a scene, or at a scale. */
#ifndef CW_IO_MESH_PLACING_H
#define CW_IO_MESH_PLACING_H

#include "io/mesh/soup.h"
#include "io/mesh/transform.h"

/* Counts a node that has `depth` ancestors, unless that passes a limit. */
cw_status cw_soup_enter_node(cw_soup *soup, int depth);

/* Calls `traverse` twice: to count a scene's meshes, and then to place them. A small file that
 * instances its way past the limits is thus refused before it takes their memory. */
cw_status cw_soup_place_scene(cw_soup *soup, cw_status (*traverse)(void *scene), void *scene);

/* Counts one instance of a mesh, unless that passes a limit. */
cw_status cw_soup_count(cw_soup *soup, uint64_t vertex_count, uint64_t triangle_count);

/* Adds a moved copy of `mesh`, or only counts it while the soup is `counting`. What rounding loses
 * joins the soup's uncertainty. */
cw_status cw_soup_place(cw_soup *soup, const cw_mesh_def *mesh, const cw_transform *placed);

#endif
