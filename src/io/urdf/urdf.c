/* A URDF's tree of links and joints. */
#include "io/urdf/urdf.h"

#include "base/sized.h"
#include "math/valid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SHARED_RANGE                                                                         \
    0.1 /* of the shorter of a mimic's range and that which its leader gives it */

size_t cw_urdf_find_link(const cw_urdf *urdf, const char *name)
{
    size_t i = 0;
    while (i < urdf->link_count && !(urdf->links[i].name && strcmp(urdf->links[i].name, name) == 0))
        i++;
    return i;
}

size_t cw_urdf_find_joint(const cw_urdf *urdf, const char *name)
{
    size_t i = 1;
    while (i < urdf->link_count && strcmp(urdf->links[i].joint, name) != 0)
        i++;
    return i;
}

const cw_link_def *cw_urdf_leader(const cw_urdf *urdf, const cw_link_def *link, double *multiplier,
                                  double *offset)
{
    *multiplier = 1;
    *offset = 0;
    for (size_t hops = 0; link->mimics && hops < CW_MAX_JOINTS; hops++) {
        *offset += *multiplier * link->offset;
        *multiplier *= link->multiplier;
        link = &urdf->links[cw_urdf_find_joint(urdf, link->mimics) % urdf->link_count];
    }
    return link;
}

/* Few tools read a mimic's limits, so many are wrong: copied from the leader of a joint that turns
 * the other way, say. Limits that leave the leader next to no room are left out. */
static void vet_mimic_limits(const cw_urdf *urdf, cw_link_def *link)
{
    double multiplier, offset;
    const cw_link_def *leader = cw_urdf_leader(urdf, link, &multiplier, &offset);
    const bool endless = leader->kind == CW_JOINT_CONTINUOUS;
    const double one = multiplier * (endless ? -CW_MAX_COORDINATE : leader->lower) + offset;
    const double other = multiplier * (endless ? CW_MAX_COORDINATE : leader->upper) + offset;
    const double shared = fmin(link->upper, fmax(one, other)) - fmax(link->lower, fmin(one, other));
    if (link->lower < link->upper &&
        shared >= LEAST_SHARED_RANGE * fmin(link->upper - link->lower, fabs(other - one)))
        return;
    link->limits_left_out = link->lower != 0 || link->upper != 0;
    link->lower = link->upper = 0;
}

/* Adds the link that the joint carries. */
static cw_status read_joint(cw_urdf *urdf, const cw_xml *joint)
{
    const cw_document *document = &urdf->document;
    cw_link_def link = CW_LINK_DEF_INIT;
    CW_TRY(cw_urdf_read_joint(document, joint, &link));
    if (cw_urdf_find_joint(urdf, link.joint) < urdf->link_count)
        return CW_REFUSE(document, joint, CW_ERROR_FORMAT, "two joints are named '%s'", link.joint);
    if (cw_urdf_find_link(urdf, link.name) < urdf->link_count)
        return CW_REFUSE(document, joint, CW_ERROR_FORMAT,
                         "link '%s' is the child of two joints, but an arm is a tree", link.name);
    if (link.multi_dof_joint)
        CW_TRY(cw_urdf_add_variables(urdf, &link));
    if (urdf->link_count == CW_MAX_LINKS)
        return CW_REFUSE(document, joint, CW_ERROR_LIMIT, "the arm has more than %d links",
                         CW_MAX_LINKS);
    urdf->links[urdf->link_count++] = link;
    return CW_OK;
}

/* The link that no joint carries is the root. A link that has been read points to its parts. */
static cw_status read_link(cw_urdf *urdf, const cw_xml *element)
{
    const cw_document *document = &urdf->document;
    const char *name;
    CW_TRY(cw_document_text(document, element, "name", &name));
    size_t index = cw_urdf_find_link(urdf, name);
    if (index == urdf->link_count && urdf->links[0].name)
        return CW_REFUSE(document, element, CW_ERROR_FORMAT,
                         "no joint carries '%s' or '%s', but an arm has one root link",
                         urdf->links[0].name, name);
    index = index < urdf->link_count ? index : 0;
    if (urdf->links[index].parts)
        return CW_REFUSE(document, element, CW_ERROR_FORMAT, "two links are named '%s'", name);
    urdf->links[index].name = name;
    return cw_urdf_read_parts(urdf, element, &urdf->links[index]);
}

