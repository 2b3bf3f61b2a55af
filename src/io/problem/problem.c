#include "io/problem/problem.h"

#include <clearway/shape.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The keys of a pose, in the order of pose_keys. A planar one has those before POSE_Z. */
enum {
    POSE_X,
    POSE_Y,
    POSE_THETA,
    POSE_Z,
    POSE_AXIS,
    POSE_KEYS = POSE_AXIS + 3
};

static const char *const pose_keys[] = {"x", "y", "theta", "z", "axis.x", "axis.y", "axis.z"};
static const char *const corner_keys[] = {"x", "y", "z"};

/* A key with an empty value counts as absent. */
static cw_status find(const cw_setting *settings, const char *key, const cw_setting **found,
                      cw_error *error)
{
    CW_TRY(cw_settings_find(settings, "problem", key, found, error));
    if (*found && !(*found)->value[0])
        *found = NULL;
    return CW_OK;
}

/* Reads PREFIX.KEY for each key. One that is absent gives NaN. */
static cw_status read_numbers(const cw_setting *settings, const char *prefix,
                              const char *const *keys, int count, double *values, cw_error *error)
{
    for (int i = 0; i < count; i++) {
        char key[32];
        (void)snprintf(key, sizeof key, "%s.%s", prefix, keys[i]);
        const cw_setting *setting;
        CW_TRY(find(settings, key, &setting, error));
        values[i] = NAN;
        if (!setting)
            continue;
        CW_TRY(cw_lines_number(&setting->place, cw_span_of(setting->value), &values[i], error));
        if (fabs(values[i]) > CW_MAX_COORDINATE)
            return CW_FAIL_AT(&setting->place, error, CW_ERROR_LIMIT,
                              "'%s' is past the limit of %g", key, CW_MAX_COORDINATE);
    }
    return CW_OK;
}

static cw_status refuse_curves(const cw_setting *settings, cw_error *error)
{
    const cw_setting *control, *space;
    CW_TRY(find(settings, "control", &control, error));
    if (control)
        return CW_FAIL_AT(&control->place, error, CW_ERROR_UNSUPPORTED,
                          "'control = %.40s' is not supported: Clearway proves straight motions "
                          "between states, not those of a controlled system",
                          control->value);
    CW_TRY(find(settings, "statespace", &space, error));
    if (space && !cw_span_is(cw_span_of(space->value), "se2") &&
        !cw_span_is(cw_span_of(space->value), "se3"))
        return CW_FAIL_AT(&space->place, error, CW_ERROR_UNSUPPORTED,
                          "'statespace = %.40s' is not supported: Clearway proves straight motions "
                          "between states, not curves",
                          space->value);
    return CW_OK;
}

/* OMPL.app looks in the working directory first, and then beside the problem file. A name that
 * gives two files could mean either. */
static cw_status find_mesh(const cw_setting *settings, const char *path, const char *key,
                           char found[PATH_MAX], cw_error *error)
{
    const cw_setting *mesh;
    CW_TRY(find(settings, key, &mesh, error));
    if (!mesh)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: no '%s' is given in a [problem] section", path,
                       key);
    const int folder = mesh->value[0] == '/' ? 0 : (int)(basename(path) - path);
    struct stat here, beside;
    const bool is_here = stat(mesh->value, &here) == 0;
    const bool is_beside =
        snprintf(found, PATH_MAX, "%.*s%s", folder, path, mesh->value) < PATH_MAX &&
        stat(found, &beside) == 0;
    if (!is_here && !is_beside)
        return CW_FAIL_AT(&mesh->place, error, CW_ERROR_FILE,
                          "the %s file '%s' is not found, from the working directory or beside the "
                          "problem file",
                          key, mesh->value);
    if (is_here && is_beside && (here.st_dev != beside.st_dev || here.st_ino != beside.st_ino))
        return CW_FAIL_AT(&mesh->place, error, CW_ERROR_FILE,
                          "the %s file '%s' in the working directory hides '%s': run from another "
                          "directory, or give the full path of the one that you mean",
                          key, mesh->value, found);
    if (is_here)
        (void)snprintf(found, PATH_MAX, "%s", mesh->value);
    return CW_OK;
}

static cw_status make_state(const char *path, const char *end, const double pose[POSE_KEYS],
                            bool planar, double state[7], cw_error *error)
{
    for (int i = 0; i < (planar ? POSE_Z : POSE_KEYS); i++)
        if (isnan(pose[i]))
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "%s: '%s.%s' is missing: start and goal both need x, y and theta and, "
                           "in 3D, also z, axis.x, axis.y and axis.z",
                           path, end, pose_keys[i]);
    state[0] = pose[POSE_X];
    state[1] = pose[POSE_Y];
    state[2] = pose[planar ? POSE_THETA : POSE_Z];
    if (planar)
        return CW_OK;

    const double *axis = pose + POSE_AXIS;
    const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    if (length == 0 && pose[POSE_THETA] != 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: '%s.axis' is zero, so '%s.theta' has no axis",
                       path, end, end);
    for (int i = 0; i < 3; i++)
        state[3 + i] = length == 0 ? 0 : axis[i] / length * sin(pose[POSE_THETA] / 2);
    state[6] = cos(pose[POSE_THETA] / 2);
    return CW_OK;
}

static cw_status read_ends(const cw_setting *settings, const char *path, cw_problem *problem,
                           cw_error *error)
{
    double start[POSE_KEYS], goal[POSE_KEYS];
    CW_TRY(read_numbers(settings, "start", pose_keys, POSE_KEYS, start, error));
    CW_TRY(read_numbers(settings, "goal", pose_keys, POSE_KEYS, goal, error));
    problem->planar = true;
    for (int i = POSE_Z; i < POSE_KEYS; i++)
        problem->planar &= isnan(start[i]) && isnan(goal[i]);
    CW_TRY(make_state(path, "start", start, problem->planar, problem->start, error));
    return make_state(path, "goal", goal, problem->planar, problem->goal, error);
}

static cw_status read_volume(const cw_setting *settings, cw_problem *problem, cw_error *error)
{
    const int axes = problem->planar ? 2 : 3;
    CW_TRY(read_numbers(settings, "volume.min", corner_keys, axes, problem->lower, error));
    CW_TRY(read_numbers(settings, "volume.max", corner_keys, axes, problem->upper, error));
    problem->has_volume = true;
    for (int i = 0; i < axes; i++)
        problem->has_volume &= problem->lower[i] < problem->upper[i];
    return CW_OK;
}

cw_status cw_problem_read(const cw_setting *settings, const char *path, cw_problem *problem,
                          cw_error *error)
{
    memset(problem, 0, sizeof *problem);
    CW_TRY(refuse_curves(settings, error));
    const cw_setting *name;
    CW_TRY(find(settings, "name", &name, error));
    (void)snprintf(problem->name, sizeof problem->name, "%s", name ? name->value : "");
    CW_TRY(find_mesh(settings, path, "robot", problem->robot_file, error));
    CW_TRY(find_mesh(settings, path, "world", problem->world_file, error));
    CW_TRY(read_ends(settings, path, problem, error));
    return read_volume(settings, problem, error);
}
