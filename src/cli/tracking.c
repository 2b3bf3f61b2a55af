#include "cli/tracking.h"

#include "cli/options.h"

#include <clearway/io.h>

#include <string.h>

static cw_status explain_forms(const cw_robot *arm, cw_error *error)
{
    return CLI_MISUSE(error,
                      "give one number, or one for each of the %zu joints, or NAME=VALUE for every "
                      "one of them; the numbers are radians or metres, with no unit after them",
                      cw_robot_dof(arm));
}

static cw_status read_errors(const cw_robot *arm, const char *text, cw_rows *rows, double *errors,
                             cw_error *error)
{
    const size_t dof = cw_robot_dof(arm), width = cw_rows_width(rows);
    const bool named = strchr(text, '='), for_all = !named && width == 1;
    if (cw_rows_count(rows) != 1 || (named ? width < dof : !for_all && width != dof))
        return explain_forms(arm, error);
    if (!for_all)
        CW_TRY(cw_rows_to_states(rows, arm, 1, error));
    for (size_t i = 0; i < dof; i++)
        errors[i] = cw_rows_values(rows)[for_all ? 0 : i];
    return CW_OK;
}

cw_status cli_tracking(const cw_scene_info *scene, const char *text, cw_robot **out,
                       cw_error *error)
{
    cw_rows *rows;
    double errors[CW_MAX_JOINTS];
    const cw_status parsed = cw_rows_parse_state("the errors", text, &rows, error);
    if (parsed != CW_OK)
        return parsed == CW_ERROR_FORMAT ? explain_forms(scene->robot, error) : parsed;
    const cw_status status = read_errors(scene->robot, text, rows, errors, error);
    cw_rows_destroy(rows);
    return status == CW_OK ? cw_robot_with_tracking(scene->robot, errors, out, error) : status;
}
