/* Wavefront OBJ. */
#include "io/mesh/soup.h"

#include <inttypes.h>
#include <stdlib.h>

/* Statements that make no geometry: appearance, grouping, and the settings of free-form shapes. */
static const char *const ignored[] = {
    "vn",       "vt",       "vp",         "vc",        "g",      "o",     "s",
    "usemtl",   "mtllib",   "usemap",     "maplib",    "mg",     "lod",   "bevel",
    "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype", "deg",   "bmat",
    "step",     "curv2",    "parm",       "end",       "ctech",  "stech", NULL};

typedef struct reader {
    cw_soup *soup;
    cw_span line;    /* what is left of it, without its comment or its closing backslash */
    bool continues;  /* it had that backslash */
    cw_list corners; /* uint32_t: the vertices of the latest element */

    /* A face may come before its vertices, so the highest index is checked at the end. */
    int64_t highest;
    size_t highest_line;
} reader;

static bool next_line(reader *obj)
{
    obj->continues = false;
    if (!cw_lines_next(&obj->soup->lines, &obj->line))
        return false;
    obj->line = cw_span_before(obj->line, '#');
    const char *end = obj->line.end;
    while (end > obj->line.at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    obj->continues = end > obj->line.at && end[-1] == '\\';
    obj->line.end = end - obj->continues;
    return true;
}

static bool next_word(reader *obj, cw_span *word)
{
    while (!cw_span_word(&obj->line, word))
        if (!obj->continues || !next_line(obj))
            return false;
    return true;
}

/* x y z, then a weight, or a colour of three or four numbers. */
static cw_status read_vertex(reader *obj)
{
    cw_soup *soup = obj->soup;
    double values[8];
    int count = 0;
    for (cw_span word; count < 8 && next_word(obj, &word); count++)
        CW_TRY(cw_lines_number(&soup->lines, word, &values[count], soup->error));
    if (count < 3 || count == 5 || count == 8)
        return CW_SOUP_MALFORMED(soup, "a vertex needs x y z, with at most a weight or a colour");
    if (count == 4 && values[3] != 1)
        return CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED,
                            "a vertex weight other than 1 is not supported: programs differ on "
                            "whether it moves the vertex");
    return cw_soup_add_vertex(soup, values);
}

static cw_status read_index(reader *obj, cw_span word, uint32_t *vertex)
{
    cw_soup *soup = obj->soup;
    const int64_t known = (int64_t)soup->vertices.count;
    int64_t index = 0;
    if (!cw_span_integer(cw_span_before(word, '/'), &index))
        return CW_SOUP_MALFORMED(soup, "'%.*s' is not a vertex index", CW_SPAN_QUOTE(word));
    if (index == 0 || index < -known)
        return CW_SOUP_MALFORMED(soup,
                                 "vertex index %" PRId64 " is out of range: indices start at "
                                 "1, and %" PRId64 " vertices come before this line",
                                 index, known);
    if (index > obj->highest) {
        obj->highest = index;
        obj->highest_line = soup->lines.number;
    }
    *vertex = (uint32_t)(index < 0 ? known + index : index - 1);
    return CW_OK;
}

/* A face, a line or a list of points, which `noun` names. */
static cw_status read_element(reader *obj, cw_run_kind kind, const char *noun, size_t fewest)
{
    cw_list *corners = &obj->corners;
    corners->count = 0;
    for (cw_span word; next_word(obj, &word);) {
        uint32_t vertex = 0;
        CW_TRY(read_index(obj, word, &vertex));
        CW_TRY(cw_soup_append(obj->soup, corners, &vertex, sizeof vertex));
    }
    if (corners->count < fewest)
        return CW_SOUP_MALFORMED(obj->soup, "%s needs at least %zu corners, and this has %zu", noun,
                                 fewest, corners->count);
    return cw_soup_add_run(obj->soup, kind, 0, corners->items, corners->count);
}

/* FCL's files begin with their vertex and face counts. */
static bool is_line_of_counts(reader *obj, cw_span word)
{
    int64_t count = 0;
    return obj->soup->vertices.count == 0 && cw_span_integer(word, &count) &&
           next_word(obj, &word) && cw_span_integer(word, &count) && !next_word(obj, &word);
}

/* A name may end in a backslash, so the line that `follows_backslash` after an ignored statement
 * is still read if it looks like a statement. */
static cw_status read_statement(reader *obj, cw_span keyword, bool follows_backslash)
{
    if (cw_span_is(keyword, "v"))
        return read_vertex(obj);
    if (cw_span_is(keyword, "f") || cw_span_is(keyword, "fo"))
        return read_element(obj, CW_RUN_POLYGON, "a face", 3);
    if (cw_span_is(keyword, "l"))
        return read_element(obj, CW_RUN_LINE_STRIP, "a line", 2);
    if (cw_span_is(keyword, "p"))
        return read_element(obj, CW_RUN_POINTS, "a list of points", 0);
    if (cw_span_is(keyword, "curv"))
        return CW_SOUP_FAIL(obj->soup, CW_ERROR_UNSUPPORTED,
                            "free-form curves (curv) are not supported: export lines");
    if (cw_span_is(keyword, "surf"))
        return CW_SOUP_FAIL(obj->soup, CW_ERROR_UNSUPPORTED,
                            "free-form surfaces (surf) are not supported: export polygons");
    if (cw_span_is(keyword, "call"))
        return CW_SOUP_FAIL(obj->soup, CW_ERROR_UNSUPPORTED,
                            "including another file (call) is not supported");
    if (follows_backslash || cw_span_find(keyword, ignored) >= 0 || is_line_of_counts(obj, keyword))
        return CW_OK;
    return CW_SOUP_MALFORMED(obj->soup, "'%.*s' is not an OBJ statement", CW_SPAN_QUOTE(keyword));
}

static cw_status read_statements(reader *obj)
{
    cw_soup *soup = obj->soup;
    for (bool follows_backslash = false; next_line(obj); follows_backslash = obj->continues) {
        cw_span keyword;
        if (next_word(obj, &keyword))
            CW_TRY(read_statement(obj, keyword, follows_backslash));
    }
    soup->lines.number = obj->highest_line;
    if (obj->highest > (int64_t)soup->vertices.count)
        return CW_SOUP_MALFORMED(soup,
                                 "vertex index %" PRId64 " is out of range: there are %zu vertices",
                                 obj->highest, soup->vertices.count);
    return CW_OK;
}

cw_status cw_read_obj(const cw_file *file, cw_soup *soup)
{
    CW_TRY(cw_file_require_text(file, soup->error));
    reader obj = {.soup = soup};
    const cw_status status = read_statements(&obj);
    free(obj.corners.items);
    return status;
}
