#include "cli/check/movers.h"

#include "cli/witness.h"

#include <clearway/inspect.h>

#include <stdlib.h>
#include <string.h>

const cli_option check_mover_options[] = {
    {"moving", "[NAME=]SHAPE:TRACK[@POSE]...", "an object that follows timed poses", 0},
    {"other-arm", "[NAME=]URDF:TRAJECTORY[@POSE]...", "another arm, with its base at POSE", 0},
    {"other-hold", "NAME:JOINT=VALUE...", "as --hold, for another arm", 0},
    {"other-tracking", "NAME:E...", "as --tracking, for another arm", 0},
    {0}};

static cw_status blame(const check_mover *mover, const cw_error *cause, cw_error *error)
{
    return CW_FAIL(error, cause->status, "--%s '%s': %s", mover->is_arm ? "other-arm" : "moving",
                   mover->value, cause->message);
}

static cw_status read_kind(check_movers *movers, const cli_arguments *arguments, bool arms,
                           cw_error *error)
{
    const char *values[CLI_MOST_REPEATS];
    const size_t count = cli_values(arguments, arms ? "other-arm" : "moving", values);
    for (size_t i = 0; i < count; i++) {
        check_mover *mover = &movers->each[movers->count++];
        cw_error cause;
        if (check_mover_parse(mover, arms, values[i], &cause) != CW_OK)
            return blame(mover, &cause, error);
        movers->names[movers->count - 1] = mover->name;
    }
    return CW_OK;
}

/* A setting with a slip in its arm's name would otherwise go unused. */
static cw_status require_arms(const check_movers *movers, const cli_arguments *arguments,
                              const char *option, cw_error *error)
{
    const char *settings[CLI_MOST_REPEATS];
    const size_t count = cli_values(arguments, option, settings);
    for (size_t i = 0; i < count; i++) {
        size_t arm = 0;
        while (arm < movers->count && !check_mover_setting(&movers->each[arm], settings[i]))
            arm++;
        if (arm == movers->count)
            return CLI_MISUSE(error, "--%s '%s' must begin with the name of an --other-arm and ':'",
                              option, settings[i]);
    }
    return CW_OK;
}

cw_status check_movers_read(check_movers *movers, cli_setup *setup, const cli_arguments *arguments,
                            cw_error *error)
{
    movers->met = CW_NO_INDEX;
    CW_TRY(read_kind(movers, arguments, false, error));
    CW_TRY(read_kind(movers, arguments, true, error));
    CW_TRY(require_arms(movers, arguments, "other-hold", error));
    CW_TRY(require_arms(movers, arguments, "other-tracking", error));
    setup->arm.movers = movers->names;
    setup->arm.mover_count = movers->count;
    if (movers->count > 0 && cli_value(arguments, "proof"))
        return CLI_MISUSE(error, "a proof file cannot hold things that move: leave out --proof, or "
                                 "--moving and --other-arm");
    if (movers->count > 0 && cli_value(arguments, "motions"))
        return CLI_MISUSE(error, "--moving and --other-arm need times, which --motions lack");
    return CW_OK;
}

/* A witness or an allowed pair must name one thing. */
static cw_status require_own_name(const check_movers *movers, size_t index, const cw_world *world,
                                  cw_error *error)
{
    const char *name = movers->names[index];
    bool taken = false;
    for (size_t i = 0; i < index; i++)
        taken |= strcmp(movers->names[i], name) == 0;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(world, i, &object); i++)
        taken |= strcmp(object.name, name) == 0;
    return taken ? CLI_MISUSE(error, "the name '%s' is taken: put 'NAME=' first", name) : CW_OK;
}

typedef enum topic {
    HELD,
    UNCHECKED,
    HOLLOW,
    TOPICS
} topic;

static bool is_hollow(const cw_shape *shape, double tolerance)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    return (contents.kind == CW_SHAPE_MESH && contents.surfaces) ||
           cw_shape_open_shell_count(shape, tolerance) > 0;
}

