/* The parts of MoveIt's messages. `arm` is NULL wherever the robot is not one. */
#ifndef CW_IO_MOVEIT_MOVEIT_H
#define CW_IO_MOVEIT_MOVEIT_H

#include "io/moveit/document.h"

#include <clearway/arm.h>

/* An object of the world. One with several shapes has an entry for each. */
typedef struct cw_moveit_name {
    const char *id; /* in the file */
    char *name;     /* in the world */
} cw_moveit_name;

/* The shapes of a CollisionObject, in its header's frame: one for all its primitives, and one for
 * each mesh. */
typedef struct cw_moveit_object {
    const char *id;
    cw_part *parts;
    size_t part_count;
} cw_moveit_object;

/* Release the object even if this fails. */
cw_status cw_moveit_read_object(const cw_yaml *yaml, cw_node node, bool surfaces,
                                cw_moveit_object *object);

void cw_moveit_release_object(cw_moveit_object *object);

/* Reads a Pose. What is absent is the identity. */
cw_status cw_moveit_read_pose(const cw_yaml *yaml, cw_node node, double out[7]);

/* Takes `inner` from the frame at `outer` to that frame's parent. */
void cw_moveit_compose(const double outer[7], double inner[7]);

/* Returns whether the arm has a link of this name, and if so writes it. */
bool cw_moveit_find_link(const cw_robot *arm, const char *name, cw_link_def *link);

/* The frame that a message's header names; "" if none. */
const char *cw_moveit_frame_name(const cw_yaml *yaml, cw_node message);

/* The pose in the world of that frame, which must be known to stand still. */
cw_status cw_moveit_read_frame(const cw_yaml *yaml, const cw_robot *arm, cw_node message,
                               double out[7]);

/* Checks the keys of a RobotState, and that it leaves the robot's root where it is. */
cw_status cw_moveit_check_state(const cw_yaml *yaml, cw_node state);

/* Makes the arm with the pairs that the scene's matrix allows, and without those of its first
 * `revocable` pairs that the matrix forbids. */
cw_status cw_moveit_apply_matrix(const cw_yaml *yaml, const cw_robot *arm, size_t revocable,
                                 const cw_moveit_name *objects, size_t object_count,
                                 cw_robot **out);

#endif
