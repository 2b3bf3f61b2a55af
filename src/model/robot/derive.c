/* Arms made from other arms. */
#include "base/fail.h"
#include "model/robot/rest.h"

#include <stdlib.h>
#include <string.h>

/* A robot's definition, in arrays that may be changed. */
typedef struct draft {
    cw_link_def *links;
    cw_allowed_pair *allowed;
    cw_rest *rests; /* room for all of the robot's, and one more */
    size_t link_count, allowed_count;
} draft;

static cw_status require_arm(const cw_robot *robot, cw_robot **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!robot || !is_articulated(&robot->body.frames))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is not an arm");
    return CW_OK;
}

static cw_status find_link(const cw_robot *robot, const char *name, uint32_t *index,
                           cw_error *error)
{
    *index = name ? cw_definition_find(&robot->definition, name) : CW_NO_INDEX;
    if (*index == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link named '%s'",
                       name ? name : "");
    return CW_OK;
}

/* Leaves room for one more link and `more_pairs` more pairs. */
static cw_status draft_begin(draft *d, const cw_robot *robot, const void *names, size_t more_pairs,
                             cw_error *error)
{
    if (more_pairs > 0 && !names)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the names of what may touch are NULL");
    if (more_pairs > (size_t)CW_MAX_LINKS * CW_MAX_LINKS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu allowed pairs are too many", more_pairs);
    const cw_definition *b = &robot->definition;
    d->links = malloc((b->link_count + 1) * sizeof *d->links +
                      (b->allowed_count + more_pairs) * sizeof *d->allowed +
                      (b->rest_count + 1) * sizeof *d->rests);
    if (!d->links)
        return CW_OUT_OF_MEMORY(error, "making a robot");
    d->allowed = (cw_allowed_pair *)(d->links + b->link_count + 1);
    d->rests = (cw_rest *)(d->allowed + b->allowed_count + more_pairs);
    d->link_count = b->link_count;
    d->allowed_count = b->allowed_count;
    memcpy(d->links, b->links, b->link_count * sizeof *d->links);
    memcpy(d->allowed, b->allowed, b->allowed_count * sizeof *d->allowed);
    return CW_OK;
}

static cw_status draft_end(draft *d, cw_robot **out, cw_error *error)
{
    const cw_arm_def def = {sizeof def, d->links, d->link_count, d->allowed, d->allowed_count};
    const cw_status status = cw_robot_create_arm(&def, out, error);
    free(d->links);
    return status;
}

cw_status cw_robot_attach(const cw_robot *robot, const cw_link_def *link,
                          const char *const *touches, size_t touch_count, cw_robot **out,
                          cw_error *error)
{
    cw_link_def added;
    draft d;
    CW_TRY(require_arm(robot, out, error));
    CW_TRY(cw_link_read(&added, link, error));
    CW_TRY(draft_begin(&d, robot, touches, touch_count, error));
    const uint32_t parent =
        added.parent ? cw_definition_find(&robot->definition, added.parent) : CW_NO_INDEX;
    if (parent != CW_NO_INDEX && added.padding == 0)
        added.padding = d.links[parent].padding;
    added.attached = true;
    d.links[d.link_count++] = added;
    for (size_t i = 0; i < touch_count; i++)
        d.allowed[d.allowed_count++] = (cw_allowed_pair){added.name, touches[i]};
    return draft_end(&d, out, error);
}

/* Moves a link's rests to the draft's own room, but for any on `support`. */
static void drop_rest(draft *d, cw_link_def *link, const char *support)
{
    const cw_rest *first = d->rests;
    for (size_t i = 0; i < link->rest_count; i++)
        if (strcmp(link->rests[i].support, support) != 0)
            *d->rests++ = link->rests[i];
    link->rests = first;
    link->rest_count = (size_t)(d->rests - first);
}

static bool names_link(const cw_definition *b, const char *name, uint32_t link)
{
    size_t part;
    return cw_definition_find(b, name) == link || cw_definition_find_part(b, name, &part) == link;
}

cw_status cw_robot_detach(const cw_robot *robot, const char *link, cw_robot **out, cw_error *error)
{
    uint32_t index;
    draft d;
    CW_TRY(require_arm(robot, out, error));
    CW_TRY(find_link(robot, link, &index, error));
    for (size_t i = 0; i < robot->definition.link_count; i++)
        if (robot->nodes[i].parent == index)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "link '%s' carries '%s'", link,
                           robot->definition.links[i].name);
    CW_TRY(draft_begin(&d, robot, NULL, 0, error));
    memmove(d.links + index, d.links + index + 1, (--d.link_count - index) * sizeof *d.links);
    size_t kept = 0;
    for (size_t i = 0; i < d.allowed_count; i++)
        if (!names_link(&robot->definition, d.allowed[i].first, index) &&
            !names_link(&robot->definition, d.allowed[i].second, index))
            d.allowed[kept++] = d.allowed[i];
    d.allowed_count = kept;
    for (size_t i = 0; i < d.link_count; i++)
        drop_rest(&d, &d.links[i], link);
    return draft_end(&d, out, error);
}

