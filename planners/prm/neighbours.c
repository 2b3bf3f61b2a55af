#include "planners/prm/neighbours.h"

#include "base/parallel.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    QUERIES_A_TURN = 128,
    ORDER_BITS = 12,      /* of a query's place on the curve that orders them */
    MOST_COPIES = 1 << 22 /* of states, in all lanes together: some 200 MB for a rigid body */
};

typedef struct job {
    cw_neighbours *index;
    const cw_states *states;
    const double *queries;
    size_t count;
    size_t most;
    uint32_t *rows;
    uint32_t *order; /* in which to answer the queries */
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
        for (size_t at = first; at < first + QUERIES_A_TURN && at < shared->count; at++) {
            const size_t i = shared->order[at];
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

/* Halves the box of the first three coordinates again and again, across its longest side. Those of
 * a quaternion count as sides of no length. */
static uint16_t place_of(const cw_space *space, const double *state)
{
    double sides[3] = {0};
    double offsets[3] = {0};
    for (size_t i = 0; i < 3 && i < space->dof; i++) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        const double lever = coordinate->kind == CW_COORDINATE_QUATERNION ? 0 : coordinate->lever;
        sides[i] = (coordinate->upper - coordinate->lower) * lever;
        offsets[i] = (state[i] - coordinate->lower) * lever;
    }
    unsigned place = 0;
    for (int bit = 0; bit < ORDER_BITS; bit++) {
        int axis = sides[1] > sides[0];
        axis = sides[2] > sides[axis] ? 2 : axis;
        sides[axis] /= 2;
        const bool upper = offsets[axis] >= sides[axis];
        offsets[axis] -= upper * sides[axis];
        place = 2 * place + upper;
    }
    return (uint16_t)place;
}

/* Queries that lie together read the same part of the tree, which then stays in the cache. */
static bool order_queries(job *shared)
{
    uint16_t *places = calloc(shared->count, sizeof *places);
    shared->order = calloc(shared->count, sizeof *shared->order);
    const bool has_room = places && shared->order;
    uint32_t starts[(1 << ORDER_BITS) + 1] = {0};
    for (size_t i = 0; has_room && i < shared->count; i++) {
        places[i] = place_of(shared->index->space, shared->queries + i * shared->states->dof);
        starts[places[i] + 1]++;
    }
    for (size_t place = 1; place < 1 << ORDER_BITS; place++)
        starts[place] += starts[place - 1];
    for (size_t i = 0; has_room && i < shared->count; i++)
        shared->order[starts[places[i]]++] = (uint32_t)i;
    free(places);
    return has_room;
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
    const bool ordered = order_queries(&shared);
    if (ordered)
        cw_parallel_for(lanes, 1, (uint32_t)lanes, run_lanes, &shared);
    free(shared.order);
    return ordered && !shared.failed;
}

void cw_neighbours_free(cw_neighbours *index)
{
    for (size_t i = 0; i < CW_MOST_LANES; i++) {
        cw_nearest_destroy(index->lanes[i].tree);
        index->lanes[i] = (struct cw_lane){0};
    }
}
