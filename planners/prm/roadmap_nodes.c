/* Choosing a roadmap graph's nodes. */
#include "planners/prm/roadmap_graph.h"

#include "planners/prm/sampler.h"

#include <string.h>

enum {
    FEWEST_TRIES = 128, /* in a round, which otherwise makes one for every four nodes */
    MOST_TRIES = 4096,
    CANDIDATES = 16 /* for the place of one node to sample around */
};

/* Kavraki's measure of how difficult the space is round a node. */
static double difficulty(const cw_node *node)
{
    return node->refused / (node->tried + 1.0);
}

static void sample_hard_places(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t tries,
                               cw_states *out)
{
    const cw_graph *graph = &roadmap_graph->graph;
    if (roadmap_graph->connected == 0 || !cw_queue_resize(search, &roadmap_graph->queue, tries, 1))
        return;
    for (size_t i = 0; i < tries; i++) {
        size_t best = cw_random_index(&search->random, roadmap_graph->connected);
        for (int round = 1; round < CANDIDATES; round++) {
            const size_t candidate = cw_random_index(&search->random, roadmap_graph->connected);
            if (difficulty(&graph->nodes[candidate]) > difficulty(&graph->nodes[best]))
                best = candidate;
        }
        memcpy(cw_queue_at(&roadmap_graph->queue, i), cw_states_at(&graph->states, best),
               search->space.dof * sizeof(double));
    }
    cw_sample_around(search, &roadmap_graph->queue, out);
}

void cw_roadmap_graph_sample(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t tries,
                             size_t most)
{
    const size_t narrow = (size_t)(roadmap_graph->narrow * (double)tries);
    cw_states drawn = {.dof = search->space.dof};
    cw_sample_bridges(search, &roadmap_graph->queue, narrow, &drawn);
    sample_hard_places(search, roadmap_graph, narrow, &drawn);
    cw_sample_uniform(search, &roadmap_graph->queue, tries - narrow, &drawn);
    cw_search_allocated(search, cw_graph_add_nodes(&roadmap_graph->graph, drawn.values,
                                                   drawn.count < most ? drawn.count : most));
    cw_states_free(&drawn);
}

void cw_roadmap_graph_extend(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t most)
{
    const size_t tries = FEWEST_TRIES + roadmap_graph->graph.states.count / 4;
    cw_roadmap_graph_sample(search, roadmap_graph, tries < MOST_TRIES ? tries : MOST_TRIES, most);
    cw_roadmap_graph_connect(search, roadmap_graph);
    search->info.nodes = roadmap_graph->graph.states.count;
}

static bool find_or_add(cw_roadmap_graph *roadmap_graph, const double *state, uint32_t *node)
{
    const cw_states *states = &roadmap_graph->graph.states;
    if (!cw_neighbours_find(&roadmap_graph->index, states, state, 1, 1, node))
        return false;
    if (*node != CW_NO_NEIGHBOUR &&
        memcmp(cw_states_at(states, *node), state, states->dof * sizeof *state) == 0)
        return true;
    *node = (uint32_t)states->count;
    return cw_graph_add_nodes(&roadmap_graph->graph, state, 1);
}

bool cw_roadmap_graph_add_ends(cw_search *search, cw_roadmap_graph *roadmap_graph, uint32_t ends[2])
{
    if (!cw_search_allocated(search,
                             find_or_add(roadmap_graph, search->request->start, &ends[0]) &&
                                 find_or_add(roadmap_graph, cw_search_goal(search), &ends[1])))
        return false;
    cw_roadmap_graph_connect(search, roadmap_graph);
    search->info.nodes = roadmap_graph->graph.states.count;
    return search->status == CW_OK;
}

void cw_roadmap_graph_free(cw_roadmap_graph *roadmap_graph)
{
    cw_graph_free(&roadmap_graph->graph);
    cw_neighbours_free(&roadmap_graph->index);
    cw_queue_free(&roadmap_graph->queue);
}
