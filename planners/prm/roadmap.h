#ifndef CW_PLANNERS_PRM_ROADMAP_H
#define CW_PLANNERS_PRM_ROADMAP_H

#include "planners/prm/roadmap_graph.h"

#include <clearway/roadmap.h>

struct cw_roadmap {
    cw_checker *checker;
    cw_space space;
    double lower[3]; /* the volume; 0 past the robot's position coordinates */
    double upper[3];
    cw_random random;
    cw_roadmap_graph roadmap_graph;
    uint64_t world; /* the fingerprint of the world that the marks describe */
};

#endif
