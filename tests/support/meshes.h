/* Small meshes and poses for tests. A mesh starts as {0}, and each mesh_add_* appends to it. */
#ifndef TESTS_SUPPORT_MESHES_H
#define TESTS_SUPPORT_MESHES_H

#include <clearway/shape.h>

enum {
    MESH_CAPACITY = 600
};

/* Each triangle has three vertices of its own. */
typedef struct test_mesh {
    size_t count;
    double corners[MESH_CAPACITY][3][3];
    uint32_t indices[MESH_CAPACITY][3];
} test_mesh;

#define XYZ(x, y, z) ((const double[3]){x, y, z})

void mesh_add_triangle(test_mesh *mesh, const double a[3], const double b[3], const double c[3]);

/* A triangle of no area: a segment, or a point if the ends are equal. */
void mesh_add_segment(test_mesh *mesh, const double a[3], const double b[3]);

/* The square |y|, |z| <= half in the plane at `x`. */
void mesh_add_sheet(test_mesh *mesh, double x, double half);

/* Wound outward; a negative `half` winds it inward. */
void mesh_add_cube(test_mesh *mesh, const double centre[3], double half);

/* Loose triangles about `size` across, within `spread` of the origin along each axis. About one in
 * three is a point, a segment or a sliver. */
void mesh_add_soup(test_mesh *mesh, uint64_t *seed, int count, double spread, double size);

/* A closed, dented ball about the origin, of 2 * rings * (rings - 1) triangles wound outward. Its
 * vertices are between radius / 2 and `radius` from the origin. */
void mesh_add_blob(test_mesh *mesh, uint64_t *seed, int rings, double radius);

/* Scales about the origin, then shifts. */
void mesh_transform(test_mesh *mesh, double scale, const double shift[3]);

/* Points into `mesh`. */
cw_mesh_def mesh_def(const test_mesh *mesh);

/* Any rotation, at a position within `spread` of the origin along each axis. */
void random_pose(uint64_t *seed, double spread, double pose[7]);

/* Poses: unturned, and turned about z. */
#define AT(x, y, z) ((const double[7]){x, y, z, 0, 0, 0, 1})
#define TURNED(x, y, z, yaw) ((const double[7]){x, y, z, 0, 0, sin((yaw) / 2.0), cos((yaw) / 2.0)})

#endif
