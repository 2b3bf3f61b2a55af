#include "io/cloud/downsample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct voxel {
    double key[3];
    uint32_t members;
} voxel;

typedef struct grid {
    double side, shift;
    voxel *voxels;
    uint32_t count;
    uint32_t *slots; /* a hash table of indices in `voxels`, plus 1 */
    size_t slot_count;
} grid;

/* Adds the voxel if it is new. */
static uint32_t voxel_of(grid *cubes, const double point[3])
{
    double key[3];
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        /* Adding 0 turns -0 into 0. */
        key[k] = cubes->side > 0 ? floor(point[k] / cubes->side + cubes->shift) : point[k] + 0.0;
        uint64_t bits;
        memcpy(&bits, &key[k], sizeof bits);
        hash = (hash ^ bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &cubes->slots[hash & (cubes->slot_count - 1)];
        if (*slot == 0) {
            cubes->voxels[cubes->count] = (voxel){{key[0], key[1], key[2]}, 0};
            *slot = ++cubes->count;
        }
        const double *held = cubes->voxels[*slot - 1].key;
        if (held[0] == key[0] && held[1] == key[1] && held[2] == key[2])
            return *slot - 1;
    }
}

static void merge(grid *cubes, const cw_kd_point *points, uint32_t count, cw_kd_point *means,
                  uint32_t *merged_into)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t into = merged_into[i] = voxel_of(cubes, points[i].at);
        const uint32_t members = ++cubes->voxels[into].members;
        means[into].id = into;
        for (int k = 0; k < 3; k++)
            means[into].at[k] += (points[i].at[k] - means[into].at[k]) / members;
    }
}

bool cw_downsample(const cw_kd_point *points, uint32_t count, double side, double shift,
                   cw_kd_tree *tree, uint32_t *merged_into)
{
    grid cubes = {side, shift, calloc(count, sizeof *cubes.voxels), 0, NULL, 2};
    while (cubes.slot_count < 2 * (size_t)count)
        cubes.slot_count *= 2;
    cubes.slots = calloc(cubes.slot_count, sizeof *cubes.slots);
    *tree = (cw_kd_tree){.points = calloc(count, sizeof *tree->points)};
    bool built = cubes.voxels && cubes.slots && tree->points;
    if (built) {
        merge(&cubes, points, count, tree->points, merged_into);
        tree->count = cubes.count;
        built = cw_kd_tree_build(tree);
    }
    if (built) {
        uint32_t *moved_to = cubes.slots;
        for (uint32_t i = 0; i < tree->count; i++)
            moved_to[tree->points[i].id] = i;
        for (uint32_t i = 0; i < count; i++)
            merged_into[i] = moved_to[merged_into[i]];
    }
    free(cubes.voxels);
    free(cubes.slots);
    return built;
}
