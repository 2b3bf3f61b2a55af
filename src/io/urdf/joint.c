/* A URDF's <joint> elements. */
#include "io/urdf/urdf.h"

#include <string.h>

/* MoveIt slides a prismatic joint by its value times the axis as written, and other tools by its
 * value. An axis that was rounded may set them apart by this many metres at the end of travel, and
 * by this share of the travel. */
#define MOST_SLIDE_ERROR 1e-4
#define MOST_AXIS_ERROR 1e-3
#define LONGEST_TRAVEL 1e3 /* in metres, of a joint without limits */

static cw_status read_end(const cw_document *document, const cw_xml *joint, const char *tag,
                          const char **link)
{
    const cw_xml *end;
    CW_TRY(cw_document_child(document, joint, tag, true, &end));
    return cw_document_text(document, end, "link", link);
}

static cw_status read_limits(const cw_document *document, const cw_xml *joint, cw_link_def *link)
{
    const cw_xml *limit;
    CW_TRY(cw_document_child(document, joint, "limit", !link->mimics, &limit));
    if (!limit)
        return CW_OK;
    CW_TRY(cw_document_limit(document, limit, "lower", &link->lower));
    CW_TRY(cw_document_limit(document, limit, "upper", &link->upper));
    if (link->lower > link->upper && !link->mimics)
        return CW_REFUSE(document, limit, CW_ERROR_FORMAT,
                         "joint '%s' cannot have the limits %g and %g", link->joint, link->lower,
                         link->upper);
    return CW_OK;
}

/* A velocity of 0, which exporters write when they know none, is no limit. */
static cw_status read_velocity(const cw_document *document, const cw_xml *joint, cw_link_def *link)
{
    const cw_xml *limit = cw_xml_child(joint, "limit");
    double velocity = 0;
    if (limit)
        CW_TRY(cw_document_limit(document, limit, "velocity", &velocity));
    link->max_velocity = isfinite(velocity) ? fabs(velocity) : 0;
    return CW_OK;
}

/* MoveIt narrows a joint's range to its soft limits. Published
 * problems go past them, so they are only stated. */
static cw_status note_soft_limits(const cw_document *document, const cw_xml *joint,
                                  cw_link_def *link)
{
    const cw_xml *safety = cw_xml_child(joint, "safety_controller");
    double lower = link->lower, upper = link->upper;
    if (safety) {
        CW_TRY(cw_document_limit(document, safety, "soft_lower_limit", &lower));
        CW_TRY(cw_document_limit(document, safety, "soft_upper_limit", &upper));
    }
    link->limits_left_out = lower > link->lower || upper < link->upper;
    return CW_OK;
}

/* A mimic is taken to travel a metre. */
static cw_status require_unit_axis(const cw_document *document, const cw_xml *axis,
                                   const cw_link_def *link)
{
    const double *xyz = link->axis;
    const double length = hypot(hypot(xyz[0], xyz[1]), xyz[2]), off = fabs(length - 1);
    const double travel = link->mimics ? 1 : fmin(fmax(-link->lower, link->upper), LONGEST_TRAVEL);
    if (off <= MOST_AXIS_ERROR && off * travel <= MOST_SLIDE_ERROR)
        return CW_OK;
    return CW_REFUSE(
        document, axis, CW_ERROR_FORMAT,
        "the axis of the prismatic joint '%s' has length %.9g, and tools disagree on how "
        "far it then slides: write it with length 1, as \"%.9g %.9g %.9g\"",
        link->joint, length, xyz[0] / length, xyz[1] / length, xyz[2] / length);
}

static cw_status read_movement(const cw_document *document, const cw_xml *joint, cw_link_def *link)
{
    const cw_xml *axis, *mimic;
    memcpy(link->axis, (const double[]){1, 0, 0}, sizeof link->axis);
    CW_TRY(cw_document_child(document, joint, "axis", false, &axis));
    CW_TRY(cw_document_numbers(document, axis, "xyz", false, 3, link->axis));
    if (link->axis[0] == 0 && link->axis[1] == 0 && link->axis[2] == 0)
        return CW_REFUSE(document, axis, CW_ERROR_FORMAT, "joint '%s' has an axis of length 0",
                         link->joint);
    CW_TRY(cw_document_child(document, joint, "mimic", false, &mimic));
    if (mimic)
        CW_TRY(cw_document_text(document, mimic, "joint", &link->mimics));
    CW_TRY(cw_document_numbers(document, mimic, "multiplier", false, 1, &link->multiplier));
    CW_TRY(cw_document_numbers(document, mimic, "offset", false, 1, &link->offset));
    CW_TRY(read_velocity(document, joint, link));
    if (link->kind != CW_JOINT_CONTINUOUS) {
        CW_TRY(read_limits(document, joint, link));
        CW_TRY(note_soft_limits(document, joint, link));
    }
    return link->kind == CW_JOINT_PRISMATIC && axis ? require_unit_axis(document, axis, link)
                                                    : CW_OK;
}

/* The URDF's specification takes a planar joint's axis as its normal. MoveIt and Pinocchio always
 * take z, and so must a file that gives none mean. */
static cw_status read_multi_dof(const cw_document *document, const cw_xml *joint, cw_link_def *link)
{
    const cw_xml *axis = NULL, *mimic = cw_xml_child(joint, "mimic");
    double normal[3] = {0, 0, 1};
    if (mimic)
        return CW_REFUSE(document, mimic, CW_ERROR_UNSUPPORTED,
                         "joint '%s' has several values, and cannot mimic another", link->joint);
    if (link->multi_dof_kind == CW_MULTI_DOF_PLANAR)
        CW_TRY(cw_document_child(document, joint, "axis", false, &axis));
    CW_TRY(cw_document_numbers(document, axis, "xyz", false, 3, normal));
    if (axis && (normal[0] != 0 || normal[1] != 0 || !(normal[2] > 0)))
        return CW_REFUSE(
            document, axis, CW_ERROR_UNSUPPORTED,
            "the axis of the planar joint '%s' is not z, and tools disagree on its "
            "plane then: write \"0 0 1\", and turn the plane with the joint's <origin>",
            link->joint);
    link->multi_dof_joint = link->joint;
    return CW_OK;
}

cw_status cw_urdf_read_joint(const cw_document *document, const cw_xml *joint, cw_link_def *link)
{
    static const char *const kinds[] = {"fixed", "revolute", "continuous", "prismatic", NULL};
    const char *type;
    CW_TRY(cw_document_text(document, joint, "name", &link->joint));
    CW_TRY(cw_document_text(document, joint, "type", &type));
    const int kind = cw_span_find(cw_span_of(type), kinds);
    const int multi_dof = cw_span_find(cw_span_of(type), CW_WORDS("planar", "floating"));
    if (kind < 0 && multi_dof < 0)
        return CW_REFUSE(document, joint, CW_ERROR_UNSUPPORTED,
                         "joint '%s' is %s, but must be revolute, continuous, prismatic, fixed, "
                         "planar or floating",
                         link->joint, type);
    link->kind = kind < 0 ? CW_JOINT_FIXED : (cw_joint_kind)kind;
    CW_TRY(read_end(document, joint, "parent", &link->parent));
    CW_TRY(read_end(document, joint, "child", &link->name));
    CW_TRY(cw_document_origin(document, joint, link->origin));
    if (multi_dof >= 0) {
        link->multi_dof_kind = (cw_multi_dof_kind)multi_dof;
        return read_multi_dof(document, joint, link);
    }
    return link->kind == CW_JOINT_FIXED ? CW_OK : read_movement(document, joint, link);
}
