/* A list of packed states: a path, or the nodes of a tree. */
#ifndef CW_PLANNERS_CORE_STATES_H
#define CW_PLANNERS_CORE_STATES_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as {.dof = dof}. */
typedef struct cw_states {
    size_t dof;
    size_t count;
    size_t capacity;
    double *values;
} cw_states;

/* Valid until the list next changes. */
static inline double *cw_states_at(const cw_states *states, size_t index)
{
    return states->values + index * states->dof;
}

/* Replaces the `removed` states from index `first` by `added` others, which lie outside the list.
 * Returns false, and changes nothing, if memory runs out. */
bool cw_states_splice(cw_states *states, size_t first, size_t removed, const double *others,
                      size_t added);

static inline bool cw_states_append(cw_states *states, const double *state)
{
    return cw_states_splice(states, states->count, 0, state, 1);
}

void cw_states_reverse(cw_states *states);

void cw_states_free(cw_states *states);

#endif
