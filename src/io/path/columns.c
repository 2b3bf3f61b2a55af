#include "io/path/columns.h"

#include "io/path/fields.h"

#include <clearway/arm.h>

#include <stdio.h>
#include <string.h>

enum {
    NO_MARK = -1,
    LAST_MARK = 10 /* after every digit */
};

/* What the words of a column's name say, as in "goal_position.x (m)" or "qw1". */
typedef struct meaning {
    const char *coordinate; /* NULL if no word names one */
    int mark;               /* which end of a motion: the lesser mark is the earlier state */
    bool quaternion;        /* x, y, z and w stand for qx, qy, qz and qw */
    bool length;            /* there is a word that suits only a position */
    bool unknown;           /* there is a word that may change the meaning, such as "deg" */
} meaning;

/* The member of `list`, which ends in NULL, that `word` is; NULL if none. */
static const char *one_of(cw_span word, const char *const *list)
{
    const int found = cw_span_find(word, list);
    return found < 0 ? NULL : list[found];
}

#define ONE_OF(word, ...) one_of(word, CW_WORDS(__VA_ARGS__))

typedef enum byte_class {
    PARTING,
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
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ? LETTER : PARTING;
}

/* Takes the next run of one class off the front of `rest`. */
static bool next_word(cw_span *rest, cw_span *word)
{
    while (rest->at < rest->end && class_of(*rest->at) == PARTING)
        rest->at++;
    word->at = rest->at;
    while (rest->at < rest->end && class_of(*rest->at) == class_of(*word->at))
        rest->at++;
    word->end = rest->at;
    return word->at < word->end;
}

static const char *coordinate_named(cw_span word)
{
    if (ONE_OF(word, "px", "py", "pz", "tx", "ty", "tz"))
        word.at++;
    if (ONE_OF(word, "theta", "heading"))
        return "yaw";
    if (cw_span_is(word, "w"))
        return "qw";
    return ONE_OF(word, "x", "y", "z", "qx", "qy", "qz", "qw", "yaw");
}

static void add_word(meaning *m, cw_span word)
{
    const char *coordinate = coordinate_named(word);
    if (coordinate && !m->coordinate)
        m->coordinate = coordinate;
    else if (class_of(*word.at) == DIGIT && word.end == word.at + 1)
        m->mark = *word.at - '0';
    else if (ONE_OF(word, "from", "start", "a"))
        m->mark = 0;
    else if (ONE_OF(word, "to", "goal", "end", "b"))
        m->mark = LAST_MARK;
    else if (ONE_OF(word, "q", "quat", "quaternion", "ori", "orientation", "rot", "rotation"))
        m->quaternion = true;
    else if (ONE_OF(word, "p", "t", "pos", "position", "translation", "m", "cm", "mm"))
        m->length = true;
    else if (!ONE_OF(word, "pose", "transform", "field", "rad", "radians"))
        m->unknown = true;
}

static meaning meaning_of(cw_span name)
{
    meaning m = {.mark = NO_MARK};
    for (cw_span word; next_word(&name, &word);)
        add_word(&m, word);
    if (m.coordinate && m.quaternion && !m.coordinate[1])
        m.coordinate = (const char *[]){"qx", "qy", "qz"}[m.coordinate[0] - 'x'];
    if (m.unknown || (m.coordinate && m.length && m.coordinate[1]))
        m.coordinate = NULL;
    return m;
}

static cw_coordinate coordinate_of(const cw_robot *robot, size_t index)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    (void)cw_robot_get_coordinate(robot, index, &coordinate, NULL);
    return coordinate;
}

/* The index of the coordinate that a column is named for, or the robot's dof if there is none. */
static size_t find_coordinate(const cw_robot *robot, cw_span name, int *mark)
{
    const size_t dof = cw_robot_dof(robot), length = (size_t)(name.end - name.at);
    const bool exactly = cw_robot_motion(robot) == CW_MOTION_JOINTS;
    const meaning m = meaning_of(exactly ? cw_span_of("") : name);
    size_t found = dof;
    for (size_t i = 0; i < dof; i++) {
        const char *own = coordinate_of(robot, i).name;
        if (strlen(own) == length && memcmp(own, name.at, length) == 0) {
            *mark = NO_MARK;
            return i;
        }
        if (m.coordinate && strcmp(own, m.coordinate) == 0)
            found = i;
    }
    *mark = m.mark;
    return found;
}

void cw_columns_describe(const cw_robot *robot, char *text, size_t size)
{
    size_t used = 0;
    for (size_t i = 0; i < cw_robot_dof(robot) && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%s", i ? " " : "",
                                 coordinate_of(robot, i).name);
}

static cw_status refuse_name(const cw_robot *robot, cw_span name, cw_error *error)
{
    char expected[200] = "";
    cw_columns_describe(robot, expected, sizeof expected);
    return CW_FAIL(error, CW_ERROR_FORMAT,
                   "the header names a column '%.*s', but a state is %s, in any order, "
                   "with angles in radians",
                   CW_SPAN_QUOTE(name), expected);
}

