#include "io/text.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static cw_status cannot_read(const char *path, int cause, cw_error *error)
{
    return CW_FAIL(error, cause == ENOMEM ? CW_ERROR_MEMORY : CW_ERROR_FILE,
                   "%s: cannot read the file: %s", path, strerror(cause));
}

static cw_status read_stream(FILE *stream, cw_file *file, cw_error *error)
{
    struct stat about;
    if (fstat(fileno(stream), &about) != 0)
        return cannot_read(file->path, errno, error);
    if (S_ISCHR(about.st_mode) || S_ISBLK(about.st_mode))
        return CW_FAIL(error, CW_ERROR_FILE, "%s: this is a device, not a file", file->path);

    /* A pipe has no size, so the room grows until a read falls short. */
    for (size_t room = (size_t)about.st_size + 4096; room <= CW_MAX_FILE_BYTES; room *= 2) {
        char *bytes = realloc(file->bytes, room);
        if (!bytes)
            return cannot_read(file->path, ENOMEM, error);
        file->bytes = bytes;
        file->size += fread(bytes + file->size, 1, room - file->size, stream);
        if (ferror(stream))
            return cannot_read(file->path, errno, error);
        if (file->size < room) {
            bytes[file->size] = '\0';
            return CW_OK;
        }
    }
    return CW_FAIL(error, CW_ERROR_LIMIT, "%s: the file is past the limit of %d GiB", file->path,
                   (int)(CW_MAX_FILE_BYTES >> 30));
}

cw_status cw_file_read(const char *path, cw_file *file, cw_error *error)
{
    *file = (cw_file){.path = path};
    if (!path)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the file's path is NULL");
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return cannot_read(path, errno, error);
    const cw_status status = read_stream(stream, file, error);
    (void)fclose(stream);
    if (status != CW_OK)
        cw_file_free(file);
    return status;
}

void cw_file_free(cw_file *file)
{
    free(file->bytes);
    *file = (cw_file){.path = file->path};
}

cw_status cw_file_require_text(const cw_file *file, cw_error *error)
{
    if (memchr(file->bytes, '\0', file->size))
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "%s: not plain text: it is damaged, binary or UTF-16 (save it as UTF-8)",
                       file->path);
    return CW_OK;
}

cw_lines cw_lines_of(const cw_file *file)
{
    const size_t mark = strncmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (cw_lines){file->path, {file->bytes + mark, file->bytes + file->size}, 0};
}

bool cw_lines_next(cw_lines *lines, cw_span *line)
{
    const char *at = lines->rest.at;
    const char *end = lines->rest.end;
    if (at == end)
        return false;
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    *line = (cw_span){lines->rest.at, at};
    if (at < end && *at++ == '\r' && at < end && *at == '\n')
        at++;
    lines->rest.at = at;
    lines->number++;
    return true;
}

void cw_lines_locate(const cw_lines *lines, cw_error *error)
{
    if (error && lines->number == 0)
        cw_error_set(error, error->status, "%s: %s", lines->path, error->message);
    else if (error)
        cw_error_set(error, error->status, "%s: line %zu: %s", lines->path, lines->number,
                     error->message);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool cw_span_word(cw_span *rest, cw_span *word)
{
    const char *at = rest->at;
    while (at < rest->end && is_space(*at))
        at++;
    word->at = at;
    while (at < rest->end && !is_space(*at))
        at++;
    word->end = rest->at = at;
    return word->at < at;
}

bool cw_lines_word(cw_lines *lines, cw_span *line, cw_span *word)
{
    while (!cw_span_word(line, word))
        if (!cw_lines_next(lines, line))
            return false;
    return true;
}

cw_span cw_span_of(const char *string)
{
    return (cw_span){string, string + strlen(string)};
}

cw_span cw_span_before(cw_span span, char mark)
{
    const char *found = memchr(span.at, mark, (size_t)(span.end - span.at));
    return (cw_span){span.at, found ? found : span.end};
}

bool cw_span_holds(cw_span span, char mark)
{
    return cw_span_before(span, mark).end != span.end;
}

cw_span cw_span_trim(cw_span span)
{
    static const char no_break_space[] = "\xc2\xa0";
    while (span.at < span.end) {
        const bool two = span.end - span.at >= 2;
        if (*span.at == ' ' || *span.at == '\t')
            span.at++;
        else if (span.end[-1] == ' ' || span.end[-1] == '\t')
            span.end--;
        else if (two && memcmp(span.at, no_break_space, 2) == 0)
            span.at += 2;
        else if (two && memcmp(span.end - 2, no_break_space, 2) == 0)
            span.end -= 2;
        else
            break;
    }
    return span;
}

cw_span cw_span_unquote(cw_span span)
{
    span = cw_span_trim(span);
    if (span.end - span.at >= 2 && (*span.at == '"' || *span.at == '\'') &&
        span.end[-1] == *span.at)
        return (cw_span){span.at + 1, span.end - 1};
    return span;
}

bool cw_span_is(cw_span span, const char *lower_case)
{
    for (; span.at < span.end && *lower_case; span.at++, lower_case++) {
        const int c = (unsigned char)*span.at;
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != (unsigned char)*lower_case)
            return false;
    }
    return span.at == span.end && !*lower_case;
}

