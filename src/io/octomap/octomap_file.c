/* OctoMap's files: a few lines of text, and then the tree. */
#include <clearway/octomap_file.h>

#include "io/moveit/document.h"
#include "io/octomap/octree.h"

#include <string.h>

enum {
    ID,
    SIZE,
    RESOLUTION,
    DATA
};
static const char *const keys[] = {"id", "size", "res", "data", NULL};

typedef struct header {
    bool binary;
    cw_span id;
    int64_t size;
    double resolution;
} header;

#define MALFORMED(lines, error, ...) CW_FAIL_AT(lines, error, CW_ERROR_FORMAT, __VA_ARGS__)

static bool begins_with(cw_span line, const char *start)
{
    return (size_t)(line.end - line.at) >= strlen(start) &&
           strncmp(line.at, start, strlen(start)) == 0;
}

/* The first line tells the encoding, whatever the file is named. */
static cw_status read_first_line(cw_lines *lines, header *h, cw_error *error)
{
    cw_span line = cw_span_of("");
    (void)cw_lines_next(lines, &line);
    h->binary = begins_with(line, "# Octomap OcTree binary file");
    if (h->binary || begins_with(line, "# Octomap OcTree file"))
        return CW_OK;
    return MALFORMED(lines, error,
                     "not an OctoMap file, which begins '# Octomap OcTree'; convert_octree renews "
                     "one that is too old to have a header");
}

static cw_status read_value(const cw_lines *lines, int key, cw_span value, header *h,
                            cw_error *error)
{
    if (key == ID)
        h->id = value;
    if (key == SIZE && !cw_span_integer(value, &h->size))
        return MALFORMED(lines, error, "expected a whole number for 'size', and found '%.*s'",
                         CW_SPAN_QUOTE(value));
    return key == RESOLUTION ? cw_lines_number(lines, value, &h->resolution, error) : CW_OK;
}

/* Leaves `lines` at the tree. */
static cw_status read_header(cw_lines *lines, header *h, cw_error *error)
{
    CW_TRY(read_first_line(lines, h, error));
    bool seen[DATA + 1] = {false};
    for (cw_span line, word; !seen[DATA];) {
        if (!cw_lines_next(lines, &line))
            return MALFORMED(lines, error, "truncated: the file ends before 'data'");
        line = cw_span_before(line, '#');
        if (!cw_span_word(&line, &word))
            continue;
        const int key = cw_span_find(word, keys);
        if (key < 0 || seen[key])
            return MALFORMED(lines, error, "'%.*s' %s", CW_SPAN_QUOTE(word),
                             key < 0 ? "does not belong in an OctoMap header" : "is repeated");
        seen[key] = true;
        CW_TRY(read_value(lines, key, cw_span_trim(line), h, error));
    }
    for (int key = 0; key < DATA; key++)
        if (!seen[key])
            return MALFORMED(lines, error, "the header has no '%s'", keys[key]);
    return CW_OK;
}

static cw_status read_file(const cw_file *file, bool unknown_is_free, cw_shape **out,
                           cw_error *error)
{
    cw_lines lines = cw_lines_of(file);
    header h = {0};
    CW_TRY(read_header(&lines, &h, error));
    cw_octree tree = {.bytes = lines.rest, .resolution = h.resolution};
    cw_status status = cw_octree_encoding_of(h.id, h.binary, &tree.encoding, error);
    if (status == CW_OK)
        status = cw_octree_to_shape(&tree, &h.size, unknown_is_free, out, error);
    lines.number = 0;
    return cw_moveit_locate(&lines, status, error);
}

cw_status cw_octomap_file_load(const char *file, cw_unknown unknown, cw_shape **out,
                               cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    if (unknown != CW_UNKNOWN_BLOCKS && unknown != CW_UNKNOWN_IS_FREE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "`unknown` is no cw_unknown");
    cw_file content;
    CW_TRY(cw_file_read(file, &content, error));
    const cw_status status = read_file(&content, unknown == CW_UNKNOWN_IS_FREE, out, error);
    cw_file_free(&content);
    return status;
}
