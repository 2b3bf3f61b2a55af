/* Go from a box's centre to any state in it one joint at a time, the farthest from one link first.
 * Each joint then moves that link, as the other sees it, while the joints between are still at the
 * centre: a slide by its step, and a turn by the chord of its step times the link's distance from
 * its axis. The link moves by no more than the sum of those. */
#define CW_DOUBLE
#include "collide/pairs/box_bounds.h"

#include "math/link_pose.h"

#include <string.h>

/* A bound is formed in double from a few hundred poses at most, so it is off by far less than this
 * share of itself and of the arm's size. Proofs keep two tolerances clear to cover the latter. */
#define ROUNDED_UP (1 + 1e-9)

/* A joint at the centre of a box. */
typedef struct placed_joint {
    vec origin, axis;
    bool slides;
    double half; /* of its range in the box */
    double
        step; /* the most that it moves a point in the box: per unit from its axis, if it turns */
} placed_joint;

void cw_box_centre(const cw_subchain *chain, const cw_joint_box *box, double *centre)
{
    for (size_t k = 0; k < chain->dof; k++)
        centre[k] = (box->lower[k] + box->upper[k]) / 2;
}

static void place_joints(cw_subchain *chain, const cw_joint_box *box, placed_joint *placed)
{
    double centre[CW_MAX_JOINTS];
    cw_box_centre(chain, box, centre);
    cw_subchain_place(chain, centre);
    for (size_t j = 0; j < chain->joint_count; j++) {
        const cw_subchain_joint *joint = &chain->joints[j];
        const cw_link_def *link = &chain->links[joint->link];
        const pose at = pose_from_doubles(chain->poses[joint->link]);
        const transform frame = transform_of(at.turn, at.position);
        const uint32_t k = joint->coordinate;
        const double half =
            k == CW_NO_INDEX ? 0 : fabs(joint->multiplier) * (box->upper[k] - box->lower[k]) / 2;
        const bool slides = link->kind == CW_JOINT_PRISMATIC;
        placed[j] = (placed_joint){at.position, place_direction(&frame, link_axis(link)), slides,
                                   half, slides ? half : 2 * sin(fmin(half, M_PI) / 2)};
    }
}

static double lever_at(const placed_joint *joint, vec point)
{
    return joint->slides ? 1 : vec_length(vec_cross(joint->axis, vec_sub(point, joint->origin)));
}

/* Raises each joint's lever to that of a part, which lies in both its box and its ball. */
static void raise_levers(const cw_part *part, pose link, const placed_joint *joints, size_t count,
                         double *levers)
{
    const cw_shape *shape = part->shape;
    const pose at = pose_compose(link, pose_from_doubles(part->pose));
    const transform frame = transform_of(at.turn, at.position);
    const vec centre = place_point(&frame, vec_from_doubles(shape->tree.centre));
    vec corners[8];
    for (int c = 0; c < 8; c++)
        corners[c] = place_point(&frame, vec_of((c & 1 ? shape->upper : shape->lower)[0],
                                                (c & 2 ? shape->upper : shape->lower)[1],
                                                (c & 4 ? shape->upper : shape->lower)[2]));
    for (size_t j = 0; j < count; j++) {
        double by_box = 0;
        for (int c = 0; c < 8; c++)
            by_box = fmax(by_box, lever_at(&joints[j], corners[c]));
        levers[j] = fmax(levers[j], fmin(by_box, lever_at(&joints[j], centre) + shape->reach));
    }
}

/* A way to bound a box. */
typedef struct bound {
    uint32_t swept;
    double moved;   /* by the other coordinates */
    uint32_t split; /* the coordinate with the largest share of that */
} bound;

static uint32_t largest_of(const double *shares, size_t count)
{
    uint32_t largest = 0;
    for (uint32_t k = 1; k < count; k++)
        largest = shares[k] > shares[largest] ? k : largest;
    return largest;
}

/* One coordinate adds nothing to the sum, since the checker sweeps it. That changes the link's
 * distance from the axes beyond it, by no more than it moves the link. */
