/* Checks of callers' numbers. Each fails with CW_ERROR_ARGUMENT, and `what` names them in the
 * message. NaN passes none. */
#ifndef CW_MATH_VALIDATE_H
#define CW_MATH_VALIDATE_H

#include <clearway/base.h>

cw_status cw_validate_range(double value, double least, double most, const char *what,
                            cw_error *error);

/* That each is within CW_MAX_COORDINATE. */
cw_status cw_validate_numbers(const double *numbers, size_t count, const char *what,
                              cw_error *error);

cw_status cw_validate_pose(const double *pose, const char *what, cw_error *error);

#endif
