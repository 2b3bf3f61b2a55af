/* The geometry of a CollisionObject. */
#include "io/moveit/moveit.h"

#include <stdlib.h>

/* Shapes, and a pose for each. */
typedef struct shape_list {
    cw_yaml_list shapes, poses;
} shape_list;

static cw_status read_shape_list(const cw_yaml *yaml, cw_node object, const char *shapes,
                                 const char *poses, shape_list *list)
{
    CW_TRY(cw_yaml_list_at(yaml, object, shapes, &list->shapes));
    CW_TRY(cw_yaml_list_at(yaml, object, poses, &list->poses));
    const bool placed_whole = list->poses.count == 0 && cw_yaml_get(yaml, object, "pose");
    if (list->poses.count != list->shapes.count && !placed_whole)
        return CW_YAML_FAIL(yaml, object, CW_ERROR_FORMAT, "there are %zu %s but %zu %s",
                            list->shapes.count, shapes, list->poses.count, poses);
    return CW_OK;
}

static cw_status read_primitive(const cw_yaml *yaml, cw_node node, cw_primitive *primitive)
{
    static const cw_primitive_kind kinds[] = {CW_PRIMITIVE_BOX, CW_PRIMITIVE_SPHERE,
                                              CW_PRIMITIVE_CYLINDER};
    static const size_t sizes[] = {3, 1, 2};
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS("type", "dimensions", "polygon")));
    const char *type = cw_yaml_text(cw_yaml_get(yaml, node, "type"));
    const int found =
        cw_span_find(cw_span_of(type), CW_WORDS("box", "sphere", "cylinder", "1", "2", "3"));
    if (found < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "a primitive of type '%s' is not a box (1), sphere (2) or cylinder (3)",
                            cw_span_is(cw_span_of(type), "4") ? "cone" : type);
    primitive->kind = kinds[found % 3];
    double *size = primitive->size;
    CW_TRY(
        cw_yaml_vector(yaml, node, cw_yaml_get(yaml, node, "dimensions"), sizes[found % 3], size));
    if (primitive->kind == CW_PRIMITIVE_CYLINDER) {
        const double height = size[0];
        size[0] = size[1];
        size[1] = height;
    }
    return CW_OK;
}

static cw_status fill_primitives(const cw_yaml *yaml, shape_list list, cw_primitive *primitives)
{
    for (size_t i = 0; i < list.shapes.count; i++) {
        CW_TRY(read_primitive(yaml, cw_yaml_item(yaml, list.shapes, i), &primitives[i]));
        CW_TRY(cw_moveit_read_pose(yaml, cw_yaml_item(yaml, list.poses, i), primitives[i].pose));
    }
    return CW_OK;
}

static cw_status read_primitives(const cw_yaml *yaml, cw_node object, shape_list list,
                                 cw_shape **out)
{
    cw_primitive *primitives = calloc(list.shapes.count, sizeof *primitives);
    if (!primitives)
        return CW_OUT_OF_MEMORY(yaml->error, "reading primitives");
    cw_status status = fill_primitives(yaml, list, primitives);
    if (status == CW_OK)
        status = cw_yaml_locate(
            yaml, object,
            cw_shape_create_primitives(primitives, list.shapes.count, out, yaml->error));
    free(primitives);
    return status;
}

static cw_status read_triangle(const cw_yaml *yaml, cw_node mesh, cw_node node, uint32_t corners[3])
{
    cw_node wrapped = cw_yaml_get(yaml, node, "vertex_indices");
    double indices[3];
    CW_TRY(cw_yaml_vector(yaml, mesh, wrapped ? wrapped : node, 3, indices));
    for (int k = 0; k < 3; k++) {
        if (indices[k] < 0 || indices[k] > UINT32_MAX || indices[k] != (uint32_t)indices[k])
            return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "%g is no index of a vertex",
                                indices[k]);
        corners[k] = (uint32_t)indices[k];
    }
    return CW_OK;
}

