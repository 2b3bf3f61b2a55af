/* Meshes that a file places: at the nodes of a scene, or at a scale. */
#ifndef CW_IO_MESH_PLACING_H
#define CW_IO_MESH_PLACING_H

#include "io/mesh/soup.h"
#include "io/mesh/transform.h"

/* Counts a node that has `depth` ancestors, unless that passes a limit. */
cw_status cw_soup_enter_node(cw_soup *soup, int depth);

/* Adds a moved copy of `mesh`. What rounding loses joins the soup's uncertainty. */
cw_status cw_soup_place(cw_soup *soup, const cw_mesh_def *mesh, const cw_transform *placed);

#endif
