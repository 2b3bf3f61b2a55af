/* A second opinion on arms. It poses each link straight from its cw_link_def, as a product of
 * matrices. Link with clearway_oracle. The rules of oracle.h hold here too. */
#ifndef TESTS_ORACLE_ARM_H
#define TESTS_ORACLE_ARM_H

#include "oracle/oracle.h"

#include <clearway/arm.h>
#include <clearway/checker.h>

CW_BEGIN_DECLS

typedef struct oracle_arm oracle_arm;

/* Gives the triangles of part number `part` of link number `link`, in the shape's own frame. They
 * need last only until the next call. A part with none is left out. */
typedef cw_mesh_def (*oracle_mesh_source)(void *context, size_t link, size_t part);

/* Copies the meshes, and never looks at a cw_part's shape. What `def` points to must outlive the
 * arm. For a robot that exists, fill it from cw_robot_get_link and cw_robot_allowed_pairs. Returns
 * NULL if memory runs out. */
oracle_arm *oracle_arm_create(const cw_arm_def *def, oracle_mesh_source source, void *context);

void oracle_arm_destroy(oracle_arm *arm);

/* A motion from one state to another, of which the times up to `until` count. */
typedef struct oracle_arm_motion {
    const double *from, *to;
    double until;
} oracle_arm_motion;

/* A link's frame in the world at a time. A half turn goes one way or the other. */
oracle_frame oracle_arm_frame(const oracle_arm *arm, size_t link, const oracle_arm_motion *motion,
                              double time);

/* Whether two links are to be kept apart. */
bool oracle_arm_keeps_apart(const oracle_arm *arm, size_t link, size_t other);

/* Whether a link is to be kept from the object of that name. */
bool oracle_arm_keeps_from(const oracle_arm *arm, size_t link, const char *object);

typedef struct oracle_object {
    const char *name;
    const oracle_body *body;
    oracle_frame frame;
} oracle_object;

typedef struct oracle_arm_bracket {
    oracle_bracket clearance;
    uint32_t link, other_link, object; /* of clearance.upper; CW_NO_INDEX where there is none */
} oracle_arm_bracket;

/* As oracle_clearance, for the least distance between the surfaces of a link and of an object or
 * another link, less the links' own margins. Neither bound is ever below 0. */
oracle_arm_bracket oracle_arm_clearance(const oracle_arm *arm, const oracle_arm_motion *motion,
                                        const oracle_object *objects, size_t object_count,
                                        double limit, double precision);

/* The same along curves, one for each value of a state. */
oracle_arm_bracket oracle_arm_curve_clearance(const oracle_arm *arm, const oracle_curve *curves,
                                              const oracle_object *objects, size_t object_count,
                                              double limit, double precision);

CW_END_DECLS

#endif
