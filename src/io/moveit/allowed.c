/* What may touch: the AllowedCollisionMatrix, and the touch links of attached objects. */
#include "io/moveit/moveit.h"

#include <clearway/inspect.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMES = 2 * CW_MAX_LINKS
};

typedef enum ruling {
    UNSAID,
    MAY_TOUCH,
    MUST_NOT /* of two rulings, the later in this list holds */
} ruling;

typedef struct matrix {
    const cw_yaml *yaml;
    cw_yaml_list names, rows, default_names, defaults;
} matrix;

/* A link or an object. */
typedef struct party {
    const char *name;
    size_t entry; /* its row and column; past the last if it has none */
    ruling by_default;
} party;

static cw_status read_row(const matrix *m, size_t index, cw_yaml_list *row)
{
    cw_node node = cw_yaml_item(m->yaml, m->rows, index);
    cw_node wrapped = cw_yaml_get(m->yaml, node, "enabled");
    return cw_yaml_items(m->yaml, wrapped ? wrapped : node, row);
}

static ruling ruling_at(const matrix *m, cw_yaml_list list, size_t index)
{
    const int found = cw_span_find(cw_span_of(cw_yaml_text(cw_yaml_item(m->yaml, list, index))),
                                   CW_WORDS("true", "1", "false", "0"));
    if (found < 0)
        return UNSAID;
    return found < 2 ? MAY_TOUCH : MUST_NOT;
}

static cw_status check_rulings(const matrix *m, cw_node node, cw_yaml_list list, size_t count)
{
    if (list.count != count)
        return CW_YAML_FAIL(m->yaml, node, CW_ERROR_FORMAT,
                            "the allowed collision matrix has %zu values for %zu names", list.count,
                            count);
    for (size_t i = 0; i < count; i++)
        if (ruling_at(m, list, i) == UNSAID)
            return CW_YAML_FAIL(m->yaml, cw_yaml_item(m->yaml, list, i), CW_ERROR_FORMAT,
                                "expected true or false");
    return CW_OK;
}

static cw_status read_matrix(const cw_yaml *yaml, matrix *m)
{
    cw_node node = cw_yaml_get(yaml, yaml->root, "allowed_collision_matrix");
    m->yaml = yaml;
    CW_TRY(cw_yaml_expect(
        yaml, node,
        CW_WORDS("entry_names", "entry_values", "default_entry_names", "default_entry_values")));
    CW_TRY(cw_yaml_list_at(yaml, node, "entry_names", &m->names));
    CW_TRY(cw_yaml_list_at(yaml, node, "entry_values", &m->rows));
    CW_TRY(cw_yaml_list_at(yaml, node, "default_entry_names", &m->default_names));
    CW_TRY(cw_yaml_list_at(yaml, node, "default_entry_values", &m->defaults));
    if (m->names.count > MAX_NAMES || m->default_names.count > MAX_NAMES)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_LIMIT, "the matrix has over %d names", MAX_NAMES);
    if (m->rows.count != m->names.count)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "the allowed collision matrix has %zu rows for %zu names",
                            m->rows.count, m->names.count);
    for (size_t i = 0; i < m->rows.count; i++) {
        cw_yaml_list row;
        CW_TRY(read_row(m, i, &row));
        CW_TRY(check_rulings(m, node, row, m->names.count));
    }
    return check_rulings(m, node, m->defaults, m->default_names.count);
}

cw_status cw_moveit_check_matrix(const cw_yaml *yaml)
{
    matrix m;
    return read_matrix(yaml, &m);
}

static size_t index_of(const matrix *m, cw_yaml_list names, const char *id)
{
    size_t i = 0;
    while (i < names.count && strcmp(cw_yaml_text(cw_yaml_item(m->yaml, names, i)), id) != 0)
        i++;
    return i;
}

static party party_of(const matrix *m, const char *id, const char *name)
{
    return (party){name, index_of(m, m->names, id),
                   ruling_at(m, m->defaults, index_of(m, m->default_names, id))};
}

