#include "planners/prm/graph.h"

#include "base/array.h"

bool cw_graph_add_nodes(cw_graph *graph, const double *states, size_t count)
{
    const size_t first = graph->states.count;
    if (count == 0 || count > INT32_MAX - first)
        return count == 0;
    cw_node *nodes = cw_room_for(graph->nodes, &graph->node_capacity, first + count, sizeof *nodes);
    if (!nodes)
        return false;
    graph->nodes = nodes;
    for (size_t i = first; i < first + count; i++)
        nodes[i] = (cw_node){.first = CW_NO_ARC, .group = (uint32_t)i};
    return cw_states_splice(&graph->states, first, 0, states, count);
}

static uint32_t leader_of(cw_node *nodes, uint32_t node)
{
    while (nodes[node].group != node) {
        nodes[node].group = nodes[nodes[node].group].group;
        node = nodes[node].group;
    }
    return node;
}

bool cw_graph_reserve_edges(cw_graph *graph, size_t more)
{
    if (more > CW_MOST_EDGES - graph->edge_count)
        return false;
    cw_edge *edges =
        cw_room_for(graph->edges, &graph->edge_capacity, graph->edge_count + more, sizeof *edges);
    if (edges)
        graph->edges = edges;
    return edges != NULL;
}

bool cw_graph_add_edge(cw_graph *graph, const cw_edge *edge)
{
    if (!cw_graph_reserve_edges(graph, 1))
        return false;
    cw_edge *added = &graph->edges[graph->edge_count];
    *added = *edge;
    for (size_t side = 0; side < 2; side++) {
        cw_node *end = &graph->nodes[edge->ends[side]];
        added->next[side] = end->first;
        end->first = (uint32_t)(2 * graph->edge_count + side);
    }
    graph->edge_count++;
    const uint32_t a = leader_of(graph->nodes, edge->ends[0]);
    const uint32_t b = leader_of(graph->nodes, edge->ends[1]);
    graph->nodes[a > b ? a : b].group = a > b ? b : a;
    return true;
}

bool cw_graph_joins(cw_graph *graph, uint32_t a, uint32_t b)
{
    return leader_of(graph->nodes, a) == leader_of(graph->nodes, b);
}

void cw_graph_free(cw_graph *graph)
{
    cw_states_free(&graph->states);
    free(graph->nodes);
    free(graph->edges);
    *graph = (cw_graph){.states = graph->states};
}

bool cw_numbers_append(cw_numbers *numbers, uint32_t number)
{
    uint32_t *items =
        cw_room_for(numbers->items, &numbers->capacity, numbers->count + 1, sizeof *items);
    if (!items)
        return false;
    numbers->items = items;
    items[numbers->count++] = number;
    return true;
}

/* The search is A*, guided by the straight distance to the goal. */
typedef struct visit {
    double cost;
    float ahead;
    uint32_t arc;   /* by which the node is reached */
    uint32_t place; /* in the heap, from 1 */
    bool seen;
    bool done;
} visit;

typedef struct entry {
    double estimate;
    uint32_t node;
} entry;

typedef struct frontier {
    visit *visits;
    entry *heap;
    size_t count;
} frontier;

static void put(frontier *open, size_t place, entry item)
{
    open->heap[place] = item;
    open->visits[item.node].place = (uint32_t)place;
}

static void raise_entry(frontier *open, size_t place, entry item)
{
    for (; place > 1 && open->heap[place / 2].estimate > item.estimate; place /= 2)
        put(open, place, open->heap[place / 2]);
    put(open, place, item);
}

static uint32_t take_best(frontier *open)
{
    const uint32_t best = open->heap[1].node;
    const entry last = open->heap[open->count--];
    size_t place = 1;
    for (size_t child = 2; child <= open->count; place = child, child *= 2) {
        child += child < open->count && open->heap[child + 1].estimate < open->heap[child].estimate;
        put(open, place, open->heap[child]);
    }
    raise_entry(open, place, last);
    open->visits[best].done = true;
    return best;
}

static void relax(const cw_graph *graph, const cw_space *space, const double *goal, frontier *open,
                  uint32_t arc)
{
    const uint32_t node = cw_arc_to(graph, arc);
    const double cost = open->visits[cw_arc_from(graph, arc)].cost + graph->edges[arc / 2].length;
    visit *to = &open->visits[node];
    if (to->done || (to->seen && cost >= to->cost))
        return;
    if (!to->seen) {
        to->seen = true;
        to->ahead = (float)cw_space_distance(space, cw_states_at(&graph->states, node), goal);
        to->place = (uint32_t)++open->count;
    }
    to->cost = cost;
    to->arc = arc;
    raise_entry(open, to->place, (entry){cost + to->ahead, node});
}

bool cw_graph_search(const cw_graph *graph, const cw_space *space, uint32_t start, uint32_t goal,
                     cw_numbers *arcs, size_t *work)
{
    arcs->count = 0;
    *work = 0;
    frontier open = {.visits = calloc(graph->states.count, sizeof(visit)),
                     .heap = calloc(graph->states.count + 1, sizeof(entry))};
    bool has_room = open.visits && open.heap;
    if (has_room) {
        const double *aim = cw_states_at(&graph->states, goal);
        put(&open, ++open.count, (entry){0, start});
        for (uint32_t node; open.count && (node = take_best(&open)) != goal;)
            for (uint32_t arc = graph->nodes[node].first; arc != CW_NO_ARC;
                 arc = cw_arc_next(graph, arc), ++*work)
                if (*cw_arc_mark(graph, arc) != CW_MARK_BLOCKED)
                    relax(graph, space, aim, &open, arc);
        for (uint32_t node = goal; has_room && open.visits[goal].done && node != start;
             node = cw_arc_from(graph, open.visits[node].arc))
            has_room = cw_numbers_append(arcs, open.visits[node].arc);
    }
    free(open.visits);
    free(open.heap);
    return has_room;
}
