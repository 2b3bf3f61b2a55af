/* Finds a planner: in the table of built-ins, or in a shared object. */
#include "planners/core/registry.h"

#include "planners/core/figures.h"
#include "planners/prm/prm.h"

#include "base/fail.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cw_planner {
    const cw_planner_def *def;
    void *library; /* NULL for a built-in */
};

/* The first is the default. */
static const cw_planner_def *const built_ins[] = {
    &cw_rrt_connect, &cw_rrt, &cw_rrt_star, &cw_prm, &cw_prm_star, &cw_lazy_prm,
};

const cw_planner_def *cw_planner_built_in(size_t index)
{
    return index < sizeof built_ins / sizeof(cw_planner_def *) ? built_ins[index] : NULL;
}

const cw_parameter_def *cw_planner_parameter(const cw_planner_def *planner, const char *name)
{
    for (size_t i = 0; i < planner->parameter_count; i++)
        if (strcmp(planner->parameters[i].name, name) == 0)
            return &planner->parameters[i];
    return NULL;
}

static bool allows(const cw_parameter_def *parameter, double value)
{
    return isfinite(value) && value >= parameter->least && value <= parameter->most &&
           (!parameter->whole || value == floor(value));
}

cw_status cw_planner_validate_parameter(const cw_planner_def *planner,
                                        const cw_plan_parameter *parameter, cw_error *error)
{
    if (!planner || !parameter || !parameter->name)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a parameter, its name or its planner is NULL");
    const cw_parameter_def *known = cw_planner_parameter(planner, parameter->name);
    if (!known)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "%s has no parameter named '%s'", planner->name,
                       parameter->name);
    if (!allows(known, parameter->value))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the parameter '%s' must be a %s number from %.10g to %.10g, not %.10g",
                       known->name, known->whole ? "whole" : "finite", known->least, known->most,
                       parameter->value);
    return CW_OK;
}

/* Reads nothing past the version unless it is ours. */
static cw_status validate_def(const char *file, const cw_planner_def *def, cw_error *error)
{
    if (!def)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: cw_plugin_entry returned NULL", file);
    if (def->version != CW_PLUGIN_VERSION)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "%s: the plugin is for version %u of the interface, but this is version %u; "
                       "rebuild it",
                       file, def->version, CW_PLUGIN_VERSION);
    if (!def->name || !def->help || !def->solve || (def->parameter_count && !def->parameters))
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: the plugin lacks its name, help, parameters or solve function", file);
    for (size_t i = 0; i < def->parameter_count; i++) {
        const cw_parameter_def *parameter = &def->parameters[i];
        if (!cw_is_plain_name(parameter->name) || !parameter->help ||
            cw_planner_parameter(def, parameter->name) != parameter ||
            !allows(parameter, parameter->default_value))
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "%s: parameters[%zu] needs a name of its own (of a-z, 0-9 and _), help, "
                           "and a default within its range",
                           file, i);
    }
    return CW_OK;
}

/* `file` has a slash, so the loader searches nowhere for it. */
static cw_status load_plugin(cw_planner *planner, const char *file, cw_error *error)
{
    planner->library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!planner->library)
        // NOLINTNEXTLINE(concurrency-mt-unsafe): the message is kept for each thread
        return CW_FAIL(error, CW_ERROR_FILE, "cannot load the plugin %s: %s", file, dlerror());
    const union {
        void *object;
        const cw_planner_def *(*call)(void);
    } entry = {dlsym(planner->library, "cw_plugin_entry")};
    if (!entry.call)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: not a planner plugin: it does not export cw_plugin_entry", file);
    planner->def = entry.call();
    return validate_def(file, planner->def, error);
}

static cw_status find_built_in(cw_planner *planner, const char *name, cw_error *error)
{
    for (size_t i = 0; (planner->def = cw_planner_built_in(i)); i++)
        if (!name || strcmp(name, planner->def->name) == 0)
            return CW_OK;
    return CW_FAIL(error, CW_ERROR_NOT_FOUND,
                   "there is no planner named '%s'; the default is '%s', and a plugin's path needs "
                   "a slash, as in ./planner.so",
                   name, cw_rrt_connect.name);
}

cw_status cw_planner_open(const char *name, cw_planner **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the planner is NULL");
    *out = NULL;
    cw_planner *planner = calloc(1, sizeof *planner);
    if (!planner)
        return CW_OUT_OF_MEMORY(error, "opening a planner");
    const cw_status status = name && strchr(name, '/') ? load_plugin(planner, name, error)
                                                       : find_built_in(planner, name, error);
    if (status == CW_OK)
        *out = planner;
    else
        cw_planner_close(planner);
    return status;
}

void cw_planner_close(cw_planner *planner)
{
    if (planner && planner->library)
        dlclose(planner->library);
    free(planner);
}

const cw_planner_def *cw_planner_get_def(const cw_planner *planner)
{
    return planner->def;
}
