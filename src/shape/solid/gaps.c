#define CW_DOUBLE
#include "shape/solid/gaps.h"

#include "math/vector.h"
#include "shape/solid/surface.h"

/* An edge lies along a crack if a free edge is within this share of its length from its middle. */
#define ALONG_CRACK 0x1p-6

static cw_rim_edge edge_at(const cw_welded *mesh, uint32_t corner, bool shared)
{
    return (cw_rim_edge){cw_corner_vertex(mesh, corner, 0), cw_corner_vertex(mesh, corner, 1),
                         shared};
}

/* Searches about the middle of an edge, within a share of its length. */
static cw_rim_search search_beside(const cw_rim *rim, cw_rim_edge edge, double share)
{
    const double *from = rim->mesh->vertices[edge.from];
    const vec run = vec_between(rim->mesh->vertices[edge.to], from);
    double middle[3];
    vec_store(middle, vec_add(vec_from_doubles(from), vec_scale(run, 0.5)));
    return cw_rim_search_begin(rim, middle, share * vec_length(run));
}

/* Makes a rim of the free edges, and marks their vertices. */
static bool find_free_edges(const cw_surface *surface, cw_rim *rim, bool *on_rim)
{
    for (uint32_t i = 0; i < surface->edge_count; i++) {
        if (surface->uses[i].count != 1)
            continue;
        const cw_rim_edge edge = edge_at(surface->mesh, surface->uses[i].corners, false);
        on_rim[edge.from] = on_rim[edge.to] = true;
        if (!cw_rim_add(rim, edge))
            return false;
    }
    return cw_rim_index(rim);
}

/* One side of a crack may not be free, because a fin or the face between two blocks is welded to
 * it. Such an edge is given a third use, for the triangle across the crack, so patches end there.
 * It is looked for between vertices of free edges, and round double-sided faces. */
static bool count_uses_across_cracks(cw_scratch *scratch, cw_surface *surface, cw_rim *rim)
{
    const cw_welded *mesh = surface->mesh;
    bool *on_rim = cw_scratch_take(scratch, mesh->vertex_count, sizeof *on_rim);
    cw_surface_tally(surface, surface->open, surface->open_count);
    if (!on_rim || !find_free_edges(surface, rim, on_rim))
        return false;
    for (size_t i = 0; i < 3 * surface->open_count; i++) {
        const uint32_t corner = surface->open[i / 3] / 2 * 3 + i % 3;
        cw_edge_use *use = &surface->uses[surface->edges[corner]];
        const uint32_t other = use->corners ^ corner;
        if (use->count != 2 || other > corner)
            continue;
        const cw_rim_edge edge = edge_at(mesh, corner, true);
        if ((on_rim[edge.from] && on_rim[edge.to]) ||
            mesh->double_sided[corner / 3] != mesh->double_sided[other / 3]) {
            cw_rim_search search = search_beside(rim, edge, ALONG_CRACK);
            use->count += cw_rim_search_next(rim, &search);
        }
    }
    return true;
}

static bool find_patches(cw_scratch *scratch, cw_surface *surface, cw_gaps *gaps)
{
    const uint32_t count = surface->mesh->triangle_count;
    uint32_t *patch_of = gaps->patch_of = cw_scratch_take(scratch, count, sizeof *patch_of);
    if (!patch_of)
        return false;
    for (uint32_t t = 0; t < count; t++)
        patch_of[t] = CW_NO_INDEX;
    cw_surface_link(surface, surface->open, surface->open_count);
    for (size_t i = 0; i < surface->open_count; i++) {
        const uint32_t t = surface->open[i] / 2, first = cw_set_of(surface->sheets, 2 * t) / 2;
        patch_of[t] = first == t ? gaps->count++ : patch_of[first];
    }
    gaps->patches = cw_scratch_take(scratch, gaps->count, sizeof *gaps->patches);
    return gaps->patches && cw_group(scratch, patch_of, count, gaps->count, &gaps->triangles);
}

