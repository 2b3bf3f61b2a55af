#include "io/problem/settings.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    cw_lines lines;
    cw_span line; /* the latest, without its comment */
    bool cut;     /* inih was given only the beginning of it */
    cw_setting **tail;
    bool out_of_memory;
} parser;

/* Feeds inih, which would take the rest of a long line for another line, an indented line for
 * more of the last value, and a `#` after a value for part of it. */
static char *next_line(char *buffer, int size, void *context)
{
    parser *p = context;
    if (!cw_lines_next(&p->lines, &p->line))
        return NULL;
    p->line = cw_span_trim(cw_span_before(p->line, '#'));
    const size_t length = (size_t)(p->line.end - p->line.at), room = (size_t)size - 2;
    p->cut = length > room;
    const size_t given = p->cut ? room : length;
    memcpy(buffer, p->line.at, given);
    buffer[given] = '\n';
    buffer[given + 1] = '\0';
    return buffer;
}

static char *copy_name(const char *name)
{
    const cw_span text = cw_span_trim(cw_span_of(name));
    char *copy = strndup(text.at, (size_t)(text.end - text.at));
    for (char *at = copy; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return copy;
}

static int keep_setting(void *context, const char *section, const char *key, const char *value)
{
    parser *p = context;
    cw_span text = cw_span_of(value);
    if (p->cut)
        text = (cw_span){p->line.at + strcspn(p->line.at, "=:") + 1, p->line.end};
    text = cw_span_unquote(text);

    cw_setting *setting = malloc(sizeof *setting);
    if (setting) {
        *setting = (cw_setting){.place = {.path = p->lines.path, .number = p->lines.number},
                                .section = copy_name(section),
                                .key = copy_name(key),
                                .value = strndup(text.at, (size_t)(text.end - text.at))};
        *p->tail = setting;
        p->tail = &setting->next;
    }
    p->out_of_memory |= !setting || !setting->section || !setting->key || !setting->value;
    return !p->out_of_memory;
}

static cw_status parse(const cw_file *file, cw_setting **first, cw_error *error)
{
    CW_TRY(cw_file_require_text(file, error));
    parser p = {.lines = cw_lines_of(file), .tail = first};
    const int bad_line = ini_parse_stream(next_line, &p, keep_setting, &p);
    if (p.out_of_memory || bad_line < 0)
        return CW_OUT_OF_MEMORY(error, "reading a problem file");
    if (bad_line == 0)
        return CW_OK;
    p.lines.number = (size_t)bad_line;
    return CW_FAIL_AT(&p.lines, error, CW_ERROR_FORMAT,
                      "expected '[section]' or 'key = value', as in a .cfg problem file");
}

cw_status cw_settings_read(const char *path, cw_setting **first, cw_error *error)
{
    *first = NULL;
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    const cw_status status = parse(&file, first, error);
    cw_file_free(&file);
    if (status != CW_OK) {
        cw_settings_free(*first);
        *first = NULL;
    }
    return status;
}

void cw_settings_free(cw_setting *first)
{
    while (first) {
        cw_setting *next = first->next;
        free(first->section);
        free(first->key);
        free(first->value);
        free(first);
        first = next;
    }
}

cw_status cw_settings_find(const cw_setting *first, const char *section, const char *key,
                           const cw_setting **found, cw_error *error)
{
    *found = NULL;
    for (const cw_setting *at = first; at; at = at->next) {
        if (strcmp(at->section, section) != 0 || strcmp(at->key, key) != 0)
            continue;
        if (*found && strcmp((*found)->value, at->value) != 0)
            return CW_FAIL_AT(&at->place, error, CW_ERROR_FORMAT,
                              "'%s' already has another value, on line %zu", key,
                              (*found)->place.number);
        *found = at;
    }
    return CW_OK;
}
