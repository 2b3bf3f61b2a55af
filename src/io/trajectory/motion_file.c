/* Telling a ROS message from a table, and making a trajectory of either. */
#include "io/path/rows.h"
#include "io/trajectory/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cw_motion_file {
    char *path;
    cw_rows *rows; /* or else it is a message */
    cw_yaml yaml;
    bool equipped;
    cw_points points;
    bool has_start;
    size_t lead; /* 1 if the start is a point of its own */
    bool wraps[CW_MAX_JOINTS];
};

/* A pipe has no extension, so a point's key gives a message away too. */
static bool is_message(const cw_file *content)
{
    static const char key[] = "time_from_start";
    if (CW_HAS_EXTENSION(content->path, ".yaml", ".yml", ".json"))
        return true;
    cw_lines lines = cw_lines_of(content);
    for (cw_span line; cw_lines_next(&lines, &line);) {
        line = cw_span_before(line, '#');
        if (memmem(line.at, (size_t)(line.end - line.at), key, sizeof key - 1) &&
            cw_span_holds(line, ':'))
            return true;
    }
    return false;
}

static cw_status read_file(cw_motion_file *file, cw_error *error)
{
    cw_file content;
    CW_TRY(cw_file_read(file->path, &content, error));
    if (!is_message(&content)) {
        const cw_status status = cw_rows_of_file(&content, &file->rows, error);
        cw_file_free(&content);
        return status;
    }
    cw_yaml yaml;
    CW_TRY(cw_yaml_take(content, &yaml, error));
    file->yaml = yaml;
    return CW_OK;
}

cw_status cw_motion_file_open(const char *file, cw_motion_file **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!file || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the file's name or the place for it is NULL");
    cw_motion_file *made = calloc(1, sizeof *made);
    if (made)
        made->path = strdup(file);
    const cw_status status =
        made && made->path ? read_file(made, error) : CW_OUT_OF_MEMORY(error, "reading a file");
    if (status == CW_OK)
        *out = made;
    else
        cw_motion_file_close(made);
    return status;
}

void cw_motion_file_close(cw_motion_file *file)
{
    if (!file)
        return;
    if (file->yaml.root)
        cw_yaml_close(&file->yaml);
    cw_rows_destroy(file->rows);
    cw_points_free(&file->points);
    free(file->path);
    free(file);
}

cw_rows *cw_motion_file_rows(const cw_motion_file *file)
{
    return file->rows;
}

bool cw_motion_file_is_path(const cw_motion_file *file, const cw_robot *robot)
{
    return file->rows && cw_table_is_path(file->rows, robot);
}

cw_status cw_motion_file_equip(cw_motion_file *file, const cw_robot *robot, cw_robot **out,
                               cw_error *error)
{
    if (out)
        *out = NULL;
    if (!file || !robot || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the file, the robot or its place is NULL");
    file->yaml.error = error;
    if (!cw_start_of(&file->yaml) || cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_OK;
    CW_TRY(cw_start_equip(&file->yaml, robot, out));
    file->equipped = true;
    return CW_OK;
}

/* `state` is NaN for the joints that it does not give. */
static cw_status read_own_start(const cw_motion_file *file, const cw_robot *robot, double *state)
{
    const cw_yaml *yaml = &file->yaml;
    cw_node start = cw_start_of(yaml);
    for (size_t i = 0; i < cw_robot_dof(robot); i++)
        state[i] = NAN;
    if (!start)
        return CW_OK;
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_YAML_FAIL(yaml, start, CW_ERROR_UNSUPPORTED, "trajectory_start is for an arm");
    if (!file->equipped &&
        !cw_yaml_is_empty(cw_yaml_get(yaml, start, "attached_collision_objects")))
        return CW_YAML_FAIL(yaml, start, CW_ERROR_UNSUPPORTED,
                            "trajectory_start has attached objects: use cw_motion_file_equip");
    return cw_start_read(yaml, robot, state);
}

/* A start that gives only some joints will do if the trajectory begins at once. */
static cw_status complete_own_start(cw_motion_file *file, const cw_robot *robot, double *state)
{
    const cw_points *points = &file->points;
    size_t lacking = 0;
    for (size_t i = 0; i < points->dof; i++)
        lacking += isnan(state[i]) != 0;
    file->has_start = lacking == 0;
    if (lacking == points->dof)
        return CW_OK;
    for (size_t i = 0; i < points->dof; i++) {
        if (!isnan(state[i]))
            continue;
        cw_coordinate joint = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &joint, NULL);
        if (points->times[0] > 0)
            return CW_YAML_FAIL(&file->yaml, cw_start_of(&file->yaml), CW_ERROR_FORMAT,
                                "trajectory_start lacks joint '%s': add it, or give --start",
                                joint.name);
        state[i] = points->values[0][i];
    }
    if (points->times[0] > 0)
        return cw_start_require_rest(&file->yaml);
    cw_error ignored;
    cw_yaml quiet = file->yaml;
    quiet.error = &ignored;
    if (cw_start_require_rest(&quiet) == CW_ERROR_UNSUPPORTED)
        file->has_start = false; /* the arm is under way, and the first point says how */
    return CW_OK;
}

/* Fills in the points, and `state` with the start, or with NaNs. */
static cw_status read_points(cw_motion_file *file, const cw_robot *robot, const double *start,
                             double *state, cw_error *error)
{
    file->yaml.error = error;
    file->has_start = start != NULL;
    CW_TRY(read_own_start(file, robot, state));
    if (start) {
        CW_TRY(cw_robot_validate_state(robot, start, error));
        memcpy(state, start, cw_robot_dof(robot) * sizeof *state);
    }
    if (file->rows)
        return cw_table_read(file->rows, robot, &file->points, error);
    const cw_yaml yaml = file->yaml; /* a pointer to const in `file` hides changes from analysers */
    CW_TRY(cw_message_read(&yaml, robot, state, &file->points));
    return start ? CW_OK : complete_own_start(file, robot, state);
}

static void find_wraps(cw_motion_file *file, const cw_robot *robot, const double *start)
{
    for (size_t i = 0; i < cw_robot_dof(robot); i++) {
        cw_coordinate joint = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &joint, NULL);
        file->wraps[i] = cw_robot_motion(robot) == CW_MOTION_JOINTS &&
                         joint.kind == CW_COORDINATE_CIRCULAR &&
                         fabs(file->points.values[0][i] - start[i]) > M_PI;
    }
}

