/* Small mesh files, made in memory and read through a scratch file. */
#ifndef TESTS_IO_MESH_SAMPLES_H
#define TESTS_IO_MESH_SAMPLES_H

#include "support/runner.h"

#include <clearway/mesh_file.h>

typedef struct sample {
    const char *name; /* of its file */
    size_t size;
    char bytes[8192];
} sample;

enum {
    SQUARE_COUNT = 9,
    SQUARE_DAE = 6,
    SQUARE_GLTF = 7,
    SQUARE_GLB = 8
};

/* The square from (0, 0, -3) to (2, 2, -3), facing +z, in each format. */
sample square_sample(int which);

sample text_sample(const char *name, const char *text);

void append_text(sample *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Replaces the first `old`, which must be there. */
void replace(sample *file, const char *old, const char *fresh);

cw_status try_reading(const sample *file, const cw_mesh_file_def *def, cw_mesh_file **out,
                      cw_error *error);

/* Reads a file that must be good. The mesh lasts until the next call. */
cw_mesh_def mesh_of(const sample *file, const cw_mesh_file_def *def);

/* Fails unless reading gives `status` and a message with the file's name and `words`. */
void assert_refused(const sample *file, cw_status status, const char *words);

const double *corner_of(const cw_mesh_def *mesh, size_t triangle, int corner);

/* The area of a triangle as seen from +z; negative if it faces away. */
double area_from_above(const cw_mesh_def *mesh, size_t triangle);

#endif
