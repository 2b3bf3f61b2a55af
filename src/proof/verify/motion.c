/* Where each body is at each time. Every robot becomes a tree of joints that move: a rigid one is
 * three slides that carry a turn. */
#include "proof/verify/run.h"

enum {
    CACHE_BITS = 14,
    TURN = 3, /* the last of a rigid robot's joints */
    RIGID_JOINTS,
    QW = 6 /* its place in a rigid state */
};

/* How near to a half turn, relative to the numbers given, a turn has no shorter side. */
#define HALF_TURN_ROUNDING 0x1p-52

typedef struct cached_frame {
    const void *of;
    uint64_t way;
    double time;
    frame frame;
} cached_frame;

/* A link, and its frame in that of the nearest joint above it that moves. */
typedef struct link_node {
    cw_link_def def;
    int above, coordinate, carrier;
    int welded;                 /* the nearest link, from this one up, whose joint is not fixed */
    int robot;                  /* the root of its robot in a cell, or NONE */
    const cw_primitive *joined; /* which its last part stands for, unless it is NULL */
    size_t joined_count;
    bool placed;
    frame frame;
} link_node;

static const double identity[7] = CW_POSE_IDENTITY;

/* The joint's frame in its parent's. */
static frame moved(const joint *j, real value)
{
    frame f = j->origin;
    if (j->slides) {
        f.shift = carry(&f, times(value, j->axis));
        return f;
    }
    const real half = mul(value, exact(0.5));
    const frame turned = frame_from(times(apply(mpfi_sin, half), j->axis), apply(mpfi_cos, half),
                                    vector_of(identity));
    return compose(&f, &turned);
}

/* Follows mimics to the number of the state that drives a joint, if any does. */
static void find_driver(run *r, joint *j, const link_node *nodes, size_t count, const link_node *l)
{
    j->multiplier = exact(1);
    j->offset = exact(0);
    while (l && l->coordinate == NONE) {
        j->offset = add(j->offset, mul(j->multiplier, exact(l->def.offset)));
        j->multiplier = mul(j->multiplier, exact(l->def.multiplier));
        const char *leader = l->def.held ? NULL : l->def.mimics;
        l = NULL;
        for (size_t i = 0; leader && i < count; i++)
            if (nodes[i].def.kind != CW_JOINT_FIXED && strcmp(nodes[i].def.joint, leader) == 0)
                l = &nodes[i];
    }
    j->coordinate = l ? l->coordinate : NONE;
    j->tracking = mul(size_of(j->multiplier), exact(l ? l->def.tracking : 0));
    r->tracks |= l && l->def.tracking != 0;
}

static void place_link(run *r, const link_node *nodes, size_t count, link_node *l)
{
    l->placed = true;
    l->frame = frame_of(l->def.origin);
    l->carrier = cw_robot_motion(r->claim->robot) == CW_MOTION_JOINTS ? NONE : TURN;
    l->welded = NONE;
    l->robot = l->def.own_robot ? (int)(l - nodes) : NONE;
    if (l->above != NONE) {
        l->robot = nodes[l->above].robot;
        l->welded = nodes[l->above].welded;
        l->frame = compose(&nodes[l->above].frame, &l->frame);
        l->carrier = nodes[l->above].carrier;
    }
    if (l->def.kind == CW_JOINT_FIXED)
        return;
    l->welded = (int)(l - nodes);
    const vector axis = vector_of(l->def.axis);
    joint j = {.parent = l->carrier,
               .origin = l->frame,
               .slides = l->def.kind == CW_JOINT_PRISMATIC,
               .axis = times(over(exact(1), length(axis)), axis)};
    find_driver(r, &j, nodes, count, l);
    if (j.coordinate == NONE) {
        l->frame = moved(&j, j.offset);
        return;
    }
    l->frame = frame_of(identity);
    l->carrier = r->joint_count;
    r->joints[r->joint_count++] = j;
}

/* Version 1 has all the primitives of a URDF's link as one body, its last. They may now be a part
 * each. */
