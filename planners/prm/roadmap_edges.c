/* Joining a roadmap graph's new nodes to their neighbours. */
#include "planners/prm/roadmap_graph.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EDGES_A_RANGE = 1 << 14,
    /* Edges in a batch. The largest is enough for CW_BACKEND_AUTO to start the device. */
    HURRIED_BATCH_A_CORE = 512,
    DEVICE_BATCH = 1 << 16,
    LARGEST_BATCH = 1 << 20
};

/* A row of neighbours for each new node. Each of its slots may become an edge. */
typedef struct joining {
    cw_roadmap_graph *roadmap_graph;
    size_t first; /* the node of row 0 */
    size_t width;
    size_t slots;
    uint32_t *rows;
    float *lengths; /* of each slot's edge; negative if it makes none */
    size_t *batch;  /* the slots being checked */
} joining;

/* PRM* converges to the shortest path with e (1 + 1 / d) ln n neighbours in d dimensions. */
static size_t neighbours_wanted(const cw_roadmap_graph *roadmap_graph)
{
    if (roadmap_graph->neighbours)
        return roadmap_graph->neighbours;
    const cw_space *space = roadmap_graph->index.space;
    double dimensions = 0;
    for (size_t i = 0; i < space->dof; i++)
        dimensions += space->coordinates[i].kind == CW_COORDINATE_QUATERNION ? 0.75 : 1;
    return (size_t)ceil(M_E * (1 + 1 / dimensions) *
                        log((double)roadmap_graph->graph.states.count));
}

static cw_edge edge_of(const joining *join, size_t slot)
{
    return (cw_edge){.ends = {(uint32_t)(join->first + slot / join->width), join->rows[slot]}};
}

/* Of two new nodes that choose each other, the earlier makes the edge. */
static bool is_wanted(const joining *join, uint32_t node, uint32_t other)
{
    if (other == CW_NO_NEIGHBOUR || other == node)
        return false;
    if (other < join->first || other > node)
        return true;
    const uint32_t *row = join->rows + (other - join->first) * join->width;
    for (size_t i = 0; i < join->width; i++)
        if (row[i] == node)
            return false;
    return true;
}

static void measure_slots(void *context, size_t begin, size_t end)
{
    const joining *join = context;
    const cw_states *states = &join->roadmap_graph->graph.states;
    for (size_t slot = begin; slot < end; slot++) {
        const cw_edge edge = edge_of(join, slot);
        join->lengths[slot] = -1;
        if (is_wanted(join, edge.ends[0], edge.ends[1]))
            join->lengths[slot] = (float)cw_space_distance(join->roadmap_graph->index.space,
                                                           cw_states_at(states, edge.ends[0]),
                                                           cw_states_at(states, edge.ends[1]));
    }
}

void cw_roadmap_graph_queue_edge(cw_roadmap_graph *roadmap_graph, size_t index,
                                 const uint32_t ends[2])
{
    const cw_states *states = &roadmap_graph->graph.states;
    const size_t directions = cw_directions(roadmap_graph->index.space);
    for (size_t side = 0; side < directions; side++) {
        double *motion = cw_queue_at(&roadmap_graph->queue, index * directions + side);
        memcpy(motion, cw_states_at(states, ends[side]), states->dof * sizeof *motion);
        memcpy(motion + states->dof, cw_states_at(states, ends[!side]),
               states->dof * sizeof *motion);
    }
}

int cw_roadmap_graph_mark_edge(cw_roadmap_graph *roadmap_graph, size_t index, cw_edge *edge)
{
    const size_t directions = cw_directions(roadmap_graph->index.space);
    int free_arcs = 0;
    for (size_t side = 0; side < 2; side++) {
        const bool is_free = cw_queue_is_free(&roadmap_graph->queue,
                                              index * directions + (directions > 1 ? side : 0));
        edge->marks[side] = is_free ? CW_MARK_FREE : CW_MARK_BLOCKED;
        free_arcs += is_free;
        roadmap_graph->graph.nodes[edge->ends[side]].tried++;
        roadmap_graph->graph.nodes[edge->ends[side]].refused += !is_free;
    }
    return free_arcs;
}

static void queue_slots(void *context, size_t begin, size_t end)
{
    const joining *join = context;
    for (size_t i = begin; i < end; i++) {
        const cw_edge edge = edge_of(join, join->batch[i]);
        cw_roadmap_graph_queue_edge(join->roadmap_graph, i, edge.ends);
    }
}

