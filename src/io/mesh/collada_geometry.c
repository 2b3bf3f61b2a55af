/* Collada: checks the arrays and meshes that Assimp will trust, and counts their triangles. */
#include "io/mesh/collada.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* What Assimp's parser loses, with u = 2^-24. It rounds the whole part and the fraction to floats
 * (u between them), adds them (u), takes a power of ten (2u) and multiplies (u). It also drops
 * decimals past the 15th: under 1e-15 of a plain number, and under 0.2u of one that has an exponent
 * and at least LEAST_MANTISSA. It takes 20 or more whole digits for zero. */
#define PARSER_RELATIVE_ERROR (6 * 0x1p-24)
#define PARSER_ABSOLUTE_ERROR 2e-15 /* over three coordinates */
#define LEAST_MANTISSA 1e-7
#define GREATEST_MANTISSA 1e18

typedef enum primitive {
    TRIANGLES,
    POLYLIST,
    POLYGONS,
    TRISTRIPS,
    TRIFANS,
    LINES,
    LINESTRIPS
} primitive;
static const char *const primitives[] = {"triangles", "polylist", "polygons",   "tristrips",
                                         "trifans",   "lines",    "linestrips", NULL};

/* How a primitive's <p> is laid out. */
typedef struct layout {
    uint64_t stride;
    uint64_t vertex_offset;
    uint64_t vertex_count;
} layout;

/* Leaves `value` as it is if the attribute is missing. */
static cw_status read_count(cw_collada *dae, const cw_xml *element, const char *attribute,
                            uint64_t *value)
{
    cw_span text = cw_span_of(cw_xml_attribute(element, attribute));
    cw_span word;
    int64_t parsed = 0;
    if (!cw_span_word(&text, &word))
        return CW_OK;
    if (!cw_span_integer(word, &parsed) || parsed < 0 || parsed > INT32_MAX)
        return CW_COLLADA_MALFORMED(dae, element, "%s=\"%.*s\" is out of range", attribute,
                                    CW_SPAN_QUOTE(word));
    *value = (uint64_t)parsed;
    return CW_OK;
}

static cw_status count_array(cw_collada *dae, cw_collada_entry *array)
{
    cw_span text = cw_xml_text(array->element);
    uint64_t found = 0;
    for (cw_span word; cw_span_word(&text, &word);)
        found++;
    CW_TRY(read_count(dae, array->element, "count", &array->count));
    if (found < array->count)
        return CW_COLLADA_MALFORMED(dae, array->element,
                                    "the array counts %" PRIu64 " numbers and holds %" PRIu64,
                                    array->count, found);
    return CW_OK;
}

/* Gives the array behind a <source> and how many items are taken from it. */
static cw_status check_source(cw_collada *dae, const cw_xml *source, const cw_xml **array,
                              uint64_t *count)
{
    const cw_xml *accessor = cw_xml_child(cw_xml_child(source, "technique_common"), "accessor");
    if (!accessor)
        return CW_COLLADA_MALFORMED(dae, source, "the <source> has no <accessor>");
    cw_collada_entry *entry = NULL;
    uint64_t offset = 0;
    uint64_t stride = 1;
    uint64_t width = 0;
    CW_TRY(cw_collada_follow(dae, accessor, "source", "float_array", &entry));
    CW_TRY(read_count(dae, accessor, "count", count));
    CW_TRY(read_count(dae, accessor, "offset", &offset));
    CW_TRY(read_count(dae, accessor, "stride", &stride));
    for (const cw_xml *it = accessor->child; it; it = it->sibling)
        width++;
    if (width > stride || stride == 0 ||
        (*count > 0 && offset + (*count - 1) * stride + (width ? width : 1) > entry->count))
        return CW_COLLADA_MALFORMED(dae, accessor, "the <accessor> does not fit its array");
    *array = entry->element;
    return CW_OK;
}

