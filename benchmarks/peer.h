/* The peer: OMPL with FCL's OBBRSS trees, joined as OMPL.app joins them, at default settings. */
#ifndef BENCHMARKS_PEER_H
#define BENCHMARKS_PEER_H

#include "bench.h"

CW_BEGIN_DECLS

typedef struct peer peer;
typedef struct peer_tree peer_tree;

peer *peer_create(const bench_problem *problem);
void peer_destroy(peer *space);

/* Puts Clearway's adapter in the place of FCL and of DiscreteMotionValidator. */
void peer_use_clearway(peer *space);

/* DiscreteMotionValidator's answer. It takes `from` to be free. */
bool peer_calls_free(peer *space, const double *from, const double *to);

/* Runs RRTConnect, and leaves its path unsimplified. Returns packed states to be freed, or NULL if
 * time ran out. Runs differ from each other, and their sequence is the same in every process. */
double *peer_plan(peer *space, double time_limit, size_t *state_count);

/* FCL's tree for a mesh. */
peer_tree *peer_tree_create(const cw_mesh_def *mesh);
void peer_tree_destroy(peer_tree *tree);

CW_END_DECLS

#endif
