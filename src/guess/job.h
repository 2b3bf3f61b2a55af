/* What the kernels that guess paths read and write, on any back end. */
#ifndef CW_GUESS_JOB_H
#define CW_GUESS_JOB_H

#include "collide/query.h"
#include "guess/model.h"

#include <clearway/guess.h>

enum {
    CW_PATH_ROOM = 128 /* states of a path */
};

typedef struct cw_guess_job {
    cw_guess_model model;
    uint32_t goal_count; /* of each query */
    uint32_t most_nodes; /* of a tree; a multiple of 32 */
    uint64_t most_work;  /* of a search, in tests of a sphere */
    uint64_t seed;
    float clearance;
    float allowance; /* the part of that which is for what passes between two states */
    float leeway;    /* the share of their overshoot that spheres may lose beside a tight end */
    float spacing;   /* of the states that are tried along a motion, in the planners' metric */
    float growth;    /* of the box that samples come from, in radians for each sample */
    uint32_t misses[CW_GUESS_MOST_MISSES][2]; /* two links each, as a cw_result has them */
    uint32_t miss_count;
    bool shorten;
} cw_guess_job;

/* What came of one attempt at a query. */
typedef struct cw_guess_outcome {
    uint32_t count; /* of the path's states; 0 if none was found */
    uint32_t goal;  /* that it ends at */
    uint32_t nodes, samples;
    bool roomy; /* the path was shortened, and seems to keep the clearance */
    double shorten_seconds;
} cw_guess_outcome;

/* The floats that one attempt works in: two trees, two paths, and each pair's cw_spare. */
CW_HOST_DEVICE size_t cw_guess_floats(const cw_guess_job *job, size_t dof)
{
    return (2 * (size_t)job->most_nodes + 2 * CW_PATH_ROOM + 8) * (dof + 1) +
           3 * (size_t)job->model.pair_count;
}

typedef struct cw_guess_kernels {
    /* `ends` are the start and then the goals. `states` has CW_PATH_ROOM, and may hold a path of
     * `outcome->count`, to be shortened; otherwise one is sought. */
    void (*attempt)(const cw_query *query, const cw_guess_job *job, const float *ends,
                    float *floats, cw_guess_outcome *outcome, float *states);
    /* A time at which the spheres overlap something deeply, or -1. */
    float (*contact)(const cw_query *query, const cw_guess_job *job, const float *from,
                     const float *to);
} cw_guess_kernels;

extern const cw_guess_kernels cw_guess_kernels_scalar, cw_guess_kernels_simd;

#endif
