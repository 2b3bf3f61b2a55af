#include "math/validate.h"

#include "base/fail.h"
#include "math/valid.h"

cw_status cw_validate_range(double value, double least, double most, const char *what,
                            cw_error *error)
{
    if (value >= least && value <= most)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", what, value,
                   least, most);
}

cw_status cw_validate_numbers(const double *numbers, size_t count, const char *what,
                              cw_error *error)
{
    if (!numbers)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is NULL", what);
    for (size_t i = 0; i < count; i++)
        if (!is_coordinate(numbers[i]))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "%s holds %g; each number must be finite and within %g", what,
                           numbers[i], CW_MAX_COORDINATE);
    return CW_OK;
}

cw_status cw_validate_pose(const double *pose, const char *what, cw_error *error)
{
    if (pose && is_pose(pose))
        return CW_OK;
    CW_TRY(cw_validate_numbers(pose, 7, what, error));
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "%s has a quaternion of length %g; it must be within 1%% of 1", what,
                   hypot(hypot(pose[3], pose[4]), hypot(pose[5], pose[6])));
}
