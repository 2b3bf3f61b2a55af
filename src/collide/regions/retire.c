/* Retiring: a region lives on only if each new or moved object is proved clear of it. */
#define CW_DOUBLE
#include "collide/box_test.h"
#include "collide/regions/polytope.h"
#include "collide/regions/set.h"

#include <string.h>

enum {
    DESCENT_ROUNDS = 1024
};

static void load_region(polytope *p, const cw_region *region, const cw_query *query)
{
    p->count = region->count;
    for (uint32_t f = 0; f < p->count; f++) {
        const vec normal = region_normal(region, f);
        p->normal[f] = vec_scale(normal, 1 / vec_length(normal));
        p->offset[f] = region->face[CW_ROW_OFFSET][f] / vec_length(normal);
    }
    polytope_enter(p, query, region->origin, region->bound);
}

/* Whether a piece is proved to miss the region with its faces moved out by `required`.
 *
 * A piece that passes an edge is behind no one face, but it is behind some weighted mean of them,
 * which bounds the region just as well. The weights are how far a point is beyond each face, at the
 * point of the piece where their squares sum to least. That point is sought by projected descent
 * with momentum; only the last test is trusted. */
static bool misses_piece(const polytope *p, const convex *piece, double tolerance)
{
    for (uint32_t f = 0; f < p->count; f++)
        if (polytope_offset_for(p, piece, p->normal[f]) >= p->offset[f])
            return true;
    vec point = polytope_project(p, piece, vec_of(0, 0, 0)).on_second, ahead = point;
    for (int round = 0; round < DESCENT_ROUNDS; round++) {
        vec pull = vec_of(0, 0, 0);
        double total = 0, offset = 0, beyond = 0, worst = 0;
        for (uint32_t f = 0; f < p->count; f++) {
            const double weight =
                fmax(vec_dot(p->normal[f], ahead) - p->offset[f] - p->required, 0);
            pull = vec_step(pull, weight, p->normal[f]);
            offset += weight * (p->offset[f] + p->required);
            total += weight;
            beyond += weight > 0;
            worst = fmax(worst, vec_dot(p->normal[f], point) - p->offset[f] - p->required);
        }
        if (worst <= tolerance)
            return false;
        const double length = vec_length(pull);
        if (length > total * CW_FLOAT_ROUNDOFF &&
            -convex_extent(piece, vec_scale(pull, -1 / length)) * length > offset)
            return true;
        const vec next =
            polytope_project(p, piece, vec_step(ahead, -1 / (beyond + 1), pull)).on_second;
        const vec step = vec_sub(next, point);
        ahead = vec_step(next, vec_dot(step, pull) < 0 ? 0.9 : 0, step);
        point = next;
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than CW_TREE_DEPTH */
static bool misses_box(cw_certificates *set, const polytope *p, const cw_tree *tree,
                       const cw_box *box, const transform *at)
{
    set->info.growth_steps++;
    if (polytope_drops_box(p, box, at))
        return true;
    if (box_count(box) == 0) {
        const convex piece = convex_load(tree, box_first(box));
        const convex placed = convex_place(&piece, at);
        return misses_piece(p, &placed, set->checker->query.tolerance);
    }
    for (uint32_t i = 0; i < box_count(box); i++)
        if (!misses_box(set, p, tree, tree->boxes + box_first(box) + i, at))
            return false;
    return true;
}

static bool is_touched(cw_certificates *set, uint32_t certificate, const cw_object *object)
{
    polytope p;
    load_region(&p, &set->items[certificate], &set->checker->query);
    const transform at = polytope_place(&p, object);
    /* A map blocks the space outside its boxes too, and only the seed tells of that. */
    if (!object->tree.cells && polytope_drops_box(&p, object->tree.boxes, &at))
        return false;
    return !misses_box(set, &p, &object->tree, object->tree.boxes, &at) ||
           !cw_certificates_seed_is_free(set, set->seeds + certificate * set->dof);
}

/* The order of a snapshot: maps first, and then by name. */
static bool comes_before(const cw_entry *a, const cw_entry *b)
{
    const bool a_is_map = a->shape->tree.cells != NULL, b_is_map = b->shape->tree.cells != NULL;
    return a_is_map != b_is_map ? a_is_map : strcmp(a->name, b->name) < 0;
}

/* Whether `before` has this very entry. Entries come in order, and `cursor` follows along. */
static bool is_unchanged(const cw_snapshot *before, uint32_t *cursor, const cw_entry *entry)
{
    const uint32_t count = before->scene.object_count;
    while (*cursor < count && comes_before(&before->entries[*cursor], entry))
        ++*cursor;
    bool same = *cursor < count && before->entries[*cursor].shape == entry->shape;
    for (int k = 0; same && k < 7; k++)
        same = before->entries[*cursor].pose[k] == entry->pose[k];
    return same;
}

void cw_certificates_retire(cw_certificates *set)
{
    const cw_snapshot *now = set->checker->snapshot;
    uint32_t cursor = 0;
    for (uint32_t object = 0; object < now->scene.object_count; object++) {
        if (is_unchanged(set->snapshot, &cursor, &now->entries[object]))
            continue;
        for (uint32_t i = 0; i < set->regions.count; i++) {
            if (set->items[i].count == 0 || !is_touched(set, i, &now->scene.objects[object]))
                continue;
            set->items[i].count = 0;
            set->info.retired++;
            set->sent = i < set->sent ? i : set->sent;
        }
    }
}
