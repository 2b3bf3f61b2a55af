/* A plugin for a rigid robot, with the mistakes that an author might make. Macros choose those in
 * its definition, and a parameter those in its answer. */
#include "faulty_plugin.h"

#include <clearway/plugin.h>

#include <math.h>
#include <string.h>

#ifndef VERSION
#define VERSION CW_PLUGIN_VERSION
#endif
#ifndef DEFAULT_FAULT
#define DEFAULT_FAULT FAULT_COLLIDES
#endif
#ifndef ENTRY
#define ENTRY cw_plugin_entry
#endif

static void solve(cw_search *search)
{
    const plugin_fault fault = (plugin_fault)cw_search_parameter(search, "fault");
    double path[3][7];
    memcpy(path[0], cw_search_start(search), sizeof *path);
    memcpy(path[1], cw_search_start(search), sizeof *path);
    memcpy(path[2], cw_search_goal(search), sizeof *path);
    switch (fault) {
    case FAULT_NO_ANSWER:
        return;
    case FAULT_WRONG_START:
        path[0][0] = nextafter(path[0][0], 0);
        break;
    case FAULT_WRONG_GOAL:
        memcpy(path[2], path[1], sizeof *path);
        break;
    case FAULT_NAN:
        path[1][1] = NAN;
        break;
    case FAULT_LONG_QUATERNION:
        path[1][6] = 2;
        break;
    case FAULT_OUT_OF_BOUNDS:
        path[1][2] = cw_space_coordinate(cw_search_space(search), 2)->upper + 100;
        break;
    case FAULT_UNDECLARED_PARAMETER:
        cw_search_parameter(search, "speed");
        break;
    case FAULT_BAD_FIGURE:
        cw_search_set_figure(search, "two words", 1);
        break;
    case FAULT_FAILS_AS_OK:
        cw_search_fail(search, CW_OK, "lost");
        break;
    default:
        break;
    }
    cw_search_set_path(search, (const double *)path, fault == FAULT_ONE_STATE ? 1 : 3);
}

CW_API const cw_planner_def *ENTRY(void)
{
    static const cw_parameter_def fault = {"fault", "which",         DEFAULT_FAULT,
                                           0,       FAULT_COUNT - 1, true};
    static const cw_planner_def planner = {VERSION, "faulty", "goes wrong", &fault, 1, solve};
    return &planner;
}
