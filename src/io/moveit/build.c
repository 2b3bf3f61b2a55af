/* The arm and the world's objects, from what the files have said. */
#include "io/moveit/moveit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In metres. Planners, and the arm's default tolerance, take a limit this far out as none. */
#define FARTHEST_OVER_PLANE 1e4

typedef struct builder {
    const cw_moveit_scene *scene;
    cw_error *error;
    cw_world *world;
    cw_link_def *links; /* the arm's, and then one for each attached object */
    size_t link_count;
    cw_moveit_name *names;
    size_t name_count;
    cw_shape **shapes; /* those made here */
    size_t shape_count;
    double reach; /* of the arm with what it holds, once the links are made */
} builder;

static cw_status keep_shape(builder *b, cw_shape *shape)
{
    cw_shape **shapes = cw_moveit_grow((void *)b->shapes, b->shape_count, sizeof(cw_shape *));
    if (!shapes) {
        cw_shape_release(shape);
        return CW_OUT_OF_MEMORY(b->error, "adding an object");
    }
    b->shapes = shapes;
    shapes[b->shape_count++] = shape;
    return CW_OK;
}

/* Makes one shape of all of an object's primitives; NULL if it has none. */
static cw_status unite_primitives(builder *b, const cw_moveit_object *object, cw_shape **out)
{
    cw_primitive *primitives = calloc(object->shape_count, sizeof *primitives);
    if (!primitives)
        return CW_OUT_OF_MEMORY(b->error, "adding an object");
    size_t count = 0;
    for (const cw_moveit_shape *s = object->shapes; s < object->shapes + object->shape_count; s++)
        if (s->kind == CW_MOVEIT_PRIMITIVE) {
            primitives[count].kind = s->primitive;
            memcpy(primitives[count].size, s->numbers, sizeof primitives->size);
            memcpy(primitives[count++].pose, s->pose, sizeof s->pose);
        }
    *out = NULL;
    const cw_status status =
        count > 0 ? cw_shape_create_primitives(primitives, count, out, b->error) : CW_OK;
    free(primitives);
    return *out ? keep_shape(b, *out) : status;
}

static cw_part part_of(const cw_moveit_object *object, cw_shape *shape, const double pose[7])
{
    cw_part part = {.shape = shape};
    memcpy(part.pose, pose, sizeof part.pose);
    cw_moveit_compose(object->pose, part.pose);
    cw_moveit_compose(object->frame, part.pose);
    return part;
}

/* One part for the primitives, and one for each mesh. There is room for shape_count. */
static cw_status make_parts(builder *b, const cw_moveit_object *object, cw_part *parts,
                            size_t *count)
{
    cw_shape *primitives;
    CW_TRY(unite_primitives(b, object, &primitives));
    if (primitives)
        parts[(*count)++] = part_of(object, primitives, (const double[7])CW_POSE_IDENTITY);
    for (const cw_moveit_shape *s = object->shapes; s < object->shapes + object->shape_count; s++)
        if (s->kind == CW_MOVEIT_MESH)
            parts[(*count)++] = part_of(object, s->mesh, s->pose);
    return CW_OK;
}

/* Names the object's part of this number, from 0. The name counts once name_count is raised. */
static cw_status make_name(builder *b, const cw_moveit_object *object, size_t number,
                           const char *remark, char **name)
{
    cw_moveit_name *names = cw_moveit_grow(b->names, b->name_count, sizeof *names);
    if (names)
        b->names = names;
    if (!names || (number == 0 ? asprintf(name, "%s%s", object->id, remark)
                               : asprintf(name, "%s#%zu%s", object->id, number + 1, remark)) < 0)
        return CW_OUT_OF_MEMORY(b->error, "adding an object");

    /* An allowed pair would take such a name for the link, or for all objects. */
    bool taken = strcmp(*name, "*") == 0;
    for (size_t i = 0; i < b->link_count && !taken; i++)
        taken = strcmp(b->links[i].name, *name) == 0;
    if (!taken) {
        names[b->name_count] = (cw_moveit_name){object, *name};
        return CW_OK;
    }
    cw_error_set(b->error, CW_ERROR_FORMAT,
                 "an object cannot be named '%s', as a link is or as all objects are", *name);
    free(*name);
    return CW_ERROR_FORMAT;
}

