#include "soup.h"

#include "base/fail.h"
#include "support/random.h"
#include "support/runner.h"

#include <stdlib.h>
#include <string.h>

block cube(double lower, double upper)
{
    return (block){{lower, lower, lower}, {upper, upper, upper}};
}

void add_triangle(soup *mesh, const double a[3], const double b[3], const double c[3])
{
    if (mesh->count == mesh->capacity) {
        mesh->capacity = 2 * mesh->capacity + 64;
        void *larger = realloc(mesh->corners, mesh->capacity * sizeof *mesh->corners);
        ck_assert_ptr_nonnull(larger);
        mesh->corners = larger;
    }
    const double *corners[3] = {a, b, c};
    for (int k = 0; k < 3; k++)
        memcpy(mesh->corners[mesh->count][k], corners[k], sizeof(double[3]));
    mesh->count++;
}

void add_box(soup *mesh, block box, int style)
{
    for (int face = 0; face < (style & LIDLESS ? 5 : 6); face++) {
        const int z = face / 2, x = (z + 1) % 3, y = (z + 2) % 3, top = face % 2;
        double quad[4][3];
        for (int k = 0; k < 4; k++) {
            const int turn = (k + (top && style & UNLIKE_DIAGONALS)) % 4;
            quad[k][x] = turn == 1 || turn == 2 ? box.upper[x] : box.lower[x];
            quad[k][y] = turn >= 2 ? box.upper[y] : box.lower[y];
            quad[k][z] = top ? box.upper[z] : box.lower[z];
        }
        const bool forward = top ^ (style & INWARD) ^ (face == 2 && style & FLIPPED_FACE);
        for (int k = 1; k < 3; k++) {
            add_triangle(mesh, quad[0], quad[k + !forward], quad[k + forward]);
            if (style & DOUBLE_SIDED)
                add_triangle(mesh, quad[0], quad[k + forward], quad[k + !forward]);
        }
    }
}

soup lattice_tangle(uint64_t *seed)
{
    static const int styles[] = {OUTWARD, FLIPPED_FACE, UNLIKE_DIAGONALS, LIDLESS};
    soup mesh = {0};
    const uint64_t longest = 1 + random_bits(seed) % 3;
    for (uint64_t boxes = 2 + random_bits(seed) % 60; boxes > 0; boxes--) {
        block box;
        for (int i = 0; i < 3; i++) {
            const uint64_t length = 1 + random_bits(seed) % longest;
            box.lower[i] = (double)(random_bits(seed) % (LATTICE - length));
            box.upper[i] = box.lower[i] + (double)length;
        }
        add_box(&mesh, box, styles[random_bits(seed) % 4]);
    }
    for (uint64_t holes = random_bits(seed) % (mesh.count / 6); holes > 0; holes--) {
        const size_t t = random_bits(seed) % mesh.count--;
        memmove(mesh.corners[t], mesh.corners[mesh.count], sizeof *mesh.corners);
    }
    return mesh;
}

cw_status try_solids(const soup *mesh, bool surfaces, cw_solid_set **out, cw_error *error)
{
    *out = NULL;
    uint32_t *indices = malloc(3 * mesh->count * sizeof *indices);
    if (!indices)
        return CW_OUT_OF_MEMORY(error, "numbering vertices");
    for (uint32_t i = 0; i < 3 * mesh->count; i++)
        indices[i] = i;
    cw_mesh_def def = CW_MESH_DEF_INIT;
    def.vertices = (const double *)mesh->corners;
    def.vertex_count = 3 * mesh->count;
    def.triangles = indices;
    def.triangle_count = mesh->count;

    cw_welded welded;
    cw_status status = cw_weld(&def, &welded, error);
    if (status == CW_OK)
        status = cw_solids_build(&welded, surfaces, out, error);
    cw_welded_free(&welded);
    free(indices);
    return status;
}

cw_solid_set *solids_of(soup *mesh)
{
    cw_solid_set *built;
    ASSERT_OK(try_solids(mesh, false, &built, &error));
    free(mesh->corners);
    *mesh = (soup){0};

    /* A copy must serve as well, since that is what a device gets. */
    cw_solid_set *copy = malloc(built->bytes);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, built, built->bytes);
    free(built);
    return copy;
}
