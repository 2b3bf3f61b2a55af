#include "cli/report.h"

#include "base/escape.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __attribute__((noreturn)) void end_without_memory(void)
{
    (void)fputs("clearway: out of memory writing the result\n", stderr);
    exit(CLI_EXIT_ERROR);
}

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        end_without_memory();
    return memory;
}

json_t *cli_json_start(void)
{
    json_set_alloc_funcs(allocate, free);
    return json_object();
}

json_t *cli_json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    const size_t size = strlen(text) + 1;
    char *plain = allocate(size);
    for (size_t i = 0; i < size; i++)
        plain[i] = (unsigned char)text[i] > 127 ? '?' : text[i];
    string = json_string(plain);
    free(plain);
    return string;
}

json_t *cli_json_numbers(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        (void)json_array_append_new(array, json_real(numbers[i]));
    return array;
}

void cli_json_set(json_t *object, const char *key, json_t *value)
{
    (void)json_object_set_new(object, key, value ? value : json_null());
}

static void print_escaped(FILE *stream, const char *format, va_list arguments)
{
    char *text;
    const int length = vasprintf(&text, format, arguments);
    if (length < 0)
        end_without_memory();
    const bool ends_line = format[0] && format[strlen(format) - 1] == '\n';
    text[length - ends_line] = '\0';
    const size_t size = 4 * (size_t)length + 1;
    char *escaped = allocate(size);
    cw_escape(escaped, size, text);
    (void)fprintf(stream, "%s%s", escaped, ends_line ? "\n" : "");
    free(escaped);
    free(text);
}

void cli_print(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, format, arguments);
    va_end(arguments);
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("clearway: ", stderr);
    print_escaped(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}

static volatile sig_atomic_t stopping_signal;

static void note_signal(int number)
{
    stopping_signal = number;
}

void cli_defer_signals(void)
{
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

int cli_stopping_signal(void)
{
    return stopping_signal;
}
