/* Samples of a subchain's states, and branch and bound over boxes of them. */
#include "collide/pairs/range.h"

#include "base/fail.h"
#include "base/random.h"
#include "collide/pairs/box_bounds.h"
#include "collide/pairs/sunk.h"

enum {
    SAMPLED_MOTIONS = 24,
    APPROACH_ROUNDS = 8, /* for every second one of those */
    SAMPLED_STATES = 4096,
    ALWAYS_TOLERANCES = 10,
    ALWAYS_DOF = 2, /* with more, a proof from contact alone takes too many boxes */
    ALWAYS_STEPS = 1 << 21,
    STEPS_A_JOINT = 1, /* that a test of balls costs */
    MOST_DEPTH = 256
};

typedef struct search {
    cw_subchain *chain;
    cw_joint_box box; /* at hand */
    uint64_t last_step;
    cw_pair_kind kind; /* it goes on while this is what it set out to prove */
    double *collision;
} search;

/* Settles the box at hand, or else gives the coordinate along which to halve it. */
typedef cw_status box_test(search *s, uint32_t *split);

static cw_status branch(search *s, box_test *test, int depth)
{
    const cw_pair_kind goal = s->kind;
    uint32_t k = CW_NO_INDEX;
    if (s->chain->work >= s->last_step || depth == MOST_DEPTH)
        s->kind = CW_PAIR_UNDECIDED;
    else
        CW_TRY(test(s, &k));
    if (s->kind != goal || k == CW_NO_INDEX)
        return CW_OK;
    const double lower = s->box.lower[k], upper = s->box.upper[k], middle = (lower + upper) / 2;
    s->box.upper[k] = middle;
    CW_TRY(branch(s, test, depth + 1));
    s->box.upper[k] = upper;
    s->box.lower[k] = middle;
    if (s->kind == goal)
        CW_TRY(branch(s, test, depth + 1));
    s->box.lower[k] = lower;
    return CW_OK;
}

static void search_begin(search *s, cw_subchain *chain, double beyond_limits)
{
    s->chain = chain;
    for (size_t k = 0; k < chain->dof; k++) {
        s->box.lower[k] = chain->lower[k] - beyond_limits;
        s->box.upper[k] = chain->upper[k] + beyond_limits;
    }
}

/* Sets `kind` and `collision` if the motion has a contact. */
static cw_status seek_contact(cw_subchain *chain, const double *from, const double *to,
                              cw_pair_kind *kind, double *collision)
{
    cw_result result;
    CW_TRY(cw_subchain_check(chain, from, to, 0, &result));
    if (result.verdict != CW_VERDICT_BLOCKED)
        return CW_OK;
    *kind = CW_PAIR_SOMETIMES;
    for (size_t k = 0; k < chain->dof; k++)
        collision[k] = from[k] + result.time * (to[k] - from[k]);
    return CW_OK;
}

static cw_status test_balls(search *s, uint32_t *split)
{
    const cw_pair_setting *setting = s->chain->setting;
    const double required = setting->margin + 2 * setting->tolerance;
    const cw_ball_bound balls = cw_bound_by_balls(s->chain, &s->box);
    s->chain->work += STEPS_A_JOINT * s->chain->joint_count;
    if (balls.gap_lower > required)
        return CW_OK;
    *split = balls.split;
    if (s->chain->dof == 0 || !(balls.centre_gap > required + setting->tolerance))
        s->kind = CW_PAIR_UNDECIDED;
    return CW_OK;
}

/* Not inlined, so that its arrays are not on the stack at each depth. */
static __attribute__((noinline)) cw_status test_apart(search *s, uint32_t *split)
{
    cw_subchain *chain = s->chain;
    const double tolerance = chain->setting->tolerance;
    double from[CW_MAX_JOINTS], to[CW_MAX_JOINTS];
    const cw_sweep_bound sweep = cw_bound_by_sweep(chain, &s->box, from, to);
    cw_result result;
    CW_TRY(cw_subchain_check(chain, from, to, sweep.moved_upper + 2 * tolerance, &result));
    if (result.verdict == CW_VERDICT_FREE)
        return CW_OK;
    *split = sweep.split;
    if (sweep.moved_upper < tolerance)
        s->kind = CW_PAIR_UNDECIDED;
    return seek_contact(chain, from, to, &s->kind, s->collision);
}

/* Balls settle links that are far apart, with many joints between. They get half of the work. */
cw_status cw_range_prove_never(cw_subchain *chain, uint64_t work_limit, cw_pair_kind *kind,
                               double *collision)
{
    box_test *const tests[] = {test_balls, test_apart};
    const uint64_t began = chain->work;
    *kind = CW_PAIR_UNDECIDED;
    for (int n = 0; n < 2 && chain->whole_range && *kind == CW_PAIR_UNDECIDED; n++) {
        search s = {.kind = CW_PAIR_NEVER};
        s.collision = collision;
        search_begin(&s, chain, 2 * CW_LIMIT_ROUNDING);
        s.last_step = began + work_limit / (n == 0 ? 2 : 1);
        CW_TRY(branch(&s, tests[n], 0));
        *kind = s.kind;
    }
    return CW_OK;
}