static cw_status connect_link(cw_urdf *urdf, const cw_xml *joint, size_t index)
{
    const cw_document *document = &urdf->document;
    const cw_link_def *link = &urdf->links[index];
    const char *name = cw_xml_attribute(joint, "name");
    urdf->parents[index] = cw_urdf_find_link(urdf, link->parent);
    if (!link->parts || urdf->parents[index] == urdf->link_count)
        return CW_REFUSE(document, joint, CW_ERROR_FORMAT,
                         "joint '%s' names the link '%s', and there is no such link", name,
                         link->parts ? link->parent : link->name);
    /* Those not yet connected hang from the root, so only this joint can close a loop. */
    size_t above = urdf->parents[index];
    while (above != 0 && above != index)
        above = urdf->parents[above];
    if (above == index)
        return CW_REFUSE(document, joint, CW_ERROR_FORMAT,
                         "joint '%s' closes a loop, but an arm is a tree", name);
    return CW_OK;
}

/* A joint's variables, if it has any, come before the link that it carries. */
static cw_status connect_links(cw_urdf *urdf)
{
    size_t index = 1;
    CW_FOR_CHILDREN (joint, urdf->document.root, "joint") {
        while (urdf->links[index].multi_dof_joint)
            CW_TRY(connect_link(urdf, joint, index++));
        CW_TRY(connect_link(urdf, joint, index++));
    }
    return CW_OK;
}

static cw_status read_tree(cw_urdf *urdf)
{
    const cw_document *document = &urdf->document;
    CW_TRY(cw_urdf_check_spelling(urdf));
    if (!cw_xml_child(document->root, "link"))
        return CW_REFUSE(document, document->root, CW_ERROR_FORMAT,
                         "<robot> has no <link>, so this is not a URDF");
    urdf->links[urdf->link_count++] = (cw_link_def)CW_LINK_DEF_INIT;
    CW_FOR_CHILDREN (joint, document->root, "joint")
        CW_TRY(read_joint(urdf, joint));
    CW_FOR_CHILDREN (link, document->root, "link")
        CW_TRY(read_link(urdf, link));
    for (size_t i = 1; i < urdf->link_count; i++)
        if (urdf->links[i].mimics)
            vet_mimic_limits(urdf, &urdf->links[i]);
    return connect_links(urdf);
}

static cw_status name_parts(cw_urdf *urdf)
{
    for (const cw_link_def *link = urdf->links; link < urdf->links + urdf->link_count; link++)
        for (size_t i = 0; i < link->part_count; i++) {
            const size_t size = strlen(link->name) + sizeof "[4294967295]";
            char *name = malloc(size);
            if (!name)
                return CW_OUT_OF_MEMORY(urdf->document.error, "reading a URDF");
            (void)snprintf(name, size, "%s[%u]", link->name, (unsigned)i + 1);
            urdf->part_names[link->parts + i - urdf->parts] = name;
        }
    return CW_OK;
}

/* Lists two links that may touch, or only those of their parts that may. Returns the new count. */
static size_t list_links(const cw_urdf *urdf, const cw_link_def *a, const cw_link_def *b,
                         cw_allowed_pair *pairs, size_t count)
{
    size_t end = count;
    for (const cw_part *p = a->parts; p < a->parts + a->part_count; p++)
        for (const cw_part *q = b->parts; q < b->parts + b->part_count; q++)
            end += !*cw_urdf_kept_apart(urdf, p, q);
    if (end - count == a->part_count * b->part_count) {
        if (pairs)
            pairs[count] = (cw_allowed_pair){a->name, b->name};
        return count + 1;
    }
    for (const cw_part *p = a->parts; pairs && p < a->parts + a->part_count; p++)
        for (const cw_part *q = b->parts; q < b->parts + b->part_count; q++)
            if (!*cw_urdf_kept_apart(urdf, p, q))
                pairs[count++] = (cw_allowed_pair){urdf->part_names[p - urdf->parts],
                                                   urdf->part_names[q - urdf->parts]};
    return end;
}

/* With no array, it only counts them. */
static size_t list_pairs(const cw_urdf *urdf, cw_allowed_pair *pairs)
{
    size_t count = 0;
    for (size_t a = 0; a < urdf->link_count; a++)
        for (size_t b = a + 1; b < urdf->link_count; b++)
            if (*cw_urdf_pair(urdf, a, b))
                count = list_links(urdf, &urdf->links[a], &urdf->links[b], pairs, count);
    for (size_t a = 0; a < urdf->link_count; a++) {
        if (pairs)
            pairs[count] = (cw_allowed_pair){urdf->links[a].name, "*"};
        count += urdf->may_touch_objects[a];
    }
    return count;
}

