/* What a command hands back: an exit status and, with --json, one object. */
#ifndef CW_CLI_REPORT_H
#define CW_CLI_REPORT_H

#include "base/clock.h"

#include <clearway/base.h>

#include <jansson.h>

enum {
    CLI_EXIT_YES = 0,     /* free, or solved */
    CLI_EXIT_NO = 1,      /* not free, or no plan */
    CLI_EXIT_ERROR = 2,   /* bad input, or no such device */
    CLI_EXIT_SIGNAL = 128 /* plus the signal that stopped the command */
};

typedef struct cli_report {
    int exit_status; /* CLI_EXIT_NO until the command says otherwise */
    json_t *json;    /* NULL without --json: the command then prints its result as text */
} cli_report;

/* An empty object. From here on, JSON that cannot be allocated ends the program with a message,
 * so that no partial object is ever printed. */
json_t *cli_json_start(void);

/* A JSON string, even for a file name that is not UTF-8; JSON's null for NULL. */
json_t *cli_json_text(const char *text);

json_t *cli_json_numbers(const double *numbers, size_t count);

/* Sets a member, taking over `value`. NULL, which jansson gives for a NaN, becomes null. */
void cli_json_set(json_t *object, const char *key, json_t *value);

/* Like fprintf, but control characters are escaped, save a newline that ends the format. Names from
 * files and arguments go through this, so that they stay text on one line. */
void cli_print(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints "clearway: " and a line to standard error, escaped in the same way. */
void cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* From here on SIGINT and SIGTERM only ask to stop, so that no temporary file is left behind. */
void cli_defer_signals(void);

/* The signal that has asked to stop, or 0. */
int cli_stopping_signal(void);

#endif
