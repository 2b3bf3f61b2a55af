/* A graph of states, whose edges can be travelled either way unless that way is known blocked.
 *
 * An arc is one way along an edge: arc 2e leaves ends[0] of edge e, and arc 2e + 1 comes back. */
#ifndef CW_PLANNERS_PRM_GRAPH_H
#define CW_PLANNERS_PRM_GRAPH_H

#include "planners/core/space.h"

#define CW_NO_ARC UINT32_MAX
#define CW_MOST_EDGES ((size_t)INT32_MAX)

/* What the latest check of an arc said. It guides searches, and is never taken as proof. */
typedef enum cw_mark {
    CW_MARK_UNKNOWN = 0,
    CW_MARK_FREE,
    CW_MARK_BLOCKED
} cw_mark;

typedef struct cw_edge {
    uint32_t ends[2];
    uint32_t next[2]; /* the next arc that leaves each end */
    float length;
    uint8_t marks[2]; /* of the arc that leaves each end */
} cw_edge;

typedef struct cw_node {
    uint32_t first;   /* arc that leaves it */
    uint32_t group;   /* leads towards the node that stands for its component */
    uint32_t tried;   /* motions to its neighbours that have been checked */
    uint32_t refused; /* those that were not free */
} cw_node;

/* Starts as {.states.dof = dof}. */
typedef struct cw_graph {
    cw_states states;
    cw_node *nodes; /* one for each state */
    size_t node_capacity;
    cw_edge *edges;
    size_t edge_count;
    size_t edge_capacity;
} cw_graph;

static inline uint32_t cw_arc_from(const cw_graph *graph, uint32_t arc)
{
    return graph->edges[arc / 2].ends[arc % 2];
}

static inline uint32_t cw_arc_to(const cw_graph *graph, uint32_t arc)
{
    return cw_arc_from(graph, arc ^ 1);
}

static inline uint32_t cw_arc_next(const cw_graph *graph, uint32_t arc)
{
    return graph->edges[arc / 2].next[arc % 2];
}

static inline uint8_t *cw_arc_mark(const cw_graph *graph, uint32_t arc)
{
    return &graph->edges[arc / 2].marks[arc % 2];
}

/* Appends `count` packed states. This and the next two return false, and add nothing, if there is
 * no room. */
bool cw_graph_add_nodes(cw_graph *graph, const double *states, size_t count);

/* Makes room for `more` >= 1 edges in one move. */
bool cw_graph_reserve_edges(cw_graph *graph, size_t more);

/* Reads the edge's ends, length and marks. */
bool cw_graph_add_edge(cw_graph *graph, const cw_edge *edge);

/* Whether edges join the nodes, marks aside. */
bool cw_graph_joins(cw_graph *graph, uint32_t a, uint32_t b);

void cw_graph_free(cw_graph *graph);

/* A list of arcs or nodes. Starts as zeros; free its items. */
typedef struct cw_numbers {
    uint32_t *items;
    size_t count;
    size_t capacity;
} cw_numbers;

/* False if memory runs out. */
bool cw_numbers_append(cw_numbers *numbers, uint32_t number);

/* Replaces `arcs` by the shortest way from `start` to `goal` that has no arc marked blocked, last
 * arc first, or empties it if there is none. *work is the number of arcs looked at. False if
 * memory runs out. */
bool cw_graph_search(const cw_graph *graph, const cw_space *space, uint32_t start, uint32_t goal,
                     cw_numbers *arcs, size_t *work);

#endif