static void join_primitives(run *r, link_node *l)
{
    const size_t all = l->def.part_count;
    cw_primitive *primitives = allocate(r, all, sizeof *primitives);
    size_t first = all;
    for (; first > 0; first--) {
        cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
        cw_shape_get_contents(l->def.parts[first - 1].shape, &contents);
        if (!contents.primitives || contents.count != 1)
            break;
        primitives[first - 1] = contents.primitives[0];
    }
    if (all - first < 2)
        return;
    note_missing(r, "pairs", "it takes the shapes of '%s' as one", l->def.name);
    l->joined = primitives + first;
    l->joined_count = all - first;
    l->def.part_count = first + 1;
}

static link_node *read_links(run *r, size_t count)
{
    link_node *nodes = allocate(r, count, sizeof *nodes);
    int coordinates = 0;
    for (size_t i = 0; i < count; i++) {
        cw_link_def *def = &nodes[i].def;
        def->struct_size = sizeof *def;
        (void)cw_robot_get_link(r->claim->robot, i, def, NULL);
        const bool driven = def->kind != CW_JOINT_FIXED && !def->held && !def->mimics;
        nodes[i].coordinate = driven ? coordinates++ : NONE;
        nodes[i].above = NONE;
        if (def->geometry == CW_LINK_VISUAL && def->part_count > 0 && r->result->version == 1) {
            note_missing(r, "pieces", "it leaves out the visual shape of '%s'", def->name);
            def->part_count = 0;
        }
        if (r->result->version == 1)
            join_primitives(r, &nodes[i]);
        r->part_count += def->part_count;
    }
    for (link_node *l = nodes; l < nodes + count; l++)
        for (size_t i = 0; l->def.parent && i < count; i++)
            if (strcmp(nodes[i].def.name, l->def.parent) == 0)
                l->above = (int)i;
    for (size_t pass = 0; pass < count; pass++)
        for (link_node *l = nodes; l < nodes + count; l++)
            if (!l->placed && (l->above == NONE || nodes[l->above].placed))
                place_link(r, nodes, count, l);
    return nodes;
}

static void add_body(run *r, body b)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(b.shape, &info);
    b.uncertainty = exact(info.uncertainty);
    b.contents.struct_size = sizeof b.contents;
    cw_shape_get_contents(b.shape, &b.contents);
    r->bodies[r->body_count++] = b;
}

void build_model(run *r)
{
    const size_t links = cw_robot_link_count(r->claim->robot);
    r->frame_cache = allocate(r, 1U << CACHE_BITS, sizeof(cached_frame));
    r->joints = allocate(r, links + RIGID_JOINTS, sizeof(joint));
    r->joint_count = cw_robot_motion(r->claim->robot) == CW_MOTION_JOINTS ? 0 : RIGID_JOINTS;
    const link_node *nodes = read_links(r, links);

    cw_object_info object = CW_OBJECT_INFO_INIT;
    size_t objects = 0;
    while (cw_world_get_object(r->claim->world, objects, &object))
        objects++;
    r->bodies = allocate(r, r->part_count + objects, sizeof(body));
    for (const link_node *l = nodes; l < nodes + links; l++)
        for (size_t i = 0; i < l->def.part_count; i++) {
            const frame pose = frame_of(l->def.parts[i].pose);
            add_body(r, (body){.name = l->def.name,
                               .shape = l->def.parts[i].shape,
                               .parent = l->carrier,
                               .margin = l->def.margin,
                               .padding = l->def.padding,
                               .rests = l->def.rests,
                               .rest_count = l->def.rest_count,
                               .visual = l->def.geometry == CW_LINK_VISUAL,
                               .welded = l->welded,
                               .robot = l->robot,
                               .attached = l->def.attached,
                               .holder = l->def.attached ? l->above : (int)(l - nodes),
                               .number = i + 1,
                               .origin = compose(&l->frame, &pose)});
            if (l->joined && i + 1 == l->def.part_count) {
                r->bodies[r->body_count - 1].contents.primitives = l->joined;
                r->bodies[r->body_count - 1].contents.count = l->joined_count;
            }
        }
    for (size_t i = 0; i < objects && cw_world_get_object(r->claim->world, i, &object); i++)
        add_body(r, (body){.name = object.name,
                           .shape = object.shape,
                           .parent = NONE,
                           .is_object = true,
                           .origin = frame_of(object.pose)});
}

