/* A goal may have no path, and a planner cannot tell. So the goals take turns, each with a share of
 * work that doubles from pass to pass, and poses get more solutions between passes. A turn in which
 * a path is found has no end of its own. */
#include "planners/core/turns.h"

#include "planners/core/bounds.h"

enum {
    FIRST_WORK = 4096, /* see cw_search_work */
    MOST_DOUBLINGS = 40
};

/* Returns whether another pass may help: the planner used all its work for some goal, and so has
 * not given up, or it has not seen them all. */
static bool take_turns(cw_search *search, uint64_t work)
{
    cw_goals *goals = &search->goals;
    bool wants_more = false;
    for (size_t i = 0;
         i < goals->rows.count && search->path.count == 0 && cw_search_goes_on(search); i++) {
        goals->chosen = i;
        search->end_of_turn = cw_search_work(search) + work;
        search->planner->solve(search);
        wants_more |= cw_search_work(search) >= search->end_of_turn;
        search->end_of_turn = 0;
        if (goals->planner_sees_all)
            break;
    }
    return (wants_more || goals->some_wait) && search->path.count == 0;
}

void cw_run_planner(cw_search *search)
{
    if (!search->goals.ik && search->goals.rows.count == 1) {
        search->planner->solve(search);
        return;
    }
    for (unsigned doublings = 0;
         cw_search_set_bounds(search) && take_turns(search, (uint64_t)FIRST_WORK << doublings);
         doublings += doublings < MOST_DOUBLINGS)
        cw_goals_find_more(search);
}
