/* A roadmap as it is built and searched: what the PRMs and cw_roadmap share.
 * Failures are kept in the search, and leave the roadmap graph fit for use. */
#ifndef CW_PLANNERS_PRM_ROADMAP_GRAPH_H
#define CW_PLANNERS_PRM_ROADMAP_GRAPH_H

#include "planners/core/prover.h"
#include "planners/prm/graph.h"
#include "planners/prm/neighbours.h"
#include "planners/prm/queue.h"

#define CW_MOST_NEIGHBOURS 1000

/* Starts as CW_ROADMAP_GRAPH(space), with any settings changed afterwards. */
typedef struct cw_roadmap_graph {
    size_t neighbours; /* of each new node; 0 grows with the nodes, as PRM* needs */
    double narrow;     /* the share of tries spent on narrow passages */
    bool lazy;         /* new edges are not checked */
    bool hurried;      /* batches are small enough to keep to a time limit */
    cw_prover *prover; /* optional: checks new edges, with certificates */
    cw_graph graph;
    size_t connected; /* nodes whose neighbours have been tried */
    cw_neighbours index;
    cw_queue queue;
} cw_roadmap_graph;

#define CW_ROADMAP_GRAPH(its_space)                                                                \
    ((cw_roadmap_graph){.graph.states.dof = (its_space)->dof, .index.space = (its_space)})

/* Makes about `tries` tries, and adds at most `most` free nodes, as yet without edges. */
void cw_roadmap_graph_sample(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t tries,
                             size_t most);

/* Joins the nodes that have no edges yet to their neighbours, unless the search must stop. */
void cw_roadmap_graph_connect(cw_search *search, cw_roadmap_graph *roadmap_graph);

/* Adds a round of at most `most` nodes, and their edges. */
void cw_roadmap_graph_extend(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t most);

/* Writes the nodes of the search's start and goal, adding and connecting them if they are new. */
bool cw_roadmap_graph_add_ends(cw_search *search, cw_roadmap_graph *roadmap_graph,
                               uint32_t ends[2]);

/* Replaces `path` by the shortest between two nodes, whose motions it has just proved in the
 * direction of travel. False, with `path` as it was, if there is none or the search must stop. */
bool cw_roadmap_graph_route(cw_search *search, cw_roadmap_graph *roadmap_graph,
                            const uint32_t ends[2], cw_states *path);

/* How many directions of an edge need a check of their own. */
static inline size_t cw_directions(const cw_space *space)
{
    return cw_robot_motion(space->robot) == CW_MOTION_RATIONAL ? 2 : 1;
}

/* Puts an edge's motions in the queue, from item `index` times cw_directions. */
void cw_roadmap_graph_queue_edge(cw_roadmap_graph *roadmap_graph, size_t index,
                                 const uint32_t ends[2]);

/* Marks the edge by the verdicts on those motions. Returns how many of its arcs are free. */
int cw_roadmap_graph_mark_edge(cw_roadmap_graph *roadmap_graph, size_t index, cw_edge *edge);

void cw_roadmap_graph_free(cw_roadmap_graph *roadmap_graph);

#endif
