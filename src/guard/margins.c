#include "guard/margins.h"

#include <string.h>

/* Beyond the margins, in tolerances. A state that is proved with one of these is sure to be proved
 * with the one before. */
#define ROUNDING_ROOM 0.125 /* setpoints are rounded, and so beside the proved motions */
#define LEAVING_ROOM 1.25
#define STOPPING_ROOM 3.25
#define STARTING_ROOM 4.25
#define AMPLE_ROOM 5.0
#define GAINED_ROOM 8.0 /* more than the arm has where a margin was lowered or raised */

/* Room between a resting pair is counted in at most this share of the offset, so that it fits. */
#define REST_SHARE 0.1

/* How far past its end a stop is tested, in tolerances. Testing a little past it keeps an arm that
 * presses on from where rounding decides the verdict. One that has room far past it is leaving. */
#define NEAR_AHEAD 0.5
static const double FAR_AHEAD[] = {32, 128, 512};

/* In tolerances: the lengths of a corridor that are tried in turn. */
static const double CORRIDOR_LENGTHS[] = {2, 8, 32, 128, 512, 2048};

/* How far each joint is moved, in tolerances, to see whether that gains room. */
#define TRIAL_TRAVEL 128.0

static double asked_margin(const cw_guard_prover *prover, int side)
{
    return side == CW_FROM_SELF ? cw_checker_self_margin(prover->checker)
                                : prover->checker->def.margin;
}

void cw_margins_restore(cw_guard_prover *prover)
{
    for (int side = 0; side < CW_MARGINS; side++)
        prover->margins[side] = prover->kept[side] = asked_margin(prover, side);
    prover->has_begun = false;
}

bool cw_margins_are_lowered(const cw_guard_prover *prover)
{
    return prover->margins[CW_FROM_WORLD] < asked_margin(prover, CW_FROM_WORLD) ||
           prover->margins[CW_FROM_SELF] < asked_margin(prover, CW_FROM_SELF);
}

/* A traversal in double may follow that in float, so each gets half of the work that is left. */
static bool prove(cw_guard_prover *prover, const cw_segment_def *def, const double *margins,
                  double room)
{
    const cw_checker *checker = prover->checker;
    const uint64_t done = prover->work.tree_steps + prover->work.leaf_steps;
    if (done + 2 > prover->work_limit) {
        prover->result = CW_NO_RESULT;
        prover->result.reason = CW_REASON_WORK_LIMIT;
        return false;
    }
    cw_query query = checker->query;
    const double spare = room * query.tolerance;
    const double least = fmax(ROUNDING_ROOM * query.tolerance, query.rest_margin);
    query.margin = fmax(margins[CW_FROM_WORLD] + spare, least);
    query.self_margin = fmax(margins[CW_FROM_SELF] + spare, least);
    query.rest_margin = fmax(fmin(spare, room * REST_SHARE * query.most_lift), least);
    query.beyond = query.most_lift + fmax(query.self_margin - query.margin, 0);
    query.work_limit = (prover->work_limit - done) / 2;
    checker->cpu->answer(&query, checker->float_pass, def, CW_GOAL_ANY, &prover->result,
                         &prover->work);
    return prover->result.verdict == CW_VERDICT_FREE;
}

static bool prove_line(cw_guard_prover *prover, const double *from, const double *to, double room)
{
    cw_segment_def def = segment_between(from, to);
    def.as_written = true;
    return prove(prover, &def, prover->margins, room);
}

static bool prove_state(cw_guard_prover *prover, const double *state, const double *margins,
                        double room)
{
    const cw_segment_def def = segment_between(state, state);
    return prove(prover, &def, margins, room);
}

/* With a margin on one side alone. */
static bool prove_side(cw_guard_prover *prover, const double *state, int side, double margin)
{
    double margins[CW_MARGINS] = {-INFINITY, -INFINITY};
    margins[side] = margin;
    return prove_state(prover, state, margins, 0);
}

/* Bisects for the clearance of a state that touches nothing. Where that runs out of work, it
 * returns false, and the margin is left for the next tick to go on from. */
