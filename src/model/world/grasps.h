/* The objects that were picked out of a world and have not come back, and how each is held. */
#ifndef CW_MODEL_WORLD_GRASPS_H
#define CW_MODEL_WORLD_GRASPS_H

#include <clearway/arm.h>

/* A list, which is NULL if it is empty. */
typedef struct cw_grasp cw_grasp;

/* Notes the name, the parent and the origin of the link that an object has become. */
cw_status cw_grasps_add(cw_grasp **grasps, const cw_link_def *held, cw_error *error);

cw_status cw_grasps_copy(const cw_grasp *grasps, cw_grasp **copy, cw_error *error);

/* Returns whether there was one of that object. */
bool cw_grasps_drop(cw_grasp **grasps, const char *object);

void cw_grasps_clear(cw_grasp **grasps);

/* Fails with CW_ERROR_ARGUMENT unless the robot holds each object just so. */
cw_status cw_grasps_require(const cw_grasp *grasps, const cw_robot *robot, cw_error *error);

#endif
