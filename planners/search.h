/* What a planner is given: the problem, the checker, the clock and the random numbers.
 *
 * A failure is kept, not returned: from then on nothing is free and the search may not go on, so a
 * planner has only to poll cw_search_goes_on. The clock decides nothing but when to stop. */
#ifndef CW_PLANNERS_SEARCH_H
#define CW_PLANNERS_SEARCH_H

#include "space.h"

#include <clearway/planner.h>

#define CW_SCRATCH_STATES 2

typedef struct cw_search {
    const cw_plan_request *request; /* valid, with a free start and goal */
    cw_checker *checker;
    cw_space space;
    cw_random random;
    double *scratch; /* CW_SCRATCH_STATES packed states, for whichever stage is running */
    cw_plan_info info;
    double began;  /* by cw_search_clock, as are the next two */
    double solved; /* when simplifying began; 0 before */
    double next_report;
    bool cancelled;
    cw_status status;
    cw_error *error;
} cw_search;

/* A planner and its parameters, each a positive number. */
typedef struct cw_planner {
    const char *name;
    const char *const *parameters; /* ends with NULL */
    /* Fills the empty `path`, from start to goal, or leaves it empty. */
    void (*solve)(cw_search *search, cw_states *path);
} cw_planner;

extern const cw_planner cw_rrt_connect;

/* Seconds, from some moment in the past. */
double cw_search_clock(void);

/* Reports progress when it is due. False once time is up, or after cancelling or a failure. */
bool cw_search_goes_on(cw_search *search);

/* Fails the search for want of memory unless `succeeded`, which it returns. */
bool cw_search_allocated(cw_search *search, bool succeeded);

/* The value that the request last gives a parameter, or else `fallback`. */
double cw_search_parameter(const cw_search *search, const char *name, double fallback);

bool cw_search_state_is_free(cw_search *search, const double *state);

/* Proves the motion in this direction only. */
bool cw_search_motion_is_free(cw_search *search, const double *from, const double *to);

#endif