static cw_status check_coordinates(cw_collada *dae, const cw_xml *array)
{
    cw_soup *soup = dae->soup;
    soup->lines.rest = cw_xml_text(array);
    soup->lines.number = array->line - 1;
    cw_span line = cw_span_of("");
    for (cw_span word; cw_lines_word(&soup->lines, &line, &word);) {
        double mantissa = 0;
        CW_TRY(cw_lines_number(&soup->lines, word, &mantissa, soup->error));
        const cw_span digits = cw_span_before(cw_span_before(word, 'e'), 'E');
        int64_t exponent = 0;
        if (digits.end != word.end && mantissa != 0)
            mantissa = cw_span_integer((cw_span){digits.end + 1, word.end}, &exponent)
                           ? mantissa / pow(10, (double)exponent)
                           : INFINITY;
        if (fabs(mantissa) > GREATEST_MANTISSA ||
            (exponent != 0 && fabs(mantissa) < LEAST_MANTISSA))
            return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "'%.*s' has too many digits",
                                CW_SPAN_QUOTE(word));
    }
    return CW_OK;
}

static const cw_xml *child_with(const cw_xml *parent, const char *attribute, const char *value)
{
    const cw_xml *it = parent ? parent->child : NULL;
    while (it && strcmp(cw_xml_attribute(it, attribute), value) != 0)
        it = it->sibling;
    return it;
}

static cw_status check_positions(cw_collada *dae, const cw_xml *mesh, uint64_t *count)
{
    const cw_xml *input = child_with(cw_xml_child(mesh, "vertices"), "semantic", "POSITION");
    if (!input)
        return CW_COLLADA_MALFORMED(dae, mesh, "the <mesh> has no POSITION input");
    cw_collada_entry *source = NULL;
    const cw_xml *array = NULL;
    CW_TRY(cw_collada_follow(dae, input, "source", "source", &source));
    CW_TRY(check_source(dae, source->element, &array, count));
    const cw_xml *accessor =
        cw_xml_child(cw_xml_child(source->element, "technique_common"), "accessor");
    if (!child_with(accessor, "name", "X") || !child_with(accessor, "name", "Y") ||
        !child_with(accessor, "name", "Z"))
        return CW_COLLADA_MALFORMED(dae, source->element, "positions need the params X, Y and Z");
    return check_coordinates(dae, array);
}

static cw_status read_layout(cw_collada *dae, const cw_xml *element, layout *corners)
{
    const cw_xml *vertex = child_with(element, "semantic", "VERTEX");
    if (!cw_xml_is(vertex, "input"))
        return CW_COLLADA_MALFORMED(dae, element, "<%s> has no VERTEX input", element->name);
    for (const cw_xml *it = element->child; it; it = it->sibling) {
        uint64_t offset = 0;
        if (cw_xml_is(it, "input"))
            CW_TRY(read_count(dae, it, "offset", &offset));
        corners->stride = offset < corners->stride ? corners->stride : offset + 1;
    }
    return read_count(dae, vertex, "offset", &corners->vertex_offset);
}

static cw_status count_corners(cw_collada *dae, const cw_xml *p, const layout *corners,
                               uint64_t *count)
{
    cw_span text = cw_xml_text(p);
    uint64_t found = 0;
    for (cw_span word; cw_span_word(&text, &word); found++) {
        int64_t index = 0;
        if (!cw_span_integer(word, &index))
            return CW_COLLADA_MALFORMED(dae, p, "'%.*s' is not an index", CW_SPAN_QUOTE(word));
        if (found % corners->stride == corners->vertex_offset &&
            (uint64_t)index >= corners->vertex_count)
            return CW_COLLADA_MALFORMED(
                dae, p, "vertex index %" PRId64 " is out of range: there are %" PRIu64 " vertices",
                index, corners->vertex_count);
    }
    *count = found / corners->stride;
    return found % corners->stride ? CW_COLLADA_MALFORMED(dae, p, "<p> ends inside a corner")
                                   : CW_OK;
}

/* What a primitive's lists add up to. */
typedef struct tally {
    uint64_t faces;
    uint64_t corners;
    uint64_t triangles;
} tally;

static void tally_face(tally *sum, uint64_t corners)
{
    sum->faces++;
    sum->corners += corners;
    sum->triangles += corners > 2 ? corners - 2 : 0;
}

