/* Which joints move, and where the others are held. */
#include "io/multi_dof.h"
#include "io/urdf/urdf.h"

#include <string.h>

/* The first variable of the planar or floating joint of this name, or NULL. */
static cw_link_def *find_variables(cw_urdf *urdf, const char *joint)
{
    for (cw_link_def *link = urdf->links + 1; link < urdf->links + urdf->link_count; link++)
        if (link->multi_dof_joint && strcmp(link->multi_dof_joint, joint) == 0)
            return link;
    return NULL;
}

/* `verb` and `participle` say what is to become of it. */
static cw_status find_free_joint(cw_urdf *urdf, const char *name, const char *verb,
                                 const char *participle, cw_link_def **link)
{
    const char *path = urdf->def.urdf_file;
    cw_error *error = urdf->document.error;
    const size_t index = cw_urdf_find_joint(urdf, name);
    if (index == urdf->link_count)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "%s: there is no joint '%s' to %s%s", path, name,
                       verb,
                       strcmp(verb, "move") == 0
                           ? "; a mobile base needs a <virtual_joint> of that name in the SRDF"
                           : "");
    *link = &urdf->links[index];
    if ((*link)->kind == CW_JOINT_FIXED || (*link)->mimics || (*link)->held)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s: joint '%s' cannot be %s, as it %s", path,
                       name, participle,
                       (*link)->held     ? "is held already"
                       : (*link)->mimics ? "mimics another"
                                         : "is fixed");
    return CW_OK;
}

static cw_status hold_named(cw_urdf *urdf, const char *name, double value)
{
    const cw_link_def *first = find_variables(urdf, name);
    if (first)
        return CW_FAIL(urdf->document.error, CW_ERROR_ARGUMENT,
                       "%s: joint '%s' has several values: hold each by its name, such as '%s'",
                       urdf->def.urdf_file, name, first->joint);
    cw_link_def *link;
    CW_TRY(find_free_joint(urdf, name, "hold", "held", &link));
    link->held = true;
    link->offset = value;
    return CW_OK;
}

/* Holds the angles that begin at `yaw`, if the def holds their quaternion. */
static cw_status hold_rotation(cw_urdf *urdf, const cw_link_def *yaw)
{
    double quaternion[4] = {NAN, NAN, NAN, NAN}, angles[3];
    size_t given = 0;
    for (size_t i = 0; i < urdf->def.held_count; i++) {
        const cw_held_joint *held = &urdf->def.held[i];
        const int component = cw_multi_dof_component(cw_span_of(held->name), yaw->multi_dof_joint);
        if (component >= 0)
            quaternion[component] = held->value;
        given += component >= 0;
    }
    if (given > 0 && (given != 4 || !cw_multi_dof_angles(quaternion, angles)))
        return CW_FAIL(urdf->document.error, CW_ERROR_ARGUMENT,
                       "%s: to hold the rotation of joint '%s', give rot_x, rot_y, rot_z and rot_w "
                       "once each, as a quaternion of unit length",
                       urdf->def.urdf_file, yaw->multi_dof_joint);
    for (int k = 0; given > 0 && k < 3; k++)
        CW_TRY(hold_named(urdf, yaw[k].joint, angles[k]));
    return CW_OK;
}

static bool is_component(const cw_urdf *urdf, const char *name)
{
    for (const cw_link_def *link = urdf->links; link < urdf->links + urdf->link_count; link++)
        if (cw_multi_dof_index(link) == CW_FLOATING_YAW &&
            cw_multi_dof_component(cw_span_of(name), link->multi_dof_joint) >= 0)
            return true;
    return false;
}

static cw_status hold_given(cw_urdf *urdf)
{
    const cw_held_joint *held = urdf->def.held;
    for (size_t i = 0; i < urdf->def.held_count; i++)
        if (!is_component(urdf, held[i].name))
            CW_TRY(hold_named(urdf, held[i].name, held[i].value));
    for (size_t i = 0; i < urdf->link_count; i++)
        if (cw_multi_dof_index(&urdf->links[i]) == CW_FLOATING_YAW)
            CW_TRY(hold_rotation(urdf, &urdf->links[i]));
    return CW_OK;
}

static bool is_moved(const cw_urdf *urdf, const char *joint)
{
    for (size_t i = 0; i < urdf->def.moved_count; i++)
        if (strcmp(urdf->def.moved[i], joint) == 0)
            return true;
    return false;
}

/* The link at which the SRDF's word on this one's joint is kept: 0 for the virtual joint. */
static size_t entry_of(const cw_urdf *urdf, size_t index)
{
    const char *joint = urdf->links[index].multi_dof_joint;
    if (index >= urdf->own_link_count)
        return 0;
    return joint ? cw_urdf_find_joint(urdf, joint) : index;
}

/* While a floating joint's pitch and roll are held, it turns about one axis at a constant rate,
 * exactly as MoveIt's slerp does. So they move only if they are named. */
static bool moves(const cw_urdf *urdf, size_t index)
{
    const cw_link_def *link = &urdf->links[index];
    const size_t entry = entry_of(urdf, index);
    if (is_moved(urdf, link->joint))
        return true;
    if (cw_multi_dof_index(link) >= CW_FLOATING_PITCH)
        return false;
    if (link->multi_dof_joint && is_moved(urdf, link->multi_dof_joint))
        return true;
    const bool in_group =
        entry == 0 ? urdf->group_has_virtual_joint : !urdf->def.group || urdf->in_group[entry];
    return in_group && !urdf->def.still && (!urdf->passive[entry] || urdf->def.move_passive);
}

static cw_status refuse_diff_drive(const cw_urdf *urdf, size_t index)
{
    const cw_link_def *link = &urdf->links[index];
    if (!link->multi_dof_joint || link->kind != CW_JOINT_PRISMATIC ||
        !urdf->diff_drive[entry_of(urdf, index)])
        return CW_OK;
    return CW_FAIL(urdf->document.error, CW_ERROR_UNSUPPORTED,
                   "%s: joint '%s' has the motion_model diff_drive, so MoveIt turns, drives and "
                   "turns it between two states, and that motion cannot be proved: hold its x and "
                   "y, or name a group without it",
                   urdf->def.srdf_file, link->multi_dof_joint);
}

cw_status cw_urdf_hold_joints(cw_urdf *urdf)
{
    CW_TRY(hold_given(urdf));
    cw_link_def *link;
    for (size_t i = 0; i < urdf->def.moved_count; i++)
        if (!find_variables(urdf, urdf->def.moved[i]))
            CW_TRY(find_free_joint(urdf, urdf->def.moved[i], "move", "moved", &link));
    for (size_t i = 1; i < urdf->link_count; i++) {
        link = &urdf->links[i];
        if (link->kind == CW_JOINT_FIXED || link->mimics || link->held)
            continue;
        if (moves(urdf, i)) {
            CW_TRY(refuse_diff_drive(urdf, i));
        } else {
            link->held = link->value_assumed = true;
            link->offset = cw_urdf_default_value(link);
        }
    }
    return CW_OK;
}