int cw_span_find(cw_span span, const char *const *lower_case)
{
    for (int i = 0; lower_case[i]; i++)
        if (cw_span_is(span, lower_case[i]))
            return i;
    return -1;
}

int cw_extension_find(const char *path, const char *const *lower_case)
{
    const char *dot = strrchr(path, '.');
    return dot ? cw_span_find(cw_span_of(dot), lower_case) : -1;
}

/* Takes any sign off the front; true for a minus. */
static bool take_sign(cw_span *span)
{
    return span->at < span->end && (*span->at == '-' || *span->at == '+') && *span->at++ == '-';
}

/* Takes digits off the front, appending them to `value`, which wraps past 19 of them. */
static ptrdiff_t take_digits(cw_span *span, uint64_t *value)
{
    const char *first = span->at;
    for (; span->at < span->end && *span->at >= '0' && *span->at <= '9'; span->at++)
        *value = *value * 10 + (uint64_t)(*span->at - '0');
    return span->at - first;
}

bool cw_span_integer(cw_span span, int64_t *value)
{
    const bool negative = take_sign(&span);
    uint64_t size = 0;
    const ptrdiff_t digits = take_digits(&span, &size);
    if (digits < 1 || digits > 18 || span.at != span.end)
        return false;
    *value = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

/* Most numbers have at most 15 digits and a small exponent. Then the digits and the power of ten
 * are both exact doubles, and one operation rounds correctly. With strtod alone, a large ASCII STL
 * file takes twice as long to read. */
static bool parse_short_double(cw_span span, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const bool negative = take_sign(&span);
    uint64_t digits = 0;
    const ptrdiff_t whole = take_digits(&span, &digits);
    ptrdiff_t decimals = 0;
    if (span.at < span.end && *span.at == '.') {
        span.at++;
        decimals = take_digits(&span, &digits);
    }
    int64_t exponent = 0;
    if (span.at < span.end && !((*span.at == 'e' || *span.at == 'E') &&
                                cw_span_integer((cw_span){span.at + 1, span.end}, &exponent)))
        return false;
    exponent -= decimals;
    if (whole + decimals < 1 || whole + decimals > 15 || exponent < -22 || exponent > 22)
        return false;
    const double size =
        exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *value = negative ? -size : size;
    return true;
}

bool cw_span_double(cw_span span, double *value)
{
    if (parse_short_double(span, value))
        return true;
    if (span.at == span.end || is_space(*span.at) || cw_span_holds(span, 'x') ||
        cw_span_holds(span, 'X'))
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* static in glibc and musl */
    if (!plain)
        return false;
    char *end = NULL;
    *value = strtod_l(span.at, &end, plain);
    freelocale(plain);
    return end == span.end;
}

cw_status cw_lines_number(const cw_lines *lines, cw_span word, double *value, cw_error *error)
{
    if (word.at == word.end)
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT, "a number is missing");
    if (!cw_span_double(word, value))
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT, "'%.*s' is not a number",
                          CW_SPAN_QUOTE(word));
    if (!isfinite(*value))
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT, "'%.*s' is not a finite number",
                          CW_SPAN_QUOTE(word));
    return CW_OK;
}
