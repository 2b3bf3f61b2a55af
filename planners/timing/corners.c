/* Rounding a route's corners as widely as can be proved. */
#include "planners/timing/route.h"

#include <math.h>
#include <string.h>

enum {
    BLEND_DEGREE = 4
};

typedef struct blend {
    double points[(BLEND_DEGREE + 1) * CW_MAX_JOINTS];
    double corner[3 * CW_MAX_JOINTS]; /* the stretch that it replaces */
} blend;

static void shape_blend(const cw_route *route, size_t corner, double width, blend *b)
{
    const size_t dof = route->states.dof;
    const double *state = cw_states_at(&route->states, corner);
    double before[CW_MAX_JOINTS], after[CW_MAX_JOINTS];
    (void)cw_route_velocity(route, corner - 1, before);
    (void)cw_route_velocity(route, corner, after);
    for (size_t row = 0; row <= BLEND_DEGREE; row++) {
        const double along = width * ((double)row / 2 - 1);
        for (size_t i = 0; i < dof; i++)
            b->points[row * dof + i] = state[i] + along * (along < 0 ? before[i] : after[i]);
    }
    for (size_t row = 0; row < 3; row++)
        memcpy(b->corner + row * dof, b->points + 2 * row * dof, dof * sizeof(double));
}

static bool prove_blend(const cw_route *route, cw_room *room, size_t corner, double width)
{
    blend b;
    shape_blend(route, corner, width, &b);
    return cw_room_allows(room, (cw_curve){b.points, 1, BLEND_DEGREE}, (cw_curve){b.corner, 2, 1});
}

/* The widest blend under `blocked` that a few proofs find. */
static double narrow(const cw_route *route, cw_room *room, size_t corner, double blocked)
{
    const int tries = 3;
    double proved = 0;
    for (int i = 0; i < tries; i++) {
        const double width = (proved + blocked) / 2;
        if (2 * width < route->rates->briefest)
            break;
        if (prove_blend(route, room, corner, width))
            proved = width;
        else
            blocked = width;
    }
    return proved;
}

/* A short path is pulled tight round what it avoids, so there is room outside its corners. This
 * moves a corner out until its blend passes where the corner was, if both legs are then proved. */
static bool swing_wide(cw_route *route, cw_room *room, size_t corner, double width)
{
    const size_t dof = route->states.dof;
    double *old = cw_states_at(&route->states, corner - 1), legs[3 * CW_MAX_JOINTS];
    blend b;
    shape_blend(route, corner, width, &b);
    memcpy(legs, old, 3 * dof * sizeof *legs);
    for (size_t i = 0; i < dof; i++)
        legs[dof + i] += 3.0 / 16 * (2 * b.corner[dof + i] - b.corner[i] - b.corner[2 * dof + i]);
    if (!cw_room_allows(room, (cw_curve){legs, 2, 1}, (cw_curve){old, 2, 1}))
        return false;
    memcpy(old + dof, legs + dof, dof * sizeof *legs);
    cw_route_measure(route, corner - 1, corner + 1);
    return true;
}

static void round_corner(cw_route *route, cw_room *room, size_t corner)
{
    const double wanted = cw_route_wanted_width(route, corner);
    const bool proved = wanted == 0 || prove_blend(route, room, corner, wanted);
    route->corners[corner].width = proved ? wanted : narrow(route, room, corner, wanted);
}

/* Gives a corner the blend that it wants, or else moves it. A move undoes the blend before. */
static void try_corner(cw_route *route, cw_room *room, size_t corner)
{
    const double wanted = cw_route_wanted_width(route, corner);
    if (wanted == 0 || prove_blend(route, room, corner, wanted))
        route->corners[corner].width = wanted;
    else if (swing_wide(route, room, corner, wanted))
        route->corners[corner - 1].width = 0;
}

void cw_route_blend(cw_route *route, cw_room *room, bool shorten)
{
    for (size_t i = 1; shorten && i + 1 < route->states.count; i++)
        try_corner(route, room, i);
    for (size_t i = 1; i + 1 < route->states.count; i++) {
        const double width = route->corners[i].width;
        if (width == 0 || width != cw_route_wanted_width(route, i))
            round_corner(route, room, i);
    }
}
