#define CW_DOUBLE
#include "planners/tool/chain.h"

#include "math/vector.h"

#include <clearway/trajectory.h>

#include <string.h>

/* A share of each value that is put down to rounding. It is 65,536 ulps: splitting a curve and
 * taking its differences loses some hundreds, and posing the longest chain a few for each link. */
static const double rounding = 0x1p-36;

static cw_link_def link_at(const cw_robot *arm, size_t index)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(arm, index, &link, NULL);
    return link;
}

static uint32_t find_joint(const cw_robot *arm, const char *name)
{
    for (uint32_t i = 0; i < cw_robot_link_count(arm); i++) {
        const cw_link_def link = link_at(arm, i);
        if (link.kind != CW_JOINT_FIXED && strcmp(link.joint ? link.joint : link.name, name) == 0)
            return i;
    }
    return CW_NO_INDEX;
}

/* Its coordinate is CW_NO_INDEX if it stands still, at `offset`. */
static cw_chain_joint joint_of(const cw_robot *arm, uint32_t index)
{
    cw_link_def link = link_at(arm, index);
    cw_chain_joint joint = {CW_NO_INDEX, link.kind == CW_JOINT_PRISMATIC, 1, 0, 0};
    while (link.kind != CW_JOINT_FIXED && (link.held || link.mimics)) {
        joint.offset += joint.multiplier * link.offset;
        if (link.held)
            return joint;
        joint.multiplier *= link.multiplier;
        index = find_joint(arm, link.mimics);
        link = link_at(arm, index);
    }
    for (uint32_t i = 0; i < cw_robot_dof(arm); i++)
        if (cw_robot_coordinate_link(arm, i) == index)
            joint.coordinate = i;
    return joint;
}

void cw_chain_init(cw_chain *chain, const cw_robot *arm, uint32_t link, double offset)
{
    chain->count = 0;
    chain->length = offset;
    while (link != CW_NO_INDEX) {
        const cw_link_def def = link_at(arm, link);
        cw_chain_joint joint = joint_of(arm, link);
        if (joint.coordinate != CW_NO_INDEX) {
            joint.length = chain->length;
            chain->joints[chain->count++] = joint;
            chain->length = 0;
        } else if (joint.slides) {
            chain->length += fabs(joint.offset);
        }
        chain->length += vec_length(vec_from_doubles(def.origin));
        link = def.parent ? cw_robot_find_link(arm, def.parent) : CW_NO_INDEX;
    }
}

/* De Casteljau's steps, `late` of them at `end` and the rest at `begin`, give control point `late`
 * of the curve between those times. */
static double control_point(const cw_joint_curve *curve, size_t coordinate, double begin,
                            double end, uint32_t late)
{
    double values[CW_MAX_DEGREE + 1];
    for (uint32_t i = 0; i <= curve->degree; i++)
        values[i] = curve->points[i * curve->dof + coordinate];
    for (uint32_t step = 0; step < curve->degree; step++) {
        const double time = step < late ? end : begin;
        for (uint32_t i = 0; i + step < curve->degree; i++)
            values[i] = (1 - time) * values[i] + time * values[i + 1];
    }
    return values[0];
}

void cw_joint_curve_at(const cw_joint_curve *curve, double time, double *state)
{
    for (size_t i = 0; i < curve->dof; i++)
        state[i] = control_point(curve, i, time, time, 0);
}

typedef struct joint_rates {
    double value, speed, acceleration;
} joint_rates;

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* A curve and its derivatives lie within their control points. `value` is over the whole curve,
 * since that is what its rounding goes by. */
static joint_rates joint_rates_upper(const cw_chain_joint *joint, const cw_joint_curve *curve,
                                     double begin, double end)
{
    const uint32_t n = curve->degree;
    double c[CW_MAX_DEGREE + 1];
    joint_rates most = {0, 0, 0};
    for (uint32_t i = 0; i <= n; i++) {
        c[i] = control_point(curve, joint->coordinate, begin, end, i);
        most.value = larger(most.value, fabs(curve->points[i * curve->dof + joint->coordinate]));
        if (i > 0)
            most.speed = larger(most.speed, fabs(c[i] - c[i - 1]));
        if (i > 1)
            most.acceleration = larger(most.acceleration, fabs(c[i] - 2 * c[i - 1] + c[i - 2]));
    }
    const double gain = fabs(joint->multiplier);
    return (joint_rates){gain * most.value + fabs(joint->offset), gain * n * most.speed,
                         gain * n * (n - 1.0) * most.acceleration};
}

/* Goes inwards, with bounds on the point p and the link's angular velocity w in the frame that it
 * has reached. A joint that slides at speed v and acceleration a adds those to p' and p''. One that
 * turns adds v |p| to p', then 2 v |p'| + (v^2 + a) |p| to p'', v to w, and a + v |w| to w'. */
cw_link_rates cw_chain_rates_upper(const cw_chain *chain, const cw_joint_curve *curve, double begin,
                                   double end)
{
    cw_link_rates rates = {0, 0, 0, 0, rounding};
    double lever = 0, speed = 0;
    for (const cw_chain_joint *joint = chain->joints; joint < chain->joints + chain->count;
         joint++) {
        const joint_rates own = joint_rates_upper(joint, curve, begin, end);
        lever += joint->length;
        if (joint->slides) {
            rates.acceleration += own.acceleration;
            speed += own.speed;
            lever += own.value;
            continue;
        }
        rates.acceleration +=
            2 * own.speed * speed + (own.speed * own.speed + own.acceleration) * lever;
        speed += own.speed * lever;
        rates.turn_acceleration += own.acceleration + own.speed * rates.turn_rate;
        rates.turn_rate += own.speed;
        rates.angle_rounding += rounding * own.value;
    }
    rates.angle_rounding *= 1 + rates.turn_rate;
    rates.position_rounding = rates.angle_rounding * (lever + chain->length);
    return rates;
}
