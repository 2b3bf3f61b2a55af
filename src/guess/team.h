/* The lanes that guess together: those of a vector on a CPU, and the threads of a warp on a GPU. A
 * warp's threads take every branch together, and differ only in what is held in `lanes`. */
#ifndef CW_GUESS_TEAM_H
#define CW_GUESS_TEAM_H

#include "math/lanes.h"

#ifdef __CUDACC__

#define TEAM_LANES 32
#define TEAM_JOINTS CW_GUESS_DEVICE_JOINTS
#define team_counting() ((float)(threadIdx.x % TEAM_LANES))
#define team_less(a, b) __ballot_sync(UINT32_MAX, (a) < (b))
#define team_at(a, lane) __shfl_sync(UINT32_MAX, a, lane)
#define team_load(from) ((from)[threadIdx.x % TEAM_LANES])

/* A loop that writes memory which the team shares. Each turn is taken once, by any thread. */
#define TEAM_FOR(k, count)                                                                         \
    for (uint32_t k = (__syncwarp(), threadIdx.x % TEAM_LANES);                                    \
         k < (count) || (__syncwarp(), false); k += TEAM_LANES)

#else

#define TEAM_LANES CW_LANES
#define TEAM_JOINTS CW_GUESS_JOINTS
#define team_counting lanes_counting
#define team_less lanes_less
#define team_at lanes_at
#define team_load lanes_load
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `k` is declared */
#define TEAM_FOR(k, count) for (uint32_t k = 0; k < (count); k++)

#endif

#endif
