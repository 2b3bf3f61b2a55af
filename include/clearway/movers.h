/* Things that move: objects that follow timed tracks of poses, and other arms.
 *
 * A mover is a robot, rigid or an arm, that follows a trajectory. All clocks start together. Before
 * its first point and after its last, each body stands still, the checker's robot too, and the
 * proof covers all time. Movers are not checked against the world, each other, themselves or their
 * own limits. */
#ifndef CLEARWAY_MOVERS_H
#define CLEARWAY_MOVERS_H

#include <clearway/trajectory.h>

CW_BEGIN_DECLS

/* The robot keeps clear of a mover as of an object of the world: by the checker's margin, and by
 * its links' margins, paddings and tracking errors. Those of the mover's links are added. */
typedef struct cw_mover {
    size_t struct_size;
    const char *name;                /* an object's name, to the robot's allowed pairs and rests */
    const cw_trajectory *trajectory; /* what moves is the robot that this was made for */
    double base[7];                  /* the pose in the world of the frame that it moves in */
} cw_mover;

#define CW_MOVER_INIT CW_SIZED(cw_mover, NULL, NULL, CW_POSE_IDENTITY)

/* As cw_check_trajectory, and also proves the robot clear of `count` movers, which it does on the
 * CPU. The work limit is for each stretch between two points of either body.
 *
 * `mover`, if not NULL, gets the index of the mover that `result` tells of, or CW_NO_INDEX. Then
 * `other_link` is a link of that mover's robot. A contact before the trajectory's first point
 * counts against its first segment, and one after its last point against its last.
 *
 * It also fails with CW_ERROR_UNSUPPORTED if either body's motion is CW_MOTION_RATIONAL, and with
 * CW_ERROR_LIMIT if the robot and a mover together pass the limits of one arm. */
CW_API cw_status cw_check_among_movers(cw_checker *checker, const cw_trajectory *trajectory,
                                       const cw_mover *movers, size_t count, uint8_t *verdicts,
                                       cw_result *result, uint32_t *mover, cw_error *error);

CW_END_DECLS

#endif
