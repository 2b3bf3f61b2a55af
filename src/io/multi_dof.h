/* Planar and floating joints, which an arm has as a chain of one-axis joints: their variables. */
#ifndef CW_IO_MULTI_DOF_H
#define CW_IO_MULTI_DOF_H

#include "io/text.h"

#include <clearway/arm.h>
#include <clearway/checker.h>

/* A floating joint's variables, from its parent to its child. */
enum {
    CW_FLOATING_YAW = 3,
    CW_FLOATING_PITCH,
    CW_FLOATING_ROLL,
    CW_MOST_VARIABLES
};

typedef struct cw_variable {
    const char *name; /* what follows the joint's name and a '/' */
    cw_joint_kind kind;
    int axis;
} cw_variable;

/* NULL past the last. */
const cw_variable *cw_multi_dof_variable(cw_multi_dof_kind kind, int index);

/* What follows "JOINT/" in `name`. Its `at` is NULL if `name` starts otherwise. */
cw_span cw_multi_dof_suffix(cw_span name, const char *joint);

/* Which variable of its planar or floating joint a link's joint is, or -1. */
int cw_multi_dof_index(const cw_link_def *link);

/* Whether a link is a root that a virtual joint holds at its origin. */
static inline bool cw_multi_dof_holds_root(const cw_link_def *link)
{
    return link->multi_dof_joint && link->kind == CW_JOINT_FIXED;
}

/* The name of such a virtual joint, if `name` is one of its variables; or NULL. */
const char *cw_multi_dof_held_joint(const cw_robot *arm, cw_span name);

/* A format that takes that name twice. */
#define CW_VIRTUAL_JOINT_ADVICE                                                                    \
    "the virtual joint '%s' is held: let it move with --move %s, or with a --group that has it"

/* 0 to 3 if `name` is JOINT/rot_x, /rot_y, /rot_z or /rot_w; otherwise -1. */
int cw_multi_dof_component(cw_span name, const char *joint);

/* The yaw, pitch and roll of a quaternion. False unless that is within 1% of unit length. */
bool cw_multi_dof_angles(const double quaternion[4], double angles[3]);

/* The variables that give a valid pose. False if a planar joint cannot reach it. */
bool cw_multi_dof_values(cw_multi_dof_kind kind, const double at[7],
                         double values[CW_MOST_VARIABLES]);

#endif
