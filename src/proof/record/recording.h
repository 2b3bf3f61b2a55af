/* Defines cw_record_segment for the including file's CW_ARM. It descends the engine's trees again,
 * in double precision, so the traversals know nothing of proofs. */
#include "base/fail.h"
#include "collide/segment.h"
#include "proof/record/leaf.h"
#include "proof/record/segment.h"
#include "shape/box_contents.h"

#include <clearway/arm.h>

enum {
    TAG_SPLIT_FIRST,
    TAG_SPLIT_SECOND,
    TAG_HALVE,
    TAG_FLOAT_LEAF, /* in the first body; the next tag is for the second */
    TAG_DOUBLE_LEAF = TAG_FLOAT_LEAF + 2
};

typedef struct recorder {
    const cw_recording *recording;
    cw_proof *proof;
    cw_error *error;
    uint64_t splits;
    pairing pair; /* this and the rest are of the tree being written */
    const cw_tree *ours, *theirs;
    const cw_ordered *first, *second;
} recorder;

static cw_status write_node(recorder *r, task c);

static void write_leaf(cw_proof *proof, const convex_pair *e, leaf l)
{
    float narrow[3];
    double exact[3];
    vec_narrow(narrow, l.normal);
    vec_store(exact, l.normal);
    const bool coarse = leaf_holds(e, (leaf){vec_from_floats(narrow), l.in_ours});
    cw_proof_put(proof, (coarse ? TAG_FLOAT_LEAF : TAG_DOUBLE_LEAF) + !l.in_ours, 1);
    for (int k = 0; k < 3; k++)
        if (coarse)
            cw_proof_put_float(proof, narrow[k]);
        else
            cw_proof_put_double(proof, exact[k]);
}

static cw_status refuse_near_margin(const recorder *r, const task *c)
{
    return CW_FAIL(r->error, CW_ERROR_LIMIT,
                   "segment %zu is free, but at time %.9g it is too near the margin for a proof to "
                   "be recorded",
                   r->recording->number, task_middle(c));
}

/* Writes a leaf if one is found, and otherwise says how to split the task. */
static cw_status try_leaf(recorder *r, const task *c, bool *written, step_kind *split)
{
    const cw_query *query = r->recording->query;
    const required_clearance *required = &r->pair.required;
    const cw_box *ours = &r->ours->boxes[c->robot_box];
    const cw_box *theirs = &r->theirs->boxes[c->other_box];
    convex_pair e = {.ours = box_contents(r->ours, ours),
                     .theirs = box_contents(r->theirs, theirs)};
    for (moment when = AT_START; when <= AT_MIDDLE; when++)
        e.at[when] = pairing_at(&r->pair, query, task_time(c, when));
    e.strays = deviations_of_all(&r->pair, query, c, ours, theirs, &e.at[AT_MIDDLE]);

    const deviations near = pairing_deviations(&r->pair, query, c->from, c->to - c->from);
    *split = step_choose(c, ours, theirs, &near, required, query);
    const separation apart = separation_at(&e, AT_MIDDLE, required);
    const double spare = apart.gap - required->distance - required->error;
    if (!(spare > required->error))
        return *split == STEP_LEAVES ? refuse_near_margin(r, c) : CW_OK;

    /* A free motion may pass nearer than the tolerance, and then there is less room to give. */
    e.required = required->distance + required->error + real_min(query->slack, spare) / 4;
    leaf found;
    *written = leaf_find(&e, apart.normal, required, &found);
    if (*written)
        write_leaf(r->proof, &e, found);
    return CW_OK;
}

static cw_status write_halves(recorder *r, task c)
{
    const double middle = task_middle(&c);
    if (!task_can_halve(&c) || middle - c.from != c.to - middle)
        return refuse_near_margin(r, &c);
    cw_proof_put(r->proof, TAG_HALVE, 1);
    const task later = task_halve(&c, false);
    CW_TRY(write_node(r, c));
    return write_node(r, later);
}

