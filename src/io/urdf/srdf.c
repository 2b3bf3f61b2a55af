/* An SRDF's groups, and its passive and virtual joints. */
#include "io/urdf/srdf_pairs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cw_span word_of(const cw_xml *element, const char *key)
{
    return cw_span_trim(cw_span_of(cw_xml_attribute(element, key)));
}

static bool is_virtual_joint(const cw_urdf *urdf, const char *name)
{
    return urdf->virtual_joint && strcmp(urdf->virtual_joint, name) == 0;
}

/* As cw_urdf_find_joint, but 0 for a planar or floating virtual joint. */
static size_t find_joint(const cw_urdf *urdf, const char *name)
{
    const size_t joint = cw_urdf_find_joint(urdf, name);
    return joint == urdf->link_count && is_virtual_joint(urdf, name) ? 0 : joint;
}

/* MoveIt reads only those that are children of <robot>, and passes over names that it lacks. */
static cw_status read_passive_joints(cw_urdf *urdf, const cw_document *srdf)
{
    CW_FOR_CHILDREN (entry, srdf->root, "passive_joint") {
        const char *name;
        CW_TRY(cw_document_text(srdf, entry, "name", &name));
        const size_t joint = find_joint(urdf, name);
        if (joint < urdf->link_count)
            urdf->passive[joint] = true;
    }
    return CW_OK;
}

static void read_motion_models(cw_urdf *urdf, const cw_document *srdf)
{
    CW_FOR_CHILDREN (property, srdf->root, "joint_property") {
        const size_t joint = find_joint(urdf, cw_xml_attribute(property, "joint_name"));
        if (joint < urdf->link_count &&
            cw_span_is(word_of(property, "property_name"), "motion_model"))
            urdf->diff_drive[joint] |= cw_span_is(word_of(property, "value"), "diff_drive");
    }
}

/* As in MoveIt, the first virtual joint that carries the root link counts, and no other. */
static cw_status read_virtual_joint(cw_urdf *urdf, const cw_document *srdf)
{
    const cw_xml *joint = cw_xml_child(srdf->root, "virtual_joint");
    while (joint && cw_urdf_find_link(urdf, cw_xml_attribute(joint, "child_link")) != 0)
        joint = cw_document_next(joint);
    if (!joint)
        return CW_OK;
    cw_link_def *root = &urdf->links[0];
    const char *frame = cw_xml_attribute(joint, "parent_frame");
    root->world_frame = urdf->world_frame = strdup(frame + (frame[0] == '/'));
    const int kind = cw_span_find(word_of(joint, "type"), CW_WORDS("planar", "floating"));
    if (kind >= 0) {
        root->multi_dof_joint = urdf->virtual_joint = strdup(cw_xml_attribute(joint, "name"));
        root->multi_dof_kind = (cw_multi_dof_kind)kind;
    }
    return urdf->world_frame && (kind < 0 || urdf->virtual_joint)
               ? CW_OK
               : CW_OUT_OF_MEMORY(srdf->error, "reading an SRDF");
}

static const cw_xml *find_named(const cw_document *srdf, const char *tag, const char *name)
{
    CW_FOR_CHILDREN (element, srdf->root, tag)
        if (strcmp(cw_xml_attribute(element, "name"), name) == 0)
            return element;
    return NULL;
}

static cw_status find_link(const cw_urdf *urdf, const cw_document *srdf, const cw_xml *element,
                           const char *key, size_t *link)
{
    const char *name;
    CW_TRY(cw_document_text(srdf, element, key, &name));
    *link = cw_urdf_find_link(urdf, name);
    if (*link == urdf->link_count)
        return CW_REFUSE(srdf, element, CW_ERROR_FORMAT, "the URDF has no link '%s'", name);
    return CW_OK;
}

static bool is_at_or_above(const cw_urdf *urdf, size_t upper, size_t link)
{
    while (link != upper && link != 0)
        link = urdf->parents[link];
    return link == upper;
}

/* A chain may go up from its base before it goes down to its tip. */
static cw_status add_chain(cw_urdf *urdf, const cw_document *srdf, const cw_xml *chain)
{
    size_t base, tip;
    CW_TRY(find_link(urdf, srdf, chain, "base_link", &base));
    CW_TRY(find_link(urdf, srdf, chain, "tip_link", &tip));
    for (; !is_at_or_above(urdf, base, tip); base = urdf->parents[base])
        urdf->in_group[base] = true;
    for (; tip != base; tip = urdf->parents[tip])
        urdf->in_group[tip] = true;
    return CW_OK;
}

