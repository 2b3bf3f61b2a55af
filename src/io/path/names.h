/* What the name of one column says. */
#ifndef CW_IO_PATH_NAMES_H
#define CW_IO_PATH_NAMES_H

#include "io/path/units.h"

#include <clearway/arm.h>

#include <stdio.h>

#define CW_IS_ONE_OF(word, ...) (cw_span_find(word, CW_WORDS(__VA_ARGS__)) >= 0)

enum {
    CW_ORDERS = 3 /* position, velocity and acceleration */
};

/* What a table's rows are to become. */
typedef struct cw_layout {
    size_t dof;
    size_t per_row; /* states */
    const char *names[CW_MAX_JOINTS];
    cw_quantity quantities[CW_MAX_JOINTS];
    bool joints;         /* the names are an arm's, and not x, y, z, qx, qy, qz, qw or yaw */
    bool metres;         /* lengths are in metres, and not in the unknown unit of some meshes */
    bool timed;          /* a row is a camera's pose, and may have a time */
    bool trajectory;     /* a header may name a time, and then velocities and accelerations */
    const cw_robot *arm; /* NULL unless `joints` */
} cw_layout;

extern const cw_layout cw_layout_planar, cw_layout_rigid;

/* The names live as long as the robot. */
void cw_layout_of_robot(cw_layout *layout, const cw_robot *robot, size_t per_row);

/* Whether a coordinate may have a velocity: a rigid body's turning has none. */
static inline bool cw_layout_is_curved(const cw_layout *layout, size_t coordinate)
{
    return layout->joints || layout->quantities[coordinate] == CW_QUANTITY_LENGTH;
}

/* Finds an arm's joint that is not fixed, even one that is no part of its state. */
bool cw_layout_find_joint(const cw_layout *layout, cw_span name, cw_link_def *link);

/* The names as a header has them, cut short if they are long, until the end of the statement. */
#define CW_LAYOUT_NAMES(layout) cw_layout_describe(layout, (char[380]){0}, 380)
const char *cw_layout_describe(const cw_layout *layout, char *zeroed, size_t size);

typedef enum cw_column_kind {
    CW_COLUMN_UNKNOWN,
    CW_COLUMN_COORDINATE,
    CW_COLUMN_VELOCITY, /* its unit is that of the coordinate, each second */
    CW_COLUMN_ACCELERATION,
    CW_COLUMN_ROTATION, /* part of a quaternion that gives the coordinate: see rotation.h */
    CW_COLUMN_TIME,
    CW_COLUMN_INDEX /* the rows' numbers, which are dropped */
} cw_column_kind;

typedef struct cw_column {
    cw_column_kind kind;
    size_t coordinate;
    int component; /* of a rotation */
    size_t state;  /* in the row */
    int mark;      /* as in x0 and x1, or from_x and to_x: the earlier state's is less */
    cw_quantity quantity;
    const cw_unit *unit; /* NULL if the name gives none */
} cw_column;

/* All of a column but its state, which depends on the other columns. */
cw_column cw_column_named(const cw_layout *layout, cw_span name);

/* The unit above the stroke in a velocity's "deg/s" or an acceleration's "[m/s^2]", or NULL. */
const cw_unit *cw_rate_unit(cw_span text, cw_column_kind kind);

static inline char cw_lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* Takes the next word or number off `rest`: "rotW_2°" has "rot", "W", "2" and "°". */
bool cw_name_next_word(cw_span *rest, cw_span *word);

/* Writes a joint's name as one field: bytes that mean something in a table become %XX. */
void cw_name_write(FILE *stream, const char *name);

#endif