static bool has_plane(const cw_moveit_object *object)
{
    for (size_t i = 0; i < object->shape_count; i++)
        if (object->shapes[i].kind == CW_MOVEIT_PLANE)
            return true;
    return false;
}

static cw_status add_link(builder *b, const cw_moveit_object *object)
{
    if (has_plane(object))
        return CW_FAIL(b->error, CW_ERROR_UNSUPPORTED,
                       "'%s' has a plane, which has no end and cannot be attached: use a box",
                       object->id);
    if (b->link_count == CW_MAX_LINKS)
        return CW_FAIL(b->error, CW_ERROR_LIMIT, "the arm has over %d links", CW_MAX_LINKS);
    char *name;
    CW_TRY(make_name(b, object, 0, "", &name));
    b->name_count++;
    cw_part *parts = calloc(object->shape_count, sizeof *parts);
    if (!parts)
        return CW_OUT_OF_MEMORY(b->error, "attaching an object");
    cw_link_def *link = &b->links[b->link_count++];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    link->name = name;
    link->parent = b->links[object->link].name;
    link->padding = fmax(object->padding, b->links[object->link].padding);
    link->attached = true;
    link->parts = parts;
    return make_parts(b, object, parts, &link->part_count);
}

static cw_status add_part(builder *b, const cw_moveit_object *object, size_t number,
                          const char *remark, const cw_part *part)
{
    char *name;
    CW_TRY(make_name(b, object, number, remark, &name));
    const cw_status status = cw_world_add(b->world, name, part->shape, part->pose, b->error);
    if (status == CW_OK)
        b->name_count++;
    else
        free(name);
    return status;
}

static cw_status add_square(builder *b, const cw_moveit_object *object, size_t number,
                            const char *remark, const double plane[4])
{
    cw_part part = {NULL, CW_POSE_IDENTITY};
    CW_TRY(cw_moveit_make_square(plane, b->reach, &part.shape, b->error));
    CW_TRY(keep_shape(b, part.shape));
    return add_part(b, object, number, remark, &part);
}

/* The message defines a plane by ax + by + cz + d = 0, but MoveIt hands the same numbers to FCL,
 * whose plane is ax + by + cz = d. So both are added, unless FCL's would cut the arm's base. */
static cw_status add_plane(builder *b, const cw_moveit_object *object, size_t number,
                           const cw_moveit_shape *shape)
{
    if (!b->scene->arm)
        return CW_FAIL(b->error, CW_ERROR_UNSUPPORTED,
                       "'%s' has a plane, which needs an arm's reach to bound it: use a box",
                       object->id);
    const cw_part placed = part_of(object, NULL, shape->pose);
    const double *given = shape->numbers;
    double plane[4] = {given[0], given[1], given[2], given[3]};
    double negated[4] = {given[0], given[1], given[2], -given[3]};
    cw_moveit_place_plane(placed.pose, plane);
    cw_moveit_place_plane(placed.pose, negated);
    CW_TRY(add_square(b, object, number, "", plane));
    if (given[3] == 0 || cw_moveit_plane_cuts_base(b->scene, negated))
        return CW_OK;
    return add_square(b, object, number, " (d negated, as FCL reads it)", negated);
}

static cw_status add_obstacle(builder *b, const cw_moveit_object *object)
{
    cw_part *parts = calloc(object->shape_count, sizeof *parts);
    if (!parts)
        return CW_OUT_OF_MEMORY(b->error, "adding an object");
    size_t count = 0;
    cw_status status = make_parts(b, object, parts, &count);
    for (size_t i = 0; i < count && status == CW_OK; i++)
        status = add_part(b, object, i, "", &parts[i]);
    free(parts);
    for (size_t i = 0; i < object->shape_count && status == CW_OK; i++)
        if (object->shapes[i].kind == CW_MOVEIT_PLANE)
            status = add_plane(b, object, count++, &object->shapes[i]);
    return status;
}

