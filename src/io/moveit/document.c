#include "io/moveit/document.h"

#include <math.h>
#include <string.h>

/* libyaml takes time that grows as the square of the depth, and of the number of names. */
enum {
    MAX_DEPTH = 32,
    MAX_NAMES = 4096, /* anchors and tag directives */
    MAX_DOCUMENTS = 4096,
    MAX_KEYS = 64,  /* of one map */
    MAX_GROWTH = 64 /* of a file's size, when its aliases are written out */
};

static cw_status fail_at_mark(const cw_yaml *yaml, yaml_mark_t mark, cw_status status,
                              const char *why)
{
    const cw_lines lines = {.path = yaml->path, .number = mark.line + 1};
    return CW_FAIL_AT(&lines, yaml->error, status, "%s", why);
}

static cw_status parser_failed(const cw_yaml *yaml, const yaml_parser_t *parser)
{
    if (!parser->problem)
        return CW_OUT_OF_MEMORY(yaml->error, "reading YAML");
    return fail_at_mark(yaml, parser->problem_mark, CW_ERROR_FORMAT, parser->problem);
}

static cw_status screen_tokens(const cw_yaml *yaml, yaml_parser_t *parser)
{
    for (int depth = 0, names = 0;;) {
        yaml_token_t token;
        if (!yaml_parser_scan(parser, &token))
            return parser_failed(yaml, parser);
        const yaml_token_type_t type = token.type;
        const yaml_mark_t mark = token.start_mark;
        yaml_token_delete(&token);
        if (type == YAML_STREAM_END_TOKEN)
            return CW_OK;
        depth += type == YAML_BLOCK_SEQUENCE_START_TOKEN ||
                 type == YAML_BLOCK_MAPPING_START_TOKEN || type == YAML_FLOW_SEQUENCE_START_TOKEN ||
                 type == YAML_FLOW_MAPPING_START_TOKEN;
        depth -= type == YAML_BLOCK_END_TOKEN || type == YAML_FLOW_SEQUENCE_END_TOKEN ||
                 type == YAML_FLOW_MAPPING_END_TOKEN;
        names += type == YAML_ANCHOR_TOKEN || type == YAML_TAG_DIRECTIVE_TOKEN;
        if (depth < 0)
            return fail_at_mark(yaml, mark, CW_ERROR_FORMAT, "a bracket closes nothing");
        if (depth > MAX_DEPTH)
            return fail_at_mark(yaml, mark, CW_ERROR_LIMIT, "the YAML is nested too deeply");
        if (names > MAX_NAMES)
            return fail_at_mark(yaml, mark, CW_ERROR_LIMIT, "there are too many anchors or tags");
    }
}

static cw_node node_at(const yaml_document_t *document, int index)
{
    cw_node node = yaml_document_get_node((yaml_document_t *)document, index);
    const bool null = node && node->type == YAML_SCALAR_NODE &&
                      node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                      cw_span_find(cw_span_of(cw_yaml_text(node)), CW_WORDS("", "~", "null")) >= 0;
    return null ? NULL : node;
}

static const char *key_of(const cw_yaml *yaml, const yaml_node_pair_t *pair)
{
    return cw_yaml_text(node_at(&yaml->document, pair->key));
}

static cw_status check_key(const cw_yaml *yaml, cw_node map, const yaml_node_pair_t *pair)
{
    const char *key = key_of(yaml, pair);
    if (pair - map->data.mapping.pairs.start >= MAX_KEYS)
        return CW_YAML_FAIL(yaml, map, CW_ERROR_LIMIT, "a map has over %d keys", MAX_KEYS);
    if (strcmp(key, "<<") == 0)
        return CW_YAML_FAIL(yaml, map, CW_ERROR_UNSUPPORTED, "merge keys (<<) are not supported");
    for (const yaml_node_pair_t *other = map->data.mapping.pairs.start; other < pair; other++)
        if (strcmp(key_of(yaml, other), key) == 0)
            return CW_YAML_FAIL(yaml, map, CW_ERROR_FORMAT, "'%s' is given twice", key);
    return CW_OK;
}

