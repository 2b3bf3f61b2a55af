#include "shape/solid/shells.h"

#include "shape/solid/patches.h"

#include <math.h>
#include <stdlib.h>

/* Finds shells by ever more general means. The first *simple_count are each one patch. */
static cw_status find_basis(cw_surface *surface, cw_shells *shells, size_t *simple_count)
{
    cw_scratch scratch = {0};
    cw_patches patches;
    bool ok = cw_patches_create(&scratch, surface, shells, &patches);
    *simple_count = shells->count;

    cw_status status = CW_OK;
    if (ok && shells->count < patches.count) {
        ok = cw_shells_add_cells(&scratch, surface, &patches, shells);
        cw_scratch_free(&scratch);
        ok = ok && cw_patches_create(&scratch, surface, shells, &patches);
        if (ok)
            status = cw_shells_add_cycles(&scratch, surface, &patches, shells);
    }
    cw_scratch_free(&scratch);
    return ok ? status : CW_ERROR_MEMORY;
}

/* Whether the sides run along each edge equally often in both directions. Only then is the winding
 * number the same along every ray. It leaves them tallied. */
static bool is_balanced(cw_surface *surface, const uint32_t *sides, size_t count)
{
    cw_surface_tally(surface, sides, count);
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++)
            if (surface->uses[surface->edges[sides[i] / 2 * 3 + k]].balance != 0)
                return false;
    return true;
}

/* Tries to wind a shell consistently. */
static bool orient(cw_surface *surface, uint32_t *sides, size_t count)
{
    if (is_balanced(surface, sides, count))
        return true;
    cw_surface_link(surface, sides, count);
    for (size_t i = 0; i < count; i++)
        sides[i] ^= cw_set_of(surface->sheets, sides[i]) & 1;
    return is_balanced(surface, sides, count);
}

/* How an oriented shell is wound in the file. One that faces inward is left wound as given. */
static cw_facing facing_of(const cw_welded *mesh, const uint32_t *sides, bool simple,
                           cw_found_shell *shell)
{
    size_t as_given = 0, reversed = 0;
    for (size_t i = 0; i < shell->count; i++) {
        if (!mesh->double_sided[sides[i] / 2]) {
            reversed += sides[i] & 1;
            as_given += ~sides[i] & 1;
        }
    }
    if ((as_given > 0) == (reversed > 0))
        return CW_FACING_MIXED;

    double error_upper;
    const double *apex = mesh->vertices[mesh->triangles[sides[0] / 2][0]];
    const double volume = cw_sides_volume(mesh, sides, shell->count, apex, &error_upper);
    shell->volume = fabs(volume);
    if ((reversed ? -volume : volume) > error_upper)
        return CW_FACING_OUTWARD;
    const bool inward = simple && as_given == shell->count && volume < -error_upper;
    return inward ? CW_FACING_INWARD : CW_FACING_MIXED;
}

cw_status cw_shells_find(const cw_welded *mesh, cw_shells *shells)
{
    cw_scratch scratch = {0};
    cw_surface surface;
    size_t simple_count = 0;
    const cw_status status = cw_surface_create(&scratch, mesh, &surface)
                                 ? find_basis(&surface, shells, &simple_count)
                                 : CW_ERROR_MEMORY;
    for (size_t i = 0; status == CW_OK && i < shells->count; i++) {
        cw_found_shell *shell = &shells->at[i];
        uint32_t *sides = shells->sides.at + shell->first;
        if (orient(&surface, sides, shell->count))
            shell->facing = facing_of(mesh, sides, i < simple_count, shell);
    }
    cw_scratch_free(&scratch);
    return status;
}

void cw_shells_free(cw_shells *shells)
{
    free(shells->at);
    free(shells->sides.at);
}
