/* Two links of a URDF and the joints between them, as an arm of their own, for asking how near they
 * come to each other. Every joint of it moves by itself, whether it is held or a mimic. */
#ifndef CW_IO_URDF_CHAIN_H
#define CW_IO_URDF_CHAIN_H

#include "io/urdf/urdf.h"

#include <clearway/checker.h>

#define CW_FARTHEST_SLIDE 1e3 /* in metres, from the default value */

typedef struct cw_chain {
    const cw_urdf *urdf;
    size_t ends[2];         /* links of the URDF: the one nearer the root, then the other */
    const cw_part *only[2]; /* the one part of each end that counts, or NULL for all */
    size_t link_count;
    cw_link_def *links;  /* without their parts; the caller gives room for all of the URDF's */
    size_t end_links[2]; /* where the ends are among them */
    size_t dof;          /* the joints go from the second end towards the first */
    size_t joint_links[CW_MAX_JOINTS];
    double state[CW_MAX_JOINTS]; /* each joint at its default value */
    double size;                 /* the diagonal of the second end's largest part */
    double tolerance;
} cw_chain;

/* Fills in all that follows `links`. `top` is a link at or above both ends, and no joint moves
 * between it and the first. */
void cw_chain_build(cw_chain *chain, size_t top);

/* The verdict of the two ends against each other, with `margin`. A NULL `to` checks one state. */
cw_status cw_chain_check(cw_chain *chain, double margin, const double *from, const double *to,
                         cw_result *result);

/* The verdict of one end, 0 or 1, against a point, at the default values. */
cw_status cw_chain_check_point(cw_chain *chain, int end, double margin, const double point[3],
                               cw_result *result);

/* Where the origin of the first joint lies, at the default values. */
cw_status cw_chain_joint_origin(cw_chain *chain, double origin[3]);

#endif