static cw_status check_list_is_whole(const cw_yaml *yaml, cw_node node)
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_items(yaml, node, &list));
    cw_node last = cw_yaml_item(yaml, list, list.count - 1);
    if (strcmp(cw_yaml_text(last), "...") == 0)
        return CW_YAML_FAIL(yaml, last, CW_ERROR_FORMAT,
                            "a list was cut short at '...': save the message again with "
                            "'ros2 topic echo --full-length'");
    return CW_OK;
}

static bool has_tag(cw_node node, const char *tag)
{
    return node && strcmp((const char *)node->tag, tag) == 0;
}

/* A tag may change what a value means, so none but YAML's own is passed over. */
static cw_status check_tag(const cw_yaml *yaml, cw_node node)
{
    static const char standard[] = "tag:yaml.org,2002:";
    const char *tag = (const char *)node->tag;
    if (strncmp(tag, standard, sizeof standard - 1) == 0 ||
        (node->type == YAML_SCALAR_NODE &&
         (has_tag(node, "!degrees") || has_tag(node, "!radians"))))
        return CW_OK;
    return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                        "the tag '%.40s' cannot be read here: write plain values, or put !degrees "
                        "or !radians before each number",
                        tag);
}

/* Visits the tree with its aliases written out, within `budget` bytes. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static cw_status check_tree(const cw_yaml *yaml, int index, int depth, size_t *budget)
{
    cw_node node = yaml->document.nodes.start + index - 1;
    const size_t cost = 1 + (node->type == YAML_SCALAR_NODE ? node->data.scalar.length : 0);
    if (depth > MAX_DEPTH || cost > *budget)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_LIMIT,
                            "with its aliases written out, the YAML is too deep or too large");
    *budget -= cost;
    CW_TRY(check_tag(yaml, node));
    if (node->type == YAML_SEQUENCE_NODE) {
        CW_TRY(check_list_is_whole(yaml, node));
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            CW_TRY(check_tree(yaml, *item, depth + 1, budget));
    }
    if (node->type == YAML_MAPPING_NODE)
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            CW_TRY(check_key(yaml, node, pair));
            CW_TRY(check_tree(yaml, pair->key, depth + 1, budget));
            CW_TRY(check_tree(yaml, pair->value, depth + 1, budget));
        }
    return CW_OK;
}

static cw_status begin_parser(cw_yaml_stream *stream)
{
    if (!yaml_parser_initialize(&stream->parser))
        return CW_OUT_OF_MEMORY(stream->error, "reading YAML");
    yaml_parser_set_input_string(&stream->parser, (const unsigned char *)stream->file.bytes,
                                 stream->file.size);
    return CW_OK;
}

static cw_status screen(cw_yaml_stream *stream)
{
    const cw_yaml yaml = {.path = stream->file.path, .error = stream->error};
    CW_TRY(begin_parser(stream));
    const cw_status status = screen_tokens(&yaml, &stream->parser);
    yaml_parser_delete(&stream->parser);
    return status;
}

static cw_status begin_stream(cw_file file, cw_yaml_stream *stream, cw_error *error)
{
    *stream = (cw_yaml_stream){.file = file, .error = error};
    stream->budget = MAX_GROWTH * stream->file.size;
    cw_status status = screen(stream);
    if (status == CW_OK)
        status = begin_parser(stream);
    if (status != CW_OK)
        cw_file_free(&stream->file);
    return status;
}

cw_status cw_yaml_stream_open(const char *path, cw_yaml_stream *stream, cw_error *error)
{
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    return begin_stream(file, stream, error);
}

void cw_yaml_stream_close(cw_yaml_stream *stream)
{
    yaml_parser_delete(&stream->parser);
    cw_file_free(&stream->file);
}

/* ROS ends each message with "---", which begins an empty document. */
static cw_status load_document(cw_yaml_stream *stream, cw_yaml *yaml)
{
    for (bool more = true; more && !yaml->root;) {
        if (!yaml_parser_load(&stream->parser, &yaml->document))
            return parser_failed(yaml, &stream->parser);
        more = yaml_document_get_root_node(&yaml->document) != NULL;
        yaml->root = node_at(&yaml->document, 1);
        if (!yaml->root)
            cw_yaml_close(yaml);
    }
    return CW_OK;
}

