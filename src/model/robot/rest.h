/* What a robot's links may rest on. */
#ifndef CW_MODEL_ROBOT_REST_H
#define CW_MODEL_ROBOT_REST_H

#include "model/robot/robot.h"

/* Checks the rests of a caller's link, which has a name. */
cw_status cw_validate_rests(const cw_link_def *link, cw_error *error);

/* A link's rest on the support of this name, or NULL. */
const cw_rest *cw_find_rest(const cw_link_def *link, const char *support);

/* The link that is a rest's support, or CW_NO_INDEX if that is an object. */
uint32_t cw_support_link(const cw_definition *definition, const cw_rest *rest);

/* Bounds the length of every offset. */
double cw_most_lift(const cw_definition *definition);

/* Leaves `sum` as it is for a link without rests. */
uint64_t cw_rests_checksum(uint64_t sum, const cw_link_def *link);

/* Gives a rest's offset in the frame of the joint that carries its support, and in `drift` a bound
 * on how far that is off in any state. Fails with CW_ERROR_UNSUPPORTED if the frame can tilt. */
cw_status cw_rest_in_frame(const cw_rest *rest, const cw_frame_tree *frames, uint32_t joint,
                           double offset[3], double *drift, cw_error *error);

#endif