static ruling entry_at(const matrix *m, size_t row, size_t column)
{
    cw_yaml_list values;
    return read_row(m, row, &values) == CW_OK ? ruling_at(m, values, column) : UNSAID;
}

static ruling stricter(ruling a, ruling b)
{
    return a > b ? a : b;
}

static ruling ruling_on(const matrix *m, const party *a, const party *b)
{
    const ruling entry = stricter(entry_at(m, a->entry, b->entry), entry_at(m, b->entry, a->entry));
    return entry == UNSAID ? stricter(a->by_default, b->by_default) : entry;
}

/* Those that a matrix covers: the links, attached objects among them, and then the world's. */
typedef struct roster {
    party *parties;
    size_t links, count;
} roster;

static const party *find_party(const roster *all, const char *name)
{
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->parties[i].name, name) == 0)
            return &all->parties[i];
    return NULL;
}

/* The link or object of this name, or else the link that has a part of this name. */
static const party *find_owner(const roster *all, const char *name)
{
    const party *found = find_party(all, name);
    const char *bracket = strrchr(name, '[');
    for (size_t i = 0; bracket && !found && i < all->links; i++)
        if (strncmp(all->parties[i].name, name, (size_t)(bracket - name)) == 0 &&
            !all->parties[i].name[bracket - name])
            found = &all->parties[i];
    return found;
}

/* A pair that was taken back has NULL names. */
typedef struct pair_list {
    const cw_moveit_scene *scene;
    const cw_moveit_name *names; /* attached objects first */
    size_t name_count;
    const cw_world *world;
    cw_allowed_pair *pairs;
    size_t count;
    size_t touch_begin, touch_end; /* those of touch links, which outrank the matrix */
} pair_list;

static cw_status allow(pair_list *list, const char *first, const char *second)
{
    cw_allowed_pair *pairs = cw_moveit_grow(list->pairs, list->count, sizeof *pairs);
    if (!pairs)
        return CW_OUT_OF_MEMORY(list->scene->error, "reading allowed pairs");
    list->pairs = pairs;
    pairs[list->count++] = (cw_allowed_pair){first, second};
    return CW_OK;
}

static bool is_attached(const cw_moveit_object *object)
{
    return object && object->link != CW_MOVEIT_WORLD;
}

/* The link that a pair lets touch all objects, or NULL. */
static const char *touches_all(cw_allowed_pair pair)
{
    if (strcmp(pair.first, "*") == 0)
        return pair.second;
    return strcmp(pair.second, "*") == 0 ? pair.first : NULL;
}

/* A link that may touch all objects may touch those that are attached, too. */
static cw_status allow_own_pairs(pair_list *list)
{
    size_t count;
    const cw_allowed_pair *own = cw_robot_allowed_pairs(list->scene->arm, &count);
    for (size_t i = 0; i < count; i++) {
        CW_TRY(allow(list, own[i].first, own[i].second));
        const char *link = touches_all(own[i]);
        for (size_t k = 0; link && k < list->name_count && is_attached(list->names[k].object); k++)
            CW_TRY(allow(list, link, list->names[k].name));
    }
    return CW_OK;
}

static cw_status allow_touch_links(pair_list *list)
{
    list->touch_begin = list->count;
    for (size_t i = 0; i < list->name_count; i++) {
        const cw_moveit_object *object = list->names[i].object;
        for (size_t k = 0; k < object->touch_count; k++) {
            const char *link = object->touch_links[k];
            if (cw_moveit_find_link(list->scene, link) != CW_MOVEIT_WORLD ||
                is_attached(cw_moveit_find_object(list->scene, link)))
                CW_TRY(allow(list, object->id, link));
        }
    }
    list->touch_end = list->count;
    return CW_OK;
}

static bool forbids_an_object(const matrix *m, const roster *all, const party *link)
{
    for (size_t i = all->links; link && i < all->count; i++)
        if (ruling_on(m, link, &all->parties[i]) == MUST_NOT)
            return true;
    return false;
}

