#include "neighbours.h"

#include "core/parallel.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    QUERIES_A_TURN = 128,
    MOST_COPIES = 1 << 22 /* of states, in all lanes together: some 200 MB for a rigid body */
};

typedef struct job {
    cw_neighbours *index;
    const cw_states *states;
    const double *queries;
    size_t count;
    size_t most;
    uint32_t *rows;
    atomic_size_t next;
    atomic_bool failed;
} job;

static bool catch_up(struct cw_lane *lane, const cw_space *space, const cw_states *states)
{
    if (!lane->tree)
        lane->tree = cw_nearest_create(space);
    size_t count = lane->count;
    while (lane->tree && count < states->count &&
           cw_nearest_add(lane->tree, cw_states_at(states, count)))
        count++;
    lane->count = count;
    return lane->tree && count == states->count;
}

static void answer_queries(job *shared, cw_nearest *tree, float *distances)
{
    for (size_t first; (first = atomic_fetch_add(&shared->next, QUERIES_A_TURN)) < shared->count;) {
        for (size_t i = first; i < first + QUERIES_A_TURN && i < shared->count; i++) {
            uint32_t *row = shared->rows + i * shared->most;
            size_t found = cw_nearest_find(tree, shared->queries + i * shared->states->dof,
                                           INFINITY, shared->most, row, distances);
            while (found < shared->most)
                row[found++] = CW_NO_NEIGHBOUR;
        }
    }
}

static void run_lanes(void *context, size_t begin, size_t end)
{
    job *shared = context;
    float *distances = calloc(shared->most, sizeof *distances);
    for (size_t i = begin; i < end; i++) {
        struct cw_lane *lane = &shared->index->lanes[i];
        if (distances && catch_up(lane, shared->index->space, shared->states))
            answer_queries(shared, lane->tree, distances);
        else
            shared->failed = true;
    }
    free(distances);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

bool cw_neighbours_find(cw_neighbours *index, const cw_states *states, const double *queries,
                        size_t count, size_t most, uint32_t *rows)
{
    job shared = {
        .index = index, .states = states, .queries = queries, .count = count, .most = most};
    shared.rows = rows;
    size_t lanes = smaller(index->threads ? index->threads : cw_core_count(), CW_MOST_LANES);
    lanes = smaller(lanes, 1 + smaller(count / QUERIES_A_TURN, MOST_COPIES / (states->count + 1)));
    cw_parallel_for(lanes, 1, (uint32_t)lanes, run_lanes, &shared);
    return !shared.failed;
}

void cw_neighbours_free(cw_neighbours *index)
{
    for (size_t i = 0; i < CW_MOST_LANES; i++) {
        cw_nearest_destroy(index->lanes[i].tree);
        index->lanes[i] = (struct cw_lane){0};
    }
}