/* Each child but the last is split off from those after it. */
static cw_status write_children(recorder *r, task c, bool open_ours)
{
    uint32_t *child = open_ours ? &c.robot_box : &c.other_box;
    const cw_box *box = &(open_ours ? r->ours : r->theirs)->boxes[*child];
    const uint32_t last = box_first(box) + box_count(box) - 1;
    for (*child = box_first(box); *child < last; ++*child) {
        cw_proof_put(r->proof, open_ours ? TAG_SPLIT_FIRST : TAG_SPLIT_SECOND, 1);
        cw_proof_put(r->proof, (open_ours ? r->first : r->second)->held[*child], 4);
        CW_TRY(write_node(r, c));
    }
    return write_node(r, c);
}

static cw_status write_node(recorder *r, task c)
{
    bool written = false;
    step_kind split;
    CW_TRY(cw_recording_note_node(r->recording, r->proof, r->error));
    CW_TRY(try_leaf(r, &c, &written, &split));
    if (r->proof->out_of_memory)
        return CW_OUT_OF_MEMORY(r->error, "recording a proof");
    if (written)
        return CW_OK;
    if (++r->splits > r->recording->query->work_limit)
        return CW_FAIL(r->error, CW_ERROR_LIMIT,
                       "segment %zu is free, but recording its proof passes the work limit",
                       r->recording->number);
    if (split == STEP_OPEN_ROBOT || split == STEP_OPEN_OTHER)
        return write_children(r, c, split == STEP_OPEN_ROBOT);
    return write_halves(r, c);
}

static cw_status write_tree(recorder *r, const cw_segment *segment, uint32_t pair, uint32_t object)
{
    const cw_query *query = r->recording->query;
    const cw_bodies *bodies = r->recording->bodies;
    const cw_pair who = pair_at(query, pair);
    const scene_motion in_scene = scene_motion_make(segment, query, query->margin);
    pairing_make(&r->pair, query, segment, &in_scene, pair, object);
    r->ours = pairing_ours(&r->pair, query);
    r->theirs = other_tree(query, pair, object);
    r->first = &bodies->parts[who.part];
    r->second = object == OWN_PART ? &bodies->parts[query->arm.parts[who.other_part].source]
                                   : &bodies->objects[object];
    cw_proof_put(r->proof, r->first->number, 4);
    cw_proof_put(r->proof, r->second->number, 4);
    return write_node(r, (task){0, 1, 0, 0, object, pair});
}

static cw_status write_trees(recorder *r, const cw_segment *segment)
{
    const cw_query *query = r->recording->query;
    const size_t count_at = r->proof->size;
    uint32_t count = 0;
    cw_proof_put(r->proof, count, 4);
    for (uint32_t pair = 0; pair < pair_count(query); pair++) {
        const bool own = pair_at(query, pair).other_part != CW_NO_INDEX;
        for (uint32_t i = 0; i < (own ? 1 : query->scene.object_count); i++)
            if (own || !pair_may_touch(query, pair, i)) {
                CW_TRY(write_tree(r, segment, pair, own ? OWN_PART : i));
                count++;
            }
    }
    cw_proof_amend(r->proof, count_at, count);
    return CW_OK;
}

static cw_status write_way(recorder *r, cw_segment *segment, uint32_t ways)
{
    const cw_recording *recording = r->recording;
    query_segment(segment, recording->query, &recording->def, ways);
    for (uint32_t i = 0; i < recording->dof; i++)
        cw_proof_put(r->proof,
                     (uint64_t)segment_winding(&recording->query->robot.frames, segment,
                                               &recording->def, ways, i),
                     8);
    return write_trees(r, segment);
}

cw_status CW_FOR_ROBOT(cw_record_segment)(const cw_recording *recording, cw_proof *proof,
                                          cw_error *error)
{
    recorder r = {.recording = recording, .proof = proof, .error = error};
    cw_line lines[CW_MAX_JOINTS];
    cw_bulge bulges[CW_MAX_JOINTS];
    cw_segment segment = {.curves = {lines, bulges}};
    query_segment(&segment, recording->query, &recording->def, 0);
    const uint32_t short_ways = 1U << segment.half_turns;
    cw_proof_put(proof, short_ways + recording->long_step, 4);
    for (uint32_t ways = 0; ways < short_ways; ways++)
        CW_TRY(write_way(&r, &segment, ways));
    if (!recording->long_step)
        return CW_OK;

    cw_recording as_written = *recording;
    as_written.def.as_written = true;
    r.recording = &as_written;
    return write_way(&r, &segment, 0);
}
