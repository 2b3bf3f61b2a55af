#include "io/path/units.h"

#include <math.h>
#include <string.h>

#define METRES(prefix) prefix "metre", prefix "metres", prefix "meter", prefix "meters"

static const cw_unit units[] = {
    {CW_QUANTITY_LENGTH, 1, 1, CW_WORDS("m", METRES(""))},
    {CW_QUANTITY_LENGTH, 1, 100, CW_WORDS("cm", METRES("centi"))},
    {CW_QUANTITY_LENGTH, 1, 1000, CW_WORDS("mm", METRES("milli"))},
    {CW_QUANTITY_LENGTH, 1, 1e6, CW_WORDS("µm", "microns", METRES("micro"))},
    {CW_QUANTITY_LENGTH, 254, 10000, CW_WORDS("in", "inch", "inches")},
    {CW_QUANTITY_LENGTH, 3048, 10000, CW_WORDS("ft", "feet")},
    {CW_QUANTITY_ANGLE, 1, 1, CW_WORDS("rad", "rads", "radian", "radians")},
    {CW_QUANTITY_ANGLE, 1, 1000, CW_WORDS("mrad", "milliradians")},
    {CW_QUANTITY_ANGLE, M_PI, 180,
     CW_WORDS("deg", "degs", "degree", "degrees", "degr", "degrés", "grados", "gradi", "graus",
              "graden", "grader", "dgr", "度", "°", "º", "\xb0")},
    {CW_QUANTITY_ANGLE, 2 * M_PI, 1, CW_WORDS("rev", "revolutions")},
    {CW_QUANTITY_ANGLE, 0, 1, CW_WORDS("ticks")},
    /* A grad is a 400th of a turn in English, and a degree in German. */
    {CW_QUANTITY_ANGLE, 0, 1, CW_WORDS("grad", "gon")},
    {CW_QUANTITY_TIME, 1, 1, CW_WORDS("s", "sec", "secs", "seconds")},
    {CW_QUANTITY_TIME, 1, 1e3, CW_WORDS("ms")},
    {CW_QUANTITY_TIME, 1, 1e6, CW_WORDS("us", "µs")},
    {CW_QUANTITY_TIME, 1, 1e9, CW_WORDS("ns")}};

const cw_unit *cw_unit_find(cw_span word)
{
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (cw_span_find(word, units[i].spellings) >= 0)
            return &units[i];
    return NULL;
}

static const char *back_over(cw_span span, const char *marks)
{
    while (span.end > span.at && strchr(marks, span.end[-1]))
        span.end--;
    return span.end;
}

const cw_unit *cw_unit_take(cw_span *name)
{
    static const char before_unit[] = " _/([", degree_sign[] = "°";
    const ptrdiff_t sign_size = sizeof degree_sign - 1;
    cw_span word;
    word.at = word.end = back_over(*name, " .)]");
    if (word.end - name->at > sign_size && !memcmp(word.end - sign_size, degree_sign, sign_size))
        word.at -= sign_size;
    else
        while (word.at > name->at && !strchr(before_unit, word.at[-1]))
            word.at--;
    const cw_unit *unit = word.at > name->at ? cw_unit_find(word) : NULL;
    if (unit)
        name->end = back_over((cw_span){name->at, word.at}, before_unit);
    return unit;
}