/* A vector of the world, in a joint's frame while all values are 0. Each turn can move it by twice
 * its distance from the axis, which is added to `drift`. */
static vector seen_from(const run *r, int index, vector v, real *drift)
{
    if (index == NONE)
        return v;
    const joint *j = &r->joints[index];
    const vector here = turn_back(&j->origin, seen_from(r, j->parent, v, drift));
    if (!j->slides)
        *drift = add(*drift, mul(exact(2), length(cross(here, j->axis))));
    return here;
}

/* A part that is raised by `offset` stands to its support as it stands to this. */
body *lowered_copy(run *r, const body *support, const double offset[3])
{
    body *copy = allocate(r, 1, sizeof *copy);
    *copy = *support;
    copy->origin.shift = minus(copy->origin.shift,
                               seen_from(r, copy->parent, vector_of(offset), &copy->uncertainty));
    copy->lowered = true;
    copy->measured = false;
    return copy;
}

static real change_of(double from, double to, int64_t winding)
{
    return add(sub(exact(to), exact(from)), mul(real_pi(), exact(2 * (double)winding)));
}

static real quaternion_dot(const double *from, const double *to)
{
    return add(dot(vector_of(from + 3), vector_of(to + 3)), mul(exact(from[QW]), exact(to[QW])));
}

/* Whether number k of the state may go this way round. At a half turn, two windings may. */
bool is_short_way(const run *r, const double *from, const double *to, size_t k, int64_t winding)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    (void)cw_robot_get_coordinate(r->claim->robot, k, &coordinate, NULL);
    if (coordinate.kind == CW_COORDINATE_QUATERNION && k == QW)
        return (winding == 1 || winding == -1) &&
               upper(mul(exact((double)winding), quaternion_dot(from, to))) >= -HALF_TURN_ROUNDING;
    if (coordinate.kind != CW_COORDINATE_CIRCULAR)
        return winding == 0;
    const real excess = sub(size_of(change_of(from[k], to[k], winding)), real_pi());
    return lower(excess) <= HALF_TURN_ROUNDING * M_PI;
}

/* The turn is that of the quaternion conj(from) sign to = (v, w). */
static void set_attitude(run *r, joint *j, const double *from, const double *to, real sign)
{
    const vector a = vector_of(from + 3), b = vector_of(to + 3);
    const vector v =
        times(sign, minus(minus(times(exact(from[QW]), b), times(exact(to[QW]), a)), cross(a, b)));
    const real w = mul(sign, quaternion_dot(from, to)), size = length(v), any = between(-1, 1);
    j->origin = frame_from(a, exact(from[QW]), vector_of(identity));
    j->axis = lower(size) > 0 ? times(over(exact(1), size), v) : (vector){{any, any, any}};
    j->rational = cw_robot_motion(r->claim->robot) == CW_MOTION_RATIONAL;
    if (j->rational && !(lower(w) > 0))
        reject(r, "ways", "a rational half turn has no bounded rate, so it cannot be verified");
    j->value = curve_line(exact(0), j->rational ? over(size, w) : mul(exact(2), angle_of(size, w)));
}

/* The curve of a coordinate that also makes so many whole turns, at a steady rate. */
static curve coordinate_curve(const run *r, const segment *s, size_t k, int64_t winding)
{
    curve c = travel_of(r, s, k);
    const real turns = mul(real_pi(), exact(2 * (double)winding));
    for (int i = 0; i <= c.degree; i++)
        c.at[i] = add(add(c.at[i], exact(s->from[k])), over(mul(turns, exact(i)), exact(c.degree)));
    return c;
}

