/* What the files read so far have said: links, messages and objects. */
#include "io/moveit/moveit.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

size_t cw_moveit_find_link(const cw_moveit_scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->link_count; i++)
        if (strcmp(scene->defs[i].name, name) == 0)
            return i;
    return CW_MOVEIT_WORLD;
}

/* A fixed joint may share its name with one that moves. */
size_t cw_moveit_find_joint(const cw_moveit_scene *scene, const char *name)
{
    size_t found = CW_MOVEIT_WORLD;
    for (size_t i = 0; i < scene->link_count; i++)
        if (strcmp(scene->defs[i].joint, name) == 0 &&
            (found == CW_MOVEIT_WORLD || scene->defs[i].kind != CW_JOINT_FIXED))
            found = i;
    return found;
}

double cw_moveit_held_value(const cw_moveit_scene *scene, size_t link)
{
    const double given = scene->links[link].position;
    return scene->defs[link].value_assumed && !isnan(given) ? given : scene->defs[link].offset;
}

static cw_moveit_link link_at(const cw_moveit_scene *scene, size_t index)
{
    const cw_link_def *def = &scene->defs[index];
    const bool mimics = def->mimics && !def->held && def->kind != CW_JOINT_FIXED;
    return (cw_moveit_link){def->parent ? cw_moveit_find_link(scene, def->parent) : CW_MOVEIT_WORLD,
                            mimics ? cw_moveit_find_joint(scene, def->mimics) : index, NAN,
                            def->padding};
}

cw_status cw_moveit_scene_begin(cw_moveit_scene *scene, const cw_robot *robot, bool surfaces,
                                cw_error *error)
{
    *scene = (cw_moveit_scene){.error = error, .surfaces = surfaces};
    if (!robot || cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_OK;
    const size_t count = cw_robot_link_count(robot);
    scene->defs = calloc(count, sizeof *scene->defs);
    scene->links = calloc(count, sizeof *scene->links);
    if (!scene->defs || !scene->links)
        return CW_OUT_OF_MEMORY(error, "reading a scene");
    scene->arm = robot;
    scene->link_count = count;
    for (size_t i = 0; i < count; i++) {
        scene->defs[i] = (cw_link_def)CW_LINK_DEF_INIT;
        CW_TRY(cw_robot_get_link(robot, i, &scene->defs[i], error));
    }
    for (size_t i = 0; i < count; i++)
        scene->links[i] = link_at(scene, i);
    return CW_OK;
}

void cw_moveit_scene_supersede(cw_moveit_scene *scene)
{
    scene->supersedes = true;
    for (cw_link_def *link = scene->defs; link < scene->defs + scene->link_count; link++)
        link->value_assumed |= link->value_from_scene; /* until the arm is built */
}

static void free_object(void *memory)
{
    cw_moveit_object *object = memory;
    free(object->id);
    free(object->shapes);
    free((void *)object->touch_links);
    free(object);
}

void cw_moveit_scene_end(cw_moveit_scene *scene)
{
    tdestroy(scene->by_id, free_object);
    for (size_t i = 0; i < scene->mesh_count; i++)
        cw_shape_release(scene->meshes[i]);
    for (size_t i = 0; i < scene->message_count; i++)
        cw_yaml_close(&scene->messages[i].yaml);
    cw_shape_release(scene->octomap);
    free((void *)scene->meshes);
    free(scene->messages);
    free(scene->links);
    free(scene->defs);
}

/* An array doubles whenever its count is a power of two. */
void *cw_moveit_grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : reallocarray(items, count ? 2 * count : 1, size);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const cw_moveit_object *)a)->id, ((const cw_moveit_object *)b)->id);
}

/* It finds those that were removed, too. */
static cw_moveit_object *look_up(const cw_moveit_scene *scene, const char *id)
{
    const cw_moveit_object key = {.id = (char *)id};
    cw_moveit_object *const *found = tfind(&key, &scene->by_id, compare_ids);
    return found ? *found : NULL;
}

cw_moveit_object *cw_moveit_find_object(const cw_moveit_scene *scene, const char *id)
{
    cw_moveit_object *object = look_up(scene, id);
    return object && object->shape_count > 0 ? object : NULL;
}

static cw_moveit_object *insert(cw_moveit_scene *scene, const char *id)
{
    cw_moveit_object *object = calloc(1, sizeof *object);
    if (!object)
        return NULL;
    object->id = strdup(id);
    if (!object->id || !tsearch(object, &scene->by_id, compare_ids)) {
        free_object(object);
        return NULL;
    }
    object->scene = scene->scene_count;
    *(scene->last ? &scene->last->next : &scene->first) = object;
    return scene->last = object;
}

cw_status cw_moveit_put_object(cw_moveit_scene *scene, const char *id, cw_lines given_at,
                               cw_moveit_object **object)
{
    static const double identity[7] = CW_POSE_IDENTITY;
    if (!id[0])
        return CW_FAIL_AT(&given_at, scene->error, CW_ERROR_FORMAT, "an object has no id");
    cw_moveit_object *put = look_up(scene, id);
    *object = put = put ? put : insert(scene, id);
    if (!put)
        return CW_OUT_OF_MEMORY(scene->error, "adding an object");
    put->given_at = given_at;
    put->shape_count = put->touch_count = 0;
    put->link = CW_MOVEIT_WORLD;
    put->pose_unset = false;
    memcpy(put->frame, identity, sizeof identity);
    memcpy(put->pose, identity, sizeof identity);
    return CW_OK;
}

cw_status cw_moveit_add_shape(const cw_moveit_scene *scene, cw_moveit_object *object,
                              cw_moveit_shape shape)
{
    cw_moveit_shape *shapes = cw_moveit_grow(object->shapes, object->shape_count, sizeof shape);
    if (!shapes)
        return CW_OUT_OF_MEMORY(scene->error, "adding a shape");
    object->shapes = shapes;
    shapes[object->shape_count++] = shape;
    return CW_OK;
}
