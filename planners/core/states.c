#include "planners/core/states.h"

#include "base/array.h"

#include <string.h>

bool cw_states_splice(cw_states *states, size_t first, size_t removed, const double *others,
                      size_t added)
{
    const size_t row = states->dof * sizeof(double);
    const size_t count = states->count - removed + added;
    double *values = cw_room_for(states->values, &states->capacity, count, row);
    if (!values)
        return false;
    states->values = values;
    memmove(cw_states_at(states, first + added), cw_states_at(states, first + removed),
            (states->count - first - removed) * row);
    if (added)
        memcpy(cw_states_at(states, first), others, added * row);
    states->count = count;
    return true;
}

void cw_states_reverse(cw_states *states)
{
    for (size_t row = 0; row < states->count / 2; row++) {
        double *front = cw_states_at(states, row);
        double *back = cw_states_at(states, states->count - 1 - row);
        for (size_t i = 0; i < states->dof; i++) {
            const double kept = front[i];
            front[i] = back[i];
            back[i] = kept;
        }
    }
}

void cw_states_free(cw_states *states)
{
    free(states->values);
    *states = (cw_states){.dof = states->dof};
}
