#define CW_DOUBLE
#include "collide/pairs/classify.h"

#include "base/fail.h"
#include "collide/pairs/range.h"
#include "math/pose.h"
#include "shape/convex.h"

#include <stdlib.h>
#include <string.h>

/* A link's far end stands clear of the other link if it is this share of its length away. */
#define CLEAR_SHARE 0.05

/* The shapes of the two ends, each as a part of its own. */
typedef struct shape_table {
    cw_part *shapes[2];
    uint32_t *parts[2]; /* the robot's part that each comes from */
    size_t counts[2];
    bool *exempt; /* for each of the first end, times each of the second */
} shape_table;

static size_t shapes_in(const cw_part *part)
{
    const cw_shape_contents *contents = &part->shape->contents;
    return contents->kind == CW_SHAPE_PRIMITIVES ? contents->count : 1;
}

static const cw_primitive *primitives_of(const cw_part *part)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(part->shape, &contents);
    return contents.primitives;
}

static cw_link_def *end_link(cw_subchain *chain, int end)
{
    return &chain->links[chain->ends[end]];
}

static void set_parts(cw_subchain *chain, int end, const cw_part *parts, size_t count)
{
    end_link(chain, end)->parts = parts;
    end_link(chain, end)->part_count = count;
}

static void set_all_parts(cw_subchain *chain, const shape_table *table)
{
    for (int end = 0; end < 2; end++)
        set_parts(chain, end, table->shapes[end], table->counts[end]);
}

static cw_status split_end(cw_subchain *chain, int end, shape_table *table)
{
    const cw_link_def *link = end_link(chain, end);
    size_t count = 0;
    for (size_t i = 0; i < link->part_count; i++)
        count += shapes_in(&link->parts[i]);
    table->shapes[end] = calloc(count + 1, sizeof(cw_part));
    table->parts[end] = calloc(count + 1, sizeof(uint32_t));
    if (!table->shapes[end] || !table->parts[end])
        return CW_OUT_OF_MEMORY(chain->error, "examining pairs of links");
    if (count > CW_MAX_PARTS / 2)
        return CW_FAIL(chain->error, CW_ERROR_LIMIT,
                       "link '%s' has over %d shapes, too many to find those that may touch",
                       link->name, CW_MAX_PARTS / 2);
    for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++)
        for (size_t i = 0; i < shapes_in(part); i++) {
            cw_part *shape = &table->shapes[end][table->counts[end]];
            *shape = *part;
            if (shapes_in(part) == 1)
                cw_retain(&part->shape->references);
            else
                CW_TRY(cw_shape_create_primitives(&primitives_of(part)[i], 1, &shape->shape,
                                                  chain->error));
            table->parts[end][table->counts[end]++] =
                (uint32_t)(part - chain->setting->robot->definition.parts);
        }
    return CW_OK;
}

static cw_status table_fill(shape_table *table, cw_subchain *chain, const bool *checked)
{
    const size_t row = chain->setting->robot->definition.part_count;
    CW_TRY(split_end(chain, 0, table));
    CW_TRY(split_end(chain, 1, table));
    table->exempt = calloc(table->counts[0] * table->counts[1] + 1, sizeof(bool));
    if (!table->exempt)
        return CW_OUT_OF_MEMORY(chain->error, "examining pairs of links");
    for (size_t i = 0; i < table->counts[0]; i++)
        for (size_t k = 0; k < table->counts[1]; k++)
            table->exempt[i * table->counts[1] + k] =
                !checked[table->parts[0][i] * row + table->parts[1][k]];
    return CW_OK;
}

static void table_free(shape_table *table)
{
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < table->counts[end]; i++)
            cw_shape_release(table->shapes[end][i].shape);
        free(table->shapes[end]);
        free(table->parts[end]);
    }
    free(table->exempt);
}

static cw_status set_collision(const cw_subchain *chain, const double *state, cw_link_pair *pair)
{
    cw_joint_position *joints = calloc(chain->dof + 1, sizeof *joints);
    if (!joints)
        return CW_OUT_OF_MEMORY(chain->error, "examining pairs of links");
    for (size_t k = 0; k < chain->dof; k++)
        joints[k] = (cw_joint_position){
            chain->setting->robot->coordinates[chain->coordinates[k]].name, state[k]};
    pair->collision = joints;
    pair->collision_count = chain->dof;
    return CW_OK;
}

/* What the shapes that are checked do at rest and, if they touch there, elsewhere. */
typedef struct contact {
    bool touches, near, proved; /* `near` is within about a tolerance */
    cw_pair_kind kind;
} contact;

