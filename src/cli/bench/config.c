/* The [benchmark] and [planner] sections of an OMPL.app problem file. */
#include "cli/bench/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

static cw_status refuse(const bench *job, const cw_scene_setting *setting, const char *why,
                        cw_error *error)
{
    return CW_FAIL(error, CW_ERROR_FORMAT, "%s: line %zu: '%.80s = %.80s': %s",
                   job->setup.scene_def.problem_file, setting->line, setting->key, setting->value,
                   why);
}

static cw_status ignore(bench *job, const cw_scene_setting *setting, const char *why)
{
    cw_error note;
    (void)refuse(job, setting, why, &note);
    cli_say("warning: ignoring %s", note.message);
    (void)json_array_append_new(job->ignored, cli_json_text(note.message));
    return CW_OK;
}

/* NaN if it is neither a finite number nor a truth value. */
static double number_in(const char *text)
{
    if (is(text, "true") || is(text, "false"))
        return is(text, "true");
    char *end;
    const double value = strtod(text, &end);
    return end == text || *end || !isfinite(value) ? NAN : value;
}

static cw_status read_saving(bench *job, const cw_scene_setting *setting, cw_error *error)
{
    if (is(setting->value, "none"))
        job->saving = BENCH_SAVE_NONE;
    else if (is(setting->value, "all"))
        job->saving = BENCH_SAVE_ALL;
    else if (is(setting->value, "shortest") || is(setting->value, "best"))
        job->saving = BENCH_SAVE_SHORTEST;
    else
        return refuse(job, setting, "it must be none, all, shortest or best", error);
    return CW_OK;
}

static cw_status read_benchmark(bench *job, const cw_scene_setting *setting, cw_error *error)
{
    const char *key = setting->key;
    const double value = number_in(setting->value);
    if (is(key, "time_limit") || is(key, "mem_limit")) {
        if (!(value > 0))
            return refuse(job, setting, "it must be a positive number", error);
        *(is(key, "time_limit") ? &job->request.time_limit : &job->megabyte_limit) = value;
    } else if (is(key, "run_count")) {
        if (!(value >= 1 && value <= BENCH_MOST_RUNS && value == floor(value)))
            return refuse(job, setting, "it must be a whole number from 1 to a million", error);
        job->run_count = (uint64_t)value;
    } else if (is(key, "simplify")) {
        if (value != 0 && value != 1)
            return refuse(job, setting, "it must be 0 or 1", error);
        job->request.simplify = value == 1;
    } else if (is(key, "save_paths")) {
        return read_saving(job, setting, error);
    } else if (is(key, "output")) {
        job->folder = setting->value;
    } else {
        return ignore(job, setting, "there is no such benchmark setting");
    }
    return CW_OK;
}

/* As in OMPL, the problem's sampler is for the planners that ask for free states. */
static bool uses_sampler(const cw_planner_def *planner)
{
    return is(planner->name, "prm") || is(planner->name, "prm-star");
}

static cw_status read_sampler(bench *job, const cw_scene_setting *setting, cw_error *error)
{
    const char *name = setting->value;
    if (is(name, "uniform") || is(name, "bridge_test"))
        return CW_OK;
    if (!is(name, "gaussian") && !is(name, "obstacle_based") && !is(name, "max_clearance"))
        return refuse(job, setting,
                      "it must be uniform, bridge_test, gaussian, obstacle_based or max_clearance",
                      error);
    for (size_t i = 0; i < job->instance_count; i++)
        if (uses_sampler(job->instances[i].planner))
            return ignore(job, setting, "Clearway's roadmaps use the bridge test in its place");
    return CW_OK;
}

/* Loading the scene has dealt with the keys that make it. The rest would steer OMPL's planners. */
static cw_status read_problem(bench *job, const cw_scene_setting *setting, cw_error *error)
{
    static const char *const done[] = {"name",       "robot",           "world",
                                       "start.",     "goal.",           "volume.",
                                       "statespace", "solution_length", NULL};
    for (const char *const *key = done; *key; key++)
        if (strncmp(setting->key, *key, strlen(*key) + !strchr(*key, '.')) == 0)
            return CW_OK;
    if (!setting->value[0] || (is(setting->key, "objective") && is(setting->value, "length")))
        return CW_OK;
    if (is(setting->key, "sampler"))
        return read_sampler(job, setting, error);
    /* Our paths end at the very goal, which meets any threshold. */
    if (is(setting->key, "threshold"))
        return number_in(setting->value) >= 0
                   ? CW_OK
                   : refuse(job, setting, "it must be a number that is not negative", error);
    return ignore(job, setting, "Clearway's planners have no such setting");
}

/* Our planner for the first `length` characters of `key`, or NULL. OMPL's names are ours without
 * the hyphens. Only built-in planners are sought, so a problem file cannot have code loaded. */
static const cw_planner_def *find_planner(const char *key, size_t length)
{
    for (size_t i = 0; cw_planner_built_in(i); i++) {
        const char *ours = cw_planner_built_in(i)->name;
        size_t matched = 0;
        for (; *ours; ours++) {
            if (matched < length && key[matched] == *ours)
                matched++;
            else if (*ours != '-')
                break;
        }
        if (!*ours && matched == length)
            return cw_planner_built_in(i);
    }
    return NULL;
}

