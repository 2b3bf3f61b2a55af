#include "collide/touches.h"

#include "base/fail.h"
#include "model/robot/rest.h"

#include <stdlib.h>
#include <string.h>

static cw_touch *list_rests(cw_touch *next, const cw_definition *robot, const cw_snapshot *snapshot)
{
    for (uint32_t link = 0; link < robot->link_count; link++)
        for (size_t i = 0; i < robot->links[link].rest_count; i++) {
            const cw_rest *rest = &robot->links[link].rests[i];
            const uint32_t object = cw_snapshot_find(snapshot, rest->support);
            if (object == CW_NO_INDEX || cw_support_link(robot, rest) != CW_NO_INDEX)
                continue;
            *next = (cw_touch){link, object, snapshot->scene.objects[object].pose};
            for (int k = 0; k < 3; k++)
                next->lowered.position[k] -= rest->offset[k];
            next++;
        }
    return next;
}

/* A link that may touch all objects has no pair with the world, unless it has rests. */
static cw_touch *list_allowed(cw_touch *next, const cw_definition *robot,
                              const cw_snapshot *snapshot)
{
    for (const cw_allowed_pair *pair = robot->allowed; pair < robot->allowed + robot->allowed_count;
         pair++) {
        const uint32_t first = cw_definition_find(robot, pair->first);
        const uint32_t second = cw_definition_find(robot, pair->second);
        if ((first == CW_NO_INDEX) == (second == CW_NO_INDEX))
            continue;
        const uint32_t link = first == CW_NO_INDEX ? second : first;
        const char *name = first == CW_NO_INDEX ? pair->first : pair->second;
        const bool all = strcmp(name, "*") == 0;
        const uint32_t object = all ? CW_NO_INDEX : cw_snapshot_find(snapshot, name);
        if (all ? robot->links[link].rest_count > 0 : object != CW_NO_INDEX)
            *next++ = (cw_touch){.link = link, .object = object};
    }
    return next;
}

cw_status cw_list_touches(cw_query *query, const cw_definition *robot, const cw_snapshot *snapshot,
                          cw_error *error)
{
    const size_t most = robot->rest_count + robot->allowed_count;
    if (most == 0)
        return CW_OK;
    cw_touch *touches = malloc(most * sizeof *touches);
    if (!touches)
        return CW_OUT_OF_MEMORY(error, "listing allowed pairs");
    cw_touch *after_rests = list_rests(touches, robot, snapshot);
    query->touches = touches;
    query->rest_count = (uint32_t)(after_rests - touches);
    query->touch_count = (uint32_t)(list_allowed(after_rests, robot, snapshot) - touches);
    return CW_OK;
}