static cw_status read_mesh(const cw_yaml *yaml, cw_node node, bool surfaces, cw_shape **out)
{
    cw_yaml_list vertices;
    cw_yaml_list triangles;
    CW_TRY(cw_yaml_refuse(yaml, node, CW_WORDS("resource")));
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS("vertices", "triangles")));
    CW_TRY(cw_yaml_list_at(yaml, node, "vertices", &vertices));
    CW_TRY(cw_yaml_list_at(yaml, node, "triangles", &triangles));
    double *points = calloc(3 * vertices.count + 1, sizeof *points);
    uint32_t *corners = calloc(3 * triangles.count + 1, sizeof *corners);
    cw_status status = points && corners ? CW_OK : CW_OUT_OF_MEMORY(yaml->error, "reading a mesh");
    for (size_t i = 0; i < vertices.count && status == CW_OK; i++)
        status = cw_yaml_vector(yaml, node, cw_yaml_item(yaml, vertices, i), 3, points + 3 * i);
    for (size_t i = 0; i < triangles.count && status == CW_OK; i++)
        status = read_triangle(yaml, node, cw_yaml_item(yaml, triangles, i), corners + 3 * i);
    const cw_mesh_def def = {sizeof def,      points, vertices.count, corners,
                             triangles.count, 0,      surfaces};
    if (status == CW_OK)
        status = cw_yaml_locate(yaml, node, cw_shape_create_mesh(&def, out, yaml->error));
    free(points);
    free(corners);
    return status;
}

static cw_status check_object(const cw_yaml *yaml, cw_node node, const char *id)
{
    CW_TRY(cw_yaml_expect(yaml, node,
                          CW_WORDS("id", "header", "pose", "type", "primitives", "primitive_poses",
                                   "meshes", "mesh_poses", "planes", "plane_poses",
                                   "subframe_names", "subframe_poses", "operation")));
    CW_TRY(cw_yaml_expect(yaml, cw_yaml_get(yaml, node, "header"),
                          CW_WORDS("frame_id", "stamp", "seq")));
    if (!id[0])
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "an object has no id");
    /* ROS 2 writes the byte 0 as "\0", which reads as empty. */
    const char *operation = cw_yaml_text(cw_yaml_get(yaml, node, "operation"));
    if (cw_span_find(cw_span_of(operation), CW_WORDS("", "0", "add")) < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "object '%s' has an operation other than add (0)", id);
    return cw_yaml_refuse(yaml, node, CW_WORDS("planes"));
}

cw_status cw_moveit_read_object(const cw_yaml *yaml, cw_node node, bool surfaces,
                                cw_moveit_object *object)
{
    *object = (cw_moveit_object){.id = cw_yaml_text(cw_yaml_get(yaml, node, "id"))};
    shape_list primitives;
    shape_list meshes;
    double whole[7];
    CW_TRY(check_object(yaml, node, object->id));
    CW_TRY(cw_moveit_read_pose(yaml, cw_yaml_get(yaml, node, "pose"), whole));
    CW_TRY(read_shape_list(yaml, node, "primitives", "primitive_poses", &primitives));
    CW_TRY(read_shape_list(yaml, node, "meshes", "mesh_poses", &meshes));
    const size_t first_mesh = primitives.shapes.count > 0;
    const size_t count = first_mesh + meshes.shapes.count;
    if (count == 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "object '%s' has no shapes", object->id);
    object->parts = calloc(count, sizeof *object->parts);
    if (!object->parts)
        return CW_OUT_OF_MEMORY(yaml->error, "reading an object");
    object->part_count = count;
    object->parts[0].pose[6] = 1;
    if (first_mesh)
        CW_TRY(read_primitives(yaml, node, primitives, &object->parts[0].shape));
    for (size_t i = 0; i < meshes.shapes.count; i++) {
        cw_part *part = &object->parts[first_mesh + i];
        CW_TRY(read_mesh(yaml, cw_yaml_item(yaml, meshes.shapes, i), surfaces, &part->shape));
        CW_TRY(cw_moveit_read_pose(yaml, cw_yaml_item(yaml, meshes.poses, i), part->pose));
    }
    for (size_t i = 0; i < count; i++)
        cw_moveit_compose(whole, object->parts[i].pose);
    return CW_OK;
}

void cw_moveit_release_object(cw_moveit_object *object)
{
    for (size_t i = 0; i < object->part_count; i++)
        cw_shape_release(object->parts[i].shape);
    free(object->parts);
}
