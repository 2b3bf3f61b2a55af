/* A sweep from two poses. Each number is found in double and rounded to float once, which is what
 * the slack of check_cert allows for. */
#define CW_DOUBLE
#include "base/fail.h"
#include "math/validate.h"
#include "math/vector.h"

#include <clearway/cert.h>

/* The least cosine of half the turn. Above it, gamma is still good to 2^-30. */
#define LEAST_COSINE 0x1p-20

static void narrow(vec from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

cw_status cw_sweep_between(const double from[7], const double to[7], cw_sweep *sweep,
                           cw_error *error)
{
    if (!sweep)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the sweep is NULL");
    *sweep = (cw_sweep){0}; /* which no check accepts */
    CW_TRY(cw_validate_pose(from, "the first pose", error));
    CW_TRY(cw_validate_pose(to, "the second pose", error));

    const quat back = quat_conjugate(quat_from_doubles(from + 3));
    const quat turn = quat_multiply(quat_from_doubles(to + 3), back);
    if (fabs(turn.w) < LEAST_COSINE)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the poses are a half turn apart: put a third between them");
    const vec g = vec_scale(turn.v, 1 / turn.w);
    sweep->gamma = (float)vec_length(g);
    narrow(sweep->gamma != 0 ? vec_scale(g, 1 / vec_length(g)) : vec_of(1, 0, 0), sweep->axis);

    /* The rows of a rotation are the columns of its inverse. */
    const transform inverse = transform_of(back, vec_of(0, 0, 0));
    narrow(inverse.x, sweep->rotation[0]);
    narrow(inverse.y, sweep->rotation[1]);
    narrow(inverse.z, sweep->rotation[2]);
    narrow(vec_from_doubles(from), sweep->position);
    narrow(vec_between(to, from), sweep->displacement);
    return CW_OK;
}