static cw_status add_instance(bench *job, const cw_planner_def *planner, cw_error *error)
{
    bench_instance *all = reallocarray(job->instances, job->instance_count + 1, sizeof *all);
    job->instances = all ? all : job->instances;
    cw_plan_parameter *defaults =
        all ? calloc(planner->parameter_count + 1, sizeof *defaults) : NULL;
    if (!defaults)
        return CW_OUT_OF_MEMORY(error, "listing the planners");
    for (size_t i = 0; i < planner->parameter_count; i++) {
        const cw_parameter_def *parameter = &planner->parameters[i];
        const bool off = job->uniform && uses_sampler(planner) && is(parameter->name, "narrow");
        defaults[i] = (cw_plan_parameter){parameter->name, off ? 0 : parameter->default_value};
    }

    size_t namesakes = 0;
    for (size_t i = 0; i < job->instance_count; i++)
        namesakes += all[i].planner == planner;
    bench_instance *added = &all[job->instance_count++];
    *added = (bench_instance){.planner = planner, .parameters = defaults};
    if (namesakes)
        (void)snprintf(added->label, sizeof added->label, "%s-%zu", planner->name, namesakes + 1);
    else
        (void)snprintf(added->label, sizeof added->label, "%s", planner->name);
    return CW_OK;
}

static bench_instance *latest_instance(const bench *job, const cw_planner_def *planner)
{
    for (size_t i = job->instance_count; i-- > 0;)
        if (job->instances[i].planner == planner)
            return &job->instances[i];
    return NULL;
}

static cw_status set_parameter(bench *job, bench_instance *instance, const char *name,
                               const cw_scene_setting *setting, cw_error *error)
{
    const cw_plan_parameter parameter = {name, number_in(setting->value)};
    cw_error cause;
    const cw_status status = cw_planner_validate_parameter(instance->planner, &parameter, &cause);
    if (status == CW_ERROR_NOT_FOUND)
        return ignore(job, setting, cause.message);
    if (status != CW_OK)
        return refuse(job, setting, cause.message, error);
    for (size_t i = 0; i < instance->planner->parameter_count; i++)
        if (is(instance->parameters[i].name, name))
            instance->parameters[i].value = parameter.value;
    return CW_OK;
}

static cw_status read_planner(bench *job, const cw_scene_setting *setting, cw_error *error)
{
    if (strncmp(setting->key, "problem.", strlen("problem.")) == 0)
        return ignore(job, setting, "Clearway has no space parameters");
    const char *dot = strchrnul(setting->key, '.');
    const cw_planner_def *planner = find_planner(setting->key, (size_t)(dot - setting->key));
    if (!planner)
        return ignore(job, setting, "Clearway has no such planner");
    if (!*dot || !latest_instance(job, planner))
        CW_TRY(add_instance(job, planner, error));
    if (!*dot)
        return setting->value[0] ? ignore(job, setting, "the planner runs, but takes no value")
                                 : CW_OK;

    bench_instance *instance = latest_instance(job, planner);
    if (!is(dot + 1, "name"))
        return set_parameter(job, instance, dot + 1, setting, error);
    if (setting->value[0])
        (void)snprintf(instance->label, sizeof instance->label, "%s", setting->value);
    return CW_OK;
}

/* The sampler sets the planners' defaults, wherever it stands in the file. */
static cw_status read_planners(bench *job, cw_error *error)
{
    cw_scene_setting setting = CW_SCENE_SETTING_INIT;
    for (size_t i = 0; cw_scene_get_setting(job->setup.scene, i, &setting); i++)
        if (is(setting.section, "problem") && is(setting.key, "sampler"))
            job->uniform = is(setting.value, "uniform");
    bool names_planners = false;
    for (size_t i = 0; cw_scene_get_setting(job->setup.scene, i, &setting); i++)
        if (is(setting.section, "planner")) {
            names_planners = true;
            CW_TRY(read_planner(job, &setting, error));
        }
    if (names_planners && !job->instance_count)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND,
                       "%s: Clearway has none of its planners: see 'clearway plan --list-planners'",
                       job->setup.scene_def.problem_file);
    return names_planners ? CW_OK : add_instance(job, cw_planner_built_in(0), error);
}

cw_status bench_configure(bench *job, cw_error *error)
{
    CW_TRY(read_planners(job, error));
    cw_scene_setting setting = CW_SCENE_SETTING_INIT;
    for (size_t i = 0; cw_scene_get_setting(job->setup.scene, i, &setting); i++) {
        if (is(setting.section, "benchmark"))
            CW_TRY(setting.value[0] ? read_benchmark(job, &setting, error) : CW_OK);
        else if (is(setting.section, "problem"))
            CW_TRY(read_problem(job, &setting, error));
        else if (!is(setting.section, "planner"))
            CW_TRY(ignore(job, &setting, "it is not in [problem], [benchmark] or [planner]"));
    }
    return CW_OK;
}
