/* Geometry and poses that stand where nothing reads them. URDF lets a file hold any other element
 * or attribute, so one that is misspelt or misplaced is known only by what it holds. */
#include "io/urdf/urdf.h"

#include <string.h>

#define IS_LOST "so it would be left out: mend its spelling or its place, or remove it"
#define SHAPES "box sphere cylinder capsule drake:capsule mesh"

/* An element that is read. Lists are words parted by blanks. */
typedef struct element_rule {
    const char *names;
    const char *children;   /* that are read */
    const char *attributes; /* that are read, or are known to move nothing */
    int suspect_numbers;    /* another attribute with this many numbers is a size or a pose */
} element_rule;

static const element_rule rules[] = {
    {"robot", "link joint", "name version", 3},
    {"link", "collision visual", "name", 3},
    {"collision visual", "origin geometry", "name", 3},
    {"geometry", SHAPES, "name", 3},
    {"mesh", "", "name filename scale", 1},
    {SHAPES, "", "name size radius length", 1},
    {"joint", "origin parent child axis limit mimic", "name", 3},
    {"origin", "", "name xyz rpy quat_xyzw", 1},
    {"parent child", "", "link", 3},
    {"axis", "", "xyz", 1},
    {"limit", "", "lower upper effort velocity acceleration deceleration jerk", 1},
    {"mimic", "", "joint multiplier offset", 1}};

/* These are known to hold shapes or poses for other tools' purposes, as is any name with a prefix.
 */
static const char extensions[] =
    "gazebo mujoco transmission ros2_control sensor contact surface material color "
    "collision_checking self_collision_checking self_filter";

static bool is_among(const char *name, const char *list)
{
    const size_t length = strlen(name);
    for (cw_span rest = cw_span_of(list), word; cw_span_word(&rest, &word);)
        if ((size_t)(word.end - word.at) == length && memcmp(word.at, name, length) == 0)
            return true;
    return false;
}

/* 0 unless the text is nothing but numbers, which blanks or commas may part. */
static int count_numbers(const char *text)
{
    static const char separators[] = ", \t\r\n";
    int count = 0;
    for (double value; *(text += strspn(text, separators)); count++) {
        const cw_span word = {text, text + strcspn(text, separators)};
        if (!cw_span_double(word, &value))
            return 0;
        text = word.end;
    }
    return count;
}

static bool is_geometry(const cw_xml *element)
{
    return is_among(element->name, "geometry " SHAPES) || cw_xml_attribute(element, "radius")[0];
}

/* What names a joint to follow, or a link to carry, decides a pose too. */
static bool is_pose(const cw_xml *element)
{
    for (const char *key = NULL; (key = cw_xml_next_key(element, key));)
        if (is_among(key, "xyz rpy x y z roll pitch yaw") ||
            (count_numbers(cw_xml_value(key)) >= 3 && strcmp(key, "rgba") != 0))
            return true;
    return count_numbers(element->text) >= 3 ||
           (cw_xml_is(element->parent, "joint") && cw_xml_attribute(element, "joint")[0]);
}

static bool is_joint(const cw_xml *element)
{
    return cw_xml_child(element, "parent") && cw_xml_child(element, "child");
}

static bool is_collision(const cw_xml *element)
{
    return cw_xml_is(element, "collision");
}

static bool holds(const cw_xml *element, bool (*is_sought)(const cw_xml *))
{
    bool found = is_sought(element);
    for (const cw_xml *child = element->child; child && !found; child = child->sibling)
        found = !is_among(child->name, extensions) && holds(child, is_sought);
    return found;
}

/* Exporters leave these in odd places, where they move nothing however they are read. */
static bool is_null_origin(const cw_xml *element)
{
    for (const char *key = NULL; (key = cw_xml_next_key(element, key));)
        if (strpbrk(cw_xml_value(key), "123456789$"))
            return false;
    return cw_xml_is(element, "origin") && !element->child && element->text_size == 0;
}

/* What would be lost with an element that is not read, or NULL. */
static const char *loss_in(const cw_xml *element)
{
    if (is_among(element->name, "contact surface material color") && holds(element, is_geometry))
        return "geometry"; /* these describe a link's surface, and no tool looks there for more */
    if (strchr(element->name, ':') || is_among(element->name, extensions) ||
        is_null_origin(element))
        return NULL;
    if (holds(element, is_geometry))
        return "geometry";
    if (holds(element, is_joint))
        return "a joint";
    /* Beside the links, tools describe frames, cameras and loops, whose poses move no link. */
    const bool in_tree = element->parent && element->parent->parent;
    const bool may_place = in_tree ? !cw_xml_is(element, "inertial") : cw_xml_is(element, "origin");
    return may_place && holds(element, is_pose) ? "a pose" : NULL;
}

static cw_status check_unread(const cw_document *document, const cw_xml *element)
{
    const char *loss = loss_in(element);
    if (!loss)
        return CW_OK;
    return CW_REFUSE(document, element, CW_ERROR_FORMAT,
                     "<%.60s> holds %s, but a URDF has no such element %s<%s>, " IS_LOST,
                     element->name, loss, element->parent ? "in " : "after ",
                     element->parent ? element->parent->name : "/robot");
}

static cw_status check_attributes(const cw_document *document, const cw_xml *element,
                                  const element_rule *rule)
{
    if (cw_xml_is(element, "limit") && cw_xml_attribute(element, "lower")[0] &&
        cw_xml_attribute(element, "upper")[0])
        return CW_OK;
    for (const char *key = NULL; (key = cw_xml_next_key(element, key));)
        if (!strchr(key, ':') && !is_among(key, rule->attributes) &&
            count_numbers(cw_xml_value(key)) >= rule->suspect_numbers)
            return CW_REFUSE(document, element, CW_ERROR_FORMAT,
                             "<%s> has no attribute '%.60s' in a URDF, " IS_LOST, element->name,
                             key);
    if (count_numbers(element->text) >= rule->suspect_numbers)
        return CW_REFUSE(document, element, CW_ERROR_FORMAT,
                         "<%s> holds numbers as text, but a URDF has them in attributes",
                         element->name);
    return CW_OK;
}

/* Whether nothing depends on an element that URDF has. */
static bool is_idle(const cw_urdf *urdf, const cw_xml *element)
{
    const char *type = cw_xml_attribute(element->parent, "type");
    if (cw_xml_is(element, "visual"))
        return (urdf->def.ignore_visuals || cw_xml_child(element->parent, "collision")) &&
               !holds(element, is_collision);
    if (cw_xml_is(element, "limit"))
        return is_among(type, "fixed continuous");
    return is_among(element->name, "axis mimic") && is_among(type, "fixed");
}

static cw_status check_read(const cw_urdf *urdf, const cw_xml *element)
{
    const element_rule *rule = rules;
    while (!is_among(element->name, rule->names))
        rule++;
    CW_TRY(check_attributes(&urdf->document, element, rule));
    for (const cw_xml *child = element->child; child; child = child->sibling) {
        if (is_among(child->name, rule->children))
            CW_TRY(is_idle(urdf, child) ? CW_OK : check_read(urdf, child));
        else if (!cw_xml_is(element, "geometry")) /* whose reader refuses all but one known shape */
            CW_TRY(check_unread(&urdf->document, child));
    }
    return CW_OK;
}

cw_status cw_urdf_check_spelling(const cw_urdf *urdf)
{
    const cw_xml *root = urdf->document.root;
    for (const cw_xml *after = root->sibling; after; after = after->sibling)
        CW_TRY(check_unread(&urdf->document, after));
    return check_read(urdf, root);
}
