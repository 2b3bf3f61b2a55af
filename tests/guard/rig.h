/* A guard on the gantry, whose tool touches the block where |x| and |y| are both at most 0.3. */
#ifndef TESTS_GUARD_RIG_H
#define TESTS_GUARD_RIG_H

#include "guess/gantry.h"

#include <clearway/guard.h>

#define PERIOD 0.001
#define MARGIN 0.05

/* None, a ramp of two ticks, and one of a hundred. */
static const double jerks[] = {0, 2500, 50};

typedef struct rig {
    cw_world *world;
    cw_guard *guard;
    cw_guard_step step;
    double at[2];
} rig;

static inline void limit(gantry *g, double jerk, double tracking)
{
    for (int i = 0; i < 2; i++) {
        g->links[i].max_velocity = 1;
        g->links[i].max_acceleration = 5;
        g->links[i].max_jerk = jerk;
        g->links[i].tracking = tracking;
    }
}

static inline cw_checker *limited_checker(double jerk, double tracking)
{
    gantry *g = gantry_and_block();
    limit(g, jerk, tracking);
    return gantry_checker(g, NULL, MARGIN);
}

/* Takes over the checker. */
static inline rig rig_with(cw_checker *checker, cw_guard_def def, const double *start)
{
    rig r = {cw_checker_world(checker), NULL, CW_GUARD_STEP_INIT, {start[0], start[1]}};
    def.period = def.period > 0 ? def.period : PERIOD;
    ck_assert_int_eq(cw_guard_create(checker, &def, start, &r.guard, NULL), CW_OK);
    cw_checker_destroy(checker);
    return r;
}

static inline rig rig_at(const double *start, double jerk)
{
    return rig_with(limited_checker(jerk, 0), (cw_guard_def)CW_GUARD_DEF_INIT, start);
}

static inline cw_guard_action drive(rig *r, const double *command, int ticks)
{
    for (int i = 0; i < ticks; i++)
        if (cw_guard_tick(r->guard, r->at, command, r->at, &r->step, NULL) != CW_OK)
            ck_abort();
    return r->step.action;
}

#endif
