/* Dropping a path's needless states, by the method of Douglas and Peucker: a stretch becomes one
 * leg if that is proved, and is otherwise split at the state that strays farthest. */
#include "planners/timing/route.h"

#include <clearway/inspect.h>

#include <math.h>
#include <string.h>

typedef struct thinning {
    cw_states *states;
    cw_room *room;
    double levers[CW_MAX_JOINTS];
    double allowed; /* how far a dropped state may be from its leg */
    size_t kept;    /* states so far; they are moved to the front */
} thinning;

/* The distance in the planners' metric. */
static double distance_to_leg(const thinning *t, const double *state, const double *from,
                              const double *to)
{
    double along = 0, whole = 0, squared = 0;
    for (size_t i = 0; i < t->states->dof; i++) {
        const double leg = t->levers[i] * (to[i] - from[i]);
        along += leg * t->levers[i] * (state[i] - from[i]);
        whole += leg * leg;
    }
    const double share = whole > 0 ? fmin(fmax(along / whole, 0), 1) : 0;
    for (size_t i = 0; i < t->states->dof; i++) {
        const double off = t->levers[i] * (state[i] - from[i] - share * (to[i] - from[i]));
        squared += off * off;
    }
    return sqrt(squared);
}

static size_t farthest(const thinning *t, size_t first, size_t last, double *distance)
{
    size_t found = first + 1;
    *distance = 0;
    for (size_t i = first + 1; i < last; i++) {
        const double own =
            distance_to_leg(t, cw_states_at(t->states, i), cw_states_at(t->states, first),
                            cw_states_at(t->states, last));
        if (own > *distance) {
            *distance = own;
            found = i;
        }
    }
    return found;
}

static bool can_join(const thinning *t, size_t first, size_t last)
{
    const size_t dof = t->states->dof;
    double leg[2 * CW_MAX_JOINTS];
    memcpy(leg, cw_states_at(t->states, first), dof * sizeof *leg);
    memcpy(leg + dof, cw_states_at(t->states, last), dof * sizeof *leg);
    return cw_room_allows(t->room, (cw_curve){leg, 1, 1},
                          (cw_curve){cw_states_at(t->states, first), last - first, 1});
}

/* Keeps what is needed of the states after `first`, up to `last`. Past some depth it splits in the
 * middle, so that no path makes it slow or deep. */
static void thin(thinning *t, size_t first, size_t last, int depth) // NOLINT(misc-no-recursion)
{
    const int deepest = 32;
    if (last > first + 1) {
        double distance;
        const size_t far = farthest(t, first, last, &distance);
        if (distance > t->allowed || !can_join(t, first, last)) {
            const size_t split = depth < deepest ? far : first + (last - first) / 2;
            thin(t, first, split, depth + 1);
            thin(t, split, last, depth + 1);
            return;
        }
    }
    memmove(cw_states_at(t->states, t->kept++), cw_states_at(t->states, last),
            t->states->dof * sizeof(double));
}

static thinning begin(cw_route *route, cw_room *room, bool shorten)
{
    const double reach = cw_robot_reach(cw_checker_robot(room->checker));
    const double almost = 1e-3 * reach;
    const double least_lever = 0.1 * reach; /* so that a joint which moves little still counts */
    thinning t = {&route->states, room, {0}, shorten ? INFINITY : almost, 1};
    for (size_t i = 0; i < route->states.dof; i++) {
        cw_coordinate coordinate = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(cw_checker_robot(room->checker), i, &coordinate, NULL);
        t.levers[i] = fmax(coordinate.lever, least_lever);
    }
    return t;
}

size_t cw_route_count_left_out(cw_route *route, cw_room *room, const cw_states *path)
{
    const thinning t = begin(route, room, false);
    const size_t last = route->states.count - 1;
    const double *reached = cw_states_at(&route->states, 0);
    size_t count = 0, leg = 0;
    for (size_t i = 1; i + 1 < path->count; i++) {
        const double *state = cw_states_at(path, i);
        size_t k = leg;
        while (k <= last &&
               distance_to_leg(&t, state, k == leg ? reached : cw_states_at(t.states, k),
                               cw_states_at(t.states, k < last ? k + 1 : last)) > t.allowed)
            k++;
        if (k > last) {
            count++;
        } else {
            leg = k;
            reached = state;
        }
    }
    return count;
}

void cw_route_thin(cw_route *route, cw_room *room, bool shorten)
{
    thinning t = begin(route, room, shorten);
    if (route->states.count > 1)
        thin(&t, 0, route->states.count - 1, 0);
    route->states.count = t.kept;
}
