/* PCD, the Point Cloud Library's format: ASCII, binary, or compressed field by field. */
#include "io/cloud/cloud.h"

#include <inttypes.h>
#include <lzf.h>
#include <stdlib.h>

enum {
    FIELDS,
    SIZE,
    TYPE,
    COUNT,
    WIDTH,
    HEIGHT,
    POINTS,
    DATA,
    VERSION,
    VIEWPOINT,
    KEY_COUNT
};
static const char *const keys[] = {"fields", "size", "type",    "count",     "width", "height",
                                   "points", "data", "version", "viewpoint", NULL};

enum {
    ASCII,
    BINARY,
    COMPRESSED
};
static const char *const encodings[] = {"ascii", "binary", "binary_compressed", NULL};

enum {
    REAL,
    SIGNED,
    UNSIGNED
};
static const char *const types[] = {"f", "i", "u", NULL};

static const char *const axes[] = {"x", "y", "z", NULL};

enum {
    MAX_POINT_BYTES = 1 << 24,
    MAX_LZF_RATIO = 88 /* three bytes stand for at most 264 */
};

typedef struct field {
    int type;
    uint64_t size, count;
    uint64_t column, offset; /* the values and the bytes before it in a point */
} field;

typedef struct reader {
    cw_soup *soup;
    cw_span header[KEY_COUNT]; /* what is left of each key's line; NULL if there was none */
    size_t line_of[KEY_COUNT];
    field position[3];
    uint64_t columns, point_bytes, points;
} reader;

static cw_status read_header(reader *pcd)
{
    cw_soup *soup = pcd->soup;
    for (cw_span line, word; cw_lines_next(&soup->lines, &line);) {
        line = cw_span_before(line, '#');
        if (!cw_span_word(&line, &word))
            continue;
        const int key = cw_span_is(word, "columns") ? FIELDS : cw_span_find(word, keys);
        if (key < 0)
            return CW_SOUP_MALFORMED(soup, "'%.*s' does not belong in a PCD header",
                                     CW_SPAN_QUOTE(word));
        if (pcd->header[key].at)
            return CW_SOUP_MALFORMED(soup, "'%.*s' is repeated", CW_SPAN_QUOTE(word));
        pcd->header[key] = line;
        pcd->line_of[key] = soup->lines.number;
        if (key == DATA)
            return CW_OK;
    }
    return CW_SOUP_MALFORMED(soup, "truncated: the file ends before 'DATA'");
}

/* The next word of a key's line, or an empty one. Messages then name that line. */
static cw_span take_word(reader *pcd, int key)
{
    cw_span word = cw_span_of("");
    pcd->soup->lines.number = pcd->line_of[key];
    if (pcd->header[key].at)
        cw_span_word(&pcd->header[key], &word);
    return word;
}

/* Leaves `value` as it is if the header lacks the key. */
static cw_status take_count(reader *pcd, int key, uint64_t *value)
{
    if (!pcd->header[key].at)
        return CW_OK;
    const cw_span word = take_word(pcd, key);
    int64_t number = 0;
    if (!cw_span_integer(word, &number) || number < 0 || number > UINT32_MAX)
        return CW_SOUP_MALFORMED(pcd->soup, "expected a whole number for '%s', and found '%.*s'",
                                 keys[key], CW_SPAN_QUOTE(word));
    *value = (uint64_t)number;
    return CW_OK;
}

static cw_status declare_field(reader *pcd, cw_span name)
{
    cw_soup *soup = pcd->soup;
    field it = {REAL, sizeof(float), 1, pcd->columns, pcd->point_bytes};
    CW_TRY(take_count(pcd, SIZE, &it.size));
    if (it.size != 1 && it.size != 2 && it.size != 4 && it.size != 8)
        return CW_SOUP_MALFORMED(soup, "the size of field '%.*s' is not 1, 2, 4 or 8",
                                 CW_SPAN_QUOTE(name));
    if (pcd->header[TYPE].at)
        it.type = cw_span_find(take_word(pcd, TYPE), types);
    if (it.type < 0)
        return CW_SOUP_MALFORMED(soup, "the type of field '%.*s' is not F, I or U",
                                 CW_SPAN_QUOTE(name));
    CW_TRY(take_count(pcd, COUNT, &it.count));
    pcd->columns += it.count;
    pcd->point_bytes += it.count * it.size;
    if (pcd->point_bytes > MAX_POINT_BYTES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "a point is past the limit of %d bytes",
                            MAX_POINT_BYTES);
    const int axis = cw_span_find(name, axes);
    if (axis < 0)
        return CW_OK;
    if (pcd->position[axis].size || it.count != 1 || (it.type == REAL && it.size < sizeof(float)))
        return CW_SOUP_MALFORMED(soup, "field '%s' must be one integer, float or double",
                                 axes[axis]);
    pcd->position[axis] = it;
    return CW_OK;
}

static cw_status declare_fields(reader *pcd)
{
    for (cw_span name = take_word(pcd, FIELDS); name.at < name.end; name = take_word(pcd, FIELDS))
        CW_TRY(declare_field(pcd, name));
    for (int axis = 0; axis < 3; axis++)
        if (!pcd->position[axis].size)
            return CW_SOUP_MALFORMED(pcd->soup, "there is no field '%s'", axes[axis]);
    for (int key = SIZE; key <= COUNT; key++) {
        const cw_span extra = take_word(pcd, key);
        if (extra.at < extra.end)
            return CW_SOUP_MALFORMED(pcd->soup, "'%s' has more entries than there are fields",
                                     keys[key]);
    }
    return CW_OK;
}

