/* A guard between an arm and whatever commands it: a policy, a joystick or a servo loop.
 * It is no certified safety device.
 *
 * Each tick it gives one setpoint. The arm is taken to go straight in joint space from one to the
 * next, within its tracking errors (see cw_link_def). The first, second and third differences of
 * the setpoints keep to its limits on velocity, acceleration and jerk. The guard takes a new step
 * only if that and a stop after it are proved free, so it always has a proved way to come to rest.
 *
 * A guard serves one thread at a time, but for cw_guard_refresh. */
#ifndef CLEARWAY_GUARD_H
#define CLEARWAY_GUARD_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

typedef struct cw_guard cw_guard;

typedef struct cw_guard_def {
    size_t struct_size;
    double period; /* seconds from tick to tick; it has no default */
    /* Tree and leaf steps for all the proofs of one tick. 0 picks 4 million for each second of the
     * period, which takes most of it, and at least 4,000. With 0, a tick that starts at rest may
     * also take up to a million, and so be late, where the arm could not otherwise move. */
    uint64_t work_limit;
    /* By default a tick takes up any change of the world, for which it locks the world and may
     * allocate. With this, it does neither, and sees a change only after cw_guard_refresh. */
    bool manual_refresh;
} cw_guard_def;

#define CW_GUARD_DEF_INIT CW_SIZED(cw_guard_def, 0.0, 0, false)

/* Where a setpoint comes from. With the first two, it is the next of the last stop. */
typedef enum cw_guard_action {
    /* Nothing is proved. The world has changed so that the stop is not free, the arm touches
     * something, or it is farther from the last setpoint than its tracking errors. */
    CW_GUARD_UNPROVED = 0,
    CW_GUARD_STOPPED, /* it brakes or stands, on a proved stop */
    CW_GUARD_SLOWED,  /* it goes less far than the limits allow, since that was not proved */
    CW_GUARD_LIMITED, /* it heads for the command as fast as the limits allow */
    CW_GUARD_PASSED   /* it is the command, but for a continuous joint's whole turns */
} cw_guard_action;

typedef struct cw_guard_step {
    size_t struct_size;
    cw_guard_action action;
    bool at_rest; /* the stop has ended, at this setpoint */
    /* The arm was found within a margin, so this step is proved with a smaller one. An arm that
     * started there keeps its least clearance. One that an object has come near may only leave. */
    bool too_near;
    /* Why the command or the stop was refused, or else `free`. Its `time` means nothing. The reason
     * is CW_REASON_BAD_STATE for a command or a state that is not finite, and CW_REASON_TRACKING if
     * the arm has strayed. */
    cw_result obstruction;
    const char *object; /* the name of obstruction.object, or NULL; it lasts until the next tick */
    uint64_t work;      /* steps that this tick took */
} cw_guard_step;

#define CW_GUARD_STEP_INIT                                                                         \
    CW_SIZED(cw_guard_step, CW_GUARD_UNPROVED, false, false, CW_RESULT_INIT, NULL, 0)

/* A word for an action, such as "passed". The string is static. */
CW_API const char *cw_guard_action_name(cw_guard_action action);

/* Makes a guard for an arm that is at rest at `state`, which is its first setpoint. It has the
 * robot, world, margins and tolerance of `checker`, and then does without it. It runs on the
 * calling thread's core. The caller destroys it. Fails with CW_ERROR_ARGUMENT (a rigid robot, or a
 * joint with no limit on its acceleration, say) or CW_ERROR_MEMORY. */
CW_API cw_status cw_guard_create(const cw_checker *checker, const cw_guard_def *def,
                                 const double *state, cw_guard **out, cw_error *error);

CW_API void cw_guard_destroy(cw_guard *guard);

/* Writes the setpoint for the arm to reach one period from now. Send every one.
 *
 * `state` is where the arm is measured to be, or NULL to take it that it has followed. `command` is
 * the state that is wanted, near or far, or NULL to stop. A continuous joint goes to it the short
 * way. `setpoint` may be either array.
 *
 * It allocates nothing, but see cw_guard_def.manual_refresh. If it cannot take up a changed world,
 * it fails as a query does, and the setpoint is the next of the last stop. */
CW_API cw_status cw_guard_tick(cw_guard *guard, const double *state, const double *command,
                               double *setpoint, cw_guard_step *step, cw_error *error);

/* Starts again with the arm at rest at `state`, as after it was moved by hand. Fails with
 * CW_ERROR_ARGUMENT. */
CW_API cw_status cw_guard_reset(cw_guard *guard, const double *state, cw_error *error);

/* With `manual_refresh`, prepares the world as it now is for the next tick; otherwise it does
 * nothing. Any thread may call it at any time, and no tick waits for it. Fails as a query does, and
 * until one succeeds, each tick then fails too and follows the last stop. */
CW_API cw_status cw_guard_refresh(cw_guard *guard, cw_error *error);

CW_END_DECLS

#endif
