/* liboctomap trusts what it reads. It runs past the end of a short stream, recurses without limit,
 * and takes a NaN or a childless branch for free space. So it is given only what passes here. */
#include "io/mesh/soup.h"
#include "io/octomap/octree.h"

#include <math.h>

enum {
    MAX_NODES = 1 << 26, /* liboctomap takes about 50 bytes for each */
    COLOUR_BYTES = 3,
    BRANCH = 3 /* of a child's two bits in the binary encoding; 0 is no child */
};

typedef struct reader {
    cw_span rest;
    cw_octree_encoding encoding;
    size_t nodes;
    cw_error *error;
} reader;

#define DAMAGED(r, why) CW_FAIL((r)->error, CW_ERROR_FORMAT, "the octomap is damaged: " why)

cw_status cw_octree_encoding_of(cw_span id, bool binary, cw_octree_encoding *out, cw_error *error)
{
    /* Early files name an OcTree "1". Stamps are not stored. */
    const int type = cw_span_find(id, CW_WORDS("coloroctree", "octree", "1", "octreestamped"));
    *out = binary ? CW_OCTREE_BINARY : type == 0 ? CW_OCTREE_FULL_WITH_COLOUR : CW_OCTREE_FULL;
    if (id.at == id.end)
        return CW_FAIL(error, CW_ERROR_FORMAT, "the octomap has no 'id', such as OcTree");
    if (type < 0 && !binary)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the octomap is a '%.*s', and not an OcTree, a ColorOcTree or an "
                       "OcTreeStamped: save it in the binary form (.bt)",
                       CW_SPAN_QUOTE(id));
    return CW_OK;
}

/* Takes a node's bytes, and counts its children and those of them that have bytes too. */
static cw_status take_node(reader *r, int *children, int *following)
{
    const bool binary = r->encoding == CW_OCTREE_BINARY;
    const size_t colour = r->encoding == CW_OCTREE_FULL_WITH_COLOUR ? COLOUR_BYTES : 0;
    const size_t size = binary ? 2 : sizeof(float) + colour + 1;
    const char *bytes = r->rest.at;
    if ((size_t)(r->rest.end - bytes) < size)
        return CW_FAIL(r->error, CW_ERROR_FORMAT, "truncated: the octomap ends within its tree");
    r->rest.at += size;
    if (!binary) {
        *children = *following = __builtin_popcount((uint8_t)bytes[size - 1]);
        const double odds = cw_real_of_bits(cw_load_bits(bytes, 4, false), sizeof(float));
        return isnan(odds) ? DAMAGED(r, "a node's occupancy is not a number") : CW_OK;
    }
    for (uint64_t bits = cw_load_bits(bytes, 2, false); bits; bits >>= 2) {
        *children += (bits & BRANCH) != 0;
        *following += (bits & BRANCH) == BRANCH;
    }
    return *children == 0 ? DAMAGED(r, "a branch has no children") : CW_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CW_OCTREE_DEPTH
static cw_status check_node(reader *r, int depth)
{
    int children = 0, following = 0;
    CW_TRY(take_node(r, &children, &following));
    if (children > 0 && depth == CW_OCTREE_DEPTH)
        return DAMAGED(r, "its tree is deeper than 16 levels");
    r->nodes += (size_t)children;
    if (r->nodes > MAX_NODES)
        return CW_FAIL(r->error, CW_ERROR_LIMIT, "the octomap has over %d nodes", MAX_NODES);
    for (int i = 0; i < following; i++)
        CW_TRY(check_node(r, depth + 1));
    return CW_OK;
}

cw_status cw_octree_check(const cw_octree *tree, size_t *node_count, cw_error *error)
{
    reader r = {tree->bytes, tree->encoding, tree->bytes.at < tree->bytes.end, error};
    if (r.nodes > 0)
        CW_TRY(check_node(&r, 0));
    *node_count = r.nodes;
    /* An editor may end the file with a line break. Anything else may be nodes that would be lost.
     */
    const bool ends =
        r.rest.at == r.rest.end || cw_span_is(r.rest, "\n") || cw_span_is(r.rest, "\r\n");
    return ends ? CW_OK : DAMAGED(&r, "there are bytes after its tree");
}