static bool lower(cw_guard_prover *prover, const double *state, int side, double room)
{
    const double tolerance = prover->checker->query.tolerance;
    double *margin = &prover->margins[side];
    double clear = 0, blocked = *margin + room * tolerance;
    if (prove_side(prover, state, side, blocked))
        return true;
    while (prover->result.verdict != CW_VERDICT_UNDECIDED) {
        *margin = fmin(*margin, blocked);
        if (blocked - clear <= tolerance) {
            *margin = clear - AMPLE_ROOM * tolerance;
            return true;
        }
        const double middle = (clear + blocked) / 2;
        if (prove_side(prover, state, side, middle))
            clear = middle;
        else
            blocked = middle;
    }
    return false;
}

/* Whether a side lacks the room for a stop wherever one joint takes the arm, as with a hub that
 * turns just outside the margin. No stop would ever be accepted. */
static bool stays_cramped(cw_guard_prover *prover, const double *state, int side)
{
    const cw_robot *robot = prover->checker->robot;
    const double tolerance = prover->checker->query.tolerance;
    const double wanted = prover->margins[side] + STARTING_ROOM * tolerance;
    double moved[CW_MAX_JOINTS];
    for (size_t trial = 0; trial <= 2 * robot->dof; trial++) {
        memcpy(moved, state, robot->dof * sizeof *state);
        const size_t i = trial ? (trial - 1) / 2 : 0;
        if (trial && robot->coordinates[i].lever > 0)
            moved[i] +=
                (trial % 2 ? 1 : -1) * TRIAL_TRAVEL * tolerance / robot->coordinates[i].lever;
        prove_side(prover, moved, side, wanted);
        if (prover->result.verdict != CW_VERDICT_BLOCKED)
            return false;
    }
    return true;
}

bool cw_margins_fit(cw_guard_prover *prover, const double *state)
{
    const double none[CW_MARGINS] = {0, 0};
    bool fits = prove_state(prover, state, prover->margins, LEAVING_ROOM) ||
                (prove_state(prover, state, none, ROUNDING_ROOM) &&
                 lower(prover, state, CW_FROM_WORLD, LEAVING_ROOM) &&
                 lower(prover, state, CW_FROM_SELF, LEAVING_ROOM));
    for (int side = 0; side < CW_MARGINS && fits && !prover->has_begun; side++)
        fits = !stays_cramped(prover, state, side) || lower(prover, state, side, STARTING_ROOM);
    if (fits && !prover->has_begun)
        memcpy(prover->kept, prover->margins, sizeof prover->kept);
    prover->has_begun |= fits;
    return fits;
}

static bool prove_stop(cw_guard_prover *prover, const cw_stop *stop, double tick,
                       const double *margins, double room)
{
    cw_stop_motions motions;
    cw_stop_get_motions(stop, prover->checker->robot->dof, tick, &motions);
    for (size_t i = 0; i < motions.count; i++)
        if (!prove(prover, &motions.defs[i], margins, room))
            return false;
    return true;
}

static bool try_margin(cw_guard_prover *prover, const cw_stop *stop, double tick, int side,
                       double margin, double room)
{
    double margins[CW_MARGINS] = {-INFINITY, -INFINITY};
    margins[side] = margin;
    if (!prove_stop(prover, stop, tick, margins, room))
        return false;
    prover->margins[side] = margin;
    prover->kept[side] = fmax(prover->kept[side], margin);
    return true;
}

/* By doubling steps and then halving ones, to within a tolerance. */
static void raise_side(cw_guard_prover *prover, const cw_stop *stop, double tick, int side)
{
    const double asked = asked_margin(prover, side), *margin = &prover->margins[side];
    if (*margin < prover->kept[side])
        try_margin(prover, stop, tick, side, prover->kept[side], LEAVING_ROOM);
    if (*margin == asked || try_margin(prover, stop, tick, side, asked, AMPLE_ROOM))
        return;
    bool doubles = true;
    for (int power = 0; power >= 0; power += doubles ? 1 : -1) {
        const double next = *margin + ldexp(prover->checker->query.tolerance, power);
        const bool holds = next < asked && try_margin(prover, stop, tick, side, next, AMPLE_ROOM);
        doubles = doubles && holds;
    }
}

void cw_margins_raise(cw_guard_prover *prover, const cw_stop *stop, double tick)
{
    for (int side = 0; side < CW_MARGINS; side++)
        raise_side(prover, stop, tick, side);
}

