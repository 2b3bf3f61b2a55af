#include "shape/solid/open.h"

#include <math.h>

/* A triangle with two equal vertices is a segment or a point, and no part of a shell. */
static bool is_open(const cw_welded *mesh, const double *cracks, uint32_t t)
{
    const uint32_t *v = mesh->triangles[t];
    return cracks[t] > 0 && v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
}

double *cw_open_shells_find(cw_scratch *scratch, const cw_welded *mesh, const double *cracks,
                            uint32_t *count)
{
    uint32_t *parts = cw_sets_create(scratch, mesh->vertex_count);
    double *widest = cw_scratch_take(scratch, mesh->vertex_count, sizeof *widest);
    if (!parts || !widest)
        return NULL;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 1; k < 3 && is_open(mesh, cracks, t); k++)
            cw_sets_join(parts, mesh->triangles[t][0], mesh->triangles[t][k]);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        if (!is_open(mesh, cracks, t))
            continue;
        const uint32_t part = cw_set_of(parts, mesh->triangles[t][0]);
        widest[part] = fmax(widest[part], cracks[t]);
    }
    *count = 0;
    for (uint32_t part = 0; part < mesh->vertex_count; part++)
        if (widest[part] > 0)
            widest[(*count)++] = widest[part];
    return widest;
}
