/* Clearway proves that a motion is free of collision over its whole sweep.
 * This header brings in all of the core library; base.h states the conventions. */
#ifndef CLEARWAY_CLEARWAY_H
#define CLEARWAY_CLEARWAY_H

#include <clearway/arm.h>
#include <clearway/assumptions.h>
#include <clearway/base.h>
#include <clearway/cert.h>
#include <clearway/certificates.h>
#include <clearway/checker.h>
#include <clearway/depth.h>
#include <clearway/distance.h>
#include <clearway/guard.h>
#include <clearway/guess.h>
#include <clearway/icp.h>
#include <clearway/inspect.h>
#include <clearway/link_pairs.h>
#include <clearway/map.h>
#include <clearway/mask.h>
#include <clearway/movers.h>
#include <clearway/pick.h>
#include <clearway/pose_goal.h>
#include <clearway/proof.h>
#include <clearway/refiner.h>
#include <clearway/robot.h>
#include <clearway/shape.h>
#include <clearway/tensor.h>
#include <clearway/tracker.h>
#include <clearway/trajectory.h>
#include <clearway/world.h>

#endif