static cw_status add_joint(cw_urdf *urdf, const cw_document *srdf, const cw_xml *member)
{
    const char *name;
    CW_TRY(cw_document_text(srdf, member, "name", &name));
    const size_t joint = find_joint(urdf, name);
    if (joint < urdf->link_count) {
        urdf->in_group[joint] = true;
        urdf->group_has_virtual_joint |= joint == 0;
        return CW_OK;
    }
    const cw_xml *virtual_joint = find_named(srdf, "virtual_joint", name);
    if (!virtual_joint)
        return CW_REFUSE(srdf, member, CW_ERROR_FORMAT, "the URDF has no joint '%s'", name);
    if (!cw_span_is(word_of(virtual_joint, "type"), "fixed"))
        return CW_REFUSE(srdf, member, CW_ERROR_UNSUPPORTED,
                         "the group has the virtual joint '%s', which must be fixed, planar or "
                         "floating, and the first to carry the root link '%s'",
                         name, urdf->links[0].name);
    return CW_OK;
}

/* The groups to read, each of them once however often it is named. */
typedef struct group_queue {
    const cw_xml **groups;
    size_t count;
} group_queue;

static cw_status enqueue(group_queue *queue, const cw_document *srdf, const cw_xml *asker,
                         const char *name)
{
    const cw_xml *group = find_named(srdf, "group", name);
    if (!group) {
        char names[200] = " none";
        size_t used = 0;
        CW_FOR_CHILDREN (other, srdf->root, "group")
            if (used < sizeof names)
                used += (size_t)snprintf(names + used, sizeof names - used, " %s",
                                         cw_xml_attribute(other, "name"));
        return CW_REFUSE(srdf, asker, CW_ERROR_NOT_FOUND, "there is no group '%s'; the file has%s",
                         name, names);
    }
    for (size_t i = 0; i < queue->count; i++)
        if (queue->groups[i] == group)
            return CW_OK;
    queue->groups[queue->count++] = group;
    return CW_OK;
}

static cw_status add_members(cw_urdf *urdf, const cw_document *srdf, const cw_xml *group,
                             group_queue *queue)
{
    CW_FOR_CHILDREN (member, group, "joint")
        CW_TRY(add_joint(urdf, srdf, member));
    CW_FOR_CHILDREN (member, group, "chain")
        CW_TRY(add_chain(urdf, srdf, member));
    CW_FOR_CHILDREN (member, group, "group")
        CW_TRY(enqueue(queue, srdf, member, cw_xml_attribute(member, "name")));
    CW_FOR_CHILDREN (member, group, "link") {
        size_t link;
        CW_TRY(find_link(urdf, srdf, member, "name", &link));
        urdf->in_group[link] = true;
    }
    return CW_OK;
}

static cw_status read_group(cw_urdf *urdf, const cw_document *srdf)
{
    group_queue queue = {
        (const cw_xml **)calloc(cw_document_count(srdf->root, "group") + 1, sizeof(cw_xml *)), 0};
    if (!queue.groups)
        return CW_OUT_OF_MEMORY(srdf->error, "reading a group");
    cw_status status = enqueue(&queue, srdf, srdf->root, urdf->def.group);
    for (size_t i = 0; i < queue.count && status == CW_OK; i++)
        status = add_members(urdf, srdf, queue.groups[i], &queue);
    free((void *)queue.groups);
    return status;
}

cw_status cw_srdf_read(cw_urdf *urdf)
{
    cw_document srdf;
    cw_status status = cw_document_read(&srdf, urdf->def.srdf_file, urdf->document.error);
    if (status == CW_OK && cw_xml_child(srdf.root, "link"))
        status = CW_REFUSE(&srdf, srdf.root, CW_ERROR_FORMAT, "this is a URDF, not an SRDF");
    if (status == CW_OK)
        status = cw_srdf_read_pairs(urdf, &srdf);
    if (status == CW_OK)
        status = read_virtual_joint(urdf, &srdf);
    if (status == CW_OK)
        status = read_passive_joints(urdf, &srdf);
    if (status == CW_OK)
        read_motion_models(urdf, &srdf);
    if (status == CW_OK && urdf->def.group)
        status = read_group(urdf, &srdf);
    cw_xml_free(srdf.root);
    return status;
}
