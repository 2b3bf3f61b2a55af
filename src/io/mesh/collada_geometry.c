/* Collada: arrays, and the meshes that are made of them. */
#include "io/mesh/collada.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum primitive {
    TRIANGLES,
    POLYLIST,
    POLYGONS,
    TRISTRIPS,
    TRIFANS,
    LINESTRIPS,
    LINES
} primitive;
static const char *const primitives[] = {"triangles", "polylist",   "polygons", "tristrips",
                                         "trifans",   "linestrips", "lines",    NULL};

/* Where the items of a <source> lie in its array. */
typedef struct accessor {
    const cw_xml *element;
    cw_collada_entry *array;
    uint64_t count, offset, stride;
} accessor;

/* One <mesh> while it is read. */
typedef struct mesh_reader {
    cw_collada *dae;
    cw_soup *mesh;
    size_t first_vertex, vertex_count;
    cw_list corners; /* uint32_t: the vertices of the latest primitive */
} mesh_reader;

/* How a primitive's <p> is laid out. */
typedef struct layout {
    uint64_t stride;
    uint64_t vertex_offset;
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

static cw_status read_accessor(cw_collada *dae, const cw_xml *source, accessor *items)
{
    const cw_xml *element = cw_xml_child(cw_xml_child(source, "technique_common"), "accessor");
    if (!element)
        return CW_COLLADA_MALFORMED(dae, source, "the <source> has no <accessor>");
    *items = (accessor){.element = element, .stride = 1};
    uint64_t width = 0;
    CW_TRY(cw_collada_follow(dae, element, "source", "float_array", &items->array));
    CW_TRY(read_count(dae, element, "count", &items->count));
    CW_TRY(read_count(dae, element, "offset", &items->offset));
    CW_TRY(read_count(dae, element, "stride", &items->stride));
    for (const cw_xml *it = element->child; it; it = it->sibling)
        width++;
    if (width > items->stride || items->stride == 0 ||
        (items->count > 0 &&
         items->offset + (items->count - 1) * items->stride + (width ? width : 1) >
             items->array->count))
        return CW_COLLADA_MALFORMED(dae, element, "the <accessor> does not fit its array");
    return CW_OK;
}

static cw_status read_array(cw_collada *dae, cw_collada_entry *array)
{
    cw_soup *soup = dae->soup;
    soup->lines.rest = cw_xml_text(array->element);
    soup->lines.number = array->element->line - 1;
    cw_span line = cw_span_of("");
    for (cw_span word;
         array->numbers.count < array->count && cw_lines_word(&soup->lines, &line, &word);) {
        double value = 0;
        CW_TRY(cw_lines_number(&soup->lines, word, &value, soup->error));
        CW_TRY(cw_soup_append(soup, &array->numbers, &value, sizeof value));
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

/* The place of a named <param> in an item. */
static cw_status find_axis(cw_collada *dae, const accessor *items, const char *name, size_t *place)
{
    const cw_xml *param = child_with(items->element, "name", name);
    if (!param)
        return CW_COLLADA_MALFORMED(dae, items->element, "positions need the params X, Y and Z");
    *place = 0;
    for (const cw_xml *it = items->element->child; it != param; it = it->sibling)
        ++*place;
    return CW_OK;
}

static cw_status read_positions(mesh_reader *r, const cw_xml *mesh)
{
    cw_collada *dae = r->dae;
    const cw_xml *input = child_with(cw_xml_child(mesh, "vertices"), "semantic", "POSITION");
    if (!input)
        return CW_COLLADA_MALFORMED(dae, mesh, "the <mesh> has no POSITION input");
    cw_collada_entry *source = NULL;
    accessor items;
    size_t axes[3];
    CW_TRY(cw_collada_follow(dae, input, "source", "source", &source));
    CW_TRY(read_accessor(dae, source->element, &items));
    for (int k = 0; k < 3; k++)
        CW_TRY(find_axis(dae, &items, CW_WORDS("X", "Y", "Z")[k], &axes[k]));
    CW_TRY(read_array(dae, items.array));
    r->mesh->lines.number = items.array->element->line;
    r->first_vertex = r->mesh->vertices.count;
    r->vertex_count = items.count;
    for (size_t i = 0; i < items.count; i++) {
        const double *item =
            (const double *)items.array->numbers.items + items.offset + i * items.stride;
        CW_TRY(
            cw_soup_add_vertex(r->mesh, (double[]){item[axes[0]], item[axes[1]], item[axes[2]]}));
    }
    return CW_OK;
}

static cw_status read_layout(cw_collada *dae, const cw_xml *element, layout *corners)
{
    const cw_xml *vertex = child_with(element, "semantic", "VERTEX");
    if (!cw_xml_is(vertex, "input"))
        return CW_COLLADA_MALFORMED(dae, element, "<%s> has no VERTEX input", element->name);
    const char *url = cw_xml_attribute(vertex, "source");
    if (*url != '#' ||
        strcmp(url + 1, cw_xml_attribute(cw_xml_child(element->parent, "vertices"), "id")) != 0)
        return CW_COLLADA_MALFORMED(dae, vertex, "'%s' is not the <vertices> of this <mesh>", url);
    for (const cw_xml *it = element->child; it; it = it->sibling) {
        uint64_t offset = 0;
        if (cw_xml_is(it, "input"))
            CW_TRY(read_count(dae, it, "offset", &offset));
        corners->stride = offset < corners->stride ? corners->stride : offset + 1;
    }
    return read_count(dae, vertex, "offset", &corners->vertex_offset);
}

/* Appends to the reader's corners. */
static cw_status read_corners(mesh_reader *r, const cw_xml *p, const layout *corners)
{
    cw_span text = cw_xml_text(p);
    uint64_t found = 0;
    for (cw_span word; cw_span_word(&text, &word); found++) {
        int64_t index = 0;
        if (!cw_span_integer(word, &index))
            return CW_COLLADA_MALFORMED(r->dae, p, "'%.*s' is not an index", CW_SPAN_QUOTE(word));
        if (found % corners->stride != corners->vertex_offset)
            continue;
        if ((uint64_t)index >= r->vertex_count)
            return CW_COLLADA_MALFORMED(
                r->dae, p, "vertex index %" PRId64 " is out of range: there are %zu vertices",
                index, r->vertex_count);
        CW_TRY(
            cw_soup_append(r->mesh, &r->corners, &(uint32_t){(uint32_t)index}, sizeof(uint32_t)));
    }
    return found % corners->stride ? CW_COLLADA_MALFORMED(r->dae, p, "<p> ends inside a corner")
                                   : CW_OK;
}

/* What a primitive's lists have been found to hold. */
typedef struct tally {
    uint64_t faces;   /* or lines, strips or fans */
    uint64_t corners; /* that those have used up */
} tally;

/* Makes faces of the next `count` corners. If there are not so many, the tally will show it. */
static cw_status take_run(mesh_reader *r, cw_run_kind kind, uint64_t count, tally *taken)
{
    const uint64_t first = taken->corners;
    taken->faces +=
        kind == CW_RUN_TRIANGLES || kind == CW_RUN_LINES ? cw_run_triangle_count(kind, count) : 1;
    taken->corners += count;
    if (count == 0 || taken->corners > r->corners.count)
        return CW_OK;
    return cw_soup_add_run(r->mesh, kind, r->first_vertex,
                           (const uint32_t *)r->corners.items + first, count);
}

static cw_status take_polylist(mesh_reader *r, const cw_xml *vcount, tally *taken)
{
    cw_span text = cw_xml_text(vcount);
    for (cw_span word; cw_span_word(&text, &word);) {
        int64_t corners = 0;
        if (!cw_span_integer(word, &corners) || corners < 1 || corners > INT32_MAX)
            return CW_COLLADA_MALFORMED(r->dae, vcount, "'%.*s' is not a number of corners",
                                        CW_SPAN_QUOTE(word));
        CW_TRY(take_run(r, CW_RUN_POLYGON, (uint64_t)corners, taken));
    }
    return CW_OK;
}

/* Polygons, strips and fans have a <p> each. */
static cw_status read_lists(mesh_reader *r, const cw_xml *element, primitive kind, tally *taken)
{
    static const cw_run_kind runs[] = {[POLYGONS] = CW_RUN_POLYGON,
                                       [TRISTRIPS] = CW_RUN_STRIP,
                                       [TRIFANS] = CW_RUN_FAN,
                                       [LINESTRIPS] = CW_RUN_LINE_STRIP};
    layout corners = {.stride = 1};
    if (cw_xml_child(element, "p"))
        CW_TRY(read_layout(r->dae, element, &corners));
    for (const cw_xml *it = element->child; it; it = it->sibling) {
        if (cw_xml_is(it, "ph"))
            return CW_COLLADA_FAIL(
                r->dae, it, CW_ERROR_UNSUPPORTED,
                "polygons with holes (<ph>) are not supported: export triangles");
        if (!cw_xml_is(it, "p"))
            continue;
        CW_TRY(read_corners(r, it, &corners));
        if (kind >= POLYGONS && kind <= LINESTRIPS)
            CW_TRY(take_run(r, runs[kind], r->corners.count - taken->corners, taken));
    }
    return CW_OK;
}

static cw_status read_primitive(mesh_reader *r, const cw_xml *element, primitive kind)
{
    tally taken = {0};
    uint64_t declared = 0;
    r->corners.count = 0;
    r->mesh->lines.number = element->line;
    CW_TRY(read_count(r->dae, element, "count", &declared));
    CW_TRY(read_lists(r, element, kind, &taken));
    if (kind == TRIANGLES)
        CW_TRY(take_run(r, CW_RUN_TRIANGLES, 3 * declared, &taken));
    if (kind == LINES)
        CW_TRY(take_run(r, CW_RUN_LINES, 2 * declared, &taken));
    if (kind == POLYLIST)
        CW_TRY(take_polylist(r, cw_xml_child(element, "vcount"), &taken));
    if (taken.faces != declared || taken.corners != r->corners.count)
        return CW_COLLADA_MALFORMED(r->dae, element, "the lists of <%s> do not match its count",
                                    element->name);
    return CW_OK;
}

/* Other sources than positions are checked only for Assimp, which may be given the file next. */
static cw_status read_mesh(mesh_reader *r, const cw_xml *mesh)
{
    CW_TRY(read_positions(r, mesh));
    for (const cw_xml *it = mesh->child; it; it = it->sibling) {
        const int kind = cw_span_find(cw_span_of(it->name), primitives);
        if (kind >= 0)
            CW_TRY(read_primitive(r, it, (primitive)kind));
        else if (cw_xml_is(it, "source"))
            CW_TRY(read_accessor(r->dae, it, &(accessor){0}));
        else if (!cw_xml_is(it, "vertices") && !cw_xml_is(it, "extra"))
            return CW_COLLADA_MALFORMED(r->dae, it, "<%s> does not belong in a <mesh>", it->name);
    }
    return CW_OK;
}

static cw_status read_geometry(cw_collada *dae, cw_collada_entry *geometry)
{
    geometry->mesh = calloc(1, sizeof *geometry->mesh);
    if (!geometry->mesh)
        return CW_SOUP_OUT_OF_MEMORY(dae->soup);
    *geometry->mesh =
        (cw_soup){.lines = {.path = dae->soup->lines.path}, .error = dae->soup->error};
    mesh_reader r = {.dae = dae, .mesh = geometry->mesh};
    cw_status status = CW_OK;
    for (const cw_xml *it = geometry->element->child; it && status == CW_OK; it = it->sibling)
        if (cw_xml_is(it, "mesh"))
            status = read_mesh(&r, it);
    free(r.corners.items);
    return status == CW_OK ? cw_soup_triangulate(geometry->mesh) : status;
}

cw_status cw_collada_read_geometry(cw_collada *dae)
{
    cw_collada_entry *entries = dae->entries.items;
    for (size_t i = 0; i < dae->entries.count; i++)
        if (cw_xml_is(entries[i].element, "float_array"))
            CW_TRY(count_array(dae, &entries[i]));
    for (size_t i = 0; i < dae->entries.count; i++)
        if (cw_xml_is(entries[i].element, "geometry"))
            CW_TRY(read_geometry(dae, &entries[i]));
    return CW_OK;
}
