#include "model/world/grasps.h"

#include "base/fail.h"

#include <clearway/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cw_grasp {
    cw_grasp *next;
    char *object, *link;
    double origin[7];
};

static void drop_first(cw_grasp **grasps)
{
    cw_grasp *first = *grasps;
    *grasps = first->next;
    free(first->object);
    free(first->link);
    free(first);
}

static cw_status add(cw_grasp **grasps, const char *object, const char *link,
                     const double origin[7], cw_error *error)
{
    cw_grasp *grasp = malloc(sizeof *grasp);
    if (grasp) {
        *grasp = (cw_grasp){*grasps, strdup(object), strdup(link), {0}};
        memcpy(grasp->origin, origin, sizeof grasp->origin);
        *grasps = grasp;
        if (grasp->object && grasp->link)
            return CW_OK;
        drop_first(grasps);
    }
    return CW_OUT_OF_MEMORY(error, "noting a picked object");
}

cw_status cw_grasps_add(cw_grasp **grasps, const cw_link_def *held, cw_error *error)
{
    return add(grasps, held->name, held->parent, held->origin, error);
}

cw_status cw_grasps_copy(const cw_grasp *grasps, cw_grasp **copy, cw_error *error)
{
    for (const cw_grasp *grasp = grasps; grasp; grasp = grasp->next)
        CW_TRY(add(copy, grasp->object, grasp->link, grasp->origin, error));
    return CW_OK;
}

bool cw_grasps_drop(cw_grasp **grasps, const char *object)
{
    while (*grasps && strcmp((*grasps)->object, object) != 0)
        grasps = &(*grasps)->next;
    if (!*grasps)
        return false;
    drop_first(grasps);
    return true;
}

void cw_grasps_clear(cw_grasp **grasps)
{
    while (*grasps)
        drop_first(grasps);
}

static bool holds(const cw_robot *robot, const cw_grasp *grasp)
{
    const double rounding = 1e-9;
    cw_link_def link = CW_LINK_DEF_INIT;
    if (cw_robot_get_link(robot, cw_robot_find_link(robot, grasp->object), &link, NULL) != CW_OK)
        return false;
    bool same = link.parent && strcmp(link.parent, grasp->link) == 0;
    for (int k = 0; k < 7; k++)
        same &= fabs(link.origin[k] - grasp->origin[k]) <= rounding;
    return same;
}

cw_status cw_grasps_require(const cw_grasp *grasps, const cw_robot *robot, cw_error *error)
{
    for (const cw_grasp *grasp = grasps; grasp; grasp = grasp->next)
        if (!holds(robot, grasp))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "'%s' was picked out of this world, and this robot does not hold it "
                           "so: use the robot that picking gave, or remove the object from the "
                           "world to give it up",
                           grasp->object);
    return CW_OK;
}
