#include "cli/hints.h"

#include "cli/arm.h"
#include "cli/rest.h"
#include "cli/witness.h"

#include <clearway/inspect.h>
#include <clearway/mask.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_OTHER_PAIRS = 32,
    BASE_OFFSETS = 4 /* each twice the last: some bases' meshes end a few mm below their origin */
};

/* A --rest that may help. Its names last until the checker's next query. */
typedef struct wanted_rest {
    uint32_t link;
    const char *name, *support;
    double height;
} wanted_rest;

/* The name of the other body of a witness. */
static const char *other_of(const cw_checker *checker, const cw_result *result)
{
    return result->other_link == CW_NO_INDEX
               ? cw_checker_object_name(checker, result->object)
               : cw_robot_link_name(cw_checker_robot(checker), result->other_link);
}

/* A robot that rests, in a world of its own. */
typedef struct trial {
    cw_robot *robot;
    cw_world *world;
    cw_checker_def def;
    uint32_t link;
    const char *support;
} trial;

/* Gives the verdict on the resting pair. If another pair blocks the state, that is put out of the
 * way, and the verdict is `undecided`. */
static cw_verdict try_once(trial *t, const double *state)
{
    cw_checker *checker = NULL;
    cw_result result = CW_RESULT_INIT;
    if (cw_checker_create(t->robot, t->world, &t->def, &checker, NULL) != CW_OK ||
        cw_check_state(checker, state, &result, NULL) != CW_OK ||
        result.verdict == CW_VERDICT_UNDECIDED) {
        cw_checker_destroy(checker);
        return CW_VERDICT_BLOCKED;
    }
    const char *met = other_of(checker, &result);
    if (met && (result.link != t->link || strcmp(met, t->support) != 0)) {
        const cw_allowed_pair pair = {cw_robot_link_name(t->robot, result.link), met};
        cw_robot *freer;
        if (result.other_link == CW_NO_INDEX && strcmp(met, t->support) != 0) {
            (void)cw_world_remove(t->world, met, NULL);
        } else if (cw_robot_allow(t->robot, &pair, 1, &freer, NULL) == CW_OK) {
            cw_robot_release(t->robot);
            t->robot = freer;
        }
        result.verdict = CW_VERDICT_UNDECIDED;
    }
    cw_checker_destroy(checker);
    return result.verdict;
}

static cw_status add_rest(const cw_robot *robot, const wanted_rest *rest, cw_robot **out)
{
    return cw_robot_rest(robot, cw_robot_link_name(robot, rest->link), rest->support,
                         (const double[]){0, 0, rest->height}, out, NULL);
}

static cw_checker_def trial_def(const cw_checker *checker)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    cw_checker_get_def(checker, &def);
    def.backend = CW_BACKEND_SCALAR;
    return def;
}

/* Whether the link is clear of its support in this state, once it rests on it. */
static bool rest_parts_them(const cw_checker *checker, const wanted_rest *rest, const double *state)
{
    trial t = {.def = trial_def(checker), .link = rest->link, .support = rest->support};
    cw_verdict verdict = CW_VERDICT_UNDECIDED;
    if (add_rest(cw_checker_robot(checker), rest, &t.robot) == CW_OK &&
        cw_world_copy(cw_checker_world(checker), &t.world, NULL) == CW_OK)
        for (int i = 0; i <= MOST_OTHER_PAIRS && verdict == CW_VERDICT_UNDECIDED; i++)
            verdict = try_once(&t, state);
    cw_world_release(t.world);
    cw_robot_release(t.robot);
    return verdict == CW_VERDICT_FREE;
}

static bool is_touching(const cw_checker *checker, const cw_result *result)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return result->reason != CW_REASON_CONTACT || result->distance <= info.tolerance;
}

/* Whether the two bodies that block a state seem to rest on each other. Of two links, only a held
 * object is taken to rest. Where a margin alone may be the cause, so is a link that never moves,
 * and only such a link is offered a greater offset. Without a `state`, any held object may rest. */
