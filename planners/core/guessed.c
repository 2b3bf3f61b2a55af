#include "planners/core/guessed.h"

#include "planners/core/bounds.h"
#include "planners/core/clearance.h"
#include "planners/core/registry.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WRONG_GUESSES = 4 /* more would show that the spheres miss something here */
};

/* The spheres may have closed the only passage, so most of the time is kept for proofs. */
static const double time_share = 0.2;

static const double near_share = 1.5; /* of the distance to the nearest goal */

bool cw_guesses_serve(const cw_robot *robot, const cw_planner_def *planner,
                      const cw_plan_request *request)
{
    return cw_robot_motion(robot) == CW_MOTION_JOINTS && planner == &cw_rrt_connect &&
           request->parameter_count == 0 && request->constraint_count == 0 && !request->linear;
}

cw_guess_request cw_guesses_for(const cw_robot *robot, const cw_plan_request *request)
{
    cw_guess_request guess = CW_GUESS_REQUEST_INIT;
    guess.seed = request->seed;
    guess.clearance = cw_clearance_wanted(robot, request->clearance);
    guess.shorten = request->simplify;
    return guess;
}

/* Gives the search a guessed path if that is proved, and otherwise adds to the request's `misses`.
 */
static cw_guessed take_if_proved(cw_search *search, cw_guessed_path *guessed,
                                 cw_guess_request *guess, cw_result *misses)
{
    cw_states *path = &search->path;
    guess->misses = misses;
    const bool taken =
        guessed->count > 0 &&
        cw_search_proves_path(search, guessed->states, guessed->count,
                              &misses[guess->miss_count++]) &&
        cw_search_allocated(
            search, cw_states_splice(path, 0, path->count, guessed->states, guessed->count));
    cw_guess_free(guessed);
    if (!taken)
        return CW_GUESSED_NOTHING;
    search->info.outcome = CW_PLAN_SOLVED;
    cw_search_note_path(search);
    return search->request->clearance == 0 ||
                   (guessed->roomy && guess->round < CW_FULL_CLEARANCE_ROUNDS &&
                    !cw_holds_resting_object(search->space.robot))
               ? CW_GUESSED_ROOMY
               : CW_GUESSED_CRAMPED;
}

/* Copies a round's goals to `states`, and returns the number of the first. A path to a far goal is
 * long, so the first round has only the near ones. If they are too many, rounds take them in turn.
 */
static size_t choose_goals(const cw_search *search, cw_guess_request *guess, double *states)
{
    const cw_goals *goals = &search->goals;
    const size_t dof = search->space.dof, total = goals->rows.count;
    const size_t groups = (total + CW_GUESS_MOST_GOALS - 1) / CW_GUESS_MOST_GOALS;
    const size_t first = guess->round % groups * CW_GUESS_MOST_GOALS;
    const double farthest = guess->round == 0 ? near_share * cw_goal_distance(goals, 0) : INFINITY;
    size_t count = 0;
    for (; count < CW_GUESS_MOST_GOALS && first + count < total &&
           cw_goal_distance(goals, first + count) <= farthest;
         count++)
        memcpy(states + count * dof, cw_search_goal_at(search, first + count),
               dof * sizeof *states);
    guess->goals = states;
    guess->goal_count = count;
    return first;
}

/* `goals` has room for CW_GUESS_MOST_GOALS. */
static cw_guessed guess_in_rounds(cw_search *search, double *goals)
{
    const cw_plan_request *request = search->request;
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(search->checker, &checker);
    cw_guess_request guess = cw_guesses_for(search->space.robot, request);
    guess.count = 1;
    guess.starts = request->start;
    guess.on_device = checker.asked_backend == CW_BACKEND_CUDA;
    const double deadline = cw_clock() + time_share * request->time_limit;
    double samples = 0;
    cw_result misses[MOST_WRONG_GUESSES];
    for (; guess.round < CW_GUESS_ROUNDS && guess.miss_count < MOST_WRONG_GUESSES &&
           cw_search_goes_on(search) && cw_clock() < deadline;
         guess.round++) {
        if (guess.round > 0 && search->goals.ik) {
            cw_goals_find_more(search);
            if (!cw_search_set_bounds(search))
                break;
        }
        const size_t first = choose_goals(search, &guess, goals);
        cw_guessed_path guessed;
        search->status = cw_guess_paths(search->checker, &guess, &guessed, search->error);
        search->info.nodes += guessed.nodes;
        samples += guessed.samples;
        const cw_guessed outcome = take_if_proved(search, &guessed, &guess, misses);
        if (outcome != CW_GUESSED_NOTHING) {
            search->goals.chosen = first + guessed.goal;
            search->info.simplify_seconds = guessed.shorten_seconds;
            cw_search_set_figure(search, "samples", samples);
            return outcome;
        }
    }
    return CW_GUESSED_NOTHING;
}

cw_guessed cw_guess_a_path(cw_search *search)
{
    double *goals = calloc(CW_GUESS_MOST_GOALS, search->space.dof * sizeof *goals);
    const cw_guessed outcome =
        cw_search_allocated(search, goals) ? guess_in_rounds(search, goals) : CW_GUESSED_NOTHING;
    free(goals);
    return outcome;
}

cw_guessed cw_guess_a_shorter_path(cw_search *search)
{
    const cw_states *path = &search->path;
    cw_guess_request guess = cw_guesses_for(search->space.robot, search->request);
    cw_guessed outcome = CW_GUESSED_NOTHING;
    cw_result misses[MOST_WRONG_GUESSES];
    for (; guess.round < MOST_WRONG_GUESSES && outcome == CW_GUESSED_NOTHING &&
           cw_search_goes_on(search);
         guess.round++) {
        cw_guessed_path guessed;
        search->status = cw_guess_shorter(search->checker, &guess, path->values, path->count,
                                          &guessed, search->error);
        const cw_states shorter = {path->dof, guessed.count, guessed.count, guessed.states};
        /* The guesses count every joint alike, and an optimal planner's path may not gain by that.
         */
        if (cw_space_path_length(&search->space, &shorter) > search->info.length)
            cw_guess_free(&guessed);
        outcome = take_if_proved(search, &guessed, &guess, misses);
    }
    return outcome;
}