static void set_arm_motion(run *r, const segment *s, const int64_t *windings)
{
    for (joint *j = r->joints; j < r->joints + r->joint_count; j++) {
        j->value = coordinate_curve(r, s, (size_t)j->coordinate, windings[j->coordinate]);
        for (int i = 0; i <= j->value.degree; i++)
            j->value.at[i] = add(mul(j->multiplier, j->value.at[i]), j->offset);
    }
}

static void set_rigid_motion(run *r, const segment *s, const int64_t *windings)
{
    static const double axes[RIGID_JOINTS][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 1}};
    const bool planar = cw_robot_motion(r->claim->robot) == CW_MOTION_PLANAR;
    for (int k = 0; k < RIGID_JOINTS; k++) {
        r->joints[k] = (joint){.parent = k - 1,
                               .origin = frame_of(identity),
                               .slides = k != TURN,
                               .axis = vector_of(axes[k]),
                               .value = curve_line(exact(0), exact(0))};
        if (k < (planar ? 2 : 3))
            r->joints[k].value = coordinate_curve(r, s, (size_t)k, 0);
    }
    if (planar) {
        const real yaw = exact(s->from[2]), change = change_of(s->from[2], s->to[2], windings[2]);
        r->joints[TURN].value = curve_line(yaw, add(yaw, change));
    } else {
        set_attitude(r, &r->joints[TURN], s->from, s->to, exact((double)windings[QW]));
    }
}

void set_motion(run *r, const segment *s, const int64_t *windings)
{
    r->way++;
    if (cw_robot_motion(r->claim->robot) == CW_MOTION_JOINTS)
        set_arm_motion(r, s, windings);
    else
        set_rigid_motion(r, s, windings);
    for (joint *j = r->joints; j < r->joints + r->joint_count; j++) {
        const curve slope = curve_slope(j->value, exact(1));
        j->size = curve_size(j->value);
        j->rate = curve_size(slope);
        j->gain = curve_size(curve_slope(slope, exact(1)));
    }
}

/* Lists the joints on the way from the first body to the second. */
int joints_between(const run *r, const body *first, const body *second, int chain[CW_MAX_JOINTS])
{
    int down[CW_MAX_JOINTS], ups = 0, downs = 0;
    for (int a = first->parent, b = second->parent; a != b;)
        if (a > b) {
            chain[ups++] = a;
            a = r->joints[a].parent;
        } else {
            down[downs++] = b;
            b = r->joints[b].parent;
        }
    while (downs > 0)
        chain[ups++] = down[--downs];
    return ups;
}

/* The one place where a joint's or a body's frame at this time may be remembered. */
static cached_frame *slot_for(run *r, const void *of, double time, bool *known)
{
    const uint64_t mixer = 0x9e3779b97f4a7c15U;
    const uint64_t key = ((uint64_t)(time * 0x1p40) + (uintptr_t)of * mixer) * mixer;
    cached_frame *slot = &r->frame_cache[(key ^ key >> 32) * mixer >> (64 - CACHE_BITS)];
    *known = slot->of == of && slot->way == r->way && slot->time == time;
    return slot;
}

static frame remember(run *r, cached_frame *slot, const void *of, double time, int parent, frame f)
{
    if (parent != NONE) {
        const frame above = place_joint(r, parent, time);
        f = compose(&above, &f);
    }
    *slot = (cached_frame){of, r->way, time, f};
    return f;
}

frame place_joint(run *r, int index, double time)
{
    const joint *j = &r->joints[index];
    bool known;
    cached_frame *slot = slot_for(r, j, time, &known);
    if (known)
        return slot->frame;
    real value = curve_at(j->value, time);
    if (j->rational)
        value = mul(exact(2), apply(mpfi_atan, value));
    return remember(r, slot, j, time, j->parent, moved(j, value));
}

frame place_body(run *r, const body *b, double time)
{
    if (b->parent == NONE)
        return b->origin;
    bool known;
    cached_frame *slot = slot_for(r, b, time, &known);
    return known ? slot->frame : remember(r, slot, b, time, b->parent, b->origin);
}
