/* Pushing an arm's path away from what it comes near. */
#ifndef CW_PLANNERS_CORE_PUSH_H
#define CW_PLANNERS_CORE_PUSH_H

#include "planners/core/search.h"

/* Moves and adds inner states so that `roomy`, which asks for `room` more than the search's
 * checker, finds as much of the path free as it can. After every change each motion is proved. */
void cw_push_clear(cw_search *search, cw_checker *roomy, double room, cw_states *path);

#endif
