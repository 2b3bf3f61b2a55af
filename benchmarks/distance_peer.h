/* Pinocchio and Coal for an arm's distances. They read the geometry back from Clearway, and take
 * only fixed and revolute joints. */
#ifndef BENCHMARKS_DISTANCE_PEER_H
#define BENCHMARKS_DISTANCE_PEER_H

#include "arm_problems.h"

CW_BEGIN_DECLS

typedef enum distance_method {
    DISTANCE_ALL_PAIRS, /* Pinocchio's computeDistance on every pair */
    DISTANCE_PRUNED,    /* on pairs in the order of their boxes' distance, while that is less */
    DISTANCE_HULLS,     /* the same, with each mesh replaced by its convex hull */
    DISTANCE_METHODS
} distance_method;

typedef struct distance_peer distance_peer;

/* Takes the links' geometry. */
distance_peer *distance_peer_create(const cw_robot *arm, distance_method method);
void distance_peer_destroy(distance_peer *peer);

/* Takes the allowed pairs and the objects. */
void distance_peer_set_problem(distance_peer *peer, const bench_arm_problem *problem);

/* The least distance to the world and then that of the arm to itself, each with its gradient. */
void distance_peer_measure(distance_peer *peer, const double *state, double distances[2],
                           double gradients[2][CW_MAX_JOINTS]);

CW_END_DECLS

#endif
