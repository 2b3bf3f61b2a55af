#include "oracle/arm.h"
#include "oracle/vector.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define WORLD CW_NO_INDEX

/* A link costs two products of frames, each with a few roundings of the lengths so far. */
#define ROUNDING_PER_LINK (16 * DBL_EPSILON)

typedef struct arm_link {
    const cw_link_def *def;
    uint32_t parent, coordinate, depth;
    uint32_t driver;                /* the link whose joint moves this one, if any */
    long double multiplier, offset; /* of the driver's value */
    oracle_frame origin;
    vector axis;
    oracle_body *body; /* all of its parts, if it has any */
} arm_link;

struct oracle_arm {
    cw_arm_def def;
    arm_link links[];
};

/* Building. */

static uint32_t link_named(const cw_arm_def *def, const char *name)
{
    for (uint32_t i = 0; name && i < def->link_count; i++)
        if (strcmp(def->links[i].name, name) == 0)
            return i;
    return WORLD;
}

static uint32_t joint_named(const cw_arm_def *def, const char *name)
{
    for (uint32_t i = 0; i < def->link_count; i++) {
        const cw_link_def *link = &def->links[i];
        if (link->kind != CW_JOINT_FIXED && !strcmp(link->joint ? link->joint : link->name, name))
            return i;
    }
    return CW_NO_INDEX;
}

static void find_driver(const cw_arm_def *def, uint32_t index, arm_link *out)
{
    const cw_link_def *link = index == CW_NO_INDEX ? NULL : &def->links[index];
    if (!link || link->kind == CW_JOINT_FIXED || link->held) {
        out->driver = CW_NO_INDEX;
        out->offset = link && link->kind != CW_JOINT_FIXED ? link->offset : 0;
    } else if (link->mimics) {
        find_driver(def, joint_named(def, link->mimics), out);
        out->multiplier *= link->multiplier;
        out->offset = out->offset * link->multiplier + link->offset;
    } else {
        out->driver = index;
        out->multiplier = 1;
    }
}

static bool make_body(arm_link *link, size_t index, oracle_mesh_source source, void *context)
{
    size_t count = 0;
    for (size_t p = 0; p < link->def->part_count; p++)
        count += 3 * source(context, index, p).triangle_count;
    if (count == 0)
        return true;
    double *corners = calloc(count, 3 * sizeof *corners);
    uint32_t *indices = calloc(count, sizeof *indices);
    size_t next = 0;
    for (size_t p = 0; corners && indices && p < link->def->part_count; p++) {
        const cw_mesh_def mesh = source(context, index, p);
        const oracle_frame frame = oracle_frame_of_pose(link->def->parts[p].pose);
        for (size_t i = 0; i < 3 * mesh.triangle_count; i++, next++) {
            oracle_frame_apply(&frame, mesh.vertices + 3 * (size_t)mesh.triangles[i],
                               corners + 3 * next);
            indices[next] = (uint32_t)next;
        }
    }
    const cw_mesh_def all = {sizeof all, corners, count, indices, count / 3, 0, true};
    link->body = next == count ? oracle_body_create(&all, NULL) : NULL;
    free(corners);
    free(indices);
    return link->body;
}

oracle_arm *oracle_arm_create(const cw_arm_def *def, oracle_mesh_source source, void *context)
{
    oracle_arm *arm = calloc(1, sizeof *arm + def->link_count * sizeof(arm_link));
    if (!arm)
        return NULL;
    arm->def = *def;
    for (uint32_t i = 0, dof = 0; i < def->link_count; i++) {
        arm_link *link = &arm->links[i];
        link->def = &def->links[i];
        link->parent = link_named(def, link->def->parent);
        for (uint32_t up = i; up != WORLD; up = link_named(def, def->links[up].parent))
            link->depth++;
        find_driver(def, i, link);
        link->coordinate = link->driver == i ? dof++ : CW_NO_INDEX;
        link->origin = oracle_frame_of_pose(link->def->origin);
        const vector axis = vector_of(link->def->axis);
        if (link->def->kind != CW_JOINT_FIXED)
            link->axis = times(1 / length(axis), axis);
        if (!make_body(link, i, source, context)) {
            oracle_arm_destroy(arm);
            return NULL;
        }
    }
    return arm;
}

void oracle_arm_destroy(oracle_arm *arm)
{
    for (size_t i = 0; arm && i < arm->def.link_count; i++)
        oracle_body_destroy(arm->links[i].body);
    free(arm);
}

/* Kinematics. */

/* One link as another, or the world, sees it. */
typedef struct link_track {
    oracle_track track;
    const oracle_arm *arm;
    const oracle_arm_motion *motion;
    const oracle_curve *curves; /* if not NULL, in place of the motion's lines */
    uint32_t mover, viewer;
} link_track;

