/* What every file reader shares: whole files, numbered lines, words and numbers.
 * Nothing here depends on the locale. */
#ifndef CW_IO_TEXT_H
#define CW_IO_TEXT_H

#include "base/fail.h"

/* The largest file that is read, in bytes. */
#define CW_MAX_FILE_BYTES (UINT64_C(16) << 30)

typedef struct cw_file {
    const char *path; /* borrowed, for messages */
    char *bytes;      /* followed by a NUL */
    size_t size;
} cw_file;

/* An interval of a cw_file, or of any string that ends in a NUL at or after `end`. */
typedef struct cw_span {
    const char *at;
    const char *end;
} cw_span;

typedef struct cw_lines {
    const char *path;
    cw_span rest;  /* what follows the latest line */
    size_t number; /* of the latest line, from 1 */
} cw_lines;

/* Fails with "PATH: line N: " and then the message. */
#define CW_FAIL_AT(lines, error, status, ...)                                                      \
    (cw_error_set(error, status, __VA_ARGS__), cw_lines_locate(lines, error), (status))

/* The arguments of "%.*s" that quote a span, cut short if it is long. */
#define CW_SPAN_QUOTE(span)                                                                        \
    (int)((span).end - (span).at < 40 ? (span).end - (span).at : 40), (span).at

/* A list of words that ends in NULL. */
#define CW_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reads all of a file or pipe, which may be empty. On failure there is nothing to free. */
cw_status cw_file_read(const char *path, cw_file *file, cw_error *error);

void cw_file_free(cw_file *file);

/* The lines of `file`, after any UTF-8 byte order mark. */
cw_lines cw_lines_of(const cw_file *file);

/* Fails if `file` holds a NUL, as UTF-16 and binary files do. */
cw_status cw_file_require_text(const cw_file *file, cw_error *error);

/* Gives the next line without its LF, CRLF or CR; false at the end of the file. */
bool cw_lines_next(cw_lines *lines, cw_span *line);

/* Puts the path and any line number before the message in `error`, which may be NULL. */
void cw_lines_locate(const cw_lines *lines, cw_error *error);

/* Takes the next word, up to white space, off the front of `rest`; false if there is none. */
bool cw_span_word(cw_span *rest, cw_span *word);

/* cw_span_word on `line`, moving on to later lines when it has no more; false at the end. */
bool cw_lines_word(cw_lines *lines, cw_span *line, cw_span *word);

cw_span cw_span_of(const char *string);

/* The part of `span` before the first `mark`, or all of it. */
cw_span cw_span_before(cw_span span, char mark);

bool cw_span_holds(cw_span span, char mark);

/* `span` without the spaces, tabs and no-break spaces at its ends. */
cw_span cw_span_trim(cw_span span);

/* `span` trimmed, and then without a pair of quotes round it. */
cw_span cw_span_unquote(cw_span span);

/* Whether `span` is `lower_case`, in either case. */
bool cw_span_is(cw_span span, const char *lower_case);

/* Where `span` stands in a list that ends in NULL, by cw_span_is; -1 if nowhere. */
int cw_span_find(cw_span span, const char *const *lower_case);

/* cw_span_find for the extension of a file's name, with its dot. */
int cw_extension_find(const char *path, const char *const *lower_case);

#define CW_HAS_EXTENSION(path, ...) (cw_extension_find(path, CW_WORDS(__VA_ARGS__)) >= 0)

/* Whether all of `span` is a decimal number, which is correctly rounded. NaN and infinities count
 * as numbers here. The span must not be cut from the front of a longer number. */
bool cw_span_double(cw_span span, double *value);

/* Whether all of `span` is a decimal integer of at most 18 digits. */
bool cw_span_integer(cw_span span, int64_t *value);

/* cw_span_double for a finite number, failing with a message that quotes the word. */
cw_status cw_lines_number(const cw_lines *lines, cw_span word, double *value, cw_error *error);

#endif
