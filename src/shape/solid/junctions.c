/* Shells where patches meet: glued blocks, partitions, voxels.
 *
 * Around each edge, every patch side is joined to the one that faces it. The sides so joined are
 * the walls of a cell. They come in pairs at each edge, so they are closed in whatever order the
 * patches were put around it: angles decide only how much is left for the slower, general search.
 *
 * Take cells as nodes and patches as links. Adding cells to a closed set can clear it of every
 * patch in a spanning forest, so the closed sets that the cells miss lie among the other patches.
 */
#define CW_DOUBLE
#include "shape/solid/patches.h"

#include "math/vector.h"

#include <stdlib.h>

/* Patches whose angles round alike count as lying on one another. The step is well above the noise
 * of single-precision files. */
#define STEPS_PER_RADIAN 4096

/* A direction that models are unlikely to line up with. */
static const vec generic_direction = {0.5377, 0.3188, 0.7806};

/* A patch where it meets an edge. */
typedef struct incidence {
    uint32_t corner;
    uint32_t side; /* the patch's side that faces greater angles */
    int32_t angle, layer;
} incidence;

static int by_angle(const void *a, const void *b)
{
    const incidence *first = a, *second = b;
    if (first->angle != second->angle)
        return first->angle < second->angle ? -1 : 1;
    return (first->layer > second->layer) - (first->layer < second->layer);
}

static void measure_angle(const cw_welded *mesh, incidence *at)
{
    const bool descends = cw_corner_descends(mesh, at->corner);
    const double *low = mesh->vertices[cw_corner_vertex(mesh, at->corner, descends)];
    const double *high = mesh->vertices[cw_corner_vertex(mesh, at->corner, !descends)];
    const double *tip = mesh->vertices[cw_corner_vertex(mesh, at->corner, 2)];
    const vec edge = vec_between(high, low);
    const vec normal = vec_cross(edge, vec_between(tip, low));
    const vec zero = vec_cross(edge, generic_direction), quarter = vec_cross(edge, zero);
    const double angle = atan2(vec_dot(normal, quarter), vec_dot(normal, zero) * vec_length(edge));
    at->angle = (int32_t)lrint(angle * STEPS_PER_RADIAN);
    /* Coincident patches are stacked by number along `generic_direction`, the same way at all their
     * edges. */
    at->layer = (int32_t)(at->side / 2) * (vec_dot(normal, generic_direction) > 0 ? 1 : -1);
}

/* Lists where patches with rims meet edges that are used more than twice, and those edges. */
static size_t list_incidences(const cw_surface *surface, const cw_patches *patches,
                              incidence *incidences, uint32_t *edges)
{
    size_t count = 0;
    for (uint32_t p = 0; p < patches->count; p++) {
        if (!cw_patch_has_rim(patches, p))
            continue;
        for (uint32_t i = patches->sides.starts[p]; i < patches->sides.starts[p + 1]; i++) {
            const uint32_t side = patches->sides.items[i];
            for (uint32_t corner = side / 2 * 3; corner < side / 2 * 3 + 3; corner++) {
                if (surface->uses[surface->edges[corner]].count <= 2)
                    continue;
                const bool back = cw_corner_descends(surface->mesh, corner) != (side & 1);
                incidences[count] = (incidence){.corner = corner, .side = 2 * p + back};
                measure_angle(surface->mesh, &incidences[count]);
                edges[count++] = surface->edges[corner];
            }
        }
    }
    return count;
}

