#include "io/mesh/placing.h"

#include <math.h>

enum {
    MAX_NODES = 1000000,
    MAX_DEPTH = 256
};

cw_status cw_soup_enter_node(cw_soup *soup, int depth)
{
    if (depth > MAX_DEPTH)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT,
                            "a node contains itself, or nodes are nested more than %d deep",
                            MAX_DEPTH);
    if (++soup->node_count > MAX_NODES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the scene is past the limit of %d nodes",
                            MAX_NODES);
    return CW_OK;
}

cw_status cw_soup_place_scene(cw_soup *soup, cw_status (*traverse)(void *scene), void *scene)
{
    soup->counting = true;
    CW_TRY(traverse(scene));
    soup->counting = false;
    soup->node_count = 0;
    return traverse(scene);
}

cw_status cw_soup_count(cw_soup *soup, uint64_t vertex_count, uint64_t triangle_count)
{
    soup->counted_vertices += vertex_count;
    soup->counted_triangles += triangle_count;
    return cw_soup_check_counts(soup, soup->counted_vertices, soup->counted_triangles);
}

cw_status cw_soup_place(cw_soup *soup, const cw_mesh_def *mesh, const cw_transform *placed)
{
    if (mesh->triangle_count == 0)
        return CW_OK;
    if (soup->counting)
        return cw_soup_count(soup, mesh->vertex_count, mesh->triangle_count);
    const size_t first = soup->vertices.count;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double moved[3];
        const double lost =
            cw_transform_apply(placed, mesh->vertices + 3 * i, mesh->uncertainty, moved);
        CW_TRY(cw_soup_add_vertex(soup, moved));
        if (!(lost <= CW_MAX_COORDINATE))
            return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "a transform is too large to apply");
        soup->uncertainty = fmax(soup->uncertainty, lost);
    }

    /* A mirror turns faces inside out, which would make a cavity of a solid; so they are turned
     * back. */
    const size_t last = cw_transform_mirrors(placed) ? 0 : 2;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *old = mesh->triangles + 3 * i;
        const uint32_t corners[3] = {old[2 - last], old[1], old[last]};
        CW_TRY(cw_soup_add_run(soup, CW_RUN_TRIANGLES, first, corners, 3));
    }
    return CW_OK;
}
