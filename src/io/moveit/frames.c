/* The frames that poses are given in. */
#define CW_DOUBLE
#include "io/moveit/moveit.h"
#include "math/link_pose.h"

#include <string.h>

static const double identity[7] = CW_POSE_IDENTITY;

/* The value of a link's joint in the scene's robot state, or else the one that the user holds it
 * at. Without either it is NaN, and `*link` is the link whose joint lacks it. */
static double joint_value(const cw_moveit_scene *scene, size_t *link)
{
    const cw_link_def *def = &scene->defs[*link];
    const cw_moveit_link *state = &scene->links[*link];
    if (def->kind == CW_JOINT_FIXED)
        return 0;
    if (state->leader != *link) {
        *link = state->leader;
        return def->multiplier * joint_value(scene, link) + def->offset;
    }
    const bool known = def->held && (!def->value_assumed || def->value_from_scene);
    return isnan(state->position) && known ? def->offset : state->position;
}

static bool is_at_or_above(const cw_moveit_scene *scene, size_t upper, size_t link)
{
    while (link != upper && link != CW_MOVEIT_WORLD)
        link = scene->links[link].parent;
    return link == upper;
}

static const char *name_of(const cw_moveit_scene *scene, size_t link)
{
    return link == CW_MOVEIT_WORLD ? "world" : scene->defs[link].name;
}

/* Takes `at` from a link's frame to that of one above it. Returns a link whose joint has no value,
 * or CW_MOVEIT_WORLD. */
static size_t climb(const cw_moveit_scene *scene, size_t link, size_t upper, double at[7])
{
    for (; link != upper; link = scene->links[link].parent) {
        const cw_link_def *def = &scene->defs[link];
        size_t leader = link;
        const double value = joint_value(scene, &leader);
        if (isnan(value))
            return leader;
        double step[7];
        pose_store(step, link_pose(def, value));
        cw_moveit_compose(def->kind == CW_JOINT_FIXED ? def->origin : step, at);
    }
    return CW_MOVEIT_WORLD;
}

/* Only the joints between the two links need values. */
cw_status cw_moveit_change_frame(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                 size_t from, size_t to, double at[7])
{
    size_t common = from;
    while (!is_at_or_above(scene, common, to))
        common = scene->links[common].parent;
    double target[7] = CW_POSE_IDENTITY;
    size_t unknown = climb(scene, from, common, at);
    if (unknown == CW_MOVEIT_WORLD)
        unknown = climb(scene, to, common, target);
    if (unknown != CW_MOVEIT_WORLD)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "the object goes from the frame '%s'%s to '%s', but the robot state "
                            "lacks joint '%s' between them: add it to joint_state, or give the "
                            "object with the frame_id '%s'",
                            name_of(scene, from),
                            from == CW_MOVEIT_WORLD ? " (as an empty frame_id means)" : "",
                            name_of(scene, to), scene->defs[unknown].joint, name_of(scene, to));
    cw_moveit_relate(target, at);
    return CW_OK;
}

static const char *frame_text(cw_node node)
{
    const char *name = cw_yaml_text(node);
    return name + (name[0] == '/');
}

static const char *frame_name(const cw_yaml *yaml, cw_node message)
{
    return frame_text(cw_yaml_get(yaml, cw_yaml_get(yaml, message, "header"), "frame_id"));
}

static bool names_the_world(const cw_moveit_scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->link_count; i++)
        if (scene->defs[i].world_frame && strcmp(scene->defs[i].world_frame, name) == 0)
            return true;
    return !name[0] || strcmp(name, "world") == 0;
}

static bool names_a_root(const cw_moveit_scene *scene, const char *name)
{
    size_t link = cw_moveit_find_link(scene, name);
    if (link == CW_MOVEIT_WORLD)
        return false;
    return scene->links[link].parent == CW_MOVEIT_WORLD && !scene->defs[link].multi_dof_joint;
}

cw_status cw_moveit_require_planning_frame(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                           cw_node message)
{
    const char *name = frame_name(yaml, message);
    if (names_the_world(scene, name) || names_a_root(scene, name))
        return CW_OK;
    return CW_YAML_FAIL(yaml, message, CW_ERROR_UNSUPPORTED,
                        "these transforms are in the frame '%s': give them in the planning frame",
                        name);
}

/* Many URDFs have a root link named "world". The name means the world even if a base pose has moved
 * that link, or the objects would move with the robot. */
static size_t link_of_frame(const cw_moveit_scene *scene, const char *name)
{
    const size_t link = cw_moveit_find_link(scene, name);
    const bool root = link != CW_MOVEIT_WORLD && scene->links[link].parent == CW_MOVEIT_WORLD;
    return root && names_the_world(scene, name) ? CW_MOVEIT_WORLD : link;
}

/* A named frame, as a pose in a link's frame or the world's. */
typedef struct frame {
    bool found;
    size_t link;
    double at[7];
} frame;

static bool stands_still(const cw_moveit_scene *scene, size_t link)
{
    while (link != CW_MOVEIT_WORLD && scene->defs[link].kind == CW_JOINT_FIXED)
        link = scene->links[link].parent;
    return link == CW_MOVEIT_WORLD;
}

