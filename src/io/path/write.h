/* Writing numbers as text that reads back exactly. */
#ifndef CW_IO_PATH_WRITE_H
#define CW_IO_PATH_WRITE_H

#include <clearway/base.h>

#include <stdio.h>

typedef struct cw_number_text {
    char text[32];
} cw_number_text;

/* The fewest digits that are sure to read back as `value`: 0.1 stays "0.1". */
cw_number_text cw_number_spell(double value);

/* cw_output_write, with `write` running in the C locale. */
cw_status cw_text_write(const char *file, void (*write)(FILE *, const void *), const void *context,
                        cw_error *error);

#endif
