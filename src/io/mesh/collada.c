/* Collada: the nodes of the scene, with its unit and up axis. */
#include "io/mesh/collada.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_entry(const char *id, const char *kind, const cw_collada_entry *entry)
{
    const int order = strcmp(id, entry->id);
    return order ? order : strcmp(kind, entry->element->name);
}

static int compare_entries(const void *a, const void *b)
{
    const cw_collada_entry *first = a;
    return compare_entry(first->id, first->element->name, b);
}

static cw_status index_ids(cw_collada *dae)
{
    for (const cw_xml *it = dae->root; it; it = it->following) {
        const cw_collada_entry entry = {.id = cw_xml_attribute(it, "id"), .element = it};
        if (*entry.id)
            CW_TRY(cw_soup_append(dae->soup, &dae->entries, &entry, sizeof entry));
    }
    if (dae->entries.items)
        qsort(dae->entries.items, dae->entries.count, sizeof(cw_collada_entry), compare_entries);
    return CW_OK;
}

cw_status cw_collada_follow(cw_collada *dae, const cw_xml *from, const char *attribute,
                            const char *kind, cw_collada_entry **entry)
{
    const char *url = cw_xml_attribute(from, attribute);
    if (*url && *url != '#')
        return CW_COLLADA_FAIL(dae, from, CW_ERROR_UNSUPPORTED,
                               "a reference to another file, '%s', is not supported", url);
    const char *id = *url ? url + 1 : url;
    cw_collada_entry *entries = dae->entries.items;
    const size_t count = dae->entries.count;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_entry(id, kind, &entries[middle]) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || compare_entry(id, kind, &entries[low]) != 0)
        return CW_COLLADA_MALFORMED(dae, from, "no <%s> has the id '%s'", kind, id);
    if (low + 1 < count && compare_entry(id, kind, &entries[low + 1]) == 0)
        return CW_COLLADA_MALFORMED(dae, from, "two <%s> have the id '%s'", kind, id);
    *entry = &entries[low];
    return CW_OK;
}

static cw_status read_numbers(cw_collada *dae, const cw_xml *element, cw_span text, int count,
                              double *values)
{
    cw_soup *soup = dae->soup;
    soup->lines.number = element->line;
    cw_span word;
    for (int i = 0; i < count; i++) {
        cw_span_word(&text, &word);
        CW_TRY(cw_lines_number(&soup->lines, word, &values[i], soup->error));
    }
    if (cw_span_word(&text, &word))
        return CW_SOUP_MALFORMED(soup, "<%s> has more than %d numbers", element->name, count);
    return CW_OK;
}

/* Turns about an axis by an angle in degrees; false if there is no axis to turn about. */
static bool rotate(cw_transform *placed, const double values[4])
{
    const double half = fmod(values[3], 360) * (M_PI / 360);
    const double length = cw_length_of(values, 3);
    if (!isnormal(length * length))
        return half == 0;
    const double scale = sin(half) / length;
    cw_transform_rotate(
        placed, (double[]){scale * values[0], scale * values[1], scale * values[2], cos(half)});
    return true;
}

/* Appends `step` if it is a transform. One that cannot be applied is noted in `refused`: it does no
 * harm above a camera or a light. */
static cw_status append_step(cw_collada *dae, const cw_xml *step, cw_transform *placed,
                             const cw_xml **refused)
{
    enum {
        MATRIX,
        TRANSLATE,
        SCALE,
        ROTATE,
        LOOKAT,
        SKEW
    };
    static const char *const names[] = {"matrix", "translate", "scale", "rotate",
                                        "lookat", "skew",      NULL};
    static const int counts[] = {16, 3, 3, 4, 9, 7};
    const int kind = cw_span_find(cw_span_of(step->name), names);
    if (kind < 0)
        return CW_OK;
    double v[16] = {0};
    CW_TRY(read_numbers(dae, step, cw_xml_text(step), counts[kind], v));
    if (kind == MATRIX && v[12] == 0 && v[13] == 0 && v[14] == 0 && v[15] == 1) {
        cw_affine map;
        memcpy(map.rows, v, sizeof map.rows);
        cw_transform_append(placed, &map);
    } else if (kind == TRANSLATE) {
        cw_transform_translate(placed, v);
    } else if (kind == SCALE) {
        cw_transform_scale(placed, v);
    } else if (kind != ROTATE || !rotate(placed, v)) {
        *refused = step;
    }
    return CW_OK;
}

static cw_status add_geometry(cw_collada *dae, const cw_xml *instance, const cw_transform *placed,
                              const cw_xml *refused)
{
    cw_collada_entry *geometry = NULL;
    CW_TRY(cw_collada_follow(dae, instance, "url", "geometry", &geometry));
    for (const cw_xml *it = geometry->element->child; it; it = it->sibling)
        if (cw_span_find(cw_span_of(it->name), CW_WORDS("brep", "convex_mesh")) >= 0)
            return CW_COLLADA_FAIL(dae, it, CW_ERROR_UNSUPPORTED,
                                   "<%s> is not supported: export a <mesh>", it->name);
    const cw_mesh_def mesh = cw_soup_mesh(geometry->mesh);
    if (refused && mesh.triangle_count > 0)
        return CW_COLLADA_FAIL(dae, refused, CW_ERROR_UNSUPPORTED,
                               "this <%s> is not supported on geometry: export an affine <matrix>",
                               refused->name);
    dae->soup->lines.number = instance->line;
    return cw_soup_place(dae->soup, &mesh, placed);
}

