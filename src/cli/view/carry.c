#include "cli/view/carry.h"

#include <clearway/pick.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct words {
    cw_pick_def pick;
    double times[2];
    const char *supports[CLI_MOST_REPEATS];
} words;

/* `text` is cut apart. */
static bool split(char *text, words *found)
{
    static const char blanks[] = " \t,";
    char *colon = strchr(text, ':'), *rest;
    if (!colon)
        return false;
    for (*colon = '\0'; *text == ' ';)
        text++;
    for (char *end = colon; end > text && end[-1] == ' ';)
        *--end = '\0';
    found->pick.object = text;
    found->pick.link = strtok_r(colon + 1, blanks, &rest);
    for (int i = 0; i < 2; i++) {
        char *word = strtok_r(NULL, blanks, &rest), *end = NULL;
        found->times[i] = word ? strtod(word, &end) : NAN;
        if (!word || *end || !isfinite(found->times[i]))
            return false;
    }
    found->pick.supports = found->supports;
    for (const char *word; (word = strtok_r(NULL, blanks, &rest));) {
        if (found->pick.support_count == CLI_MOST_REPEATS)
            return false;
        found->supports[found->pick.support_count++] = word;
    }
    return true;
}

/* The point that is at a time, or that begins a pause which holds it. */
static cw_status find_point(const cw_trajectory *trajectory, double time, size_t *point,
                            double *state, cw_error *error)
{
    const double same_time = 5e-4; /* as reports round it */
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    *point = 0;
    while (*point + 1 < def.point_count && def.times[*point + 1] <= time + same_time)
        ++*point;
    double later[CW_MAX_JOINTS];
    cw_trajectory_sample(trajectory, def.times[*point], state, NULL, NULL);
    cw_trajectory_sample(trajectory, time, later, NULL, NULL);
    for (size_t i = 0; i < cw_robot_dof(cw_trajectory_robot(trajectory)); i++)
        if (fabs(time - def.times[*point]) > same_time && fabs(later[i] - state[i]) > 1e-9)
            return CLI_MISUSE(error, "at %g s the arm is moving: give a time of a point or a pause",
                              time);
    return CW_OK;
}

/* Makes a checker for the arm as it is once it has picked the object up or, if it holds that, put
 * it down. */
static cw_status change_hands(const cli_setup *setup, const cw_checker *from,
                              const cw_pick_def *pick, const double *state, cw_checker **out,
                              cw_error *error)
{
    const cw_robot *arm = cw_checker_robot(from);
    cw_robot *changed = NULL;
    cw_world *world;
    CW_TRY(cw_world_copy(cw_checker_world(from), &world, error));
    cw_status status = from == setup->checker
                           ? cw_robot_pick(arm, world, pick, state, &changed, error)
                           : cw_robot_place(arm, world, pick->object, state, &changed, error);
    if (status == CW_OK)
        status = cw_checker_create(changed, world, &setup->checker_def, out, error);
    cw_robot_release(changed);
    cw_world_release(world);
    return status;
}

static cw_status open_stages(view_carry *carry, cli_setup *setup, const cw_trajectory *trajectory,
                             cw_error *error)
{
    words given = {.pick = CW_PICK_DEF_INIT};
    double(*states)[CW_MAX_JOINTS] = carry->states;
    if (!trajectory)
        return CLI_MISUSE(error, "it needs a trajectory, whose times it speaks of");
    if (!split(carry->text, &given) || given.times[0] > given.times[1])
        return CLI_MISUSE(error, "it must be \"OBJECT: LINK FROM TO\", with rising times in "
                                 "seconds, and then the names of what the object may rest on");
    CW_TRY(find_point(trajectory, given.times[0], &carry->first, states[0], error));
    CW_TRY(find_point(trajectory, given.times[1], &carry->last, states[1], error));
    CW_TRY(change_hands(setup, carry->before, &given.pick, states[0], &carry->holding, error));
    CW_TRY(change_hands(setup, carry->holding, &given.pick, states[1], &carry->after, error));
    cw_assumptions_destroy(setup->assumptions);
    return cw_checker_assumptions(carry->holding, &setup->assumptions, error);
}

cw_status view_carry_open(view_carry *carry, const char *option, cli_setup *setup,
                          const cw_trajectory *trajectory, cw_error *error)
{
    carry->before = setup->checker;
    carry->text = strdup(option);
    if (!carry->text)
        return CW_OUT_OF_MEMORY(error, "reading the options");
    cw_error cause;
    const cw_status status = open_stages(carry, setup, trajectory, &cause);
    return status == CW_OK ? CW_OK
                           : CW_FAIL(error, status, "--carry '%s': %s", option, cause.message);
}

void view_carry_close(view_carry *carry)
{
    cw_checker_destroy(carry->holding);
    cw_checker_destroy(carry->after);
    free(carry->text);
}

cw_checker *view_carry_checker(const view_carry *carry, size_t segment)
{
    if (segment < carry->first)
        return carry->before;
    return segment < carry->last ? carry->holding : carry->after;
}

void view_carry_place(const view_carry *carry, size_t segment, double *poses)
{
    if (segment >= carry->first && segment < carry->last)
        return;
    const cw_robot *holding = cw_checker_robot(carry->holding);
    const size_t own_links = cw_robot_link_count(cw_checker_robot(carry->before));
    for (size_t link = own_links; link < cw_robot_link_count(holding); link++)
        cw_robot_jacobian(holding, carry->states[segment >= carry->first], (uint32_t)link, NULL,
                          poses + 7 * link, NULL);
}
