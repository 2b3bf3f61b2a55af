/* A scene's OctomapWithPose, which becomes the object that MoveIt names <octomap>. */
#include "io/moveit/moveit.h"
#include "io/octomap/octree.h"

#include <stdlib.h>
#include <string.h>

/* The message's bytes are signed, and some programs write them unsigned. */
static cw_status read_bytes(const cw_yaml *yaml, cw_node octomap, cw_yaml_list data, uint8_t *bytes)
{
    for (size_t i = 0; i < data.count; i++) {
        cw_node item = cw_yaml_item(yaml, data, i);
        int64_t value;
        if (!cw_span_integer(cw_span_of(cw_yaml_text(item)), &value) || value < INT8_MIN ||
            value > UINT8_MAX)
            return CW_YAML_FAIL(yaml, item ? item : octomap, CW_ERROR_FORMAT,
                                "'%.40s' in the octomap's data is not a byte", cw_yaml_text(item));
        bytes[i] = (uint8_t)value;
    }
    return CW_OK;
}

static cw_status read_shape(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node octomap,
                            cw_yaml_list data, cw_shape **out)
{
    cw_octree tree;
    bool binary;
    const cw_span id = cw_span_of(cw_yaml_text(cw_yaml_get(yaml, octomap, "id")));
    CW_TRY(cw_yaml_flag(yaml, cw_yaml_get(yaml, octomap, "binary"), &binary));
    CW_TRY(cw_yaml_locate(yaml, octomap,
                          cw_octree_encoding_of(id, binary, &tree.encoding, yaml->error)));
    CW_TRY(
        cw_yaml_number(yaml, octomap, cw_yaml_get(yaml, octomap, "resolution"), &tree.resolution));
    uint8_t *bytes = malloc(data.count + 1);
    if (!bytes)
        return CW_OUT_OF_MEMORY(yaml->error, "reading an octomap");
    tree.bytes = (cw_span){(const char *)bytes, (const char *)bytes + data.count};
    cw_status status = read_bytes(yaml, octomap, data, bytes);
    if (status == CW_OK)
        status = cw_yaml_locate(
            yaml, octomap, cw_octree_to_shape(&tree, NULL, scene->unknown_free, out, yaml->error));
    free(bytes);
    return status;
}

static const char *frame_id_of(const cw_yaml *yaml, cw_node message)
{
    return cw_yaml_text(cw_yaml_get(yaml, cw_yaml_get(yaml, message, "header"), "frame_id"));
}

/* MoveIt reads only the outer header. An inner one that stands alone must mean the same. */
static cw_status read_frame(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node placed,
                            cw_node octomap, double frame[7])
{
    const bool inner = !frame_id_of(yaml, placed)[0];
    CW_TRY(cw_moveit_read_frame(scene, yaml, inner ? octomap : placed, CW_MOVEIT_WORLD, frame));
    if (inner && !cw_moveit_is_near_identity(frame))
        return CW_YAML_FAIL(yaml, octomap, CW_ERROR_FORMAT,
                            "the octomap's own header names the frame '%s', but MoveIt reads the "
                            "header beside 'origin', which names none: write the frame there",
                            frame_id_of(yaml, octomap));
    return CW_OK;
}

static cw_status add(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node placed, cw_node octomap,
                     cw_yaml_list data)
{
    double frame[7];
    cw_moveit_shape shape = {.kind = CW_MOVEIT_MESH};
    CW_TRY(read_frame(scene, yaml, placed, octomap, frame));
    CW_TRY(cw_moveit_read_pose(yaml, cw_yaml_get(yaml, placed, "origin"), shape.pose));
    CW_TRY(read_shape(scene, yaml, octomap, data, &shape.mesh));
    cw_shape_release(scene->octomap);
    scene->octomap = shape.mesh;
    cw_moveit_object *object;
    CW_TRY(cw_moveit_put_object(scene, CW_MOVEIT_OCTOMAP, cw_yaml_line(yaml, octomap), &object));
    memcpy(object->frame, frame, sizeof frame);
    return cw_moveit_add_shape(scene, object, shape);
}

cw_status cw_moveit_apply_octomap(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node placed,
                                  bool diff)
{
    cw_node octomap = cw_yaml_get(yaml, placed, "octomap");
    CW_TRY(cw_yaml_expect(yaml, placed, CW_WORDS("octomap", "header", "origin")));
    CW_TRY(cw_yaml_expect(yaml, octomap, CW_WORDS("data", "header", "binary", "id", "resolution")));
    cw_yaml_list data = {0};
    if (!cw_yaml_is_empty(cw_yaml_get(yaml, octomap, "data")))
        CW_TRY(cw_yaml_list_at(yaml, octomap, "data", &data));
    const char *id = cw_yaml_text(cw_yaml_get(yaml, octomap, "id"));
    cw_moveit_object *earlier = cw_moveit_find_object(scene, CW_MOVEIT_OCTOMAP);

    /* A tree without nodes has seen nothing, which blocks unless unknown space is free. */
    const bool cleared = strcmp(id, "cleared") == 0;
    if (data.count == 0 && (!id[0] || cleared || scene->unknown_free)) {
        if (cleared && diff && earlier)
            earlier->shape_count = 0;
        return CW_OK;
    }
    if (earlier && !diff)
        return CW_YAML_FAIL(yaml, octomap, CW_ERROR_FORMAT,
                            "an earlier scene has an octomap; only a diff (is_diff) replaces it");
    return add(scene, yaml, placed, octomap, data);
}
