/* Options and operands: their tables, their parsing and their help. */
#ifndef CW_CLI_OPTIONS_H
#define CW_CLI_OPTIONS_H

#include "base/fail.h" /* only macros over the public API */

#define CLI_MISUSE(error, ...) CW_FAIL(error, CW_ERROR_ARGUMENT, __VA_ARGS__)

enum {
    CLI_MOST_GROUPS = 6,
    CLI_MOST_OPTIONS = 96, /* of one command */
    CLI_MOST_REPEATS = 256
};

typedef struct cli_option {
    const char *name;  /* without dashes; NULL ends a table */
    const char *value; /* what the help calls its value; NULL for a flag. If it ends in "...", the
                          option may be repeated: see cli_values */
    const char *help;
    char letter; /* of the short form, or 0 */
} cli_option;

/* The tables of options that a command takes, besides --json, --help and --version. */
typedef struct cli_syntax {
    const cli_option *groups[CLI_MOST_GROUPS];
} cli_syntax;

/* The strings are those of argv. */
typedef struct cli_arguments {
    size_t option_count;
    const cli_option *options[CLI_MOST_OPTIONS];
    const char *values[CLI_MOST_OPTIONS]; /* NULL if not given; "" for a flag */
    size_t repeat_count;
    const char *repeats[CLI_MOST_REPEATS]; /* every value of the repeatable options */
    size_t repeated[CLI_MOST_REPEATS];     /* the index of the option that each belongs to */
    char **operands;                       /* those not yet taken; they end in NULL */
} cli_arguments;

/* argv[0] is the command. It reads on after a mistake, so that --json and --help are still seen. */
cw_status cli_parse(const cli_syntax *syntax, int argc, char **argv, cli_arguments *arguments,
                    cw_error *error);

void cli_print_options(const cli_arguments *arguments);

/* The value of an option, or NULL if it was not given. Of one that each --robot has, the first. */
const char *cli_value(const cli_arguments *arguments, const char *name);

/* Writes the values of a repeatable option, in their order, and returns their count. */
size_t cli_values(const cli_arguments *arguments, const char *name,
                  const char *values[CLI_MOST_REPEATS]);

/* Takes the next operand, or gives NULL. */
const char *cli_take_operand(cli_arguments *arguments);

cw_status cli_refuse_more_operands(const cli_arguments *arguments, cw_error *error);

/* `stream` if `file` is "-", otherwise `file`. */
const char *cli_stream_or_file(const char *file, const char *stream);

/* These three leave *value as it is if the option was not given. */

/* A finite number above 0, or also 0 if `zero_allowed`. */
cw_status cli_amount(const cli_arguments *arguments, const char *name, bool zero_allowed,
                     double *value, cw_error *error);

cw_status cli_whole_number(const cli_arguments *arguments, const char *name, uint64_t most,
                           uint64_t *value, cw_error *error);

/* The place of the value among those that the option's table lists, as in "auto|cpu|cuda". */
cw_status cli_choice(const cli_arguments *arguments, const char *name, int *value, cw_error *error);

#endif
