#include "io/path/names.h"

#include <string.h>

#define IS_ONE_OF(word, ...) (cw_span_find(word, CW_WORDS(__VA_ARGS__)) >= 0)

enum {
    NO_MARK = -1,
    LAST_MARK = 10 /* after every digit */
};

const cw_layout cw_layout_planar = {
    .dof = 3,
    .per_row = 1,
    .names = {"x", "y", "yaw"},
    .quantities = {CW_QUANTITY_LENGTH, CW_QUANTITY_LENGTH, CW_QUANTITY_ANGLE}};

const cw_layout cw_layout_rigid = {
    .dof = 7,
    .per_row = 1,
    .names = {"x", "y", "z", "qx", "qy", "qz", "qw"},
    .quantities = {CW_QUANTITY_LENGTH, CW_QUANTITY_LENGTH, CW_QUANTITY_LENGTH}};

static cw_quantity quantity_of_joint(const cw_robot *arm, const char *joint)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(arm, i, &link, NULL) == CW_OK; i++)
        if (link.kind == CW_JOINT_PRISMATIC && strcmp(link.joint, joint) == 0)
            return CW_QUANTITY_LENGTH;
    return CW_QUANTITY_ANGLE;
}

void cw_layout_of_robot(cw_layout *layout, const cw_robot *robot, size_t per_row)
{
    const cw_motion motion = cw_robot_motion(robot);
    *layout = motion == CW_MOTION_PLANAR ? cw_layout_planar : cw_layout_rigid;
    layout->dof = cw_robot_dof(robot);
    layout->per_row = per_row;
    layout->joints = layout->metres = motion == CW_MOTION_JOINTS;
    for (size_t i = 0; i < layout->dof && layout->joints; i++) {
        cw_coordinate coordinate = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &coordinate, NULL);
        layout->names[i] = coordinate.name;
        layout->quantities[i] = quantity_of_joint(robot, coordinate.name);
    }
}

/* Spells one byte of a name. Those from U+0080 to U+00BF hold controls and the no-break space. */
static const char *spell(const char *name, const char *at, char text[4])
{
    const unsigned char c = (unsigned char)*at;
    const bool special = c <= ' ' || strchr("\"#%'(),:;=[]\x7f\xc2", c) ||
                         (at > name && (unsigned char)at[-1] == 0xc2);
    (void)snprintf(text, 4, special ? "%%%02X" : "%c", c);
    return text;
}

void cw_name_write(FILE *stream, const char *name)
{
    if (!*name)
        (void)fputs("\"\"", stream);
    char text[4];
    for (const char *at = name; *at; at++)
        (void)fputs(spell(name, at, text), stream);
}

void cw_layout_describe(const cw_layout *layout, char *text, size_t size)
{
    memset(text, 0, size);
    FILE *stream = fmemopen(text, size - 1, "w");
    if (!stream)
        return;
    for (size_t i = 0; i < layout->dof; i++) {
        (void)fputs(i ? " " : "", stream);
        cw_name_write(stream, layout->names[i]);
    }
    if (fclose(stream) != 0)
        memcpy(text + size - sizeof "...", "...", sizeof "...");
}

