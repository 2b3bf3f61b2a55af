/* A bar that must pass a wall at x = 0, through a gap shorter than it. */
#ifndef TESTS_PLANNERS_PRM_GATE_H
#define TESTS_PLANNERS_PRM_GATE_H

#include "support/queries.h"

#include <clearway/roadmap.h>

#define GATE_MARGIN 0.02

/* The wall is the object "obstacle", with its gap at y = 0. */
cw_checker *gate_checker(cw_motion motion, double margin, uint32_t threads);

cw_plan_request gate_request(const char *planner);

cw_roadmap *gate_roadmap(cw_checker *checker, size_t nodes);

cw_roadmap_info roadmap_info(const cw_roadmap *roadmap);

/* Asserts that the plan is solved and that the oracle finds its path clear of the wall, moved by
 * `shift` along y. Destroys the plan. */
cw_plan_info assert_passes(cw_plan *plan, cw_motion motion, double shift);

/* The same, for a query of the roadmap. */
cw_plan_info assert_roadmap_passes(cw_roadmap *roadmap, cw_motion motion, double shift);

#endif
