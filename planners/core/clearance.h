/* Keeping an arm clear by more than its checker asks. No real arm survives a path that grazes. */
#ifndef CW_PLANNERS_CORE_CLEARANCE_H
#define CW_PLANNERS_CORE_CLEARANCE_H

#include <clearway/checker.h>

enum {
    CW_CLEARANCE_LEVELS = 4 /* each asks half as much as the one before */
};

/* Checkers that ask for more room than a caller's, made as they are needed. Whatever one of them
 * proves is free for the caller's too. Links that never move get no more room, since a base may
 * stand near its table. */
typedef struct cw_clearance {
    cw_checker *checker; /* borrowed */
    double from_world;   /* at level 0 */
    double from_itself;
    bool lifts_off; /* level 0 keeps held objects clear of what they may rest on too */
    cw_checker *levels[CW_CLEARANCE_LEVELS];
} cw_clearance;

/* `wanted` is a length, or negative for 0.5% of an arm's reach. */
double cw_clearance_wanted(const cw_robot *robot, double wanted);

/* For paths between two free states. A rigid robot gets no room. If two links are nearer than that
 * in both states, the arm keeps less clear of itself. Free it even if this fails. */
cw_status cw_clearance_init(cw_clearance *clearance, cw_checker *checker, double wanted,
                            const double *start, const double *goal, cw_error *error);

/* Whether an arm holds an object that may rest on something. */
bool cw_holds_resting_object(const cw_robot *robot);

void cw_clearance_free(cw_clearance *clearance);

/* Borrowed. Past the last level, or if no room is wanted, it is the caller's own. */
cw_status cw_clearance_level(cw_clearance *clearance, int level, cw_checker **out, cw_error *error);

#endif
