#include "cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LONG_CODE = 256, /* getopt's code for options[0]; letters lie below */
    HELP_COLUMN = 24
};

static const cli_option common_options[] = {
    {"json", NULL, "print the result as one JSON object", 0},
    {"help", NULL, "show this help", 'h'},
    {"version", NULL, "show the version", 0},
    {0}};

static void add_group(cli_arguments *arguments, const cli_option *option)
{
    for (; option && option->name && arguments->option_count < CLI_MOST_OPTIONS; option++)
        arguments->options[arguments->option_count++] = option;
}

/* The index of the option that getopt means by `code`, or option_count. */
static size_t index_of_code(const cli_arguments *arguments, int code)
{
    if (code >= FIRST_LONG_CODE)
        return (size_t)(code - FIRST_LONG_CODE);
    size_t i = 0;
    while (i < arguments->option_count && (code == 0 || arguments->options[i]->letter != code))
        i++;
    return i;
}

static size_t index_of_name(const cli_arguments *arguments, const char *name)
{
    size_t i = 0;
    while (i < arguments->option_count && strcmp(arguments->options[i]->name, name) != 0)
        i++;
    return i;
}

/* Each --robot may have these once, so their order counts, and robots.c looks for repeats. */
static bool is_for_one_robot(const cli_option *option)
{
    static const char *const names[] = {"robot", "srdf", "group", "base", "still", "limits"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(option->name, names[i]) == 0)
            return true;
    return false;
}

static cw_status record(cli_arguments *arguments, int code, char **argv, cw_error *error)
{
    const bool mistake = code == '?' || code == ':';
    const size_t i = index_of_code(arguments, mistake ? optopt : code);
    if (i == arguments->option_count && optopt)
        return CLI_MISUSE(error,
                          "there is no option '-%c' (a list of numbers needs quotes round it): "
                          "see 'clearway %s --help'",
                          optopt, argv[0]);
    if (i == arguments->option_count)
        return CLI_MISUSE(error, "there is no option '%s': see 'clearway %s --help'",
                          argv[optind - 1], argv[0]);
    const cli_option *option = arguments->options[i];
    if (mistake)
        return CLI_MISUSE(error, "--%s %s value", option->name,
                          option->value ? "needs a" : "takes no");
    const char *value = option->value ? optarg : "";
    if (is_for_one_robot(option) && !arguments->values[i])
        arguments->values[i] = value;
    if (is_for_one_robot(option) || (option->value && strstr(option->value, "..."))) {
        if (arguments->repeat_count == CLI_MOST_REPEATS)
            return CLI_MISUSE(error, "--%s: options are repeated more than %d times", option->name,
                              CLI_MOST_REPEATS);
        arguments->repeated[arguments->repeat_count] = i;
        arguments->repeats[arguments->repeat_count++] = value;
        return CW_OK;
    }
    if (arguments->values[i] && strcmp(arguments->values[i], value) != 0)
        return CLI_MISUSE(error, "--%s is given twice, with different values", option->name);
    arguments->values[i] = value;
    return CW_OK;
}

cw_status cli_parse(const cli_syntax *syntax, int argc, char **argv, cli_arguments *arguments,
                    cw_error *error)
{
    *arguments = (cli_arguments){0};
    for (int i = 0; i < CLI_MOST_GROUPS; i++)
        add_group(arguments, syntax->groups[i]);
    add_group(arguments, common_options);

    struct option words[CLI_MOST_OPTIONS + 1] = {{0}};
    char letters[2 * CLI_MOST_OPTIONS + 2] = ":", *end = letters + 1;
    for (size_t i = 0; i < arguments->option_count; i++) {
        const cli_option *option = arguments->options[i];
        words[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            end += sprintf(end, "%c%s", option->letter, option->value ? ":" : "");
    }

    cw_status first = CW_OK;
    for (int code; (code = getopt_long(argc, argv, letters, words, NULL)) != -1;) {
        const cw_status status = record(arguments, code, argv, first == CW_OK ? error : NULL);
        first = first == CW_OK ? status : first;
    }
    arguments->operands = argv + optind;
    return first;
}

void cli_print_options(const cli_arguments *arguments)
{
    printf("\nOptions:\n");
    for (size_t i = 0; i < arguments->option_count; i++) {
        const cli_option *option = arguments->options[i];
        int used = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        used += printf("--%s", option->name);
        used += option->value ? printf(" %s", option->value) : 0;
        if (used + 2 > HELP_COLUMN) {
            printf("\n");
            used = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - used, "", option->help);
    }
}

const char *cli_value(const cli_arguments *arguments, const char *name)
{
    const size_t i = index_of_name(arguments, name);
    return i < arguments->option_count ? arguments->values[i] : NULL;
}

size_t cli_values(const cli_arguments *arguments, const char *name,
                  const char *values[CLI_MOST_REPEATS])
{
    const size_t option = index_of_name(arguments, name);
    size_t count = 0;
    for (size_t i = 0; i < arguments->repeat_count; i++)
        if (arguments->repeated[i] == option)
            values[count++] = arguments->repeats[i];
    return count;
}

const char *cli_take_operand(cli_arguments *arguments)
{
    return *arguments->operands ? *arguments->operands++ : NULL;
}

cw_status cli_refuse_more_operands(const cli_arguments *arguments, cw_error *error)
{
    if (*arguments->operands)
        return CLI_MISUSE(error,
                          "'%s' is one argument too many (a scene is either a .cfg file or --robot "
                          "and --world; a list of numbers needs quotes round it)",
                          *arguments->operands);
    return CW_OK;
}

const char *cli_stream_or_file(const char *file, const char *stream)
{
    return strcmp(file, "-") == 0 ? stream : file;
}

cw_status cli_amount(const cli_arguments *arguments, const char *name, bool zero_allowed,
                     double *value, cw_error *error)
{
    const char *text = cli_value(arguments, name);
    if (!text)
        return CW_OK;
    char *end;
    *value = strtod(text, &end); /* the program never leaves the "C" locale */
    if (end == text || *end || !isfinite(*value) || *value < 0 || (*value == 0 && !zero_allowed))
        return CLI_MISUSE(error, "--%s must be a %s, not '%s'", name,
                          zero_allowed ? "number that is not negative" : "positive number", text);
    return CW_OK;
}

cw_status cli_whole_number(const cli_arguments *arguments, const char *name, uint64_t most,
                           uint64_t *value, cw_error *error)
{
    const char *text = cli_value(arguments, name);
    if (!text)
        return CW_OK;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    if (!text[0] || text[strspn(text, "0123456789")] || errno || *value > most)
        return CLI_MISUSE(error, "--%s must be a whole number from 0 to %" PRIu64 ", not '%s'",
                          name, most, text);
    return CW_OK;
}

cw_status cli_choice(const cli_arguments *arguments, const char *name, int *value, cw_error *error)
{
    const char *text = cli_value(arguments, name);
    if (!text)
        return CW_OK;
    const char *choices = arguments->options[index_of_name(arguments, name)]->value;
    const char *at = choices;
    for (int i = 0; *at; i++) {
        const size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0) {
            *value = i;
            return CW_OK;
        }
        at += length + (at[length] == '|');
    }
    return CLI_MISUSE(error, "--%s must be one of %s, not '%s'", name, choices, text);
}
