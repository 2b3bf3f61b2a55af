/* A sweep from two poses. Each number is found in double and rounded to float once, which is what
 * the slack of check_cert allows for. */
#include "core/fail.h"
#include "kernel/cert.h"

/* The least cosine of half the turn. Above it, gamma is still good to 2^-30. */
#define LEAST_COSINE 0x1p-20

static cw_status read_rotation(const double *pose, const char *name, double q[4], cw_error *error)
{
    if (!pose)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the pose `%s` is NULL", name);
    const double norm = sqrt(cw_cert_dot(pose + 3, pose + 3) + pose[6] * pose[6]);
    if (!(norm >= 0.99 && norm <= 1.01))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the quaternion of `%s` has length %g, not 1",
                       name, norm);
    for (int i = 0; i < 4; i++)
        q[i] = pose[3 + i] / norm;
    return CW_OK;
}

static void write_rotation(const double q[4], float rotation[3][3])
{
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        rotation[i][i] = (float)(1 - 2 * (q[j] * q[j] + q[k] * q[k]));
        rotation[i][j] = (float)(2 * (q[i] * q[j] - q[k] * q[3]));
        rotation[j][i] = (float)(2 * (q[i] * q[j] + q[k] * q[3]));
    }
}

cw_status cw_sweep_between(const double from[7], const double to[7], cw_sweep *sweep,
                           cw_error *error)
{
    if (!sweep)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the sweep is NULL");
    *sweep = (cw_sweep){0}; /* which no check accepts */
    double a[4], b[4];
    CW_TRY(read_rotation(from, "from", a, error));
    CW_TRY(read_rotation(to, "to", b, error));

    /* The turn is b times the conjugate of a. */
    const double cosine = cw_cert_dot(a, b) + a[3] * b[3];
    if (fabs(cosine) < LEAST_COSINE)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the poses are a half turn apart: put a third between them");
    double g[3];
    cw_cert_cross(a, b, g);
    for (int i = 0; i < 3; i++)
        g[i] = (g[i] + a[3] * b[i] - b[3] * a[i]) / cosine;

    const double gamma = sqrt(cw_cert_dot(g, g));
    cw_sweep made = {.axis = {1, 0, 0}, .gamma = (float)gamma};
    write_rotation(a, made.rotation);
    for (int i = 0; i < 3; i++) {
        made.position[i] = (float)from[i];
        made.displacement[i] = (float)(to[i] - from[i]);
        if (!cw_cert_in_range(made.position[i]) || !cw_cert_in_range(made.displacement[i]))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "the position goes from %g to %g: it must be finite, and it and its "
                           "change under %g in size",
                           from[i], to[i], CW_MAX_COORDINATE);
        if (made.gamma != 0)
            made.axis[i] = (float)(g[i] / gamma);
    }
    *sweep = made;
    return CW_OK;
}
