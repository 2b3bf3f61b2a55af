/* How much nearer tracking errors can bring two bodies.
 *
 * Hold one still, and make the errors one at a time, from its end of the chain to the other's. Each
 * then moves the other body rigidly, while the joints between are as commanded: a slide by its
 * error, and a turn by at most its error times that body's distance from the axis. */
#include "proof/verify/run.h"

/* The distance from a point to the farthest of a primitive's. */
static real primitive_distance(const cw_primitive *p, vector point)
{
    if (p->kind == CW_PRIMITIVE_SPHERE)
        return add(length(minus(point, vector_of(p->pose))), exact(p->size[0]));
    const frame pose = frame_of(p->pose);
    vector x = carry_back(&pose, point);
    for (int k = 0; k < 3; k++)
        x.at[k] = size_of(x.at[k]);
    if (p->kind == CW_PRIMITIVE_BOX)
        return length(plus(x, times(exact(0.5), vector_of(p->size))));
    const real along = add(x.at[2], mul(exact(0.5), exact(p->size[1])));
    const real across = length((vector){{x.at[0], x.at[1], exact(0)}});
    if (p->kind == CW_PRIMITIVE_CYLINDER)
        return length((vector){{add(across, exact(p->size[0])), along, exact(0)}});
    return add(length((vector){{across, along, exact(0)}}), exact(p->size[0]));
}

static double larger(double most, real x)
{
    return isnan(upper(x)) ? HUGE_VAL : fmax(most, upper(x));
}

/* Any centre would do for the ball round a part. */
static void measure(body *b)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(b->shape, &info);
    const vector centre = times(exact(0.5), plus(vector_of(info.lower), vector_of(info.upper)));
    double radius = b->cells ? HUGE_VAL : 0;
    for (size_t i = 0; i < b->contents.count && !b->cells; i++) {
        for (int k = 0; k < 3 && b->corners; k++)
            radius = larger(radius, length(minus(vector_of(b->corners[i][k]), centre)));
        if (!b->corners)
            radius = larger(radius, primitive_distance(&b->contents.primitives[i], centre));
    }
    b->centre = carry(&b->origin, centre);
    b->radius = radius;
    b->measured = true;
}

/* The chain climbs from `a` for as long as each joint is the parent of the one before, and then
 * descends. In the frame that has been reached, `a` is within `radius` of `centre` in any posture.
 */
static double moved_upper(const run *r, body *a, const body *b)
{
    if (!a->measured)
        measure(a);
    int chain[CW_MAX_JOINTS];
    const int count = joints_between(r, a, b, chain);
    vector centre = a->centre;
    real radius = exact(a->radius), sum = exact(0);
    for (int i = 0, above = a->parent; i < count; i++) {
        const joint *j = &r->joints[chain[i]];
        const bool climbs = chain[i] == above;
        if (!climbs)
            centre = carry_back(&j->origin, centre);
        radius = add(radius, j->slides ? j->size : length(cross(centre, j->axis)));
        sum = add(sum, j->slides ? j->tracking : mul(j->tracking, radius));
        if (!j->slides)
            centre = times(dot(centre, j->axis), j->axis);
        if (climbs) {
            centre = carry(&j->origin, centre);
            above = j->parent;
        }
    }
    return larger(0, sum);
}

double tracking_upper(const run *r, body *a, body *b)
{
    if (!r->tracks)
        return 0;
    return b->is_object ? moved_upper(r, a, b) : fmin(moved_upper(r, a, b), moved_upper(r, b, a));
}
