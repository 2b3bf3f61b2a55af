#include "io/urdf/document.h"

#include <clearway/shape.h>

#include <math.h>
#include <string.h>

#define EXPAND_IT                                                                                  \
    "is unexpanded xacro: run 'xacro FILE -o OUT' first, and give OUT. Without ROS, the Python "   \
    "package expands it: see clearway.expand_xacro"

/* Early xacro had no prefix. */
static bool is_xacro(const cw_xml *element, const cw_xml *root)
{
    static const char *const bare[] = {"include", "macro", "property", "if", "unless", NULL};
    return strncmp(element->name, "xacro:", strlen("xacro:")) == 0 ||
           (element->parent == root && cw_span_find(cw_span_of(element->name), bare) >= 0);
}

/* Names the other formats that describe robots, whatever the file is called. */
static cw_status require_robot(const cw_document *document)
{
    const cw_xml *root = document->root;
    if (cw_xml_is(root, "mujoco") || cw_xml_is(root, "mujocoinclude"))
        return CW_REFUSE(document, root, CW_ERROR_UNSUPPORTED,
                         "this is MuJoCo's MJCF, which is not read: give the URDF that the model "
                         "was made from, or convert it to a URDF first");
    if (cw_xml_is(root, "sdf") || cw_xml_is(root, "gazebo"))
        return CW_REFUSE(document, root, CW_ERROR_UNSUPPORTED,
                         "this is Gazebo's SDF, which is not read: give the URDF that the model "
                         "was made from, or convert it to a URDF first");
    for (const cw_xml *element = root->following; element; element = element->following)
        if (is_xacro(element, root))
            return CW_REFUSE(document, element, CW_ERROR_FORMAT, "<%s> " EXPAND_IT, element->name);
    if (strcmp(root->name, "robot") != 0)
        return CW_REFUSE(document, root, CW_ERROR_FORMAT, "the file holds <%s>, not <robot>",
                         root->name);
    return CW_OK;
}

cw_status cw_document_read(cw_document *document, const char *path, cw_error *error)
{
    *document = (cw_document){.path = path, .error = error};
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    const cw_status status = cw_xml_parse(&file, &document->root, error);
    cw_file_free(&file);
    CW_TRY(status);
    return require_robot(document);
}

const cw_xml *cw_document_next(const cw_xml *element)
{
    const cw_xml *next = element->sibling;
    while (next && !cw_xml_is(next, element->name))
        next = next->sibling;
    return next;
}

size_t cw_document_count(const cw_xml *element, const char *tag)
{
    size_t count = 0;
    CW_FOR_CHILDREN (child, element, tag)
        count++;
    return count;
}

cw_status cw_document_child(const cw_document *document, const cw_xml *element, const char *tag,
                            bool needed, const cw_xml **child)
{
    *child = cw_xml_child(element, tag);
    if (*child ? !cw_document_next(*child) : !needed)
        return CW_OK;
    const char *name = cw_xml_attribute(element, "name");
    return CW_REFUSE(document, element, CW_ERROR_FORMAT, "<%s>%s%s has %s <%s>", element->name,
                     name[0] ? " " : "", name, *child ? "more than one" : "no", tag);
}

cw_status cw_document_text(const cw_document *document, const cw_xml *element, const char *key,
                           const char **text)
{
    *text = cw_xml_attribute(element, key);
    if (!**text)
        return CW_REFUSE(document, element, CW_ERROR_FORMAT, "<%s> has no '%s'", element->name,
                         key);
    if (strstr(*text, "${") || strstr(*text, "$("))
        return CW_REFUSE(document, element, CW_ERROR_FORMAT, "%s=\"%.80s\" " EXPAND_IT, key, *text);
    return CW_OK;
}

cw_status cw_document_numbers(const cw_document *document, const cw_xml *element, const char *key,
                              bool needed, int count, double *values)
{
    if (!needed && !cw_xml_attribute(element, key)[0])
        return CW_OK;
    const char *text;
    CW_TRY(cw_document_text(document, element, key, &text));
    cw_span rest = cw_span_of(text), word;
    int found = 0;
    while (found < count && cw_span_word(&rest, &word) && cw_span_double(word, &values[found]) &&
           fabs(values[found]) <= CW_MAX_COORDINATE)
        found++;
    if (found < count || cw_span_word(&rest, &word))
        return CW_REFUSE(document, element, CW_ERROR_FORMAT,
                         "%s=\"%.80s\" of <%s> must be %d finite number%s, at most %g in size", key,
                         text, element->name, count, count == 1 ? "" : "s parted by blanks",
                         CW_MAX_COORDINATE);
    return CW_OK;
}

cw_status cw_document_limit(const cw_document *document, const cw_xml *limit, const char *key,
                            double *value)
{
    if (!cw_xml_attribute(limit, key)[0])
        return CW_OK;
    const char *text;
    CW_TRY(cw_document_text(document, limit, key, &text));
    cw_span rest = cw_span_of(text), word;
    if (!cw_span_word(&rest, &word) || !cw_span_double(word, value) || isnan(*value) ||
        cw_span_word(&rest, &word))
        return CW_REFUSE(document, limit, CW_ERROR_FORMAT, "%s=\"%.80s\" of <%s> must be a number",
                         key, text, limit->name);
    return CW_OK;
}

cw_status cw_document_origin(const cw_document *document, const cw_xml *element, double pose[7])
{
    const cw_xml *origin;
    double rpy[3] = {0, 0, 0};
    pose[0] = pose[1] = pose[2] = 0;
    CW_TRY(cw_document_child(document, element, "origin", false, &origin));
    CW_TRY(cw_document_numbers(document, origin, "xyz", false, 3, pose));
    CW_TRY(cw_document_numbers(document, origin, "rpy", false, 3, rpy));

    /* Roll about x, then pitch about y, then yaw about z, all of them the parent's axes. */
    const double sr = sin(rpy[0] / 2), sp = sin(rpy[1] / 2), sy = sin(rpy[2] / 2);
    const double cr = cos(rpy[0] / 2), cp = cos(rpy[1] / 2), cy = cos(rpy[2] / 2);
    pose[3] = sr * cp * cy - cr * sp * sy;
    pose[4] = cr * sp * cy + sr * cp * sy;
    pose[5] = cr * cp * sy - sr * sp * cy;
    pose[6] = cr * cp * cy + sr * sp * sy;
    if (origin && cw_xml_attribute(origin, "rpy")[0] && cw_xml_attribute(origin, "quat_xyzw")[0])
        return CW_REFUSE(document, origin, CW_ERROR_FORMAT, "<origin> has both rpy and quat_xyzw");
    return cw_document_numbers(document, origin, "quat_xyzw", false, 4, pose + 3);
}