/* MoveIt writes a fixed frame's name in the header, and the planning frame's as the child. */
static cw_status find_fixed_frame(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                  const char *name, frame *out)
{
    cw_yaml_list frames;
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "fixed_frame_transforms", &frames));
    if (frames.count > CW_MAX_LINKS)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_LIMIT, "over %d fixed frames", CW_MAX_LINKS);
    for (size_t i = 0; i < frames.count && !out->found; i++) {
        cw_node entry = cw_yaml_item(yaml, frames, i);
        const char *child = frame_text(cw_yaml_get(yaml, entry, "child_frame_id"));
        const char *own = frame_name(yaml, entry);
        if (strcmp(own[0] ? own : child, name) != 0)
            continue;
        CW_TRY(cw_moveit_read_transform(yaml, cw_yaml_get(yaml, entry, "transform"), out->at));
        out->link = link_of_frame(scene, child);
        if (strcmp(child, name) == 0)
            out->found = cw_moveit_is_identity(out->at);
        else
            out->found = out->link == CW_MOVEIT_WORLD ? names_the_world(scene, child)
                                                      : stands_still(scene, out->link);
    }
    return CW_OK;
}

/* A link comes first, then an object, and then the latest of the fixed frames. */
static cw_status find_frame(const cw_moveit_scene *scene, const char *name, frame *out)
{
    *out = (frame){true, link_of_frame(scene, name), CW_POSE_IDENTITY};
    if (!name[0] || cw_moveit_find_link(scene, name) != CW_MOVEIT_WORLD)
        return CW_OK;
    const cw_moveit_object *object = cw_moveit_find_object(scene, name);
    if (object && !object->pose_unset && !names_the_world(scene, name)) {
        out->link = object->link;
        memcpy(out->at, object->pose, sizeof identity);
        cw_moveit_compose(object->frame, out->at);
        return CW_OK;
    }
    out->found = false;
    for (size_t i = scene->message_count; i-- > 0 && !out->found;)
        CW_TRY(find_fixed_frame(scene, &scene->messages[i].yaml, name, out));
    if (!out->found)
        *out = (frame){names_the_world(scene, name), CW_MOVEIT_WORLD, CW_POSE_IDENTITY};
    return CW_OK;
}

/* A root that stands away from the origin, and has this name after a prefix; or NULL. A scene that
 * was saved for that robot alone lists the name as a fixed frame, where the root then was. */
static const char *renamed_root(const cw_moveit_scene *scene, const char *name)
{
    if (names_the_world(scene, name) || cw_moveit_find_link(scene, name) != CW_MOVEIT_WORLD ||
        cw_moveit_find_object(scene, name))
        return NULL;
    for (const cw_link_def *link = scene->defs; link < scene->defs + scene->link_count; link++) {
        const size_t whole = strlen(link->name), own = strlen(name);
        if (!link->parent && !cw_moveit_is_identity(link->origin) && whole > own &&
            strcmp(link->name + whole - own, name) == 0)
            return link->name;
    }
    return NULL;
}

static cw_status read_header(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node message,
                             frame *named)
{
    const char *name = frame_name(yaml, message);
    const char *root = renamed_root(scene, name);
    if (root)
        return CW_YAML_FAIL(yaml, message, CW_ERROR_UNSUPPORTED,
                            "the frame '%s' may be the world, or the link '%s', which stands "
                            "elsewhere: write 'world' or '%s'",
                            name, root, root);
    CW_TRY(find_frame(scene, name, named));
    if (!named->found)
        return CW_YAML_FAIL(yaml, message, CW_ERROR_UNSUPPORTED,
                            "the frame '%s' is not a link, a fixed frame, or an earlier object "
                            "that has a 'pose'",
                            name);
    return CW_OK;
}

cw_status cw_moveit_read_frame(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node message,
                               size_t link, double out[7])
{
    frame named;
    CW_TRY(read_header(scene, yaml, message, &named));
    memcpy(out, named.at, sizeof identity);
    return cw_moveit_change_frame(scene, yaml, message, named.link, link, out);
}

cw_status cw_moveit_read_still_frame(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                     cw_node message, double out[7])
{
    frame named;
    CW_TRY(read_header(scene, yaml, message, &named));
    memcpy(out, named.at, sizeof identity);
    for (size_t link = named.link; link != CW_MOVEIT_WORLD; link = scene->links[link].parent) {
        const cw_link_def *def = &scene->defs[link];
        if (def->kind != CW_JOINT_FIXED && !def->held)
            return CW_YAML_FAIL(
                yaml, message, CW_ERROR_UNSUPPORTED,
                "the frame '%s' moves with joint '%s', so a constraint in it cannot "
                "be honoured: give it in a frame that stands still",
                frame_name(yaml, message), def->joint);
        double step[7];
        pose_store(step, link_pose(def, cw_moveit_held_value(scene, link)));
        cw_moveit_compose(step, out);
    }
    return CW_OK;
}
