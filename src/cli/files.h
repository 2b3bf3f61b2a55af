/* Telling what a file name leads to, so that no output replaces an input. */
#ifndef CW_CLI_FILES_H
#define CW_CLI_FILES_H

#include <stdbool.h>

/* Whether two names, either of which may be NULL, lead to one existing file. */
bool cli_same_file(const char *a, const char *b);

/* Whether two names lead to one file, which need not exist yet. */
bool cli_same_place(const char *a, const char *b);

/* Whether what is written to `file`, which may be "-", would show on standard output. */
bool cli_is_stdout(const char *file);

/* Whether `file` exists and is a mesh, by its name or that of the file that it links to. A URDF
 * may name any mesh, and no command writes one. */
bool cli_is_mesh(const char *file);

#endif
