#include "io/xml.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 1000,
    CHUNK_BYTES = 1 << 24
};

typedef struct builder {
    XML_Parser parser;
    cw_xml *root;
    cw_xml *open;   /* the innermost element that has not ended */
    cw_xml *closed; /* its latest child, if it has one */
    cw_xml *latest;
    int depth;
    cw_status stopped; /* why a handler stopped the parser */
} builder;

static void stop(builder *tree, cw_status why)
{
    tree->stopped = why;
    XML_SetElementHandler(tree->parser, NULL, NULL);
    XML_SetCharacterDataHandler(tree->parser, NULL);
    XML_StopParser(tree->parser, XML_FALSE);
}

static void start_element(void *data, const char *name, const char **attributes)
{
    builder *tree = data;
    size_t size = sizeof(cw_xml) + strlen(name) + 2;
    for (size_t i = 0; attributes[i]; i++)
        size += strlen(attributes[i]) + 1;
    cw_xml *element = ++tree->depth > MAX_DEPTH ? NULL : calloc(1, size);
    if (!element) {
        stop(tree, tree->depth > MAX_DEPTH ? CW_ERROR_LIMIT : CW_ERROR_MEMORY);
        return;
    }
    char *end = stpcpy(element->name, name);
    for (size_t i = 0; attributes[i]; i++)
        end = stpcpy(end + 1, attributes[i]);
    element->line = XML_GetCurrentLineNumber(tree->parser);
    element->parent = tree->open;

    if (tree->open) {
        *(tree->closed ? &tree->closed->sibling : &tree->open->child) = element;
        tree->latest->following = element;
    } else {
        tree->root = element;
    }
    tree->open = tree->latest = element;
    tree->closed = NULL;
}

static void end_element(void *data, const char *name)
{
    (void)name;
    builder *tree = data;
    tree->depth--;
    tree->closed = tree->open;
    tree->open = tree->open->parent;
}

static void add_text(void *data, const char *text, int length)
{
    builder *tree = data;
    cw_xml *element = tree->open;
    const size_t size = element->text_size + (size_t)length;
    if (size >= element->text_room) {
        char *grown = realloc(element->text, 2 * size + 1);
        if (!grown) {
            stop(tree, CW_ERROR_MEMORY);
            return;
        }
        element->text = grown;
        element->text_room = 2 * size + 1;
    }
    memcpy(element->text + element->text_size, text, (size_t)length);
    element->text[size] = '\0';
    element->text_size = size;
}

static cw_status parse(builder *tree, const cw_file *file, cw_error *error)
{
    XML_SetUserData(tree->parser, tree);
    XML_SetElementHandler(tree->parser, start_element, end_element);
    XML_SetCharacterDataHandler(tree->parser, add_text);
    for (size_t at = 0;; at += CHUNK_BYTES) {
        const bool last = file->size - at <= CHUNK_BYTES;
        const int size = last ? (int)(file->size - at) : CHUNK_BYTES;
        if (XML_Parse(tree->parser, file->bytes + at, size, last) != XML_STATUS_OK)
            break;
        if (last)
            return CW_OK;
    }
    const cw_lines where = {.path = file->path, .number = XML_GetCurrentLineNumber(tree->parser)};
    const enum XML_Error cause = XML_GetErrorCode(tree->parser);
    if (tree->stopped == CW_ERROR_LIMIT)
        return CW_FAIL_AT(&where, error, CW_ERROR_LIMIT, "elements are nested more than %d deep",
                          MAX_DEPTH);
    if (tree->stopped == CW_ERROR_MEMORY || cause == XML_ERROR_NO_MEMORY)
        return CW_FAIL_AT(&where, error, CW_ERROR_MEMORY, "out of memory");
    return CW_FAIL_AT(&where, error, CW_ERROR_FORMAT, "truncated or malformed XML: %s",
                      XML_ErrorString(cause));
}

cw_status cw_xml_parse(const cw_file *file, cw_xml **root, cw_error *error)
{
    *root = NULL;
    builder tree = {.parser = XML_ParserCreate(NULL)};
    if (!tree.parser)
        return CW_FAIL(error, CW_ERROR_MEMORY, "%s: out of memory", file->path);
    const cw_status status = parse(&tree, file, error);
    XML_ParserFree(tree.parser);
    if (status == CW_OK)
        *root = tree.root;
    else
        cw_xml_free(tree.root);
    return status;
}

void cw_xml_free(cw_xml *root)
{
    while (root) {
        cw_xml *following = root->following;
        free(root->text);
        free(root);
        root = following;
    }
}

bool cw_xml_is(const cw_xml *element, const char *name)
{
    return element && strcmp(element->name, name) == 0;
}

const cw_xml *cw_xml_child(const cw_xml *element, const char *name)
{
    const cw_xml *child = element ? element->child : NULL;
    while (child && !cw_xml_is(child, name))
        child = child->sibling;
    return child;
}

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

const char *cw_xml_attribute(const cw_xml *element, const char *name)
{
    for (const char *key = element ? after(element->name) : ""; *key; key = after(after(key)))
        if (strcmp(key, name) == 0)
            return after(key);
    return "";
}

cw_span cw_xml_text(const cw_xml *element)
{
    if (!element || !element->text)
        return cw_span_of("");
    return (cw_span){element->text, element->text + element->text_size};
}
