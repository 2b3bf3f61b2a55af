#include "planners/core/shortcut.h"

enum {
    CUTS_PER_ROUND = 100
};

/* A cut adds states, so it must save at least this share of the whole path's length. */
static const double least_saving = 1e-3;

/* A point of a path. */
typedef struct place {
    size_t segment;
    double along; /* the length of path before it */
    double *state;
} place;

static bool is_free(cw_search *search, cw_checker *checker, const double *from, const double *to)
{
    return checker == search->checker ? cw_search_motion_is_free(search, from, to)
                                      : cw_search_proves(search, checker, from, to, NULL);
}

/* Joins each state to a far later one that it can reach. Each try spans two thirds of the last,
 * which keeps the work near linear in the number of states. */
static void skip_states(cw_search *search, cw_checker *checker, cw_states *path)
{
    for (size_t from = 0; from + 2 < path->count; from++) {
        size_t span = path->count - 1 - from;
        for (; span > 1 && cw_search_goes_on(search); span = 2 * span / 3) {
            if (is_free(search, checker, cw_states_at(path, from),
                        cw_states_at(path, from + span))) {
                cw_search_allocated(search, cw_states_splice(path, from + 1, span - 1, NULL, 0));
                cw_search_note_path(search);
                break;
            }
        }
    }
}

/* Finds the segment and the state that lie `at->along` from the start. */
static void locate(const cw_space *space, const cw_states *path, place *at)
{
    double left = at->along;
    for (at->segment = 0;; at->segment++) {
        const double *from = cw_states_at(path, at->segment);
        const double *to = cw_states_at(path, at->segment + 1);
        const double length = cw_space_distance(space, from, to);
        if (left < length || at->segment + 2 == path->count) {
            cw_space_interpolate(space, from, to, left < length ? left / length : 1, at->state);
            return;
        }
        left -= length;
    }
}

/* Tries to join two random points of the path. */
static void cut_corner(cw_search *search, cw_checker *checker, cw_states *path)
{
    double *ends = search->scratch;
    const cw_space *space = &search->space;
    const double length = cw_space_path_length(space, path);

    /* Short cuts are drawn more often, since they succeed more often. */
    const double share = cw_random_real(&search->random, 0.1, 1);
    const double span = length * share * share;
    place enter = {.along = cw_random_real(&search->random, 0, length - span), .state = ends};
    place leave = {.along = enter.along + span, .state = ends + space->dof};
    locate(space, path, &enter);
    locate(space, path, &leave);
    if (enter.segment == leave.segment)
        return;
    const double *before = cw_states_at(path, enter.segment);
    const double *after = cw_states_at(path, leave.segment + 1);
    if (!(span - cw_space_distance(space, enter.state, leave.state) >
          least_saving * search->info.length))
        return;

    /* The two new states are rounded, so what is left of their segments is proved anew. */
    if (is_free(search, checker, enter.state, leave.state) &&
        cw_search_motion_is_free(search, before, enter.state) &&
        cw_search_motion_is_free(search, leave.state, after)) {
        cw_search_allocated(search, cw_states_splice(path, enter.segment + 1,
                                                     leave.segment - enter.segment, ends, 2));
        cw_search_note_path(search);
    }
}

void cw_shortcut(cw_search *search, cw_checker *checker, cw_states *path, int rounds)
{
    skip_states(search, checker, path);
    for (int round = 0; round < rounds && path->count > 2; round++) {
        for (int cut = 0; cut < CUTS_PER_ROUND && cw_search_goes_on(search); cut++)
            cut_corner(search, checker, path);
        skip_states(search, checker, path);
    }
}
