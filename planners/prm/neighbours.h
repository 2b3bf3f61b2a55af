/* The nearest neighbours of many states at once, on several threads. */
#ifndef CW_PLANNERS_PRM_NEIGHBOURS_H
#define CW_PLANNERS_PRM_NEIGHBOURS_H

#include "planners/core/space.h"

#include <clearway/plugin.h>

#define CW_MOST_LANES 16
#define CW_NO_NEIGHBOUR UINT32_MAX

/* A cw_nearest serves one thread, so each has its own, and all give the same answers.
 * Starts as {.space = space, .threads = threads}; 0 threads picks one per core. */
typedef struct cw_neighbours {
    const cw_space *space;
    uint32_t threads;
    struct cw_lane {
        cw_nearest *tree;
        size_t count; /* of the states in it */
    } lanes[CW_MOST_LANES];
} cw_neighbours;

/* Writes a row of `most` numbers for each of `count` packed `queries`: the nearest of `states`,
 * which may only grow between calls, then CW_NO_NEIGHBOUR. False if memory runs out. */
bool cw_neighbours_find(cw_neighbours *index, const cw_states *states, const double *queries,
                        size_t count, size_t most, uint32_t *rows);

void cw_neighbours_free(cw_neighbours *index);

#endif
