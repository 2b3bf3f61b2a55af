/* The search for free states that meet pose goals. It goes an attempt at a time, so that a planner
 * can stop it, and take it up again for more. */
#ifndef CW_PLANNERS_IK_SOLVER_H
#define CW_PLANNERS_IK_SOLVER_H

#include "base/random.h"
#include "planners/ik/descent.h"

#include <clearway/ik.h>

enum {
    CW_IK_TALLIES = 32
};

/* How many states one pair has blocked. */
typedef struct cw_ik_tally {
    uint32_t link, other_link, object, count;
} cw_ik_tally;

typedef struct cw_ik_solver {
    cw_checker *checker;
    cw_ik_target *targets;
    size_t target_count, alternatives;
    size_t next_target; /* the first of the next attempt's */
    cw_ik_joints joints;
    cw_ik_descent descent;
    struct cw_projection *projection; /* constraints that solutions keep to; may be NULL */
    cw_random random;
    double near[CW_MAX_JOINTS]; /* within the limits */
    uint64_t attempts, checks;

    /* The postures, as they were found: a state each, and then the index of its goal. */
    double *postures;
    size_t count, capacity;

    /* Why there are none. */
    double least_cost, position_error, orientation_error; /* of the nearest miss */
    cw_ik_tally tallies[CW_IK_TALLIES];
    uint32_t most_blocked;         /* by one pair; 0 if no state has met a goal */
    double blocked[CW_MAX_JOINTS]; /* a state that it blocks */
} cw_ik_solver;

/* Validates the goals. `near` is a valid state. The caller destroys the solver. */
cw_status cw_ik_solver_create(cw_checker *checker, const cw_pose_goal *goals, size_t count,
                              const double *near, uint64_t seed, cw_ik_solver **out,
                              cw_error *error);

void cw_ik_solver_destroy(cw_ik_solver *solver);

/* Before the first attempt: keeps the joints that have limits within these, which hold `near`. */
void cw_ik_narrow_limits(cw_ik_solver *solver, const cw_coordinate *coordinates);

/* Whether to make another attempt, for `postures` in all. With any in hand, it makes no more than
 * `attempts` in all, but tries each alternative. */
bool cw_ik_wants_attempt(const cw_ik_solver *solver, size_t postures, uint64_t attempts);

cw_status cw_ik_attempt(cw_ik_solver *solver, cw_error *error);

static inline const double *cw_ik_posture(const cw_ik_solver *solver, size_t index)
{
    return solver->postures + index * (solver->joints.dof + 1);
}

/* Whether a state is within the limits and proved free. */
cw_status cw_ik_is_free(cw_ik_solver *solver, const double *state, bool *is_free, cw_error *error);

/* Fills in all of a result but its count. */
cw_status cw_ik_explain(cw_ik_solver *solver, cw_ik_result *result, cw_error *error);

/* ranking.c: writes up to `most` solutions as cw_ik_solve does, from the postures from `first` on.
 * `goals_met` may be NULL. */
cw_status cw_ik_rank(cw_ik_solver *solver, size_t first, size_t most, double *states,
                     size_t *goals_met, size_t *count, cw_error *error);

#endif