/* A start within the tracking errors of a point at time 0 is one that the proof covers. */
static void absorb_offsets(const cw_robot *arm, const double *first, double *start)
{
    for (size_t i = 0; i < cw_robot_dof(arm); i++) {
        cw_link_def link = CW_LINK_DEF_INIT;
        (void)cw_robot_get_link(arm, cw_robot_coordinate_link(arm, i), &link, NULL);
        const double offset = start[i] - first[i];
        if (fabs(link.kind == CW_JOINT_CONTINUOUS ? remainder(offset, 2 * M_PI) : offset) <=
            link.tracking)
            start[i] = first[i];
    }
}

cw_status cw_motion_file_trajectory(cw_motion_file *file, cw_robot *robot, const double *start,
                                    cw_trajectory **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!file || !robot || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the file, the robot or the place for the trajectory is NULL");
    double state[CW_MAX_JOINTS] = {0};
    cw_trajectory *written;
    CW_TRY(read_points(file, robot, start, state, error));
    CW_TRY(cw_points_to_trajectory(&file->points, file->path, robot, &written, error));
    find_wraps(file, robot, state);
    file->lead = !isnan(state[0]) && file->points.times[0] > 0;
    if (isnan(state[0])) {
        *out = written;
        return CW_OK;
    }
    if (!file->lead && cw_robot_motion(robot) == CW_MOTION_JOINTS)
        absorb_offsets(robot, file->points.values[0], state);
    const cw_status status = cw_trajectory_from_start(written, state, out, error);
    cw_trajectory_destroy(written);
    return cw_moveit_locate(&(cw_lines){.path = file->path, .number = file->points.lines[0]},
                            status, error);
}

bool cw_motion_file_has_start(const cw_motion_file *file)
{
    return file->has_start;
}

bool cw_motion_file_wraps(const cw_motion_file *file, size_t coordinate)
{
    return coordinate < file->points.dof && file->wraps[coordinate];
}

bool cw_motion_file_is_stamped(const cw_motion_file *file)
{
    return file->points.stamped;
}

size_t cw_motion_file_line(const cw_motion_file *file, size_t point)
{
    return point >= file->lead && point - file->lead < file->points.count
               ? file->points.lines[point - file->lead]
               : 0;
}

cw_status cw_trajectory_file_read(const char *file, cw_robot *robot, cw_trajectory **out,
                                  cw_error *error)
{
    cw_motion_file *opened;
    if (out)
        *out = NULL;
    CW_TRY(cw_motion_file_open(file, &opened, error));
    const cw_status status = cw_motion_file_trajectory(opened, robot, NULL, out, error);
    cw_motion_file_close(opened);
    return status;
}
