#include "planners/tool/projection.h"

#include "base/fail.h"

#include <clearway/planner.h>

#include <stdlib.h>
#include <string.h>

_Static_assert(CW_MAX_CONSTRAINTS < CW_MAX_JOINED_GOALS, "a descent takes them with a goal");

cw_status cw_projection_create(const cw_robot *arm, const cw_constraint *defs, size_t count,
                               const double *start, cw_projection **out, cw_error *error)
{
    cw_projection *p = *out = calloc(1, sizeof *p);
    if (!p)
        return CW_OUT_OF_MEMORY(error, "for constraints");
    if (count > CW_MAX_CONSTRAINTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a plan has %zu constraints; the limit is %d", count,
                       CW_MAX_CONSTRAINTS);
    CW_TRY(cw_constraints_init(&p->constraints, arm, defs, count, start, error));
    for (size_t i = 0; i < count; i++) {
        if (defs[i].kind == CW_CONSTRAINT_LINE)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "a plan takes no line among its constraints: set `linear`");
        const cw_pose_goal goal = cw_region_goal(&p->constraints.regions[i]);
        CW_TRY(cw_ik_read_goals(arm, &goal, 1, &p->targets[i], error));
    }
    cw_ik_joints_init(&p->joints, arm, p->targets, count, start);
    if (!cw_ik_descent_init(&p->descent, &p->joints, CW_MAX_JOINED_GOALS))
        return CW_OUT_OF_MEMORY(error, "for constraints");
    p->descent.targets = p->targets;
    return CW_OK;
}

void cw_projection_destroy(cw_projection *projection)
{
    if (!projection)
        return;
    cw_ik_descent_free(&projection->descent);
    cw_constraints_free(&projection->constraints);
    free(projection);
}

bool cw_project(cw_projection *projection, double slack, double *state)
{
    if (cw_constraints_slack(&projection->constraints, state) >= slack)
        return true;
    projection->descent.count = projection->constraints.count;
    (void)cw_ik_descend(&projection->descent, 1 - slack, state);
    return cw_constraints_slack(&projection->constraints, state) > projection->constraints.reserve;
}

/* A state that is barely inside is kept only if none is found that is well inside. */
bool cw_projection_adjust_goal(cw_projection *projection, const cw_ik_target *goals, size_t count,
                               double *state)
{
    static const double shares[] = {0.5, CW_IK_MOST_SLACK}; /* of all the tolerances */
    const double slack = cw_constraints_slack(&projection->constraints, state);
    const size_t own = projection->constraints.count, size = projection->joints.dof * sizeof *state;
    if (slack >= 1 - shares[0])
        return true;
    double moved[CW_MAX_JOINTS];
    memcpy(moved, state, size);
    for (int i = 0; i < (slack > 0 ? 1 : 2) && own + count <= CW_MAX_JOINED_GOALS; i++) {
        memcpy(projection->targets + own, goals, count * sizeof *goals);
        projection->descent.count = own + count;
        if (cw_ik_descend(&projection->descent, shares[i], moved)) {
            memcpy(state, moved, size);
            return true;
        }
    }
    projection->refused_goal |= !(slack > 0);
    return slack > 0;
}
