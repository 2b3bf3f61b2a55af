/* Planar and floating joints, of the URDF or virtual. Each variable is a link without a shape,
 * named as its joint is, and the child is fixed to the last of them. */
#include "io/multi_dof.h"
#include "io/urdf/urdf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cw_status add_variable(cw_urdf *urdf, const cw_variable *variable, cw_link_def *child)
{
    cw_error *error = urdf->document.error;
    if (urdf->link_count + 1 >= CW_MAX_LINKS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%s: the arm has more than %d links",
                       urdf->def.urdf_file, CW_MAX_LINKS);
    char *name;
    if (asprintf(&name, "%s/%s", child->joint, variable->name) < 0)
        return CW_OUT_OF_MEMORY(error, "reading a URDF");
    urdf->variable_names[urdf->link_count] = name;
    if (cw_urdf_find_link(urdf, name) < urdf->link_count ||
        cw_urdf_find_joint(urdf, name) < urdf->link_count)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: a variable of joint '%s' needs the name '%s'",
                       urdf->def.urdf_file, child->joint, name);

    cw_link_def *link = &urdf->links[urdf->link_count++];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    link->name = link->joint = name;
    link->parent = child->parent;
    link->parts = urdf->parts; /* none, but it counts as read */
    link->world_frame = child->world_frame;
    link->multi_dof_joint = child->joint;
    link->multi_dof_kind = child->multi_dof_kind;
    link->kind = variable->kind;
    for (int k = 0; k < 3; k++)
        link->axis[k] = k == variable->axis;
    link->upper = variable->kind == CW_JOINT_PRISMATIC ? INFINITY : 0;
    link->lower = 0 - link->upper;

    memcpy(link->origin, child->origin, sizeof link->origin);
    memcpy(child->origin, (const double[7])CW_POSE_IDENTITY, sizeof child->origin);
    child->parent = name;
    child->world_frame = NULL;
    return CW_OK;
}

cw_status cw_urdf_add_variables(cw_urdf *urdf, cw_link_def *child)
{
    child->joint = child->multi_dof_joint;
    child->multi_dof_joint = NULL;
    child->value_assumed = false;
    const cw_variable *variable;
    for (int i = 0; (variable = cw_multi_dof_variable(child->multi_dof_kind, i)); i++)
        CW_TRY(add_variable(urdf, variable, child));
    return CW_OK;
}

static bool speaks_of(const char *name, const char *joint)
{
    return strcmp(name, joint) == 0 || cw_multi_dof_suffix(cw_span_of(name), joint).at;
}

/* A virtual joint that nothing moves adds no links, so the arm stays the URDF's own. */
static bool needs_variables(const cw_urdf *urdf, const char *joint)
{
    bool needed = urdf->group_has_virtual_joint;
    for (size_t i = 0; i < urdf->def.moved_count; i++)
        needed |= speaks_of(urdf->def.moved[i], joint);
    for (size_t i = 0; i < urdf->def.held_count; i++)
        needed |= speaks_of(urdf->def.held[i].name, joint);
    return needed;
}

cw_status cw_urdf_place_root(cw_urdf *urdf)
{
    cw_link_def *root = &urdf->links[0];
    urdf->own_link_count = urdf->link_count;
    if (urdf->def.base)
        memcpy(root->origin, urdf->def.base, sizeof root->origin);
    if (!root->multi_dof_joint)
        return CW_OK;
    root->value_assumed = !urdf->def.base;
    return needs_variables(urdf, root->multi_dof_joint) ? cw_urdf_add_variables(urdf, root) : CW_OK;
}
