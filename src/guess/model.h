/* An arm as guesses see it: a tree of spheres in the frame of each joint. Arrays are linked by
 * index, so they are copied to a device unchanged. */
#ifndef CW_GUESS_MODEL_H
#define CW_GUESS_MODEL_H

#include "shape/cover/cover.h"

#include <clearway/checker.h>

enum {
    CW_GUESS_JOINTS = 128,      /* nothing is guessed for an arm that has more */
    CW_GUESS_DEVICE_JOINTS = 32 /* nor on a device */
};

/* A part, or all the parts of one frame, against the world or against their like. */
typedef struct cw_guess_pair {
    uint32_t joint, other_joint;   /* CW_NO_INDEX for the base, and for the world */
    uint32_t sphere, other_sphere; /* the roots of their trees; CW_NO_INDEX for the world */
    uint32_t link, other_link;     /* of a part */
    uint32_t size;                 /* as a sphere's: pairs are a tree too, whose leaves are parts */
    float required;                /* the clearance that a proof will ask for; a parent's most */
    float overshoot;               /* of the spheres of both */
    bool held;                     /* the part is of an attached object */
} cw_guess_pair;

typedef struct cw_guess_coordinate {
    float lower, upper; /* infinite for a continuous joint */
    float lever;
    float turn; /* what counts as a radian of it: 1, or a length for a joint that slides */
    bool wraps;
} cw_guess_coordinate;

typedef struct cw_guess_model {
    const cw_sphere *spheres;
    const cw_guess_pair *pairs;
    const cw_guess_coordinate *coordinates;
    uint32_t sphere_count, pair_count;
    uint32_t world_pair_count; /* the first pairs */
    float reach, most_overshoot;
} cw_guess_model;

CW_BEGIN_DECLS

/* The model of a checker's robot, which the checker keeps. It is NULL for a robot that has none. */
cw_status cw_guess_model_of(cw_checker *checker, const cw_guess_model **out, cw_error *error);

CW_END_DECLS

#endif
