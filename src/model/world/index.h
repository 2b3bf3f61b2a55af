/* A world's entries in the order of their names. Each operation takes O(log n) steps. */
#ifndef CW_MODEL_WORLD_INDEX_H
#define CW_MODEL_WORLD_INDEX_H

#include "model/world/snapshot.h"

typedef struct cw_index_node cw_index_node;

/* It starts as zeros. An entry stays where it is until it is removed. */
typedef struct cw_index {
    cw_index_node *root;
    uint64_t added;
} cw_index;

size_t cw_index_count(const cw_index *index);

/* NULL if there is none of that name. */
cw_entry *cw_index_find(const cw_index *index, const char *name);

/* The entry that has `rank` others before it, or NULL. */
cw_entry *cw_index_at(const cw_index *index, size_t rank);

/* How many others come before one of its own entries. */
size_t cw_index_rank(const cw_index *index, const cw_entry *entry);

/* Writes all entries in order. Their names and shapes are borrowed. */
void cw_index_list(const cw_index *index, cw_entry *entries);

/* Adds a copy of an entry with a new name. Returns false if out of memory. */
bool cw_index_add(cw_index *index, const cw_entry *entry);

/* Removes one of its own entries. */
void cw_index_remove(cw_index *index, cw_entry *entry);

void cw_index_clear(cw_index *index);

#endif