/* Half of the states have some joints at their limits or at rest, where designs put what is
 * special. */
static void random_state(const cw_subchain *chain, cw_random *random, double *state)
{
    const size_t choices = cw_random_index(random, 2) ? 5 : 1;
    for (size_t k = 0; k < chain->dof; k++) {
        const double lower = chain->lower[k], upper = chain->upper[k];
        const double any = cw_random_real(random, lower, upper);
        const double values[] = {any, any, lower, upper, fmin(fmax(chain->rest[k], lower), upper)};
        state[k] = values[cw_random_index(random, choices)];
    }
}

cw_status cw_range_sample(cw_subchain *chain, cw_pair_kind *kind, double *collision)
{
    cw_random random = {1};
    *kind = CW_PAIR_UNDECIDED;
    CW_TRY(seek_contact(chain, chain->lower, chain->upper, kind, collision));
    for (int n = 0; n < SAMPLED_MOTIONS && chain->dof > 1 && *kind == CW_PAIR_UNDECIDED; n++) {
        double from[CW_MAX_JOINTS], to[CW_MAX_JOINTS];
        random_state(chain, &random, from);
        random_state(chain, &random, to);
        for (int round = 0; n % 2 && round < APPROACH_ROUNDS; round++)
            cw_subchain_approach(chain, to);
        CW_TRY(seek_contact(chain, from, to, kind, collision));
    }
    return CW_OK;
}

/* Leaves `kind` alone unless the links are more than a tolerance apart in the state. Any nearer, no
 * check need call them free. */
static cw_status seek_gap(cw_subchain *chain, const double *state, cw_pair_kind *kind,
                          cw_result *result)
{
    CW_TRY(cw_subchain_check(chain, state, state, chain->setting->tolerance, result));
    if (result->verdict != CW_VERDICT_BLOCKED)
        *kind = result->verdict == CW_VERDICT_FREE ? CW_PAIR_SOMETIMES : CW_PAIR_UNDECIDED;
    return CW_OK;
}

/* The links part by no more than the box moves a point of their contact. A witness is already up to
 * two tolerances apart. */
static __attribute__((noinline)) cw_status test_together(search *s, uint32_t *split)
{
    cw_subchain *chain = s->chain;
    double centre[CW_MAX_JOINTS];
    cw_result result;
    uint32_t widest;
    cw_box_centre(chain, &s->box, centre);
    CW_TRY(seek_gap(chain, centre, &s->kind, &result));
    const double moved = cw_point_moved_upper(chain, &s->box, result.robot_point, &widest);
    if (!(moved < (ALWAYS_TOLERANCES - 2) * chain->setting->tolerance))
        *split = widest;
    return CW_OK;
}

/* A ball that is deeper in the other link than the box moves its centre still meets that link. */
static __attribute__((noinline)) cw_status test_sunk(search *s, uint32_t *split)
{
    cw_subchain *chain = s->chain;
    const double tolerance = chain->setting->tolerance;
    double centre[CW_MAX_JOINTS];
    uint32_t widest;
    cw_box_centre(chain, &s->box, centre);
    const cw_sunk_point sunk = cw_deepest_point(chain, centre);
    chain->work += STEPS_A_JOINT * chain->joint_count;
    if (!(sunk.depth_lower > tolerance))
        s->kind = CW_PAIR_UNDECIDED;
    else if (!(cw_point_moved_upper(chain, &s->box, sunk.point, &widest) < sunk.depth_lower))
        *split = widest;
    return CW_OK;
}

static cw_status prove_always(cw_subchain *chain, box_test *test, cw_pair_kind *kind)
{
    search s = {.kind = CW_PAIR_ALWAYS, .last_step = chain->work + ALWAYS_STEPS};
    search_begin(&s, chain, 0);
    CW_TRY(branch(&s, test, 0));
    *kind = s.kind;
    return CW_OK;
}

cw_status cw_range_test_always(cw_subchain *chain, cw_pair_kind *kind, bool *proved)
{
    cw_random random = {1};
    *kind = CW_PAIR_ALWAYS;
    *proved = false;
    for (int n = 0; n < SAMPLED_STATES && *kind == CW_PAIR_ALWAYS; n++) {
        double state[CW_MAX_JOINTS];
        cw_result result;
        random_state(chain, &random, state);
        CW_TRY(seek_gap(chain, state, kind, &result));
    }
    if (*kind != CW_PAIR_ALWAYS || !chain->whole_range)
        return CW_OK;
    cw_pair_kind found;
    CW_TRY(prove_always(chain, test_sunk, &found));
    if (found != CW_PAIR_ALWAYS && chain->dof <= ALWAYS_DOF)
        CW_TRY(prove_always(chain, test_together, &found));
    *proved = found == CW_PAIR_ALWAYS;
    *kind = found == CW_PAIR_SOMETIMES ? found : *kind;
    return CW_OK;
}
