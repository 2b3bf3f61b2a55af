/* The clearances that the page plots, each within a limit of work.
 *
 * Where many pairs of triangles are about equally near, as between two rings, finding the least
 * distance means measuring them all. Proving a smaller distance passes over most of them, so where
 * the work runs out, the page gets the largest distance that could be proved. */
#include "cli/view/view.h"

#include "cli/witness.h"

#include <math.h>

enum {
    GROWTH = 4,      /* of the distance, from one search to the next, until one runs out of work */
    BISECTIONS = 4,  /* after that */
    SPARE_PARTS = 16 /* one search may take one of so many parts of the spare work */
};

static cw_checker_info info_of(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return info;
}

static cw_status create_limited(const view_query *query, double margin, uint64_t work_limit,
                                cw_checker **out, cw_error *error)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = margin;
    def.tolerance = info_of(query->checker).tolerance;
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    def.work_limit = work_limit;
    return cw_checker_create(cw_checker_robot(query->checker), cw_checker_world(query->checker),
                             &def, out, error);
}

static cw_status create_with_spare(const view_query *query, double margin, cw_checker **out,
                                   cw_error *error)
{
    return create_limited(query, margin, query->work_limit + *query->spare_work / SPARE_PARTS, out,
                          error);
}

/* Takes what the checker did beyond the query's own limit off the spare work. */
static void destroy_and_charge(const view_query *query, cw_checker *checker)
{
    const cw_checker_info info = info_of(checker);
    const uint64_t steps = info.tree_steps + info.leaf_steps;
    const uint64_t extra = steps > query->work_limit ? steps - query->work_limit : 0;
    *query->spare_work -= extra < *query->spare_work ? extra : *query->spare_work;
    cw_checker_destroy(checker);
}

static cw_status search(cw_checker *checker, const view_query *query, double limit, double *lower,
                        cw_error *error)
{
    return query->curve ? cw_check_trajectory_clearance(checker, query->curve, limit, lower, error)
                        : cw_check_clearance(checker, query->from, query->to, limit, lower, error);
}

/* Raises the bound, in a search for each distance that is tried. A search gives that distance if
 * it is proved, less if it finds the clearance itself, and 0 if it runs out of work. */
static cw_status raise_bound(cw_checker *checker, const view_query *query, double limit,
                             view_clearance *clearance, cw_error *error)
{
    double distance = fmin(GROWTH * info_of(checker).tolerance, limit / 2), unproved = INFINITY;
    for (int bisections = 0; bisections <= BISECTIONS && clearance->coarse;) {
        double lower;
        CW_TRY(search(checker, query, distance, &lower, error));
        clearance->lower = fmax(clearance->lower, lower);
        clearance->coarse = lower == 0 || lower == distance;
        if (lower == 0)
            unproved = distance;
        else if (isinf(unproved) && GROWTH * distance >= limit)
            unproved = limit;
        bisections += !isinf(unproved);
        distance = isinf(unproved) ? GROWTH * distance : (clearance->lower + unproved) / 2;
    }
    return CW_OK;
}

/* Contact gives 0, as a search does that runs out of work. Only a witness tells them apart. */
static cw_status measure_fully(cw_checker *checker, const view_query *query, double limit,
                               view_clearance *clearance, cw_error *error)
{
    cw_result result = CW_RESULT_INIT;
    CW_TRY(search(checker, query, limit, &clearance->lower, error));
    if (clearance->lower == 0)
        CW_TRY(query->curve ? cw_check_trajectory(checker, query->curve, NULL, &result, error)
                            : cw_check_motion(checker, query->from, query->to, &result, error));
    const bool touches =
        result.verdict == CW_VERDICT_BLOCKED && result.reason < CW_REASON_JOINT_LIMIT;
    clearance->coarse = clearance->lower == 0 && !touches;
    return CW_OK;
}

cw_status view_measure(const view_query *query, double limit, view_clearance *clearance,
                       cw_error *error)
{
    cw_checker *checker;
    CW_TRY(create_with_spare(query, 0, &checker, error));
    cw_status status = measure_fully(checker, query, limit, clearance, error);
    destroy_and_charge(query, checker);
    if (status != CW_OK || !clearance->coarse)
        return status;
    CW_TRY(create_limited(query, 0, query->work_limit, &checker, error));
    status = raise_bound(checker, query, limit, clearance, error);
    cw_checker_destroy(checker);
    return status;
}

/* A margin just above the clearance blocks the state, with the nearest points as its witness. */
cw_status view_add_nearest(json_t *frame, const view_query *query, double clearance,
                           cw_error *error)
{
    const cw_checker_info info = info_of(query->checker);
    cw_checker *wider;
    CW_TRY(
        create_with_spare(query, clearance + 2 * info.tolerance + info.uncertainty, &wider, error));
    cw_result result = CW_RESULT_INIT;
    const cw_status status = cw_check_state(wider, query->from, &result, error);
    if (status == CW_OK && result.verdict == CW_VERDICT_BLOCKED && result.distance > 0)
        cli_json_set(frame, "nearest", cli_witness_json(wider, &result));
    destroy_and_charge(query, wider);
    return status;
}
