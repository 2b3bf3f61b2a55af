#include "planners/core/proofs.h"

#include <clearway/arm.h>

#include <string.h>

/* Beside a search that proves more, a second proof of its path costs little. */
enum {
    MOST_MOTIONS = 256
};

static uint64_t world_version(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return info.world_version;
}

bool cw_proofs_add(cw_proofs *proofs, const cw_checker *checker, const double *from,
                   const double *to)
{
    if (proofs->added == 0)
        proofs->world_version = world_version(checker);
    cw_states *ends = &proofs->ends;
    const size_t first = 2 * (proofs->added++ % MOST_MOTIONS);
    if (first >= ends->count)
        return cw_states_append(ends, from) && cw_states_append(ends, to);
    memcpy(cw_states_at(ends, first), from, ends->dof * sizeof *from);
    memcpy(cw_states_at(ends, first + 1), to, ends->dof * sizeof *to);
    return true;
}

static bool has_motion(const cw_states *ends, const double *both)
{
    for (size_t i = 0; i + 1 < ends->count; i += 2)
        if (memcmp(cw_states_at(ends, i), both, 2 * ends->dof * sizeof *both) == 0)
            return true;
    return false;
}

bool cw_proofs_cover(const cw_proofs *proofs, cw_checker *checker, const cw_states *path)
{
    for (size_t i = 0; i + 1 < path->count; i++)
        if (!has_motion(&proofs->ends, cw_states_at(path, i)) ||
            !cw_check_limits(cw_checker_robot(checker), cw_states_at(path, i + 1), NULL))
            return false;
    const cw_batch nothing = CW_BATCH_INIT; /* it takes up the world as it now is */
    return path->count > 1 && cw_check_batch(checker, &nothing, NULL) == CW_OK &&
           world_version(checker) == proofs->world_version;
}
