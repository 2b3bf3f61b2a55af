/* The host's side of a search. What a planner may ask of it is in <clearway/plugin.h>.
 * The clock decides nothing but when to stop. */
#ifndef CW_PLANNERS_CORE_SEARCH_H
#define CW_PLANNERS_CORE_SEARCH_H

#include "planners/core/figures.h"
#include "planners/core/goals.h"
#include "planners/core/proofs.h"
#include "planners/core/space.h"

#include <clearway/plugin.h>
#include <clearway/roadmap.h>

#define CW_SCRATCH_STATES 2
#define CW_REPORT_INTERVAL 0.02 /* seconds */

struct cw_search {
    const cw_plan_request *request; /* valid, with a free start */
    const cw_planner_def *planner;
    cw_checker *checker;
    cw_roadmap *roadmap; /* for a PRM to work on; NULL if it is to build its own */
    cw_space space;
    cw_goals goals;
    struct cw_projection *projection; /* NULL without constraints */
    cw_random random;
    double *scratch; /* CW_SCRATCH_STATES packed states, for whichever stage is running */
    cw_states path;  /* the answer so far: see cw_search_set_path */
    cw_proofs proofs;
    cw_figures figures;
    cw_plan_info info;
    double began;  /* by cw_clock, as are the next two */
    double solved; /* when simplifying began; 0 before */
    double next_report;
    uint64_t polls;       /* calls of cw_search_goes_on */
    uint64_t end_of_turn; /* the work at which a planner without a path is stopped; 0 is never */
    uint64_t guessed_blocked; /* motions */
    bool guesses_mislead;     /* or there are none, for a rigid robot */
    bool cancelled;
    bool timed_out;
    cw_status status;
    cw_error *error;
};

/* How much a search has done, by a count that does not depend on the clock. */
static inline uint64_t cw_search_work(const cw_search *search)
{
    return search->info.checks + search->polls;
}

/* Fails the search for want of memory unless `succeeded`, which it returns. */
bool cw_search_allocated(cw_search *search, bool succeeded);

/* Whether any checker finds a motion free, or a state if `to` is NULL. `witness` may be NULL.
 * A motion that is not proved to keep to the constraints is undecided. */
bool cw_search_proves(cw_search *search, cw_checker *checker, const double *from, const double *to,
                      cw_result *witness);

/* The same for `count` packed states and the search's own checker, as cw_check_path. */
bool cw_search_proves_path(cw_search *search, const double *states, size_t count,
                           cw_result *witness);

/* Brings `info` up to date with `path`. */
void cw_search_note_path(cw_search *search);

#endif