/* The mover as seen from some link on the way to the viewer, in the middle of a stretch of time. */
typedef struct view {
    oracle_frame frame;
    double speed;   /* bounds that of the mover's origin, over the stretch */
    double turning; /* the sum of the turning joints' rates */
    double swerve;  /* bounds what the joints' own accelerations give the mover's origin */
    double spin_up; /* the sum of the turning joints' accelerations */
    double lengths; /* the sum of those composed */
    bool jointed;   /* a joint lies between them, held or not */
} view;

/* A joint's value at a time, and bounds on its derivatives in the stretch round it. */
typedef struct joint_state {
    long double value;
    double rate, gain;
} joint_state;

static joint_state joint_state_of(const link_track *t, const arm_link *link, double time,
                                  double half_span)
{
    if (link->driver == CW_NO_INDEX || !t->motion)
        return (joint_state){link->offset, 0, 0};
    const arm_link *driver = &t->arm->links[link->driver];
    if (t->curves) {
        const oracle_curve *curve = &t->curves[driver->coordinate];
        const double factor = (double)fabsl(link->multiplier);
        return (joint_state){link->multiplier * oracle_curve_at(curve, 0, time) + link->offset,
                             factor * oracle_curve_bound(curve, 1, time, half_span),
                             factor * oracle_curve_bound(curve, 2, time, half_span)};
    }
    const long double first = t->motion->from[driver->coordinate];
    long double change = t->motion->to[driver->coordinate] - first;
    if (driver->def->kind == CW_JOINT_CONTINUOUS)
        change = atan2l(sinl(change), cosl(change));
    return (joint_state){link->multiplier * (first + time * change) + link->offset,
                         (double)fabsl(link->multiplier * change), 0};
}

static oracle_frame product(const oracle_frame *outer, const oracle_frame *inner)
{
    oracle_frame both = {{{0}}, {0}};
    oracle_frame_apply(outer, inner->position, both.position);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                both.rotation[i][j] += outer->rotation[i][k] * inner->rotation[k][j];
    return both;
}

/* Rodrigues' formula. */
static oracle_frame frame_in_parent(const arm_link *link, long double value)
{
    oracle_frame joint = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    if (link->def->kind == CW_JOINT_PRISMATIC) {
        vector_store(times(value, link->axis), joint.position);
    } else if (value != 0) {
        const double angle = (double)value, rest = (double)(value - angle);
        const double sine = sin(angle) + rest * cos(angle), cosine = cos(angle) - rest * sin(angle);
        for (int i = 0; i < 3; i++) {
            const vector side = cross(vector_of(joint.rotation[i]), link->axis);
            vector_store(along(along(vector_of(joint.rotation[i]), sine, side), 1 - cosine,
                               cross(side, link->axis)),
                         joint.rotation[i]);
        }
    }
    return product(&link->origin, &joint);
}

/* Takes a view across a link's joint: up to its parent, or down from there. The mover's origin gets
 * no farther from the axis than it is now, plus what the joints so far can move it. */
static void cross_joint(view *v, const link_track *t, uint32_t index, bool up, double time,
                        double half_span)
{
    const arm_link *link = &t->arm->links[index];
    const joint_state joint = joint_state_of(t, link, time, half_span);
    const oracle_frame frame = frame_in_parent(link, joint.value);
    const oracle_frame in_link = up ? v->frame : oracle_frame_seen_from(&frame, &v->frame);
    const double rate = joint.rate;
    if (link->def->kind == CW_JOINT_PRISMATIC) {
        v->speed += rate;
        v->swerve += joint.gain;
        v->lengths += (double)fabsl(joint.value) + rate;
    } else {
        const double lever = (double)length(cross(link->axis, vector_of(in_link.position)));
        v->swerve += joint.gain * (lever + v->speed * half_span);
        v->spin_up += joint.gain;
        v->speed += rate * (lever + v->speed * half_span);
        v->turning += rate;
    }
    v->lengths += (double)length(vector_of(link->origin.position));
    v->jointed |= link->def->kind != CW_JOINT_FIXED;
    v->frame = up ? product(&frame, &v->frame) : in_link;
}

static uint32_t depth_of(const oracle_arm *arm, uint32_t link)
{
    return link == WORLD ? 0 : arm->links[link].depth;
}

/* Takes a view from link `from` to link `to`. */
static void follow(view *v, const link_track *t, uint32_t from, uint32_t to, double time,
                   double half_span)
{
    if (from == to)
        return;
    if (depth_of(t->arm, from) >= depth_of(t->arm, to)) {
        cross_joint(v, t, from, true, time, half_span);
        follow(v, t, t->arm->links[from].parent, to, time, half_span);
    } else {
        follow(v, t, from, t->arm->links[to].parent, time, half_span);
        cross_joint(v, t, to, false, time, half_span);
    }
}

static view view_of(const link_track *t, double time, double half_span)
{
    view v = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}}, 0, 0, 0, 0, 0, false};
    follow(&v, t, t->mover, t->viewer, time, half_span);
    return v;
}

static oracle_frame link_frame_at(const oracle_track *track, double time)
{
    return view_of((const link_track *)track, time, 0).frame;
}