cw_status cw_robot_allow(const cw_robot *robot, const cw_allowed_pair *pairs, size_t count,
                         cw_robot **out, cw_error *error)
{
    draft d;
    CW_TRY(require_arm(robot, out, error));
    CW_TRY(draft_begin(&d, robot, pairs, count, error));
    for (size_t i = 0; i < count; i++)
        d.allowed[d.allowed_count++] = pairs[i];
    return draft_end(&d, out, error);
}

cw_status cw_robot_rest(const cw_robot *robot, const char *link, const char *support,
                        const double offset[3], cw_robot **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!robot || !support || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the robot, the support or the place for the robot is NULL");
    uint32_t index;
    draft d;
    CW_TRY(find_link(robot, link, &index, error));
    CW_TRY(draft_begin(&d, robot, NULL, 0, error));
    drop_rest(&d, &d.links[index], support);
    d.links[index].rest_count++;
    *d.rests = (cw_rest){support, {0, 0, CW_REST_OFFSET}};
    if (offset)
        memcpy(d.rests->offset, offset, sizeof d.rests->offset);
    if (is_articulated(&robot->body.frames))
        return draft_end(&d, out, error);
    const cw_status status = cw_rigid_with_link(robot, d.links, out, error);
    free(d.links);
    return status;
}

cw_status cw_robot_with_margin(const cw_robot *robot, const char *link, double margin,
                               cw_robot **out, cw_error *error)
{
    uint32_t index;
    draft d;
    CW_TRY(require_arm(robot, out, error));
    CW_TRY(find_link(robot, link, &index, error));
    CW_TRY(draft_begin(&d, robot, NULL, 0, error));
    d.links[index].margin = margin;
    return draft_end(&d, out, error);
}

cw_status cw_robot_with_limits(const cw_robot *robot, const double *max_velocity,
                               const double *max_acceleration, const double *max_jerk,
                               cw_robot **out, cw_error *error)
{
    draft d;
    CW_TRY(require_arm(robot, out, error));
    CW_TRY(draft_begin(&d, robot, NULL, 0, error));
    for (size_t i = 0; i < robot->dof; i++) {
        cw_link_def *link = &d.links[cw_robot_coordinate_link(robot, i)];
        link->max_velocity = max_velocity ? max_velocity[i] : link->max_velocity;
        link->max_acceleration = max_acceleration ? max_acceleration[i] : link->max_acceleration;
        link->max_jerk = max_jerk ? max_jerk[i] : link->max_jerk;
    }
    return draft_end(&d, out, error);
}

cw_status cw_robot_with_tracking(const cw_robot *robot, const double *tracking, cw_robot **out,
                                 cw_error *error)
{
    draft d;
    CW_TRY(require_arm(robot, out, error));
    if (!tracking)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the tracking errors are NULL");
    CW_TRY(draft_begin(&d, robot, NULL, 0, error));
    for (size_t i = 0; i < robot->dof; i++)
        d.links[cw_robot_coordinate_link(robot, i)].tracking = tracking[i];
    return draft_end(&d, out, error);
}
