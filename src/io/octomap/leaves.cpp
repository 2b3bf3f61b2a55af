/* The adapter to liboctomap. Its readers of headers print, so only those of nodes are called. */
extern "C" {
#include "io/octomap/octree.h"
}

#include <octomap/ColorOcTree.h>
#include <octomap/OcTree.h>

#include <new>
#include <sstream>

namespace
{

template <typename Tree> size_t list_leaves(const cw_octree *source, cw_octree_leaf *leaves)
{
    std::istringstream stream(std::string(source->bytes.at, source->bytes.end));
    Tree tree(1); /* keys do not depend on the resolution */
    if (source->encoding == CW_OCTREE_BINARY)
        tree.readBinaryData(stream);
    else
        tree.readData(stream);
    size_t count = 0;
    for (auto leaf = tree.begin_leafs(), end = tree.end_leafs(); leaf != end; ++leaf) {
        const octomap::OcTreeKey key = leaf.getIndexKey();
        leaves[count++] = {{key[0], key[1], key[2]},
                           static_cast<uint8_t>(CW_OCTREE_DEPTH - leaf.getDepth()),
                           tree.isNodeOccupied(*leaf)};
    }
    return count;
}

} // namespace

bool cw_octree_list_leaves(const cw_octree *tree, cw_octree_leaf *leaves, size_t *count)
{
    try {
        *count = tree->encoding == CW_OCTREE_FULL_WITH_COLOUR
                     ? list_leaves<octomap::ColorOcTree>(tree, leaves)
                     : list_leaves<octomap::OcTree>(tree, leaves);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