/* A second derivative by two joints is one's axis crossed with the first derivative by the other,
 * so the acceleration is at most twice the turning times the speed, and what the joints' own
 * accelerations add. */
static oracle_rates link_rates_over(const oracle_track *track, double start, double end)
{
    const view v = view_of((const link_track *)track, (start + end) / 2, (end - start) / 2);
    return (oracle_rates){v.speed, v.turning, 2 * v.turning * v.speed + v.swerve,
                          2 * v.turning * v.turning + v.spin_up};
}

static link_track track_of(const oracle_arm *arm, const oracle_arm_motion *motion, size_t mover,
                           size_t viewer)
{
    return (link_track){{link_frame_at, link_rates_over, 0, motion ? motion->until : 0},
                        arm,
                        motion,
                        NULL,
                        (uint32_t)mover,
                        (uint32_t)viewer};
}

oracle_frame oracle_arm_frame(const oracle_arm *arm, size_t link, const oracle_arm_motion *motion,
                              double time)
{
    const link_track t = track_of(arm, motion, link, WORLD);
    return link_frame_at(&t.track, time);
}

/* Clearance. */

static bool is_allowed(const oracle_arm *arm, size_t link, const char *other)
{
    const char *name = arm->def.links[link].name;
    for (size_t i = 0; i < arm->def.allowed_count; i++) {
        const cw_allowed_pair *pair = &arm->def.allowed[i];
        if ((!strcmp(pair->first, name) && !strcmp(pair->second, other)) ||
            (!strcmp(pair->second, name) && !strcmp(pair->first, other)))
            return true;
    }
    return false;
}

bool oracle_arm_keeps_apart(const oracle_arm *arm, size_t link, size_t other)
{
    const link_track t = track_of(arm, NULL, link, other);
    return view_of(&t, 0, 0).jointed && !is_allowed(arm, link, arm->def.links[other].name);
}

bool oracle_arm_keeps_from(const oracle_arm *arm, size_t link, const char *object)
{
    const bool names_a_link = link_named(&arm->def, object) != WORLD;
    return !is_allowed(arm, link, "*") && (names_a_link || !is_allowed(arm, link, object));
}

typedef struct survey {
    const oracle_curve *curves;
    double limit, precision;
    oracle_arm_bracket found;
} survey;

static void measure(survey *s, link_track *t, const oracle_object *other, uint32_t object)
{
    t->curves = s->curves;
    oracle_bracket *least = &s->found.clearance;
    const arm_link *links = t->arm->links;
    const double margins =
        links[t->mover].def->margin + (t->viewer == WORLD ? 0 : links[t->viewer].def->margin);
    const oracle_bracket found =
        oracle_clearance(links[t->mover].body, &t->track, other->body, &other->frame,
                         fmin(s->limit, least->upper) + margins, s->precision);
    const double rounding = ROUNDING_PER_LINK * view_of(t, 0, 0).lengths *
                            (depth_of(t->arm, t->mover) + depth_of(t->arm, t->viewer));
    least->lower = fmin(least->lower, fmax(0, found.lower - margins - rounding));
    const double upper = fmax(0, found.upper - margins + rounding);
    if (upper < least->upper)
        s->found =
            (oracle_arm_bracket){{least->lower, upper, found.time}, t->mover, t->viewer, object};
}

static oracle_arm_bracket survey_arm(const oracle_arm *arm, const oracle_arm_motion *motion,
                                     const oracle_curve *curves, const oracle_object *objects,
                                     size_t object_count, double limit, double precision)
{
    survey s = {
        curves, limit, precision, {{INFINITY, INFINITY, 0}, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX}};
    for (size_t link = arm->def.link_count; link-- > 0;) {
        if (!arm->links[link].body)
            continue;
        link_track in_world = track_of(arm, motion, link, WORLD);
        for (uint32_t i = 0; i < object_count; i++)
            if (oracle_arm_keeps_from(arm, link, objects[i].name))
                measure(&s, &in_world, &objects[i], i);
        for (size_t i = 0; i < link; i++) {
            link_track seen = track_of(arm, motion, link, i);
            const oracle_object other = {NULL, arm->links[i].body, oracle_frame_of_pose(NULL)};
            if (other.body && oracle_arm_keeps_apart(arm, link, i))
                measure(&s, &seen, &other, CW_NO_INDEX);
        }
    }
    return s.found;
}

oracle_arm_bracket oracle_arm_clearance(const oracle_arm *arm, const oracle_arm_motion *motion,
                                        const oracle_object *objects, size_t object_count,
                                        double limit, double precision)
{
    return survey_arm(arm, motion, NULL, objects, object_count, limit, precision);
}

oracle_arm_bracket oracle_arm_curve_clearance(const oracle_arm *arm, const oracle_curve *curves,
                                              const oracle_object *objects, size_t object_count,
                                              double limit, double precision)
{
    const oracle_arm_motion whole = {NULL, NULL, 1};
    return survey_arm(arm, &whole, curves, objects, object_count, limit, precision);
}
