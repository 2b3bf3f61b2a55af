/* PLY: ASCII, or binary in either byte order. */
#include "io/mesh/soup.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum encoding {
    ASCII,
    BINARY_LITTLE,
    BINARY_BIG
} encoding;
static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian", NULL};

/* Each type has two names; its number is its place in either list. */
enum {
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    FLOAT32,
    FLOAT64,
    NO_TYPE
};
static const char *const c_types[] = {"char", "short", "int",   "long",   "uchar", "ushort",
                                      "uint", "ulong", "float", "double", NULL};
static const char *const sized_types[] = {"int8",    "int16",   "int32",  "int64",
                                          "uint8",   "uint16",  "uint32", "uint64",
                                          "float32", "float64", NULL};
static const size_t type_bytes[] = {1, 2, 4, 8, 1, 2, 4, 8, 4, 8};

typedef enum role {
    X,
    Y,
    Z,
    FIRST_END,
    SECOND_END,
    CORNERS,
    UNUSED
} role;
enum {
    POSITION_ROLES = 1 << X | 1 << Y | 1 << Z,
    END_ROLES = 1 << FIRST_END | 1 << SECOND_END
};

typedef struct property {
    int type;
    int length_type; /* NO_TYPE unless it is a list */
    role role;
} property;

typedef struct element {
    cw_span name;
    uint64_t count;
    size_t first_property;
    size_t property_count;
    unsigned roles; /* a bit for each that a property has */
} element;

typedef struct reader {
    cw_soup *soup;
    int encoding; /* -1 until it is known */
    cw_list elements;
    cw_list properties;
    uint64_t vertex_count;
    bool has_faces, has_edges;
    cw_list corners; /* uint32_t: the vertices of the latest face or edge */
    cw_span line;    /* what is left of it */
} reader;

/* The next word of the line, or an empty one. */
static cw_span take_word(reader *ply)
{
    cw_span word;
    cw_span_word(&ply->line, &word);
    return word;
}

static cw_status parse_type(reader *ply, cw_span word, int *type)
{
    *type = cw_span_find(word, c_types);
    if (*type < 0)
        *type = cw_span_find(word, sized_types);
    if (*type < 0)
        return CW_SOUP_MALFORMED(ply->soup, "'%.*s' is not a PLY type", CW_SPAN_QUOTE(word));
    return CW_OK;
}

static role role_of(cw_span owner, cw_span name, bool is_list)
{
    static const char *const axes[] = {"x", "y", "z", NULL};
    if (is_list)
        return cw_span_is(name, "vertex_indices") || cw_span_is(name, "vertex_index") ? CORNERS
                                                                                      : UNUSED;
    const int end =
        cw_span_is(owner, "edge") ? cw_span_find(name, CW_WORDS("vertex1", "vertex2")) : -1;
    if (end >= 0)
        return (role)(FIRST_END + end);
    const int axis = cw_span_is(owner, "vertex") ? cw_span_find(name, axes) : -1;
    return axis < 0 ? UNUSED : (role)axis;
}

static cw_status declare_property(reader *ply)
{
    if (ply->elements.count == 0)
        return CW_SOUP_MALFORMED(ply->soup, "a property comes before any element");
    element *owner = (element *)ply->elements.items + ply->elements.count - 1;
    property it = {.length_type = NO_TYPE};
    cw_span word = take_word(ply);
    if (cw_span_is(word, "list")) {
        CW_TRY(parse_type(ply, take_word(ply), &it.length_type));
        word = take_word(ply);
    }
    CW_TRY(parse_type(ply, word, &it.type));
    word = take_word(ply);
    it.role = role_of(owner->name, word, it.length_type != NO_TYPE);
    if (it.role != UNUSED && (owner->roles & 1U << it.role))
        return CW_SOUP_MALFORMED(ply->soup, "property '%.*s' is repeated", CW_SPAN_QUOTE(word));
    owner->roles |= 1U << it.role;
    owner->property_count++;
    return cw_soup_append(ply->soup, &ply->properties, &it, sizeof it);
}

static bool is_face_or_edge(const element *it)
{
    return cw_span_is(it->name, "face") || cw_span_is(it->name, "edge");
}

static cw_status declare_element(reader *ply)
{
    element it = {.name = take_word(ply), .first_property = ply->properties.count};
    int64_t count = 0;
    if (!cw_span_integer(take_word(ply), &count) || count < 0)
        return CW_SOUP_MALFORMED(ply->soup, "an element needs a name and a count");
    it.count = (uint64_t)count;
    if (cw_span_is(it.name, "vertex")) {
        if (ply->vertex_count > 0)
            return CW_SOUP_MALFORMED(ply->soup, "there is a second element 'vertex'");
        ply->vertex_count = it.count;
    }
    ply->has_faces |= cw_span_is(it.name, "face") && it.count > 0;
    ply->has_edges |= cw_span_is(it.name, "edge") && it.count > 0;
    CW_TRY(cw_soup_check_counts(ply->soup, ply->vertex_count, is_face_or_edge(&it) ? it.count : 0));
    return cw_soup_append(ply->soup, &ply->elements, &it, sizeof it);
}

