/* A route: straight legs between corners, each of which is a stop or is rounded by a blend.
 *
 * Along a leg, lengths are in seconds at full speed, and speeds are shares of full speed. A blend
 * leaves one leg `width` before its corner and joins the next as far after it, at the same share of
 * full speed. Its acceleration is an arch, so its shape is a quartic that does not depend on that
 * share: shapes are proved first, and timed afterwards. */
#ifndef CW_PLANNERS_TIMING_ROUTE_H
#define CW_PLANNERS_TIMING_ROUTE_H

#include "planners/timing/points.h"
#include "planners/timing/rates.h"
#include "planners/timing/room.h"

#include <clearway/trajectory.h>

typedef struct cw_corner {
    double length;  /* of the leg that follows */
    cw_effort leg;  /* of reaching full speed on that leg */
    cw_effort turn; /* of passing the corner at full speed */
    double width;   /* 0 for a stop */
    double speed;
} cw_corner;

typedef struct cw_route {
    const cw_rates *rates;
    cw_states states;   /* no two in a row are the same */
    cw_corner *corners; /* one for each state */
} cw_route;

/* Writes the velocity at full speed along the leg that follows a corner, and returns its length. */
double cw_route_velocity(const cw_route *route, size_t corner, double *velocity);

/* Sets the lengths and efforts of the corners from `first` to `last`, from the states. */
void cw_route_measure(cw_route *route, size_t first, size_t last);

/* The width that a measured corner would like, within its share of the legs on either side. */
double cw_route_wanted_width(const cw_route *route, size_t corner);

/* Drops the states that a proved straight motion can pass by: any if `shorten`, and otherwise those
 * that lie almost on it. */
void cw_route_thin(cw_route *route, cw_room *room, bool shorten);

/* How many of a path's states do not lie almost on the route's legs, in their order. */
size_t cw_route_count_left_out(cw_route *route, cw_room *room, const cw_states *path);

/* Moves corners where that saves time, and the new legs are proved. */
void cw_route_straighten(cw_route *route, cw_room *room);

/* Gives each measured corner a proved blend, or a stop. If `shorten`, it may move corners. */
void cw_route_blend(cw_route *route, cw_room *room, bool shorten);

/* The way along the straight part of a leg. */
typedef struct cw_straight {
    cw_change rise, fall;
    double speed;  /* between the two */
    double cruise; /* seconds at that speed */
} cw_straight;

/* Sets the greatest speed at each corner that its width and its neighbours allow. */
void cw_route_set_speeds(cw_route *route);

/* The quickest way from a corner's blend to the next, once their speeds are set. */
cw_straight cw_route_straight(const cw_route *route, size_t corner);

/* Adds the points of a route whose speeds are set. */
void cw_route_add_points(const cw_route *route, cw_points *points);

#endif
