/* Writing a file whole or not at all. Each library that writes files compiles this in. */
#ifndef CW_BASE_OUTPUT_H
#define CW_BASE_OUTPUT_H

#include <clearway/base.h>

#include <stdio.h>

/* Writes the content. It need not test each write: the stream's error flag is read afterwards. */
typedef cw_status (*cw_output_writer)(FILE *stream, const void *context, cw_error *error);

/* Has `writer` fill a temporary file, which takes the place of `file` once it is on the disk.
 * Symbolic links are followed and stay, and so do the permissions. Devices, pipes and open
 * descriptors such as /dev/stdout cannot be replaced, so they are written to directly. */
cw_status cw_output_write(const char *file, cw_output_writer writer, const void *context,
                          cw_error *error);

/* CW_OK if `file` could be written now. It leaves nothing changed. */
cw_status cw_output_try(const char *file, cw_error *error);

#endif
