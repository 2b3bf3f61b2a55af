#include "io/mesh/import.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

cw_status cw_outline_add(cw_soup *soup, cw_outline *outline, const cw_outline_node *node, int depth)
{
    if (depth > CW_MAX_NODE_DEPTH)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT,
                            "a node contains itself, or nodes are nested more than %d deep",
                            CW_MAX_NODE_DEPTH);
    if (outline->nodes.count == CW_MAX_NODES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the scene is past the limit of %d nodes",
                            CW_MAX_NODES);
    outline->triangle_count += node->triangle_count;
    CW_TRY(cw_soup_check_counts(soup, 0, outline->triangle_count));
    return cw_soup_append(soup, &outline->nodes, node, sizeof *node);
}

static cw_status load_scene(cw_soup *soup, const cw_span *text, unsigned steps,
                            const struct aiScene **scene)
{
    /* Assimp keeps its latest message in one global string. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cw_status status = CW_OK;
    soup->lines.number = 0;
    pthread_mutex_lock(&lock);
    *scene = text ? aiImportFileFromMemory(text->at, (unsigned)(text->end - text->at), steps,
                                           strrchr(soup->lines.path, '.') + 1)
                  : aiImportFile(soup->lines.path, steps);
    if (!*scene) {
        const char *cause = aiGetErrorString();
        status = strstr(cause, "bad_alloc") ? CW_SOUP_OUT_OF_MEMORY(soup)
                                            : CW_SOUP_MALFORMED(soup, "Assimp cannot read it: %.*s",
                                                                (int)strcspn(cause, "\r\n"), cause);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static cw_status add_vertices(cw_soup *soup, const cw_outline *outline, const cw_transform *placed,
                              const struct aiMesh *mesh)
{
    for (unsigned i = 0; mesh->mVertices && i < mesh->mNumVertices; i++) {
        const double point[3] = {mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z};
        const double parsed =
            outline->relative_error * cw_length_of(point, 3) + outline->absolute_error;
        double moved[3];
        const double lost = cw_transform_apply(placed, point, parsed, moved);
        CW_TRY(cw_soup_add_vertex(soup, moved));
        if (!(lost <= CW_MAX_COORDINATE))
            return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "a transform is too large to apply");
        soup->uncertainty = fmax(soup->uncertainty, lost);
    }
    return CW_OK;
}

static cw_status add_mesh(cw_soup *soup, const cw_outline *outline, const cw_transform *placed,
                          const struct aiMesh *mesh)
{
    if (!(mesh->mPrimitiveTypes & (aiPrimitiveType_TRIANGLE | aiPrimitiveType_POLYGON)))
        return CW_OK;
    const size_t first = soup->vertices.count;
    CW_TRY(add_vertices(soup, outline, placed, mesh));

    /* A mirror turns a shell inside out, which would make a solid read as a cavity. */
    const bool reversed = cw_transform_mirrors(placed);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            const size_t vertex = first + face->mIndices[reversed && k ? face->mNumIndices - k : k];
            if (vertex >= soup->vertices.count)
                return CW_SOUP_MALFORMED(soup, "a vertex index is out of range");
            CW_TRY(cw_soup_add_corner(soup, (uint32_t)vertex));
        }
        CW_TRY(cw_soup_end_face(soup));
    }
    return CW_OK;
}

/* `next` steps through the outline. As every child count agrees, it stays within it. */
static cw_status add_node(cw_soup *soup, const cw_outline *outline, const struct aiScene *scene,
                          const struct aiNode *node, size_t *next)
{
    const cw_outline_node *expected = (const cw_outline_node *)outline->nodes.items + (*next)++;
    soup->lines.number = expected->line;
    if (!node || node->mNumChildren != expected->child_count)
        return CW_SOUP_MALFORMED(soup, "Assimp does not find all the children of a node");
    const size_t before = soup->triangles.count;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes)
            return CW_SOUP_MALFORMED(soup, "a mesh index is out of range");
        CW_TRY(add_mesh(soup, outline, &expected->placed, scene->mMeshes[node->mMeshes[i]]));
    }
    if (soup->triangles.count - before != expected->triangle_count)
        return CW_SOUP_MALFORMED(soup,
                                 "only %zu of a node's %" PRIu64 " triangles can be read: an index "
                                 "is out of range, or a count is wrong",
                                 soup->triangles.count - before, expected->triangle_count);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        CW_TRY(add_node(soup, outline, scene, node->mChildren[i], next));
    return CW_OK;
}

cw_status cw_import_meshes(cw_soup *soup, const cw_outline *outline)
{
    /* For a scene without geometry, Assimp would make up a mesh that draws its nodes. */
    if (outline->triangle_count == 0)
        return CW_OK;
    const struct aiScene *scene = NULL;
    CW_TRY(load_scene(soup, NULL, 0, &scene));
    size_t next = 0;
    const cw_status status = add_node(soup, outline, scene, scene->mRootNode, &next);
    aiReleaseImport(scene);
    return status;
}

/* The arithmetic is Assimp's own, so that each rounding is the one that OMPL.app gets. */
static size_t sum_vertices(const struct aiScene *scene, const struct aiNode *node,
                           struct aiMatrix4x4 placed, struct aiVector3D *sum)
{
    size_t count = 0;
    aiMultiplyMatrix4(&placed, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        for (unsigned k = 0; k < mesh->mNumVertices; k++, count++) {
            struct aiVector3D point = mesh->mVertices[k];
            aiTransformVecByMatrix4(&point, &placed);
            aiVector3Add(sum, &point);
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += sum_vertices(scene, node->mChildren[i], placed, sum);
    return count;
}

cw_status cw_import_mean(cw_soup *soup, const cw_span *text, double mean[3])
{
    const struct aiScene *scene = NULL;
    CW_TRY(load_scene(soup, text,
                      aiProcess_GenNormals | aiProcess_Triangulate |
                          aiProcess_JoinIdenticalVertices | aiProcess_SortByPType |
                          aiProcess_OptimizeGraph | aiProcess_ValidateDataStructure,
                      &scene));
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    struct aiVector3D sum = {0, 0, 0};
    const size_t count = sum_vertices(scene, scene->mRootNode, identity, &sum);
    aiReleaseImport(scene);
    sum = (struct aiVector3D){sum.x / (float)count, sum.y / (float)count, sum.z / (float)count};
    if (!isfinite(sum.x) || !isfinite(sum.y) || !isfinite(sum.z))
        return CW_SOUP_MALFORMED(soup, "the mean of its vertices is not finite");
    mean[0] = sum.x;
    mean[1] = sum.y;
    mean[2] = sum.z;
    return CW_OK;
}
