/* A YAML file as a tree of bounded depth and size. A node that is absent or null is NULL, which
 * every function here takes as empty. */
#ifndef CW_IO_MOVEIT_DOCUMENT_H
#define CW_IO_MOVEIT_DOCUMENT_H

#include "io/text.h"

#include <yaml.h>

typedef const yaml_node_t *cw_node;

typedef struct cw_yaml {
    const char *path;
    cw_error *error; /* takes every failure */
    yaml_document_t document;
    cw_node root; /* a map */
} cw_yaml;

typedef struct cw_yaml_list {
    const yaml_node_item_t *items;
    size_t count;
} cw_yaml_list;

/* Fails with the file and the node's line, and then the message. */
#define CW_YAML_FAIL(yaml, node, status, ...)                                                      \
    (cw_error_set((yaml)->error, status, __VA_ARGS__), cw_yaml_locate(yaml, node, status), (status))

/* On failure there is nothing to close. */
cw_status cw_yaml_open(const char *path, cw_yaml *yaml, cw_error *error);

void cw_yaml_close(cw_yaml *yaml);

/* Returns `status`. If that is a failure, puts the file and line before its message, and blames a
 * bad argument on the file. */
cw_status cw_yaml_locate(const cw_yaml *yaml, cw_node node, cw_status status);

/* Fails unless `node` is a map with only these keys: a misspelt one could hide an obstacle. */
cw_status cw_yaml_expect(const cw_yaml *yaml, cw_node node, const char *const *keys);

/* NULL if `map` is no map, or lacks the key. */
cw_node cw_yaml_get(const cw_yaml *yaml, cw_node map, const char *key);

/* `node` must be a list. */
cw_status cw_yaml_items(const cw_yaml *yaml, cw_node node, cw_yaml_list *list);

/* cw_yaml_items of cw_yaml_get. */
cw_status cw_yaml_list_at(const cw_yaml *yaml, cw_node map, const char *key, cw_yaml_list *list);

/* NULL past the end. */
cw_node cw_yaml_item(const cw_yaml *yaml, cw_yaml_list list, size_t index);

/* "" for all but a scalar. */
const char *cw_yaml_text(cw_node node);

/* Fails as unsupported if the value of one of `keys` is not empty. */
cw_status cw_yaml_refuse(const cw_yaml *yaml, cw_node map, const char *const *keys);

/* Reads a finite number. `owner` gives the line if the node is absent. */
cw_status cw_yaml_number(const cw_yaml *yaml, cw_node owner, cw_node node, double *value);

/* Reads a list of `count` numbers, or a map of the first `count` of x, y, z and w. */
cw_status cw_yaml_vector(const cw_yaml *yaml, cw_node owner, cw_node node, size_t count,
                         double *values);

#endif
