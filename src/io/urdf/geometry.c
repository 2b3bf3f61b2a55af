/* The shapes of a URDF's links. */
#include "io/mesh/placing.h"
#include "io/urdf/urdf.h"

#include <clearway/inspect.h>

#include <stdlib.h>
#include <string.h>

static bool same_scale(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static cw_status create_mesh(const cw_part_source *source, const char *path, bool surfaces,
                             cw_shape **shape, cw_error *error)
{
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    cw_mesh_file_get_mesh(source->file, &mesh);
    cw_soup scaled = {.lines = {.path = path}, .error = error};
    cw_status status = CW_OK;
    if (!same_scale(source->scale, (const double[]){1, 1, 1})) {
        cw_transform transform = cw_transform_identity();
        cw_transform_scale(&transform, source->scale);
        status = cw_soup_place(&scaled, &mesh, &transform);
        mesh = cw_soup_mesh(&scaled);
    }
    mesh.surfaces = surfaces;
    if (status == CW_OK)
        status = cw_shape_create_mesh(&mesh, shape, error);
    cw_soup_free(&scaled);
    return status;
}

/* Gives the latest part its shape, with what it can borrow from earlier ones. */
static cw_status load_mesh(cw_urdf *urdf, const char *path, cw_error *error)
{
    cw_part *part = &urdf->parts[urdf->part_count - 1];
    cw_part_source *source = &urdf->sources[urdf->part_count - 1];
    for (const cw_part_source *other = urdf->sources; other < source; other++) {
        if (other->path && strcmp(other->path, path) == 0)
            source->file = other->file;
        if (source->file && source->file == other->file &&
            same_scale(source->scale, other->scale)) {
            part->shape = urdf->parts[other - urdf->sources].shape;
            source->borrows_shape = true;
            return CW_OK;
        }
    }
    if (!source->file) {
        source->path = strdup(path);
        if (!source->path)
            return CW_OUT_OF_MEMORY(error, "reading a mesh");
        CW_TRY(cw_mesh_file_read(path, NULL, &source->file, error));
    }
    return create_mesh(source, path, urdf->def.surfaces, &part->shape, error);
}

static cw_status add_part(cw_urdf *urdf, const cw_xml *element, const double pose[7])
{
    if (urdf->part_count == CW_MAX_PARTS)
        return CW_REFUSE(&urdf->document, element, CW_ERROR_LIMIT, "the arm has more than %d parts",
                         CW_MAX_PARTS);
    memcpy(urdf->parts[urdf->part_count++].pose, pose, sizeof urdf->parts->pose);
    return CW_OK;
}

/* Turns the latest part a quarter about its x, which takes the file's y to z. The scale is along
 * the axes that result. */
static void stand_up(cw_urdf *urdf)
{
    double *turn = urdf->parts[urdf->part_count - 1].pose + 3;
    double *scale = urdf->sources[urdf->part_count - 1].scale;
    const double x = turn[0] * M_SQRT1_2, y = turn[1] * M_SQRT1_2, z = turn[2] * M_SQRT1_2,
                 w = turn[3] * M_SQRT1_2;
    memcpy(turn, (const double[]){x + w, y + z, z - y, w - x}, 4 * sizeof *turn);
    memcpy(scale, (const double[]){scale[0], scale[2], scale[1]}, 3 * sizeof *scale);
}

static cw_status orient_gltf(cw_urdf *urdf, const cw_xml *mesh)
{
    if (urdf->def.gltf_up == CW_GLTF_UP_UNSTATED)
        return CW_REFUSE(
            &urdf->document, mesh, CW_ERROR_ARGUMENT,
            "tools disagree on which way is up in the glTF mesh '%.100s': give --gltf-up "
            "y (gltf_up in C) to turn its y to z, or z to keep its axes",
            basename(cw_xml_attribute(mesh, "filename")));
    if (urdf->def.gltf_up == CW_GLTF_UP_Y)
        stand_up(urdf);
    return CW_OK;
}

static cw_status add_mesh(cw_urdf *urdf, const cw_xml *mesh, const double pose[7])
{
    const cw_document *document = &urdf->document;
    CW_TRY(add_part(urdf, mesh, pose));
    double *scale = urdf->sources[urdf->part_count - 1].scale;
    scale[0] = scale[1] = scale[2] = 1;
    CW_TRY(cw_document_numbers(document, mesh, "scale", false, 3, scale));
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0)
        return CW_REFUSE(document, mesh, CW_ERROR_FORMAT, "a mesh cannot have a scale of 0");
    char path[PATH_MAX];
    CW_TRY(cw_urdf_locate(urdf, mesh, path));
    if (CW_HAS_EXTENSION(path, ".gltf", ".glb"))
        CW_TRY(orient_gltf(urdf, mesh));
    cw_error cause;
    const cw_status status = load_mesh(urdf, path, &cause);
    return status == CW_OK ? CW_OK : CW_REFUSE(document, mesh, status, "%s", cause.message);
}

static cw_status read_primitive(const cw_document *document, const cw_xml *form, const char *link,
                                cw_primitive *primitive)
{
    static const char *const kinds[] = {"box", "sphere", "cylinder", "capsule", NULL};
    const int kind = cw_xml_is(form, "drake:capsule") ? CW_PRIMITIVE_CAPSULE
                                                      : cw_span_find(cw_span_of(form->name), kinds);
    if (kind < 0)
        return CW_REFUSE(document, form, CW_ERROR_UNSUPPORTED,
                         "link '%s' has the geometry <%s>, which is not a box, sphere, cylinder, "
                         "capsule or mesh",
                         link, form->name);
    primitive->kind = (cw_primitive_kind)kind;
    double *size = primitive->size;
    const bool box = kind == CW_PRIMITIVE_BOX;
    CW_TRY(cw_document_numbers(document, form, box ? "size" : "radius", true, box ? 3 : 1, size));
    if (!box && kind != CW_PRIMITIVE_SPHERE)
        CW_TRY(cw_document_numbers(document, form, "length", true, 1, size + 1));
    if (size[0] < 0 || size[1] < 0 || size[2] < 0)
        return CW_REFUSE(document, form, CW_ERROR_FORMAT, "a <%s> of link '%s' has a negative size",
                         form->name, link);
    return CW_OK;
}

