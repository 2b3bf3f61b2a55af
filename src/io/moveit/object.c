/* The fields of a CollisionObject. */
#include "io/moveit/moveit.h"

#include <stdlib.h>

cw_status cw_moveit_read_dimensions(const cw_yaml *yaml, cw_node node, const char **kind,
                                    double size[3])
{
    static const char *const types[] = {"box", "sphere", "cylinder", "cone", "1",
                                        "2",   "3",      "4",        NULL};
    static const size_t counts[] = {3, 1, 2, 2};
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS("type", "dimensions", "polygon")));
    const char *type = cw_yaml_text(cw_yaml_get(yaml, node, "type"));
    const int found = cw_span_find(cw_span_of(type), types);
    if (found < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "a primitive of type '%s' is not a box (1), sphere (2), cylinder (3) "
                            "or cone (4)",
                            type);
    const size_t count = counts[found % 4];
    cw_yaml_list dimensions;
    CW_TRY(cw_yaml_list_at(yaml, node, "dimensions", &dimensions));
    if (dimensions.count < count)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "a %s needs %zu dimensions, not %zu",
                            types[found % 4], count, dimensions.count);

    /* The message has the height before the radius. MoveIt passes over spare dimensions. */
    size[0] = size[1] = size[2] = 0;
    for (size_t i = 0; i < count; i++)
        CW_TRY(cw_yaml_number(yaml, node, cw_yaml_item(yaml, dimensions, i),
                              &size[count == 2 ? 1 - i : i]));
    *kind = types[found % 4];
    return CW_OK;
}

static cw_status read_primitive(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                cw_moveit_shape *shape)
{
    const char *type;
    double size[3];
    CW_TRY(cw_moveit_read_dimensions(yaml, node, &type, size));
    const cw_lines line = cw_yaml_line(yaml, node);
    return cw_moveit_make_solid(scene, &line, type, size, shape);
}

static cw_status read_triangle(const cw_yaml *yaml, cw_node mesh, cw_node node, uint32_t corners[3])
{
    cw_node wrapped = cw_yaml_get(yaml, node, "vertex_indices");
    double indices[3];
    CW_TRY(cw_yaml_numbers(yaml, mesh, wrapped ? wrapped : node, 3, indices));
    for (int k = 0; k < 3; k++) {
        if (indices[k] < 0 || indices[k] > UINT32_MAX || indices[k] != (uint32_t)indices[k])
            return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "%g is no index of a vertex",
                                indices[k]);
        corners[k] = (uint32_t)indices[k];
    }
    return CW_OK;
}

static cw_status read_mesh(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                           cw_moveit_shape *shape)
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
                             triangles.count, 0,      scene->surfaces};
    const cw_lines line = cw_yaml_line(yaml, node);
    if (status == CW_OK)
        status = cw_moveit_make_mesh(scene, &line, &def, shape);
    free(points);
    free(corners);
    return status;
}

static cw_status read_plane(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                            cw_moveit_shape *shape)
{
    double coefficients[4];
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS("coef")));
    CW_TRY(cw_yaml_numbers(yaml, node, cw_yaml_get(yaml, node, "coef"), 4, coefficients));
    const cw_lines line = cw_yaml_line(yaml, node);
    return cw_moveit_make_plane(scene, &line, coefficients, shape);
}

typedef struct shape_list {
    const char *shapes, *poses;
    cw_status (*read)(cw_moveit_scene *, const cw_yaml *, cw_node, cw_moveit_shape *);
} shape_list;

static const shape_list lists[3] = {{"primitives", "primitive_poses", read_primitive},
                                    {"meshes", "mesh_poses", read_mesh},
                                    {"planes", "plane_poses", read_plane}};

static cw_status read_list(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                           const shape_list *list, cw_moveit_object *object)
{
    cw_yaml_list shapes, poses;
    CW_TRY(cw_yaml_list_at(yaml, node, list->shapes, &shapes));
    CW_TRY(cw_yaml_list_at(yaml, node, list->poses, &poses));
    const bool placed_whole = poses.count == 0 && cw_yaml_get(yaml, node, "pose");
    if (poses.count != shapes.count && !placed_whole)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "there are %zu %s but %zu %s",
                            shapes.count, list->shapes, poses.count, list->poses);
    for (size_t i = 0; i < shapes.count; i++) {
        cw_moveit_shape shape;
        CW_TRY(list->read(scene, yaml, cw_yaml_item(yaml, shapes, i), &shape));
        CW_TRY(cw_moveit_read_pose(yaml, cw_yaml_item(yaml, poses, i), shape.pose));
        CW_TRY(cw_moveit_add_shape(scene, object, shape));
    }
    return CW_OK;
}

cw_status cw_moveit_read_shapes(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                cw_moveit_object *object)
{
    const size_t had = object->shape_count;
    for (int k = 0; k < 3; k++)
        CW_TRY(read_list(scene, yaml, node, &lists[k], object));
    if (object->shape_count == had)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "object '%s' has no shapes", object->id);
    return CW_OK;
}

bool cw_moveit_has_shapes(const cw_yaml *yaml, cw_node node)
{
    for (int k = 0; k < 3; k++)
        if (!cw_yaml_is_empty(cw_yaml_get(yaml, node, lists[k].shapes)))
            return true;
    return false;
}

cw_status cw_moveit_read_operation(const cw_yaml *yaml, cw_node node, const char **id,
                                   cw_moveit_operation *operation)
{
    /* ROS 2 writes the byte as an escape, of which "\0" reads as empty, or in base 64. */
    static const char *const spellings[] = {"add",  "remove", "append", "move", "0",  "1",
                                            "2",    "3",      "",       "\1",   "\2", "\3",
                                            "aa==", "aq==",   "ag==",   "aw==", NULL};
    CW_TRY(cw_yaml_expect(yaml, node,
                          CW_WORDS("id", "header", "pose", "type", "primitives", "primitive_poses",
                                   "meshes", "mesh_poses", "planes", "plane_poses",
                                   "subframe_names", "subframe_poses", "operation")));
    CW_TRY(cw_yaml_expect(yaml, cw_yaml_get(yaml, node, "header"),
                          CW_WORDS("frame_id", "stamp", "seq")));
    cw_node name = cw_yaml_get(yaml, node, "id"), word = cw_yaml_get(yaml, node, "operation");
    if (name && name->type != YAML_SCALAR_NODE)
        return CW_YAML_FAIL(yaml, name, CW_ERROR_FORMAT, "an id must be text");
    *id = cw_yaml_text(name);
    const int found = cw_span_find(cw_span_before(cw_span_of(cw_yaml_text(word)), '\n'), spellings);
    if (found < 0)
        return CW_YAML_FAIL(yaml, word, CW_ERROR_FORMAT,
                            "the operation of '%s' is not add (0), remove (1), append (2) or "
                            "move (3)",
                            *id);
    *operation = (cw_moveit_operation)(found % 4);
    return CW_OK;
}
