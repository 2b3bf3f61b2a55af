#include "io/path/names.h"

#include "io/path/rotation.h"

#include <string.h>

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
    layout->arm = layout->joints ? robot : NULL;
    for (size_t i = 0; i < layout->dof && layout->joints; i++) {
        cw_coordinate coordinate = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &coordinate, NULL);
        layout->names[i] = coordinate.name;
        layout->quantities[i] = quantity_of_joint(robot, coordinate.name);
    }
}

bool cw_layout_find_joint(const cw_layout *layout, cw_span name, cw_link_def *link)
{
    const size_t length = (size_t)(name.end - name.at);
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    for (size_t i = 0; layout->arm && cw_robot_get_link(layout->arm, i, link, NULL) == CW_OK; i++)
        if (link->kind != CW_JOINT_FIXED && strlen(link->joint) == length &&
            memcmp(link->joint, name.at, length) == 0)
            return true;
    return false;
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

const char *cw_layout_describe(const cw_layout *layout, char *zeroed, size_t size)
{
    FILE *stream = fmemopen(zeroed, size - 1, "w");
    if (!stream)
        return zeroed;
    for (size_t i = 0; i < layout->dof; i++) {
        (void)fputs(i ? " " : "", stream);
        cw_name_write(stream, layout->names[i]);
    }
    if (fclose(stream) != 0)
        memcpy(zeroed + size - sizeof "...", "...", sizeof "...");
    return zeroed;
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

static bool is_in_any_case(cw_span field, const char *name)
{
    for (; field.at < field.end && cw_lower_case(*field.at) == cw_lower_case(*name); name++)
        field.at++;
    return field.at == field.end && !*name;
}

/* The layout's dof if there is no such name, or several that differ from `name` only by case. */
static size_t find_name(const cw_layout *layout, cw_span name)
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

/* Of the character that starts at `at`: '0' for a digit, 'a' and 'A' for letters, 'W' for those of
 * Asian scripts, '$' for a symbol such as a degree sign, and ' ' for the rest of ASCII. */
static char class_of(const char *at)
{
    const unsigned char c = (unsigned char)*at;
    if (c >= 0x80)
        return c <= 0xc2 || c == 0xef ? (strncmp(at, "µ", 2) ? '$' : 'a') : c < 0xe0 ? 'a' : 'W';
    return c >= 'a' && c <= 'z'   ? 'a'
           : c >= 'A' && c <= 'Z' ? 'A'
           : c >= '0' && c <= '9' ? '0'
                                  : ' ';
}

bool cw_name_next_word(cw_span *rest, cw_span *word)
{
    while (rest->at < rest->end && class_of(rest->at) == ' ')
        rest->at++;
    word->at = rest->at;
    for (char before = 0; rest->at < rest->end && before != '$';) {
        const char class = class_of(rest->at);
        if (before && class != before && !(before == 'A' && class == 'a'))
            break;
        before = class;
        const bool wide = *rest->at++ & 0x80;
        while (wide && rest->at < rest->end && (*rest->at & 0xc0) == 0x80)
            rest->at++;
    }
    word->end = rest->at;
    return word->at < word->end;
}

/* The coordinate that a rigid robot's column names, as "goal_position.x" and "qw1" do; or "". */
static const char *rigid_name(cw_span name, int *mark)
{
    const char *const *names = CW_WORDS("x", "y", "z", "qx", "qy", "qz", "qw", "yaw");
    enum {
        QX = 3,
        QW = 6,
        YAW
    };
    int found = -1;
    bool turn = false, position = false;
    for (cw_span word; cw_name_next_word(&name, &word);) {
        word.at += CW_IS_ONE_OF(word, "px", "py", "pz", "tx", "ty", "tz");
        const int named = CW_IS_ONE_OF(word, "theta", "heading") ? YAW
                          : cw_span_is(word, "w")                ? QW
                                                                 : cw_span_find(word, names);
        if (named >= 0 && found < 0)
            found = named;
        else if (class_of(word.at) == '0' && word.end == word.at + 1)
            *mark = *word.at - '0';
        else if (CW_IS_ONE_OF(word, "from", "start", "a"))
            *mark = 0;
        else if (CW_IS_ONE_OF(word, "to", "goal", "end", "b"))
            *mark = LAST_MARK;
        else if (CW_IS_ONE_OF(word, "q", "quat", "quaternion", "ori", "orientation", "rot",
                              "rotation"))
            turn = true;
        else if (CW_IS_ONE_OF(word, "p", "t", "pos", "position", "translation"))
            position = true;
        else if (!CW_IS_ONE_OF(word, "pose", "transform", "field"))
            return "";
    }
    found += turn && found >= 0 && found < QX ? QX : 0;
    return found < 0 || (position && found >= QX) ? "" : names[found];
}

static size_t find_coordinate(const cw_layout *layout, cw_span name, int *mark)
{
    return find_name(layout, layout->joints ? name : cw_span_of(rigid_name(name, mark)));
}

/* Reads what follows "_vel" or "_acc": nothing, or a unit such as " (deg/s)" or "[m/s^2]". */
static bool read_rate_unit(cw_span text, cw_column *column)
{
    while (text.at < text.end && strchr(" _([", *text.at))
        text.at++;
    while (text.at < text.end && strchr(" )]", text.end[-1]))
        text.end--;
    const cw_span above = cw_span_before(text, '/'), below = {above.end, text.end};
    column->unit = cw_unit_find(above);
    if (text.at == text.end)
        return true;
    return column->unit && (column->kind == CW_COLUMN_VELOCITY
                                ? CW_IS_ONE_OF(below, "/s", "/sec")
                                : CW_IS_ONE_OF(below, "/s2", "/s^2", "/s²", "/s/s", "/sec^2"));
}

const cw_unit *cw_rate_unit(cw_span text, cw_column_kind kind)
{
    cw_column column = {.kind = kind};
    return read_rate_unit(text, &column) ? column.unit : NULL;
}

/* A column such as "elbow_vel" or "x_acc (m/s^2)". */
static bool is_rate(const cw_layout *layout, cw_span name, cw_column *column)
{
    for (const char *at = name.end; at-- > name.at;) {
        if (*at != '_')
            continue;
        cw_span word = {at + 1, at + 1};
        while (word.end < name.end && !strchr(" _([", *word.end))
            word.end++;
        const int found = cw_span_find(word, CW_WORDS("vel", "velocity", "acc", "acceleration"));
        if (found < 0)
            continue;
        *column = (cw_column){.kind = found < 2 ? CW_COLUMN_VELOCITY : CW_COLUMN_ACCELERATION,
                              .mark = NO_MARK};
        column->coordinate = find_coordinate(layout, (cw_span){name.at, at}, &column->mark);
        if (column->coordinate == layout->dof)
            return false;
        column->quantity = layout->quantities[column->coordinate];
        return read_rate_unit((cw_span){word.end, name.end}, column);
    }
    return false;
}

cw_column cw_column_named(const cw_layout *layout, cw_span name)
{
    cw_column column = {.mark = NO_MARK}, rate;
    const cw_span whole = name;
    if (cw_rotation_column(layout, name, &column))
        return column;
    /* A joint's own name may end as a unit does. */
    if (!layout->joints || find_name(layout, name) == layout->dof)
        column.unit = cw_unit_take(&name);
    const size_t found = find_coordinate(layout, name, &column.mark);
    if (found < layout->dof) {
        column.kind = CW_COLUMN_COORDINATE;
        column.coordinate = found;
        column.quantity = layout->quantities[found];
    } else if (!layout->timed && is_rate(layout, whole, &rate)) {
        column = rate;
    } else if (CW_IS_ONE_OF(name, "t", "time", "times", "stamp", "timestamp", "time_from_start")) {
        column.kind = CW_COLUMN_TIME;
        column.quantity = CW_QUANTITY_TIME;
    } else if (CW_IS_ONE_OF(name, "", "unnamed: 0", "index", "idx", "id", "no", "no.", "nr", "nr.",
                            "row", "step", "point", "waypoint")) {
        column.kind = CW_COLUMN_INDEX;
    }
    return column;
}