/* All of a node's transforms apply to all that it holds, wherever they stand among it. */
static cw_status add_node(cw_collada *dae, const cw_xml *node, cw_transform placed,
                          const cw_xml *refused, int depth)
{
    dae->soup->lines.number = node->line;
    CW_TRY(cw_soup_enter_node(dae->soup, depth));
    for (const cw_xml *it = node->child; it; it = it->sibling)
        CW_TRY(append_step(dae, it, &placed, &refused));
    for (const cw_xml *it = node->child; it; it = it->sibling) {
        if (cw_xml_is(it, "instance_controller"))
            return CW_COLLADA_FAIL(dae, it, CW_ERROR_UNSUPPORTED,
                                   "skinning and morphing (<instance_controller>) are not "
                                   "supported: export the posed mesh");
        cw_collada_entry *instanced = NULL;
        if (cw_xml_is(it, "instance_geometry"))
            CW_TRY(add_geometry(dae, it, &placed, refused));
        if (cw_xml_is(it, "instance_node"))
            CW_TRY(cw_collada_follow(dae, it, "url", "node", &instanced));
        if (instanced || cw_xml_is(it, "node"))
            CW_TRY(add_node(dae, instanced ? instanced->element : it, placed, refused, depth + 1));
    }
    return CW_OK;
}

static cw_status read_unit(cw_collada *dae, const cw_xml *unit, double *metres)
{
    const char *text = cw_xml_attribute(unit, "meter");
    *metres = 1;
    if (*text)
        CW_TRY(read_numbers(dae, unit, cw_span_of(text), 1, metres));
    return *metres > 0 ? CW_OK : CW_COLLADA_MALFORMED(dae, unit, "the unit is not positive");
}

static cw_status scale_to_metres(cw_collada *dae, cw_transform *placed)
{
    double metres = 1;
    CW_TRY(read_unit(dae, cw_xml_child(cw_xml_child(dae->root, "asset"), "unit"), &metres));
    for (const cw_xml *it = dae->root; it; it = it->following) {
        double own = metres;
        if (cw_xml_is(it, "unit") && cw_xml_is(it->parent, "asset"))
            CW_TRY(read_unit(dae, it, &own));
        if (own != metres)
            return CW_COLLADA_FAIL(dae, it, CW_ERROR_UNSUPPORTED,
                                   "a <unit> that differs from the file's is not supported");
    }
    cw_transform_scale(placed, (double[]){metres, metres, metres});
    return CW_OK;
}

static void turn_to_y_up(const cw_xml *root, cw_transform *placed)
{
    static const cw_affine from_x = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};
    static const cw_affine from_z = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    cw_span text = cw_xml_text(cw_xml_child(cw_xml_child(root, "asset"), "up_axis"));
    cw_span axis;
    cw_span_word(&text, &axis);
    if (cw_span_is(axis, "x_up"))
        cw_transform_append(placed, &from_x);
    else if (cw_span_is(axis, "z_up"))
        cw_transform_append(placed, &from_z);
}

/* Some exporters follow their locale. */
static void mend_decimal_commas(cw_xml *root)
{
    for (cw_xml *it = root; it; it = it->following) {
        const char *text = cw_xml_is(it, "unit") ? cw_xml_attribute(it, "meter") : it->text;
        for (char *at = text ? strchr(text, ',') : NULL; at; at = strchr(at, ','))
            *at = '.';
    }
}

typedef struct visual_scene {
    cw_collada *dae;
    const cw_xml *element;
    cw_transform placed;
} visual_scene;

static cw_status add_scene(void *context)
{
    const visual_scene *scene = context;
    return add_node(scene->dae, scene->element, scene->placed, NULL, 0);
}

static cw_status read_document(cw_collada *dae, bool y_up)
{
    if (!cw_xml_is(dae->root, "COLLADA"))
        return CW_COLLADA_MALFORMED(dae, dae->root, "not Collada: the root is not <COLLADA>");
    if (dae->root->sibling)
        return CW_COLLADA_MALFORMED(dae, dae->root->sibling, "an element follows </COLLADA>");
    const cw_xml *shown = cw_xml_child(cw_xml_child(dae->root, "scene"), "instance_visual_scene");
    if (!shown)
        return CW_SOUP_MALFORMED(dae->soup, "no faces: it has no <instance_visual_scene>");
    mend_decimal_commas(dae->root);
    CW_TRY(index_ids(dae));
    CW_TRY(cw_collada_read_geometry(dae));

    cw_transform placed = cw_transform_identity();
    if (y_up)
        turn_to_y_up(dae->root, &placed);
    CW_TRY(scale_to_metres(dae, &placed));
    cw_collada_entry *scene = NULL;
    CW_TRY(cw_collada_follow(dae, shown, "url", "visual_scene", &scene));
    return cw_soup_place_scene(dae->soup, add_scene, &(visual_scene){dae, scene->element, placed});
}

cw_status cw_read_collada(const cw_file *file, bool y_up, cw_soup *soup)
{
    cw_collada dae = {.soup = soup};
    CW_TRY(cw_xml_parse(file, &dae.root, soup->error));
    const cw_status status = read_document(&dae, y_up);
    cw_collada_entry *entries = dae.entries.items;
    for (size_t i = 0; i < dae.entries.count; i++) {
        if (entries[i].mesh)
            cw_soup_free(entries[i].mesh);
        free(entries[i].mesh);
        free(entries[i].numbers.items);
    }
    free(entries);
    cw_xml_free(dae.root);
    return status;
}
