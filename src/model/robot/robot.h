#ifndef CW_MODEL_ROBOT_ROBOT_H
#define CW_MODEL_ROBOT_ROBOT_H

#include "model/robot/parts.h"
#include "motion/state.h"
#include "shape/shape.h"

#include <clearway/arm.h>

/* The definition of a robot, in memory of its own, with its shapes retained. A rigid one has one
 * link. */
typedef struct cw_definition {
    cw_link_def *links; /* heads the one allocation */
    size_t link_count;
    cw_part *parts; /* those of all links, in order */
    size_t part_count;
    /* So many more follow those: for each rest on a link, that link's parts again. */
    size_t lowered_count;
    cw_rest *rests; /* those of all links, in order */
    size_t rest_count;
    cw_allowed_pair *allowed;
    size_t allowed_count;
} cw_definition;

/* Where a link stands in its tree. */
typedef struct cw_link_node {
    uint32_t parent;     /* a link, or CW_NO_INDEX */
    uint32_t coordinate; /* its joint's value is multiplier times this one plus offset; with
                            CW_NO_INDEX, just the offset */
    double multiplier, offset;
    bool assumed; /* the offset comes from a held joint whose value nobody gave */
} cw_link_node;

struct cw_robot {
    cw_references references;
    cw_definition definition;
    cw_body body;
    cw_arm arm; /* its parts are in the definition's order */
    cw_link_node *nodes;
    uint32_t *order; /* the links, parents first */
    cw_coordinate *coordinates;
    size_t dof;
    uint64_t fingerprint;
    double size;      /* the length that the default tolerance is a share of */
    double most_lift; /* the length of the longest offset of a rest */
};

/* Makes a robot that has only its definition. */
cw_status cw_robot_begin(const cw_link_def *links, size_t link_count,
                         const cw_allowed_pair *allowed, size_t allowed_count, cw_robot **out,
                         cw_error *error);

/* The number of the link with this name, or CW_NO_INDEX. */
uint32_t cw_definition_find(const cw_definition *definition, const char *name);

/* The link that has the part named "LINK[N]", or CW_NO_INDEX. `part` gets its number among all. */
uint32_t cw_definition_find_part(const cw_definition *definition, const char *name, size_t *part);

/* Copies the caller's link, at its full size, and checks its pointers. */
cw_status cw_link_read(cw_link_def *link, const cw_link_def *def, cw_error *error);

/* A rigid robot like another, whose link has other rests. */
cw_status cw_rigid_with_link(const cw_robot *rigid, const cw_link_def *link, cw_robot **out,
                             cw_error *error);

/* Fills in an arm's limbs, order and dof from its definition, which it checks. */
cw_status cw_arm_resolve(cw_robot *robot, cw_error *error);

/* Then its joints, parts and coordinates, and the body that stands for it. `joint_of` gets the
 * joint that carries each link. */
cw_status cw_arm_assemble(cw_robot *robot, uint32_t *joint_of, cw_error *error);

/* Then narrows each coordinate to where the joints that mimic it keep to their limits. */
cw_status cw_arm_narrow_limits(cw_robot *robot, cw_error *error);

/* Then its pairs. */
cw_status cw_arm_pair(cw_robot *robot, const uint32_t *joint_of, cw_error *error);

#endif