static bool find_rest(const cw_checker *checker, const cw_result *result, const double *state,
                      wanted_rest *rest)
{
    const cw_robot *robot = cw_checker_robot(checker);
    const bool itself = result->other_link != CW_NO_INDEX, arm = cli_is_arm(robot);
    const bool swap = itself && cli_arm_link(robot, result->other_link).attached;
    const uint32_t link = swap ? result->other_link : result->link;
    const cw_link_def def = cli_arm_link(robot, link);
    const bool stands = arm && !itself && !cli_arm_link_moves(robot, def.name);
    *rest = (wanted_rest){
        link, arm ? def.name : "robot",
        swap ? cw_robot_link_name(robot, result->link) : other_of(checker, result), CW_REST_OFFSET};
    if (!rest->support || !(def.attached || stands || (!itself && is_touching(checker, result))))
        return false;
    const cw_rest *given = cw_robot_find_rest(robot, link, rest->support);
    if (!state)
        return def.attached && !itself && !given;
    for (int i = 0; i < (stands ? BASE_OFFSETS : 1); i++) {
        rest->height = ldexp(CW_REST_OFFSET, i);
        if ((!given || (stands && rest->height > cli_rest_depth(given))) &&
            rest_parts_them(checker, rest, state))
            return true;
    }
    return false;
}

static void print_option(FILE *stream, const wanted_rest *rest)
{
    (void)fprintf(stream, " --rest '%s:%s", rest->name, rest->support);
    if (rest->height > CW_REST_OFFSET)
        (void)fprintf(stream, "=%g", rest->height);
    (void)fputc('\'', stream);
}

/* Prints the options for `rest` and for those that are wanted once it is there, as a base has one
 * for each wheel. Returns how many. */
static int print_options(FILE *stream, const cw_checker *checker, wanted_rest rest,
                         const double *state)
{
    const cw_checker_def def = trial_def(checker);
    cw_checker *latest = NULL;
    int count = 0;
    for (bool more = true; more && count < MOST_OTHER_PAIRS; count++) {
        print_option(stream, &rest);
        cw_robot *robot = NULL;
        cw_checker *next = NULL;
        cw_result result = CW_RESULT_INIT;
        more = state &&
               add_rest(cw_checker_robot(latest ? latest : checker), &rest, &robot) == CW_OK &&
               cw_checker_create(robot, cw_checker_world(checker), &def, &next, NULL) == CW_OK &&
               cw_check_state(next, state, &result, NULL) == CW_OK &&
               result.verdict == CW_VERDICT_BLOCKED && find_rest(next, &result, state, &rest);
        cw_robot_release(robot);
        cw_checker_destroy(latest);
        latest = next;
    }
    cw_checker_destroy(latest);
    return count;
}

/* `how` stands between the two names, and `after` ends the line. */
static void suggest_rests(const cw_checker *checker, const wanted_rest *rest, const double *state,
                          const char *how, const char *where, const char *after)
{
    char *options = NULL;
    size_t size;
    FILE *stream = open_memstream(&options, &size);
    if (!stream)
        return;
    const int count = print_options(stream, checker, *rest, state);
    if (fclose(stream) == 0)
        cli_say("'%s' %s '%s' at the %s: if it rests there%s, add%s%s", rest->name, how,
                rest->support, where, count > 1 ? ", and these others rest too" : "", options,
                after);
    free(options);
}

