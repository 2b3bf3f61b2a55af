#include "support/meshes.h"
#include "support/random.h"

#include <check.h>
#include <string.h>

void mesh_add_triangle(test_mesh *mesh, const double a[3], const double b[3], const double c[3])
{
    if (mesh->count == MESH_CAPACITY)
        ck_abort_msg("the test mesh is full");
    const double *corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        memcpy(mesh->corners[mesh->count][i], corners[i], sizeof(double[3]));
        mesh->indices[mesh->count][i] = (uint32_t)(3 * mesh->count + i);
    }
    mesh->count++;
}

void mesh_add_segment(test_mesh *mesh, const double a[3], const double b[3])
{
    mesh_add_triangle(mesh, a, b, b);
}

void mesh_add_sheet(test_mesh *mesh, double x, double half)
{
    mesh_add_triangle(mesh, XYZ(x, -half, -half), XYZ(x, half, -half), XYZ(x, half, half));
    mesh_add_triangle(mesh, XYZ(x, -half, -half), XYZ(x, half, half), XYZ(x, -half, half));
}

void mesh_add_cube(test_mesh *mesh, const double centre[3], double half)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    double corners[8][3];
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 3; k++)
            corners[i][k] = centre[k] + (i >> k & 1 ? half : -half);
    for (int i = 0; i < 6; i++)
        for (int k = 1; k < 3; k++)
            mesh_add_triangle(mesh, corners[faces[i][0]], corners[faces[i][k]],
                              corners[faces[i][k + 1]]);
}

void mesh_add_soup(test_mesh *mesh, uint64_t *seed, int count, double spread, double size)
{
    for (int n = 0; n < count; n++) {
        const uint64_t kind = random_bits(seed) % 12;
        double p[3][3];
        for (int k = 0; k < 3; k++) {
            const double centre = random_between(seed, -spread, spread);
            for (int i = 0; i < 3; i++)
                p[i][k] = centre + random_between(seed, -size / 2, size / 2);
            if (kind < 2) /* in line but for rounding, or a sliver */
                p[2][k] = 0.3 * p[0][k] + 0.7 * p[1][k] + (kind ? 1e-7 * (p[2][k] - centre) : 0);
        }
        mesh_add_triangle(mesh, p[0], p[kind == 2 ? 0 : 1], p[kind == 2 || kind == 3 ? 0 : 2]);
    }
}

void mesh_add_blob(test_mesh *mesh, uint64_t *seed, int rings, double radius)
{
    enum {
        MAX_RINGS = 17
    };
    ck_assert(rings >= 3 && rings <= MAX_RINGS);
    double grid[MAX_RINGS + 1][MAX_RINGS][3];
    for (int i = 0; i <= rings; i++)
        for (int j = 0; j < rings; j++) {
            const bool pole = i == 0 || i == rings;
            const double r = pole ? radius : random_between(seed, radius / 2, radius);
            const double down = M_PI * i / rings, round = 2 * M_PI * j / rings;
            grid[i][j][0] = pole ? 0 : r * sin(down) * cos(round);
            grid[i][j][1] = pole ? 0 : r * sin(down) * sin(round);
            grid[i][j][2] = r * cos(down);
        }
    for (int i = 1; i < rings; i++)
        for (int j = 0; j < rings; j++) {
            const int next = (j + 1) % rings;
            mesh_add_triangle(mesh, grid[i][j], grid[i][next], grid[i - 1][next]);
            mesh_add_triangle(mesh, grid[i][j], grid[i + 1][j], grid[i][next]);
        }
}

void mesh_transform(test_mesh *mesh, double scale, const double shift[3])
{
    for (size_t i = 0; i < 3 * mesh->count; i++)
        for (int k = 0; k < 3; k++)
            mesh->corners[i / 3][i % 3][k] = scale * mesh->corners[i / 3][i % 3][k] + shift[k];
}

cw_mesh_def mesh_def(const test_mesh *mesh)
{
    cw_mesh_def def = CW_MESH_DEF_INIT;
    def.vertices = (const double *)mesh->corners;
    def.vertex_count = 3 * mesh->count;
    def.triangles = (const uint32_t *)mesh->indices;
    def.triangle_count = mesh->count;
    return def;
}

void random_pose(uint64_t *seed, double spread, double pose[7])
{
    for (int k = 0; k < 3; k++)
        pose[k] = random_between(seed, -spread, spread);
    random_unit(seed, 4, pose + 3);
}
