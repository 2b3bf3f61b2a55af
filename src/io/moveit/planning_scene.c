/* A PlanningScene, whole or a diff. */
#include "io/moveit/moveit.h"

#include <math.h>
#include <string.h>

static cw_status read_padding(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node, bool diff)
{
    double value;
    CW_TRY(cw_yaml_number(yaml, node, cw_yaml_get(yaml, node, "padding"), &value));
    const char *name = cw_yaml_text(cw_yaml_get(yaml, node, "link_name"));
    if (value < 0 || value > CW_MAX_COORDINATE)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "link '%s' cannot have a padding of %g",
                            name, value);
    const size_t link = cw_moveit_find_link(scene, name);
    cw_moveit_object *held = cw_moveit_find_object(scene, name);
    double *padding = held && held->link != CW_MOVEIT_WORLD ? &held->padding : NULL;
    if (link != CW_MOVEIT_WORLD)
        padding = &scene->links[link].padding;
    if (padding)
        *padding = diff ? value : fmax(*padding, value);
    else if (value > 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the robot has no link named '%s'", name);
    return CW_OK;
}

static cw_status check_scale(const cw_yaml *yaml, cw_node node)
{
    double scale;
    CW_TRY(cw_yaml_number(yaml, node, cw_yaml_get(yaml, node, "scale"), &scale));
    if (scale != 1)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "the link_scale of '%s' cannot be honoured: use padding",
                            cw_yaml_text(cw_yaml_get(yaml, node, "link_name")));
    return CW_OK;
}

static cw_status apply_links(cw_moveit_scene *scene, const cw_yaml *yaml, bool diff)
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "link_padding", &list));
    for (size_t i = 0; i < list.count; i++)
        CW_TRY(read_padding(scene, yaml, cw_yaml_item(yaml, list, i), diff));
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "link_scale", &list));
    for (size_t i = 0; i < list.count; i++)
        CW_TRY(check_scale(yaml, cw_yaml_item(yaml, list, i)));
    return CW_OK;
}

static cw_status apply_world(cw_moveit_scene *scene, const cw_yaml *yaml, bool diff)
{
    cw_node world = cw_yaml_get(yaml, yaml->root, "world");
    if (!world && !diff)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT,
                            "the scene has no 'world'; write 'world: {}' for an empty one");
    CW_TRY(cw_yaml_expect(yaml, world, CW_WORDS("collision_objects", "octomap")));
    CW_TRY(cw_moveit_apply_octomap(scene, yaml, cw_yaml_get(yaml, world, "octomap"), diff));
    cw_yaml_list objects;
    CW_TRY(cw_yaml_list_at(yaml, world, "collision_objects", &objects));
    for (size_t i = 0; i < objects.count; i++)
        CW_TRY(cw_moveit_apply_object(scene, yaml, cw_yaml_item(yaml, objects, i),
                                      diff ? CW_MOVEIT_ANY_CHANGE : CW_MOVEIT_ADD_ONLY));
    return CW_OK;
}

/* A whole scene's matrix covers that scene's objects. A diff's replaces all earlier ones. */
static cw_status apply_matrix(cw_moveit_scene *scene, cw_moveit_message *message, bool diff)
{
    const cw_yaml *yaml = &message->yaml;
    cw_node matrix = cw_yaml_get(yaml, yaml->root, "allowed_collision_matrix");
    CW_TRY(cw_moveit_check_matrix(yaml));
    if (cw_yaml_is_empty(cw_yaml_get(yaml, matrix, "entry_names")) &&
        (diff || cw_yaml_is_empty(cw_yaml_get(yaml, matrix, "default_entry_names"))))
        return CW_OK;
    if (diff) {
        for (size_t i = 0; i < scene->message_count; i++)
            scene->messages[i].matrix_scene = CW_MOVEIT_NO_SCENE;
        for (cw_moveit_object *object = scene->first; object; object = object->next) {
            object->scene = scene->scene_count;
            object->unlisted = false;
        }
    }
    message->matrix_scene = scene->scene_count;
    return CW_OK;
}

/* Whether a list of objects, or of messages that each hold one, has this id. */
static bool lists_object(const cw_yaml *yaml, cw_node map, const char *key, const char *id)
{
    cw_yaml_list list;
    if (cw_yaml_list_at(yaml, map, key, &list) != CW_OK)
        return false;
    for (size_t i = 0; i < list.count; i++) {
        cw_node item = cw_yaml_item(yaml, list, i), held = cw_yaml_get(yaml, item, "object");
        if (strcmp(cw_yaml_text(cw_yaml_get(yaml, held ? held : item, "id")), id) == 0)
            return true;
    }
    return false;
}

