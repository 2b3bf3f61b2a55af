/* Levenberg-Marquardt, with a damping in proportion to the squared error: steps stay below a few
 * radians far from the goal or near a singularity, and converge quadratically otherwise. */
#include "planners/ik/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 100,
    PATIENCE = 4 /* steps without progress */
};

static const double converged_cost = 1e-18; /* squared radians */
static const double progress = 0.85;        /* of the least cost so far */
static const double damping_share = 0.1;    /* of the cost */
static const double least_damping = 1e-11;  /* keeps dependent equations solvable in doubles */

bool cw_ik_descent_init(cw_ik_descent *descent, const cw_ik_joints *joints, size_t most)
{
    const size_t rows = 6 * most;
    *descent = (cw_ik_descent){.joints = joints, .equations.length = joints->length};
    descent->normal = calloc(rows * (rows + joints->dof), sizeof(double));
    if (descent->normal)
        descent->equations.slopes = descent->normal + rows * rows;
    return descent->normal;
}

void cw_ik_descent_free(cw_ik_descent *descent)
{
    free(descent->normal);
}

double cw_ik_cost(const cw_ik_equations *equations)
{
    return equations->position / (equations->length * equations->length) + equations->orientation;
}

static void set_equations(cw_ik_descent *descent, const double *state, double slack)
{
    cw_ik_equations *equations = &descent->equations;
    equations->count = 0;
    equations->position = equations->orientation = 0;
    for (size_t i = 0; i < descent->count; i++)
        cw_ik_add_equations(descent->joints->robot, &descent->targets[i], state, slack, equations);
}

bool cw_ik_is_met(cw_ik_descent *descent, const double *state)
{
    set_equations(descent, state, 1);
    return descent->equations.count == 0;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Solves (J J' + damping) x = errors by Cholesky's method. The diagonal holds reciprocals. */
static void solve_normal(cw_ik_descent *descent, double damping, double *x)
{
    const cw_ik_equations *equations = &descent->equations;
    const size_t count = equations->count, dof = descent->joints->dof;
    for (size_t i = 0; i < count; i++) {
        double *row = descent->normal + i * count;
        for (size_t j = 0; j <= i; j++) {
            const double *above = descent->normal + j * count;
            const double rest = dot(equations->slopes + i * dof, equations->slopes + j * dof, dof) -
                                dot(row, above, j);
            row[j] = j < i ? rest * above[j] : 1 / sqrt((rest > 0 ? rest : 0) + damping);
        }
        x[i] = (equations->errors[i] - dot(row, x, i)) * row[i];
    }
    for (size_t i = count; i-- > 0;) {
        const double *row = descent->normal + i * count;
        x[i] *= row[i];
        for (size_t j = 0; j < i; j++)
            x[j] -= row[j] * x[i];
    }
}

static void scale_column(cw_ik_descent *descent, size_t joint, double factor)
{
    for (size_t i = 0; i < descent->equations.count; i++)
        descent->equations.slopes[i * descent->joints->dof + joint] *= factor;
}

/* Writes the state after a step. A joint that is at a limit, and would be pushed past it, is taken
 * out of the equations; the step is then not the best, and it returns false. */
static bool try_step(cw_ik_descent *descent, double damping, const double *state, double *next)
{
    const cw_ik_equations *equations = &descent->equations;
    const size_t dof = descent->joints->dof;
    double *x = descent->multipliers;
    solve_normal(descent, damping, x);
    bool is_best = true;
    for (size_t k = 0; k < dof; k++) {
        const cw_ik_joint *joint = &descent->joints->items[k];
        double change = 0;
        for (size_t i = 0; i < equations->count; i++)
            change -= equations->slopes[i * dof + k] * x[i];
        const double wanted = state[k] + change * joint->unit;
        next[k] = cw_ik_within_limits(joint, wanted);
        if (next[k] == state[k] && wanted != state[k]) {
            scale_column(descent, k, 0);
            is_best = false;
        }
    }
    return is_best;
}

static void take_step(cw_ik_descent *descent, double cost, double *state)
{
    const size_t dof = descent->joints->dof;
    for (size_t k = 0; k < dof; k++)
        if (descent->joints->items[k].slides)
            scale_column(descent, k, descent->joints->items[k].unit);
    double next[CW_MAX_JOINTS];
    for (size_t tries = 0; tries <= dof; tries++)
        if (try_step(descent, damping_share * cost + least_damping, state, next))
            break;
    memcpy(state, next, dof * sizeof *state);
}

bool cw_ik_descend(cw_ik_descent *descent, double slack, double *state)
{
    double least = INFINITY;
    for (int step = 0, idle = 0; step < MOST_STEPS; step++) {
        set_equations(descent, state, slack);
        const double cost = cw_ik_cost(&descent->equations);
        if (cost <= converged_cost)
            return true;
        if (cost < progress * least) {
            least = cost;
            idle = 0;
        } else if (++idle == PATIENCE) {
            break;
        }
        take_step(descent, cost, state);
    }
    return false;
}