bool cw_prove_stop(cw_guard_prover *prover, const cw_stop *stop, double tick)
{
    return prove_stop(prover, stop, tick, prover->margins, ROUNDING_ROOM);
}

static void look_ahead(const cw_guard_prover *prover, const cw_stop *stop, double ahead,
                       double *state)
{
    const cw_robot *robot = prover->checker->robot;
    double speed = 0;
    for (size_t i = 0; i < robot->dof; i++)
        speed += fabs(stop->direction[i]) * robot->coordinates[i].lever;
    const double length = ahead * prover->checker->query.tolerance;
    for (size_t i = 0; i < robot->dof; i++)
        state[i] = stop->end[i] + (speed > 1e-100 ? stop->direction[i] / speed * length : 0);
}

/* Whether a state has the room for a stop, or else more than the arm has. */
static bool gains_room(cw_guard_prover *prover, const double *state)
{
    const double gain = (GAINED_ROOM - STOPPING_ROOM) * prover->checker->query.tolerance;
    double wanted[CW_MARGINS];
    for (int side = 0; side < CW_MARGINS; side++)
        wanted[side] = fmin(prover->margins[side] + gain, prover->kept[side]);
    return prove_state(prover, state, wanted, STOPPING_ROOM);
}

/* Whether the line that a stop ends on goes on from `near` to such a state. */
static bool is_leaving(cw_guard_prover *prover, const cw_stop *stop, const double *near)
{
    double far[CW_MAX_JOINTS];
    for (size_t i = 0; i < sizeof FAR_AHEAD / sizeof *FAR_AHEAD; i++) {
        look_ahead(prover, stop, FAR_AHEAD[i], far);
        if (gains_room(prover, far))
            return prove_line(prover, near, far, LEAVING_ROOM);
    }
    return false;
}

/* One proof serves both the line that a stop brakes on and the room past its end. */
bool cw_prove_roomy_stop(cw_guard_prover *prover, const cw_stop *stop)
{
    double near[CW_MAX_JOINTS];
    look_ahead(prover, stop, NEAR_AHEAD, near);
    cw_stop_motions motions;
    cw_stop_get_motions(stop, prover->checker->robot->dof, -1, &motions);
    motions.defs[0].to = near;
    return prove(prover, &motions.defs[0], prover->kept, STOPPING_ROOM) &&
           (motions.count == 1 || prove(prover, &motions.defs[1], prover->margins, ROUNDING_ROOM));
}

cw_stop_proof cw_prove_new_stop(cw_guard_prover *prover, const cw_stop *stop, bool may_be_cramped)
{
    double near[CW_MAX_JOINTS];
    look_ahead(prover, stop, NEAR_AHEAD, near);
    const bool has_room = prove_state(prover, near, prover->kept, STOPPING_ROOM);
    const cw_result lack = prover->result;
    if (!has_room && !(may_be_cramped && is_leaving(prover, stop, near))) {
        if (prover->result.verdict != CW_VERDICT_UNDECIDED)
            prover->result = lack;
        return CW_STOP_REFUSED;
    }
    if (!cw_prove_stop(prover, stop, -1))
        return CW_STOP_REFUSED;
    prover->has_begun = true;
    return has_room ? CW_STOP_ROOMY : CW_STOP_CRAMPED;
}

/* The arm may stop anywhere in it, so all but its very start has room to leave. */
void cw_prove_corridor(cw_guard_prover *prover, cw_corridor *corridor)
{
    const double tolerance = prover->checker->query.tolerance;
    double from[CW_MAX_JOINTS], to[CW_MAX_JOINTS];
    cw_corridor_point(corridor, NEAR_AHEAD * tolerance, from);
    if (!prove_line(prover, corridor->origin, from, ROUNDING_ROOM))
        return;
    for (size_t i = 0; i < sizeof CORRIDOR_LENGTHS / sizeof *CORRIDOR_LENGTHS; i++) {
        cw_corridor_point(corridor, CORRIDOR_LENGTHS[i] * tolerance, to);
        if (!prove_line(prover, from, to, LEAVING_ROOM))
            return;
        if (gains_room(prover, to))
            corridor->length = CORRIDOR_LENGTHS[i] * tolerance;
        memcpy(from, to, corridor->dof * sizeof *to);
    }
}
