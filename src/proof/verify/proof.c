/* Reads a proof from end to end, and confirms that it leaves out no segment, way round, pair of
 * bodies, piece or instant. */
#include "proof/verify/run.h"

#include <stdio.h>

enum {
    VERSION = 2,
    MOST_LEVELS = 1024,
    MOST_HALF_TURNS = 8, /* in one segment */
    TAG_HALVE = 2,
    TAG_LEAF = 3,
    TAG_FINE_LEAF = 5,
    TAG_COUNT = 7
};

/* For part a and a body b with a higher number, entry a * bodies + b. */
typedef struct pair {
    bool due;
    uint64_t proved_in; /* the run's way */
    body *lowered[2];   /* what stands for a or for b, if the other rests on it */
} pair;

static pair *pair_of(const run *r, pair *pairs, size_t a, size_t b)
{
    return &pairs[a < b ? a * r->body_count + b : b * r->body_count + a];
}

/* Body `own` as the `other` of its pair meets it. */
static body *met_by(const run *r, const pair *p, size_t own, size_t other)
{
    return p->lowered[other < own] ? p->lowered[other < own] : &r->bodies[own];
}

static bool names_link(const run *r, const char *name)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(r->claim->robot, i, &link, NULL) == CW_OK; i++)
        if (strcmp(link.name, name) == 0)
            return true;
    return false;
}

/* A name means a link if there is one, and otherwise an object, or all of them. */
static void excuse(const run *r, pair *pairs, const char *link, const char *other)
{
    const bool own = names_link(r, other), all = !own && strcmp(other, "*") == 0;
    for (size_t a = 0; a < r->part_count; a++)
        if (strcmp(r->bodies[a].name, link) == 0)
            for (size_t b = own ? 0 : r->part_count; b < (own ? r->part_count : r->body_count); b++)
                if (all || strcmp(r->bodies[b].name, other) == 0)
                    pairs[a * r->body_count + b].due = false;
}

static size_t find_part(const run *r, const char *name)
{
    for (size_t a = 0; a < r->part_count; a++) {
        const size_t length = strlen(r->bodies[a].name);
        char number[32];
        (void)snprintf(number, sizeof number, "[%zu]", r->bodies[a].number);
        if (strncmp(name, r->bodies[a].name, length) == 0 && strcmp(name + length, number) == 0)
            return a;
    }
    return r->part_count;
}

/* Two names that are not links mean a part each. */
static void excuse_parts(const run *r, pair *pairs, cw_allowed_pair names)
{
    if (names_link(r, names.first) || names_link(r, names.second))
        return;
    const size_t a = find_part(r, names.first), b = find_part(r, names.second);
    if (a < r->part_count && b < r->part_count)
        pairs[a * r->body_count + b].due = pairs[b * r->body_count + a].due = false;
}

/* A rest is due, whatever is allowed. */
static void add_rest(run *r, pair *pairs, size_t a, const cw_rest *rest)
{
    const bool own = names_link(r, rest->support);
    for (size_t b = own ? 0 : r->part_count; b < (own ? r->part_count : r->body_count); b++)
        if (strcmp(r->bodies[b].name, rest->support) == 0) {
            pair *p = pair_of(r, pairs, a, b);
            p->due = true;
            p->lowered[a < b] = lowered_copy(r, &r->bodies[b], rest->offset);
        }
}

static pair *list_pairs(run *r)
{
    pair *pairs = allocate(r, r->part_count * r->body_count, sizeof *pairs);
    for (size_t a = 0; a < r->part_count; a++)
        for (size_t b = a + 1; b < r->body_count; b++) {
            const body *first = &r->bodies[a], *second = &r->bodies[b];
            const bool apart =
                first->welded != second->welded ||
                ((first->attached || second->attached) && first->holder != second->holder);
            pairs[a * r->body_count + b].due = second->is_object || first->robot != second->robot ||
                                               (apart && !first->visual && !second->visual);
        }
    size_t count = 0;
    const cw_allowed_pair *allowed = cw_robot_allowed_pairs(r->claim->robot, &count);
    for (size_t i = 0; i < count; i++) {
        excuse(r, pairs, allowed[i].first, allowed[i].second);
        excuse(r, pairs, allowed[i].second, allowed[i].first);
        excuse_parts(r, pairs, allowed[i]);
    }
    for (size_t a = 0; a < r->part_count; a++)
        for (size_t i = 0; i < r->bodies[a].rest_count; i++)
            add_rest(r, pairs, a, &r->bodies[a].rests[i]);
    return pairs;
}

