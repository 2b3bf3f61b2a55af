/* An inward shell is a cavity if the smallest thing around it is an outward shell, and not another
 * cavity. Every doubt is settled in favour of a solid. */
#define CW_DOUBLE
#include "shape/solid/cavities.h"

#include "math/vector.h"
#include "shape/solid/inside.h"

#include <stdlib.h>

#define STEPS_PER_PAIR 8        /* what it costs to test two triangles */
#define STEPS_PER_SORTED 16     /* and to sort one shell among others */
#define STEPS_PER_TRAVERSAL 256 /* what each triangle is allowed, to traverse a tree */

typedef struct ranked_shell {
    double volume;
    uint32_t index;
} ranked_shell;

typedef struct nesting {
    const cw_shells *found;
    const cw_shell *shells;
    const cw_box_frame *frame;
    cw_locator at; /* whose steps count all the work */
    uint64_t step_limit;
    ranked_shell *ranked; /* the outward and inward shells, smallest first */
    size_t ranked_count;
    cw_box_forest forest;
    cw_box_tree by_rank;
    uint32_t *around; /* room for every rank */
} nesting;

static bool is_spent(const nesting *state)
{
    return state->at.steps > state->step_limit;
}

static const double *vertex_at(const nesting *state, size_t corner)
{
    return state->at.vertices + 3 * (size_t)state->at.triangles[corner];
}

static const cw_solid_box *box_of(const nesting *state, uint32_t shell)
{
    return &state->at.nodes[state->shells[shell].triangles.root].box;
}

/* Whether `axis` surely separates the first three points from the last three. Any axis will do, so
 * its own rounding does not matter. A projection takes 4 roundings, and a gap takes two of them. */
static bool separates(vec axis, const vec points[6], double size)
{
    const double error_upper = 12 * CW_DOUBLE_ROUNDOFF * vec_size(axis) * size;
    double along[6];
    for (int i = 0; i < 6; i++)
        along[i] = vec_dot(axis, points[i]);
    int signs = 0;
    for (int i = 0; i < 9; i++)
        signs += cw_sure_sign(along[i / 3] - along[3 + i % 3], error_upper);
    return abs(signs) == 9;
}

/* True only if two triangles have no point in common. */
static bool are_apart(const nesting *state, size_t first, size_t second)
{
    const double *corners[6];
    for (size_t k = 0; k < 6; k++)
        corners[k] = vertex_at(state, 3 * (k < 3 ? first : second) + k % 3);
    vec points[6], edges[6];
    double size = 0;
    for (int k = 0; k < 6; k++) {
        points[k] = vec_between(corners[k], corners[0]);
        edges[k] = vec_between(corners[k / 3 * 3 + (k + 1) % 3], corners[k]);
        size = fmax(size, vec_size(points[k]));
    }

    const vec normals[2] = {vec_cross(edges[0], edges[1]), vec_cross(edges[3], edges[4])};
    if (separates(normals[1], points, size) || separates(normals[0], points, size))
        return true;
    for (int i = 0; i < 9; i++)
        if (separates(vec_cross(edges[i / 3], edges[3 + i % 3]), points, size))
            return true;
    /* Triangles in one plane, and those without area, need axes across and along an edge. */
    for (int k = 0; k < 6; k++) {
        const vec plane = vec_cross(edges[k], points[3]);
        if (separates(vec_cross(edges[k], normals[0]), points, size) ||
            separates(vec_cross(edges[k], normals[1]), points, size) ||
            separates(vec_cross(edges[k], plane), points, size) ||
            separates(edges[k], points, size))
            return true;
    }
    return false;
}

static bool boxes_overlap(const cw_solid_box *a, const cw_solid_box *b)
{
    for (int i = 0; i < 3; i++)
        if (a->lower[i] > b->upper[i] || b->lower[i] > a->upper[i])
            return false;
    return true;
}

static bool box_holds(const cw_solid_box *outer, const cw_solid_box *inner)
{
    for (int i = 0; i < 3; i++)
        if (inner->lower[i] < outer->lower[i] || inner->upper[i] > outer->upper[i])
            return false;
    return true;
}

static bool triangle_is_clear_of(nesting *state, size_t triangle, cw_box_tree tree)
{
    const cw_solid_box box =
        cw_box_around(state->frame, vertex_at(state, 3 * triangle),
                      vertex_at(state, 3 * triangle + 1), vertex_at(state, 3 * triangle + 2));
    for (uint32_t i = tree.root; i < tree.end; state->at.steps++) {
        const cw_box_node *node = &state->at.nodes[i];
        const bool met = boxes_overlap(&box, &node->box);
        for (uint32_t k = 0; met && k < node->count; k++, state->at.steps += STEPS_PER_PAIR)
            if (!are_apart(state, triangle, node->link + k))
                return false;
        i = met || node->count ? i + 1 : node->link;
    }
    return true;
}

static cw_side side_of_corner(nesting *state, size_t corner, uint32_t shell)
{
    for (int i = 0; i < 3; i++) {
        state->at.point[i] = vertex_at(state, corner)[i];
        state->at.local[i] = state->at.point[i] - state->frame->origin[i];
    }
    return cw_shell_side(&state->at, &state->shells[shell]);
}

