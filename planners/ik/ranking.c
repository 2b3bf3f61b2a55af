/* From the postures that were found to the solutions that are given out: the nearest, and their
 * copies whole turns away. */
#include "planners/ik/solver.h"

#include "base/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TURNS = 4 /* either way, for a joint whose limits allow more */
};

typedef struct entry {
    double squared; /* its distance from `near` */
    size_t goal;
} entry;

/* The `room` nearest states so far, in order. */
typedef struct ranking {
    const cw_ik_solver *solver;
    double *states;
    entry *entries;
    size_t count, room;
} ranking;

static double squared_distance(const cw_ik_solver *solver, const double *state)
{
    double squared = 0;
    for (size_t k = 0; k < solver->joints.dof; k++) {
        const double change = (state[k] - solver->near[k]) / solver->joints.items[k].unit;
        squared += change * change;
    }
    return squared;
}

/* Returns whether the state is near enough to be kept. */
static bool insert(ranking *r, const double *state, size_t goal)
{
    const size_t dof = r->solver->joints.dof;
    const entry added = {squared_distance(r->solver, state), goal};
    size_t place = r->count;
    while (place > 0 && r->entries[place - 1].squared > added.squared)
        place--;
    if (place == r->room)
        return false;
    r->count += r->count < r->room;
    const size_t after = r->count - 1 - place;
    memmove(r->entries + place + 1, r->entries + place, after * sizeof added);
    memmove(r->states + (place + 1) * dof, r->states + place * dof, after * dof * sizeof *state);
    r->entries[place] = added;
    memcpy(r->states + place * dof, state, dof * sizeof *state);
    return true;
}

/* Inserts the copies of `state` that differ in joints from `first` on. Those joints are at their
 * nearest turns, so every further turn leads away, and a copy that is too far ends its branch. */
static void insert_turns(ranking *r, double *state, size_t first, size_t goal)
{
    for (size_t k = first; k < r->solver->joints.dof; k++) {
        const cw_ik_joint *joint = &r->solver->joints.items[k];
        const double value = state[k];
        for (int way = -1; way <= 1 && joint->wraps && isfinite(joint->lower); way += 2)
            for (int turns = 1; turns <= MOST_TURNS; turns++) {
                state[k] = value + 2 * M_PI * way * turns;
                if (state[k] < joint->lower || state[k] > joint->upper || !insert(r, state, goal))
                    break;
                insert_turns(r, state, k + 1, goal);
            }
        state[k] = value;
    }
}

/* Appends to `all` the nearest copies of its states. Turning rounds them, so each is proved. */
static cw_status append_turns(cw_ik_solver *solver, ranking *all, cw_error *error)
{
    const size_t dof = solver->joints.dof, row = dof * sizeof(double);
    ranking turned = {solver, all->states + all->count * dof, all->entries + all->count, 0,
                      all->room - all->count};
    for (size_t i = 0; i < all->count; i++) {
        double state[CW_MAX_JOINTS];
        memcpy(state, all->states + i * dof, row);
        insert_turns(&turned, state, 0, all->entries[i].goal);
    }
    for (size_t i = 0; i < turned.count; i++) {
        bool is_free;
        CW_TRY(cw_ik_is_free(solver, turned.states + i * dof, &is_free, error));
        if (!is_free)
            continue;
        memmove(all->states + all->count * dof, turned.states + i * dof, row);
        all->entries[all->count++] = turned.entries[i];
    }
    return CW_OK;
}

cw_status cw_ik_rank(cw_ik_solver *solver, size_t first, size_t most, double *states,
                     size_t *goals_met, size_t *count, cw_error *error)
{
    ranking all = {.solver = solver, .entries = calloc(most, sizeof(entry)), .room = most};
    all.states = states;
    if (!all.entries)
        return CW_OUT_OF_MEMORY(error, "solving inverse kinematics");
    for (size_t i = first; i < solver->count; i++) {
        const double *posture = cw_ik_posture(solver, i);
        insert(&all, posture, (size_t)posture[solver->joints.dof]);
    }
    const cw_status status = append_turns(solver, &all, error);
    *count = status == CW_OK ? all.count : 0;
    for (size_t i = 0; goals_met && i < *count; i++)
        goals_met[i] = all.entries[i].goal;
    free(all.entries);
    return status;
}