static cw_status count_points(reader *pcd)
{
    if (!pcd->header[WIDTH].at && !pcd->header[POINTS].at)
        return CW_SOUP_MALFORMED(pcd->soup, "the header has neither WIDTH nor POINTS");
    uint64_t width = 0, height = 1;
    CW_TRY(take_count(pcd, WIDTH, &width));
    CW_TRY(take_count(pcd, HEIGHT, &height));
    pcd->points = width * height;
    CW_TRY(take_count(pcd, POINTS, &pcd->points));
    if (pcd->header[WIDTH].at && pcd->points != width * height)
        return CW_SOUP_MALFORMED(pcd->soup, "POINTS is not WIDTH times HEIGHT");
    if (pcd->points > CW_MAX_VERTICES)
        return CW_SOUP_FAIL(pcd->soup, CW_ERROR_LIMIT, "the file is past the limit of %d points",
                            CW_MAX_VERTICES);
    return CW_OK;
}

static cw_status truncated(const reader *pcd)
{
    return CW_SOUP_MALFORMED(pcd->soup, "truncated: it holds less than its %" PRIu64 " points",
                             pcd->points);
}

static cw_status overlong(const reader *pcd)
{
    return CW_SOUP_MALFORMED(pcd->soup, "the file holds more than its %" PRIu64 " points",
                             pcd->points);
}

static cw_status read_row(const reader *pcd, cw_span word, cw_span line)
{
    cw_soup *soup = pcd->soup;
    double point[3] = {0};
    uint64_t column = 0;
    do {
        for (int axis = 0; axis < 3; axis++)
            if (pcd->position[axis].column == column && !cw_span_double(word, &point[axis]))
                return cw_lines_number(&soup->lines, word, &point[axis], soup->error);
        column++;
    } while (cw_span_word(&line, &word));
    if (column != pcd->columns)
        return CW_SOUP_MALFORMED(soup,
                                 "there are %" PRIu64 " values, and the header lists %" PRIu64,
                                 column, pcd->columns);
    return cw_soup_add_vertex(soup, point);
}

static cw_status read_ascii(const reader *pcd)
{
    uint64_t rows = 0;
    for (cw_span line, word; cw_lines_next(&pcd->soup->lines, &line);)
        if (cw_span_word(&line, &word))
            CW_TRY(rows++ < pcd->points ? read_row(pcd, word, line) : overlong(pcd));
    return rows < pcd->points ? truncated(pcd) : CW_OK;
}

static cw_status read_points(const reader *pcd, const char *bytes, bool by_field)
{
    for (uint64_t i = 0; i < pcd->points; i++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++) {
            const field *it = &pcd->position[axis];
            const uint64_t at = by_field ? it->offset * pcd->points + i * it->size
                                         : it->offset + i * pcd->point_bytes;
            const uint64_t bits = cw_load_bits(bytes + at, it->size, false);
            point[axis] = it->type == REAL     ? cw_real_of_bits(bits, it->size)
                          : it->type == SIGNED ? cw_signed_of_bits(bits, it->size)
                                               : (double)bits;
        }
        CW_TRY(cw_soup_add_vertex(pcd->soup, point));
    }
    return CW_OK;
}

/* PCL pads its files with zeros. Anything else after the data may be points that would be lost. */
static cw_status require_length(const reader *pcd, cw_span data, uint64_t length)
{
    if ((uint64_t)(data.end - data.at) < length)
        return truncated(pcd);
    for (const char *at = data.at + length; at < data.end; at++)
        if (*at != '\0' && *at != '\n' && *at != '\r')
            return overlong(pcd);
    return CW_OK;
}

static cw_status read_compressed(const reader *pcd, cw_span data)
{
    if (data.end - data.at < 8)
        return truncated(pcd);
    const uint64_t packed = cw_load_bits(data.at, 4, false),
                   size = cw_load_bits(data.at + 4, 4, false);
    CW_TRY(require_length(pcd, data, 8 + packed));
    if (size != pcd->points * pcd->point_bytes || size > MAX_LZF_RATIO * packed)
        return CW_SOUP_MALFORMED(pcd->soup, "the compressed data's sizes do not fit the header");
    if (size == 0)
        return CW_OK;
    char *bytes = malloc(size);
    if (!bytes)
        return CW_SOUP_OUT_OF_MEMORY(pcd->soup);
    const cw_status status =
        lzf_decompress(data.at + 8, (unsigned)packed, bytes, (unsigned)size) == size
            ? read_points(pcd, bytes, true)
            : CW_SOUP_MALFORMED(pcd->soup, "the compressed data is damaged");
    free(bytes);
    return status;
}

cw_status cw_read_pcd(cw_soup *soup)
{
    reader pcd = {.soup = soup};
    CW_TRY(read_header(&pcd));
    CW_TRY(declare_fields(&pcd));
    CW_TRY(count_points(&pcd));
    const cw_span word = take_word(&pcd, DATA);
    const int encoding = cw_span_find(word, encodings);
    if (encoding < 0)
        return CW_SOUP_MALFORMED(soup, "DATA '%.*s' is not ascii, binary or binary_compressed",
                                 CW_SPAN_QUOTE(word));
    if (encoding == ASCII)
        return read_ascii(&pcd);
    soup->lines.number = 0;
    if (encoding == COMPRESSED)
        return read_compressed(&pcd, soup->lines.rest);
    CW_TRY(require_length(&pcd, soup->lines.rest, pcd.points * pcd.point_bytes));
    return read_points(&pcd, soup->lines.rest.at, false);
}
