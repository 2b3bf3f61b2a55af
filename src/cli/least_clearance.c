#include "cli/least_clearance.h"

#include "cli/rest.h"

#include <clearway/inspect.h>

double cli_clearance_limit(const cli_setup *setup)
{
    return setup->checker_def.margin + 0.01 * cw_robot_reach(setup->info.robot);
}

cw_status cli_clearance_of_path(const cli_setup *setup, const double *states, size_t count,
                                double *clearance, cw_error *error)
{
    const size_t dof = cw_robot_dof(setup->info.robot);
    *clearance = cli_clearance_limit(setup);
    for (size_t i = 0; i + 1 < count && *clearance > 0; i++)
        CW_TRY(cw_check_clearance(setup->checker, states + i * dof, states + (i + 1) * dof,
                                  *clearance, clearance, error));
    return CW_OK;
}

void cli_clearance_print(const cli_setup *setup, double clearance, FILE *stream)
{
    cli_print(stream, "; least clearance %.3g%s%s%s", clearance,
              clearance < cli_clearance_limit(setup) ? "" : " or more",
              cli_has_rests(setup->info.robot) ? " but for what rests" : "",
              cli_arm_has_tracking(setup->info.robot) ? ", net of tracking errors" : "");
}

void cli_clearance_report(const cli_setup *setup, double clearance, json_t *json)
{
    cli_json_set(json, "clearance", json_real(clearance));
    cli_json_set(json, "clearance_limit", json_real(cli_clearance_limit(setup)));
}
