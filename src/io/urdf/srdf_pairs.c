#include "io/urdf/srdf_pairs.h"

static bool is_exemption(const cw_xml *entry)
{
    return !cw_xml_attribute(entry, CW_SRDF_PROVED)[0];
}

/* Names that the URDF lacks are passed over: one SRDF often serves several variants of an arm, and
 * a pair that is left out is only checked more. Then `may_touch` is NULL. */
typedef struct named_pair {
    cw_link_def *links[2];
    bool *may_touch;
} named_pair;

static cw_status find_pair(cw_urdf *urdf, const cw_document *srdf, const cw_xml *entry,
                           named_pair *pair)
{
    const char *first, *second;
    CW_TRY(cw_document_text(srdf, entry, "link1", &first));
    CW_TRY(cw_document_text(srdf, entry, "link2", &second));
    const size_t a = cw_urdf_find_link(urdf, first), b = cw_urdf_find_link(urdf, second);
    *pair = (named_pair){{NULL, NULL}, NULL};
    if (a < urdf->link_count && b < urdf->link_count)
        *pair = (named_pair){{&urdf->links[a], &urdf->links[b]}, cw_urdf_pair(urdf, a, b)};
    return CW_OK;
}

static void keep_apart(cw_urdf *urdf, const named_pair *pair, bool apart)
{
    const cw_link_def *a = pair->links[0], *b = pair->links[1];
    for (size_t i = 0; i < a->part_count; i++)
        for (size_t k = 0; k < b->part_count; k++)
            *cw_urdf_kept_apart(urdf, &a->parts[i], &b->parts[k]) = apart;
}

/* Reads "N:M". */
static bool find_shapes(const named_pair *pair, cw_span word, const cw_part *shapes[2])
{
    const cw_span first = cw_span_before(word, ':');
    const cw_span numbers[] = {first, {first.end + (first.end < word.end), word.end}};
    for (int end = 0; end < 2; end++) {
        int64_t number;
        if (!cw_span_integer(numbers[end], &number) || number < 1 ||
            (size_t)number > pair->links[end]->part_count)
            return false;
        shapes[end] = &pair->links[end]->parts[number - 1];
    }
    return true;
}

static cw_status allow_shapes(cw_urdf *urdf, const cw_document *srdf, const cw_xml *entry,
                              const named_pair *pair)
{
    for (int end = 0; end < 2; end++)
        if (pair->links[end]->part_count > 0)
            CW_TRY(cw_urdf_split_parts(urdf, pair->links[end]));
    if (!*pair->may_touch)
        keep_apart(urdf, pair, true);
    cw_span rest = cw_span_of(cw_xml_attribute(entry, CW_SRDF_SHAPES)), word;
    while (cw_span_word(&rest, &word)) {
        const cw_part *shapes[2];
        if (!find_shapes(pair, word, shapes))
            return CW_REFUSE(srdf, entry, CW_ERROR_FORMAT,
                             "'%.*s' in '" CW_SRDF_SHAPES "' must be one of the %zu shapes of "
                             "'%s', ':', and one of the %zu of '%s'; if the URDF has changed, "
                             "remove this line and run 'clearway info --write-srdf' again",
                             CW_SPAN_QUOTE(word), pair->links[0]->part_count, pair->links[0]->name,
                             pair->links[1]->part_count, pair->links[1]->name);
        *cw_urdf_kept_apart(urdf, shapes[0], shapes[1]) = false;
    }
    return CW_OK;
}

static cw_status disable_pair(cw_urdf *urdf, const cw_document *srdf, const cw_xml *entry)
{
    named_pair pair;
    CW_TRY(find_pair(urdf, srdf, entry, &pair));
    if (!pair.may_touch || !is_exemption(entry))
        return CW_OK;
    if (cw_xml_attribute(entry, CW_SRDF_SHAPES)[0])
        CW_TRY(allow_shapes(urdf, srdf, entry, &pair));
    else
        keep_apart(urdf, &pair, false);
    *pair.may_touch = true;
    return CW_OK;
}

static cw_status disable_link(cw_urdf *urdf, const cw_document *srdf, const cw_xml *entry)
{
    const char *name;
    CW_TRY(cw_document_text(srdf, entry, "link", &name));
    const size_t link = cw_urdf_find_link(urdf, name);
    if (link == urdf->link_count)
        return CW_OK;
    urdf->may_touch_objects[link] = true;
    for (size_t other = 0; other < urdf->link_count; other++)
        *cw_urdf_pair(urdf, link, other) = true;
    return CW_OK;
}

static bool disables_something(const cw_document *srdf)
{
    CW_FOR_CHILDREN (entry, srdf->root, "disable_collisions")
        if (is_exemption(entry))
            return true;
    return cw_xml_child(srdf->root, "disable_default_collisions");
}

/* As in MoveIt, a default holds against objects too, and disabling a pair wins over enabling it. */
cw_status cw_srdf_read_pairs(cw_urdf *urdf, const cw_document *srdf)
{
    if (!disables_something(srdf))
        CW_TRY(cw_urdf_allow_neighbours(urdf));
    CW_FOR_CHILDREN (entry, srdf->root, "disable_default_collisions")
        CW_TRY(disable_link(urdf, srdf, entry));
    CW_FOR_CHILDREN (entry, srdf->root, "enable_collisions") {
        named_pair pair;
        CW_TRY(find_pair(urdf, srdf, entry, &pair));
        if (pair.may_touch)
            *pair.may_touch = false;
    }
    CW_FOR_CHILDREN (entry, srdf->root, "disable_collisions")
        CW_TRY(disable_pair(urdf, srdf, entry));
    return CW_OK;
}
