/* What a CollisionObject or an AttachedCollisionObject does to the scene. Where MoveIt's versions
 * put a shape in different places, it is kept in both. */
#include "io/moveit/moveit.h"

#include <string.h>

typedef struct change {
    cw_moveit_scene *scene;
    const cw_yaml *yaml;
    cw_node node; /* the CollisionObject */
    const char *id;
    cw_moveit_operation operation;
    cw_moveit_object *object; /* the scene's of that id, or NULL */
} change;

#define REFUSE(c, ...) CW_YAML_FAIL((c)->yaml, (c)->node, CW_ERROR_FORMAT, __VA_ARGS__)

static cw_status begin_change(change *c, cw_moveit_changes changes)
{
    CW_TRY(cw_moveit_read_operation(c->yaml, c->node, &c->id, &c->operation));
    if (strcmp(c->id, CW_MOVEIT_OCTOMAP) == 0)
        return REFUSE(c, "MoveIt reserves the id '%s' for the world's octomap", c->id);
    c->object = cw_moveit_find_object(c->scene, c->id);
    if (changes != CW_MOVEIT_ANY_CHANGE &&
        (c->operation == CW_MOVEIT_REMOVE || c->operation == CW_MOVEIT_MOVE))
        return CW_YAML_FAIL(c->yaml, c->node, CW_ERROR_UNSUPPORTED,
                            "the operation removes or moves '%s', but is_diff is not set on the "
                            "scene, or on the robot state that holds it",
                            c->id);
    if (changes == CW_MOVEIT_ADD_ONLY && c->operation == CW_MOVEIT_ADD && c->object)
        return REFUSE(c, "there is already an object named '%s'; only a diff (is_diff) replaces it",
                      c->id);
    return CW_OK;
}

static bool is_attached(const cw_moveit_object *object)
{
    return object && object->link != CW_MOVEIT_WORLD;
}

static cw_node pose_node(const change *c)
{
    return cw_yaml_get(c->yaml, c->node, "pose");
}

static cw_status add(change *c, size_t link)
{
    double frame[7];
    CW_TRY(cw_moveit_read_frame(c->scene, c->yaml, c->node, link, frame));
    CW_TRY(cw_moveit_put_object(c->scene, c->id, cw_yaml_line(c->yaml, c->node), &c->object));
    cw_moveit_object *object = c->object;
    object->link = link;
    memcpy(object->frame, frame, sizeof frame);
    CW_TRY(cw_moveit_read_pose(c->yaml, pose_node(c), object->pose));
    CW_TRY(cw_moveit_read_shapes(c->scene, c->yaml, c->node, object));
    object->pose_unset = object->shape_count == 1 &&
                         cw_moveit_pose_is_unset(c->yaml, pose_node(c)) &&
                         !cw_moveit_is_identity(object->shapes[0].pose);
    return CW_OK;
}

static cw_status add_alternative(const change *c, size_t index)
{
    cw_moveit_shape again = c->object->shapes[index];
    again.alternative = true;
    return cw_moveit_add_shape(c->scene, c->object, again);
}

/* The message's pose, in the object's own frame. */
static cw_status read_offset(const change *c, double offset[7], bool *differs)
{
    double frame[7];
    CW_TRY(cw_moveit_read_frame(c->scene, c->yaml, c->node, c->object->link, frame));
    CW_TRY(cw_moveit_read_pose(c->yaml, pose_node(c), offset));
    cw_moveit_compose(frame, offset);
    cw_moveit_relate(c->object->frame, offset);
    cw_moveit_relate(c->object->pose, offset);
    *differs = !cw_moveit_is_near_identity(offset);
    return CW_OK;
}

/* The message places its shapes by its own pose, but MoveIt by the pose that the object has. */
static cw_status append(const change *c)
{
    cw_moveit_object *object = c->object;
    double offset[7];
    bool differs;
    CW_TRY(read_offset(c, offset, &differs));
    if (differs && is_attached(object) && !cw_moveit_pose_is_unset(c->yaml, pose_node(c)))
        return REFUSE(c, "appending to '%s' at another pose would move it: add it anew", c->id);
    const size_t had = object->shape_count;
    CW_TRY(cw_moveit_read_shapes(c->scene, c->yaml, c->node, object));
    for (size_t i = had, count = object->shape_count; i < count && differs; i++) {
        CW_TRY(add_alternative(c, i));
        cw_moveit_compose(offset, object->shapes[i].pose);
    }
    return CW_OK;
}

/* Gives the shapes the message's poses, if it has any. That leaves one reading of them. */
static cw_status move_shapes(const change *c)
{
    static const char *const keys[3] = {"primitive_poses", "mesh_poses", "plane_poses"};
    cw_moveit_object *object = c->object;
    cw_yaml_list poses[3];
    for (int k = 0; k < 3; k++)
        CW_TRY(cw_yaml_list_at(c->yaml, c->node, keys[k], &poses[k]));
    const size_t given = poses[0].count + poses[1].count + poses[2].count;
    if (given == 0)
        return CW_OK;
    size_t kept = 0;
    for (size_t i = 0; i < object->shape_count; i++)
        if (!object->shapes[i].alternative)
            object->shapes[kept++] = object->shapes[i];
    object->shape_count = kept;
    object->pose_unset = false;
    if (given != kept)
        return REFUSE(c, "'%s' has %zu shapes, but is moved with %zu poses", c->id, kept, given);
    cw_moveit_shape *shape = object->shapes;
    for (int k = 0; k < 3; k++)
        for (size_t i = 0; i < poses[k].count; i++, shape++)
            CW_TRY(cw_moveit_read_pose(c->yaml, cw_yaml_item(c->yaml, poses[k], i), shape->pose));
    return CW_OK;
}

