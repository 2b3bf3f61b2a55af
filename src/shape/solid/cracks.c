/* Widths are tried in doubling steps, each on the mesh as given, so a shell closes with stitches
 * little wider than it needs. A width is tried only where some open patch has a gap of about that
 * size, and only with the patches whose gaps it can span. */
#include "shape/solid/cracks.h"

#include "base/fail.h"
#include "shape/solid/gaps.h"
#include "shape/solid/patches.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first width, as a share of the largest patch: far below a float's rounding. Narrower cracks
 * all close in that step, and still record their own widths. */
#define FIRST_WIDTH 0x1p-32
/* The last width tried for a patch, as a multiple of its gap. A crack is wider at its ends than in
 * the middle, and wider between three patches than between the nearest two. */
#define MOST_GAPS 16
/* Nor is it more than this share of the patch's size, past which a gap is no crack. */
#define MOST_SHARE 0.25

typedef struct repair {
    const cw_welded *mesh;
    const cw_box_frame *frame;
    cw_gaps gaps;
    double first_width;
    cw_shells *shells;
    cw_stitches *stitches;
    double *cracks;
} repair;

/* The attempt at one width. */
typedef struct attempt {
    double width;
    cw_scratch scratch;
    cw_rim rim;
    cw_stitches stitches;
    cw_welded part;    /* the triangles and stitches that may close */
    uint32_t *numbers; /* of each: the stitches follow the mesh's triangles */
    cw_shells found;
} attempt;

static uint32_t first_triangle(const repair *state, uint32_t patch)
{
    return state->gaps.triangles.items[state->gaps.triangles.starts[patch]];
}

/* Whether a patch is open, and a width is worth trying for its sake. */
static bool is_due(const repair *state, uint32_t patch, double width)
{
    const cw_patch_gap *at = &state->gaps.patches[patch];
    return at->gap <= width && width <= MOST_GAPS * fmax(at->gap, state->first_width) &&
           width <= MOST_SHARE * at->size && isinf(state->cracks[first_triangle(state, patch)]);
}

static bool takes_part(const repair *state, uint32_t patch, double width)
{
    return state->gaps.patches[patch].gap <= width;
}

static void join_corners(uint32_t *sets, const uint32_t corners[3])
{
    cw_sets_join(sets, corners[0], corners[1]);
    cw_sets_join(sets, corners[0], corners[2]);
}

/* Marks the vertices that borders and stitches connect to a patch that is due. */
static bool *mark_connected(const repair *state, attempt *trial)
{
    const cw_welded *mesh = state->mesh;
    const cw_groups *borders = &state->gaps.borders;
    uint32_t *sets = cw_sets_create(&trial->scratch, mesh->vertex_count);
    bool *marked = cw_scratch_take(&trial->scratch, mesh->vertex_count, sizeof *marked);
    if (!sets || !marked)
        return NULL;
    for (size_t i = 0; i < trial->stitches.count; i++)
        join_corners(sets, trial->stitches.at[i].corners);
    for (uint32_t p = 0; p < state->gaps.count; p++) {
        const uint32_t first = mesh->triangles[first_triangle(state, p)][0];
        for (uint32_t i = borders->starts[p];
             takes_part(state, p, trial->width) && i < borders->starts[p + 1]; i++)
            cw_sets_join(sets, first, cw_corner_vertex(mesh, borders->items[i], 0));
    }
    for (uint32_t p = 0; p < state->gaps.count; p++)
        if (is_due(state, p, trial->width))
            marked[cw_set_of(sets, mesh->triangles[first_triangle(state, p)][0])] = true;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        marked[v] = marked[cw_set_of(sets, v)];
    return marked;
}

static void add_to_part(attempt *trial, const uint32_t corners[3], uint32_t number)
{
    memcpy(trial->part.triangles[trial->part.triangle_count], corners, sizeof(uint32_t[3]));
    trial->numbers[trial->part.triangle_count++] = number;
}

static bool gather_part(const repair *state, attempt *trial)
{
    const cw_welded *mesh = state->mesh;
    const size_t most = mesh->triangle_count + trial->stitches.count;
    const bool *marked = mark_connected(state, trial);
    cw_welded *part = &trial->part;
    *part = (cw_welded){.vertices = mesh->vertices, .vertex_count = mesh->vertex_count};
    part->triangles = cw_scratch_take(&trial->scratch, most, sizeof *part->triangles);
    part->double_sided = cw_scratch_take(&trial->scratch, most, sizeof *part->double_sided);
    trial->numbers = cw_scratch_take(&trial->scratch, most, sizeof *trial->numbers);
    if (!marked || !part->triangles || !part->double_sided || !trial->numbers)
        return false;

    const cw_groups *triangles = &state->gaps.triangles;
    for (uint32_t p = 0; p < state->gaps.count; p++) {
        if (!takes_part(state, p, trial->width) ||
            !marked[mesh->triangles[first_triangle(state, p)][0]])
            continue;
        for (uint32_t i = triangles->starts[p]; i < triangles->starts[p + 1]; i++) {
            part->double_sided[part->triangle_count] = mesh->double_sided[triangles->items[i]];
            add_to_part(trial, mesh->triangles[triangles->items[i]], triangles->items[i]);
        }
    }
    for (uint32_t i = 0; i < trial->stitches.count; i++)
        if (marked[trial->stitches.at[i].corners[0]])
            add_to_part(trial, trial->stitches.at[i].corners, mesh->triangle_count + i);
    return true;
}