static double read_float(run *r, bool fine)
{
    const union {
        uint64_t bits;
        double value;
    } wide = {read_number(r, fine ? 8 : 4)};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    const double value = fine ? wide.value : (double)narrow.value;
    if (!isfinite(value))
        reject(r, "format", "a direction is not finite");
    return value;
}

static void check_leaf(run *r, const region *where, int tag)
{
    const int fixed = (tag - TAG_LEAF) % 2;
    double direction[3];
    for (int k = 0; k < 3; k++)
        direction[k] = (fixed ? 1 : -1) * read_float(r, tag >= TAG_FINE_LEAF);
    if (!leaf_holds(r, where, fixed, direction))
        reject(r, "separation",
               "from time %.9g to %.9g, the proof's plane is not shown to keep '%s' (places %zu to "
               "%zu of its order) clear of '%s' (%zu to %zu)",
               where->from, where->until, where->bodies[0]->name, where->ranges[0].begin,
               where->ranges[0].end - 1, where->bodies[1]->name, where->ranges[1].begin,
               where->ranges[1].end - 1);
    r->result->leaves++;
}

/* Invariant: the regions that wait, and the leaves confirmed, together cover the root's. */
static void check_tree(run *r, body *a, body *b)
{
    region waiting[MOST_LEVELS + 1];
    waiting[0] = (region){{a, b}, {{0, a->count}, {0, b->count}}, 0, 1, tracking_upper(r, a, b)};
    for (int top = 0; top >= 0;) {
        const int tag = (int)read_number(r, 1);
        if (tag >= TAG_LEAF && tag < TAG_COUNT) {
            check_leaf(r, &waiting[top--], tag);
            continue;
        }
        if (tag >= TAG_COUNT || top == MOST_LEVELS)
            reject(r, "format", "a node is of no known kind, or lies too deep");
        region *later = &waiting[top++], *sooner = &waiting[top];
        *sooner = *later;
        if (tag == TAG_HALVE) {
            sooner->until = later->from = (sooner->from + later->until) / 2;
            continue;
        }
        const range whole = later->ranges[tag];
        const size_t first = read_number(r, 4);
        if (first == 0 || first >= whole.end - whole.begin)
            reject(r, "format", "a split lies outside its range");
        sooner->ranges[tag].end = later->ranges[tag].begin = whole.begin + first;
    }
}

static void check_trees(run *r, pair *pairs)
{
    for (uint64_t trees = read_number(r, 4); trees > 0; trees--) {
        const size_t a = read_number(r, 4), b = read_number(r, 4);
        if (a >= r->part_count || b >= r->body_count || !r->bodies[a].count || !r->bodies[b].count)
            reject(r, "pairs", "bodies %zu and %zu are no pair of this scene", a, b);
        pair *p = pair_of(r, pairs, a, b);
        check_tree(r, met_by(r, p, a, b), met_by(r, p, b, a));
        p->proved_in = r->way;
    }
}

static void confirm_pairs(run *r, const pair *pairs, bool containment)
{
    for (size_t i = 0; i < r->part_count * r->body_count; i++) {
        const size_t first = i / r->body_count, second = i % r->body_count;
        const body *a = met_by(r, &pairs[i], first, second),
                   *b = met_by(r, &pairs[i], second, first);
        /* Version 1 had other rules for an arm's own pairs, but the same for objects. */
        if (pairs[i].due && a->count > 0 && b->count > 0 && pairs[i].proved_in != r->way)
            (b->is_object ? reject : note_missing)(r, "pairs", "nothing is proved of '%s' and '%s'",
                                                   a->name, b->name);
        /* An incomplete proof verifies nothing by itself. */
        if (pairs[i].due && containment && !r->result->step) {
            confirm_outside(r, a, b);
            confirm_outside(r, b, a);
        }
    }
}

/* Gives the number of half turns, and a bit for the side that the way takes of each; or NONE for a
 * way that the path does not take. */
static int sides_taken(run *r, const double *from, const double *to, const int64_t *windings,
                       size_t *sides)
{
    int half_turns = 0;
    for (size_t k = 0; k < cw_robot_dof(r->claim->robot); k++) {
        const int64_t w = windings[k];
        if (!is_short_way(r, from, to, k, w))
            return NONE;
        /* The other side is one winding away for an angle, and two for a quaternion. */
        const bool above =
            is_short_way(r, from, to, k, w + 1) || is_short_way(r, from, to, k, w + 2);
        if (above || is_short_way(r, from, to, k, w - 1) || is_short_way(r, from, to, k, w - 2)) {
            if (++half_turns > MOST_HALF_TURNS)
                reject(r, "ways", "it has more than %d half turns", MOST_HALF_TURNS);
            *sides = 2 * *sides + above;
        }
    }
    return half_turns;
}

