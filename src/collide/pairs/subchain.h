/* Two links and the joints between them, as an arm of their own. Its states have a value for each
 * coordinate of the whole robot that drives one of those joints. */
#ifndef CW_COLLIDE_PAIRS_SUBCHAIN_H
#define CW_COLLIDE_PAIRS_SUBCHAIN_H

#include "model/robot/robot.h"

#include <clearway/link_pairs.h>

enum {
    CW_MARGIN_LEVELS = 128
};

/* What all subchains of one robot share. */
typedef struct cw_pair_setting {
    const cw_robot *robot; /* with no joint held that has a range */
    const double *rest;    /* a state of it */
    cw_world *empty;
    double margin, tolerance; /* the margin is 0, except in proofs of CW_PAIR_NEVER */
} cw_pair_setting;

typedef struct cw_subchain_joint {
    uint32_t link;       /* that it carries, in the subchain */
    uint32_t coordinate; /* of the subchain, or CW_NO_INDEX */
    double multiplier, offset;
} cw_subchain_joint;

/* It comes from calloc, as it is large. */
typedef struct cw_subchain {
    const cw_pair_setting *setting;
    cw_error *error;
    cw_link_def *links; /* the ends' parts may be changed before cw_subchain_begin */
    size_t link_count;
    uint32_t ends[2];
    cw_subchain_joint joints[CW_MAX_JOINTS]; /* in order, from the first end to the second */
    size_t joint_count;
    size_t first_count; /* of those that carry the first end; the rest carry the second */

    size_t dof;
    uint32_t coordinates[CW_MAX_JOINTS]; /* each one's number in the whole robot */
    double lower[CW_MAX_JOINTS], upper[CW_MAX_JOINTS], rest[CW_MAX_JOINTS];
    bool whole_range; /* false if `lower` and `upper` cut an endless range short */

    cw_robot *arm;
    cw_checker *checkers[CW_MARGIN_LEVELS]; /* each is made when it is first needed */
    double (*poses)[7];                     /* of the links, from cw_subchain_place */
    uint64_t work;                          /* steps so far */
} cw_subchain;

/* `error` takes the failures of all later calls too. Destroy it whatever has failed. */
cw_status cw_subchain_create(const cw_pair_setting *setting, const uint32_t ends[2],
                             cw_subchain **out, cw_error *error);

void cw_subchain_destroy(cw_subchain *chain);

/* Makes the arm anew, from the parts that the ends now have. `exempt` is NULL, or has a flag for
 * each part of the first end, times each of the second. */
cw_status cw_subchain_begin(cw_subchain *chain, const bool *exempt);

/* The verdict on a motion, for a margin that is at least `extra` over the setting's. */
cw_status cw_subchain_check(cw_subchain *chain, const double *from, const double *to, double extra,
                            cw_result *result);

void cw_subchain_place(cw_subchain *chain, const double *state);

#endif