static bool is_as_written(cw_span field, const char *name)
{
    char text[4];
    if (!cw_span_holds(field, '%'))
        return false;
    for (const char *at = name; *at; at++)
        for (const char *byte = spell(name, at, text); *byte; byte++)
            if (field.at == field.end || *field.at++ != *byte)
                return false;
    return field.at == field.end;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_in_any_case(cw_span field, const char *name)
{
    for (; field.at < field.end && lower_case(*field.at) == lower_case(*name); name++)
        field.at++;
    return field.at == field.end && !*name;
}

/* The layout's dof if there is no such joint, or several that differ from `name` only by case. */
static size_t find_joint(const cw_layout *layout, cw_span name)
{
    size_t exact = layout->dof, alike = layout->dof, alike_count = 0;
    for (size_t i = 0; i < layout->dof; i++) {
        if (is_as_written(name, layout->names[i]))
            return i;
        if (!is_in_any_case(name, layout->names[i]))
            continue;
        alike = alike_count++ ? layout->dof : i;
        if (memcmp(name.at, layout->names[i], (size_t)(name.end - name.at)) == 0)
            exact = i;
    }
    return exact < layout->dof ? exact : alike;
}

typedef enum byte_class {
    PUNCTUATION,
    DIGIT,
    LETTER,
    NOT_ASCII
} byte_class;

static byte_class class_of(char c)
{
    if (c >= '0' && c <= '9')
        return DIGIT;
    if ((unsigned char)c > 127)
        return NOT_ASCII;
    return lower_case(c) >= 'a' && lower_case(c) <= 'z' ? LETTER : PUNCTUATION;
}

bool cw_name_next_word(cw_span *rest, cw_span *word)
{
    while (rest->at < rest->end && class_of(*rest->at) == PUNCTUATION)
        rest->at++;
    word->at = rest->at;
    while (rest->at < rest->end && class_of(*rest->at) == class_of(*word->at))
        rest->at++;
    word->end = rest->at;
    return word->at < word->end;
}

/* What the words of a rigid robot's column say, as in "goal_position.x" or "qw1". */
typedef struct meaning {
    const char *coordinate; /* NULL if no word names one */
    int mark;
    bool quaternion; /* x, y and z stand for qx, qy and qz */
    bool position;   /* there is a word that suits only a position */
    bool unknown;
} meaning;

static const char *coordinate_named(cw_span word)
{
    const char *const *coordinates =
        CW_WORDS("x", "y", "z", "qx", "qy", "qz", "qw", "roll", "pitch", "yaw", "rx", "ry", "rz");
    if (IS_ONE_OF(word, "px", "py", "pz", "tx", "ty", "tz"))
        word.at++;
    if (IS_ONE_OF(word, "theta", "heading"))
        return "yaw";
    if (cw_span_is(word, "w"))
        return "qw";
    const int found = cw_span_find(word, coordinates);
    return found < 0 ? NULL : coordinates[found];
}

static void add_word(meaning *m, cw_span word)
{
    const char *coordinate = coordinate_named(word);
    if (coordinate && !m->coordinate)
        m->coordinate = coordinate;
    else if (class_of(*word.at) == DIGIT && word.end == word.at + 1)
        m->mark = *word.at - '0';
    else if (IS_ONE_OF(word, "from", "start", "a"))
        m->mark = 0;
    else if (IS_ONE_OF(word, "to", "goal", "end", "b"))
        m->mark = LAST_MARK;
    else if (IS_ONE_OF(word, "q", "quat", "quaternion", "ori", "orientation", "rot", "rotation"))
        m->quaternion = true;
    else if (IS_ONE_OF(word, "p", "t", "pos", "position", "translation"))
        m->position = true;
    else if (!IS_ONE_OF(word, "pose", "transform", "field"))
        m->unknown = true;
}

static cw_column rigid_column(const cw_layout *layout, cw_span name)
{
    meaning m = {.mark = NO_MARK};
    for (cw_span word; cw_name_next_word(&name, &word);)
        add_word(&m, word);
    if (!m.coordinate)
        return (cw_column){.kind = CW_COLUMN_UNKNOWN};
    if (m.quaternion && !m.coordinate[1])
        m.coordinate = (const char *[]){"qx", "qy", "qz"}[m.coordinate[0] - 'x'];
    const bool qualified = m.unknown || (m.position && m.coordinate[1]);
    for (size_t i = 0; i < layout->dof; i++)
        if (strcmp(layout->names[i], m.coordinate) == 0)
            return (cw_column){.kind = qualified ? CW_COLUMN_QUALIFIED : CW_COLUMN_COORDINATE,
                               .coordinate = i,
                               .mark = m.mark,
                               .quantity = layout->quantities[i]};
    return (cw_column){.kind = CW_COLUMN_FOREIGN};
}

static cw_column joint_column(const cw_layout *layout, cw_span name)
{
    const size_t joint = find_joint(layout, name);
    if (joint == layout->dof) {
        const cw_column_kind as_pose = rigid_column(&cw_layout_rigid, name).kind;
        return (cw_column){.kind = as_pose == CW_COLUMN_COORDINATE || as_pose == CW_COLUMN_FOREIGN
                                       ? CW_COLUMN_FOREIGN
                                       : CW_COLUMN_UNKNOWN};
    }
    return (cw_column){
        .kind = CW_COLUMN_COORDINATE, .coordinate = joint, .quantity = layout->quantities[joint]};
}

cw_column cw_column_named(const cw_layout *layout, cw_span name)
{
    /* A joint's own name may end as a unit does. */
    const bool whole = layout->joints && find_joint(layout, name) < layout->dof;
    const cw_unit *unit = whole ? NULL : cw_unit_take(&name);
    cw_column column = layout->joints ? joint_column(layout, name) : rigid_column(layout, name);
    column.unit = unit;
    if (column.kind != CW_COLUMN_UNKNOWN)
        return column;
    if (IS_ONE_OF(name, "t", "time", "times", "stamp", "timestamp", "time_from_start")) {
        column.kind = CW_COLUMN_TIME;
        column.quantity = CW_QUANTITY_TIME;
    } else if (IS_ONE_OF(name, "", "unnamed: 0", "index", "row", "step", "point", "waypoint")) {
        column.kind = CW_COLUMN_INDEX;
    }
    return column;
}
