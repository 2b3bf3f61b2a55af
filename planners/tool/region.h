/* The poses that a constraint allows its link. */
#ifndef CW_PLANNERS_TOOL_REGION_H
#define CW_PLANNERS_TOOL_REGION_H

#include "planners/tool/chain.h"

#include <clearway/constraint.h>
#include <clearway/pose_goal.h>

/* `def` has unit vectors and quaternions, nothing left to the start, and the robot's own string for
 * its link. */
typedef struct cw_region {
    cw_constraint def;
    uint32_t link;
    double turn[3]; /* a line's rotation vector, in the world */
    cw_chain chain;
} cw_region;

/* Where a link stands in a region. In each function, a `reserve` from 0 to 1 shrinks the region by
 * that share of its tolerance; of three tolerances, by that share of the least. */
typedef struct cw_standing {
    double orientation[4]; /* with the sign that is nearer to the region's */
    double along;          /* the share of a line that it is compared with */
    double distance;       /* from there */
    double angle;
    double angles[3]; /* what `tolerances` limit */
    double slack;     /* the greatest reserve that it is within; negative outside the region */
} cw_standing;

/* For an arm and a valid state. Fails with CW_ERROR_ARGUMENT or CW_ERROR_NOT_FOUND. */
cw_status cw_region_init(cw_region *region, const cw_robot *arm, const cw_constraint *def,
                         const double *start, cw_error *error);

/* The pose at a share of a line. */
void cw_region_line_pose(const cw_region *region, double along, double out[7]);

cw_standing cw_region_locate(const cw_region *region, const cw_robot *arm, const double *state);

/* True means that the link is in the region throughout an interval with these ends and rates. */
bool cw_region_holds(const cw_region *region, double reserve, const cw_standing ends[2],
                     const cw_link_rates *rates);

/* A goal that only poses of the region meet, for one that is not a line. */
cw_pose_goal cw_region_goal(const cw_region *region);

#endif
