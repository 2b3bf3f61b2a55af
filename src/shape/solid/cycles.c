/* The general search for closed sets: Gaussian elimination modulo 2, on sparse rows.
 *
 * A row is a sorted list: some patches, then their joint rim, with edges numbered after all the
 * patches. A row whose rim cancels is a closed set. */
#include "shape/solid/patches.h"

#include <stdlib.h>
#include <string.h>

#define STEPS_PER_TRIANGLE 32 /* what it costs to keep one in a shell */

typedef struct row {
    size_t first, count;
} row;

typedef struct elimination {
    const cw_patches *patches;
    cw_list rows; /* the rows kept, one after another, and then the one being reduced */
    row *pivots;  /* for each edge, the kept row that ends with it, or an empty one */
    uint64_t steps, step_limit;
} elimination;

/* Adds `kept` to the last row, which begins at `first`. */
static bool add_row(cw_list *rows, size_t first, row kept)
{
    if (!cw_list_reserve(rows, rows->count - first + kept.count))
        return false;
    const uint32_t *a = rows->at + first, *a_end = rows->at + rows->count;
    const uint32_t *b = rows->at + kept.first, *b_end = b + kept.count;
    uint32_t *sum = rows->at + rows->count;
    size_t count = 0;
    /* Both end with the same edge, so they run out together. */
    while (a < a_end && b < b_end) {
        const uint32_t x = *a, y = *b;
        sum[count] = x < y ? x : y;
        count += x != y;
        a += x <= y;
        b += y <= x;
    }
    memmove(rows->at + first, sum, count * sizeof *sum);
    rows->count = first + count;
    return true;
}

/* Turns the last row, which has no rim, into a shell. */
static cw_status take_shell(elimination *state, size_t first, cw_shells *shells)
{
    if (!cw_shells_begin(shells))
        return CW_ERROR_MEMORY;
    while (state->rows.count > first) {
        const uint32_t patch = state->rows.at[--state->rows.count];
        if (!cw_shells_extend(shells, state->patches, 2 * patch))
            return CW_ERROR_MEMORY;
        state->steps += STEPS_PER_TRIANGLE * (uint64_t)cw_patch_size(state->patches, patch);
    }
    return CW_OK;
}

static cw_status reduce_patch(elimination *state, uint32_t patch, cw_shells *shells)
{
    const cw_patches *patches = state->patches;
    cw_list *rows = &state->rows;
    const size_t first = rows->count;
    const uint32_t *rim = patches->rims.starts + patch;
    if (!cw_list_reserve(rows, 1 + rim[1] - rim[0]))
        return CW_ERROR_MEMORY;
    rows->at[rows->count++] = patch;
    for (uint32_t i = rim[0]; i < rim[1]; i++)
        rows->at[rows->count++] = patches->count + patches->rims.items[i];
    cw_sort_indices(rows->at + first, rows->count - first);

    /* No kept row has this patch, so the row is never empty. */
    while (state->steps <= state->step_limit) {
        const uint32_t last = rows->at[rows->count - 1];
        if (last < patches->count)
            return take_shell(state, first, shells);
        row *pivot = &state->pivots[last - patches->count];
        if (pivot->count == 0) {
            *pivot = (row){first, rows->count - first};
            return CW_OK;
        }
        state->steps += rows->count - first + pivot->count;
        if (!add_row(rows, first, *pivot))
            return CW_ERROR_MEMORY;
    }
    return CW_ERROR_LIMIT;
}

cw_status cw_shells_add_cycles(cw_scratch *scratch, const cw_surface *surface,
                               const cw_patches *patches, cw_shells *shells)
{
    elimination state = {.patches = patches,
                         .step_limit =
                             cw_work_limit(surface->mesh->triangle_count, STEPS_PER_TRIANGLE)};
    state.pivots = cw_scratch_take(scratch, surface->edge_count, sizeof *state.pivots);
    cw_status status = state.pivots ? CW_OK : CW_ERROR_MEMORY;
    for (uint32_t p = 0; status == CW_OK && p < patches->count; p++)
        if (cw_patch_has_rim(patches, p))
            status = reduce_patch(&state, p, shells);
    free(state.rows.at);
    return status;
}
