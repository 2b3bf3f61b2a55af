/* Branch and bound over (part of one body, part of the other, stretch of time), in the frame of
 * the fixed body. Two parts are never nearer than they are at the middle time, less how far the
 * moving one can travel in half of the stretch. */
#include "oracle/body.h"
#include "oracle/vector.h"

#include <float.h>

/* Posing in doubles takes a few dozen roundings, each relative to the size of the scene. */
#define ROUNDING_PER_SIZE (128 * DBL_EPSILON)

typedef struct search {
    const oracle_track *track;
    const oracle_frame *viewer;
    double limit;
    double precision;
    oracle_bracket found;
} search;

typedef struct stretch {
    double start, middle, end;
    oracle_frame frame; /* at the middle */
    oracle_rates rates;
} stretch;

typedef struct item {
    const body_node *moving, *fixed;
    const stretch *when;
    double gap;          /* at the middle time: a lower bound, and for two triangles the distance */
    double direction[3]; /* for two triangles: from the moving one to the fixed one */
    bool measured;       /* two triangles, near enough for the distance to have been taken */
} item;

static oracle_frame frame_at(const search *s, double time)
{
    const oracle_frame frame = s->track->frame_at(s->track, time);
    return oracle_frame_seen_from(s->viewer, &frame);
}

static stretch stretch_of(const search *s, double start, double end)
{
    const double middle = (start + end) / 2;
    return (stretch){start, middle, end, frame_at(s, middle),
                     s->track->rates_over(s->track, start, end)};
}

/* A lower bound on the distance of two boxes: each is grown to be square to the other. */
static double box_gap(const body_node *a, const oracle_frame *a_body, const body_node *b)
{
    const oracle_frame b_in_body = oracle_frame_seen_from(a_body, &b->frame);
    const oracle_frame seen = oracle_frame_seen_from(&b_in_body, &a->frame);
    const double *apart = seen.position;
    double in_a = 0, in_b = 0;
    for (int i = 0; i < 3; i++) {
        double b_gap = fabs(apart[i]) - b->half[i], a_apart = 0, a_gap = -a->half[i];
        for (int k = 0; k < 3; k++) {
            b_gap -= fabs(seen.rotation[i][k]) * a->half[k];
            a_gap -= fabs(seen.rotation[k][i]) * b->half[k];
            a_apart += seen.rotation[k][i] * apart[k];
        }
        a_gap += fabs(a_apart);
        in_a += a_gap > 0 ? a_gap * a_gap : 0;
        in_b += b_gap > 0 ? b_gap * b_gap : 0;
    }
    return sqrt(fmax(in_a, in_b));
}

static oracle_triangle posed(const oracle_triangle *triangle, const oracle_frame *frame)
{
    oracle_triangle out;
    for (int i = 0; i < 3; i++)
        oracle_frame_apply(frame, triangle->corner[i], out.corner[i]);
    return out;
}

static double travel(const item *it)
{
    const stretch *when = it->when;
    return (when->rates.speed + when->rates.speed_per_radius * it->moving->reach) *
           (when->end - when->start) / 2;
}

/* A bound of this much or more needs no more work. */
static double enough(const search *s)
{
    return fmin(s->found.upper, s->limit) - s->precision;
}

static item item_of(search *s, const body_node *moving, const body_node *fixed, const stretch *when)
{
    item it = {moving, fixed, when, box_gap(moving, &when->frame, fixed), {0, 0, 0}, false};
    if (moving->count == 1 && fixed->count == 1 && it.gap - travel(&it) < enough(s)) {
        const oracle_triangle triangle = posed(moving->triangles, &when->frame);
        it.gap = oracle_triangle_distance(&triangle, fixed->triangles, it.direction);
        it.measured = true;
        if (it.gap < s->found.upper) {
            s->found.upper = it.gap;
            s->found.time = when->middle;
        }
    }
    return it;
}

/* A second bound for two triangles, without which a slide would take length / precision steps.
 * Along any direction, a corner gets no farther than at the ends, plus acceleration * h^2 / 8. */