/* A robot state that is whole, and gives joints, lists all that is attached. One that was meant to
 * give only joints looks the same, so the diff must say what becomes of each object. */
static cw_status drop_attached(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state)
{
    if (cw_yaml_is_empty(cw_yaml_get(yaml, cw_yaml_get(yaml, state, "joint_state"), "name")))
        return CW_OK;
    cw_node world = cw_yaml_get(yaml, yaml->root, "world");
    for (cw_moveit_object *object = scene->first; object; object = object->next) {
        if (object->link == CW_MOVEIT_WORLD || object->shape_count == 0)
            continue;
        if (!lists_object(yaml, state, "attached_collision_objects", object->id) &&
            !lists_object(yaml, world, "collision_objects", object->id))
            return CW_YAML_FAIL(yaml, state, CW_ERROR_FORMAT,
                                "this robot state leaves out the attached object '%s', so MoveIt "
                                "would drop it: set is_diff in the robot state to keep it, or "
                                "remove it in the world's collision_objects",
                                object->id);
        object->shape_count = 0;
    }
    return CW_OK;
}

static cw_status read_is_diff(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node map,
                              bool *diff)
{
    cw_node node = cw_yaml_get(yaml, map, "is_diff");
    CW_TRY(cw_yaml_flag(yaml, node, diff));
    if (*diff && scene->scene_count == 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "is_diff is set, so this lists only what changed: give the whole scene "
                            "before it, as another world file");
    return CW_OK;
}

static cw_status apply_message(cw_moveit_scene *scene, cw_moveit_message *message, bool first)
{
    cw_yaml *yaml = &message->yaml;
    cw_yaml_unwrap(yaml, CW_WORDS("scene", "planning_scene"));
    CW_TRY(cw_yaml_expect(yaml, yaml->root,
                          CW_WORDS("world", "name", "robot_state", "robot_model_name",
                                   "fixed_frame_transforms", "allowed_collision_matrix",
                                   "link_padding", "link_scale", "object_colors", "is_diff")));
    cw_node state = cw_yaml_get(yaml, yaml->root, "robot_state");
    bool diff, state_diff;
    CW_TRY(read_is_diff(scene, yaml, yaml->root, &diff));
    CW_TRY(read_is_diff(scene, yaml, state, &state_diff));
    if (!first && !diff)
        return CW_YAML_FAIL(yaml, yaml->root, CW_ERROR_FORMAT,
                            "a second document begins, which is not a diff: keep one whole scene, "
                            "as 'ros2 topic echo --once' does");
    scene->scene_count += !diff;
    if (diff && !state_diff)
        CW_TRY(drop_attached(scene, yaml, state));
    CW_TRY(apply_matrix(scene, message, diff));
    const cw_moveit_changes changes = diff ? CW_MOVEIT_REPLACE : CW_MOVEIT_ADD_ONLY;
    CW_TRY(cw_moveit_apply_state(scene, yaml, state, state_diff ? CW_MOVEIT_ANY_CHANGE : changes));
    CW_TRY(apply_links(scene, yaml, diff));
    return apply_world(scene, yaml, diff);
}

/* The scene keeps each document, for its frames, its matrix and its names. */
static cw_status apply_stream(cw_moveit_scene *scene, cw_yaml_stream *stream)
{
    for (bool first = true;; first = false) {
        cw_moveit_message *messages =
            cw_moveit_grow(scene->messages, scene->message_count, sizeof *messages);
        if (!messages)
            return CW_OUT_OF_MEMORY(scene->error, "reading a scene");
        scene->messages = messages;
        cw_moveit_message *message = &messages[scene->message_count];
        message->matrix_scene = CW_MOVEIT_NO_SCENE;
        CW_TRY(cw_yaml_stream_next(stream, &message->yaml));
        if (!message->yaml.root)
            return CW_OK;
        scene->message_count++;
        CW_TRY(apply_message(scene, message, first));
    }
}

cw_status cw_moveit_apply_yaml(cw_moveit_scene *scene, const char *path)
{
    cw_yaml_stream stream;
    CW_TRY(cw_yaml_stream_open(path, &stream, scene->error));
    const cw_status status = apply_stream(scene, &stream);
    cw_yaml_stream_close(&stream);
    return status;
}
