/* The findings as text. */
#include "cli/info/job.h"

#include <math.h>
#include <string.h>

#define CLI_FOR_ITEMS(item, array)                                                                 \
    for (size_t item##_index = 0; ((item) = json_array_get(array, item##_index)); item##_index++)

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool has(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value) && !json_is_false(value);
}

static bool is(const json_t *object, const char *key, const char *word)
{
    return strcmp(text_at(object, key), word) == 0;
}

static int widest_name(const json_t *items)
{
    size_t widest = 0;
    const json_t *item;
    CLI_FOR_ITEMS (item, items)
        if (strlen(text_at(item, "name")) > widest)
            widest = strlen(text_at(item, "name"));
    return (int)widest;
}

static void print_columns(const json_t *columns)
{
    printf("joints, in the order of a state's columns:\n");
    const int width = widest_name(columns);
    const json_t *joint;
    CLI_FOR_ITEMS (joint, columns) {
        cli_print(stdout, "%4zu  %-*s  %-10s", joint_index + 1, width, text_at(joint, "name"),
                  text_at(joint, "type"));
        if (has(joint, "lower") || has(joint, "upper"))
            printf("  %.10g to %.10g", has(joint, "lower") ? number_at(joint, "lower") : -INFINITY,
                   has(joint, "upper") ? number_at(joint, "upper") : INFINITY);
        else
            printf("  no limits");
        if (has(joint, "max_velocity"))
            printf(", at up to %.6g %s/s", number_at(joint, "max_velocity"),
                   is(joint, "type", "prismatic") ? "m" : "rad");
        printf("\n");
    }
}

static void print_other_joints(const json_t *joints)
{
    if (json_array_size(joints) > 0)
        printf("joints with no column:\n");
    const int width = widest_name(joints);
    const json_t *joint;
    CLI_FOR_ITEMS (joint, joints) {
        cli_print(stdout, "  %-*s  ", width, text_at(joint, "name"));
        if (has(joint, "held_at"))
            printf("held at %.10g\n", number_at(joint, "held_at"));
        else
            cli_print(stdout, "%.10g times %s, plus %.10g\n", number_at(joint, "multiplier"),
                      text_at(joint, "mimics"), number_at(joint, "offset"));
    }
}

/* Returns what goes before the next item of the line. */
static const char *print_count(const char *before, double count, const char *thing)
{
    if (count == 0)
        return before;
    printf("%s%.0f %s%s", before, count, thing, count == 1 ? "" : "s");
    return ", ";
}

static void print_links(const json_t *links)
{
    printf("links:\n");
    const int width = widest_name(links);
    const json_t *link;
    CLI_FOR_ITEMS (link, links) {
        cli_print(stdout, "  %-*s  ", width, text_at(link, "name"));
        const char *before = print_count("", number_at(link, "triangles"), "triangle");
        before = print_count(before, number_at(link, "primitives"), "primitive");
        printf("%s%s\n", before[0] ? "" : "no shape", has(link, "visual_only") ? " (visual)" : "");
    }
    const char *title = "open meshes, which are not solids:\n";
    CLI_FOR_ITEMS (link, links)
        if (number_at(link, "open_shells") > 0) {
            printf("%s", title);
            cli_print(stdout, "  %-*s  ", width, text_at(link, "name"));
            (void)print_count("", number_at(link, "open_shells"), "open shell");
            printf("\n");
            title = "";
        }
}

static bool is_adjacent(const json_t *pair)
{
    return is(pair, "kind", "adjacent");
}

static bool always_touches(const json_t *pair)
{
    return is(pair, "kind", "always");
}

static bool is_left_to_decide(const json_t *pair)
{
    return has(pair, "touches") && !is(pair, "exempt", "yes");
}

static bool hides_collision(const json_t *pair)
{
    return has(pair, "folds") ? !is(pair, "exempt", "no")
                              : has(pair, "collision") && is(pair, "exempt", "yes");
}

