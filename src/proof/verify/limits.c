/* That every joint keeps to its limits at every instant, give or take CW_LIMIT_ROUNDING. */
#include "proof/verify/run.h"

enum {
    MOST_LEVELS = 60,
    RATES = 3
};

static const char *const rate_names[RATES] = {"velocity", "acceleration", "jerk"};

/* A joint's value is `multiplier` times a coordinate, if it is not NONE, plus `offset`. */
typedef struct drive {
    int coordinate;
    real multiplier, offset;
    bool assumed; /* it hangs on a value that nobody gave */
} drive;

static drive drive_of(const run *r, const char *name)
{
    drive own = {0, exact(1), exact(0), false};
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0;; i++) {
        if (cw_robot_get_link(r->claim->robot, i, &link, NULL) != CW_OK)
            return (drive){NONE, exact(0), exact(0), false}; /* the joint is fixed */
        if (link.kind == CW_JOINT_FIXED)
            continue;
        if (strcmp(link.joint, name) == 0)
            break;
        own.coordinate += !link.held && !link.mimics;
    }
    if (link.held)
        return (drive){NONE, exact(0), exact(link.offset), link.value_assumed};
    if (!link.mimics)
        return own;
    drive d = drive_of(r, link.mimics);
    d.multiplier = mul(exact(link.multiplier), d.multiplier);
    d.offset = add(mul(exact(link.multiplier), d.offset), exact(link.offset));
    return d;
}

static bool is_within(real x, const double bounds[2])
{
    return lower(x) >= bounds[0] && upper(x) <= bounds[1];
}

/* If not, `*value` is about one that is not shown to be within the bounds. */
static bool stays_within(curve c, const double bounds[2], int level, double *value)
{
    bool all = true;
    for (int k = 0; k <= c.degree; k++) {
        if (is_within(c.at[k], bounds))
            continue;
        all = false;
        *value = upper(c.at[k]);
        if (k == 0 || k == c.degree || level == MOST_LEVELS)
            return false;
    }
    if (all)
        return true;
    curve halves[2];
    curve_halve(c, halves);
    return stays_within(halves[0], bounds, level + 1, value) &&
           stays_within(halves[1], bounds, level + 1, value);
}

static void confirm_position(run *r, const cw_link_def *link, drive d, size_t number)
{
    const segment s = segment_of(r, number);
    curve c = {0, {d.offset}};
    if (d.coordinate != NONE) {
        c = travel_of(r, &s, (size_t)d.coordinate);
        for (int k = 0; k <= c.degree; k++)
            c.at[k] = add(mul(d.multiplier, add(exact(s.from[d.coordinate]), c.at[k])), d.offset);
    }
    const double bounds[2] = {link->lower - CW_LIMIT_ROUNDING, link->upper + CW_LIMIT_ROUNDING};
    double value = 0;
    if (!stays_within(c, bounds, 0, &value))
        reject(r, "limits",
               "in segment %zu, joint '%s' reaches %.10g, outside its limits of %.10g and %.10g",
               number, link->joint, value, link->lower, link->upper);
}

/* How far a limit on a derivative may be passed, and the derivative below it step. 0 is none. */
static double allowance(double limit)
{
    return CW_LIMIT_ROUNDING * fmax(limit, 1);
}

/* `ends` has each derivative at the end of the segment before, and gets them for this one. */
static void confirm_rates(run *r, const cw_link_def *link, size_t k, size_t number,
                          real ends[RATES])
{
    double limits[RATES + 2] = {link->max_velocity, link->max_acceleration, link->max_jerk};
    for (int d = 0; d < RATES; d++)
        limits[d] = isinf(limits[d]) ? 0 : limits[d];
    const segment s = segment_of(r, number);
    curve c = travel_of(r, &s, k);
    for (int d = 0; d < RATES; d++) {
        c = curve_slope(c, s.duration);
        const double most = limits[d] + allowance(limits[d]), step = allowance(limits[d + 1]);
        double value = 0;
        if (limits[d] > 0 && !stays_within(c, (double[]){-most, most}, 0, &value))
            reject(r, "limits",
                   "in segment %zu, the %s of joint '%s' reaches %.10g, past its limit of %.10g",
                   number, rate_names[d], link->joint, value, limits[d]);
        if (number > 0 && (limits[d + 1] > 0 || limits[d + 2] > 0) &&
            !is_within(sub(c.at[0], ends[d]), (double[]){-step, step}))
            reject(r, "limits",
                   "at point %zu, the %s of joint '%s' steps, which breaks its %s limit", number,
                   rate_names[d], link->joint,
                   d == 0 && limits[1] > 0 ? rate_names[1] : rate_names[2]);
        ends[d] = c.at[c.degree];
    }
}

void confirm_limits(run *r)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(r->claim->robot, i, &link, NULL) == CW_OK; i++) {
        if (link.kind == CW_JOINT_FIXED)
            continue;
        const drive d = drive_of(r, link.joint);
        const bool leads = !link.held && !link.mimics;
        const bool limited = link.kind != CW_JOINT_CONTINUOUS && (link.lower < link.upper || leads);
        real ends[RATES] = {exact(0), exact(0), exact(0)};
        for (size_t number = 0; number < segment_count(r); number++) {
            if (limited && !d.assumed)
                confirm_position(r, &link, d, number);
            if (leads && r->timed)
                confirm_rates(r, &link, (size_t)d.coordinate, number, ends);
        }
    }
}