/* The cell of each patch side, named by its least side. */
static uint32_t *find_cells(cw_scratch *scratch, const cw_surface *surface,
                            const cw_patches *patches)
{
    const size_t most = 3 * surface->open_count;
    uint32_t *cells = cw_sets_create(scratch, 2 * (size_t)patches->count);
    incidence *incidences = cw_scratch_take(scratch, most, sizeof *incidences);
    incidence *around_edge = cw_scratch_take(scratch, surface->open_count, sizeof *around_edge);
    uint32_t *edges = cw_scratch_take(scratch, most, sizeof *edges);
    cw_groups by_edge;
    if (!cells || !incidences || !around_edge || !edges ||
        !cw_group(scratch, edges, list_incidences(surface, patches, incidences, edges),
                  surface->edge_count, &by_edge))
        return NULL;

    for (uint32_t edge = 0; edge < surface->edge_count; edge++) {
        const uint32_t count = by_edge.starts[edge + 1] - by_edge.starts[edge];
        for (uint32_t i = 0; i < count; i++)
            around_edge[i] = incidences[by_edge.items[by_edge.starts[edge] + i]];
        qsort(around_edge, count, sizeof *around_edge, by_angle);
        for (uint32_t i = 0; i < count; i++)
            cw_sets_join(cells, around_edge[i].side, around_edge[(i + 1) % count].side ^ 1);
    }
    for (uint32_t side = 0; side < 2 * patches->count; side++)
        cells[side] = cw_set_of(cells, side);
    return cells;
}

/* Joins cells that share a wall into clusters. Only patches outside the forest stay open. */
static void span_cells(cw_surface *surface, const cw_patches *patches, const uint32_t *cells,
                       uint32_t *clusters)
{
    surface->open_count = 0;
    for (uint32_t p = 0; p < patches->count; p++) {
        if (!cw_patch_has_rim(patches, p) || cw_sets_join(clusters, cells[2 * p], cells[2 * p + 1]))
            continue;
        for (uint32_t i = patches->sides.starts[p]; i < patches->sides.starts[p + 1]; i++)
            surface->open[surface->open_count++] = patches->sides.items[i];
    }
}

/* Any one cell of a cluster is the sum of the rest. Names, for each cluster, the one to leave out:
 * the largest, which is the space around the others. */
static uint32_t *find_outer_cells(cw_scratch *scratch, const cw_welded *mesh,
                                  const cw_patches *patches, const uint32_t *cells,
                                  uint32_t *clusters)
{
    const uint32_t count = 2 * patches->count;
    double *volumes = cw_scratch_take(scratch, count, sizeof *volumes);
    uint32_t *outer = cw_sets_create(scratch, count);
    if (!volumes || !outer)
        return NULL;

    for (uint32_t p = 0; p < patches->count; p++) {
        const double volume = cw_sides_volume(mesh, patches->sides.items + patches->sides.starts[p],
                                              cw_patch_size(patches, p), mesh->vertices[0], NULL);
        volumes[cells[2 * p]] += volume;
        volumes[cells[2 * p + 1]] -= volume;
    }
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t *largest = &outer[cw_set_of(clusters, cell)];
        if (fabs(volumes[cell]) > fabs(volumes[*largest]))
            *largest = cell;
    }
    return outer;
}

bool cw_shells_add_cells(cw_scratch *scratch, cw_surface *surface, const cw_patches *patches,
                         cw_shells *shells)
{
    const uint32_t count = 2 * patches->count;
    const uint32_t *cells = find_cells(scratch, surface, patches);
    uint32_t *clusters = cw_sets_create(scratch, count);
    cw_groups walls;
    if (!cells || !clusters || !cw_group(scratch, cells, count, count, &walls))
        return false;
    span_cells(surface, patches, cells, clusters);
    const uint32_t *outer = find_outer_cells(scratch, surface->mesh, patches, cells, clusters);
    if (!outer)
        return false;

    for (uint32_t cell = 0; cell < count; cell++) {
        /* A number that names no cell with walls is a cluster on its own, and so is left out too.
         */
        if (outer[cw_set_of(clusters, cell)] == cell)
            continue;
        if (!cw_shells_begin(shells))
            return false;
        for (uint32_t i = walls.starts[cell]; i < walls.starts[cell + 1]; i++) {
            const uint32_t side = walls.items[i];
            if (cells[side ^ 1] != cell && !cw_shells_extend(shells, patches, side))
                return false;
        }
    }
    return true;
}