/* One object cannot be taken out of "*", so that gives way to a pair for each object that the
 * world has now. Objects that are added later are checked. */
static cw_status spell_out(pair_list *list, const char *link)
{
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(list->world, i, &object); i++)
        if (cw_moveit_find_link(list->scene, object.name) == CW_MOVEIT_WORLD &&
            !is_attached(cw_moveit_find_object(list->scene, object.name)) &&
            strcmp(object.name, "*") != 0)
            CW_TRY(allow(list, link, object.name));
    return CW_OK;
}

static cw_status take_back_forbidden(pair_list *list, const matrix *m, const roster *all)
{
    for (size_t i = 0; i < list->count; i++) {
        const cw_allowed_pair pair = list->pairs[i];
        if (!pair.first || (i >= list->touch_begin && i < list->touch_end))
            continue;
        const party *a = find_owner(all, pair.first), *b = find_owner(all, pair.second);
        const bool too_wide = touches_all(pair) && forbids_an_object(m, all, a ? a : b);
        if (too_wide)
            CW_TRY(spell_out(list, touches_all(pair)));
        if (too_wide || (a && b && ruling_on(m, a, b) == MUST_NOT))
            list->pairs[i] = (cw_allowed_pair){NULL, NULL};
    }
    return CW_OK;
}

static cw_status apply_rulings(pair_list *list, const matrix *m, const roster *all)
{
    CW_TRY(take_back_forbidden(list, m, all));
    for (const party *a = all->parties; a < all->parties + all->links; a++)
        for (const party *b = a + 1; b < all->parties + all->count; b++)
            if (ruling_on(m, a, b) == MAY_TOUCH)
                CW_TRY(allow(list, a->name, b->name));
    return CW_OK;
}

static void fill_roster(const pair_list *list, const matrix *m, size_t scene_number, roster *all)
{
    const cw_moveit_scene *scene = list->scene;
    for (size_t i = 0; i < scene->link_count; i++)
        all->parties[all->count++] = party_of(m, scene->defs[i].name, scene->defs[i].name);
    all->links = all->count;
    for (size_t i = 0; i < list->name_count; i++) {
        const cw_moveit_object *object = list->names[i].object;
        if (is_attached(object) ? object->scene > scene_number : object->scene != scene_number)
            continue;
        party *added = &all->parties[all->count++];
        *added = party_of(m, object->id, list->names[i].name);
        if (object->unlisted)
            added->entry = m->names.count;
        all->links += is_attached(object);
    }
}

static cw_status apply_matrix(pair_list *list, const cw_moveit_message *message)
{
    matrix m;
    CW_TRY(read_matrix(&message->yaml, &m));
    roster all = {calloc(list->scene->link_count + list->name_count + 1, sizeof(party)), 0, 0};
    if (!all.parties)
        return CW_OUT_OF_MEMORY(list->scene->error, "reading allowed pairs");
    fill_roster(list, &m, message->matrix_scene, &all);
    const cw_status status = apply_rulings(list, &m, &all);
    free(all.parties);
    return status;
}

static cw_status fill_list(pair_list *list)
{
    CW_TRY(allow_own_pairs(list));
    CW_TRY(allow_touch_links(list));
    for (size_t i = 0; i < list->scene->message_count; i++)
        if (list->scene->messages[i].matrix_scene != CW_MOVEIT_NO_SCENE)
            CW_TRY(apply_matrix(list, &list->scene->messages[i]));
    return CW_OK;
}

cw_status cw_moveit_list_pairs(const cw_moveit_scene *scene, const cw_moveit_name *names,
                               size_t name_count, const cw_world *world, cw_allowed_pair **pairs,
                               size_t *count)
{
    pair_list list = {.scene = scene, .names = names, .name_count = name_count, .world = world};
    const cw_status status = fill_list(&list);
    *pairs = list.pairs;
    *count = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.pairs[i].first)
            list.pairs[(*count)++] = list.pairs[i];
    return status;
}
