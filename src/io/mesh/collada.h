/* What the two halves of the Collada reader share: collada.c walks the scene, and
 * collada_geometry.c reads the meshes. */
#ifndef CW_IO_MESH_COLLADA_H
#define CW_IO_MESH_COLLADA_H

#include "io/mesh/placing.h"
#include "io/xml.h"

/* An element that has an id. */
typedef struct cw_collada_entry {
    const char *id;
    const cw_xml *element;
    cw_list numbers; /* double: of an array, once it has been taken for positions */
    uint64_t count;  /* of an array's numbers */
    cw_soup *mesh;   /* of a geometry */
} cw_collada_entry;

typedef struct cw_collada {
    cw_soup *soup;
    cw_xml *root;
    cw_list entries; /* cw_collada_entry, sorted by id and then by element name */
} cw_collada;

/* Fails with a message that gives the element's line. */
#define CW_COLLADA_FAIL(dae, element, status, ...)                                                 \
    ((dae)->soup->lines.number = (element)->line, CW_SOUP_FAIL((dae)->soup, status, __VA_ARGS__))

#define CW_COLLADA_MALFORMED(dae, element, ...)                                                    \
    CW_COLLADA_FAIL(dae, element, CW_ERROR_FORMAT, __VA_ARGS__)

/* Finds the one element called `kind` that an attribute of `from` refers to. */
cw_status cw_collada_follow(cw_collada *dae, const cw_xml *from, const char *attribute,
                            const char *kind, cw_collada_entry **entry);

/* Fills in the entries of all arrays and geometries. */
cw_status cw_collada_read_geometry(cw_collada *dae);

#endif
