/* Arms for the tests of pose goals, whose poses are judged by the oracle's kinematics. */
#ifndef TESTS_PLANNERS_IK_CHAIN_H
#define TESTS_PLANNERS_IK_CHAIN_H

#include "oracle/arm.h"
#include "support/queries.h"

#define CHAIN_ROOM 12
#define CHAIN_CUBE 0.02 /* half the side of the cube on the last link, which is the only part */

/* Starts as zeros. The links are named "a", "b" and so on. */
typedef struct chain {
    cw_link_def links[CHAIN_ROOM];
    size_t count;
} chain;

/* Adds a link to the last, with limits of `limit` either way. */
cw_link_def *chain_add(chain *arm, cw_joint_kind kind, const double origin[3], const double axis[3],
                       double limit);

/* Six joints with offsets as a UR5 has them, and so with eight postures for most poses. */
chain chain_of_six(double limit);

/* The world has a cube of half side `half` at `centre`, or nothing if that is NULL. */
cw_checker *chain_checker(const chain *arm, const double *centre, double half);

/* Sets the goal's pose to where its tool is in this state. */
void chain_aim(const chain *arm, const double *state, cw_pose_goal *goal);

/* The goal's tool in this state, in the frame of the goal's pose. */
oracle_frame chain_offset(const chain *arm, const double *state, const cw_pose_goal *goal);

/* Fails unless the tool is at the pose, to within rounding. */
void assert_at_pose(const chain *arm, const double *state, const cw_pose_goal *goal);

#endif