cw_status cw_yaml_stream_next(cw_yaml_stream *stream, cw_yaml *yaml)
{
    *yaml = (cw_yaml){.path = stream->file.path, .error = stream->error};
    CW_TRY(load_document(stream, yaml));
    if (!yaml->root && stream->count > 0)
        return CW_OK;
    cw_status status;
    if (!yaml->root || yaml->root->type != YAML_MAPPING_NODE)
        status = CW_YAML_FAIL(yaml, yaml->root, CW_ERROR_FORMAT, "expected a MoveIt message");
    else if (++stream->count > MAX_DOCUMENTS)
        status = CW_YAML_FAIL(yaml, yaml->root, CW_ERROR_LIMIT, "the file has over %d messages",
                              MAX_DOCUMENTS);
    else
        status = check_tree(yaml, 1, 0, &stream->budget);
    if (status != CW_OK)
        cw_yaml_close(yaml);
    return status;
}

static cw_status require_end(cw_yaml_stream *stream)
{
    cw_yaml next;
    CW_TRY(cw_yaml_stream_next(stream, &next));
    if (!next.root)
        return CW_OK;
    const cw_status status =
        CW_YAML_FAIL(&next, next.root, CW_ERROR_FORMAT,
                     "a second document begins, and this file must hold one message");
    cw_yaml_close(&next);
    return status;
}

cw_status cw_yaml_open(const char *path, cw_yaml *yaml, cw_error *error)
{
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    return cw_yaml_take(file, yaml, error);
}

cw_status cw_yaml_take(cw_file file, cw_yaml *yaml, cw_error *error)
{
    cw_yaml_stream stream;
    CW_TRY(begin_stream(file, &stream, error));
    cw_status status = cw_yaml_stream_next(&stream, yaml);
    if (status == CW_OK && (status = require_end(&stream)) != CW_OK)
        cw_yaml_close(yaml);
    cw_yaml_stream_close(&stream);
    return status;
}

void cw_yaml_close(cw_yaml *yaml)
{
    yaml_document_delete(&yaml->document);
}

void cw_yaml_unwrap(cw_yaml *yaml, const char *const *keys)
{
    cw_node root = yaml->root;
    if (root->data.mapping.pairs.top - root->data.mapping.pairs.start != 1)
        return;
    for (; *keys; keys++) {
        cw_node inner = cw_yaml_get(yaml, root, *keys);
        if (inner && inner->type == YAML_MAPPING_NODE)
            yaml->root = inner;
    }
}

cw_lines cw_yaml_line(const cw_yaml *yaml, cw_node node)
{
    return (cw_lines){.path = yaml->path, .number = node ? node->start_mark.line + 1 : 0};
}

cw_status cw_moveit_locate(const cw_lines *line, cw_status status, cw_error *error)
{
    if (status == CW_ERROR_ARGUMENT)
        status = CW_ERROR_FORMAT;
    if (status != CW_OK && error) {
        error->status = status;
        cw_lines_locate(line, error);
    }
    return status;
}

cw_status cw_yaml_locate(const cw_yaml *yaml, cw_node node, cw_status status)
{
    const cw_lines line = cw_yaml_line(yaml, node);
    return cw_moveit_locate(&line, status, yaml->error);
}

cw_status cw_yaml_expect(const cw_yaml *yaml, cw_node node, const char *const *keys)
{
    if (!node)
        return CW_OK;
    if (node->type != YAML_MAPPING_NODE)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "expected a map, with keys such as '%s'",
                            keys[0]);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *key = key_of(yaml, pair);
        const int found = cw_span_find(cw_span_of(key), keys);
        if (found < 0 || strcmp(keys[found], key) != 0)
            return CW_YAML_FAIL(yaml, node_at(&yaml->document, pair->key), CW_ERROR_FORMAT,
                                "unknown key '%s', where keys such as '%s' belong", key, keys[0]);
    }
    return CW_OK;
}

cw_node cw_yaml_get(const cw_yaml *yaml, cw_node map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top; pair++)
        if (strcmp(key_of(yaml, pair), key) == 0)
            return node_at(&yaml->document, pair->value);
    return NULL;
}