/* Writes ", " and the link's name, if the topic is true of it. */
static void name_link(FILE *list, topic about, const check_mover *mover, const cw_link_def *link,
                      double tolerance)
{
    bool hollow = false;
    for (size_t i = 0; about == HOLLOW && i < link->part_count; i++)
        hollow |= is_hollow(link->parts[i].shape, tolerance);
    if (about == HELD && link->held && link->kind != CW_JOINT_FIXED)
        cli_print(list, ", '%s' of '%s' at %g", link->joint, mover->name, link->offset);
    else if (hollow && !mover->is_arm)
        cli_print(list, ", '%s'", mover->name);
    else if (hollow || (about == UNCHECKED && link->geometry == CW_LINK_VISUAL_LEFT_OUT))
        cli_print(list, ", '%s' of '%s'", link->name, mover->name);
}

static cw_status note_topic(const check_movers *movers, cli_setup *setup, topic about,
                            cw_error *error)
{
    static const char *const sentences[TOPICS] = {
        "These joints of other arms are held",
        "These links of other arms have only a visual shape, which is not checked",
        "These moving meshes are surfaces or have open shells, so a body wholly inside is free"};
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    char *names = NULL;
    size_t size = 0;
    FILE *list = open_memstream(&names, &size);
    if (!list)
        return CW_OUT_OF_MEMORY(error, "listing assumptions");
    for (const check_mover *mover = movers->each; mover < movers->each + movers->count; mover++)
        for (size_t i = 0; i < cw_robot_link_count(mover->robot); i++) {
            const cw_link_def link = cli_arm_link(mover->robot, i);
            name_link(list, about, mover, &link, info.tolerance);
        }
    cw_status status = fclose(list) == 0 ? CW_OK : CW_OUT_OF_MEMORY(error, "listing assumptions");
    if (status == CW_OK && size > 0)
        status = cli_setup_note(setup, error, "%s: %s.", sentences[about], names + 2);
    free(names);
    return status;
}

cw_status check_movers_load(check_movers *movers, cli_setup *setup, const cw_trajectory *trajectory,
                            cw_error *error)
{
    if (movers->count == 0)
        return CW_OK;
    if (!trajectory)
        return CLI_MISUSE(error, "a path needs times to be checked against --moving or "
                                 "--other-arm: give it a 'time' column");
    const double began = cw_clock();
    for (size_t i = 0; i < movers->count; i++) {
        cw_error cause;
        if (require_own_name(movers, i, setup->info.world, &cause) != CW_OK ||
            check_mover_load(&movers->each[i], setup, &movers->defs[i], &cause) != CW_OK)
            return blame(&movers->each[i], &cause, error);
    }
    setup->load_seconds += cw_clock() - began;
    CW_TRY(cli_setup_note(setup, error,
                          "All clocks start together, and each body stands still before its first "
                          "point and after its last."));
    CW_TRY(cli_setup_note(setup, error,
                          "The things that move are not checked against the world, each other, "
                          "themselves or their own limits."));
    for (topic about = 0; about < TOPICS; about++)
        CW_TRY(note_topic(movers, setup, about, error));
    return CW_OK;
}

bool check_movers_block(const check_movers *movers, const cw_result *result)
{
    return movers->met != CW_NO_INDEX && result->verdict == CW_VERDICT_BLOCKED &&
           !cli_is_breach(result);
}

/* NULL for an object. */
static const char *link_met(const check_movers *movers, const cw_result *result)
{
    const check_mover *mover = &movers->each[movers->met];
    return mover->is_arm ? cw_robot_link_name(mover->robot, result->other_link) : NULL;
}

void check_movers_print(const check_movers *movers, const cw_checker *checker,
                        const cw_result *result)
{
    printf("at %.6g s, ", result->time);
    cli_witness_print_contact(stdout, checker, result, link_met(movers, result),
                              movers->names[movers->met]);
}

json_t *check_movers_json(const check_movers *movers, const cw_checker *checker,
                          const cw_result *result)
{
    json_t *json = cli_witness_json(checker, result);
    cli_json_set(json, "object", cli_json_text(movers->names[movers->met]));
    cli_json_set(json, "other_link", cli_json_text(link_met(movers, result)));
    return json;
}

void check_movers_close(check_movers *movers)
{
    for (size_t i = 0; i < movers->count; i++)
        check_mover_close(&movers->each[i]);
}
