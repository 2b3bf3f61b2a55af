#include "cli/constraints.h"

#include "cli/attach.h"
#include "cli/names.h"

#include <math.h>
#include <string.h>

const cli_option cli_constraint_options[] = {
    {"linear", NULL, "the tool goes straight to its goal, and turns evenly", 0},
    {"line-link", "LINK", "the link that goes straight, if no pose names one", 0},
    {"line-distance", "D", "how far it may be from the line (0.001)", 0},
    {"line-angle", "A", "how far it may be turned from the line's pose (0.01)", 0},
    {"upright", "LINK...", "what is upright at the start stays so, as a cup must", 0},
    {"keep-axis", "\"LINK: X Y Z\"...", "its axis points as at the start, or along a further X Y Z",
     0},
    {"keep-orientation", "LINK...", "it is turned as at the start, or \"LINK: qx qy qz qw\"", 0},
    {"keep-angle", "A", "how far those three may stray, in radians (0.05)", 0},
    {0}};

/* Reads LINK or "LINK: NUMBERS"; *numbers is NULL for the former. A name may hold colons too. */
static cw_status read_link(const cw_robot *arm, const char *text, const char **link,
                           const char **numbers, cw_error *error)
{
    text += strspn(text, " \t");
    const char *colon = cw_robot_find_link(arm, text) == CW_NO_INDEX ? strrchr(text, ':') : NULL;
    *numbers = colon && colon[1 + strspn(colon + 1, " \t")] ? colon + 1 : NULL;
    return cli_read_link(arm, text, colon ? (size_t)(colon - text) : strlen(text), link, error);
}

static cw_status read_bare_link(const cw_robot *arm, const char *text, cw_constraint *item,
                                cw_error *error)
{
    const char *numbers;
    CW_TRY(read_link(arm, text, &item->link, &numbers, error));
    return numbers ? CLI_MISUSE(error, "it takes only the name of a link") : CW_OK;
}

static bool is_zero(const double *values, size_t count)
{
    while (count > 0 && values[count - 1] == 0)
        count--;
    return count == 0;
}

static cw_status read_axis(const cw_robot *arm, const char *text, cw_constraint *item,
                           cw_error *error)
{
    static const char form[] = "an axis X Y Z, with or without a direction X Y Z";
    const char *numbers;
    double values[6] = {0};
    size_t count;
    CW_TRY(read_link(arm, text, &item->link, &numbers, error));
    if (!numbers)
        return CLI_MISUSE(error, "the link must be followed by ':' and %s", form);
    CW_TRY(cli_read_numbers(form, numbers, 3, 6, values, &count, error));
    if (is_zero(values, 3) || is_zero(values + count - 3, 3))
        return CLI_MISUSE(error, "an axis or a direction cannot be 0 0 0");
    memcpy(item->axis, values, sizeof item->axis);
    memcpy(item->direction, values + 3, sizeof item->direction);
    return CW_OK;
}

static cw_status read_orientation(const cw_robot *arm, const char *text, cw_constraint *item,
                                  cw_error *error)
{
    const char *numbers;
    item->kind = CW_CONSTRAINT_ORIENTATION;
    CW_TRY(read_link(arm, text, &item->link, &numbers, error));
    if (!numbers)
        return CW_OK;
    CW_TRY(cli_read_numbers("qx qy qz qw", numbers, 4, 4, item->orientation, NULL, error));
    return is_zero(item->orientation, 4) ? CLI_MISUSE(error, "a quaternion cannot be 0 0 0 0")
                                         : CW_OK;
}

static cw_status add(cli_constraints *constraints, const cw_constraint *item, cw_error *error)
{
    if (constraints->count == CW_MAX_CONSTRAINTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "there are over %d constraints", CW_MAX_CONSTRAINTS);
    constraints->items[constraints->count++] = *item;
    return CW_OK;
}

static cw_status read_orientations(cli_constraints *constraints, const cli_arguments *arguments,
                                   const cw_robot *arm, cw_error *error)
{
    static const struct {
        const char *option;
        cw_status (*read)(const cw_robot *, const char *, cw_constraint *, cw_error *);
    } kinds[] = {{"upright", read_bare_link},
                 {"keep-axis", read_axis},
                 {"keep-orientation", read_orientation}};
    cw_constraint common = CW_CONSTRAINT_INIT;
    CW_TRY(cli_amount(arguments, "keep-angle", false, &common.angle, error));
    if (common.angle >= M_PI)
        return CLI_MISUSE(error, "--keep-angle is in radians, so %g would keep nothing",
                          common.angle);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *texts[CLI_MOST_REPEATS];
        const size_t count = cli_values(arguments, kinds[i].option, texts);
        for (size_t k = 0; k < count; k++) {
            cw_constraint item = common;
            cw_error cause;
            if (kinds[i].read(arm, texts[k], &item, &cause) != CW_OK)
                return CLI_MISUSE(error, "--%s '%s': %s", kinds[i].option, texts[k], cause.message);
            CW_TRY(add(constraints, &item, error));
        }
    }
    if (constraints->count == 0 && cli_value(arguments, "keep-angle"))
        return CLI_MISUSE(error, "--keep-angle needs --upright, --keep-axis or --keep-orientation");
    return CW_OK;
}

