/* STL, binary and ASCII. Normals are ignored. */
#include "io/mesh/soup.h"

#include <inttypes.h>
#include <string.h>

enum {
    COUNT_AT = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    NORMAL_BYTES = 12
};

static cw_status add_corner_at(cw_soup *soup, const double point[3])
{
    CW_TRY(cw_soup_add_vertex(soup, point));
    return cw_soup_add_corner(soup, (uint32_t)soup->vertices.count - 1);
}

static cw_status read_binary_facet(cw_soup *soup, const char *bytes)
{
    for (size_t corner = 0; corner < 3; corner++) {
        double point[3];
        cw_load_floats(bytes + corner * sizeof(float[3]), point);
        CW_TRY(add_corner_at(soup, point));
    }
    return cw_soup_end_face(soup);
}

static cw_status read_binary(const cw_file *file, cw_soup *soup)
{
    if (file->size < HEADER_BYTES)
        return CW_SOUP_MALFORMED(soup, "truncated or not STL: it does not begin with 'solid', and "
                                       "is too short for a binary header");
    /* Padding is allowed, but not enough of it to be a triangle that the count leaves out. */
    const uint64_t count = cw_load_bits(file->bytes + COUNT_AT, 4, false);
    const uint64_t room = (file->size - HEADER_BYTES) / FACET_BYTES;
    if (count != room)
        return CW_SOUP_MALFORMED(soup,
                                 "%s: the binary STL header counts %" PRIu64
                                 " triangles, and the file holds %" PRIu64,
                                 count > room ? "truncated or not STL" : "damaged", count, room);
    CW_TRY(cw_soup_check_counts(soup, 0, count));
    for (size_t i = 0; i < count; i++)
        CW_TRY(
            read_binary_facet(soup, file->bytes + HEADER_BYTES + i * FACET_BYTES + NORMAL_BYTES));
    return CW_OK;
}

static cw_status next_word(cw_soup *soup, cw_span *line, cw_span *word)
{
    if (!cw_lines_word(&soup->lines, line, word))
        return CW_SOUP_MALFORMED(soup, "truncated: the file ends inside a facet");
    return CW_OK;
}

static cw_status require(cw_soup *soup, cw_span word, const char *keyword)
{
    if (!cw_span_is(word, keyword))
        return CW_SOUP_MALFORMED(soup, "expected '%s' and found '%.*s'", keyword,
                                 CW_SPAN_QUOTE(word));
    return CW_OK;
}

static cw_status expect(cw_soup *soup, cw_span *line, const char *keyword)
{
    cw_span word;
    CW_TRY(next_word(soup, line, &word));
    return require(soup, word, keyword);
}

static cw_status read_vertex(cw_soup *soup, cw_span *line)
{
    double point[3];
    for (int i = 0; i < 3; i++) {
        cw_span word;
        CW_TRY(next_word(soup, line, &word));
        CW_TRY(cw_lines_number(&soup->lines, word, &point[i], soup->error));
    }
    return add_corner_at(soup, point);
}

/* Passes over "normal x y z", which may be missing or not numbers, and "outer loop". */
static cw_status open_loop(cw_soup *soup, cw_span *line)
{
    cw_span word;
    CW_TRY(next_word(soup, line, &word));
    for (int i = 0; i < 4 && !cw_span_is(word, "outer"); i++)
        CW_TRY(next_word(soup, line, &word));
    CW_TRY(require(soup, word, "outer"));
    return expect(soup, line, "loop");
}

static cw_status read_facet(cw_soup *soup, cw_span *line)
{
    CW_TRY(open_loop(soup, line));
    for (;;) {
        cw_span word;
        CW_TRY(next_word(soup, line, &word));
        if (soup->corner_count >= 3 && cw_span_is(word, "endloop"))
            break;
        CW_TRY(require(soup, word, "vertex"));
        CW_TRY(read_vertex(soup, line));
    }
    CW_TRY(expect(soup, line, "endfacet"));
    return cw_soup_end_face(soup);
}

/* A solid's name is the rest of its line. */
static cw_status skip_name(cw_soup *soup, cw_span *line)
{
    for (cw_span word; cw_span_word(line, &word);)
        if (cw_span_is(word, "endfacet"))
            return CW_SOUP_MALFORMED(soup, "a facet stands on the line of a solid's name");
    return CW_OK;
}

static cw_status read_ascii(cw_soup *soup)
{
    cw_span line = cw_span_of("");
    bool ended = false;
    for (cw_span word; cw_lines_word(&soup->lines, &line, &word);) {
        ended = cw_span_is(word, "endsolid") || cw_span_is(word, "end");
        if (ended || cw_span_is(word, "solid")) {
            CW_TRY(skip_name(soup, &line));
        } else {
            CW_TRY(require(soup, word, "facet"));
            CW_TRY(read_facet(soup, &line));
        }
    }
    return ended ? CW_OK : CW_SOUP_MALFORMED(soup, "truncated: the file ends before 'endsolid'");
}

cw_status cw_read_stl(const cw_file *file, cw_soup *soup)
{
    /* A binary header may begin with "solid" too, but a binary file always holds a NUL: in its
     * count, unless that is past 16 million, and then in its facets' spare bytes. */
    cw_span rest = soup->lines.rest;
    cw_span word;
    if (cw_span_word(&rest, &word) && cw_span_is(word, "solid") &&
        !memchr(file->bytes, '\0', file->size))
        return read_ascii(soup);
    return read_binary(file, soup);
}
