/* A free state near a given one. All pairs that touch are first allowed to. Then each in turn is
 * checked again, if drawing its joints anew parts it and leaves all other checked pairs apart. */
#include "base/fail.h"
#include "base/random.h"
#include "collide/checker.h"

#include <clearway/link_pairs.h>

#include <stdlib.h>
#include <string.h>

#define FIRST_SPREAD 0.01 /* of a joint's range, or of a turn if that is less */
#define WIDENING 1.04
#define DECIMALS 1e4 /* values are rounded, so that they print exactly */

enum {
    MOST_PAIRS = 1024,
    ATTEMPTS = 256, /* for one pair in one pass */
    REPAIRS = 4     /* draws in an attempt, each for the pair that the last left touching */
};

typedef struct search {
    cw_checker *whole;
    cw_checker *lenient; /* with the pairs below allowed */
    cw_allowed_pair pairs[MOST_PAIRS];
    size_t count;
    double *state;
    cw_random random;
    cw_error *error;
} search;

static cw_status allow_pairs(search *s)
{
    cw_checker_def def = s->whole->def;
    def.backend = def.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
    cw_robot *robot;
    cw_checker_destroy(s->lenient);
    s->lenient = NULL;
    CW_TRY(cw_robot_allow(s->whole->robot, s->pairs, s->count, &robot, s->error));
    const cw_status status = cw_checker_create(robot, s->whole->world, &def, &s->lenient, s->error);
    cw_robot_release(robot);
    return status;
}

/* A link that touches an object counts as touching all. `done` is false if the rest is not free. */
static cw_status list_touching(search *s, bool *done)
{
    static const char any[] = "*";
    const cw_robot *robot = s->whole->robot;
    for (;;) {
        cw_result result = CW_RESULT_INIT;
        CW_TRY(allow_pairs(s));
        CW_TRY(cw_check_state(s->lenient, s->state, &result, s->error));
        *done = result.verdict == CW_VERDICT_FREE;
        if (result.verdict != CW_VERDICT_BLOCKED || s->count == MOST_PAIRS)
            return CW_OK;
        const char *other = cw_robot_link_name(robot, result.other_link);
        const cw_allowed_pair pair = {cw_robot_link_name(robot, result.link), other ? other : any};
        const cw_allowed_pair *last = &s->pairs[s->count - (s->count > 0)];
        if (last->first == pair.first && last->second == pair.second)
            return CW_OK; /* a link that rests on the other cannot be allowed to sink into it */
        s->pairs[s->count++] = pair;
    }
}

static bool carries(const cw_robot *robot, uint32_t upper, uint32_t link)
{
    while (link != CW_NO_INDEX && link != upper)
        link = robot->nodes[link].parent;
    return link == upper;
}

/* Marks the coordinates that move `link` but not `other`, which is CW_NO_INDEX for the world. */
static void mark_between(const cw_robot *robot, uint32_t link, uint32_t other, bool *between)
{
    for (; link != CW_NO_INDEX && !carries(robot, link, other); link = robot->nodes[link].parent)
        if (robot->nodes[link].coordinate != CW_NO_INDEX)
            between[robot->nodes[link].coordinate] = true;
}

static double within(const cw_joint_limits *limits, double value)
{
    return fmin(fmax(value, limits->lower), limits->upper);
}

/* A value past a limit becomes that limit, where links that are drawn too large often just part. */
static double draw(const cw_joint_limits *limits, double near, double spread, cw_random *random)
{
    const double reach =
        cw_random_real(random, 0, spread) * fmin(limits->upper - limits->lower, 2 * M_PI);
    const double value = cw_random_real(random, near - reach, near + reach);
    return within(limits, round(value * DECIMALS) / DECIMALS);
}

static void redraw(search *s, const cw_result *contact, double spread, double *state)
{
    const cw_robot *robot = s->whole->robot;
    bool between[CW_MAX_JOINTS] = {false};
    mark_between(robot, contact->link, contact->other_link, between);
    mark_between(robot, contact->other_link, contact->link, between);
    for (size_t k = 0; k < robot->dof; k++)
        if (between[k] && cw_random_index(&s->random, 4) > 0)
            state[k] = draw(&robot->body.frames.limits[k], s->state[k], spread, &s->random);
}

/* Moves the state to one that the lenient checker finds free, if it can. */
static cw_status seek(search *s, bool *found)
{
    const size_t bytes = s->whole->robot->dof * sizeof *s->state;
    cw_result first = CW_RESULT_INIT;
    CW_TRY(cw_check_state(s->lenient, s->state, &first, s->error));
    *found = first.verdict == CW_VERDICT_FREE;
    for (int n = 0; n < ATTEMPTS && first.verdict == CW_VERDICT_BLOCKED && !*found; n++) {
        double state[CW_MAX_JOINTS];
        cw_result result = first;
        memcpy(state, s->state, bytes);
        for (int k = 0; k < REPAIRS && result.verdict == CW_VERDICT_BLOCKED; k++) {
            redraw(s, &result, fmin(FIRST_SPREAD * pow(WIDENING, n), 2), state);
            CW_TRY(cw_check_state(s->lenient, state, &result, s->error));
        }
        *found = result.verdict == CW_VERDICT_FREE;
        if (*found)
            memcpy(s->state, state, bytes);
    }
    return CW_OK;
}

/* Takes the first pair off the list, and puts it last unless it can be parted. */
static cw_status part_first(search *s)
{
    const cw_allowed_pair pair = s->pairs[0];
    bool parted;
    memmove(s->pairs, s->pairs + 1, --s->count * sizeof *s->pairs);
    CW_TRY(allow_pairs(s));
    CW_TRY(seek(s, &parted));
    if (!parted)
        s->pairs[s->count++] = pair;
    return CW_OK;
}

/* Puts back each value that need not have changed. */
static cw_status restore(search *s, const double *given)
{
    CW_TRY(allow_pairs(s));
    for (size_t k = 0; k < s->whole->robot->dof; k++) {
        const double found = s->state[k];
        cw_result result = CW_RESULT_INIT;
        s->state[k] = given[k];
        if (found != given[k])
            CW_TRY(cw_check_state(s->lenient, s->state, &result, s->error));
        s->state[k] = result.verdict == CW_VERDICT_FREE ? given[k] : found;
    }
    return CW_OK;
}

static cw_status run(search *s)
{
    const cw_robot *robot = s->whole->robot;
    double given[CW_MAX_JOINTS] = {0};
    for (size_t k = 0; k < robot->dof; k++)
        given[k] = s->state[k] = within(&robot->body.frames.limits[k], s->state[k]);
    bool listed;
    CW_TRY(list_touching(s, &listed));
    if (!listed || s->count == 0)
        return CW_OK;
    for (size_t before = SIZE_MAX; s->count < before;) {
        before = s->count;
        for (size_t n = 0; n < before; n++)
            CW_TRY(part_first(s));
    }
    return restore(s, given);
}

cw_status cw_find_free_state(cw_checker *checker, double *state, cw_result *result, cw_error *error)
{
    CW_TRY(cw_checker_begin(checker, result, error));
    CW_TRY(cw_robot_validate_state(checker->robot, state, error));
    if (cw_robot_motion(checker->robot) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is not an arm");
    search s = {.whole = checker, .state = state, .random = {1}, .error = error};
    const cw_status status = run(&s);
    cw_checker_destroy(s.lenient);
    return status == CW_OK ? cw_check_state(checker, state, result, error) : status;
}
