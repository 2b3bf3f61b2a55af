/* Polynomials, and the ones that a controller follows between two points. */
#include "proof/verify/run.h"

curve curve_line(real start, real end)
{
    return (curve){1, {start, end}};
}

/* De Casteljau's rule. */
real curve_at(curve c, double time)
{
    const real t = exact(time), rest = sub(exact(1), t);
    for (int n = c.degree; n > 0; n--)
        for (int k = 0; k < n; k++)
            c.at[k] = add(mul(rest, c.at[k]), mul(t, c.at[k + 1]));
    return c.at[0];
}

/* The derivative, if the times from 0 to 1 take `duration`. */
curve curve_slope(curve c, real duration)
{
    if (c.degree == 0)
        return (curve){0, {exact(0)}};
    const real factor = over(exact(c.degree), duration);
    for (int k = 0; k < c.degree; k++)
        c.at[k] = mul(factor, sub(c.at[k + 1], c.at[k]));
    c.degree--;
    return c;
}

void curve_halve(curve c, curve halves[2])
{
    halves[0].degree = halves[1].degree = c.degree;
    for (int n = c.degree; n >= 0; n--) {
        halves[0].at[c.degree - n] = c.at[0];
        halves[1].at[n] = c.at[n];
        for (int k = 0; k < n; k++)
            c.at[k] = mul(exact(0.5), add(c.at[k], c.at[k + 1]));
    }
}

/* Every value is a weighted mean of the control points of one half. */
real curve_size(curve c)
{
    curve halves[2];
    curve_halve(c, halves);
    double most = 0;
    for (int half = 0; half < 2; half++)
        for (int k = 0; k <= c.degree; k++) {
            const double size = upper(size_of(halves[half].at[k]));
            most = isnan(size) ? HUGE_VAL : fmax(most, size);
        }
    return exact(most);
}

static int derivatives_at(const cw_trajectory_def *timed, size_t point)
{
    const int given = !timed->velocities ? 0 : !timed->accelerations ? 1 : 2;
    return timed->derivatives && timed->derivatives[point] < given ? timed->derivatives[point]
                                                                   : given;
}

segment segment_of(const run *r, size_t number)
{
    const size_t rows = rows_a_segment(r->timed), stride = rows * cw_robot_dof(r->claim->robot);
    const double *from = r->claim->states + number * stride;
    if (r->claim->count == 1)
        return (segment){from, from, 1, NULL, NULL, exact(1)};
    segment s = {from, from + stride, (int)rows, NULL, NULL, exact(1)};
    if (!r->timed)
        return s;
    s.duration = sub(exact(r->timed->times[number + 1]), exact(r->timed->times[number]));
    const int here = derivatives_at(r->timed, number), there = derivatives_at(r->timed, number + 1);
    if (here >= 1 && there >= 1) {
        s.degree = 3;
        s.velocities = r->timed->velocities + number * stride;
    }
    if (here >= 2 && there >= 2) {
        s.degree = 5;
        s.accelerations = r->timed->accelerations + number * stride;
    }
    return s;
}

/* At the start of a curve of degree n that takes a time h, the velocity is n (P1 - P0) / h and the
 * acceleration n (n - 1) (P2 - 2 P1 + P0) / h^2. At its end the same holds with -h. */
curve travel_of(const run *r, const segment *s, size_t k)
{
    const size_t dof = cw_robot_dof(r->claim->robot);
    const int n = s->degree;
    curve c = {n, {exact(0)}};
    c.at[n] = sub(exact(s->to[k]), exact(s->from[k]));
    for (int i = 1; i < n && !s->velocities; i++)
        c.at[i] = sub(exact(s->from[(size_t)i * dof + k]), exact(s->from[k]));
    for (size_t end = 0; end < 2 && s->velocities; end++) {
        const int outer = end ? n : 0, inward = end ? -1 : 1;
        const real h = mul(exact(inward), s->duration);
        const real step = over(mul(h, exact(s->velocities[end * dof + k])), exact(n));
        c.at[outer + inward] = add(c.at[outer], step);
        if (!s->accelerations)
            continue;
        const real bend = mul(mul(h, h), exact(s->accelerations[end * dof + k]));
        c.at[outer + 2 * inward] =
            add(add(c.at[outer + inward], step), over(bend, exact(n * (n - 1))));
    }
    return c;
}
