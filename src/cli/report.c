#include "report.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory) {
        cli_say("out of memory writing JSON");
        exit(CLI_EXIT_ERROR);
    }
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

void cli_json_set(json_t *object, const char *key, json_t *value)
{
    (void)json_object_set_new(object, key, value ? value : json_null());
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("clearway: ", stderr);
    (void)vfprintf(stderr, format, arguments);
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