/* Whether a shell of the part has a triangle that was in no shell before this attempt. */
static bool is_new(const repair *state, const attempt *trial, const cw_found_shell *shell)
{
    for (uint32_t i = shell->first; i < shell->first + shell->count; i++) {
        const uint32_t t = trial->numbers[trial->found.sides.at[i] / 2];
        if (t < state->mesh->triangle_count && isinf(state->cracks[t]))
            return true;
    }
    return false;
}

/* Copies a shell of the part, with its stitches, to those of the mesh. */
static bool keep_shell(repair *state, const attempt *trial, cw_found_shell shell)
{
    cw_shells *shells = state->shells;
    const uint32_t count = state->mesh->triangle_count;
    if (!cw_shells_begin(shells) || !cw_list_reserve(&shells->sides, shell.count))
        return false;
    const uint32_t *sides = trial->found.sides.at + shell.first;
    shell.first = (uint32_t)shells->sides.count;
    shell.crack = DBL_MIN; /* 0 is for exact welding */
    for (uint32_t i = 0; i < shell.count; i++) {
        uint32_t t = trial->numbers[sides[i] / 2];
        if (t >= count) {
            const cw_stitch stitch = trial->stitches.at[t - count];
            shell.crack = fmax(shell.crack, stitch.width);
            t = count + (uint32_t)state->stitches->count;
            if (!cw_stitches_push(state->stitches, stitch))
                return false;
        }
        shells->sides.at[shells->sides.count++] = 2 * t + (sides[i] & 1);
    }
    shells->at[shells->count - 1] = shell;
    return true;
}

static void lower_cracks(repair *state, const cw_found_shell *shell)
{
    for (uint32_t i = shell->first; i < shell->first + shell->count; i++) {
        const uint32_t t = state->shells->sides.at[i] / 2;
        if (t < state->mesh->triangle_count)
            state->cracks[t] = fmin(state->cracks[t], shell->crack);
    }
}

static cw_status make_attempt(repair *state, attempt *trial)
{
    for (uint32_t p = 0; p < state->gaps.count; p++)
        if (takes_part(state, p, trial->width) &&
            !cw_gaps_add_borders(&state->gaps, p, &trial->rim))
            return CW_ERROR_MEMORY;
    CW_TRY(cw_stitch_rim(&trial->rim, trial->width, &trial->stitches));
    if (trial->stitches.count == 0)
        return CW_OK;
    if (!gather_part(state, trial))
        return CW_ERROR_MEMORY;
    CW_TRY(cw_shells_find(&trial->part, &trial->found));

    const size_t before = state->shells->count;
    for (size_t i = 0; i < trial->found.count; i++)
        if (is_new(state, trial, &trial->found.at[i]) &&
            !keep_shell(state, trial, trial->found.at[i]))
            return CW_ERROR_MEMORY;
    for (size_t i = before; i < state->shells->count; i++)
        lower_cracks(state, &state->shells->at[i]);
    return CW_OK;
}

static cw_status try_width(repair *state, double width)
{
    bool due = false;
    for (uint32_t p = 0; p < state->gaps.count && !due; p++)
        due = is_due(state, p, width);
    if (!due)
        return CW_OK;
    attempt trial = {.width = width, .rim = {.mesh = state->mesh, .frame = state->frame}};
    const cw_status status = make_attempt(state, &trial);
    cw_shells_free(&trial.found);
    free(trial.stitches.at);
    cw_rim_free(&trial.rim);
    cw_scratch_free(&trial.scratch);
    return status;
}

static cw_status try_widths(repair *state)
{
    double largest = 0;
    for (uint32_t p = 0; p < state->gaps.count; p++)
        largest = fmax(largest, state->gaps.patches[p].size);
    state->first_width = FIRST_WIDTH * largest;
    for (int step = 0; ldexp(FIRST_WIDTH, step) <= MOST_SHARE; step++)
        CW_TRY(try_width(state, ldexp(state->first_width, step)));
    return CW_OK;
}

cw_status cw_cracks_close(const cw_welded *mesh, const cw_box_frame *frame, cw_shells *shells,
                          cw_stitches *stitches, double *cracks)
{
    repair state = {.mesh = mesh, .frame = frame, .shells = shells, .stitches = stitches};
    state.cracks = cracks;
    cw_scratch scratch = {0};
    cw_status status = cw_gaps_measure(&scratch, mesh, frame, &state.gaps);
    if (status == CW_OK)
        status = try_widths(&state);
    cw_scratch_free(&scratch);
    return status == CW_ERROR_MEMORY ? status : CW_OK;
}