/* A controller takes each joint from value to value, as they are written. */
static void note_not_as_written(run *r, size_t number)
{
    if (r->result->version > 1 && !r->short_way)
        reject(r, "ways", "the proof leaves out the way round that the rows are written");
    if (r->result->long_steps++ == 0)
        r->result->first_long_step = number;
}

/* Returns whether the next segment may start elsewhere than this one ends, as it does if a joint
 * mimics one that has wound round. Containment must then be tested afresh. */
static bool check_segment(run *r, pair *pairs, size_t number, bool containment)
{
    const segment s = segment_of(r, number);
    bool seen[1 << MOST_HALF_TURNS] = {false}, wound = false, as_written = false;
    int covered = 0, due = 1;
    for (uint64_t ways = read_number(r, 4); ways > 0; ways--) {
        int64_t windings[CW_MAX_JOINTS] = {0};
        bool winds = false;
        for (size_t k = 0; k < cw_robot_dof(r->claim->robot); k++) {
            windings[k] = (int64_t)read_number(r, 8);
            if (fabs((double)windings[k]) > CW_MAX_COORDINATE)
                reject(r, "format", "a winding is out of range");
            winds |= windings[k] != 0;
        }
        wound |= winds;
        as_written |= !winds;
        size_t sides = 0;
        const int half_turns = sides_taken(r, s.from, s.to, windings, &sides);
        if (half_turns != NONE) {
            due = 1 << half_turns;
            covered += !seen[sides];
            seen[sides] = true;
        }
        set_motion(r, &s, windings);
        check_trees(r, pairs);
        confirm_pairs(r, pairs, containment);
        containment = false;
    }
    const bool arm = cw_robot_motion(r->claim->robot) == CW_MOTION_JOINTS;
    if (covered < due && !(arm && r->timed)) /* an arm's trajectory goes only as it is written */
        reject(r, "ways", "the proof leaves out a way round that the path takes");
    if (!arm)
        return false;
    if (!as_written)
        note_not_as_written(r, number);
    return wound;
}

static void check_file(run *r)
{
    for (const char *letter = "CWPROOF\n"; *letter; letter++)
        if (read_number(r, 1) != (uint64_t)*letter)
            reject(r, "format", "this is not a proof file");
    const uint32_t version = r->result->version = (uint32_t)read_number(r, 4);
    if (version == 0 || version > VERSION)
        reject(r, "format",
               "the proof is of version %u, and this Clearway reads up to version %d: it is %s",
               version, VERSION, version > VERSION ? "newer, or damaged" : "damaged");
    if (version == 1 && r->timed)
        reject(r, "format", "a proof of version 1 is of a path, and not of a trajectory");
    confirm_limits(r);
    build_model(r);
    if (read_number(r, 4) != r->body_count)
        reject(r, "pieces", "the scene has %zu bodies, and the proof another number",
               r->body_count);
    for (size_t i = 0; i < r->body_count; i++)
        read_order(r, &r->bodies[i]);

    pair *pairs = list_pairs(r);
    const size_t segments = segment_count(r);
    if (read_number(r, 4) != segments)
        reject(r, "ways", "the %s has %zu segments, and the proof another number",
               r->timed ? "trajectory" : "path", segments);
    bool containment = true;
    for (size_t i = 0; i < segments; i++) {
        (void)snprintf(r->place, sizeof r->place, "in segment %zu, ", i);
        containment = check_segment(r, pairs, i, containment);
    }
    r->place[0] = '\0';
    if (r->left > 0)
        reject(r, "format", "%zu bytes follow the last segment", r->left);
    r->result->incomplete = r->result->step != NULL;
    r->result->verified = !r->result->incomplete;
}

/* A function of its own, so that the jump back disturbs no local variable. */
static void check_or_reject(run *r)
{
    if (setjmp(r->exit) == 0)
        check_file(r);
}

void attempt_finely(const attempt *a, verify_result *result)
{
    *result = (verify_result){0};
    run r = {.claim = a->claim,
             .timed = a->timed,
             .result = result,
             .short_way = a->short_way,
             .unread = a->proof,
             .left = a->size};
    check_or_reject(&r);
    free_blocks(&r);
}
