#include "shape/solid/weld.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

/* A hash table with linear probing. A slot holds an index plus one, or 0 while it is empty. */
typedef struct table {
    uint32_t *slots;
    size_t mask;
} table;

static table table_for(size_t count)
{
    size_t size = 4;
    while (size < count + count / 2)
        size *= 2;
    return (table){calloc(size, sizeof(uint32_t)), size - 1};
}

static uint64_t hash_of(const uint64_t words[3])
{
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        hash ^= words[i];
        hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9U;
    }
    return hash ^ (hash >> 32);
}

/* The index, plus one, of the vertex at `given`, which is added if it is new. */
static uint32_t weld_vertex(cw_welded *mesh, table seen, const double given[3])
{
    /* Adding zero turns -0 into 0, so that equal numbers have equal bits. */
    const double point[3] = {given[0] + 0.0, given[1] + 0.0, given[2] + 0.0};
    uint64_t bits[3];
    memcpy(bits, point, sizeof bits);

    size_t at = hash_of(bits) & seen.mask;
    for (; seen.slots[at]; at = (at + 1) & seen.mask) {
        const double *other = mesh->vertices[seen.slots[at] - 1];
        if (other[0] == point[0] && other[1] == point[1] && other[2] == point[2])
            return seen.slots[at];
    }
    memcpy(mesh->vertices[mesh->vertex_count], point, sizeof point);
    return seen.slots[at] = ++mesh->vertex_count;
}

/* Fills in the vertices, and every triangle, repeats included. */
static bool weld_vertices(const cw_mesh_def *def, size_t most_vertices, cw_welded *mesh)
{
    const table seen = table_for(most_vertices);
    uint32_t *welded = calloc(def->vertex_count, sizeof *welded);
    const bool ok = seen.slots && welded;
    for (size_t t = 0; ok && t < def->triangle_count; t++) {
        for (size_t k = 0; k < 3; k++) {
            const size_t given = def->triangles[3 * t + k];
            if (!welded[given])
                welded[given] = weld_vertex(mesh, seen, def->vertices + 3 * given);
            mesh->triangles[t][k] = welded[given] - 1;
        }
    }
    free(welded);
    free(seen.slots);
    return ok;
}

/* Sorts the corners, and tells whether that reversed the winding. */
static bool sort_corners(const uint32_t corners[3], uint64_t sorted[3])
{
    const uint32_t a = corners[0], b = corners[1], c = corners[2];
    const uint32_t low = a < b ? a : b, high = a < b ? b : a;
    sorted[0] = low < c ? low : c;
    sorted[2] = high < c ? c : high;
    sorted[1] = a ^ b ^ c ^ sorted[0] ^ sorted[2];
    return (a > b) ^ (a > c) ^ (b > c);
}

/* Moves triangle `t` to the end of those kept, unless it repeats one of them. */
static void keep_if_new(cw_welded *mesh, table seen, uint32_t t)
{
    uint64_t key[3], other_key[3];
    const bool reversed = sort_corners(mesh->triangles[t], key);

    size_t at = hash_of(key) & seen.mask;
    for (; seen.slots[at]; at = (at + 1) & seen.mask) {
        const uint32_t other = seen.slots[at] - 1;
        const bool other_reversed = sort_corners(mesh->triangles[other], other_key);
        if (memcmp(key, other_key, sizeof key) == 0) {
            mesh->double_sided[other] |= reversed != other_reversed;
            return;
        }
    }
    memmove(mesh->triangles[mesh->triangle_count], mesh->triangles[t], sizeof *mesh->triangles);
    mesh->source[mesh->triangle_count] = t;
    seen.slots[at] = ++mesh->triangle_count;
}

static bool drop_repeats(cw_welded *mesh, size_t given_count)
{
    const table seen = table_for(given_count);
    if (!seen.slots)
        return false;
    for (uint32_t t = 0; t < given_count; t++)
        keep_if_new(mesh, seen, t);
    free(seen.slots);
    return true;
}

cw_status cw_weld(const cw_mesh_def *def, cw_welded *out, cw_error *error)
{
    const size_t count = def->triangle_count;
    const size_t most_vertices = def->vertex_count < 3 * count ? def->vertex_count : 3 * count;
    *out = (cw_welded){.vertices = malloc(most_vertices * sizeof *out->vertices),
                       .triangles = malloc(count * sizeof *out->triangles),
                       .source = malloc(count * sizeof *out->source),
                       .double_sided = calloc(count, sizeof *out->double_sided)};
    if (out->vertices && out->triangles && out->source && out->double_sided &&
        weld_vertices(def, most_vertices, out) && drop_repeats(out, count))
        return CW_OK;
    cw_welded_free(out);
    return CW_OUT_OF_MEMORY(error, "welding a mesh");
}

void cw_welded_free(cw_welded *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->source);
    free(mesh->double_sided);
    *mesh = (cw_welded){0};
}
