/* That a leaf's direction separates its two ranges throughout its interval.
 *
 * In the frame that the direction is fixed in, each point of the other body has a height along it.
 * If no height's second derivative exceeds `acceleration` in size, then between two times h apart
 * none sags more than acceleration h^2 / 8 below the lower of its two ends. */
#include "proof/verify/run.h"

enum {
    MOST_HALVINGS = 1 << 17, /* of one leaf */
    MOST_LEVELS = 48
};

typedef struct leaf {
    run *run;
    const body *fixed, *moving;
    range pieces; /* of the moving body */
    vector direction;
    real acceleration;
    real floor; /* every height must stay above it */
    int halvings;
} leaf;

/* The most that a joint slides or turns per unit of time, from `time` on. */
static real rate_of(const joint *j, double time)
{
    if (!j->rational)
        return j->rate;
    const real gamma = size_of(j->value.at[1]), gone = mul(gamma, exact(time));
    return over(add(gamma, gamma), add(exact(1), mul(gone, gone)));
}

/* Sees the points from one frame after another, each a joint farther from their body. A slide of
 * rate w adds w to their speed, and |w'| to their acceleration, along its axis. A turn, about a
 * pivot at most `lever` away, adds w lever to their speed, and 2 w speed + (w^2 + |w'|) lever to
 * their acceleration, square to its axis. The joints still to come turn each axis against the
 * direction by at most the sum of their angles. Only upper ends count here. */
static real acceleration_upper(const leaf *l, double from, double until)
{
    run *r = l->run;
    int chain[CW_MAX_JOINTS];
    const int count = joints_between(r, l->moving, l->fixed, chain);
    const frame fixed = place_body(r, l->fixed, from), moving = place_body(r, l->moving, from);
    const box bounds = box_round(l->moving, (range){0, l->moving->count}, l->pieces);
    const vector points = carry(&moving, box_points(&bounds)),
                 direction = turn(&fixed, l->direction);
    const real span = sub(exact(until), exact(from)), size = length(direction);
    real speed = exact(0), acceleration = speed, added = speed, carried = speed;
    for (int i = 0; i < count; i++) {
        const joint *j = &r->joints[chain[i]];
        const real rate = rate_of(j, from);
        const frame pivot = place_joint(r, chain[i], from);
        const vector axis = turn(&pivot, j->axis);
        if (j->slides) {
            acceleration = add(acceleration, mul(j->gain, size_of(dot(direction, axis))));
            added = add(added, j->gain);
            speed = add(speed, rate);
            continue;
        }
        /* A rational turn has |w'| = w^2 gamma t. */
        const real gain = j->rational ? mul(mul(rate, rate), mul(j->rate, exact(until))) : j->gain;
        const real lever = add(length(minus(points, pivot.shift)), mul(speed, span));
        const real faster = mul(rate, lever);
        const real term = add(mul(rate, add(add(speed, speed), faster)), mul(gain, lever));
        acceleration = add(acceleration, mul(term, length(cross(direction, axis))));
        carried = add(carried, mul(added, rate));
        added = add(added, term);
        speed = add(speed, faster);
    }
    acceleration = add(acceleration, mul(mul(carried, span), size));
    return exact(fmin(upper(acceleration), upper(mul(added, size))));
}

static real sag_of(const leaf *l, double from, double until)
{
    const real span = sub(exact(until), exact(from));
    return mul(mul(l->acceleration, exact(0.125)), mul(span, span));
}

/* No moving point is lower at this time. The bound is tight, or is above `enough`. */
static double height_lower(const leaf *l, double time, real enough)
{
    const frame fixed = place_body(l->run, l->fixed, time),
                moving = place_body(l->run, l->moving, time);
    const vector up = turn(&fixed, l->direction), down = times(exact(-1), turn_back(&moving, up));
    const real origin = dot(up, minus(moving.shift, fixed.shift));
    const double depth = extent_upper(l->moving, l->pieces, &down, lower(sub(origin, enough)));
    const double height = lower(sub(origin, exact(depth)));
    return isnan(height) ? -HUGE_VAL : height;
}

static bool stays_above(leaf *l, const double times[2], const double heights[2], int level)
{
    const double least = fmin(heights[0], heights[1]), middle = (times[0] + times[1]) / 2;
    if (least > upper(add(l->floor, sag_of(l, times[0], times[1]))))
        return true;
    if (!(least > upper(l->floor)) || level == MOST_LEVELS || ++l->halvings > MOST_HALVINGS)
        return false;
    const double height = height_lower(l, middle, add(l->floor, sag_of(l, times[0], middle)));
    return stays_above(l, (double[]){times[0], middle}, (double[]){heights[0], height},
                       level + 1) &&
           stays_above(l, (double[]){middle, times[1]}, (double[]){height, heights[1]}, level + 1);
}

static real required_clearance(const verify_claim *claim, const body *a, const body *b)
{
    const real uncertainty = add(a->uncertainty, b->uncertainty);
    if (a->lowered || b->lowered)
        return uncertainty;
    const real links = add(uncertainty, add(exact(a->margin), exact(b->margin)));
    if (a->is_object || b->is_object)
        return add(add(links, exact(claim->margin)), add(exact(a->padding), exact(b->padding)));
    const double own = claim->self_margin ? *claim->self_margin : claim->margin;
    return add(links, exact(a->robot == b->robot ? own : fmax(own, claim->margin)));
}

bool leaf_holds(run *r, const region *where, int fixed, const double direction[3])
{
    leaf l = {.run = r,
              .fixed = where->bodies[fixed],
              .moving = where->bodies[!fixed],
              .pieces = where->ranges[!fixed],
              .direction = vector_of(direction)};
    const real clearance =
        mul(length(l.direction),
            add(required_clearance(r->claim, l.fixed, l.moving), exact(where->tracking)));
    l.acceleration = acceleration_upper(&l, where->from, where->until);
    const real room = add(clearance, sag_of(&l, where->from, where->until));

    /* The shorter range is measured tightly, and the longer only as finely as that calls for. */
    const range still = where->ranges[fixed];
    const bool shorter = still.end - still.begin <= l.pieces.end - l.pieces.begin;
    double top = extent_upper(l.fixed, still, &l.direction, shorter ? -HUGE_VAL : HUGE_VAL);
    const real enough = add(exact(top), room);
    const double heights[2] = {height_lower(&l, where->from, enough),
                               height_lower(&l, where->until, enough)};
    const double allowed = lower(sub(exact(fmin(heights[0], heights[1])), room));
    if (!shorter && !(top < allowed))
        top = extent_upper(l.fixed, still, &l.direction, allowed);
    l.floor = add(exact(top), clearance);
    return stays_above(&l, (double[]){where->from, where->until}, heights, 0);
}
