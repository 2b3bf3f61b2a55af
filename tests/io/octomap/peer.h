/* Trees that liboctomap builds, writes and searches. */
#ifndef TESTS_IO_OCTOMAP_PEER_H
#define TESTS_IO_OCTOMAP_PEER_H

#include <clearway/map.h>

CW_BEGIN_DECLS

typedef struct peer_tree peer_tree;

typedef enum peer_format {
    PEER_BINARY,
    PEER_FULL,
    PEER_COLOUR,
    PEER_FORMATS
} peer_format;

peer_tree *peer_create(double resolution);
void peer_destroy(peer_tree *tree);

/* Sets the cells from `low` up to but not including `high`, counted from the origin. */
void peer_fill(peer_tree *tree, const int low[3], const int high[3], float log_odds);

/* Prunes the tree first. */
void peer_write(peer_tree *tree, peer_format format, const char *file);

cw_cell peer_search(const peer_tree *tree, const double point[3]);

CW_END_DECLS

#endif