static cw_status add_objects(builder *b, bool attached)
{
    for (const cw_moveit_object *object = b->scene->first; object; object = object->next)
        if (object->shape_count > 0 && (object->link != CW_MOVEIT_WORLD) == attached)
            CW_TRY(cw_moveit_locate(&object->given_at,
                                    attached ? add_link(b, object) : add_obstacle(b, object),
                                    b->error));
    return CW_OK;
}

static void copy_links(builder *b)
{
    const cw_moveit_scene *scene = b->scene;
    for (size_t i = 0; i < scene->link_count; i++) {
        cw_link_def *link = &b->links[b->link_count++];
        *link = scene->defs[i];
        link->padding = fmax(link->padding, scene->links[i].padding);
        const size_t holder = link->attached ? scene->links[i].parent : CW_MOVEIT_WORLD;
        if (holder != CW_MOVEIT_WORLD && scene->links[holder].padding > scene->defs[holder].padding)
            link->padding = fmax(link->padding, scene->links[holder].padding);
        if (link->held && link->value_assumed && !isnan(scene->links[i].position)) {
            link->offset = scene->links[i].position;
            link->value_from_scene = true;
        }
        link->value_assumed &= !link->value_from_scene;
    }
}

/* A plane becomes a square, so a base must not drive past its edge. */
static void fence_bases(builder *b)
{
    bool planes = false;
    for (const cw_moveit_object *object = b->scene->first; object; object = object->next)
        planes |= has_plane(object);
    for (cw_link_def *link = b->links; planes && link < b->links + b->link_count; link++)
        if (link->multi_dof_joint && link->kind == CW_JOINT_PRISMATIC) {
            link->lower = isinf(link->lower) ? -FARTHEST_OVER_PLANE : link->lower;
            link->upper = isinf(link->upper) ? FARTHEST_OVER_PLANE : link->upper;
        }
}

static cw_status make_arm(const builder *b, cw_robot **arm)
{
    cw_allowed_pair *pairs;
    size_t count;
    cw_status status =
        cw_moveit_list_pairs(b->scene, b->names, b->name_count, b->world, &pairs, &count);
    const cw_arm_def def = {sizeof def, b->links, b->link_count, pairs, count};
    if (status == CW_OK)
        status = cw_robot_create_arm(&def, arm, b->error);
    free(pairs);
    const cw_moveit_scene *scene = b->scene;
    if (scene->message_count == 0)
        return status;
    return cw_yaml_locate(&scene->messages[scene->message_count - 1].yaml, NULL, status);
}

static cw_status build(builder *b, cw_robot **arm)
{
    copy_links(b);
    fence_bases(b);
    CW_TRY(add_objects(b, true));
    b->reach = cw_moveit_reach_upper(b->scene, b->links, b->link_count);
    CW_TRY(add_objects(b, false));
    return b->scene->arm ? make_arm(b, arm) : CW_OK;
}

cw_status cw_moveit_build(const cw_moveit_scene *scene, cw_world *world, cw_robot **arm)
{
    builder b = {.scene = scene, .error = scene->error, .world = world};
    b.links = malloc(CW_MAX_LINKS * sizeof *b.links);
    if (!b.links)
        return CW_OUT_OF_MEMORY(b.error, "making a robot");
    const cw_status status = build(&b, arm);
    for (size_t i = b.name_count; i-- > 0;) {
        if (status != CW_OK && b.names[i].object->link == CW_MOVEIT_WORLD)
            (void)cw_world_remove(world, b.names[i].name, NULL);
        free(b.names[i].name);
    }
    for (size_t i = scene->link_count; i < b.link_count; i++)
        free((void *)b.links[i].parts);
    for (size_t i = 0; i < b.shape_count; i++)
        cw_shape_release(b.shapes[i]);
    free((void *)b.shapes);
    free(b.names);
    free(b.links);
    return status;
}
