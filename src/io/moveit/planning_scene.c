/* A PlanningScene, as objects of a world and changes to an arm. */
#include <clearway/moveit_file.h>

#include "core/sized.h"
#include "io/moveit/moveit.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct reader {
    const cw_yaml *yaml;
    bool surfaces;
    cw_world *world;
    const cw_robot *arm; /* as it stands: the caller's, or `changed` */
    cw_robot *changed;
    cw_moveit_name *added; /* to the world */
    size_t added_count;
} reader;

/* Calls `read` on each item of the list at `key`. */
static cw_status read_each(reader *r, cw_node map, const char *key,
                           cw_status (*read)(reader *, cw_node))
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_list_at(r->yaml, map, key, &list));
    for (size_t i = 0; i < list.count; i++)
        CW_TRY(read(r, cw_yaml_item(r->yaml, list, i)));
    return CW_OK;
}

static void adopt(reader *r, cw_robot *arm)
{
    cw_robot_release(r->changed);
    r->arm = r->changed = arm;
}

static cw_status read_link(const reader *r, cw_node node, cw_link_def *link)
{
    const char *name = cw_yaml_text(cw_yaml_get(r->yaml, node, "link_name"));
    if (!cw_moveit_find_link(r->arm, name, link))
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT, "the robot has no link named '%s'",
                            name);
    return CW_OK;
}

static cw_status attach(reader *r, cw_node node, const char *parent, const cw_moveit_object *object)
{
    cw_yaml_list names;
    CW_TRY(cw_yaml_list_at(r->yaml, node, "touch_links", &names));
    const char **touches = (const char **)calloc(names.count + 1, sizeof *touches);
    if (!touches)
        return CW_OUT_OF_MEMORY(r->yaml->error, "attaching an object");
    size_t count = 0;
    cw_link_def link;
    for (size_t i = 0; i < names.count; i++)
        if (cw_moveit_find_link(r->arm, cw_yaml_text(cw_yaml_item(r->yaml, names, i)), &link))
            touches[count++] = link.name;
    link = (cw_link_def)CW_LINK_DEF_INIT;
    link.name = object->id;
    link.parent = parent;
    link.parts = object->parts;
    link.part_count = object->part_count;
    cw_robot *arm;
    const cw_status status = cw_robot_attach(r->arm, &link, touches, count, &arm, r->yaml->error);
    free((void *)touches);
    if (status == CW_OK)
        adopt(r, arm);
    return cw_yaml_locate(r->yaml, node, status);
}

static cw_status read_attached(reader *r, cw_node node)
{
    cw_link_def parent;
    CW_TRY(cw_yaml_expect(
        r->yaml, node, CW_WORDS("link_name", "object", "touch_links", "detach_posture", "weight")));
    CW_TRY(read_link(r, node, &parent));
    cw_node held = cw_yaml_get(r->yaml, node, "object");
    const char *frame = cw_moveit_frame_name(r->yaml, held);
    if (frame[0] && strcmp(frame, parent.name) != 0)
        return CW_YAML_FAIL(r->yaml, held, CW_ERROR_UNSUPPORTED,
                            "an object attached to '%s' must be in that frame, not in '%s'",
                            parent.name, frame);
    cw_moveit_object object;
    cw_status status = cw_moveit_read_object(r->yaml, held, r->surfaces, &object);
    if (status == CW_OK)
        status = attach(r, node, parent.name, &object);
    cw_moveit_release_object(&object);
    return status;
}

static cw_status read_padding(reader *r, cw_node node)
{
    double padding;
    cw_link_def link;
    CW_TRY(cw_yaml_number(r->yaml, node, cw_yaml_get(r->yaml, node, "padding"), &padding));
    if (padding == 0)
        return CW_OK;
    CW_TRY(read_link(r, node, &link));
    if (padding > 0 && padding <= link.margin)
        return CW_OK;
    cw_robot *arm;
    CW_TRY(cw_yaml_locate(r->yaml, node,
                          cw_robot_with_margin(r->arm, link.name, padding, &arm, r->yaml->error)));
    adopt(r, arm);
    return CW_OK;
}

static cw_status read_scale(reader *r, cw_node node)
{
    double scale;
    CW_TRY(cw_yaml_number(r->yaml, node, cw_yaml_get(r->yaml, node, "scale"), &scale));
    if (scale != 1)
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_UNSUPPORTED,
                            "the link_scale of '%s' cannot be honoured: use padding",
                            cw_yaml_text(cw_yaml_get(r->yaml, node, "link_name")));
    return CW_OK;
}

