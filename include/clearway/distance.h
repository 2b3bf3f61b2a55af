/* Distances: at one state, what the robot is nearest to, where, and how that changes with each
 * value of the state.
 *
 * The pairs are those that the checker proves, so allowed ones are left out. A pair's clearance is
 * its distance less what it must keep besides the checker's margins: its links' own margins and
 * padding, their tracking errors, and the shapes' uncertainty. The nearest pair is the one with the
 * least clearance. The checker's margins play no part. A resting pair (cw_rest) counts only if it
 * is blocked, and is then measured with its support moved back by the offset.
 *
 * These are queries of a checker, and fail as checker.h says; a failure leaves clearances and
 * gradients 0. They run on the CPU, whatever the back end. One about a single state allocates
 * nothing unless the world has changed, and takes the checker's last answer as its first guess.
 * That decides only the time taken, and which pair is given where several are all but as near. */
#ifndef CLEARWAY_DISTANCE_H
#define CLEARWAY_DISTANCE_H

#include <clearway/checker.h>

#include <math.h>

CW_BEGIN_DECLS

/* The nearest pair. If none is within the query's limit, `link` is CW_NO_INDEX, and `clearance` and
 * `distance` are the limit. Points and the normal are in the world's frame. */
typedef struct cw_distance {
    size_t struct_size;
    /* Proved, rounding included: if it is positive, no pair has less. It is short of the truth by
     * less than the tolerance, and by rounding alone unless hundreds of pairs tie. It is negative
     * within a link's margin, and never positive unless `reason` is CW_REASON_NONE. */
    double clearance;
    /* CW_REASON_NONE if all pairs are apart. CW_REASON_CONTACT to CW_REASON_UNKNOWN: this pair
     * touches, or one is inside the other, and `distance` and `normal` are 0. No depth is measured.
     * CW_REASON_WORK_LIMIT or _PRECISION_LIMIT: nothing is proved. */
    cw_reason reason;
    double distance; /* between the two points */
    double robot_point[3];
    double other_point[3];
    double normal[3]; /* of unit length, from the other point towards the robot's */
    uint32_t link;    /* these five are as in cw_result */
    uint32_t other_link;
    uint32_t object;
    uint32_t robot_piece;
    uint32_t other_piece;
} cw_distance;

#define CW_DISTANCE_INIT                                                                           \
    CW_SIZED(cw_distance, 0.0, CW_REASON_NONE, 0.0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, CW_NO_INDEX,  \
             CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX)

/* Finds the link and the object that are nearest to each other. It looks no farther than a
 * clearance of `limit`: a smaller one is faster, and INFINITY is allowed.
 *
 * `gradient` is NULL, or gets cw_robot_dof() doubles: the derivative of this pair's distance by
 * each value of the state, a quaternion's four included. It is 0 where `normal` is. Where the
 * nearest points jump, as between parallel faces, it is that of the two points that are given. */
CW_API cw_status cw_distance_to_world(cw_checker *checker, const double *state, double limit,
                                      cw_distance *nearest, double *gradient, cw_error *error);

/* The same for two of an arm's links. A rigid robot has no such pair. */
CW_API cw_status cw_distance_to_self(cw_checker *checker, const double *state, double limit,
                                     cw_distance *nearest, double *gradient, cw_error *error);

/* Many states, in host memory. State i is at `states + i * stride`. Every output is optional, and
 * needs no initialising. The world, or the arm itself, is searched only if one of its two is given.
 */
typedef struct cw_distance_batch {
    size_t struct_size;
    size_t count;
    const double *states;
    size_t stride;           /* in doubles; 0 picks the robot's dof */
    double limit;            /* default: none */
    cw_distance *world;      /* out: one for each state */
    double *world_gradients; /* out: cw_robot_dof() doubles for each state, packed */
    cw_distance *self;
    double *self_gradients;
    size_t distance_size; /* sizeof(cw_distance) */
} cw_distance_batch;

#define CW_DISTANCE_BATCH_INIT                                                                     \
    CW_SIZED(cw_distance_batch, 0, NULL, 0, INFINITY, NULL, NULL, NULL, NULL, sizeof(cw_distance))

/* Answers on the checker's threads, and the same for any number of them. One bad state fails the
 * whole batch, and the message gives its index. Past CW_MAX_BATCH, it fails with CW_ERROR_LIMIT.
 * Outputs that cannot be trusted to exist, as when a size is wrong, are left alone. */
CW_API cw_status cw_distances(cw_checker *checker, const cw_distance_batch *batch, cw_error *error);

CW_END_DECLS

#endif