static bool find_borders(cw_scratch *scratch, const cw_surface *surface, cw_gaps *gaps)
{
    const size_t count = 3 * (size_t)surface->mesh->triangle_count;
    cw_scratch local = {0};
    uint32_t *keys = cw_scratch_take(&local, count, sizeof *keys);
    gaps->shared = cw_scratch_take(scratch, count, sizeof *gaps->shared);
    bool ok = keys && gaps->shared;
    for (size_t corner = 0; ok && corner < count; corner++) {
        const uint32_t patch = gaps->patch_of[corner / 3];
        const uint32_t uses =
            patch == CW_NO_INDEX ? 0 : surface->uses[surface->edges[corner]].count;
        keys[corner] = uses == 2 ? CW_NO_INDEX : patch;
        gaps->shared[corner] = uses > 1;
    }
    ok = ok && cw_group(scratch, keys, count, gaps->count, &gaps->borders);
    cw_scratch_free(&local);
    return ok;
}

bool cw_gaps_add_borders(const cw_gaps *gaps, uint32_t patch, cw_rim *rim)
{
    for (uint32_t i = gaps->borders.starts[patch]; i < gaps->borders.starts[patch + 1]; i++) {
        const uint32_t corner = gaps->borders.items[i];
        if (!cw_rim_add(rim, edge_at(rim->mesh, corner, gaps->shared[corner])))
            return false;
    }
    return true;
}

/* The gap at a free edge, or `least` if that is more. The rim goes on from the edge's ends, so the
 * gap is at most half its length. */
static double gap_at(cw_rim *rim, cw_rim_edge edge, double least)
{
    cw_rim_search search = search_beside(rim, edge, 0.5);
    while (search.reach > least && cw_rim_search_next(rim, &search))
        if (rim->edges[search.edge].from != edge.from || rim->edges[search.edge].to != edge.to)
            search.reach = search.distance;
    return fmax(search.reach, least);
}

static double size_of(const cw_welded *mesh, const cw_groups *triangles, uint32_t patch)
{
    double size = 0;
    for (int k = 0; k < 3; k++) {
        double lower = INFINITY, upper = -INFINITY;
        for (uint32_t i = 3 * triangles->starts[patch]; i < 3 * triangles->starts[patch + 1]; i++) {
            const double x = mesh->vertices[mesh->triangles[triangles->items[i / 3]][i % 3]][k];
            lower = real_min(lower, x);
            upper = real_max(upper, x);
        }
        size = real_max(size, upper - lower);
    }
    return size;
}

static void measure_patch(cw_rim *rim, cw_gaps *gaps, uint32_t patch)
{
    cw_patch_gap *out = &gaps->patches[patch];
    for (uint32_t i = gaps->borders.starts[patch]; i < gaps->borders.starts[patch + 1]; i++) {
        const uint32_t corner = gaps->borders.items[i];
        if (gaps->shared[corner])
            continue;
        out->gap = gap_at(rim, edge_at(rim->mesh, corner, false), out->gap);
        if (out->size == 0)
            out->size = size_of(rim->mesh, &gaps->triangles, patch);
    }
}

static cw_status measure_patches(cw_rim *rim, cw_gaps *gaps)
{
    rim->count = 0;
    for (uint32_t patch = 0; patch < gaps->count; patch++)
        if (!cw_gaps_add_borders(gaps, patch, rim))
            return CW_ERROR_MEMORY;
    if (!cw_rim_index(rim))
        return CW_ERROR_MEMORY;
    for (uint32_t patch = 0; patch < gaps->count; patch++)
        measure_patch(rim, gaps, patch);
    return cw_rim_is_spent(rim) ? CW_ERROR_LIMIT : CW_OK;
}

cw_status cw_gaps_measure(cw_scratch *scratch, const cw_welded *mesh, const cw_box_frame *frame,
                          cw_gaps *out)
{
    *out = (cw_gaps){0};
    cw_scratch local = {0};
    cw_surface surface;
    cw_rim rim = {.mesh = mesh, .frame = frame};
    const bool ok = cw_surface_create(&local, mesh, &surface) &&
                    count_uses_across_cracks(&local, &surface, &rim) &&
                    find_patches(scratch, &surface, out) && find_borders(scratch, &surface, out);
    cw_scratch_free(&local);
    const cw_status status = ok ? measure_patches(&rim, out) : CW_ERROR_MEMORY;
    cw_rim_free(&rim);
    return status;
}
