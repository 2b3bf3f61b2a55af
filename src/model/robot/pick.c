#define CW_DOUBLE
#include "base/sized.h"
#include "math/pose.h"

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

/* `objects` is a copy of the world, which nobody else changes. */
static cw_status attach(const cw_robot *arm, const cw_world *objects, const cw_pick_def *def,
                        const double *state, cw_robot **out, cw_error *error)
{
    uint32_t link;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    CW_TRY(find_link(arm, def->link, &link, error));
    CW_TRY(find_object(objects, def->object, &object, error));
    const pose hand = pose_of_link(arm, state, link), own = pose_from_doubles(object.pose);
    const transform frame = transform_of(hand.turn, hand.position);
    const cw_part part = {object.shape, CW_POSE_IDENTITY};
    cw_link_def held = CW_LINK_DEF_INIT;
    held.name = def->object;
    held.parent = def->link;
    held.parts = &part;
    held.part_count = 1;
    pose_store(held.origin, (pose){unplace_point(&frame, own.position),
                                   quat_multiply(quat_conjugate(hand.turn), own.turn)});
    CW_TRY(cw_robot_attach(arm, &held, NULL, 0, out, error));
    for (size_t i = 0; i < def->support_count; i++) {
        cw_robot *resting;
        if (!def->supports[i] || cw_robot_find_link(arm, def->supports[i]) == CW_NO_INDEX)
            CW_TRY(find_object(objects, def->supports[i], &object, error));
        CW_TRY(cw_robot_rest(*out, def->object, def->supports[i], NULL, &resting, error));
        cw_robot_release(*out);
        *out = resting;
    }
    return CW_OK;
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
    if (status == CW_OK)
        status = cw_world_remove(world, def->object, error);
    cw_world_release(objects);
    return hand_over(status, out);
}

/* Detaching drops the pairs that name the object, and those with a link still apply. */
static cw_status detach(const cw_robot *arm, const char *object, cw_robot **out, cw_error *error)
{
    CW_TRY(cw_robot_detach(arm, object, out, error));
    size_t count;
    const cw_allowed_pair *pairs = cw_robot_allowed_pairs(arm, &count);
    for (size_t i = 0; i < count; i++) {
        const bool is_first = strcmp(pairs[i].first, object) == 0;
        const cw_allowed_pair kept = {is_first ? pairs[i].second : pairs[i].first, object};
        if ((!is_first && strcmp(pairs[i].second, object) != 0) ||
            cw_robot_find_link(*out, kept.first) == CW_NO_INDEX)
            continue;
        cw_robot *allowing;
        CW_TRY(cw_robot_allow(*out, &kept, 1, &allowing, error));
        cw_robot_release(*out);
        *out = allowing;
    }
    return CW_OK;
}

cw_status cw_robot_place(const cw_robot *arm, cw_world *world, const char *object,
                         const double *state, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    uint32_t link;
    cw_link_def held = CW_LINK_DEF_INIT;
    CW_TRY(validate(arm, world, state, error));
    CW_TRY(find_link(arm, object, &link, error));
    CW_TRY(cw_robot_get_link(arm, link, &held, error));
    if (!held.attached)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' is no object that the arm holds",
                       object);
    if (held.part_count != 1)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "'%s' has %zu parts, and an object of a world has one", object,
                       held.part_count);
    double at[7];
    pose_store(at,
               pose_compose(pose_of_link(arm, state, link), pose_from_doubles(held.parts->pose)));
    cw_status status = detach(arm, object, out, error);
    if (status == CW_OK)
        status = cw_world_add(world, object, held.parts->shape, at, error);
    return hand_over(status, out);
}
