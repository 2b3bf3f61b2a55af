/* The triangles of a file, as its reader gathers them. */
#ifndef CW_IO_MESH_SOUP_H
#define CW_IO_MESH_SOUP_H

#include "io/text.h"

#include <clearway/shape.h>

/* An array that grows. All zeros is an empty one; free `items` when done. */
typedef struct cw_list {
    void *items;
    size_t count;
    size_t room;
} cw_list;

/* A face of more than three corners. It stands as a fan until all vertices are known. */
typedef struct cw_fan {
    uint32_t first_triangle;
    uint32_t corner_count;
} cw_fan;

typedef struct cw_soup {
    cw_lines lines; /* where the reader is; line 0 for no line */
    cw_error *error;
    cw_list vertices;  /* double[3] */
    cw_list triangles; /* uint32_t[3] */
    cw_list fans;      /* cw_fan */
    double uncertainty;
    size_t node_count; /* of a scene, each instance counted */
    bool counting;     /* a scene's meshes are being counted, and are not yet placed */
    uint64_t counted_vertices, counted_triangles;
    bool cloud; /* vertices that are not finite are skipped, so indices mean nothing */

    /* The face being read. */
    uint32_t corner_count;
    uint32_t first_corner;
    uint32_t last_corner;
} cw_soup;

/* Fails with a message that begins with the reader's file and line. */
#define CW_SOUP_FAIL(soup, status, ...)                                                            \
    CW_FAIL_AT(&(soup)->lines, (soup)->error, status, __VA_ARGS__)

#define CW_SOUP_MALFORMED(soup, ...) CW_SOUP_FAIL(soup, CW_ERROR_FORMAT, __VA_ARGS__)

#define CW_SOUP_OUT_OF_MEMORY(soup) CW_SOUP_FAIL(soup, CW_ERROR_MEMORY, "out of memory")

/* Copies an item of `size` bytes to the end of one of the reader's lists. */
cw_status cw_soup_append(cw_soup *soup, cw_list *list, const void *item, size_t size);

/* Fails if these counts are past the limits of a shape. */
cw_status cw_soup_check_counts(cw_soup *soup, uint64_t vertex_count, uint64_t triangle_count);

cw_status cw_soup_add_vertex(cw_soup *soup, const double point[3]);

/* Adds a corner to the face being read. The reader sees to it that `vertex` exists in the end. */
cw_status cw_soup_add_corner(cw_soup *soup, uint32_t vertex);

/* Ends the face. One of two corners or one is a segment or a point: a triangle without area. */
cw_status cw_soup_end_face(cw_soup *soup);

typedef enum cw_run_kind {
    CW_RUN_POINTS,
    CW_RUN_LINES, /* two corners each */
    CW_RUN_LINE_LOOP,
    CW_RUN_LINE_STRIP,
    CW_RUN_TRIANGLES, /* three corners each */
    CW_RUN_STRIP,
    CW_RUN_FAN,
    CW_RUN_POLYGON
} cw_run_kind;

/* How many triangles a run of `count` corners makes, with segments and points. */
size_t cw_run_triangle_count(cw_run_kind kind, size_t count);

/* Adds the faces of a run of corners, which are counted from the vertex `first`. */
cw_status cw_soup_add_run(cw_soup *soup, cw_run_kind kind, size_t first, const uint32_t *corners,
                          size_t count);

/* Replaces each fan by triangles that keep to its polygon's outline. */
cw_status cw_soup_triangulate(cw_soup *soup);

/* Points into `soup`, which has been triangulated. */
cw_mesh_def cw_soup_mesh(const cw_soup *soup);

void cw_soup_free(cw_soup *soup);

/* The unsigned number in `size` bytes, at most 8. */
static inline uint64_t cw_load_bits(const char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return bits;
}

/* The IEEE 754 number of 4 or 8 bytes that has these bits. */
static inline double cw_real_of_bits(uint64_t bits, size_t size)
{
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return size == sizeof(float) ? narrow.value : wide.value;
}

/* Three little-endian floats. */
static inline void cw_load_floats(const char *bytes, double point[3])
{
    for (int i = 0; i < 3; i++, bytes += sizeof(float))
        point[i] = cw_real_of_bits(cw_load_bits(bytes, sizeof(float), false), sizeof(float));
}

/* The two's complement number of `size` bytes that has these bits. */
static inline double cw_signed_of_bits(uint64_t bits, size_t size)
{
    const uint64_t sign = UINT64_C(1) << (8 * size - 1) % 64;
    return bits & sign ? -(double)(2 * sign - bits) : (double)bits;
}

/* The readers. Each finds `soup->lines` at the start of `file`. */
cw_status cw_read_obj(const cw_file *file, cw_soup *soup);
cw_status cw_read_stl(const cw_file *file, cw_soup *soup);
cw_status cw_read_ply(const cw_file *file, cw_soup *soup);
cw_status cw_read_gltf(const cw_file *file, cw_soup *soup);
cw_status cw_read_collada(const cw_file *file, bool y_up, cw_soup *soup);

/* Whether `file`, which may be cut short after its header, is a PLY of vertices alone. */
bool cw_ply_is_cloud(const cw_file *file);

#endif
