/* Finding a proved path in a roadmap graph, whatever its marks say.
 *
 * The shortest way is proved afresh. Where it is blocked, the edges nearby probably are too, and
 * learning that one search at a time would be slow. So checks spread along the obstacle, for about
 * as long as the search took. */
#include "planners/prm/roadmap_graph.h"

#include <stdlib.h>

enum {
    ARCS_A_CHECK = 32 /* a search looks at about this many in the time that one check takes */
};

typedef struct routing {
    cw_search *search;
    cw_roadmap_graph *roadmap_graph;
    cw_numbers arcs;     /* of the way, the last first */
    cw_numbers suspects; /* nodes at which an arc has turned out to be blocked */
    cw_numbers edges;    /* being checked */
    cw_states way;
} routing;

static void suspect(routing *route, const cw_edge *edge)
{
    cw_search_allocated(route->search, cw_numbers_append(&route->suspects, edge->ends[0]) &&
                                           cw_numbers_append(&route->suspects, edge->ends[1]));
}

static bool list_states(routing *route, uint32_t start)
{
    const cw_graph *graph = &route->roadmap_graph->graph;
    route->way.count = 0;
    bool has_room = cw_states_append(&route->way, cw_states_at(&graph->states, start));
    for (size_t i = route->arcs.count; has_room && i-- > 0;)
        has_room = cw_states_append(
            &route->way, cw_states_at(&graph->states, cw_arc_to(graph, route->arcs.items[i])));
    return cw_search_allocated(route->search, has_room);
}

static bool way_is_free(routing *route)
{
    cw_search *search = route->search;
    cw_graph *graph = &route->roadmap_graph->graph;
    cw_queue *queue = &route->roadmap_graph->queue;
    const size_t count = route->arcs.count;
    if (!cw_queue_resize(search, queue, count, 0))
        return false;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = count;
    batch.from = cw_states_at(&route->way, 0);
    batch.to = cw_states_at(&route->way, 1);
    batch.verdicts = queue->verdicts;
    search->info.checks += count;
    search->status = cw_check_batch(search->checker, &batch, search->error);
    route->suspects.count = 0;
    for (size_t i = 0; i < count && search->status == CW_OK; i++) {
        const uint32_t arc = route->arcs.items[count - 1 - i];
        if (cw_queue_is_free(queue, i))
            continue;
        *cw_arc_mark(graph, arc) = CW_MARK_BLOCKED;
        suspect(route, &graph->edges[arc / 2]);
    }
    return search->status == CW_OK && route->suspects.count == 0;
}

/* Lists up to `most` unchecked edges at the suspects, which it forgets. */
static void list_edges(routing *route, size_t most)
{
    const cw_graph *graph = &route->roadmap_graph->graph;
    route->edges.count = 0;
    for (size_t i = 0; i < route->suspects.count && route->edges.count < most; i++) {
        for (uint32_t arc = graph->nodes[route->suspects.items[i]].first; arc != CW_NO_ARC;
             arc = cw_arc_next(graph, arc)) {
            uint8_t *marks = graph->edges[arc / 2].marks;
            if (marks[0] == CW_MARK_UNKNOWN && marks[1] == CW_MARK_UNKNOWN &&
                cw_search_allocated(route->search, cw_numbers_append(&route->edges, arc / 2)))
                marks[0] = CW_MARK_FREE; /* so that its other end does not list it again */
        }
    }
    route->suspects.count = 0;
}

static void check_around(routing *route, size_t budget)
{
    cw_search *search = route->search;
    cw_roadmap_graph *roadmap_graph = route->roadmap_graph;
    for (size_t spent = 0; spent < budget && route->suspects.count && cw_search_goes_on(search);
         spent += route->edges.count) {
        list_edges(route, budget - spent);
        const size_t count = route->edges.count;
        if (!cw_queue_resize(search, &roadmap_graph->queue, count * cw_directions(&search->space),
                             2))
            return;
        for (size_t i = 0; i < count; i++)
            cw_roadmap_graph_queue_edge(roadmap_graph, i,
                                        roadmap_graph->graph.edges[route->edges.items[i]].ends);
        if (!cw_queue_check(search, &roadmap_graph->queue))
            return;
        for (size_t i = 0; i < count; i++) {
            cw_edge *edge = &roadmap_graph->graph.edges[route->edges.items[i]];
            if (cw_roadmap_graph_mark_edge(roadmap_graph, i, edge) < 2)
                suspect(route, edge);
        }
    }
}

static bool find_way(routing *route, const uint32_t ends[2])
{
    cw_search *search = route->search;
    do {
        size_t work = 0;
        const bool searched = cw_graph_search(&route->roadmap_graph->graph, &search->space, ends[0],
                                              ends[1], &route->arcs, &work);
        if (!cw_search_allocated(search, searched) || route->arcs.count == 0 ||
            !list_states(route, ends[0]))
            return false;
        if (way_is_free(route))
            return true;
        check_around(route, work / ARCS_A_CHECK);
    } while (cw_search_goes_on(search));
    return false;
}

bool cw_roadmap_graph_route(cw_search *search, cw_roadmap_graph *roadmap_graph,
                            const uint32_t ends[2], cw_states *path)
{
    if (search->status != CW_OK || !cw_graph_joins(&roadmap_graph->graph, ends[0], ends[1]))
        return false;
    routing route = {.search = search, .roadmap_graph = roadmap_graph, .way.dof = path->dof};
    const bool found = find_way(&route, ends);
    cw_states_free(found ? path : &route.way);
    if (found)
        *path = route.way;
    free(route.arcs.items);
    free(route.suspects.items);
    free(route.edges.items);
    return found;
}
