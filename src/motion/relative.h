/* The seam between motion and collision: one frame of the tree as another sees it. For a pair of
 * frames and an interval of time, it gives their relative poses, and bounds on how far a point
 * deviates from its chord. Nothing outside this folder knows more of joints or curves.
 *
 * The form for arms is compiled where the including file defines CW_ARM, and otherwise that for
 * rigid bodies. Each defines the type relative_motion and these:
 *
 *   relative_make        for one attachment, against another or against the frame that the free
 *                        joint is seen from
 *   relative_transform   the first one in the second's frame, at each lane's time
 *   relative_moments     the same, for a row of an interval's moments
 *   relative_deviations  how far the points of each deviate from their chords in the other's frame.
 *                        Of the second's, only those count that come within `near` of the first
 *   relative_tracking_upper  how much nearer tracking errors can bring the two
 *   relative_arc         the interval as a circular arc, if it is near enough to one
 *   attachment_transform an attachment in the frame that the free joint is seen from */
#ifndef CW_MOTION_RELATIVE_H
#define CW_MOTION_RELATIVE_H

#ifdef CW_ARM
#include "motion/relative_articulated.h"
#define CW_FOR_ROBOT(name) name##_arm
#else
#include "motion/relative_free.h"
#define CW_FOR_ROBOT(name) name##_rigid
#endif

#endif