cw_status cw_columns_require_joints(cw_lines heading, const cw_robot *robot, cw_error *error)
{
    cw_fields names = cw_fields_of(cw_span_of(""));
    for (cw_span line; cw_fields_count(names) == 0; names = cw_fields_of(cw_span_before(line, '#')))
        if (!cw_lines_next(&heading, &line))
            return CW_OK;
    bool named[CW_MAX_JOINTS] = {false};
    for (cw_span name; cw_fields_next(&names, &name);) {
        int mark;
        const size_t index = find_coordinate(robot, name, &mark);
        if (index == cw_robot_dof(robot)) {
            const cw_status status = refuse_name(robot, name, error);
            cw_lines_locate(&heading, error);
            return status;
        }
        named[index] = true;
    }
    for (size_t i = 0; i < cw_robot_dof(robot); i++)
        if (!named[i])
            return CW_FAIL_AT(&heading, error, CW_ERROR_FORMAT, "the header lacks the joint '%s'",
                              coordinate_of(robot, i).name);
    return CW_OK;
}

/* Takes the names of all columns off the front of `names`. */
static cw_status match_names(cw_fields names, const cw_robot *robot, size_t per_row, size_t *order,
                             cw_error *error)
{
    const size_t dof = cw_robot_dof(robot);
    int last_mark = NO_MARK;
    for (size_t column = 0; column < per_row * dof; column++) {
        cw_span name = cw_span_of("");
        (void)cw_fields_next(&names, &name);
        int mark;
        const size_t first = column - column % dof, index = find_coordinate(robot, name, &mark);
        if (index == dof)
            return refuse_name(robot, name, error);
        if (column == first ? mark < last_mark : mark != last_mark)
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "column '%.*s' is out of place: a row holds all of the earlier state, "
                           "then all of the later one",
                           CW_SPAN_QUOTE(name));
        last_mark = mark;
        order[column] = first + index;
        for (size_t earlier = first; earlier < column; earlier++)
            if (order[earlier] == order[column])
                return CW_FAIL(error, CW_ERROR_FORMAT, "the header names '%s' twice in one state",
                               coordinate_of(robot, index).name);
    }
    return CW_OK;
}

/* Whether a comment is a list of the columns, as numpy.savetxt writes it, perhaps after a label
 * and a colon. If not, `order` is left spoilt. */
static bool lists_columns(cw_span comment, const cw_robot *robot, size_t per_row, size_t *order)
{
    const char *colon = memrchr(comment.at, ':', (size_t)(comment.end - comment.at));
    const cw_fields names = cw_fields_of((cw_span){colon ? colon + 1 : comment.at, comment.end});
    return cw_fields_count(names) == per_row * cw_robot_dof(robot) &&
           match_names(names, robot, per_row, order, NULL) == CW_OK;
}

/* Whether a comment says that the scalar comes first or that yaw is in degrees. */
static bool contradicts_default(cw_span comment)
{
    bool vector = false, q0 = false, yaw = false, degrees = false;
    cw_span previous = cw_span_of("");
    for (cw_span word; next_word(&comment, &word);) {
        if (class_of(*word.at) == NOT_ASCII) { /* it may be a blank or a comma, or a degree sign */
            degrees |= memmem(word.at, (size_t)(word.end - word.at), "\xc2\xb0", 2) != NULL;
            continue;
        }
        const bool numbered = cw_span_is(previous, "q");
        if (ONE_OF(word, "wxyz") || (q0 && numbered && cw_span_is(word, "3")) ||
            (!vector && ONE_OF(previous, "qw", "w") && ONE_OF(word, "qx", "x")) ||
            (ONE_OF(previous, "scalar", "qw", "w") && ONE_OF(word, "first")))
            return true;
        q0 |= numbered && cw_span_is(word, "0");
        vector |= cw_span_is(word, "qx");
        yaw |= ONE_OF(word, "yaw", "theta", "heading", "angle", "angles") != NULL;
        degrees |= ONE_OF(word, "deg", "degrees") != NULL;
        previous = word;
    }
    return yaw && degrees;
}

cw_status cw_columns_order(cw_lines heading, const cw_robot *robot, size_t per_row, size_t *order,
                           cw_error *error)
{
    cw_span listing = {NULL, NULL};
    cw_lines doubt = {.number = 0};
    for (cw_span line; cw_lines_next(&heading, &line);) {
        const cw_span header = cw_span_before(line, '#');
        if (cw_fields_count(cw_fields_of(header)) > 0) {
            const cw_status status =
                match_names(cw_fields_of(header), robot, per_row, order, error);
            if (status != CW_OK)
                cw_lines_locate(&heading, error);
            return status;
        }
        const cw_span comment = {header.end + (header.end < line.end), line.end};
        if (lists_columns(comment, robot, per_row, order))
            listing = comment;
        else if (contradicts_default(comment))
            doubt = heading;
    }
    if (doubt.number > 0)
        return CW_FAIL_AT(&doubt, error, CW_ERROR_FORMAT,
                          "this comment suggests that qw comes first or that angles are in "
                          "degrees: name the columns in a header row, and give angles in radians");
    if (listing.at && lists_columns(listing, robot, per_row, order))
        return CW_OK;
    for (size_t column = 0; column < per_row * cw_robot_dof(robot); column++)
        order[column] = column;
    return CW_OK;
}
