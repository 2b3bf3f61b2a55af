#define CW_DOUBLE
#include "shape/solid/stitch.h"

#include "base/array.h"
#include "base/fail.h"
#include "math/vector.h"

#include <stdlib.h>

/* A vertex beside the inside of an edge. */
typedef struct junction {
    uint32_t edge, vertex;
    double along, distance;
} junction;

typedef struct junctions {
    junction *at;
    size_t count, capacity;
} junctions;

bool cw_stitches_push(cw_stitches *stitches, cw_stitch stitch)
{
    cw_stitch *at = cw_room_for(stitches->at, &stitches->capacity, stitches->count + 1, sizeof *at);
    if (!at)
        return false;
    stitches->at = at;
    at[stitches->count++] = stitch;
    return true;
}

static bool add_stitch(cw_stitches *out, uint32_t a, uint32_t b, uint32_t c, double width)
{
    return a == b || b == c || c == a || cw_stitches_push(out, (cw_stitch){{a, b, c}, width});
}

static double distance_between(const cw_welded *mesh, uint32_t a, uint32_t b)
{
    return vec_length(vec_between(mesh->vertices[a], mesh->vertices[b]));
}

static uint32_t end_of(const cw_rim *rim, size_t edge, size_t which)
{
    return which ? rim->edges[edge].to : rim->edges[edge].from;
}

/* Gives `vertex` all within `width` that are not yet welded, itself included. Welds do not chain,
 * so a finely divided rim does not shrink to a point. `welds` holds indices plus one. */
static void weld_to(cw_rim *rim, uint32_t vertex, double width, uint32_t *welds)
{
    welds[vertex] = vertex + 1;
    cw_rim_search search = cw_rim_search_begin(rim, rim->mesh->vertices[vertex], width);
    while (cw_rim_search_next(rim, &search)) {
        for (size_t which = 0; which < 2; which++) {
            const uint32_t other = end_of(rim, search.edge, which);
            if (!welds[other] && distance_between(rim->mesh, vertex, other) <= width)
                welds[other] = vertex + 1;
        }
    }
}

/* Stitches each edge to the one between its welded ends, which takes its place in the rim. */
static cw_status stitch_corners(cw_scratch *scratch, cw_rim *rim, double width, cw_stitches *out)
{
    uint32_t *welds = cw_scratch_take(scratch, rim->mesh->vertex_count, sizeof *welds);
    if (!welds || !cw_rim_index(rim))
        return CW_ERROR_MEMORY;
    for (size_t i = 0; i < 2 * rim->count; i++)
        if (!welds[end_of(rim, i / 2, i % 2)])
            weld_to(rim, end_of(rim, i / 2, i % 2), width, welds);
    if (cw_rim_is_spent(rim))
        return CW_ERROR_LIMIT;

    size_t kept = 0;
    for (size_t i = 0; i < rim->count; i++) {
        const cw_rim_edge edge = rim->edges[i];
        const cw_rim_edge welded = {welds[edge.from] - 1, welds[edge.to] - 1, edge.shared};
        const double moved = fmax(distance_between(rim->mesh, edge.from, welded.from),
                                  distance_between(rim->mesh, edge.to, welded.to));
        if (!add_stitch(out, edge.to, edge.from, welded.from, moved) ||
            !add_stitch(out, edge.to, welded.from, welded.to, moved))
            return CW_ERROR_MEMORY;
        if (welded.from != welded.to)
            rim->edges[kept++] = welded;
    }
    rim->count = kept;
    return CW_OK;
}

static bool add_junctions_of(cw_rim *rim, uint32_t vertex, double width, junctions *found)
{
    cw_rim_search search = cw_rim_search_begin(rim, rim->mesh->vertices[vertex], width);
    while (cw_rim_search_next(rim, &search)) {
        const cw_rim_edge edge = rim->edges[search.edge];
        if (edge.from == vertex || edge.to == vertex)
            continue;
        junction *at = cw_room_for(found->at, &found->capacity, found->count + 1, sizeof *at);
        if (!at)
            return false;
        found->at = at;
        at[found->count++] = (junction){search.edge, vertex, search.along, search.distance};
        rim->steps += 64; /* what it costs to keep, which bounds the memory too */
    }
    return true;
}

static cw_status find_junctions(cw_scratch *scratch, cw_rim *rim, double width, junctions *found)
{
    bool *seen = cw_scratch_take(scratch, rim->mesh->vertex_count, sizeof *seen);
    if (!seen || !cw_rim_index(rim))
        return CW_ERROR_MEMORY;
    for (size_t i = 0; i < 2 * rim->count; i++) {
        const uint32_t vertex = end_of(rim, i / 2, i % 2);
        if (!seen[vertex] && !add_junctions_of(rim, vertex, width, found))
            return CW_ERROR_MEMORY;
        seen[vertex] = true;
    }
    return cw_rim_is_spent(rim) ? CW_ERROR_LIMIT : CW_OK;
}

static int along_edges(const void *a, const void *b)
{
    const junction *first = a, *second = b;
    if (first->edge != second->edge)
        return first->edge < second->edge ? -1 : 1;
    if (first->along != second->along)
        return first->along < second->along ? -1 : 1;
    return (first->vertex > second->vertex) - (first->vertex < second->vertex);
}

/* Fills the space between each edge and the path through the vertices beside it, as a fan. */
static cw_status stitch_junctions(const cw_rim *rim, junctions *found, cw_stitches *out)
{
    if (found->count > 1)
        qsort(found->at, found->count, sizeof *found->at, along_edges);
    for (size_t i = 0; i < found->count; i++) {
        const junction *at = &found->at[i];
        const cw_rim_edge edge = rim->edges[at->edge];
        const junction before =
            i > 0 && at[-1].edge == at->edge ? at[-1] : (junction){.vertex = edge.from};
        if (!add_stitch(out, edge.to, before.vertex, at->vertex,
                        fmax(before.distance, at->distance)))
            return CW_ERROR_MEMORY;
    }
    return CW_OK;
}

cw_status cw_stitch_rim(cw_rim *rim, double width, cw_stitches *out)
{
    cw_scratch scratch = {0};
    junctions found = {0};
    cw_status status = stitch_corners(&scratch, rim, width, out);
    if (status == CW_OK)
        status = find_junctions(&scratch, rim, width, &found);
    if (status == CW_OK)
        status = stitch_junctions(rim, &found, out);
    free(found.at);
    cw_scratch_free(&scratch);
    return status;
}