static bound bound_of(const cw_subchain *chain, const placed_joint *joints, const double *levers,
                      int end, uint32_t swept)
{
    double shares[CW_MAX_JOINTS], by_sweep = 0, moved = 0;
    memset(shares, 0, chain->dof * sizeof *shares);
    for (size_t n = 0; n < chain->joint_count; n++) {
        const size_t j = end == 0 ? n : chain->joint_count - 1 - n;
        const uint32_t k = chain->joints[j].coordinate;
        const double own = joints[j].step * levers[j];
        if (k == swept) {
            by_sweep += own;
        } else if (k != CW_NO_INDEX) {
            const double added = joints[j].slides ? 0 : joints[j].step * by_sweep;
            shares[k] += own + added / 2;
            shares[swept] += added;
            moved += own + added;
        }
    }
    return (bound){swept, ROUNDED_UP * moved, largest_of(shares, chain->dof)};
}

cw_sweep_bound cw_bound_by_sweep(cw_subchain *chain, const cw_joint_box *box, double *from,
                                 double *to)
{
    cw_box_centre(chain, box, from);
    cw_box_centre(chain, box, to);
    if (chain->dof == 0)
        return (cw_sweep_bound){0, 0};
    placed_joint joints[CW_MAX_JOINTS];
    place_joints(chain, box, joints);
    bound best = {0, INFINITY, 0};
    for (int end = 0; end < 2; end++) {
        const cw_link_def *link = &chain->links[chain->ends[end]];
        const pose at = pose_from_doubles(chain->poses[chain->ends[end]]);
        double levers[CW_MAX_JOINTS];
        memset(levers, 0, chain->joint_count * sizeof *levers);
        for (size_t i = 0; i < link->part_count; i++)
            raise_levers(&link->parts[i], at, joints, chain->joint_count, levers);
        for (uint32_t swept = 0; swept < chain->dof; swept++) {
            const bound other = bound_of(chain, joints, levers, end, swept);
            best = other.moved < best.moved ? other : best;
        }
    }
    from[best.swept] = box->lower[best.swept];
    to[best.swept] = box->upper[best.swept];
    return (cw_sweep_bound){best.moved, best.split};
}

typedef struct ball {
    vec centre;
    double radius;
} ball;

/* Holds one end, at the box's centre. */
static ball ball_of(const cw_subchain *chain, int end)
{
    const cw_link_def *link = &chain->links[chain->ends[end]];
    const pose at = pose_from_doubles(chain->poses[chain->ends[end]]);
    ball all = {{0, 0, 0}, 0};
    for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++) {
        const pose own = pose_compose(at, pose_from_doubles(part->pose));
        const transform frame = transform_of(own.turn, own.position);
        const vec centre = place_point(&frame, vec_from_doubles(part->shape->tree.centre));
        all.centre = part == link->parts ? centre : all.centre;
        all.radius = fmax(all.radius, vec_length(vec_sub(centre, all.centre)) + part->shape->reach +
                                          part->shape->tree.uncertainty);
    }
    return all;
}

/* Holds the ball at every value of the joint. An arc of up to half a turn lies in the circle on its
 * chord, and any other in its own circle. */
static ball ball_through(ball b, const placed_joint *joint)
{
    if (joint->slides)
        return (ball){b.centre, b.radius + joint->half};
    const vec apart = vec_sub(b.centre, joint->origin);
    const vec across = vec_step(apart, -vec_dot(apart, joint->axis), joint->axis);
    const double half = fmin(joint->half, M_PI / 2);
    return (ball){vec_step(b.centre, cos(half) - 1, across),
                  b.radius + sin(half) * vec_length(across)};
}

static double gap_between(ball a, ball b)
{
    return vec_length(vec_sub(a.centre, b.centre)) - ROUNDED_UP * (a.radius + b.radius);
}

