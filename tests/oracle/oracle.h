/* A second opinion on clearances, for tests and benchmarks. It shares no code with the engine, and
 * measures distances where the engine proves separations. Link with clearway_oracle.
 *
 * Distances are between surfaces; oracle_body_contains answers for solids. Inputs must be valid.
 * Everything but oracle_body_destroy may run on any number of threads. */
#ifndef TESTS_ORACLE_ORACLE_H
#define TESTS_ORACLE_ORACLE_H

#include "oracle/curve.h"

#include <clearway/robot.h>

CW_BEGIN_DECLS

/* Posing: where a body is, and how fast that can change. */

/* Takes a body's point v to rotation * v + position. */
typedef struct oracle_frame {
    double rotation[3][3];
    double position[3];
} oracle_frame;

/* Over a stretch of time, a point at distance r from the body's origin has a speed of at most
 * speed + r * speed_per_radius, and likewise an acceleration. */
typedef struct oracle_rates {
    double speed;
    double speed_per_radius;
    double acceleration;
    double acceleration_per_radius;
} oracle_rates;

/* Any smooth motion of one body. A kind of motion is a struct that begins with this. */
typedef struct oracle_track oracle_track;
struct oracle_track {
    oracle_frame (*frame_at)(const oracle_track *track, double time);
    oracle_rates (*rates_over)(const oracle_track *track, double start, double end);
    double start; /* the times that a query covers: 0 and 1, unless the caller narrows them */
    double end;
};

typedef struct oracle_rigid_track {
    oracle_track track;
    bool rational;
    oracle_frame first;
    double displacement[3];
    double axis[3]; /* in the world's frame */
    double angle;   /* the shorter way; negate it to take the other side of a half turn */
    const oracle_curve *position; /* if the caller sets it: x, y and z, in place of the line */
} oracle_rigid_track;

/* `pose` is x y z qx qy qz qw, or NULL for the identity. */
oracle_frame oracle_frame_of_pose(const double *pose);

/* `out` must not be `point`. */
void oracle_frame_apply(const oracle_frame *frame, const double point[3], double out[3]);

/* The frame that takes points of `body` to the coordinates of `viewer`. */
oracle_frame oracle_frame_seen_from(const oracle_frame *viewer, const oracle_frame *body);

oracle_rigid_track oracle_rigid_motion(cw_motion kind, const double *from, const double *to);

/* Distance. */

typedef struct oracle_triangle {
    double corner[3][3];
} oracle_triangle;

/* The least distance between two triangles, which may be segments or points. `direction`, if not
 * NULL, gets the unit vector from a's nearest point to b's, or zeros if they coincide. */
double oracle_triangle_distance(const oracle_triangle *a, const oracle_triangle *b,
                                double direction[3]);

typedef struct oracle_body oracle_body;

/* Copies a mesh, less `origin` if that is not NULL. Returns NULL if memory runs out. */
oracle_body *oracle_body_create(const cw_mesh_def *mesh, const double *origin);

void oracle_body_destroy(oracle_body *body);

/* Whether the body winds round a point of its own frame. Meant for consistently wound shells. */
bool oracle_body_contains(const oracle_body *body, const double point[3]);

typedef struct oracle_bracket {
    double lower; /* the least clearance is no less, and is more if this is positive */
    double upper; /* the clearance at `time` is no more; INFINITY if nothing came within reach */
    double time;
} oracle_bracket;

/* Brackets the least distance from a moving body to one that stands at `frame`. `lower` comes
 * within `precision` > 0, and rounding, of `upper` or `limit`, whichever is less. To judge a path
 * quickly, pass a tiny precision and twice that as the limit: it is free if `lower` is positive. */
oracle_bracket oracle_clearance(const oracle_body *moving, const oracle_track *track,
                                const oracle_body *fixed, const oracle_frame *frame, double limit,
                                double precision);

/* The least distance between two posed bodies, to within rounding. */
double oracle_distance(const oracle_body *a, const oracle_frame *a_frame, const oracle_body *b,
                       const oracle_frame *b_frame);

CW_END_DECLS

#endif