static cw_status read_declaration(reader *ply, cw_span keyword)
{
    if (cw_span_is(keyword, "element"))
        CW_TRY(declare_element(ply));
    else if (cw_span_is(keyword, "property"))
        CW_TRY(declare_property(ply));
    else if (cw_span_is(keyword, "format"))
        ply->encoding = cw_span_find(take_word(ply), encodings);
    else if (!cw_span_is(keyword, "comment") && !cw_span_is(keyword, "obj_info"))
        return CW_SOUP_MALFORMED(ply->soup, "'%.*s' does not belong in a PLY header",
                                 CW_SPAN_QUOTE(keyword));
    ply->line.at = ply->line.end;
    return CW_OK;
}

static cw_status read_header(reader *ply)
{
    cw_soup *soup = ply->soup;
    cw_span word;
    if (!cw_lines_word(&soup->lines, &ply->line, &word) || !cw_span_is(word, "ply"))
        return CW_SOUP_MALFORMED(soup, "not PLY: it does not begin with 'ply'");
    ply->line.at = ply->line.end;
    while (cw_lines_word(&soup->lines, &ply->line, &word)) {
        /* In any other case, Assimp would search for this word for ever. */
        if (word.end - word.at != 10 || strncmp(word.at, "end_header", 10) != 0)
            CW_TRY(read_declaration(ply, word));
        else if (ply->encoding < 0)
            return CW_SOUP_MALFORMED(soup, "the header names no known format");
        else
            return CW_OK;
    }
    return CW_SOUP_MALFORMED(soup, "truncated: the file ends before 'end_header'");
}

static cw_status check_element(reader *ply, const element *it)
{
    cw_soup *soup = ply->soup;
    const bool has_corners = it->roles & 1U << CORNERS;
    if (cw_span_is(it->name, "vertex") && (it->roles & POSITION_ROLES) != POSITION_ROLES)
        return CW_SOUP_MALFORMED(soup, "element 'vertex' lacks x, y or z");
    if (cw_span_is(it->name, "face") && !has_corners)
        return CW_SOUP_MALFORMED(soup, "element 'face' lacks the list 'vertex_indices'");
    if (cw_span_is(it->name, "edge") && !has_corners && (it->roles & END_ROLES) != END_ROLES)
        return CW_SOUP_MALFORMED(soup, "element 'edge' lacks vertex1 or vertex2");
    const bool is_grid = soup->cloud && cw_span_is(it->name, "range_grid");
    if (has_corners && !is_face_or_edge(it) && !is_grid)
        return CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED,
                            "element '%.*s' is not supported: export plain faces",
                            CW_SPAN_QUOTE(it->name));
    if (it->property_count == 0)
        return CW_SOUP_MALFORMED(soup, "element '%.*s' has no properties", CW_SPAN_QUOTE(it->name));
    if (it->count > (size_t)(soup->lines.rest.end - soup->lines.rest.at) / it->property_count)
        return CW_SOUP_MALFORMED(soup, "truncated: too short for %" PRIu64 " of element '%.*s'",
                                 it->count, CW_SPAN_QUOTE(it->name));
    return CW_OK;
}

static cw_status read_value(reader *ply, int type, double *value)
{
    cw_soup *soup = ply->soup;
    if (ply->encoding == ASCII) {
        const cw_span word = take_word(ply);
        return cw_span_double(word, value)
                   ? CW_OK
                   : cw_lines_number(&soup->lines, word, value, soup->error);
    }
    cw_span *rest = &soup->lines.rest;
    const size_t size = type_bytes[type];
    if ((size_t)(rest->end - rest->at) < size)
        return CW_SOUP_MALFORMED(soup, "truncated: it holds less than its header counts");
    const uint64_t bits = cw_load_bits(rest->at, size, ply->encoding == BINARY_BIG);
    rest->at += size;
    *value = type >= FLOAT32 ? cw_real_of_bits(bits, size)
             : type <= INT64 ? cw_signed_of_bits(bits, size)
                             : (double)bits;
    return CW_OK;
}

static bool is_whole_below(double value, double limit)
{
    return value >= 0 && value < limit && value == floor(value);
}

static cw_status add_corner(reader *ply, double index)
{
    if (!is_whole_below(index, (double)ply->vertex_count))
        return CW_SOUP_MALFORMED(
            ply->soup, "vertex index %.15g is out of range: there are %" PRIu64 " vertices", index,
            ply->vertex_count);
    return cw_soup_append(ply->soup, &ply->corners, &(uint32_t){(uint32_t)index}, sizeof(uint32_t));
}

