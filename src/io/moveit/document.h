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

/* The documents of a file, as 'ros2 topic echo' writes one message after another. */
typedef struct cw_yaml_stream {
    cw_file file;
    cw_error *error;
    yaml_parser_t parser;
    size_t count;  /* of documents given so far */
    size_t budget; /* the bytes that the rest may have, with their aliases written out */
} cw_yaml_stream;

/* On failure there is nothing to close. */
cw_status cw_yaml_stream_open(const char *path, cw_yaml_stream *stream, cw_error *error);

/* Gives the next document that is not empty, which outlives the stream. After the last, its root
 * is NULL, and then as on failure there is nothing to close. A file with none is an error. */
cw_status cw_yaml_stream_next(cw_yaml_stream *stream, cw_yaml *yaml);

void cw_yaml_stream_close(cw_yaml_stream *stream);

/* Opens a file of one document. On failure there is nothing to close. */
cw_status cw_yaml_open(const char *path, cw_yaml *yaml, cw_error *error);

/* The same for a file that has been read, which it frees. */
cw_status cw_yaml_take(cw_file file, cw_yaml *yaml, cw_error *error);

void cw_yaml_close(cw_yaml *yaml);

/* If the root has just one of `keys`, as a service's message does, its value becomes the root. */
void cw_yaml_unwrap(cw_yaml *yaml, const char *const *keys);

cw_lines cw_yaml_line(const cw_yaml *yaml, cw_node node);

/* Returns `status`. If that is a failure, puts the file and line before its message, and blames a
 * bad argument on the file. */
cw_status cw_moveit_locate(const cw_lines *line, cw_status status, cw_error *error);

/* cw_moveit_locate at a node. */
cw_status cw_yaml_locate(const cw_yaml *yaml, cw_node node, cw_status status);

/* Fails unless `node` is a map with only these keys: a misspelt one could hide an obstacle. */
cw_status cw_yaml_expect(const cw_yaml *yaml, cw_node node, const char *const *keys);

/* NULL if `map` is no map, or lacks the key. */
cw_node cw_yaml_get(const cw_yaml *yaml, cw_node map, const char *key);

/* The count of a map's keys; 0 for all but a map. */
size_t cw_yaml_size(cw_node node);

/* The key and the value at an index below that count. */
cw_node cw_yaml_key(const cw_yaml *yaml, cw_node map, size_t index);
cw_node cw_yaml_value(const cw_yaml *yaml, cw_node map, size_t index);

/* `node` must be a list. */
cw_status cw_yaml_items(const cw_yaml *yaml, cw_node node, cw_yaml_list *list);

/* cw_yaml_items of cw_yaml_get. */
cw_status cw_yaml_list_at(const cw_yaml *yaml, cw_node map, const char *key, cw_yaml_list *list);

/* NULL past the end. */
cw_node cw_yaml_item(const cw_yaml *yaml, cw_yaml_list list, size_t index);

/* "" for all but a scalar. */
const char *cw_yaml_text(cw_node node);

bool cw_yaml_is_empty(cw_node node);

/* Fails as unsupported if the value of one of `keys` is not empty. */
cw_status cw_yaml_refuse(const cw_yaml *yaml, cw_node map, const char *const *keys);

/* Reads a finite number. `owner` gives the line if the node is absent. */
cw_status cw_yaml_number(const cw_yaml *yaml, cw_node owner, cw_node node, double *value);

/* Reads true or false. What is absent is false. */
cw_status cw_yaml_flag(const cw_yaml *yaml, cw_node node, bool *value);

/* Reads a list of `count` numbers. */
cw_status cw_yaml_numbers(const cw_yaml *yaml, cw_node owner, cw_node node, size_t count,
                          double *values);

/* Reads that, or a map of x, y, z and, if `count` is 4, w. Fields that it leaves out are 0. */
cw_status cw_yaml_vector(const cw_yaml *yaml, cw_node owner, cw_node node, size_t count,
                         double *values);

#endif
