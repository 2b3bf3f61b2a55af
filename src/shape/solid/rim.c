#define CW_DOUBLE
#include "shape/solid/rim.h"

#include "base/array.h"
#include "math/vector.h"
#include "shape/solid/inside.h"

#include <stdlib.h>

bool cw_rim_add(cw_rim *rim, cw_rim_edge edge)
{
    cw_rim_edge *edges = cw_room_for(rim->edges, &rim->capacity, rim->count + 1, sizeof *edges);
    if (!edges)
        return false;
    rim->edges = edges;
    edges[rim->count++] = edge;
    return true;
}

/* The same in both directions. */
static uint64_t key_of(cw_rim_edge edge)
{
    const uint64_t from = edge.from, to = edge.to;
    return from < to ? from << 32 | to : to << 32 | from;
}

static int by_key(const void *a, const void *b)
{
    const cw_rim_edge first = *(const cw_rim_edge *)a, second = *(const cw_rim_edge *)b;
    if (key_of(first) != key_of(second))
        return key_of(first) < key_of(second) ? -1 : 1;
    return (first.from > second.from) - (first.from < second.from);
}

static void merge_edges(cw_rim *rim)
{
    if (rim->count > 1)
        qsort(rim->edges, rim->count, sizeof *rim->edges, by_key);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < rim->count; first = end) {
        bool shared = false;
        for (; end < rim->count && key_of(rim->edges[end]) == key_of(rim->edges[first]); end++)
            shared |= rim->edges[end].shared;
        if (end - first == 2 && !shared)
            continue;
        rim->edges[kept] = rim->edges[first];
        rim->edges[kept++].shared = shared || end - first > 1;
    }
    rim->count = kept;
}

bool cw_rim_index(cw_rim *rim)
{
    merge_edges(rim);
    cw_box_item *items = malloc((rim->count + 1) * sizeof *items);
    if (!items)
        return false;
    for (uint32_t i = 0; i < rim->count; i++) {
        const double *from = rim->mesh->vertices[rim->edges[i].from];
        const double *to = rim->mesh->vertices[rim->edges[i].to];
        items[i] = (cw_box_item){cw_box_around(rim->frame, from, to, to), i};
    }
    rim->forest.count = 0;
    rim->steps = 0;
    const bool ok = cw_forest_add_by_id(&rim->forest, items, rim->count, &rim->tree);
    free(items);
    return ok;
}

cw_rim_search cw_rim_search_begin(const cw_rim *rim, const double point[3], double reach)
{
    return (cw_rim_search){
        .point = {point[0], point[1], point[2]}, .reach = reach, .rest = rim->tree};
}

static void measure(const cw_rim *rim, uint32_t edge, cw_rim_search *search)
{
    const double *from = rim->mesh->vertices[rim->edges[edge].from];
    const vec run = vec_between(rim->mesh->vertices[rim->edges[edge].to], from);
    const vec offset = vec_between(search->point, from);
    const double along = vec_dot(offset, run) / vec_dot(run, run);
    search->edge = edge;
    search->along = along > 0 ? real_min(along, 1.0) : 0;
    search->distance = vec_length(vec_sub(offset, vec_scale(run, search->along)));
}

bool cw_rim_search_next(cw_rim *rim, cw_rim_search *search)
{
    double local[3];
    vec_store(local, vec_between(search->point, rim->frame->origin));
    for (cw_box_tree *rest = &search->rest; rest->root < rest->end && !cw_rim_is_spent(rim);) {
        const cw_box_node *node = &rim->forest.nodes[rest->root];
        const bool near = cw_solid_box_near(&node->box, local, search->reach);
        rest->root = near || node->count ? rest->root + 1 : node->link;
        rim->steps++;
        if (!near || !node->count)
            continue;
        measure(rim, node->link, search);
        if (search->distance <= search->reach)
            return true;
    }
    return false;
}

void cw_rim_free(cw_rim *rim)
{
    free(rim->edges);
    free(rim->forest.nodes);
}
