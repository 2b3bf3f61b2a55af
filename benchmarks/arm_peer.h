/* FCL and OMPL for an arm, with kinematics of their own. They read the geometry back from
 * Clearway, and take only fixed and revolute joints. */
#ifndef BENCHMARKS_ARM_PEER_H
#define BENCHMARKS_ARM_PEER_H

#include "arm_problems.h"

CW_BEGIN_DECLS

typedef struct arm_peer arm_peer;

/* Takes the links' geometry. */
arm_peer *arm_peer_create(const cw_robot *arm);
void arm_peer_destroy(arm_peer *peer);

/* Takes the allowed pairs and the objects. */
void arm_peer_set_problem(arm_peer *peer, const bench_arm_problem *problem);

bool arm_peer_collides(arm_peer *peer, const double *state);

/* Whether OMPL's RRTConnect, at default settings, finds a path in so much of the thread's time. */
bool arm_peer_plan(arm_peer *peer, const bench_arm_problem *problem, double time_limit);

/* Whether FCL's distances show that no two surfaces meet at any instant of a path. */
bool arm_peer_clears(arm_peer *peer, const double *states, size_t count);

CW_END_DECLS

#endif