static cw_status add_part(reader *r, const cw_moveit_object *object, size_t index)
{
    cw_error *error = r->yaml->error;
    cw_moveit_name *added = realloc(r->added, (r->added_count + 1) * sizeof *added);
    if (added)
        r->added = added;
    char *name;
    if (!added || (index == 0 ? asprintf(&name, "%s", object->id)
                              : asprintf(&name, "%s#%zu", object->id, index + 1)) < 0)
        return CW_OUT_OF_MEMORY(error, "adding an object");

    /* An allowed pair would take such a name for the link, or for all objects. */
    cw_link_def link;
    const cw_part *part = &object->parts[index];
    const cw_status status =
        cw_moveit_find_link(r->arm, name, &link) || strcmp(name, "*") == 0
            ? CW_FAIL(error, CW_ERROR_FORMAT,
                      "an object cannot be named '%s', as a link is or as all objects are", name)
            : cw_world_add(r->world, name, part->shape, part->pose, error);
    if (status == CW_OK)
        added[r->added_count++] = (cw_moveit_name){object->id, name};
    else
        free(name);
    return status;
}

static cw_status read_obstacle(reader *r, cw_node node)
{
    double frame[7];
    CW_TRY(cw_moveit_read_frame(r->yaml, r->arm, node, frame));
    cw_moveit_object object;
    cw_status status = cw_moveit_read_object(r->yaml, node, r->surfaces, &object);
    for (size_t i = 0; i < object.part_count && status == CW_OK; i++) {
        cw_moveit_compose(frame, object.parts[i].pose);
        status = cw_yaml_locate(r->yaml, node, add_part(r, &object, i));
    }
    cw_moveit_release_object(&object);
    return status;
}

static cw_status read_world(reader *r, cw_node world)
{
    const cw_yaml *yaml = r->yaml;
    CW_TRY(cw_yaml_expect(yaml, world, CW_WORDS("collision_objects", "octomap")));
    cw_node placed = cw_yaml_get(yaml, world, "octomap");
    cw_node octomap = cw_yaml_get(yaml, placed, "octomap");
    CW_TRY(cw_yaml_expect(yaml, placed, CW_WORDS("octomap", "header", "origin")));
    CW_TRY(cw_yaml_expect(yaml, octomap, CW_WORDS("data", "header", "binary", "id", "resolution")));
    if (cw_yaml_refuse(yaml, octomap, CW_WORDS("data")) != CW_OK)
        return CW_YAML_FAIL(yaml, octomap, CW_ERROR_UNSUPPORTED, "an octomap cannot be honoured");
    return read_each(r, world, "collision_objects", read_obstacle);
}

static cw_status read_scene(reader *r)
{
    const cw_yaml *yaml = r->yaml;
    CW_TRY(cw_yaml_expect(yaml, yaml->root,
                          CW_WORDS("world", "name", "robot_state", "robot_model_name",
                                   "fixed_frame_transforms", "allowed_collision_matrix",
                                   "link_padding", "link_scale", "object_colors", "is_diff")));
    cw_node world = cw_yaml_get(yaml, yaml->root, "world");
    if (!world)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT,
                            "the scene has no 'world'; write 'world: {}' for an empty one");
    cw_node state = cw_yaml_get(yaml, yaml->root, "robot_state");
    CW_TRY(cw_moveit_check_state(yaml, state));
    CW_TRY(read_each(r, state, "attached_collision_objects", read_attached));
    CW_TRY(read_each(r, yaml->root, "link_padding", read_padding));
    CW_TRY(read_each(r, yaml->root, "link_scale", read_scale));
    return read_world(r, world);
}

cw_status cw_moveit_load_scene(const cw_moveit_scene_def *def, cw_world *world, cw_robot **arm,
                               cw_error *error)
{
    if (arm)
        *arm = NULL;
    if (!world || !arm)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world or the place for the arm is NULL");
    cw_moveit_scene_def ours = CW_MOVEIT_SCENE_DEF_INIT;
    CW_TRY(cw_sized_read(&ours, def, CW_SIZE_THROUGH(cw_moveit_scene_def, surfaces),
                         "cw_moveit_scene_def", error));
    cw_yaml yaml;
    CW_TRY(cw_yaml_open(ours.file, &yaml, error));
    reader r = {.yaml = &yaml, .surfaces = ours.surfaces, .world = world};
    if (ours.robot && cw_robot_motion(ours.robot) == CW_MOTION_JOINTS)
        r.arm = ours.robot;
    cw_status status = read_scene(&r);
    if (status == CW_OK && r.arm) {
        size_t own_pairs; /* the touch links come after these, and outrank the matrix */
        (void)cw_robot_allowed_pairs(ours.robot, &own_pairs);
        status = cw_moveit_apply_matrix(&yaml, r.arm, own_pairs, r.added, r.added_count, arm);
    }
    for (size_t i = r.added_count; i-- > 0;) {
        if (status != CW_OK)
            (void)cw_world_remove(world, r.added[i].name, NULL);
        free(r.added[i].name);
    }
    free(r.added);
    cw_robot_release(r.changed);
    cw_yaml_close(&yaml);
    return status;
}
