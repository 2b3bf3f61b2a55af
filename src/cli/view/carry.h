/* --carry "OBJECT: LINK FROM TO SUPPORT...": an object that the arm picks up and puts down in the
 * course of a trajectory. */
#ifndef CW_CLI_VIEW_CARRY_H
#define CW_CLI_VIEW_CARRY_H

#include "cli/setup.h"

#include <clearway/trajectory.h>

/* Start it as {0}, and close it whatever has failed. */
typedef struct view_carry {
    char *text;
    cw_checker *before; /* borrowed */
    cw_checker *holding, *after;
    size_t first, last;              /* the points at which it is picked up and put down */
    double states[2][CW_MAX_JOINTS]; /* at those points */
} view_carry;

/* The setup's assumptions become those of the arm with the object. */
cw_status view_carry_open(view_carry *carry, const char *option, cli_setup *setup,
                          const cw_trajectory *trajectory, cw_error *error);

void view_carry_close(view_carry *carry);

cw_checker *view_carry_checker(const view_carry *carry, size_t segment);

/* Given the poses of the links of `holding`, leaves the object where it lies while it is not held.
 */
void view_carry_place(const view_carry *carry, size_t segment, double *poses);

#endif
