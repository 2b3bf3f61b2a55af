/* This is all that Assimp does here. The point depends on how it splits and joins vertices, so
 * nothing else would give OMPL.app's. */
#include "io/mesh/origin.h"

#include "io/text.h"

#include <clearway/mesh_file.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Assimp takes a byte order mark for part of an OBJ or PLY file's first word. */
static const struct aiScene *import(const cw_file *file)
{
    const unsigned steps = aiProcess_GenNormals | aiProcess_Triangulate |
                           aiProcess_JoinIdenticalVertices | aiProcess_SortByPType |
                           aiProcess_OptimizeGraph | aiProcess_ValidateDataStructure;
    const cw_span text = cw_lines_of(file).rest;
    if (text.at == file->bytes || file->size > UINT32_MAX ||
        !CW_HAS_EXTENSION(file->path, ".obj", ".ply"))
        return aiImportFile(file->path, steps);
    return aiImportFileFromMemory(text.at, (unsigned)(text.end - text.at), steps,
                                  strrchr(file->path, '.') + 1);
}

static cw_status load_scene(const char *path, const struct aiScene **scene, cw_error *error)
{
    /* Assimp keeps its latest message in one global string. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    cw_status status = CW_OK;
    pthread_mutex_lock(&lock);
    *scene = import(&file);
    if (!*scene) {
        const char *cause = aiGetErrorString();
        status = strstr(cause, "bad_alloc") ? CW_ERROR_MEMORY : CW_ERROR_FORMAT;
        cw_error_set(error, status,
                     "%s: Assimp, which finds the origin of a .cfg's robot, cannot read it: %.*s",
                     path, (int)strcspn(cause, "\r\n"), cause);
    }
    pthread_mutex_unlock(&lock);
    cw_file_free(&file);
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

cw_status cw_mesh_file_ompl_origin(const char *path, double origin[3], cw_error *error)
{
    /* Reading the file first keeps damaged geometry from Assimp. */
    cw_mesh_file *contents;
    CW_TRY(cw_mesh_file_read(path, NULL, &contents, error));
    cw_mesh_file_destroy(contents);

    const struct aiScene *scene;
    CW_TRY(load_scene(path, &scene, error));
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    struct aiVector3D sum = {0, 0, 0};
    const size_t count = sum_vertices(scene, scene->mRootNode, identity, &sum);
    aiReleaseImport(scene);
    sum = (struct aiVector3D){sum.x / (float)count, sum.y / (float)count, sum.z / (float)count};
    if (!isfinite(sum.x) || !isfinite(sum.y) || !isfinite(sum.z))
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: the mean of its vertices is not finite", path);
    origin[0] = sum.x;
    origin[1] = sum.y;
    origin[2] = sum.z;
    return CW_OK;
}
