/* The AllowedCollisionMatrix. */
#include "io/moveit/moveit.h"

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

/* The links, and then the scene's objects. */
typedef struct roster {
    party *parties;
    size_t links, count;
} roster;

/* NULL for what is neither a link nor an object of this scene. */
static const party *find_party(const roster *all, const char *name)
{
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->parties[i].name, name) == 0)
            return &all->parties[i];
    return NULL;
}

/* Whether the matrix forbids a pair that the robot allows. It cannot take one object out of "*". */
static cw_status is_revoked(const matrix *m, const roster *all, cw_allowed_pair pair, bool *revoked)
{
    const party *a = find_party(all, pair.first), *b = find_party(all, pair.second);
    *revoked = a && b && ruling_on(m, a, b) == MUST_NOT;
    if (!a == !b || strcmp(a ? pair.second : pair.first, "*") != 0)
        return CW_OK;
    const party *link = a ? a : b;
    for (size_t i = all->links; i < all->count; i++)
        if (ruling_on(m, link, &all->parties[i]) == MUST_NOT)
            return CW_FAIL(
                m->yaml->error, CW_ERROR_UNSUPPORTED,
                "the matrix forbids '%s' to touch '%s', but the robot lets it touch all objects",
                link->name, all->parties[i].name);
    return CW_OK;
}

/* With no array yet, it only counts the pairs. */
static size_t list_pairs(const matrix *m, const roster *all, cw_allowed_pair *pairs)
{
    size_t found = 0;
    for (const party *a = all->parties; a < all->parties + all->links; a++)
        for (const party *b = a + 1; b < all->parties + all->count; b++) {
            if (ruling_on(m, a, b) != MAY_TOUCH)
                continue;
            if (pairs)
                pairs[found] = (cw_allowed_pair){a->name, b->name};
            found++;
        }
    return found;
}

static cw_status remake(const matrix *m, const roster *all, const cw_link_def *links,
                        const cw_robot *arm, size_t revocable, cw_robot **out)
{
    size_t had, count = 0;
    const cw_allowed_pair *old = cw_robot_allowed_pairs(arm, &had);
    cw_allowed_pair *pairs = calloc(had + list_pairs(m, all, NULL) + 1, sizeof *pairs);
    if (!pairs)
        return CW_OUT_OF_MEMORY(m->yaml->error, "reading allowed pairs");
    cw_status status = CW_OK;
    for (size_t i = 0; i < had && status == CW_OK; i++) {
        bool revoked = false;
        if (i < revocable)
            status = is_revoked(m, all, old[i], &revoked);
        if (!revoked)
            pairs[count++] = old[i];
    }
    count += list_pairs(m, all, pairs + count);
    const cw_arm_def def = {sizeof def, links, all->links, pairs, count};
    if (status == CW_OK)
        status = cw_robot_create_arm(&def, out, m->yaml->error);
    free(pairs);
    return status;
}

cw_status cw_moveit_apply_matrix(const cw_yaml *yaml, const cw_robot *arm, size_t revocable,
                                 const cw_moveit_name *objects, size_t object_count, cw_robot **out)
{
    matrix m;
    CW_TRY(read_matrix(yaml, &m));
    roster all = {.links = cw_robot_link_count(arm)};
    all.parties = calloc(all.links + object_count, sizeof *all.parties);
    cw_link_def *links = calloc(all.links, sizeof *links);
    cw_status status =
        all.parties && links ? CW_OK : CW_OUT_OF_MEMORY(yaml->error, "reading allowed pairs");
    if (status == CW_OK) {
        for (size_t i = 0; i < all.links; i++) {
            links[i] = (cw_link_def)CW_LINK_DEF_INIT;
            (void)cw_robot_get_link(arm, i, &links[i], NULL);
            all.parties[all.count++] = party_of(&m, links[i].name, links[i].name);
        }
        for (size_t i = 0; i < object_count; i++)
            all.parties[all.count++] = party_of(&m, objects[i].id, objects[i].name);
        status = remake(&m, &all, links, arm, revocable, out);
    }
    free(links);
    free(all.parties);
    return cw_yaml_locate(yaml, NULL, status);
}