static cw_status find_contact(cw_subchain *chain, const bool *exempt, contact *found)
{
    cw_result result;
    CW_TRY(cw_subchain_begin(chain, exempt));
    CW_TRY(cw_subchain_check(chain, chain->rest, chain->rest, 0, &result));
    *found = (contact){.touches = result.verdict == CW_VERDICT_BLOCKED};
    if (!found->touches)
        CW_TRY(
            cw_subchain_check(chain, chain->rest, chain->rest, chain->setting->tolerance, &result));
    found->near = result.verdict == CW_VERDICT_BLOCKED;
    if (found->near)
        CW_TRY(cw_range_test_always(chain, &found->kind, &found->proved));
    if (!found->touches && found->kind == CW_PAIR_SOMETIMES) /* no contact has been seen yet */
        found->kind = CW_PAIR_UNDECIDED;
    return CW_OK;
}

static cw_status find_remaining_contact(cw_subchain *chain, const shape_table *table,
                                        contact *found)
{
    set_all_parts(chain, table);
    return find_contact(chain, table->exempt, found);
}

/* Exempts each two shapes that are proved always to touch, or with `at_rest` each two that touch at
 * rest. */
static cw_status exempt_shapes(cw_subchain *chain, shape_table *table, bool at_rest)
{
    for (size_t i = 0; i < table->counts[0]; i++)
        for (size_t k = 0; k < table->counts[1]; k++) {
            bool *exempt = &table->exempt[i * table->counts[1] + k];
            contact found;
            if (*exempt)
                continue;
            set_parts(chain, 0, &table->shapes[0][i], 1);
            set_parts(chain, 1, &table->shapes[1][k], 1);
            CW_TRY(find_contact(chain, NULL, &found));
            *exempt = at_rest ? found.near : found.proved;
        }
    return CW_OK;
}

/* Exempts as few shapes as leave the rest a free state. Several may take turns to touch. Samples
 * alone exempt nothing, as they may miss the few states that the robot is meant to be in. */
static cw_status exempt_enough(cw_subchain *chain, shape_table *table, contact *left)
{
    if (table->counts[0] * table->counts[1] == 1) {
        table->exempt[0] = left->proved;
        left->touches &= !left->proved;
        return CW_OK;
    }
    for (int round = 0; round == 0 || (round == 1 && left->proved); round++) {
        CW_TRY(exempt_shapes(chain, table, round == 1));
        CW_TRY(find_remaining_contact(chain, table, left));
    }
    return CW_OK;
}

static cw_status list_shapes(const cw_subchain *chain, const shape_table *table, cw_link_pair *pair)
{
    const size_t all = table->counts[0] * table->counts[1];
    cw_shape_pair *shapes = calloc(all + 1, sizeof *shapes);
    if (!shapes)
        return CW_OUT_OF_MEMORY(chain->error, "examining pairs of links");
    size_t count = 0;
    for (uint32_t i = 0; i < table->counts[0]; i++)
        for (uint32_t k = 0; k < table->counts[1]; k++)
            if (table->exempt[i * table->counts[1] + k])
                shapes[count++] = (cw_shape_pair){i + 1, k + 1};
    pair->proved = pair->kind == CW_PAIR_ALWAYS && count > 0;
    pair->shapes = shapes;
    pair->shape_count = count < all ? count : 0;
    return CW_OK;
}

/* About the point of a shape that is farthest from `origin`, both in its link's frame. */
static vec far_end_of(const cw_part *part, vec origin)
{
    const cw_tree *tree = &part->shape->tree;
    const pose at = pose_compose(pose_from_doubles(part->pose),
                                 (pose){vec_from_doubles(tree->centre), {{0, 0, 0}, 1}});
    const transform frame = transform_of(at.turn, at.position);
    const vec from = unplace_point(&frame, origin);
    vec farthest = from;
    for (uint32_t i = 0; i < part->shape->piece_count; i++) {
        const convex piece = convex_load(tree, i);
        const vec way = vec_sub(convex_middle(&piece), from);
        const vec point = convex_farthest(&piece, vec_scale(way, 1 / (vec_length(way) + CW_TINY)));
        if (vec_length(vec_sub(point, from)) > vec_length(vec_sub(farthest, from)))
            farthest = point;
    }
    return place_point(&frame, farthest);
}

/* Whether the far end of one shape, which is clear at rest, can be turned into the other's. */
static cw_status try_folding(cw_subchain *chain, int end, const cw_part *const shapes[2],
                             cw_link_pair *pair)
{
    const uint32_t joint = chain->joints[end == 0 ? 0 : chain->joint_count - 1].link;
    const pose link = pose_from_doubles(chain->poses[chain->ends[end]]);
    const transform frame = transform_of(link.turn, link.position);
    const vec origin = unplace_point(&frame, vec_from_doubles(chain->poses[joint]));
    const vec tip = far_end_of(shapes[end], origin);
    const cw_primitive dot = {CW_PRIMITIVE_SPHERE, {0, 0, 0}, {tip.x, tip.y, tip.z, 0, 0, 0, 1}};
    cw_part part = {NULL, CW_POSE_IDENTITY};
    CW_TRY(cw_shape_create_primitives(&dot, 1, &part.shape, chain->error));
    set_parts(chain, end, &part, 1);
    set_parts(chain, 1 - end, shapes[1 - end], 1);
    const cw_status status = cw_subchain_begin(chain, NULL);
    set_parts(chain, end, NULL, 0);
    cw_shape_release(part.shape);
    CW_TRY(status);

    cw_result result;
    cw_pair_kind kind = CW_PAIR_UNDECIDED;
    double state[CW_MAX_JOINTS];
    CW_TRY(cw_subchain_check(chain, chain->rest, chain->rest,
                             CLEAR_SHARE * vec_length(vec_sub(tip, origin)), &result));
    if (result.verdict == CW_VERDICT_FREE)
        CW_TRY(cw_range_sample(chain, &kind, state));
    return kind == CW_PAIR_SOMETIMES ? set_collision(chain, state, pair) : CW_OK;
}

