/* The host's side of a search. What a planner may ask of it is in <clearway/plugin.h>.
 * The clock decides nothing but when to stop. */
#ifndef CW_PLANNERS_CORE_SEARCH_H
#define CW_PLANNERS_CORE_SEARCH_H

#include "planners/core/figures.h"
#include "planners/core/proofs.h"
#include "planners/core/space.h"

#include <clearway/plugin.h>
#include <clearway/roadmap.h>

#define CW_SCRATCH_STATES 2

struct cw_search {
    const cw_plan_request *request; /* valid, with a free start and goal */
    const cw_planner_def *planner;
    cw_checker *checker;
    cw_roadmap *roadmap; /* for a PRM to work on; NULL if it is to build its own */
    cw_space space;
    cw_random random;
    double *scratch; /* CW_SCRATCH_STATES packed states, for whichever stage is running */
    cw_states path;  /* the answer so far: see cw_search_set_path */
    cw_proofs proofs;
    cw_figures figures;
    cw_plan_info info;
    double began;  /* by cw_clock, as are the next two */
    double solved; /* when simplifying began; 0 before */
    double next_report;
    bool cancelled;
    bool timed_out;
    cw_status status;
    cw_error *error;
};

/* Fails the search for want of memory unless `succeeded`, which it returns. */
bool cw_search_allocated(cw_search *search, bool succeeded);

/* Whether any checker finds a motion free, or a state if `to` is NULL. `witness` may be NULL. */
bool cw_search_proves(cw_search *search, cw_checker *checker, const double *from, const double *to,
                      cw_result *witness);

/* Brings `info` up to date with `path`. */
void cw_search_note_path(cw_search *search);

#endif