static cw_status read_line(cli_constraints *constraints, const cli_arguments *arguments,
                           const cw_robot *arm, cw_error *error)
{
    static const char *const names[] = {"line-link", "line-distance", "line-angle"};
    constraints->linear = cli_value(arguments, "linear");
    for (size_t i = 0; i < sizeof names / sizeof *names && !constraints->linear; i++)
        if (cli_value(arguments, names[i]))
            return CLI_MISUSE(error, "--%s needs --linear", names[i]);
    const cw_plan_request usual = CW_PLAN_REQUEST_INIT;
    cw_constraint *line = &constraints->line;
    *line = (cw_constraint)CW_CONSTRAINT_INIT;
    line->kind = CW_CONSTRAINT_LINE;
    line->distance = usual.line_distance;
    line->angle = usual.line_angle;
    CW_TRY(cli_amount(arguments, "line-distance", false, &line->distance, error));
    CW_TRY(cli_amount(arguments, "line-angle", false, &line->angle, error));
    const char *link = cli_value(arguments, "line-link");
    cw_error cause;
    if (link && read_bare_link(arm, link, line, &cause) != CW_OK)
        return CLI_MISUSE(error, "--line-link '%s': %s", link, cause.message);
    return CW_OK;
}

cw_status cli_constraints_read(cli_constraints *constraints, const cli_arguments *arguments,
                               cli_setup *setup, cw_error *error)
{
    const cw_scene_info *scene = &setup->info;
    constraints->count = 0;
    for (const cli_option *option = cli_constraint_options; option->name; option++) {
        const char *texts[CLI_MOST_REPEATS];
        if (!cli_is_arm(scene->robot) &&
            (cli_value(arguments, option->name) || cli_values(arguments, option->name, texts) > 0))
            return CLI_MISUSE(error, "--%s is only for a robot that is a URDF", option->name);
    }
    CW_TRY(read_orientations(constraints, arguments, scene->robot, error));
    CW_TRY(read_line(constraints, arguments, scene->robot, error));
    for (size_t i = 0; i < scene->constraint_count; i++)
        CW_TRY(add(constraints, &scene->constraints[i], error));
    if ((constraints->count == 0 && !constraints->linear) || !cli_arm_has_tracking(scene->robot))
        return CW_OK;
    return cli_setup_note(setup, error,
                          "A line or an orientation is kept by the joints as commanded: tracking "
                          "errors add to it.");
}

cw_status cli_constraints_add_line(cli_constraints *constraints, const cw_robot *arm,
                                   const double *from, const double *to, cw_error *error)
{
    cw_constraint *line = &constraints->line;
    if (!constraints->linear)
        return CW_OK;
    if (!line->link)
        return CLI_MISUSE(error, "--linear needs the link that goes straight: give --line-link");
    cw_robot_jacobian(arm, from, cw_robot_find_link(arm, line->link), NULL, line->from, NULL);
    cw_robot_jacobian(arm, to, cw_robot_find_link(arm, line->link), NULL, line->to, NULL);
    constraints->items[constraints->count++] = *line;
    return CW_OK;
}

static void describe(const cw_constraint *item, char *text, size_t size)
{
    const double *each = item->tolerances;
    if (item->kind == CW_CONSTRAINT_AXIS)
        (void)snprintf(text, size, "tilts by less than %g rad", item->angle);
    else if (item->kind == CW_CONSTRAINT_ORIENTATION)
        (void)snprintf(text, size, "is within %g rad of its orientation", item->angle);
    else if (item->kind != CW_CONSTRAINT_LINE)
        (void)snprintf(text, size, "is within %g, %g and %g rad of its orientation, as %s", each[0],
                       each[1], each[2],
                       item->kind == CW_CONSTRAINT_EULER_ANGLES ? "Euler angles"
                                                                : "a rotation vector");
    else if (item->angle < M_PI)
        (void)snprintf(text, size, "is within %g m and %g rad of the line", item->distance,
                       item->angle);
    else
        (void)snprintf(text, size, "is within %g m of the line, and may turn freely",
                       item->distance);
}

void cli_constraints_report(const cw_constraint *items, size_t count, FILE *stream, json_t *json)
{
    json_t *sentences = json && count > 0 ? json_array() : NULL;
    if (sentences)
        cli_json_set(json, "constraints", sentences);
    for (const cw_constraint *item = items; count > 0; item++, count--) {
        char words[128], sentence[1024];
        describe(item, words, sizeof words);
        (void)snprintf(sentence, sizeof sentence, "at every instant, link '%s' %s", item->link,
                       words);
        if (sentences)
            (void)json_array_append_new(sentences, cli_json_text(sentence));
        else
            cli_print(stream, "%s\n", sentence);
    }
}