/* A slide runs into its housing by design. */
static cw_status seek_folding(cw_subchain *chain, const shape_table *table, cw_link_pair *pair)
{
    for (size_t j = 0; j < chain->joint_count; j++)
        if (chain->links[chain->joints[j].link].kind == CW_JOINT_PRISMATIC)
            return CW_OK;
    cw_subchain_place(chain, chain->rest);
    for (size_t i = 0; i < table->counts[0]; i++)
        for (size_t k = 0; k < table->counts[1]; k++) {
            const cw_part *const shapes[] = {&table->shapes[0][i], &table->shapes[1][k]};
            const bool exempt = table->exempt[i * table->counts[1] + k];
            for (int end = 0; end < 2 && exempt && !pair->collision; end++)
                CW_TRY(try_folding(chain, end, shapes, pair));
        }
    return CW_OK;
}

/* `left` is the contact of the whole links, unless the robot allows some of their parts. */
static cw_status classify_shapes(cw_subchain *chain, const bool *checked, shape_table *table,
                                 contact left, cw_link_pair *pair)
{
    CW_TRY(table_fill(table, chain, checked));
    if (pair->kind == CW_PAIR_ALLOWED)
        CW_TRY(find_remaining_contact(chain, table, &left));
    if (left.kind == CW_PAIR_ALWAYS)
        CW_TRY(exempt_enough(chain, table, &left));
    pair->touches = left.touches;
    CW_TRY(list_shapes(chain, table, pair));
    CW_TRY(seek_folding(chain, table, pair));
    pair->folds = pair->collision;
    if (pair->folds || pair->shape_count == 0)
        return CW_OK;
    cw_pair_kind kind;
    double state[CW_MAX_JOINTS];
    set_all_parts(chain, table);
    CW_TRY(cw_subchain_begin(chain, table->exempt));
    CW_TRY(cw_range_sample(chain, &kind, state));
    return kind == CW_PAIR_SOMETIMES ? set_collision(chain, state, pair) : CW_OK;
}

static bool has_allowed_parts(cw_subchain *chain, const bool *checked)
{
    const cw_definition *robot = &chain->setting->robot->definition;
    const cw_link_def *a = end_link(chain, 0), *b = end_link(chain, 1);
    for (const cw_part *p = a->parts; p < a->parts + a->part_count; p++)
        for (const cw_part *q = b->parts; q < b->parts + b->part_count; q++)
            if (!checked[(size_t)(p - robot->parts) * robot->part_count +
                         (size_t)(q - robot->parts)])
                return true;
    return false;
}

cw_status cw_pair_classify(cw_subchain *chain, const bool *checked, cw_link_pair *pair)
{
    contact whole = {.kind = CW_PAIR_ALLOWED};
    if (!has_allowed_parts(chain, checked))
        CW_TRY(find_contact(chain, NULL, &whole));
    pair->kind = whole.kind;
    pair->touches = whole.touches;
    if (pair->kind == CW_PAIR_ALLOWED || pair->kind == CW_PAIR_ALWAYS) {
        shape_table table = {0};
        const cw_status status = classify_shapes(chain, checked, &table, whole, pair);
        table_free(&table);
        return status;
    }
    double state[CW_MAX_JOINTS];
    memcpy(state, chain->rest, chain->dof * sizeof *state);
    if (!pair->touches)
        CW_TRY(cw_range_sample(chain, &pair->kind, state));
    return pair->kind == CW_PAIR_SOMETIMES ? set_collision(chain, state, pair) : CW_OK;
}

cw_status cw_pair_prove_never(cw_subchain *chain, uint64_t work_limit, cw_link_pair *pair)
{
    double state[CW_MAX_JOINTS];
    CW_TRY(cw_subchain_begin(chain, NULL));
    CW_TRY(cw_range_prove_never(chain, work_limit, &pair->kind, state));
    pair->proved = pair->kind == CW_PAIR_NEVER;
    if (!pair->proved && chain->setting->margin > 0) /* to come within it is not to touch */
        pair->kind = CW_PAIR_UNDECIDED;
    return pair->kind == CW_PAIR_SOMETIMES ? set_collision(chain, state, pair) : CW_OK;
}
