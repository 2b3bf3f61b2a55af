/* A tree of states joined by proved motions, and the steps by which the RRTs grow one. */
#ifndef CW_PLANNERS_RRT_TREE_H
#define CW_PLANNERS_RRT_TREE_H

#include "planners/prm/queue.h"

#include <math.h>

#define CW_NO_NODE UINT32_MAX

/* The parameters that cw_tree_init reads. */
// clang-format off
#define CW_TREE_PARAMETERS                                                                         \
    {"range", "the longest step; 0 picks a tenth of the space's extent", 0, 0, INFINITY, false},   \
    {"samples", "stop after this many random steps; 0 sets no limit", 0, 0, INT32_MAX, true},      \
    {"narrow", "share of steps that look for a narrow passage", 0, 0, 1, false}
// clang-format on

/* Starts as zeros. Nodes are numbered from 0, the root. */
typedef struct cw_tree {
    cw_search *search;
    bool towards_root; /* the robot travels the edges from child to parent */
    double range;
    double narrow;
    uint64_t most_samples;
    uint64_t samples; /* how often it has aimed */
    cw_states states;
    cw_nearest *nearest;
    uint32_t *parents;
    size_t capacity;
    double *aim;  /* where the next step heads */
    double *step; /* where it ends */
    cw_queue queue;
    cw_states passages; /* states in narrow passages, not yet aimed at */
} cw_tree;

/* False if the search has failed. Free the tree either way. */
bool cw_tree_init(cw_tree *tree, cw_search *search, const double *root);

void cw_tree_free(cw_tree *tree);

/* Valid until the tree next grows. */
static inline const double *cw_tree_state(const cw_tree *tree, uint32_t node)
{
    return cw_states_at(&tree->states, node);
}

/* `state` lies outside the tree. Returns the new node, or CW_NO_NODE if the search has failed. */
uint32_t cw_tree_add(cw_tree *tree, const double *state, uint32_t parent);

uint32_t cw_tree_nearest(const cw_tree *tree, const double *state);

/* Sets `aim` at random, and returns the node from which to head for it. */
uint32_t cw_tree_aim(cw_tree *tree);

/* Sets `step` to `target`, or to the state `reach` from `from` towards it. True if the former. */
bool cw_tree_steer(cw_tree *tree, uint32_t from, const double *target, double reach);

/* Aims, and takes up to two steps. Returns the last new node, or CW_NO_NODE. */
uint32_t cw_tree_explore(cw_tree *tree);

/* Steps from `from` until blocked. Returns a new node that equals `target`, or CW_NO_NODE. */
uint32_t cw_tree_connect(cw_tree *tree, uint32_t from, const double *target);

/* Appends the states from `node` to the root. False if the search has failed. */
bool cw_tree_append_branch(const cw_tree *tree, uint32_t node, cw_states *path);

/* Gives the search, as its path, the states from the root to `node`. */
void cw_tree_answer(const cw_tree *tree, uint32_t node);

#endif
