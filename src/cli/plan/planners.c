#include "cli/plan/planners.h"

#include <stdlib.h>
#include <string.h>

enum {
    HELP_COLUMN = 24
};

static void print_help(int used, const char *help)
{
    printf("%*s%s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 1, "", help);
}

static void print_planner(const cw_planner_def *planner)
{
    print_help(printf("%s", planner->name), planner->help);
    for (size_t i = 0; i < planner->parameter_count; i++) {
        const cw_parameter_def *parameter = &planner->parameters[i];
        print_help(printf("  %s=%.10g", parameter->name, parameter->default_value),
                   parameter->help);
    }
}

static json_t *named_json(const char *name, const char *help)
{
    json_t *json = json_object();
    cli_json_set(json, "name", cli_json_text(name));
    cli_json_set(json, "help", cli_json_text(help));
    return json;
}

static json_t *planner_json(const cw_planner_def *planner)
{
    json_t *parameters = json_array();
    for (size_t i = 0; i < planner->parameter_count; i++) {
        const cw_parameter_def *parameter = &planner->parameters[i];
        json_t *item = named_json(parameter->name, parameter->help);
        cli_json_set(item, "default", json_real(parameter->default_value));
        cli_json_set(item, "least", json_real(parameter->least));
        cli_json_set(item, "most", json_real(parameter->most));
        cli_json_set(item, "whole", json_boolean(parameter->whole));
        (void)json_array_append_new(parameters, item);
    }
    json_t *json = named_json(planner->name, planner->help);
    cli_json_set(json, "parameters", parameters);
    return json;
}

void cli_list_planners(const cw_planner_def *only, json_t *json)
{
    json_t *list = json ? json_array() : NULL;
    const cw_planner_def *planner = only ? only : cw_planner_built_in(0);
    for (size_t next = 1; planner; planner = only ? NULL : cw_planner_built_in(next++)) {
        if (json)
            (void)json_array_append_new(list, planner_json(planner));
        else
            print_planner(planner);
    }
    if (json)
        cli_json_set(json, "planners", list);
}

cw_status cli_read_parameter(const cw_planner_def *planner, const char *text,
                             cw_plan_parameter *out, cw_error *error)
{
    const char *equals = strchr(text, '=');
    char *end = NULL;
    out->value = equals ? strtod(equals + 1, &end) : 0;
    if (!equals || end == equals + 1 || *end)
        return CLI_MISUSE(error, "--param must be NAME=NUMBER, not '%s'", text);
    const size_t length = (size_t)(equals - text);
    for (size_t i = 0; i < planner->parameter_count; i++) {
        out->name = planner->parameters[i].name;
        if (strlen(out->name) == length && strncmp(out->name, text, length) == 0)
            return cw_planner_validate_parameter(planner, out, error);
    }
    return CLI_MISUSE(error, "%s has no parameter named '%.*s': see --list-planners", planner->name,
                      (int)length, text);
}
