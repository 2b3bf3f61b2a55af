#include <clearway/mesh_file.h>

#include "base/sized.h"
#include "io/mesh/soup.h"

#include <stdlib.h>

struct cw_mesh_file {
    cw_soup soup;
    bool surfaces;
};

typedef enum format {
    OBJ,
    STL,
    PLY,
    COLLADA,
    GLTF,
    GLB
} format;
static const char *const extensions[] = {".obj", ".stl", ".ply", ".dae", ".gltf", ".glb", NULL};

bool cw_mesh_file_has_extension(const char *file)
{
    return file && cw_extension_find(file, extensions) >= 0;
}

static cw_status read_format(const cw_file *file, bool y_up, cw_soup *soup)
{
    if (file->size == 0)
        return CW_SOUP_MALFORMED(soup, "no faces: the file is empty");
    switch (cw_extension_find(file->path, extensions)) {
    case OBJ:
        return cw_read_obj(file, soup);
    case STL:
        return cw_read_stl(file, soup);
    case PLY:
        return cw_read_ply(file, soup);
    case COLLADA:
        return cw_read_collada(file, y_up, soup);
    case GLTF:
    case GLB:
        return cw_read_gltf(file, soup);
    default:
        return CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED,
                            "unknown mesh format: the name must end in .obj, .stl, .ply, .dae, "
                            ".gltf or .glb");
    }
}

/* The caller frees `soup`, even on failure. */
static cw_status read_soup(const char *path, bool y_up, cw_soup *soup, cw_error *error)
{
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    *soup = (cw_soup){.lines = cw_lines_of(&file), .error = error};
    const cw_status status = read_format(&file, y_up, soup);
    cw_file_free(&file);
    soup->lines = (cw_lines){.path = path};
    CW_TRY(status);
    if (soup->triangles.count == 0)
        return CW_SOUP_MALFORMED(soup, "the mesh has no faces, lines or points");
    return cw_soup_triangulate(soup);
}

cw_status cw_mesh_file_read(const char *file, const cw_mesh_file_def *def, cw_mesh_file **out,
                            cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the mesh is NULL");
    *out = NULL;
    cw_mesh_file_def options = CW_MESH_FILE_DEF_INIT;
    if (def) {
        CW_REQUIRE_STRUCT(cw_mesh_file_def, def, error);
        options = *def;
    }
    cw_mesh_file *contents = calloc(1, sizeof *contents);
    if (!contents)
        return CW_OUT_OF_MEMORY(error, "reading a mesh");
    contents->surfaces = options.surfaces;
    const cw_status status = read_soup(file, options.y_up, &contents->soup, error);
    if (status == CW_OK)
        *out = contents;
    else
        cw_mesh_file_destroy(contents);
    return status;
}

void cw_mesh_file_destroy(cw_mesh_file *contents)
{
    if (contents)
        cw_soup_free(&contents->soup);
    free(contents);
}

void cw_mesh_file_get_mesh(const cw_mesh_file *contents, cw_mesh_def *mesh)
{
    cw_mesh_def ours = cw_soup_mesh(&contents->soup);
    ours.surfaces = contents->surfaces;
    CW_FILL_STRUCT(mesh, ours);
}

cw_status cw_mesh_file_load(const char *file, const cw_mesh_file_def *def, cw_shape **out,
                            cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    cw_mesh_file *contents;
    CW_TRY(cw_mesh_file_read(file, def, &contents, error));
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    cw_mesh_file_get_mesh(contents, &mesh);
    const cw_status status = cw_shape_create_mesh(&mesh, out, error);
    cw_mesh_file_destroy(contents);
    if (status != CW_OK)
        cw_lines_locate(&(cw_lines){.path = file}, error);
    return status;
}
