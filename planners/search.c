#include "search.h"

#include "core/fail.h"

#include <string.h>
#include <time.h>

static const double report_interval = 0.02; /* seconds */

double cw_search_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void report(cw_search *search, double now)
{
    cw_plan_info progress = search->info;
    const double solved = search->solved > 0 ? search->solved : now;
    progress.plan_seconds = solved - search->began;
    progress.simplify_seconds = now - solved;
    search->cancelled = !search->request->callback(search->request->context, &progress);
    search->next_report = cw_search_clock() + report_interval;
}

bool cw_search_goes_on(cw_search *search)
{
    if (search->status != CW_OK || search->cancelled)
        return false;
    const double now = cw_search_clock();
    if (search->request->callback && now >= search->next_report)
        report(search, now);
    return !search->cancelled && now - search->began < search->request->time_limit;
}

bool cw_search_allocated(cw_search *search, bool succeeded)
{
    if (!succeeded && search->status == CW_OK)
        search->status = CW_OUT_OF_MEMORY(search->error, "planning");
    return succeeded;
}

double cw_search_parameter(const cw_search *search, const char *name, double fallback)
{
    const cw_plan_request *request = search->request;
    for (size_t i = request->parameter_count; i-- > 0;)
        if (strcmp(request->parameters[i].name, name) == 0)
            return request->parameters[i].value;
    return fallback;
}

static bool is_free(cw_search *search, const double *from, const double *to)
{
    if (search->status != CW_OK)
        return false;
    cw_result result = CW_RESULT_INIT;
    search->info.checks++;
    search->status = to ? cw_check_motion(search->checker, from, to, &result, search->error)
                        : cw_check_state(search->checker, from, &result, search->error);
    return search->status == CW_OK && result.verdict == CW_VERDICT_FREE;
}

bool cw_search_state_is_free(cw_search *search, const double *state)
{
    return is_free(search, state, NULL);
}

bool cw_search_motion_is_free(cw_search *search, const double *from, const double *to)
{
    return is_free(search, from, to);
}
