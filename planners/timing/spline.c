/* The run takes equal steps of time, over which its speed along the spline rises, holds and falls.
 * Each shape of that profile is scaled in time until the first limit binds, and the quickest wins.
 */
#include "planners/timing/spline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARTS = 16, /* of a run; a rise or a fall takes a whole number of them */
    LEAST_STEPS_A_PART = 3,
    MOST_STEPS_A_PART = 32,
    STEPS_A_LEG = 2
};

typedef struct spline {
    const cw_rates *rates;
    const cw_states *path;
    double *knots;      /* for each state, about the seconds to it at full speed */
    double *curvatures; /* a row of second derivatives for each state */
    int steps_a_part;
} spline;

typedef struct profile {
    int rise, fall; /* in parts */
    int sharpness;  /* an acceleration builds up in this fraction of a rise or a fall */
    double step;    /* the least seconds that a step can take */
} profile;

/* A place on the spline, and the joints there, with a step as the unit of time. */
typedef struct cursor {
    int step;
    size_t leg;
    double along[3];               /* with its two derivatives, as is the next */
    double rows[3][CW_MAX_JOINTS]; /* of the joints */
} cursor;

static void place_knots(const spline *s)
{
    for (size_t row = 1; row < s->path->count; row++) {
        const double *to = cw_states_at(s->path, row), *from = to - s->path->dof;
        double length = 0;
        for (size_t i = 0; i < s->path->dof; i++)
            length = hypot(length, (to[i] - from[i]) / s->rates->velocity[i]);
        s->knots[row] = s->knots[row - 1] + length;
    }
}

/* Solves the spline's tridiagonal system. Its first and last legs are parabolas. */
static void fit(const spline *s, double *factors)
{
    const size_t dof = s->path->dof, last = s->path->count - 1;
    for (size_t row = 1; row < last; row++) {
        const double before = s->knots[row] - s->knots[row - 1];
        const double after = s->knots[row + 1] - s->knots[row];
        const double pivot = (2 + (row == 1) - factors[row - 1]) * before + //
                             (2 + (row + 1 == last)) * after;
        factors[row] = after / pivot;
        for (size_t i = row * dof; i < (row + 1) * dof; i++) {
            const double *q = s->path->values;
            const double bend = (q[i + dof] - q[i]) / after - (q[i] - q[i - dof]) / before;
            s->curvatures[i] = (6 * bend - before * s->curvatures[i - dof]) / pivot;
        }
    }
    for (size_t i = (last - 1) * dof; i-- > dof;)
        s->curvatures[i] -= factors[i / dof] * s->curvatures[i + dof];
    for (size_t i = 0; i < dof && last > 1; i++) {
        s->curvatures[i] = s->curvatures[dof + i];
        s->curvatures[last * dof + i] = s->curvatures[(last - 1) * dof + i];
    }
}

static int ramp_steps(const spline *s, const profile *p, int parts)
{
    const int steps = parts * s->steps_a_part / p->sharpness;
    return steps > 0 ? steps : 1;
}

/* Of a change of speed by 1 that began `step` steps ago. */
static double acceleration_of_change(const spline *s, const profile *p, int parts, int step)
{
    const int steps = parts * s->steps_a_part, ramp = ramp_steps(s, p, parts);
    return fmax(0, fmin(fmin(step, steps - step), ramp)) / (ramp * (steps - ramp));
}

static void place_joints(const spline *s, cursor *at)
{
    const size_t dof = s->path->dof;
    while (at->leg + 2 < s->path->count && at->along[0] > s->knots[at->leg + 1])
        at->leg++;
    const double h = s->knots[at->leg + 1] - s->knots[at->leg];
    const double u = at->along[0] - s->knots[at->leg];
    const double *q = cw_states_at(s->path, at->leg), *m = s->curvatures + at->leg * dof;
    for (size_t i = 0; i < dof; i++) {
        const double first = (q[dof + i] - q[i]) / h - h * (2 * m[i] + m[dof + i]) / 6;
        const double third = (m[dof + i] - m[i]) / h;
        const double slope = first + u * (m[i] + u * third / 2);
        at->rows[0][i] = q[i] + u * (first + u * (m[i] / 2 + u * third / 6));
        at->rows[1][i] = slope * at->along[1];
        at->rows[2][i] = slope * at->along[2] + (m[i] + u * third) * at->along[1] * at->along[1];
    }
}

static void rest_at(const spline *s, size_t state, cursor *at)
{
    for (size_t i = 0; i < s->path->dof; i++) {
        at->rows[0][i] = cw_states_at(s->path, state)[i];
        at->rows[1][i] = at->rows[2][i] = 0;
    }
}

