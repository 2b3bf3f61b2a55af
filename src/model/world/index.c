/* A treap: a search tree by name, and a heap by a random priority, which keeps it shallow. */
#include "model/world/index.h"

#include "base/checksum.h"

#include <stdlib.h>
#include <string.h>

struct cw_index_node {
    cw_entry entry;
    cw_index_node *child[2];
    uint32_t count; /* of the nodes from this one down */
    uint32_t priority;
};

static uint32_t count_of(const cw_index_node *node)
{
    return node ? node->count : 0;
}

static cw_index_node *recounted(cw_index_node *node)
{
    node->count = 1 + count_of(node->child[0]) + count_of(node->child[1]);
    return node;
}

size_t cw_index_count(const cw_index *index)
{
    return count_of(index->root);
}

cw_entry *cw_index_find(const cw_index *index, const char *name)
{
    for (cw_index_node *node = index->root; node;) {
        const int order = strcmp(name, node->entry.name);
        if (order == 0)
            return &node->entry;
        node = node->child[order > 0];
    }
    return NULL;
}

cw_entry *cw_index_at(const cw_index *index, size_t rank)
{
    for (cw_index_node *node = index->root; node;) {
        const size_t before = count_of(node->child[0]);
        if (rank == before)
            return &node->entry;
        node = node->child[rank > before];
        rank -= rank > before ? before + 1 : 0;
    }
    return NULL;
}

size_t cw_index_rank(const cw_index *index, const cw_entry *entry)
{
    size_t rank = 0;
    for (const cw_index_node *node = index->root; node;) {
        const bool after = strcmp(entry->name, node->entry.name) > 0;
        rank += after ? count_of(node->child[0]) + 1 : 0;
        node = node->child[after];
    }
    return rank;
}

static void list(const cw_index_node *node, cw_entry *entries)
{
    for (; node; node = node->child[1]) {
        list(node->child[0], entries);
        entries += count_of(node->child[0]);
        *entries++ = node->entry;
    }
}

void cw_index_list(const cw_index *index, cw_entry *entries)
{
    list(index->root, entries);
}

/* These return the new root. */
static cw_index_node *with(cw_index_node *root, cw_index_node *added)
{
    if (!root)
        return added;
    const bool side = strcmp(added->entry.name, root->entry.name) > 0;
    cw_index_node *below = root->child[side] = with(root->child[side], added);
    if (below->priority <= root->priority)
        return recounted(root);
    root->child[side] = below->child[!side];
    below->child[!side] = recounted(root);
    return recounted(below);
}

static cw_index_node *merged(cw_index_node *first, cw_index_node *last)
{
    if (!first || !last)
        return first ? first : last;
    if (first->priority > last->priority) {
        first->child[1] = merged(first->child[1], last);
        return recounted(first);
    }
    last->child[0] = merged(first, last->child[0]);
    return recounted(last);
}

static cw_index_node *without(cw_index_node *root, const cw_index_node *removed)
{
    if (root == removed)
        return merged(root->child[0], root->child[1]);
    const bool side = strcmp(removed->entry.name, root->entry.name) > 0;
    root->child[side] = without(root->child[side], removed);
    return recounted(root);
}

bool cw_index_add(cw_index *index, const cw_entry *entry)
{
    cw_index_node *node = calloc(1, sizeof *node);
    if (!node || !cw_entry_copy(&node->entry, entry)) {
        free(node);
        return false;
    }
    node->count = 1;
    node->priority = (uint32_t)cw_checksum(0, &index->added, sizeof index->added);
    index->added++;
    index->root = with(index->root, node);
    return true;
}

void cw_index_remove(cw_index *index, cw_entry *entry)
{
    cw_index_node *node = (cw_index_node *)entry;
    index->root = without(index->root, node);
    cw_entry_clear(entry);
    free(node);
}

static void destroy(cw_index_node *node)
{
    if (!node)
        return;
    destroy(node->child[0]);
    destroy(node->child[1]);
    cw_entry_clear(&node->entry);
    free(node);
}

void cw_index_clear(cw_index *index)
{
    destroy(index->root);
    index->root = NULL;
}
