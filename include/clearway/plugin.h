/* Writing a planner. Link clearway_planners.
 *
 * A plugin is a shared object that defines cw_plugin_entry. The built-in planners have the same
 * cw_planner_def and are run in the same way. The host checks the request and its ends, tries the
 * straight motion, runs the planner, and then validates, shortens and proves its path.
 *
 * A failure is kept, not returned: from then on nothing is free and the search may not go on, so a
 * planner has only to poll cw_search_goes_on. A search, and all that comes from it, serves the
 * thread that called `solve`, until `solve` returns. No pointer here may be NULL.
 *
 * A state is cw_space_dof() doubles. Distances are in the metric of <clearway/planner.h>. */
#ifndef CLEARWAY_PLUGIN_H
#define CLEARWAY_PLUGIN_H

#include <clearway/planner.h>

CW_BEGIN_DECLS

/* What a plugin defines. It returns a definition that lasts while the plugin is loaded. */
CW_API const cw_planner_def *cw_plugin_entry(void);

/* The states that a planner may use: their bounds and their metric. */
typedef struct cw_space cw_space;

/* Nearest neighbours among a growing set of states. */
typedef struct cw_nearest cw_nearest;

/* The problem. All is borrowed. The start and the goal are free. */
CW_API const double *cw_search_start(const cw_search *search);
CW_API const double *cw_search_goal(const cw_search *search);
CW_API const cw_space *cw_search_space(const cw_search *search);

/* A request may have several goal states, or poses with several solutions, and a path may end at
 * any of them. They are free, and numbered from the nearest to the start; past the last is NULL. A
 * planner that asks for their count is taken to head for them all. Any other is run for each in
 * turn, which cw_search_goal then gives. In both cases `solve` may be stopped while it has no path,
 * and called again with more work to spend, and perhaps other goals. */
CW_API size_t cw_search_goal_count(cw_search *search);
CW_API const double *cw_search_goal_at(const cw_search *search, size_t index);

/* Borrowed, for batches and other queries, which cw_plan_info.checks then leaves out. */
CW_API cw_checker *cw_search_checker(const cw_search *search);

/* The request's value for one of the planner's parameters, or else its default. Asking for one
 * that the planner does not declare fails the search, and gives 0. */
CW_API double cw_search_parameter(cw_search *search, const char *name);

/* Reports progress when it is due. False once time is up, or after cancelling or a failure. With
 * a path in hand, time is up a twentieth early, which leaves time to shorten and prove it. */
CW_API bool cw_search_goes_on(cw_search *search);

/* Fails the search, and so cw_plan_create, with a copy of the message, unless it has failed
 * already. */
CW_API void cw_search_fail(cw_search *search, cw_status status, const char *message);

/* A uniform number in [0, 1), and a uniform state that may not be free, by the request's seed. */
CW_API double cw_search_random(cw_search *search);
CW_API void cw_search_sample(cw_search *search, double *out);

/* Whether it is proved free: a motion in this direction only, its ends included. A failure of the
 * checker, as for a state that is not valid, fails the search. An arm's motion may be turned down
 * on a guess (<clearway/guess.h>), for as long as spot checks find such guesses right. */
CW_API bool cw_search_state_is_free(cw_search *search, const double *state);
CW_API bool cw_search_motion_is_free(cw_search *search, const double *from, const double *to);

/* Copies `count` packed states as the answer, in place of any earlier one. The search fails unless
 * they are valid, within bounds, and run from the very start to exactly a goal. */
CW_API void cw_search_set_path(cw_search *search, const double *states, size_t count);

/* Adds to cw_plan_info.nodes. */
CW_API void cw_search_count_nodes(cw_search *search, uint64_t added);

/* Sets a statistic of the planner's own: see cw_plan_figure. The name, of lower-case letters,
 * digits and '_', is copied. Any other name, or a value that is not finite, fails the search. */
CW_API void cw_search_set_figure(cw_search *search, const char *name, double value);

/* The numbers in a state. */
CW_API size_t cw_space_dof(const cw_space *space);

/* The greatest distance between two states. */
CW_API double cw_space_extent(const cw_space *space);

/* As cw_robot_get_coordinate, but a position has the volume's bounds. It is borrowed, and NULL past
 * the last. */
CW_API const cw_coordinate *cw_space_coordinate(const cw_space *space, size_t index);

/* The root of the summed squares of each coordinate's change, or angle turned, times its lever. */
CW_API double cw_space_distance(const cw_space *space, const double *a, const double *b);

/* cw_robot_interpolate, kept within bounds in spite of rounding. */
CW_API void cw_space_interpolate(const cw_space *space, const double *from, const double *to,
                                 double time, double *out);

/* Borrows `space`. Returns NULL if memory runs out. The caller destroys it, before `solve`
 * returns. */
CW_API cw_nearest *cw_nearest_create(const cw_space *space);

CW_API void cw_nearest_destroy(cw_nearest *nearest);

/* Copies a state. They are numbered from 0 as they are added. Returns false, and adds nothing, if
 * memory runs out. */
CW_API bool cw_nearest_add(cw_nearest *nearest, const double *state);

/* Writes the numbers of up to `most` states, the nearest first, that are less than `radius` from
 * `state`, and their distances. Returns how many. The radius may be INFINITY.
 *
 * The search is exact, to a float's precision, for the space's metric with one change: a rotation
 * by t counts as its quaternions' chord, 4 sin(t / 4), which is within 10% of t. Angles wrap, and
 * q and -q are one rotation. */
CW_API size_t cw_nearest_find(cw_nearest *nearest, const double *state, double radius, size_t most,
                              uint32_t *numbers, float *distances);

CW_END_DECLS

#endif