static double gap_along_direction(const search *s, const item *it)
{
    const stretch *when = it->when;
    const vector direction = vector_of(it->direction);
    long double front = -INFINITY, back = INFINITY;
    for (int end = 0; end < 2; end++) {
        const oracle_frame frame = frame_at(s, end ? when->end : when->start);
        const oracle_triangle triangle = posed(it->moving->triangles, &frame);
        for (int i = 0; i < 3; i++)
            front = fmaxl(front, dot(direction, vector_of(triangle.corner[i])));
    }
    for (int i = 0; i < 3; i++)
        back = fminl(back, dot(direction, vector_of(it->fixed->triangles->corner[i])));
    const double h = when->end - when->start;
    const double acceleration =
        when->rates.acceleration + when->rates.acceleration_per_radius * it->moving->reach;
    return (double)(back - front) - acceleration * h * h / 8;
}

static void explore(search *s, const item *it)
{
    const stretch *when = it->when;
    double bound = fmax(0, it->gap - travel(it));
    if (it->measured && bound < enough(s))
        bound = fmax(bound, gap_along_direction(s, it));
    const bool divisible = when->start < when->middle && when->middle < when->end;
    if (bound >= enough(s) || (it->measured && !divisible)) {
        s->found.lower = fmin(s->found.lower, bound);
        return;
    }

    const body_node *a = it->moving, *b = it->fixed;
    const bool open_a = a->count > 1 && (b->count == 1 || a->size > b->size);
    const bool halve_time = it->measured || (divisible && travel(it) > (open_a ? a : b)->size / 4);
    stretch halves[2];
    item parts[2];
    for (int i = 0; i < 2; i++) {
        if (halve_time) {
            halves[i] = stretch_of(s, i ? when->middle : when->start, i ? when->end : when->middle);
            parts[i] = item_of(s, a, b, &halves[i]);
        } else {
            parts[i] = open_a ? item_of(s, body_child(a, i), b, when)
                              : item_of(s, a, body_child(b, i), when);
        }
    }
    const int nearer = parts[1].gap < parts[0].gap;
    explore(s, &parts[nearer]);
    explore(s, &parts[!nearer]);
}

static oracle_bracket run(search s, const oracle_body *moving, const oracle_body *fixed)
{
    s.found = (oracle_bracket){INFINITY, INFINITY, s.track->start};
    const stretch whole = stretch_of(&s, s.track->start, s.track->end);
    const item roots = item_of(&s, moving->nodes, fixed->nodes, &whole);
    explore(&s, &roots);
    return s.found;
}

oracle_bracket oracle_clearance(const oracle_body *moving, const oracle_track *track,
                                const oracle_body *fixed, const oracle_frame *frame, double limit,
                                double precision)
{
    oracle_bracket found =
        run((search){.track = track, .viewer = frame, .limit = limit, .precision = precision},
            moving, fixed);
    const oracle_frame first = track->frame_at(track, track->start);
    const oracle_frame last = track->frame_at(track, track->end);
    const long double size =
        moving->nodes->reach + fixed->nodes->reach + length(vector_of(frame->position)) +
        fmaxl(length(vector_of(first.position)), length(vector_of(last.position)));
    found.lower = fmax(0, found.lower - ROUNDING_PER_SIZE * (double)size);
    found.upper += ROUNDING_PER_SIZE * (double)size;
    return found;
}

typedef struct still_track {
    oracle_track track;
    const oracle_frame *frame;
} still_track;

static oracle_frame still_frame_at(const oracle_track *track, double time)
{
    (void)time;
    return *((const still_track *)track)->frame;
}

static oracle_rates still_rates_over(const oracle_track *track, double start, double end)
{
    (void)track, (void)start, (void)end;
    return (oracle_rates){0, 0, 0, 0};
}

double oracle_distance(const oracle_body *a, const oracle_frame *a_frame, const oracle_body *b,
                       const oracle_frame *b_frame)
{
    const still_track still = {{still_frame_at, still_rates_over, 0, 0}, a_frame};
    return run((search){.track = &still.track, .viewer = b_frame, .limit = INFINITY}, a, b).upper;
}
