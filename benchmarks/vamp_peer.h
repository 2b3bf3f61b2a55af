/* VAMP's RRT-Connect for the Panda, in a Python process that runs vamp_peer.py. */
#ifndef BENCHMARKS_VAMP_PEER_H
#define BENCHMARKS_VAMP_PEER_H

#include "arm_problems.h"

typedef struct vamp_peer vamp_peer;

vamp_peer *vamp_peer_start(const char *python);
void vamp_peer_stop(vamp_peer *peer);

/* Plans `count` times. Writes the seconds that VAMP reports
 * for each, or infinity where it found no path. */
void vamp_peer_plan(vamp_peer *peer, const bench_arm_problem *problem, size_t count,
                    double *seconds);

#endif
