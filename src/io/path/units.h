/* The units that a table's text may name. */
#ifndef CW_IO_PATH_UNITS_H
#define CW_IO_PATH_UNITS_H

#include "io/text.h"

typedef enum cw_quantity {
    CW_QUANTITY_NONE, /* part of a quaternion, or an index */
    CW_QUANTITY_LENGTH,
    CW_QUANTITY_ANGLE,
    CW_QUANTITY_TIME
} cw_quantity;

/* A value, times `multiplier` and over `divisor`, is in metres, radians or seconds. */
typedef struct cw_unit {
    cw_quantity quantity;
    double multiplier; /* 0 if its size is unknown, as that of an encoder's tick is */
    double divisor;
    const char *const *spellings;
} cw_unit;

/* The unit that `word` spells, in either case; NULL if none. */
const cw_unit *cw_unit_find(cw_span word);

/* Takes a unit off the end of a name such as "yaw (deg)", "x[mm]" or "elbow_deg". If there is none,
 * it gives NULL and leaves the name. */
const cw_unit *cw_unit_take(cw_span *name);

/* Whether values in `unit`, which may be NULL, are in metres, radians or seconds as they stand. */
static inline bool cw_unit_is_si(const cw_unit *unit)
{
    return !unit || unit->multiplier == unit->divisor;
}

#endif
