/* Welding a triangle soup: one index for each position, one triangle for each set of corners. */
#ifndef CW_SHAPE_SOLID_WELD_H
#define CW_SHAPE_SOLID_WELD_H

#include <clearway/shape.h>

typedef struct cw_welded {
    double (*vertices)[3]; /* distinct, and each in use */
    uint32_t vertex_count;
    uint32_t (*triangles)[3]; /* in the order and the winding in which each first came */
    uint32_t *source;         /* the index of each triangle as given */
    bool *double_sided;       /* whether it was given with both windings */
    uint32_t triangle_count;
} cw_welded;

/* Welds a mesh that is known to be valid. Degenerate triangles stay, as they are still segments or
 * points. Fails only with CW_ERROR_MEMORY, and then leaves nothing to free. */
cw_status cw_weld(const cw_mesh_def *def, cw_welded *out, cw_error *error);

void cw_welded_free(cw_welded *mesh);

#endif
