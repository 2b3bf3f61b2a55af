/* Samples how far a link strays, with the oracle's kinematics and matrices of its own. */
#ifndef TESTS_PLANNERS_TOOL_MEASURE_H
#define TESTS_PLANNERS_TOOL_MEASURE_H

#include "oracle/arm.h"
#include "support/runner.h"

#include <clearway/constraint.h>

enum {
    MOST_LINKS = 12
};

typedef struct gauge {
    cw_link_def links[MOST_LINKS];
    cw_arm_def def;
    oracle_arm *oracle;
    size_t dof, link;
} gauge;

/* The greatest of each that the samples show, against a motion's first frame. */
typedef struct straying {
    double distance;   /* from the line to its last frame */
    double line_angle; /* from the orientation at the nearest point of that line */
    double angle;
    double tilt; /* of what was upright */
    double euler[3], vector[3];
} straying;

void gauge_open(gauge *g, const cw_robot *arm, const char *link);
void gauge_close(gauge *g);

oracle_frame gauge_frame(const gauge *g, const double *state);

/* For Bezier curves, end to end, at `samples` times of each. Degree 1 is a path. */
straying gauge_curves(const gauge *g, const double *points, size_t segments, size_t degree,
                      int samples);

/* For the quintics that a controller runs. */
straying gauge_trajectory(const gauge *g, const cw_trajectory *trajectory);

#endif
