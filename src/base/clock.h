/* The clock of the planners and the command. It is all here, so they need link nothing for it. */
#ifndef CW_BASE_CLOCK_H
#define CW_BASE_CLOCK_H

#include <time.h>

/* Seconds since some moment in the past. It never goes back. */
static inline double cw_clock(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