/* Each end's ball is taken through the joints up to a frame between them. The best frame counts. */
cw_ball_bound cw_bound_by_balls(cw_subchain *chain, const cw_joint_box *box)
{
    const size_t count = chain->joint_count;
    placed_joint joints[CW_MAX_JOINTS];
    place_joints(chain, box, joints);
    ball first[CW_MAX_JOINTS + 1], second[CW_MAX_JOINTS + 1];
    first[0] = ball_of(chain, 0);
    second[count] = ball_of(chain, 1);
    for (size_t j = 0; j < count; j++) {
        first[j + 1] = ball_through(first[j], &joints[j]);
        second[count - j - 1] = ball_through(second[count - j], &joints[count - j - 1]);
    }
    size_t best = 0;
    for (size_t m = 1; m <= count; m++)
        best = gap_between(first[m], second[m]) > gap_between(first[best], second[best]) ? m : best;

    double shares[CW_MAX_JOINTS];
    memset(shares, 0, (chain->dof + !chain->dof) * sizeof *shares);
    for (size_t j = 0; j < count; j++)
        if (chain->joints[j].coordinate != CW_NO_INDEX)
            shares[chain->joints[j].coordinate] +=
                joints[j].half * lever_at(&joints[j], (j < best ? first[j] : second[j + 1]).centre);
    return (cw_ball_bound){gap_between(first[best], second[best]),
                           gap_between(first[0], second[count]), largest_of(shares, chain->dof)};
}

double cw_point_moved_upper(cw_subchain *chain, const cw_joint_box *box, const double point[3],
                            uint32_t *split)
{
    placed_joint joints[CW_MAX_JOINTS];
    place_joints(chain, box, joints);
    double shares[CW_MAX_JOINTS] = {0}, moved = 0;
    for (size_t j = 0; j < chain->joint_count; j++) {
        const double own = joints[j].step * lever_at(&joints[j], vec_from_doubles(point));
        moved += own;
        if (chain->joints[j].coordinate != CW_NO_INDEX)
            shares[chain->joints[j].coordinate] += own;
    }
    *split = largest_of(shares, chain->dof);
    return ROUNDED_UP * moved;
}

/* Moves one coordinate so that its joint takes `point` towards `target`, and returns where to. */
static vec steer(const cw_subchain *chain, size_t j, const placed_joint *joint, vec point,
                 vec target, double *state)
{
    const uint32_t k = chain->joints[j].coordinate;
    const double multiplier = chain->joints[j].multiplier;
    if (k == CW_NO_INDEX || multiplier == 0)
        return point;
    const vec from = vec_sub(point, joint->origin), to = vec_sub(target, joint->origin);
    const vec across = vec_step(from, -vec_dot(from, joint->axis), joint->axis);
    const vec ahead = vec_cross(joint->axis, across);
    const double wanted = joint->slides ? vec_dot(vec_sub(to, from), joint->axis)
                                        : atan2(vec_dot(to, ahead), vec_dot(to, across));
    const double before = state[k];
    state[k] = fmin(fmax(before + wanted / multiplier, chain->lower[k]), chain->upper[k]);
    const double step = multiplier * (state[k] - before);
    return joint->slides ? vec_step(point, step, joint->axis)
                         : vec_step(vec_step(point, cos(step) - 1, across), sin(step), ahead);
}

/* One round of cyclic coordinate descent, from each end towards the link that carries both. */
void cw_subchain_approach(cw_subchain *chain, double *state)
{
    cw_joint_box box;
    placed_joint joints[CW_MAX_JOINTS];
    memcpy(box.lower, state, chain->dof * sizeof *state);
    memcpy(box.upper, state, chain->dof * sizeof *state);
    place_joints(chain, &box, joints);
    vec first = ball_of(chain, 0).centre, second = ball_of(chain, 1).centre;
    for (size_t j = 0; j < chain->joint_count && j < chain->first_count; j++)
        first = steer(chain, j, &joints[j], first, second, state);
    for (size_t j = chain->joint_count; j-- > chain->first_count;)
        second = steer(chain, j, &joints[j], second, first, state);
}
