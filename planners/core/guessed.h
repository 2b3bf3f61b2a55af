/* Paths for arms that are found or shortened on guesses, and then proved. */
#ifndef CW_PLANNERS_CORE_GUESSED_H
#define CW_PLANNERS_CORE_GUESSED_H

#include "planners/core/search.h"

#include <clearway/guess.h>

enum {
    CW_FULL_CLEARANCE_ROUNDS = 3 /* see cw_guess_request.round */
};

/* Whether guesses may stand in for a planner: for RRT-Connect as it comes, with an arm. */
bool cw_guesses_serve(const cw_robot *robot, const cw_planner_def *planner,
                      const cw_plan_request *request);

/* What a plan asks of the guesses, but for its ends. */
cw_guess_request cw_guesses_for(const cw_robot *robot, const cw_plan_request *request);

/* What guessing has made of a search's path. In any case but the first, it is proved. */
typedef enum cw_guessed {
    CW_GUESSED_NOTHING, /* it is as it was */
    CW_GUESSED_CRAMPED, /* it may lack the clearance */
    CW_GUESSED_ROOMY
} cw_guessed;

/* Looks for a path, and shortens it if the request asks for that. */
cw_guessed cw_guess_a_path(cw_search *search);

/* Shortens the path that the search has. */
cw_guessed cw_guess_a_shorter_path(cw_search *search);

#endif