void cli_suggest(const cw_checker *checker, const cw_result *result, const double *state,
                 const char *where)
{
    if (result->verdict != CW_VERDICT_BLOCKED || cli_is_breach(result))
        return;
    const cw_robot *robot = cw_checker_robot(checker);
    const cw_link_def link = cli_arm_link(robot, result->link);
    const char *other = other_of(checker, result);
    const bool touches = is_touching(checker, result), itself = result->other_link != CW_NO_INDEX;
    const bool may_allow =
        cli_is_arm(robot) && touches && other && (itself || !cli_arm_link_moves(robot, link.name));
    wanted_rest rest;
    if (link.attached && other && strcmp(link.name, other) == 0)
        cli_say("'%s' is attached, and is in the world too: while it is held, leave it out of the "
                "world",
                other);
    else if (find_rest(checker, result, state, &rest))
        suggest_rests(checker, &rest, state,
                      rest.height > CW_REST_OFFSET ? "is sunk into"
                      : touches                    ? "touches"
                                                   : "is too near",
                      where, may_allow ? "; --allow would let it go to any depth" : "");
    else if (may_allow)
        cli_say("'%s' touches '%s' at the %s: if they are meant to touch, add --allow '%s:%s'",
                link.name, other, where, link.name, other);
    if (touches && itself && !link.attached && !cli_arm_link(robot, result->other_link).attached)
        cli_say("'clearway info --robot URDF' lists all pairs that touch and a free state, and its "
                "--write-srdf exempts those that always do");
}

/* 0 unless the object is a cloud. */
static double point_radius_of(const cw_world *world, const char *name)
{
    cw_object_info object = CW_OBJECT_INFO_INIT;
    cw_shape_info shape = CW_SHAPE_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(world, i, &object); i++)
        if (strcmp(object.name, name) == 0)
            cw_shape_get_info(object.shape, &shape);
    return shape.point_radius;
}

static void suggest_for_cloud(const cli_setup *setup, const char *cloud, bool moves)
{
    const double radius = point_radius_of(setup->info.world, cloud);
    if (radius == 0)
        return;
    const double reach = radius + setup->checker_def.margin;
    cw_filter_def filter = CW_FILTER_DEF_INIT;
    cw_error ignored; /* the option has been read before */
    (void)cli_amount(setup->arm.arguments, "cloud-padding", false, &filter.padding, &ignored);
    if (!cli_value(setup->arm.arguments, "cloud-joints"))
        cli_say("if the robot itself is in '%s', remove it with --cloud-joints \"STATE\", its "
                "state when the cloud was taken",
                cloud);
    else if (moves && reach >= filter.padding)
        cli_say("points within %g of the robot were removed, but with their radii and the margin, "
                "the rest reach up to %.3g: see --point-radius and --cloud-padding",
                filter.padding, reach);
}

static void suggest_for_unknown(const cli_setup *setup, const char *map)
{
    const char *extension = strrchr(map, '.');
    if (!extension || strcasecmp(extension, ".cwmap") != 0) {
        cli_say("unknown space in '%s' blocks, though MoveIt takes it as free: --unknown-free does "
                "that too, and then allows for no unseen obstacle",
                map);
        return;
    }
    if (setup->scene_def.map_time)
        cli_say("cells that were free may have expired by --map-time %.15g", setup->map_time);
    cli_say("a camera cannot see the space that the robot stands in: if it is empty, make the map "
            "with %s",
            cli_is_arm(setup->info.robot) ? "--robot-clearance, or with a larger one" : "--free");
}

void cli_suggest_for_start(const cli_setup *setup, const cw_result *result, const double *state)
{
    const cw_robot *robot = setup->info.robot;
    const bool in_world = result->verdict == CW_VERDICT_BLOCKED && !cli_is_breach(result) &&
                          result->other_link == CW_NO_INDEX;
    const char *object = in_world ? other_of(setup->checker, result) : NULL;
    if (object) {
        const bool moves = !cli_is_arm(robot) ||
                           cli_arm_link_moves(robot, cw_robot_link_name(robot, result->link));
        if (result->reason != CW_REASON_UNKNOWN)
            suggest_for_cloud(setup, object, moves);
        else if (moves)
            suggest_for_unknown(setup, object);
    }
    cli_suggest(setup->checker, result, state, "start");
}
