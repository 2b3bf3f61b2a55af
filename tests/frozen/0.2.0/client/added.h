/* A client of what 0.2.0 added, written from its docs. Every later version must build and pass it
 * unchanged. It runs in the scene of 0.1.0, and has that client's macros. */
#ifndef FROZEN_ADDED_H
#define FROZEN_ADDED_H

#include "../../0.1.0/client/client.h"

#include <clearway/ik.h>
#include <clearway/timing.h>

#define RELEASE "../../0.2.0/"

/* States of the arm, whose boom meets the post between the first two. */
#define RIGHT LIST(-1, 0, 0)
#define LEFT LIST(1, 0, 0)

/* The arm with all three joints and their limits, and the post. The caller destroys it. */
cw_checker *timed_arm_and_post(void);

void use_trajectories(void);
void use_tools(void);
void use_robots(void);
void use_sensors(void);

#endif