static cw_status keep_pairs(cw_urdf *urdf)
{
    urdf->pairs = calloc(list_pairs(urdf, NULL) + 1, sizeof *urdf->pairs);
    if (!urdf->pairs)
        return CW_OUT_OF_MEMORY(urdf->document.error, "reading a URDF");
    urdf->pair_count = list_pairs(urdf, urdf->pairs);
    return CW_OK;
}

cw_status cw_urdf_create_from(const char *source, const cw_arm_def *def, cw_robot **out,
                              cw_error *error)
{
    cw_error cause;
    cw_status status = cw_robot_create_arm(def, out, &cause);
    if (status == CW_ERROR_ARGUMENT || status == CW_ERROR_NOT_FOUND)
        status = CW_ERROR_FORMAT;
    return status == CW_OK ? CW_OK : CW_FAIL(error, status, "%s: %s", source, cause.message);
}

cw_status cw_urdf_create_arm(const cw_urdf *urdf, const cw_arm_def *def, cw_robot **out)
{
    return cw_urdf_create_from(urdf->def.urdf_file, def, out, urdf->document.error);
}

void cw_urdf_warn(const cw_urdf *urdf)
{
    if (!urdf->def.warn)
        return;
    CW_FOR_CHILDREN (link, urdf->document.root, "link") {
        const char *name = cw_xml_attribute(link, "name");
        if (urdf->links[cw_urdf_find_link(urdf, name)].geometry == CW_LINK_COLLISION)
            continue;
        cw_error warning;
        (void)CW_FAIL_AT((&(cw_lines){.path = urdf->def.urdf_file, .number = link->line}), &warning,
                         CW_OK, "link '%s' has a <visual> but no <collision>, so it is %s", name,
                         urdf->def.ignore_visuals ? "not checked"
                                                  : "checked against the world alone");
        urdf->def.warn(urdf->def.warn_context, warning.message);
    }
}

static cw_status read_files(cw_urdf *urdf, cw_error *error)
{
    CW_TRY(cw_document_read(&urdf->document, urdf->def.urdf_file, error));
    CW_TRY(read_tree(urdf));
    urdf->may_touch = calloc(urdf->link_count * urdf->link_count, sizeof *urdf->may_touch);
    urdf->kept_apart = calloc((size_t)CW_MAX_PARTS * CW_MAX_PARTS, sizeof *urdf->kept_apart);
    if (!urdf->may_touch || !urdf->kept_apart)
        return CW_OUT_OF_MEMORY(error, "reading a URDF");
    CW_TRY(urdf->def.srdf_file ? cw_srdf_read(urdf) : cw_urdf_allow_neighbours(urdf));
    CW_TRY(name_parts(urdf));
    CW_TRY(keep_pairs(urdf));
    CW_TRY(cw_urdf_place_root(urdf));
    return cw_urdf_hold_joints(urdf);
}

static cw_status read_def(const cw_urdf_def *theirs, cw_urdf_def *def, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_urdf_def, theirs, error);
    *def = *theirs;
    if ((unsigned)def->gltf_up > CW_GLTF_UP_Z)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "cw_urdf_def has an unknown gltf_up");
    if (def->group && !def->srdf_file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the group '%s' needs an SRDF", def->group);
    for (size_t i = 0; i < def->held_count; i++)
        if (!def->held || !def->held[i].name || !(fabs(def->held[i].value) <= CW_MAX_COORDINATE))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "held joint %zu needs a name and a finite value", i);
    for (size_t i = 0; i < def->moved_count; i++)
        if (!def->moved || !def->moved[i])
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "moved joint %zu needs a name", i);
    if (def->base && !is_pose(def->base))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the base needs a position in range, and a quaternion of unit length");
    return CW_OK;
}

cw_status cw_urdf_open(const cw_urdf_def *def, cw_urdf **out, cw_error *error)
{
    cw_urdf *urdf = *out = calloc(1, sizeof *urdf);
    if (!urdf)
        return CW_OUT_OF_MEMORY(error, "reading a URDF");
    CW_TRY(read_def(def, &urdf->def, error));
    return read_files(urdf, error);
}

void cw_urdf_close(cw_urdf *urdf)
{
    if (!urdf)
        return;
    for (size_t i = 0; i < urdf->part_count; i++)
        free(urdf->part_names[i]);
    for (size_t i = 0; i < CW_MAX_LINKS; i++)
        free(urdf->variable_names[i]);
    cw_urdf_free_parts(urdf);
    free(urdf->pairs);
    free(urdf->kept_apart);
    free(urdf->world_frame);
    free(urdf->virtual_joint);
    cw_xml_free(urdf->document.root);
    free(urdf->may_touch);
    free(urdf);
}
