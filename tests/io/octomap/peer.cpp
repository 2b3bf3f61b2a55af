#include "io/octomap/peer.h"

#include <octomap/ColorOcTree.h>
#include <octomap/OcTree.h>

#include <fstream>

struct peer_tree {
    octomap::OcTree plain;
    octomap::ColorOcTree coloured;
};

peer_tree *peer_create(double resolution)
{
    return new peer_tree{octomap::OcTree(resolution), octomap::ColorOcTree(resolution)};
}

void peer_destroy(peer_tree *tree)
{
    delete tree;
}

void peer_fill(peer_tree *tree, const int low[3], const int high[3], float log_odds)
{
    const double size = tree->plain.getResolution();
    for (int z = low[2]; z < high[2]; z++)
        for (int y = low[1]; y < high[1]; y++)
            for (int x = low[0]; x < high[0]; x++) {
                const octomap::OcTreeKey key =
                    tree->plain.coordToKey((x + 0.5) * size, (y + 0.5) * size, (z + 0.5) * size);
                tree->plain.setNodeValue(key, log_odds, true);
                tree->coloured.setNodeValue(key, log_odds, true);
            }
}

void peer_write(peer_tree *tree, peer_format format, const char *file)
{
    std::ofstream stream(file, std::ios::binary);
    tree->plain.prune();
    tree->coloured.prune();
    if (format == PEER_BINARY)
        tree->plain.writeBinaryConst(stream);
    else if (format == PEER_FULL)
        tree->plain.write(stream);
    else
        tree->coloured.write(stream);
}

cw_cell peer_search(const peer_tree *tree, const double point[3])
{
    const octomap::OcTreeNode *node = tree->plain.search(point[0], point[1], point[2]);
    if (!node)
        return CW_CELL_UNKNOWN;
    return tree->plain.isNodeOccupied(node) ? CW_CELL_OCCUPIED : CW_CELL_FREE;
}