static void explain_exemption(const json_t *pair)
{
    const json_t *shapes = json_object_get(pair, "shapes"), *both;
    CLI_FOR_ITEMS (both, shapes)
        printf("%s%.0f:%.0f", both_index ? " " : ", only shapes ",
               json_number_value(json_array_get(both, 0)),
               json_number_value(json_array_get(both, 1)));
    if (always_touches(pair) && !has(pair, "proved"))
        printf(", in every state tried");
    if (is(pair, "exempt", "no"))
        printf(" (not exempt)");
}

static void explain_collision(const json_t *pair)
{
    const char *joint, *before = ", at ";
    json_t *value;
    json_object_foreach (json_object_get(pair, "collision"), joint, value) {
        cli_print(stdout, "%s%s=%.6g", before, joint, json_number_value(value));
        before = " ";
    }
}

/* Returns how many there are. Either function may be NULL. */
static size_t print_pairs(const json_t *pairs, const char *title, bool (*belongs)(const json_t *),
                          void (*explain)(const json_t *))
{
    size_t count = 0;
    const json_t *pair;
    CLI_FOR_ITEMS (pair, pairs) {
        if (belongs && !belongs(pair))
            continue;
        if (count++ == 0)
            printf("%s:\n", title);
        cli_print(stdout, "  %s:%s", text_at(pair, "link"), text_at(pair, "other_link"));
        if (explain)
            explain(pair);
        printf("\n");
    }
    return count;
}

static size_t count_kind(const json_t *pairs, const char *kind)
{
    size_t count = 0;
    const json_t *pair;
    CLI_FOR_ITEMS (pair, pairs)
        count += is(pair, "kind", kind);
    return count;
}

static void print_all_pairs(const json_t *pairs, const char *written)
{
    (void)print_pairs(pairs, "pairs that meet at their joint", is_adjacent, explain_exemption);
    (void)print_pairs(pairs, "pairs that always touch", always_touches, explain_exemption);
    if (print_pairs(pairs, "pairs that touch here but may part, and are checked", is_left_to_decide,
                    NULL) > 0)
        printf("  If a pair is meant to touch, give it to --allow, or add to the SRDF:\n"
               "  <disable_collisions link1=\"LINK\" link2=\"OTHER\" reason=\"User\"/>\n");
    (void)print_pairs(pairs, "pairs that are exempt, but can collide", hides_collision,
                      explain_collision);
    printf("of %zu pairs, %zu meet at their joint, %zu always touch and %zu touch in some states",
           json_array_size(pairs), count_kind(pairs, "adjacent"), count_kind(pairs, "always"),
           count_kind(pairs, "sometimes"));
    if (written)
        cli_print(stdout, "; %zu are proved never to meet, and %zu are undecided",
                  count_kind(pairs, "never"), count_kind(pairs, "undecided"));
    printf("\n");
}

static void print_free_state(const json_t *json)
{
    const json_t *joints = json_object_get(json, "joints"), *value;
    if (!has(json, "free_state")) {
        printf("no free state was found%s\n", has(json, "written") ? "" : ": try --write-srdf");
        (void)print_pairs(json_object_get(json, "still_touching"),
                          "pairs that still touch in the best state found", NULL, NULL);
        return;
    }
    const json_t *state = json_object_get(json, "free_state");
    printf("%s:", json_equal(state, json_object_get(json, "state")) ? "this state is free"
                                                                    : "a free state nearby");
    CLI_FOR_ITEMS (value, state)
        cli_print(stdout, " %s=%.15g", json_string_value(json_array_get(joints, value_index)),
                  json_number_value(value));
    printf("\n");
}

void info_print(const json_t *json)
{
    print_columns(json_object_get(json, "columns"));
    print_other_joints(json_object_get(json, "other_joints"));
    print_links(json_object_get(json, "links"));
    print_all_pairs(json_object_get(json, "pairs"), text_at(json, "written"));
    print_free_state(json);
    if (has(json, "written"))
        cli_print(stdout, "wrote %s\n", text_at(json, "written"));
}