/* A <visual> may be left empty, and then draws nothing. */
static bool is_empty_visual(const cw_xml *holder)
{
    const cw_xml *geometry = cw_xml_child(holder, "geometry");
    return cw_xml_is(holder, "visual") &&
           (!geometry || (!geometry->child && !cw_document_next(geometry)));
}

/* `primitives` is zeroed, and has room for one for each child named `tag`. */
static cw_status read_shapes(cw_urdf *urdf, const cw_xml *element, const char *tag,
                             const char *link, cw_primitive *primitives)
{
    const cw_document *document = &urdf->document;
    size_t count = 0;
    CW_FOR_CHILDREN (holder, element, tag) {
        if (is_empty_visual(holder))
            continue;
        const cw_xml *geometry;
        CW_TRY(cw_document_child(document, holder, "geometry", true, &geometry));
        const cw_xml *form = geometry->child;
        if (!form || form->sibling)
            return CW_REFUSE(document, geometry, CW_ERROR_FORMAT,
                             "a <geometry> of link '%s' must hold exactly one shape", link);
        cw_primitive *next = &primitives[count];
        CW_TRY(cw_document_origin(document, holder, next->pose));
        const bool is_mesh = cw_xml_is(form, "mesh");
        CW_TRY(is_mesh ? add_mesh(urdf, form, next->pose)
                       : read_primitive(document, form, link, next));
        count += !is_mesh;
    }
    if (count == 0)
        return CW_OK;
    CW_TRY(add_part(urdf, element, (const double[])CW_POSE_IDENTITY));
    cw_error cause;
    const cw_status status = cw_shape_create_primitives(
        primitives, count, &urdf->parts[urdf->part_count - 1].shape, &cause);
    return status == CW_OK
               ? CW_OK
               : CW_REFUSE(document, element, status, "link '%s': %s", link, cause.message);
}

static cw_status add_parts(cw_urdf *urdf, const cw_xml *element, const char *tag, cw_link_def *link)
{
    cw_primitive *primitives = calloc(cw_document_count(element, tag) + 1, sizeof *primitives);
    if (!primitives)
        return CW_OUT_OF_MEMORY(urdf->document.error, "reading a link");
    const cw_status status = read_shapes(urdf, element, tag, link->name, primitives);
    free(primitives);
    link->part_count = (size_t)(urdf->parts + urdf->part_count - link->parts);
    return status;
}

static bool has_only_visuals(const cw_xml *element)
{
    bool drawn = false;
    CW_FOR_CHILDREN (visual, element, "visual")
        drawn |= !is_empty_visual(visual);
    return drawn && !cw_xml_child(element, "collision");
}

cw_status cw_urdf_read_parts(cw_urdf *urdf, const cw_xml *element, cw_link_def *link)
{
    link->parts = urdf->parts + urdf->part_count;
    if (!has_only_visuals(element))
        return add_parts(urdf, element, "collision", link);
    link->geometry = urdf->def.ignore_visuals ? CW_LINK_VISUAL_LEFT_OUT : CW_LINK_VISUAL;
    const cw_status status =
        urdf->def.ignore_visuals ? CW_OK : add_parts(urdf, element, "visual", link);
    cw_error *error = urdf->document.error;
    if (status != CW_OK && error)
        cw_error_set(error, status,
                     "%.860s; link '%.40s' has only a <visual>, which --ignore-visuals leaves "
                     "unchecked",
                     error->message, link->name);
    return status;
}

cw_status cw_urdf_split_parts(cw_urdf *urdf, cw_link_def *link)
{
    const cw_part *last = &link->parts[link->part_count - 1];
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_contents(last->shape, &contents);
    cw_shape_get_info(last->shape, &info);
    if (contents.kind == CW_SHAPE_MESH || info.piece_count == 1)
        return CW_OK;
    const size_t meshes = link->part_count - 1, count = meshes + info.piece_count;
    if (count > CW_MAX_PARTS - urdf->part_count)
        return CW_REFUSE(&urdf->document, urdf->document.root, CW_ERROR_LIMIT,
                         "the arm has too many shapes to find those that meet at a joint: give an "
                         "SRDF that lists the links that may touch");
    cw_part *parts = urdf->parts + urdf->part_count;
    for (size_t i = 0; i < count; i++) {
        urdf->sources[urdf->part_count++].borrows_shape = i < meshes;
        parts[i] = i < meshes ? link->parts[i] : (cw_part){NULL, CW_POSE_IDENTITY};
        if (i >= meshes)
            CW_TRY(cw_shape_create_primitives(&contents.primitives[i - meshes], 1, &parts[i].shape,
                                              urdf->document.error));
    }
    link->parts = parts;
    link->part_count = count;
    return CW_OK;
}

void cw_urdf_free_parts(cw_urdf *urdf)
{
    for (size_t i = 0; i < urdf->part_count; i++) {
        const cw_part_source *source = &urdf->sources[i];
        if (!source->borrows_shape)
            cw_shape_release(urdf->parts[i].shape);
        if (source->path)
            cw_mesh_file_destroy(source->file);
        free(source->path);
    }
}
