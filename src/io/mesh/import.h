/* Geometry from Assimp, checked against an outline of the file.
 *
 * Assimp composes transforms in floats, passes over some geometry with no more than a warning,
 * and trusts counts and references. So a reader first walks the file's node tree itself, refusing
 * what is damaged or unsupported, and notes each node's transform and number of triangles. Assimp
 * then supplies only the meshes, with none of its processing steps, and they must match. */
#ifndef CW_IO_MESH_IMPORT_H
#define CW_IO_MESH_IMPORT_H

#include "io/mesh/soup.h"
#include "io/mesh/transform.h"

#define CW_MAX_NODES 1000000 /* each instance counted */
#define CW_MAX_NODE_DEPTH 256

typedef struct cw_outline_node {
    cw_transform placed; /* from the node's frame to the result's */
    size_t child_count;
    uint64_t triangle_count;
    size_t line;
} cw_outline_node;

typedef struct cw_outline {
    cw_list nodes; /* cw_outline_node: each before its children, which are in Assimp's order */
    uint64_t triangle_count;

    /* Assimp's copy of a vertex v is within relative_error |v| + absolute_error of the file's. */
    double relative_error;
    double absolute_error;
} cw_outline;

/* Adds the next node, which has `depth` ancestors, unless that passes a limit. */
cw_status cw_outline_add(cw_soup *soup, cw_outline *outline, const cw_outline_node *node,
                         int depth);

/* Adds the meshes of the soup's file, placed as `outline` says. */
cw_status cw_import_meshes(cw_soup *soup, const cw_outline *outline);

/* The mean of the vertices of the soup's file, as OMPL.app reckons it. If `text` is not NULL, it
 * is read in place of the file. */
cw_status cw_import_mean(cw_soup *soup, const cw_span *text, double mean[3]);

#endif
