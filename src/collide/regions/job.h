/* What a test of certificates reads. It is copied to a device unchanged. */
#ifndef CW_COLLIDE_REGIONS_JOB_H
#define CW_COLLIDE_REGIONS_JOB_H

#include <clearway/certificates.h>

enum {
    CW_HULL_CORNERS = 8,
    CW_BOUNDING_FACES = 6 /* a region's first, square to the axes */
};

/* The rows of cw_region.face. */
enum {
    CW_ROW_OFFSET = 3, /* rows 0 to 2 are the normal */
    CW_ROW_ANY_TURN,   /* the robot is inside, however turned, if its origin is below this */
    CW_REGION_ROWS
};

/* The points x with n.(x - origin) < d for every face. Each is farther from the world than the
 * margin and both uncertainties, and is in no solid. Normals have unit length, to a float's
 * precision. Columns past `count` hold zeros, which no point is inside. */
typedef struct cw_region {
    double origin[3];
    float bound;    /* no point of the region is farther from the origin */
    uint32_t count; /* of faces; 0 once retired */
    float face[CW_REGION_ROWS][CW_CERTIFICATE_FACES];
} cw_region;

/* A robot, as certificates see it. */
typedef struct cw_hull {
    float corner[3][CW_HULL_CORNERS]; /* rows x, y, z; their hull holds it, but for one rounding */
    float reach;                      /* no point of the robot is farther from its origin */
    float span;                       /* bounds the corners' 1-norms, and the reach */
    cw_motion motion;
} cw_hull;

typedef struct cw_regions {
    const cw_region *items;
    uint32_t count;
    cw_hull hull;
} cw_regions;

#endif