static cw_status tally_vcount(cw_collada *dae, const cw_xml *vcount, tally *sum)
{
    cw_span text = cw_xml_text(vcount);
    for (cw_span word; cw_span_word(&text, &word);) {
        int64_t corners = 0;
        if (!cw_span_integer(word, &corners) || corners < 1 || corners > INT32_MAX)
            return CW_COLLADA_MALFORMED(dae, vcount, "'%.*s' is not a number of corners",
                                        CW_SPAN_QUOTE(word));
        tally_face(sum, (uint64_t)corners);
    }
    return CW_OK;
}

static cw_status tally_lists(cw_collada *dae, const cw_xml *element, uint64_t vertex_count,
                             tally *lists)
{
    layout corners = {.stride = 1, .vertex_count = vertex_count};
    if (cw_xml_child(element, "p"))
        CW_TRY(read_layout(dae, element, &corners));
    for (const cw_xml *it = element->child; it; it = it->sibling) {
        uint64_t count = 0;
        if (cw_xml_is(it, "ph"))
            return CW_COLLADA_FAIL(
                dae, it, CW_ERROR_UNSUPPORTED,
                "polygons with holes (<ph>) are not supported: export triangles");
        if (!cw_xml_is(it, "p"))
            continue;
        CW_TRY(count_corners(dae, it, &corners, &count));
        tally_face(lists, count);
    }
    return CW_OK;
}

static cw_status count_primitive(cw_collada *dae, const cw_xml *element, primitive kind,
                                 uint64_t vertex_count, uint64_t *triangles)
{
    /* Assimp would take a fan for a polygon, which is another surface. */
    if (kind == TRIFANS)
        return CW_COLLADA_FAIL(dae, element, CW_ERROR_UNSUPPORTED,
                               "<trifans> is not supported: export triangles");
    tally lists = {0};
    uint64_t declared = 0;
    CW_TRY(read_count(dae, element, "count", &declared));
    CW_TRY(tally_lists(dae, element, vertex_count, &lists));

    tally faces = lists; /* one face or strip in each <p> */
    if (kind == TRIANGLES) {
        faces = (tally){declared, 3 * declared, declared};
    } else if (kind == POLYLIST) {
        faces = (tally){0};
        CW_TRY(tally_vcount(dae, cw_xml_child(element, "vcount"), &faces));
    } else if (kind == LINES || kind == LINESTRIPS) {
        faces = (tally){declared, lists.corners, 0};
    }
    if (faces.faces != declared || faces.corners != lists.corners)
        return CW_COLLADA_MALFORMED(dae, element, "the lists of <%s> do not match its count",
                                    element->name);
    *triangles += faces.triangles;
    return CW_OK;
}

static cw_status count_mesh(cw_collada *dae, const cw_xml *mesh, uint64_t *triangles)
{
    uint64_t vertex_count = 0;
    CW_TRY(check_positions(dae, mesh, &vertex_count));
    for (const cw_xml *it = mesh->child; it; it = it->sibling) {
        const int kind = cw_span_find(cw_span_of(it->name), primitives);
        const cw_xml *array = NULL;
        uint64_t count = 0;
        if (kind >= 0)
            CW_TRY(count_primitive(dae, it, (primitive)kind, vertex_count, triangles));
        else if (cw_xml_is(it, "source"))
            CW_TRY(check_source(dae, it, &array, &count));
        else if (!cw_xml_is(it, "vertices") && !cw_xml_is(it, "extra"))
            return CW_COLLADA_MALFORMED(dae, it, "<%s> does not belong in a <mesh>", it->name);
    }
    return CW_OK;
}

cw_status cw_collada_check_geometry(cw_collada *dae)
{
    dae->outline.relative_error = PARSER_RELATIVE_ERROR;
    dae->outline.absolute_error = PARSER_ABSOLUTE_ERROR;
    cw_collada_entry *entries = dae->entries.items;
    for (size_t i = 0; i < dae->entries.count; i++)
        if (cw_xml_is(entries[i].element, "float_array"))
            CW_TRY(count_array(dae, &entries[i]));
    for (size_t i = 0; i < dae->entries.count; i++)
        for (const cw_xml *it = entries[i].element->child; it; it = it->sibling)
            if (cw_xml_is(it, "mesh"))
                CW_TRY(count_mesh(dae, it, &entries[i].count));
    return CW_OK;
}
