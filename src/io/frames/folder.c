/* Which files of a folder are its frames, in what order, and whether they have times. */
#include "io/frames/frames.h"
#include "io/path/fields.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char png_ending[] = ".png";

/* A string to free, or NULL. An absolute `name` stands alone. */
static char *path_in(const char *folder, cw_span name)
{
    if (*name.at == '/')
        folder = "";
    const char *slash = !folder[0] || folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path;
    return asprintf(&path, "%s%s%.*s", folder, slash, (int)(name.end - name.at), name.at) < 0
               ? NULL
               : path;
}

static bool names_png(cw_span name)
{
    const ptrdiff_t ending = sizeof png_ending - 1;
    return name.end - name.at > ending &&
           cw_span_is((cw_span){name.end - ending, name.end}, png_ending);
}

/* A stamp is a time if it has decimals, or is too large to be a frame's number. */
static cw_status add_frame(cw_frames *frames, const char *folder, cw_span name, cw_span stamp,
                           double value, cw_error *error)
{
    const double largest_number = 999999999;
    if (frames->count == frames->capacity) {
        const size_t capacity = 2 * frames->capacity + 1;
        cw_frame *each = reallocarray(frames->each, capacity, sizeof *each);
        if (!each)
            return CW_OUT_OF_MEMORY(error, "listing frames");
        frames->each = each;
        frames->capacity = capacity;
    }
    char *file = path_in(folder, name);
    if (!file)
        return CW_OUT_OF_MEMORY(error, "listing frames");
    frames->each[frames->count++] = (cw_frame){.file = file, .time = cw_stamp_seconds(value)};
    frames->timed |= cw_span_before(stamp, '.').end != stamp.end || value > largest_number;
    return CW_OK;
}

static cw_status add_line(cw_frames *frames, const char *folder, const cw_lines *lines,
                          cw_fields fields, cw_error *error)
{
    cw_span stamp;
    if (!cw_fields_next(&fields, &stamp))
        return CW_OK;
    const cw_span name = cw_span_unquote(fields.rest);
    double value;
    if (frames->count == 0 && !cw_span_double(stamp, &value) && !names_png(stamp) &&
        !names_png(name))
        return CW_OK; /* a title, or the columns' names */
    if (name.at == name.end)
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT, "a line must hold a time and a file");
    CW_TRY(cw_lines_number(lines, stamp, &value, error));
    return add_frame(frames, folder, name, stamp, value, error);
}

static cw_status read_list(cw_frames *frames, const char *folder, cw_error *error)
{
    cw_file file;
    CW_TRY(cw_file_read(frames->list_file, &file, error));
    cw_status status = cw_file_require_text(&file, error);
    cw_lines lines = cw_lines_of(&file);
    for (cw_span line; status == CW_OK && cw_lines_next(&lines, &line);)
        status =
            add_line(frames, folder, &lines, cw_fields_of(cw_span_before(line, '#'), false), error);
    cw_file_free(&file);
    if (status == CW_OK && frames->count == 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: it lists no frames", frames->list_file);
    return status;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The last number in a file's name, with any decimals; empty if there is none. */
static cw_span stamp_in(cw_span name)
{
    while (name.end > name.at && !is_digit(name.end[-1]))
        name.end--;
    const char *at = name.end;
    for (int points = 0; at > name.at; at--)
        if (!is_digit(at[-1]) &&
            !(at[-1] == '.' && points++ == 0 && at - 1 > name.at && is_digit(at[-2])))
            break;
    return (cw_span){at, name.end};
}

static cw_status add_entry(cw_frames *frames, const char *folder, const char *name, cw_error *error)
{
    const cw_span stamp = stamp_in(cw_span_of(name));
    char digits[NAME_MAX + 1];
    (void)snprintf(digits, sizeof digits, "%.*s", (int)(stamp.end - stamp.at), stamp.at);
    double value;
    if (!cw_span_double(cw_span_of(digits), &value))
        value = NAN;
    return add_frame(frames, folder, cw_span_of(name), stamp, value, error);
}

static int is_frame(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && names_png(cw_span_of(entry->d_name));
}

static int earlier(const void *a, const void *b)
{
    const double first = ((const cw_frame *)a)->time, second = ((const cw_frame *)b)->time;
    return (first > second) - (first < second);
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const cw_frame *)a)->file, ((const cw_frame *)b)->file);
}

/* Natural order puts 1.5 before 1.25, so times are sorted as numbers. Where the names do not give
 * each frame a stamp of its own, the frames are numbered from 0. */
static void settle_order(cw_frames *frames)
{
    bool stamped = true;
    for (size_t i = 0; i < frames->count; i++)
        stamped &= !isnan(frames->each[i].time);
    if (stamped && frames->timed)
        qsort(frames->each, frames->count, sizeof *frames->each, earlier);
    for (size_t i = 1; i < frames->count; i++)
        stamped &= frames->each[i - 1].time < frames->each[i].time;
    if (stamped)
        return;
    qsort(frames->each, frames->count, sizeof *frames->each, by_name);
    frames->timed = false;
    for (size_t i = 0; i < frames->count; i++)
        frames->each[i].time = (double)i;
}

static cw_status scan(cw_frames *frames, const char *folder, cw_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_frame, versionsort);
    if (count < 0)
        return CW_FAIL(error, errno == ENOMEM ? CW_ERROR_MEMORY : CW_ERROR_FILE,
                       "%s: cannot read the folder: %s", folder, strerror(errno));
    cw_status status = CW_OK;
    for (int i = 0; i < count; i++) {
        if (status == CW_OK)
            status = add_entry(frames, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free((void *)entries);
    CW_TRY(status);
    if (frames->count == 0)
        return CW_FAIL(
            error, CW_ERROR_FORMAT,
            "%s: there are no frames in this folder: it has no depth.txt and no PNG files", folder);
    settle_order(frames);
    return CW_OK;
}

cw_status cw_frames_list(cw_frames *frames, const char *folder, cw_error *error)
{
    char *list = path_in(folder, cw_span_of("depth.txt"));
    if (!list)
        return CW_OUT_OF_MEMORY(error, "listing frames");
    struct stat about;
    if (lstat(list, &about) != 0) {
        free(list);
        return scan(frames, folder, error);
    }
    frames->list_file = list;
    return read_list(frames, folder, error);
}
