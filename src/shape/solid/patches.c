#include "shape/solid/patches.h"

#include "base/array.h"

static bool group_sides(cw_scratch *scratch, cw_surface *surface, cw_patches *patches)
{
    uint32_t *keys = cw_scratch_take(scratch, surface->open_count, sizeof *keys);
    uint32_t *numbers = cw_scratch_take(scratch, surface->mesh->triangle_count, sizeof *numbers);
    if (!keys || !numbers)
        return false;

    cw_surface_link(surface, surface->open, surface->open_count);
    for (size_t i = 0; i < surface->open_count; i++) {
        const uint32_t front = surface->open[i] & ~1U, first = cw_set_of(surface->sheets, front);
        if (!numbers[first / 2])
            numbers[first / 2] = ++patches->count;
        keys[i] = numbers[first / 2] - 1;
        surface->open[i] = front | (first & 1);
    }
    if (!cw_group(scratch, keys, surface->open_count, patches->count, &patches->sides))
        return false;
    for (size_t i = 0; i < surface->open_count; i++)
        patches->sides.items[i] = surface->open[patches->sides.items[i]];
    return true;
}

static bool find_rims(cw_scratch *scratch, const cw_surface *surface, cw_patches *patches)
{
    uint32_t *starts = cw_scratch_take(scratch, patches->count + 1, sizeof *starts);
    uint32_t *edges = cw_scratch_take(scratch, 3 * surface->open_count, sizeof *edges);
    bool *odd = cw_scratch_take(scratch, surface->edge_count, sizeof *odd);
    if (!starts || !edges || !odd)
        return false;

    for (uint32_t p = 0; p < patches->count; p++) {
        /* List every use of an edge where patches may meet, then keep one if their number is odd.
         */
        uint32_t listed = starts[p], kept = starts[p];
        for (uint32_t i = patches->sides.starts[p]; i < patches->sides.starts[p + 1]; i++) {
            for (uint32_t k = 0; k < 3; k++) {
                const uint32_t edge = surface->edges[patches->sides.items[i] / 2 * 3 + k];
                if (surface->uses[edge].count > 2) {
                    odd[edge] = !odd[edge];
                    edges[listed++] = edge;
                }
            }
        }
        for (uint32_t i = starts[p]; i < listed; i++) {
            if (odd[edges[i]]) {
                odd[edges[i]] = false;
                edges[kept++] = edges[i];
            }
        }
        starts[p + 1] = kept;
    }
    patches->rims = (cw_groups){starts, edges};
    return true;
}

bool cw_patches_create(cw_scratch *scratch, cw_surface *surface, cw_shells *shells, cw_patches *out)
{
    *out = (cw_patches){0};
    if (!cw_surface_peel(surface) || !group_sides(scratch, surface, out) ||
        !find_rims(scratch, surface, out))
        return false;
    for (uint32_t p = 0; p < out->count; p++)
        if (!cw_patch_has_rim(out, p) &&
            !(cw_shells_begin(shells) && cw_shells_extend(shells, out, 2 * p)))
            return false;
    return true;
}

bool cw_shells_begin(cw_shells *shells)
{
    cw_found_shell *at = cw_room_for(shells->at, &shells->capacity, shells->count + 1, sizeof *at);
    if (!at)
        return false;
    shells->at = at;
    at[shells->count++] = (cw_found_shell){.first = (uint32_t)shells->sides.count};
    return true;
}

bool cw_shells_extend(cw_shells *shells, const cw_patches *patches, uint32_t patch_side)
{
    const uint32_t *sides = patches->sides.items + patches->sides.starts[patch_side / 2];
    const uint32_t count = cw_patch_size(patches, patch_side / 2);
    if (!cw_list_reserve(&shells->sides, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        shells->sides.at[shells->sides.count++] = sides[i] ^ (patch_side & 1);
    shells->at[shells->count - 1].count += count;
    return true;
}