static bool check_in_bulk(cw_search *search, joining *join, size_t count)
{
    cw_roadmap_graph *roadmap_graph = join->roadmap_graph;
    if (!cw_queue_resize(search, &roadmap_graph->queue, count * cw_directions(&search->space), 2))
        return false;
    cw_parallel_for(count, EDGES_A_RANGE, roadmap_graph->index.threads, queue_slots, join);
    return cw_queue_check(search, &roadmap_graph->queue);
}

static bool check_by_prover(cw_search *search, joining *join, size_t count)
{
    cw_roadmap_graph *roadmap_graph = join->roadmap_graph;
    const size_t directions = cw_directions(&search->space);
    const size_t motions = count * directions;
    uint32_t *ends = calloc(2 * motions + 1, sizeof *ends);
    cw_search_allocated(search, ends != NULL);
    if (ends && cw_queue_resize(search, &roadmap_graph->queue, motions, 0)) {
        for (size_t i = 0; i < motions; i++) {
            const cw_edge edge = edge_of(join, join->batch[i / directions]);
            ends[2 * i] = edge.ends[i % directions];
            ends[2 * i + 1] = edge.ends[1 - i % directions];
        }
        cw_prover_check_edges(roadmap_graph->prover, &roadmap_graph->graph.states, ends, motions,
                              roadmap_graph->queue.verdicts);
    }
    free(ends);
    return search->status == CW_OK;
}

static void add_edges(cw_search *search, joining *join, size_t count)
{
    cw_roadmap_graph *roadmap_graph = join->roadmap_graph;
    if (!roadmap_graph->lazy &&
        !(roadmap_graph->prover ? check_by_prover : check_in_bulk)(search, join, count))
        return;
    for (size_t i = 0; i < count; i++) {
        cw_edge edge = edge_of(join, join->batch[i]);
        edge.length = join->lengths[join->batch[i]];
        if ((roadmap_graph->lazy || cw_roadmap_graph_mark_edge(roadmap_graph, i, &edge)) &&
            !cw_search_allocated(search, cw_graph_add_edge(&roadmap_graph->graph, &edge)))
            return;
    }
}

static size_t batch_size(const cw_search *search, const cw_roadmap_graph *roadmap_graph)
{
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(search->checker, &checker);
    if (checker.backend == CW_BACKEND_CUDA)
        return DEVICE_BATCH;
    return roadmap_graph->hurried ? (size_t)HURRIED_BATCH_A_CORE * cw_core_count() : LARGEST_BATCH;
}

static void join_slots(cw_search *search, joining *join)
{
    const size_t wanted = batch_size(search, join->roadmap_graph);
    const size_t most = wanted < join->slots ? wanted : join->slots;
    join->batch = calloc(most, sizeof *join->batch);
    cw_graph *graph = &join->roadmap_graph->graph;
    cw_search_allocated(search, join->batch && cw_graph_reserve_edges(graph, join->slots));
    for (size_t slot = 0; join->batch && slot < join->slots && cw_search_goes_on(search);) {
        size_t count = 0;
        for (; slot < join->slots && count < most; slot++)
            if (join->lengths[slot] >= 0)
                join->batch[count++] = slot;
        add_edges(search, join, count);
        if (search->status == CW_OK)
            join->roadmap_graph->connected = join->first + slot / join->width;
    }
    free(join->batch);
}

void cw_roadmap_graph_connect(cw_search *search, cw_roadmap_graph *roadmap_graph)
{
    const cw_states *states = &roadmap_graph->graph.states;
    const size_t count = states->count - roadmap_graph->connected;
    if (count == 0 || search->status != CW_OK)
        return;
    joining join = {.roadmap_graph = roadmap_graph, .first = roadmap_graph->connected};
    join.width = neighbours_wanted(roadmap_graph) + 1; /* a node finds itself too */
    join.slots = count * join.width;
    join.rows = calloc(join.slots, sizeof *join.rows);
    join.lengths = calloc(join.slots, sizeof *join.lengths);
    const bool found =
        join.rows && join.lengths &&
        cw_neighbours_find(&roadmap_graph->index, states, cw_states_at(states, join.first), count,
                           join.width, join.rows);
    if (cw_search_allocated(search, found)) {
        cw_parallel_for(join.slots, EDGES_A_RANGE, roadmap_graph->index.threads, measure_slots,
                        &join);
        join_slots(search, &join);
    }
    free(join.rows);
    free(join.lengths);
}