size_t cw_yaml_size(cw_node node)
{
    if (!node || node->type != YAML_MAPPING_NODE)
        return 0;
    return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
}

cw_node cw_yaml_key(const cw_yaml *yaml, cw_node map, size_t index)
{
    return node_at(&yaml->document, map->data.mapping.pairs.start[index].key);
}

cw_node cw_yaml_value(const cw_yaml *yaml, cw_node map, size_t index)
{
    return node_at(&yaml->document, map->data.mapping.pairs.start[index].value);
}

cw_status cw_yaml_items(const cw_yaml *yaml, cw_node node, cw_yaml_list *list)
{
    *list = (cw_yaml_list){NULL, 0};
    if (!node)
        return CW_OK;
    if (node->type != YAML_SEQUENCE_NODE)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "expected a list");
    list->items = node->data.sequence.items.start;
    list->count = (size_t)(node->data.sequence.items.top - list->items);
    return CW_OK;
}

cw_status cw_yaml_list_at(const cw_yaml *yaml, cw_node map, const char *key, cw_yaml_list *list)
{
    return cw_yaml_items(yaml, cw_yaml_get(yaml, map, key), list);
}

cw_node cw_yaml_item(const cw_yaml *yaml, cw_yaml_list list, size_t index)
{
    return index < list.count ? node_at(&yaml->document, list.items[index]) : NULL;
}

const char *cw_yaml_text(cw_node node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

bool cw_yaml_is_empty(cw_node node)
{
    if (node && node->type == YAML_SEQUENCE_NODE)
        return node->data.sequence.items.top == node->data.sequence.items.start;
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0);
}

cw_status cw_yaml_refuse(const cw_yaml *yaml, cw_node map, const char *const *keys)
{
    for (; *keys; keys++) {
        cw_node node = cw_yaml_get(yaml, map, *keys);
        if (!cw_yaml_is_empty(node))
            return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED, "'%s' cannot be honoured here",
                                *keys);
    }
    return CW_OK;
}

cw_status cw_yaml_number(const cw_yaml *yaml, cw_node owner, cw_node node, double *value)
{
    const cw_lines line = cw_yaml_line(yaml, node ? node : owner);
    CW_TRY(cw_lines_number(&line, cw_span_of(cw_yaml_text(node)), value, yaml->error));
    if (has_tag(node, "!degrees"))
        *value *= M_PI / 180;
    return CW_OK;
}

cw_status cw_yaml_flag(const cw_yaml *yaml, cw_node node, bool *value)
{
    const int found =
        cw_span_find(cw_span_of(cw_yaml_text(node)), CW_WORDS("true", "1", "false", "0"));
    *value = found == 0 || found == 1;
    if (node && found < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "expected true or false");
    return CW_OK;
}

cw_status cw_yaml_numbers(const cw_yaml *yaml, cw_node owner, cw_node node, size_t count,
                          double *values)
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_items(yaml, node, &list));
    if (list.count != count)
        return CW_YAML_FAIL(yaml, node ? node : owner, CW_ERROR_FORMAT,
                            "expected %zu numbers, not %zu", count, list.count);
    for (size_t i = 0; i < count; i++)
        CW_TRY(cw_yaml_number(yaml, node, cw_yaml_item(yaml, list, i), &values[i]));
    return CW_OK;
}

cw_status cw_yaml_vector(const cw_yaml *yaml, cw_node owner, cw_node node, size_t count,
                         double *values)
{
    if (!node || node->type != YAML_MAPPING_NODE)
        return cw_yaml_numbers(yaml, owner, node, count, values);
    const char *const axes[] = {"x", "y", "z", count == 4 ? "w" : NULL, NULL};
    CW_TRY(cw_yaml_expect(yaml, node, axes));
    memset(values, 0, count * sizeof *values);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++)
        CW_TRY(cw_yaml_number(yaml, node, node_at(&yaml->document, pair->value),
                              &values[cw_span_find(cw_span_of(key_of(yaml, pair)), axes)]));
    return CW_OK;
}
