#define CW_DOUBLE
#include "base/sized.h"
#include "math/pose.h"
#include "model/world/parts.h"
#include "model/world/world.h"

#include <clearway/inspect.h>
#include <clearway/pick.h>

#include <string.h>

static cw_status validate(const cw_robot *arm, const cw_world *world, const double *state,
                          cw_error *error)
{
    if (!arm || !world || !state)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot, the world or the state is NULL");
    if (cw_robot_motion(arm) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "only an arm can hold an object");
    return cw_robot_validate_state(arm, state, error);
}

static cw_status find_link(const cw_robot *arm, const char *name, uint32_t *link, cw_error *error)
{
    if (!name)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the name of a link is NULL");
    *link = cw_robot_find_link(arm, name);
    if (*link == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link named '%s'", name);
    return CW_OK;
}

static cw_status find_object(const cw_world *world, const char *name, cw_object_info *object,
                             cw_error *error)
{
    if (!name)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the name of an object is NULL");
    for (size_t i = 0; cw_world_get_object(world, i, object); i++)
        if (strcmp(object->name, name) == 0)
            return CW_OK;
    return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the world has no object named '%s'", name);
}

static pose pose_of_link(const cw_robot *arm, const double *state, uint32_t link)
{
    double numbers[7];
    cw_robot_jacobian(arm, state, link, NULL, numbers, NULL);
    return pose_from_doubles(numbers);
}

/* Puts the robot that a call has made in the place of *robot. */
static cw_status go_on_with(cw_robot **robot, cw_robot *const *made, cw_status status)
{
    if (status == CW_OK) {
        cw_robot_release(*robot);
        *robot = *made;
    }
    return status;
}

static cw_status attach_part(const cw_robot *arm, const cw_object_info *object,
                             const cw_pick_def *def, pose hand, cw_robot **out, cw_error *error)
{
    const pose own = pose_from_doubles(object->pose);
    const transform frame = transform_of(hand.turn, hand.position);
    const cw_part part = {object->shape, CW_POSE_IDENTITY};
    cw_link_def held = CW_LINK_DEF_INIT;
    held.name = object->name;
    held.parent = def->link;
    held.parts = &part;
    held.part_count = 1;
    pose_store(held.origin, (pose){unplace_point(&frame, own.position),
                                   quat_multiply(quat_conjugate(hand.turn), own.turn)});
    cw_robot *next;
    CW_TRY(
        go_on_with(out, &next, cw_robot_attach(*out ? *out : arm, &held, NULL, 0, &next, error)));
    for (size_t i = 0; i < def->support_count; i++)
        CW_TRY(go_on_with(out, &next,
                          cw_robot_rest(*out, held.name, def->supports[i], NULL, &next, error)));
    return CW_OK;
}

/* `objects` is a copy of the world, which nobody else changes. */
static cw_status attach(const cw_robot *arm, const cw_world *objects, const cw_pick_def *def,
                        const double *state, cw_robot **out, cw_error *error)
{
    uint32_t link;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    CW_TRY(find_link(arm, def->link, &link, error));
    CW_TRY(find_object(objects, def->object, &object, error));
    CW_TRY(cw_parts_require_moved(&objects->index, error));
    for (size_t i = 0; i < def->support_count; i++)
        if (!def->supports[i] || cw_robot_find_link(arm, def->supports[i]) == CW_NO_INDEX)
            CW_TRY(find_object(objects, def->supports[i], &object, error));
    for (size_t i = 0; cw_world_get_object(objects, i, &object); i++)
        if (cw_is_part(object.name, def->object))
            CW_TRY(attach_part(arm, &object, def, pose_of_link(arm, state, link), out, error));
    return CW_OK;
}

static bool is_further_part(const cw_robot *arm, uint32_t link, const char *object)
{
    cw_link_def def = CW_LINK_DEF_INIT;
    return cw_robot_get_link(arm, link, &def, NULL) == CW_OK && def.attached &&
           cw_is_part(def.name, object) && strcmp(def.name, object) != 0;
}

/* Of the links from `first` to before `end`. */
static void remove_further_parts(const cw_robot *arm, uint32_t first, uint32_t end,
                                 const char *object, cw_world *world)
{
    for (uint32_t link = first; link < end; link++)
        if (is_further_part(arm, link, object))
            (void)cw_world_remove(world, cw_robot_link_name(arm, link), NULL);
}

static cw_status hand_over(cw_status status, cw_robot **out)
{
    if (status != CW_OK) {
        cw_robot_release(*out);
        *out = NULL;
    }
    return status;
}

cw_status cw_robot_pick(const cw_robot *arm, cw_world *world, const cw_pick_def *def,
                        const double *state, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    CW_REQUIRE_STRUCT(cw_pick_def, def, error);
    CW_TRY(validate(arm, world, state, error));
    if (def->support_count > 0 && !def->supports)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the supports are NULL");
    cw_world *objects;
    CW_TRY(cw_world_copy(world, &objects, error));
    cw_status status = attach(arm, objects, def, state, out, error);
    cw_link_def held = CW_LINK_DEF_INIT;
    if (status == CW_OK)
        status = cw_robot_get_link(*out, cw_robot_find_link(*out, def->object), &held, error);
    if (status == CW_OK)
        status = cw_world_pick(world, &held, error);
    if (status == CW_OK)
        remove_further_parts(*out, (uint32_t)cw_robot_link_count(arm),
                             (uint32_t)cw_robot_link_count(*out), def->object, world);
    cw_world_release(objects);
    return hand_over(status, out);
}

/* Detaching drops the pairs that name the object, and those with a link still apply. */
static cw_status detach(const cw_robot *arm, const char *object, cw_robot **out, cw_error *error)
{
    cw_robot *next;
    CW_TRY(go_on_with(out, &next, cw_robot_detach(*out ? *out : arm, object, &next, error)));
    size_t count;
    const cw_allowed_pair *pairs = cw_robot_allowed_pairs(arm, &count);
    for (size_t i = 0; i < count; i++) {
        const bool is_first = strcmp(pairs[i].first, object) == 0;
        const cw_allowed_pair kept = {is_first ? pairs[i].second : pairs[i].first, object};
        if ((is_first || strcmp(pairs[i].second, object) == 0) &&
            cw_robot_find_link(*out, kept.first) != CW_NO_INDEX)
            CW_TRY(go_on_with(out, &next, cw_robot_allow(*out, &kept, 1, &next, error)));
    }
    return CW_OK;
}

static cw_status place_part(const cw_robot *arm, cw_world *world, uint32_t link,
                            const double *state, cw_robot **out, cw_error *error)
{
    cw_link_def held = CW_LINK_DEF_INIT;
    CW_TRY(cw_robot_get_link(arm, link, &held, error));
    if (!held.attached)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' is no object that the arm holds",
                       held.name);
    if (held.part_count != 1)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "'%s' has %zu parts, and an object of a world has one", held.name,
                       held.part_count);
    double at[7];
    pose_store(at,
               pose_compose(pose_of_link(arm, state, link), pose_from_doubles(held.parts->pose)));
    CW_TRY(detach(arm, held.name, out, error));
    return cw_world_add(world, held.name, held.parts->shape, at, error);
}

cw_status cw_robot_place(const cw_robot *arm, cw_world *world, const char *object,
                         const double *state, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    uint32_t own, link = 0;
    CW_TRY(validate(arm, world, state, error));
    CW_TRY(find_link(arm, object, &own, error));
    cw_status status = CW_OK;
    for (; link < cw_robot_link_count(arm); link++) {
        if (is_further_part(arm, link, object))
            status = place_part(arm, world, link, state, out, error);
        if (status != CW_OK)
            break;
    }
    /* It goes last, since from then on checkers of other robots take the world as whole. */
    if (status == CW_OK)
        status = place_part(arm, world, own, state, out, error);
    if (status != CW_OK)
        remove_further_parts(arm, 0, link, object, world);
    return hand_over(status, out);
}