static cw_status move(const change *c)
{
    cw_moveit_object *object = c->object;
    double frame[7];
    if (!object)
        return REFUSE(c, "there is no object '%s' to move", c->id);
    CW_TRY(cw_moveit_read_frame(c->scene, c->yaml, c->node, CW_MOVEIT_WORLD, frame));
    memcpy(object->frame, frame, sizeof frame);
    CW_TRY(cw_moveit_read_pose(c->yaml, pose_node(c), object->pose));
    CW_TRY(move_shapes(c));
    for (size_t i = 0, count = object->shape_count; i < count && object->pose_unset; i++) {
        CW_TRY(add_alternative(c, i));
        cw_moveit_relate(object->shapes[0].pose, object->shapes[count + i].pose);
    }
    object->pose_unset = false;
    return CW_OK;
}

static void remove_from_world(cw_moveit_object *object)
{
    if (object && !is_attached(object)) {
        object->shape_count = 0;
        object->unlisted = true;
    }
}

/* An object that is gone already is no error: a diff often attaches one, and then removes it from
 * the world. An empty id means all but the octomap. */
static void remove_objects(const change *c)
{
    remove_from_world(c->object);
    for (cw_moveit_object *object = c->scene->first; object && !c->id[0]; object = object->next)
        if (strcmp(object->id, CW_MOVEIT_OCTOMAP) != 0)
            remove_from_world(object);
}

cw_status cw_moveit_apply_object(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                 cw_moveit_changes changes)
{
    change c = {.scene = scene, .yaml = yaml, .node = node};
    CW_TRY(begin_change(&c, changes));
    if (c.operation == CW_MOVEIT_REMOVE) {
        remove_objects(&c);
        return CW_OK;
    }
    if (is_attached(c.object))
        return REFUSE(&c, "'%s' is attached to the robot, so it is not in the world", c.id);
    if (c.operation == CW_MOVEIT_MOVE)
        return move(&c);
    return c.operation == CW_MOVEIT_APPEND && c.object ? append(&c) : add(&c, CW_MOVEIT_WORLD);
}

/* Hands an object to a link or to the world, where the robot state has it now. */
static cw_status hand_over(const change *c, cw_moveit_object *object, size_t link)
{
    CW_TRY(cw_moveit_change_frame(c->scene, c->yaml, c->node, object->link, link, object->frame));
    object->link = link;
    object->touch_count = 0;
    return CW_OK;
}

/* An empty id means all that the link holds, and CW_MOVEIT_WORLD any link. */
static cw_status detach(const change *c, size_t link)
{
    if (c->id[0]) {
        if (!is_attached(c->object) || (link != CW_MOVEIT_WORLD && c->object->link != link))
            return REFUSE(c, "'%s' cannot be detached, as it is not attached there", c->id);
        return hand_over(c, c->object, CW_MOVEIT_WORLD);
    }
    for (cw_moveit_object *object = c->scene->first; object; object = object->next)
        if (object->shape_count > 0 && is_attached(object) &&
            (link == CW_MOVEIT_WORLD || object->link == link))
            CW_TRY(hand_over(c, object, CW_MOVEIT_WORLD));
    return CW_OK;
}

static cw_status attach(change *c, size_t link)
{
    if (c->operation == CW_MOVEIT_MOVE)
        return REFUSE(c, "MoveIt cannot move the attached object '%s': add it anew", c->id);
    if (c->operation == CW_MOVEIT_APPEND && is_attached(c->object))
        return c->object->link == link ? append(c)
                                       : REFUSE(c, "'%s' is attached to another link", c->id);
    if (c->object && !is_attached(c->object) && !cw_moveit_has_shapes(c->yaml, c->node))
        return hand_over(c, c->object, link);
    return add(c, link);
}

static cw_status add_touch_links(const change *c, cw_node node)
{
    cw_moveit_object *object = c->object;
    cw_yaml_list names;
    CW_TRY(cw_yaml_list_at(c->yaml, node, "touch_links", &names));
    for (size_t i = 0; i < names.count; i++) {
        const char **links =
            cw_moveit_grow((void *)object->touch_links, object->touch_count, sizeof *links);
        if (!links)
            return CW_OUT_OF_MEMORY(c->yaml->error, "attaching an object");
        object->touch_links = links;
        links[object->touch_count++] = cw_yaml_text(cw_yaml_item(c->yaml, names, i));
    }
    return CW_OK;
}

cw_status cw_moveit_apply_attached(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                   cw_moveit_changes changes)
{
    CW_TRY(cw_yaml_expect(
        yaml, node, CW_WORDS("link_name", "object", "touch_links", "detach_posture", "weight")));
    change c = {.scene = scene, .yaml = yaml, .node = cw_yaml_get(yaml, node, "object")};
    if (!c.node)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "an attachment has no 'object'");
    CW_TRY(begin_change(&c, changes));
    const char *name = cw_yaml_text(cw_yaml_get(yaml, node, "link_name"));
    const size_t link = cw_moveit_find_link(scene, name);
    if (link == CW_MOVEIT_WORLD && (name[0] || c.operation != CW_MOVEIT_REMOVE))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the robot has no link named '%s'", name);
    if (c.operation == CW_MOVEIT_REMOVE)
        return detach(&c, link);
    CW_TRY(attach(&c, link));
    return add_touch_links(&c, node);
}
