/* Making the one arm that stands for a robot and a mover. */
#ifndef CW_COLLIDE_MOVERS_JOIN_H
#define CW_COLLIDE_MOVERS_JOIN_H

#include "collide/movers/timeline.h"

#include <clearway/movers.h>

/* Its coordinates are the curves of the two timelines, the robot's first, in their present
 * segments. Each has the rounding of its cuts as a tracking error. Its pairs are a part of the
 * robot and one of the mover, and give each link the number that it has in its own body.
 *
 * Unless `resting` is CW_NO_INDEX, it has only the pairs of that link, which rests on the mover.
 * Otherwise it has those of the links that do not. */
cw_status cw_join(const cw_timeline lines[2], const bool long_way[2], const cw_mover *mover,
                  uint32_t resting, cw_robot **out, cw_error *error);

/* NULL unless the link rests on the mover. */
const cw_rest *cw_rest_on_mover(const cw_definition *robot, uint32_t link, const cw_mover *mover);

#endif
