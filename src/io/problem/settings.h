/* The `key = value` lines of an INI file, in order and with their repeats. */
#ifndef CW_IO_PROBLEM_SETTINGS_H
#define CW_IO_PROBLEM_SETTINGS_H

#include "io/text.h"

typedef struct cw_setting {
    struct cw_setting *next;
    cw_lines place; /* for messages */
    char *section;  /* it and the key are trimmed, and in lower case */
    char *key;
    char *value;
} cw_setting;

/* The settings borrow `path`. A file without any gives NULL, as does a failure. */
cw_status cw_settings_read(const char *path, cw_setting **first, cw_error *error);

void cw_settings_free(cw_setting *first);

/* Finds a key, or gives NULL. Fails if it has two different values. */
cw_status cw_settings_find(const cw_setting *first, const char *section, const char *key,
                           const cw_setting **found, cw_error *error);

#endif
