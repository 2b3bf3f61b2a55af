/* A fixture that runs each test in an empty working directory, and small files to fill it. */
#ifndef TESTS_IO_PATH_FOLDER_H
#define TESTS_IO_PATH_FOLDER_H

#include "support/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char test_folder[64];

static inline void enter_folder(void)
{
    (void)snprintf(test_folder, sizeof test_folder, "%s/XXXXXX", scratch_folder());
    ck_assert(mkdtemp(test_folder) && chdir(test_folder) == 0);
}

static inline void leave_folder(void)
{
    ck_assert(chdir("/") == 0);
}

static inline void put_text(const char *file, const char *text)
{
    FILE *stream = fopen(file, "w");
    ck_assert(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
}

/* The string lasts until the next call. */
static inline const char *text_in(const char *file)
{
    static char text[16384];
    FILE *stream = fopen(file, "r");
    ck_assert_msg(stream, "%s is missing", file);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    (void)fclose(stream);
    return text;
}

#endif