/* An inward shell is connected, so it is inside if one vertex is and the surfaces do not meet. */
static bool surely_inside(nesting *state, const cw_found_shell *inner, uint32_t outer)
{
    if (side_of_corner(state, 3 * (size_t)inner->first, outer) != CW_SIDE_INSIDE)
        return false;
    for (size_t t = inner->first; t < inner->first + inner->count; t++)
        if (is_spent(state) || !triangle_is_clear_of(state, t, state->shells[outer].triangles))
            return false;
    return true;
}

/* A shell that rests on a cavity's floor is still in that cavity. */
static bool perhaps_inside(nesting *state, const cw_found_shell *inner, uint32_t outer)
{
    for (size_t k = 0; k < 3 * (size_t)inner->count && !is_spent(state); k++)
        if (side_of_corner(state, 3 * (size_t)inner->first + k, outer) == CW_SIDE_OUTSIDE)
            return false;
    return true;
}

/* Lists in `around`, smallest first, the larger shells whose boxes hold that of this one. */
static size_t list_around(nesting *state, size_t rank)
{
    const cw_solid_box *box = box_of(state, state->ranked[rank].index);
    size_t count = 0;
    for (uint32_t i = state->by_rank.root; i < state->by_rank.end; state->at.steps++) {
        const cw_box_node *node = &state->forest.nodes[i];
        const bool holds = box_holds(&node->box, box);
        if (holds && node->count && node->link > rank)
            state->around[count++] = node->link;
        i = holds || node->count ? i + 1 : node->link;
    }
    cw_sort_indices(state->around, count);
    state->at.steps += STEPS_PER_SORTED * count;
    return count;
}

/* Decides one inward shell. All larger ones are decided. */
static void find_host(nesting *state, size_t rank, uint32_t *hosts)
{
    const cw_shells *found = state->found;
    const uint32_t inner = state->ranked[rank].index;
    const size_t count = list_around(state, rank);
    for (size_t i = 0; i < count && !is_spent(state); i++) {
        const uint32_t outer = state->ranked[state->around[i]].index;
        if (hosts[outer] < found->count && perhaps_inside(state, &found->at[inner], outer))
            return;
        if (found->at[outer].facing == CW_FACING_OUTWARD &&
            surely_inside(state, &found->at[inner], outer)) {
            hosts[inner] = outer;
            return;
        }
    }
}

static int by_volume(const void *a, const void *b)
{
    const ranked_shell *first = a, *second = b;
    if (first->volume != second->volume)
        return first->volume < second->volume ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

static bool rank_shells(cw_scratch *scratch, nesting *state, size_t first, size_t end)
{
    const cw_shells *found = state->found;
    cw_box_item *items = cw_scratch_take(scratch, found->count, sizeof *items);
    state->ranked = cw_scratch_take(scratch, found->count, sizeof *state->ranked);
    state->around = cw_scratch_take(scratch, found->count, sizeof *state->around);
    if (!items || !state->ranked || !state->around)
        return false;

    size_t count = 0;
    for (uint32_t i = (uint32_t)first; i < end; i++)
        if (found->at[i].facing == CW_FACING_OUTWARD || found->at[i].facing == CW_FACING_INWARD)
            state->ranked[count++] = (ranked_shell){found->at[i].volume, i};
    qsort(state->ranked, count, sizeof *state->ranked, by_volume);
    for (uint32_t rank = 0; rank < count; rank++)
        items[rank] = (cw_box_item){*box_of(state, state->ranked[rank].index), rank};
    state->ranked_count = count;
    return cw_forest_add_by_id(&state->forest, items, count, &state->by_rank);
}

cw_status cw_cavities_find(const cw_solid_set *solids, const cw_box_node *nodes,
                           const cw_box_frame *frame, const cw_shells *found, size_t first,
                           size_t end, uint32_t *hosts)
{
    bool any_inward = false, any_outward = false;
    for (size_t i = first; i < end; i++) {
        hosts[i] = (uint32_t)found->count;
        any_inward |= found->at[i].facing == CW_FACING_INWARD;
        any_outward |= found->at[i].facing == CW_FACING_OUTWARD;
    }
    if (!any_inward || !any_outward)
        return CW_OK;

    nesting state = {.found = found,
                     .shells = CW_SOLIDS_ARRAY(const cw_shell, solids, shells),
                     .frame = frame,
                     .at = {.vertices = CW_SOLIDS_ARRAY(const double, solids, vertices),
                            .triangles = CW_SOLIDS_ARRAY(const uint32_t, solids, triangles),
                            .nodes = nodes},
                     .step_limit = cw_work_limit(found->sides.count, STEPS_PER_TRAVERSAL)};
    cw_scratch scratch = {0};
    const bool ok = rank_shells(&scratch, &state, first, end);
    for (size_t rank = state.ranked_count; ok && rank-- > 0 && !is_spent(&state);)
        if (found->at[state.ranked[rank].index].facing == CW_FACING_INWARD)
            find_host(&state, rank, hosts);
    cw_scratch_free(&scratch);
    free(state.forest.nodes);
    if (!ok)
        return CW_ERROR_MEMORY;
    return is_spent(&state) ? CW_ERROR_LIMIT : CW_OK;
}
