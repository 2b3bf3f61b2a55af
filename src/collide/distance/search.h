/* The search for a robot's nearest pair at one state, once for each kind of robot. */
#ifndef CW_COLLIDE_DISTANCE_SEARCH_H
#define CW_COLLIDE_DISTANCE_SEARCH_H

#include "collide/query.h"

#include <clearway/distance.h>

typedef enum cw_against {
    CW_AGAINST_WORLD,
    CW_AGAINST_SELF,
    CW_AGAINST_KINDS
} cw_against;

/* What all searches in one world share. */
typedef struct cw_distance_query {
    cw_query query; /* with all of an arm's pairs, and any hulls */
    bool has_lanes;
} cw_distance_query;

/* The pieces that a search ended on, for the next to start from. */
typedef struct cw_distance_guess {
    bool known;
    cw_hit hit;
} cw_distance_guess;

/* `guess` must be from a world with the same objects. `gradient` may be NULL. */
typedef void cw_distance_search(const cw_distance_query *shared, const double *state,
                                cw_against against, double limit, cw_distance_guess *guess,
                                cw_distance *nearest, double *gradient, cw_work *work);

cw_distance_search cw_distance_search_arm, cw_distance_search_rigid;

#endif