static cw_status read_list(reader *ply, const property *list, bool has_corners)
{
    cw_soup *soup = ply->soup;
    double length = 0;
    CW_TRY(read_value(ply, list->length_type, &length));
    if (!is_whole_below(length, UINT32_MAX))
        return CW_SOUP_MALFORMED(soup, "%g is not the length of a list", length);
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        double index = 0;
        CW_TRY(read_value(ply, list->type, &index));
        if (has_corners)
            CW_TRY(add_corner(ply, index));
    }
    return CW_OK;
}

/* Moves to the next line that is not blank; false if there is none. */
static bool next_row(reader *ply)
{
    cw_span word;
    const bool found = cw_lines_word(&ply->soup->lines, &ply->line, &word);
    ply->line.at = word.at;
    return found;
}

static cw_status read_row(reader *ply, const element *it, bool has_corners)
{
    if (ply->encoding == ASCII && !next_row(ply))
        return CW_SOUP_MALFORMED(ply->soup, "truncated: it holds less than its header counts");
    double values[UNUSED + 1] = {0};
    ply->corners.count = 0;
    for (size_t i = 0; i < it->property_count; i++) {
        const property *field = (const property *)ply->properties.items + it->first_property + i;
        CW_TRY(field->length_type == NO_TYPE
                   ? read_value(ply, field->type, &values[field->role])
                   : read_list(ply, field, has_corners && field->role == CORNERS));
    }
    cw_span extra;
    if (cw_span_word(&ply->line, &extra))
        return CW_SOUP_MALFORMED(ply->soup, "'%.*s' is a value more than the header lists",
                                 CW_SPAN_QUOTE(extra));
    if (it->roles & POSITION_ROLES)
        return cw_soup_add_vertex(ply->soup, values);
    for (int end = FIRST_END; end <= SECOND_END; end++)
        if (it->roles & 1U << end)
            CW_TRY(add_corner(ply, values[end]));
    const cw_run_kind kind = cw_span_is(it->name, "edge") ? CW_RUN_LINE_STRIP : CW_RUN_POLYGON;
    return cw_soup_add_run(ply->soup, kind, 0, ply->corners.items, ply->corners.count);
}

/* Without faces, a vertex on no edge may be a point of a cloud, which a mesh would leave out. */
static cw_status refuse_loose_vertices(cw_soup *soup)
{
    char *on_edge = calloc(soup->vertices.count, 1);
    if (!on_edge)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    for (size_t i = 0; i < 3 * soup->triangles.count; i++)
        on_edge[((const uint32_t *)soup->triangles.items)[i]] = 1;
    const char *loose = memchr(on_edge, 0, soup->vertices.count);
    const ptrdiff_t vertex = loose ? loose - on_edge : -1;
    free(on_edge);
    soup->lines.number = 0;
    if (vertex >= 0)
        return CW_SOUP_FAIL(
            soup, CW_ERROR_UNSUPPORTED,
            "it has edges and no faces, but vertex %td is on no edge, so it may be a "
            "wireframe or a point cloud: remove the edges, or the loose vertices",
            vertex);
    return CW_OK;
}

static cw_status read_body(reader *ply)
{
    cw_lines *lines = &ply->soup->lines;
    if (ply->soup->cloud && (ply->has_faces || ply->has_edges))
        return CW_SOUP_FAIL(ply->soup, CW_ERROR_UNSUPPORTED,
                            "it has faces or edges: read it as a mesh");
    if (ply->encoding != ASCII)
        lines->number = 0;
    const element *elements = ply->elements.items;
    for (size_t i = 0; i < ply->elements.count; i++) {
        const bool has_corners = is_face_or_edge(&elements[i]);
        if (elements[i].count > 0)
            CW_TRY(check_element(ply, &elements[i]));
        for (uint64_t row = 0; row < elements[i].count; row++)
            CW_TRY(read_row(ply, &elements[i], has_corners));
    }
    cw_span extra;
    if (ply->encoding == ASCII ? next_row(ply) : cw_span_word(&lines->rest, &extra))
        return CW_SOUP_MALFORMED(ply->soup, "the file holds more than its header counts");
    return ply->has_edges && !ply->has_faces ? refuse_loose_vertices(ply->soup) : CW_OK;
}

cw_status cw_read_ply(const cw_file *file, cw_soup *soup)
{
    reader ply = {.soup = soup, .encoding = -1, .line = {file->bytes, file->bytes}};
    cw_status status = read_header(&ply);
    if (status == CW_OK)
        status = read_body(&ply);
    free(ply.elements.items);
    free(ply.properties.items);
    free(ply.corners.items);
    return status;
}

bool cw_ply_is_cloud(const cw_file *file)
{
    cw_soup soup = {.lines = cw_lines_of(file)};
    reader ply = {.soup = &soup, .encoding = -1, .line = {file->bytes, file->bytes}};
    const bool is_cloud =
        read_header(&ply) == CW_OK && ply.vertex_count > 0 && !ply.has_faces && !ply.has_edges;
    free(ply.elements.items);
    free(ply.properties.items);
    return is_cloud;
}