/* Takes a step of constant jerk along the spline. False if it is at the end already. */
static bool advance(const spline *s, const profile *p, cursor *at)
{
    const int steps = PARTS * s->steps_a_part;
    if (at->step++ == steps)
        return false;
    const double cruise =
        s->knots[s->path->count - 1] / (steps - (p->rise + p->fall) * s->steps_a_part / 2.0);
    const double next = cruise * (acceleration_of_change(s, p, p->rise, at->step) -
                                  acceleration_of_change(s, p, p->fall, steps - at->step));
    at->along[0] += at->along[1] + (2 * at->along[2] + next) / 6;
    at->along[1] += (at->along[2] + next) / 2;
    at->along[2] = next;
    if (at->step == steps)
        rest_at(s, s->path->count - 1, at);
    else
        place_joints(s, at);
    return true;
}

/* Raises `peaks` to the shares of its limits that a joint's quintic uses, by its control points. */
static void note_peaks(const cw_rates *rates, size_t joint, const double from[3],
                       const double to[3], double peaks[3])
{
    const double limits[] = {rates->velocity[joint], rates->acceleration[joint],
                             rates->jerk[joint]};
    const double end = to[0] - from[0];
    double c[] = {0,
                  from[1] / 5,
                  2 * from[1] / 5 + from[2] / 20,
                  end - 2 * to[1] / 5 + to[2] / 20,
                  end - to[1] / 5,
                  end};
    for (int order = 0; order < 3; order++)
        for (int k = 0; k < 5 - order; k++) {
            c[k] = (5 - order) * (c[k + 1] - c[k]);
            if (fabs(c[k]) > peaks[order] * limits[order])
                peaks[order] = fabs(c[k]) / limits[order];
        }
}

static double least_step(const spline *s, const profile *p)
{
    double peaks[3] = {0, 0, 0}, before[CW_MAX_JOINTS][3] = {{0}};
    cursor at = {0};
    for (size_t i = 0; i < s->path->dof; i++)
        before[i][0] = s->path->values[i];
    while (advance(s, p, &at))
        for (size_t i = 0; i < s->path->dof; i++) {
            const double now[] = {at.rows[0][i], at.rows[1][i], at.rows[2][i]};
            note_peaks(s->rates, i, before[i], now, peaks);
            memcpy(before[i], now, sizeof now);
        }
    const int ramp = ramp_steps(s, p, p->rise < p->fall ? p->rise : p->fall);
    return fmax(fmax(peaks[0], fmax(sqrt(peaks[1]), cbrt(peaks[2]))),
                fmax(s->rates->briefest, s->rates->gentlest / ramp));
}

static void try_profile(const spline *s, int rise, int fall, int sharpness, profile *best)
{
    profile p = {rise, fall, sharpness, 0};
    p.step = least_step(s, &p);
    if (p.step < best->step)
        *best = p;
}

static profile quickest_profile(const spline *s)
{
    profile best = {PARTS / 2, PARTS / 2, 2, INFINITY};
    for (int sharpness = 2; sharpness <= PARTS; sharpness *= 2)
        for (int parts = 1; 2 * parts <= PARTS; parts++)
            try_profile(s, parts, parts, sharpness, &best);
    const profile even = best;
    for (int shift = 1; shift < even.rise; shift++) {
        try_profile(s, even.rise + shift, even.fall - shift, even.sharpness, &best);
        try_profile(s, even.rise - shift, even.fall + shift, even.sharpness, &best);
    }
    return best;
}

static void add_run(const spline *s, const profile *p, cw_points *points)
{
    const double step = ceil(p->step * 1e9) / 1e9;
    cursor at = {0};
    rest_at(s, 0, &at);
    cw_points_append(points, cw_points_tick(points, 0), at.rows[0], at.rows[1], at.rows[2]);
    while (advance(s, p, &at)) {
        for (size_t i = 0; i < s->path->dof; i++) {
            at.rows[1][i] /= step;
            at.rows[2][i] /= step * step;
        }
        cw_points_append(points, cw_points_tick(points, step), at.rows[0], at.rows[1], at.rows[2]);
    }
}

void cw_spline_add_points(const cw_rates *rates, const cw_states *path, cw_points *points)
{
    const size_t count = path->count;
    double *numbers = calloc(count, (path->dof + 2) * sizeof *numbers);
    if (!numbers) {
        points->out_of_memory = true;
        return;
    }
    const double wanted = ceil((double)count * STEPS_A_LEG / PARTS);
    const spline s = {rates, path, numbers, numbers + 2 * count,
                      (int)fmin(fmax(wanted, LEAST_STEPS_A_PART), MOST_STEPS_A_PART)};
    place_knots(&s);
    fit(&s, numbers + count);
    const profile quickest = quickest_profile(&s);
    add_run(&s, &quickest, points);
    free(numbers);
}
