#include "planners/tool/constraints.h"

#include "base/sized.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_INTERVALS = 1 << 16 /* tried on one curve */
};

static const double briefest_interval = 0x1p-30;

cw_status cw_constraints_init(cw_constraints *set, const cw_robot *arm, const cw_constraint *defs,
                              size_t count, const double *start, cw_error *error)
{
    *set = (cw_constraints){.arm = arm};
    if (count == 0)
        return CW_OK;
    if (!defs)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the constraints are NULL");
    set->regions = calloc(count, sizeof *set->regions);
    if (!set->regions)
        return CW_OUT_OF_MEMORY(error, "for constraints");
    for (; set->count < count; set->count++)
        CW_TRY(cw_region_init(&set->regions[set->count], arm, &defs[set->count], start, error));
    return CW_OK;
}

void cw_constraints_free(cw_constraints *set)
{
    free(set->regions);
    *set = (cw_constraints){0};
}

double cw_constraints_slack(const cw_constraints *set, const double *state)
{
    double slack = 1;
    for (size_t i = 0; i < set->count; i++)
        slack = fmin(slack, cw_region_locate(&set->regions[i], set->arm, state).slack);
    return slack;
}

/* Every time up to *time is proved. The interval after it halves until it is proved too, and then
 * doubles. */
static cw_verdict prove_region(const cw_constraints *set, const cw_region *region,
                               const cw_joint_curve *curve, double *time)
{
    double state[CW_MAX_JOINTS], span = 1;
    cw_standing ends[2] = {cw_region_locate(region, set->arm, curve->points)};
    *time = 0;
    if (ends[0].slack < set->reserve)
        return CW_VERDICT_BLOCKED;
    for (int tries = 0; tries < MOST_INTERVALS && span >= briefest_interval; tries++) {
        const double end = fmin(*time + span, 1);
        cw_joint_curve_at(curve, end, state);
        ends[1] = cw_region_locate(region, set->arm, state);
        if (ends[1].slack < set->reserve) {
            *time = end;
            return CW_VERDICT_BLOCKED;
        }
        const cw_link_rates rates = cw_chain_rates_upper(&region->chain, curve, *time, end);
        if (!cw_region_holds(region, set->reserve, ends, &rates)) {
            span = (end - *time) / 2;
            continue;
        }
        if (end == 1)
            return CW_VERDICT_FREE;
        *time = end;
        ends[0] = ends[1];
        span *= 2;
    }
    return CW_VERDICT_UNDECIDED;
}

static cw_constraint_result all_proved(void)
{
    cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
    result.verdict = CW_VERDICT_FREE;
    return result;
}

cw_constraint_result cw_constraints_prove_curve(const cw_constraints *set, const double *points,
                                                uint32_t degree)
{
    cw_constraint_result result = CW_CONSTRAINT_RESULT_INIT;
    for (; result.constraint < set->count; result.constraint++) {
        const cw_joint_curve curve = {points, cw_robot_dof(set->arm), degree};
        result.verdict = prove_region(set, &set->regions[result.constraint], &curve, &result.time);
        if (result.verdict != CW_VERDICT_FREE)
            return result;
    }
    return all_proved();
}

static cw_constraint_result prove_short_way(const cw_constraints *set, const double *from,
                                            const double *to)
{
    const size_t dof = cw_robot_dof(set->arm);
    double ends[2 * CW_MAX_JOINTS];
    memcpy(ends, from, dof * sizeof *ends);
    memcpy(ends + dof, to, dof * sizeof *ends);
    cw_robot_unwind(set->arm, ends, 2);
    return cw_constraints_prove_curve(set, ends, 1);
}

bool cw_constraints_allow_motion(const cw_constraints *set, const double *from, const double *to)
{
    return set->count == 0 || prove_short_way(set, from, to).verdict == CW_VERDICT_FREE;
}

cw_constraint_result cw_constraints_prove_path(const cw_constraints *set, const double *states,
                                               size_t count)
{
    if (count == 1)
        return cw_constraints_prove_curve(set, states, 0);
    for (size_t i = 0; set->count > 0 && i + 1 < count; i++) {
        const double *from = states + i * cw_robot_dof(set->arm);
        const double *to = from + cw_robot_dof(set->arm);
        cw_constraint_result result = cw_constraints_prove_curve(set, from, 1);
        if (result.verdict == CW_VERDICT_FREE &&
            cw_robot_long_step(set->arm, from, to) != CW_NO_INDEX)
            result = prove_short_way(set, from, to);
        result.segment = i;
        if (result.verdict != CW_VERDICT_FREE)
            return result;
    }
    return all_proved();
}

cw_constraint_result cw_constraints_prove_trajectory(const cw_constraints *set,
                                                     const cw_trajectory *trajectory)
{
    double points[(CW_MAX_DEGREE + 1) * CW_MAX_JOINTS];
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    for (size_t i = 0; set->count > 0 && i < cw_trajectory_segment_count(trajectory); i++) {
        const uint32_t degree = cw_trajectory_control_points(trajectory, i, points);
        cw_constraint_result result = cw_constraints_prove_curve(set, points, degree);
        if (result.verdict == CW_VERDICT_FREE)
            continue;
        const double seconds = def.point_count > 1 ? def.times[i + 1] - def.times[i] : 0;
        result.segment = i;
        result.time = def.times[i] + result.time * seconds;
        return result;
    }
    return all_proved();
}

static cw_status clear_result(cw_constraint_result *result, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_constraint_result, result, error);
    *result = (cw_constraint_result)CW_CONSTRAINT_RESULT_INIT;
    return CW_OK;
}

cw_status cw_check_path_constraints(const cw_robot *arm, const double *states, size_t state_count,
                                    const cw_constraint *constraints, size_t count,
                                    cw_constraint_result *result, cw_error *error)
{
    CW_TRY(clear_result(result, error));
    if (!arm || !states || state_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       arm ? "the path has no states" : "the arm is NULL");
    for (size_t i = 0; i < state_count; i++) {
        cw_error cause;
        if (cw_robot_validate_state(arm, states + i * cw_robot_dof(arm), &cause) != CW_OK)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "state %zu: %s", i, cause.message);
    }
    cw_constraints set;
    const cw_status status = cw_constraints_init(&set, arm, constraints, count, states, error);
    if (status == CW_OK)
        *result = cw_constraints_prove_path(&set, states, state_count);
    cw_constraints_free(&set);
    return status;
}

cw_status cw_check_trajectory_constraints(const cw_trajectory *trajectory,
                                          const cw_constraint *constraints, size_t count,
                                          cw_constraint_result *result, cw_error *error)
{
    CW_TRY(clear_result(result, error));
    if (!trajectory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the trajectory is NULL");
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    cw_constraints set;
    const cw_status status = cw_constraints_init(&set, cw_trajectory_robot(trajectory), constraints,
                                                 count, def.positions, error);
    if (status == CW_OK)
        *result = cw_constraints_prove_trajectory(&set, trajectory);
    cw_constraints_free(&set);
    return status;
}
